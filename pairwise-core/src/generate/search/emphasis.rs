//! Brings heavy values to the first rows of a plan, without adding a row.

use super::shrink::Shrinker;
use super::tally::{Tables, Tally, can_tally, has_room_for};
use crate::Row;
use crate::coverage::table::SlotTable;
use crate::generate::order;
use crate::generate::part::Part;
use crate::model::FREE;
use crate::random::Random;
use crate::sorting::sorted_by_key;

/// Ordering the rows, renaming values and refilling cells each open chances for the others.
const ROUNDS: u64 = 3;
/// The moves that the later rows get to make up for one change in the first rows.
const MOVES: u64 = 30;

/// Improves `rows`, with a search too if `work` allows one.
pub(crate) fn emphasise(part: &mut Part, rows: &mut Vec<Row>, work: u64) {
    let tables = (can_tally(part, rows.len()) && has_room_for(&part.extent))
        .then(|| Tables::new(part, SlotTable::new(&part.sizes, &part.demands)));
    // Drawing on the job's numbers would change the plans of later parts, and perhaps their length.
    let mut random = Random::new(0);
    for _ in 0..ROUNDS {
        order::by_value(&part.model, rows, part.includes.len());
        for parameter in 0..part.sizes.len() {
            rename_values(part, rows, parameter);
        }
        if let Some(tables) = &tables {
            if work > 0 {
                trade_cells(part, &mut random, tables, rows, work / ROUNDS);
            }
            refill_spare_cells(part, tables, rows);
        }
    }
}

fn first_quarter(rows: &[Row]) -> usize {
    rows.len().div_ceil(4)
}

/// Gives each cell of the first rows the value that adds most weight to those rows, wherever the
/// search can mend the loss in the later ones.
fn trade_cells(
    part: &mut Part,
    random: &mut Random,
    tables: &Tables,
    rows: &mut Vec<Row>,
    work: u64,
) {
    let (count, width) = (first_quarter(rows), part.sizes.len());
    let mut search = Shrinker::new(part, tables, std::mem::take(rows), 0, 0);
    search.freeze(count);
    let mut weighing = 0;
    for cell in part.includes.len() * width..count * width {
        let (row, parameter) = (cell / width, cell % width);
        weighing += (count * width) as u64;
        if search.work() + weighing > work {
            break;
        }
        let worth = worth_of_values(part, &search.best[..count], row, parameter);
        let best = sorted_by_key(0..worth.len(), &|value| -worth[value])[0];
        if worth[best] > worth[search.best[row][parameter]] {
            search.impose(part, random, row, (parameter, best), MOVES);
        }
    }
    *rows = search.best;
}

/// For each value in one cell of `rows`, the weight of its pairs that no other of the rows has.
fn worth_of_values(part: &Part, rows: &[Row], row: usize, parameter: usize) -> Vec<f64> {
    let (parameters, size) = (&part.model.parameters, part.sizes[parameter]);
    let (mut worth, mut is_met) = (vec![0.0; size], vec![false; size]);
    for (other, &partner) in rows[row].iter().enumerate().filter(|cell| cell.0 != parameter) {
        is_met.fill(false);
        for (index, cells) in rows.iter().enumerate() {
            is_met[cells[parameter]] |= index != row && cells[other] == partner;
        }
        for value in (0..size).filter(|&value| !is_met[value]) {
            worth[value] += parameters[parameter][value].weight * parameters[other][partner].weight;
        }
    }
    worth
}

/// Values that no rule or include names are interchangeable. So the one that meets the most weight
/// in the first quarter of the rows becomes the heaviest, and so on down.
fn rename_values(part: &Part, rows: &mut [Row], parameter: usize) {
    if part.checker.solver.constrained[parameter]
        || part.includes.iter().any(|row| row[parameter] != FREE)
    {
        return;
    }
    let (parameters, size) = (&part.model.parameters, part.sizes[parameter]);
    let first_rows = &rows[..first_quarter(rows)];
    let mut met = vec![0.0; size];
    for other in (0..parameters.len()).filter(|&other| other != parameter) {
        let mut seen = vec![false; size * part.sizes[other]];
        for row in first_rows {
            if !std::mem::replace(&mut seen[row[other] * size + row[parameter]], true) {
                met[row[parameter]] += parameters[other][row[other]].weight;
            }
        }
    }
    let mut names = vec![0; size];
    let by_weight = sorted_by_key(0..size, &|value| parameters[parameter][value].weight);
    for (old, new) in sorted_by_key(0..size, &|value| met[value]).into_iter().zip(by_weight) {
        names[old] = new;
    }
    for row in rows {
        row[parameter] = names[row[parameter]];
    }
}

/// Gives each cell that covers nothing of its own the heaviest value that the rules allow.
fn refill_spare_cells(part: &mut Part, tables: &Tables, rows: &mut [Row]) {
    let mut tally = Tally::new(&part.sizes, tables, rows);
    let width = part.sizes.len();
    for (parameter, values) in part.model.parameters.iter().enumerate() {
        let heaviest_first = sorted_by_key(0..values.len(), &|value| -values[value].weight);
        for (index, row) in rows.iter_mut().enumerate() {
            let is_included =
                part.includes.get(index).is_some_and(|include| include[parameter] != FREE);
            if is_included || tally.loss[index * width + parameter] > 0 {
                continue;
            }
            let weight = values[row[parameter]].weight;
            let mut heavier =
                heaviest_first.iter().take_while(|&&value| values[value].weight > weight);
            if let Some(&value) =
                heavier.find(|&&value| part.checker.solver.accepts_change(row, parameter, value))
            {
                row[parameter] = value;
                tally.set(index, parameter, value);
            }
        }
    }
}
