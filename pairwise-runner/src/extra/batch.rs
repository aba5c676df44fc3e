//! Rows that are run together, and their replies so far. A row is known by its place among them.

use std::collections::VecDeque;

use pairwise_core::Row;
use pairwise_core::collect::IteratorExt;

use super::protocol::Reply;

pub(super) struct Batch<'a> {
    pub(super) rows: &'a [Row],
    /// The places of those that no child has.
    pub(super) waiting: VecDeque<usize>,
    pub(super) replies: Vec<Option<Reply>>,
    /// How many replies the caller has accepted.
    pub(super) answered: usize,
    /// The places of the latest replies.
    pub(super) arrived: Vec<usize>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(rows: &'a [Row]) -> Self {
        let (waiting, replies) =
            ((0..rows.len()).collect_vec().into(), rows.iter().map_to_vec(|_| None));
        Batch { rows, waiting, replies, answered: 0, arrived: Vec::new() }
    }
}
