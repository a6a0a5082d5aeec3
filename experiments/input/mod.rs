//! From paths on the command line to the things that the solvers take.

mod patterns;
mod policy;
pub mod silhouettes;
mod table;
mod text;

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

pub use patterns::Patterns;
pub use policy::{POLICY_COLUMNS, PolicyFile};
pub use table::Table;

/// One thing to examine, as found in an input and not yet interpreted.
pub struct Item<Raw> {
    pub source: String,
    pub name: String,
    /// Where in the source it is, for errors: `, line 3`, or nothing for a whole file.
    pub place: String,
    pub raw: Result<Raw, String>,
}

impl<Raw> Item<Raw> {
    /// A whole file, named after it.
    fn of_file(source: &str, raw: Result<Raw, String>) -> Self {
        let name = Path::new(source)
            .file_stem()
            .map_or(source.into(), |stem| stem.to_string_lossy());
        Self {
            source: source.to_owned(),
            name: name.into_owned(),
            place: String::new(),
            raw,
        }
    }

    /// Part of a file. With no name of its own it is named after its line.
    fn of_line(source: &str, line: u64, name: &str, raw: Result<Raw, String>) -> Self {
        let file = Self::of_file(source, raw);
        let name = if name.is_empty() {
            format!("{}:{line}", file.name)
        } else {
            name.to_owned()
        };
        Self {
            name,
            place: format!(", line {line}"),
            ..file
        }
    }
}

/// A file that has been read, and may or may not be text.
pub struct Contents<'a> {
    pub source: &'a str,
    pub bytes: Vec<u8>,
    encoding: Option<&'static Encoding>,
}

impl Contents<'_> {
    pub fn built_in(catalogue: &str) -> Self {
        Self {
            source: "built-in",
            bytes: catalogue.into(),
            encoding: None,
        }
    }

    pub fn into_text(self) -> Result<String, String> {
        text::decode(self.bytes, self.encoding, self.source)
    }
}

/// Reads one game's inputs, in two steps: finding the items of a file, which is done in order, and
/// interpreting each, which is done in parallel.
pub trait Reader: Sync {
    type Raw: Send;
    type Subject;
    /// The files to take from a folder.
    const EXTENSIONS: &[&str];

    fn split(&self, contents: Contents) -> Result<Vec<Item<Self::Raw>>, String>;

    /// May put a better name than the file's in `name`.
    fn interpret(&self, raw: Self::Raw, name: &mut String) -> Result<Self::Subject, String>;

    /// The item that an argument spells out, if it names no file.
    fn literal(&self, _argument: &str) -> Option<Self::Raw> {
        None
    }
}

/// The items of each file in `inputs`. A file that cannot be read gives one item with the cause.
pub fn items_in<R: Reader>(
    reader: &R,
    inputs: &[PathBuf],
    encoding: Option<&'static Encoding>,
) -> impl Iterator<Item = Vec<Item<R::Raw>>> {
    inputs
        .iter()
        .flat_map(|input| files_in(input, R::EXTENSIONS))
        .map(move |(path, listed)| {
            let source = path.to_string_lossy();
            if let Some(raw) = reader.literal(&source).filter(|_| !path.exists()) {
                return vec![Item::of_file(&source, Ok(raw))];
            }
            let items = (listed.and_then(|()| text::read_bytes(&path)))
                .and_then(|bytes| {
                    reader.split(Contents {
                        source: &source,
                        bytes,
                        encoding,
                    })
                })
                .and_then(|items| {
                    if items.is_empty() {
                        Err("the table has no rows".to_owned())
                    } else {
                        Ok(items)
                    }
                });
            items.unwrap_or_else(|cause| vec![Item::of_file(&source, Err(cause))])
        })
}

type Listed = (PathBuf, Result<(), String>);

/// `input` itself, or if it is a folder the files in and below it that have one of `extensions`.
fn files_in(input: &Path, extensions: &[&str]) -> Vec<Listed> {
    if input == Path::new("-") || !input.is_dir() {
        return vec![(input.to_owned(), Ok(()))];
    }
    let mut files = Vec::new();
    list_folder(input, extensions, &mut files);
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
fn list_folder(folder: &Path, extensions: &[&str], files: &mut Vec<Listed>) {
    let entries =
        std::fs::read_dir(folder).and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
    let mut entries = match entries {
        Ok(entries) => entries,
        Err(error) => return files.push((folder.to_owned(), Err(text::cause_of(&error)))),
    };
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_cached_key(|entry| entry.file_name());
    for entry in entries {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            list_folder(&entry.path(), extensions, files);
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
