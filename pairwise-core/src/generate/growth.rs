//! The fast greedy: completes a start, which may be empty, one parameter at a time.

use super::column::Column;
use super::draft::Draft;
use super::job::Job;
use super::part::Part;
use crate::model::FREE;
use crate::{Combination, Error, Progress, Row};

/// How to choose among values that add as much.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ties {
    /// The most used. It finishes values one by one, which leaves more cells free for later.
    MostUsed,
    Random,
}

/// A complete plan that grows from the part's includes and a construction's rows.
pub(super) fn grow(
    part: &mut Part,
    job: &mut Job<'_>,
    start: &[Row],
    ties: Ties,
) -> Result<Vec<Row>, Error> {
    let mut draft = Draft::new(part, job.max_rows)?;
    adopt(part, &mut draft, start)?;
    let total = part.sizes.len();
    let mut is_done = vec![false; total];
    for parameter in 0..total {
        (job.report)(Progress::Building { done: parameter, total });
        let mut column = Column::new(part, &draft, parameter, &is_done);
        let mut scores: Box<[f64]> = vec![0.0; part.sizes[parameter]].into();
        // Each value's edge in a tie. It stays below 1, and so never outweighs a combination.
        let mut edges = scores.clone();
        let step = 1.0 / (draft.rows.len() + 1) as f64;
        for index in 0..draft.rows.len() {
            if draft.rows[index][parameter] != FREE {
                continue;
            }
            column.look_at(&draft.rows[index]);
            column.count_gains(&[], &mut scores);
            let mut value = 0;
            while value < scores.len() {
                if scores[value] > 0.0 {
                    scores[value] += edges[value];
                }
                value += 1;
            }
            if let Some(value) = draft.assign_best(part, index, parameter, &mut scores) {
                column.meet(value);
                edges[value] = match ties {
                    Ties::MostUsed => edges[value] + step,
                    Ties::Random => job.random.below(1024) as f64 / 1024.0,
                };
            }
        }
        column.place(part, &mut draft, &column.unmet(), &is_done)?;
        is_done[parameter] = true;
    }
    Ok(draft.fill(part))
}

/// Adds as much of each row of symbols as the parameters' sizes and the rules allow.
fn adopt(part: &mut Part, draft: &mut Draft, start: &[Row]) -> Result<(), Error> {
    // Renaming a column's symbols costs nothing, and makes the first row agree with an include.
    let include = part.includes.first().cloned().unwrap_or_default();
    let (mut cells, strength) = (Combination::new(), part.common_strength());
    for (index, symbols) in start.iter().enumerate() {
        cells.clear();
        for parameter in 0..symbols.len().min(part.sizes.len()) {
            let (symbol, first) = (symbols[parameter], start[0][parameter]);
            let value = match include.get(parameter) {
                Some(&wanted) if wanted != FREE && symbol == first => wanted,
                Some(&wanted) if wanted != FREE && symbol == wanted => first,
                _ => symbol,
            };
            if value < part.sizes[parameter] {
                cells.push((parameter, value));
            }
        }
        let row = if index == 0 && !include.is_empty() {
            0
        } else if cells.len() < strength || draft.push(part, &cells)? {
            continue;
        } else {
            draft.push(part, &[])?;
            draft.rows.len() - 1
        };
        for &cell in &cells {
            draft.assign(part, row, &[cell]);
        }
    }
    Ok(())
}
