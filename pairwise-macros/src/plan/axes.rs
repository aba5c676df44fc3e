//! The parameters that decide types: `#[types]`, constants, and the values of `impl Trait` arguments.

use pairwise_core::collect::IteratorExt;
use pairwise_core::suite::Axis;

use crate::suite::Suite;
use crate::values::{Constant, Named, Value};

pub(super) fn axes(suite: &Suite, has_rules: bool) -> Vec<Axis> {
    let mut lists: Vec<Vec<&[Value]>> = vec![Vec::new(); suite.parameters.len()];
    let mut keeps_apart = suite.parameters.iter().map_to_vec(|it| it.is_generic());
    for input in &suite.inputs {
        let ty = &input.argument.ty;
        if let Some((index, values)) =
            suite.values_of(input).filter(|_| suite.spelled(ty).is_none())
        {
            lists[index].push(values);
            // Rules may be what makes the values of two arguments agree on a type that they share.
            keeps_apart[index] |= has_rules && suite.names_generic(ty);
        }
    }
    let mut axes = Vec::new();
    for (index, parameter) in suite.parameters.iter().enumerate() {
        if lists[index].is_empty() && !parameter.is_generic() {
            continue;
        }
        let mut classes: Vec<Vec<usize>> = Vec::new();
        for value in 0..parameter.values.present.len() {
            let fits = |class: &&mut Vec<usize>| {
                !keeps_apart[index]
                    && lists[index].iter().all(|list| have_one_type(&list[class[0]], &list[value]))
            };
            match classes.iter_mut().find(fits) {
                Some(class) => class.push(value),
                None => classes.push(vec![value]),
            }
        }
        axes.push(Axis { parameter: index, classes });
    }
    axes
}

/// Whether they differ in literals alone, as `Path::new("a")` and `Path::new("b")` do.
fn have_one_type(a: &Value, b: &Value) -> bool {
    // Two closures of one text have two types.
    let has_own_type = a.form.any(&|part| matches!(part, crate::values::Form::Opaque(_)));
    let same_path = |a: &Named, b: &Named| a.segments == b.segments;
    !has_own_type && a.form.is_like(&b.form, &same_path, &Constant::has_type_of)
}
