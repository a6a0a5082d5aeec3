//! The rule flags, and the fields that repeat them in a record.

use std::path::Path;
use std::str::FromStr;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use parlor_spoof::{AfterDraw, Calls, Ending, MAX_PLAYERS, Policy, Rules, State, UnknownName};

use crate::cli::{Common, Usage};
use crate::input::PolicyFile;
use crate::output::Record;

/// Reads one of a setting's `choices`, and lists them in the help.
pub fn one_of<T>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = UnknownName> + Copy + Send + Sync,
{
    PossibleValuesParser::new(choices.iter().copied().map(name)).try_map(|text| text.parse::<T>())
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    /// Players at the table, from 2 to 6 [default: 2]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(2..=MAX_PLAYERS as i64))]
    players: Option<u8>,
    /// Tokens each, or each seat's count with the opener first, like 3,2,1 [default: 3]
    #[arg(long, value_name = "K", value_delimiter = ',')]
    tokens: Vec<u8>,
    /// Whether the first player out wins, or the last one in loses [default: first-out]
    #[arg(long, ignore_case = true, value_parser = one_of(Ending::ALL, Ending::name))]
    ending: Option<Ending>,
    /// Who opens after a drawn round [default: same]
    #[arg(long, value_name = "WHO", ignore_case = true)]
    #[arg(value_parser = one_of(AfterDraw::ALL, AfterDraw::name))]
    after_draw: Option<AfterDraw>,
    /// `possible` forbids a call that the caller's own fist rules out [default: any]
    #[arg(long, ignore_case = true, value_parser = one_of(Calls::ALL, Calls::name))]
    calls: Option<Calls>,
    /// Play one round only: calling the total pays 1, and a draw is shared
    #[arg(long)]
    single_round: bool,
}

impl RuleFlags {
    /// The policy in a file, and the rules to play it under.
    pub fn with_policy(&self, path: &Path, common: &Common) -> Result<(Rules, Policy)> {
        // A wrong flag is the first thing to report, whatever the state of the file.
        self.rules(None)?;
        let file = PolicyFile::read(path, common.reading)?;
        let rules = self.rules(file.rules())?;
        Ok((rules, file.into_policy(&rules)?))
    }

    /// The rules for a table that must seat `players`, which is its size unless the flags say more.
    pub fn for_at_least(&self, players: usize) -> Result<Rules> {
        let table = Rules::new(&vec![3; players]).map_err(Usage::error)?;
        let rules = self.rules(Some(table))?;
        match rules.start.players() {
            seats if seats < players => Err(Usage::error(format!(
                "{players} players do not fit a table of {seats}"
            ))),
            _ => Ok(rules),
        }
    }

    /// The rules that the flags give. Those left out come from `recorded`, or else from the book.
    pub fn rules(&self, recorded: Option<Rules>) -> Result<Rules> {
        let mut rules = recorded.unwrap_or(Rules::new(&[3, 3])?);
        let players = self.players.map_or(rules.start.players(), usize::from);
        let tokens = match self.tokens.as_slice() {
            [] if players == rules.start.players() => rules.start.tokens().to_vec(),
            [] => vec![3; players],
            &[each] => vec![each; players],
            seats if self.players.is_none() || seats.len() == players => seats.to_vec(),
            seats => {
                return Err(Usage::error(format!(
                    "--tokens lists {} seats, but --players is {players}",
                    seats.len()
                )));
            }
        };
        rules.start = State::new(&tokens).map_err(Usage::error)?;
        rules.ending = self.ending.unwrap_or(rules.ending);
        rules.after_draw = self.after_draw.unwrap_or(rules.after_draw);
        rules.calls = self.calls.unwrap_or(rules.calls);
        rules.single_round |= self.single_round;
        Ok(rules)
    }
}

/// The fields that [`describe`] fills, and then those given.
macro_rules! after_rules {
    ($($field:literal),* $(,)?) => {
        &["players", "tokens", "ending", "after_draw", "calls", "single_round", $($field),*]
    };
}
pub(super) use after_rules;

pub fn describe(rules: &Rules) -> Record {
    Record::default()
        .with("players", rules.start.players())
        .with("tokens", rules.start.tokens())
        .with("ending", rules.ending.name())
        .with("after_draw", rules.after_draw.name())
        .with("calls", rules.calls.name())
        .with("single_round", rules.single_round)
}
