//! The one sort of the crates that users build. Each distinct use of the standard sorts, and each kind of hash table, is
//! compiled anew in every user's cold build, so everything is sorted here, as a list of indices.

use std::cmp::Ordering;

use crate::collect::IteratorExt;

/// `items` in the order of `compare`, equal ones in their first order.
pub fn sorted_by(mut items: Vec<usize>, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    items.sort_by(|&a, &b| compare(a, b));
    items
}

/// `items` by rising key, equal ones in their first order.
pub(crate) fn sorted_by_key(
    items: impl Iterator<Item = usize>,
    key: &dyn Fn(usize) -> f64,
) -> Vec<usize> {
    fn sort(items: Vec<usize>, key: &dyn Fn(usize) -> f64) -> Vec<usize> {
        sorted_by(items, &|a, b| key(a).total_cmp(&key(b)))
    }
    sort(items.collect_vec(), key)
}

/// `items` in rising order, each once.
pub fn distinct(items: Vec<usize>) -> Vec<usize> {
    let mut items = sorted_by(items, &|a, b| a.cmp(&b));
    items.dedup();
    items
}

/// For each of `count` things, the first that `compare` finds equal to it, which may be itself.
pub fn first_equals(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut first = (0..count).collect_vec();
    for pair in sorted_by(first.clone(), compare).windows(2) {
        if compare(pair[0], pair[1]).is_eq() {
            first[pair[1]] = first[pair[0]];
        }
    }
    first
}

/// The indices of the rows that repeat no earlier one.
pub(crate) fn distinct_rows(rows: &[Vec<usize>]) -> Vec<usize> {
    let first = first_equals(rows.len(), &|a, b| rows[a].cmp(&rows[b]));
    (0..rows.len()).filter_to_vec(|&index| first[index] == index)
}
