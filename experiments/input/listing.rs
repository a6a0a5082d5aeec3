//! Finding the files of a folder.

use std::path::{Path, PathBuf};

use super::source::cause_of;
use crate::output::Folder;

pub(super) type Listed = (PathBuf, Result<(), String>);

/// `input` itself, or if it is a folder the files in and below it that have one of `extensions`.
/// The folder `out` is passed over, or if it is `input`, what parlor wrote there.
pub(super) fn files_in(input: &Path, extensions: &[&str], out: Option<&Path>) -> Vec<Listed> {
    if input == Path::new("-") || !input.is_dir() {
        return vec![(input.to_owned(), Ok(()))];
    }
    let mut files = Vec::new();
    let out = out.and_then(|out| out.canonicalize().ok());
    list_folder(input, extensions, out.as_deref(), &mut files);
    if files.is_empty() {
        files.push((
            input.to_owned(),
            Err(format!(
                "the folder has no file ending in .{}",
                extensions.join(", .")
            )),
        ));
    }
    files
}

/// In order of name. Hidden entries are passed over, and so are links to folders, which may loop.
fn list_folder(folder: &Path, extensions: &[&str], out: Option<&Path>, files: &mut Vec<Listed>) {
    let entries =
        std::fs::read_dir(folder).and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
    let mut entries = match entries {
        Ok(entries) => entries,
        Err(error) => return files.push((folder.to_owned(), Err(cause_of(&error)))),
    };
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    // What an earlier run wrote beside its inputs is no input.
    if folder.canonicalize().ok().as_deref() == out
        && let Ok(written) = Folder::create(folder)
    {
        entries.retain(|entry| !written.has_written(&entry.file_name().to_string_lossy()));
    }
    entries.sort_by_cached_key(|entry| entry.file_name());
    for entry in entries {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            if out.is_none() || entry.path().canonicalize().ok().as_deref() != out {
                list_folder(&entry.path(), extensions, out, files);
            }
        } else if has_extension(&entry.path(), extensions) {
            files.push((entry.path(), Ok(())));
        }
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| {
        extensions
            .iter()
            .any(|wanted| found.eq_ignore_ascii_case(wanted))
    })
}
