//! The copies of a generic body that must be compiled. Combinations of types that the rules exclude
//! get none, since they need not even compile.

use super::cases::Case;
use super::request::{Axis, SuiteRequest};
use crate::collect::IteratorExt;
use crate::{Checker, Condition, Error, Model};

/// Past this, only the instances that the cases use are compiled.
const MAX_INSTANCES: usize = 256;

/// For each parameter, the values that the rows of one copy may have. Those of an axis are of one class.
pub type Instance = Vec<Vec<usize>>;

/// The instances. If they leave out some allowed row, also the rule that keeps rows to them.
pub(super) fn instances(
    request: &SuiteRequest,
    cases: &[Case],
) -> Result<(Vec<Instance>, Option<Condition>), Error> {
    let SuiteRequest { model, axes, .. } = request;
    let is_ruled = !axes.is_empty() && !model.rules.is_empty();
    let checker = if is_ruled { Some(Checker::new(&all_valid(model))?) } else { None };
    let mut finder = InstanceFinder { axes, checker, found: Vec::new() };
    finder.extend(&mut Vec::new());

    let mut rule = None;
    if finder.found.len() > MAX_INSTANCES {
        finder.found.clear();
        let mut compiled = Vec::new();
        for case in cases {
            let (mut classes, mut parts) = (Vec::new(), Vec::new());
            for Axis { parameter, classes: all } in axes {
                let class = all.iter().position(|class| class.contains(&case.row[*parameter]));
                classes.push(class.unwrap_or(0));
                parts.push(Condition::one_of(*parameter, all[class.unwrap_or(0)].clone()));
            }
            if !finder.found.contains(&classes) {
                finder.found.push(classes);
                compiled.push(Condition::all(parts));
            }
        }
        rule = Some(Condition::any(compiled));
    }

    let mut instances = Vec::new();
    for classes in std::mem::take(&mut finder.found) {
        let mut instance = Instance::new();
        for (parameter, values) in model.parameters.iter().enumerate() {
            let allowed = (0..values.len()).filter(|&v| finder.allows(&classes, parameter, v));
            instance.push(allowed.collect_vec());
        }
        if instance.iter().all(|values| !values.is_empty()) {
            instances.push(instance);
        }
    }
    Ok((instances, rule))
}

struct InstanceFinder<'a> {
    axes: &'a [Axis],
    /// `None` when every row is allowed.
    checker: Option<Checker>,
    /// Each is one class of each axis.
    found: Vec<Vec<usize>>,
}

impl InstanceFinder<'_> {
    fn extend(&mut self, classes: &mut Vec<usize>) {
        let Some(axis) = self.axes.get(classes.len()) else {
            return self.found.push(classes.clone());
        };
        for (class, values) in axis.classes.iter().enumerate() {
            if self.found.len() <= MAX_INSTANCES
                && values.iter().any(|&value| self.allows(classes, axis.parameter, value))
            {
                classes.push(class);
                self.extend(classes);
                classes.pop();
            }
        }
    }

    /// Whether a row of these `classes` of the first axes may have this value. In doubt, it may.
    fn allows(&mut self, classes: &[usize], parameter: usize, value: usize) -> bool {
        let mut fixed = vec![(parameter, value)];
        for (axis, &class) in self.axes.iter().zip(classes) {
            match &axis.classes[class][..] {
                values if axis.parameter == parameter && !values.contains(&value) => return false,
                &[only] if axis.parameter != parameter => fixed.push((axis.parameter, only)),
                _ => {}
            }
        }
        self.checker.as_mut().is_none_or(|checker| checker.feasible(&fixed).unwrap_or(true))
    }
}

/// Allows the rows with an invalid value wherever the rules do.
fn all_valid(model: &Model) -> Model {
    Model { rules: model.rules.clone(), ..Model::new(model.sizes()) }
}
