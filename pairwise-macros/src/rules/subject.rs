//! What a rule speaks of, and which listed value a piece of a rule stands for.

use pairwise_core::collect::{IteratorExt, VecExt};
use quote::ToTokens;
use syn::{Expr, Type, UnOp};

use super::grammar::written;
use crate::domains::Derived;
use crate::error::{mistake, suggest, unknown, RuleError, RuleResult};
use crate::suite::{Origin, Source, Suite};
use crate::syntax::{text, tokens, types, PunctuatedExt};
use crate::values::{Constant, Context, Form, Named, Value};

/// A parameter, or one `#[case]` argument.
pub(super) struct Subject<'a> {
    pub(super) name: &'a str,
    pub(super) parameter: usize,
    /// See [`Suite::list_of`].
    pub(super) list: usize,
    /// What it is for each value of the parameter.
    pub(super) values: &'a [Value],
    pub(super) removed: &'a [Value],
    pub(super) ty: Option<&'a Type>,
    /// `None` for a `#[case]` argument.
    pub(super) origin: Option<&'a Origin>,
    pub(super) context: Context,
    /// Whether it is not an argument itself.
    pub(super) is_field: bool,
}

/// One for each parameter, and then one for each `#[case]` argument.
pub(super) fn subjects<'a>(suite: &'a Suite) -> Vec<Subject<'a>> {
    let mut subjects = Vec::new();
    let mut add = |name: &'a str, parameter, values, removed, ty, origin| {
        let context = suite.context.of_type(ty);
        let is_field = !suite.inputs.iter().any(|input| input.name == name);
        let list = subjects.len();
        subjects.push(Subject {
            name,
            parameter,
            list,
            values,
            removed,
            ty,
            origin,
            context,
            is_field,
        });
    };
    for (index, it) in suite.parameters.iter().enumerate() {
        add(
            &it.name,
            index,
            &it.values.present,
            &it.values.removed,
            it.ty.as_ref(),
            Some(&it.origin),
        );
    }
    for input in &suite.inputs {
        if let Source::TableCell { parameter, cells } = &input.source {
            add(&input.name, *parameter, cells, &[], Some(&input.argument.ty), None);
        }
    }
    subjects
}

