//! Improves a complete plan by changing its cells: first its length, then its weight up front.

mod emphasis;
mod shrink;
mod tally;

pub(super) use emphasis::emphasise;
pub(super) use shrink::Search;
pub(super) use tally::{Tables, can_tally};
