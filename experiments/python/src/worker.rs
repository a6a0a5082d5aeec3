//! Running a job on other threads, while the calling thread answers Ctrl-C and speaks for Python.
//!
//! Only the calling thread touches Python. So a job that is left to wind down after Ctrl-C does no
//! harm, and a bot in an endless loop can be interrupted.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use parlor_formats::Notes;
use parlor_jobs::{Error, Observer, Result};
use parlor_life::StopFlag;
use parlor_strategies::Program;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::bots::Message;
use crate::error::raise;

const TICK: Duration = Duration::from_millis(50);
/// After Ctrl-C, how long a job has to finish its files before the caller goes on without it.
const GRACE: Duration = Duration::from_secs(1);
/// As much as a program's main thread has.
const STACK: usize = 8 << 20;
const IDLE_POOLS: usize = 4;

pub enum Event {
    Note(String),
    Bot(Message),
    Done,
}

/// What a job and its caller share.
pub struct Link {
    pub events: Sender<Event>,
    stop: StopFlag,
    progress: [AtomicU64; 2],
    status: Mutex<String>,
    programs: Mutex<Vec<Program>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Notes for Link {
    fn note(&self, text: &str) {
        _ = self.events.send(Event::Note(text.to_owned()));
    }
}

impl Observer for Link {
    fn progress(&self, done: u64, total: u64) {
        self.progress[0].store(done, Relaxed);
        self.progress[1].store(total, Relaxed);
    }

    fn status(&self, text: &str) {
        text.clone_into(&mut lock(&self.status));
    }

    fn is_cancelled(&self) -> bool {
        self.stop.is_stopped()
    }

    fn stop_flag(&self) -> Option<StopFlag> {
        Some(self.stop.clone())
    }

    fn program_entered(&self, program: &Program) {
        lock(&self.programs).push(program.clone());
    }
}

/// Each with the process that made it and the threads that were asked for. A job has a pool to
/// itself, so that calls may overlap or nest. Rayon's global pool would hang after a fork.
///
/// It is locked only by a thread that is attached to Python, and so never during a fork.
static IDLE: Mutex<Vec<(u32, usize, ThreadPool)>> = Mutex::new(Vec::new());

fn take_pool(threads: usize) -> Result<ThreadPool> {
    let mut idle = lock(&IDLE);
    // A parent's threads do not exist here, so its pools cannot even be dropped.
    (idle.extract_if(.., |it| it.0 != std::process::id())).for_each(std::mem::forget);
    match idle.iter().position(|it| it.1 == threads) {
        Some(index) => Ok(idle.remove(index).2),
        None => ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(STACK)
            .build()
            .map_err(Error::failed),
    }
}

fn return_pool(threads: usize, pool: ThreadPool) {
    let mut idle = lock(&IDLE);
    idle.push((std::process::id(), threads, pool));
    if idle.len() > IDLE_POOLS {
        idle.remove(0);
    }
}

/// `listener` is a `parlor._jobs.Listener`. With 0 `threads` there is one for each core.
pub fn run<T: Send + 'static>(
    listener: &Bound<PyAny>,
    threads: usize,
    job: impl FnOnce(&Link) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let ((events, mut received), (finish, finished)) = (channel(), channel());
    let link = Arc::new(Link {
        events,
        stop: StopFlag::default(),
        progress: Default::default(),
        status: Mutex::default(),
        programs: Mutex::default(),
    });
    let (pool, shared) = (take_pool(threads).map_err(raise)?, link.clone());
    pool.spawn(move || {
        let outcome = catch_unwind(AssertUnwindSafe(|| job(&shared)));
        _ = finish.send(outcome.unwrap_or_else(|_| Err(Error::failed("internal error"))));
        _ = shared.events.send(Event::Done);
    });
    if let Err(error) = follow(listener, &link, &mut received) {
        link.stop.stop();
        // A bot that waits for its answer now gets none.
        drop(received);
        lock(&link.programs).iter().for_each(Program::shut_down);
        listener
            .py()
            .detach(move || drop(finished.recv_timeout(GRACE)));
        return Err(error);
    }
    return_pool(threads, pool);
    finished
        .recv()
        .map_err(Error::failed)
        .flatten()
        .map_err(raise)
}

fn follow(listener: &Bound<PyAny>, link: &Link, events: &mut Receiver<Event>) -> PyResult<()> {
    let (py, mut ticked) = (listener.py(), Instant::now());
    loop {
        // A receiver can be sent to where the lock is released, but not shared with it.
        let events = &mut *events;
        match py.detach(move || events.recv_timeout(TICK)) {
            Ok(Event::Done) => return Ok(()),
            Ok(Event::Note(text)) => _ = listener.call_method1("note", (text,))?,
            Ok(Event::Bot(message)) => message.deliver(listener)?,
            Err(_) => {}
        }
        if ticked.elapsed() >= TICK {
            ticked = Instant::now();
            py.check_signals()?;
            let [done, total] = link.progress.each_ref().map(|it| it.load(Relaxed));
            let status = lock(&link.status).clone();
            listener.call_method1("progress", (done, total, status))?;
        }
    }
}