impl Subject<'_> {
    pub(super) fn is_type(&self) -> bool {
        matches!(self.origin, Some(Origin::Type))
    }

    /// Whether its values have nothing but their names, as types and rows do.
    pub(super) fn is_nominal(&self) -> bool {
        matches!(self.origin, Some(Origin::Type | Origin::Table))
    }

    pub(super) fn derived(&self) -> Option<&Derived> {
        let Some(Origin::Domain(derived) | Origin::Variants(derived)) = self.origin else {
            return None;
        };
        derived.as_ref()
    }

    /// The same text for the subjects that take all values of one type, unless that is `bool`.
    pub(super) fn domain(&self) -> Option<String> {
        let Some(Origin::Domain(derived)) = self.origin else { return None };
        match (derived, types::options_around(self.ty?)) {
            (None, 0) => None,
            (_, options) => {
                Some(format!("{options} {}", text(&derived.as_ref().map(|it| &it.fingerprint))))
            }
        }
    }

    /// Whether `path` is spelled as a variant: one of its derived enum, or of the prelude.
    pub(super) fn is_variant(&self, path: &Named) -> bool {
        let is_own = |derived: &Derived| {
            derived.variants.iter().any(|variant| variant == path.name())
                && path.owner().is_none_or(|owner| derived.is_called(owner))
        };
        path.prelude_type().is_some() || self.derived().is_some_and(is_own)
    }

    /// Whether `expr` is made of literals, names, operators and variants alone. A `*`, a `&` and a
    /// field are not among those, since they may start a lazy static.
    pub(super) fn calls_nothing(&self, expr: &Expr) -> bool {
        let parts = match tokens::ungrouped(expr) {
            Expr::Lit(_) | Expr::Path(_) => Vec::new(),
            Expr::Unary(it) if !matches!(it.op, UnOp::Deref(_)) => vec![&*it.expr],
            Expr::Cast(it) => vec![&*it.expr],
            Expr::Binary(it) => vec![&*it.left, &*it.right],
            Expr::Tuple(it) => it.elems.elements(),
            Expr::Array(it) => it.elems.elements(),
            Expr::Struct(it) if it.rest.is_none() => it.fields.mapped(|field| &field.expr),
            Expr::Call(it) => match Form::of_value(&it.func, self.context) {
                Form::Named(path) if self.is_variant(&path) => it.args.elements(),
                _ => return false,
            },
            _ => return false,
        };
        parts.iter().all(|part| self.calls_nothing(part))
    }

    pub(super) fn is_same_path(&self, a: &Named, b: &Named) -> bool {
        a.segments == b.segments || a.name() == b.name() && self.is_variant(a) && self.is_variant(b)
    }

    /// The values that `expr` names: none if `#[cfg]` removed the value, and `None` if it is not listed.
    pub(super) fn lookup(&self, expr: &Expr) -> Option<Vec<usize>> {
        match self.is_nominal() {
            true => self.lookup_form(&Form::Opaque(text(&written(tokens::ungrouped(expr))))),
            false => self.lookup_form(&Form::of_value(expr, self.context)),
        }
    }

    pub(super) fn lookup_form(&self, form: &Form) -> Option<Vec<usize>> {
        let equal = |a: &Constant, b: &Constant| {
            a.is_identical(b) || a.compare(b).is_some_and(|it| it.is_eq())
        };
        let among = |values: &[Value], constants: &dyn Fn(&Constant, &Constant) -> bool| {
            let paths = |a: &Named, b: &Named| self.is_same_path(a, b);
            let is_like = |&index: &usize| values[index].form.is_like(form, &paths, constants);
            (0..values.len()).filter_to_vec(is_like)
        };
        // `1u8` and `1u16`, or `0.0` and `-0.0`, are equal but may both be listed.
        let mut found = among(self.values, &Constant::is_identical);
        if found.is_empty() || self.origin.is_none() {
            found = among(self.values, &equal);
        }
        if let (true, Some(Origin::Table), Form::Opaque(name)) =
            (found.is_empty(), self.origin, form)
        {
            found.push_all((0..self.values.len()).find(|row| *name == format!("case_{}", row + 1)));
        }
        (!found.is_empty() || !among(self.removed, &equal).is_empty()).then_some(found)
    }

    pub(super) fn not_listed(&self, tokens: &dyn ToTokens) -> RuleError {
        let written = text(tokens);
        let known = self.values.iter().map_to_vec(|value| value.text.as_str());
        let remedy = suggest(&written, &known);
        mistake(tokens, &format!("`{written}` is not a value of `{}`: {remedy}", self.name))
    }

    /// What `value` is worth. A string that is parsed into another type is worth something else.
    pub(super) fn worth<'v>(&self, value: &'v Value) -> Option<&'v Constant> {
        let is_parsed = matches!(value.form, Form::Constant(Constant::Text(_)))
            && !self.ty.is_some_and(types::is_str);
        value.form.constant().filter(|_| !is_parsed)
    }

    /// What each of its values is worth, or an error at `at`.
    pub(super) fn constants(&self, at: &dyn ToTokens) -> RuleResult<Vec<Constant>> {
        let worth = |value: &Value| {
            self.worth(value).cloned().ok_or_else(|| {
                let reason = match value.form {
                    Form::Constant(_) => "is parsed into another type",
                    _ => "is not known while compiling",
                };
                let message = format!(
                    "this needs to know every value of `{name}`, but `{}` {reason}: \
                     name the values that you mean, as in `{name} == a || {name} == b`",
                    value.text,
                    name = self.name,
                );
                unknown(at, &message)
            })
        };
        let mut constants = Vec::new();
        for value in self.values {
            constants.push(worth(value)?);
        }
        Ok(constants)
    }
}
