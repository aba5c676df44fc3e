//! What one edit does to a locked plan: the rows that stay, and its size beside a fresh plan's.

use clap::Parser;
use pairwise_core::suite::{KeptRow, PlannedSuite, SuiteRequest, plan_suite};
use pairwise_core::{Condition, Model, Row, measure};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

#[derive(Parser)]
struct Arguments {
    /// Decides the models and the edits.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many models get each kind of edit.
    #[arg(long, default_value_t = 200)]
    models: usize,
}

/// A parameter and one of its values, by names that an edit does not change.
type Cell = (usize, usize);

#[derive(Clone)]
struct Suite {
    /// Each argument's name and values.
    arguments: Vec<(usize, Vec<usize>)>,
    /// Pairs that no row may have.
    excluded: Vec<[Cell; 2]>,
}

type Edit = fn(&mut Suite, &mut Random);

const NEW: usize = 99;
const EDITS: [(&str, Edit); 7] = [
    ("add a value", |suite, random| suite.any_list(random).push(NEW)),
    ("remove a value", |suite, random| {
        let values = suite.any_list(random);
        values.remove(random.random_range(0..values.len()));
    }),
    ("add an argument", |suite, random| suite.arguments.push((NEW, values(random)))),
    ("remove an argument", |suite, random| {
        suite.arguments.remove(random.random_range(0..suite.arguments.len()));
    }),
    ("add a rule", Suite::exclude_a_pair),
    ("remove a rule", |suite, _| suite.excluded.truncate(suite.excluded.len() - 1)),
    ("reorder a list", |suite, random| suite.any_list(random).shuffle(random)),
];

fn main() {
    let arguments = Arguments::parse();
    let mut random = Random::seed_from_u64(arguments.seed);
    println!("{:<20} valid rows kept   unlocked   mean size   worst size", "edit");
    let mut means = 0.0;
    for (name, edit) in EDITS {
        let (mut valid, mut kept, mut by_chance, mut ratios) = (0, 0, 0, Vec::new());
        while ratios.len() < arguments.models {
            let before = Suite::random(&mut random);
            let mut after = before.clone();
            edit(&mut after, &mut random);
            let (Some(old), Some(fresh)) = (before.plan(Vec::new()), after.plan(Vec::new())) else {
                continue;
            };
            let rows = after.translate(&before, &old);
            let locked = after.plan(rows.clone()).expect("the model has a plan");
            let (model, planned) = (&locked.plan.model, locked.plan.ordinary_rows());
            assert!(measure(model, &planned).expect("a small model").missing.is_empty());
            for (index, row) in rows.iter().enumerate() {
                let is_feasible = pairwise_core::forbidding_rules(model, &row.cells) == Ok(None);
                let is_repeat = rows[..index].iter().any(|earlier| earlier.cells == row.cells);
                if is_feasible && !row.has_lost_a_value && !is_repeat {
                    valid += 1;
                    kept += usize::from(has_case(&locked, row));
                    by_chance += usize::from(has_case(&fresh, row));
                }
            }
            ratios.push(planned.len() as f64 / fresh.plan.cases.len() as f64);
        }
        let percent = |count: usize| 100.0 * count as f64 / valid as f64;
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        let worst = ratios.iter().copied().fold(0.0, f64::max);
        let (kept, by_chance) = (percent(kept), percent(by_chance));
        println!("{name:<20} {kept:>14.1}% {by_chance:>9.1}% {mean:>11.3} {worst:>12.2}");
        means += mean;
    }
    println!("mean size over all edits: {:.3}", means / EDITS.len() as f64);
}

/// Whether the plan has the row's values under the row's number.
fn has_case(planned: &PlannedSuite, row: &KeptRow) -> bool {
    planned.plan.cases.iter().zip(&planned.numbers).any(|(case, &number)| {
        number == row.number && pairwise_core::has_values(&case.row, &row.cells)
    })
}

fn values(random: &mut Random) -> Vec<usize> {
    (0..random.random_range(2..=6)).collect()
}

impl Suite {
    fn random(random: &mut Random) -> Self {
        let arguments = (0..random.random_range(3..=12)).map(|name| (name, values(random)));
        let mut suite = Suite { arguments: arguments.collect(), excluded: Vec::new() };
        for _ in 0..random.random_range(1..=3) {
            suite.exclude_a_pair(random);
        }
        suite
    }

    fn any_list(&mut self, random: &mut Random) -> &mut Vec<usize> {
        let index = random.random_range(0..self.arguments.len());
        &mut self.arguments[index].1
    }

    fn exclude_a_pair(&mut self, random: &mut Random) {
        let mut arguments = self.arguments.clone();
        arguments.shuffle(random);
        let mut cell = |(name, values): &(usize, Vec<usize>)| {
            (*name, values[random.random_range(0..values.len())])
        };
        self.excluded.push([cell(&arguments[0]), cell(&arguments[1])]);
    }

    fn index_of(&self, (name, value): Cell) -> Option<(usize, usize)> {
        let parameter = self.arguments.iter().position(|argument| argument.0 == name)?;
        Some((parameter, self.arguments[parameter].1.iter().position(|&it| it == value)?))
    }

    fn plan(&self, kept: Vec<KeptRow>) -> Option<PlannedSuite> {
        let mut model = Model::new(self.arguments.iter().map(|(_, values)| values.len()));
        for pair in &self.excluded {
            if let [Some(a), Some(b)] = pair.map(|cell| self.index_of(cell)) {
                model.rules.push(!Condition::has_values(&[a, b]));
            }
        }
        plan_suite(&SuiteRequest { kept, ..SuiteRequest::new(model) }).ok()
    }

    /// The plan of `before`, in this suite's indices.
    fn translate(&self, before: &Suite, planned: &PlannedSuite) -> Vec<KeptRow> {
        let translate = |(index, row): (usize, Row)| {
            let (mut cells, mut has_lost_a_value) = (Vec::new(), false);
            for ((name, values), value) in before.arguments.iter().zip(row) {
                let cell = self.index_of((*name, values[value]));
                has_lost_a_value |= cell.is_none() && self.arguments.iter().any(|it| it.0 == *name);
                cells.extend(cell);
            }
            KeptRow { number: index + 1, cells, has_lost_a_value }
        };
        planned.plan.ordinary_rows().into_iter().enumerate().map(translate).collect()
    }
}
