//! Every row met so far, by value and by outcome. A question about all of them is a few passes
//! over bit sets, which is what keeps the search quick in an unoptimised build.

use super::formula::{Clause, Formula};
use crate::collect::{IteratorExt, VecExt};
use crate::executor::Outcome;
use crate::{Model, Row};

/// Past this many values, looking at each row is quicker than looking at each value's column.
const MANY_VALUES: usize = 24;

/// Some of a table's rows. It is only good until the table grows.
#[derive(Clone)]
pub(super) struct RowSet(pub(super) Box<[u64]>);

impl RowSet {
    pub(super) fn and(&self, other: &Self) -> Self {
        self.masked(other, 0)
    }

    pub(super) fn without(&self, other: &Self) -> Self {
        self.masked(other, !0)
    }

    fn masked(&self, other: &Self, flip: u64) -> Self {
        let (mut words, mut index) = (self.0.clone(), 0);
        while index < words.len() {
            words[index] &= other.0[index] ^ flip;
            index += 1;
        }
        Self(words)
    }

    pub(super) fn add(&mut self, other: &Self) {
        let mut index = 0;
        while index < self.0.len() {
            self.0[index] |= other.0[index];
            index += 1;
        }
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        let mut index = 0;
        while index < self.0.len() && self.0[index] & other.0[index] == 0 {
            index += 1;
        }
        index < self.0.len()
    }

    pub(super) fn count_in(&self, other: &Self) -> usize {
        let (mut count, mut index) = (0, 0);
        while index < self.0.len() {
            let word = self.0[index] & other.0[index];
            if word != 0 {
                count += word.count_ones() as usize;
            }
            index += 1;
        }
        count
    }

    pub(super) fn count(&self) -> usize {
        self.count_in(self)
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.meets(self)
    }

    pub(super) fn has(&self, row: usize) -> bool {
        self.0[row >> 6] >> (row & 63) & 1 == 1
    }

    pub(super) fn insert(&mut self, row: usize) {
        self.0[row >> 6] |= 1 << (row & 63);
    }

    /// The first `limit` rows.
    pub(super) fn first(&self, limit: usize) -> Vec<usize> {
        let (mut rows, mut index, mut left) = (Vec::new(), 0, limit);
        while index < self.0.len() && left > 0 {
            let mut word = self.0[index];
            while word != 0 && left > 0 {
                rows.push(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
                left -= 1;
            }
            index += 1;
        }
        rows
    }

    pub(super) fn list(&self) -> Vec<usize> {
        self.first(usize::MAX)
    }
}

pub(super) struct OutcomeTable<'a> {
    pub(super) model: &'a Model,
    pub(super) rows: Vec<Row>,
    /// What each row is believed to do, if it has run.
    pub(super) outcomes: Vec<Option<Outcome>>,
    /// For each parameter and value, the rows that have it. These sets have room to spare.
    pub(super) columns: Box<[Box<[RowSet]>]>,
    pub(super) parameters: Vec<usize>,
    /// A hash table of the rows. It is at most half full.
    slots: Box<[usize]>,
}

