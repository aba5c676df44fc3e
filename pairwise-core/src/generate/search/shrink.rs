//! Makes a plan shorter: drop a row, then change cells until nothing is missing, and again.
//!
//! Each move picks a missing combination and writes it into the row where that gains the most weight
//! and loses the least. Combinations gain weight while they are missing, so the search does not
//! circle round the hard ones.

use super::tally::{Gap, Tables, Tally};
use crate::collect::IteratorExt;
use crate::coverage::row_sets::pop_row;
use crate::generate::job::Job;
use crate::generate::part::Part;
use crate::model::FREE;
use crate::random::Random;
use crate::{Progress, Row};

/// The work of a move apart from the slots and rules that it looks at.
const STEP_WORK: u64 = 50;
/// So many moves take under a millisecond, so even the smallest plan gets them.
const LEAST_PATIENCE: u64 = 1_000;

pub(crate) struct Shrinker<'a> {
    tally: Tally<'a>,
    /// The rows that are not dropped.
    alive: Vec<usize>,
    /// The shortest complete plan so far.
    pub(crate) best: Vec<Row>,
    /// For each cell, the step from which it may change again.
    frozen_until: Box<[u64]>,
    step: u64,
    width: usize,
    /// The gaps that have the cell being weighed.
    related: Vec<usize>,
    /// The step of the last success. Without another, the search goes on for twice as many steps
    /// as that took, and `patience` more.
    succeeded_at: u64,
    patience: u64,
    /// A plan of this length ends the search.
    enough: usize,
}

/// The best way found so far to close a gap.
struct Choice {
    score: i64,
    row: usize,
    /// The one cell to change, or `None` when it takes several.
    cell: Option<(usize, usize)>,
    /// Ties go to the cell that has rested longest.
    age: u64,
}

impl Choice {
    const NONE: Self = Self { score: i64::MIN, row: FREE, cell: None, age: 0 };
}

impl<'a> Shrinker<'a> {
    /// A search from a complete plan. `patience` is in moves for each of its cells.
    pub(crate) fn new(
        part: &Part,
        tables: &'a Tables,
        rows: Vec<Row>,
        patience: u64,
        enough: usize,
    ) -> Self {
        let mut frozen_until = vec![0; rows.len() * part.sizes.len()];
        for (cell, &value) in part.includes.iter().flatten().enumerate() {
            if value != FREE {
                frozen_until[cell] = u64::MAX;
            }
        }
        Self {
            tally: Tally::new(&part.sizes, tables, &rows),
            alive: (0..rows.len()).collect_vec(),
            best: rows,
            patience: (patience * frozen_until.len() as u64).max(LEAST_PATIENCE),
            frozen_until: frozen_until.into(),
            step: 0,
            width: part.sizes.len(),
            related: Vec::new(),
            succeeded_at: 0,
            enough,
        }
    }

    /// The work done so far, the set-up included.
    pub(crate) fn work(&self) -> u64 {
        self.tally.work
    }

    /// Searches until its [`work`](Self::work) reaches `limit`, or there is no point in going on.
    pub(crate) fn run(&mut self, part: &mut Part, job: &mut Job<'_>, limit: u64) {
        while self.best.len() > self.enough
            && self.tally.work < limit
            && self.step < 3 * self.succeeded_at + self.patience
        {
            if self.tally.gaps.is_empty() {
                self.drop_cheapest_row(part);
            } else {
                self.close_a_gap(part, job.random.next());
            }
            if self.tally.gaps.is_empty() {
                self.keep();
                self.succeeded_at = self.step;
            }
            if self.tally.gaps.is_empty() || self.step & 255 == 0 {
                (job.report)(Progress::Shrinking { rows: self.best.len() });
            }
        }
    }

    /// Keeps the search's own moves out of the first `count` rows.
    pub(super) fn freeze(&mut self, count: usize) {
        self.frozen_until[..count * self.width].fill(u64::MAX);
    }

