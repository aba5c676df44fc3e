//! Judges the rows of a seed file or a measured table against the model.

use pairwise_core::{Checker, Combination, forbidding_rules};

use super::Planner;
use crate::problem::{Problem, Result};
use crate::source::Source;
use crate::table::read::SheetRow;
use crate::text::nearest;

/// Naming the rules behind a refusal takes a search, so only so many rows get one.
const EXPLAINED_ROWS: usize = 200;

pub(crate) struct Judge<'a, 's> {
    planner: &'a Planner<'s>,
    checker: Checker,
    /// The negative values of the parameters that are not results.
    negatives: Combination,
    explained: usize,
}

impl<'a, 's> Judge<'a, 's> {
    pub(crate) fn new(planner: &'a Planner<'s>) -> Result<Self> {
        let checker = Checker::new(planner.model()).map_err(|error| planner.explain(error))?;
        let mut negatives = Vec::new();
        let parameters = planner.pict.parameters.list.iter().enumerate();
        for (p, input) in parameters.filter(|(_, parameter)| !parameter.is_result()) {
            let values = 0..input.values.len();
            negatives.extend(values.filter(|&v| input.values[v].negative).map(|v| (p, v)));
        }
        Ok(Self { planner, checker, negatives, explained: 0 })
    }

    /// Some partial rows are allowed only with a negative value in a blank cell, such as one that
    /// expects an error. This adds the first that will do to `cells`, and returns its position.
    pub(crate) fn add_needed_negative(&mut self, cells: &mut Combination) -> Result<Option<usize>> {
        let planner = self.planner;
        let mut feasible =
            |cells: &Combination| self.checker.feasible(cells).map_err(|e| planner.explain(e));
        let mut candidates = (self.negatives.iter())
            .filter_map(|&negative| {
                Some((cells.binary_search_by_key(&negative.0, |cell| cell.0).err()?, negative))
            })
            .peekable();
        if candidates.peek().is_none() || feasible(cells)? {
            return Ok(None);
        }
        for (at, negative) in candidates {
            let longer = [&cells[..at], &[negative], &cells[at..]].concat();
            if feasible(&longer)? {
                *cells = longer;
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// Why no row can have `cells`, as the end of a sentence about the row; None if one can.
    pub(crate) fn objection(&mut self, cells: &[(usize, usize)]) -> Result<Option<String>> {
        let (planner, model) = (self.planner, self.planner.model());
        if cells.iter().filter(|&&(p, v)| model.parameters[p][v].invalid).count() > 1 {
            return Ok(Some("has more than one negative value".to_owned()));
        }
        let rules: Vec<usize> = if cells.len() == model.parameters.len() {
            let row: Vec<usize> = cells.iter().map(|&(_, value)| value).collect();
            match model.rules.iter().position(|rule| !rule.eval(&row)) {
                Some(rule) => vec![rule],
                None => return Ok(None),
            }
        } else if self.checker.feasible(cells).map_err(|error| planner.explain(error))? {
            return Ok(None);
        } else if self.explained < EXPLAINED_ROWS {
            self.explained += 1;
            forbidding_rules(model, cells)
                .map_err(|error| planner.explain(error))?
                .unwrap_or_default()
        } else {
            Vec::new()
        };
        let rules =
            if rules.is_empty() { "the rules".to_owned() } else { planner.pict.name_rules(&rules) };
        Ok(Some(format!("breaks {rules}")))
    }

    /// `cells` as a whole row, if it is allowed, once the rules have derived its results.
    pub(crate) fn with_results(&mut self, cells: &[(usize, usize)]) -> Result<Option<Vec<usize>>> {
        let count = self.planner.model().parameters.len();
        if cells.len() == count {
            let row: Vec<usize> = cells.iter().map(|&(_, value)| value).collect();
            return Ok(self.checker.allows(&row).then_some(row));
        }
        self.checker.complete(cells, &vec![0; count]).map_err(|error| self.planner.explain(error))
    }
}

/// The warning for a cell that has no value of its parameter.
pub(crate) fn stray_cell(
    planner: &Planner<'_>,
    source: &Source,
    row: &SheetRow,
    (parameter, text): &(usize, String),
    consequence: &str,
    with_help: bool,
) -> Problem {
    let parameter = &planner.pict.parameters.list[*parameter];
    let message = format!("`{}` has no value `{text}`, so {consequence}", parameter.name);
    if !with_help {
        return source.at(row.span.clone(), message);
    }
    let line = &source.text[row.span.clone()];
    let spot = line.find(text).map_or(line, |start| &line[start..start + text.len()]);
    let names = parameter.values.iter().flat_map(|value| value.names.iter().copied());
    source.about(spot, message).suggest(nearest(text, names), "correct it, or add it to the model")
}
