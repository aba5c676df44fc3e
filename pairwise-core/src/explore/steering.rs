//! Aims each move at an outcome that has been seen, in the hope of one beside or behind it.
//!
//! A row that has seen a condition false, where none has seen it true, got as far as any towards
//! what that condition guards. Such rows are the black holes for that aim. A star that falls towards
//! one should take the values that lead there and differ in the rest, and each `lesson` tells which.

use super::Step;
use super::archive::Archive;
use super::lesson::Lesson;
use super::moves::Move;
use super::rows::Rows;

/// How many times more effort goes to a branch that lacks an outcome than to one that has them all.
/// Those are still worth some: they may set a flag or a sum that another branch reads.
const OPEN_BRANCH_SHARE: usize = 8;
/// After so many moves to rows that have run, the aim is given up for this turn.
const ATTEMPTS: usize = 6;
/// The attempts that start from the star. Later ones start anywhere.
const ATTEMPTS_FROM_THE_STAR: usize = 2;

/// What is known of the way to one outcome.
#[derive(Default)]
struct Aim {
    turns: usize,
    /// How many of the stars that reach the outcome have been learnt from.
    read: usize,
    /// One for each parameter, once the outcome has been aimed at.
    lessons: Vec<Lesson>,
    /// The aim of the move that first reached this outcome.
    parent: Option<usize>,
    /// For each kind of move, how many arrived with a new row, and how many were made.
    record: [(usize, usize); Move::ALL.len()],
}

pub(super) struct Steering {
    aims: Vec<Aim>,
}

impl Steering {
    pub(super) fn new(archive: &Archive<'_>) -> Self {
        Steering { aims: archive.best.iter().map(|_| Aim::default()).collect() }
    }

    /// Moves `star`, or else a random one, to a new row and runs that. `None` if none was found.
    pub(super) fn move_star(
        &mut self,
        star: Option<usize>,
        archive: &mut Archive<'_>,
        rows: &mut Rows,
    ) -> Step<Option<usize>> {
        let Some(outcome) = self.least_tried(archive) else { return Ok(None) };
        self.take_turn(outcome, archive, rows);
        for attempt in 0..ATTEMPTS {
            let from = match star.filter(|_| attempt < ATTEMPTS_FROM_THE_STAR) {
                Some(star) => archive.stars[star].row.clone(),
                None => rows.anywhere(),
            };
            let (aim, hole) = (&mut self.aims[outcome], black_hole(outcome, archive, rows));
            let kind = aim.choose_move(rows);
            let row = kind.make(&from, &archive.stars[hole].row, &aim.lessons, rows)?;
            let Some(row) = row.filter(|row| !archive.has_run(row)) else { continue };
            let moved = archive.run(row)?;
            if archive.reached_by[outcome].last() == Some(&moved) {
                aim.record[kind as usize].0 += 1;
            } else {
                aim.share_blame(&archive.stars[moved].row, &archive.stars[hole].row);
            }
            for &seen in &archive.stars[moved].outcomes {
                if archive.reached_by[seen].len() == 1 {
                    self.aims[seen].parent = Some(outcome);
                }
            }
            return Ok(Some(moved));
        }
        Ok(None)
    }

    /// The outcome that has had the least effort. Every run that reaches one tries it too, so the
    /// deepest come first.
    fn least_tried(&self, archive: &Archive<'_>) -> Option<usize> {
        let (mut least, mut least_effort) = (None, usize::MAX);
        for (outcome, stars) in archive.reached_by.iter().enumerate() {
            if stars.is_empty() {
                continue;
            }
            let is_open = archive.branches[archive.branch_of[outcome]].missing > 0;
            let effort = self.aims[outcome].turns + stars.len();
            let effort = if is_open { effort } else { effort * OPEN_BRANCH_SHARE };
            if effort < least_effort {
                (least, least_effort) = (Some(outcome), effort);
            }
        }
        least
    }

    /// Learns from the rows that have reached `outcome` since its last turn.
    fn take_turn(&mut self, outcome: usize, archive: &Archive<'_>, rows: &Rows) {
        if self.aims[outcome].turns == 0 {
            self.aims[outcome].lessons = match self.aims[outcome].parent {
                Some(parent) => self.aims[parent].lessons.iter().map(Lesson::handed_on).collect(),
                None => rows.sizes.iter().map(|&size| Lesson::new(size)).collect(),
            };
        }
        let (aim, stars) = (&mut self.aims[outcome], &archive.reached_by[outcome]);
        for &star in &stars[aim.read..] {
            for (lesson, &value) in aim.lessons.iter_mut().zip(&archive.stars[star].row) {
                lesson.arrive(value);
            }
        }
        (aim.read, aim.turns) = (stars.len(), aim.turns + 1);
    }
}

/// Of two stars that reach `outcome`, the one whose way through the code is rarer.
fn black_hole(outcome: usize, archive: &Archive<'_>, rows: &mut Rows) -> usize {
    let stars = &archive.reached_by[outcome];
    let [one, other] = [(); 2].map(|()| stars[rows.random.below(stars.len())]);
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

    /// `row` did not arrive, so some value in which it differs from `hole` is to blame. Each gets
    /// the chance that it is.
    fn share_blame(&mut self, row: &[usize], hole: &[usize]) {
        let changed = || (0..row.len()).filter(|&p| row[p] != hole[p]);
        let all_harmless: f64 = changed().map(|p| self.lessons[p].safety(row[p])).product();
        for p in changed() {
            let share = (1.0 - self.lessons[p].safety(row[p])) / (1.0 - all_harmless);
            self.lessons[p].accuse(row[p], share);
        }
    }
}
