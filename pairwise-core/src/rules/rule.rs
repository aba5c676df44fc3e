//! A rule as the solver keeps it.

use crate::Condition;
use crate::model::condition::Node;

/// A parameter of at most 64 values, and a bit for each value that makes a rule true.
pub(super) type Leaf = (usize, u64);

pub(super) enum Rule {
    /// True if one of its leaves is. Most rules are of this kind, which is the quickest to read.
    Flat(Box<[Leaf]>),
    Tree(Condition),
}

impl Rule {
    pub(super) fn new(condition: &Condition, sizes: &[usize]) -> Self {
        let parts = match &condition.0 {
            Node::Any(parts) => parts,
            _ => std::slice::from_ref(condition),
        };
        let mut leaves = Vec::new();
        for part in parts {
            match &part.0 {
                Node::In { parameter, values, negated } if sizes[*parameter] <= 64 => {
                    leaves.push((*parameter, if *negated { !values[0] } else { values[0] }));
                }
                _ => return Self::Tree(condition.clone()),
            }
        }
        Self::Flat(leaves.into())
    }

    #[inline(always)]
    pub(super) fn eval(&self, row: &[usize]) -> bool {
        match self {
            Self::Flat(leaves) => first_true(leaves, row) < leaves.len(),
            Self::Tree(condition) => condition.eval(row),
        }
    }
}

/// A rule that a change to some parameter can break.
#[derive(Clone, Copy)]
pub(super) struct Threat {
    pub(super) rule: u32,
    /// One of the rule's leaves, or one that is never true. It often spares reading the rule.
    parameter: u32,
    values: u64,
}

impl Threat {
    /// Keeps the leaf of `rule` that `is_useful` takes first.
    pub(super) fn new(rule: &Rule, index: usize, is_useful: &dyn Fn(usize) -> bool) -> Self {
        let leaves = if let Rule::Flat(leaves) = rule { &leaves[..] } else { &[] };
        let (parameter, values) = *leaves.iter().find(|leaf| is_useful(leaf.0)).unwrap_or(&(0, 0));
        Self { rule: index as u32, parameter: parameter as u32, values }
    }

    /// Whether `row` breaks the rule. The leaf that saved it last is likely to save it again.
    #[inline(always)]
    pub(super) fn is_real(&mut self, rules: &[Rule], row: &[usize]) -> bool {
        if self.values >> (row[self.parameter as usize] & 63) & 1 == 1 {
            return false;
        }
        let Rule::Flat(leaves) = &rules[self.rule as usize] else {
            return !rules[self.rule as usize].eval(row);
        };
        let index = first_true(leaves, row);
        if index < leaves.len() {
            (self.parameter, self.values) = (leaves[index].0 as u32, leaves[index].1);
        }
        index == leaves.len()
    }
}

#[inline(always)]
fn first_true(leaves: &[Leaf], row: &[usize]) -> usize {
    let mut index = 0;
    while index < leaves.len() && leaves[index].1 >> row[leaves[index].0] & 1 == 0 {
        index += 1;
    }
    index
}
