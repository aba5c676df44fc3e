//! Plans that start from kept rows, against brute force.

use pairwise_core::suite::{KeptRow, PlannedSuite, SuiteRequest, plan_suite};
use pairwise_core::{Condition, Model, Row};

use crate::brute_force::{Dice, allowed_rows, covered, covers};
use crate::suites::{check_plan, random_request};

fn from(request: &SuiteRequest, kept: Vec<KeptRow>) -> PlannedSuite {
    plan_suite(&SuiteRequest { kept, ..request.clone() }).unwrap()
}

fn numbered(planned: &PlannedSuite) -> Vec<(usize, Row)> {
    let rows = planned.plan.cases.iter().map(|case| case.row.clone());
    let mut numbered: Vec<_> = planned.numbers.iter().copied().zip(rows).collect();
    numbered.sort();
    numbered
}

fn plannable(count: u64) -> impl Iterator<Item = (Dice, SuiteRequest, PlannedSuite)> {
    (0..count).filter_map(|seed| {
        println!("seed {seed}");
        let mut dice = Dice::new(seed);
        let request = random_request(&mut dice);
        let planned = plan_suite(&request).ok()?;
        Some((dice, request, planned))
    })
}

#[test]
fn a_plan_that_is_kept_whole_stays_as_it_is() {
    for (_, request, fresh) in plannable(2000) {
        assert!(fresh.numbers.iter().copied().eq(1..=fresh.numbers.len()));
        assert_eq!(numbered(&from(&request, fresh.to_kept())), numbered(&fresh));
    }
}

#[test]
fn any_kept_rows_give_a_full_plan_that_has_the_valid_ones_and_then_stays() {
    let mut survivors = 0;
    for (mut dice, request, _) in plannable(3000) {
        let mut kept = Vec::new();
        for _ in 0..dice.below(12) {
            let one_in = 1 + dice.below(4) / 3;
            let cells = dice.combination(&request.model, one_in);
            let has_lost_a_value = cells.len() < request.model.parameters.len();
            kept.push(KeptRow { number: 1 + dice.below(40), cells, has_lost_a_value });
        }
        let planned = from(&request, kept.clone());
        check_plan(&request, &planned);
        let rows = numbered(&planned);
        assert!(rows.windows(2).all(|pair| pair[0].0 != pair[1].0), "{rows:?}");

        let allowed = allowed_rows(&planned.plan.model);
        for row in kept.iter().filter(|row| !row.has_lost_a_value) {
            let values: Row = row.cells.iter().map(|cell| cell.1).collect();
            let rivals = kept.iter().filter(|it| it.number == row.number || it.cells == row.cells);
            if allowed.contains(&values) {
                let is_alone = rivals.count() == 1;
                assert!(rows.iter().any(|it| it.1 == values && (it.0 == row.number || !is_alone)));
                survivors += 1;
            }
        }
        let mut again = planned.to_kept();
        again.sort_by_key(|row| row.cells.clone());
        assert_eq!(numbered(&from(&request, again)), rows);
    }
    assert!(survivors > 1000, "{survivors}");
}

#[test]
fn a_new_parameter_is_filled_in() {
    for (mut dice, mut request, before) in plannable(1000) {
        request.model.parameters.extend(Model::new([1 + dice.below(4)]).parameters);
        let after = from(&request, before.to_kept());
        check_plan(&request, &after);
        let rows = numbered(&after);
        for (index, case) in before.plan.ordinary_cases() {
            let has_it = |it: &(usize, Row)| it.0 == index + 1 && it.1.starts_with(&case.row);
            assert!(rows.iter().any(has_it), "{case:?} in {rows:?}");
        }
    }
}

#[test]
fn a_higher_strength_keeps_every_case() {
    for (_, mut request, usual) in plannable(1000) {
        request.model.strength = 3;
        let raised = from(&request, usual.to_kept());
        assert!(numbered(&raised).starts_with(&numbered(&usual)));
        let (model, rows) = (&raised.plan.model, raised.plan.ordinary_rows());
        assert_eq!(covered(model, &rows), covered(model, &allowed_rows(model)));
    }
}

#[test]
fn a_row_that_breaks_a_new_rule_changes_in_one_value() {
    let mut request = SuiteRequest::new(Model::new([4, 4, 2, 2]));
    let before = plan_suite(&request).unwrap();
    let broken = &before.plan.cases[5].row;
    request.model.rules.push(!Condition::has_values(&before.to_kept()[5].cells));
    let after = from(&request, before.to_kept());
    let mended = &after.plan.cases[5].row;
    assert_eq!(after.numbers[5], 6);
    assert_eq!(broken.iter().zip(mended).filter(|(a, b)| a != b).count(), 1);
}

#[test]
fn a_case_that_becomes_a_known_failure_and_back_keeps_its_number() {
    let plain = SuiteRequest::new(Model::new([3, 3, 3, 3]));
    let before = plan_suite(&plain).unwrap();
    let known_failures = vec![Condition::has_values(&before.to_kept()[4].cells[..2])];
    let known = from(&SuiteRequest { known_failures, ..plain.clone() }, before.to_kept());
    assert!(numbered(&known).starts_with(&numbered(&before)));
    assert_eq!(known.numbers.last(), Some(&5));
    assert_eq!(numbered(&from(&plain, known.to_kept())), numbered(&known));
}

#[test]
fn a_new_include_is_among_the_first_cases() {
    let mut request = SuiteRequest { first: Some(2), ..SuiteRequest::new(Model::new([3, 3, 3])) };
    let before = plan_suite(&request).unwrap();
    request.model.includes.push(before.to_kept()[7].cells[..2].to_vec());
    let after = from(&request, before.to_kept());
    assert_eq!(numbered(&after), numbered(&before));
    assert_eq!(after.numbers[..3], [8, 1, 2]);
    assert!(covers(&request.model, &after.plan.cases[0].row, &request.model.includes[0]));
}
