//! The `parlor` command: a thin layer of reading and printing over the solver libraries.

mod allocator;
mod batch;
mod cli;
mod commands;
mod input;
mod output;
mod pictures;
mod report;
mod runs;

use std::io::ErrorKind;
use std::process::ExitCode;

use cli::{Cli, Status, Usage};

fn main() -> ExitCode {
    match Cli::read().and_then(Cli::run) {
        Ok(Status::Answered) => ExitCode::SUCCESS,
        Ok(Status::Incomplete) => ExitCode::from(1),
        // Whoever was reading has seen enough, as with `| head`.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::tell(&format!("error: {error:#}"));
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<std::io::Error>());
    causes.any(|cause| cause.kind() == ErrorKind::BrokenPipe)
}
