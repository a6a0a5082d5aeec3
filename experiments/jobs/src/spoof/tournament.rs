//! Playing bots against each other at every table, and ranking them.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use parlor_formats::game_log::{self, Forfeit, LoggedGame, LoggedRound};
use parlor_formats::records::{Fields, Record};
use parlor_formats::settings;
use parlor_spoof::Rules;
use parlor_strategies::{
    BUILT_IN, Entrant, Game, Round, Schedule, Standing, Totals, Tournament, TournamentOptions,
};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::RuleSettings;
use super::bots::BotSettings;
use crate::checkpoint::{Checkpoint, Shard, Shards, StoredRun, line};
use crate::context::Stage;
use crate::error::require;
use crate::store::AtomicFile;
use crate::{Context, Error, Result};

/// It can be deserialised from settings that are named as the flags are.
#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    /// Specs. `zoo` stands for every built-in bot that is not named already.
    #[serde(rename = "bot", deserialize_with = "settings::list")]
    pub specs: Vec<String>,
    #[serde(deserialize_with = "settings::one")]
    #[default(TournamentOptions::default().games)]
    pub games: u64,
    #[serde(deserialize_with = "settings::one")]
    #[default(TournamentOptions::default().schedule)]
    pub schedule: Schedule,
    #[serde(deserialize_with = "settings::one")]
    #[default(TournamentOptions::default().max_tables)]
    pub max_tables: usize,
    #[serde(deserialize_with = "settings::one")]
    #[default(TournamentOptions::default().repeats)]
    pub repeats: u64,
    /// Where to write every game.
    #[serde(deserialize_with = "settings::optional")]
    pub log: Option<PathBuf>,
    #[serde(flatten)]
    pub scoring: Scoring,
    #[serde(flatten)]
    pub bots: BotSettings,
    #[serde(flatten)]
    pub rules: RuleSettings,
}

/// What counts as one result.
#[derive(Clone, Copy, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Scoring {
    #[serde(deserialize_with = "settings::optional")]
    pub match_to: Option<u32>,
    #[serde(deserialize_with = "settings::one")]
    #[default(Tournament::DEFAULT_MAX_ROUNDS)]
    pub max_rounds: u64,
}

impl Scoring {
    pub(super) fn options(
        self,
        games: u64,
        schedule: Schedule,
        context: &Context,
    ) -> TournamentOptions {
        let mut options = TournamentOptions::default();
        (options.games, options.schedule, options.seed) = (games, schedule, context.seed);
        (options.match_to, options.max_rounds) = (self.match_to, self.max_rounds);
        options
    }
}

/// The standings, best first. `None` for a shard, which may hold no game of some bot.
pub fn run(request: &Request, context: &Context) -> Result<Option<Vec<Standing>>> {
    let (rules, bots) = (request.rules.resolve()?, &request.bots);
    let mut options = (request.scoring).options(request.games, request.schedule, context);
    (options.max_tables, options.repeats) = (request.max_tables, request.repeats);
    let cause = "--log needs the whole tournament, so it cannot be sharded";
    require(request.log.is_none() || context.shard.is_none(), cause)?;
    let log = request
        .log
        .as_deref()
        .map(|it| context.guard.file(it))
        .transpose()?;
    let files = Vec::from_iter(request.specs.iter().filter_map(|spec| bots.main_file(spec)));
    let mut named = Vec::from_iter(request.specs.iter().flat_map(|spec| bots.named_files(spec)));
    context.guard.reads(&named)?;
    // A bot may keep its own working files in a folder that it is given.
    named.retain(|it| it.path().is_some_and(|path| path.is_file()));
    let mut checkpoint = Checkpoint::begin(context, &files, &named, |name| name != "log")?;
    let mut entrants = Vec::new();
    for spec in with_zoo(&request.specs) {
        let is_named = request.specs.iter().any(|it| it == spec);
        match bots.enter(spec, &rules, context) {
            Err(cause) if !is_named => context
                .observer
                .note(&format!("left out of the zoo: {cause}")),
            entrant => entrants.push(entrant?),
        }
    }
    let tournament = Tournament::new(rules, entrants, &options)?;
    if tournament.is_sample() {
        let tables = tournament.tables();
        let note = format!("playing an even sample of {tables} tables; --max-tables sets how many");
        context.observer.note(&note);
    }
    let stage = context.stage(tournament.total_games());
    // A log has every game, so it leaves nothing to resume from.
    if let Some(log) = log {
        return play_logged(&tournament, &rules, log.begin()?, &stage).map(Some);
    }
    let totals = match checkpoint.as_mut().map_or(Ok(None), Checkpoint::snapshot)? {
        Some(earlier) => earlier,
        None => tournament.begin(context.shard.unwrap_or(Shard::WHOLE).to_string().parse()?),
    };
    let keep = |totals: &Totals| {
        checkpoint
            .as_mut()
            .map_or(Ok(()), |it| it.save_if_due(totals))
    };
    let totals = tournament.try_finish(totals, |games| stage.advance(games), keep)?;
    let totals = totals.ok_or(Error::Cancelled)?;
    checkpoint
        .map(|it| it.save_finished(&totals, context))
        .transpose()?;
    let results = context.shard.is_none().then(|| Totals::merge([totals]));
    Ok(results.transpose()?.map(|results| results.standings))
}

