//! A first plan, made one row at a time. It learns which pairs the rules forbid as it goes.

use super::bits::{Sets, count, have_common, insert, insert_all, members_in, remove_all};
use super::values::Values;
use crate::generate::draft::{cells_of, check_first_plan};
use crate::generate::job::Job;
use crate::generate::part::Part;
use crate::model::FREE;
use crate::model::condition::contains;
use crate::{Error, Progress, Row};

/// How many partners a value tries in a row that has none for it yet.
const TRIES: usize = 2;

struct Builder {
    values: Values,
    /// For each paired value, the partners that it has not met.
    unmet: Sets,
    /// For each value, how many those are, and one more while it is wanted and in no row.
    left: Vec<usize>,
    is_missing: Vec<bool>,
    /// The cells of the new row that are settled, and a whole row that has them.
    settled: Row,
    witness: Row,
    /// The paired values that are settled, and those that they exclude.
    present: Vec<u64>,
    blocked: Vec<u64>,
}

/// A complete plan. Each row takes what values it can, first those with most partners left to meet.
pub(crate) fn first_plan(part: &mut Part, job: &mut Job<'_>) -> Result<Vec<Row>, Error> {
    let values = Values::new(part);
    let mut builder = Builder {
        unmet: values.partners(part),
        left: vec![1; values.cells.len()],
        is_missing: values.wanted(part),
        settled: Row::new(),
        witness: part.checker.sample.clone(),
        present: values.none(),
        blocked: values.none(),
        values,
    };
    builder.strike_out(&builder.values.none());
    let total = builder.left.iter().filter(|&&left| left > 0).count();
    let mut rows = Vec::new();
    loop {
        let mut order: Vec<usize> = (0..builder.left.len()).collect();
        order.retain(|&value| builder.left[value] > 0);
        (job.report)(Progress::Building { done: total - order.len(), total });
        job.random.shuffle(&mut order);
        order.sort_by_key(|&value| std::cmp::Reverse(builder.left[value]));
        if !builder.make_row(part, rows.len(), &order)? {
            return Ok(rows);
        }
        rows.push(builder.witness.clone());
        check_first_plan(rows.len(), job.max_rows)?;
        builder.note_row();
    }
}

impl Builder {
    /// Settles the values in `order` that meet a new partner. False if there was nothing to add.
    fn make_row(&mut self, part: &mut Part, index: usize, order: &[usize]) -> Result<bool, Error> {
        self.settled = part.model.partial_row(&[]);
        self.present.fill(0);
        self.blocked.fill(0);
        let mut is_begun = index < part.includes.len();
        if let Some(include) = part.includes.get(index) {
            let cells = cells_of(include);
            part.checker.solver.change(&mut self.witness, &cells)?;
            self.settle(&cells);
        }
        for &value in order {
            if is_begun {
                self.offer(part, value);
            } else {
                is_begun = self.begin(part, value)?;
            }
        }
        Ok(is_begun)
    }

    /// Starts the row with `value` and a new partner, or proves that it has none.
    fn begin(&mut self, part: &mut Part, value: usize) -> Result<bool, Error> {
        while let Some(partner) = self.next_partner(value) {
            let cells = [self.values.cells[value], self.values.cells[partner]];
            if part.checker.solver.change(&mut self.witness, &cells)? {
                self.settle(&cells);
                return Ok(true);
            }
            self.values.exclude(value, partner);
        }
        let cells = [self.values.cells[value]];
        let is_begun =
            self.is_missing[value] && part.checker.solver.change(&mut self.witness, &cells)?;
        if is_begun {
            self.settle(&cells);
        }
        Ok(is_begun)
    }

    fn offer(&mut self, part: &mut Part, value: usize) {
        if self.settled[self.values.cells[value].0] != FREE || contains(&self.blocked, value) {
            return;
        }
        if value >= self.values.paired
            || self.is_missing[value]
            || have_common(&self.unmet[value], &self.present)
        {
            self.try_settle(part, &[value]);
            return;
        }
        for _ in 0..TRIES {
            let Some(partner) = self.next_partner(value) else { return };
            if self.try_settle(part, &[value, partner]) {
                return;
            }
        }
    }

    /// An unmet partner of `value` that is not known to be out of the row's reach.
    fn next_partner(&self, value: usize) -> Option<usize> {
        let words = if value < self.values.paired { self.unmet.words } else { 0 };
        (0..words).find_map(|word| {
            let barred = self.blocked[word] | self.values.excluded[value][word];
            members_in(self.unmet[value][word] & !barred, word).next()
        })
    }

    fn try_settle(&mut self, part: &mut Part, values: &[usize]) -> bool {
        let cells: Vec<_> = values.iter().map(|&value| self.values.cells[value]).collect();
        if part.checker.solver.try_change(&self.settled, &mut self.witness, &cells) {
            self.settle(&cells);
            return true;
        }
        // A refusal that rests on two values holds in every row.
        let mut culprits = Vec::new();
        for parameter in part.checker.solver.blamed() {
            let asked = cells.iter().find(|cell| cell.0 == parameter);
            let value = asked.map_or(self.settled[parameter], |cell| cell.1);
            if value != FREE {
                culprits.push(self.values.number(parameter, value));
            }
        }
        if let [a, b] = culprits[..] {
            self.values.exclude(a, b);
            for value in [a, b] {
                if contains(&self.present, value) {
                    insert_all(&mut self.blocked, &self.values.excluded[value]);
                }
            }
        }
        // One that rests on one new value holds in the rest of this row.
        culprits.retain(|culprit| values.contains(culprit));
        if let [value] = culprits[..]
            && value < self.values.paired
        {
            insert(&mut self.blocked, value);
        }
        false
    }

    fn settle(&mut self, cells: &[(usize, usize)]) {
        for &(parameter, value) in cells {
            self.settled[parameter] = value;
            let value = self.values.number(parameter, value);
            if value < self.values.paired {
                insert(&mut self.present, value);
                insert_all(&mut self.blocked, &self.values.excluded[value]);
            }
        }
    }

    fn note_row(&mut self) {
        for (parameter, &value) in self.witness.iter().enumerate() {
            self.is_missing[self.values.number(parameter, value)] = false;
        }
        self.strike_out(&self.values.of_row(&self.witness));
    }

    /// Forgets the pairs in `row` and those that have been found impossible.
    fn strike_out(&mut self, row: &[u64]) {
        for value in 0..self.left.len() {
            if self.left[value] == 0 {
                continue;
            }
            self.left[value] = usize::from(self.is_missing[value]);
            if value < self.values.paired {
                let unmet = &mut self.unmet[value];
                if contains(row, value) {
                    remove_all(unmet, row);
                }
                remove_all(unmet, &self.values.excluded[value]);
                self.left[value] += count(unmet);
            }
        }
    }
}
