//! How far a row's body got, and what it left behind besides a panic's payload.

use pairwise_report::fields::{Reader, Writer};
use pairwise_report::outcome::RunRecord;

/// Where a body is. Other crates' attributes stand between a test and its body, and may call it
/// elsewhere, twice or never.
#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) enum Stage {
    /// No attribute is in the way, so the test runs exactly as long as the body.
    #[default]
    Unwrapped,
    Awaited,
    Running,
    Unwound,
    Returned,
}

#[derive(Default)]
pub(crate) struct Progress {
    pub(crate) stage: Stage,
    /// The latest panic or `skip!` on the body's thread, which the body may have caught, and the
    /// values that were shown.
    pub(crate) noted: RunRecord,
}

impl Progress {
    pub(crate) fn write(&self, fields: &mut Writer) {
        self.noted.write(fields.number(self.stage as usize));
    }

    pub(crate) fn read(fields: &mut Reader<'_>) -> Option<Self> {
        use Stage::{Awaited, Returned, Running, Unwound, Unwrapped};
        let stage = *[Unwrapped, Awaited, Running, Unwound, Returned].get(fields.number()?)?;
        Some(Progress { stage, noted: RunRecord::read(fields)? })
    }
}
