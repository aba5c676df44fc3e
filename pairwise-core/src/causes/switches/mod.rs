//! The cause of one failure among switches, where a run is dear and always ends the same way, as
//! a build with some features on does.
//!
//! A cause is made of terms, each a few switches on and a few off. A term is guessed from the rows
//! that have run, and tried at its two ends: with as few switches on as it allows, and with as
//! many. After a pass, the way back to a failed row is halved until one switch decides, and the
//! guess is made again. Last, rows that hold every pair of the other switches must fail too.

mod terms;

use super::finding::{Case, Doubt, Evidence, Finding, Standing};
use crate::executor::{Executor, Outcome, Sharing};
use crate::{
    Checker, Combination, Condition, Error, Group, Model, Options, Row, generate, has_values,
};
use terms::formula;

/// The value of a switch that is off.
pub const OFF: usize = 0;
/// The value of a switch that is on.
pub const ON: usize = 1;
/// A cause with at most this many rows that have not run gets them all run.
const FEW_ROWS: usize = 2;
/// A term with this many switches off is likely to have more that mend it.
const MANY_OFF: usize = 3;
/// The most rows that look for those.
const MOST_SPARSE_ROWS: usize = 24;
/// How much likelier a switch is to matter if all of a term's failed rows agree on it.
const SUSPICION: usize = 8;

/// A failure among parameters that each have the values off (0) and on (1).
#[derive(Clone, Copy, Debug)]
pub struct Switches<'a> {
    /// It allows exactly the rows that may run.
    pub model: &'a Model,
    /// The rows that have run. Each that failed has this failure, and each that passed lacks it.
    pub cases: &'a [Case],
    /// Whether to spend a run on each other switch where a term has many switches off. Pairs seldom
    /// show a switch that mends the failure only while several others are off.
    pub tries_each: bool,
}

impl Switches<'_> {
    /// One finding for all the failed cases. It is a suspect if the executor gives no run, or one
    /// that is inconclusive. No row runs twice, and a later call goes on from the cases that it gets.
    ///
    /// # Errors
    /// When the rules are too hard, or the model is not one of switches.
    pub fn find(&self, executor: &mut dyn Executor) -> Result<Finding, Error> {
        let mut search = Search {
            checker: Checker::new(self.model)?,
            question: self,
            executor,
            failed: Vec::new(),
            passed: Vec::new(),
            terms: Vec::new(),
        };
        for case in self.cases.iter().filter(|case| search.checker.allows(&case.row)) {
            match case.outcome {
                Some(Outcome::Failed(_)) => search.failed.push(case.row.clone()),
                Some(Outcome::Passed) => search.passed.push(case.row.clone()),
                _ => {}
            }
        }
        let known = search.failed.len();
        if known == 0 || self.model.sizes().iter().any(|&size| size != 2) {
            return Err(Error::Malformed("there is no failed row of switches".into()));
        }
        let standing = match search.pursue() {
            Ok(evidence) => Standing::Cause(evidence),
            Err(Stop::Doubt(doubt)) => Standing::Suspect(doubt),
            Err(Stop::Error(error)) => return Err(error),
        };
        search.terms.retain(|term| !search.passed.iter().any(|row| has_values(row, term)));
        if search.terms.is_empty() {
            search.terms.push(search.likeliest(&search.failed[0]));
        }
        let has_failed =
            |&case: &usize| matches!(self.cases[case].outcome, Some(Outcome::Failed(_)));
        Ok(Finding {
            formula: Some(formula(self.model, &search.terms)),
            alternatives: Vec::new(),
            failure: 0,
            cases: (0..self.cases.len()).filter(has_failed).collect(),
            tied: Vec::new(),
            extra_runs: search.failed.len() - known,
            standing,
        })
    }
}

/// The allowed row with `fixed` in which no more switches could be set to `value`. Those that
/// have that value in `near` are set first. `None` if `fixed` is not feasible.
///
/// # Errors
/// When the rules are too hard.
pub fn extreme(
    checker: &mut Checker,
    fixed: &[(usize, usize)],
    value: usize,
    near: &[usize],
) -> Result<Option<Row>, Error> {
    // Under implications alone there is just one such row, which few questions find.
    let Some(row) = checker.complete(fixed, &vec![value; near.len()])? else { return Ok(None) };
    let mut has_choice = false;
    for switch in (0..row.len()).filter(|&switch| row[switch] != value) {
        has_choice = has_choice || checker.feasible(&[fixed, &[(switch, value)]].concat())?;
    }
    if !has_choice {
        return Ok(Some(row));
    }
    let (first, rest): (Vec<usize>, Vec<usize>) = (0..near.len()).partition(|&p| near[p] == value);
    let mut cells = fixed.to_vec();
    for switch in first.into_iter().chain(rest) {
        cells.push((switch, value));
        if !checker.feasible(&cells)? {
            cells.pop();
        }
    }
    checker.complete(&cells, near)
}

enum Stop {
    Doubt(Doubt),
    Error(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

struct Search<'a> {
    question: &'a Switches<'a>,
    checker: Checker,
    executor: &'a mut dyn Executor,
    failed: Vec<Row>,
    passed: Vec<Row>,
    /// Each has failed at both its ends.
    terms: Vec<Combination>,
}

impl Search<'_> {
    fn pursue(&mut self) -> Result<Evidence, Stop> {
        loop {
            self.terms.retain(|term| !self.passed.iter().any(|row| has_values(row, term)));
            let is_open = |row: &&Row| !self.terms.iter().any(|term| has_values(row, term));
            let open =
                self.failed.iter().filter(is_open).min_by_key(|row| row.iter().sum::<usize>());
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
                let rows = self.failed.len();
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
            if !self.failed.iter().filter(|row| has_values(row, &old)).all(is_told) {
                self.terms.insert(index, old);
            }
        }
    }

