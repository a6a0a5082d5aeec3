//! From paths on the command line to the things that the solvers take.

mod encoding;
mod listing;
mod numbers;
pub mod patterns;
mod policy;
mod reading;
pub mod silhouettes;
mod source;
mod table;
mod text;

use std::path::{Path, PathBuf};

use crate::cli::Common;
pub use listing::has_extension;
pub use numbers::parse_decimal;
pub use policy::{POLICY_COLUMNS, PolicyFile};
pub use reading::Reading;
pub use source::open;
pub use table::Table;
pub use text::read_text;

/// A larger table is read a row at a time.
const SMALL_FILE: u64 = 1 << 20;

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
    pub reading: Reading,
}

impl Contents<'_> {
    pub fn built_in(catalogue: &str) -> Self {
        Self {
            source: "built-in",
            bytes: catalogue.into(),
            reading: Reading::default(),
        }
    }

    pub fn into_text(self) -> Result<String, String> {
        text::decode(self.bytes, self.reading.encoding, self.source)
    }
}

/// Reads one game's inputs, in two steps: finding the items of a file, which is done in order, and
/// interpreting each, which is done in parallel.
pub trait Reader: Sync {
    type Raw: Send;
    type Subject;
    /// The files to take from a folder.
    const EXTENSIONS: &[&str];
    /// The sets of columns that make a file a table.
    const SCHEMAS: &[&[&str]];

    fn split(&self, contents: Contents) -> Result<Vec<Item<Self::Raw>>, String>;

    /// The items of a table, found as they are taken.
    fn rows(
        &self,
        source: &str,
        table: Table,
    ) -> impl Iterator<Item = Item<Self::Raw>> + Send + use<Self>;

    /// May put a better name than the file's in `name`.
    fn interpret(&self, raw: Self::Raw, name: &mut String) -> Result<Self::Subject, String>;

    /// The item that an argument spells out, if it names no file.
    fn literal(&self, _argument: &str) -> Option<Self::Raw> {
        None
    }
}

/// The files that `inputs` stand for.
pub fn files_of<R: Reader>(inputs: &[PathBuf], common: &Common) -> impl Iterator<Item = PathBuf> {
    listed::<R>(inputs, common).map(|(path, _)| path)
}

fn listed<R: Reader>(inputs: &[PathBuf], common: &Common) -> impl Iterator<Item = listing::Listed> {
    (inputs.iter()).flat_map(|input| listing::files_in(input, R::EXTENSIONS, common.out.as_deref()))
}

type Lots<'a, Raw> = Box<dyn Iterator<Item = Vec<Item<Raw>>> + Send + 'a>;

/// The items of `inputs`, in lots. A file that cannot be read gives one item with the cause.
pub fn items_in<'a, R: Reader>(
    reader: &'a R,
    inputs: &[PathBuf],
    common: &Common,
) -> impl Iterator<Item = Vec<Item<R::Raw>>> {
    listed::<R>(inputs, common).flat_map(move |(path, listed)| -> Lots<'a, R::Raw> {
        let source = path.to_string_lossy();
        let single = |raw| Box::new(std::iter::once(vec![Item::of_file(&source, raw)]));
        if let Some(raw) = reader.literal(&source).filter(|_| !path.exists()) {
            return single(Ok(raw));
        }
        match listed
            .and_then(|()| lots_of(reader, &path, common.reading))
            .map(Iterator::peekable)
        {
            Ok(mut lots) => match lots.peek().is_some_and(|first| !first.is_empty()) {
                true => Box::new(lots),
                false => single(Err("the table has no rows".to_owned())),
            },
            Err(cause) => single(Err(cause)),
        }
    })
}

fn lots_of<'a, R: Reader + 'a>(
    reader: &R,
    path: &Path,
    reading: Reading,
) -> Result<Lots<'a, R::Raw>, String> {
    let (source, (stream, size)) = (
        path.to_string_lossy(),
        source::open_with_size(path, reading)?,
    );
    if size > SMALL_FILE.min(reading.max_bytes())
        && let Some(table) = Table::stream(path, reading, R::SCHEMAS)?
    {
        // One at a time, since the other threads wait while a lot is read.
        return Ok(Box::new(reader.rows(&source, table).map(|row| vec![row])));
    }
    let bytes = source::read_all(stream, size, reading)?;
    let items = reader.split(Contents {
        source: &source,
        bytes,
        reading,
    })?;
    Ok(Box::new(std::iter::once(items)))
}
