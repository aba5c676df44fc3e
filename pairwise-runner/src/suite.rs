//! The static that stands for a suite in a test binary, and the registry of them all.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock, RwLock};

use pairwise_core::Row;
use pairwise_report::outcome::{Outcome, RunRecord};
use pairwise_report::record::RecordFile;
use pairwise_report::text::CasesByValue;

use crate::compiled::{Compiled, Site};
use crate::platform::lock;
use crate::row::call::Call;

/// Defines and registers the static for the suite that is named after the enclosing module.
#[doc(hidden)]
#[macro_export]
macro_rules! __suite {
    ($name:ident, $encoded:expr $(; $($more:tt)*)?) => {
        $crate::__suite!(@define $name, $encoded, ::core::option::Option::None, $($($more)*)?);
    };
    ($name:ident, $encoded:expr, $dispatch:expr $(; $($more:tt)*)?) => {
        $crate::__suite!(@define $name, $encoded, ::core::option::Option::Some($dispatch), $($($more)*)?);
    };
    (@define $name:ident, $encoded:expr, $dispatch:expr, $($more:tt)*) => {
        static $name: $crate::__private::Suite = $crate::__private::Suite::new(
            $crate::__private::Site {
                module: ::core::module_path!(),
                file: ::core::file!(),
                line: ::core::line!(),
                package: ::core::option_env!("CARGO_PKG_NAME"),
                binary: ::core::option_env!("CARGO_BIN_NAME"),
                scratch: ::core::option_env!("CARGO_TARGET_TMPDIR"),
            },
            $encoded,
            $dispatch,
        ) $($more)*;
        $crate::__before_main!($name.register());
    };
}

/// A `#[pairwise_test]` function.
pub struct Suite {
    pub(crate) compiled: Compiled,
    /// Evaluates a row's values and runs the body. Without it, each case brings its own.
    pub(crate) dispatch: Option<fn(&Call)>,
    /// In a suite that is planned when it runs, answers a question of its outline for a row. For
    /// any other number, it notes the lists.
    pub(crate) ask: Option<fn(&Call, usize) -> bool>,
    /// Once planning has been tried, why it failed.
    pub(crate) refusal: OnceLock<Option<String>>,
    /// The encoded search of each `#[files]` argument.
    pub(crate) files: &'static [&'static str],
    pub(crate) has_looked_for_files: AtomicBool,
    pub(crate) record: OnceLock<RecordFile>,
    pub(crate) by_value: OnceLock<CasesByValue>,
    /// The rows that are running, each with the case whose test it runs in.
    pub(crate) running: Mutex<Vec<(usize, Call)>>,
    /// The cases that have ended in this process, by index.
    pub(crate) ended: Mutex<Vec<(usize, RunRecord)>>,
    /// Whether each case has passed in this process, so that no failure has to go through them all.
    pub(crate) passed: Mutex<Vec<bool>>,
    pub(crate) explored: Mutex<Option<Explored>>,
    /// Cases share this, and an exploration holds it alone.
    pub(crate) turns: RwLock<()>,
}

/// What the test `explore` leaves for the end of the run.
#[derive(Default)]
pub(crate) struct Explored {
    /// Its rows, to be diagnosed along with the cases.
    pub(crate) runs: Vec<(Row, Outcome)>,
    /// The cases whose values it was free to use.
    pub(crate) selected: Vec<bool>,
    /// Printed before the suite's summary.
    pub(crate) text: String,
}

impl Suite {
    /// `encoded` is a description.
    #[must_use]
    pub const fn new(site: Site, encoded: &'static str, dispatch: Option<fn(&Call)>) -> Self {
        Suite {
            compiled: Compiled::new(site, encoded),
            dispatch,
            ask: None,
            refusal: OnceLock::new(),
            files: &[],
            has_looked_for_files: AtomicBool::new(false),
            record: OnceLock::new(),
            by_value: OnceLock::new(),
            running: Mutex::new(Vec::new()),
            ended: Mutex::new(Vec::new()),
            passed: Mutex::new(Vec::new()),
            explored: Mutex::new(None),
            turns: RwLock::new(()),
        }
    }

    /// Makes it one that is planned when it runs. What it was given is then an outline.
    #[must_use]
    pub const fn asking(mut self, ask: fn(&Call, usize) -> bool) -> Self {
        self.ask = Some(ask);
        self
    }

    /// Has its run look for these files again.
    #[must_use]
    pub const fn with_files(mut self, searches: &'static [&'static str]) -> Self {
        self.files = searches;
        self
    }
}

pub(crate) static REGISTRY: Mutex<Vec<&Suite>> = Mutex::new(Vec::new());

/// Every suite of this binary, whether it has run or not, in no particular order.
pub(crate) fn suites() -> Vec<&'static Suite> {
    lock(&REGISTRY).clone()
}
