//! The solver's working form of a rule: "some parameter has one of these values".

use super::rule::Rule;
use crate::Condition;
use crate::collect::{IteratorExt, VecExt};
use crate::model::condition::Node;
use crate::sorting::distinct;

/// Every value of the model has one bit, in words that each belong to one parameter.
pub(super) struct BitClause {
    /// For each parameter its first word, and then the number of words.
    pub(super) first_word: Box<[usize]>,
    /// For each word, its parameter.
    pub(super) owner: Box<[usize]>,
    pub(super) bits: Box<[u64]>,
    /// The words in which bits are set.
    pub(super) used: Vec<usize>,
}

impl BitClause {
    pub(super) fn new(sizes: &[usize]) -> Self {
        let (mut first_word, mut owner) = (vec![0], Vec::new());
        for (parameter, size) in sizes.iter().enumerate() {
            owner.resize(owner.len() + size.div_ceil(64), parameter);
            first_word.push(owner.len());
        }
        let bits = vec![0; owner.len()].into();
        Self { first_word: first_word.into(), owner: owner.into(), bits, used: Vec::new() }
    }

    pub(super) fn words_of(&self, parameter: usize) -> std::ops::Range<usize> {
        self.first_word[parameter]..self.first_word[parameter + 1]
    }

    fn add(&mut self, word: usize, bits: u64) {
        if self.bits[word] == 0 && bits != 0 {
            self.used.push(word);
        }
        self.bits[word] |= bits;
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        while let Some(word) = self.used.pop() {
            self.bits[word] = 0;
        }
    }

    /// Becomes a clause that `rule` implies and that is false of `row`, as `rule` must be.
    pub(super) fn explain(&mut self, rule: &Rule, row: &[usize]) {
        self.clear();
        match rule {
            Rule::Flat(leaves) => {
                let mut index = 0;
                while index < leaves.len() {
                    self.add(self.first_word[leaves[index].0], leaves[index].1);
                    index += 1;
                }
            }
            Rule::Tree(condition) => self.add_false_leaves(condition, row),
        }
    }

    fn add_false_leaves(&mut self, condition: &Condition, row: &[usize]) {
        match &condition.0 {
            Node::In { parameter, values, negated } => {
                let first = self.first_word[*parameter];
                let mut index = 0;
                while first + index < self.first_word[*parameter + 1] {
                    let bits = if index < values.len() { values[index] } else { 0 };
                    self.add(first + index, if *negated { !bits } else { bits });
                    index += 1;
                }
            }
            Node::Any(parts) => {
                for part in parts {
                    self.add_false_leaves(part, row);
                }
            }
            Node::All(parts) => {
                if let Some(part) = parts.iter().find(|part| !part.eval(row)) {
                    self.add_false_leaves(part, row);
                }
            }
        }
    }

    /// Becomes what it and `other` imply together: the values of `parameter` that both have, and
    /// the values of other parameters that either has.
    pub(super) fn resolve(&mut self, parameter: usize, other: &[(usize, u64)]) {
        for word in self.words_of(parameter) {
            self.bits[word] &=
                other.iter().find(|entry| entry.0 == word).map_or(0, |entry| entry.1);
        }
        self.used.keep_where(|&word| self.bits[word] != 0);
        for &(word, bits) in other {
            if self.owner[word] != parameter {
                self.add(word, bits);
            }
        }
    }

    pub(super) fn parameters(&self) -> Vec<usize> {
        distinct(self.used.iter().map_to_vec(|&word| self.owner[word]))
    }

    pub(super) fn to_condition(&self) -> Condition {
        Condition::any(self.parameters().into_iter().map(|parameter| {
            let values = self.bits[self.words_of(parameter)].into();
            Condition(Node::In { parameter, values, negated: false })
        }))
    }
}
