use super::*;
use crate::random::Random;
use crate::subsets::advance;
use crate::{Checker, Condition, Effort, Options, generate};

const FAILED: Verdict = Verdict::Failed(0);

fn fails_if(condition: bool) -> Verdict {
    if condition { FAILED } else { Verdict::Passed }
}

fn plan(model: &Model) -> Vec<Row> {
    generate(model, &Options { effort: Effort::Quick, ..Options::default() }).unwrap().rows
}

/// Diagnoses the whole plan or, with `lone`, its first failed case alone.
fn diagnosed(model: &Model, lone: bool, test: &mut dyn FnMut(&[usize]) -> Verdict) -> Diagnosis {
    let mut cases = Vec::new();
    for row in plan(model) {
        cases.push(Case { verdict: Some(test(&row)), row, explain: true });
    }
    let first = cases.iter().position(|case| case.verdict != Some(Verdict::Passed));
    for (index, case) in cases.iter_mut().enumerate() {
        case.verdict = case.verdict.filter(|_| !lone || Some(index) == first);
    }
    let checker = Checker::new(model).unwrap();
    let found = diagnose(model, &cases, &[], &mut |row, _| {
        assert!(checker.allows(row), "{row:?} breaks a rule");
        Some(test(row))
    })
    .unwrap();
    for (index, case) in cases.iter().enumerate() {
        let told = found.causes.iter().any(|cause| cause.cases.contains(&index))
            || found.suspects.iter().any(|suspect| suspect.cases.contains(&index));
        assert_eq!(told, matches!(case.verdict, Some(Verdict::Failed(_))), "case {index}");
    }
    found
}

fn causes(found: &Diagnosis) -> Vec<Combination> {
    let mut causes: Vec<_> = found.causes.iter().map(|cause| cause.combination.clone()).collect();
    causes.sort();
    causes
}

fn valid_rows(model: &Model) -> Vec<Row> {
    let (checker, sizes) = (Checker::new(model).unwrap(), model.sizes());
    let (mut row, mut rows) = (vec![0; sizes.len()], Vec::new());
    loop {
        rows.extend(checker.allows(&row).then(|| row.clone()));
        if !advance(&mut row, &sizes) {
            return rows;
        }
    }
}

#[test]
fn a_lone_fault_is_named_exactly_by_brute_force() {
    let mut named = 0;
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let sizes: Vec<usize> = (0..2 + random.below(5)).map(|_| 2 + random.below(3)).collect();
        let mut model = Model::new(sizes.clone());
        for _ in 0..random.below(3) {
            let cells =
                [0, 0].map(|_| random.below(sizes.len())).map(|p| (p, random.below(sizes[p])));
            model.rules.push(!Condition::has_values(&cells));
        }
        let Ok(_) = Checker::new(&model) else { continue };
        let (rows, plan) = (valid_rows(&model), plan(&model));
        let host = &plan[random.below(plan.len())];
        let mut fault: Combination = host.iter().copied().enumerate().collect();
        while fault.len() > 1 + seed as usize % 4 {
            fault.remove(random.below(fault.len()));
        }
        let found = diagnosed(&model, seed % 3 == 0, &mut |row| fails_if(holds(row, &fault)));
        for cause in &found.causes {
            let differs = |row: &&Row| holds(row, &cause.combination) && !holds(row, &fault);
            assert_eq!(rows.iter().find(differs), None, "seed {seed}: {cause:?} for {fault:?}");
            assert!(cause.combination.len() <= fault.len(), "seed {seed}: {cause:?} for {fault:?}");
        }
        // Only the lack of a passing row outside the plan may stand in the way.
        let control = rows.iter().any(|row| !plan.contains(row) && !holds(row, &fault));
        assert!(found.suspects.is_empty() || !control, "seed {seed}: {found:?} for {fault:?}");
        named += found.causes.len();
    }
    assert!(named > 270, "{named}");
}

#[test]
fn a_fault_that_another_hides_is_found() {
    let model = Model::new([3, 3, 3, 3]);
    let row = plan(&model).remove(0);
    let (first, hidden) = (vec![(0, row[0]), (1, row[1])], vec![(2, row[2]), (3, row[3])]);
    let found = diagnosed(&model, false, &mut |row| match holds(row, &first) {
        true => Verdict::Failed(1),
        false => fails_if(holds(row, &hidden)),
    });
    assert_eq!(causes(&found), [first, hidden]);
}

#[test]
fn a_fault_that_spares_one_value_is_not_called_smaller_than_it_is() {
    for spared in 0..6 {
        let model = Model::new([3, 3, 6, 2, 4]);
        let mut test = |row: &[usize]| fails_if(row[0] == 1 && row[2] != spared);
        for lone in [false, true] {
            for cause in causes(&diagnosed(&model, lone, &mut test)) {
                assert!(matches!(cause[..], [(0, 1), (2, other)] if other != spared), "{cause:?}");
            }
        }
    }
}

#[test]
fn a_value_that_the_rules_tie_to_the_cause_is_told() {
    let mut model = Model::new([3, 3, 3, 3]);
    model.rules.push(Condition::is(0, 1).implies(Condition::is(2, 2)));
    let found = diagnosed(&model, false, &mut |row| fails_if(row[0] == 1 && row[2] == 2));
    assert_eq!(causes(&found), [[(0, 1)]]);
    assert_eq!(
        (&found.causes[0].tied[..], &found.causes[0].indifferent[..]),
        (&[(2, 2)][..], &[1, 3][..])
    );
}

