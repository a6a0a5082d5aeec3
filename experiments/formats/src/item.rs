//! The items of a batch: finding them in files, and parsing them.

use std::iter::once;
use std::path::Path;

use crate::input::read_all;
use crate::{Cause, Error, Found, Input, Notes, Place, ReadOptions, Table};

/// A larger table is read a row at a time.
const SMALL_FILE: u64 = 1 << 20;

/// One pattern or silhouette of an input, or why it could not be read.
#[derive(Debug)]
pub struct Item<T> {
    pub source: String,
    pub name: String,
    pub place: Place,
    pub value: Result<T, Cause>,
}

impl<T> Item<T> {
    /// A whole file, named after it.
    pub fn of_file(source: &str, value: Result<T, Cause>) -> Self {
        let stem = Path::new(source).file_stem().and_then(|it| it.to_str());
        Self {
            source: source.to_owned(),
            name: stem.unwrap_or(source).to_owned(),
            place: Place::WholeFile,
            value,
        }
    }

    /// Part of a file. With no name of its own it is named after its line.
    pub(crate) fn of_line(source: &str, line: u64, name: &str, value: Result<T, Cause>) -> Self {
        let file = Self::of_file(source, value);
        let name = match name {
            "" => format!("{}:{line}", file.name),
            name => name.to_owned(),
        };
        let place = Place::Line(line);
        Self {
            name,
            place,
            ..file
        }
    }

    pub fn into_value(self) -> Result<T, Error> {
        (self.value).map_err(|cause| cause.at(&self.source, self.place))
    }
}

/// Reads one game's inputs in two steps. Finding the items of a file is done in order, and parsing
/// each can be done in parallel.
pub trait Reader: Sync {
    type Raw: Send;
    type Parsed;
    /// The files to take from a folder.
    const EXTENSIONS: &[&str];
    /// The sets of columns that make a file a table.
    const SCHEMAS: &[&[&str]];

    /// The items of a whole file.
    fn split(
        &self,
        source: &str,
        bytes: Vec<u8>,
        options: ReadOptions,
    ) -> Result<Vec<Item<Self::Raw>>, Cause>;

    /// The items of a table, found as they are taken.
    fn rows(
        &self,
        source: String,
        table: Table,
    ) -> Box<dyn Iterator<Item = Item<Self::Raw>> + Send>;

    /// The item that an argument spells out or names, if it is no file.
    fn literal(&self, argument: &str) -> Option<Self::Raw>;

    /// Whether an argument that is no file looks like the contents of one.
    fn is_contents(&self, _argument: &str) -> bool {
        false
    }

    /// May put a better name than the file's in `name`, and `note` what the user should hear of.
    fn parse(
        &self,
        raw: Self::Raw,
        name: &mut String,
        note: &dyn Fn(&str),
    ) -> Result<Self::Parsed, Cause>;

    fn parse_item(&self, mut item: Item<Self::Raw>, notes: &dyn Notes) -> Item<Self::Parsed> {
        let note = |text: &str| notes.note(&format!("{}{}: {text}", item.source, item.place));
        Item {
            value: item
                .value
                .and_then(|raw| self.parse(raw, &mut item.name, &note)),
            source: item.source,
            name: item.name,
            place: item.place,
        }
    }
}

type Chunks<'a, Raw> = Box<dyn Iterator<Item = Vec<Item<Raw>>> + Send + 'a>;

/// The items of `files`, in the chunks in which they are read. A file that cannot be read gives
/// one item with the cause.
pub fn items_in<'a, R: Reader>(
    reader: &'a R,
    files: Vec<Found>,
    options: ReadOptions<'a>,
) -> impl Iterator<Item = Vec<Item<R::Raw>>> + Send {
    // If nothing else was found, then prose is what the user meant.
    let is_alone = files.len() == 1;
    files.into_iter().flat_map(
        move |Found {
                  input,
                  failure,
                  is_from_folder,
              }| {
            let single =
                |raw| -> Chunks<R::Raw> { Box::new(once(vec![Item::of_file(&input.name(), raw)])) };
            if let Input::Path(path) = &input
                && let Some(raw) = reader.literal(&input.name()).filter(|_| !path.exists())
            {
                return single(Ok(raw));
            } else if let Input::Path(path) = &input
                && reader.is_contents(&input.name())
                && !path.exists()
            {
                let items = reader.split("argument", input.name().as_bytes().into(), options);
                return items.map_or_else(|cause| single(Err(cause)), |it| Box::new(once(it)));
            }
            let chunks = failure.map_or_else(|| chunks_of(reader, &input, options), Err);
            match chunks.map(Iterator::peekable) {
                Ok(mut chunks) => match chunks.peek().is_some_and(|first| !first.is_empty()) {
                    true => Box::new(chunks),
                    false => single(Err("the table has no rows".into())),
                },
                Err(Cause::Prose(_)) if is_from_folder && !is_alone => {
                    options.notes.note(&format!(
                        "{}: passed over, since it holds no pattern",
                        input.name()
                    ));
                    Box::new(std::iter::empty())
                }
                Err(cause) => single(Err(cause)),
            }
        },
    )
}

fn chunks_of<'a, R: Reader + 'a>(
    reader: &R,
    input: &Input,
    options: ReadOptions,
) -> Result<Chunks<'a, R::Raw>, Cause> {
    let (source, opened) = (input.name(), input.open(options)?);
    if opened.1 > SMALL_FILE.min(options.max_bytes())
        && let Some(table) = Table::stream(input, R::SCHEMAS, options)?
    {
        // One at a time, since the other threads wait while a chunk is read.
        let rows = reader.rows(source.into_owned(), table);
        return Ok(Box::new(rows.map(|row| vec![row])));
    }
    let items = reader.split(&source, read_all(opened, options)?, options)?;
    Ok(Box::new(once(items)))
}
