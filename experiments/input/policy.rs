//! Spoof policies, saved or as tables.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use parlor_spoof::{Decision, Policy, PolicyBuilder, PolicyFileError, RowError, Rules};

use super::source::read_bytes;
use super::table::{Row, Table};
use super::{Reading, text};

pub const POLICY_COLUMNS: [&str; 6] = ["tokens", "seat", "hand", "calls", "action", "probability"];

/// A file that holds a policy in either form. A table needs rules before it is one.
pub struct PolicyFile {
    source: String,
    contents: Contents,
}

enum Contents {
    Saved(Policy),
    Table(Box<Table>),
}

impl PolicyFile {
    pub fn read(path: &Path, reading: Reading) -> Result<Self> {
        let source = path.display().to_string();
        let read = || {
            if let Some(table) = Table::stream(path, reading, &[&POLICY_COLUMNS])? {
                return Ok(Contents::Table(Box::new(table)));
            }
            let bytes = read_bytes(path, reading)?;
            match Policy::from_bytes(&bytes) {
                Ok(policy) => Ok(Contents::Saved(policy)),
                Err(PolicyFileError::NotAPolicy) => {
                    text::decode(bytes, reading.encoding, &source)?;
                    let header = POLICY_COLUMNS.join(",");
                    Err(format!(
                        "this is neither a saved policy nor a table with the header {header}"
                    ))
                }
                Err(error) => Err(error.to_string()),
            }
        };
        let contents = read().map_err(|cause| anyhow!("{source}: {cause}"))?;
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
    pub fn into_saved(self) -> Result<Policy> {
        match self.contents {
            Contents::Saved(policy) => Ok(policy),
            Contents::Table(_) => Err(anyhow!(
                "{} is a policy table, not a saved policy",
                self.source
            )),
        }
    }

    /// The policy, checked to be able to play under `rules`.
    pub fn into_policy(self, rules: &Rules) -> Result<Policy> {
        let policy = match self.contents {
            Contents::Saved(policy) => policy,
            Contents::Table(table) => {
                let located = |(line, cause)| anyhow!("{}, line {line}: {cause}", self.source);
                build(*table, PolicyBuilder::new(rules)?).map_err(located)?
            }
        };
        policy.check(rules).context(self.source)?;
        Ok(policy)
    }
}

fn build(table: Table, mut builder: PolicyBuilder) -> Result<Policy, (u64, String)> {
    let columns = POLICY_COLUMNS.map(|name| table.column(name));
    for row in table {
        add_row(&mut builder, &row, columns).map_err(|cause| (row.line, cause))?;
    }
    builder
        .finish()
        .map_err(|RowError { row, cause, .. }| (row, cause))
}

fn add_row(
    builder: &mut PolicyBuilder,
    row: &Row,
    columns: [Option<usize>; 6],
) -> Result<(), String> {
    let [tokens, seat, hand, calls, action, probability] = columns;
    row.check()?;
    let state = row
        .cell(tokens)
        .parse()
        .map_err(|error| format!("tokens: {error}"))?;
    let calls = row.number(calls)?;
    let calls = match &*calls {
        "" => Vec::new(),
        calls => calls
            .split('-')
            .map(|call| count("a call", call))
            .collect::<Result<_, _>>()?,
    };
    let decision = match &*row.number(hand)? {
        "" if calls.is_empty() => Decision::Fist,
        "" => {
            return Err(
                "a row with no hand is about the fist, which comes before any calls".to_owned(),
            );
        }
        hand => Decision::Call {
            hand: count("hand", hand)?,
            calls: &calls,
        },
    };
    let (seat, action) = (
        count("seat", &row.number(seat)?)?,
        count("action", &row.number(action)?)?,
    );
    let probability = chance(&row.number(probability)?).ok_or_else(|| {
        format!(
            "the probability {:?} is not a number",
            row.cell(probability)
        )
    })?;
    let parsed = parlor_spoof::Row::new(state, seat.into(), decision, action, probability);
    builder.add(row.line, parsed).map_err(|error| error.cause)
}

/// A small whole number. Data-frame libraries write `2.0` in any column that has blanks.
fn count(label: &str, text: &str) -> Result<u8, String> {
    let digits = match text.trim().split_once('.') {
        Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole,
        _ => text.trim(),
    };
    digits
        .parse()
        .map_err(|_| format!("{label} must be a small whole number, not {text:?}"))
}

/// A decimal, a fraction or a percentage.
fn chance(text: &str) -> Option<f64> {
    let (above, below) = (text.split_once('/'))
        .or_else(|| Some((text.strip_suffix('%')?, "100")))
        .unwrap_or((text, "1"));
    Some(above.trim().parse::<f64>().ok()? / below.trim().parse::<f64>().ok()?)
}
