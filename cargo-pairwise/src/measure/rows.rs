//! Sorts a table's rows by what they count for.

use pairwise_core::{Combination, Row};

use crate::planning::Planner;
use crate::planning::judge::{Judge, stray_cell};
use crate::problem::{Result, Warnings};
use crate::source::Source;
use crate::table::read::Sheet;

#[derive(Default)]
pub(super) struct SortedRows {
    /// Rows that are whole and allowed, and their lines.
    pub(super) whole: Vec<Row>,
    pub(super) lines: Vec<usize>,
    /// A row that leaves a result open stands for each value that it allows. These are its copies
    /// with the values that no row before it had.
    pub(super) other_results: Vec<Row>,
    /// The lines of allowed rows with a blank cell.
    pub(super) with_blanks: Vec<usize>,
    /// The rows of both kinds, in the table's order.
    pub(super) usable: Vec<Combination>,
    /// For each of those, the alias that each of its cells was written with.
    pub(super) turns: Vec<Vec<usize>>,
    /// Lines, and what is wrong with each.
    pub(super) refused: Vec<(usize, String)>,
}

impl SortedRows {
    pub(super) fn new(
        planner: &Planner<'_>,
        source: &Source,
        sheet: &Sheet,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let list = &planner.pict.parameters.list;
        let inputs = list.iter().filter(|parameter| !parameter.is_result()).count();
        // Here a blank cell is the empty value, where there is one. In a seed it is free.
        let empty_value = |&parameter: &usize| {
            let values =
                list[parameter].values.iter().enumerate().filter(|(_, value)| !value.negative);
            let mut empty = values
                .filter_map(|(v, value)| Some((v, value.names.iter().position(|n| n.is_empty())?)));
            empty.next().map(|(value, turn)| (parameter, value, turn))
        };
        let empty_values: Vec<_> = sheet.present.iter().filter_map(empty_value).collect();
        let results = (0..list.len()).filter(|&parameter| list[parameter].is_result());
        let mut unseen_results: Combination =
            results.flat_map(|p| (0..list[p].values.len()).map(move |v| (p, v))).collect();
        let (mut sorted, mut judge) = (Self::default(), Judge::new(planner)?);
        for row in &sheet.rows {
            let line = source.line_of(row.span.start);
            for stray in &row.strays {
                warnings.push(stray_cell(
                    planner,
                    source,
                    row,
                    stray,
                    "the row does not count",
                    warnings.shows_help(),
                ));
            }
            let (mut cells, mut turns) = (row.cells.clone(), row.turns.clone());
            for &(parameter, value, turn) in &empty_values {
                if let Err(at) = cells.binary_search_by_key(&parameter, |cell| cell.0) {
                    cells.insert(at, (parameter, value));
                    turns.insert(at, turn);
                }
            }
            let has_blank = cells.iter().filter(|cell| !list[cell.0].is_result()).count() < inputs;
            if let Some(at) = judge.add_needed_negative(&mut cells)? {
                turns.insert(at, 0);
            }
            let objection = match row.strays.first() {
                Some((p, text)) => {
                    Some(format!("has `{text}`, which is no value of `{}`", list[*p].name))
                }
                None => judge.objection(&cells)?,
            };
            if let Some(objection) = objection {
                sorted.refused.push((line, objection));
            } else if !cells.is_empty() {
                if has_blank {
                    sorted.with_blanks.push(line);
                } else if let Some(whole) = judge.with_results(&cells)? {
                    unseen_results.retain(|&(result, value)| whole[result] != value);
                    sorted.add_other_results(&mut judge, &cells, &mut unseen_results)?;
                    sorted.whole.push(whole);
                    sorted.lines.push(line);
                }
                sorted.usable.push(cells);
                sorted.turns.push(turns);
            }
        }
        Ok(sorted)
    }

    fn add_other_results(
        &mut self,
        judge: &mut Judge<'_, '_>,
        cells: &[(usize, usize)],
        unseen: &mut Combination,
    ) -> Result<()> {
        for result in std::mem::take(unseen) {
            let row = match cells.binary_search_by_key(&result.0, |cell| cell.0) {
                Ok(_) => None,
                Err(at) => judge.with_results(&[&cells[..at], &[result], &cells[at..]].concat())?,
            };
            match row {
                Some(row) => self.other_results.push(row),
                None => unseen.push(result),
            }
        }
        Ok(())
    }
}
