//! Suites with known failures, ignored cases and generic bodies, against brute force.

use pairwise_core::suite::{Axis, PlannedSuite, SuiteError, SuiteRequest, plan_suite};
use pairwise_core::{Condition, Effort, Error, Model, Row, has_values};

use crate::brute_force::{Dice, allowed_rows};

pub(crate) fn random_request(dice: &mut Dice) -> SuiteRequest {
    let mut request = SuiteRequest::new(Model { strength: 2, ..dice.model() });
    let model = request.model.clone();
    for _ in 0..dice.below(4) {
        let parts = [dice.condition(&model, 1), dice.condition(&model, 0)];
        request.known_failures.push(Condition::all(parts));
    }
    request.model.includes = (0..dice.below(3)).map(|_| dice.combination(&model, 2)).collect();
    request.first = (dice.below(3) == 0).then(|| 1 + dice.below(5));
    request.ignored_values = dice.combination(&model, 8);
    for (parameter, size) in model.sizes().into_iter().enumerate().filter(|_| dice.below(3) == 0) {
        let classes =
            (0..size).collect::<Vec<_>>().chunks(1 + parameter % 2).map(Vec::from).collect();
        request.axes.push(Axis { parameter, classes });
    }
    request.options.effort = Effort::Quick;
    request
}

pub(crate) fn check_plan(request: &SuiteRequest, planned: &PlannedSuite) {
    let (model, cases) = (&request.model, &planned.plan.cases);
    let allowed = allowed_rows(model);
    let failures = |row: &Row| -> Vec<usize> {
        (0..request.known_failures.len()).filter(|&k| request.known_failures[k].eval(row)).collect()
    };
    let ordinary = planned.plan.ordinary_rows();
    assert!(!ordinary.is_empty() && ordinary.iter().all(|row| failures(row).is_empty()));
    for row in allowed.iter().filter(|row| failures(row).is_empty()) {
        model.for_each_pair(row, &mut |pair| {
            assert!(ordinary.iter().any(|case| model.covers(case, &pair)), "{pair:?} is missed");
        });
    }
    for include in &model.includes {
        assert!(cases.iter().any(|case| has_values(&case.row, include)), "{include:?} is missed");
    }
    for (index, case) in cases.iter().enumerate() {
        assert!(allowed.contains(&case.row));
        let is_past = case.known_failure.is_none() && request.first.is_some_and(|n| index >= n);
        let has_ignored = request.ignored_values.iter().any(|&(p, v)| case.row[p] == v);
        assert_eq!(case.ignored, is_past || has_ignored);
    }
    for failure in 0..request.known_failures.len() {
        let rule = Some(model.rules.len() + failure);
        let case = cases.iter().find(|case| case.known_failure == rule).expect("it has a case");
        let own = failures(&case.row);
        assert!(own.contains(&failure));
        if model.includes.is_empty() {
            let is_better = |row: &Row| {
                let other = failures(row);
                model.invalid_parameter(row).is_none()
                    && other.contains(&failure)
                    && other.len() < own.len()
                    && other.iter().all(|it| own.contains(it))
            };
            assert!(!allowed.iter().any(is_better), "failure {failure} could avoid more others");
        }
    }
    for row in &allowed {
        let has_row =
            |instance: &&Vec<Vec<usize>>| row.iter().zip(*instance).all(|(v, all)| all.contains(v));
        assert_eq!(planned.instances.iter().filter(has_row).count(), 1, "{row:?}");
    }
}

fn check_refusal(request: &SuiteRequest, refusal: &SuiteError) {
    let (model, allowed) = (&request.model, allowed_rows(&request.model));
    let fails = Condition::any(request.known_failures.clone());
    // Whether no allowed row has `cells` and valid values elsewhere.
    let is_forbidden =
        |cells: &[(usize, usize)]| !allowed.iter().any(|row| model.covers(row, cells));
    match refusal {
        SuiteError::DeadValue { cell, rules } => assert!(rules.len() > 1 && is_forbidden(&[*cell])),
        SuiteError::UnreachableFailure(rule) => {
            let failure = &request.known_failures[rule - model.rules.len()];
            assert!(!allowed.iter().any(|row| failure.eval(row)));
        }
        SuiteError::NoOrdinaryCase => assert!(allowed.iter().all(|row| fails.eval(row))),
        SuiteError::Model(Error::Unsatisfiable { .. }) => assert!(is_forbidden(&[])),
        SuiteError::Model(Error::ForbiddenInclude { include, .. }) => {
            assert!(is_forbidden(&model.includes[*include]));
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn plans_and_refusals_agree_with_brute_force() {
    let (mut with_failures, mut refused) = (0, 0);
    for seed in 0..2000 {
        println!("seed {seed}");
        let request = random_request(&mut Dice::new(seed));
        match plan_suite(&request) {
            Ok(planned) => {
                check_plan(&request, &planned);
                with_failures += usize::from(!request.known_failures.is_empty());
            }
            Err(refusals) => {
                refusals.iter().for_each(|refusal| check_refusal(&request, refusal));
                refused += 1;
            }
        }
    }
    assert!(with_failures > 200 && refused > 200, "{with_failures} and {refused}");
}

#[test]
fn past_the_limit_only_the_instances_of_the_cases_are_compiled() {
    let mut request = SuiteRequest::new(Model::new([4; 5]));
    let axis = |parameter| Axis { parameter, classes: (0..4).map(|value| vec![value]).collect() };
    request.axes = (0..5).map(axis).collect();
    let PlannedSuite { plan, instances, .. } = plan_suite(&request).unwrap();
    let mut rows = plan.ordinary_rows();
    assert_eq!(instances.iter().map(|instance| instance.concat()).collect::<Vec<_>>(), rows);
    rows.sort();
    assert_eq!(allowed_rows(&plan.model), rows);
}

#[test]
fn a_rule_may_lack_an_answer_only_where_another_keeps_the_rows_out() {
    let mut request = SuiteRequest::new(Model::new([2, 2]));
    request.model.rules.push(Condition::is(0, 1));
    request.undefined.push((0, Condition::is(0, 0)));
    assert_eq!(plan_suite(&request), Err(vec![SuiteError::Undefined(0)]));
    request.model.rules.push(Condition::is(0, 1));
    assert_eq!(plan_suite(&request).unwrap().plan.cases.len(), 2);
}
