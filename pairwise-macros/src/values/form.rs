//! As much of a value or a pattern as its syntax tells.

use pairwise_core::collect::IteratorExt;
use proc_macro2::Span;
use syn::{Expr, ExprRange, Pat, Path, RangeLimits};

use super::constant::Constant;
use super::term::Context;
use crate::syntax::{text, tokens, PunctuatedExt};

#[derive(Clone)]
pub(crate) enum Form {
    Constant(Constant),
    Named(Named),
    Tuple(Vec<Form>),
    Array(Vec<Form>),
    Reference(Box<Form>),
    /// Anything else, by its text.
    Opaque(String),
    /// The pattern `_`.
    Any,
    /// The pattern `..`, among others.
    Rest,
    Alternatives(Vec<Form>),
    /// The start, the end, and whether that is included.
    Range(Option<Constant>, Option<Constant>, bool),
}

/// A path with its fields. Syntax does not tell a variant from a constant or a function.
#[derive(Clone)]
pub(crate) struct Named {
    pub(crate) path: Path,
    /// The text of each segment.
    pub(crate) segments: Vec<String>,
    pub(crate) contents: Contents,
}

/// What stands in the brackets after a path.
#[derive(Clone)]
pub(crate) enum Contents {
    None,
    Positional(Vec<Form>),
    /// With whether a `..` stands for others.
    ByName(Vec<(String, Form)>, bool),
}

impl Form {
    pub(crate) fn of_value(expr: &Expr, context: Context) -> Form {
        let inner = |expr| Form::of_value(expr, context.of_type(None));
        let expr = tokens::ungrouped(expr);
        if let Some(constant) = context.evaluate(expr) {
            return Form::Constant(constant);
        }
        match expr {
            Expr::Path(it) if it.qself.is_none() => named(&it.path, Contents::None),
            Expr::Call(it) => match &*it.func {
                Expr::Path(function) if function.qself.is_none() => {
                    named(&function.path, Contents::Positional(it.args.mapped(inner)))
                }
                _ => Form::Opaque(text(expr)),
            },
            Expr::Struct(it) if it.qself.is_none() && it.rest.is_none() => {
                let fields = it.fields.mapped(|it| (text(&it.member), inner(&it.expr)));
                named(&it.path, Contents::ByName(fields, false))
            }
            Expr::Tuple(it) => Form::Tuple(it.elems.mapped(inner)),
            Expr::Array(it) => Form::Array(it.elems.mapped(inner)),
            Expr::Reference(it) if it.mutability.is_none() => {
                Form::Reference(Box::new(inner(&it.expr)))
            }
            _ => Form::Opaque(text(expr)),
        }
    }

    pub(crate) fn of_pattern(pattern: &Pat, context: Context) -> Form {
        let same = |pattern| Form::of_pattern(pattern, context);
        let inner = |pattern| Form::of_pattern(pattern, context.of_type(None));
        match pattern {
            Pat::Wild(_) => Form::Any,
            Pat::Rest(_) => Form::Rest,
            Pat::Paren(it) => same(&it.pat),
            Pat::Or(it) => Form::Alternatives(it.cases.mapped(same)),
            Pat::Lit(it) => Form::of_value(&Expr::Lit(it.clone()), context),
            Pat::Path(it) => Form::of_value(&Expr::Path(it.clone()), context),
            Pat::Ident(it) if it.subpat.is_none() => {
                named(&it.ident.clone().into(), Contents::None)
            }
            Pat::TupleStruct(it) if it.qself.is_none() => {
                named(&it.path, Contents::Positional(it.elems.mapped(inner)))
            }
            Pat::Struct(it) if it.qself.is_none() => {
                let fields = it.fields.mapped(|it| (text(&it.member), inner(&it.pat)));
                named(&it.path, Contents::ByName(fields, it.rest.is_some()))
            }
            Pat::Tuple(it) => Form::Tuple(it.elems.mapped(inner)),
            Pat::Slice(it) => Form::Array(it.elems.mapped(inner)),
            Pat::Reference(it) => Form::Reference(Box::new(inner(&it.pat))),
            Pat::Range(it) => range(it, context).unwrap_or_else(|| Form::Opaque(text(it))),
            _ => Form::Opaque(text(pattern)),
        }
    }

