//! A child process that can neither block us nor outlive us.

use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::Program;
use super::pipes::Pipes;
#[cfg(unix)]
use super::watchdog::Watchdog;

const MAX_LINE: usize = 1024;
/// While it is silent, this is how often we look whether it has ended.
const EXIT_CHECK: Duration = Duration::from_millis(50);
/// How much of the end of its standard error is kept, in bytes.
const ERROR_TAIL: usize = 2048;
/// How long a process gets to exit by itself.
pub(super) const GRACE: Duration = Duration::from_secs(1);

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The processes of one program, or `None` once it is shut down.
pub(super) struct Running(Mutex<Option<Vec<Weak<Mutex<Child>>>>>);

impl Default for Running {
    fn default() -> Self {
        Self(Mutex::new(Some(Vec::new())))
    }
}

impl Running {
    pub fn shut_down(&self) {
        let children = lock(&self.0).take().unwrap_or_default();
        children
            .iter()
            .filter_map(Weak::upgrade)
            .for_each(|child| kill(&child));
    }
}

/// Kills a process and, where there are process groups, all that it started.
fn kill(child: &Mutex<Child>) {
    let mut child = lock(child);
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    }
    let _ = child.kill();
    let _ = child.wait();
}

/// Why there was no line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NoLine {
    TimedOut,
    Closed,
    /// It has ended with an error, and its output is still open.
    Failed,
}

pub(super) struct Process {
    child: Arc<Mutex<Child>>,
    pub pipes: Pipes,
    /// What has come after the last line that was taken.
    received: Vec<u8>,
    error_tail: Arc<Mutex<Vec<u8>>>,
    /// Disconnects once standard error has ended.
    errors_ended: Receiver<()>,
    /// `None` if it could not start, as on a system with no shell. The bot can still play.
    #[cfg(unix)]
    _watchdog: Option<Watchdog>,
}

impl Process {
    pub fn start(program: &Program) -> std::io::Result<Self> {
        let Program { words, running, .. } = program;
        let name = Path::new(&words[0]);
        let mut command = match &program.folder {
            // Windows would look for a relative path in our folder, and not in the child's.
            Some(folder) if cfg!(windows) && name.components().count() > 1 => {
                Command::new(folder.join(name))
            }
            _ => Command::new(name),
        };
        if let Some(folder) = &program.folder {
            command.current_dir(folder);
        }
        command
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // Started first, so that the bot is unwatched only for the time of one write.
        #[cfg(unix)]
        let watchdog = Watchdog::start();
        let mut running = lock(&running.0);
        let running = running
            .as_mut()
            .ok_or_else(|| std::io::Error::other("it has been shut down"))?;
        let mut child = command.spawn()?;
        #[cfg(unix)]
        let watchdog = watchdog.and_then(|watchdog| watchdog.watch(&child));
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(stdin), Some(stdout), Some(mut stderr)) = pipes else {
            unreachable!("all three pipes were asked for");
        };
        let child = Arc::new(Mutex::new(child));
        running.retain(|known| known.strong_count() > 0);
        running.push(Arc::downgrade(&child));

        let (errors_going, errors_ended) = sync_channel(0);
        let pipes = Pipes::new(stdin, stdout).inspect_err(|_| kill(&child))?;
        // Made before the thread, so that the child is killed if that cannot start.
        let process = Self {
            child,
            pipes,
            received: Vec::new(),
            error_tail: Arc::default(),
            errors_ended,
            #[cfg(unix)]
            _watchdog: watchdog.ok(),
        };
        let tail = Arc::clone(&process.error_tail);
        std::thread::Builder::new().spawn(move || {
            let mut chunk = [0; ERROR_TAIL];
            while let Ok(read @ 1..) = stderr.read(&mut chunk) {
                let mut tail = lock(&tail);
                tail.extend(&chunk[..read]);
                let excess = tail.len().saturating_sub(ERROR_TAIL);
                tail.drain(..excess);
            }
            drop(errors_going);
        })?;
        Ok(process)
    }

    /// A very long line comes in parts, and the last one needs no line end.
    pub fn next_line(&mut self, timeout: Duration) -> Result<String, NoLine> {
        let (deadline, mut is_open, mut has_failed) = (Instant::now() + timeout, true, false);
        let mut is_late = false;
        loop {
            let end = self.received.iter().position(|&byte| byte == b'\n');
            let is_whole = self.received.len() >= MAX_LINE || !is_open;
            let length = end.map_or(self.received.len() * usize::from(is_whole), |end| end + 1);
            if length > 0 {
                let line = String::from_utf8_lossy(&self.received[..length]);
                let line = line.trim_start_matches('\u{feff}').trim().to_owned();
                self.received.drain(..length);
                return Ok(line);
            } else if !is_open {
                return Err(NoLine::Closed);
            } else if has_failed {
                return Err(NoLine::Failed);
            } else if is_late {
                return Err(NoLine::TimedOut);
            }
            let (left, before) = (
                deadline.saturating_duration_since(Instant::now()),
                self.received.len(),
            );
            is_open = self.pipes.receive(&mut self.received, left.min(EXIT_CHECK));
            if is_open && self.received.len() == before {
                // A launcher may leave the game to its child, so only an error ends the wait.
                has_failed = self.exit_status().is_some_and(|it| !it.success());
                // What it wrote as it ended still counts.
                is_open = !has_failed || self.pipes.receive(&mut self.received, EXIT_CHECK);
            }
            is_late = left.is_zero();
        }
    }

    /// What has come of a line that has no end yet.
    pub fn partial_line(&self) -> String {
        String::from_utf8_lossy(&self.received).trim().to_owned()
    }

    pub fn exit_status(&self) -> Option<ExitStatus> {
        lock(&self.child).try_wait().ok()?
    }

    /// Ends its input, and says how it exited if it does so in good time.
    pub fn finish(&mut self) -> Option<ExitStatus> {
        self.pipes.close_input();
        let (deadline, mut pause) = (Instant::now() + GRACE, Duration::from_micros(200));
        loop {
            let status = self.exit_status();
            if status.is_some() || Instant::now() >= deadline {
                return status;
            }
            // Its output closes as it exits, which wakes us just in time.
            if !self.pipes.receive(&mut Vec::new(), EXIT_CHECK) {
                std::thread::sleep(pause);
                pause = EXIT_CHECK.min(2 * pause);
            }
        }
    }

    /// The end of what it has written to standard error.
    pub fn standard_error(&self) -> String {
        String::from_utf8_lossy(&lock(&self.error_tail))
            .trim()
            .to_owned()
    }

    /// Kills it, and returns its [`standard_error`](Self::standard_error).
    pub fn kill(self) -> String {
        kill(&self.child);
        let _ = self.errors_ended.recv_timeout(GRACE);
        self.standard_error()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Whoever shut the program down may have reaped the child already, which does no harm.
        kill(&self.child);
    }
}