    fn fails(&mut self, row: &Row) -> Result<bool, Stop> {
        if !self.failed.contains(row) && !self.passed.contains(row) {
            let run = self.executor.run(std::slice::from_ref(row), Sharing::Any).pop();
            match run.ok_or(Stop::Doubt(Doubt::OutOfRuns))?.outcome {
                Outcome::Failed(_) => self.failed.push(row.clone()),
                Outcome::Passed => self.passed.push(row.clone()),
                Outcome::Inconclusive => return Err(Stop::Doubt(Doubt::Unsettled)),
            }
        }
        Ok(self.failed.contains(row))
    }

    /// Runs rows of the `terms` until one passes, and then learns why.
    fn all_fail(&mut self, rows: &[Row], terms: &[Combination]) -> Result<bool, Stop> {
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
    fn halve(&mut self, term: &[(usize, usize)], mut passed: Row) -> Result<(), Stop> {
        loop {
            let alike: Vec<&Row> = self.failed.iter().filter(|row| has_values(row, term)).collect();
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
        let (mut term, mut index) = (self.likeliest(row), 0);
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
            if self.is_refuted(&wider) || self.implies(&wider, cell)? {
                index += 1;
            } else {
                (term, index) = (self.pared(wider), 0);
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
            if kept.len() + 1 == term.len() && kept.len() > 1 && self.is_refuted(&kept) {
                siblings.extend(
                    row.iter().copied().enumerate().map(|cell| [&kept[..], &[cell]].concat()),
                );
            }
        }
        siblings.retain(|term| !self.is_refuted(term));
        let is_familiar = |term: &Combination| {
            term.iter().all(|cell| self.terms.iter().any(|old| old.contains(cell)))
        };
        let mut best =
            siblings.into_iter().max_by_key(|term| (is_familiar(term), self.count_failed(term)))?;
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

    /// The values of `row` that no passed row has together, with the most failed rows.
    fn likeliest(&self, row: &Row) -> Combination {
        let terms = row.iter().copied().enumerate().map(|first| self.pared(self.grown(row, first)));
        let mut best = terms
            .min_by_key(|term| (usize::MAX - self.count_failed(term), term.len()))
            .unwrap_or_default();
        best.sort_unstable();
        best
    }

    /// Adds the value that tells failed rows from passed ones best, until no passed row is left.
    fn grown(&self, row: &Row, first: (usize, usize)) -> Combination {
        let (mut failed, mut passed) = (Vec::from_iter(&self.failed), Vec::from_iter(&self.passed));
        let (mut term, mut next) = (Vec::new(), Some(first));
        while let Some((switch, value)) = next {
            term.push((switch, value));
            failed.retain(|other| other[switch] == value);
            passed.retain(|other| other[switch] == value);
            let purity =
                |failed: usize, passed: usize| (failed as f64 / (failed + passed) as f64).ln();
            let (before, mut best) = (purity(failed.len(), passed.len()), f64::MIN);
            next = None;
            for (p, &value) in row.iter().enumerate() {
                let kept = |rows: &[&Row]| rows.iter().filter(|other| other[p] == value).count();
                let (hits, misses) = (kept(&failed), kept(&passed));
                let gain = hits as f64 * (purity(hits, misses) - before);
                if misses < passed.len() && gain > best {
                    (best, next) = (gain, Some((p, value)));
                }
            }
        }
        term
    }

    /// Drops each value that no passed row shows to be needed.
    fn pared(&self, mut term: Combination) -> Combination {
        for index in (0..term.len()).rev() {
            let cell = term.remove(index);
            if self.is_refuted(&term) {
                term.insert(index, cell);
            }
        }
        term
    }

    fn count_failed(&self, term: &[(usize, usize)]) -> usize {
        self.failed.iter().filter(|row| has_values(row, term)).count()
    }

    fn is_refuted(&self, term: &[(usize, usize)]) -> bool {
        self.passed.iter().any(|row| has_values(row, term))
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
                    self.passed.iter().filter(|row| has_values(row, &flipped)).collect();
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
        let mut model = self.question.model.clone();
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
                self.failed.iter().find(|row| checker.allows(row) && has_values(row, term))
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
        if !self.question.tries_each || off < MANY_OFF || !self.terms.is_empty() {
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
        let (cause, given) = (formula(self.question.model, &self.terms), self.question.model);
        let mut model =
            Model { rules: given.rules.clone(), strength: usize::MAX, ..Model::new(given.sizes()) };
        model.rules.push(cause.condition());
        let few = Options { max_rows: self.failed.len() + FEW_ROWS, ..Options::default() };
        if let Ok(whole) = generate(&model, &few) {
            return Ok((whole.rows, true));
        }
        let (named, mut others) = (cause.parameters(), Vec::from_iter(0..model.parameters.len()));
        if others.len() >= named.len() + 2 {
            others.retain(|switch| !named.contains(switch));
        }
        (model.strength, model.groups) = (1, vec![Group { parameters: others, strength: 2 }]);
        model.includes =
            self.failed.iter().map(|row| row.iter().copied().enumerate().collect()).collect();
        Ok((generate(&model, &Options::default())?.rows, false))
    }
}
