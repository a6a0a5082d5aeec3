//! Spoof policies, saved or as tables.

use parlor_spoof::{Decision, Policy, PolicyBuilder, PolicyFileError, Rules};
use serde::Serialize;

use crate::records::Record;
use crate::table::Row;
use crate::{Cause, Error, Input, Place, ReadOptions, Table, text};

/// A row of a policy table.
#[derive(Debug, Default, Serialize)]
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
    Table(Box<Table>),
}

impl PolicyFile {
    pub fn read(input: &Input, options: ReadOptions) -> Result<Self, Error> {
        let (source, columns) = (input.name().into_owned(), PolicyRow::columns());
        let columns = Vec::from_iter(columns.iter().map(String::as_str));
        let read = || {
            if let Some(table) = Table::stream(input, &[&columns], options)? {
                return Ok(Contents::Table(Box::new(table)));
            }
            let bytes = input.read(options)?;
            match Policy::from_bytes(&bytes) {
                Ok(policy) => Ok(Contents::Saved(policy)),
                Err(PolicyFileError::NotAPolicy) => {
                    text::decode(&bytes, &source, options)?;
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

    /// The policy, checked to be able to play under `rules`.
    pub fn into_policy(self, rules: &Rules) -> Result<Policy, Error> {
        let policy = match self.contents {
            Contents::Saved(policy) => policy,
            Contents::Table(table) => build(*table, rules, &self.source)?,
        };
        (policy.check(rules)).map_err(|error| Cause::invalid(error).in_file(&self.source))?;
        Ok(policy)
    }
}

fn build(table: Table, rules: &Rules, source: &str) -> Result<Policy, Error> {
    let builder = PolicyBuilder::new(rules);
    let mut builder = builder.map_err(|error| Cause::invalid(error).in_file(source))?;
    let names = PolicyRow::columns();
    let columns = std::array::from_fn(|index| table.column(&names[index]));
    for row in table {
        let added = add_row(&mut builder, &row, columns);
        added.map_err(|cause| cause.at(source, Place::Line(row.line)))?;
    }
    (builder.finish()).map_err(|error| Cause::from(error.cause).at(source, Place::Line(error.row)))
}

fn add_row(
    builder: &mut PolicyBuilder,
    row: &Row,
    columns: [Option<usize>; 6],
) -> Result<(), Cause> {
    let [tokens, seat, hand, calls, action, probability] = columns;
    row.check()?;
    let state = (row.cell(tokens).parse()).map_err(|error| format!("tokens: {error}"))?;
    let calls: Vec<u8> = match &*row.number(calls)? {
        "" => Vec::new(),
        calls => Result::from_iter(calls.split('-').map(|call| count("a call", call)))?,
    };
    let decision = match &*row.number(hand)? {
        "" if calls.is_empty() => Decision::Fist,
        "" => {
            return Err(
                "a row with no hand is about the fist, which comes before any calls".into(),
            );
        }
        hand => Decision::Call {
            hand: count("hand", hand)?,
            calls: &calls,
        },
    };
    let seat = count("seat", &row.number(seat)?)?;
    let action = count("action", &row.number(action)?)?;
    let wrong = || {
        format!(
            "the probability {:?} is not a number",
            row.cell(probability)
        )
    };
    let probability = chance(&row.number(probability)?).ok_or_else(wrong)?;
    let parsed = parlor_spoof::Row::new(state, seat.into(), decision, action, probability);
    Ok(builder.add(row.line, parsed).map_err(|error| error.cause)?)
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
