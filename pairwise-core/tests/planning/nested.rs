//! Models in which some parameters exist only with a value of another.

use std::collections::BTreeSet;

use pairwise_core::{
    Combination, Condition, Method, Model, Options, Row, Value, generate, measure,
};

use crate::brute_force::{Dice, allowed_rows, covered, invalid_cells};

fn nest(model: &mut Model, child: usize, (parent, value): (usize, usize)) {
    let is_absent = Condition::is(child, model.parameters[child].len());
    model.parameters[child].push(Value { absent: true, ..Value::default() });
    model.rules.push(Condition::is(parent, value).implies(!is_absent.clone()));
    model.rules.push((!Condition::is(parent, value)).implies(is_absent));
}

fn existing(model: &Model, rows: &[Row]) -> BTreeSet<Combination> {
    let mut all = covered(model, rows);
    all.retain(|cells| cells.iter().all(|&(p, v)| !model.parameters[p][v].absent));
    all
}

#[test]
fn plans_and_measures_agree_with_brute_force() {
    let mut planned = 0;
    for seed in 0..400 {
        let mut dice = Dice::new(seed);
        let mut model = dice.model();
        let sizes = model.sizes();
        for child in 1..sizes.len() {
            let parent = dice.below(2 * child);
            if parent < child {
                nest(&mut model, child, (parent, dice.below(sizes[parent])));
            }
        }
        let allowed = allowed_rows(&model);
        if !allowed.iter().any(|row| invalid_cells(&model, row).is_empty()) {
            continue;
        }
        let method = [Method::Auto, Method::Greedy, Method::Ipo][dice.below(3)];
        let is_strong = model.strength > 2 || !model.groups.is_empty();
        let method = if method == Method::Ipo && is_strong { Method::Auto } else { method };
        let plan =
            generate(&model, &Options { method, seed: seed % 2, ..Options::default() }).unwrap();
        assert!(plan.rows.iter().all(|row| allowed.contains(row)), "seed {seed}");
        assert!(plan.lower_bound as usize <= plan.rows.len(), "seed {seed}");
        // A row may have too few values for the model's strength, so the lower ones count too.
        for strength in 1..=model.strength {
            let model = Model { strength, ..model.clone() };
            let wanted = existing(&model, &allowed);
            assert_eq!(existing(&model, &plan.rows), wanted, "seed {seed}");
            let coverage = measure(&model, &plan.rows[1..]).unwrap();
            let counts = (wanted.len() as u64, existing(&model, &plan.rows[1..]).len() as u64);
            assert_eq!((coverage.feasible, coverage.covered), counts, "seed {seed}");
        }
        planned += 1;
    }
    assert!(planned > 200, "{planned}");
}

#[test]
fn no_row_is_spent_on_an_absent_value() {
    // Each of the 4 values of the one field meets each of 5 others, and so does the other variant.
    let mut model = Model::new([2, 4, 5]);
    nest(&mut model, 1, (0, 1));
    assert_eq!(generate(&model, &Options::default()).unwrap().rows.len(), 25);
}

#[test]
fn a_row_has_no_pair_with_an_absent_value() {
    let mut model = Model::new([2, 2, 2, 2]);
    nest(&mut model, 1, (0, 1));
    nest(&mut model, 3, (2, 1));
    let mut pairs = Vec::new();
    model.for_each_pair(&[0, 2, 1, 0], &mut |pair| pairs.push(pair));
    assert_eq!(pairs, [[(0, 0), (2, 1)], [(0, 0), (3, 0)], [(2, 1), (3, 0)]]);
    assert!(!model.covers(&[0, 2, 1, 0], &[(0, 0), (1, 2)]));
}
