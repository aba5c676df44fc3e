//! Statements about a row, from which rules are made.

use crate::collect::IteratorExt;
use crate::limits::MAX_VALUES;
use std::ops::Not;

/// A statement that is true or false of each row. `!condition` is its opposite.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition(pub(crate) Node);

/// Negation stands at the leaves only, so a false tree always has false leaves to blame.
///
/// Here and in the crate's other inner loops, boxed slices and `while` stand for `Vec` and
/// iterators: users run this code unoptimised, where those cost a chain of calls for each item.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Node {
    /// The parameter's value is in the bit set or, if `negated`, is not.
    In {
        parameter: usize,
        values: Box<[u64]>,
        negated: bool,
    },
    All(Box<[Condition]>),
    Any(Box<[Condition]>),
}

/// The outermost part of a [`Condition`], for code that stores one.
#[doc(hidden)]
pub enum Shape<'a> {
    OneOf { parameter: usize, words: &'a [u64], negated: bool },
    All(&'a [Condition]),
    Any(&'a [Condition]),
}

impl Condition {
    #[doc(hidden)]
    pub fn shape(&self) -> Shape<'_> {
        match self.0 {
            Node::In { parameter, ref values, negated } => {
                Shape::OneOf { parameter, words: values, negated }
            }
            Node::All(ref parts) => Shape::All(parts),
            Node::Any(ref parts) => Shape::Any(parts),
        }
    }

    /// True of every row, or of none.
    pub fn constant(truth: bool) -> Self {
        Self(if truth { Node::All(Box::new([])) } else { Node::Any(Box::new([])) })
    }

    /// The parameter has this value.
    pub fn is(parameter: usize, value: usize) -> Self {
        Self::one_of(parameter, [value])
    }

    /// The parameter has one of these values. One that it does not list equals nothing.
    pub fn one_of(parameter: usize, values: impl IntoIterator<Item = usize>) -> Self {
        Self::leaf(parameter, &mut values.into_iter())
    }

    fn leaf(parameter: usize, values: &mut dyn Iterator<Item = usize>) -> Self {
        let mut words = Vec::new();
        for value in values {
            if value < MAX_VALUES {
                words.resize(words.len().max(value / 64 + 1), 0);
                words[value / 64] |= 1 << (value % 64);
            }
        }
        if words.is_empty() {
            return Self::constant(false);
        }
        Self(Node::In { parameter, values: words.into(), negated: false })
    }

    /// The row has each `(parameter, value)`.
    pub fn has_values(combination: &[(usize, usize)]) -> Self {
        Self::all(combination.iter().map(|&(parameter, value)| Self::is(parameter, value)))
    }

    /// Each of the parts is true.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(true, &mut parts.into_iter())
    }

    /// At least one of the parts is true.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(false, &mut parts.into_iter())
    }

    /// Where `self` is true, so is `then`.
    pub fn implies(self, then: Self) -> Self {
        Self::any([!self, then])
    }

    /// Joins with "and" or with "or", folding constants and parts of the same kind away.
    fn join(all: bool, parts: &mut dyn Iterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part.0 {
                Node::All(inner) if all => flat.append(&mut inner.into_vec()),
                Node::Any(inner) if !all => flat.append(&mut inner.into_vec()),
                Node::All(ref inner) | Node::Any(ref inner) if inner.is_empty() => return part,
                _ => flat.push(part),
            }
        }
        match flat.len() {
            1 => flat.remove(0),
            _ if all => Self(Node::All(flat.into())),
            _ => Self(Node::Any(flat.into())),
        }
    }

    /// Whether this is true of a whole row.
    ///
    /// # Panics
    /// When it names a parameter that `row` lacks.
    pub fn eval(&self, row: &[usize]) -> bool {
        let (parts, decisive) = match &self.0 {
            Node::In { parameter, values, negated } => {
                return contains(values, row[*parameter]) != *negated;
            }
            Node::All(parts) => (parts, false),
            Node::Any(parts) => (parts, true),
        };
        let mut index = 0;
        while index < parts.len() {
            // Most parts are leaves, and a call for each would double the solver's time.
            let truth = match &parts[index].0 {
                Node::In { parameter, values, negated } => {
                    contains(values, row[*parameter]) != *negated
                }
                _ => parts[index].eval(row),
            };
            if truth == decisive {
                return decisive;
            }
            index += 1;
        }
        !decisive
    }

    /// This with each [`one_of`](Self::one_of) in it replaced by what `replace` makes of its
    /// parameter and its values, which are in ascending order.
    pub(crate) fn substitute(&self, replace: &dyn Fn(usize, &[usize]) -> Self) -> Self {
        match &self.0 {
            Node::In { parameter, values, negated } => {
                let listed = (0..values.len() * 64).filter_to_vec(|&value| contains(values, value));
                let replacement = replace(*parameter, &listed);
                if *negated { !replacement } else { replacement }
            }
            Node::All(parts) | Node::Any(parts) => Self::join(
                matches!(self.0, Node::All(_)),
                &mut parts.iter().map(|part| part.substitute(replace)),
            ),
        }
    }

    /// Whether it names only parameters below `count`, and has at most `levels` levels.
    pub(crate) fn fits(&self, count: usize, levels: usize) -> bool {
        match &self.0 {
            Node::In { parameter, .. } => *parameter < count,
            Node::All(parts) | Node::Any(parts) => {
                levels > 0 && parts.iter().all(|part| part.fits(count, levels - 1))
            }
        }
    }

    /// The same statement about a model in which parameter `p` has become `columns[p]` and has
    /// only the values `kept[p]`.
    pub(crate) fn narrowed(&self, columns: &[usize], kept: &[Vec<usize>]) -> Self {
        match &self.0 {
            Node::In { parameter, values, negated } => {
                let kept = &kept[*parameter];
                let is_true = |&index: &usize| contains(values, kept[index]) != *negated;
                let true_at = (0..kept.len()).filter_to_vec(is_true);
                if true_at.len() == kept.len() {
                    return Self::constant(true);
                }
                Self::one_of(columns[*parameter], true_at)
            }
            Node::All(parts) | Node::Any(parts) => Self::join(
                matches!(self.0, Node::All(_)),
                &mut parts.iter().map(|part| part.narrowed(columns, kept)),
            ),
        }
    }
}

#[inline(always)]
pub(crate) fn contains(words: &[u64], value: usize) -> bool {
    value >> 6 < words.len() && words[value >> 6] >> (value & 63) & 1 == 1
}

impl Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        let opposites = |parts: Box<[Self]>| parts.into_vec().into_iter().map_to_vec(Self::not);
        Self(match self.0 {
            Node::In { parameter, values, negated } => {
                Node::In { parameter, values, negated: !negated }
            }
            Node::All(parts) => Node::Any(opposites(parts).into()),
            Node::Any(parts) => Node::All(opposites(parts).into()),
        })
    }
}
