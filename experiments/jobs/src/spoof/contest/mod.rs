//! A tournament of a folder's programs and policy tables, which plays only the tables that it lacks.

mod admission;
pub(super) mod entries;
mod journal;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parlor_formats::Input;
use parlor_formats::records::{Fields, Record, fields};
use parlor_formats::settings;
use parlor_spoof::Rules;
use parlor_strategies::{
    Contest, Entrant, Fault, Review, Standing, TournamentError, TournamentOptions,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use smart_default::SmartDefault;

use super::RuleSettings;
use super::bots::{BotSettings, with_zoo};
use super::log::LogWriter;
use super::tournament::{self, StandingRecord};
use crate::batch::joined_words;
use crate::checkpoint::line;
use crate::store::Folder;
use crate::{Context, Error, Result};
use admission::Admission;
use journal::{Admitted, Journal};

/// In seconds. It does not follow the time for a move, since a class has no say in its imports' speed.
pub const START_TIMEOUT: f64 = 30.0;
/// The default limit on a game. Two careless bots can draw for ever, and their rounds take real time.
const ROUNDS_A_TOKEN: u64 = 60;
const REPORT_EVERY: Duration = Duration::from_secs(20);
const PAGE_PREFIX: &str = "bot-";

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    #[serde(deserialize_with = "settings::one")]
    pub folder: PathBuf,
    /// Further bots, as yardsticks.
    #[serde(rename = "bot", deserialize_with = "settings::list")]
    pub specs: Vec<String>,
    /// At each table, in all its repeats together.
    #[default(1200)]
    #[serde(deserialize_with = "settings::one")]
    pub games: u64,
    #[default(12)]
    #[serde(deserialize_with = "settings::one")]
    pub repeats: u64,
    #[default(TournamentOptions::default().max_tables)]
    #[serde(deserialize_with = "settings::one")]
    pub max_tables: usize,
    #[serde(deserialize_with = "settings::optional")]
    pub max_rounds: Option<u64>,
    /// The labels of entries to take as changed, whatever their files say.
    #[serde(deserialize_with = "settings::list")]
    pub replay: Vec<String>,
    /// A command that runs the command of each bot.
    #[serde(deserialize_with = "settings::optional")]
    pub wrapper: Option<String>,
    #[serde(deserialize_with = "settings::optional")]
    pub log: Option<PathBuf>,
    #[serde(flatten)]
    pub bots: BotSettings,
    #[serde(flatten)]
    pub rules: RuleSettings,
}

/// A contest that has been held.
pub struct Held {
    pub rules: Rules,
    pub options: TournamentOptions,
    /// The labels at each.
    pub tables: Vec<Vec<String>>,
    pub is_sample: bool,
    /// The labels that [`Game::entrants`](parlor_strategies::Game::entrants) index.
    pub labels: Vec<String>,
    /// The best first. Empty if fewer than two entries can play.
    pub standings: Vec<Standing>,
    pub reviews: Vec<Review>,
    pub disqualified: Vec<(String, Fault)>,
    /// Each policy table that leaves out situations, and the share of its games that meet one.
    pub incomplete: Vec<(String, f64)>,
    /// The name of each bot's page, by its label.
    pub pages: HashMap<String, String>,
}

#[derive(Debug, Serialize)]
pub struct EntryRecord {
    #[serde(flatten)]
    pub standing: Fields,
    pub disqualified: Option<String>,
    pub page: String,
}

impl Default for EntryRecord {
    /// Of a bot that has not played.
    fn default() -> Self {
        let mut standing = fields(&StandingRecord::default());
        for (name, value) in &mut standing {
            if !["games", "forfeits", "unfinished"].contains(&name.as_str()) {
                *value = Value::Null;
            }
        }
        Self {
            standing,
            disqualified: None,
            page: String::new(),
        }
    }
}

impl Record for EntryRecord {
    const TITLE: &str = "A Spoof contest";
    const BRIEF: &str =
        "bot games score score_low score_high adjusted_score forfeits unfinished disqualified";
}

impl Held {
    pub fn records(&self) -> impl Iterator<Item = EntryRecord> {
        let ranked = tournament::records(&self.standings).map(|it| EntryRecord {
            page: self.pages[&it.bot].clone(),
            standing: fields(&it),
            disqualified: None,
        });
        ranked.chain(self.disqualified.iter().map(|(bot, fault)| {
            let mut record = EntryRecord::default();
            record.standing["bot"] = bot.as_str().into();
            (record.disqualified, record.page) = (Some(fault.to_string()), self.pages[bot].clone());
            record
        }))
    }
}

fn digest(value: &impl Serialize) -> Result<String> {
    Ok(hex::encode(Sha256::digest(line(value)?)))
}

