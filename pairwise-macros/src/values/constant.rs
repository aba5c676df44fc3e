//! What literals are worth, so that `0x10` is `16`, and arithmetic on that.

use std::cmp::Ordering;

use syn::{BinOp, Lit};

#[derive(Clone, Debug)]
pub(crate) enum Constant {
    Bool(bool),
    /// Bytes such as `b';'` too. The type is there if the source shows it.
    Integer(i128, Option<Number>),
    Float(f64, Option<Number>),
    Char(char),
    Text(String),
    Bytes(Vec<u8>),
}

/// One of the language's numeric types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Number {
    /// `u`, `i` or `f`.
    letter: char,
    bits: u32,
    is_size: bool,
}

impl Number {
    /// `None` for any other name, and for `usize` when its width is not known.
    pub(crate) fn named(name: &str, pointer_width: Option<u32>) -> Option<Number> {
        let (letter, width) = (name.chars().next()?, name.get(1..)?);
        let bits = match (letter, width) {
            ('u' | 'i', "size") => pointer_width?,
            ('u' | 'i', "8" | "16" | "128") | ('u' | 'i' | 'f', "32" | "64") => {
                width.parse().ok()?
            }
            _ => return None,
        };
        Some(Number { letter, bits, is_size: width == "size" })
    }

    /// The least and the greatest value, as far as an `i128` reaches.
    fn limits(self) -> (i128, i128) {
        match self.letter {
            'u' => (0, i128::MAX >> 127u32.saturating_sub(self.bits)),
            _ => (i128::MIN >> (128 - self.bits), i128::MAX >> (128 - self.bits)),
        }
    }

    /// Its associated constant of this `name`.
    pub(crate) fn constant(self, name: &str) -> Option<Constant> {
        let float = |single: f32, double| {
            Constant::Float(if self.bits == 32 { single.into() } else { double }, Some(self))
        };
        Some(match (self.letter, name) {
            ('f', "MAX") => float(f32::MAX, f64::MAX),
            ('f', "MIN") => float(f32::MIN, f64::MIN),
            ('f', "MIN_POSITIVE") => float(f32::MIN_POSITIVE, f64::MIN_POSITIVE),
            ('f', "EPSILON") => float(f32::EPSILON, f64::EPSILON),
            ('f', "INFINITY") => float(f32::INFINITY, f64::INFINITY),
            ('f', "NEG_INFINITY") => float(f32::NEG_INFINITY, f64::NEG_INFINITY),
            ('f', "NAN") => float(f32::NAN, f64::NAN),
            ('u', "MAX") if self.bits == 128 => return None,
            (_, "MAX") => Constant::Integer(self.limits().1, Some(self)),
            (_, "MIN") => Constant::Integer(self.limits().0, Some(self)),
            ('u' | 'i', "BITS") => Constant::Integer(self.bits.into(), Number::named("u32", None)),
            _ => return None,
        })
    }

    /// Keeps the low bits, as `as` does.
    fn wrap(self, number: i128) -> Option<Constant> {
        let spare = 128 - self.bits;
        let wrapped = match self.letter {
            'u' => i128::try_from((number as u128) << spare >> spare).ok()?,
            _ => number << spare >> spare,
        };
        Some(Constant::Integer(wrapped, Some(self)))
    }
}

impl Constant {
    /// A number without a suffix takes the `expected` type.
    pub(crate) fn literal(
        literal: &Lit,
        expected: Option<Number>,
        pointer_width: Option<u32>,
    ) -> Option<Constant> {
        let ty = match literal.suffix() {
            "" => expected,
            suffix => Number::named(suffix, pointer_width),
        };
        let (real, whole) = (ty.filter(|ty| ty.letter == 'f'), ty.filter(|ty| ty.letter != 'f'));
        Some(match literal {
            Lit::Bool(it) => Constant::Bool(it.value),
            Lit::Int(it) if real.is_some() => Constant::from_digits(it.base10_digits(), real)?,
            Lit::Int(it) => Constant::Integer(it.base10_parse().ok()?, whole),
            Lit::Float(it) => Constant::from_digits(it.base10_digits(), real)?,
            Lit::Byte(it) => Constant::Integer(it.value().into(), Number::named("u8", None)),
            Lit::Char(it) => Constant::Char(it.value()),
            Lit::Str(it) => Constant::Text(it.value()),
            Lit::ByteStr(it) => Constant::Bytes(it.value()),
            _ => return None,
        })
    }

