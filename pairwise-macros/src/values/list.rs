//! One value, and the lists of them: `#[values(...)]`, `#[types(...)]` and `#[range(...)]`.

use pairwise_core::collect::IteratorExt;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Attribute, BinOp, Expr, Lit, RangeLimits, Type};

use super::constant::Constant;
use super::form::Form;
use super::term::Context;
use crate::configuration::Configuration;
use crate::error::{error, given_twice, suggest, Errors, Result};
use crate::syntax::{is_capitalised, parse, text, tokens, types, AttributeExt};

/// Past this, a suite takes minutes to compile.
pub(crate) const MAX_CASES: usize = 10_000;

#[derive(Clone)]
pub(crate) struct Value {
    /// Verbatim for a type, and for the name of a row.
    pub(crate) expr: Expr,
    pub(crate) text: String,
    pub(crate) form: Form,
    pub(crate) label: Option<String>,
    pub(crate) weight: f64,
    pub(crate) invalid: bool,
    /// Whether the macro can see that it differs from each other such value of its list.
    pub(crate) is_distinct: bool,
}

/// The values of one parameter.
#[derive(Clone, Default)]
pub(crate) struct Values {
    pub(crate) present: Vec<Value>,
    /// Those that `#[cfg]` took out. Rules may still name them.
    pub(crate) removed: Vec<Value>,
}

impl Value {
    pub(crate) fn new(expr: Expr, context: Context) -> Value {
        let (text, form) = (text(&expr), Form::of_value(&expr, context));
        let is_distinct = form.constant().is_some_and(|it| it.as_f32().is_none());
        Value { expr, text, form, label: None, weight: 1.0, invalid: false, is_distinct }
    }

    /// A value that is known by its text alone.
    pub(crate) fn verbatim(tokens: &dyn ToTokens) -> Value {
        Value::new(Expr::Verbatim(tokens.to_token_stream()), Context::default())
    }

    /// Another expression with the same marks.
    pub(crate) fn replaced_by(&self, expr: Expr, context: Context) -> Value {
        let Value { weight, invalid, is_distinct, .. } = *self;
        Value {
            label: self.label.clone(),
            weight,
            invalid,
            is_distinct,
            ..Value::new(expr, context)
        }
    }

    /// What it is worth, if it is written as one literal, with or without a minus sign.
    pub(crate) fn literal(&self) -> Option<&Constant> {
        let is_literal = match tokens::ungrouped(&self.expr) {
            Expr::Unary(it) => matches!((&it.op, &*it.expr), (syn::UnOp::Neg(_), Expr::Lit(_))),
            other => matches!(other, Expr::Lit(_)),
        };
        self.form.constant().filter(|_| is_literal)
    }

    /// Whether a reader can tell what it is from its text: it seems to be literals and variants.
    pub(crate) fn is_self_evident(&self) -> bool {
        !self.form.any(&|part| match part {
            Form::Named(it) => !is_capitalised(it.name()),
            other => matches!(other, Form::Opaque(_)),
        }) && (self.form.constant().is_none() || self.literal().is_some())
    }

    /// Whether it is a string literal that is parsed into a `ty`.
    pub(crate) fn is_parsed(&self, ty: &Type) -> bool {
        matches!(self.literal(), Some(Constant::Text(_))) && !types::is_str(ty)
    }

    /// Whether it must be evaluated in the function that runs the body, and not in a closure.
    pub(crate) fn may_leave(&self) -> bool {
        self.form.constant().is_none()
            && (tokens::has_punct(&self.expr, '?')
                || tokens::has_word(&self.expr, "await")
                || tokens::has_word(&self.expr, "return"))
    }

    /// Whether its text needs parentheses to stand after `==`.
    pub(crate) fn is_loose(&self) -> bool {
        use BinOp::{Add, BitAnd, BitOr, BitXor, Div, Mul, Rem, Shl, Shr, Sub};
        match &self.expr {
            Expr::Binary(it) => !matches!(
                it.op,
                Add(_)
                    | Sub(_)
                    | Mul(_)
                    | Div(_)
                    | Rem(_)
                    | Shl(_)
                    | Shr(_)
                    | BitAnd(_)
                    | BitOr(_)
                    | BitXor(_)
            ),
            // `&|a| a` takes in all that follows it.
            Expr::Reference(it) => matches!(*it.expr, Expr::Closure(_)),
            Expr::Assign(_) | Expr::Closure(_) | Expr::Range(_) | Expr::Return(_) => true,
            _ => false,
        }
    }

