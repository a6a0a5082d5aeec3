//! A person's match against bots, a game at a time. The person has seat 0.

use parlor_formats::records::Record;
use parlor_formats::settings;
use parlor_spoof::{MAX_PLAYERS, Rules};
use parlor_strategies::{EmpiricalPolicy, Entrant, Game, Table};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::RuleSettings;
use super::bots::BotSettings;
use super::profile::{TellRecord, tells};
use crate::error::require;
use crate::{Context, Result};

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    /// The rivals, who repeat to fill the table. With none, the best that can play there.
    #[serde(rename = "bot", deserialize_with = "settings::list")]
    pub specs: Vec<String>,
    /// The match ends when someone has won this many games, or where a game has one loser, lost them.
    #[default(10)]
    #[serde(deserialize_with = "settings::one")]
    pub match_to: u32,
    /// Or else after this many games.
    #[serde(deserialize_with = "settings::optional")]
    pub games: Option<u64>,
    #[serde(flatten)]
    pub bots: BotSettings,
    #[serde(flatten)]
    pub rules: RuleSettings,
}

#[derive(Debug, Default, Serialize)]
pub struct MatchRecord {
    pub games: u64,
    pub rounds: u64,
    pub score: Option<f64>,
    pub tells: Vec<TellRecord>,
}

impl Record for MatchRecord {
    const TITLE: &str = "Your games of Spoof";
}

pub struct Match {
    request: Request,
    rules: Rules,
    table: Table,
    play: EmpiricalPolicy,
    /// The games finished, and each seat's total from them.
    pub games: u64,
    pub scores: Vec<f64>,
}

impl Match {
    /// `person` is given the rules and the rivals, and makes the bot that asks for each move.
    pub fn new(
        mut request: Request,
        context: &Context,
        person: impl FnOnce(Rules, &[Entrant]) -> Entrant,
    ) -> Result<Self> {
        let is_empty = request.match_to == 0 || request.games == Some(0);
        require(!is_empty, "--match-to and --games must be at least 1")?;
        let rules = request.rules.for_at_least(request.specs.len().max(1) + 1)?;
        if request.specs.is_empty() {
            let is_solvable = rules.start.players() <= MAX_PLAYERS;
            request
                .specs
                .push(if is_solvable { "champion" } else { "bayes" }.to_owned());
        }
        let enter = |spec: &String| request.bots.enter(spec, &rules, context);
        let rivals: Vec<Entrant> = request.specs.iter().map(enter).collect::<Result<_>>()?;
        let seats = rules.start.players();
        let mut entrants = Vec::from_iter(rivals.into_iter().cycle().take(seats - 1));
        entrants.insert(0, person(rules, &entrants));
        Ok(Self {
            table: Table::new(rules, &entrants, context.seed)?,
            play: EmpiricalPolicy::new(rules),
            request,
            rules,
            games: 0,
            scores: vec![0.0; seats],
        })
    }

    pub fn is_over(&self) -> bool {
        let (games, counts_wins) = (self.games as f64, self.rules.has_one_winner());
        let points = |&score: &f64| if counts_wins { score } else { games - score };
        let is_enough = |points: f64| points + 1e-9 >= self.request.match_to.into();
        match self.request.games {
            Some(wanted) => self.games >= wanted,
            None => self.scores.iter().map(points).any(is_enough),
        }
    }

    /// `None` if the person left, and then the game does not count.
    pub fn play_game(&mut self) -> Option<Game> {
        let game = self.table.play();
        self.play.watch(&game, 0);
        if let Some((0, _)) = game.forfeit {
            return None;
        }
        self.games += 1;
        for (score, value) in self.scores.iter_mut().zip(&game.values) {
            *score += value;
        }
        Some(game)
    }

    pub fn record(&self) -> MatchRecord {
        MatchRecord {
            games: self.games,
            rounds: self.play.rounds(),
            score: (self.games > 0).then(|| self.scores[0] / self.games as f64),
            tells: tells(&self.play),
        }
    }
}
