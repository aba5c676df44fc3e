//! The cause of one failure among switches, where a run is dear and always ends the same way, as
//! a build with some features on does.
//!
//! A cause is made of terms, each a few switches on and a few off. A term is guessed from the rows
//! that have run, and tried at its two ends: with as few switches on as it allows, and with as
//! many. After a pass, the way back to a failed row is halved until one switch decides, and the
//! guess is made again. Last, rows that hold every pair of the other switches must fail too.

mod extreme;
mod search;
mod seen;
mod terms;

use super::finding::{CaseOutcome, Finding, Standing};
use crate::executor::{Executor, Outcome};
use crate::{Checker, Error, Model};
pub use extreme::{OFF, ON, extreme};
use search::{Interruption, SwitchSearch};
use seen::Seen;
use terms::formula;

/// A failure among parameters that each have the values off (0) and on (1).
#[derive(Clone, Copy, Debug)]
pub struct Switches<'a> {
    /// It allows exactly the rows that may run.
    pub model: &'a Model,
    /// The rows that have run. Each that failed has this failure, and each that passed lacks it.
    pub cases: &'a [CaseOutcome],
    /// Whether to spend a run on each other switch where a term has many switches off. Pairs seldom
    /// show a switch that mends the failure only while several others are off.
    pub tries_each: bool,
}

impl Switches<'_> {
    /// One finding for all the failed cases. It is a suspect if the executor gives no run, or one
    /// that is inconclusive. No row runs twice, and a later call goes on from the cases that it gets.
    ///
    /// # Errors
    /// When the rules are too hard, or the model is not one of switches.
    pub fn find(&self, executor: &mut dyn Executor) -> Result<Finding, Error> {
        let mut search = SwitchSearch {
            checker: Checker::new(self.model)?,
            model: self.model,
            tries_each: self.tries_each,
            executor,
            seen: Seen::default(),
            terms: Vec::new(),
        };
        for case in self.cases.iter().filter(|case| search.checker.allows(&case.row)) {
            match case.outcome {
                Some(Outcome::Failed(_)) => search.seen.failed.push(case.row.clone()),
                Some(Outcome::Passed) => search.seen.passed.push(case.row.clone()),
                _ => {}
            }
        }
        let known = search.seen.failed.len();
        if known == 0 || self.model.sizes().iter().any(|&size| size != 2) {
            return Err(Error::Malformed("there is no failed row of switches".into()));
        }
        let standing = match search.pursue() {
            Ok(evidence) => Standing::Cause(evidence),
            Err(Interruption::Doubt(doubt)) => Standing::Suspect(doubt),
            Err(Interruption::Error(error)) => return Err(error),
        };
        search.terms.retain(|term| !search.seen.is_refuted(term));
        if search.terms.is_empty() {
            search.terms.push(search.seen.likeliest(&search.seen.failed[0]));
        }
        let has_failed =
            |&case: &usize| matches!(self.cases[case].outcome, Some(Outcome::Failed(_)));
        Ok(Finding {
            formula: Some(formula(self.model, &search.terms)),
            alternatives: Vec::new(),
            failure: 0,
            cases: (0..self.cases.len()).filter(has_failed).collect(),
            tied: Vec::new(),
            extra_runs: search.seen.failed.len() - known,
            standing,
        })
    }
}
