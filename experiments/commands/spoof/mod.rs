//! `parlor spoof`.

mod advise;
mod bots;
mod chart;
mod compare;
mod efg;
mod evaluate;
pub mod export;
mod outside;
mod play;
mod replay;
mod rules;
mod solve;
pub mod strength;
pub mod tournament;

use anyhow::Result;
use clap::Subcommand;

use crate::cli::{Common, Status};

#[derive(Subcommand)]
pub enum Command {
    Solve(solve::Solve),
    Export(export::Export),
    Evaluate(evaluate::Evaluate),
    Advise(advise::Advise),
    Efg(efg::WriteEfg),
    Chart(chart::Draw),
    Tournament(tournament::Hold),
    Replay(replay::Replay),
    Compare(compare::Compare),
    Strength(strength::Strength),
    Play(play::Play),
    CheckBot(outside::CheckBot),
    /// List the built-in bots
    #[command(after_help = "Example:\n  parlor spoof bots")]
    Bots,
}

impl Command {
    pub fn run(self, common: &Common) -> Result<Status> {
        match self {
            Self::Solve(command) => command.run(common),
            Self::Export(command) => command.run(common),
            Self::Evaluate(command) => command.run(common),
            Self::Advise(command) => command.run(common),
            Self::Efg(command) => command.run(common),
            Self::Chart(command) => command.run(common),
            Self::Tournament(command) => command.run(common),
            Self::Replay(command) => command.run(common),
            Self::Compare(command) => command.run(common),
            Self::Strength(command) => command.run(common),
            Self::Play(command) => command.run(common),
            Self::CheckBot(command) => command.run(common),
            Self::Bots => bots::list(common),
        }
    }
}
