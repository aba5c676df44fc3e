//! A random model with a planted fault, which runs rows within a budget.

use pairwise_core::causes::CaseOutcome;
use pairwise_core::executor::{Allowance, Executor, Outcome, Run, Sharing};
use pairwise_core::{
    Checker, Combination, Condition, Effort, Model, Options, Row, Scale, generate,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::shapes::{Shape, View};

pub(crate) struct Subject {
    pub(crate) model: Model,
    pub(crate) scales: Vec<Scale>,
    pub(crate) cases: Vec<CaseOutcome>,
    pub(crate) shape: Shape,
    /// The parameters that the fault looks at, each with the value picked for it.
    pub(crate) cells: Combination,
    pub(crate) runs: usize,
    budget: usize,
    salt: u64,
    random: Xoshiro256PlusPlus,
}

impl Subject {
    /// Odd seeds have rules. At least one case fails.
    pub(crate) fn new(shape: Shape, seed: u64, budget: usize) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        loop {
            let model = random_model(&mut random, shape.arity, seed % 2 == 1);
            let (sizes, rows) = (model.sizes(), plan(&model).expect("the model is satisfiable"));
            let mut subject = Subject {
                scales: sizes
                    .iter()
                    .map(|&size| Scale::Integers((0..size as i128).collect()))
                    .collect(),
                cells: random_cells(&mut random, &sizes, shape.arity),
                salt: random.random(),
                random: Xoshiro256PlusPlus::seed_from_u64(random.random()),
                cases: Vec::new(),
                runs: 0,
                model,
                shape,
                budget,
            };
            for row in rows {
                let outcome = Some(subject.outcome(&row));
                subject.cases.push(CaseOutcome { row, outcome, explain: true });
            }
            if subject.cases.iter().any(|case| case.outcome != Some(Outcome::Passed)) {
                return subject;
            }
        }
    }

    /// The failure of a row that has the fault.
    pub(crate) fn fault(&self, row: &[usize]) -> Option<usize> {
        let mut view = View { x: [0; 8], picked: [0; 8], salt: self.salt };
        for (index, &(parameter, picked)) in self.cells.iter().enumerate() {
            (view.x[index], view.picked[index]) = (row[parameter], picked);
        }
        let term = self.shape.terms.iter().position(|term| term(&view))?;
        Some(if self.shape.apart { term } else { 0 })
    }

    fn outcome(&mut self, row: &[usize]) -> Outcome {
        let fault = self.fault(row);
        let rate = if fault.is_some() { self.shape.rates.0 } else { self.shape.rates.1 };
        if self.random.random_bool(rate) {
            Outcome::Failed(fault.unwrap_or(0))
        } else {
            Outcome::Passed
        }
    }
}

impl Executor for Subject {
    fn run(&mut self, rows: &[Row], _: Sharing) -> Vec<Run> {
        let rows = &rows[..rows.len().min(self.budget - self.runs)];
        self.runs += rows.len();
        rows.iter().map(|row| self.outcome(row).into()).collect()
    }

    fn allowance(&self) -> Allowance {
        Allowance { rows: self.budget - self.runs, processes: self.budget - self.runs }
    }
}

/// `None` if the rules allow no row.
pub(crate) fn plan(model: &Model) -> Option<Vec<Row>> {
    generate(model, &Options { effort: Effort::Quick, ..Options::default() })
        .ok()
        .map(|plan| plan.rows)
}

/// 3 to 12 parameters of 2 to 8 values. Its rules, about one for every two parameters, forbid a
/// pair or a triple, or have one value demand another.
fn random_model(random: &mut Xoshiro256PlusPlus, least: usize, rules: bool) -> Model {
    let count = random.random_range(least.max(3)..=12);
    let sizes: Vec<usize> = (0..count).map(|_| random.random_range(2..=8)).collect();
    let mut model = Model::new(sizes.iter().copied());
    for _ in 0..if rules { count / 2 } else { 0 } {
        let kind = random.random_range(0..4);
        let cells = random_cells(random, &sizes, if kind == 0 { 3 } else { 2 });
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

fn random_cells(random: &mut Xoshiro256PlusPlus, sizes: &[usize], count: usize) -> Combination {
    let mut parameters: Vec<usize> = (0..sizes.len()).collect();
    parameters.shuffle(random);
    parameters[..count].iter().map(|&p| (p, random.random_range(0..sizes[p]))).collect()
}
