//! Picking patterns out of a batch by their fate.

use clap::Args;
use clap::builder::PossibleValuesParser;
use parlor_life::Kind;
use serde_json::Value;

use super::parse_count;
use crate::output::Record;

/// The `kind` of an input that could not be read.
pub const ERROR: &str = "error";

#[derive(Args, Clone, Default)]
pub struct Filter {
    /// List only patterns of these kinds, with commas between them
    #[arg(long, value_name = "KIND", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Kind::all().map(Kind::name).chain([ERROR])))]
    kind: Vec<String>,
    /// List only patterns of at least this period
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    min_period: Option<u64>,
    /// List only patterns of at most this period
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    max_period: Option<u64>,
}

impl Filter {
    pub fn is_selective(&self) -> bool {
        !self.kind.is_empty() || self.limits_periods()
    }

    fn limits_periods(&self) -> bool {
        self.min_period.or(self.max_period).is_some()
    }

    pub fn keeps(&self, record: &Record) -> bool {
        let kind = record.get("kind").as_str().unwrap_or_default();
        let is_named = self.kind.iter().any(|name| name.eq_ignore_ascii_case(kind));
        let has_period = match record.get("period") {
            // One with no answer could have any period.
            Value::Null if kind == ERROR || kind == Kind::Undecided.name() => is_named,
            Value::Null => false,
            // A period past 64 bits is text.
            period => match period.as_u64() {
                Some(period) => {
                    period >= self.min_period.unwrap_or(0)
                        && self.max_period.is_none_or(|most| period <= most)
                }
                None => self.max_period.is_none(),
            },
        };
        (is_named || self.kind.is_empty()) && (has_period || !self.limits_periods())
    }
}
