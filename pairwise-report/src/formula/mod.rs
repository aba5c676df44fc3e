//! A cause's formula in words, as a rule, and in a record.

mod encoding;
mod wording;

pub use encoding::{read, write};
pub use wording::{rust, text};
