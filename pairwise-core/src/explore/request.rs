//! What a search is given, and how it ends.

use crate::{Error, Model, Options, Row};

/// Sides that are alternatives: a condition's true and false, or the arms of a `match`.
/// Sides are numbered through all the branches, in order.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// How many it has.
    pub sides: usize,
    /// The piece of code that it is in. A unit that no run enters is taken to be another test's.
    pub unit: usize,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// Every side of the units that were entered has been seen.
    Covered,
    /// Every row that the rules allow has run.
    Exhausted,
    /// The runs, or the executor's budget, are used up.
    Budget,
    /// A row failed. It is the first that the executor gave as failed.
    Failed,
}

/// What to search.
#[derive(Clone, Copy)]
pub struct ExploreRequest<'a> {
    /// Every row that runs obeys its rules.
    pub model: &'a Model,
    /// The options with which the plan was made. The seed is also the search's.
    pub options: &'a Options,
    /// The rows to start from.
    pub plan: &'a [Row],
    /// Values that no row that runs may have, though a plan may, as `(parameter, value)`.
    pub left_out: &'a [(usize, usize)],
    /// What a run can be seen to do.
    pub branches: &'a [Branch],
    /// The most runs, the plan's included.
    pub budget: usize,
}

impl ExploreRequest<'_> {
    /// The model of the rows that may run.
    pub(super) fn runnable(&self) -> Result<Model, Error> {
        self.model.validate_combination(self.left_out)?;
        Ok(self.model.without(self.left_out))
    }
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Conclusion {
    /// Why.
    pub stop: Stop,
    /// The fewest rows that, added to the model's includes, give a plan that reaches every side
    /// that the search did. There are none after a failure.
    pub keep: Vec<Row>,
    /// If no marked code was reached, each strength that was completed, with the runs by then.
    pub strengths: Vec<(usize, usize)>,
}
