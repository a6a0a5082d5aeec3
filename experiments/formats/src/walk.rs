//! Finding the files of a folder.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::{Cause, Input, Notes};

/// An input, or a folder that could not be listed.
#[derive(Clone, Debug)]
pub struct Found {
    pub input: Input,
    pub failure: Option<Cause>,
    /// Whether the user named only its folder.
    pub is_from_folder: bool,
}

/// The note on what was passed over names this many entries.
const MAX_NAMED: usize = 5;

/// Each input, or for a folder the files in and below it that have one of `extensions`, in order of
/// name. Hidden entries, links to folders and whatever `is_output` picks are passed over, with a note.
pub fn find_files(
    inputs: &[Input],
    extensions: &[&str],
    is_output: impl Fn(&Path) -> bool,
    notes: &dyn Notes,
) -> Vec<Found> {
    let found = |input: Input, failure| Found {
        input,
        failure,
        is_from_folder: false,
    };
    let (mut files, endings) = (Vec::new(), extensions.join(", ."));
    for input in inputs {
        let Some(folder) = input.path().filter(|&it| it != "-" && it.is_dir()) else {
            files.push(found(input.clone(), None));
            continue;
        };
        let (before, mut passed) = (files.len(), Vec::new());
        let is_wanted = |entry: &DirEntry| {
            let (path, kind) = (entry.path(), entry.file_type());
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            // A broken link is taken, to be reported. A pipe would be waited on for ever.
            let is_file = || kind.is_file() || path.is_file() || !path.exists();
            let is_readable = kind.is_dir() || (has_extension(path, extensions) && is_file());
            let is_wanted = entry.depth() == 0 || (is_readable && !is_hidden && !is_output(path));
            passed.extend((!is_wanted).then(|| entry.file_name().to_string_lossy().into_owned()));
            is_wanted
        };
        for entry in WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_wanted)
        {
            match entry {
                Ok(entry) if entry.depth() == 0 || entry.file_type().is_dir() => {}
                Ok(entry) => files.push(Found {
                    is_from_folder: true,
                    ..found(entry.path().into(), None)
                }),
                Err(error) => {
                    let path = error.path().unwrap_or(folder).into();
                    files.push(found(path, error.into_io_error().map(Cause::from)));
                }
            }
        }
        let why = format!(
            "a folder gives its files that end in .{endings}, unless they are hidden or were written by --out"
        );
        note_passed(&folder.to_string_lossy(), &passed, &why, notes);
        if files.len() == before {
            let cause = format!("the folder has no file ending in .{endings}");
            files.push(found(input.clone(), Some(cause.into())));
        }
    }
    files
}

pub(crate) fn note_passed(folder: &str, passed: &[String], why: &str, notes: &dyn Notes) {
    if let count @ 1.. = passed.len() {
        let names = passed[..count.min(MAX_NAMED)].join(", ");
        let more = if count > MAX_NAMED { ", …" } else { "" };
        notes.note(&format!(
            "{folder}: passed over {count} of its entries ({names}{more}); {why}"
        ));
    }
}

pub fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    let extension = path.as_ref().extension().unwrap_or_default();
    extensions
        .iter()
        .any(|it| extension.eq_ignore_ascii_case(it))
}
