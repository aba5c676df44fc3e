//! One row at a time over slots, after Jacek Czerwonka's account of PICT.
//!
//! Unlike PICT it never lists what the rules forbid: it asks the checker as each cell is set.

use crate::collect::IteratorExt;
use crate::coverage::table::{HEADER, SlotTable};
use crate::generate::draft::{Draft, cells_of};
use crate::generate::job::Job;
use crate::generate::part::Part;
use crate::model::FREE;
use crate::random::Random;
use crate::{Combination, Error, Progress, Row};

pub(super) fn plan(part: &mut Part, job: &mut Job<'_>) -> Result<Vec<Row>, Error> {
    let mut slots = Slots::new(part)?;
    let mut draft = Draft::new(part, job.max_rows)?;
    let total = slots.open_in_all;
    let mut index = 0;
    while index < draft.rows.len() || slots.open_in_all > 0 {
        (job.report)(Progress::Building { done: total - slots.open_in_all, total });
        if index == draft.rows.len() {
            draft.push(part, &slots.opening(&mut job.random))?;
        }
        slots.finish_row(part, &mut draft, index, &mut job.random);
        index += 1;
    }
    Ok(draft.fill(part))
}

struct Slots {
    table: SlotTable,
    by_parameter: Vec<SlotTable>,
    /// Whether each slot is feasible and not yet covered. The one past the last never is.
    is_open: Box<[bool]>,
    open_in_set: Box<[usize]>,
    open_in_all: usize,
    /// For each parameter and value, the open slots that it would close in the current row.
    gains: Box<[Box<[usize]>]>,
    /// For each parameter and value, the open slots that have it. It settles ties between gains.
    needs: Box<[Box<[usize]>]>,
    found: Box<[u32]>,
}

impl Slots {
    fn new(part: &mut Part) -> Result<Self, Error> {
        let table = SlotTable::new(&part.sizes, &part.demands);
        let gains: Box<[Box<[usize]>]> =
            part.sizes.iter().map(|&size| vec![0; size].into()).collect();
        let mut slots = Self {
            by_parameter: table.by_parameter(part.sizes.len()),
            is_open: vec![false; table.slots + 1].into(),
            open_in_set: vec![0; table.sets].into(),
            open_in_all: 0,
            needs: gains.clone(),
            gains,
            found: table.buffer(),
            table,
        };
        let mut cells = Combination::new();
        for set in 0..slots.table.sets {
            for slot in slots.table.slots_of(set) {
                slots.table.decode(set, slot, &mut cells);
                // Each single value of a part is feasible.
                let constrained =
                    cells.iter().filter(|cell| part.checker.solver.constrained[cell.0]);
                if part.model.exists(&cells)
                    && (constrained.count() < 2 || part.checker.admits(&cells)?)
                {
                    slots.is_open[slot] = true;
                    slots.open_in_set[set] += 1;
                    slots.open_in_all += 1;
                    cells.iter().for_each(|&(parameter, value)| slots.needs[parameter][value] += 1);
                }
            }
        }
        Ok(slots)
    }

    /// An open slot of the set that has the most left.
    fn opening(&self, random: &mut Random) -> Combination {
        let set = (0..self.table.sets).rev().max_by_key(|&set| self.open_in_set[set]).unwrap_or(0);
        let all = self.table.slots_of(set);
        let middle = all.start + random.below(all.len());
        let mut cells = Combination::new();
        if let Some(slot) =
            (middle..all.end).chain(all.start..middle).find(|&slot| self.is_open[slot])
        {
            self.table.decode(set, slot, &mut cells);
        }
        cells
    }

    /// Adds to a row the cell that covers most, again and again, and closes what the row covers.
    fn finish_row(
        &mut self,
        part: &mut Part,
        draft: &mut Draft,
        index: usize,
        random: &mut Random,
    ) {
        self.gains.iter_mut().for_each(|gains| gains.fill(0));
        // The cells that `gains` knows of.
        let mut known = vec![FREE; part.sizes.len()];
        let mut next_set = 0;
        loop {
            for (parameter, value) in cells_of(&draft.rows[index]) {
                if known[parameter] == FREE {
                    known[parameter] = value;
                    self.add_gains(&known, parameter);
                }
            }
            if let Some((parameter, value)) = self.best_cell(&known, random) {
                self.gains[parameter][value] = 0;
                draft.assign(part, index, &[(parameter, value)]);
            } else if !self.add_any_slot(part, draft, index, &mut next_set) {
                break;
            }
        }
        self.table.locate(&known, &mut self.found);
        let mut cells = Combination::new();
        for (set, &slot) in self.found.iter().enumerate() {
            if std::mem::take(&mut self.is_open[slot as usize]) {
                self.open_in_set[set] -= 1;
                self.open_in_all -= 1;
                self.table.cells(set, &known, &mut cells);
                cells.iter().for_each(|&(parameter, value)| self.needs[parameter][value] -= 1);
            }
        }
    }

    /// Counts the sets of `parameter`, just set in `row`, that now lack a single cell.
    fn add_gains(&mut self, row: &[usize], parameter: usize) {
        let view = &self.by_parameter[parameter];
        for record in view.records.chunks_exact(view.record_len()) {
            let (mut slot, mut lacking, mut free, mut stride) = (record[0] as usize, 0, 0, 0);
            let mut at = HEADER;
            while at < record.len() && record[at + 1] != 0 {
                match row[record[at] as usize] {
                    FREE => {
                        (lacking, free, stride) =
                            (lacking + 1, record[at] as usize, record[at + 1] as usize)
                    }
                    value => slot += value * record[at + 1] as usize,
                }
                at += 2;
            }
            let (gains, mut value) = (&mut *self.gains[free], 0);
            while lacking == 1 && value < gains.len() {
                gains[value] += self.is_open[slot + value * stride] as usize;
                value += 1;
            }
        }
    }

    fn best_cell(&self, row: &[usize], random: &mut Random) -> Option<(usize, usize)> {
        let (mut best, mut cell) = ((0, usize::MAX), None);
        let first = random.below(row.len());
        for parameter in
            (first..row.len()).chain(0..first).filter(|&parameter| row[parameter] == FREE)
        {
            let (gains, needs, mut value) = (&*self.gains[parameter], &*self.needs[parameter], 0);
            while value < gains.len() {
                if gains[value] > best.0 || gains[value] == best.0 && needs[value] > best.1 {
                    (best, cell) = ((gains[value], needs[value]), Some((parameter, value)));
                }
                value += 1;
            }
        }
        cell
    }

    /// When no single cell helps, adds a whole open slot that agrees with the row. Sets before
    /// `next_set` were found to have none, and a row that fills up cannot change that.
    fn add_any_slot(
        &self,
        part: &mut Part,
        draft: &mut Draft,
        index: usize,
        next_set: &mut usize,
    ) -> bool {
        let mut cells = Combination::new();
        while *next_set < self.table.sets {
            let set = *next_set;
            *next_set += 1;
            if self.open_in_set[set] == 0 {
                continue;
            }
            self.table.cells(set, &draft.rows[index], &mut cells);
            // Where one cell of several is free, the gains have spoken.
            if cells.iter().count_where(|cell| cell.1 == FREE) < cells.len().min(2) {
                continue;
            }
            for slot in self.table.slots_of(set).filter(|&slot| self.is_open[slot]) {
                self.table.decode(set, slot, &mut cells);
                let row = &draft.rows[index];
                if cells.iter().all(|&(p, v)| row[p] == FREE || row[p] == v)
                    && draft.assign(part, index, &cells)
                {
                    return true;
                }
            }
        }
        false
    }
}