/// Names that differ even where case does not count.
fn page_names<'a>(labels: impl Iterator<Item = &'a String>) -> HashMap<String, String> {
    let mut taken = HashSet::new();
    let named = |label: &String| {
        let stem = joined_words("bot".to_owned(), label).to_lowercase();
        let stem = if stem == "bot" {
            format!("{PAGE_PREFIX}0")
        } else {
            stem
        };
        let numbered = (2..).map(|it| format!("{stem}_{it}"));
        let free = [stem.clone()]
            .into_iter()
            .chain(numbered)
            .find(|it| taken.insert(it.clone()));
        (label.clone(), free.unwrap_or_default() + ".html")
    };
    labels.map(named).collect()
}

/// The entrants, each with a digest of what it is; those who are disqualified; and [`Held::incomplete`].
type Field = (
    Vec<(Entrant, String)>,
    Vec<(String, Fault)>,
    Vec<(String, f64)>,
);

fn admit(
    admission: &Admission,
    entries: &[entries::Entry],
    journal: &mut Journal,
) -> Result<Field> {
    let (request, context) = (admission.request, admission.context);
    let (mut entrants, mut disqualified, mut incomplete) = Field::default();
    if let Some(label) = request
        .replay
        .iter()
        .find(|it| entries.iter().all(|entry| entry.label != **it))
    {
        return Err(Error::Request(format!(
            "--replay: no entry has the label {label}"
        )));
    }
    for (spec, is_named) in with_zoo(&request.specs) {
        let Some(entrant) =
            request
                .bots
                .enter_unless_zoo(spec, is_named, &admission.rules, context)?
        else {
            continue;
        };
        let is_taken = entries.iter().any(|it| it.label == entrant.label());
        let label = entrant.label().to_owned() + if is_taken { " (yardstick)" } else { "" };
        if entrants.iter().any(|it| it.0.label() == label) {
            return Err(Error::Request(format!(
                "two bots have the label {label}; write one as LABEL=BOT"
            )));
        }
        let files = request
            .bots
            .named_files(spec)
            .into_iter()
            .chain(request.bots.main_file(spec));
        let files = crate::checkpoint::digest(&Vec::from_iter(files), context.read);
        entrants.push((
            entrant.labelled(&label),
            digest(&(spec, files, env!("CARGO_PKG_VERSION")))?,
        ));
    }
    // A check is mostly waiting.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2 * rayon::current_num_threads());
    let stage = context.stage(entries.len() as u64);
    context.observer.status("checking the entries");
    let check = |entry: &entries::Entry| {
        stage.try_advance(0)?;
        admission
            .check(entry, journal.admitted.get(&entry.label))
            .inspect(|_| _ = stage.advance(1))
    };
    let checked = (pool.build().map_err(Error::failed)?).install(|| {
        entries
            .par_iter()
            .with_max_len(1)
            .map(check)
            .collect::<Result<Vec<_>>>()
    })?;
    let user_of = |helper: &entries::Entry| {
        let path = helper.root.strip_prefix(&request.folder).ok()?;
        let uses = |it: &&Admitted| {
            it.files
                .keys()
                .any(|name| Path::new(name).starts_with(path))
        };
        Some(
            checked
                .iter()
                .flatten()
                .map(|it| &it.1)
                .find(uses)?
                .label
                .clone(),
        )
    };
    let users = Vec::from_iter(entries.iter().map(user_of));
    for ((entry, checked), user) in entries.iter().zip(checked).zip(users) {
        match checked {
            Ok((entrant, admitted, gaps)) => {
                journal.admit(&admitted)?;
                entrants.push((
                    entrant,
                    digest(&(&admitted.setup, admitted.replays, &admitted.files))?,
                ));
                incomplete.extend((gaps > 0.0).then_some((admitted.label, gaps)));
            }
            Err(fault) => {
                let helper =
                    user.map(|it| Fault::new(format!("is no bot, but something that {it} uses")));
                disqualified.push((entry.label.clone(), helper.unwrap_or(fault)));
            }
        }
    }
    Ok((entrants, disqualified, incomplete))
}

