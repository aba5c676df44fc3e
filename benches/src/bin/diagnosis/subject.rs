//! A random model with planted faults, and the judge of what a method blames.

use std::fmt;

use pairwise_core::diagnosis::{Case, Verdict, holds};
use pairwise_core::{Checker, Combination, Condition, Effort, Model, Options, generate};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub(crate) struct Scenario {
    /// The number of values in each fault. All faults fail alike.
    pub(crate) faults: &'static [usize],
    pub(crate) rules: bool,
    /// Whether one failed case is all that has run.
    pub(crate) lone: bool,
    /// The share of runs that fail at random, in the same way as the faults.
    pub(crate) noise: f64,
}

impl fmt::Display for Scenario {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "faults {:?}", self.faults)?;
        formatter.write_str(if self.lone { ", lone case" } else { "" })?;
        formatter.write_str(if self.rules { ", rules" } else { "" })?;
        if self.noise > 0.0 {
            write!(formatter, ", {}% flaky", self.noise * 100.0)?;
        }
        Ok(())
    }
}

#[derive(Clone)]
pub(crate) struct Subject {
    pub(crate) model: Model,
    pub(crate) cases: Vec<Case>,
    faults: Vec<Combination>,
    noise: f64,
    random: Xoshiro256PlusPlus,
}

impl Subject {
    pub(crate) fn new(scenario: &Scenario, seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let model = random_model(&mut random, scenario.rules);
        let options = Options { effort: Effort::Quick, ..Options::default() };
        let rows = generate(&model, &options).expect("the model is satisfiable").rows;
        // Faults are taken from the plan's rows, so that even a large one fails some case.
        let mut faults = Vec::new();
        for &size in scenario.faults {
            let row = &rows[random.random_range(0..rows.len())];
            faults.push(parameters(&mut random, row.len(), size).map(|p| (p, row[p])).collect());
        }
        let cases =
            rows.into_iter().map(|row| Case { row, verdict: None, explain: true }).collect();
        let mut subject = Subject { model, cases, faults, noise: scenario.noise, random };
        subject.run_plan(scenario.lone);
        subject
    }

    fn run_plan(&mut self, lone: bool) {
        let mut failed = Vec::new();
        while failed.is_empty() {
            for index in 0..self.cases.len() {
                let verdict = self.run(&self.cases[index].row.clone());
                self.cases[index].verdict = Some(verdict);
                failed.extend((verdict != Verdict::Passed).then_some(index));
            }
        }
        if lone {
            // A case that has the fault, where there is one.
            let faulty = |&index: &usize| self.is_faulty(&self.cases[index].row);
            if failed.iter().any(faulty) {
                failed.retain(faulty);
            }
            let kept = failed[self.random.random_range(0..failed.len())];
            for (index, case) in self.cases.iter_mut().enumerate() {
                case.verdict = case.verdict.filter(|_| index == kept);
            }
        }
    }

    fn is_faulty(&self, row: &[usize]) -> bool {
        self.faults.iter().any(|fault| holds(row, fault))
    }

    pub(crate) fn run(&mut self, row: &[usize]) -> Verdict {
        let fails = self.is_faulty(row) || self.random.random_bool(self.noise);
        if fails { Verdict::Failed(0) } else { Verdict::Passed }
    }

    /// Whether every valid row with `cells` has one of `others`.
    fn implies(&self, cells: &[(usize, usize)], others: &[Combination]) -> bool {
        let mut model = self.model.clone();
        model.rules.extend(others.iter().map(|other| !Condition::has_values(other)));
        !Checker::new(&model).is_ok_and(|mut checker| checker.feasible(cells).unwrap())
    }

    /// Whether every row with `cells` fails, and no part of them would do as well.
    pub(crate) fn is_cause(&self, cells: &Combination) -> bool {
        let is_needed = |index: usize| {
            let rest = [&cells[..index], &cells[index + 1..]].concat();
            !self.implies(&rest, &self.faults)
        };
        self.implies(cells, &self.faults) && (0..cells.len()).all(is_needed)
    }

    /// Whether each fault is named. A value that the rules tie to the rest may be left out.
    pub(crate) fn all_named(&self, causes: &[Combination]) -> bool {
        let names = |cause: &Combination, fault| self.implies(fault, std::slice::from_ref(cause));
        self.faults.iter().all(|fault| causes.iter().any(|cause| names(cause, fault)))
    }
}

/// 6 to 30 parameters of 2 to 6 values. Its rules, about one for every two parameters, forbid a
/// pair or a triple, or have one value demand another.
fn random_model(random: &mut Xoshiro256PlusPlus, rules: bool) -> Model {
    let sizes: Vec<usize> =
        (0..random.random_range(6..=30)).map(|_| random.random_range(2..=6)).collect();
    let mut model = Model::new(sizes.iter().copied());
    for _ in 0..if rules { sizes.len() / 2 } else { 0 } {
        let kind = random.random_range(0..4);
        let chosen = parameters(random, sizes.len(), if kind == 0 { 3 } else { 2 });
        let cells: Combination = chosen.map(|p| (p, random.random_range(0..sizes[p]))).collect();
        model.rules.push(match kind {
            1 => Condition::has_values(&cells[..1]).implies(Condition::has_values(&cells[1..])),
            _ => !Condition::has_values(&cells),
        });
        if !Checker::new(&model).is_ok_and(|mut checker| checker.dead_values().unwrap().is_empty())
        {
            model.rules.pop();
        }
    }
    model
}

fn parameters(
    random: &mut Xoshiro256PlusPlus,
    count: usize,
    size: usize,
) -> std::vec::IntoIter<usize> {
    let mut all: Vec<usize> = (0..count).collect();
    while all.len() > size {
        all.remove(random.random_range(0..all.len()));
    }
    all.into_iter()
}