    pub(crate) fn constant(&self) -> Option<&Constant> {
        let Form::Constant(constant) = self else { return None };
        Some(constant)
    }

    pub(crate) fn parts(&self) -> Vec<&Form> {
        match self {
            Form::Named(Named { contents: Contents::ByName(fields, _), .. }) => {
                fields.iter().map_to_vec(|(_, form)| form)
            }
            Form::Named(Named { contents: Contents::Positional(parts), .. })
            | Form::Tuple(parts)
            | Form::Array(parts)
            | Form::Alternatives(parts) => parts.iter().collect_vec(),
            Form::Reference(inner) => vec![inner],
            _ => Vec::new(),
        }
    }

    /// Whether `test` is true of this or of a part, at any depth.
    pub(crate) fn any(&self, test: &dyn Fn(&Form) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    /// Whether evaluating it runs no code.
    pub(crate) fn is_inert(&self) -> bool {
        !self.any(&|form| {
            matches!(
                form,
                Form::Opaque(_) | Form::Named(Named { contents: Contents::Positional(_), .. })
            )
        })
    }

    /// Whether the two have one form, given when two paths and two constants count as the same.
    pub(crate) fn is_like(
        &self,
        other: &Form,
        paths: &dyn Fn(&Named, &Named) -> bool,
        constants: &dyn Fn(&Constant, &Constant) -> bool,
    ) -> bool {
        let like = |a: &Form, b: &Form| a.is_like(b, paths, constants);
        let all =
            |a: &[Form], b: &[Form]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| like(a, b));
        match (self, other) {
            (Form::Constant(a), Form::Constant(b)) => constants(a, b),
            (Form::Opaque(a), Form::Opaque(b)) => a == b,
            (Form::Tuple(a), Form::Tuple(b)) | (Form::Array(a), Form::Array(b)) => all(a, b),
            (Form::Reference(a), Form::Reference(b)) => like(a, b),
            (Form::Named(a), Form::Named(b)) if paths(a, b) => match (&a.contents, &b.contents) {
                (Contents::None, Contents::None) => true,
                (Contents::Positional(a), Contents::Positional(b)) => all(a, b),
                (Contents::ByName(a, false), Contents::ByName(b, false)) => {
                    a.len() == b.len()
                        && a.iter().all(|a| b.iter().any(|b| a.0 == b.0 && like(&a.1, &b.1)))
                }
                _ => false,
            },
            _ => false,
        }
    }
}

impl Named {
    pub(crate) fn name(&self) -> &str {
        &self.segments[self.segments.len() - 1]
    }

    /// The segment before its name.
    pub(crate) fn owner(&self) -> Option<&str> {
        Some(&self.segments[self.segments.len().checked_sub(2)?])
    }

    /// The enum of the prelude that has a variant of this spelling.
    pub(crate) fn prelude_type(&self) -> Option<&'static str> {
        let name = match self.name() {
            "None" | "Some" => "Option",
            "Ok" | "Err" => "Result",
            _ => return None,
        };
        (self.owner().unwrap_or(name) == name).then_some(name)
    }

    /// Whether it is a bare path in the same type or module as `other`.
    pub(crate) fn is_beside(&self, other: &Named) -> bool {
        matches!(self.contents, Contents::None)
            && self.owner().is_some()
            && self.owner() == other.owner()
    }

    pub(crate) fn span(&self) -> Span {
        self.path.segments[self.segments.len() - 1].ident.span()
    }
}

fn named(path: &Path, contents: Contents) -> Form {
    let segments = path.segments.iter().map_to_vec(|segment| text(segment));
    Form::Named(Named { path: path.clone(), segments, contents })
}

fn range(range: &ExprRange, context: Context) -> Option<Form> {
    let bound = |end: &Option<Box<Expr>>| match end {
        Some(end) => context.evaluate(end).map(Some),
        None => Some(None),
    };
    let is_closed = matches!(range.limits, RangeLimits::Closed(_));
    Some(Form::Range(bound(&range.start)?, bound(&range.end)?, is_closed))
}
