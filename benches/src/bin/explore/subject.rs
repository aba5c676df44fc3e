//! A program to explore, with the values that a suite would list for it.

use pairwise_core::{Condition, Model};

pub(crate) type Program = fn(&[i64]) -> i64;

pub(crate) struct Subject {
    pub(crate) name: &'static str,
    pub(crate) model: Model,
    values: Vec<Vec<i64>>,
    pub(crate) plain: Program,
    pub(crate) probed: Program,
}

impl Subject {
    pub(crate) fn new(name: &'static str, programs: [Program; 2], values: &[&[i64]]) -> Self {
        let model = Model::new(values.iter().map(|values| values.len()));
        let values = values.iter().map(|values| values.to_vec()).collect();
        Subject { name, model, values, plain: programs[0], probed: programs[1] }
    }

    pub(crate) fn require(mut self, rule: Condition) -> Self {
        self.model.rules.push(rule);
        self
    }

    pub(crate) fn inputs(&self, row: &[usize]) -> Vec<i64> {
        row.iter().zip(&self.values).map(|(&value, values)| values[value]).collect()
    }
}

/// Compiles items twice, without and with probes, and gives each copy's `run`.
macro_rules! program {
    ($($item:item)*) => {{
        mod plain { $($item)* }
        #[pairwise::conditions]
        mod probed { $($item)* }
        [plain::run, probed::run]
    }};
}
pub(crate) use program;
