//! The shortest way to say a set of one parameter's values.

use super::relation::numbers_of;
use crate::Scale;
use crate::collect::{IteratorExt, VecExt};

/// The largest divisor that is looked for.
const MAX_DIVISOR: i128 = 16;

/// How a set of values is said. Bounds are indices of values.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// By listing them.
    OneOf,
    /// By listing these, which are all the others.
    NoneOf(Vec<usize>),
    /// As all those from a lowest to a highest, of which one may be left unsaid.
    Range(Option<usize>, Option<usize>),
    /// As the multiples of a number (`true`), or as all but those.
    Multiples(i128, bool),
}

impl Form {
    /// The form of `values`, which are some of a parameter's `size` values, in rising order.
    pub fn of(scale: &Scale, size: usize, values: &[usize]) -> Self {
        if values.len() < 2 || values.len() == size {
            return Self::OneOf;
        }
        let mut others = (0..size).collect_vec();
        others.keep_where(|value| values.binary_search(value).is_err());
        let shortest_list = values.len().min(others.len());
        let numbers = numbers_of(scale);
        if numbers.len() == size && !matches!(scale, Scale::Symbols { .. }) {
            let (mut low, mut high) = (values[0], values[0]);
            for &value in values {
                low = if numbers[value] < numbers[low] { value } else { low };
                high = if numbers[value] > numbers[high] { value } else { high };
            }
            let below = others.iter().count_where(|&&other| numbers[other] < numbers[low]);
            let above = others.iter().count_where(|&&other| numbers[other] > numbers[high]);
            if below + above == others.len() && (below == 0 || above == 0 || values.len() > 2) {
                return Self::Range((below > 0).then_some(low), (above > 0).then_some(high));
            }
        }
        if matches!(scale, Scale::Integers(_)) && shortest_list > 1 && size > 5 {
            for divisor in 2..=MAX_DIVISOR {
                let divides = |value: &usize| numbers[*value] % divisor == 0;
                let inside = divides(&values[0]);
                if (0..size).all(|v| (divides(&v) == inside) == values.binary_search(&v).is_ok()) {
                    return Self::Multiples(divisor, inside);
                }
            }
        }
        if others.len() < values.len() { Self::NoneOf(others) } else { Self::OneOf }
    }
}
