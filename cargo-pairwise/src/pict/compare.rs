//! What a rule's comparisons mean: numbers, text, and which of the two a parameter has.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::HashMap;

use super::syntax::strip_keyword;
use super::{Parameter, Syntax};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    /// `None` stands for two things that are neither equal nor in any order.
    pub(super) fn accepts(self, ordering: Option<Ordering>) -> bool {
        let Some(ordering) = ordering else { return self == Self::Unequal };
        match self {
            Self::Equal => ordering.is_eq(),
            Self::Unequal => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }

    pub(super) fn is_order(self) -> bool {
        !matches!(self, Self::Equal | Self::Unequal)
    }
}

/// Integers stay exact, so that large neighbours do not merge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(i128),
    Real(f64),
}

impl Number {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        Self::at_start_of(text).and_then(|(number, rest)| rest.is_empty().then_some(number))
    }

    /// The number that `text` starts with, in the spellings of C's `strtod`, and the text after it.
    pub(super) fn at_start_of(text: &str) -> Option<(Self, &str)> {
        fn skip_sign(text: &str) -> &str {
            text.strip_prefix(['+', '-']).unwrap_or(text)
        }
        fn skip_digits(text: &str) -> &str {
            text.trim_start_matches(|c: char| c.is_ascii_digit())
        }
        let unsigned = skip_sign(text);
        if let Some(digits) = strip_keyword(unsigned, "0x") {
            let rest = digits.trim_start_matches(|c: char| c.is_ascii_hexdigit());
            let size = i128::from_str_radix(&digits[..digits.len() - rest.len()], 16).ok()?;
            return Some((Self::Integer(if text.starts_with('-') { -size } else { size }), rest));
        }
        let rest = if unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            let whole = skip_digits(unsigned);
            let fraction = whole.strip_prefix('.').map_or(whole, skip_digits);
            let exponent = fraction.strip_prefix(['e', 'E']).map(skip_sign);
            (exponent.filter(|digits| digits.starts_with(|c: char| c.is_ascii_digit())))
                .map_or(fraction, skip_digits)
        } else {
            ["infinity", "inf", "nan"].iter().find_map(|word| strip_keyword(unsigned, word))?
        };
        let written = &text[..text.len() - rest.len()];
        let number =
            written.parse().map(Self::Integer).or_else(|_| written.parse().map(Self::Real));
        Some((number.ok()?, rest))
    }

    fn compare(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Some(a.cmp(&b)),
            (Self::Real(a), Self::Real(b)) if a.is_nan() && b.is_nan() => Some(Ordering::Equal),
            _ => self.real().partial_cmp(&other.real()),
        }
    }

    pub(crate) fn real(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Real(real) => real,
        }
    }
}

/// One side of a comparison: a value's name, or a literal in a rule.
#[derive(Debug)]
pub(super) struct Operand<'a> {
    /// Upper-cased, unless the model is case-sensitive.
    pub(super) key: Cow<'a, str>,
    pub(super) number: Option<Number>,
}

impl<'a> Operand<'a> {
    pub(super) fn new(text: &'a str, syntax: Syntax) -> Self {
        Self { key: syntax.key(text), number: Number::parse(text) }
    }

    /// `3.10` as `(3, 10)`.
    pub(super) fn version(&self) -> Option<(u64, u64)> {
        let (major, minor) = self.key.split_once('.').unwrap_or((&self.key, "0"));
        Some((major.parse().ok()?, minor.parse().ok()?))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    Text,
    Numbers,
    /// Numbers among which `3.1` and `3.10` are both listed, and so must differ.
    Versions,
}

impl Reading {
    pub(super) fn relates(
        self,
        left: &Operand<'_>,
        relation: Relation,
        right: &Operand<'_>,
    ) -> bool {
        let versions = || left.version().zip(right.version());
        relation.accepts(match (self, left.number.zip(right.number)) {
            (Self::Versions, _) if versions().is_some() => versions().map(|(a, b)| a.cmp(&b)),
            // One word in a list of numbers must not put "9" after "10".
            (Self::Text, Some((a, b))) if relation.is_order() => a.compare(b),
            (Self::Text, _) => Some(left.key.cmp(&right.key)),
            (_, Some((a, b))) => a.compare(b),
            (_, None) => (left.key == right.key).then_some(Ordering::Equal),
        })
    }
}

/// A parameter's values, as rules see them.
pub(super) struct Column<'s> {
    pub(super) operands: Vec<Operand<'s>>,
    /// Set by the ordinary values alone, so `1, 2, ~many` has numbers.
    pub(super) reading: Reading,
    /// Whether any value is no number, so that the parameter can be compared with text.
    pub(super) has_text: bool,
    /// The length of all names and aliases, as a measure of the work of one comparison with each.
    pub(super) bulk: usize,
}

impl<'s> Column<'s> {
    pub(super) fn new(parameter: &Parameter<'s>, syntax: Syntax) -> Self {
        let values = &parameter.values;
        let operands: Vec<_> = values.iter().map(|v| Operand::new(v.names[0], syntax)).collect();
        let is_word = |index: &usize| operands[*index].number.is_none();
        let has_text = (0..values.len()).any(|index| is_word(&index));
        let reading = if (0..values.len()).filter(is_word).any(|index| !values[index].negative) {
            Reading::Text
        } else if lists_versions(&operands) {
            Reading::Versions
        } else {
            Reading::Numbers
        };
        let bulk = values.iter().flat_map(|value| &value.names).map(|name| name.len() + 1).sum();
        Self { operands, reading, has_text, bulk }
    }

    /// The values that stand in `relation` to `literal`.
    pub(super) fn select(
        &self,
        reading: Reading,
        relation: Relation,
        literal: &Operand<'_>,
    ) -> Vec<usize> {
        let is_selected =
            |&value: &usize| reading.relates(&self.operands[value], relation, literal);
        (0..self.operands.len()).filter(is_selected).collect()
    }

    /// Whether it looks like `3.9, 3.10`, which may be decimals or versions.
    pub(super) fn may_be_versions(&self) -> bool {
        let minors = || self.operands.iter().filter_map(|operand| operand.key.split_once('.'));
        self.operands.iter().all(|operand| operand.version().is_some())
            && minors().any(|(major, minor)| major != "0" && minor.len() == 2)
            && minors().any(|(major, minor)| major != "0" && minor.len() == 1 && minor != "0")
    }
}

fn lists_versions(operands: &[Operand<'_>]) -> bool {
    let mut by_number = HashMap::new();
    operands.iter().any(|operand| match (operand.number, operand.version()) {
        (Some(Number::Real(real)), Some(version)) => {
            *by_number.entry(real.to_bits()).or_insert(version) != version
        }
        _ => false,
    })
}
