//! The pairs that a plan must see to. All others then come with them.
//!
//! If the rules put `a` in every row that has `c`, a row with `c` and `b` covers `a` and `b` too.

use super::bits::{Sets, insert, insert_all, members, remove, remove_all};
use super::values::Values;
use crate::Row;
use crate::generate::part::Part;
use crate::model::condition::contains;

pub(super) struct Needs {
    /// For each paired value, those that it must meet.
    pub(super) partners: Sets,
    /// For each value, whether it must be in some row, whatever its partners.
    pub(super) is_needed: Vec<bool>,
}

impl Needs {
    /// `values` knows every forbidden pair, and `rows` have all the others.
    pub(super) fn new(part: &Part, values: &Values, rows: &[Row]) -> Self {
        let mut uses = vec![0; values.cells.len()];
        for row in rows {
            row.iter().enumerate().for_each(|(p, &value)| uses[values.number(p, value)] += 1);
        }
        let feasible = values.partners(part);
        let (mut partners, mut is_needed) = (feasible.clone(), values.wanted(part));
        for value in 0..values.paired {
            let mut served = values.none();
            // The order keeps values that imply each other from leaving the work to each other.
            let is_rarer = |&other: &usize| (uses[other], other) < (uses[value], value);
            for stronger in members(&values.implying(value)).filter(is_rarer) {
                is_needed[value] = false;
                insert(&mut served, stronger);
                insert_all(&mut served, &feasible[stronger]);
            }
            remove_all(&mut partners[value], &served);
        }
        // A pair is served if it is served from either side.
        for value in 0..values.paired {
            let listed = partners[value].to_vec();
            for partner in members(&listed) {
                if !contains(&partners[partner], value) {
                    remove(&mut partners[value], partner);
                }
            }
        }
        Self { partners, is_needed }
    }
}
