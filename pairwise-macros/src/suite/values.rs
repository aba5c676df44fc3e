//! One value, and the lists of them: `#[values(...)]`, `#[types(...)]` and `#[range(...)]`.

use proc_macro2::{TokenStream, TokenTree};

use crate::configuration::Configuration;
use crate::error::{error, suggest, Errors, Result};
use crate::plan::MAX_CASES;
use crate::syntax::{
    find_outside, lex, peel, split, take_attributes, text, type_text, Attribute, Grammar, Literal,
    Token,
};

#[derive(Clone)]
pub(crate) struct Value {
    pub(crate) tokens: Vec<Token>,
    pub(crate) text: String,
    pub(crate) literal: Option<Literal>,
    pub(crate) label: Option<String>,
    pub(crate) weight: f64,
    pub(crate) invalid: bool,
}

/// The values of one parameter.
#[derive(Clone, Default)]
pub(crate) struct Values {
    pub(crate) present: Vec<Value>,
    /// Those that `#[cfg]` took out. Rules may still name them.
    pub(crate) removed: Vec<Value>,
}

impl Value {
    pub(crate) fn new(tokens: Vec<Token>) -> Value {
        let (text, literal) = (text(&tokens), Literal::parse(&tokens));
        Value { tokens, text, literal, label: None, weight: 1.0, invalid: false }
    }

