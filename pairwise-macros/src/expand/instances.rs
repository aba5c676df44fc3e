//! The instantiations of a generic suite.
//!
//! `#[types]`, constants and `impl Trait` values decide which copy of the function is called, so
//! each combination of them needs its own call. Combinations that the rules exclude get none, since
//! they need not even compile.

use pairwise_core::{Checker, Condition, Model};

use crate::plan::Plan;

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
        let checker = (!axes.is_empty() && plan.constraints > 0)
            .then(|| Checker::new(&loosened(plan)).ok())
            .flatten();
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
        let class = |axis: &Axis, row: &[usize]| {
            axis.classes
                .iter()
                .position(|class| class.contains(&row[axis.parameter]))
                .unwrap_or_default()
        };
        self.list = description
            .cases
            .iter()
            .map(|case| self.axes.iter().map(|axis| class(axis, &case.row)).collect())
            .collect();
        self.list.sort_unstable();
        self.list.dedup();
        let mut compiled = Vec::new();
        for instance in &self.list {
            let of_class = |(axis, &class): (&Axis, &usize)| {
                Condition::one_of(axis.parameter, axis.classes[class].clone())
            };
            compiled.push(Condition::all(
                self.axes.iter().zip(instance).map(of_class).collect::<Vec<_>>(),
            ));
        }
        description.model.rules.push(Condition::any(compiled));
        description
            .rules
            .push("only the combinations of types that the plan uses are compiled".to_owned());
    }

    /// Whether a row of `instance`, which may be partial, may have this value.
    pub(super) fn allows(&mut self, instance: &[usize], parameter: usize, value: usize) -> bool {
        let mut fixed = vec![(parameter, value)];
        for (axis, &class) in self.axes.iter().zip(instance) {
            match axis.classes[class][..] {
                _ if axis.parameter == parameter && !axis.classes[class].contains(&value) => {
                    return false
                }
                [only] if axis.parameter != parameter => fixed.push((axis.parameter, only)),
                _ => {}
            }
        }
        fixed.sort_unstable();
        self.checker.as_mut().is_none_or(|checker| checker.feasible(&fixed).unwrap_or(true))
    }
}

/// Allows every row that may ever run: those with an invalid value, and known failures too.
fn loosened(plan: &Plan) -> Model {
    let mut model = plan.description.model.clone();
    model.rules.truncate(plan.constraints);
    model.includes.clear();
    model.parameters.iter_mut().flatten().for_each(|value| value.invalid = false);
    model
}
