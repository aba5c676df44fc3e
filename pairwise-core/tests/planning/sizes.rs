//! Plans are as short as theory says they can be.

use crate::brute_force::Dice;
use crate::{checked_rows, shaped};
use pairwise_core::*;

#[track_caller]
fn size(model: &Model) -> usize {
    checked_rows(model, &Options::default()).len()
}

#[test]
fn well_known_shapes_take_few_rows() {
    assert_eq!(size(&Model::new([4, 2, 5, 5])), 25);
    assert_eq!(size(&shaped(2, &[(3, 4)])), 9);
    assert_eq!(size(&shaped(2, &[(3, 13)])), 15);
    assert!(size(&shaped(2, &[(8, 10)])) <= 80);
    assert!(size(&shaped(2, &[(10, 20)])) <= 170);
    assert!(size(&shaped(3, &[(5, 10)])) <= 245);
}

#[test]
fn prime_powers_fill_an_orthogonal_array() {
    for order in [2, 3, 4, 5, 7, 8, 9, 11, 16, 25, 27] {
        assert_eq!(size(&shaped(2, &[(order, order + 1)])), order * order);
    }
    for (strength, order, count) in
        [(3, 3, 4), (3, 4, 6), (3, 5, 6), (3, 8, 10), (3, 9, 7), (4, 5, 6), (4, 7, 8)]
    {
        assert_eq!(size(&shaped(strength, &[(order, count)])), order.pow(strength as u32));
    }
}

#[test]
fn a_product_of_large_enough_prime_powers_fills_one_too() {
    for (order, count) in [(12, 4), (15, 4), (20, 5), (35, 6)] {
        assert_eq!(size(&shaped(2, &[(order, count)])), order * order);
    }
}

#[test]
fn flags_take_the_proven_minimum() {
    // The most flags whose pairs fit in 4 rows, in 5 rows, and so on.
    for (rows, most) in (4..).zip([3, 4, 10, 15, 35, 56, 126, 210]) {
        assert_eq!(size(&shaped(2, &[(2, most)])), rows);
        assert_eq!(size(&shaped(2, &[(2, most + 1)])), rows + 1);
    }
}

#[test]
fn one_parameter_more_than_the_strength_costs_no_row() {
    let mut dice = Dice::new(1);
    for strength in [2, 2, 2, 3].repeat(15) {
        let mut sizes: Vec<usize> = (0..=strength).map(|_| 1 + dice.below(14)).collect();
        let model = Model { strength, ..Model::new(sizes.clone()) };
        sizes.sort_unstable();
        assert_eq!(size(&model), sizes[1..].iter().product());
    }
}

#[test]
fn an_include_costs_an_orthogonal_array_no_row() {
    let mut model = shaped(2, &[(8, 9)]);
    model.includes.push((0..9).map(|parameter| (parameter, parameter * 3 % 8)).collect());
    assert_eq!(size(&model), 64);
}

#[test]
fn more_than_64_values_are_planned_under_rules() {
    let mut model = Model::new([70, 66, 2, 2]);
    model.rules.push(Condition::from_fn(&model, &[0, 1], |values| values[0] > values[1]).unwrap());
    model.rules.push(Condition::one_of(1, 60..66).implies(Condition::is(2, 1)));
    // A row for each pair of the first two, and one more: 1 has a single partner but meets two flags.
    assert_eq!(size(&model), 1 + (0..70).map(|larger| larger.min(66)).sum::<usize>());
}

#[test]
fn another_seed_gives_another_plan_of_a_construction_too() {
    let model = shaped(2, &[(5, 6)]);
    let rows = |seed| {
        let mut rows = checked_rows(&model, &Options { seed, ..Options::default() });
        rows.sort();
        rows
    };
    assert_ne!(rows(0), rows(1));
    assert_ne!(rows(1), rows(2));
    assert_eq!(rows(2).len(), 25);
}

/// `.ci/run` runs this unoptimised and optimised. The figures change with any change of the plans,
/// which renames users' tests: say so in the changelog.
#[test]
fn plans_are_the_same_in_every_build() {
    let mut hashes = Vec::new();
    for method in Method::ALL {
        let mut hash = 0u64;
        let mut weighted = shaped(2, &[(6, 3), (4, 4), (2, 5)]);
        weighted.parameters[1][2].weight = 0.3;
        let mut with_rules = weighted.clone();
        with_rules.parameters[4][0].invalid = true;
        with_rules
            .rules
            .push(Condition::from_fn(&weighted, &[0, 1, 3], |v| v[0] + v[1] != v[2]).unwrap());
        for (seed, model) in
            (0..).zip([shaped(2, &[(6, 6)]), shaped(3, &[(3, 8)]), weighted, with_rules])
        {
            let plan = generate(&model, &Options { method, seed, ..Options::default() });
            for value in plan.into_iter().flat_map(|plan| plan.rows).flatten() {
                hash = (hash * 31 + value as u64 + 1) % 1_000_000_007;
            }
        }
        hashes.push(hash);
    }
    assert_eq!(hashes, [155368321, 337544665, 52538145, 908930055, 801816219]);
}

/// The search looks at few of these sets of parameters, and must not lose any of the others.
#[test]
fn a_wide_model_at_strength_3_is_searched() {
    // With a tenth fewer rows, sets that were safe at the start begin to lose combinations.
    let model = shaped(3, &[(6, 5), (2, 72)]);
    let quick = generate(&model, &Options { effort: Effort::Quick, ..Options::default() });
    let quick = quick.unwrap().rows.len();
    let normal = checked_rows(&model, &Options { seed: 2, ..Options::default() }).len();
    assert!(normal * 100 <= quick * 92, "{normal} of {quick}");
}
