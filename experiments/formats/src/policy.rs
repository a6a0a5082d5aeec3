//! Spoof policies, saved or as tables.

use std::io::{BufRead, Cursor};

use parlor_spoof::{Coverage, Decision, Policy, PolicyBuilder, PolicyFileError, Rules, TableError};
use serde::{Deserialize, Serialize};

use crate::records::Record;
use crate::table::Row;
use crate::{Cause, Error, Input, Notes, Place, ReadOptions, Table, text};

/// A row of a policy table.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PolicyRow {
    pub tokens: String,
    pub seat: usize,
    pub hand: Option<u8>,
    pub calls: String,
    pub action: u8,
    pub probability: f64,
}

impl Record for PolicyRow {
    const TITLE: &str = "A Spoof policy";
}

impl From<parlor_spoof::Row<'_>> for PolicyRow {
    fn from(row: parlor_spoof::Row) -> Self {
        Self {
            tokens: row.state.to_string(),
            seat: row.seat,
            hand: row.decision.hand(),
            calls: Vec::from_iter(row.decision.calls().iter().map(u8::to_string)).join("-"),
            action: row.action,
            probability: row.probability,
        }
    }
}

/// A file that holds a policy in either form. A table needs rules before it is a policy.
pub struct PolicyFile {
    source: String,
    contents: Contents,
}

enum Contents {
    Saved(Policy),
    /// Each with its line.
    Table(Rows),
}

type Rows = Box<dyn Iterator<Item = (u64, Result<PolicyRow, Cause>)>>;

impl PolicyFile {
    pub fn read(input: &Input, options: ReadOptions) -> Result<Self, Error> {
        let (source, columns) = (input.name().into_owned(), PolicyRow::columns());
        let columns = Vec::from_iter(columns.iter().map(String::as_str));
        let read = || {
            if let Some(table) = Table::stream(input, &[&columns], options)? {
                let columns = std::array::from_fn(|index| table.column(columns[index]));
                let rows = table.map(move |row| (row.line, parse_row(&row, columns)));
                return Ok(Contents::Table(Box::new(rows)));
            }
            let bytes = input.read(options)?;
            match Policy::from_bytes(&bytes) {
                Ok(policy) => Ok(Contents::Saved(policy)),
                Err(PolicyFileError::NotAPolicy) => {
                    let text = text::decode(&bytes, &source, options)?;
                    if text.trim_start().starts_with('{') {
                        return Ok(Contents::Table(json_rows(text)));
                    }
                    Err(Cause::Invalid(format!(
                        "this is neither a saved policy nor a table with the header {}",
                        columns.join(",")
                    )))
                }
                Err(error) => Err(Cause::invalid(error)),
            }
        };
        let contents = read().map_err(|cause| cause.in_file(&source))?;
        Ok(Self { source, contents })
    }

    /// The rules that a saved policy records.
    pub fn rules(&self) -> Option<Rules> {
        match &self.contents {
            Contents::Saved(policy) => Some(*policy.rules()),
            Contents::Table(_) => None,
        }
    }

    /// The policy, which must be a saved one.
    pub fn into_saved(self) -> Result<Policy, Error> {
        let table = || Cause::from("this is a policy table, not a saved policy");
        match self.contents {
            Contents::Saved(policy) => Ok(policy),
            Contents::Table(_) => Err(table().in_file(&self.source)),
        }
    }

    /// The policy, checked to be able to play under `rules`, and for a table how much of the game it
    /// covers. Whatever it leaves to uniform play is noted.
    pub fn into_policy(
        self,
        rules: &Rules,
        notes: &dyn Notes,
    ) -> Result<(Policy, Option<Coverage>), Error> {
        let source = &self.source;
        let (policy, coverage) = match self.contents {
            Contents::Saved(policy) => (policy, None),
            Contents::Table(rows) => build(rows, rules, source).map(|it| (it.0, Some(it.1)))?,
        };
        (policy.check(rules)).map_err(|error| Cause::invalid(error).in_file(source))?;
        if let Some(it) = coverage.as_ref().filter(|it| it.situations_filled > 0) {
            let (filled, chance) = (it.situations_filled, 100.0 * it.filled_chance);
            notes.note(&format!(
                "{source} has no rows for {filled} of {} situations, which are played uniformly; \
                 {chance:.1}% of its games against itself meet one",
                filled.saturating_add(it.situations_given)
            ));
        }
        if let Some(unused @ 1..) = coverage.as_ref().map(|it| it.unused_rows) {
            let start = rules.start;
            notes.note(&format!(
                "{source}: a game from {start} never uses {unused} of its rows"
            ));
        }
        Ok((policy, coverage))
    }
}

