//! What a suite asks of its plan, and why that may be refused.

use crate::{Combination, Condition, Error, Model, Options, Row};

/// A suite before it is planned. Its rules are numbered with the model's first, and then the known
/// failures, as they are in the plan.
#[derive(Clone, Debug)]
pub struct SuiteRequest {
    /// Its rules say which rows may run at all. An include may fall under a known failure.
    pub model: Model,
    /// For each known failure, the rows that fail.
    pub known_failures: Vec<Condition>,
    /// The rules that name a value which this configuration lacks, and so may do less than they say.
    pub partial_rules: Vec<usize>,
    /// Rules, each with rows for which it has no answer. Other rules must keep those rows out.
    pub undefined: Vec<(usize, Condition)>,
    /// Whether every case is ignored.
    pub ignored: bool,
    /// A case with one of these values is ignored.
    pub ignored_values: Combination,
    /// How many ordinary cases run. The rest are ignored.
    pub first: Option<usize>,
    /// The parameters that decide which copy of a generic body a row calls.
    pub axes: Vec<Axis>,
    /// How to plan the ordinary cases.
    pub options: Options,
    /// The cases of an earlier plan, from which this one starts. They never cost coverage.
    pub kept: Vec<KeptRow>,
}

/// A case of an earlier plan, as far as today's model still has its values.
#[derive(Clone, Debug, PartialEq)]
pub struct KeptRow {
    /// The number in its name. Of two rows with one number, the earlier keeps it.
    pub number: usize,
    /// Its values. It has none for a parameter that is new.
    pub cells: Combination,
    /// Whether it had a value that is gone. It then stays only if that costs no row.
    pub has_lost_a_value: bool,
}

impl KeptRow {
    /// Its values, and those of `row` where it has none.
    pub(super) fn over(&self, row: &[usize]) -> Row {
        let mut row = row.to_vec();
        for &(parameter, value) in &self.cells {
            row[parameter] = value;
        }
        row
    }
}

/// A parameter that decides types.
#[derive(Clone, Debug)]
pub struct Axis {
    /// Its index.
    pub parameter: usize,
    /// All its values, in sets that are certain to give the same types.
    pub classes: Vec<Vec<usize>>,
}

/// A mistake in a [`SuiteRequest`].
#[derive(Clone, Debug, PartialEq)]
pub enum SuiteError {
    /// An allowed row reaches this item of [`SuiteRequest::undefined`].
    Undefined(usize),
    /// Several rules together leave no row for a value. One rule may do so on purpose.
    DeadValue {
        /// The parameter and its value.
        cell: (usize, usize),
        /// The rules, of which none can be dropped.
        rules: Vec<usize>,
    },
    /// No allowed row falls under the known failure that is this rule.
    UnreachableFailure(usize),
    /// Every allowed row falls under a known failure.
    NoOrdinaryCase,
    /// The model has no plan.
    Model(Error),
}

impl SuiteRequest {
    /// Asks for a plain plan of `model`.
    pub fn new(model: Model) -> Self {
        SuiteRequest {
            model,
            known_failures: Vec::new(),
            partial_rules: Vec::new(),
            undefined: Vec::new(),
            ignored: false,
            ignored_values: Vec::new(),
            first: None,
            axes: Vec::new(),
            options: Options::default(),
            kept: Vec::new(),
        }
    }
}

impl From<Error> for Vec<SuiteError> {
    fn from(error: Error) -> Self {
        vec![SuiteError::Model(error)]
    }
}
