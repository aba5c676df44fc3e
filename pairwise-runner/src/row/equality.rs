//! Which entries a row's values have been found to equal, and whether that breaks a rule.

use pairwise_core::suite::Answer;
use pairwise_core::{Condition, Shape};

use super::checks::{Checks, Equality, Rules};

/// What one call has learnt of its values.
#[derive(Default)]
pub(crate) struct Equalities {
    pub(super) checks: Option<&'static Checks>,
    /// The lists whose values have been compared.
    pub(super) compared: Vec<usize>,
    /// The indices of the equalities that are true.
    pub(super) found: Vec<usize>,
    /// The list and the entry that a question asks about, in place of any checks.
    pub(super) asked: Option<(usize, usize)>,
    /// Whether the plan was found to be wrong, so that the body did not run.
    pub(crate) has_refused: bool,
}

impl Equalities {
    /// The text of a rule that `row` is now certain to break.
    pub(super) fn broken_rule(&self, row: &[usize]) -> Option<&'static str> {
        let checks = self.checks.filter(|_| !self.found.is_empty())?;
        let (Rules { texts, conditions }, all) = (checks.rules(), checks.equalities());
        let index =
            conditions.iter().position(|(_, rule)| self.truth(rule, all, row) == Some(false))?;
        Some(&texts[index])
    }

    /// `None` while that depends on a value that has not been made.
    fn truth(&self, condition: &Condition, all: &[Equality], row: &[usize]) -> Option<bool> {
        let (parts, decisive) = match condition.shape() {
            Shape::OneOf { parameter, words, negated } if parameter >= row.len() => {
                let index = parameter - row.len();
                let answer = if self.found.contains(&index) { Answer::Yes } else { Answer::No };
                let is_known = self.compared.contains(&all[index].list);
                return is_known.then(|| answer.passes(words, negated));
            }
            Shape::OneOf { .. } => return Some(condition.eval(row)),
            Shape::All(parts) => (parts, false),
            Shape::Any(parts) => (parts, true),
        };
        let mut truth = Some(!decisive);
        for part in parts {
            match self.truth(part, all, row) {
                None => truth = None,
                Some(known) if known == decisive => return Some(decisive),
                Some(_) => {}
            }
        }
        truth
    }
}
