//! Seeded properties against brute force, and the four parts of the method.

use std::collections::{BTreeSet, HashSet};

use super::cover::fewest_sets;
use crate::executor::Executor;
use crate::executor::{Allowance, Outcome, Run, Sharing};
use crate::explore::*;
use crate::random::Random;
use crate::{Checker, Condition, Model, Options, Row, generate};

/// Chains of `&&`, in which each condition asks for one value.
struct Program(Vec<Vec<(usize, usize)>>);

impl Program {
    fn random(sizes: &[usize], random: &mut Random) -> Self {
        let mut chain = || {
            let cell = |_| {
                let parameter = random.below(sizes.len());
                (parameter, random.below(sizes[parameter]))
            };
            (0..5).map(cell).collect()
        };
        Program(vec![chain(), chain(), chain()])
    }

    fn branches(&self) -> Vec<Branch> {
        vec![Branch { sides: 2, unit: 0 }; self.0.concat().len()]
    }

    fn sides(&self, row: &[usize]) -> Vec<usize> {
        let (mut seen, mut first) = (Vec::new(), 0);
        for chain in &self.0 {
            for (depth, &(parameter, value)) in chain.iter().enumerate() {
                seen.push(2 * (first + depth) + usize::from(row[parameter] != value));
                if row[parameter] != value {
                    break;
                }
            }
            first += chain.len();
        }
        seen
    }

    fn reached(&self, rows: &[Row]) -> BTreeSet<usize> {
        rows.iter().flat_map(|row| self.sides(row)).collect()
    }
}

fn passed(reached: Vec<usize>) -> Run {
    Run { outcome: Outcome::Passed, reached }
}

fn plan(model: &Model) -> Vec<Row> {
    generate(model, &Options::default()).unwrap().rows
}

/// The conclusion, and the rows that ran.
fn search_with(
    model: &Model,
    branches: &[Branch],
    left_out: &[(usize, usize)],
    budget: usize,
    run: &dyn Fn(&[usize]) -> Run,
) -> (Conclusion, Vec<Row>) {
    let (options, plan, mut ran) = (&Options::default(), &plan(model), Vec::new());
    let found = explore(
        ExploreRequest { model, options, plan, left_out, branches, budget },
        &mut |row: &[usize]| {
            ran.push(row.to_vec());
            run(row)
        },
    );
    (found.unwrap(), ran)
}

fn request(model: &Model, program: &Program, budget: usize) -> (Conclusion, Vec<Row>) {
    search_with(model, &program.branches(), &[], budget, &|row| passed(program.sides(row)))
}

/// Five parameters, with rules and invalid values.
fn random_model(random: &mut Random) -> Model {
    let sizes: Vec<usize> = (0..5).map(|_| 2 + random.below(3)).collect();
    let mut model = Model::new(sizes.clone());
    for p in 0..3 {
        let [a, b] = [p, p + 2].map(|p| Condition::is(p, 1 + random.below(sizes[p] - 1)));
        model.rules.push(if random.below(2) == 0 { a.implies(b) } else { a.implies(!b) });
        model.parameters[2 * p][1].invalid = random.below(3) == 0;
    }
    model
}

fn allowed_rows(model: &Model) -> Vec<Row> {
    let extend = |rows: Vec<Row>, size: usize| {
        rows.iter().flat_map(|row| (0..size).map(move |v| [&row[..], &[v]].concat())).collect()
    };
    let (all, checker) =
        (model.sizes().into_iter().fold(vec![vec![]], extend), Checker::new(model).unwrap());
    all.into_iter().filter(|row| checker.allows(row)).collect()
}

#[test]
fn rows_are_allowed_and_new_and_the_kept_ones_keep_everything() {
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let mut model = random_model(random);
        let program = Program::random(&model.sizes(), random);
        let budget = [3, 30, 70, 5000][seed as usize % 4];
        let (found, ran) = request(&model, &program, budget);
        let (allowed, planned) = (allowed_rows(&model), plan(&model));

        assert_eq!(request(&model, &program, budget), (found.clone(), ran.clone()));
        assert!(ran.len() <= budget && ran.iter().all(|row| allowed.contains(row)));
        assert_eq!(ran.iter().collect::<HashSet<_>>().len(), ran.len());
        assert!(ran.starts_with(&planned[..planned.len().min(budget)]));
        match found.stop {
            Stop::Covered => assert_eq!(program.reached(&ran).len(), 30),
            Stop::Exhausted => assert_eq!(ran.len(), allowed.len(), "seed {seed}"),
            Stop::Budget => assert!(ran.len() >= budget * 4 / 5),
            Stop::Failed => panic!("no row fails"),
        }
        model.includes =
            found.keep.iter().map(|row| row.iter().copied().enumerate().collect()).collect();
        assert!(program.reached(&plan(&model)).is_superset(&program.reached(&ran)), "seed {seed}");
    }
}

#[test]
fn a_deep_nest_takes_hundreds_of_runs_among_millions_of_rows() {
    let nest = Program(vec![vec![(6, 1), (0, 8), (3, 3), (7, 0), (1, 5), (4, 9), (2, 2)]]);
    let (found, ran) = request(&Model::new([10; 8]), &nest, 2000);
    assert_eq!(found.stop, Stop::Covered);
    assert!(ran.len() < 1000, "{} runs", ran.len());
    assert!(found.keep.iter().any(|row| nest.sides(row).contains(&12)));
}

