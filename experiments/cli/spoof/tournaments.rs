//! The commands that play bots.

use std::path::PathBuf;

use clap::Args;
use parlor_formats::{Input, parse_decimal};
use parlor_jobs::Result;
use parlor_jobs::spoof::bots::{self, CheckRecord};
use parlor_jobs::spoof::strength::StrengthRecord;
use parlor_jobs::spoof::tournament::{self, Request, StandingRecord};
use parlor_jobs::spoof::{compare, replay, strength};
use parlor_plots::spoof as plots;
use parlor_spoof::Rules;
use parlor_strategies::{Schedule, SequentialTest, Standing};

use super::flags::{BotFlags, RuleFlags, ScoringFlags};
use crate::common::one_of;
use crate::session::{Session, Status};
use crate::terminal::tell;

/// Play bots against each other at every table, and rank them
#[derive(Args)]
#[command(after_help = "\
Examples:
  parlor spoof tournament --bot nash --bot honest --bot random --games 10000
  parlor spoof tournament --bot 'mine=exec:python3 my_bot.py' --bot nash --log games.jsonl
  parlor spoof tournament --bot mine=policy:table.csv --bot zoo --schedule gauntlet --out results
  parlor spoof tournament --bot champion --bot bayes --bot nash --players 3 --match-to 10
  parlor spoof tournament experiment.toml")]
