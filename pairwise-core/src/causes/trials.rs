//! Runs rows, and decides which outcomes to believe.
//!
//! A pass is believed for good, since no cause may cover a row that can pass. A failure may be
//! chance, or the doing of other rows. So when a row ends differently than before, rows share less
//! from then on, and where that does not help, each failure has to repeat itself.

use super::finding::{CaseOutcome, Doubt};
use super::table::OutcomeTable;
use crate::collect::{IteratorExt, VecExt};
use crate::executor::{Executor, Outcome, Sharing};
use crate::{Model, Row};

/// With fewer new processes left than this, they are kept for what cannot do without them.
const FEW_PROCESSES: usize = 8;
/// So many failures in a row at the end of a batch may be a process that has gone bad.
const LONG_STREAK: usize = 16;
/// How often a row must end the same way in processes of its own for that to be no chance.
const PERSISTENCE: usize = 48;

/// What the extra runs of one row gave.
#[derive(Clone, Copy, Default)]
pub(super) struct History {
    pub(super) failed_runs: usize,
    /// The first failure that it gave, whether that is believed or not.
    pub(super) failure: Option<usize>,
    /// Whether it failed in a new process before any other row had.
    pub(super) failed_afresh: bool,
    /// How many runs have given the believed outcome.
    times_seen: usize,
}

/// A row that ended otherwise than it was believed to.
#[derive(Clone, Copy)]
struct Conflict {
    row: usize,
    before: Outcome,
    after: Outcome,
}

