//! A person's match against bots, a game at a time. The person has seat 0.

use parlor_formats::records::Record;
use parlor_formats::settings;
use parlor_spoof::{MAX_PLAYERS, Policy, Question, Rules};
use parlor_strategies::{EmpiricalPolicy, Entrant, Game, Table};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::bots::BotSettings;
use super::profile::{TellRecord, tells};
use super::{RuleSettings, advise};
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

impl Request {
    /// The table has a seat for each rival, unless it is set to be larger.
    pub fn rules(&self) -> Result<Rules> {
        self.rules.for_at_least(self.specs.len().max(1) + 1)
    }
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

/// One of a person's moves, beside the best one against rivals who follow a policy.
#[derive(Debug, Serialize)]
pub struct MoveRecord {
    /// From 1.
    pub round: usize,
    pub state: String,
    /// For a call.
    pub hand: Option<u8>,
    pub heard: Vec<u8>,
    pub action: u8,
    /// The action itself, unless another is worth more.
    pub best: u8,
    /// The game's value that the move gave up.
    pub cost: f64,
}

/// Actions whose worth differs by less are as good as each other.
const TIE: f64 = 5e-4;

/// Each move of the person in `game`, judged by what it could know then.
pub fn review(game: &Game, policy: &Policy, context: &Context) -> Result<Vec<MoveRecord>> {
    let (stage, mut records) = (context.stage(game.rounds.len() as u64), Vec::new());
    for (number, round) in (1..).zip(&game.rounds) {
        stage.try_advance(1)?;
        let Some(seat) = round.position(0) else {
            break;
        };
        let (hand, calls, mut rules) =
            (round.hands()[seat], &round.calls()[..seat], *policy.rules());
        rules.start = round.state();
        let moves = [
            (Question::Fist { seat }, hand),
            (Question::Call { hand, calls }, round.calls()[seat]),
        ];
        for (question, action) in moves {
            let advice = advise::answer(&rules, policy, question)?;
            let own = advice
                .actions
                .iter()
                .find(|it| it.action == action)
                .map_or(0.0, |it| it.worth);
            let better = advice.actions.iter().filter(|it| it.worth > own + TIE);
            let best = better.max_by(|a, b| a.worth.total_cmp(&b.worth));
            records.push(MoveRecord {
                round: number,
                state: rules.start.to_string(),
                hand: advice.hand,
                action,
                best: best.map_or(action, |it| it.action),
                cost: best.map_or(0.0, |it| it.worth - own),
                heard: advice.heard,
            });
        }
    }
    Ok(records)
}

/// By seat. Rivals with one label are told apart by their seats.
pub fn names(rivals: &[Entrant]) -> Vec<String> {
    let count = |label: &str| rivals.iter().filter(|it| it.label() == label).count();
    let name = |(seat, label): (u8, &str)| match count(label) {
        1 => label.to_owned(),
        _ => format!("{label}#{seat}"),
    };
    let rivals = (1..).zip(rivals.iter().map(Entrant::label)).map(name);
    ["you".to_owned()].into_iter().chain(rivals).collect()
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
        let rules = request.rules()?;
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
