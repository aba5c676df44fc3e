//! Invariants that hold for every model, on seeded ones.

use crate::brute_force::*;
use pairwise_core::*;
use std::collections::BTreeSet;

/// The seeded models that have a row of valid values, with the rows that they allow.
fn solvable_models(count: u64) -> impl Iterator<Item = (Model, Vec<Row>, Dice)> {
    let models = (0..count).filter_map(|seed| {
        let mut dice = Dice::new(seed);
        let model = dice.model();
        let allowed = allowed_rows(&model);
        allowed.iter().any(|row| covers(&model, row, &[])).then_some((model, allowed, dice))
    });
    let models: Vec<_> = models.collect();
    assert!(models.len() as u64 > count / 2, "only {} models have a row", models.len());
    models.into_iter()
}

fn assert_is_plan_for(model: &Model, plan: &Plan, allowed: &[Row]) {
    assert!(plan.rows.iter().all(|row| is_allowed(model, row)), "{model:?}");
    assert_eq!(covered(model, &plan.rows), covered(model, allowed), "{model:?}");
    assert_eq!(plan.rows.iter().collect::<BTreeSet<_>>().len(), plan.rows.len(), "{model:?}");
    assert!(plan.lower_bound <= plan.rows.len() as u64, "{model:?}");
    for include in model.includes.iter().filter(|include| !include.is_empty()) {
        assert!(
            plan.rows[..plan.included].iter().any(|row| covers(model, row, include)),
            "{model:?}"
        );
    }
}

#[test]
fn plans_cover_every_feasible_combination_and_obey_the_rules() {
    for (index, (mut model, allowed, mut dice)) in solvable_models(600).enumerate() {
        for _ in 0..dice.below(4) {
            let one_in = 1 + dice.below(2);
            let include = dice.combination(&model, one_in);
            if allowed.iter().any(|row| covers(&model, row, &include)) {
                model.includes.push(include);
            }
        }
        let effort = [Effort::Quick, Effort::Normal][index % 2];
        for method in Method::ALL {
            match generate(
                &model,
                &Options { method, effort, seed: index as u64, ..Options::default() },
            ) {
                Ok(plan) => assert_is_plan_for(&model, &plan, &allowed),
                Err(Error::Unsupported { .. })
                    if !matches!(method, Method::Auto | Method::Greedy) => {}
                Err(error) => panic!("{method}: {error}: {model:?}"),
            }
        }
    }
}

#[test]
fn every_method_covers_the_pairs_of_a_model_without_rules() {
    for seed in 0..100 {
        let model = Dice::new(seed).plain_model();
        for method in Method::ALL {
            let plan = generate(&model, &Options { method, seed, ..Options::default() }).unwrap();
            assert_is_plan_for(&model, &plan, &product(&model));
        }
    }
}

#[test]
fn the_checker_agrees_with_brute_force() {
    for (model, allowed, mut dice) in solvable_models(400) {
        let mut checker = Checker::new(&model).unwrap();
        let rows = product(&model);
        for _ in 0..20 {
            let (cells, near) = (dice.combination(&model, 3), &rows[dice.below(rows.len())]);
            let is_feasible = allowed.iter().any(|row| covers(&model, row, &cells));
            assert_eq!(checker.allows(near), is_allowed(&model, near));
            assert_eq!(checker.feasible(&cells), Ok(is_feasible));
            assert_eq!(forbidding_rules(&model, &cells).unwrap().is_none(), is_feasible);
            match checker.complete(&cells, near).unwrap() {
                Some(row) if allowed.contains(near) && covers(&model, near, &cells) => {
                    assert_eq!(&row, near)
                }
                Some(row) => assert!(allowed.contains(&row) && covers(&model, &row, &cells)),
                None => assert!(!is_feasible),
            }
        }
    }
}