pub struct Tournament {
    /// A TOML file whose keys are these flags, like `games = 500` and `bots = ["nash", "honest"]`;
    /// a flag given here overrides its key
    #[arg(value_name = "EXPERIMENT")]
    pub experiment: Option<PathBuf>,
    /// A built-in bot (`parlor spoof bots` lists them), `zoo` for all of those, LABEL=NAME,
    /// LABEL=policy:FILE or LABEL=exec:COMMAND; give two or more
    #[arg(long = "bot", value_name = "SPEC")]
    #[arg(required_unless_present = "experiment")]
    specs: Vec<String>,
    /// Games at each table, or with --match-to matches
    #[arg(long, value_name = "N", default_value_t = Request::default().games)]
    games: u64,
    /// Which tables are played: every choice of different bots, the first bot with every choice of
    /// the others, or every mix, in which a bot may take several seats
    #[arg(long, ignore_case = true, default_value_t = Request::default().schedule)]
    #[arg(value_parser = one_of(Schedule::ALL, Schedule::name))]
    schedule: Schedule,
    /// With more tables than this, play an even sample of them
    #[arg(long, value_name = "N", default_value_t = Request::default().max_tables)]
    max_tables: usize,
    /// Play every table this many times with fresh bots, for the surest intervals on learners
    #[arg(long, value_name = "N", default_value_t = Request::default().repeats)]
    repeats: u64,
    /// At a table of three or more, play a forfeited seat on at random, for no score, in place of
    /// stopping the game
    #[arg(long)]
    stand_in: bool,
    /// Write every game to this file, for `parlor spoof replay`
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    #[command(flatten)]
    scoring: ScoringFlags,
    #[command(flatten)]
    bots: BotFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl From<Tournament> for Request {
    fn from(flags: Tournament) -> Self {
        request! { flags => Self {
            specs, games, schedule, max_tables, repeats, stand_in, log, scoring, bots, rules,
            advises: true,
        } }
    }
}

pub fn tournament(request: &Request, session: &Session) -> Result<Status> {
    let rules = request.rules.resolve()?;
    print_standings(session, Some(rules), || {
        tournament::run(request, &session.context)
    })
}

pub fn print_standings(
    session: &Session,
    rules: Option<Rules>,
    job: impl FnOnce() -> Result<Option<Vec<Standing>>>,
) -> Result<Status> {
    let printer = (session.context.shard.is_none()).then(|| session.printer::<StandingRecord>());
    if let (Some(mut printer), Some(standings)) = (printer.transpose()?, job()?) {
        printer.illustrate(|| Ok(plots::standings(&standings, rules)?))?;
        printer.print_all(tournament::records(&standings))?;
    }
    Ok(Status::Answered)
}

/// Show the games of a tournament's log, round by round
#[derive(Args)]
#[command(after_help = "\
Tokens, hands and calls are by seat, in the order of `bots`.

Examples:
  parlor spoof tournament --bot nash --bot honest --games 10 --log games.jsonl
  parlor spoof replay games.jsonl --game 3
  parlor spoof replay games.jsonl --bot mine --forfeits")]
pub struct Replay {
    /// A file written by `tournament --log`; - is standard input
    log: Input,
    /// Only these games, numbered from 1
    #[arg(long = "game", value_name = "N", value_delimiter = ',')]
    games: Vec<u64>,
    /// Only the games of the bot with this label
    #[arg(long, value_name = "LABEL")]
    bot: Option<String>,
    /// Only the games that were forfeited; with --bot, by that bot
    #[arg(long)]
    forfeits: bool,
}

impl Replay {
    pub fn run(self, session: &Session) -> Result<Status> {
        let request = request! { self => replay::Request { log, games, bot, forfeits } };
        let (mut printer, mut has_any) = (session.printer()?, false);
        let outcome = replay::run(&request, &session.context, |record| {
            has_any = true;
            printer.print(record)
        });
        // What came before a damaged line is still shown.
        has_any.then(|| printer.finish()).transpose()?;
        outcome.map(|()| Status::Answered)
    }
}

/// Is one bot better than another? Play until a sequential test (SPRT) can tell
#[derive(Args)]
#[command(
    alias = "sprt",
    after_help = "\
Examples:
  parlor spoof compare 'mine=exec:python3 my_bot.py' nash
  parlor spoof compare ismcts:iterations=1000 ismcts:iterations=100 --elo1 20"
)]
pub struct Compare {
    /// The bot that may be better, named as for `tournament --bot`
    bot: String,
    /// The bot to beat
    rival: String,
    /// The lead in Elo that counts as not better
    #[arg(long, value_name = "ELO", allow_negative_numbers = true)]
    #[arg(default_value_t = SequentialTest::default().elo0)]
    #[arg(value_parser = parse_decimal)]
    elo0: f64,
    /// The lead in Elo that counts as better
    #[arg(long, value_name = "ELO", allow_negative_numbers = true)]
    #[arg(default_value_t = SequentialTest::default().elo1)]
    #[arg(value_parser = parse_decimal)]
    elo1: f64,
    /// The chance of a wrong "better"
    #[arg(long, value_name = "P", default_value_t = SequentialTest::default().alpha)]
    #[arg(value_parser = parse_decimal)]
    alpha: f64,
    /// The chance of a wrong "not-better"
    #[arg(long, value_name = "P", default_value_t = SequentialTest::default().beta)]
    #[arg(value_parser = parse_decimal)]
    beta: f64,
    /// Games at each table of one trial; bots forget everything between trials
    #[arg(long, value_name = "N", default_value_t = SequentialTest::default().trial.games)]
    games: u64,
    /// Say "undecided" after this many trials
    #[arg(long, value_name = "N", default_value_t = SequentialTest::default().max_trials)]
    max_trials: u64,
    #[command(flatten)]
    scoring: ScoringFlags,
    #[command(flatten)]
    bots: BotFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Compare {
    pub fn run(self, session: &Session) -> Result<Status> {
        let request = request! { self => compare::Request {
            elo0, elo1, alpha, beta, games, max_trials, scoring, bots, rules,
            specs: vec![self.bot, self.rival],
        } };
        let printer = session.printer()?;
        let record = compare::run(&request, &session.context)?;
        printer.print_one(&record)?;
        Ok(Status::of(record.is_decided()))
    }
}

/// Measure how the Monte-Carlo bots gain strength with more samples
#[derive(Args)]
#[command(after_help = "\
Example:
  parlor spoof strength --against honest --samples 1,10,100,1000 --out strength")]
pub struct Strength {
    /// The bot in the other seats, named as for `tournament --bot`
    #[arg(long, value_name = "SPEC", default_value_t = strength::Request::default().against)]
    against: String,
    /// The numbers of samples to try
    #[arg(long, value_name = "N", value_delimiter = ',')]
    #[arg(default_values_t = strength::Request::default().samples)]
    samples: Vec<u32>,
    /// Games for each bot and number
    #[arg(long, value_name = "N", default_value_t = strength::Request::default().games)]
    games: u64,
    #[command(flatten)]
    scoring: ScoringFlags,
    #[command(flatten)]
    bots: BotFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Strength {
    pub fn run(self, session: &Session) -> Result<Status> {
        let request = request! { self => strength::Request {
            against, samples, games, scoring, bots, rules,
        } };
        let mut printer = session.printer::<StrengthRecord>()?;
        let strengths = strength::run(&request, &session.context)?;
        printer.illustrate(|| Ok(plots::strengths(&strengths)?))?;
        printer.print_all(&strengths.records)?;
        Ok(Status::Answered)
    }
}

/// Walk a bot of your own through the protocol, and explain where it fails
#[derive(Args)]
#[command(after_help = "\
Examples:
  parlor spoof check-bot my_bot.py
  parlor spoof check-bot 'python3 my_bot.py --depth 3'
  parlor spoof check-bot ./my-bot --players 4 --ending last-loses")]
pub struct CheckBot {
    /// The bot's script or folder, which is run as in a contest; or the command that runs it, in quotes
    command: String,
    #[command(flatten)]
    bots: BotFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl CheckBot {
    pub fn run(self, session: &Session) -> Result<Status> {
        let printer = session.printer::<CheckRecord>()?;
        let (bots, rules) = (self.bots.into(), self.rules.into());
        let checks = bots::check(&self.command, &bots, &rules, &session.context)?;
        printer.print_all(&checks)?;
        let Some(failed) = checks.into_iter().find(|check| !check.passed) else {
            return Ok(Status::Answered);
        };
        let indent = |line: &str| tell(&format!("  {line}"));
        if let Some(transcript) = failed.transcript.filter(|lines| !lines.is_empty()) {
            tell("The last lines sent (>) and received (<):");
            transcript.iter().for_each(|line| indent(line));
        }
        if let Some(text) = failed.standard_error.filter(|text| !text.is_empty()) {
            tell("Its standard error ended with:");
            text.lines().for_each(indent);
        }
        tell(&format!("Hint: {}", failed.hint.unwrap_or_default()));
        Ok(Status::Incomplete)
    }
}
