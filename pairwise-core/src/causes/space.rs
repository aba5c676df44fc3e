//! The rows that may run: drawn at random, or listed where they are few.

use super::formula::Formula;
use crate::collect::IteratorExt;
use crate::model::FREE;
use crate::random::Random;
use crate::subsets::advance;
use crate::{Checker, Combination, Condition, Error, Model, Row, Shape};

/// How many random rows estimate the share that the rules allow.
const ESTIMATE_DRAWS: usize = 64;

pub(super) struct Space<'a> {
    pub(super) model: &'a Model,
    checker: Checker,
    pub(super) random: Random,
    /// Each parameter's valid values.
    pub(super) valid: Box<[Box<[usize]>]>,
    pub(super) invalid: Combination,
}

impl<'a> Space<'a> {
    pub(super) fn new(model: &'a Model) -> Result<Self, Error> {
        let checker = Checker::new(model)?;
        let (mut valid, invalid) = (Vec::new(), model.invalid_values());
        for values in &model.parameters {
            valid.push((0..values.len()).filter_to_vec(|&value| !values[value].invalid).into());
        }
        Ok(Self { model, checker, random: Random::new(0), valid: valid.into(), invalid })
    }

    pub(super) fn pick(&mut self, items: &[usize]) -> usize {
        items[self.random.below(items.len())]
    }

    /// An allowed row with the cells of `fixed` that are not free, and random valid values elsewhere.
    pub(super) fn draw(&mut self, fixed: &[usize]) -> Option<Row> {
        let mut row = fixed.to_vec();
        for _ in 0..3 {
            let (cells, mut bits, mut p) = (&mut row[..], 0, 0);
            while p < cells.len() {
                bits = if p & 3 == 0 { self.random.next() } else { bits >> 16 };
                if fixed[p] == FREE {
                    let values = &self.valid[p];
                    cells[p] = values[((bits as usize & 0xffff) * values.len()) >> 16];
                }
                p += 1;
            }
            if all_true(&self.model.rules, cells) {
                return Some(row);
            }
        }
        self.mend(fixed, row)
    }

    /// An allowed row with the cells of `fixed` that are not free, and like `row` elsewhere.
    pub(super) fn mend(&mut self, fixed: &[usize], mut row: Row) -> Option<Row> {
        matches!(self.checker.solver.solve(fixed, &mut row), Ok(true)).then_some(row)
    }

    /// The values that a parameter has in the rows that the formula covers, rules aside.
    pub(super) fn values(&self, formula: &Formula, parameter: usize) -> Vec<usize> {
        formula.values_of(parameter).unwrap_or(&self.valid[parameter]).to_vec()
    }

    /// Every allowed row, unless there are more than `limit`.
    pub(super) fn all_rows(&mut self, limit: usize) -> Option<Vec<Row>> {
        let mut rows = self.rows_of(&Formula::default(), limit)?;
        for cell in self.invalid.clone() {
            rows.append(&mut self.rows_of(&Formula::of_values(&[cell]), limit - rows.len())?);
        }
        Some(rows)
    }

    /// The allowed rows that the formula covers, unless they are more than `limit` or hard to list.
    pub(super) fn rows_of(&mut self, formula: &Formula, limit: usize) -> Option<Vec<Row>> {
        let width = self.valid.len();
        let values = (0..width).map_to_vec(|p| self.values(formula, p));
        let mut rules = self.model.rules.clone();
        rules.push(formula.condition());
        let (mut row, mut hits) = (vec![0; width], 0.0);
        for _ in 0..ESTIMATE_DRAWS {
            (0..width).for_each(|p| row[p] = self.pick(&values[p]));
            hits += f64::from(all_true(&rules, &row));
        }
        let product = values.iter().fold(1.0, |product, values| product * values.len() as f64);
        if product * (hits - 2.0 * hits.sqrt()) > (limit * ESTIMATE_DRAWS) as f64 {
            return None;
        }

        // Each rule is checked as soon as its last parameter has a value. Those in no rule go last.
        let (mut due, mut is_ruled) = (vec![Vec::new(); width], vec![false; width]);
        while let Some(rule) = rules.pop() {
            match rule.shape() {
                Shape::All(parts) => rules.extend_from_slice(parts),
                _ => due[mark_parameters(&rule, &mut is_ruled)].push(rule),
            }
        }
        let (ruled, free): (Vec<usize>, Vec<usize>) = (0..width).partition(|&p| is_ruled[p]);
        let sizes = free.iter().map_to_vec(|&p| values[p].len());
        let most_stems = sizes.iter().fold(limit, |stems, size| stems / size);
        let (mut stems, mut tried, mut depth) = (Vec::new(), vec![0; ruled.len() + 1], 0);
        for _ in 0..50_000 + 16 * limit {
            if depth < ruled.len() && tried[depth] < values[ruled[depth]].len() {
                let p = ruled[depth];
                row[p] = values[p][tried[depth]];
                tried[depth] += 1;
                depth += usize::from(all_true(&due[p], &row));
                continue;
            }
            if depth == ruled.len() {
                stems.push(row.clone());
            }
            if stems.len() > most_stems {
                break;
            }
            if depth > 0 {
                tried[depth] = 0;
                depth -= 1;
                continue;
            }
            let (mut rows, mut digits) = (Vec::new(), vec![0; free.len()]);
            loop {
                for stem in &mut stems {
                    free.iter().zip(&digits).for_each(|(&p, &digit)| stem[p] = values[p][digit]);
                    rows.push(stem.clone());
                }
                if stems.is_empty() || !advance(&mut digits, &sizes) {
                    return Some(rows);
                }
            }
        }
        None
    }
}

fn all_true(rules: &[Condition], row: &[usize]) -> bool {
    let mut index = 0;
    while index < rules.len() && rules[index].eval(row) {
        index += 1;
    }
    index == rules.len()
}

/// Marks the parameters that a rule names, and gives the last of them.
fn mark_parameters(rule: &Condition, is_named: &mut [bool]) -> usize {
    match rule.shape() {
        Shape::OneOf { parameter, .. } => {
            is_named[parameter] = true;
            parameter
        }
        Shape::All(parts) | Shape::Any(parts) => {
            parts.iter().fold(0, |last, part| last.max(mark_parameters(part, is_named)))
        }
    }
}