/// Dense three-way rules make the solver guess, meet dead ends and learn.
#[test]
fn the_checker_agrees_with_brute_force_where_it_must_backtrack() {
    let mut contradictions = 0;
    for seed in 0..60 {
        let mut dice = Dice::new(seed);
        let mut model = Model::new([2, 2, 2, 2, 2, 2, 3, 3, 3]);
        let sizes = model.sizes();
        for _ in 0..50 + dice.below(40) {
            let cells = [0; 3].map(|_| dice.below(9)).map(|p| (p, dice.below(sizes[p])));
            model.rules.push(!Condition::has_values(&cells));
        }
        let allowed = allowed_rows(&model);
        match Checker::new(&model) {
            Ok(mut checker) => {
                for _ in 0..50 {
                    let cells = dice.combination(&model, 5);
                    assert_eq!(
                        checker.feasible(&cells),
                        Ok(allowed.iter().any(|row| has_cells(row, &cells)))
                    );
                }
            }
            Err(Error::Unsatisfiable { rules }) => {
                contradictions += 1;
                model.rules = rules.iter().map(|&rule| model.rules[rule].clone()).collect();
                assert!(allowed.is_empty() && allowed_rows(&model).is_empty());
                for dropped in 0..rules.len() {
                    let mut rest = model.clone();
                    rest.rules.remove(dropped);
                    assert!(Checker::new(&rest).is_ok(), "rule {dropped} is listed needlessly");
                }
            }
            Err(error) => panic!("{error}"),
        }
    }
    assert!((5..55).contains(&contradictions), "{contradictions}");
}

#[test]
fn measures_agree_with_brute_force() {
    for (model, allowed, mut dice) in solvable_models(300) {
        let all = product(&model);
        let rows: Vec<Row> =
            (0..dice.below(12)).map(|_| all[dice.below(all.len())].clone()).collect();
        let coverage = measure(&model, &rows).unwrap();
        let (feasible, mut seen) = (covered(&model, &allowed), BTreeSet::new());
        for (row, added) in rows.iter().zip(&coverage.rows) {
            let before = seen.len();
            assert_eq!(added.allowed, allowed.contains(row));
            if added.allowed {
                seen.extend(covered(&model, std::slice::from_ref(row)));
            }
            assert_eq!(added.new as usize, seen.len() - before);
        }
        assert_eq!(
            (coverage.feasible as usize, coverage.covered as usize),
            (feasible.len(), seen.len())
        );
        assert_eq!(coverage.missing.into_iter().collect::<BTreeSet<_>>(), &feasible - &seen);
    }
}

#[test]
fn each_row_adds_the_most_weight_of_any_row_after_it() {
    for (mut model, ..) in solvable_models(200) {
        (model.strength, model.groups) = (2, Vec::new());
        let rows = generate(&model, &Options::default()).unwrap().rows;
        let mut seen = BTreeSet::new();
        for taken in 0..rows.len() {
            let gain = |row: &Row| -> f64 {
                let new = &covered(&model, std::slice::from_ref(row)) - &seen;
                let weigh = |cells: &Combination| {
                    cells.iter().map(|&(p, v)| model.parameters[p][v].weight).product::<f64>()
                };
                new.iter().map(weigh).sum()
            };
            let best = gain(&rows[taken]);
            assert!(rows[taken..].iter().all(|row| gain(row) <= best), "{model:?}");
            seen.extend(covered(&model, &rows[taken..=taken]));
        }
    }
}

#[test]
fn weights_cost_auto_no_rows() {
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let mut model = Model { strength: 3, ..Model::new((0..7).map(|_| 3 + dice.below(2))) };
        model.parameters.iter_mut().step_by(2).for_each(|values| values[0].invalid = true);
        let options =
            Options { effort: Effort::ALL[seed as usize % 2], seed, ..Options::default() };
        let rows = generate(&model, &options).unwrap().rows.len();
        model
            .parameters
            .iter_mut()
            .flatten()
            .for_each(|value| value.weight += dice.below(5) as f64);
        assert_eq!(generate(&model, &options).unwrap().rows.len(), rows);
    }
}

#[test]
fn weights_do_not_split_a_row_that_two_includes_share() {
    let mut model = Model { includes: vec![vec![(2, 0)], vec![(0, 0)]], ..Model::new([2; 4]) };
    for seed in 0..100 {
        let options = Options { effort: Effort::Quick, seed, ..Options::default() };
        let [plain, weighted] = [1.0, 9.0].map(|weight| {
            model.parameters[0][1].weight = weight;
            generate(&model, &options).unwrap().rows.len()
        });
        assert!(weighted <= plain, "seed {seed}");
    }
}