pub fn merge(Shards(runs): Shards) -> Result<Vec<Standing>> {
    let totals: Result<Vec<Totals>> = runs.into_iter().map(StoredRun::into_snapshot).collect();
    Ok(Totals::merge(totals?)?.standings)
}

fn with_zoo(specs: &[String]) -> impl Iterator<Item = &str> {
    let zoo = BUILT_IN.iter().map(|bot| bot.name);
    let zoo = zoo.filter(|name| !specs.iter().any(|spec| spec == name));
    specs.iter().flat_map(move |spec| match spec.as_str() {
        "zoo" => zoo.clone().collect(),
        spec => vec![spec],
    })
}

fn play_logged(
    tournament: &Tournament,
    rules: &Rules,
    log: AtomicFile,
    stage: &Stage,
) -> Result<Vec<Standing>> {
    let (mut log, mut number) = (BufWriter::with_capacity(1 << 16, log), 0);
    log.write_all(&line(&game_log::header(rules))?)?;
    // Each game is held back until it is known whether it is the last.
    let mut held = None;
    let write = |game| {
        number += 1;
        if let Some(before) = held.replace(logged(number, game, tournament.entrants())) {
            log.write_all(&line(&before)?)?;
        }
        stage.try_advance(0)
    };
    let results = tournament.run_logged(|games| _ = stage.advance(games), write)?;
    if let Some(game) = held {
        log.write_all(&line(&LoggedGame { last: true, ..game })?)?;
    }
    log.into_inner().map_err(|it| it.into_error())?.commit()?;
    Ok(results.standings)
}

fn logged(number: u64, game: Game, entrants: &[Entrant]) -> LoggedGame {
    let round = |round: &Round| {
        let tokens = round.by_seat(round.state().tokens());
        LoggedRound {
            tokens: tokens.into_iter().map(Option::unwrap_or_default).collect(),
            opener: round.seats()[0],
            hands: round.by_seat(round.hands()),
            calls: round.by_seat(round.calls()),
            winner: round.winner(),
        }
    };
    let label = |&entrant: &usize| entrants[entrant].label().to_owned();
    let forfeit = game.forfeit.map(|(seat, fault)| (seat, fault.to_string()));
    LoggedGame {
        game: number,
        table: game.table + 1,
        bots: game.entrants.iter().map(label).collect(),
        rounds: game.rounds.iter().map(round).collect(),
        values: game.values,
        last: false,
        forfeit: forfeit.map(|(seat, cause)| Forfeit { seat, cause }),
    }
}

#[derive(Debug, Default, Serialize)]
pub struct ScoreRecord {
    pub score: f64,
    pub score_low: f64,
    pub score_high: f64,
}

impl From<parlor_strategies::Estimate> for ScoreRecord {
    fn from(estimate: parlor_strategies::Estimate) -> Self {
        let (score, score_low, score_high) = (estimate.value, estimate.low, estimate.high);
        Self {
            score,
            score_low,
            score_high,
        }
    }
}

#[derive(Debug, Default, Serialize)]
pub struct StandingRecord {
    pub bot: String,
    pub games: u64,
    pub matches: Option<u64>,
    #[serde(flatten)]
    pub score: ScoreRecord,
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
    pub nash_weight: Option<f64>,
    pub nash_average: Option<f64>,
    pub alpha_rank: f64,
    pub population: Option<f64>,
    /// The score against each rival that it met.
    pub head_to_head: Fields,
    pub nash_conv: Option<f64>,
    pub forfeits: u64,
    pub forfeit_cause: Option<String>,
}

impl Record for StandingRecord {
    const TITLE: &str = "A Spoof tournament";
    const BRIEF: &str = "bot games matches score score_low score_high elo elo_low elo_high \
        nash_conv forfeits forfeit_cause";
}

pub fn records(standings: &[Standing]) -> impl Iterator<Item = StandingRecord> {
    standings.iter().map(|standing| {
        let met = standings.iter().zip(&standing.head_to_head);
        let met =
            met.filter_map(|(rival, it)| Some((rival.bot.clone(), it.as_ref()?.value.into())));
        StandingRecord {
            bot: standing.bot.clone(),
            games: standing.games,
            matches: standing.matches,
            score: standing.score.into(),
            elo: standing.elo.value,
            elo_low: standing.elo.low,
            elo_high: standing.elo.high,
            nash_weight: standing.nash_weight,
            nash_average: standing.nash_average,
            alpha_rank: standing.alpha_rank,
            population: standing.population.last().copied(),
            head_to_head: met.collect(),
            nash_conv: standing.nash_conv,
            forfeits: standing.forfeits,
            forfeit_cause: standing.first_fault.as_ref().map(ToString::to_string),
        }
    })
}
