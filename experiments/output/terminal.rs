//! Messages and progress on standard error.

use std::io::Write;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::record::printable;

/// Writes one line to standard error. If that is closed, there is nobody left to tell.
pub fn tell(message: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(message));
}

/// A bar that shows only on a terminal, and leaves nothing behind.
pub fn progress_bar(length: u64, is_hidden: bool) -> ProgressBar {
    if is_hidden {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {elapsed} {msg}");
    ProgressBar::new(length)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}
