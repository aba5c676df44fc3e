//! The cases of a suite, and which other rows may run beside them.

mod cases;

pub use cases::{Case, SuitePlan};
