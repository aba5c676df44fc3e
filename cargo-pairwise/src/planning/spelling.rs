//! Spells a plan's rows out: aliases take turns, and a result that the rules leave open is `?`.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::Write;

use pairwise_core::{Checker, Combination, Error, Row};

use super::Planner;
use crate::problem::{Problem, Result};
use crate::table::{Format, Table};

pub(crate) struct Spelling<'a, 's> {
    planner: &'a Planner<'s>,
    kept: &'a [Combination],
    kept_turns: &'a [Vec<usize>],
}

impl<'a, 's> Spelling<'a, 's> {
    pub(crate) fn new(planner: &'a Planner<'s>) -> Self {
        Self { planner, kept: &[], kept_turns: &[] }
    }

    /// The first rows are the user's own, and their `cells` keep the aliases that they had.
    pub(crate) fn keep(&mut self, cells: &'a [Combination], turns: &'a [Vec<usize>]) {
        (self.kept, self.kept_turns) = (cells, turns);
    }

    pub(crate) fn write(
        &self,
        mut rows: Vec<Row>,
        format: Format,
        out: &mut dyn Write,
    ) -> Result<()> {
        self.mark_open_results(&mut rows).map_err(|error| self.planner.explain(error))?;
        let list = &self.planner.pict.parameters.list;
        let spellings = (0..list.len()).map(|column| self.spell(column, &mut rows)).collect();
        let table = Table { header: list.iter().map(|p| p.name).collect(), spellings, rows };
        table.warnings(format).iter().for_each(Problem::warn);
        Ok(table.write(format, out)?)
    }

    /// All of a column's spellings. Its cells become indices into those.
    fn spell(&self, column: usize, rows: &mut [Row]) -> Vec<Cow<'s, str>> {
        let parameters = &self.planner.pict.parameters;
        let values = &parameters.list[column].values;
        let (mut spellings, mut firsts) = (Vec::new(), Vec::new());
        for (index, value) in values.iter().enumerate() {
            firsts.push(spellings.len());
            spellings
                .extend((0..value.names.len()).map(|turn| parameters.spell(column, index, turn)));
        }
        if spellings.len() > values.len() {
            let mut turns = vec![0; values.len()];
            for (position, cell) in rows.iter_mut().map(|row| &mut row[column]).enumerate() {
                let Some(value) = values.get(*cell) else {
                    *cell = spellings.len();
                    continue;
                };
                let turn = self.kept_turn(position, column).unwrap_or(turns[*cell]);
                turns[*cell] = (turn + 1) % value.names.len();
                *cell = firsts[*cell] + turn;
            }
        }
        spellings.push("?".into());
        spellings
    }

    fn kept_turn(&self, row: usize, column: usize) -> Option<usize> {
        let cell = self.kept.get(row)?.binary_search_by_key(&column, |cell| cell.0).ok()?;
        Some(self.kept_turns[row][cell])
    }

    /// Sets each result that could be another value to one past its parameter's last value.
    fn mark_open_results(&self, rows: &mut Vec<Row>) -> std::result::Result<(), Error> {
        let list = &self.planner.pict.parameters.list;
        let (results, inputs): (Vec<usize>, Vec<usize>) =
            (0..list.len()).partition(|&p| list[p].is_result());
        if results.is_empty() {
            return Ok(());
        }
        let mut checker = Checker::new(self.planner.model())?;
        for (position, row) in rows.iter_mut().enumerate() {
            let given: Combination = inputs.iter().map(|&input| (input, row[input])).collect();
            for &result in
                results.iter().filter(|&&result| self.kept_turn(position, result).is_none())
            {
                let (size, chosen) = (list[result].values.len(), row[result]);
                for other in (0..size).filter(|&other| other != chosen) {
                    let mut cells = given.clone();
                    cells.insert(cells.partition_point(|cell| cell.0 < result), (result, other));
                    if checker.feasible(&cells)? {
                        row[result] = size;
                        break;
                    }
                }
            }
        }
        // Rows that differed only in an open result now read the same.
        let (mut seen, mut position) = (HashSet::new(), 0);
        rows.retain(|row| {
            position += 1;
            seen.insert(row.clone()) || position <= self.kept.len()
        });
        Ok(())
    }
}
