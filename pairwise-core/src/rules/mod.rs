//! The one constraint checker: which rows and combinations the rules allow.

mod clause;
pub(crate) mod merge;
mod rule;
pub(crate) mod solver;

use crate::collect::IteratorExt;
use crate::model::FREE;
use crate::subsets::pare_down;
use crate::{Combination, Error, Model, Row};
use solver::Solver;

/// Answers questions about a model's rules, without ever listing what they forbid.
pub struct Checker {
    pub(crate) solver: Solver,
    /// A row of valid values that obeys the rules, from which the solver starts.
    pub(crate) sample: Row,
    model: Model,
}

impl Checker {
    /// A checker for the model's parameters and rules.
    ///
    /// # Errors
    /// When the model is malformed, or no row of valid values can be found.
    pub fn new(model: &Model) -> Result<Self, Error> {
        model.validate()?;
        let mut solver = Solver::new(model, &model.rules)?;
        let mut sample = model.partial_row(&[]);
        if !solver.solve(&sample.clone(), &mut sample)? {
            let rules = forbidding_rules(model, &[])?.unwrap_or_default();
            return Err(Error::Unsatisfiable { rules });
        }
        let model = Model { parameters: model.parameters.clone(), ..Model::new([]) };
        Ok(Self { solver, sample, model })
    }

    /// Whether `row` is a whole row that obeys the rules and has at most one invalid value.
    pub fn allows(&self, row: &[usize]) -> bool {
        let parameters = &self.model.parameters;
        self.model.has_row(row)
            && row.iter().zip(parameters).count_where(|&(&value, all)| all[value].invalid) <= 1
            && self.solver.accepts(row)
    }

    /// Whether some allowed row has `combination`, with valid values in its other cells.
    ///
    /// # Errors
    /// When a value is unknown, or the rules are too hard.
    pub fn feasible(&mut self, combination: &[(usize, usize)]) -> Result<bool, Error> {
        Ok(is_coherent(&self.model, combination)? && self.admits(combination)?)
    }

    /// [`feasible`](Self::feasible), for known values of distinct parameters, one invalid at most.
    pub(crate) fn admits(&mut self, cells: &[(usize, usize)]) -> Result<bool, Error> {
        if !self.solver.has_rules() {
            return Ok(true);
        }
        let is_feasible = self.solver.change(&mut self.sample, cells)?;
        self.solver.revert(&mut self.sample);
        Ok(is_feasible)
    }

    /// An allowed row that has `fixed`, and has the values of `near` elsewhere unless they are
    /// invalid or the rules demand others. `None` if `fixed` is not feasible.
    ///
    /// # Errors
    /// When a value in `fixed` is unknown, or the rules are too hard.
    pub fn complete(
        &mut self,
        fixed: &[(usize, usize)],
        near: &[usize],
    ) -> Result<Option<Row>, Error> {
        if !is_coherent(&self.model, fixed)? {
            return Ok(None);
        }
        let mut row = near.to_vec();
        row.resize(self.sample.len(), FREE);
        Ok(self.solver.solve(&self.model.partial_row(fixed), &mut row)?.then_some(row))
    }

    /// The values that no allowed row has.
    ///
    /// # Errors
    /// When the rules are too hard.
    #[doc(hidden)]
    pub fn dead_values(&mut self) -> Result<Combination, Error> {
        let mut dead = Vec::new();
        for parameter in 0..self.sample.len() {
            for value in 0..self.model.parameters[parameter].len() {
                if !self.feasible(&[(parameter, value)])? {
                    dead.push((parameter, value));
                }
            }
        }
        Ok(dead)
    }
}

/// Rules aside, whether one row can have `cells`: one value a parameter, and one invalid at most.
fn is_coherent(model: &Model, cells: &[(usize, usize)]) -> Result<bool, Error> {
    model.validate_combination(cells)?;
    if !cells.is_sorted_by(|a, b| a.0 < b.0) {
        let row = model.partial_row(cells);
        if cells.iter().any(|&(parameter, value)| row[parameter] != value) {
            return Ok(false);
        }
    }
    let mut invalid = cells.iter().filter(|&&(p, v)| model.parameters[p][v].invalid);
    let first = invalid.next();
    Ok(invalid.all(|other| Some(other) == first))
}

/// Which rules forbid `combination`, or `None` if it is feasible.
///
/// That is a single rule if one suffices, else a set from which none can be dropped. It is empty
/// when the combination has two invalid values, or two values of one parameter.
///
/// # Errors
/// When the model or the combination is malformed, or the rules are too hard.
pub fn forbidding_rules(
    model: &Model,
    combination: &[(usize, usize)],
) -> Result<Option<Vec<usize>>, Error> {
    model.validate()?;
    if !is_coherent(model, combination)? {
        return Ok(Some(Vec::new()));
    }
    let fixed = model.partial_row(combination);
    let forbid = |chosen: &[usize]| -> Result<bool, Error> {
        let rules = chosen.iter().map_to_vec(|&rule| model.rules[rule].clone());
        Ok(!Solver::new(model, &rules)?.solve(&fixed, &mut fixed.clone())?)
    };
    let rules = (0..model.rules.len()).collect_vec();
    if !forbid(&rules)? {
        return Ok(None);
    }
    for &rule in &rules {
        if forbid(&[rule])? {
            return Ok(Some(vec![rule]));
        }
    }
    pare_down(rules, forbid).map(Some)
}
