//! Sorts the attributes of the function by where each must go.

use pairwise_core::collect::{IteratorExt, VecExt};
use proc_macro2::Ident;
use syn::{Attribute, Expr, LitStr, Meta, Safety, Token};

use super::foreign::Foreign;
use crate::error::{error, Errors, Result};
use crate::syntax::{parse, AttributeExt, Function};
use crate::values::Value;

pub(super) const RULES: [&str; 5] = ["exclude", "require", "include", "strength", "known_failure"];
pub(super) const FUTURE_REMEDY: &str = "values of an async suite are evaluated in its runtime: \
    remove this, and await the value itself, as in `#[values(connect().await)]`";

#[derive(Default)]
pub(crate) struct Attributes {
    /// `exclude`, `require`, `include`, `strength` and `known_failure`.
    pub(crate) rules: Vec<Attribute>,
    pub(crate) rows: Vec<TableRow>,
    pub(crate) expectation: Expectation,
    /// Lint levels, which apply to the body and to the values.
    pub(crate) lints: Vec<Attribute>,
    pub(crate) on_body: Vec<Attribute>,
    pub(crate) foreign: Foreign,
}

/// `#[ignore]` and `#[should_panic]`, for a suite or for one row of its table.
#[derive(Default)]
pub(crate) struct Expectation {
    pub(crate) ignore: Option<Attribute>,
    /// What the message must contain.
    pub(crate) panic: Option<String>,
}

/// One `#[case(...)]`.
pub(crate) struct TableRow {
    pub(crate) attribute: Attribute,
    /// The row as a value of the parameter `case`.
    pub(crate) value: Value,
    pub(crate) cells: Vec<Expr>,
    pub(crate) expectation: Expectation,
}

impl Attributes {
    pub(crate) fn sort(function: &Function, errors: &mut Errors) -> Attributes {
        let mut sorted = Attributes::default();
        // As in rstest, what stands before a `#[case]` belongs to that row.
        let mut pending: Vec<&Attribute> = Vec::new();
        for attribute in &function.attributes {
            if attribute.path().segments[0].ident == "case" {
                let row = TableRow::parse(attribute, &std::mem::take(&mut pending), &sorted.rows);
                sorted.rows.push_all(errors.keep(row));
            } else if matches!(&*attribute.name(), "ignore" | "should_panic" | "weight" | "invalid")
            {
                pending.push(attribute);
            } else {
                errors.keep(sorted.place(attribute));
            }
        }
        for attribute in pending {
            errors.keep(sorted.expectation.set(attribute));
        }
        let has_runtime = !sorted.foreign.wrappers.is_empty();
        if let Some(keyword) = function.signature.asyncness.filter(|_| !has_runtime) {
            let message = "an async suite needs a runtime: add `#[tokio::test]` or the like \
                           below `#[pairwise_test]`";
            errors.push(error(&keyword, message));
        }
        if let Safety::Unsafe(keyword) = &function.signature.safety {
            errors.push(error(keyword, "a test cannot be `unsafe`: use a block in its body"));
        }
        sorted
    }

    fn place(&mut self, attribute: &Attribute) -> Result<()> {
        let list = match attribute.name().as_str() {
            name if RULES.contains(&name) => &mut self.rules,
            _ if attribute.is_lint() => &mut self.lints,
            "doc" | "inline" | "cold" | "track_caller" | "must_use" | "coverage" => {
                &mut self.on_body
            }
            _ if attribute.is_for_compiler() || attribute.last_segment() == "conditions" => {
                &mut self.on_body
            }
            "values" | "values_from" | "files" | "range" | "types" | "context" => {
                return Err(error(
                    attribute,
                    "this belongs in the signature, before what it is for",
                ));
            }
            "awt" => return Err(error(attribute, FUTURE_REMEDY)),
            "test_attr" => {
                return self.place(&Attribute {
                    meta: parse::one(attribute.arguments("test_attr(ignore)")?)?,
                    ..attribute.clone()
                })
            }
            _ => return self.foreign.add(attribute),
        };
        list.push(attribute.clone());
        Ok(())
    }
}

impl Expectation {
    pub(crate) fn set(&mut self, attribute: &Attribute) -> Result<()> {
        let is_bare = matches!(attribute.meta, Meta::Path(_));
        match (attribute.name().as_str(), attribute.string()) {
            ("ignore", reason) if is_bare || reason.is_some() => {
                self.ignore = Some(attribute.clone())
            }
            ("ignore", _) => return Err(attribute.misused("ignore = \"reason\"")),
            ("should_panic", None) if !is_bare => {
                let usage = "should_panic(expected = \"part of the message\")";
                let message = parse::with(attribute.arguments(usage)?, &mut expected);
                self.panic = Some(message.map_err(|_| attribute.misused(usage))?);
            }
            ("should_panic", message) => self.panic = Some(message.unwrap_or_default()),
            _ => {
                let message = "this belongs before a value, or before a `#[case(...)]`";
                return Err(error(attribute, message));
            }
        }
        Ok(())
    }
}

/// Reads `expected = "text"`.
pub(crate) fn expected(input: syn::parse::ParseStream<'_>) -> Result<String> {
    if input.parse::<Ident>()? != "expected" {
        return Err(input.error("expected `expected`"));
    }
    let (_, text, _): (Token![=], LitStr, Option<Token![,]>) =
        (input.parse()?, input.parse()?, input.parse()?);
    Ok(text.value())
}

impl TableRow {
    fn parse(attribute: &Attribute, marks: &[&Attribute], earlier: &[TableRow]) -> Result<Self> {
        let segments = attribute.path().segments.iter().map_to_vec(|it| &it.ident);
        let numbered = Ident::new(&format!("case_{}", earlier.len() + 1), segments[0].span());
        let mut value = Value::verbatim(match segments[..] {
            // rstest lets rows share a name, so later ones go by their numbers.
            [_, name] if earlier.iter().all(|row| *name != row.value.text) => name,
            [_] | [_, _] => &numbered,
            _ => return Err(attribute.misused("case::name(1, 2)")),
        });
        let mut expectation = Expectation::default();
        for mark in marks {
            if !value.mark(mark)? {
                expectation.set(mark)?;
            }
        }
        let mut cells = Vec::new();
        parse::list(attribute.arguments("").unwrap_or_default(), &mut |input| {
            if let Some(misplaced) = input.call(Attribute::parse_outer)?.first() {
                let message = "a row is one value: put this before its `#[case(...)]`";
                return Err(error(misplaced, message));
            }
            cells.push(input.parse()?);
            Ok(())
        })?;
        Ok(TableRow { attribute: attribute.clone(), value, cells, expectation })
    }
}
