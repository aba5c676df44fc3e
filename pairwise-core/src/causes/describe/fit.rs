//! One short formula for rows that no single block can tell apart: a block with relations or
//! exceptions.

use super::blocks::Split;
use super::length;
use crate::causes::formula::{Clause, Formula};
use crate::causes::relation::{Arithmetic, Operand, Order, Relation};
use crate::causes::table::RowSet;
use crate::collect::{IteratorExt, VecExt};

const MAX_RELATIONS: usize = 2;
const MAX_EXCEPTIONS: usize = 3;
/// How many of the likeliest parameters are compared, and how many of those take part in arithmetic.
const MAX_COMPARED: usize = 6;
const MAX_CALCULATED: usize = 4;
/// Relations are tried on this many rows of each kind, and only the best on all rows.
const SAMPLE: usize = 24;

impl Split<'_> {
    pub(super) fn length(&self, formula: &Formula) -> usize {
        length::of_formula(self.table.model, self.scales, formula)
    }

    /// The shortest formula found that has every wanted row and no barred one. `parameters` are
    /// those that seem to matter, the likeliest first.
    pub(super) fn fit(&self, parameters: &[usize], may_except: bool) -> Option<Formula> {
        let mut hull = Formula::default();
        for &p in parameters {
            let values = self.table.values_in(&self.wanted, p);
            if !values.contains(&self.table.model.present(p)) {
                hull.narrow(p, &values);
            }
        }
        let mut strays = self.table.satisfying(&self.barred, &hull.all);
        let mut compared = parameters.to_vec();
        compared.keep_where(|&p| {
            !self.numbers[p].is_empty() && hull.values_of(p).is_some_and(|all| all.len() > 1)
        });
        compared.truncate(MAX_COMPARED);
        let (mut relations, mut best) = (Vec::new(), None::<Formula>);
        loop {
            if let Some(unless) = self.exceptions(&strays, parameters, may_except) {
                let mut formula = Formula { unless, ..Formula::of_clauses(relations.clone()) };
                let rows = self.table.contained(&self.rows(), &formula);
                let mut all = self.widen(hull.all.clone(), &rows);
                all.append(&mut formula.all);
                formula.all = all;
                if self.length(&formula)
                    < best.as_ref().map_or(length::MAX_SHORT, |best| self.length(best))
                {
                    best = Some(formula);
                }
            }
            if strays.is_empty() || relations.len() == MAX_RELATIONS {
                return best;
            }
            // More arithmetic than one step would fit small tables by chance.
            let calculated = if may_except && relations.is_empty() { MAX_CALCULATED } else { 0 };
            let Some(relation) = self.relation(&strays, &compared, calculated) else { return best };
            relations.push(relation);
            strays = self.table.satisfying(&strays, &relations);
        }
    }

    fn exceptions(
        &self,
        strays: &RowSet,
        parameters: &[usize],
        may_except: bool,
    ) -> Option<Vec<Vec<Clause>>> {
        if strays.is_empty() || !may_except {
            return strays.is_empty().then(Vec::new);
        }
        let opposite = self.with(strays.clone(), self.wanted.clone());
        let (blocks, open) = opposite.cover(MAX_EXCEPTIONS);
        if blocks.len() > 1
            && let Some(formula) = opposite.fit(parameters, false)
        {
            return Some(vec![formula.all]);
        }
        open.is_empty().then_some(blocks)
    }

    /// The relation that is true of every wanted row and of the fewest `strays`, if it rids us of many.
    fn relation(&self, strays: &RowSet, compared: &[usize], calculated: usize) -> Option<Clause> {
        let spread = |set: &RowSet| {
            let rows = set.list();
            rows.iter().copied().step_by(rows.len().div_ceil(SAMPLE)).collect_vec()
        };
        let (mut good, mut bad) = (spread(&self.wanted), spread(strays));
        for _ in 0..16 {
            let mut best = (bad.len() / 4, None);
            for relation in self.candidates(compared, calculated, &good, bad[0]) {
                let is_true = |&row: &usize| relation.is_true(self.numbers, &self.table.rows[row]);
                if best.0 < bad.len() && good.iter().all(is_true) {
                    let excluded = bad.iter().count_where(|row| !is_true(row));
                    if excluded > best.0 && relation.is_allowed(self.scales) {
                        best = (excluded, Some(relation));
                    }
                }
            }
            let clause = [Clause::related(best.1?, self.scales)?];
            let missed = self.wanted.without(&self.table.satisfying(&self.wanted, &clause));
            let left = self.table.satisfying(strays, &clause);
            if !missed.is_empty() {
                good = [spread(&missed), good].concat();
            } else if best.0 == bad.len() && !left.is_empty() {
                bad.append(&mut left.first(4));
            } else {
                return clause.into_iter().next();
            }
        }
        None
    }

    /// Relations to try, the simplest first. Their numbers come from the `good` rows and a `bad` one.
    fn candidates(
        &self,
        compared: &[usize],
        calculated: usize,
        good: &[usize],
        bad: usize,
    ) -> Vec<Relation> {
        let calculated = &compared[..compared.len().min(calculated)];
        let (mut simple, mut others) = (Vec::new(), Vec::new());
        for &left in compared {
            for &second in compared.iter().filter(|&&second| second != left) {
                let orders = &Order::ALL[if left < second { 0 } else { 2 }..4];
                let right = Operand::Parameter(second);
                orders
                    .iter()
                    .for_each(|&order| simple.push(Relation { left, step: None, order, right }));
                if !calculated.contains(&left) || !calculated.contains(&second) {
                    continue;
                }
                for arithmetic in Arithmetic::ALL {
                    let commutes = matches!(arithmetic, Arithmetic::Sum | Arithmetic::Product);
                    if commutes && left > second {
                        continue;
                    }
                    let base = Relation {
                        left,
                        step: Some((arithmetic, second)),
                        order: Order::Equal,
                        right,
                    };
                    let worth = |row: usize| {
                        base.left_side(self.numbers, &self.table.rows[row]).unwrap_or(0)
                    };
                    let (mut low, mut high) = (i128::MAX, i128::MIN);
                    for &row in good {
                        let worth = worth(row);
                        (low, high) = (low.min(worth), high.max(worth));
                    }
                    let mut add = |order, right| others.push(Relation { order, right, ..base });
                    add(Order::Equal, Operand::Number(low));
                    if arithmetic == Arithmetic::Remainder {
                        add(Order::Unequal, Operand::Number(0));
                        continue;
                    }
                    add(Order::AtLeast, Operand::Number(low));
                    add(Order::AtMost, Operand::Number(high));
                    add(Order::Unequal, Operand::Number(worth(bad)));
                    for &third in
                        calculated.iter().filter(|&&p| commutes && p != left && p != second)
                    {
                        Order::ALL.iter().for_each(|&order| add(order, Operand::Parameter(third)));
                    }
                }
            }
        }
        simple.append(&mut others);
        simple
    }
}
