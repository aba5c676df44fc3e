//! Constructions for strength 2.

use super::field::Field;
use crate::Row;
use crate::collect::{IteratorExt, VecExt};
use crate::model::FREE;
use crate::subsets::{advance, for_each_subset};

/// The fewest rows that cover the pairs of `count` flags (Katona; Kleitman and Spencer).
fn rows_for_flags(count: usize) -> usize {
    let choose =
        |n: usize, k: usize| (0..k).fold(1u64, |ways, i| ways * (n - i) as u64 / (i as u64 + 1));
    let mut rows = 4;
    while choose(rows - 1, rows.div_ceil(2)) < count as u64 {
        rows += 1;
    }
    rows
}

/// That optimum. Each flag is on in another set of half the rows, never the first row: any two such
/// sets meet, and neither contains the other.
pub(super) fn flags(count: usize) -> Vec<Row> {
    let mut rows = vec![vec![0; count]; rows_for_flags(count)];
    let (later_rows, mut flag): (Vec<usize>, _) = ((1..rows.len()).collect_vec(), 0);
    for_each_subset(&later_rows, rows.len().div_ceil(2), &mut |on| {
        if flag < count {
            on.iter().for_each(|&row| rows[row][flag] = 1);
            flag += 1;
        }
    });
    rows
}

/// The orthogonal array of a field of order q, with one column more than its q + 1 for each symbol
/// from `used` on (Colbourn's projection).
///
/// A row that is not constant has each symbol once in the first q columns. A new column says where
/// a spare symbol is, which pairs it with every column but that one; and there the cell is free.
pub(super) fn projection(field: &Field, used: usize, count: usize) -> Vec<Row> {
    let order = field.order;
    let columns = (0..order).map_to_vec(|element| field.curve_point(element, 2));
    let mut rows = field.array(2, &columns);
    for (index, row) in rows.iter_mut().enumerate() {
        // The constant rows come first, and get the symbol that is likeliest to be spare.
        row.push((index / order + order - 1) % order);
        for spare in (used..order).take(count.saturating_sub(order + 1)) {
            let place = row[..order].iter().position(|&symbol| symbol == spare);
            row.push(if index < order { index } else { place.unwrap_or(FREE) });
        }
    }
    rows
}

/// The product of `blocks` orthogonal arrays of a field of order q, which share their q constant
/// rows. It has up to q^blocks + blocks * q^(blocks - 1) columns.
///
/// Each column copies one of the array's columns in each block, and any two differ in some block.
pub(super) fn product(field: &Field, blocks: usize, count: usize) -> Vec<Row> {
    let order = field.order;
    let (mut digits, sizes) = (vec![0; blocks], vec![order + 1; blocks]);
    let mut choices = vec![digits.clone()];
    while choices.len() < count && advance(&mut digits, &sizes) {
        // The array's last column is not constant in the shared rows, so a column may use it once.
        if digits.iter().count_where(|&&digit| digit == order) <= 1 {
            choices.push(digits.clone());
        }
    }
    let shared = |symbol| {
        choices.iter().map_to_vec(|digits| if digits.contains(&order) { 0 } else { symbol })
    };
    let mut rows = (0..order).map_to_vec(shared);
    for block in 0..blocks {
        let columns = choices.iter().map_to_vec(|digits| field.curve_point(digits[block], 2));
        rows.push_all(field.array(2, &columns).drain(order..));
    }
    rows
}
