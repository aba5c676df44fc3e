//! Steady faults are told truly, fully and in few lines.

use pairwise_core::causes::{Clause, Doubt, Evidence, Formula, Standing};
use pairwise_core::executor::Outcome;
use pairwise_core::{Condition, Model, Scale};

use crate::world::{World, causes, doubt, fails_if};

type Fault = fn(&[usize]) -> bool;

/// Each with the lines that it takes, and whether it has a short form.
const FAULTS: &[(Fault, usize, bool)] = &[
    (|_| true, 1, true),
    (|x| x[0] == 1 && x[3] == 0, 1, true),
    (|x| x[0] > 2 && x[2] != 1, 1, true),
    (|x| x[0] > x[1], 1, true),
    (|x| x[3] == 1 && x[0] + x[1] > x[2] + x[2] / 9, 1, true),
    (|x| x[1] != 0 && x[0] % x[1] != 0, 1, true),
    (|x| x[0] == 2 && !(x[1] == 1 && x[2] == 3 && x[4] == 0), 1, true),
    (|x| !(x[0] == 2 && x[1] == 1 && x[2] == 3), 1, true),
    (|x| x[0] == x[1] || (x[2] == 0 && x[4] == 2), 2, true),
    (|x| x[3] == 1 && x[1] > [2, 9, 0, 3, 1, 9][x[0]], 1, false),
    (|x| (x[0] * 7 + x[1] * x[2] * 3 + x[1] + x[4] * x[0]) % 5 < 2, 1, false),
];

fn model(seed: u64) -> Model {
    let mut model = Model::new([6, 5, 4, 2, 3]);
    if seed % 2 == 1 {
        model.rules.push(!Condition::has_values(&[(0, 4), (2, 1)]));
        model.rules.push(Condition::is(1, 3).implies(Condition::is(4, 1)));
    }
    model
}

#[test]
fn each_shape_is_told_exactly_in_no_more_runs_than_the_model_has_rows() {
    for (index, &(fault, lines, is_short)) in FAULTS.iter().enumerate() {
        for seed in 0..4 {
            let mut world = World::of(&model(seed), seed, fault);
            if !world.has_failed() {
                continue;
            }
            if seed == 2 {
                world.keep_one_outcome();
            }
            let findings = world.find();
            world.assert_true(&findings, &fault);
            let causes = causes(&findings);
            assert_eq!(
                (findings.len(), causes.len()),
                (lines, lines),
                "fault {index}: {findings:?}"
            );
            assert_eq!(causes[0].share.is_none(), is_short, "fault {index}: {findings:?}");
            let (rows, rules) =
                (world.all_rows(), Condition::any(causes.iter().map(Formula::condition)));
            assert!(rows.iter().all(|row| rules.eval(row) == fault(row)), "fault {index}");
            assert!(seed == 2 || world.log.len() <= rows.len(), "fault {index}");
        }
    }
}

#[test]
fn a_model_too_large_to_run_gets_the_evidence_that_is_stated() {
    let mut model = model(1);
    model.parameters.extend(Model::new([3, 3, 2]).parameters);
    for &(fault, lines, _) in &FAULTS[..7] {
        let mut world = World::of(&model, 0, fault);
        world.budget = 1_500;
        let findings = world.find();
        world.assert_true(&findings, &fault);
        assert_eq!(
            causes(&findings).len(),
            lines * usize::from(world.has_failed()),
            "{findings:?}"
        );
    }
}

#[test]
fn relations_are_only_used_where_the_scales_allow() {
    let mut world = World::of(&model(0), 0, |x| x[0] > x[1]);
    world.scales[1] = Scale::Floats(vec![0.0, 1.0, 2.0, 3.0, 4.0]);
    let cause = causes(&world.find()).remove(0);
    assert_eq!((cause.share, cause.branch_parameters()), (Some((15, 30)), vec![0, 1]));

    let mut world = World::of(&model(0), 0, |x| x[0] > x[1]);
    world.scales[..2].fill(Scale::Floats(vec![-9.0, -0.5, 0.0, 0.5, 1.0]));
    world.scales[0] = Scale::Floats(vec![-9.0, -0.5, -0.0, 0.5, 1.0, f64::INFINITY]);
    assert!(matches!(causes(&world.find())[0].all[..], [Clause::Related(..)]));
}

