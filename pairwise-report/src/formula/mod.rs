//! A cause's formula in words, as a rule, and in a record.

mod encoding;
mod patterns;
mod wording;

pub use encoding::{read, write};
pub(crate) use patterns::assignments;
pub use wording::{rust, text};
