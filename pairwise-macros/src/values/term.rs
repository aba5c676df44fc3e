//! Arithmetic expressions: those that make a value, and those in a rule.

use pairwise_core::Condition;
use syn::{BinOp, Expr, Path, Type, UnOp};

use super::constant::{Constant, Number};
use crate::error::{unknown, RuleResult};
use crate::syntax::{path_names, tokens, types};

/// What decides the worth of an expression, besides its tokens.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context {
    /// The declared type, if it is a number.
    pub(crate) ty: Option<Number>,
    pub(crate) pointer_width: Option<u32>,
}

#[derive(Clone)]
pub(crate) enum Term {
    Constant(Constant),
    /// What an argument is worth for each value of its parameter. A table has several lists.
    Argument {
        parameter: usize,
        list: usize,
        values: Vec<Constant>,
    },
    /// A condition that is used as a value, as in `(a > 1) as u8`.
    Truth(Condition),
    Negated(Box<Term>),
    Inverted(Box<Term>),
    Cast(Box<Term>, Number),
    Binary(Box<Term>, BinOp, Box<Term>),
}

/// Reads the parts of a term that depend on arguments. It answers `None` for any other.
type Operands<'a> = &'a mut dyn FnMut(&Expr) -> RuleResult<Option<Term>>;

const MAX_DEPTH: usize = 256;

impl Context {
    /// The same target, for a value of type `ty`.
    pub(crate) fn of_type(self, ty: Option<&Type>) -> Context {
        let ty = ty.and_then(types::word).and_then(|name| Number::named(&name, self.pointer_width));
        Context { ty, ..self }
    }

    /// What the compiler will make of `expr`, if that is certain.
    pub(crate) fn evaluate(self, expr: &Expr) -> Option<Constant> {
        match expr {
            Expr::Lit(it) => Constant::literal(&it.lit, self.ty, self.pointer_width),
            _ => self.term(expr, &mut |_| Ok(None), 0).ok()?.value(&[], Constant::as_compiled),
        }
    }

    /// Reads one side of a rule's comparison.
    pub(crate) fn read(self, expr: &Expr, operands: Operands<'_>) -> RuleResult<Term> {
        self.term(expr, operands, 0)
    }

    fn term(self, expr: &Expr, operands: Operands<'_>, depth: usize) -> RuleResult<Term> {
        let expr = tokens::ungrouped(expr);
        if depth == MAX_DEPTH {
            let message = format!("one comparison may have {MAX_DEPTH} operations: split it");
            return Err(syn::Error::new(proc_macro2::Span::call_site(), message).into());
        }
        if let Some(term) = operands(expr)? {
            return Ok(term);
        }
        let untyped = self.of_type(None);
        let mut part =
            |context: Context, expr| context.term(expr, operands, depth + 1).map(Box::new);
        let term = match expr {
            Expr::Lit(_) => self.evaluate(expr).map(Term::Constant),
            Expr::Path(it) => self
                .associated(&it.path)
                .and_then(|(ty, name)| ty.constant(&name).map(Term::Constant)),
            Expr::Unary(it) => match it.op {
                UnOp::Neg(_) => Some(Term::Negated(part(self, &it.expr)?)),
                UnOp::Not(_) => Some(Term::Inverted(part(self, &it.expr)?)),
                _ => None,
            },
            Expr::Binary(it) => {
                let is_shift = matches!(it.op, BinOp::Shl(_) | BinOp::Shr(_));
                let left = part(self, &it.left)?;
                Some(Term::Binary(
                    left,
                    it.op,
                    part(if is_shift { untyped } else { self }, &it.right)?,
                ))
            }
            Expr::Cast(it) => match self.of_type(Some(&it.ty)).ty {
                Some(ty) => Some(Term::Cast(part(untyped, &it.expr)?, ty)),
                None => None,
            },
            Expr::Call(it) => match (&*it.func, it.args.first()) {
                (Expr::Path(function), Some(from)) => match self.associated(&function.path) {
                    Some((ty, name)) if name == "from" => {
                        Some(Term::Cast(part(untyped, from)?, ty))
                    }
                    _ => None,
                },
                _ => None,
            },
            _ => None,
        };
        term.ok_or_else(|| {
            let message = "a rule is evaluated while compiling, so it cannot work this out: \
                           use arguments, literals, limits such as `u8::MAX`, and arithmetic";
            unknown(expr, message)
        })
    }

    /// The type and the item of `u8::MAX`, or of `std::u8::MAX`.
    fn associated(self, path: &Path) -> Option<(Number, String)> {
        let segments = path_names(path);
        let [roots @ .., ty, name] = &segments[..] else { return None };
        let ty = Number::named(ty, self.pointer_width)?;
        roots.iter().all(|root| root == "std" || root == "core").then(|| (ty, name.clone()))
    }
}

impl Term {
    /// Calls `visit` on each part that has no parts.
    pub(crate) fn for_each_leaf(&mut self, visit: &mut dyn FnMut(&mut Term)) {
        match self {
            Term::Negated(term) | Term::Inverted(term) | Term::Cast(term, _) => {
                term.for_each_leaf(visit)
            }
            Term::Binary(left, _, right) => {
                left.for_each_leaf(visit);
                right.for_each_leaf(visit);
            }
            leaf => visit(leaf),
        }
    }

    /// Takes the floats of one list that have no known type for `f32`s.
    pub(crate) fn narrow(&mut self, wanted: usize) {
        self.for_each_leaf(&mut |leaf| match leaf {
            Term::Argument { list, values, .. } if *list == wanted => {
                for value in values {
                    if let Some(narrow) = value.as_f32() {
                        *value = narrow;
                    }
                }
            }
            _ => {}
        });
    }

    /// Its value in `row`, with exact integers. `None` on division by zero or overflow.
    pub(crate) fn exact_value(&self, row: &[usize]) -> Option<Constant> {
        self.value(row, Constant::exactly)
    }

    fn value(
        &self,
        row: &[usize],
        apply: fn(&Constant, &BinOp, &Constant) -> Option<Constant>,
    ) -> Option<Constant> {
        match self {
            Term::Constant(constant) => Some(constant.clone()),
            Term::Argument { parameter, values, .. } => Some(values[row[*parameter]].clone()),
            Term::Truth(condition) => Some(Constant::Bool(condition.eval(row))),
            Term::Negated(term) => term.value(row, apply)?.negated(),
            Term::Inverted(term) => term.value(row, apply)?.inverted(),
            Term::Cast(term, ty) => term.value(row, apply)?.cast(*ty),
            Term::Binary(a, operator, b) => {
                apply(&a.value(row, apply)?, operator, &b.value(row, apply)?)
            }
        }
    }

    /// A constant of the kind that this gives. `None` if its operations do not fit their operands.
    pub(crate) fn sample(&self) -> Option<Constant> {
        let sample = match self {
            Term::Constant(constant) => Some(constant.clone()),
            Term::Argument { values, .. } => {
                let first = values.first().cloned();
                first.filter(|first| values.iter().all(|value| value.is_comparable_with(first)))
            }
            Term::Truth(_) => Some(Constant::Bool(true)),
            Term::Negated(term) => term.sample()?.negated(),
            Term::Inverted(term) => term.sample()?.inverted(),
            Term::Cast(term, ty) => term.sample()?.cast(*ty),
            Term::Binary(a, operator, b) => a.sample()?.exactly(operator, &b.sample()?),
        };
        // No operation overflows on ones, or divides by zero.
        match sample? {
            Constant::Integer(_, ty) => Some(Constant::Integer(1, ty)),
            other => Some(other),
        }
    }
}
