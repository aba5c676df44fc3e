//! The methods to beat. Like ours, each starts from the plan's rows, runs no row twice, obeys the
//! rules, and is credited with every side that any of its runs saw.

use std::collections::HashMap;

use pairwise::__private::Probes;
use pairwise_core::{Checker, Row};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::subject::Subject;

const POPULATION: usize = 20;
/// After so many draws without a new row, a method is taken to have run them all.
const PATIENCE: usize = 100_000;

/// One method's runs on one subject.
pub(crate) struct Trial<'a> {
    subject: &'a Subject,
    probes: &'a Probes,
    budget: usize,
    random: Xoshiro256PlusPlus,
    checker: Checker,
    /// Each row that has run, with the number of sides that it saw.
    archive: HashMap<Row, usize>,
    repeats: usize,
    pub(crate) seen: Vec<bool>,
    /// How many sides had been seen after each run.
    pub(crate) curve: Vec<usize>,
}

impl<'a> Trial<'a> {
    pub(crate) fn new(subject: &'a Subject, probes: &'a Probes, budget: usize, seed: u64) -> Self {
        Trial {
            subject,
            probes,
            budget,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            checker: Checker::new(&subject.model).expect("the model is sound"),
            archive: HashMap::new(),
            repeats: 0,
            seen: vec![false; probes.branches.iter().map(|branch| branch.sides).sum()],
            curve: Vec::new(),
        }
    }

    pub(crate) fn run(&mut self, row: &[usize]) -> Vec<usize> {
        assert!(self.checker.allows(row) && self.curve.len() < self.budget);
        (self.subject.probed)(&self.subject.inputs(row));
        let sides = self.probes.take();
        let new = sides.iter().filter(|&&o| !std::mem::replace(&mut self.seen[o], true)).count();
        self.curve.push(self.end() + new);
        assert!(self.archive.insert(row.to_vec(), sides.len()).is_none());
        sides
    }

    pub(crate) fn end(&self) -> usize {
        self.curve.last().copied().unwrap_or(0)
    }

    /// The runs that it took to see so many sides, or the whole budget if it never did.
    pub(crate) fn runs_to(&self, sides: usize) -> usize {
        self.curve.iter().position(|&seen| seen >= sides).map_or(self.budget, |run| run + 1)
    }

    /// `None` once the trial is over.
    fn fitness(&mut self, row: &Row) -> Option<usize> {
        if self.curve.len() == self.budget || self.repeats == PATIENCE {
            return None;
        }
        let known = self.archive.get(row).copied();
        self.repeats = if known.is_some() { self.repeats + 1 } else { 0 };
        Some(known.unwrap_or_else(|| self.run(row).len()))
    }

    fn random_row(&mut self) -> Row {
        loop {
            let parameters = self.subject.model.parameters.iter();
            let row: Row = parameters.map(|all| self.random.random_range(0..all.len())).collect();
            if self.checker.allows(&row) {
                return row;
            }
        }
    }
}

pub(crate) fn random_rows(trial: &mut Trial<'_>, plan: &[Row]) -> Option<()> {
    plan.iter().try_for_each(|row| trial.fitness(row).map(drop))?;
    loop {
        let row = trial.random_row();
        trial.fitness(&row)?;
    }
}

/// Hatamlou's search on value indices: each star moves a random part of the way to the fittest,
/// and one that comes inside its radius gives way to a random star.
pub(crate) fn black_hole(trial: &mut Trial<'_>, plan: &[Row]) -> Option<()> {
    let mut stars = Vec::new();
    for row in plan {
        stars.push((trial.fitness(row)?, row.clone()));
    }
    stars.sort_by_key(|star| std::cmp::Reverse(star.0));
    stars.truncate(POPULATION);
    loop {
        let radius = stars[0].0 as f64 / stars.iter().map(|star| star.0 as f64).sum::<f64>();
        for star in 1..stars.len() {
            let hole = stars[0].1.clone();
            let between =
                |(&a, &b): (&usize, &usize)| trial.random.random_range(a.min(b)..=a.max(b));
            let near: Row = stars[star].1.iter().zip(&hole).map(between).collect();
            let mut row = trial.checker.complete(&[], &near).ok()??;
            let squares = row.iter().zip(&hole).map(|(&a, &b)| a.abs_diff(b).pow(2) as f64);
            if squares.sum::<f64>().sqrt() < radius {
                row = trial.random_row();
            }
            stars[star] = (trial.fitness(&row)?, row);
            if stars[star].0 > stars[0].0 {
                stars.swap(0, star);
            }
        }
    }
}
