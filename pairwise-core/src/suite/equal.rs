//! What a plan lacks because it took equal values for different ones.

use super::cases::SuitePlan;
use super::questions::{ANSWERS, with_answers};
use crate::{Combination, Condition, measure};

/// Values of one parameter that turn out to be equal.
#[derive(PartialEq)]
pub struct EqualValues {
    /// The parameter's index.
    pub parameter: usize,
    /// Their indices.
    pub values: Vec<usize>,
    /// The values that they are made from. In a row without these, they may differ.
    pub given: Combination,
    /// The [questions](super::answer_questions) that ask for one of them. The plan took every answer
    /// for a no.
    pub questions: Vec<usize>,
    /// Whether a row with one stands for the same row with another. A row of a table does not,
    /// since only one of its cells is equal.
    pub are_interchangeable: bool,
}

impl EqualValues {
    /// A combination that the rules allow after all, and that no case has. `rules` are those of the
    /// plan that have questions, each with its index.
    ///
    /// There is none if a case now breaks a rule, which is the greater mistake.
    pub fn missed(&self, plan: &SuitePlan, rules: &[(usize, Condition)]) -> Option<Combination> {
        let (mut model, rows) = (plan.model.clone(), plan.ordinary_rows());
        for (index, rule) in rules {
            model.rules[*index] =
                with_answers(rule, plan.model.parameters.len(), &|question, answer| {
                    self.rows_with(question, answer)
                });
        }
        let coverage = measure(&model, &rows).ok()?;
        if coverage.rows.iter().any(|row| !row.allowed) {
            return None;
        }
        let is_equal = |parameter, value| {
            self.are_interchangeable && parameter == self.parameter && self.values.contains(&value)
        };
        let has = |row: &[usize], &(at, value): &(usize, usize)| {
            row[at] == value || is_equal(at, value) && is_equal(at, row[at])
        };
        let mut missing = coverage.missing.into_iter();
        missing.find(|cells| !rows.iter().any(|row| cells.iter().all(|cell| has(row, cell))))
    }

    /// The rows in which `question` has the answer at this index.
    fn rows_with(&self, question: usize, answer: usize) -> Condition {
        let equal = if self.questions.contains(&question) { &self.values[..] } else { &[] };
        let is_equal = Condition::one_of(self.parameter, equal.to_vec());
        let yes = Condition::all([is_equal, Condition::has_values(&self.given)]);
        let rows: [_; ANSWERS] = [!yes.clone(), yes, Condition::constant(false)];
        rows[answer].clone()
    }
}
