//! `parlor spoof`.

mod contest;
mod derived;
mod flags;
mod person;
mod play;
mod policies;
mod tournaments;

use clap::Subcommand;
use parlor_jobs::Result;
use parlor_jobs::spoof::bots::{self, BuiltInRecord};

use crate::session::{Session, Status};
pub use tournaments::{print_standings, tournament};

#[derive(Subcommand)]
pub enum Command {
    Solve(policies::Solve),
    Export(policies::Export),
    Evaluate(policies::Evaluate),
    Respond(derived::Respond),
    LineUp(derived::LineUp),
    Simplify(derived::Simplify),
    RuleOfThumb(derived::RuleOfThumb),
    Advise(policies::Advise),
    Efg(policies::Efg),
    Chart(policies::Chart),
    Tournament(tournaments::Tournament),
    Contest(contest::Contest),
    NewBot(contest::NewBot),
    Replay(tournaments::Replay),
    Compare(tournaments::Compare),
    Strength(tournaments::Strength),
    Play(play::Play),
    CheckBot(tournaments::CheckBot),
    /// List the built-in bots
    #[command(after_help = "Example:\n  parlor spoof bots")]
    Bots,
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Status> {
        match self {
            Self::Solve(flags) => flags.run(session),
            Self::Export(flags) => flags.run(session),
            Self::Evaluate(flags) => flags.run(session),
            Self::Respond(flags) => flags.run(session),
            Self::LineUp(flags) => flags.run(session),
            Self::Simplify(flags) => flags.run(session),
            Self::RuleOfThumb(flags) => flags.run(session),
            Self::Advise(flags) => flags.run(session),
            Self::Efg(flags) => flags.run(session),
            Self::Chart(flags) => flags.run(session),
            Self::Tournament(flags) => tournament(&flags.into(), session),
            Self::Contest(flags) => flags.run(session),
            Self::NewBot(flags) => flags.run(session),
            Self::Replay(flags) => flags.run(session),
            Self::Compare(flags) => flags.run(session),
            Self::Strength(flags) => flags.run(session),
            Self::Play(flags) => flags.run(session),
            Self::CheckBot(flags) => flags.run(session),
            Self::Bots => {
                session
                    .printer::<BuiltInRecord>()?
                    .print_all(bots::list())?;
                Ok(Status::Answered)
            }
        }
    }
}