impl<'a> OutcomeTable<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let column = |size: usize| vec![RowSet(Box::new([0])); size].into();
        let columns = model.sizes().into_iter().map_to_vec(column).into();
        let parameters = (0..model.parameters.len()).collect_vec();
        Self {
            model,
            rows: vec![],
            outcomes: vec![],
            columns,
            parameters,
            slots: vec![0; 128].into(),
        }
    }

    /// The index of `row`, which is added if it is new.
    pub(super) fn index_of(&mut self, row: Row) -> usize {
        let (index, cells) = (self.rows.len(), &row[..]);
        if index * 2 == self.slots.len() {
            self.slots = vec![0; index * 8].into();
            for index in 0..index {
                self.slots[self.slot_of(&self.rows[index])] = index + 1;
            }
            for column in self.columns.iter_mut().flatten() {
                let mut words = column.0.to_vec();
                words.resize(index / 16, 0);
                column.0 = words.into();
            }
        }
        let slot = self.slot_of(cells);
        if self.slots[slot] == 0 {
            self.slots[slot] = index + 1;
            let mut p = 0;
            while p < cells.len() {
                self.columns[p][cells[p]].0[index >> 6] |= 1 << (index & 63);
                p += 1;
            }
            self.rows.push(row);
            self.outcomes.push(None);
        }
        self.slots[slot] - 1
    }

    fn slot_of(&self, row: &[usize]) -> usize {
        slot_of(&self.slots, row, &self.parameters, &|index| &self.rows[index])
    }

    pub(super) fn none(&self) -> RowSet {
        RowSet(vec![0; self.rows.len().div_ceil(64)].into())
    }

    /// The rows whose outcome is `wanted`.
    pub(super) fn by_outcome(&self, wanted: &dyn Fn(Option<Outcome>) -> bool) -> RowSet {
        let (mut set, outcomes, mut row) = (self.none(), &self.outcomes[..], 0);
        while row < outcomes.len() {
            set.0[row >> 6] |= (wanted(outcomes[row]) as u64) << (row & 63);
            row += 1;
        }
        set
    }

    pub(super) fn passed(&self) -> RowSet {
        self.by_outcome(&|outcome| matches!(outcome, Some(Outcome::Passed)))
    }

    pub(super) fn failed(&self) -> RowSet {
        self.failed_within(0, usize::MAX)
    }

    pub(super) fn failed_with(&self, failure: usize) -> RowSet {
        self.failed_within(failure, failure)
    }

    fn failed_within(&self, first: usize, last: usize) -> RowSet {
        let (mut set, outcomes, mut row) = (self.none(), &self.outcomes[..], 0);
        while row < outcomes.len() {
            if matches!(outcomes[row], Some(Outcome::Failed(f)) if first <= f && f <= last) {
                set.0[row >> 6] |= 1 << (row & 63);
            }
            row += 1;
        }
        set
    }

    /// The values of a parameter that some of `rows` have.
    pub(super) fn values_in(&self, rows: &RowSet, parameter: usize) -> Vec<usize> {
        let columns = &self.columns[parameter];
        let mut values = (0..columns.len()).collect_vec();
        if columns.len() > MANY_VALUES {
            let mut is_seen = vec![false; columns.len()];
            rows.list().iter().for_each(|&row| is_seen[self.rows[row][parameter]] = true);
            values.keep_where(|&value| is_seen[value]);
        } else {
            values.keep_where(|&value| rows.meets(&columns[value]));
        }
        values
    }

    /// Visits each group of `rows` that agree on the parameters.
    pub(super) fn for_each_group(
        &self,
        rows: Vec<usize>,
        parameters: &[usize],
        visit: &mut dyn FnMut(&[usize]),
    ) {
        let (mut slots, mut groups) =
            (vec![0; (rows.len() * 2).next_power_of_two()], Vec::<Vec<usize>>::new());
        for row in rows {
            let slot =
                slot_of(&slots, &self.rows[row], parameters, &|group| &self.rows[groups[group][0]]);
            if slots[slot] == 0 {
                groups.push(Vec::new());
                slots[slot] = groups.len();
            }
            groups[slots[slot] - 1].push(row);
        }
        groups.iter().for_each(|group| visit(group));
    }

    /// Those of `rows` of which each clause is true.
    pub(super) fn satisfying(&self, rows: &RowSet, clauses: &[Clause]) -> RowSet {
        let mut rows = rows.clone();
        for clause in clauses {
            let mut kept = self.none();
            match clause {
                Clause::In(p, values) if values.len() == 1 => {
                    kept = rows.and(&self.columns[*p][values[0]])
                }
                Clause::In(p, values) if values.len() <= MANY_VALUES => {
                    values.iter().for_each(|&value| kept.add(&self.columns[*p][value]));
                    kept = kept.and(&rows);
                }
                _ => {
                    for row in rows.list() {
                        if clause.is_true(&self.rows[row]) {
                            kept.insert(row);
                        }
                    }
                }
            }
            rows = kept;
        }
        rows
    }

    /// Those of `rows` that the formula contains.
    pub(super) fn contained(&self, rows: &RowSet, formula: &Formula) -> RowSet {
        let mut rows = self.satisfying(rows, &formula.all);
        for exception in &formula.unless {
            rows = rows.without(&self.satisfying(&rows, exception));
        }
        if formula.either.is_empty() {
            return rows;
        }
        let mut kept = self.none();
        formula.either.iter().for_each(|branch| kept.add(&self.satisfying(&rows, branch)));
        kept
    }

    /// Those of `rows` whose invalid value is of this parameter, or that have none.
    pub(super) fn with_invalid(&self, rows: &RowSet, parameter: Option<usize>) -> RowSet {
        let mut invalid = self.none();
        for (p, values) in self.model.parameters.iter().enumerate() {
            for (value, column) in values.iter().zip(&self.columns[p]) {
                if value.invalid && parameter.is_none_or(|parameter| parameter == p) {
                    invalid.add(column);
                }
            }
        }
        if parameter.is_some() { rows.and(&invalid) } else { rows.without(&invalid) }
    }

    /// Those of `rows` that the formula covers.
    pub(super) fn covered(&self, rows: &RowSet, formula: &Formula) -> RowSet {
        self.contained(&self.with_invalid(rows, formula.invalid_parameter(self.model)), formula)
    }
}

/// Where a hash table has the entry that agrees with `row` on the parameters, or room for it. A slot
/// holds an entry's number plus one.
fn slot_of<'a>(
    slots: &[usize],
    row: &[usize],
    parameters: &[usize],
    entry: &dyn Fn(usize) -> &'a [usize],
) -> usize {
    let (mut hash, mut position) = (0, 0);
    while position < parameters.len() {
        hash = (hash * 0x9e37_79b1 + row[parameters[position]] as u64 + 1) % 0xffff_fffb;
        position += 1;
    }
    let mut slot = ((hash * 0x9e37_79b1) >> 20) as usize & (slots.len() - 1);
    while slots[slot] != 0 {
        let (other, mut same) = (entry(slots[slot] - 1), 0);
        while same < parameters.len() && other[parameters[same]] == row[parameters[same]] {
            same += 1;
        }
        if same == parameters.len() {
            break;
        }
        slot = (slot + 1) & (slots.len() - 1);
    }
    slot
}
