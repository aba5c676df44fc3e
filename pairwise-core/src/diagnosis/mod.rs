//! Finds the combination of values that makes rows fail, and confirms it with extra runs.
//!
//! A cause is a combination that no passed row has, all of whose parts some passed row has, and
//! with which fresh rows fail alike. [`diagnose`] works in four steps, each a [`Purpose`] and a file:
//!
//! 1. **Control**: see an extra run pass, or no failing one means anything.
//! 2. **Search**: weigh a failed row's subsets (`candidates`) and run the rows
//!    (`probes`) that tell them apart, until one is confirmed.
//! 3. **Challenge**: try to refute each cause. This is what keeps chance out.
//! 4. **Sweep**: run the pairs that only failed rows have, as a fault can hide another.
//!
//! The steps go in the order of their worth, so that a slow test still gets its answer.

mod candidates;
mod challenge;
mod conclusion;
mod control;
mod inquiry;
mod probes;
mod search;
mod sweep;
#[cfg(test)]
mod tests;

use crate::{Combination, Error, Model, Row};
use inquiry::Inquiry;

/// How a run of a row ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// It passed.
    Passed,
    /// It failed. Failures with the same number are alike.
    Failed(usize),
    /// It says nothing either way: it was skipped, or stopped for taking too long.
    Inconclusive,
}

/// A row of the plan, and what is known of it.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its values, which obey the model's rules.
    pub row: Row,
    /// `None` if it has not run.
    pub verdict: Option<Verdict>,
    /// Whether a failure needs explaining. If not, it only serves as evidence.
    pub explain: bool,
}

/// The step that asks for an extra run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// To see that an extra run can pass.
    Control,
    /// To find a cause and confirm it.
    Search,
    /// To refute a cause that has been confirmed.
    Challenge,
    /// To find a fault that another one hid.
    Sweep,
}

/// A confirmed cause.
#[derive(Clone, Debug, Default)]
pub struct Cause {
    /// The values with which rows fail. Empty if they fail with any.
    pub combination: Combination,
    /// The number of its [`Verdict::Failed`].
    pub failure: usize,
    /// The cases that it explains. There are none if another fault hid it, or if they did not run.
    pub cases: Vec<usize>,
    /// How many extra runs had it and failed that way.
    pub runs: usize,
    /// The other parameters that took more than one value in those rows.
    pub indifferent: Vec<usize>,
    /// The values that the rules force wherever it is present. No run can clear them.
    pub tied: Combination,
}

/// Why failed cases have no confirmed cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// The callback refused a run.
    Refused,
    /// The same row passed when it ran again.
    NotReproducible,
    /// No row outside the plan passes, so extra runs may fail only for being extra.
    NoControl,
    /// Rows fail with the combination, but no row of the plan has it.
    OutsidePlan,
    /// The extra runs contradicted each other, or failed in other ways.
    Unsettled,
}

/// Failed cases without a confirmed cause.
#[derive(Clone, Debug)]
pub struct Suspect {
    /// The likeliest combinations, best first. There may be none.
    pub combinations: Vec<Combination>,
    /// The number of their [`Verdict::Failed`].
    pub failure: usize,
    /// The cases. There are none for [`Doubt::OutsidePlan`].
    pub cases: Vec<usize>,
    /// What is missing.
    pub doubt: Doubt,
}

/// The answer. Each failed case that needed explaining is in a cause or in a suspect.
#[derive(Clone, Debug, Default)]
pub struct Diagnosis {
    /// What is confirmed.
    pub causes: Vec<Cause>,
    /// What is not.
    pub suspects: Vec<Suspect>,
}

/// Runs a row, or gives `None` to end the extra runs, as when time is up.
pub type Run<'a> = &'a mut dyn FnMut(&[usize], Purpose) -> Option<Verdict>;

/// Explains the failures among `cases`, which are the whole plan whether they ran or not.
///
/// `known` are causes from an earlier diagnosis of the same run, which are not searched for again.
/// `run` only gets rows that obey the rules. The same verdicts lead to the same runs.
///
/// ```
/// use pairwise_core::Model;
/// use pairwise_core::diagnosis::{Case, Verdict, diagnose};
///
/// let test = |row: &[usize]| match row {
///     [_, 2, _, 0] => Verdict::Failed(0),
///     _ => Verdict::Passed,
/// };
/// let row = vec![1, 2, 1, 0];
/// let cases = [Case { verdict: Some(test(&row)), row, explain: true }];
/// let found = diagnose(&Model::new([3, 3, 3, 3]), &cases, &[], &mut |row, _| Some(test(row)))?;
/// assert_eq!(found.causes[0].combination, [(1, 2), (3, 0)]);
/// # Ok::<(), pairwise_core::Error>(())
/// ```
///
/// # Errors
/// When the model is malformed or has no valid row, or a case or a cause does not fit it.
pub fn diagnose(
    model: &Model,
    cases: &[Case],
    known: &[Cause],
    run: Run<'_>,
) -> Result<Diagnosis, Error> {
    let mut inquiry = Inquiry::new(model, cases, known, run)?;
    let stop = inquiry.pursue().err();
    Ok(inquiry.conclude(stop))
}

/// Whether `row` has all the values of `combination`.
pub fn holds(row: &[usize], combination: &[(usize, usize)]) -> bool {
    let mut cell = 0;
    while cell < combination.len() && row[combination[cell].0] == combination[cell].1 {
        cell += 1;
    }
    cell == combination.len()
}

/// Whether a pass of `row` speaks for `combination`. A row with an invalid value takes the error
/// path, so it speaks only for the combinations that have that value.
pub fn covers(model: &Model, row: &[usize], combination: &[(usize, usize)]) -> bool {
    holds(row, combination)
        && model.invalid_parameter(row).is_none_or(|p| combination.contains(&(p, row[p])))
}