    /// rustc rounds a literal once, to its own type. So one of no known type has no value here if
    /// the way through `f64` would give another `f32`.
    fn from_digits(digits: &str, ty: Option<Number>) -> Option<Constant> {
        let (narrow, wide): (f32, f64) = (digits.parse().ok()?, digits.parse().ok()?);
        match ty {
            Some(Number { bits: 32, .. }) => Some(Constant::Float(narrow.into(), ty)),
            None if wide as f32 != narrow => None,
            _ => Some(Constant::Float(wide, ty)),
        }
    }

    fn float(number: f64, ty: Option<Number>) -> Constant {
        Constant::Float(rounded(number, ty), ty)
    }

    pub(crate) fn number(&self) -> Option<f64> {
        match *self {
            Constant::Integer(number, _) => Some(number as f64),
            Constant::Float(number, _) => Some(number),
            _ => None,
        }
    }

    /// What a float of no known type is worth if that type is `f32`.
    pub(crate) fn as_f32(&self) -> Option<Constant> {
        matches!(self, Constant::Float(_, None)).then(|| self.cast(Number::named("f32", None)?))?
    }

    fn ty(&self) -> Option<Number> {
        match *self {
            Constant::Integer(_, ty) | Constant::Float(_, ty) => ty,
            _ => None,
        }
    }

    /// Whether the two are certain to be of one type.
    pub(crate) fn has_type_of(&self, other: &Constant) -> bool {
        match (self, other) {
            (Constant::Bytes(a), Constant::Bytes(b)) => a.len() == b.len(),
            _ => {
                std::mem::discriminant(self) == std::mem::discriminant(other)
                    && self.ty() == other.ty()
            }
        }
    }

    /// Unlike `==`, this tells `1u8` from `1u16` and `0.0` from `-0.0`, and finds a NaN.
    pub(crate) fn is_identical(&self, other: &Constant) -> bool {
        let same = match (self, other) {
            (Constant::Float(a, _), Constant::Float(b, _)) => a.to_bits() == b.to_bits(),
            _ => self.compare(other) == Some(Ordering::Equal),
        };
        same && self.has_type_of(other)
    }

    pub(crate) fn is_comparable_with(&self, other: &Constant) -> bool {
        self.compare(other).is_some() || self.number().and(other.number()).is_some()
    }

    /// `None` for different kinds, and for a NaN.
    pub(crate) fn compare(&self, other: &Constant) -> Option<Ordering> {
        match (self, other) {
            (Constant::Bool(a), Constant::Bool(b)) => Some(a.cmp(b)),
            (Constant::Integer(a, _), Constant::Integer(b, _)) => Some(a.cmp(b)),
            (Constant::Char(a), Constant::Char(b)) => Some(a.cmp(b)),
            (Constant::Text(a), Constant::Text(b)) => Some(a.cmp(b)),
            (Constant::Bytes(a), Constant::Bytes(b)) => Some(a.cmp(b)),
            _ => self.beside(other)?.partial_cmp(&other.beside(self)?),
        }
    }

    /// A number of no stated type is an `f32` beside one.
    fn beside(&self, other: &Constant) -> Option<f64> {
        Some(rounded(self.number()?, other.ty().filter(|_| self.ty().is_none())))
    }

