//! What a plan lacks when two values turn out to be equal, against brute force.

use pairwise_core::suite::{Answer, EqualValues, SuiteRequest, plan_suite};
use pairwise_core::{Condition, Model, Row};

use crate::brute_force::{Dice, covered, product};

#[test]
fn a_pair_is_reported_exactly_when_no_case_has_its_values() {
    let (mut lacking, mut whole) = (0, 0);
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        let plain = Model::new([3, 2, 2, 3]);
        // Each rule asks for one of the first parameter's values 0 and 1, in some rows.
        let mut elsewhere = || {
            let parameter = 1 + dice.below(3);
            let other = Condition::is(1 + dice.below(3), dice.below(2));
            Condition::any([!Condition::is(parameter, dice.below(2)), other])
        };
        let others = [elsewhere(), elsewhere()];
        let rule = |value: usize, equal: Condition| {
            Condition::any([others[value].clone(), Condition::is(0, value), equal])
        };
        let with = |equal: &dyn Fn(usize) -> Condition| Model {
            rules: [0, 1].map(|value| rule(value, equal(value))).to_vec(),
            strength: 2 + seed as usize % 2,
            ..plain.clone()
        };
        let by_name = with(&|_| Condition::constant(false));
        let request = SuiteRequest { partial_rules: vec![0, 1], ..SuiteRequest::new(by_name) };
        let plan = plan_suite(&request).unwrap().plan;
        let asked = with(&|value| Condition::is(4 + value, Answer::Yes as usize));
        let equal = EqualValues {
            parameter: 0,
            values: vec![0, 1],
            given: Vec::new(),
            questions: vec![0, 1],
            are_interchangeable: true,
        };
        let missed = equal.missed(&plan, &Vec::from_iter(asked.rules.into_iter().enumerate()));

        let by_value = with(&|_| Condition::one_of(0, [0, 1]));
        let as_values = |rows: Vec<Row>| -> Vec<Row> {
            let allowed =
                rows.into_iter().filter(|row| by_value.rules.iter().all(|it| it.eval(row)));
            allowed.map(|row| [&[row[0].max(1)], &row[1..]].concat()).collect()
        };
        let feasible = covered(&by_value, &as_values(product(&plain)));
        let tested = covered(&by_value, &as_values(plan.ordinary_rows()));
        assert_eq!(missed.is_some(), feasible != tested, "seed {seed}");
        if let Some(mut cells) = missed {
            cells.iter_mut().filter(|cell| **cell == (0, 0)).for_each(|cell| cell.1 = 1);
            assert!(feasible.contains(&cells) && !tested.contains(&cells), "seed {seed}");
            lacking += 1;
        } else {
            whole += 1;
        }
    }
    assert!(lacking > 10 && whole > 10, "{lacking} and {whole}");
}
