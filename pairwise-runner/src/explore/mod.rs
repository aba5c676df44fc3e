//! The test `explore`, which searches for rows that reach more of the code marked `#[conditions]`.
//!
//! The `test` gives the core's search extra runs, in which a child reads each `probe`.

pub(crate) mod probe;
mod test;
