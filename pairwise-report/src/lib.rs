//! A suite and its results as data, shared by `pairwise`'s macros, its runner and its command.
//! Depend on the `pairwise` crate instead: this one changes without notice.

#![forbid(unsafe_code)]

pub mod description;
pub mod fields;
pub mod formula;
