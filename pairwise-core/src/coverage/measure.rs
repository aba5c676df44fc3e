//! What any rows cover, and what they miss.

use super::columns::{Columns, NO_ROW};
use super::{Extent, for_each_set};
use crate::collect::IteratorExt;
use crate::subsets::advance_cells;
use crate::{Checker, Combination, Error, Model, Row};

const MAX_MISSING: usize = 100_000;

/// How much of a model's combinations some rows cover. See [`measure`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage {
    /// The combinations that some allowed row could cover.
    pub feasible: u64,
    /// Those that the rows do cover.
    pub covered: u64,
    /// The most feasible combinations in one set of parameters. No plan has fewer rows.
    pub lower_bound: u64,
    /// The weight of all the feasible combinations.
    pub weight: f64,
    /// What each row adds to those before it.
    pub rows: Vec<RowCoverage>,
    /// The feasible combinations that no row covers, or the first 100,000 of them.
    pub missing: Vec<Combination>,
}

/// What one row adds to the rows before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowCoverage {
    /// Whether it obeys the rules and has at most one invalid value. If not, it covers nothing.
    pub allowed: bool,
    /// The combinations that it is the first to cover.
    pub new: u64,
    /// Their weight.
    pub new_weight: f64,
}

impl Coverage {
    /// The covered share of the feasible combinations, from 0 to 1.
    pub fn share(&self) -> f64 {
        if self.feasible == 0 { 1.0 } else { self.covered as f64 / self.feasible as f64 }
    }
}

/// Measures `rows` at the model's strength and that of its groups. For another strength, measure
/// against a copy of the model that has it.
///
/// # Errors
/// When the model is malformed or too large, or its rules contradict each other or are too hard.
pub fn measure(model: &Model, rows: &[Row]) -> Result<Coverage, Error> {
    let checker = Checker::new(model)?;
    let (sizes, demands) = (model.sizes(), model.demands());
    Extent::of(&sizes, &demands).check()?;
    let mut coverage = Coverage::default();
    let mut counted = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let allowed = checker.allows(row);
        coverage.rows.push(RowCoverage { allowed, new: 0, new_weight: 0.0 });
        if allowed {
            counted.push((index, model.invalid_parameter(row)));
        }
    }
    let columns = Columns::new(&sizes, rows, counted);
    let mut measurer = Measurer {
        model,
        sizes: &sizes,
        checker,
        is_possible: sizes.iter().map_to_vec(|&size| vec![None; size]),
        is_optional: (0..sizes.len()).map_to_vec(|parameter| model.is_optional(parameter)),
        first_rows: Vec::new(),
        cells: Combination::new(),
    };
    let mut result = Ok(());
    for_each_set(&demands, &mut |set| {
        if result.is_ok() {
            columns.find_first_rows(set, &mut measurer.first_rows);
            result = measurer.add_set(set, &mut coverage);
        }
    });
    result.map(|()| coverage)
}

/// Whether so many rows can be measured in about a second at most.
pub fn is_cheap_to_measure(model: &Model, rows: usize) -> bool {
    const MAX_WORK: f64 = 1e8;
    let Extent { sets, combinations, .. } = Extent::of(&model.sizes(), &model.demands());
    // Under rules, the solver is asked about each combination that no row covers.
    let cost = if model.rules.is_empty() { 4.0 } else { 100.0 };
    sets as f64 * rows as f64 + combinations as f64 * cost <= MAX_WORK
}

/// What [`measure`] keeps from one set of parameters to the next.
struct Measurer<'a> {
    model: &'a Model,
    sizes: &'a [usize],
    checker: Checker,
    /// For each parameter and value, whether the rules allow it at all, once that has been asked.
    is_possible: Vec<Vec<Option<bool>>>,
    is_optional: Vec<bool>,
    first_rows: Vec<u32>,
    cells: Combination,
}

impl Measurer<'_> {
    /// Adds the combinations of `set`, whose `first_rows` are known, to `coverage`.
    fn add_set(&mut self, set: &[usize], coverage: &mut Coverage) -> Result<(), Error> {
        let (before, mut is_optional) = (coverage.feasible, false);
        self.cells.clear();
        for &parameter in set {
            self.cells.push((parameter, 0));
            is_optional |= self.is_optional[parameter];
        }
        for slot in 0..self.first_rows.len() {
            let first = self.first_rows[slot];
            let exists = !is_optional || self.model.exists(&self.cells);
            if exists && (first != NO_ROW || self.is_feasible()?) {
                let weight = self.model.weight_of(&self.cells);
                coverage.feasible += 1;
                coverage.weight += weight;
                if let Some(row) = coverage.rows.get_mut(first as usize) {
                    coverage.covered += 1;
                    row.new += 1;
                    row.new_weight += weight;
                } else if coverage.missing.len() < MAX_MISSING {
                    coverage.missing.push(self.cells.clone());
                }
            }
            advance_cells(&mut self.cells, self.sizes);
        }
        coverage.lower_bound = coverage.lower_bound.max(coverage.feasible - before);
        Ok(())
    }

    /// A valid value that the rules forbid is in many combinations, and is asked about only once.
    fn is_feasible(&mut self) -> Result<bool, Error> {
        // An invalid value may be what makes another possible.
        if !self.cells.iter().any(|&(p, value)| self.model.parameters[p][value].invalid) {
            for &(parameter, value) in &self.cells {
                let known = &mut self.is_possible[parameter][value];
                if known.is_none() {
                    *known = Some(self.checker.admits(&[(parameter, value)])?);
                }
                if *known == Some(false) {
                    return Ok(false);
                }
            }
        }
        self.checker.feasible(&self.cells)
    }
}
