//! Has the core's search run more rows of the command, and puts its answer into findings.

use std::time::{Duration, Instant};

use pairwise_core::causes::{self, CaseOutcome, Question};
use pairwise_core::executor::{self, Allowance, Executor, Run, Sharing};
use pairwise_core::{Row, Scale};
use pairwise_report::finding::{Advice, Doubt, Finding};
use pairwise_report::outcome::{Failure, Outcome};
use pairwise_report::record::SuiteRecord;

use super::pool::Pool;
use super::template::Template;
use crate::pict::{self, Parameters};
use crate::progress::ProgressLine;
use crate::text::counted;

/// Commands are not as harmless as test bodies, so even quick ones do not run without end.
const MOST_RUNS: usize = 5000;

pub(super) struct ExtraRuns<'a> {
    pool: &'a Pool<'a>,
    jobs: usize,
    budget: Duration,
    started: Instant,
    /// How many rows have run, the cases among them, and how long they took in all.
    runs: usize,
    spent: Duration,
    extra: usize,
    kinds: Vec<Failure>,
    /// Each row that failed, with its kind of failure.
    failed: Vec<(Row, usize, Failure)>,
    line: ProgressLine,
}

impl<'a> ExtraRuns<'a> {
    pub(super) fn new(pool: &'a Pool<'a>, jobs: usize, budget: Duration) -> Self {
        let (started, line) = (Instant::now(), ProgressLine::new());
        let (kinds, failed, spent) = (Vec::new(), Vec::new(), Duration::ZERO);
        Self { pool, jobs, budget, started, runs: 0, spent, extra: 0, kinds, failed, line }
    }

    pub(super) fn findings(
        mut self,
        record: &SuiteRecord,
        template: &Template<'_>,
        parameters: &Parameters<'_>,
    ) -> Vec<Finding> {
        let suite = &record.description;
        let mut cases = Vec::new();
        for (case, run) in suite.plan.cases.iter().zip(&record.cases) {
            let outcome = Some(self.note(&case.row, &run.outcome, run.time));
            cases.push(CaseOutcome { row: case.row.clone(), outcome, explain: true });
        }
        let scales: Vec<Scale> = suite.parameters.iter().map(|each| each.scale.clone()).collect();
        let question =
            Question { model: &suite.plan.model, scales: &scales, cases: &cases, known: &[] };
        let refusal = match self.budget.is_zero() {
            true => Doubt::SwitchedOff,
            false => Doubt::Worded("out of time or runs; `--time` allows more time".to_owned()),
        };
        let mut findings = Vec::new();
        for found in causes::find(&question, &mut self).unwrap_or_default() {
            let alike = || self.failed.iter().filter(|(_, kind, _)| *kind == found.failure);
            let is_example = |row: &Row| match (found.cases.first(), &found.formula) {
                (Some(&case), _) => cases[case].row == *row,
                (None, formula) => formula.as_ref().is_some_and(|formula| formula.contains(row)),
            };
            let example = alike().find(|(row, ..)| is_example(row)).or(alike().next());
            let Some((row, _, failure)) = example else { continue };
            let mut finding = Finding::new(found, Some(row), failure.clone(), refusal.clone());
            let cause = finding.cause().filter(|cause| !cause.parameters().is_empty());
            let accept = cause.map(|cause| pict::rule_against(parameters, &cause.condition()));
            finding.advice = Some(Advice { notes: Vec::new(), rerun: template.line(row), accept });
            findings.push(finding);
        }
        findings
    }

    fn note(&mut self, row: &Row, outcome: &Outcome, time: Duration) -> executor::Outcome {
        (self.runs, self.spent) = (self.runs + 1, self.spent + time);
        let Some(failure) = outcome.failure() else { return executor::Outcome::Passed };
        let kind = failure.kind(&mut self.kinds);
        self.failed.push((row.clone(), kind, failure.clone()));
        executor::Outcome::Failed(kind)
    }
}

impl Executor for ExtraRuns<'_> {
    fn run(&mut self, rows: &[Row], sharing: Sharing) -> Vec<Run> {
        let rows = &rows[..rows.len().min(MOST_RUNS - self.extra)];
        let jobs = if sharing == Sharing::Any { self.jobs } else { 1 };
        let mut records = vec![None; rows.len()];
        self.pool.run(rows, jobs, self.started.checked_add(self.budget), &mut |index, record| {
            records[index] = Some(record);
            self.extra += 1;
            self.line.say(|| format!("looking for causes: {}", counted(self.extra, "extra run")));
        });
        let ended = rows.iter().zip(records.into_iter().map_while(|record| record));
        ended.map(|(row, record)| self.note(row, &record.outcome, record.time).into()).collect()
    }

    fn allowance(&self) -> Allowance {
        let left = self.budget.saturating_sub(self.started.elapsed());
        let alone = (left.div_duration_f64(self.spent) * self.runs as f64) as usize;
        let most = MOST_RUNS - self.extra;
        Allowance { rows: alone.saturating_mul(self.jobs).min(most), processes: alone.min(most) }
    }
}
