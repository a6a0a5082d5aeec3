//! Finding the files of a folder.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::{Cause, Input};

/// An input, or a folder that could not be listed.
#[derive(Clone, Debug)]
pub struct Found {
    pub input: Input,
    pub failure: Option<Cause>,
}

/// Each input, or for a folder the files in and below it that have one of `extensions`, in order of
/// name. Hidden entries, links to folders and whatever `is_output` picks are passed over.
pub fn find_files(
    inputs: &[Input],
    extensions: &[&str],
    is_output: impl Fn(&Path) -> bool,
) -> Vec<Found> {
    let found = |input, failure| Found { input, failure };
    let is_wanted = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || is_output(entry.path()))
    };
    let mut files = Vec::new();
    for input in inputs {
        let folder = match input {
            Input::Path(path) if path != Path::new("-") && path.is_dir() => path,
            _ => {
                files.push(found(input.clone(), None));
                continue;
            }
        };
        let (before, walk) = (files.len(), WalkDir::new(folder).sort_by_file_name());
        for entry in walk.into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if !has_extension(entry.path(), extensions) => {}
                Ok(entry) => files.push(found(entry.path().into(), None)),
                Err(error) => {
                    let path = error.path().unwrap_or(folder).into();
                    files.push(found(path, error.into_io_error().map(Cause::from)));
                }
            }
        }
        if files.len() == before {
            let cause = format!(
                "the folder has no file ending in .{}",
                extensions.join(", .")
            );
            files.push(found(input.clone(), Some(cause.into())));
        }
    }
    files
}

pub fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    let extension = path.as_ref().extension().unwrap_or_default();
    extensions
        .iter()
        .any(|it| extension.eq_ignore_ascii_case(it))
}
