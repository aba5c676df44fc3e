//! What cannot be done is refused, with its size.

use crate::{checked_rows, shaped};
use pairwise_core::*;

fn refusal(model: &Model) -> Error {
    generate(model, &Options { max_rows: 10_000, ..Options::default() }).unwrap_err()
}

#[test]
fn too_many_rows_or_combinations_are_counted_not_made() {
    assert_eq!(
        refusal(&shaped(2, &[(200, 5)])),
        Error::TooManyRows { at_least: 40_000, limit: 10_000 }
    );
    assert_eq!(
        refusal(&shaped(usize::MAX, &[(2, 100)])),
        Error::TooManyRows { at_least: 1 << 100, limit: 10_000 }
    );
    assert_eq!(
        refusal(&shaped(6, &[(2, 100)])),
        Error::TooManyCombinations {
            combinations: 1_192_052_400 * 64,
            rows: 64,
            limit: 250_000_000
        }
    );
}

#[test]
fn rules_can_bring_a_vast_product_within_the_limit() {
    let mut model = shaped(usize::MAX, &[(4, 40)]);
    for next in 1..40 {
        model.rules.push(
            Condition::from_fn(&model, &[next - 1, next], |values| values[0] == values[1]).unwrap(),
        );
    }
    assert_eq!(checked_rows(&Model { strength: 2, ..model.clone() }, &Options::default()).len(), 4);
    assert_eq!(generate(&model, &Options::default()).unwrap().rows.len(), 4);
}

/// More pigeons than holes: no row exists, and any proof of that by clauses is exponentially long.
#[test]
fn rules_that_are_too_hard_end_in_an_error() {
    let mut model = shaped(2, &[(15, 16)]);
    for a in 0..16 {
        for b in 0..a {
            model.rules.push(
                Condition::from_fn(&model, &[a, b], |values| values[0] != values[1]).unwrap(),
            );
        }
    }
    assert_eq!(refusal(&model), Error::TooHard);
}

#[test]
fn a_forbidden_include_names_the_chain_of_rules() {
    let mut model = shaped(2, &[(2, 5)]);
    model.rules = [(3, 4), (0, 1), (1, 2)]
        .map(|(a, b)| Condition::is(a, 1).implies(Condition::is(b, 1)))
        .into();
    model.includes = vec![vec![(0, 1)], vec![(0, 1), (2, 0)]];
    assert_eq!(refusal(&model), Error::ForbiddenInclude { include: 1, rules: vec![1, 2] });
}

#[test]
fn a_malformed_model_is_an_error() {
    let plain = || shaped(2, &[(2, 3)]);
    let mut weightless = plain();
    weightless.parameters[1][0].weight = 0.0;
    let nest = |rule, level: usize| {
        [Condition::all, Condition::any][level % 2]([rule, Condition::is(0, 0)])
    };
    let models = [
        Model::new([2, 0]),
        Model::new([MAX_VALUES + 1]),
        shaped(1, &[(1, MAX_PARAMETERS + 1)]),
        weightless,
        Model { rules: vec![Condition::is(3, 0)], ..plain() },
        Model { rules: vec![(0..=MAX_NESTING).fold(Condition::is(1, 0), nest)], ..plain() },
        Model { includes: vec![vec![(0, 2)]], ..plain() },
        Model { groups: vec![Group { parameters: vec![0, 3], strength: 2 }], ..plain() },
    ];
    for model in models {
        assert!(matches!(refusal(&model), Error::Malformed(_)));
    }
}

#[test]
fn a_model_without_parameters_has_one_row() {
    assert_eq!(generate(&Model::new([]), &Options::default()).unwrap().rows, [[]]);
}