#[test]
fn a_plan_that_reaches_everything_is_the_end_whatever_other_units_there_are() {
    let (model, program) = (Model::new([3; 4]), Program(vec![vec![(0, 1), (1, 2)]]));
    let branches = [program.branches(), vec![Branch { sides: 2, unit: 1 }]].concat();
    let (found, ran) = search_with(&model, &branches, &[], 99, &|row| passed(program.sides(row)));
    assert_eq!(
        (found, ran),
        (Conclusion { stop: Stop::Covered, keep: vec![], strengths: vec![] }, plan(&model))
    );
}

#[test]
fn the_first_failure_is_the_last_run() {
    let program = Program(vec![vec![(0, 3), (1, 1), (2, 2), (3, 3), (4, 1)]]);
    let run = |row: &[usize]| match program.sides(row) {
        seen if seen.contains(&8) => Outcome::Failed(0).into(),
        seen => passed(seen),
    };
    let (found, ran) = search_with(&Model::new([4; 6]), &program.branches(), &[], 2000, &run);
    assert_eq!(found, Conclusion { stop: Stop::Failed, keep: vec![], strengths: vec![] });
    assert_eq!(ran.iter().position(|row| run(row).outcome != Outcome::Passed), Some(ran.len() - 1));
}

/// Has a budget of its own, fails one run, and notes the size of each batch.
struct Limited {
    left: usize,
    fails_with_left: usize,
    batches: Vec<usize>,
}

impl Executor for Limited {
    fn run(&mut self, rows: &[Row], _: Sharing) -> Vec<Run> {
        self.batches.push(rows.len());
        let runs = rows.iter().take(self.left).map(|_| {
            self.left -= 1;
            if self.left == self.fails_with_left {
                Outcome::Failed(0).into()
            } else {
                passed(vec![0])
            }
        });
        runs.collect()
    }

    fn allowance(&self) -> Allowance {
        Allowance { rows: self.left, processes: self.left }
    }
}

#[test]
fn the_plan_is_one_batch_and_a_failure_or_a_short_answer_ends_the_search() {
    let (model, options) = (&Model::new([3; 4]), &Options::default());
    let (plan, branches) = (&plan(model), &[Branch { sides: 2, unit: 0 }]);
    let request = ExploreRequest { model, options, plan, left_out: &[], branches, budget: 99 };
    for (left, fails_with_left, stop, batches) in [
        (4, 99, Stop::Budget, vec![9]),
        (11, 99, Stop::Budget, vec![9, 1, 1, 1]),
        (50, 47, Stop::Failed, vec![9]),
    ] {
        let mut executor = Limited { left, fails_with_left, batches: Vec::new() };
        assert_eq!(
            explore(request, &mut executor).unwrap(),
            Conclusion { stop, keep: vec![], strengths: vec![] }
        );
        assert_eq!(executor.batches, batches);
    }
}

#[test]
fn left_out_values_never_run_and_skipped_rows_reach_nothing() {
    let branches = [Branch { sides: 2, unit: 0 }];
    let (found, ran) = search_with(&Model::new([3; 3]), &branches, &[(1, 0)], 99, &|_| {
        Outcome::Inconclusive.into()
    });
    assert_eq!((found.stop, ran.len()), (Stop::Exhausted, 18));
    assert!(ran.iter().all(|row| row[1] != 0));
}

#[test]
fn a_model_without_parameters_has_one_row() {
    let branches = [Branch { sides: 2, unit: 0 }];
    let (found, ran) = search_with(&Model::new([]), &branches, &[], 99, &|_| passed(vec![0]));
    assert_eq!((found.stop, ran), (Stop::Exhausted, vec![vec![]]));
}

#[test]
fn an_unknown_side_is_an_error() {
    let (model, options) = (&Model::new([2]), &Options::default());
    let request = ExploreRequest {
        model,
        options,
        plan: &[vec![0]],
        left_out: &[],
        branches: &[],
        budget: 9,
    };
    assert!(matches!(
        explore(request, &mut |_: &[usize]| passed(vec![0])),
        Err(Error::Malformed(_))
    ));
}

#[test]
fn a_cover_is_as_small_as_any() {
    let random = &mut Random::new(0);
    for _ in 0..200 {
        let mut set = |_| (0..12).filter(|_| random.below(4) == 0).collect();
        let sets: Vec<Vec<usize>> = (0..9).map(&mut set).collect();
        let union =
            |chosen: &[usize]| chosen.iter().flat_map(|&set| &sets[set]).collect::<BTreeSet<_>>();
        let subsets =
            (0..512).map(|bits| (0..9).filter(|set| bits >> set & 1 == 1).collect::<Vec<_>>());
        let (all, chosen) = (union(&Vec::from_iter(0..9)), fewest_sets(&sets, 12));
        let fewest = subsets.filter(|subset| union(subset) == all).map(|subset| subset.len()).min();
        assert_eq!((union(&chosen), Some(chosen.len())), (all, fewest));
    }
}
