//! Kills a bot's process group when this process dies without a chance to, as by SIGKILL.
//!
//! A small shell waits on a pipe from us, which the kernel closes however we end. Linux's
//! `PR_SET_PDEATHSIG` would miss what the bot has started, and would fire when the spawning thread
//! ends.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// Reads a process group, and then waits for the end of its input.
const SCRIPT: &str =
    r#"trap '' HUP INT QUIT TERM; read -r group || exit; read -r rest; kill -9 "-$group""#;

/// Dropping it ends the watch, and kills no bot.
pub(super) struct Watchdog(Child);

impl Watchdog {
    pub fn start() -> io::Result<Self> {
        Command::new("/bin/sh")
            .args(["-c", SCRIPT])
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // A signal to our whole group must not take it with us.
            .process_group(0)
            .spawn()
            .map(Self)
    }

    /// `leader` must lead a process group of its own.
    pub fn watch(mut self, leader: &Child) -> io::Result<Self> {
        let pipe = self.0.stdin.as_mut().expect("the input is piped");
        // One write, so that our death cannot leave part of a number.
        pipe.write_all(format!("{}\n", leader.id()).as_bytes())?;
        Ok(self)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // Killed before its input closes, since the group's number may soon be someone else's.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