/// One object to a line, as `export --format json` prints them.
fn json_rows(text: String) -> Rows {
    let lines = (1..).zip(BufRead::lines(Cursor::new(text)).map_while(Result::ok));
    let parse = |line: &str| {
        serde_json::from_str(line).map_err(|it| format!("not a policy's row: {it}").into())
    };
    Box::new(
        lines
            .filter(|it| !it.1.trim().is_empty())
            .map(move |it| (it.0, parse(&it.1))),
    )
}

fn build(rows: Rows, rules: &Rules, source: &str) -> Result<(Policy, Coverage), Error> {
    let builder = PolicyBuilder::new(rules);
    let mut builder = builder.map_err(|error| Cause::invalid(error).in_file(source))?;
    for (line, row) in rows {
        let added = row.and_then(|row| add_row(&mut builder, line, row));
        added.map_err(|cause| cause.at(source, Place::Line(line)))?;
    }
    builder.finish_with_coverage().map_err(|error| match error {
        TableError::Row(error) => Cause::from(error.cause).at(source, Place::Line(error.row)),
        other => Cause::invalid(other).in_file(source),
    })
}

fn parse_row(row: &Row, columns: [Option<usize>; 6]) -> Result<PolicyRow, Cause> {
    let [tokens, seat, hand, calls, action, probability] = columns;
    row.check()?;
    let wrong = || {
        format!(
            "the probability {:?} is not a number",
            row.cell(probability)
        )
    };
    let hand = row.number(hand)?;
    Ok(PolicyRow {
        tokens: row.cell(tokens).to_owned(),
        seat: count("seat", &row.number(seat)?)?.into(),
        hand: (!hand.is_empty())
            .then(|| count("hand", &hand))
            .transpose()?,
        calls: row.number(calls)?.into_owned(),
        action: count("action", &row.number(action)?)?,
        probability: chance(&row.number(probability)?).ok_or_else(wrong)?,
    })
}

fn add_row(builder: &mut PolicyBuilder, line: u64, row: PolicyRow) -> Result<(), Cause> {
    let state = (row.tokens.parse()).map_err(|error| format!("tokens: {error}"))?;
    let calls: &[u8] = &match row.calls.as_str() {
        "" => Vec::new(),
        calls => Result::from_iter(calls.split('-').map(|call| count("a call", call)))?,
    };
    let decision = match row.hand {
        Some(hand) => Decision::Call { hand, calls },
        None if calls.is_empty() => Decision::Fist,
        None => Err("a row with no hand is about the fist, which comes before any calls")?,
    };
    let parsed = parlor_spoof::Row::new(state, row.seat, decision, row.action, row.probability);
    Ok(builder.add(line, parsed).map_err(|error| error.cause)?)
}

/// A small whole number. Data-frame libraries write `2.0` in any column that has blanks.
fn count(label: &str, text: &str) -> Result<u8, String> {
    let digits = match text.trim().split_once('.') {
        Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole,
        _ => text.trim(),
    };
    (digits.parse()).map_err(|_| format!("{label} must be a small whole number, not {text:?}"))
}

/// A decimal, a fraction or a percentage.
fn chance(text: &str) -> Option<f64> {
    let (above, below) = (text.split_once('/'))
        .or_else(|| Some((text.strip_suffix('%')?, "100")))
        .unwrap_or((text, "1"));
    Some(above.trim().parse::<f64>().ok()? / below.trim().parse::<f64>().ok()?)
}
