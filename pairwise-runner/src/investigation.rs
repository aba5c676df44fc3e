//! Hands a suite's outcomes to the core's diagnosis, and runs the rows that it asks for.

use std::time::{Duration, Instant};

use pairwise_core::diagnosis::{self, Case, Cause, Diagnosis, Doubt, Verdict};
use pairwise_core::{Combination, Row};

use crate::extra::ExtraRuns;
use crate::launch::Launch;
use crate::record::{CaseRecord, Failure, Finding, Outcome};
use crate::suite::Suite;
use crate::text::doubt;

/// Extra runs may take this long, or as long as the suite's cases took.
const SHORTEST_BUDGET: Duration = Duration::from_secs(5);

/// Explains the cases that failed in this process, and records the findings.
/// `obstacle` says why there can be no extra runs.
pub(crate) fn investigate(
    suite: &'static Suite,
    own: &[Option<CaseRecord>],
    obstacle: Option<&str>,
) -> Vec<Finding> {
    let evidence = Evidence::gather(suite, own);
    let Evidence { cases, indices, known, failures, total, slowest } = evidence;
    let Some(first) = cases.iter().position(|case| case.explain) else { return Vec::new() };
    let host = indices.get(first).or(indices.first()).copied().unwrap_or(0);

    let mut extras = Extras::new(suite, host, total, slowest, failures);
    if let Some(obstacle) = obstacle {
        extras.refusal = Some(obstacle.to_owned());
    }
    let model = &suite.description().plan.model;
    let diagnosis = diagnosis::diagnose(model, &cases, &known, &mut |row, _| extras.run(row));
    let findings = extras.findings(diagnosis.unwrap_or_default(), &indices, own);
    for finding in &findings {
        suite.log().finding(finding);
    }
    findings
}

/// The failures that are alike have one number: their place in this list.
#[derive(Default)]
struct Failures(Vec<Failure>);

impl Failures {
    fn number(&mut self, failure: &Failure) -> usize {
        self.0.iter().position(|seen| seen.place == failure.place).unwrap_or_else(|| {
            self.0.push(failure.clone());
            self.0.len() - 1
        })
    }

    fn verdict(&mut self, outcome: &Outcome) -> Verdict {
        match outcome {
            Outcome::Passed => Verdict::Passed,
            Outcome::Failed(failure) => Verdict::Failed(self.number(failure)),
            _ => Verdict::Inconclusive,
        }
    }
}

/// What this process saw, and what the run's other processes have recorded.
#[derive(Default)]
struct Evidence {
    /// The plan without its known failures, which break its rules, then the rows beyond it.
    cases: Vec<Case>,
    /// The index in the suite of each of the plan's `cases`.
    indices: Vec<usize>,
    known: Vec<Cause>,
    failures: Failures,
    total: Duration,
    slowest: Duration,
}

impl Evidence {
    fn gather(suite: &Suite, own: &[Option<CaseRecord>]) -> Self {
        let mut evidence = Evidence::default();
        let recorded = Launch::get().shared_run().and_then(|_| suite.log().read());
        for (index, planned) in suite.description().plan.cases.iter().enumerate() {
            if planned.known_failure.is_some() {
                continue;
            }
            let other = recorded.as_ref().and_then(|run| run.cases.get(index)?.as_ref());
            let record = own[index].as_ref().or(other);
            let mut verdict = None;
            if let Some(record) = record.filter(|record| record.outcome != Outcome::Unfinished) {
                verdict = Some(evidence.failures.verdict(&record.outcome));
                evidence.total += record.time;
                evidence.slowest = evidence.slowest.max(record.time);
            }
            let explain = own[index].is_some() && matches!(verdict, Some(Verdict::Failed(_)));
            evidence.cases.push(Case { row: planned.row.clone(), verdict, explain });
            evidence.indices.push(index);
        }
        let beyond = crate::lock(&suite.beyond);
        for row in &beyond.passed {
            evidence.add(row, Verdict::Passed);
        }
        for (row, failure) in &beyond.failed {
            let verdict = Verdict::Failed(evidence.failures.number(failure));
            evidence.add(row, verdict);
        }
        for mut finding in recorded.map(|run| run.conclusions()).unwrap_or_default() {
            if finding.doubt.is_none() {
                evidence.known.push(Cause {
                    combination: finding.combinations.remove(0),
                    failure: evidence.failures.number(&finding.failure),
                    cases: Vec::new(),
                    runs: finding.runs,
                    indifferent: finding.indifferent,
                    tied: finding.tied,
                });
            }
        }
        evidence
    }

    /// Takes in a row that an exploration ran, unless it is a case that says as much already.
    fn add(&mut self, row: &Row, verdict: Verdict) {
        let explain = verdict != Verdict::Passed;
        let case = Case { row: row.clone(), verdict: Some(verdict), explain };
        match self.cases[..self.indices.len()].iter_mut().find(|planned| planned.row == *row) {
            Some(planned) if explain || planned.verdict.is_none() => *planned = case,
            Some(_) => {}
            None => self.cases.push(case),
        }
    }
}

/// Extra runs within a time budget.
struct Extras {
    suite: &'static Suite,
    host: usize,
    runs: Option<ExtraRuns>,
    started: Instant,
    budget: Duration,
    /// A run that takes longer is taken to hang.
    patience: Duration,
    failures: Failures,
    /// The extra runs that failed.
    failed: Vec<(Row, Failure)>,
    /// Why there are no more runs.
    refusal: Option<String>,
}

