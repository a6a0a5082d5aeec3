//! How a policy or a bot plays, and where it is exploitable: what the strategy charts show.

use std::path::Path;

use parlor_formats::records::Record;
use parlor_formats::settings;
use parlor_spoof::{Leak, Rules, State, estimate_memory, leaks};
use parlor_strategies::{BuiltIn, EmpiricalPolicy, Entrant, Game, Schedule, Tell, Tournament};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::bots::{BotSettings, split_label};
use super::evaluate::{Evaluated, EvaluationRecord, ValuesRecord};
use super::rule_of_thumb::Fitted;
use super::tournament::Scoring;
use super::{RuleSettings, RulesRecord};
use crate::error::require;
use crate::{Context, Error, Result};

/// In a game of up to this many states, the calls of all are charted.
const FEW_STATES: usize = 10;

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    /// A policy's file, or else a bot's spec.
    #[serde(deserialize_with = "settings::one")]
    pub subject: String,
    /// Whose calls to chart. By default all in a small game, or else the commonest of each size.
    #[serde(rename = "state", deserialize_with = "settings::list")]
    pub states: Vec<State>,
    /// A bot that follows no policy is watched for this many games, with `against` in other seats.
    #[default(10_000)]
    #[serde(deserialize_with = "settings::one")]
    pub games: u64,
    #[default("random")]
    #[serde(deserialize_with = "settings::one")]
    pub against: String,
    #[serde(flatten)]
    pub bots: BotSettings,
    #[serde(flatten)]
    pub rules: RuleSettings,
}

pub struct Profile {
    pub label: String,
    pub evaluated: Evaluated,
    pub leaks: Vec<Leak>,
    pub states: Vec<State>,
    /// If the subject was watched: its play, and whom it played.
    pub watched: Option<(EmpiricalPolicy, String)>,
    /// Otherwise, the rule of thumb that is fitted to it.
    pub fitted: Option<Fitted>,
}

#[derive(Debug, Default, Serialize)]
pub struct ProfileRecord {
    #[serde(flatten)]
    pub rules: RulesRecord,
    pub page: String,
    pub rounds_watched: Option<u64>,
    #[serde(flatten)]
    pub values: ValuesRecord,
    pub tells: Option<Vec<TellRecord>>,
}

impl Record for ProfileRecord {
    const TITLE: &str = "Spoof strategy charts";
    const BRIEF: &str = "page rounds_watched values best_response_values nash_conv tells";
}

#[derive(Debug, Serialize)]
pub struct TellRecord {
    pub habit: &'static str,
    pub rounds: u64,
    pub share: f64,
    pub share_by_chance: f64,
}

pub(super) fn tells(play: &EmpiricalPolicy) -> Vec<TellRecord> {
    let record = |tell: &Tell| TellRecord {
        habit: tell.habit,
        rounds: tell.chances,
        share: tell.times as f64 / tell.chances as f64,
        share_by_chance: tell.expected / tell.chances as f64,
    };
    play.tells().iter().map(record).collect()
}

impl Profile {
    /// `page` is where the charts are.
    pub fn record(&self, page: String) -> ProfileRecord {
        let EvaluationRecord { rules, values, .. } = self.evaluated.record();
        let play = self.watched.as_ref().map(|(play, _)| play);
        let (rounds_watched, tells) = (play.map(EmpiricalPolicy::rounds), play.map(tells));
        ProfileRecord {
            rules,
            page,
            rounds_watched,
            values,
            tells,
        }
    }
}

pub fn run(request: &Request, context: &Context) -> Result<Profile> {
    let (subject, mut watched) = (&request.subject, None);
    let (label, bot) = split_label(subject);
    let kind = bot.split_once(':').map_or(bot, |(kind, _)| kind);
    let is_bot = ["exec", "policy"].contains(&kind) || BuiltIn::named(kind).is_some();
    // A word that is neither a file nor a bot is reported as a missing file.
    let is_file =
        request.bots.given(subject).is_none() && (Path::new(subject).is_file() || !is_bot);
    let (rules, policy, coverage) = if is_file {
        request.rules.with_policy(&subject.into(), context)?
    } else {
        let rules = request.rules.resolve()?;
        // A table that is too large to chart is refused before any game is watched.
        estimate_memory(&rules, &Default::default()).map_err(Error::request)?;
        let enter = |spec| request.bots.enter(spec, &rules, context);
        let entrants = vec![enter(subject)?, enter(&request.against)?];
        match entrants[0].policy() {
            Some(policy) => (rules, policy.clone(), None),
            None => {
                let play = watch(rules, entrants, request.games, context)?;
                let policy = play.policy().map_err(Error::failed)?;
                watched = Some((play, request.against.clone()));
                (rules, policy, None)
            }
        }
    };
    for &state in &request.states {
        let cause = format!("a game from {} never reaches {state}", rules.start);
        require(policy.round(state).is_some(), cause)?;
    }
    let leaks = leaks(&rules, &policy).map_err(Error::failed)?;
    let evaluated = Evaluated::new(rules, policy, coverage)?;
    let states = match (request.states.as_slice(), &evaluated.evaluation.states) {
        ([], all) if all.len() <= FEW_STATES => all.iter().map(|it| it.state).collect(),
        ([], _) => {
            let of_size = |players| leaks.iter().filter(move |it| it.state.players() == players);
            let commonest = |players| of_size(players).max_by(|a, b| a.visits.total_cmp(&b.visits));
            let smaller = (2..rules.start.players())
                .filter_map(commonest)
                .map(|it| it.state);
            [rules.start, rules.start.starred(false)]
                .into_iter()
                .chain(smaller)
                .collect()
        }
        (chosen, _) => chosen.to_vec(),
    };
    let fitted = watched
        .is_none()
        .then(|| Fitted::new(&evaluated, context))
        .transpose()?;
    let label = label.to_owned();
    Ok(Profile {
        fitted,
        label,
        evaluated,
        leaks,
        states,
        watched,
    })
}

/// The first entrant's play, with the second in the other seats.
fn watch(
    rules: Rules,
    entrants: Vec<Entrant>,
    games: u64,
    context: &Context,
) -> Result<EmpiricalPolicy> {
    let options = Scoring::default().options(games, Schedule::Gauntlet, context);
    let tournament = Tournament::new(rules, entrants, &options)?;
    let (mut play, stage) = (EmpiricalPolicy::new(rules), context.stage(games));
    let (mut forfeits, mut first) = (0, None);
    let watch_game = |game: Game| {
        if let Some((seat, fault)) = &game.forfeit {
            forfeits += 1;
            let label = tournament.entrants()[game.entrants[*seat]].label();
            first.get_or_insert_with(|| {
                format!("{label} {fault}; `parlor spoof check-bot` explains more")
            });
        }
        let seat = game.entrants.iter().position(|&entrant| entrant == 0);
        play.watch(&game, seat.unwrap_or_default());
        stage.try_advance(1)
    };
    tournament.run_logged(|_| {}, watch_game)?;
    match first {
        Some(cause) if play.rounds() == 0 => return Err(Error::Failed(cause)),
        Some(cause) => context.observer.note(&format!(
            "{forfeits} of {games} games ended in a forfeit, and only their earlier rounds are charted. In the first, {cause}"
        )),
        None => {}
    }
    Ok(play)
}
