//! Hands a suite's outcomes to the core's search for causes, and puts its answer into findings.

use std::time::Duration;

use pairwise_core::causes::{self, Question};
use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_core::executor::{self, Executor, Sharing};
use pairwise_core::{Checker, Combination, Model, Row, has_any_value};
use pairwise_report::finding::{Doubt, Finding, Standing};
use pairwise_report::outcome::{Failure, Outcome};
use pairwise_report::record::SuiteRecord;
use pairwise_report::{conclusions, text};

use crate::extra::executor::ExtraRuns;
use crate::extra::pool::Pool;
use crate::launch::process::Binary;

/// What to explain, and with which means.
pub struct Diagnosis<'a> {
    /// All that is known of the run. Extra runs keep to the values of its selected cases, and its
    /// causes are not searched for again.
    pub record: &'a SuiteRecord,
    /// Whether each case needs explaining, if it failed or did not finish.
    pub explain: &'a [bool],
    /// The rows that an exploration ran. One that failed needs explaining too.
    pub explored: &'a [(Row, Outcome)],
    /// The suite's binary.
    pub binary: &'a Binary,
    /// How long extra runs may take, or why there can be none.
    pub budget: Result<Duration, Doubt>,
    /// How many rows may run at once.
    pub processes: usize,
}

/// Finds causes and suspects. `progress` is told now and then how many extra runs there have been.
pub fn diagnose(job: &Diagnosis<'_>, progress: &mut dyn FnMut(usize)) -> Vec<Finding> {
    let (suite, plan) = (&job.record.description, &job.record.description.plan);
    let mut left_out = plan.left_out(&job.record.selected);
    let mut model = plan.runnable(&left_out);
    let is_alone = job.record.selected.iter().count_where(|&&is_selected| is_selected) == 1;
    let budget = match &job.budget {
        _ if !suite.diagnose => Err(Doubt::SwitchedOff),
        Ok(_) | Err(Doubt::NoQuietMoment)
            if !left_out.is_empty() && (is_alone || Checker::new(&model).is_err()) =>
        {
            Err(Doubt::LoneCase)
        }
        budget => budget.clone(),
    };
    if budget.is_err() {
        (model, left_out) = (plan.runnable(&[]), Vec::new());
    }
    let mut indices = plan.ordinary_cases().iter().map_to_vec(|case| case.0);
    indices.keep_where(|&index| !has_any_value(&plan.cases[index].row, &left_out));
    // No cause speaks for an invalid value that it does not name.
    left_out.keep_where(|&(parameter, value)| !model.parameters[parameter][value].invalid);

    let pool = Pool::new(job.binary, job.record, job.processes);
    let mut diagnoser =
        Diagnoser { job, runs: ExtraRuns::new(pool, budget, progress), left_out, indices };
    let cases = diagnoser.cases();
    if !cases.iter().any(|case| case.explain) {
        return Vec::new();
    }
    let mut earlier = conclusions(job.record);
    earlier.keep_where(|cause| cause.left_out.len() <= diagnoser.left_out.len());
    let known = earlier.iter().filter_map(|cause| diagnoser.known(cause)).collect_vec();
    let scales = suite.parameters.iter().map_to_vec(|each| each.scale.clone());
    let question = Question { model: &model, scales: &scales, cases: &cases, known: &known };

    let mut findings = Vec::new();
    let answer = causes::find(&question, &mut diagnoser.runs).unwrap_or_default();
    let mut proven = Vec::new();
    for found in &answer {
        if let causes::Standing::Cause(_) = found.standing {
            proven.push_all(found.formula.clone());
        }
    }
    for found in answer {
        let is_known =
            |cause: &&Finding| cause.cause().is_some() && cause.cause() == found.formula.as_ref();
        let (known, finding) =
            (earlier.iter().find(is_known), diagnoser.finding(found, &cases, &model, &proven));
        match known.filter(|known| known.failure.place == finding.failure.place) {
            Some(_) if finding.cases.is_empty() => {}
            Some(known) => findings.push(Finding {
                cases: finding.cases,
                failure: finding.failure,
                ..known.clone()
            }),
            None => findings.push(finding),
        }
    }
    findings
}

struct Diagnoser<'a> {
    job: &'a Diagnosis<'a>,
    runs: ExtraRuns<'a>,
    /// The valid values that the run did not select.
    left_out: Combination,
    /// The index in the suite of each case that the core is told of. Explored rows follow those.
    indices: Vec<usize>,
}

