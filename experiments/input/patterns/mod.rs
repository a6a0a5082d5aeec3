//! Life patterns from files, tables, apgcodes, names and soup ids.

use std::io::Read;
use std::path::Path;

use flate2::read::MultiGzDecoder;
use parlor_life::{Pattern, Rule, Symmetry};

pub use parlor_life::catalogue::pattern_called;

use super::reading::too_large;
use super::table::{Row, Table};
use super::{Contents, Item, Reader, has_extension};

const GZIP_MARK: &[u8] = b"\x1f\x8b";
const TAR_MARK: &[u8] = b"ustar";
const TAR_MARK_AT: usize = 257;

#[derive(Default)]
pub struct Patterns {
    /// Replaces the rule that an input names.
    pub rule: Option<Rule>,
}

pub enum RawPattern {
    /// A whole file, whose own name for the pattern is better than the file's.
    File(String),
    /// A pattern from a table or the command line, with the table's `rule` cell.
    Cell {
        text: String,
        rule: String,
    },
    Ready(Pattern),
}

impl Reader for Patterns {
    type Raw = RawPattern;
    type Subject = Pattern;
    const EXTENSIONS: &[&str] = &["rle", "cells", "csv", "tsv", "lif", "life", "mc", "gz"];
    const SCHEMAS: &[&[&str]] = &[&["rle"], &["apgcode"]];

    fn split(&self, mut contents: Contents) -> Result<Vec<Item<RawPattern>>, String> {
        let reading = contents.reading;
        if contents.bytes.starts_with(GZIP_MARK) {
            contents.bytes = unpack(&contents.bytes, reading.max_bytes())?;
        }
        if (contents.bytes.get(TAR_MARK_AT..)).is_some_and(|rest| rest.starts_with(TAR_MARK))
            && contents.bytes[..TAR_MARK_AT].contains(&0)
        {
            return Err("this is a tar archive; unpack it and give the folder".to_owned());
        }
        let (source, text) = (contents.source, contents.into_text()?);
        let unzipped = source.strip_suffix(".gz").unwrap_or(source);
        let Some(table) = Table::find(&text, Self::SCHEMAS, reading)? else {
            if has_extension(Path::new(unzipped), &["csv", "tsv"]) && Pattern::parse(&text).is_err()
            {
                return Err("the table has no rle or apgcode column".to_owned());
            }
            return Ok(vec![Item {
                source: source.to_owned(),
                ..Item::of_file(unzipped, Ok(RawPattern::File(text)))
            }]);
        };
        Ok(self.rows(source, table).collect())
    }

    fn rows(&self, source: &str, table: Table) -> impl Iterator<Item = Item<RawPattern>> + use<> {
        let source = source.to_owned();
        let [name, rle, apgcode, rule] =
            ["name", "rle", "apgcode", "rule"].map(|column| table.column(column));
        let item = move |row: Row| {
            let text = match (row.cell(rle), row.cell(apgcode)) {
                ("", "") => Err("the row has no pattern".to_owned()),
                ("", code) if !Pattern::is_apgcode(code) => {
                    Err(format!("{code:?} is not an apgcode such as xq4_153"))
                }
                ("", text) | (text, _) => Ok(text.to_owned()),
            };
            let raw = |text| RawPattern::Cell {
                text,
                rule: row.cell(rule).to_owned(),
            };
            Item::of_line(
                &source,
                row.line,
                row.cell(name),
                row.check().and(text).map(raw),
            )
        };
        table.map(item)
    }

    fn interpret(&self, raw: RawPattern, name: &mut String) -> Result<Pattern, String> {
        let parse = |text: &str, rule| match rule {
            Some(rule) => Pattern::parse_under(text, rule),
            None => Pattern::parse(text),
        };
        match raw {
            RawPattern::Ready(pattern) => Ok(pattern),
            RawPattern::File(text) => {
                let pattern = parse(&text, self.rule).map_err(|error| error.to_string())?;
                pattern.name().inspect(|own| (*own).clone_into(name));
                Ok(pattern)
            }
            RawPattern::Cell { text, rule } => {
                let rule = match self.rule {
                    None if !rule.is_empty() => {
                        Some(rule.parse::<Rule>().map_err(|error| error.to_string())?)
                    }
                    given => given,
                };
                parse(&text, rule).map_err(|error| format!("in the pattern, {error}"))
            }
        }
    }

    fn literal(&self, argument: &str) -> Option<RawPattern> {
        if let Some(rest) = argument.strip_prefix("soup:") {
            let named = rest
                .split_once(':')
                .and_then(|(symmetry, id)| Some((symmetry.parse().ok()?, id)));
            let (symmetry, id) = named.unwrap_or((Symmetry::C1, rest));
            return Some(RawPattern::Ready(Pattern::soup(
                id,
                symmetry,
                self.rule.unwrap_or_default(),
            )));
        }
        let text = match Pattern::is_apgcode(argument) {
            true => argument,
            false => pattern_called(argument)?,
        };
        Some(RawPattern::Cell {
            text: text.to_owned(),
            rule: String::new(),
        })
    }
}

fn unpack(packed: &[u8], limit: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match MultiGzDecoder::new(packed)
        .take(limit + 1)
        .read_to_end(&mut bytes)
    {
        Ok(size) if size as u64 > limit => Err(too_large("the file unpacks to", limit)),
        Ok(_) => Ok(bytes),
        Err(error) => Err(format!("the gzip file is damaged or cut short: {error}")),
    }
}
