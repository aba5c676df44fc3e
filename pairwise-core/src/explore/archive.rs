//! Every row that has run, and what each reached.

use std::collections::HashMap;

use super::rows::Rows;
use super::{Halt, Search, Step, Stop, Trace};
use crate::{Error, Row};

pub(super) struct Star {
    pub(super) row: Row,
    /// In order. Their number is the star's fitness.
    pub(super) outcomes: Vec<usize>,
    /// The same for stars with the same outcomes.
    path: usize,
}

/// What the runs have shown of one branch.
pub(super) struct Tally {
    unit: usize,
    /// How many of its outcomes have not been seen.
    pub(super) missing: usize,
}

pub(super) struct Archive<'a> {
    pub(super) stars: Vec<Star>,
    by_row: HashMap<Row, usize>,
    paths: HashMap<Vec<usize>, usize>,
    /// For each path, the first star that took it and how many did.
    travellers: Vec<(usize, usize)>,
    pub(super) branches: Vec<Tally>,
    /// For each outcome, its branch.
    pub(super) branch_of: Vec<usize>,
    /// For each outcome, the stars that reached it.
    pub(super) reached_by: Vec<Vec<usize>>,
    /// For each outcome that has been seen, the fittest of those stars.
    pub(super) best: Vec<Option<usize>>,
    /// How many outcomes have been seen.
    pub(super) covered: usize,
    /// How many outcomes the units have that were entered.
    entered: usize,
    /// For each unit, its number of outcomes until it is entered.
    unentered: HashMap<usize, usize>,
    budget: usize,
    run: &'a mut dyn FnMut(&[usize]) -> Trace,
}

impl<'a> Archive<'a> {
    pub(super) fn new(search: Search<'_>, run: &'a mut dyn FnMut(&[usize]) -> Trace) -> Self {
        let (mut branches, mut branch_of, mut unentered) = (Vec::new(), Vec::new(), HashMap::new());
        for branch in search.branches {
            branch_of.resize(branch_of.len() + branch.outcomes, branches.len());
            branches.push(Tally { unit: branch.unit, missing: branch.outcomes });
            *unentered.entry(branch.unit).or_default() += branch.outcomes;
        }
        Archive {
            stars: Vec::new(),
            by_row: HashMap::new(),
            paths: HashMap::new(),
            travellers: Vec::new(),
            reached_by: vec![Vec::new(); branch_of.len()],
            best: vec![None; branch_of.len()],
            branches,
            branch_of,
            covered: 0,
            entered: 0,
            unentered,
            budget: search.budget,
            run,
        }
    }

    pub(super) fn has_run(&self, row: &[usize]) -> bool {
        self.by_row.contains_key(row)
    }

    pub(super) fn runs_left(&self) -> usize {
        self.budget - self.stars.len()
    }

    pub(super) fn is_complete(&self) -> bool {
        self.covered > 0 && self.covered == self.entered
    }

    pub(super) fn fitness(&self, star: usize) -> usize {
        self.stars[star].outcomes.len()
    }

    /// How many stars have just the outcomes that `star` has.
    pub(super) fn lookalikes(&self, star: usize) -> usize {
        self.travellers[self.stars[star].path].1
    }

    /// One star for each set of outcomes.
    pub(super) fn unlike_stars(&self) -> Vec<usize> {
        self.travellers.iter().map(|&(first, _)| first).collect()
    }

    /// Runs the rows of a plan that may run and have not, and tells which outcomes the plan reaches.
    pub(super) fn run_plan(&mut self, plan: &[Row], rows: &Rows) -> Step<Vec<bool>> {
        let mut reached = vec![false; self.branch_of.len()];
        for row in plan.iter().filter(|row| rows.allows(row)) {
            let star = match self.by_row.get(row) {
                Some(&star) => star,
                None => self.run(row.clone())?,
            };
            for &outcome in &self.stars[star].outcomes {
                reached[outcome] = true;
            }
        }
        Ok(reached)
    }

    /// Runs a row that has not run, and returns its star.
    pub(super) fn run(&mut self, row: Row) -> Step<usize> {
        if self.runs_left() == 0 {
            return Err(Halt::Stop(Stop::Budget));
        }
        let mut outcomes = match (self.run)(&row) {
            Trace::Passed(outcomes) => outcomes,
            Trace::Skipped => Vec::new(),
            Trace::Failed => return Err(Halt::Stop(Stop::Failed)),
        };
        outcomes.sort_unstable();
        outcomes.dedup();
        if let Some(outcome) = outcomes.last().filter(|&&last| last >= self.branch_of.len()) {
            return Err(Error::Malformed(format!("no branch has the outcome {outcome}")).into());
        }
        let star = self.stars.len();
        for &outcome in &outcomes {
            match self.best[outcome] {
                Some(best) if self.stars[best].outcomes.len() >= outcomes.len() => {}
                Some(_) => self.best[outcome] = Some(star),
                None => self.discover(outcome, star),
            }
            self.reached_by[outcome].push(star);
        }
        self.by_row.insert(row.clone(), star);
        let path = *self.paths.entry(outcomes.clone()).or_insert(self.travellers.len());
        self.travellers.resize(self.paths.len(), (star, 0));
        self.travellers[path].1 += 1;
        self.stars.push(Star { row, outcomes, path });
        Ok(star)
    }

    fn discover(&mut self, outcome: usize, star: usize) {
        let branch = &mut self.branches[self.branch_of[outcome]];
        branch.missing -= 1;
        self.entered += self.unentered.remove(&branch.unit).unwrap_or(0);
        self.covered += 1;
        self.best[outcome] = Some(star);
    }
}
