//! Ctrl-C and the other signals that end a run.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use parlor_jobs::store::discard_drafts;
use parlor_strategies::Program;

use crate::terminal::tell;

// A process has one signal handler, so its state is global.
/// Whether the first signal only cancels the job, which then gives its best result so far.
pub static IS_GRACEFUL: AtomicBool = AtomicBool::new(false);
pub static IS_CANCELLED: AtomicBool = AtomicBool::new(false);
/// Each runs in a process group of its own, which the terminal's Ctrl-C does not reach.
pub static PROGRAMS: Mutex<Vec<Program>> = Mutex::new(Vec::new());

/// Ends the run with no bot or temporary file left. `die` ends it as the signal would have.
fn on_signal(may_cancel: bool, die: impl FnOnce()) {
    let is_graceful = may_cancel && IS_GRACEFUL.load(Relaxed);
    if is_graceful && !IS_CANCELLED.swap(true, Relaxed) {
        return tell(
            "stopping to certify the best policy so far; press Ctrl-C again to give that up",
        );
    }
    discard_drafts();
    let programs = PROGRAMS.lock().unwrap_or_else(PoisonError::into_inner);
    programs.iter().for_each(Program::shut_down);
    if !may_cancel || (!is_graceful && programs.is_empty()) {
        die();
    }
    std::process::exit(130);
}

/// If no handler can be set, a signal still leaves the last checkpoint. One that is ignored, as
/// under `nohup`, stays so.
#[cfg(unix)]
pub fn listen() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::low_level::emulate_default_handler;

    #[expect(unsafe_code, reason = "no safe library tells a signal's disposition")]
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    let is_ignored = |signal| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    };
    let wanted = [SIGHUP, SIGINT, SIGQUIT, SIGTERM]
        .into_iter()
        .filter(|&it| !is_ignored(it));
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) {
        let handle = |it| on_signal(it != SIGQUIT, || _ = emulate_default_handler(it));
        std::thread::spawn(move || signals.forever().for_each(handle));
    }
}

#[cfg(windows)]
pub fn listen() {
    _ = ctrlc::set_handler(|| on_signal(true, || {}));
}
