//! The static that stands for a suite in a test binary, and the life of one of its cases.

use std::panic;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use pairwise_core::Row;
use pairwise_report::description::{Description, Head};

use crate::attempt::{attempt, fail};
use crate::call::Call;
use crate::launch::Launch;
use crate::outcome::{Failure, Outcome, ShownValue};
use crate::record::{CaseRecord, Log};
use crate::{HOSTED, closing, extra, lock, text};

/// Defines and registers the static for the suite that is named after the enclosing module.
#[doc(hidden)]
#[macro_export]
macro_rules! __suite {
    ($name:ident, $encoded:expr, $dispatch:expr $(,)?) => {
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
        );
        $crate::__private::submit! { $crate::__private::Registered(&$name) }
    };
}

/// Where a suite was compiled.
pub struct Site {
    /// The suite's module, from the crate's name on.
    pub module: &'static str,
    /// Its source file, from the workspace's root.
    pub file: &'static str,
    /// Its line.
    pub line: u32,
    /// Its package, if cargo built it.
    pub package: Option<&'static str>,
    /// Set in a binary or an example.
    pub binary: Option<&'static str>,
    /// Set in an integration test or a benchmark.
    pub scratch: Option<&'static str>,
}

impl Site {
    pub(crate) fn crate_name(&self) -> &'static str {
        self.module.split_once("::").map_or(self.module, |(name, _)| name)
    }

    /// The suite's name as libtest knows it.
    pub(crate) fn path(&self) -> &'static str {
        self.module.split_once("::").map_or("", |(_, path)| path)
    }
}

/// A `#[pairwise_test]` function.
pub struct Suite {
    pub(crate) site: Site,
    pub(crate) encoded: &'static str,
    dispatch: fn(&Call),
    head: OnceLock<Head<'static>>,
    description: OnceLock<Description>,
    by_value: OnceLock<text::CasesByValue>,
    log: OnceLock<Log>,
    /// The cases that have ended in this process, by index.
    ended: Mutex<Vec<(usize, CaseRecord)>>,
    pub(crate) beyond: Mutex<BeyondThePlan>,
    /// Cases share this, and an exploration holds it alone.
    #[cfg(feature = "explore")]
    pub(crate) turns: std::sync::RwLock<()>,
}

/// What a suite's other tests leave for the end of the run.
pub(crate) struct BeyondThePlan {
    /// Rows that failed, to be diagnosed along with the cases.
    pub(crate) failed: Vec<(Row, Failure)>,
    /// Rows that passed, as evidence.
    pub(crate) passed: Vec<Row>,
    /// Printed before the suite's summary.
    pub(crate) text: String,
}

const MISMATCH: &str = "pairwise's macros and runner are of different versions";

impl Suite {
    /// `encoded` is a [`Description`]. `dispatch` evaluates a row's values and runs the body.
    #[must_use]
    pub const fn new(site: Site, encoded: &'static str, dispatch: fn(&Call)) -> Self {
        Suite {
            site,
            encoded,
            dispatch,
            head: OnceLock::new(),
            description: OnceLock::new(),
            by_value: OnceLock::new(),
            log: OnceLock::new(),
            ended: Mutex::new(Vec::new()),
            beyond: Mutex::new(BeyondThePlan {
                failed: Vec::new(),
                passed: Vec::new(),
                text: String::new(),
            }),
            #[cfg(feature = "explore")]
            turns: std::sync::RwLock::new(()),
        }
    }

