//! The top of the command line, and the flags that every command shares.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use parlor_strategies::Shard;

use crate::commands::{completions, life, merge, notices, spoof, tangram};
use crate::input::Reading;
use crate::output::Format;
use crate::report;
use crate::runs::Invocation;

/// Solvers for three games: Spoof, the tangram and Conway's Life
#[derive(Parser)]
#[command(
    name = "parlor",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  parlor report
  parlor spoof solve --players 2 --tokens 3
  parlor tangram solve figures.csv --out gallery
  parlor life classify patterns/ --format csv

Exit status:
  0  every item was answered (\"infeasible\" is an answer)
  1  an item was unreadable or undecided, or a target was missed
  2  the command line was wrong"
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

// Describing every command to the parser takes longer than a small job, so that is deferred.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// The hidden-count guessing game: equilibria, best responses and tournaments
    Spoof(Game<spoof::Command>),
    /// Which silhouettes the seven pieces can make
    Tangram(Game<tangram::Command>),
    /// What a Life pattern becomes
    Life(Game<life::Command>),
    /// Run all three solvers on the built-in data and write a web page
    #[command(after_help = "\
Examples:
  parlor report                 writes notebooks-out/index.html
  parlor report --out lesson    writes lesson/index.html")]
    Report,
    /// Join the shards of a run, and print what the unsharded command would have printed
    Merge(merge::Merge),
    /// Print a script that completes commands and flags in a shell
    Completions(completions::Completions),
    /// Print the licences of the libraries and the font that parlor is built with
    #[command(after_help = "Example:\n  parlor notices")]
    Notices,
}

#[derive(Args)]
#[command(subcommand_required = true, arg_required_else_help = true)]
struct Game<C: Subcommand> {
    #[command(subcommand)]
    command: C,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// How results are printed; json is one object a line
    #[arg(long, global = true, value_enum, ignore_case = true, default_value_t = Format::Table)]
    pub format: Format,
    /// Threads to use; results never depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The seed of everything random
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Also write the results there, as a CSV and a web page with pictures
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    /// Do part I of N of a batch, tournament or census, and keep it in --out for `parlor merge`
    #[arg(long, global = true, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Go on with the interrupted run in --out
    #[arg(long, global = true)]
    pub resume: bool,
    #[arg(skip)]
    pub invocation: Invocation,
}

/// How a command that ran to its end went.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Answered,
    /// An item was unreadable or undecided, or a target was missed.
    Incomplete,
}

/// A command line that parsed but makes no sense.
#[derive(Debug)]
pub struct Usage(String);

impl Usage {
    pub fn error(cause: impl fmt::Display) -> anyhow::Error {
        Self(cause.to_string()).into()
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

impl Cli {
    /// The command line, with the flags that an experiment file adds to it.
    pub fn read() -> Result<Self> {
        let (mut cli, matches) = Self::from_words(std::env::args_os())?;
        let given = (matches.subcommand().and_then(|(_, game)| game.subcommand())).map(|job| job.1);
        let file = cli
            .tournament()
            .and_then(|tournament| tournament.experiment.clone());
        let (Some(file), Some(given)) = (file, given) else {
            return Ok(cli);
        };
        let folder = file.parent().unwrap_or(Path::new(""));
        let flags = spoof::tournament::experiment::flags(&file, folder, given, cli.common.reading)?;
        let names_the_bots = !given.contains_id("bots") && !folder.as_os_str().is_empty();
        (cli, _) = Self::from_words(std::env::args_os().filter(|word| word != "--").chain(flags))?;
        if let Some(tournament) = cli.tournament() {
            tournament.program.folder = names_the_bots.then(|| folder.to_owned());
        }
        Ok(cli)
    }

    fn from_words(words: impl Iterator<Item = OsString>) -> Result<(Self, ArgMatches)> {
        let mut command = Self::command();
        let matches =
            (command.try_get_matches_from_mut(words)).unwrap_or_else(|error| error.exit());
        let mut cli = Self::from_arg_matches(&matches)?;
        cli.common.invocation = Invocation::new(&command, &matches);
        Ok((cli, matches))
    }

    fn tournament(&mut self) -> Option<&mut spoof::tournament::Hold> {
        match &mut self.command {
            Command::Spoof(Game {
                command: spoof::Command::Tournament(tournament),
            }) => Some(tournament),
            _ => None,
        }
    }

    pub fn run(self) -> Result<Status> {
        crate::runs::check_flags(&self.common)?;
        // This thread is one of the workers, so a run on one thread starts none.
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.common.threads.map_or(0, usize::from))
            .use_current_thread()
            .build_global()?;
        match self.command {
            Command::Spoof(game) => game.command.run(&self.common),
            Command::Tangram(game) => game.command.run(&self.common),
            Command::Life(game) => game.command.run(&self.common),
            Command::Merge(command) => command.run(&self.common),
            Command::Completions(command) => command.run(),
            Command::Notices => notices::print(),
            Command::Report => report::write(&self.common),
        }
    }
}
