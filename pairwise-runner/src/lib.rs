//! The run-time half of the `pairwise` crate, which is the one to depend on.
//!
//! A generated `#[test]` enters at `test`, which runs its `row`. The result is judged (`outcomes`)
//! and recorded (`recording`). When the binary exits (`closing`), it prints `summaries`, for which
//! `diagnosis` has `extra` rows run in child processes, as the test `explore` does. `launch` knows how
//! cargo and nextest started this process. A `runtime` suite is planned first, and its one test runs
//! all the cases.

mod closing;
mod compiled;
mod diagnosis;
mod explore;
mod extra;
mod files;
mod launch;
mod outcomes;
mod platform;
mod recording;
mod row;
mod runtime;
mod suite;
mod summaries;
mod test;

pub use row::case::Case;

/// What generated code uses. It changes without notice, in step with the macros.
#[doc(hidden)]
pub mod __private {
    pub use crate::__suite as suite;
    pub use crate::compiled::Site;
    pub use crate::row::attempt::skip_case;
    pub use crate::row::call::{Call, Entered};
    pub use crate::row::checks::Checks;
    pub use crate::row::compared::Compared;
    pub use crate::row::items::{Item, Keeper};
    pub use crate::row::values::{Returned, Shown};
    pub use crate::suite::Suite;
    #[cfg(feature = "explore")]
    pub use crate::{
        __pairwise_probe,
        explore::probe::{Probe, Probes, Side},
    };
}

/// What `cargo pairwise diagnose` uses. It changes without notice, in step with the command.
#[doc(hidden)]
pub mod __command {
    pub use crate::diagnosis::{Diagnosis, diagnose};
    pub use crate::launch::process::Binary;
}