    /// Changes one cell of the best plan, if a few `moves` elsewhere make up for what that loses.
    pub(super) fn impose(
        &mut self,
        part: &mut Part,
        random: &mut Random,
        row: usize,
        (parameter, value): (usize, usize),
        moves: u64,
    ) {
        if !part.checker.solver.accepts_change(&mut self.best[row], parameter, value) {
            return;
        }
        self.tally.set(row, parameter, value);
        let last_step = self.step + moves;
        while !self.tally.gaps.is_empty() && self.step < last_step {
            self.close_a_gap(part, random.next());
        }
        self.tally.work += self.frozen_until.len() as u64 / 4;
        if self.tally.gaps.is_empty() {
            return self.keep();
        }
        for (row, kept) in self.best.iter().enumerate() {
            for (parameter, &value) in kept.iter().enumerate() {
                if self.tally.rows[row][parameter] != value {
                    self.tally.set(row, parameter, value);
                }
            }
        }
    }

    fn keep(&mut self) {
        self.best.truncate(self.alive.len());
        for (kept, &row) in self.best.iter_mut().zip(&self.alive) {
            kept.copy_from_slice(&self.tally.rows[row]);
        }
    }

    fn drop_cheapest_row(&mut self, part: &Part) {
        let width = self.width;
        let (loss, mut cheapest) = (&*self.tally.loss, (i64::MAX, 0));
        for place in part.includes.len()..self.alive.len() {
            let (mut cell, mut sum) = (self.alive[place] * width, 0);
            let end = cell + width;
            while cell < end {
                sum += loss[cell];
                cell += 1;
            }
            if sum <= cheapest.0 {
                cheapest = (sum, place);
            }
        }
        self.tally.work += (self.alive.len() * width / 4) as u64;
        self.tally.drop_row(self.alive.remove(cheapest.1));
    }

    /// Makes one move. Separate bits of `dice` make each of its random choices.
    fn close_a_gap(&mut self, part: &mut Part, dice: u64) {
        self.step += 1;
        let solver_work = part.checker.solver.work;
        let gap = self.tally.gaps[(dice >> 32) as usize % self.tally.gaps.len()];
        let mut choice = Choice::NONE;
        // About one move in a hundred is a larger one, which gets past walls that rules put up.
        if gap.len > 1 && dice & 127 != 0 {
            let mut member = 0;
            while member < gap.len {
                self.try_one_cell(part, &gap, member, &mut choice);
                member += 1;
            }
        }
        if choice.row == FREE {
            self.try_any_row(part, &gap, &mut choice);
        }
        // A changed cell rests for one or two moves. Longer rests give larger plans.
        let thaw = self.step + 2 + (dice >> 7 & 1);
        let first_cell = choice.row.wrapping_mul(self.width);
        if let Some((parameter, value)) = choice.cell {
            self.tally.set(choice.row, parameter, value);
            self.frozen_until[first_cell + parameter] = thaw;
        } else if choice.row != FREE {
            let mut row = self.tally.rows[choice.row].clone();
            let fixed = part.includes.get(choice.row).map_or(&[][..], |include| include);
            if part.checker.solver.try_change(fixed, &mut row, &gap.cells[..gap.len]) {
                for &(parameter, _) in &part.checker.solver.changed {
                    if self.tally.rows[choice.row][parameter] != row[parameter] {
                        self.tally.set(choice.row, parameter, row[parameter]);
                        self.frozen_until[first_cell + parameter] = thaw;
                    }
                }
            }
        }
        self.tally.press((dice as u32 >> 8) as usize);
        self.tally.work += STEP_WORK + part.checker.solver.work - solver_work;
    }

