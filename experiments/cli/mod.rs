//! The top of the command line.

mod common;
mod status;

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::commands::{completions, life, merge, notices, spoof, tangram};
use crate::report;
use crate::runs::Invocation;
pub use common::Common;
pub use status::{Status, Usage};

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
