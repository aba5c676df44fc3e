//! The facts of a run, worked out once for all formats.

use pairwise_report::conclusions;
use pairwise_report::description::Description;
use pairwise_report::finding::Finding;
use pairwise_report::outcome::{Failure, Outcome};
use pairwise_report::record::SuiteRecord;
use pairwise_report::text::{self, counted, plain};
use serde::Serialize;

use super::pairs::{MAX_PAIRS, PairTable, Status};
use crate::records::{Age, Gathered};
use crate::text::{OUTCOMES, outcome_words, percent};

pub(super) struct Report {
    /// Current suites first, and among those the ones that need attention.
    pub(super) suites: Vec<Suite>,
}

impl Report {
    pub(super) fn new(gathered: Vec<Gathered>) -> Self {
        let mut suites: Vec<Suite> = gathered.into_iter().map(Suite::new).collect();
        suites.sort_by_key(|suite| (suite.age, !suite.is_failing()));
        Self { suites }
    }

    /// `2 suites, 30 cases: 2 failed, 28 passed`.
    pub(super) fn headline(&self) -> String {
        let current = || self.suites.iter().filter(|suite| suite.age == Age::Current);
        let (count, all) = (current().count(), self.suites.len());
        let mut tally = tally(current());
        if let failed @ 1.. = current().filter(|suite| suite.exploring_failed()).count() {
            tally += &format!("; {} did not pass", counted(failed, "exploration"));
        }
        match (count, all - count) {
            (0, _) => "no current results; run the tests again".to_owned(),
            (_, 0) => format!("{}, {tally}", counted(count, "suite")),
            (_, older) => format!(
                "{}, {tally}; and {} from earlier",
                counted(count, "suite"),
                counted(older, "suite")
            ),
        }
    }
}

/// `24 cases: 2 failed, 22 passed`.
fn tally<'a>(suites: impl Iterator<Item = &'a Suite>) -> String {
    let mut counts = OUTCOMES.map(|(words, _)| (0, words));
    for case in suites.flat_map(|suite| &suite.record.cases) {
        counts[case.outcome.rank()].0 += 1;
    }
    format!("{}: {}", counted(counts.iter().map(|count| count.0).sum(), "case"), listed(&counts))
}

fn listed(counts: &[(usize, &str)]) -> String {
    let present = counts.iter().filter(|(count, _)| *count > 0);
    present.map(|(count, words)| format!("{count} {words}")).collect::<Vec<_>>().join(", ")
}

/// How many of the feasible combinations passed cases cover.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Reached {
    pub(super) covered: u64,
    pub(super) feasible: u64,
}

pub(super) struct Suite {
    pub(super) record: SuiteRecord,
    pub(super) age: Age,
    pub(super) caveat: Option<String>,
    pub(super) is_of_last_run: bool,
    pub(super) findings: Vec<Finding>,
    /// For each case, whether a cause or a suspect speaks for it.
    pub(super) is_explained: Vec<bool>,
    /// None when there are too many.
    pub(super) pairs: Option<PairTable>,
    /// At the suite's own strength, where the pairs do not tell it.
    pub(super) combinations: Option<Reached>,
}

impl Suite {
    fn new(gathered: Gathered) -> Self {
        let caveat = gathered.caveat();
        let Gathered { record, age, is_of_last_run, .. } = gathered;
        let model = &record.description.plan.model;
        let pairs = PairTable::new(&record);
        let pairs_tell_it = pairs.as_ref().is_some_and(|table| !table.statuses.is_empty())
            && model.strength.min(model.parameters.len()) == 2
            && model.groups.is_empty();
        let measure = || {
            let rows = record.rows_where(&|outcome| *outcome == Outcome::Passed);
            let coverage = pairwise_core::measure(model, &rows).ok()?;
            Some(Reached { covered: coverage.covered, feasible: coverage.feasible })
        };
        let combinations = if pairs_tell_it { None } else { measure() };
        let findings = conclusions(&record);
        let mut is_explained = vec![false; record.cases.len()];
        findings.iter().flat_map(|found| &found.cases).for_each(|&case| is_explained[case] = true);
        Self { findings, is_explained, record, age, is_of_last_run, caveat, pairs, combinations }
    }

    pub(super) fn description(&self) -> &Description {
        &self.record.description
    }

