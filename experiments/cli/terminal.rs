//! Messages and progress on standard error.

use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, PoisonError};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use parlor_formats::Notes;
use parlor_formats::records::printable;
use parlor_jobs::Observer;
use parlor_strategies::Program;

use crate::signals::{IS_CANCELLED, PROGRAMS};

// A process has one terminal, so its state is global.
static BAR: LazyLock<Option<ProgressBar>> = LazyLock::new(|| {
    let template = "{wide_bar} {human_pos}/{human_len} {msg} {elapsed}, about {eta} left";
    let style = || ProgressStyle::with_template(template).expect("the template is valid");
    (stderr().is_terminal()).then(|| ProgressBar::new(0).with_style(style()))
});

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

    fn milestone(&self, text: &str) {
        if BAR.is_none() {
            self.note(text);
        }
    }

    fn stage_ended(&self) {
        BAR.iter().for_each(ProgressBar::finish_and_clear);
    }

    fn is_cancelled(&self) -> bool {
        IS_CANCELLED.load(Relaxed)
    }

    fn program_entered(&self, program: &Program) {
        let mut programs = PROGRAMS.lock().unwrap_or_else(PoisonError::into_inner);
        programs.push(program.clone());
    }
}
