//! Runs the cases of a suite that is planned when it runs.

use std::time::Duration;

use pairwise_core::Row;

use super::batch::Batch;
use super::child::Child;
use super::pool::{Pool, TICK};
use super::protocol::Reply;

impl Pool<'_> {
    /// Runs rows as the user's cases: for as long as they take, and free to update snapshots. `tell`
    /// is given each reply as it comes, and before that `None` for a row that takes a while.
    /// Returns false if a `#[values_from]` had other items in a child.
    pub(crate) fn run_cases(
        &mut self,
        rows: &[Row],
        tell: &mut dyn FnMut(usize, Option<Reply>),
    ) -> bool {
        self.invocation.request.is_for_cases = true;
        let (mut batch, mut has_begun) = (Batch::new(rows), vec![false; rows.len()]);
        while batch.answered < rows.len()
            && !self.has_other_lists
            && (!self.is_broken || !self.children.is_empty())
        {
            self.advance(&mut batch, self.processes, Duration::MAX);
            for place in std::mem::take(&mut batch.arrived) {
                batch.answered += 1;
                tell(place, batch.replies[place].take());
            }
            for child in
                self.children.iter().filter(|child| child.is_ready && child.since.elapsed() > TICK)
            {
                if let Some(&place) = child.pending.front()
                    && !std::mem::replace(&mut has_begun[place], true)
                {
                    tell(place, None);
                }
            }
        }
        self.children.iter_mut().filter(|child| child.pending.is_empty()).for_each(Child::finish);
        !self.has_other_lists
    }
}