    pub(super) fn name(&self) -> String {
        plain(&self.record.header.path)
    }

    /// `my-crate --test csv, tests/csv.rs:21`.
    pub(super) fn origin(&self) -> String {
        plain(&format!(
            "{} {}, {}",
            self.record.header.package, self.record.header.target, self.record.header.source
        ))
    }

    pub(super) fn is_failing(&self) -> bool {
        !self.findings.is_empty()
            || self.troubled_cases().next().is_some()
            || self.exploring_failed()
    }

    pub(super) fn exploring_failed(&self) -> bool {
        self.record.exploration.as_ref().is_some_and(|found| found.ending.is_trouble())
    }

    /// What the test `explore` found, as the test run printed it, but with every gap.
    pub(super) fn exploration_text(&self) -> Option<String> {
        let found = self.record.exploration.as_ref()?;
        Some(format!(
            "explore: {}\n{}",
            found.headline(),
            found.details(self.description(), usize::MAX)
        ))
    }

    /// The cases that failed, crashed or were cancelled.
    pub(super) fn troubled_cases(&self) -> impl Iterator<Item = usize> {
        (0..self.record.cases.len()).filter(|&case| self.record.outcome(case).is_trouble())
    }

    pub(super) fn tally(&self) -> String {
        tally([self].into_iter())
    }

    pub(super) fn pairs_reached(&self) -> Option<Reached> {
        let table = self.pairs.as_ref()?;
        let feasible = table.feasible();
        Some(Reached { covered: table.count(Status::Passed) as u64, feasible: feasible as u64 })
    }

    /// The coverage that was really reached, in a line or two.
    pub(super) fn coverage(&self) -> Vec<String> {
        let share = |Reached { covered, feasible }, what: &str| {
            format!("{covered} of {feasible} {what} passed ({})", percent(covered, feasible))
        };
        let mut lines = Vec::new();
        match self.pairs.as_ref().zip(self.pairs_reached()) {
            Some((table, _)) if table.statuses.is_empty() => {}
            Some((table, reached)) => {
                let others = [Status::OnlyInFailures, Status::NotRun, Status::Forbidden];
                let others = listed(&others.map(|status| (table.count(status), status.words())));
                let separator = if others.is_empty() { "" } else { "; " };
                lines.push(format!("{}{separator}{others}", share(reached, "pairs")));
            }
            None => lines.push(format!("pairs are not shown for a suite with over {MAX_PAIRS}")),
        }
        lines.extend(
            self.combinations
                .filter(|reached| reached.feasible > 0)
                .map(|reached| share(reached, "combinations at the suite's strength")),
        );
        lines
    }

    pub(super) fn rerun(&self, case: Option<usize>) -> String {
        text::rerun_command(&self.record, case)
    }

    /// `case 7 failed: case_07_…`.
    pub(super) fn case_title(&self, case: usize) -> String {
        let name = plain(&self.description().case_names[case]);
        format!(
            "case {} {}: {name}",
            self.description().case_number(case),
            outcome_words(self.record.outcome(case))
        )
    }

    /// A case's values, its failure and the command that runs it again.
    pub(super) fn case_text(&self, case: usize) -> String {
        let shown = &self.record.cases[case].shown;
        let mut lines =
            text::values(self.description(), &self.description().plan.cases[case].row, shown);
        for line in self.record.outcome(case).failure().into_iter().flat_map(failure_lines) {
            lines += &format!("  | {line}\n");
        }
        lines += &format!("  rerun:  {}\n", self.rerun(Some(case)));
        if let Some(command) = self.diagnose_command(case) {
            lines += &format!("  for the cause: {command}\n");
        }
        lines
    }

    /// The command that looks for the cause of a failed case, if no search has been made.
    pub(super) fn diagnose_command(&self, case: usize) -> Option<String> {
        let is_ordinary_test = self.description().commands.is_empty()
            && self.description().plan.cases[case].known_failure.is_none();
        (is_ordinary_test && !self.is_explained[case]).then(|| text::diagnose_command(&self.record))
    }
}

/// A failure's place, and all that was recorded of its message.
pub(super) fn failure_lines(failure: &Failure) -> Vec<String> {
    let text = format!("{}: {}", failure.place, failure.message);
    let text = if failure.message.trim().is_empty() { &failure.place } else { text.trim_end() };
    text.lines().map(plain).collect()
}
