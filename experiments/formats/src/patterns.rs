//! Life patterns from files, tables, apgcodes, names and soup ids, and back to files.

use std::io::{Read, Write};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use parlor_life::catalogue::pattern_called;
use parlor_life::{Format, Pattern, Rule, Symmetry};

use crate::options::too_large;
use crate::table::Row;
use crate::{Cause, Item, ReadOptions, Reader, Table, has_extension, text};

const GZIP_MARK: &[u8] = b"\x1f\x8b";
const TAR_MARK: &[u8] = b"ustar";
const TAR_MARK_AT: usize = 257;

#[derive(Debug, Default)]
pub struct Patterns {
    /// Replaces the rule that an input names.
    pub rule: Option<Rule>,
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
    Parsed(Pattern),
}

impl Reader for Patterns {
    type Raw = RawPattern;
    type Parsed = Pattern;
    const EXTENSIONS: &[&str] = &["rle", "cells", "csv", "tsv", "lif", "life", "mc", "gz"];
    const SCHEMAS: &[&[&str]] = &[&["rle"], &["apgcode"]];

    fn split(
        &self,
        source: &str,
        mut bytes: Vec<u8>,
        options: ReadOptions,
    ) -> Result<Vec<Item<RawPattern>>, Cause> {
        if bytes.starts_with(GZIP_MARK) {
            bytes = gunzip(&bytes, options.max_bytes())?;
        }
        let (start, rest) = bytes.split_at(TAR_MARK_AT.min(bytes.len()));
        if rest.starts_with(TAR_MARK) && start.contains(&0) {
            return Err("this is a tar archive; unpack it and give the folder".into());
        }
        let text = text::decode(&bytes, source, options)?;
        drop(bytes);
        if let Some(table) = Table::find(&text, source, Self::SCHEMAS, options)? {
            return Ok(self.rows(source.to_owned(), table).collect());
        }
        let unzipped = source.strip_suffix(".gz").unwrap_or(source);
        if has_extension(unzipped, &["csv", "tsv"]) && Pattern::parse(&text).is_err() {
            return Err("the table has no rle or apgcode column".into());
        }
        let mut item = Item::of_file(unzipped, Ok(RawPattern::File(text)));
        item.source = source.to_owned();
        Ok(vec![item])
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
            let soup = Pattern::soup(id, symmetry, self.rule.unwrap_or_default());
            return Some(RawPattern::Parsed(soup));
        }
        let code = Some(argument).filter(|code| Pattern::is_apgcode(code));
        let (text, rule) = (code.or_else(|| pattern_called(argument))?.into(), "".into());
        Some(RawPattern::Cell { text, rule })
    }

    fn parse(
        &self,
        raw: RawPattern,
        name: &mut String,
        note: &dyn Fn(&str),
    ) -> Result<Pattern, Cause> {
        let parse = |text: &str, rule| {
            let parsed = match rule {
                Some(rule) => Pattern::parse_under(text, rule),
                None => Pattern::parse(text),
            };
            parsed.inspect(|it| it.warning().iter().for_each(|it| note(&it.to_string())))
        };
        match raw {
            RawPattern::Parsed(pattern) => Ok(pattern),
            RawPattern::File(text) => {
                let pattern = parse(&text, self.rule)?;
                pattern.name().inspect(|own| (*own).clone_into(name));
                Ok(pattern)
            }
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

fn gunzip(packed: &[u8], limit: u64) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    let mut unpacked = MultiGzDecoder::new(packed).take(limit.saturating_add(1));
    match unpacked.read_to_end(&mut bytes) {
        Ok(size) if size as u64 > limit => Err(too_large("the file unpacks to", limit)),
        Ok(_) => Ok(bytes),
        Err(error) => Err(format!("the gzip file is damaged or cut short: {error}").into()),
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
