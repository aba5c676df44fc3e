//! A planned suite.

use crate::collect::{IteratorExt, VecExt};
use crate::{Combination, Model, Row};

/// One test of a suite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    /// Its values.
    pub row: Row,
    /// The rule that this case breaks on purpose: it stands for that known failure, and must fail.
    pub known_failure: Option<usize>,
    /// Whether it runs only when ignored tests are asked for.
    pub ignored: bool,
}

/// A suite's cases, and the model that they cover.
#[derive(Clone, Debug, PartialEq)]
pub struct SuitePlan {
    /// Its rules also keep rows out of each known failure, and out of what is not compiled.
    pub model: Model,
    /// The ordinary cases and those that stand for known failures.
    pub cases: Vec<Case>,
    /// The values that the author has marked as ignored, one by one.
    pub ignored_values: Combination,
    /// No plan for the model has fewer rows.
    pub lower_bound: u64,
}

impl SuitePlan {
    /// The cases that are to pass, with their indices. Only they cover anything.
    pub fn ordinary_cases(&self) -> Vec<(usize, &Case)> {
        self.cases.iter().enumerate().filter_to_vec(|(_, case)| case.known_failure.is_none())
    }

    /// The rows of the [ordinary cases](Self::ordinary_cases).
    pub fn ordinary_rows(&self) -> Vec<Row> {
        self.ordinary_cases().into_iter().map_to_vec(|(_, case)| case.row.clone())
    }

    /// The values that some case has, but none of those that `selected` marks.
    pub fn left_out(&self, selected: &[bool]) -> Combination {
        // For each value, the best that holds of a case that has it: `Some(is_selected)`.
        let mut best: Vec<Vec<Option<bool>>> =
            self.model.parameters.iter().map_to_vec(|values| vec![None; values.len()]);
        for (case, &is_selected) in self.cases.iter().zip(selected) {
            for (parameter, &value) in case.row.iter().enumerate() {
                best[parameter][value] = best[parameter][value].max(Some(is_selected));
            }
        }
        let mut left_out = Combination::new();
        for (parameter, values) in best.iter().enumerate() {
            let unselected = (0..values.len()).filter(|&value| values[value] == Some(false));
            left_out.push_all(unselected.map(|value| (parameter, value)));
        }
        left_out
    }

    /// The model of the rows that may run besides the cases: the suite's, less the `left_out` values.
    pub fn runnable(&self, left_out: &[(usize, usize)]) -> Model {
        Model { includes: Vec::new(), ..self.model.without(left_out) }
    }
}
