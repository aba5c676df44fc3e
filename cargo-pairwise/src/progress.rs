//! A line of progress for long runs, on a terminal and only there.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use pairwise_core::Progress;

use crate::text::percent;

const QUIET_START: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);

/// Wipes its line when dropped.
pub(crate) struct ProgressLine {
    /// None when standard error is no terminal.
    due: Option<Instant>,
    width: usize,
}

impl ProgressLine {
    pub(crate) fn new() -> Self {
        Self { due: io::stderr().is_terminal().then(|| Instant::now() + QUIET_START), width: 0 }
    }

    pub(crate) fn show(&mut self, progress: Progress) {
        self.say(|| match progress {
            Progress::Building { done, total } => {
                format!("building the plan: {}", percent(done as u64, total as u64))
            }
            Progress::Shrinking { rows } => format!("looking for fewer than {rows} rows"),
        });
    }

    pub(crate) fn say(&mut self, line: impl FnOnce() -> String) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        let line = line();
        self.width = self.width.max(line.len());
        let _ = write!(io::stderr(), "\r{line:0$}", self.width);
        self.due = Some(Instant::now() + INTERVAL);
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if self.width > 0 {
            let _ = write!(io::stderr(), "\r{:1$}\r", "", self.width);
        }
    }
}