    /// Takes `#[weight]` and `#[invalid]`. Returns false for any other attribute.
    pub(crate) fn mark(&mut self, attribute: &Attribute) -> Result<bool> {
        match attribute.name().as_str() {
            "weight" => {
                let written = parse::one(attribute.arguments("weight(3)")?).ok();
                let weight = written.and_then(|expr| Context::default().evaluate(&expr)?.number());
                self.weight = weight.filter(|w| *w > 0.0 && w.is_finite()).ok_or_else(|| {
                    error(attribute, "a weight is a number above zero, such as `3` or `0.4`")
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

    fn annotate(&mut self, attributes: &[Attribute]) -> Result<()> {
        for (index, attribute) in attributes.iter().enumerate() {
            let name = attribute.name();
            if name == "doc" {
                let line = attribute.string().ok_or_else(|| {
                    error(attribute, "a label is a plain doc comment, such as `/** huge */`")
                })?;
                let label = format!("{} {line}", self.label.take().unwrap_or_default());
                let words = label.split_whitespace().filter_to_vec(|w| *w != "*");
                self.label = (!words.is_empty()).then(|| words.join(" "));
            } else if attributes[..index].iter().any(|earlier| earlier.name() == name) {
                return Err(given_twice(attribute, &format!("#[{name}]")));
            } else if !self.mark(attribute)? {
                let remedy = match name.as_str() {
                    "ignore" | "should_panic" => "for a value that fails, put \
                        `#[known_failure(...)]` on the function, or mark the value `#[invalid]`"
                        .to_owned(),
                    _ => suggest(&name, &["weight", "invalid", "cfg"]),
                };
                let message = format!("`#[{name}]` cannot stand on a value: {remedy}");
                return Err(error(attribute, &message));
            }
        }
        Ok(())
    }

    fn repeats(&self, other: &Value) -> bool {
        self.text == other.text
            || matches!((self.literal(), other.literal()), (Some(a), Some(b)) if a.is_identical(b))
    }
}

/// Whether two of `values` may be equal, for all that the macro can see.
pub(crate) fn may_repeat(values: &[Value], ty: &Type) -> bool {
    values.len() > 1 && values.iter().any(|value| !value.is_distinct || value.is_parsed(ty))
}

impl Values {
    /// Reads `#[values(...)]`, `#[types(...)]` or `#[range(...)]`.
    pub(crate) fn of(
        attribute: &Attribute,
        context: Context,
        configuration: &Configuration,
    ) -> Result<Values> {
        if attribute.path().is_ident("range") {
            return Values::range(attribute, context);
        }
        let of_types = attribute.path().is_ident("types");
        let tokens =
            attribute.arguments(if of_types { "types(u8, u64)" } else { "values(1, 2)" })?;
        Values::parse(tokens, configuration, &|input| match of_types {
            true => Ok(Value::verbatim(&input.parse::<Type>()?)),
            false => Ok(Value::new(input.parse()?, context)),
        })
    }

    /// Reads a list of what `read` takes, each with its marks.
    pub(crate) fn parse(
        tokens: TokenStream,
        configuration: &Configuration,
        read: &dyn Fn(syn::parse::ParseStream<'_>) -> Result<Value>,
    ) -> Result<Values> {
        let (mut values, mut errors) = (Values::default(), Errors::default());
        parse::list(tokens, &mut |input| {
            let mut attributes = input.call(Attribute::parse_outer)?;
            let mut value = read(input)?;
            let exists = errors.keep(configuration.apply(&mut attributes)).unwrap_or(true);
            errors.keep(value.annotate(&attributes));
            if !exists {
                values.removed.push(value);
            } else if values.present.iter().any(|earlier| earlier.repeats(&value)) {
                let remedy = "remove one, or favour it with `#[weight(2)]`";
                let message = format!("`{}` is listed twice: {remedy}", value.text);
                errors.push(error(&value.expr, &message));
            } else {
                values.present.push(value);
            }
            Ok(())
        })?;
        errors.check().map(|()| values)
    }

    /// Reads `#[range(a..b)]` or `#[range(a..=b)]`.
    fn range(attribute: &Attribute, context: Context) -> Result<Values> {
        let unknown = || {
            let message = "a range needs two integer or char literals, as in `0..4` or \
                           `'a'..='c'`: write any other as `#[values_from(0..LEN)]`";
            error(attribute, message)
        };
        let written = parse::one(attribute.arguments("range(0..4)")?).map_err(|_| unknown())?;
        let Expr::Range(range) = tokens::ungrouped(&written) else { return Err(unknown()) };
        let (Some(start), Some(end)) = (&range.start, &range.end) else { return Err(unknown()) };
        let (first, bound, is_char) = match (context.evaluate(start), context.evaluate(end)) {
            (Some(Constant::Integer(a, _)), Some(Constant::Integer(b, _))) => (a, b, false),
            (Some(Constant::Char(a)), Some(Constant::Char(b))) => (a as i128, b as i128, true),
            _ => return Err(unknown()),
        };
        let is_closed = matches!(range.limits, RangeLimits::Closed(_));
        let last = if is_closed { bound } else { bound.saturating_sub(1) };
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
        let (mut is_byte, mut suffix) = (false, String::new());
        tokens::any(range, &mut |trees, index| {
            let TokenTree::Literal(literal) = &trees[index] else { return false };
            let literal = Lit::new(literal.clone());
            (is_byte, suffix) = (matches!(literal, Lit::Byte(_)), literal.suffix().to_owned());
            is_byte || !suffix.is_empty()
        });
        let (span, mut values) = (end.span(), Values::default());
        for number in first..=last {
            let source = match char::from_u32(number as u32) {
                Some(character) if is_char => format!("{character:?}"),
                None if is_char => continue,
                _ if is_byte => format!("b'{}'", (number as u8).escape_ascii()),
                _ => format!("{number}{suffix}"),
            };
            values.present.push(Value::new(syn::LitStr::new(&source, span).parse()?, context));
        }
        Ok(values)
    }

    /// Refuses a list of which no ordinary case could be made.
    pub(crate) fn check_usable(&self, at: &dyn ToTokens) -> Result<()> {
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
