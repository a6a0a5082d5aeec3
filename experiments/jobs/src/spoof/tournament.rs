//! Playing bots against each other at every table, and ranking them.

use std::path::PathBuf;

use parlor_formats::records::{Fields, Record, fields};
use parlor_formats::settings;
use parlor_strategies::{
    Entrant, Estimate, Schedule, Standing, Totals, Tournament, TournamentOptions,
};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::RuleSettings;
use super::bots::{BotSettings, with_zoo};
use super::log::LogWriter;
use crate::checkpoint::{Checkpoint, Shard, Shards, StoredRun};
use crate::error::require;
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
    #[serde(deserialize_with = "settings::one")]
    pub stand_in: bool,
    /// Whether to say which setting would give surer intervals.
    #[serde(skip)]
    #[default(true)]
    pub advises: bool,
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
    (options.stand_in, options.remove_luck) = (request.stand_in, true);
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
    for (spec, is_named) in with_zoo(&request.specs) {
        entrants.extend(bots.enter_unless_zoo(spec, is_named, &rules, context)?);
    }
    let has_learners = !entrants.iter().all(Entrant::is_memoryless);
    let tournament = Tournament::new(rules, entrants, &options)?;
    if tournament.is_sample() {
        let tables = tournament.tables();
        let note = format!("playing an even sample of {tables} tables; --max-tables sets how many");
        context.observer.note(&note);
    }
    if has_learners && options.repeats == 1 && request.advises {
        context.observer.note(
            "each table is played once, with no fresh repeats. A bot that learns may settle on a style \
             for a whole table, and then the intervals are too narrow; --repeats 12 allows for that",
        );
    }
    let stage = context.stage(tournament.total_games());
    // A log has every game, so it leaves nothing to resume from.
    if let Some(log) = log {
        let mut log = LogWriter::begin(&log, &rules)?;
        let write = |game| {
            log.write(&game, tournament.entrants())
                .and_then(|()| stage.try_advance(0))
        };
        let results = tournament.run_logged(|games| _ = stage.advance(games), write)?;
        log.finish()?;
        note_unfinished(&results.standings, context);
        return Ok(Some(results.standings));
    }
    let totals = match checkpoint.as_mut().map_or(Ok(None), Checkpoint::snapshot)? {
        Some(earlier) => earlier,
        None => tournament.begin(context.shard.unwrap_or(Shard::WHOLE).to_string().parse()?),
    };
    let keep = |totals: &Totals| {
        context.observer.totals(totals);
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
    let standings = results.transpose()?.map(|results| results.standings);
    Ok(standings.inspect(|it| note_unfinished(it, context)))
}

pub fn merge(Shards(runs): Shards) -> Result<Vec<Standing>> {
    let totals: Result<Vec<Totals>> = runs.into_iter().map(StoredRun::into_snapshot).collect();
    Ok(Totals::merge(totals?)?.standings)
}

/// An unfinished game is worth 0 to all, so a bot can be dragged down by a rival who stalls.
pub(super) fn note_unfinished(standings: &[Standing], context: &Context) {
    let of_finished = |it: &Standing| {
        let contests = it.matches.unwrap_or(it.games);
        it.score.value * contests as f64 / contests.saturating_sub(it.unfinished).max(1) as f64
    };
    if let Some([higher, lower]) = standings
        .array_windows()
        .find(|[a, b]| of_finished(a) + 1e-12 < of_finished(b))
    {
        context.observer.note(&format!(
            "unfinished games change the ranking: without them {} would be ahead of {}. A game that \
             passes --max-rounds is worth 0 to all still in it",
            lower.bot, higher.bot
        ));
    }
}

#[derive(Debug, Default, Serialize)]
pub struct ScoreRecord {
    pub score: f64,
    pub score_low: f64,
    pub score_high: f64,
}

impl From<Estimate> for ScoreRecord {
    fn from(estimate: Estimate) -> Self {
        let (score, score_low, score_high) = (estimate.value, estimate.low, estimate.high);
        Self {
            score,
            score_low,
            score_high,
        }
    }
}

/// The score with the luck of known policies taken out.
#[derive(Debug, Default, Serialize)]
pub struct AdjustedRecord {
    pub adjusted_score: Option<f64>,
    pub adjusted_low: Option<f64>,
    pub adjusted_high: Option<f64>,
}

impl From<Option<Estimate>> for AdjustedRecord {
    fn from(estimate: Option<Estimate>) -> Self {
        Self {
            adjusted_score: estimate.map(|it| it.value),
            adjusted_low: estimate.map(|it| it.low),
            adjusted_high: estimate.map(|it| it.high),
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
    pub unfinished: u64,
    #[serde(flatten)]
    pub adjusted: AdjustedRecord,
    pub exact_score: Option<f64>,
}

impl Record for StandingRecord {
    const TITLE: &str = "A Spoof tournament";
    const BRIEF: &str = "bot games matches score score_low score_high adjusted_score adjusted_low \
        adjusted_high exact_score elo elo_low elo_high nash_conv unfinished forfeits forfeit_cause";

    /// Leaves out what would only repeat another column, or be 0.
    fn summary(&self) -> Fields {
        let mut all = fields(self);
        for name in ["adjusted_score", "adjusted_low", "adjusted_high"] {
            all[name] = all[name]
                .as_f64()
                .filter(|_| self.exact_score.is_none())
                .into();
        }
        all["unfinished"] = Some(self.unfinished).filter(|&it| it > 0).into();
        all
    }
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
            unfinished: standing.unfinished,
            adjusted: standing.adjusted.into(),
            exact_score: standing.exact,
        }
    })
}
