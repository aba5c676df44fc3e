//! The facts of a run, worked out once for all formats.

use pairwise_core::Row;
use pairwise_report::description::Description;
use pairwise_runner::explore::Exploration;
use pairwise_runner::record::{Failure, Finding, Outcome, SuiteRecord};
use pairwise_runner::text::{self, plain};
use serde::Serialize;

use super::gather::{Age, Gathered};
use super::pairs::{MAX_PAIRS, PairTable, Status};
use crate::text::{counted, percent};

/// What became of a case. Only a pass covers anything.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fate {
    Failed,
    /// It began and never ended: it crashed, or was cancelled.
    Unfinished,
    Passed,
    KnownFailure,
    Skipped,
    Ignored,
    /// It was filtered out, or the run stopped before it.
    NotRun,
}

impl Fate {
    pub(super) const ALL: [Self; 7] = [
        Self::Failed,
        Self::Unfinished,
        Self::Passed,
        Self::KnownFailure,
        Self::Skipped,
        Self::Ignored,
        Self::NotRun,
    ];

    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Unfinished => "crashed or cancelled",
            Self::Passed => "passed",
            Self::KnownFailure => "failed as known",
            Self::Skipped => "skipped",
            Self::Ignored => "ignored",
            Self::NotRun => "not run",
        }
    }

    pub(super) fn is_trouble(self) -> bool {
        matches!(self, Self::Failed | Self::Unfinished)
    }

    fn of(record: &SuiteRecord, case: usize) -> Self {
        match record.outcome(case) {
            Some(Outcome::Passed) => Self::Passed,
            Some(Outcome::Failed(_)) => Self::Failed,
            Some(Outcome::FailedAsKnown(_)) => Self::KnownFailure,
            Some(Outcome::Skipped(_)) => Self::Skipped,
            Some(Outcome::Unfinished) => Self::Unfinished,
            None if record.description.plan.cases[case].ignored => Self::Ignored,
            None => Self::NotRun,
        }
    }

    fn verdict(self) -> Status {
        match self {
            Self::Passed => Status::Passed,
            Self::Failed => Status::OnlyInFailures,
            _ => Status::NotRun,
        }
    }
}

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
        let fates: Vec<Fate> = current().flat_map(|suite| suite.fates.iter().copied()).collect();
        let (count, all) = (current().count(), self.suites.len());
        let mut tally = tally(&fates);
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
fn tally(fates: &[Fate]) -> String {
    let counts =
        Fate::ALL.map(|fate| (fates.iter().filter(|&&other| other == fate).count(), fate.words()));
    format!("{}: {}", counted(fates.len(), "case"), listed(&counts))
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
    pub(super) fates: Vec<Fate>,
    pub(super) findings: Vec<Finding>,
    pub(super) exploration: Option<Exploration>,
    /// None when there are too many.
    pub(super) pairs: Option<PairTable>,
    /// At the suite's own strength, where the pairs do not tell it.
    pub(super) combinations: Option<Reached>,
}

impl Suite {
    fn new(gathered: Gathered) -> Self {
        let caveat = gathered.caveat();
        let Gathered { record, age, .. } = gathered;
        let (suite, model) = (&record.description, &record.description.plan.model);
        let fates: Vec<Fate> =
            (0..suite.plan.cases.len()).map(|case| Fate::of(&record, case)).collect();
        let verdicts: Vec<Status> = fates.iter().map(|fate| fate.verdict()).collect();
        let pairs = PairTable::new(suite, &verdicts);
        let pairs_tell_it = pairs.as_ref().is_some_and(|table| !table.statuses.is_empty())
            && model.strength.min(model.parameters.len()) == 2
            && model.groups.is_empty();
        let measure = || {
            let passed =
                suite.plan.cases.iter().zip(&fates).filter(|&(_, &fate)| fate == Fate::Passed);
            let rows: Vec<Row> = passed.map(|(case, _)| case.row.clone()).collect();
            let coverage = pairwise_core::measure(model, &rows).ok()?;
            Some(Reached { covered: coverage.covered, feasible: coverage.feasible })
        };
        let combinations = if pairs_tell_it { None } else { measure() };
        let (findings, exploration) = (record.conclusions(), record.exploration());
        Self { findings, exploration, record, age, caveat, fates, pairs, combinations }
    }

    pub(super) fn description(&self) -> &Description {
        &self.record.description
    }

    pub(super) fn name(&self) -> String {
        plain(&self.record.path)
    }

    /// `my-crate --test csv, tests/csv.rs:21`.
    pub(super) fn origin(&self) -> String {
        plain(&format!("{} {}, {}", self.record.package, self.record.target, self.record.source))
    }

    pub(super) fn is_failing(&self) -> bool {
        !self.findings.is_empty()
            || self.troubled_cases().next().is_some()
            || self.exploring_failed()
    }

    fn exploring_failed(&self) -> bool {
        self.exploration.as_ref().is_some_and(|found| found.ending.is_trouble())
    }

    /// What the test `explore` found, as the test run printed it, but with every gap.
    pub(super) fn exploration_text(&self) -> Option<String> {
        let found = self.exploration.as_ref()?;
        Some(format!(
            "explore: {}\n{}",
            found.headline(),
            found.details(self.description(), usize::MAX)
        ))
    }

    /// The cases that failed, crashed or were cancelled.
    pub(super) fn troubled_cases(&self) -> impl Iterator<Item = usize> {
        (0..self.fates.len()).filter(|&case| self.fates[case].is_trouble())
    }

    pub(super) fn tally(&self) -> String {
        tally(&self.fates)
    }

    pub(super) fn pairs_reached(&self) -> Option<Reached> {
        let table = self.pairs.as_ref()?;
        let feasible = table.statuses.len() - table.count(Status::Forbidden);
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

    /// A `cause:` or `suspect:` line and those below it, as the test run printed them.
    pub(super) fn finding_text(&self, finding: &Finding) -> String {
        text::finding(self.description(), &self.record.path, &self.record.command, finding)
    }

    pub(super) fn rerun(&self, case: Option<usize>) -> String {
        text::rerun_command(self.description(), &self.record.path, &self.record.command, case)
    }

    pub(super) fn failure(&self, case: usize) -> Option<&Failure> {
        match self.record.outcome(case)? {
            Outcome::Failed(failure) | Outcome::FailedAsKnown(failure) => Some(failure),
            _ => None,
        }
    }

    pub(super) fn skip_reason(&self, case: usize) -> Option<&str> {
        match self.record.outcome(case)? {
            Outcome::Skipped(reason) => Some(reason),
            _ => None,
        }
    }

    /// `case 7 failed: case_07_…`.
    pub(super) fn case_title(&self, case: usize) -> String {
        let name = plain(&self.description().case_names[case]);
        format!("case {} {}: {name}", case + 1, self.fates[case].words())
    }

    /// A case's values, its failure and the command that runs it again.
    pub(super) fn case_text(&self, case: usize) -> String {
        let shown = self.record.cases[case].as_ref().map_or(&[][..], |record| &record.shown);
        let mut lines =
            text::values(self.description(), &self.description().plan.cases[case].row, shown);
        if let Some(failure) = self.failure(case) {
            let message = format!("{}: {}", failure.place, failure.message);
            for line in message.trim_end().lines() {
                lines += &format!("  | {}\n", plain(line));
            }
        }
        lines + &format!("  rerun:  {}\n", self.rerun(Some(case)))
    }
}
