//! Chance, and state that rows share, never make a false cause.

use pairwise_core::Model;
use pairwise_core::causes::{Doubt, Finding, Formula};
use pairwise_core::executor::Outcome::{self, Failed, Passed};

use crate::world::{State, World, causes, doubt, fails_if};

fn fault(x: &[usize]) -> bool {
    x[0] == 2 && x[1] == 1
}

fn the_cause() -> Formula {
    Formula::of_values(&[(0, 2), (1, 1)])
}

/// Searches small and large models, with all cases known and with one, at 50 rows to a process.
fn searches(body: fn(&[usize], &mut State) -> Outcome, check: &dyn Fn(&[Finding])) {
    for seed in 0..12 {
        let sizes = [&[3, 3, 2][..], &[3, 3, 4, 2, 2], &[4, 3, 3, 2, 5, 3, 2]][seed as usize % 3];
        let mut world = World::new(&Model::new(sizes.iter().copied()), seed, body);
        (world.budget, world.process_cost) = (100_000, 50);
        if seed >= 9 {
            world.keep_one_outcome();
        }
        let findings = world.find();
        println!("seed {seed}, {} runs: {findings:?}", world.log.len());
        if world.has_failed() {
            check(&findings);
        }
    }
}

fn has_the_cause_alone(findings: &[Finding]) {
    assert_eq!((causes(findings), findings[0].failure), (vec![the_cause()], 0));
    assert!(findings[1..].iter().all(|finding| doubt(finding) == Some(Doubt::NotReproducible)));
}

#[test]
fn a_poisoned_lock_does_not_hide_the_cause() {
    fn body<const POISONED: usize>(x: &[usize], state: &mut State) -> Outcome {
        if state.memory == 1 {
            return Failed(POISONED);
        }
        state.memory = usize::from(fault(x));
        fails_if(fault(x))
    }
    searches(body::<1>, &has_the_cause_alone);
    searches(body::<0>, &has_the_cause_alone);
}

#[test]
fn a_counter_that_runs_over_is_no_cause() {
    fn body<const LIMIT: usize, const FAILURE: usize>(x: &[usize], state: &mut State) -> Outcome {
        state.memory += 1;
        if state.memory > LIMIT { Failed(FAILURE) } else { fails_if(fault(x)) }
    }
    searches(body::<40, 0>, &has_the_cause_alone);
    searches(body::<40, 1>, &has_the_cause_alone);
    searches(body::<1, 1>, &|findings| {
        assert!(causes(findings).iter().all(|cause| *cause == the_cause()))
    });
}

#[test]
fn a_fault_that_only_a_new_process_shows_is_found() {
    for seed in 0..4 {
        let body = |x: &[usize], state: &mut State| {
            fails_if(std::mem::replace(&mut state.memory, 1) == 0 && fault(x))
        };
        let mut world = World::new(&Model::new([3, 3, 2, 2]), seed, body);
        world.cases.iter_mut().for_each(|case| case.outcome = Some(fails_if(fault(&case.row))));
        has_the_cause_alone(&world.find());
    }
}

#[test]
fn rows_that_disturb_each_other_are_run_apart() {
    searches(
        |x, state| {
            if state.is_crowded && x[2] == 1 && state.chance(0.9) {
                Failed(1)
            } else {
                fails_if(fault(x))
            }
        },
        &has_the_cause_alone,
    );
    searches(
        |x, state| fails_if(fault(x) || (state.is_crowded && x[2] == 1)),
        &has_the_cause_alone,
    );
}

#[test]
fn a_slow_set_up_is_paid_at_most_twice() {
    for budget in [250_000, 310_000] {
        let mut world = World::of(&Model::new([3, 3, 2, 2, 2]), 0, fault);
        (world.budget, world.process_cost) = (budget, 100_000);
        has_the_cause_alone(&world.find());
        assert!(world.budget > budget - 201_000);
    }
}

#[test]
fn state_on_disk_gives_no_cause_and_the_real_failure_comes_first() {
    let body = |x: &[usize], state: &mut State| {
        if state.disk.contains(&x[0]) {
            return Failed(1);
        }
        state.disk.extend(fault(x).then_some(x[0]));
        fails_if(fault(x))
    };
    searches(body, &|findings| {
        assert_eq!(findings[0].failure, 0);
        assert!(findings.iter().all(|finding| doubt(finding) == Some(Doubt::StateLeftBehind)));
    });
}

#[test]
fn state_that_only_an_extra_run_leaves_on_disk_gives_no_false_cause() {
    let body = |x: &[usize], state: &mut State| {
        state.memory += 1;
        state.disk.extend((state.memory == 30).then_some(x[2]));
        if state.disk.contains(&x[2]) { Failed(1) } else { fails_if(fault(x)) }
    };
    searches(body, &|findings| assert!(causes(findings).iter().all(|cause| *cause == the_cause())));
}

#[test]
fn a_body_that_fails_at_random_has_no_cause() {
    let no_values = |findings: &[Finding]| {
        assert!(
            matches!(findings, [only] if only.formula.is_none() && doubt(only) == Some(Doubt::NotReproducible))
        );
    };
    searches(|_, state| fails_if(state.chance(0.1)), &no_values);
    searches(|_, state| fails_if(state.chance(0.6)), &no_values);
}

#[test]
fn a_fault_that_shows_some_of_the_time_is_only_a_suspect() {
    let named = std::cell::Cell::new(0);
    searches(|x, state| fails_if(fault(x) && state.chance(0.7)), &|findings| {
        assert!(matches!(findings, [only] if doubt(only) == Some(Doubt::NotReproducible)));
        named.set(named.get() + usize::from(findings[0].formula == Some(the_cause())));
    });
    assert!(named.get() >= 4);
}

#[test]
fn a_fault_is_found_through_noise() {
    searches(|x, state| fails_if(fault(x) || state.chance(0.15)), &has_the_cause_alone);
    searches(
        |x, state| {
            if fault(x) {
                Failed(0)
            } else if state.chance(0.05) {
                Failed(1)
            } else {
                Passed
            }
        },
        &has_the_cause_alone,
    );
}
