//! Exploring with no marked code, against brute force.

use std::collections::BTreeSet;

use pairwise_core::executor::Outcome;
use pairwise_core::explore::{Conclusion, ExploreRequest, Stop, explore};
use pairwise_core::{Model, Options, Row, generate};

use crate::brute_force::{Dice, allowed_rows, covered};

fn explored(
    model: &Model,
    left_out: &[(usize, usize)],
    budget: usize,
) -> Option<(Conclusion, Vec<Row>)> {
    let (options, mut ran) = (&Options::default(), Vec::new());
    let plan = &generate(model, options).ok()?.rows;
    let search = ExploreRequest { model, options, plan, left_out, branches: &[], budget };
    let mut run = |row: &[usize]| {
        ran.push(row.to_vec());
        Outcome::Passed
    };
    Some((explore(search, &mut run).ok()?, ran))
}

#[test]
fn each_claim_holds_and_no_row_is_forbidden_or_runs_twice() {
    let (mut exhausted, mut claims) = (0, 0);
    for seed in 0..150 {
        let mut dice = Dice::new(seed);
        let (model, budget) = (dice.model(), 1 + dice.below(200));
        let left_out = if seed % 3 == 0 { vec![(0, 0)] } else { Vec::new() };
        let Some((found, ran)) = explored(&model, &left_out, budget) else { continue };
        let mut allowed = allowed_rows(&model);
        allowed.retain(|row| left_out.is_empty() || row[0] != 0);
        let distinct: BTreeSet<&Row> = ran.iter().collect();
        assert!(distinct.len() == ran.len() && ran.len() <= budget, "seed {seed}");
        assert!(ran.iter().all(|row| allowed.contains(row)), "seed {seed}");
        assert_eq!(found.stop == Stop::Exhausted, allowed.len() <= budget, "seed {seed}");
        assert_eq!(ran.len(), budget.min(allowed.len()), "seed {seed}");
        for &(strength, runs) in &found.strengths {
            let model = Model { strength, groups: Vec::new(), ..model.clone() };
            assert_eq!(covered(&model, &ran[..runs]), covered(&model, &allowed), "seed {seed}");
            claims += 1;
        }
        exhausted += usize::from(found.stop == Stop::Exhausted);
    }
    assert!(exhausted > 20 && claims > 100, "{exhausted} and {claims}");
}

#[test]
fn a_strength_takes_few_more_rows_than_its_own_plan() {
    for sizes in [&[2; 11][..], &[3; 4], &[4; 6], &[5, 4, 3, 3, 2, 2]] {
        let model = Model::new(sizes.iter().copied());
        let (found, _) = explored(&model, &[], 500).unwrap();
        for (strength, runs) in [found.strengths[1], found.strengths[2]] {
            let own = generate(&Model { strength, ..model.clone() }, &Options::default()).unwrap();
            assert!(10 * runs <= 13 * own.rows.len(), "{sizes:?} at {strength}: {runs}");
        }
    }
}

#[test]
fn a_model_too_wide_to_plan_further_gets_random_rows() {
    let (found, ran) = explored(&Model::new([2; 200]), &[], 100).unwrap();
    assert_eq!((found.stop, found.strengths.len(), ran.len()), (Stop::Budget, 1, 100));
}
