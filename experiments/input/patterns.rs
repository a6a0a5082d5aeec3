//! Life patterns from files, tables and apgcodes.

use std::path::Path;

use parlor_life::{Pattern, Rule};

use super::table::{Row, Table};
use super::{Contents, Item, Reader, has_extension};

#[derive(Default)]
pub struct Patterns {
    /// Replaces the rule that an input names.
    pub rule: Option<Rule>,
}

pub struct PatternText {
    text: String,
    /// A table's `rule` cell.
    rule: String,
    /// Whether the item is named after its file only for want of a better name.
    is_file: bool,
}

impl Reader for Patterns {
    type Raw = PatternText;
    type Subject = Pattern;
    // Other Life formats are listed so that they are reported as unreadable, not silently passed
    // over.
    const EXTENSIONS: &[&str] = &["rle", "cells", "csv", "tsv", "lif", "life", "mc", "gz"];

    fn split(&self, contents: Contents) -> Result<Vec<Item<PatternText>>, String> {
        let (source, text) = (contents.source, contents.into_text()?);
        let Some(table) = Table::find(&text, &[&["rle"], &["apgcode"]])? else {
            if has_extension(Path::new(source), &["csv", "tsv"]) && Pattern::parse(&text).is_err() {
                return Err("the table has no rle or apgcode column".to_owned());
            }
            return Ok(vec![Item::of_file(
                source,
                Ok(PatternText {
                    text,
                    rule: String::new(),
                    is_file: true,
                }),
            )]);
        };
        let [name, rle, apgcode, rule] =
            ["name", "rle", "apgcode", "rule"].map(|column| table.column(column));
        let item = |row: Row| {
            let text = match (row.cell(rle), row.cell(apgcode)) {
                ("", "") => Err("the row has no pattern".to_owned()),
                ("", code) if !Pattern::is_apgcode(code) => {
                    Err(format!("{code:?} is not an apgcode such as xq4_153"))
                }
                ("", text) | (text, _) => Ok(text.to_owned()),
            };
            let raw = |text| PatternText {
                text,
                rule: row.cell(rule).to_owned(),
                is_file: false,
            };
            Item::of_line(
                source,
                row.line,
                row.cell(name),
                row.check_width().and(text).map(raw),
            )
        };
        Ok(table.map(item).collect())
    }

    fn interpret(&self, raw: PatternText, name: &mut String) -> Result<Pattern, String> {
        let pattern = match (self.rule, raw.rule.as_str()) {
            (Some(rule), _) => Pattern::parse_under(&raw.text, rule),
            (None, "") => Pattern::parse(&raw.text),
            (None, cell) => Pattern::parse_under(
                &raw.text,
                cell.parse::<Rule>().map_err(|error| error.to_string())?,
            ),
        };
        let pattern = pattern.map_err(|error| match raw.is_file {
            true => error.to_string(),
            false => format!("in the pattern, {error}"),
        })?;
        if let Some(own_name) = pattern.name().filter(|_| raw.is_file) {
            own_name.clone_into(name);
        }
        Ok(pattern)
    }

    fn literal(&self, argument: &str) -> Option<PatternText> {
        Pattern::is_apgcode(argument).then(|| PatternText {
            text: argument.to_owned(),
            rule: String::new(),
            is_file: false,
        })
    }
}
