//! `parlor completions`.

use std::io::Write;

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::cli::{Cli, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  source <(parlor completions bash)
  parlor completions zsh > ~/.zfunc/_parlor
  parlor completions fish > ~/.config/fish/completions/parlor.fish")]
pub struct Completions {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Status> {
        // The generator panics if it cannot write, so it is not given the pipe itself.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "parlor", &mut script);
        std::io::stdout().write_all(&script)?;
        Ok(Status::Answered)
    }
}
