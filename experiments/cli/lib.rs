//! The `parlor` command. It turns flags into requests for `parlor-jobs`, and records into output.
//!
//! It is a library only so that the Python package can run it, and makes no promise of stability.

#[macro_use]
mod common;
mod experiment;
mod life;
mod merge;
mod printer;
mod serve;
mod session;
mod signals;
mod spoof;
mod tangram;
mod terminal;

use std::ffi::OsString;
use std::io::{ErrorKind, Write, stdout};

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use parlor_formats::records::Record;
use parlor_jobs::{Error, Result, report};

use common::{Common, Typed};
use printer::Printer;
use session::{Session, Status};

/// Solvers for three games: Spoof, the tangram and Conway's Life
#[derive(Parser)]
#[command(
    name = "parlor",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  parlor report
  parlor serve
  parlor spoof solve --players 2 --tokens 3
  parlor tangram solve figures.csv --out gallery
  parlor life classify patterns/ --format csv

Exit status:
  0  every item was answered (\"infeasible\" is an answer)
  1  an item was unreadable or undecided, or a target was missed
  2  the command line was wrong"
)]
struct Cli {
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
    /// Open the three games in a browser, on this machine only
    Serve(serve::Serve),
    /// Join the shards of a run, and print what the unsharded command would have printed
    Merge(merge::Merge),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "\
Examples:
  source <(parlor completions bash)
  parlor completions zsh > ~/.zfunc/_parlor
  parlor completions fish > ~/.config/fish/completions/parlor.fish")]
    Completions {
        /// The shell that will read the script
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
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

/// Runs the command, once in a process, and returns its exit status.
#[doc(hidden)]
pub fn main(arguments: &[OsString]) -> u8 {
    match run(arguments).and_then(|status| Ok(stdout().flush().map(|()| status)?)) {
        Ok(Status::Answered) => 0,
        Ok(Status::Incomplete) => 1,
        // Whoever was reading has seen enough, as with `| head`.
        Err(Error::Output(error)) if error.kind() == ErrorKind::BrokenPipe => 0,
        Err(error) => {
            terminal::tell(&format!("error: {error}"));
            if let Error::Request(_) = error { 2 } else { 1 }
        }
    }
}

fn run(arguments: &[OsString]) -> Result<Status> {
    let mut parser = Cli::command();
    let matches = parser.try_get_matches_from_mut(arguments);
    let matches = matches.unwrap_or_else(|error| error.exit());
    let Cli { command, common } = Cli::from_arg_matches(&matches).map_err(Error::request)?;
    let typed = Typed::new(&parser, &matches, arguments);
    if let Command::Spoof(Game {
        command: spoof::Command::Tournament(flags),
    }) = &command
        && let Some(file) = &flags.experiment
    {
        let (request, session) = experiment::read(file, flags.log.clone(), common, typed)?;
        return session.run(|session| spoof::tournament(&request, session));
    }
    if let Command::Serve(command) = command {
        return command.run(&common, &typed);
    }
    let session = Session::start(common, typed)?;
    match command {
        Command::Spoof(game) => session.run(|session| game.command.run(session)),
        Command::Tangram(game) => session.run(|session| game.command.run(session)),
        Command::Life(game) => session.run(|session| game.command.run(session)),
        Command::Serve(_) => unreachable!("a server has no session"),
        Command::Report => write_report(&session),
        Command::Merge(command) => command.run(session),
        Command::Completions { shell } => {
            // The generator panics if it cannot write, so it is not given the pipe itself.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "parlor", &mut script);
            print_bytes(&script)
        }
        // The licences ask that their texts go wherever the binary goes.
        Command::Notices => print_bytes(include_bytes!("../../THIRD-PARTY-NOTICES")),
    }
}

fn print_bytes(bytes: &[u8]) -> Result<Status> {
    stdout().write_all(bytes)?;
    Ok(Status::Answered)
}

#[derive(Default, serde::Serialize)]
struct ReportRecord {
    report: String,
}

impl Record for ReportRecord {}

fn write_report(session: &Session) -> Result<Status> {
    let folder = session.folder_or("notebooks-out")?;
    folder.reserve("index.html")?;
    let request = report::Request {
        lineup: include_str!("../../data/spoof-lineup.csv"),
        exercises: include_str!("../../data/life-exercises.csv"),
    };
    let (page, files) = parlor_plots::report::render(&report::run(request, &session.context)?)?;
    folder.write_all(&files)?;
    folder.write("index.html", &page)?;
    let report = folder.path("index.html").display().to_string();
    Printer::new(session.format, None)?.print_one(&ReportRecord { report })?;
    Ok(Status::Answered)
}
