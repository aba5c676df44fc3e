//! A suite and its results as data, shared by `pairwise`'s macros, its runner and its command.
//! Depend on the `pairwise` crate instead: this one changes without notice.

#![forbid(unsafe_code)]

mod conclusions;
pub mod description;
pub mod exploration;
pub mod fields;
pub mod files;
pub mod finding;
pub mod formula;
pub mod lock;
pub mod names;
pub mod outcome;
pub mod record;
pub mod text;

pub use conclusions::conclusions;