#[test]
fn a_value_that_forces_the_cause_is_not_blamed_for_it() {
    let mut model = Model::new([3, 3, 3, 3, 3]);
    model.rules.push(Condition::is(0, 1).implies(Condition::has_values(&[(2, 2), (3, 0)])));
    let found = diagnosed(&model, true, &mut |row| fails_if(row[2] == 2 && row[3] == 0));
    assert_eq!(causes(&found), [[(2, 2), (3, 0)]]);
}

#[test]
fn a_pass_with_an_invalid_value_clears_nothing_else() {
    let mut model = Model::new([3, 3, 4, 3]);
    model.parameters[2][3].invalid = true;
    let found = diagnosed(&model, false, &mut |row| fails_if(row[2] != 3 && row[0] == 1));
    assert_eq!(causes(&found), [[(0, 1)]]);
    let found = diagnosed(&model, false, &mut |row| fails_if(row[2] == 3 && row[1] == 0));
    assert_eq!(causes(&found), [[(1, 0), (2, 3)]]);
}

#[test]
fn a_cause_of_six_values_and_a_row_of_400_are_narrowed_down() {
    for (parameters, size) in [(12, 6), (400, 2)] {
        let model = Model::new(vec![2; parameters]);
        let row = vec![1; parameters];
        let fault: Combination = (0..size).map(|member| (member * 2 + 1, 1)).collect();
        let cases = [Case { row, verdict: Some(FAILED), explain: true }];
        let found = diagnose(&model, &cases, &[], &mut |row, _| Some(fails_if(holds(row, &fault))));
        assert_eq!(causes(&found.unwrap()), [fault]);
    }
}

#[test]
fn any_values_are_blamed_when_every_row_fails() {
    for sizes in [vec![3, 3, 3], vec![2], vec![1]] {
        for lone in [false, true] {
            assert_eq!(causes(&diagnosed(&Model::new(sizes.clone()), lone, &mut |_| FAILED)), [[]]);
        }
    }
}

#[test]
fn rows_that_fail_for_being_extra_confirm_nothing() {
    let model = Model::new([3, 3, 3, 2]);
    let plan = plan(&model);
    for lone in [false, true] {
        let mut test =
            |row: &[usize]| fails_if(row == plan[4] || !plan.iter().any(|other| other == row));
        let found = diagnosed(&model, lone, &mut test);
        assert_eq!((found.causes.len(), found.suspects[0].doubt), (0, Doubt::NoControl));
    }
}

#[test]
fn random_failures_get_no_cause() {
    for seed in 0..60 {
        let (mut random, percent) = (Random::new(seed), [10, 30, 50, 80][seed as usize % 4]);
        let model = Model::new([3, 2, 4, 2, 3]);
        let found =
            diagnosed(&model, seed % 3 == 0, &mut |_| fails_if(random.below(100) < percent));
        assert!(found.causes.is_empty(), "seed {seed}: {found:?}");
    }
}

#[test]
fn a_failure_that_does_not_come_again_is_called_so() {
    let mut runs = 0;
    let found = diagnosed(&Model::new([3, 3, 3]), false, &mut |_| {
        runs += 1;
        fails_if(runs == 5)
    });
    assert_eq!((found.causes.len(), found.suspects[0].doubt), (0, Doubt::NotReproducible));
}

#[test]
fn without_extra_runs_there_are_suspects_only_and_known_causes_need_none() {
    let model = Model::new([3, 3, 3, 3]);
    let case = |row: Row| Case { verdict: Some(fails_if(row[1] == 2)), row, explain: true };
    let cases: Vec<Case> = plan(&model).into_iter().map(case).collect();
    let found = diagnose(&model, &cases, &[], &mut |_, _| None).unwrap();
    assert!(found.causes.is_empty());
    assert_eq!(found.suspects[0].combinations, [[(1, 2)]]);
    assert_eq!(found.suspects[0].doubt, Doubt::Refused);

    let known = [Cause { combination: vec![(1, 2)], runs: 7, ..Cause::default() }];
    let found = diagnose(&model, &cases, &known, &mut |_, _| panic!("no run is needed")).unwrap();
    assert_eq!((causes(&found), found.causes[0].runs), (vec![vec![(1, 2)]], 7));
}

#[test]
fn rows_that_fail_for_being_extra_in_part_of_the_model_confirm_nothing() {
    let model = Model::new([3, 4, 3, 3, 2]);
    let plan = plan(&model);
    for broken in plan.iter().filter(|row| row[2] == 0) {
        for lone in [false, true] {
            let is_extra = |row: &[usize]| !plan.iter().any(|other| other == row);
            let mut test =
                |row: &[usize]| fails_if(row == broken || (row[2] == 0 && is_extra(row)));
            assert_eq!(causes(&diagnosed(&model, lone, &mut test)), [[]; 0], "{broken:?}");
        }
    }
}

#[test]
fn in_a_small_suite_one_passing_row_refutes_a_cause() {
    let model = Model::new([4, 5, 5]);
    for (b, c) in (0..25).map(|pair| (pair / 5, pair % 5)) {
        let spared = [1, b, c];
        let found = diagnosed(&model, false, &mut |row| fails_if(row[0] == 1 && row != spared));
        assert!(!found.causes.is_empty());
        assert!(causes(&found).iter().all(|cause| !holds(&spared, cause)), "{spared:?}");
    }
}
