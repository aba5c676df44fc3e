//! Reads `pairwise.lock`, as `docs/lock.md` describes it. Only the command writes one.

mod file;
mod values;

pub use file::{Corrupt, FILE_NAME, Line, Lock, Section, VERSION, usual_width};
pub use values::{Values, escaped};