    pub(super) fn cast(&self, ty: Number) -> Option<Constant> {
        match (self, ty.letter) {
            // Through `f64` it would be rounded twice.
            (&Constant::Integer(number, _), 'f') if ty.bits == 32 => {
                Some(Constant::Float((number as f32).into(), Some(ty)))
            }
            (_, 'f') => Some(Constant::float(self.number()?, Some(ty))),
            (&Constant::Bool(truth), _) => ty.wrap(truth.into()),
            (&Constant::Char(character), _) => ty.wrap(u32::from(character).into()),
            (&Constant::Integer(number, _), _) => ty.wrap(number),
            (&Constant::Float(number, _), _) => {
                ty.wrap((number as i128).clamp(ty.limits().0, ty.limits().1))
            }
            _ => None,
        }
    }

    pub(super) fn negated(&self) -> Option<Constant> {
        match *self {
            Constant::Integer(number, ty) => Some(Constant::Integer(number.checked_neg()?, ty)),
            Constant::Float(number, ty) => Some(Constant::Float(-number, ty)),
            _ => None,
        }
    }

    pub(super) fn inverted(&self) -> Option<Constant> {
        match *self {
            Constant::Bool(truth) => Some(Constant::Bool(!truth)),
            Constant::Integer(number, ty) => ty?.wrap(!number),
            _ => None,
        }
    }

    /// Exact for integers, whatever their types. `None` on division by zero, or past an `i128`.
    pub(super) fn exactly(&self, operator: &BinOp, other: &Constant) -> Option<Constant> {
        let is_shift = matches!(operator, BinOp::Shl(_) | BinOp::Shr(_));
        let ty = self.ty().or(other.ty().filter(|_| !is_shift));
        if let (Constant::Float(..), Constant::Float(..)) = (self, other) {
            let (a, b) = (self.beside(other)?, other.beside(self)?);
            let result = match operator {
                BinOp::Add(_) => a + b,
                BinOp::Sub(_) => a - b,
                BinOp::Mul(_) => a * b,
                BinOp::Div(_) => a / b,
                BinOp::Rem(_) => a % b,
                _ => return None,
            };
            return Some(Constant::float(result, ty));
        }
        let (&Constant::Integer(a, _), &Constant::Integer(b, _)) = (self, other) else {
            return None;
        };
        let result = match operator {
            BinOp::Add(_) => a.checked_add(b),
            BinOp::Sub(_) => a.checked_sub(b),
            BinOp::Mul(_) => a.checked_mul(b),
            BinOp::Div(_) => a.checked_div(b),
            BinOp::Rem(_) => a.checked_rem(b),
            BinOp::Shl(_) => a.checked_mul(2i128.checked_pow(b.try_into().ok()?)?),
            BinOp::Shr(_) => a.checked_shr(b.try_into().ok()?),
            BinOp::BitAnd(_) => Some(a & b),
            BinOp::BitXor(_) => Some(a ^ b),
            BinOp::BitOr(_) => Some(a | b),
            _ => None,
        };
        Some(Constant::Integer(result?, ty))
    }

    /// As Rust works it out. Only `<<` loses bits without an error, so it alone needs the type.
    pub(super) fn as_compiled(&self, operator: &BinOp, other: &Constant) -> Option<Constant> {
        let exact = self.exactly(operator, other)?;
        if let Some((narrow, expected)) = self.as_f32().zip(exact.as_f32()) {
            return narrow.exactly(operator, other)?.is_identical(&expected).then_some(exact);
        }
        let (BinOp::Shl(_), &Constant::Integer(result, ty)) = (operator, &exact) else {
            return Some(exact);
        };

        let (left, shift) = (self.number()?.abs(), other.number()?);
        if let Some(ty) = ty {
            return ty.wrap(result).filter(|_| shift < f64::from(ty.bits));
        }
        // The result must fit the narrowest type in which this would compile.
        let mut widths = [8, 16, 32, 64, 128].iter();
        let bits = *widths.find(|&&bits| shift < f64::from(bits) && left < 2f64.powi(bits))?;
        (result.unsigned_abs() < 1 << (bits - 1)).then_some(exact)
    }
}

fn rounded(number: f64, ty: Option<Number>) -> f64 {
    match ty {
        Some(Number { letter: 'f', bits: 32, .. }) => f64::from(number as f32),
        _ => number,
    }
}