#[test]
fn a_fault_that_another_hides_from_every_case_is_a_cause_too() {
    for seed in 0..4 {
        let hidden = World::of(&model(0), seed, |_| false).cases.remove(0).row;
        let mut world = World::new(&model(0), seed, |x, _| match x {
            _ if x[2] == hidden[2] && x[3] == hidden[3] => Outcome::Failed(7),
            _ => fails_if(x[..2] == hidden[..2]),
        });
        let findings = world.find();
        let expected = [[(2, hidden[2]), (3, hidden[3])], [(0, hidden[0]), (1, hidden[1])]];
        assert_eq!(causes(&findings), expected.map(|values| Formula::of_values(&values)));
        assert_eq!((findings[0].failure, findings[1].failure, findings[1].cases.len()), (7, 0, 0));
    }
}

#[test]
fn a_pass_on_the_error_path_refutes_nothing() {
    let mut model = Model::new([3, 4, 3, 2]);
    model.parameters[1][3].invalid = true;
    model.parameters[2][0].invalid = true;
    let fault = |x: &[usize]| if x[2] == 0 { x[3] == 1 } else { x[0] == 1 && x[1] != 3 };
    let mut world = World::of(&model, 0, fault);
    let findings = world.find();
    world.assert_true(&findings, &fault);
    let plain: Vec<_> = causes(&findings).iter().map(|cause| cause.plain().unwrap()).collect();
    assert!(
        plain.len() == 2 && plain.contains(&vec![(0, 1)]) && plain.contains(&vec![(2, 0), (3, 1)])
    );
}

#[test]
fn values_that_the_rules_force_are_named_as_tied() {
    let findings = World::of(&model(1), 0, |x| x[1] == 3).find();
    assert_eq!(causes(&findings), [Formula::of_values(&[(1, 3)])]);
    assert_eq!(findings[0].tied, [(4, 1)]);
}

#[test]
fn a_model_of_one_row_fails_with_any_values() {
    let mut model = Model::new([2, 2]);
    model.rules.push(Condition::has_values(&[(0, 1), (1, 0)]));
    let findings = World::of(&model, 0, |_| true).find();
    assert_eq!(findings[0].standing, Standing::Cause(Evidence::AllRows { rows: 1 }));
    assert_eq!(
        (causes(&findings), &findings[0].tied),
        (vec![Formula::default()], &vec![(0, 1), (1, 0)])
    );
}

#[test]
fn rows_that_say_nothing_are_no_evidence() {
    let search = |is_skipped: Fault| {
        World::new(&model(0), 0, |x, _| {
            if is_skipped(x) { Outcome::Inconclusive } else { fails_if(x[0] == 1) }
        })
        .find()
    };
    let findings = search(|x| x == [1, 0, 0, 0, 0]);
    assert_eq!(causes(&findings), [Formula::of_values(&[(0, 1)])]);
    assert_eq!(
        findings[0].standing,
        Standing::Cause(Evidence::Combinations { rows: 119, strength: 3 })
    );

    let findings = search(|x| x[3] == 0);
    assert_eq!(causes(&findings), [Formula::of_values(&[(0, 1), (3, 1)])]);
    assert_eq!(findings[0].standing, Standing::Cause(Evidence::AllRows { rows: 60 }));
}

#[test]
fn a_body_that_only_passes_the_plans_rows_has_no_cause() {
    for (sizes, missing, is_alone) in
        [([2, 2, 2, 2], 0, false), ([5, 4, 4, 3], 1, false), ([5, 4, 4, 3], 0, true)]
    {
        let model = Model::new(sizes);
        let plan: Vec<_> =
            World::of(&model, 0, |_| false).cases.into_iter().map(|case| case.row).collect();
        let mut world = World::new(&model, 0, |x, _| match plan.iter().position(|row| row == x) {
            Some(case) => fails_if(case == 1),
            None => Outcome::Failed(missing),
        });
        if is_alone {
            world.keep_one_outcome();
        }
        let findings = world.find();
        assert_eq!(findings.iter().map(doubt).collect::<Vec<_>>(), [Some(Doubt::NoControl)]);
        assert!(world.log.len() < 250, "{} runs", world.log.len());
    }
}

#[test]
fn a_known_cause_is_given_back_and_not_searched_for() {
    let fault = |x: &[usize]| x[0] == 1 || (x[1] == 2 && x[2] == 0);
    let both = World::of(&model(0), 0, fault).find();
    let mut world = World::of(&model(0), 0, fault);
    world.known = both.clone();
    assert_eq!((world.find(), world.log.len()), (both.clone(), 0));
    world.known.truncate(1);
    assert_eq!(causes(&world.find()), causes(&both));
}
