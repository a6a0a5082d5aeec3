//! The commands for a class: a first bot for each student, and a contest of them all.

use std::path::PathBuf;

use clap::Args;
use parlor_jobs::Result;
use parlor_jobs::spoof::contest::{self, EntryRecord, Request};
use parlor_jobs::spoof::starter;

use super::flags::{BotFlags, RuleFlags};
use crate::printer::Printer;
use crate::session::{Session, Status};
use crate::terminal::tell;

/// Rank the programs and policy tables of a folder, and write pages to hand out
#[derive(Args)]
#[command(after_help = "\
The folder's programs run unconfined, with all your rights, unless --wrapper puts them in a sandbox.

The pages go to --out, by default `contest-results`. Run the command again after a kill, or with new
or changed entries, and only the tables that are missing are played.

Examples:
  parlor spoof contest class --bot nash --bot honest --out results
  parlor spoof contest class --rules british --players 4 --games 600
  parlor spoof contest class --wrapper 'bwrap --unshare-all --die-with-parent --ro-bind /usr /usr
      --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64 --dev /dev
      --ro-bind {folder} /bot --chdir /bot'")]
pub struct Contest {
    /// Each script, executable or policy table in it is an entry, and so is each subfolder
    folder: PathBuf,
    /// A further bot as a yardstick, named as for `tournament --bot`
    #[arg(long = "bot", value_name = "SPEC")]
    specs: Vec<String>,
    /// Games at each table, in all its repeats together
    #[arg(long, value_name = "N", default_value_t = Request::default().games)]
    games: u64,
    /// Share a table's games among this many fresh starts, which keeps the intervals honest for bots
    /// that learn
    #[arg(long, value_name = "N", default_value_t = Request::default().repeats)]
    repeats: u64,
    /// With more tables than this, play an even sample of them
    #[arg(long, value_name = "N", default_value_t = Request::default().max_tables)]
    max_tables: usize,
    /// A game that lasts longer is unfinished, and worth 0 to all still in it [default: 60 for each
    /// token at the start]
    #[arg(long, value_name = "N")]
    max_rounds: Option<u64>,
    /// Play this entry's tables again, as after a change to a file that lies outside it
    #[arg(long, value_name = "LABEL")]
    replay: Vec<String>,
    /// Put this command, such as a sandbox, before each entry's own; {folder} stands for the entry's
    /// folder
    #[arg(long, value_name = "COMMAND")]
    wrapper: Option<String>,
    /// Write every game to this file, for `parlor spoof replay`
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    bots: BotFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Contest {
    pub fn run(self, session: &Session) -> Result<Status> {
        let request = request! { self => Request {
            folder, specs, games, repeats, max_tables, max_rounds, replay, wrapper, log, bots, rules,
        } };
        let out = session.folder_or("contest-results")?;
        out.reserve("index.html")?;
        out.reserve("results.csv")?;
        let held = contest::run(&request, &out, &session.context)?;
        let command = shlex::try_join(session.words.iter().map(String::as_str)).unwrap_or_default();
        out.write_all(&parlor_plots::spoof::contest::pages(
            &held,
            &format!("parlor {command}"),
        ))?;
        Printer::<EntryRecord>::new(session.format, None)?.print_all(held.records())?;
        if held.standings.is_empty() {
            let count = held.labels.len();
            tell(&format!(
                "error: a contest needs two bots that can play, and there are {count}; --bot adds a built-in one"
            ));
        }
        tell(&format!(
            "note: the leaderboard is {}",
            out.path("index.html").display()
        ));
        Ok(Status::of(!held.standings.is_empty()))
    }
}

/// Write a bot to start from, in Python or JavaScript, with the protocol explained in it
#[derive(Args)]
#[command(
    alias = "starter",
    after_help = "\
Examples:
  parlor spoof new-bot class/ada.py
  parlor spoof new-bot my_bot.js"
)]
pub struct NewBot {
    /// A new file, ending in .py or .js
    file: PathBuf,
}

impl NewBot {
    pub fn run(self, session: &Session) -> Result<Status> {
        let printer = session.printer()?;
        printer.print_one(&starter::run(&self.file, &session.context)?)?;
        Ok(Status::Answered)
    }
}
