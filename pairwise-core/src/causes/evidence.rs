//! Which combinations of values the failed rows of a formula still lack, and rows that have them.

use super::formula::{Clause, Formula};
use super::space::Space;
use super::table::{OutcomeTable, RowSet};
use crate::collect::{IteratorExt, VecExt};
use crate::model::FREE;
use crate::subsets::advance;
use crate::{Checker, Combination, Model, Row};

/// The most combinations of a formula's own parameters that are gone through.
const MAX_OWN_COMBINATIONS: usize = 20_000;
/// The most combinations of more than two other parameters that are gone through.
const MAX_OTHER_COMBINATIONS: f64 = 150_000.0;
/// How many missing combinations are offered a place in each new row.
const PACKING_WINDOW: usize = 96;

/// The combinations of a formula's own parameters, within the sets of values that it asks for.
pub(super) struct OwnCombinations {
    /// A row for each allowed one that no run has passed or failed.
    pub(super) missing: Vec<Row>,
    /// Whether the formula has one of those.
    pub(super) claims_unseen: bool,
}

/// `None` when there are too many to go through. It stops early once more than `limit` are missing
/// and the formula has one of those.
pub(super) fn own_combinations(
    table: &OutcomeTable<'_>,
    space: &mut Space<'_>,
    formula: &Formula,
    limit: usize,
) -> Option<OwnCombinations> {
    let parameters = formula.parameters();
    let values = parameters.iter().map_to_vec(|&p| space.values(formula, p));
    let sizes = values.iter().map_to_vec(Vec::len);
    sizes
        .iter()
        .try_fold(1, |all, size| Some(all * size).filter(|&all| all <= MAX_OWN_COMBINATIONS))?;
    let mut sets = formula.all.clone();
    sets.keep_where(|clause| matches!(clause, Clause::In(..)));
    let mut decided = table.failed();
    decided.add(&table.passed());
    let mut seen = OutcomeTable::new(table.model);
    let key = |row: &[usize]| {
        let mut key = vec![0; row.len()];
        parameters.iter().for_each(|&p| key[p] = row[p]);
        key
    };
    let rows = table.covered(&decided, &Formula::of_clauses(sets)).list();
    table.for_each_group(rows, &parameters, &mut |group| {
        seen.index_of(key(&table.rows[group[0]]));
    });
    let (count, mut digits, mut fixed) =
        (seen.rows.len(), vec![0; sizes.len()], table.model.partial_row(&[]));
    let mut own = OwnCombinations { missing: Vec::new(), claims_unseen: false };
    loop {
        (0..digits.len()).for_each(|place| fixed[parameters[place]] = values[place][digits[place]]);
        if seen.index_of(key(&fixed)) >= count
            && let Some(row) = space.draw(&fixed)
        {
            own.claims_unseen = own.claims_unseen || formula.contains(&row);
            own.missing.push(row);
        }
        if own.missing.len() > limit && own.claims_unseen {
            return Some(own);
        }
        if !advance(&mut digits, &sizes) {
            return Some(own);
        }
    }
}

/// The rows that a formula covers, as a model of their own.
pub(super) struct Region {
    checker: Checker,
    /// The parameters that the formula does not name.
    others: Vec<usize>,
    /// The values that each of those can have here.
    values: Vec<Vec<usize>>,
}

impl Region {
    /// `None` if the rules are too hard. `rows` are some of the region's.
    pub(super) fn new(
        table: &OutcomeTable<'_>,
        space: &Space<'_>,
        formula: &Formula,
        rows: &RowSet,
    ) -> Option<Self> {
        let mut model = Model { includes: Vec::new(), ..table.model.clone() };
        model.rules.push(formula.condition());
        if let Some(p) = formula.invalid_parameter(&model) {
            model.parameters[p].iter_mut().for_each(|value| value.invalid = false);
        }
        let mut checker = Checker::new(&model).ok()?;
        let (own, mut others, mut values) = (formula.parameters(), Vec::new(), Vec::new());
        for p in (0..model.parameters.len()).filter(|p| !own.contains(p)) {
            let (seen, mut possible) = (table.values_in(rows, p), space.valid[p].to_vec());
            possible.keep_where(|&v| {
                seen.binary_search(&v).is_ok() || checker.admits(&[(p, v)]).unwrap_or(true)
            });
            others.push(p);
            values.push(possible);
        }
        Some(Self { checker, others, values })
    }

