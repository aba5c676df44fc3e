//! The instantiations of a generic suite.
//!
//! `#[types]`, constants and `impl Trait` values decide which copy of the function is called, so
//! each combination of them needs its own call. Combinations that the rules exclude get none, since
//! they need not even compile.

use pairwise_core::{Checker, Combination, Condition, Model};

use crate::plan::Plan;
use crate::rules::insert_in_order;

/// Past this, only the instances that the plan uses are compiled, and extra runs keep to them.
const MAX_INSTANCES: usize = 256;

/// A parameter that decides types.
pub(super) struct Axis {
    pub(super) parameter: usize,
    /// Its values, in sets that are certain to give the same types.
    pub(super) classes: Vec<Vec<usize>>,
}

/// One class of each axis.
pub(super) type Instance = Vec<usize>;

pub(super) struct Instances {
    pub(super) axes: Vec<Axis>,
    pub(super) list: Vec<Instance>,
    /// `None` when there are no rules.
    checker: Option<Checker>,
}

impl Instances {
    pub(super) fn new(axes: Vec<Axis>, plan: &mut Plan) -> Self {
        let is_ruled = !axes.is_empty() && plan.constraints > 0;
        let checker = if is_ruled { Checker::new(&loosened(plan)).ok() } else { None };
        let mut instances = Instances { axes, list: Vec::new(), checker };
        instances.extend(&mut Instance::new());
        if instances.list.len() > MAX_INSTANCES {
            instances.keep_to(plan);
        }
        instances
    }

    fn extend(&mut self, partial: &mut Instance) {
        let Some(axis) = self.axes.get(partial.len()) else {
            return self.list.push(partial.clone());
        };
        let parameter = axis.parameter;
        for (class, values) in axis.classes.clone().iter().enumerate() {
            if self.list.len() <= MAX_INSTANCES
                && values.iter().any(|&value| self.allows(partial, parameter, value))
            {
                partial.push(class);
                self.extend(partial);
                partial.pop();
            }
        }
    }

    fn keep_to(&mut self, plan: &mut Plan) {
        let description = &mut plan.description;
        let mut compiled = Vec::new();
        self.list.clear();
        for case in &description.plan.cases {
            let (mut instance, mut of_classes) = (Instance::new(), Vec::new());
            for Axis { parameter, classes } in &self.axes {
                let value = case.row[*parameter];
                let class = classes.iter().position(|class| class.contains(&value)).unwrap_or(0);
                instance.push(class);
                of_classes.push(Condition::one_of(*parameter, classes[class].clone()));
            }
            if !self.list.contains(&instance) {
                self.list.push(instance);
                compiled.push(Condition::all(of_classes));
            }
        }
        description.plan.model.rules.push(Condition::any(compiled));
        description.rules.push(pairwise_report::description::Rule {
            text: "only the combinations of types that the plan uses are compiled".to_owned(),
            expected: None,
        });
    }

    /// Whether a row of `instance`, which may be partial, may have this value.
    pub(super) fn allows(&mut self, instance: &[usize], parameter: usize, value: usize) -> bool {
        let mut fixed = Combination::new();
        for (axis, &class) in self.axes.iter().zip(instance) {
            match axis.classes[class][..] {
                _ if axis.parameter == parameter && !axis.classes[class].contains(&value) => {
                    return false
                }
                [only] if axis.parameter != parameter => fixed.push((axis.parameter, only)),
                _ => {}
            }
        }
        insert_in_order(&mut fixed, (parameter, value));
        self.checker.as_mut().is_none_or(|checker| checker.feasible(&fixed).unwrap_or(true))
    }
}

/// Allows every row that may ever run: those with an invalid value, and known failures too.
fn loosened(plan: &Plan) -> Model {
    let mut model = plan.description.plan.model.clone();
    model.rules.truncate(plan.constraints);
    model.includes.clear();
    for values in &mut model.parameters {
        for value in values {
            value.invalid = false;
        }
    }
    model
}
