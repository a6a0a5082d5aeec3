//! A child process that can neither block us nor outlive us.
//!
//! Each of its three pipes has a thread, so that every wait of ours can have a deadline, and each
//! thread holds a bounded amount.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::Program;
#[cfg(unix)]
use super::watchdog::Watchdog;

const MAX_LINE: u64 = 1024;
/// A program that leaves this many messages unread is not reading at all.
const MAX_UNREAD: usize = 10_000;
/// How much of the end of its standard error is kept, in bytes.
const ERROR_TAIL: usize = 2048;
/// How long a process gets to exit by itself.
const GRACE: Duration = Duration::from_secs(1);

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

/// Why there was no answer.
pub(super) enum NoAnswer {
    TimedOut,
    Closed,
}

pub(super) struct Process {
    child: Arc<Mutex<Child>>,
    input: Option<SyncSender<String>>,
    output: Receiver<String>,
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
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) = pipes else {
            unreachable!("all three pipes were asked for");
        };
        let child = Arc::new(Mutex::new(child));
        running.retain(|known| known.strong_count() > 0);
        running.push(Arc::downgrade(&child));

        let ((input, messages), (lines, output)) =
            (sync_channel::<String>(MAX_UNREAD), sync_channel(1));
        let (errors_going, errors_ended) = sync_channel(0);
        // Made before the threads, so that the child is killed if one of them cannot start.
        let process = Self {
            child,
            input: Some(input),
            output,
            error_tail: Arc::default(),
            errors_ended,
            #[cfg(unix)]
            _watchdog: watchdog.ok(),
        };
        let tail = Arc::clone(&process.error_tail);
        let thread = std::thread::Builder::new;
        thread().spawn(move || {
            messages
                .iter()
                .try_for_each(|line| stdin.write_all(line.as_bytes()))
        })?;
        thread().spawn(move || {
            let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
            while (&mut stdout)
                .take(MAX_LINE)
                .read_until(b'\n', &mut line)
                .is_ok_and(|read| read > 0)
                && lines
                    .send(String::from_utf8_lossy(&line).trim().to_owned())
                    .is_ok()
            {
                line.clear();
            }
        })?;
        thread().spawn(move || {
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

    /// Returns false if the process has stopped reading. One that has exited shows in its output.
    pub fn send(&self, line: String) -> bool {
        let sent = self.input.as_ref().map(|input| input.try_send(line + "\n"));
        !matches!(sent, Some(Err(TrySendError::Full(_))))
    }

    /// A line that has already arrived.
    pub fn waiting_line(&self) -> Option<String> {
        self.output.try_recv().ok()
    }

    pub fn next_line(&self, timeout: Duration) -> Result<String, NoAnswer> {
        self.output
            .recv_timeout(timeout)
            .map_err(|error| match error {
                RecvTimeoutError::Timeout => NoAnswer::TimedOut,
                RecvTimeoutError::Disconnected => NoAnswer::Closed,
            })
    }

    /// Ends its input, and says how it exited if it does so in good time.
    pub fn finish(&mut self) -> Option<std::process::ExitStatus> {
        self.input = None;
        let deadline = Instant::now() + GRACE;
        loop {
            let status = lock(&self.child).try_wait().ok()?;
            if status.is_some() || Instant::now() >= deadline {
                return status;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Kills it, and returns the end of what it wrote to standard error.
    pub fn kill_and_read_stderr(self) -> String {
        kill(&self.child);
        let _ = self.errors_ended.recv_timeout(GRACE);
        String::from_utf8_lossy(&lock(&self.error_tail))
            .trim()
            .to_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Whoever shut the program down may have reaped the child already, which does no harm.
        kill(&self.child);
    }
}
