//! The values of literals, so that `0x10` is `16` and `r"\"` is `"\\"`.

use std::cmp::Ordering;

use proc_macro2::TokenTree;
use syn::Lit;

use super::{peel, Kind, Token};

#[derive(Clone, Debug)]
pub(crate) enum Literal {
    Bool(bool),
    /// Bytes such as `b';'` too.
    Integer(i128),
    Float(f64),
    Char(char),
    Text(String),
    Bytes(Vec<u8>),
}

impl Literal {
    /// `None` for anything but one literal, with or without a minus sign.
    pub(crate) fn parse(tokens: &[Token]) -> Option<Literal> {
        match peel(tokens) {
            [minus, number] if minus.is("-") => match Literal::parse(number.alone())? {
                Literal::Integer(number) => Some(Literal::Integer(number.checked_neg()?)),
                Literal::Float(number) => Some(Literal::Float(-number)),
                _ => None,
            },
            [word] if word.is("true") || word.is("false") => Some(Literal::Bool(word.is("true"))),
            [token] => {
                let TokenTree::Literal(literal) = token.tree() else { return None };
                // syn's arbitrary precision is slow unoptimised, and most numbers are plain.
                if let Ok(number) = token.text.parse() {
                    return Some(Literal::Integer(number));
                }
                match Lit::new(literal.clone()) {
                    Lit::Int(number) if number.suffix().starts_with('f') => {
                        number.base10_digits().parse().ok().map(Literal::Float)
                    }
                    Lit::Int(number) => number.base10_digits().parse().ok().map(Literal::Integer),
                    Lit::Float(number) => number.base10_digits().parse().ok().map(Literal::Float),
                    Lit::Byte(byte) => Some(Literal::Integer(byte.value().into())),
                    Lit::Char(character) => Some(Literal::Char(character.value())),
                    Lit::Str(text) => Some(Literal::Text(text.value())),
                    Lit::ByteStr(bytes) => Some(Literal::Bytes(bytes.value())),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The type that a number names after its digits, or `""`.
    pub(crate) fn suffix(tokens: &[Token]) -> String {
        let Some(TokenTree::Literal(literal)) = peel(tokens).last().map(Token::tree) else {
            return String::new();
        };
        match Lit::new(literal.clone()) {
            Lit::Byte(_) => "u8".to_owned(),
            other => other.suffix().to_owned(),
        }
    }

    pub(crate) fn number(&self) -> Option<f64> {
        match *self {
            Literal::Integer(number) => Some(number as f64),
            Literal::Float(number) => Some(number),
            _ => None,
        }
    }

    /// `None` when the two are of different kinds.
    pub(crate) fn compare(&self, other: &Literal) -> Option<Ordering> {
        match (self, other) {
            (Literal::Bool(a), Literal::Bool(b)) => Some(a.cmp(b)),
            (Literal::Integer(a), Literal::Integer(b)) => Some(a.cmp(b)),
            (Literal::Char(a), Literal::Char(b)) => Some(a.cmp(b)),
            (Literal::Text(a), Literal::Text(b)) => Some(a.cmp(b)),
            (Literal::Bytes(a), Literal::Bytes(b)) => Some(a.cmp(b)),
            _ => self.number()?.partial_cmp(&other.number()?),
        }
    }
}

/// Whether `tokens` are made of literals and variants alone, so that they show what they are worth,
/// and other tokens are another value. Variants are told from constants by their spelling, unless
/// they follow one of `enum_names`.
pub(crate) fn is_plain(tokens: &[Token], enum_names: &[String]) -> bool {
    tokens.iter().enumerate().all(|(index, token)| match token.kind {
        Kind::Word => {
            let is_variant = match &tokens[..index] {
                [.., name, colons] if colons.is("::") => {
                    enum_names.contains(&name.text) || token.is_camel_case()
                }
                _ => token.is_camel_case() && token.text.contains(char::is_lowercase),
            };
            is_variant
                || token.is_any(&["true", "false"])
                || tokens.get(index + 1).is_some_and(|next| next.is_any(&["::", ":"]))
        }
        Kind::Punct if token.is("-") => {
            tokens[..index].last().is_none_or(|t| t.is_any(&[",", ":"]))
        }
        Kind::Punct if token.is("&") => index == 0 || tokens[index - 1].kind == Kind::Punct,
        Kind::Punct => token.is_any(&["::", ",", ":"]),
        Kind::Group => is_plain(&token.inner, enum_names),
        Kind::Literal | Kind::Lifetime => true,
    })
}
