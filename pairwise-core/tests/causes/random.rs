//! Random small suites, with rules, invalid values, several failures and skipped rows at once.

use pairwise_core::causes::Standing;
use pairwise_core::executor::Outcome;
use pairwise_core::{Checker, Condition, Model};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::world::{World, causes};

fn condition(random: &mut Xoshiro256PlusPlus, sizes: &[usize]) -> Condition {
    let clauses = (0..random.random_range(1..=3)).map(|_| {
        let p = random.random_range(0..sizes.len());
        let value = Condition::is(p, random.random_range(0..sizes[p]));
        if random.random_bool(0.3) { !value } else { value }
    });
    Condition::all(clauses.collect::<Vec<_>>())
}

#[test]
fn every_cause_is_true_and_every_failing_row_has_one() {
    let mut complete = 0;
    for seed in 0..300 {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let sizes: Vec<usize> =
            (0..random.random_range(1..=5)).map(|_| random.random_range(1..=5)).collect();
        let mut model = Model::new(sizes.iter().copied());
        for value in model.parameters.iter_mut().flat_map(|values| &mut values[1..]) {
            value.invalid = random.random_bool(0.1);
        }
        model.rules.extend((0..seed % 3).map(|_| !condition(random, &sizes)));
        if Checker::new(&model).is_err() {
            continue;
        }
        let outcomes = [
            Outcome::Passed,
            Outcome::Failed(0),
            Outcome::Failed(0),
            Outcome::Failed(1),
            Outcome::Inconclusive,
        ];
        let kinds = if seed % 4 == 0 { 5 } else { 4 };
        let parts: Vec<_> = (0..4)
            .map(|_| (condition(random, &sizes), outcomes[random.random_range(0..kinds)]))
            .collect();
        let outcome = |row: &[usize]| {
            parts.iter().find(|part| part.0.eval(row)).map_or(Outcome::Passed, |part| part.1)
        };
        let mut world = World::new(&model, seed, |row, _| outcome(row));
        if seed % 5 == 0 {
            world.keep_one_outcome();
        }
        let findings = world.find();
        println!("seed {seed}: {findings:?}");
        world.assert_true(&findings, &|row| outcome(row) != Outcome::Passed);
        if findings.is_empty() || causes(&findings).len() < findings.len() {
            continue;
        }
        complete += 1;
        for row in world.all_rows() {
            let Outcome::Failed(failure) = outcome(&row) else { continue };
            assert!(findings.iter().any(|cause| {
                matches!(cause.standing, Standing::Cause(_))
                    && cause.failure == failure
                    && cause.formula.as_ref().unwrap().contains(&row)
            }));
        }
    }
    assert!(complete > 200, "{complete}");
}
