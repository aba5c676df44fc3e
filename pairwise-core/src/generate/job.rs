//! What the generators share while they work on one plan.

use crate::random::Random;
use crate::{Effort, Progress, Reading};

pub(crate) struct Job<'a> {
    pub(crate) effort: Effort,
    pub(crate) max_rows: usize,
    /// The parts that split one effort's basic work: 1, or all those for invalid values.
    pub(crate) sharers: u64,
    pub(crate) reading: Reading,
    pub(crate) random: Random,
    pub(crate) report: &'a mut dyn FnMut(Progress),
}