    /// Takes `#[weight]` and `#[invalid]`. Returns false for any other attribute.
    pub(crate) fn mark(&mut self, attribute: &Attribute) -> Result<bool> {
        match attribute.path.as_str() {
            "weight" => {
                let written = attribute.arguments("weight(3)")?;
                let weight = Literal::parse(written).and_then(|literal| literal.number());
                self.weight = weight.filter(|w| *w > 0.0 && w.is_finite()).ok_or_else(|| {
                    attribute.error("a weight is a number above zero, such as `3` or `0.4`")
                })?;
            }
            "invalid" => {
                attribute.expect_bare()?;
                self.invalid = true;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(crate) fn annotate(&mut self, attributes: &[Attribute]) -> Result<()> {
        for (index, attribute) in attributes.iter().enumerate() {
            let path = attribute.path.as_str();
            if path == "doc" {
                let line = attribute.string().ok_or_else(|| {
                    attribute.error("a label is a plain doc comment, such as `/** huge */`")
                })?;
                let label = format!("{} {line}", self.label.take().unwrap_or_default());
                let words: Vec<&str> = label.split_whitespace().filter(|w| *w != "*").collect();
                self.label = (!words.is_empty()).then(|| words.join(" "));
            } else if attributes[..index].iter().any(|earlier| earlier.path == path) {
                return Err(attribute.error(&format!("`#[{path}]` is given twice: keep one")));
            } else if !self.mark(attribute)? {
                let remedy = match path {
                    "ignore" | "should_panic" => "for a value that fails, put \
                        `#[known_failure(...)]` on the function, or mark the value `#[invalid]`"
                        .to_owned(),
                    _ => suggest(path, &["weight", "invalid", "cfg"]),
                };
                return Err(
                    attribute.error(&format!("`#[{path}]` cannot stand on a value: {remedy}"))
                );
            }
        }
        Ok(())
    }

    /// `1u8` and `1u16` differ, as do `0.0` and `-0.0`. `1` and `0x1` do not.
    fn repeats(&self, other: &Value, of_one_type: bool) -> bool {
        let same_type = || Literal::suffix(&self.tokens) == Literal::suffix(&other.tokens);
        match (&self.literal, &other.literal) {
            (Some(Literal::Float(a)), Some(Literal::Float(b))) => {
                a.to_bits() == b.to_bits() && (of_one_type || same_type())
            }
            (Some(a), Some(b)) => {
                std::mem::discriminant(a) == std::mem::discriminant(b)
                    && a.compare(b).is_some_and(|order| order.is_eq())
                    && (of_one_type || same_type())
            }
            _ => self.text == other.text,
        }
    }
}

impl Values {
    /// Reads `#[values(...)]` or `#[types(...)]`. Unless the values are `of_one_type`, each may
    /// have its own, as for an `impl Trait` argument.
    pub(crate) fn listed(
        attribute: &Attribute,
        of_one_type: bool,
        configuration: &Configuration,
    ) -> Result<Values> {
        let (grammar, usage) = match attribute.path.as_str() {
            "types" => (Grammar::Type, "types(u8, u64)"),
            _ => (Grammar::Expression, "values(1, 2)"),
        };
        let mut values = Values::default();
        let mut errors = Errors::default();
        for tokens in split(attribute.arguments(usage)?, ",", grammar) {
            let (mut attributes, tokens) = take_attributes(tokens);
            if tokens.is_empty() {
                let at = attributes.last().unwrap_or(attribute);
                errors.push(
                    at.error("a value is missing here: add it, or remove what stands for it"),
                );
                continue;
            }
            let exists = errors.keep(configuration.apply(&mut attributes)).unwrap_or(true);
            let mut value = Value::new(tokens.to_vec());
            if grammar == Grammar::Type {
                value.text = type_text(tokens);
            }
            errors.keep(value.annotate(&attributes));
            if !exists {
                values.removed.push(value);
            } else if values.present.iter().any(|earlier| earlier.repeats(&value, of_one_type)) {
                let message = format!(
                    "`{}` is listed twice: remove one, or favour it with `#[weight(2)]`",
                    value.text
                );
                errors.push(error(tokens, &message));
            } else {
                values.present.push(value);
            }
        }
        errors.check()?;
        if values.present.is_empty() && values.removed.is_empty() {
            return Err(
                attribute.error(&format!("this list is empty: fill it, as in `#[{usage}]`"))
            );
        }
        Ok(values)
    }

    /// Reads `#[range(a..b)]` or `#[range(a..=b)]`.
    pub(crate) fn range(attribute: &Attribute) -> Result<Values> {
        let range = peel(attribute.arguments("range(0..4)")?);
        let not_literal = || {
            attribute.error(
                "a range needs two integer or char literals, as in `0..4` or `'a'..='c'`: \
                 list anything else with `#[values(...)]`",
            )
        };
        let dots =
            find_outside(range, &["..", "..="], Grammar::Expression).ok_or_else(not_literal)?;
        let (start, end) = (&range[..dots], &range[dots + 1..]);
        let (first, bound, is_char) = match (Literal::parse(start), Literal::parse(end)) {
            (Some(Literal::Integer(a)), Some(Literal::Integer(b))) => (a, b, false),
            (Some(Literal::Char(a)), Some(Literal::Char(b))) => (a as i128, b as i128, true),
            _ => return Err(not_literal()),
        };
        let last = if range[dots].is("..") { bound.saturating_sub(1) } else { bound };
        if last < first {
            return Err(error(
                range,
                "this range is empty: raise its end, or include it with `..=`",
            ));
        }
        if last.saturating_sub(first) >= MAX_CASES as i128 {
            let message =
                "this range has more values than the 10,000 cases that a suite may have: \
                           list the ones that matter with `#[values(...)]`";
            return Err(error(range, message));
        }
        let is_byte = start[0].text.starts_with("b'");
        let suffix = Literal::suffix(start).max(Literal::suffix(end));
        let mut values = Values::default();
        for number in first..=last {
            let source = match char::from_u32(number as u32) {
                Some(character) if is_char => format!("{character:?}"),
                None if is_char => continue,
                _ if is_byte => format!("b'{}'", (number as u8).escape_ascii()),
                _ => format!("{number}{suffix}"),
            };
            values.present.push(Value::new(tokens_at(&source, &end[0])));
        }
        Ok(values)
    }

    /// Refuses a list of which no ordinary case could be made.
    pub(crate) fn check_usable(&self, at: &[Token]) -> Result<()> {
        let message = if self.present.is_empty() {
            "no value is left in this configuration: \
             add one, or put a `#[cfg]` on the whole function"
        } else if self.present.iter().all(|value| value.invalid) {
            "every value is `#[invalid]`: add a valid one"
        } else {
            return Ok(());
        };
        Err(error(at, message))
    }
}

/// `source` as tokens that the compiler will blame on `origin`.
fn tokens_at(source: &str, origin: &Token) -> Vec<Token> {
    let stream: TokenStream = source.parse().unwrap_or_default();
    let placed = stream.into_iter().map(|mut tree: TokenTree| {
        tree.set_span(origin.span());
        tree
    });
    lex(placed.collect())
}
