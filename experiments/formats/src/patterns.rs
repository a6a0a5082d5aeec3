//! Life patterns from files, archives, tables, apgcodes, names and soup ids, and back to files.

use std::io::Write;
use std::path::Path;

use flate2::write::GzEncoder;
use parlor_life::catalogue::pattern_called;
use parlor_life::{Entry, Format, Pattern, Rule, Symmetry, collection};

use crate::archive::{Member, Unpacker};
use crate::table::Row;
use crate::walk::note_passed;
use crate::{Cause, Item, Place, ReadOptions, Reader, Table, has_extension, text};

/// How many archives may lie one within another.
const MAX_DEPTH: usize = 3;

type Items = Vec<Item<RawPattern>>;

#[derive(Debug, Default)]
pub struct Patterns {
    /// Replaces the rule that an input names.
    pub rule: Option<Rule>,
    /// For a command that takes one pattern: of several RLEs in a file, read the first and warn.
    pub takes_one: bool,
}

#[derive(Debug)]
pub enum RawPattern {
    /// A whole file, whose own name for the pattern is better than the file's.
    File(String),
    /// A pattern from a table or the command line, with the table's `rule` cell.
    Cell {
        text: String,
        rule: String,
    },
    Entry(Entry),
    Parsed(Pattern),
}

impl Patterns {
    /// The patterns of a file that is `depth` archives deep.
    fn unpack(
        &self,
        source: &str,
        bytes: Vec<u8>,
        depth: usize,
        unpacker: &mut Unpacker,
        options: ReadOptions,
    ) -> Result<Items, Cause> {
        let bytes = unpacker.gunzip(bytes)?;
        let is_hidden = |part: &str| part.starts_with('.') && !matches!(part, "." | "..");
        let is_wanted =
            |path: &str| has_extension(path, Self::EXTENSIONS) && !path.split('/').any(is_hidden);
        let Some(members) = unpacker.members(&bytes, is_wanted)? else {
            let text = text::decode(&bytes, source, options)?;
            drop(bytes);
            return self.in_text(source, text, options);
        };
        if depth == MAX_DEPTH {
            return Err(format!("archives may lie only {MAX_DEPTH} deep").into());
        }
        let (mut items, mut passed) = (Vec::new(), Vec::new());
        for Member { path, bytes } in members {
            let inner = format!("{source}/{}", path.trim_start_matches("./"));
            let inner = inner.trim_end_matches('/');
            match bytes.map(|it| self.unpack(inner, it?, depth + 1, unpacker, options)) {
                None | Some(Err(Cause::Prose(_))) => passed.push(path),
                Some(Err(cause @ Cause::TooLarge { .. })) => return Err(cause),
                Some(Err(cause)) => items.push(Item::of_file(inner, Err(cause))),
                Some(Ok(found)) if found.is_empty() => {
                    items.push(Item::of_file(inner, Err("the table has no rows".into())))
                }
                Some(Ok(found)) => items.extend(found),
            }
        }
        let why = "they are hidden, or links, or not pattern files";
        note_passed(source, &passed, why, options.notes);
        match items.is_empty() {
            true => Err("the archive holds no pattern file".into()),
            false => Ok(items),
        }
    }

    fn in_text(&self, source: &str, text: String, options: ReadOptions) -> Result<Items, Cause> {
        if let Some(table) = Table::find(&text, source, Self::SCHEMAS, options)? {
            return Ok(self.rows(source.to_owned(), table).collect());
        }
        let unzipped = source.strip_suffix(".gz").unwrap_or(source);
        let of_entry = |entry: Entry| {
            let (line, name) = (entry.line as u64, entry.name.clone().unwrap_or_default());
            let item = Item::of_line(unzipped, line, &name, Ok(RawPattern::Entry(entry)));
            // Its errors name their own lines.
            Item {
                source: source.to_owned(),
                place: Place::WholeFile,
                ..item
            }
        };
        match collection(&text) {
            Some(entries) if entries.is_empty() && has_extension(unzipped, &["txt"]) => {
                Pattern::parse(&text).map_err(Cause::Prose)?;
            }
            Some(entries) if entries.is_empty() => {}
            Some(_) if self.takes_one && Pattern::parse(&text).is_ok() => {}
            Some(entries) => return Ok(entries.into_iter().map(of_entry).collect()),
            None => {}
        }
        if has_extension(unzipped, &["csv", "tsv"]) && Pattern::parse(&text).is_err() {
            return Err("the table has no rle or apgcode column".into());
        }
        let mut item = Item::of_file(unzipped, Ok(RawPattern::File(text)));
        item.source = source.to_owned();
        Ok(vec![item])
    }
}

impl Reader for Patterns {
    type Raw = RawPattern;
    type Parsed = Pattern;
    const EXTENSIONS: &[&str] = &[
        "rle", "cells", "csv", "tsv", "lif", "life", "mc", "txt", "sss", "gz", "zip", "tar", "tgz",
    ];
    const SCHEMAS: &[&[&str]] = &[&["rle"], &["apgcode"]];

