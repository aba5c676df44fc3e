//! The test `explore`, which searches for rows that reach more of the code marked `#[conditions]`.
//!
//! The `test` starts one `child` process, in which the core's search runs rows and reads each
//! `probe`. The child keeps a `journal`, so that a row that ends it is still known. The test turns
//! that into a `record`, and the record into `text`. The command needs only those two.

#[cfg(feature = "explore")]
mod child;
#[cfg(feature = "explore")]
mod journal;
#[cfg(feature = "explore")]
pub(crate) mod probe;
mod record;
#[cfg(feature = "explore")]
mod test;
mod text;

pub use record::{Ending, Exploration, FailedRow, Gap, Missing};
