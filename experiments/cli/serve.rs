//! `parlor serve`.

use std::io::{Write, stdout};

use clap::Args;
use parlor_jobs::{Error, Result};
use parlor_web::Server;

use crate::common::{Common, Typed};
use crate::session::Status;
use crate::terminal::tell;

/// Tried first, so that bookmarks and open pages find a server that was started again.
const USUAL_PORT: u16 = 8517;

#[derive(Args)]
#[command(after_help = "\
It listens on 127.0.0.1, prints its address, and runs until Ctrl-C. Of the shared options it takes
only --threads, which is for each job.

Examples:
  parlor serve
  parlor serve --port 9000 --no-open")]
pub struct Serve {
    /// The port to listen on; 0 picks a free one [default: 8517, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open the page in a browser
    #[arg(long)]
    no_open: bool,
}

impl Serve {
    pub fn run(self, common: &Common, typed: &Typed) -> Result<Status> {
        common.settings().check()?;
        let mut given = typed.invocation.given.iter().map(String::as_str);
        if let Some(flag) = given.find(|it| !["port", "no-open", "threads"].contains(it)) {
            return Err(Error::Request(format!(
                "--{flag} does not apply to `serve`"
            )));
        }
        let bind = |port| {
            let failure = |cause| Error::Failed(format!("cannot listen on port {port}: {cause}"));
            Server::bind(port, common.threads).map_err(failure)
        };
        let server = (self.port).map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
        let address = server.address();
        writeln!(stdout(), "{address}")?;
        tell("note: parlor is running at that address; Ctrl-C stops it");
        if !self.no_open && open::that_detached(&address).is_err() {
            tell("note: no browser could be opened, so open the address in one yourself");
        }
        server.run().map_err(Error::failed)?;
        Ok(Status::Answered)
    }
}
