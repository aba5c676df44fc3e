//! The ways in which an entry moves towards a leader, between discrete values.

use super::risks::ValueRisks;
use super::rows::Rows;
use super::step::Step;
use crate::Row;
use crate::collect::IteratorExt;

/// A move makes no further change that would bring its chance of arriving below this.
const LEAST_CHANCE: f64 = 0.1;
/// The random values among which [`Move::Untried`] chooses.
const DRAWS: usize = 3;

/// What an entry offers in place of each of the leader's values.
#[derive(Clone, Copy)]
pub(super) enum Move {
    /// Its own value, which joins what the two rows reach.
    Own,
    /// A value that has seldom been tried on the way to the aim.
    Untried,
    /// A value that is listed between its own and the leader's, which suits ordered values.
    Between,
    /// Another parameter's value, which suits conditions that compare the two.
    Exchange,
}

impl Move {
    /// Each with its share of the moves, before any is seen to work better.
    pub(super) const ALL: [(Move, f64); 4] =
        [(Move::Own, 2.0), (Move::Untried, 4.0), (Move::Between, 2.0), (Move::Exchange, 1.0)];

    /// The row at which `entry` comes to rest. `None` if that is the leader, or the rules allow none.
    pub(super) fn make(
        self,
        entry: &[usize],
        leader: &[usize],
        risks: &[ValueRisks],
        rows: &mut Rows,
    ) -> Step<Option<Row>> {
        let mut order = (0..leader.len()).collect_vec();
        rows.random.shuffle(&mut order);
        if let Move::Exchange = self {
            return exchange(leader, &order, rows);
        }
        let (mut row, mut first_change, mut arrives) = (leader.to_vec(), None, 1.0);
        for p in order {
            let value = self.offer(entry[p], leader[p], &risks[p], rows.sizes[p], rows);
            let safety = risks[p].safety(value);
            let is_bearable = first_change.is_none() || arrives * safety >= LEAST_CHANCE;
            // The root errs on the side of change: a move that teaches nothing is wasted too.
            if value != leader[p] && is_bearable && rows.chance(safety.sqrt()) {
                row[p] = value;
                arrives *= safety;
                first_change = first_change.or(Some(p));
            }
        }
        first_change.map_or(Ok(None), |parameter| rows.repair(row, parameter))
    }

    fn offer(
        self,
        own: usize,
        leader: usize,
        risks: &ValueRisks,
        size: usize,
        rows: &mut Rows,
    ) -> usize {
        match self {
            Move::Own | Move::Exchange => own,
            Move::Between => own.min(leader) + rows.random.below(own.abs_diff(leader) + 1),
            Move::Untried => (0..DRAWS).fold(own, |least, _| {
                let other = rows.random.below(size);
                if risks.trials(other) < risks.trials(least) { other } else { least }
            }),
        }
    }
}

/// Copies or swaps the leader's values of two parameters. Lists of one length are often one list.
fn exchange(leader: &[usize], order: &[usize], rows: &mut Rows) -> Step<Option<Row>> {
    let is_partner = |p: usize, q: usize| rows.sizes[q] == rows.sizes[p] && leader[q] != leader[p];
    let pair = order.first().and_then(|&p| Some((p, *order.iter().find(|&&q| is_partner(p, q))?)));
    let Some((p, q)) = pair else { return Ok(None) };
    let mut row = leader.to_vec();
    row[p] = leader[q];
    if rows.chance(0.5) {
        row[q] = leader[p];
    }
    rows.repair(row, p)
}