pub(super) struct Trials<'a> {
    pub(super) table: OutcomeTable<'a>,
    pub(super) histories: Vec<History>,
    /// The table's first rows are the plan's. These are their outcomes as cases.
    pub(super) plan: Vec<Option<Outcome>>,
    pub(super) runs: usize,
    /// Why nothing more runs, once that is so.
    pub(super) end: Option<Doubt>,
    /// How often an outcome that was believed has been given up.
    pub(super) revisions: usize,
    /// How many runs a failure needs. More than one means that outcomes vary by chance.
    pub(super) repeats: usize,
    /// The failures that a row gave which also passed, or which took another's place for good.
    pub(super) spurious: Vec<usize>,
    executor: &'a mut dyn Executor,
    sharing: Sharing,
    /// Whether each row needs a process of its own.
    isolates: bool,
    /// The failures that have been checked in a new process.
    checked: Vec<usize>,
    conflicts: Vec<Conflict>,
    inquests: usize,
    /// Whether any extra run has passed.
    has_passed: bool,
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        model: &'a Model,
        cases: &[CaseOutcome],
        executor: &'a mut dyn Executor,
    ) -> Self {
        let mut table = OutcomeTable::new(model);
        for case in cases {
            let row = table.index_of(case.row.clone());
            if case.outcome == Some(Outcome::Passed)
                || table.outcomes[row].is_none_or(|o| o == Outcome::Inconclusive)
            {
                table.outcomes[row] = case.outcome;
            }
        }
        let history = |outcome: &Option<Outcome>| History {
            failure: failure_of(*outcome),
            ..History::default()
        };
        Self {
            histories: table.outcomes.iter().map_to_vec(history),
            plan: table.outcomes.clone(),
            table,
            runs: 0,
            end: None,
            revisions: 0,
            repeats: 1,
            spurious: Vec::new(),
            executor,
            sharing: Sharing::Any,
            isolates: false,
            checked: Vec::new(),
            conflicts: Vec::new(),
            inquests: 0,
            has_passed: false,
        }
    }

    /// How many new rows can still run, leaving enough to confirm so many causes.
    pub(super) fn spare(&self, causes: usize) -> usize {
        let allowance = self.executor.allowance();
        let (rows, processes) = (allowance.rows.min(1 << 24), allowance.processes.min(1 << 24));
        let (total, per_process) = (self.runs + rows, (rows / processes.max(1)).max(1));
        let reserve = match self.repeats {
            1 => (total / 6).min(total / 32 + (causes + 1) * (12 + per_process)),
            _ => total / 3,
        };
        let failing = self.table.failed().count() as f64 / self.table.rows.len() as f64;
        let failure_cost =
            self.repeats * if self.sharing == Sharing::NewAfterFailure { per_process } else { 1 };
        let cost = 1.0 + failing * (failure_cost - 1) as f64;
        let spare = rows.saturating_sub(reserve) / if self.isolates { per_process } else { 1 };
        if self.end.is_some() { 0 } else { (spare as f64 / cost) as usize }
    }

    /// The indices of `rows`. Each new one gets a place in the table, and a history.
    pub(super) fn indices_of(&mut self, rows: Vec<Row>) -> Vec<usize> {
        let indices = rows.into_iter().map_to_vec(|row| self.table.index_of(row));
        self.histories.resize(self.table.rows.len(), History::default());
        indices
    }

    /// The indices of those `rows` that have not run, each once.
    pub(super) fn unrun(&mut self, rows: Vec<Row>) -> Vec<usize> {
        let mut unrun = self.indices_of(rows);
        let mut is_listed = vec![false; self.table.rows.len()];
        unrun.keep_where(|&row| {
            self.table.outcomes[row].is_none() && !std::mem::replace(&mut is_listed[row], true)
        });
        unrun
    }

    /// Checks that extra runs agree with the cases: one of each failure, and then one that passed.
    pub(super) fn begin(&mut self) {
        let mut batch = Vec::new();
        for row in 0..self.plan.len() {
            // A later failure may be due to an earlier one, so it runs before that.
            if let Some(failure) = failure_of(self.plan[row]).filter(|f| !self.checked.contains(f))
            {
                self.checked.push(failure);
                batch.insert(0, row);
            }
        }
        batch.append(&mut self.table.passed().first(1));
        self.execute(&batch, Sharing::NewProcess);
        self.resolve();
    }

    /// Runs rows that have not run. Their outcomes are then in the table, unless they are in doubt.
    pub(super) fn run(&mut self, rows: &[usize]) {
        if rows.is_empty() {
            return;
        }
        let mut batch = rows.to_vec();
        let control = self.table.passed().first(1);
        let has_tail = self.sharing == Sharing::NewProcess
            && !self.isolates
            && !control.is_empty()
            && rows.len() > 1;
        batch.push_all(control.repeat(if has_tail { 6 } else { 0 }));
        let outcomes = self.execute(&batch, self.sharing);
        let failing_tail =
            outcomes.iter().rev().take_while(|o| matches!(o, Outcome::Failed(_))).count();
        if self.sharing == Sharing::NewProcess
            && !self.isolates
            && failing_tail >= if has_tail { 6 } else { LONG_STREAK }
        {
            self.share_less(Sharing::NewAfterFailure);
        } else if self.sharing == Sharing::Any && failing_tail >= LONG_STREAK {
            let (row, sharing) =
                control.first().map_or((rows[outcomes.len() - 1], Sharing::NewProcess), |&row| {
                    (row, Sharing::Any)
                });
            self.execute(&[row], sharing);
        }
        for (&row, &outcome) in rows.iter().zip(&outcomes) {
            if let Outcome::Failed(failure) = outcome
                && !self.checked.contains(&failure)
            {
                self.checked.push(failure);
                if self.has_processes() {
                    self.execute(&[row], Sharing::NewProcess);
                }
            }
        }
        self.resolve();
    }

    /// Whether, in a new process, rows that passed do so again and rows that failed do too. Where
    /// new processes are dear, one is not spent on a cause that `failed_afresh` already.
    pub(super) fn confirm(
        &mut self,
        passing: &[usize],
        failing: &[usize],
        failed_afresh: bool,
    ) -> bool {
        let (revisions, is_noisy) = (self.revisions, self.repeats > 1);
        let sharing = match self.sharing {
            Sharing::Any if !failed_afresh || self.has_processes() => Sharing::NewProcess,
            sharing => sharing,
        };
        let (passing, failing) =
            (passing.repeat(self.repeats.min(4)), failing.repeat(self.repeats.min(8)));
        let batch = [&passing[..], &failing].concat();
        let outcomes = self.execute(&batch, sharing);
        let agreed = self.conflicts.is_empty();
        self.resolve();
        let agrees =
            |index: usize| outcomes.get(index).copied() == self.table.outcomes[batch[index]];
        outcomes.len() == batch.len()
            && (agreed || is_noisy)
            && self.revisions == revisions
            && (passing.is_empty() || (0..passing.len()).any(agrees))
            && (passing.len()..batch.len()).any(agrees)
    }

    fn has_processes(&self) -> bool {
        self.executor.allowance().processes >= FEW_PROCESSES
    }

    fn execute(&mut self, batch: &[usize], sharing: Sharing) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        let sharing = if self.isolates { Sharing::NewProcess } else { sharing };
        for part in batch.chunks(if self.isolates { 1 } else { usize::MAX }) {
            if self.end.is_some() {
                break;
            }
            let rows = part.iter().map_to_vec(|&row| self.table.rows[row].clone());
            let runs = self.executor.run(&rows, sharing);
            if runs.len() < rows.len() {
                self.end = Some(Doubt::OutOfRuns);
            }
            let mut is_fresh = sharing != Sharing::Any;
            for (&row, run) in part.iter().zip(&runs) {
                if let Outcome::Failed(failure) = run.outcome {
                    let history = &mut self.histories[row];
                    history.failed_runs += 1;
                    history.failure.get_or_insert(failure);
                    history.failed_afresh |= is_fresh;
                    is_fresh = sharing == Sharing::NewAfterFailure;
                }
                self.has_passed |= run.outcome == Outcome::Passed;
                self.record(row, run.outcome);
                outcomes.push(run.outcome);
            }
        }
        self.runs += outcomes.len();
        outcomes
    }

    fn record(&mut self, row: usize, after: Outcome) {
        let before = match self.table.outcomes[row] {
            None | Some(Outcome::Inconclusive) => {
                (self.table.outcomes[row], self.histories[row].times_seen) = (Some(after), 1);
                return;
            }
            Some(before) => before,
        };
        let is_replaced = match (before, after) {
            (_, Outcome::Inconclusive) => return,
            _ if before == after => return self.histories[row].times_seen += 1,
            (Outcome::Failed(old), Outcome::Failed(new)) => {
                self.spurious.contains(&old) && !self.spurious.contains(&new)
            }
            _ => {
                let failure = failure_of(Some(before)).or(failure_of(Some(after)));
                self.spurious.push_all(failure.filter(|failure| !self.spurious.contains(failure)));
                after == Outcome::Passed
            }
        };
        self.conflicts.push(Conflict { row, before, after });
        if is_replaced {
            // The longer that a false failure lasted, the longer the others must.
            if self.repeats > 1 {
                self.repeats = self.repeats.max(self.histories[row].times_seen * 3 / 2 + 2);
            }
            (self.table.outcomes[row], self.histories[row].times_seen) = (Some(after), 1);
            self.revisions += 1;
        }
    }

    /// Acts on the conflicts so far, and has failures repeat themselves if they need to.
    fn resolve(&mut self) {
        let conflicts = std::mem::take(&mut self.conflicts);
        if !conflicts.is_empty() {
            if self.sharing == Sharing::Any {
                self.share_less(Sharing::NewProcess);
                let cases =
                    self.table.failed().first(self.executor.allowance().processes.min(256) / 4);
                self.execute(&cases, Sharing::NewAfterFailure);
            } else if self.sharing == Sharing::NewProcess
                || conflicts.iter().any(|conflict| conflict.before != Outcome::Passed)
            {
                self.repeats = self.repeats.max(2);
            }
            let is_telling = |conflict: &&Conflict| {
                conflict.after != Outcome::Passed
                    && failure_of(Some(conflict.before)).is_none_or(|f| !self.spurious.contains(&f))
            };
            self.inquest(*conflicts.iter().find(is_telling).unwrap_or(&conflicts[0]));
        }
        while self.repeats > 1 && self.end.is_none() {
            let mut unsure = self.table.failed().list();
            unsure.keep_where(|&row| self.histories[row].times_seen < self.repeats);
            if unsure.is_empty() {
                break;
            }
            // A run that gives another failure, or none, counts too, so that this comes to an end.
            for (&row, outcome) in unsure.iter().zip(self.execute(&unsure, self.sharing)) {
                self.histories[row].times_seen +=
                    usize::from(self.table.outcomes[row] != Some(outcome));
            }
        }
        self.conflicts.clear();
    }

    /// Forgets the failures of the extra runs so far, which other rows may have caused.
    fn share_less(&mut self, sharing: Sharing) {
        self.sharing = sharing;
        self.revisions += 1;
        for row in self.table.failed().list() {
            if self.plan.get(row).is_none_or(|&outcome| failure_of(outcome).is_none()) {
                self.table.outcomes[row] = None;
            }
        }
    }

    /// Runs a row that has changed its outcome in processes of its own. If it then keeps failing
    /// in a new way, the reason is outside the process. If it keeps failing though it passed among
    /// other rows, the reason is those rows.
    fn inquest(&mut self, Conflict { row, before, after }: Conflict) {
        self.inquests += 1;
        if self.inquests > 4 {
            return;
        }
        let expected = if after == Outcome::Passed { before } else { after };
        let times = (self.executor.allowance().processes / 3).clamp(1, PERSISTENCE);
        for time in 0..times {
            let [outcome] = self.execute(&[row], Sharing::NewProcess)[..] else { return };
            if outcome != expected {
                self.repeats = self.repeats.max(1 + usize::from(time > 0));
                return;
            }
        }
        let mut others = self.table.passed().first(6);
        others.keep_where(|&other| other != row);
        let outcomes = self.execute(&[&others[..], &[row]].concat(), Sharing::NewProcess);
        if after == Outcome::Passed || outcomes.get(others.len()) == Some(&Outcome::Passed) {
            if times > FEW_PROCESSES && !std::mem::replace(&mut self.isolates, true) {
                self.table.outcomes.fill(None);
                self.table.outcomes[..self.plan.len()].copy_from_slice(&self.plan);
                self.table.outcomes[row] = Some(expected);
                (self.repeats, self.revisions) = (1, self.revisions + 1);
            }
        } else if failure_of(Some(before)).is_none_or(|failure| !self.spurious.contains(&failure)) {
            let nothing_passes = !self.has_passed && others.len() > 2 && self.end.is_none();
            self.spurious = failure_of(Some(after)).into_iter().collect_vec();
            self.end = Some(if nothing_passes { Doubt::NoControl } else { Doubt::StateLeftBehind });
        }
    }
}

pub(super) fn failure_of(outcome: Option<Outcome>) -> Option<usize> {
    match outcome {
        Some(Outcome::Failed(failure)) => Some(failure),
        _ => None,
    }
}

#[cfg(test)]
#[test]
fn a_streak_of_failures_is_checked_with_one_of_its_own_rows() {
    let (model, mut ran) = (Model::new([2 * LONG_STREAK]), Vec::new());
    let mut body = |row: &[usize]| {
        ran.push(row[0]);
        if row[0] < LONG_STREAK { Outcome::Inconclusive } else { Outcome::Failed(0) }
    };
    let mut trials = Trials::new(&model, &[], &mut body);
    let rows = trials.indices_of((0..2 * LONG_STREAK).map(|value| vec![value]).collect());
    trials.run(&rows);
    assert_eq!(ran[rows.len()], 2 * LONG_STREAK - 1);
}
