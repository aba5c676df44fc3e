//! Algebraic starts for a plan.
//!
//! A construction gives rows of symbols for the first columns of a part. It need not fit the part:
//! a symbol that a parameter lacks leaves its cell free, and the greedy step adds whatever is then
//! missing. So a construction can make a plan shorter, but never wrong.

mod blocks;
pub(super) mod field;
mod pairs;
mod tuples;

use super::part::Part;
use crate::Row;
use crate::collect::IteratorExt;
use crate::random::Random;
use blocks::Family;
use field::Field;

/// A construction that is known to be optimal, if `part` has no rules or includes.
pub(super) fn optimal(part: &Part) -> Option<Vec<Row>> {
    let (sizes, strength) = (&part.sizes, part.common_strength());
    if strength == 0 || strength < part.strength() {
        return None;
    }
    if sizes.len() == strength + 1 {
        return Some(tuples::checksum(sizes, strength));
    }
    if strength == 2 && sizes[0] == 2 {
        return Some(pairs::flags(sizes.len()));
    }
    if sizes[strength - 1] < sizes[0] {
        return None;
    }
    tuples::orthogonal(sizes[0], strength, sizes.len())
}

/// Constructions that may lead to fewer than the `rows` of the greedy plan, found within `work`.
pub(super) fn promising(part: &Part, random: &mut Random, rows: usize, work: u64) -> Vec<Vec<Row>> {
    let (sizes, strength) = (&part.sizes, part.common_strength());
    let (count, mut starts) = (sizes.len(), Vec::new());
    if strength < 2 {
        return starts;
    }
    let smallest = Field::at_least(sizes[strength - 1]).order;
    for order in smallest.. {
        let block = order.saturating_pow(strength as u32) - order;
        if block >= rows - order.min(rows) {
            break;
        }
        let Some(field) = Field::new(order) else { continue };
        starts.push(match strength {
            2 => pairs::projection(&field, sizes[1], count),
            _ => tuples::polynomials(&field, strength, count),
        });
        if count <= order + 1 {
            break;
        }
        for blocks in (2..).take_while(|blocks| blocks * block + order < rows) {
            if strength == 2 {
                starts.push(pairs::product(&field, blocks, count));
                if starts[starts.len() - 1][0].len() == count {
                    break;
                }
            } else if order == smallest && order > 2 && sizes[count / 2] * 3 > order * 2 {
                // Random vectors fail about one set in `order` in each block. A search mends few.
                if part.extent.sets / (order as u128).saturating_pow(blocks as u32)
                    > 8 * count as u128
                {
                    continue;
                }
                let Some((start, failing)) =
                    Family::search(&field, strength, [blocks, count], random, work / 2)
                else {
                    break;
                };
                starts.push(start);
                if failing == 0 {
                    break;
                }
            }
        }
    }
    starts
}

/// Whether a start has most of the part's columns, and a use there for most of its symbols. Such a
/// start is worth growing whatever that costs.
pub(super) fn fits_closely(part: &Part, start: &[Row]) -> bool {
    let is_used = |(symbol, size): &(&usize, &usize)| symbol < size;
    let used: usize =
        start.iter().map(|row| row.iter().zip(&part.sizes).count_where(is_used)).sum();
    !part.has_rules() && used * 5 >= start.len() * part.sizes.len() * 3
}
