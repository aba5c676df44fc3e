//! All that a test run says, as strings. `cargo pairwise` uses the same words.

mod expected;
mod exploration;
mod failed_case;
mod finding;
pub mod notes;
pub mod runtime;
mod summary;
mod words;

pub use expected::common_text;
pub use failed_case::{CasesByValue, pairs_touched, value_notes, values};
pub use finding::{
    FindingText, accept_line, diagnose_command, doubt, finding, formula, rerun_command,
    rerun_finding,
};
pub use summary::summary;
pub use words::{combination, counted, failure_line, plain, shell_word};
