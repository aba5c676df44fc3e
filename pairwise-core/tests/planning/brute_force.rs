//! Seeded small models, and their truth found by listing every row.

use pairwise_core::{Combination, Condition, Group, Model, Row};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeSet;

pub(crate) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound)
    }

    pub(crate) fn combination(&mut self, model: &Model, one_in: usize) -> Combination {
        let mut cells = Vec::new();
        for (parameter, size) in model.sizes().into_iter().enumerate() {
            if self.below(one_in) == 0 {
                cells.push((parameter, self.below(size)));
            }
        }
        cells
    }

    pub(crate) fn condition(&mut self, model: &Model, depth: usize) -> Condition {
        let sizes = model.sizes();
        let (a, b) = (self.below(sizes.len()), self.below(sizes.len()));
        match self.below(if depth == 0 { 4 } else { 9 }) {
            0 => Condition::is(a, self.below(sizes[a])),
            1 => !Condition::is(a, self.below(sizes[a])),
            2 => Condition::one_of(a, (0..sizes[a]).filter(|_| self.below(3) > 0)),
            3 => Condition::from_fn(model, &[a, b], |values| values[0] <= values[1]).unwrap(),
            4 => {
                Condition::all([self.condition(model, depth - 1), self.condition(model, depth - 1)])
            }
            5 => !self.condition(model, depth - 1),
            _ => {
                Condition::any([self.condition(model, depth - 1), self.condition(model, depth - 1)])
            }
        }
    }

    pub(crate) fn plain_model(&mut self) -> Model {
        let count = 1 + self.below(6);
        Model::new((0..count).map(|_| 1 + self.below(4)))
    }

    /// A model with rules, invalid values, weights and a group, each some of the time.
    pub(crate) fn model(&mut self) -> Model {
        let mut model = self.plain_model();
        model.strength = 1 + self.below(4);
        let (has_invalid, has_weights) = (self.below(3) == 0, self.below(3) == 0);
        for value in model.parameters.iter_mut().flat_map(|values| &mut values[1..]) {
            value.invalid = has_invalid && self.below(4) == 0;
            value.weight += if has_weights { self.below(8) as f64 / 2.0 } else { 0.0 };
        }
        for _ in 0..self.below(5) {
            let rule = Condition::any([self.condition(&model, 2), self.condition(&model, 1)]);
            model.rules.push(rule);
        }
        if self.below(3) == 0 {
            let parameters = self.combination(&model, 2).iter().map(|cell| cell.0).collect();
            model.groups.push(Group { parameters, strength: 2 + self.below(3) });
        }
        model
    }
}

pub(crate) fn has_cells(row: &[usize], cells: &[(usize, usize)]) -> bool {
    cells.iter().all(|&(parameter, value)| row[parameter] == value)
}

pub(crate) fn invalid_cells(model: &Model, row: &[usize]) -> Combination {
    row.iter().copied().enumerate().filter(|&(p, v)| model.parameters[p][v].invalid).collect()
}

pub(crate) fn is_allowed(model: &Model, row: &[usize]) -> bool {
    invalid_cells(model, row).len() <= 1 && model.rules.iter().all(|rule| rule.eval(row))
}

pub(crate) fn product(model: &Model) -> Vec<Row> {
    model.sizes().into_iter().fold(vec![vec![]], |rows, size| {
        rows.iter().flat_map(|row| (0..size).map(|value| [&row[..], &[value]].concat())).collect()
    })
}

pub(crate) fn allowed_rows(model: &Model) -> Vec<Row> {
    product(model).into_iter().filter(|row| is_allowed(model, row)).collect()
}

/// Whether `row` has `cells` and has no invalid value outside them.
pub(crate) fn covers(model: &Model, row: &[usize], cells: &[(usize, usize)]) -> bool {
    has_cells(row, cells) && invalid_cells(model, row).iter().all(|cell| cells.contains(cell))
}

/// The combinations that `rows` cover, of those that the model asks for.
pub(crate) fn covered(model: &Model, rows: &[Row]) -> BTreeSet<Combination> {
    let count = model.parameters.len();
    let all = Group { parameters: (0..count).collect(), strength: model.strength };
    let mut found = BTreeSet::new();
    for mask in 1..1u32 << count {
        let set: Vec<usize> = (0..count).filter(|p| mask >> p & 1 == 1).collect();
        let is_asked = |group: &Group| {
            set.len() == group.strength.min(group.parameters.len())
                && set.iter().all(|p| group.parameters.contains(p))
        };
        if model.groups.iter().chain([&all]).any(is_asked) {
            for row in rows {
                let cells: Combination = set.iter().map(|&p| (p, row[p])).collect();
                if covers(model, row, &cells) {
                    found.insert(cells);
                }
            }
        }
    }
    found
}
