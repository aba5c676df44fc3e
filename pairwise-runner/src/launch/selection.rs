//! Which tests the user has selected. Wherever that is in doubt, fewer count as selected.

use pairwise_core::collect::IteratorExt;
use pairwise_report::description::Description;
use pairwise_report::text::runtime::CASE_VARIABLE;

use super::filterset;
use super::process::Launch;

/// The filters of a run.
#[derive(Default)]
pub(crate) struct Selection {
    pub(super) names: Vec<String>,
    pub(super) skips: Vec<String>,
    pub(super) is_exact: bool,
    /// nextest's `-E`. A test must be in one of them, if there are any.
    pub(super) filtersets: Vec<String>,
    /// Each `default-filter` in nextest's configuration, of whichever profile.
    pub(super) default_filters: Vec<String>,
    /// The test that nextest has this process run, and so is known to have selected.
    pub(super) running: Option<String>,
    pub(super) runs_ignored: bool,
    pub(super) runs_only_ignored: bool,
    pub(super) threads: Option<usize>,
}

impl Selection {
    /// The selection of this process's own arguments. `None` if they are not those of a test run.
    pub(crate) fn of_this_process() -> Option<Selection> {
        let mut words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        Selection::default().with_libtest_arguments(&mut words)
    }

    pub(super) fn with_libtest_arguments(
        mut self,
        words: &mut dyn Iterator<Item = String>,
    ) -> Option<Self> {
        while let Some(word) = words.next() {
            let (option, attached) = split_option(&word);
            let mut value = || attached.map(String::from).or_else(|| words.next());
            match option {
                "--list" | "--bench" | "--help" | "-h" => return None,
                "--exact" => self.is_exact = true,
                "--include-ignored" => self.runs_ignored = true,
                "--ignored" => (self.runs_ignored, self.runs_only_ignored) = (true, true),
                "--skip" => self.skips.push(value()?),
                "--test-threads" => self.threads = value()?.parse().ok(),
                "--logfile" | "--color" | "--format" | "--shuffle-seed" | "-Z" => drop(value()),
                _ if option.starts_with('-') => {}
                _ => self.names.push(word),
            }
        }
        Some(self)
    }

    /// How many tests libtest runs at once.
    fn threads() -> usize {
        let variable = || std::env::var("RUST_TEST_THREADS").ok()?.parse().ok();
        let cores = || std::thread::available_parallelism().ok().map(usize::from);
        Self::of_this_process()
            .and_then(|run| run.threads)
            .or_else(variable)
            .or_else(cores)
            .unwrap_or(1)
    }

    /// How many extra runs there may be at once. nextest gives a test one slot, and may be keeping
    /// others from it.
    pub(crate) fn threads_for_extra_runs() -> usize {
        if Launch::get().is_under_nextest() { 1 } else { Self::threads() }
    }

    /// How many cases of one test may run at once. In a group of nextest's, the test has one slot.
    pub(crate) fn threads_for_cases() -> usize {
        let launch = Launch::get();
        if !launch.is_under_nextest() {
            return Self::threads();
        }
        let is_free = launch.variable("NEXTEST_TEST_GROUP").is_some_and(|group| group == "@global");
        launch
            .variable("NEXTEST_TEST_THREADS")
            .filter(|_| is_free)
            .and_then(|it| it.parse().ok())
            .unwrap_or(1)
    }

    /// Whether the user has asked for the output of passing tests. nextest asks for it every time.
    pub(crate) fn shows_all_output() -> bool {
        let asks = |word: &str| std::env::args_os().any(|given| given == word);
        !Launch::get().is_under_nextest()
            && (["--nocapture", "--no-capture", "--show-output"].into_iter().any(asks)
                || Launch::get().variable("RUST_TEST_NOCAPTURE").is_some_and(|it| it != "0"))
    }

    /// The number, as it was given, of the one case that a suite planned at run time is to run.
    pub(crate) fn one_case() -> Option<String> {
        let setting = std::env::var_os(CASE_VARIABLE)?.to_string_lossy().trim().to_owned();
        (!setting.is_empty()).then_some(setting)
    }

    pub(crate) fn runs_ignored(&self) -> bool {
        self.runs_ignored
    }

    /// Whether each case of the suite at `path` is selected. `None` if that cannot be told.
    pub(crate) fn cases(&self, path: &str, suite: &Description) -> Option<Vec<bool>> {
        let test = |case: usize| format!("{path}::{}", suite.test_name(case));
        let tests = (0..suite.case_names.len()).map_to_vec(test);
        let mut selected = self.left_in(&tests)?;
        if let Some(setting) = suite.runtime.as_ref().and_then(|_| Self::one_case()) {
            for (index, is_selected) in selected.iter_mut().enumerate() {
                *is_selected &= setting.parse() == Ok(index + 1);
            }
        }
        for ((is_selected, test), case) in selected.iter_mut().zip(&tests).zip(&suite.plan.cases) {
            let is_wanted = if case.ignored { self.runs_ignored } else { !self.runs_only_ignored };
            *is_selected &= is_wanted && self.is_named(test);
        }
        // A reading that leaves out the running test is a misreading.
        self.running.as_ref().is_none_or(|test| self.is_named(test)).then_some(selected)
    }

    /// The cases whose values the suite's test `explore`, which is running, may use. Selecting that
    /// test selects all values but those that a filter takes away by name.
    pub(crate) fn explorable(&self, path: &str, suite: &Description) -> Option<Vec<bool>> {
        let as_explored = |name: &String| {
            format!("{path}::explore_{}", name.splitn(3, '_').nth(2).unwrap_or_default())
        };
        let tests = suite.case_names.iter().map_to_vec(as_explored);
        self.left_in(&tests).filter(|selected| selected.contains(&true))
    }

    fn is_named(&self, test: &str) -> bool {
        let names = |name: &String| if self.is_exact { test == name } else { test.contains(name) };
        self.names.is_empty() || self.names.iter().any(names)
    }

    /// Whether each test gets past the skips and the filtersets.
    fn left_in(&self, tests: &[String]) -> Option<Vec<bool>> {
        let is_kept = |test: &String| !self.skips.iter().any(|skip| test.contains(skip));
        let mut selected = tests.iter().map_to_vec(is_kept);
        let sure = |text: &str| filterset::selects(text, tests, self.running.as_deref());
        let mut sets = Vec::new();
        if !self.filtersets.is_empty() {
            let union = format!("({})", self.filtersets.join(") | ("));
            sets.push(sure(&union).filter(|set| !set.is_empty())?);
        }
        // One that leaves out the running test is another profile's, and comes back empty.
        for filter in &self.default_filters {
            sets.push(sure(filter)?);
        }
        for set in sets {
            selected.iter_mut().zip(set).for_each(|(is_selected, is_in)| *is_selected &= is_in);
        }
        Some(selected)
    }
}

/// An option and the value that is attached to it, as in `--skip=live` and `-j4`.
pub(super) fn split_option(word: &str) -> (&str, Option<&str>) {
    match (word.split_once('='), word.split_at_checked(2)) {
        (Some((option, value)), Some(("--", _))) => (option, Some(value)),
        (_, Some((option, value)))
            if option.starts_with('-') && option != "--" && !value.is_empty() =>
        {
            (option, Some(value.strip_prefix('=').unwrap_or(value)))
        }
        _ => (word, None),
    }
}
