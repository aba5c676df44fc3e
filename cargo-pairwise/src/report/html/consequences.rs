//! Follows rules from some values to a contradiction. This is far cheaper than the solver, and is
//! enough for rules that form chains, as those of Cargo features do.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pairwise_core::{Condition, Model, Shape};

pub(super) struct Consequences<'a> {
    model: &'a Model,
    /// The rules that name each parameter.
    naming: Vec<Vec<usize>>,
    /// For each rule, the parameter of each of its comparisons.
    named: Vec<Vec<usize>>,
    /// How many more comparisons may be read.
    budget: usize,
}

/// The values that are left of each parameter that has lost some.
type Left = BTreeMap<usize, Vec<usize>>;

impl<'a> Consequences<'a> {
    pub(super) fn new(model: &'a Model, budget: usize) -> Self {
        let named: Vec<Vec<usize>> = model.rules.iter().map(parameters).collect();
        let mut naming = vec![Vec::new(); model.parameters.len()];
        for (rule, parameters) in named.iter().enumerate() {
            BTreeSet::from_iter(parameters).into_iter().for_each(|&p| naming[p].push(rule));
        }
        Self { model, naming, named, budget }
    }

    /// How many comparisons the rules have in all.
    pub(super) fn size(&self) -> usize {
        self.named.iter().map(Vec::len).sum()
    }

    /// Rules that together forbid `cells`, if they can be found this way: one, if it does so outright.
    pub(super) fn forbidding(&mut self, cells: &[(usize, usize)]) -> Option<Vec<usize>> {
        let mut left: Left = cells.iter().map(|&(p, value)| (p, vec![value])).collect();
        let mut near = cells.iter().flat_map(|&(parameter, _)| &self.naming[parameter]);
        if let Some(&rule) = near.find(|&&rule| is_broken(&self.model.rules[rule], &left)) {
            return Some(vec![rule]);
        }
        // Each parameter that lost values, and the rule that took them, in order.
        let mut steps = Vec::new();
        let mut changed: VecDeque<usize> = left.keys().copied().collect();
        while let Some(parameter) = changed.pop_front() {
            for &rule in &self.naming[parameter] {
                self.budget = self.budget.checked_sub(self.named[rule].len())?;
                if is_broken(&self.model.rules[rule], &left) {
                    return Some(self.leading_to(rule, &steps));
                }
                self.enforce(&self.model.rules[rule], &mut left, &mut |narrowed| {
                    steps.push((narrowed, rule));
                    changed.push_back(narrowed);
                });
            }
        }
        None
    }

    /// Takes away the values that a rule leaves no room for.
    fn enforce(&self, rule: &Condition, left: &mut Left, narrowed: &mut dyn FnMut(usize)) {
        match rule.shape() {
            Shape::OneOf { parameter, words, negated } => {
                let all = || (0..self.model.parameters[parameter].len()).collect();
                let values = left.entry(parameter).or_insert_with(all);
                let before = values.len();
                values.retain(|&value| is_listed(words, value) != negated);
                if values.len() < before {
                    narrowed(parameter);
                }
            }
            Shape::All(parts) => parts.iter().for_each(|part| self.enforce(part, left, narrowed)),
            Shape::Any(parts) => {
                let mut open = parts.iter().filter(|part| !is_broken(part, left));
                if let (Some(only), None) = (open.next(), open.next()) {
                    self.enforce(only, left, narrowed);
                }
            }
        }
    }

    /// The broken rule, and those of the steps that it depends on.
    fn leading_to(&self, broken: usize, steps: &[(usize, usize)]) -> Vec<usize> {
        let mut rules = BTreeSet::from([broken]);
        let mut needed = BTreeSet::from_iter(&self.named[broken]);
        for (parameter, rule) in steps.iter().rev() {
            if needed.contains(parameter) {
                rules.insert(*rule);
                needed.extend(&self.named[*rule]);
            }
        }
        rules.into_iter().collect()
    }
}

fn parameters(rule: &Condition) -> Vec<usize> {
    match rule.shape() {
        Shape::OneOf { parameter, .. } => vec![parameter],
        Shape::All(parts) | Shape::Any(parts) => parts.iter().flat_map(parameters).collect(),
    }
}

fn is_listed(words: &[u64], value: usize) -> bool {
    words.get(value / 64).is_some_and(|word| word >> (value % 64) & 1 == 1)
}

/// Whether `rule` is plainly false of all the values that are left.
fn is_broken(rule: &Condition, left: &Left) -> bool {
    match rule.shape() {
        Shape::OneOf { parameter, words, negated } => left
            .get(&parameter)
            .is_some_and(|values| values.iter().all(|&value| is_listed(words, value) == negated)),
        Shape::All(parts) => parts.iter().any(|part| is_broken(part, left)),
        Shape::Any(parts) => parts.iter().all(|part| is_broken(part, left)),
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_rules_that_are_named_leave_no_row() {
        let (random, mut chains) = (&mut Xoshiro256PlusPlus::seed_from_u64(0), 0);
        let rows: Vec<Vec<usize>> =
            (0..243).map(|n| (0..5).map(|p| n / 3usize.pow(p) % 3).collect()).collect();
        for _ in 0..1000 {
            let mut model = Model::new([3; 5]);
            let mut is = || Condition::is(random.random_range(0..5), random.random_range(0..3));
            for _ in 0..3 {
                model.rules.push(is().implies(Condition::all([is(), !is()])));
                model.rules.push(Condition::any([!is(), !is(), is()]));
            }
            let cells = [(0, 0), (1, 1)];
            let Some(rules) = Consequences::new(&model, 1000).forbidding(&cells) else { continue };
            let is_allowed = |row: &Vec<usize>| rules.iter().all(|&at| model.rules[at].eval(row));
            assert!(!rows.iter().any(|row| row[..2] == [0, 1] && is_allowed(row)), "{model:?}");
            chains += usize::from(rules.len() > 1);
        }
        assert!(chains > 20, "{chains}");
    }

    #[test]
    fn a_chain_is_named_without_its_side_branches() {
        let mut model = Model::new([2; 6]);
        let needs = |(a, b)| Condition::is(a, 1).implies(Condition::is(b, 1));
        model.rules = [(0, 4), (0, 1), (1, 5), (1, 2), (2, 3)].map(needs).to_vec();
        let cells = [(0, 1), (3, 0)];
        assert_eq!(Consequences::new(&model, 1000).forbidding(&cells), Some(vec![1, 3, 4]));
        assert_eq!(Consequences::new(&model, 3).forbidding(&cells), None);
    }
}
