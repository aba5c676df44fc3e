//! Whatever the budget, the answer is true and the same each time.

use pairwise_core::Model;
use pairwise_core::causes::{Doubt, Formula};

use crate::world::{World, causes, doubt};

#[test]
fn a_budget_may_end_at_any_moment() {
    let fault = |x: &[usize]| x[0] == 2 && !(x[1] == 1 && x[2] == 0 && x[3] == 1);
    for budget in 0..170 {
        for ends_abruptly in [false, true] {
            let mut world = World::of(&Model::new([3, 3, 3, 2, 2]), 0, fault);
            (world.budget, world.ends_abruptly) = (budget, ends_abruptly);
            let findings = world.find();
            world.assert_true(&findings, &fault);
            assert!(
                findings.iter().all(|finding| doubt(finding).is_none_or(|d| d == Doubt::OutOfRuns))
            );
            assert!(budget < 160 || causes(&findings).len() == 1);
        }
    }
}

#[test]
fn with_no_runs_the_cases_alone_give_suspects() {
    let mut world = World::of(&Model::new([4, 4, 3, 3, 2]), 0, |x| x[2] == 1);
    world.budget = 0;
    let findings = world.find();
    assert!(matches!(&findings[..], [only] if doubt(only) == Some(Doubt::OutOfRuns)));
    assert_eq!(findings[0].formula, Some(Formula::of_values(&[(2, 1)])));

    let mut world = World::of(&Model::new([4, 4, 4]), 0, |x| x[0] == 1 && x[1] == 2);
    world.budget = 0;
    let suspect = world.find().remove(0);
    assert!(
        suspect
            .formula
            .iter()
            .chain(&suspect.alternatives)
            .any(|f| f.plain() == Some(vec![(0, 1), (1, 2)]))
    );
}

#[test]
fn thirty_runs_name_a_triple_even_from_one_case() {
    let model = Model::new([4, 3, 5, 2, 6, 3, 2, 4, 3, 5]);
    for seed in 0..10 {
        let row = World::of(&model, seed, |_| false).cases.remove(3).row;
        let values = [0, 3, 6].map(|p| (p + seed as usize % 4, row[p + seed as usize % 4]));
        let mut world = World::of(&model, seed, |x| pairwise_core::has_values(x, &values));
        world.budget = 30;
        if seed % 2 == 1 {
            world.keep_one_outcome();
        }
        assert_eq!(world.find()[0].formula, Some(Formula::of_values(&values)));
    }
}

#[test]
fn a_wide_suite_gets_its_cause() {
    let mut world = World::of(&Model::new([3; 100]), 0, |x| x[17] == 1 && x[80] == 2);
    world.budget = 1_000;
    assert_eq!(causes(&world.find()), [Formula::of_values(&[(17, 1), (80, 2)])]);
}

#[test]
fn the_same_outcomes_lead_to_the_same_runs() {
    let [first, second] = [(); 2].map(|()| {
        let mut world = World::of(&Model::new([5; 8]), 0, |x| x[0] > x[5] && x[2] != 0);
        world.budget = 2_000;
        (world.find(), world.log)
    });
    assert_eq!(first, second);
}
