//! Which rows to run next, until each failed row has a term and the terms have their evidence.

use super::extreme::{OFF, ON, extreme};
use super::seen::Seen;
use super::terms::formula;
use crate::causes::finding::{Doubt, Evidence};
use crate::executor::{Executor, Outcome, Sharing};
use crate::{
    Checker, Combination, Condition, Error, Group, Model, Options, Row, generate, has_values,
};

/// A cause with at most this many rows that have not run gets them all run.
const FEW_ROWS: usize = 2;
/// A term with this many switches off is likely to have more that mend it.
const MANY_OFF: usize = 3;
/// The most rows that look for those.
const MOST_SPARSE_ROWS: usize = 24;
/// How much likelier a switch is to matter if all of a term's failed rows agree on it.
const SUSPICION: usize = 8;

pub(super) enum Interruption {
    Doubt(Doubt),
    Error(Error),
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub(super) struct SwitchSearch<'a> {
    pub(super) model: &'a Model,
    pub(super) tries_each: bool,
    pub(super) checker: Checker,
    pub(super) executor: &'a mut dyn Executor,
    pub(super) seen: Seen,
    /// Each has failed at both its ends.
    pub(super) terms: Vec<Combination>,
}

impl SwitchSearch<'_> {
    pub(super) fn pursue(&mut self) -> Result<Evidence, Interruption> {
        loop {
            self.terms.retain(|term| !self.seen.is_refuted(term));
            let is_open = |row: &&Row| !self.terms.iter().any(|term| has_values(row, term));
            let open =
                self.seen.failed.iter().filter(is_open).min_by_key(|row| row.iter().sum::<usize>());
            if let Some(row) = open.cloned() {
                let term = self.guess(&row)?;
                let mut ends = Vec::from_iter(extreme(&mut self.checker, &term, OFF, &row)?);
                ends.extend(self.sparse_rows(&term, &row)?);
                ends.extend(extreme(&mut self.checker, &term, ON, &row)?);
                if self.all_fail(&ends, std::slice::from_ref(&term))? {
                    self.add(term);
                }
                continue;
            }
            if let Some(row) = self.stand_in()? {
                self.fails(&row)?;
                continue;
            }
            let terms = self.terms.clone();
            if !self.all_fail(&self.lone_ends()?, &terms)? {
                continue;
            }
            let (rows, is_whole) = self.lacking_evidence()?;
            if self.all_fail(&rows, &terms)? {
                let rows = self.seen.failed.len();
                let pairs = Evidence::Combinations { rows, strength: 2 };
                return Ok(if is_whole { Evidence::AllRows { rows } } else { pairs });
            }
        }
    }

    /// Adds a term, and drops those that it leaves no failed row of their own.
    fn add(&mut self, term: Combination) {
        self.terms.push(term);
        for index in (0..self.terms.len() - 1).rev() {
            let old = self.terms.remove(index);
            let is_told = |row: &Row| self.terms.iter().any(|term| has_values(row, term));
            if !self.seen.failed.iter().filter(|row| has_values(row, &old)).all(is_told) {
                self.terms.insert(index, old);
            }
        }
    }

    fn fails(&mut self, row: &Row) -> Result<bool, Interruption> {
        if !self.seen.failed.contains(row) && !self.seen.passed.contains(row) {
            let run = self.executor.run(std::slice::from_ref(row), Sharing::Any).pop();
            match run.ok_or(Interruption::Doubt(Doubt::OutOfRuns))?.outcome {
                Outcome::Failed(_) => self.seen.failed.push(row.clone()),
                Outcome::Passed => self.seen.passed.push(row.clone()),
                Outcome::Inconclusive => return Err(Interruption::Doubt(Doubt::Unsettled)),
            }
        }
        Ok(self.seen.failed.contains(row))
    }

    /// Runs rows of the `terms` until one passes, and then learns why.
    fn all_fail(&mut self, rows: &[Row], terms: &[Combination]) -> Result<bool, Interruption> {
        for row in rows {
            if !self.fails(row)? {
                let term = terms.iter().find(|term| has_values(row, term));
                self.halve(term.map_or(&[], Vec::as_slice), row.clone())?;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Runs rows between a passed row and the nearest failed one, until none is left between them.
    fn halve(&mut self, term: &[(usize, usize)], mut passed: Row) -> Result<(), Interruption> {
        loop {
            let alike: Vec<&Row> =
                self.seen.failed.iter().filter(|row| has_values(row, term)).collect();
            let distance = |row: &&&Row| row.iter().zip(&passed).filter(|(a, b)| a != b).count();
            let Some(&failed) = alike.iter().min_by_key(distance) else { return Ok(()) };
            let weight =
                |p: usize| if alike.iter().all(|row| row[p] == failed[p]) { SUSPICION } else { 1 };
            let changed = |row: &Row| {
                (0..row.len()).filter(|&p| row[p] != failed[p]).map(weight).sum::<usize>()
            };
            let (mut fixed, mut changes): (Combination, Combination) =
                passed.iter().copied().enumerate().partition(|&(p, value)| failed[p] == value);
            changes.sort_by_key(|&(p, _)| weight(p));
            let (whole, mut middle) = (changed(&passed), None::<Row>);
            for change in changes {
                fixed.push(change);
                let miss = |row: &Row| (2 * changed(row)).abs_diff(whole);
                let row = self.checker.complete(&fixed, failed)?;
                match row.filter(|row| {
                    *row != passed && middle.as_ref().is_none_or(|best| miss(row) <= miss(best))
                }) {
                    Some(row) => middle = Some(row),
                    None => _ = fixed.pop(),
                }
            }
            let Some(middle) = middle else { return Ok(()) };
            if !self.fails(&middle)? {
                passed = middle;
            }
        }
    }

    /// The likeliest term for a failed row. Where a switch only stands for others that it implies,
    /// for all that is known, those take its place.
    fn guess(&mut self, row: &Row) -> Result<Combination, Error> {
        if let Some(term) = self.sibling(row) {
            return Ok(term);
        }
        let (mut term, mut index) = (self.seen.likeliest(row), 0);
        while index < term.len() {
            let mut rest = term.clone();
            let cell = rest.remove(index);
            let mut wider = rest.clone();
            for other in row.iter().copied().enumerate().filter(|other| !term.contains(other)) {
                if self.implies(&term, other)?
                    && !self.implies(&[&wider[..], &[other]].concat(), cell)?
                {
                    wider.push(other);
                }
            }
            if self.seen.is_refuted(&wider) || self.implies(&wider, cell)? {
                index += 1;
            } else {
                (term, index) = (self.seen.pared(wider), 0);
            }
        }
        term.sort_unstable();
        Ok(term)
    }

    /// An earlier term with one switch replaced by another, as the terms of `a && (b || c)` are.
    /// What it keeps has been seen to matter there, which spares the runs that would show it again.
    fn sibling(&self, row: &Row) -> Option<Combination> {
        let mut siblings = Vec::new();
        for term in &self.terms {
            let mut kept = term.clone();
            kept.retain(|&(switch, value)| row[switch] == value);
            if kept.len() + 1 == term.len() && kept.len() > 1 && self.seen.is_refuted(&kept) {
                siblings.extend(
                    row.iter().copied().enumerate().map(|cell| [&kept[..], &[cell]].concat()),
                );
            }
        }
        siblings.retain(|term| !self.seen.is_refuted(term));
        let is_familiar = |term: &Combination| {
            term.iter().all(|cell| self.terms.iter().any(|old| old.contains(cell)))
        };
        let mut best = siblings
            .into_iter()
            .max_by_key(|term| (is_familiar(term), self.seen.count_failed(term)))?;
        best.sort_unstable();
        Some(best)
    }

    fn implies(
        &mut self,
        cells: &[(usize, usize)],
        (switch, value): (usize, usize),
    ) -> Result<bool, Error> {
        Ok(!self.checker.feasible(&[cells, &[(switch, ON - value)]].concat())?)
    }

    /// A row that would fail if another switch could stand in for one that a term has on, as in
    /// `client || server`, unless passed rows show that none can.
    fn stand_in(&self) -> Result<Option<Row>, Error> {
        let mut checker = self.outside(&self.terms.iter().collect::<Vec<_>>())?;
        for term in &self.terms {
            for index in (0..term.len()).filter(|&index| term[index].1 == ON) {
                let mut flipped = term.clone();
                flipped[index].1 = OFF;
                let passed: Vec<&Row> =
                    self.seen.passed.iter().filter(|row| has_values(row, &flipped)).collect();
                let Some((checker, near)) = checker.as_mut().zip(passed.first()) else { continue };
                let Some(row) = extreme(checker, &flipped, ON, near)? else { continue };
                if (0..row.len()).any(|p| row[p] == ON && passed.iter().all(|old| old[p] == OFF)) {
                    return Ok(Some(row));
                }
            }
        }
        Ok(None)
    }

    /// A checker of the rows that have none of the `terms`, if there are such.
    fn outside(&self, terms: &[&Combination]) -> Result<Option<Checker>, Error> {
        let mut model = self.model.clone();
        model.rules.extend(terms.iter().map(|term| !Condition::has_values(term)));
        match Checker::new(&model) {
            Err(Error::Unsatisfiable { .. }) => Ok(None),
            checker => checker.map(Some),
        }
    }

    /// Each term's ends outside the other terms, which may be why its first ends failed.
    fn lone_ends(&self) -> Result<Vec<Row>, Error> {
        let mut rows = Vec::new();
        for term in self.terms.iter().filter(|_| self.terms.len() > 1) {
            let others: Vec<_> = self.terms.iter().filter(|other| *other != term).collect();
            let Some(mut checker) = self.outside(&others)? else { continue };
            if let Some(near) =
                self.seen.failed.iter().find(|row| checker.allows(row) && has_values(row, term))
            {
                rows.extend(extreme(&mut checker, term, OFF, near)?);
                rows.extend(extreme(&mut checker, term, ON, near)?);
            }
        }
        Ok(rows)
    }

    /// The first term's low end, with each other switch in turn.
    fn sparse_rows(&mut self, term: &[(usize, usize)], near: &Row) -> Result<Vec<Row>, Error> {
        let (off, mut rows) = (term.iter().filter(|cell| cell.1 == OFF).count(), Vec::new());
        if !self.tries_each || off < MANY_OFF || !self.terms.is_empty() {
            return Ok(rows);
        }
        let mut others = Vec::new();
        for switch in (0..near.len()).filter(|&switch| near[switch] == OFF) {
            if self.checker.feasible(&[term, &[(switch, ON)]].concat())? {
                others.push((switch, ON));
            }
        }
        for some in others.chunks(others.len().div_ceil(MOST_SPARSE_ROWS).max(1)) {
            rows.extend(extreme(&mut self.checker, &[term, some].concat(), OFF, near)?);
        }
        Ok(rows)
    }

    /// The rows that must fail before the terms are a cause, and whether they are all that it has.
    fn lacking_evidence(&self) -> Result<(Vec<Row>, bool), Error> {
        let (cause, given) = (formula(self.model, &self.terms), self.model);
        let mut model =
            Model { rules: given.rules.clone(), strength: usize::MAX, ..Model::new(given.sizes()) };
        model.rules.push(cause.condition());
        let few = Options { max_rows: self.seen.failed.len() + FEW_ROWS, ..Options::default() };
        if let Ok(whole) = generate(&model, &few) {
            return Ok((whole.rows, true));
        }
        let (named, mut others) = (cause.parameters(), Vec::from_iter(0..model.parameters.len()));
        if others.len() >= named.len() + 2 {
            others.retain(|switch| !named.contains(switch));
        }
        (model.strength, model.groups) = (1, vec![Group { parameters: others, strength: 2 }]);
        model.includes =
            self.seen.failed.iter().map(|row| row.iter().copied().enumerate().collect()).collect();
        Ok((generate(&model, &Options::default())?.rows, false))
    }
}
