//! Every row that has run, and what each reached.

use std::collections::{HashMap, HashSet};

use super::step::{Halt, Step};
use crate::collect::IteratorExt;
use crate::executor::{Executor, Outcome, Sharing};
use crate::explore::request::{ExploreRequest, Stop};
use crate::{Error, Row};

pub(super) struct Entry {
    pub(super) row: Row,
    /// In order. Their number is the entry's fitness.
    pub(super) sides: Vec<usize>,
    /// The same for entries with the same sides.
    path: usize,
}

/// What the runs have shown of one branch.
pub(super) struct BranchState {
    unit: usize,
    /// How many of its sides have not been seen.
    pub(super) missing: usize,
}

pub(super) struct Archive<'a> {
    pub(super) entries: Vec<Entry>,
    by_row: HashMap<Row, usize>,
    paths: HashMap<Vec<usize>, usize>,
    /// For each path, the first entry that took it and how many did.
    path_counts: Vec<(usize, usize)>,
    pub(super) branches: Vec<BranchState>,
    /// For each side, its branch.
    pub(super) branch_of: Vec<usize>,
    /// For each side, the entries that reached it.
    pub(super) reached_by: Vec<Vec<usize>>,
    /// For each side that has been seen, the fittest of those entries.
    pub(super) best: Vec<Option<usize>>,
    /// How many sides have been seen.
    pub(super) covered: usize,
    /// How many sides the units have that were entered.
    entered: usize,
    /// For each unit, its number of sides until it is entered.
    unentered: HashMap<usize, usize>,
    budget: usize,
    executor: &'a mut dyn Executor,
}

impl<'a> Archive<'a> {
    pub(super) fn new(request: ExploreRequest<'_>, executor: &'a mut dyn Executor) -> Self {
        let (mut branches, mut branch_of, mut unentered) = (Vec::new(), Vec::new(), HashMap::new());
        for branch in request.branches {
            branch_of.resize(branch_of.len() + branch.sides, branches.len());
            branches.push(BranchState { unit: branch.unit, missing: branch.sides });
            *unentered.entry(branch.unit).or_default() += branch.sides;
        }
        Archive {
            entries: Vec::new(),
            by_row: HashMap::new(),
            paths: HashMap::new(),
            path_counts: Vec::new(),
            reached_by: vec![Vec::new(); branch_of.len()],
            best: vec![None; branch_of.len()],
            branches,
            branch_of,
            covered: 0,
            entered: 0,
            unentered,
            budget: request.budget,
            executor,
        }
    }

    pub(super) fn has_run(&self, row: &[usize]) -> bool {
        self.by_row.contains_key(row)
    }

    pub(super) fn runs_left(&self) -> usize {
        self.budget - self.entries.len()
    }

    pub(super) fn is_complete(&self) -> bool {
        self.covered > 0 && self.covered == self.entered
    }

    pub(super) fn fitness(&self, entry: usize) -> usize {
        self.entries[entry].sides.len()
    }

    /// How many entries have just the sides that `entry` has.
    pub(super) fn lookalikes(&self, entry: usize) -> usize {
        self.path_counts[self.entries[entry].path].1
    }

    /// One entry for each set of sides.
    pub(super) fn one_for_each_path(&self) -> Vec<usize> {
        self.path_counts.iter().map_to_vec(|&(first, _)| first)
    }

    /// Runs the rows of a plan that have not run, and tells which sides the plan reaches.
    pub(super) fn run_plan(&mut self, plan: &[Row]) -> Step<Vec<bool>> {
        let mut listed = HashSet::new();
        let new = plan.iter().filter(|row| !self.has_run(row) && listed.insert(*row));
        self.run_all(new.cloned().collect_vec())?;
        let mut reached = vec![false; self.branch_of.len()];
        for row in plan {
            for &side in &self.entries[self.by_row[row]].sides {
                reached[side] = true;
            }
        }
        Ok(reached)
    }

    /// Runs a row that has not run, and returns its entry.
    pub(super) fn run(&mut self, row: Row) -> Step<usize> {
        self.run_all(vec![row])?;
        Ok(self.entries.len() - 1)
    }

    fn run_all(&mut self, rows: Vec<Row>) -> Step<()> {
        let (first, wanted) = (self.entries.len(), rows.len());
        let runs = match &rows[..wanted.min(self.runs_left())] {
            [] => Vec::new(),
            affordable => self.executor.run(affordable, Sharing::Any),
        };
        for (row, run) in rows.into_iter().zip(runs) {
            match run.outcome {
                Outcome::Passed => self.add(row, run.reached)?,
                Outcome::Inconclusive => self.add(row, Vec::new())?,
                Outcome::Failed(_) => return Err(Halt::Stop(Stop::Failed)),
            }
        }
        if self.entries.len() < first + wanted {
            self.budget = self.entries.len();
            return Err(Halt::Stop(Stop::Budget));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, row: Row, mut sides: Vec<usize>) -> Result<(), Error> {
        sides.sort_unstable();
        sides.dedup();
        if let Some(side) = sides.last().filter(|&&last| last >= self.branch_of.len()) {
            return Err(Error::Malformed(format!("no branch has the side {side}")));
        }
        let entry = self.entries.len();
        for &side in &sides {
            match self.best[side] {
                Some(best) if self.entries[best].sides.len() >= sides.len() => {}
                Some(_) => self.best[side] = Some(entry),
                None => self.discover(side, entry),
            }
            self.reached_by[side].push(entry);
        }
        self.by_row.insert(row.clone(), entry);
        let path = *self.paths.entry(sides.clone()).or_insert(self.path_counts.len());
        self.path_counts.resize(self.paths.len(), (entry, 0));
        self.path_counts[path].1 += 1;
        self.entries.push(Entry { row, sides, path });
        Ok(())
    }

    fn discover(&mut self, side: usize, entry: usize) {
        let branch = &mut self.branches[self.branch_of[side]];
        branch.missing -= 1;
        self.entered += self.unentered.remove(&branch.unit).unwrap_or(0);
        self.covered += 1;
        self.best[side] = Some(entry);
    }
}
