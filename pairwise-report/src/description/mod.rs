//! A suite as its author wrote it: the plan, with the names and texts behind its indices.
//!
//! The macro encodes a [`Description`] into one string literal, which is far cheaper to compile
//! than nested statics. The runner copies that text into its records, where the command finds it.

mod encoding;
mod model;
mod outline;
mod types;

pub use encoding::Head;
pub use model::{read_conditions, write_conditions};
pub(crate) use outline::MAX_RUNTIME_CASES;
pub use outline::Outline;
pub use types::{Description, Features, Locking, Parameter, Rule, Runtime, Step, Value, Within};
