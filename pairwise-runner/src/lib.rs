//! The run-time half of the `pairwise` crate, which is the one to depend on.
//!
//! A generated `#[test]` calls `Suite::run`, which runs the row (`attempt`), records the outcome
//! (`record`) and prints a failed case's pairs (`text`). When the binary exits (`closing`), the
//! core's diagnosis (`investigation`) runs more rows in child processes (`extra`).

mod attempt;
mod call;
mod case;
mod closing;
#[cfg(any(feature = "explore", feature = "command"))]
pub mod explore;
mod extra;
mod investigation;
mod launch;
mod outcome;
pub mod record;
mod registry;
mod suite;
pub mod text;

pub use case::Case;

/// What generated code uses. It changes without notice, in step with the macros.
#[doc(hidden)]
pub mod __private {
    pub use crate::__suite as suite;
    pub use crate::attempt::skip_case;
    pub use crate::call::{Call, Returned, Shown};
    pub use crate::registry::Registered;
    pub use crate::suite::{Site, Suite};
    #[cfg(feature = "explore")]
    pub use crate::{
        __pairwise_probe,
        explore::probe::{Installed, Probe, Probes, Side},
    };
    pub use inventory::submit;
}

/// Whether there are files, a clock and child processes. Without them a failed case prints the
/// pairs that it touched and no more.
const HOSTED: bool = !cfg!(any(miri, target_family = "wasm"));

/// Locks a mutex whose data stays sound when a holder panics.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
