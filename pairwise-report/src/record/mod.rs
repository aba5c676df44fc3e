//! What a run leaves on disk for `cargo pairwise`, and for nextest's other processes.
//!
//! A suite's run is one file, `BINARY/SUITE/RUN.pairwise`, to which every process of the run
//! appends whole entries. `docs/records.md` describes the format.

mod entry;
mod files;
#[cfg(feature = "folders")]
mod folder;
mod types;
mod writer;

pub use entry::Entry;
pub use files::{milliseconds, modified};
#[cfg(feature = "folders")]
pub use folder::{Records, read_folder, read_list};
pub use types::{Header, LIST_VARIABLE, Start, SuiteRecord};
pub use writer::{BinaryFolder, RecordFile};