    /// The body of the `#[test]` for the case at `index`.
    pub fn run(&'static self, index: usize) {
        let (row, known_failure) = self.head().case(index).expect(MISMATCH);
        if !cfg!(panic = "unwind") && known_failure.is_some() {
            // libtest, too, passes over the tests that must panic where a panic ends the process.
            return eprintln!("skipped: this case must fail, and this target cannot catch a panic");
        }
        if HOSTED && extra::serve(self) {
            return;
        }
        #[cfg(feature = "explore")]
        let _turn = self.turns.read();
        let observed = HOSTED && !Launch::get().is_extra_run;
        let started = observed.then(|| self.begin(index));
        let call = Call::new(self, Some(index), row);
        let mut outcome = attempt(&call);
        if let Some(rule) = known_failure {
            outcome = self.expect_failure(outcome, rule);
        }

        let failed = matches!(outcome, Outcome::Failed(_));
        let shown = if failed { std::mem::take(&mut call.traces().shown) } else { Vec::new() };
        match &outcome {
            Outcome::Failed(_) => self.print_failed_case(index, &shown),
            Outcome::Skipped(reason) => eprintln!("skipped: {}", text::plain(reason)),
            _ => {}
        }
        if let Some(started) = started {
            self.end(index, CaseRecord { outcome, time: started.elapsed(), shown });
        }
        if failed {
            // Unlike `panic!`, this adds no second message and no line number of ours.
            panic::resume_unwind(Box::new("a pairwise case failed"));
        }
    }

    fn begin(&self, index: usize) -> Instant {
        let (outcome, time) = (Outcome::Unfinished, Duration::ZERO);
        self.log().case(index, &CaseRecord { outcome, time, shown: Vec::new() });
        Instant::now()
    }

    fn end(&'static self, index: usize, record: CaseRecord) {
        self.log().case(index, &record);
        let outcome = record.outcome.clone();
        lock(&self.ended).push((index, record));
        closing::case_ended(self, &outcome);
    }

    fn expect_failure(&self, outcome: Outcome, rule: usize) -> Outcome {
        match outcome {
            Outcome::Failed(failure) => Outcome::FailedAsKnown(failure),
            Outcome::Passed => {
                fail("known failure", &text::fixed_known_failure(self.description(), rule))
            }
            other => other,
        }
    }

    pub(crate) fn print_failed_case(&self, index: usize, shown: &[ShownValue]) {
        let (name, suite) = (self.site.path(), self.description());
        let by_value = self.by_value.get_or_init(|| text::CasesByValue::new(suite));
        let mut passed = vec![false; suite.plan.cases.len()];
        for (index, record) in &*lock(&self.ended) {
            passed[*index] = matches!(record.outcome, Outcome::Passed);
        }
        let text = text::failed_case(name, suite, by_value, index, shown, &passed);
        eprint!("\n{text}");
    }

    pub(crate) fn dispatch(&self, call: &Call) {
        (self.dispatch)(call);
    }

    pub(crate) fn head(&self) -> &Head<'static> {
        self.head.get_or_init(|| Head::decode(self.encoded).expect(MISMATCH))
    }

    /// Decodes the whole description, which a passing case never needs.
    pub(crate) fn description(&self) -> &Description {
        self.description.get_or_init(|| Description::decode(self.encoded).expect(MISMATCH))
    }

    pub(crate) fn log(&self) -> &Log {
        self.log.get_or_init(|| Log::open(self))
    }

    /// Ends a test that ran rows beyond the plan.
    /// The end of the run prints `text`, and diagnoses the row that `failed`.
    #[cfg(feature = "explore")]
    pub(crate) fn end_beyond_the_plan(
        &'static self,
        text: &str,
        passed: Vec<Row>,
        failed: Option<(Row, Failure)>,
    ) {
        let outcome = failed.as_ref().map_or(Outcome::Passed, |row| Outcome::Failed(row.1.clone()));
        lock(&self.beyond).text += text;
        lock(&self.beyond).passed = passed;
        lock(&self.beyond).failed.extend(failed);
        closing::summarise_at_exit();
        closing::case_ended(self, &outcome);
    }

    /// Whether the end of the run has anything to say of this suite.
    pub(crate) fn has_news(&self) -> bool {
        let is_news =
            |outcome: &Outcome| matches!(outcome, Outcome::Failed(_) | Outcome::Skipped(_));
        lock(&self.ended).iter().any(|(_, case)| is_news(&case.outcome))
            || !lock(&self.beyond).failed.is_empty()
    }

    /// What has become of each case in this process.
    pub(crate) fn outcomes(&self) -> Vec<Option<CaseRecord>> {
        let mut outcomes = vec![None; self.head().cases];
        for (index, record) in &*lock(&self.ended) {
            outcomes[*index] = Some(record.clone());
        }
        outcomes
    }
}
