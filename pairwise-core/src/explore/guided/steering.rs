//! Aims each move at a side that has been seen, in the hope of one beside or behind it.
//!
//! A row that has seen a condition false, where none has seen it true, got as far as any towards
//! what that condition guards. Such rows are the leaders for that aim. An entry that moves towards
//! one should take the values that lead there and differ in the rest, and the `risks` tell which.

use super::archive::Archive;
use super::moves::Move;
use super::risks::ValueRisks;
use super::rows::Rows;
use super::step::Step;
use crate::collect::IteratorExt;

/// How many times more effort goes to a branch that lacks a side than to one that has them all.
/// Those are still worth some: they may set a flag or a sum that another branch reads.
const OPEN_BRANCH_SHARE: usize = 8;
/// After so many moves to rows that have run, the aim is given up for this turn.
const ATTEMPTS: usize = 6;
/// The attempts that start from the entry. Later ones start anywhere.
const ATTEMPTS_FROM_THE_ENTRY: usize = 2;

/// What is known of the way to one side.
#[derive(Default)]
struct Aim {
    turns: usize,
    /// How many of the entries that reach the side have been learnt from.
    read: usize,
    /// One for each parameter, once the side has been aimed at.
    risks: Vec<ValueRisks>,
    /// The aim of the move that first reached this side.
    parent: Option<usize>,
    /// For each kind of move, how many arrived with a new row, and how many were made.
    record: [(usize, usize); Move::ALL.len()],
}

pub(super) struct Steering {
    aims: Vec<Aim>,
}

impl Steering {
    pub(super) fn new(archive: &Archive<'_>) -> Self {
        Steering { aims: archive.best.iter().map_to_vec(|_| Aim::default()) }
    }

    /// Moves `entry`, or else a random one, to a new row and runs that. `None` if none was found.
    pub(super) fn move_entry(
        &mut self,
        entry: Option<usize>,
        archive: &mut Archive<'_>,
        rows: &mut Rows,
    ) -> Step<Option<usize>> {
        let Some(side) = self.least_tried(archive) else { return Ok(None) };
        self.take_turn(side, archive, rows);
        for attempt in 0..ATTEMPTS {
            let from = match entry.filter(|_| attempt < ATTEMPTS_FROM_THE_ENTRY) {
                Some(entry) => archive.entries[entry].row.clone(),
                None => rows.anywhere(),
            };
            let (aim, leader) = (&mut self.aims[side], leader(side, archive, rows));
            let kind = aim.choose_move(rows);
            let row = kind.make(&from, &archive.entries[leader].row, &aim.risks, rows)?;
            let Some(row) = row.filter(|row| !archive.has_run(row)) else { continue };
            let moved = archive.run(row)?;
            if archive.reached_by[side].last() == Some(&moved) {
                aim.record[kind as usize].0 += 1;
            } else {
                aim.share_blame(&archive.entries[moved].row, &archive.entries[leader].row);
            }
            for &seen in &archive.entries[moved].sides {
                if archive.reached_by[seen].len() == 1 {
                    self.aims[seen].parent = Some(side);
                }
            }
            return Ok(Some(moved));
        }
        Ok(None)
    }

    /// The side that has had the least effort. Every run that reaches one tries it too, so the
    /// deepest come first.
    fn least_tried(&self, archive: &Archive<'_>) -> Option<usize> {
        let (mut least, mut least_effort) = (None, usize::MAX);
        for (side, entries) in archive.reached_by.iter().enumerate() {
            if entries.is_empty() {
                continue;
            }
            let is_open = archive.branches[archive.branch_of[side]].missing > 0;
            let effort = self.aims[side].turns + entries.len();
            let effort = if is_open { effort } else { effort * OPEN_BRANCH_SHARE };
            if effort < least_effort {
                (least, least_effort) = (Some(side), effort);
            }
        }
        least
    }

    /// Learns from the rows that have reached `side` since its last turn.
    fn take_turn(&mut self, side: usize, archive: &Archive<'_>, rows: &Rows) {
        if self.aims[side].turns == 0 {
            self.aims[side].risks = match self.aims[side].parent {
                Some(parent) => self.aims[parent].risks.iter().map_to_vec(ValueRisks::handed_on),
                None => rows.sizes.iter().map_to_vec(|&size| ValueRisks::new(size)),
            };
        }
        let (aim, entries) = (&mut self.aims[side], &archive.reached_by[side]);
        for &entry in &entries[aim.read..] {
            for (risks, &value) in aim.risks.iter_mut().zip(&archive.entries[entry].row) {
                risks.arrive(value);
            }
        }
        (aim.read, aim.turns) = (entries.len(), aim.turns + 1);
    }
}

/// Of two entries that reach `side`, the one whose way through the code is rarer.
fn leader(side: usize, archive: &Archive<'_>, rows: &mut Rows) -> usize {
    let entries = &archive.reached_by[side];
    let [one, other] = [(); 2].map(|()| entries[rows.random.below(entries.len())]);
    if archive.lookalikes(other) < archive.lookalikes(one) { other } else { one }
}

impl Aim {
    /// Draws a kind of move, favouring those that have arrived most often.
    fn choose_move(&mut self, rows: &mut Rows) -> Move {
        let (mut chosen, mut total) = (Move::Own, 0.0);
        for (kind, share) in Move::ALL {
            let (arrived, made) = self.record[kind as usize];
            let rate = (arrived + 1) as f64 / (made + 2) as f64;
            let weight = share * rate * rate;
            total += weight;
            if rows.chance(weight / total) {
                chosen = kind;
            }
        }
        self.record[chosen as usize].1 += 1;
        chosen
    }

    /// `row` did not arrive, so some value in which it differs from `leader` is to blame. Each gets
    /// the chance that it is.
    fn share_blame(&mut self, row: &[usize], leader: &[usize]) {
        let changed = || (0..row.len()).filter(|&p| row[p] != leader[p]);
        let all_harmless: f64 = changed().map(|p| self.risks[p].safety(row[p])).product();
        for p in changed() {
            let share = (1.0 - self.risks[p].safety(row[p])) / (1.0 - all_harmless);
            self.risks[p].accuse(row[p], share);
        }
    }
}