    fn split(&self, source: &str, bytes: Vec<u8>, options: ReadOptions) -> Result<Items, Cause> {
        self.unpack(source, bytes, 0, &mut Unpacker::new(options), options)
    }

    fn rows(
        &self,
        source: String,
        table: Table,
    ) -> Box<dyn Iterator<Item = Item<RawPattern>> + Send> {
        let [name, rle, apgcode, rule] =
            ["name", "rle", "apgcode", "rule"].map(|column| table.column(column));
        let rule = rule
            .or_else(|| table.column("rulestring"))
            .or_else(|| table.column("rules"));
        let mut has_end_marks = false;
        Box::new(table.map(move |row: Row| {
            let had_end_mark = std::mem::replace(&mut has_end_marks, row.cell(rle).contains('!'));
            let raw = match (row.cell(rle), row.cell(apgcode)) {
                ("", "") => Err("the row has no pattern".into()),
                (text, _)
                    if row.is_unterminated
                        && had_end_mark
                        && !has_end_marks
                        && !text.is_empty() =>
                {
                    Err("the file seems cut short: its last pattern has no `!`".into())
                }
                ("", code) if !Pattern::is_apgcode(code) => {
                    Err(format!("{code:?} is not an apgcode such as xq4_153").into())
                }
                ("", text) | (text, _) => Ok(RawPattern::Cell {
                    text: text.to_owned(),
                    rule: row.cell(rule).to_owned(),
                }),
            };
            Item::of_line(&source, row.line, row.cell(name), row.check().and(raw))
        }))
    }

    fn literal(&self, argument: &str) -> Option<RawPattern> {
        if let Some(rest) = argument.strip_prefix("soup:") {
            let named = rest.split_once(':');
            let named = named.and_then(|(symmetry, id)| Some((symmetry.parse().ok()?, id)));
            let (symmetry, id) = named.unwrap_or((Symmetry::C1, rest));
            let soup = Pattern::soup(id, symmetry, self.rule.unwrap_or_default().on_plane());
            return Some(match self.rule.and_then(Rule::board) {
                None => RawPattern::Parsed(soup),
                // As text it is centred on the board, like any other pattern.
                Some(_) => RawPattern::File(soup.write(Format::Rle).ok()?),
            });
        }
        let code = Some(argument).filter(|code| Pattern::is_apgcode(code));
        let (text, rule) = (code.or_else(|| pattern_called(argument))?.into(), "".into());
        Some(RawPattern::Cell { text, rule })
    }

    fn is_contents(&self, argument: &str) -> bool {
        let is_symbol = |it: char| it.is_ascii_digit() || "bo$!".contains(it);
        let is_runs = argument.contains('$') && argument.chars().all(is_symbol);
        is_runs || argument.trim_end().ends_with('!') || argument.contains('\n')
    }

    fn parse(
        &self,
        raw: RawPattern,
        name: &mut String,
        note: &dyn Fn(&str),
    ) -> Result<Pattern, Cause> {
        let warn = |it: &Pattern| it.warning().iter().for_each(|it| note(&it.to_string()));
        let parse = |text: &str, rule| {
            let parsed = match rule {
                Some(rule) => Pattern::parse_under(text, rule),
                None => Pattern::parse(text),
            };
            parsed.inspect(warn)
        };
        let take_name = |it: &Pattern| it.name().into_iter().for_each(|own| own.clone_into(name));
        match raw {
            RawPattern::Parsed(pattern) => Ok(pattern),
            RawPattern::Entry(entry) => {
                Ok(entry.parse(self.rule).inspect(warn).inspect(take_name)?)
            }
            RawPattern::File(text) => Ok(parse(&text, self.rule).inspect(take_name)?),
            RawPattern::Cell { text, rule } => {
                let rule = match self.rule {
                    None if !rule.is_empty() => Some(rule.parse().map_err(Cause::invalid)?),
                    given => given,
                };
                Ok(parse(&text, rule).map_err(|error| format!("in the pattern, {error}"))?)
            }
        }
    }
}

/// The format that a file's name asks for.
#[derive(Clone, Copy, Debug)]
pub struct PatternWriter {
    format: Format,
    is_gzipped: bool,
}

impl PatternWriter {
    /// `None` for Life 1.05 and 1.06, which are only read.
    pub fn for_name(path: &Path) -> Option<Self> {
        let is_gzipped = has_extension(path, &["gz"]);
        let name = if is_gzipped {
            path.file_stem()?
        } else {
            path.as_os_str()
        };
        let format = match () {
            () if has_extension(name, &["lif", "life"]) => return None,
            () if has_extension(name, &["cells", "txt"]) => Format::Plaintext,
            () if has_extension(name, &["mc"]) => Format::Macrocell,
            () => Format::Rle,
        };
        Some(Self { format, is_gzipped })
    }

    pub fn bytes(self, pattern: &Pattern) -> Result<Vec<u8>, Cause> {
        let text = pattern.write(self.format).map_err(Cause::invalid)?;
        if !self.is_gzipped {
            return Ok(text.into());
        }
        let mut packer = GzEncoder::new(Vec::new(), Default::default());
        packer.write_all(text.as_bytes())?;
        Ok(packer.finish()?)
    }
}
