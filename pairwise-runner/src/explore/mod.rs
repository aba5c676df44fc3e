//! The test `explore`, which runs rows beyond the plan.
//!
//! The `test` gives the core's search extra runs. In those a child reads each `probe` of the code
//! marked `#[conditions]`, and the `tally` counts what they saw.

#[cfg(feature = "explore")]
pub(crate) mod probe;
#[cfg(feature = "explore")]
mod tally;
mod test;