impl Diagnoser<'_> {
    fn cases(&mut self) -> Vec<causes::CaseOutcome> {
        let Diagnosis { record, explain, explored, .. } = self.job;
        let mut cases = Vec::new();
        for index in self.indices.clone() {
            let row = record.description.plan.cases[index].row.clone();
            let outcome = match record.outcome(index) {
                Outcome::Unfinished if explain[index] => self.run_alone(&row),
                Outcome::Unfinished | Outcome::Ignored | Outcome::NotRun => None,
                outcome => Some(self.runs.number(outcome)),
            };
            let explain = explain[index] && matches!(outcome, Some(executor::Outcome::Failed(_)));
            cases.push(causes::CaseOutcome { row, outcome, explain });
        }
        for (row, outcome) in *explored {
            self.runs.hangs_fail |= outcome.failure().is_some_and(Failure::is_hang);
            let (explain, outcome) = (outcome.is_trouble(), Some(self.runs.number(outcome)));
            let case = causes::CaseOutcome { row: row.clone(), outcome, explain };
            match cases[..self.indices.len()].iter_mut().find(|planned| planned.row == *row) {
                Some(planned) if explain || planned.outcome.is_none() => *planned = case,
                Some(_) => {}
                None => cases.push(case),
            }
        }
        cases
    }

    /// A case that did not finish may have crashed, hung, or only been running when another did.
    fn run_alone(&mut self, row: &Row) -> Option<executor::Outcome> {
        let hangs_failed = std::mem::replace(&mut self.runs.hangs_fail, true);
        let run = self.runs.run(std::slice::from_ref(row), Sharing::NewProcess).pop();
        self.runs.hangs_fail = hangs_failed || self.runs.failures.iter().any(Failure::is_hang);
        Some(run?.outcome)
    }

    fn known(&mut self, cause: &Finding) -> Option<causes::Finding> {
        let Standing::Cause(Some(evidence)) = cause.standing else { return None };
        let executor::Outcome::Failed(failure) =
            self.runs.number(&Outcome::Failed(cause.failure.clone()))
        else {
            return None;
        };
        Some(causes::Finding {
            formula: cause.cause().cloned(),
            alternatives: Vec::new(),
            failure,
            cases: Vec::new(),
            tied: cause.tied.clone(),
            extra_runs: cause.extra_runs,
            standing: causes::Standing::Cause(evidence),
        })
    }

    fn finding(
        &self,
        mut found: causes::Finding,
        cases: &[causes::CaseOutcome],
        model: &Model,
        proven: &[causes::Formula],
    ) -> Finding {
        let is_cause = matches!(found.standing, causes::Standing::Cause(_));
        let mut failures = self.failures_of(&found, cases);
        let (tied, mut indifferent) = (&mut found.tied, Vec::new());
        if let Some(cause) = found.formula.as_mut().filter(|_| is_cause) {
            let named = cause.parameters();
            for (parameter, values) in model.parameters.iter().enumerate() {
                let mut tried = (0..values.len()).filter_to_vec(|&at| !values[at].invalid);
                let listed = tried.len();
                tried.keep_where(|&value| !self.left_out.contains(&(parameter, value)));
                match tried[..] {
                    // The run's filter fixed this value, so no run can tell whether it matters.
                    [only] if listed > 1 && !values[only].absent => {
                        *cause = cause.clone().and_values(&[(parameter, only)]);
                        tied.keep_where(|tie| tie.0 != parameter);
                    }
                    _ if named.contains(&parameter)
                        || tied.iter().any(|tie| tie.0 == parameter) => {}
                    [_, _, ..] if !named.is_empty() => indifferent.push(parameter),
                    _ => {}
                }
            }
        }
        // A row that two causes have may show either's message, so a known failure's case avoids it.
        let has_one_cause = |row: &Row| proven.iter().count_where(|it| it.contains(row)) <= 1;
        if failures.iter().any(|failed| has_one_cause(failed.0)) {
            failures.keep_where(|failed| has_one_cause(failed.0));
        }
        let messages = failures.iter().map_to_vec(|failed| &*failed.1.message);
        let (row, failure) = match failures.first() {
            Some(&(row, failure)) => (Some(&row[..]), failure),
            None => (None, &self.runs.failures[found.failure]),
        };
        let refusal = self.runs.refusal.clone().unwrap_or(Doubt::OutOfTime);
        Finding {
            expected: is_cause.then(|| text::common_text(&messages)).flatten(),
            cases: found
                .cases
                .iter()
                .filter_map(|&case| self.indices.get(case).copied())
                .collect_vec(),
            indifferent,
            left_out: self.left_out.clone(),
            ..Finding::new(found, row, failure.clone(), refusal)
        }
    }

    /// The rows behind a finding and how they failed, with those that the user saw first.
    fn failures_of<'s>(
        &'s self,
        found: &causes::Finding,
        cases: &'s [causes::CaseOutcome],
    ) -> Vec<(&'s Row, &'s Failure)> {
        let (place, mut failed) = (&self.runs.failures[found.failure].place, Vec::new());
        let mut add = |row: &'s Row, outcome: &'s Outcome| {
            if let Some(failure) = outcome.failure()
                && failure.place == *place
            {
                failed.push((row, failure));
            }
        };
        for &case in &found.cases {
            if let Some(&index) = self.indices.get(case) {
                add(&cases[case].row, self.job.record.outcome(index));
            }
        }
        let has = |row: &Row| found.formula.as_ref().is_some_and(|formula| formula.contains(row));
        for (row, outcome) in self.job.explored {
            if has(row) {
                add(row, outcome);
            }
        }
        for (row, reply) in &self.runs.log {
            if has(row) {
                add(row, &reply.record.outcome);
            }
        }
        failed
    }
}
