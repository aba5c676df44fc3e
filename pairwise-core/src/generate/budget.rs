//! What each effort may spend on a part.
//!
//! Work counts slots looked at, each about 5 ns optimised and three times that inside the macro.
//! A *pass* is the work of looking at each row's slot in each set.

use super::job::Job;
use super::part::Part;
use crate::Effort;

pub(super) struct Budget {
    /// Spare starts are grown while all starts together take less work than this.
    pub(super) starts: u64,
    /// The search gets `base` and `passes` passes, up to `most`.
    base: u64,
    passes: u64,
    most: u64,
    /// It gives up after this many moves for each cell of the plan without losing a row, or more if
    /// the last row was hard to lose. That is what ends it for the few arguments of most tests.
    pub(super) patience: u64,
}

impl Budget {
    pub(super) fn of(part: &Part, job: &Job<'_>) -> Self {
        let (starts, base, passes, most, patience) = match job.effort {
            Effort::Quick => (30_000, 0, 0, 0, 0),
            // Rules often put the true minimum above the bound, and then it is reached early.
            Effort::Normal if part.has_rules() => (300_000, 4_000_000, 11, 400_000_000, 2),
            Effort::Normal => (300_000, 4_000_000, 11, 400_000_000, 60),
            Effort::Thorough => (10_000_000, 300_000_000, 300, 2_500_000_000, 2_000),
        };
        Self { starts, base: base / job.sharers, passes, most: most / job.sharers, patience }
    }

    /// The search's work, if a pass takes `pass`.
    pub(super) fn work(&self, pass: u64) -> u64 {
        (self.base + self.passes * pass).min(self.most)
    }
}
