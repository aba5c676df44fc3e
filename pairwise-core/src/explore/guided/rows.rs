//! Where new rows come from: each obeys the rules, and has not run.

use super::archive::Archive;
use super::step::{Halt, Step};
use crate::collect::{IteratorExt, VecExt};
use crate::explore::request::{ExploreRequest, Stop};
use crate::random::Random;
use crate::{Checker, Combination, Error, Model, Row};

/// When so many random rows have all run before, few are left, and they are listed instead.
const RANDOM_ATTEMPTS: usize = 16;

pub(super) struct Rows {
    pub(super) random: Random,
    pub(super) sizes: Vec<usize>,
    model: Model,
    checker: Checker,
    /// Allowed rows that had not run when they were listed.
    listed: Vec<Row>,
}

impl Rows {
    pub(super) fn new(request: ExploreRequest<'_>) -> Result<Self, Error> {
        let model = request.runnable()?;
        let (checker, random) = (Checker::new(&model)?, Random::new(request.options.seed));
        Ok(Rows { random, sizes: model.sizes(), model, checker, listed: Vec::new() })
    }

    /// The rows of `plan` that may run.
    pub(super) fn allowed(&self, plan: &[Row]) -> Vec<Row> {
        plan.iter().filter(|row| self.checker.allows(row)).cloned().collect_vec()
    }

    pub(super) fn chance(&mut self, probability: f64) -> bool {
        (self.random.below(1 << 16) as f64) < probability * 65536.0
    }

    /// Any values, whatever the rules say.
    pub(super) fn anywhere(&mut self) -> Row {
        self.sizes.iter().map_to_vec(|&size| self.random.below(size))
    }

    /// An allowed row that is near `row`, and has its value of `parameter`.
    pub(super) fn repair(&mut self, row: Row, parameter: usize) -> Step<Option<Row>> {
        if self.checker.allows(&row) {
            return Ok(Some(row));
        }
        // The solver takes invalid values only from the fixed cells.
        let cell = (parameter, row[parameter]);
        let invalid = self.model.invalid_parameter(&row);
        if let Some(other) = invalid.filter(|_| self.random.below(2) == 0)
            && let Some(row) = self.checker.complete(&[cell, (other, row[other])], &row)?
        {
            return Ok(Some(row));
        }
        Ok(self.checker.complete(&[cell], &row)?)
    }

    /// A random row that has not run. Stops the search if there is none.
    pub(super) fn fresh(&mut self, archive: &Archive<'_>) -> Step<Row> {
        if self.listed.is_empty() && !self.sizes.is_empty() {
            for _ in 0..RANDOM_ATTEMPTS {
                let (row, parameter) = (self.anywhere(), self.random.below(self.sizes.len()));
                if let Some(row) = self.repair(row, parameter)?.filter(|row| !archive.has_run(row))
                {
                    return Ok(row);
                }
            }
        }
        loop {
            if self.listed.is_empty() {
                self.list(archive)?;
            }
            if self.listed.is_empty() {
                return Err(Halt::Stop(Stop::Exhausted));
            }
            let row = self.listed.swap_remove(self.random.below(self.listed.len()));
            if !archive.has_run(&row) {
                return Ok(row);
            }
        }
    }

    /// Lists as many new rows as have run, at most, so that listing again costs little in all.
    fn list(&mut self, archive: &Archive<'_>) -> Result<(), Error> {
        self.list_with(None, archive)?;
        for parameter in 0..self.sizes.len() {
            for value in 0..self.sizes[parameter] {
                if self.model.parameters[parameter][value].invalid {
                    self.list_with(Some((parameter, value)), archive)?;
                }
            }
        }
        Ok(())
    }

    /// Walks the rows whose one invalid value is `invalid`, leaving each prefix that rules forbid.
    fn list_with(
        &mut self,
        invalid: Option<(usize, usize)>,
        archive: &Archive<'_>,
    ) -> Result<(), Error> {
        let (mut prefix, mut next) = (Combination::new(), 0);
        while self.listed.len() <= archive.entries.len() {
            let parameter = prefix.len();
            if parameter == self.sizes.len() {
                let row = prefix.iter().map_to_vec(|&(_, value)| value);
                if !archive.has_run(&row) {
                    self.listed.push(row);
                }
            } else if next < self.sizes[parameter] {
                let fits = match invalid {
                    Some((p, value)) if p == parameter => next == value,
                    _ => !self.model.parameters[parameter][next].invalid,
                };
                prefix.push((parameter, next));
                prefix.push_all(invalid.filter(|&(p, _)| p > parameter));
                let descends = fits && self.checker.admits(&prefix)?;
                prefix.truncate(parameter + usize::from(descends));
                next = if descends { 0 } else { next + 1 };
                continue;
            }
            let Some((_, value)) = prefix.pop() else { break };
            next = value + 1;
        }
        Ok(())
    }
}