impl Extras {
    fn new(
        suite: &'static Suite,
        host: usize,
        total: Duration,
        slowest: Duration,
        failures: Failures,
    ) -> Self {
        let setting = Launch::get().variable("PAIRWISE_DIAGNOSE");
        let (budget, refusal) = match budget(setting.as_deref(), total) {
            _ if !suite.description().diagnose => {
                (Duration::ZERO, Some(doubt::SWITCHED_OFF.into()))
            }
            Ok(budget) => (budget, None),
            Err(refusal) => (Duration::ZERO, Some(refusal)),
        };
        let patience = (budget / 10).max(slowest * 10).max(Duration::from_millis(500));
        Extras {
            suite,
            host,
            runs: None,
            started: Instant::now(),
            budget,
            patience,
            failures,
            failed: Vec::new(),
            refusal,
        }
    }

    fn run(&mut self, row: &[usize]) -> Option<Verdict> {
        if self.refusal.is_some() {
            return None;
        }
        match self.try_run(row) {
            Ok(outcome) => {
                if let Outcome::Failed(failure) = &outcome {
                    self.failed.push((row.to_vec(), failure.clone()));
                }
                return Some(self.failures.verdict(&outcome));
            }
            Err(refusal) => self.refusal = Some(refusal.to_owned()),
        }
        None
    }

    fn try_run(&mut self, row: &[usize]) -> Result<Outcome, &'static str> {
        let left = self.budget.checked_sub(self.started.elapsed()).ok_or(doubt::OUT_OF_TIME)?;
        if self.runs.is_none() {
            self.runs = ExtraRuns::new(self.suite, self.host);
        }
        let runs = self.runs.as_ref().ok_or(doubt::NO_SCRATCH)?;
        match runs.run(row, left.min(self.patience)).ok_or(doubt::NOT_STARTED)? {
            Outcome::Unfinished if left <= self.patience => Err(doubt::OUT_OF_TIME),
            outcome => Ok(outcome),
        }
    }

    fn findings(
        &self,
        found: Diagnosis,
        indices: &[usize],
        own: &[Option<CaseRecord>],
    ) -> Vec<Finding> {
        let finding = |doubt: Option<&str>,
                       combinations: Vec<Combination>,
                       failure: usize,
                       mut cases: Vec<usize>| {
            cases.retain(|&case| case < indices.len());
            for case in &mut cases {
                *case = indices[*case];
            }
            // Failures that are alike differ in their messages: show one that has this finding.
            let mut failure = &self.failures.0[failure];
            if let Some(Some(case)) = cases.first().map(|&case| &own[case])
                && let Outcome::Failed(shown) = &case.outcome
                && shown.place == failure.place
            {
                failure = shown;
            } else if let Some(cells) = combinations.first() {
                let alike = |(row, other): &&(Row, Failure)| {
                    other.place == failure.place && diagnosis::holds(row, cells)
                };
                failure = self.failed.iter().find(alike).map_or(failure, |run| &run.1);
            }
            let (doubt, failure) = (doubt.map(String::from), failure.clone());
            let (indifferent, tied) = (Vec::new(), Vec::new());
            Finding { doubt, combinations, failure, cases, runs: 0, indifferent, tied }
        };
        let mut findings = Vec::new();
        for Cause { combination, failure, cases, runs, indifferent, tied } in found.causes {
            let cause = finding(None, vec![combination], failure, cases);
            findings.push(Finding { runs, indifferent, tied, ..cause });
        }
        for suspect in found.suspects {
            let doubt = match suspect.doubt {
                Doubt::Refused => self.refusal.as_deref().unwrap_or(doubt::OUT_OF_TIME),
                Doubt::NotReproducible => doubt::NOT_REPRODUCIBLE,
                Doubt::NoControl => doubt::NO_CONTROL,
                Doubt::OutsidePlan => doubt::OUTSIDE_PLAN,
                Doubt::Unsettled => doubt::UNSETTLED,
            };
            findings.push(finding(
                Some(doubt),
                suspect.combinations,
                suspect.failure,
                suspect.cases,
            ));
        }
        findings
    }
}

/// The time that `PAIRWISE_DIAGNOSE` allows a suite whose cases took `total`, or why it allows none.
fn budget(setting: Option<&str>, total: Duration) -> Result<Duration, String> {
    let Some(setting) = setting.map(str::trim) else { return Ok(total.max(SHORTEST_BUDGET)) };
    let seconds =
        if setting.eq_ignore_ascii_case("off") { Some(0.0) } else { setting.parse().ok() };
    match seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
        Some(Duration::ZERO) => Err(doubt::SWITCHED_OFF.to_owned()),
        Some(budget) => Ok(budget),
        None => Err(format!(
            "no extra runs: PAIRWISE_DIAGNOSE is {setting:?}, but must be `off` or a number of seconds"
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_follows_the_variable_and_the_suite() {
        let seconds = Duration::from_secs;
        assert_eq!(budget(None, seconds(1)), Ok(seconds(5)));
        assert_eq!(budget(None, seconds(60)), Ok(seconds(60)));
        assert_eq!(budget(Some(" 0.5"), seconds(60)), Ok(Duration::from_millis(500)));
        for off in ["off", "OFF", "0"] {
            assert_eq!(budget(Some(off), seconds(1)), Err(doubt::SWITCHED_OFF.to_owned()));
        }
        for wrong in ["soon", "-1", "NaN", "1e400"] {
            assert!(budget(Some(wrong), seconds(1)).unwrap_err().contains("number of seconds"));
        }
    }
}
