//! Messages and progress on standard error, and Ctrl-C.

use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, Once, PoisonError};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use parlor_formats::Notes;
use parlor_formats::records::printable;
use parlor_jobs::Observer;
use parlor_strategies::Program;

// A process has one terminal and one signal handler, so their state is global.
static BAR: LazyLock<Option<ProgressBar>> = LazyLock::new(|| {
    let template = "{wide_bar} {human_pos}/{human_len} {elapsed} {msg}";
    let style = || ProgressStyle::with_template(template).expect("the template is valid");
    (stderr().is_terminal()).then(|| ProgressBar::new(0).with_style(style()))
});
static CANCELLED: AtomicBool = AtomicBool::new(false);
static PROGRAMS: Mutex<Vec<Program>> = Mutex::new(Vec::new());

/// Writes one line to standard error. If that is closed, there is nobody left to tell.
pub fn tell(message: &str) {
    Terminal.stage_ended();
    _ = writeln!(stderr(), "{}", printable(message));
}

/// For the rest of the run.
pub fn hide_progress() {
    Terminal.stage_ended();
    BAR.iter()
        .for_each(|bar| bar.set_draw_target(ProgressDrawTarget::hidden()));
}

/// The first Ctrl-C cancels the job, and a second ends the program.
pub fn cancel_on_interrupt() {
    // If no handler can be set, Ctrl-C still leaves the last checkpoint.
    _ = ctrlc::set_handler(|| {
        if CANCELLED.swap(true, Relaxed) {
            std::process::exit(130);
        }
        tell("stopping to certify the best policy so far; press Ctrl-C again to give that up");
    });
}

pub struct Terminal;

impl Notes for Terminal {
    fn note(&self, text: &str) {
        tell(&format!("note: {text}"));
    }
}

impl Observer for Terminal {
    fn progress(&self, done: u64, total: u64) {
        if let Some(bar) = &*BAR {
            if bar.is_finished() {
                bar.reset();
            }
            bar.update(|state| {
                state.set_len(total);
                state.set_pos(done);
            });
        }
    }

    fn status(&self, text: &str) {
        BAR.iter().for_each(|bar| bar.set_message(text.to_owned()));
    }

    fn stage_ended(&self) {
        BAR.iter().for_each(ProgressBar::finish_and_clear);
    }

    fn is_cancelled(&self) -> bool {
        CANCELLED.load(Relaxed)
    }

    /// Each program runs in a process group of its own, which the terminal's Ctrl-C does not reach.
    fn program_entered(&self, program: &Program) {
        static HANDLER: Once = Once::new();
        let programs = || PROGRAMS.lock().unwrap_or_else(PoisonError::into_inner);
        programs().push(program.clone());
        HANDLER.call_once(|| {
            _ = ctrlc::set_handler(move || {
                programs().iter().for_each(Program::shut_down);
                std::process::exit(130);
            });
        });
    }
}