    /// Weighs the rows that have all of `gap` but its cell `member`.
    fn try_one_cell(&mut self, part: &mut Part, gap: &Gap, member: usize, choice: &mut Choice) {
        let (parameter, value) = gap.cells[member];
        self.related.clear();
        let (gaps, mut index, mut most_gain) = (&self.tally.gaps[..], 0, 0);
        while index < gaps.len() {
            let (other, mut cell) = (&gaps[index], 0);
            while cell < other.len {
                if other.cells[cell].0 == parameter && other.cells[cell].1 == value {
                    self.related.push(index);
                    most_gain += other.weight;
                }
                cell += 1;
            }
            index += 1;
        }
        self.tally.work += (gaps.len() + self.tally.row_sets.words) as u64;
        let (mut word, row_work) = (0, self.related.len() as u64);
        while word < self.tally.row_sets.words {
            let row_sets = &self.tally.row_sets;
            let (mut rows, mut cell) = (u64::MAX, 0);
            while cell < gap.len {
                if cell != member {
                    rows &= row_sets.word(gap.cells[cell].0, gap.cells[cell].1, word);
                }
                cell += 1;
            }
            while rows != 0 {
                let row = pop_row(&mut rows, word);
                let cell = row * self.width + parameter;
                let age = self.frozen_until[cell];
                if age > self.step {
                    continue;
                }
                self.tally.work += row_work;
                // Most rows lose more than they could gain.
                if most_gain - self.tally.loss[cell] < choice.score {
                    continue;
                }
                let (related, gaps, cells) =
                    (&self.related[..], &self.tally.gaps[..], &mut *self.tally.rows[row]);
                let before = cells[parameter];
                cells[parameter] = value;
                let (mut score, mut index) = (-self.tally.loss[cell], 0);
                while index < related.len() {
                    score += gaps[related[index]].weight_if_in(cells);
                    index += 1;
                }
                cells[parameter] = before;
                if score > choice.score || (score == choice.score && age < choice.age) {
                    if part.checker.solver.accepts_change(cells, parameter, value) {
                        *choice = Choice { score, row, cell: Some((parameter, value)), age };
                    } else {
                        self.try_several_cells(part, gap, row, choice);
                    }
                }
            }
            word += 1;
        }
    }

    /// Weighs the row in which writing all of `gap` loses least.
    fn try_any_row(&mut self, part: &mut Part, gap: &Gap, choice: &mut Choice) {
        let (width, mut cheapest) = (self.width, (i64::MAX, u64::MAX, FREE));
        'rows: for &row in &self.alive {
            let (mut loss, mut age, mut member, mut differing) = (0, 0, 0, 0);
            while member < gap.len {
                let (parameter, value) = gap.cells[member];
                if self.tally.rows[row][parameter] != value {
                    let cell = row * width + parameter;
                    if self.frozen_until[cell] > self.step {
                        continue 'rows;
                    }
                    loss += self.tally.loss[cell];
                    age += self.frozen_until[cell];
                    differing += 1;
                }
                member += 1;
            }
            if (differing > 1 || gap.len == 1)
                && (loss < cheapest.0 || loss == cheapest.0 && age < cheapest.1)
            {
                cheapest = (loss, age, row);
            }
        }
        self.tally.work += self.alive.len() as u64;
        if cheapest.2 != FREE {
            self.try_several_cells(part, gap, cheapest.2, choice);
        }
    }

    /// Weighs writing `gap` into `row`, with whatever other changes the rules then demand.
    fn try_several_cells(&mut self, part: &mut Part, gap: &Gap, row: usize, choice: &mut Choice) {
        let fixed = part.includes.get(row).map_or(&[][..], |include| include);
        let (solver, cells) = (&mut part.checker.solver, &mut *self.tally.rows[row]);

        if !solver.try_change(fixed, cells, &gap.cells[..gap.len]) {
            return;
        }
        let (mut score, mut age) = (0, 0);
        for &(parameter, _) in &solver.changed {
            score -= self.tally.loss[row * self.width + parameter];
            age = age.max(self.frozen_until[row * self.width + parameter]);
        }
        for gap in &self.tally.gaps {
            score += gap.weight_if_in(cells);
        }
        solver.revert(cells);
        self.tally.work += 20 + self.tally.gaps.len() as u64;
        if age <= self.step && score > choice.score {
            *choice = Choice { score, row, cell: None, age };
        }
    }
}
