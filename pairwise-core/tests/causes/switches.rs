//! The search among switches, on random models whose every row can be judged.

use pairwise_core::causes::switches::{OFF, ON, Switches, extreme};
use pairwise_core::causes::{CaseOutcome, Clause, Doubt, Evidence, Finding, Formula, Standing};
use pairwise_core::executor::Outcome;
use pairwise_core::{Checker, Condition, Effort, Group, Model, Options, Row, generate, measure};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const WIDTH: usize = 11;

struct Search {
    model: Model,
    found: Finding,
    /// The plan's rows, and then the extra runs.
    ran: Vec<Row>,
    extra: usize,
}

/// A model with three implications, and six of its switches in random order.
fn model(seed: u64) -> (Model, [usize; 6]) {
    let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new([2; WIDTH]));
    for _ in 0..3 {
        let [from, to] = [(); 2].map(|()| Condition::is(random.random_range(0..WIDTH), ON));
        model.rules.push(from.implies(to));
    }
    let mut left: Vec<usize> = (0..WIDTH).collect();
    (model, [(); 6].map(|()| left.remove(random.random_range(0..left.len()))))
}

/// Runs each switch alone and then the triples. None if nothing fails.
fn search(model: Model, bug: &Condition) -> Option<Search> {
    let outcome = |row: &[usize]| if bug.eval(row) { Outcome::Failed(0) } else { Outcome::Passed };
    let quick = Options { effort: Effort::Quick, ..Options::default() };
    let mut ran = generate(&Model { strength: 3, ..model.clone() }, &quick).unwrap().rows;
    let mut checker = Checker::new(&model).unwrap();
    for switch in 0..WIDTH {
        let alone = extreme(&mut checker, &[(switch, ON)], OFF, &[OFF; WIDTH]).unwrap();
        ran.extend(alone.filter(|row| !ran.contains(row)));
    }
    ran.iter().find(|row| bug.eval(row))?;
    let case =
        |row: &Row| CaseOutcome { row: row.clone(), outcome: Some(outcome(row)), explain: true };
    let cases: Vec<CaseOutcome> = ran.iter().map(case).collect();
    let mut run = |row: &[usize]| {
        assert!(checker.allows(row) && !ran.iter().any(|old| old == row), "{row:?}");
        ran.push(row.to_vec());
        outcome(row)
    };
    let found = Switches { model: &model, cases: &cases, tries_each: true }.find(&mut run).unwrap();
    Some(Search { model, found, extra: ran.len() - cases.len(), ran })
}

/// The bugs are written with a letter for each switch: a capital for on, and `|` between terms.
fn bug(shape: &str, switches: [usize; 6]) -> Condition {
    let value = |letter: u8| {
        Condition::is(
            switches[usize::from(letter.to_ascii_lowercase() - b'a')],
            usize::from(letter < b'a'),
        )
    };
    Condition::any(shape.split('|').map(|term| Condition::all(term.bytes().map(value))))
}

#[test]
fn a_cause_has_only_failing_rows_and_the_evidence_that_it_states() {
    let mut costs = Vec::new();
    let shapes = [
        "",
        "A",
        "a",
        "AB",
        "Ab",
        "ABc",
        "ABCd",
        "Abcd",
        "ABd|ACd",
        "ABc|AbC",
        "Abcde|AbcdF",
        "ABd|ABe|ACd|ACe",
        "AB|CD",
    ];
    for (shape, seed) in shapes.iter().flat_map(|shape| (0..12).map(move |seed| (shape, seed))) {
        let (model, switches) = model(seed);
        let bug = bug(shape, switches);
        let Some(Search { mut model, found, ran, extra }) = search(model, &bug) else { continue };
        let cause = found.formula.unwrap();
        model.rules.push(cause.condition());
        let all = generate(&Model { strength: usize::MAX, ..model.clone() }, &Options::default())
            .unwrap()
            .rows;
        assert_eq!(all.iter().find(|row| !bug.eval(row)), None, "{shape} {seed}: {cause:?}");
        let failed: Vec<Row> = ran.into_iter().filter(|row| bug.eval(row)).collect();
        assert!(failed.iter().all(|row| cause.contains(row)), "{shape} {seed}");
        match found.standing {
            Standing::Cause(Evidence::AllRows { rows }) => {
                assert_eq!([rows; 2], [all.len(), failed.len()])
            }
            Standing::Cause(Evidence::Combinations { rows, strength }) => {
                let parameters = (0..WIDTH).filter(|p| !cause.parameters().contains(p)).collect();
                (model.strength, model.groups) = (0, vec![Group { parameters, strength }]);
                assert!(
                    rows == failed.len() && measure(&model, &failed).unwrap().missing.is_empty()
                );
            }
            Standing::Suspect(doubt) => panic!("{shape} {seed}: {doubt:?}"),
        }
        // A plain combination is found whole, and not just a part of it.
        model.rules.splice(3.., [bug, !cause.condition()]);
        assert!(shape.contains('|') || Checker::new(&model).is_err(), "{shape} {seed}: {cause:?}");
        costs.push(extra);
    }
    costs.sort_unstable();
    assert!(costs.len() > 100 && costs[costs.len() / 2] <= 10, "{costs:?}");
}

#[test]
fn terms_that_are_all_the_ways_to_choose_are_told_as_choices() {
    let found =
        search(Model::new([2; WIDTH]), &bug("ABd|ABe|ACd|ACe", [0, 1, 2, 3, 4, 5])).unwrap().found;
    let is = |switch, value| Clause::In(switch, vec![value]);
    let (either, unless) =
        (vec![vec![is(1, ON)], vec![is(2, ON)]], vec![vec![is(3, ON), is(4, ON)]]);
    assert_eq!(found.formula, Some(Formula { all: vec![is(0, ON)], either, unless, share: None }));
}

#[test]
fn a_run_that_says_nothing_leaves_a_suspect() {
    let cases =
        [CaseOutcome { row: vec![ON; 4], outcome: Some(Outcome::Failed(0)), explain: true }];
    let question = Switches { model: &Model::new([2; 4]), cases: &cases, tries_each: true };
    let found = question.find(&mut |_: &[usize]| Outcome::Inconclusive).unwrap();
    assert_eq!(found.standing, Standing::Suspect(Doubt::Unsettled));
}
