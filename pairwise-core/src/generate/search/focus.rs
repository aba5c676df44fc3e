//! Narrows the search of a wide model to the sets of parameters that it could lose a combination of.
//!
//! Where a few parameters are large and most are small, the large ones set the number of rows, and
//! so many rows cover the small ones many times over. The search ignores those. What it loses there
//! all the same is found afterwards, and put back.

use super::shrink::Shrinker;
use super::tally::{MAX_SLOTS, Tables, can_tally, has_room_for};
use crate::coverage::row_sets::{RowSets, pop_row};
use crate::coverage::table::SlotTable;
use crate::generate::budget::Budget;
use crate::generate::job::Job;
use crate::generate::part::Part;
use crate::subsets::advance_cells;
use crate::{Combination, Row};

/// Below this pass, the search can afford every set.
const WIDE_PASS: u64 = 20_000_000;
/// A set is *tight* if its combinations have fewer rows than this in the mean. Above it, chance
/// misses only a few combinations in a million.
const MEAN_ROWS: usize = 13;
/// It is also tight if any one of them has fewer rows than this.
const FEWEST_ROWS: u32 = 4;
/// Each round's share of the work, in 32nds. The last are short, so that they lose little.
const SHARES: [u64; 5] = [22, 6, 2, 1, 1];

/// Shortens the complete plan `start`, or returns `None` if too many of its sets are tight.
pub(super) fn shorten(
    part: &mut Part,
    job: &mut Job<'_>,
    start: &[Row],
    enough: usize,
) -> Option<Vec<Row>> {
    // The same in every round, so that a set which is not checked is one that the search tracked.
    let always_tight = start.len() / MEAN_ROWS + 1;
    let smallest = part.sizes[part.sizes.len() - 1].saturating_pow(part.strength() as u32);
    if part.pass(start) < WIDE_PASS || smallest >= always_tight {
        return None;
    }
    let (mut rows, mut best) = (start.to_vec(), start.to_vec());
    let mut table = tight_sets(part, always_tight, start, &mut rows)?;
    if table.sets as u128 * 4 > part.extent.sets && has_room_for(&part.extent) {
        return None;
    }
    let budget = Budget::of(part, job);
    // The checks between the rounds take about a pass.
    let (pass, all) = (part.pass(start), budget.work(part.pass(start)));
    let work = all - pass.min(all / 2);
    for (round, share) in SHARES.into_iter().enumerate() {
        let tables = Tables::new(part, table);
        let mut search = Shrinker::new(part, &tables, rows.clone(), budget.patience, enough);
        search.run(part, job, search.work() + work / 32 * share);
        let (before, length) = (rows, search.best.len());
        rows = search.best;
        let next = tight_sets(part, always_tight, &before, &mut rows);
        if rows.len() < best.len() {
            best.clone_from(&rows);
        }
        let is_settled = rows.len() == length && (round > 0 || length == enough);
        match next {
            Some(next) if !is_settled && can_tally(part, rows.len()) => table = next,
            _ => break,
        }
    }
    Some(best)
}

/// The tight sets of `rows`, unless they are too many for a search. `rows` came from the complete
/// plan `before` by a search, and get back a row of it for each combination that they lost.
/// A set of `always_tight` combinations or more is tight, and has lost none.
fn tight_sets(
    part: &Part,
    always_tight: usize,
    before: &[Row],
    rows: &mut Vec<Row>,
) -> Option<SlotTable> {
    let (earlier, mut row_sets) =
        (RowSets::new(&part.sizes, before), RowSets::new(&part.sizes, rows));
    let (mut cells, mut slots) = (Combination::new(), 0);
    let table = SlotTable::of_some(&part.sizes, &part.demands, &mut |set| {
        let mut combinations = 1;
        cells.clear();
        for &parameter in set {
            cells.push((parameter, 0));
            combinations *= part.sizes[parameter];
        }
        let mut is_tight = combinations >= always_tight;
        let mut has_next = !is_tight;
        while has_next {
            let (mut count, mut word) = (0, row_sets.words);
            while count < FEWEST_ROWS && word > 0 {
                word -= 1;
                count += row_sets.common(&cells, word).count_ones();
            }
            if count < FEWEST_ROWS
                && part.model.exists(&cells)
                && let Some(word) =
                    (0..earlier.words).find(|&word| earlier.common(&cells, word) != 0)
            {
                is_tight = true;
                if count == 0 {
                    let row = &before[pop_row(&mut earlier.common(&cells, word), word)];
                    row_sets.make_room_for(rows.len());
                    row_sets.toggle_row(rows.len(), row);
                    rows.push(row.clone());
                }
            }
            has_next = advance_cells(&mut cells, &part.sizes);
        }
        slots += if is_tight { combinations } else { 0 };
        is_tight && slots <= MAX_SLOTS
    });
    (slots <= MAX_SLOTS).then_some(table)
}
