//! What any rows cover, and what they miss.

use super::{Extent, for_each_set};
use crate::subsets::advance;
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
    let mut checker = Checker::new(model)?;
    let (sizes, demands) = (model.sizes(), model.demands());
    Extent::of(&sizes, &demands).check()?;
    let mut coverage = Coverage::default();
    let mut counted = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let allowed = checker.allows(row);
        coverage.rows.push(RowCoverage { allowed, new: 0, new_weight: 0.0 });
        if allowed {
            counted.push((index, &row[..], model.invalid_parameter(row)));
        }
    }
    let mut result = Ok(());
    let mut first_rows = Vec::new();
    for_each_set(&demands, &mut |set| {
        if result.is_ok() {
            find_first_rows(&sizes, set, &counted, &mut first_rows);
            result = coverage.add_set(model, &mut checker, set, &first_rows);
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

/// A row's index, its cells and the parameter of its invalid value.
pub(crate) type CountedRow<'a> = (usize, &'a [usize], Option<usize>);

pub(crate) const NO_ROW: u32 = u32::MAX;

/// Writes, for each combination of `set` in counting order, the first row that covers it.
/// This is [`Model::covers`], asked of all the set's combinations at once.
pub(crate) fn find_first_rows(
    sizes: &[usize],
    set: &[usize],
    rows: &[CountedRow<'_>],
    first: &mut Vec<u32>,
) {
    let combinations = set.iter().map(|&parameter| sizes[parameter]).product();
    first.clear();
    first.resize(combinations, NO_ROW);
    let (first, mut found, mut next) = (&mut first[..], 0, 0);
    while next < rows.len() && found < combinations {
        let (index, row, invalid) = rows[next];
        next += 1;
        if matches!(invalid, Some(parameter) if !set.contains(&parameter)) {
            continue;
        }
        let (mut slot, mut member) = (0, 0);
        while member < set.len() {
            slot = slot * sizes[set[member]] + row[set[member]];
            member += 1;
        }
        if first[slot] == NO_ROW {
            first[slot] = index as u32;
            found += 1;
        }
    }
}

impl Coverage {
    fn add_set(
        &mut self,
        model: &Model,
        checker: &mut Checker,
        set: &[usize],
        first_rows: &[u32],
    ) -> Result<(), Error> {
        let sizes: Vec<usize> = set.iter().map(|&p| model.parameters[p].len()).collect();
        let mut values = vec![0; set.len()];
        let mut cells: Combination = set.iter().map(|&parameter| (parameter, 0)).collect();
        let (before, is_optional) = (self.feasible, set.iter().any(|&p| model.is_optional(p)));
        for &first in first_rows {
            for (cell, &value) in cells.iter_mut().zip(&values) {
                cell.1 = value;
            }
            advance(&mut values, &sizes);
            if is_optional && !model.exists(&cells)
                || first == NO_ROW && !checker.feasible(&cells)?
            {
                continue;
            }
            let weight = model.weight_of(&cells);
            self.feasible += 1;
            self.weight += weight;
            if let Some(row) = self.rows.get_mut(first as usize) {
                self.covered += 1;
                row.new += 1;
                row.new_weight += weight;
            } else if self.missing.len() < MAX_MISSING {
                self.missing.push(cells.clone());
            }
        }
        self.lower_bound = self.lower_bound.max(self.feasible - before);
        Ok(())
    }
}
