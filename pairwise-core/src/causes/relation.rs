//! One argument against another, with at most one step of arithmetic.

use crate::{Condition, Scale};

/// The most combinations of values that a relation may span. Rules have the same limit.
const MAX_SPAN: usize = 1 << 22;

/// A step of exact integer arithmetic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    /// `+`
    Sum,
    /// `-`
    Difference,
    /// `*`
    Product,
    /// `%`. A relation is false where it would divide by zero.
    Remainder,
}

/// How two sides compare.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// `==`
    Equal,
    /// `!=`
    Unequal,
    /// `>`
    Above,
    /// `>=`
    AtLeast,
    /// `<`
    Below,
    /// `<=`
    AtMost,
}

impl Order {
    /// Every order. Records store a position in this list.
    pub const ALL: [Self; 6] =
        [Self::Equal, Self::Unequal, Self::Above, Self::AtLeast, Self::Below, Self::AtMost];
}

impl Arithmetic {
    /// Every kind. Records store a position in this list.
    pub const ALL: [Self; 4] = [Self::Sum, Self::Difference, Self::Product, Self::Remainder];
}

/// The right side of a relation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    /// A parameter's value.
    Parameter(usize),
    /// A fixed integer.
    Number(i128),
}

/// Such as `chunk > len`, `a + b > c` or `size % block != 0`. It is false where a value is absent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Relation {
    /// The first parameter.
    pub left: usize,
    /// What is done to it, and with which parameter.
    pub step: Option<(Arithmetic, usize)>,
    /// How the result compares with `right`.
    pub order: Order,
    /// The other side.
    pub right: Operand,
}

/// Integers that compare as the values of `scale` do.
pub(super) fn numbers_of(scale: &Scale) -> Vec<i128> {
    let mut numbers = Vec::new();
    match scale {
        Scale::None => {}
        Scale::Integers(integers) => numbers.clone_from(integers),
        Scale::Chars(chars) => chars.iter().for_each(|&char| numbers.push(char as i128)),
        Scale::Symbols { ids, .. } => ids.iter().for_each(|&id| numbers.push(id as i128)),
        Scale::Floats(floats) => floats.iter().for_each(|float| {
            let size = float.abs().to_bits() as i128;
            numbers.push(if *float < 0.0 { -size } else { size });
        }),
    }
    numbers
}

/// What the row's value of `parameter` is worth, unless it is absent.
#[inline(always)]
fn number(numbers: &[Vec<i128>], row: &[usize], parameter: usize) -> Option<i128> {
    let (all, value) = (&*numbers[parameter], row[parameter]);
    if value < all.len() { Some(all[value]) } else { None }
}

impl Relation {
    /// Its parameters, from left to right.
    pub fn parameters(&self) -> Vec<usize> {
        let mut parameters = vec![self.left];
        if let Some((_, second)) = self.step {
            parameters.push(second);
        }
        if let Operand::Parameter(right) = self.right {
            parameters.push(right);
        }
        parameters
    }

    /// Whether a rule could say this of parameters with these scales.
    pub(super) fn is_allowed(&self, scales: &[Scale]) -> bool {
        let parameters = self.parameters();
        let needs_integers = self.step.is_some() || parameters.len() == 1;
        let (mut span, mut bits) = (1usize, Vec::new());
        for (position, &parameter) in parameters.iter().enumerate() {
            let (Some(first), Some(scale)) = (scales.get(self.left), scales.get(parameter)) else {
                return false;
            };
            let is_comparable = match (first, scale) {
                (Scale::Integers(_), Scale::Integers(_)) => true,
                _ if needs_integers => false,
                (Scale::Floats(_), Scale::Floats(_)) | (Scale::Chars(_), Scale::Chars(_)) => true,
                (Scale::Symbols { kind, .. }, Scale::Symbols { kind: other, .. }) => {
                    kind == other && matches!(self.order, Order::Equal | Order::Unequal)
                }
                _ => false,
            };
            if !is_comparable || parameters[..position].contains(&parameter) {
                return false;
            }
            let numbers = numbers_of(scale);
            span = span.saturating_mul(numbers.len());
            bits.push(
                128 - numbers.iter().fold(0, |all, n| all | n.unsigned_abs()).leading_zeros(),
            );
        }
        let result_bits = match self.step {
            Some((Arithmetic::Product, _)) => bits[0] + bits[1],
            Some(_) => bits[0].max(bits[1]) + 1,
            None => 0,
        };
        span <= MAX_SPAN && result_bits < 128
    }

    /// The worth of the left side, if it has one.
    pub(super) fn left_side(&self, numbers: &[Vec<i128>], row: &[usize]) -> Option<i128> {
        let left = number(numbers, row, self.left)?;
        let Some((arithmetic, second)) = self.step else { return Some(left) };
        let second = number(numbers, row, second)?;
        match arithmetic {
            Arithmetic::Sum => left.checked_add(second),
            Arithmetic::Difference => left.checked_sub(second),
            Arithmetic::Product => left.checked_mul(second),
            Arithmetic::Remainder => left.checked_rem(second),
        }
    }

    pub(super) fn is_true(&self, numbers: &[Vec<i128>], row: &[usize]) -> bool {
        let Some(left) = self.left_side(numbers, row) else { return false };
        let right = match self.right {
            Operand::Parameter(right) => number(numbers, row, right),
            Operand::Number(number) => Some(number),
        };
        let Some(right) = right else { return false };
        match self.order {
            Order::Equal => left == right,
            Order::Unequal => left != right,
            Order::Above => left > right,
            Order::AtLeast => left >= right,
            Order::Below => left < right,
            Order::AtMost => left <= right,
        }
    }

    /// The relation as a rule over `open`, with its other parameters as in `row`.
    pub(super) fn rule(
        &self,
        numbers: &[Vec<i128>],
        open: &[usize],
        row: &mut [usize],
    ) -> Condition {
        let (parameter, rest) = (open[0], &open[1..]);
        let (mut values, mut branches) = (Vec::new(), Vec::new());
        for value in 0..numbers[parameter].len() {
            row[parameter] = value;
            if !rest.is_empty() {
                let then = self.rule(numbers, rest, row);
                branches.push(Condition::all(vec![Condition::is(parameter, value), then]));
            } else if self.is_true(numbers, row) {
                values.push(value);
            }
        }
        branches.push(Condition::one_of(parameter, values));
        Condition::any(branches)
    }
}
