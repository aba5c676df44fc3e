//! Improves a complete plan by changing its cells: first its length, then its weight up front.

mod emphasis;
mod focus;
mod front;
mod race;
mod shrink;
mod tally;

pub(super) use emphasis::emphasise;
pub(super) use race::shorten;
