//! The rules as a request gives them, and as a record repeats them.

use parlor_formats::{Input, settings};
use parlor_spoof::{
    AfterDraw, AfterHit, Calls, Coverage, Ending, FirstFist, OnHit, Policy, Preset, Rules, State,
};
use serde::{Deserialize, Deserializer, Serialize};

use crate::error::require;
use crate::{Context, Error, Result};

const BOOK_TOKENS: u8 = 3;

/// What is left out comes from the preset, or else from a saved policy, or else from the book.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct RuleSettings {
    #[serde(rename = "rules", deserialize_with = "settings::optional")]
    pub preset: Option<Preset>,
    #[serde(deserialize_with = "settings::optional")]
    pub players: Option<u8>,
    /// One count for all seats, or one for each with the opener first.
    #[serde(deserialize_with = "token_counts")]
    pub tokens: Vec<u8>,
    #[serde(deserialize_with = "settings::optional")]
    pub ending: Option<Ending>,
    #[serde(deserialize_with = "settings::optional")]
    pub after_draw: Option<AfterDraw>,
    #[serde(deserialize_with = "settings::optional")]
    pub calls: Option<Calls>,
    #[serde(deserialize_with = "settings::one")]
    pub single_round: bool,
    #[serde(deserialize_with = "settings::optional")]
    pub on_hit: Option<OnHit>,
    #[serde(deserialize_with = "settings::optional")]
    pub after_hit: Option<AfterHit>,
    #[serde(deserialize_with = "settings::optional")]
    pub first_fist: Option<FirstFist>,
}

/// A list, or one text with commas.
fn token_counts<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
    let texts: Vec<String> = settings::list(from)?;
    let counts = serde_json::Value::from_iter(texts.iter().flat_map(|text| text.split(',')));
    settings::list(counts).map_err(serde::de::Error::custom)
}

impl RuleSettings {
    pub fn resolve(&self) -> Result<Rules> {
        self.for_at_least(2)
    }

    /// The rules for a table that must seat `players`, which is its size unless more are set.
    pub(super) fn for_at_least(&self, players: usize) -> Result<Rules> {
        let rules = self.over(Rules::new(&vec![BOOK_TOKENS; players]).map_err(Error::request)?)?;
        let seats = rules.start.players();
        let cause = format!("{players} players do not fit a table of {seats}");
        require(players <= seats, cause).map(|()| rules)
    }

    /// The policy in a file, the rules to play it under, and if it is a table how much it covers.
    pub fn with_policy(
        &self,
        input: &Input,
        context: &Context,
    ) -> Result<(Rules, Policy, Option<Coverage>)> {
        // A wrong setting is the first thing to report, whatever the state of the file.
        let given = self.resolve()?;
        let file = context.read_policy(input)?;
        let rules = file.rules().map_or(Ok(given), |saved| self.over(saved))?;
        let (policy, coverage) = file.into_policy(&rules, context.observer)?;
        Ok((rules, policy, coverage))
    }

    /// `rules`, with whatever is set here in place of its own.
    pub fn over(&self, mut rules: Rules) -> Result<Rules> {
        let players = self.players.map_or(rules.start.players(), usize::from);
        let tokens = match self.tokens.as_slice() {
            [] if players == rules.start.players() => rules.start.tokens().to_vec(),
            [] => vec![BOOK_TOKENS; players],
            &[each] => vec![each; players],
            seats => seats.to_vec(),
        };
        let cause = format!(
            "--tokens lists {} seats, but --players is {players}",
            tokens.len()
        );
        require(self.players.is_none() || tokens.len() == players, cause)?;
        // Other tokens than a saved policy's are a later round of its game.
        if tokens != rules.start.tokens() {
            rules.start = State::new(&tokens).map_err(Error::request)?;
        }
        rules = self.preset.map_or(rules, |it| rules.with_preset(it));
        rules = self
            .first_fist
            .map_or(rules, |it| rules.with_first_fist(it));
        rules.on_hit = self.on_hit.unwrap_or(rules.on_hit);
        rules.after_hit = self.after_hit.unwrap_or(rules.after_hit);
        rules.ending = self.ending.unwrap_or(rules.ending);
        rules.after_draw = self.after_draw.unwrap_or(rules.after_draw);
        rules.calls = self.calls.unwrap_or(rules.calls);
        rules.single_round |= self.single_round;
        Ok(rules)
    }
}

impl From<Rules> for RuleSettings {
    fn from(rules: Rules) -> Self {
        Self {
            preset: None,
            players: None,
            tokens: rules.start.tokens().to_vec(),
            ending: Some(rules.ending),
            after_draw: Some(rules.after_draw),
            calls: Some(rules.calls),
            single_round: rules.single_round,
            on_hit: Some(rules.on_hit),
            after_hit: Some(rules.after_hit),
            first_fist: Some(rules.first_fist()),
        }
    }
}

#[derive(Debug, Default, Serialize)]
pub struct RulesRecord {
    pub players: usize,
    pub tokens: Vec<u8>,
    pub ending: &'static str,
    pub after_draw: &'static str,
    pub calls: &'static str,
    pub single_round: bool,
    pub on_hit: &'static str,
    pub after_hit: &'static str,
    pub first_fist: &'static str,
}

impl From<&Rules> for RulesRecord {
    fn from(rules: &Rules) -> Self {
        Self {
            players: rules.start.players(),
            tokens: rules.start.tokens().to_vec(),
            ending: rules.ending.name(),
            after_draw: rules.after_draw.name(),
            calls: rules.calls.name(),
            single_round: rules.single_round,
            on_hit: rules.on_hit.name(),
            after_hit: rules.after_hit.name(),
            first_fist: rules.first_fist().name(),
        }
    }
}