pub fn run(request: &Request, out: &Folder, context: &Context) -> Result<Held> {
    let (rules, mut request) = (request.rules.resolve()?, request.clone());
    request.bots.start_timeout.get_or_insert(START_TIMEOUT);
    let context = &Context {
        out: Some(out.clone()),
        ..context.clone()
    };
    let mut options = TournamentOptions::default();
    (options.games, options.repeats, options.seed) = (request.games, request.repeats, context.seed);
    options.max_tables = request.max_tables;
    options.max_rounds =
        (request.max_rounds).unwrap_or(ROUNDS_A_TOKEN * u64::from(rules.start.total()));
    (options.stand_in, options.remove_luck) = (true, true);
    // Wrong settings are refused before any bot is run.
    let pair = vec![Entrant::built_in("random", &rules).map_err(Error::request)?; 2];
    options.repeats = Contest::new(rules, pair, &options, &[])?.repeats();
    let timeouts = request.bots.timeouts()?;
    let log = request
        .log
        .as_deref()
        .map(|it| context.guard.file(it))
        .transpose()?;
    let entries = entries::find(&request.folder, context)?;
    context.guard.reads(&Vec::from_iter(
        entries.iter().map(|it| Input::from(it.file.as_path())),
    ))?;
    let mut journal = Journal::open(out)?;
    let played = (
        options.games,
        options.repeats,
        options.seed,
        options.max_rounds,
    );
    let settings = digest(&(rules.to_string(), played, timeouts, &request.wrapper))?;
    let admission = Admission {
        request: &request,
        rules,
        settings,
        context,
    };
    let (entrants, disqualified, incomplete) = admit(&admission, &entries, &mut journal)?;
    let digests = HashMap::<_, _>::from_iter(
        entrants
            .iter()
            .map(|it| (it.0.label().to_owned(), it.1.clone())),
    );
    let mut labels = Vec::from_iter(digests.keys().cloned());
    labels.sort();
    let pages = page_names(labels.iter().chain(disqualified.iter().map(|it| &it.0)));
    let mut held = Held {
        rules,
        options,
        tables: Vec::new(),
        is_sample: false,
        labels,
        standings: Vec::new(),
        reviews: Vec::new(),
        disqualified,
        incomplete,
        pages,
    };
    if entrants.len() >= 2 {
        let entrants = entrants.into_iter().map(|it| it.0).collect();
        let contest = Contest::new(rules, entrants, &held.options, &journal.schedule)?;
        let key = |table: &Vec<String>| {
            digest(&(
                &admission.settings,
                table,
                Vec::from_iter(table.iter().map(|it| &digests[it])),
            ))
        };
        let keys = contest
            .tables()
            .iter()
            .map(key)
            .collect::<Result<Vec<_>>>()?;
        journal.set_schedule(contest.tables())?;
        play(&contest, &keys, (request.games, &mut journal), context)?;
        let load = |table: usize| journal.games(&keys[table]).ok_or(TournamentError::Parts);
        let (results, reviews) = contest.results(load)?;
        (held.standings, held.reviews) = (results.standings, reviews);
        (held.tables, held.is_sample) = (contest.tables(), contest.is_sample());
        tournament::note_unfinished(&held.standings, context);
        if let Some(log) = log {
            let mut log = LogWriter::begin(&log, &rules)?;
            for table in 0..keys.len() {
                (contest.games(table, &load(table)?))
                    .try_for_each(|it| log.write(&it?, contest.entrants()))?;
            }
            log.finish()?;
        }
    }
    out.remove(|name| name.starts_with(PAGE_PREFIX) && !held.pages.values().any(|it| it == name));
    Ok(held)
}

/// Plays the tables that the journal lacks. Each has one of `keys`.
fn play(
    contest: &Contest,
    keys: &[String],
    (games, journal): (u64, &mut Journal),
    context: &Context,
) -> Result<()> {
    let is_whole = |&table: &usize| {
        (journal.games(&keys[table]))
            .is_some_and(|it| contest.games(table, &it).all(|it| it.is_ok()))
    };
    let mut due: Vec<usize> = (0..keys.len())
        .into_par_iter()
        .filter(|it| !is_whole(it))
        .collect();
    let (count, note) = (due.len(), |text: String| context.observer.note(&text));
    if let damaged @ 1.. =
        journal.damaged_lines + due.iter().filter(|&&it| journal.has(&keys[it])).count()
    {
        note(format!(
            "{damaged} of the lines in contest.jsonl are damaged; a table that is needed is played again"
        ));
    }
    if contest.is_sample() {
        note(format!(
            "playing an even sample of {} tables; --max-tables sets how many",
            keys.len()
        ));
    }
    if count < keys.len() {
        note(format!(
            "reusing {} of {} tables, whose entries' files are unchanged; --replay LABEL overrides that",
            keys.len() - count,
            keys.len()
        ));
    }
    // Keys are hashes, so this spreads a slow bot's tables, and the time left can be foreseen.
    due.sort_by_key(|&it| &keys[it]);
    let (stage, start) = (context.stage(games * count as u64), Instant::now());
    let (mut done, mut reported) = (0, start);
    context.observer.status("games");
    let keep = |table: usize, games| {
        done += 1;
        if reported.elapsed() > REPORT_EVERY {
            reported = Instant::now();
            let left = start.elapsed().as_secs() * (count - done) as u64 / done as u64;
            let text = format!(
                "{done} of {count} tables played; about {}:{:02} left",
                left / 60,
                left % 60
            );
            context.observer.milestone(&text);
        }
        journal.keep(&keys[table], &games)
    };
    contest
        .play(&due, |games| stage.advance(games), keep)?
        .then_some(())
        .ok_or(Error::Cancelled)
}