    /// The values that the rules force here, of parameters that have a choice elsewhere.
    pub(super) fn tied(&self, space: &Space<'_>) -> Combination {
        let is_tied = |&i: &usize| {
            let (p, values) = (self.others[i], &self.values[i]);
            values.len() == 1 && space.valid[p].len() > 1 && values[0] < space.model.present(p)
        };
        (0..self.others.len()).filter(is_tied).map_to_vec(|i| (self.others[i], self.values[i][0]))
    }

    /// Whether the combinations of so many other parameters exist, and are few enough to go through.
    pub(super) fn can_reach(&self, strength: usize) -> bool {
        let mut counts = vec![0.0; strength + 1];
        counts[0] = 1.0;
        for values in self.values.iter().filter(|values| values.len() > 1) {
            (0..strength)
                .rev()
                .for_each(|size| counts[size + 1] += counts[size] * values.len() as f64);
        }
        strength == 2 || (counts[strength] > 0.0 && counts[strength] <= MAX_OTHER_COMBINATIONS)
    }

    /// The allowed combinations of `strength` other values that none of `rows` has, or the first
    /// `limit` of them and a few more.
    pub(super) fn missing(
        &mut self,
        table: &OutcomeTable<'_>,
        rows: &RowSet,
        strength: usize,
        limit: usize,
    ) -> Vec<Combination> {
        // A table of these rows alone has dense columns, in which a combination is soon found.
        let mut dense = OutcomeTable::new(table.model);
        rows.list().iter().for_each(|&row| _ = dense.index_of(table.rows[row].clone()));
        let mut missing = Vec::new();
        let rows = dense.by_outcome(&|_| true);
        let varying = self.values.iter().count_where(|values| values.len() > 1);
        self.extend(
            &dense,
            &rows,
            &mut Vec::new(),
            (0, strength.min(varying)),
            limit,
            &mut missing,
        );
        missing
    }

    /// Goes through the ways to add `count` values to `cells`, of other parameters from `start` on.
    fn extend(
        &mut self,
        table: &OutcomeTable<'_>,
        rows: &RowSet,
        cells: &mut Combination,
        (start, count): (usize, usize),
        limit: usize,
        missing: &mut Vec<Combination>,
    ) {
        for position in start..self.others.len() {
            let (p, size) = (self.others[position], self.values[position].len());
            if count == 0 || size == 1 || missing.len() > limit {
                continue;
            }
            let (columns, mut index) = (&table.columns[p], 0);
            while index < size {
                let value = self.values[position][index];
                index += 1;
                let is_held = rows.meets(&columns[value]);
                if is_held && count == 1 || table.model.parameters[p][value].absent {
                    continue;
                }
                cells.push((p, value));
                if is_held || self.checker.admits(cells).unwrap_or(true) {
                    match count {
                        1 => missing.push(cells.clone()),
                        // The values that would complete it may all be absent.
                        _ if !is_held && table.model.has_optional() => missing.push(cells.clone()),
                        _ => self.extend(
                            table,
                            &rows.and(&columns[value]),
                            cells,
                            (position + 1, count - 1),
                            limit,
                            missing,
                        ),
                    }
                }
                cells.pop();
            }
        }
    }

    /// Up to `limit` of the region's rows, which between them have many of the `missing` combinations.
    pub(super) fn rows_with(
        &mut self,
        space: &mut Space<'_>,
        missing: &[Combination],
        limit: usize,
    ) -> Vec<Row> {
        let mut order = (0..missing.len()).collect_vec();
        space.random.shuffle(&mut order);
        let mut rows = Vec::new();
        while rows.len() < limit
            && let Some(first) = order.pop()
        {
            let mut fixed = space.model.partial_row(&missing[first]);
            let mut row = (0..fixed.len())
                .map_to_vec(|p| space.valid[p][space.random.below(space.valid[p].len())]);
            if !matches!(self.checker.solver.solve(&fixed, &mut row), Ok(true)) {
                continue;
            }
            for position in (order.len().saturating_sub(PACKING_WINDOW)..order.len()).rev() {
                let cells = &missing[order[position]];
                if cells.iter().all(|&(p, value)| fixed[p] == FREE || fixed[p] == value)
                    && self.checker.solver.try_change(&fixed, &mut row, cells)
                {
                    cells.iter().for_each(|&(p, value)| fixed[p] = value);
                    order.swap_remove(position);
                }
            }
            rows.push(row);
        }
        rows
    }
}
