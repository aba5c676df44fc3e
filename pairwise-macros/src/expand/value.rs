//! The code for one listed value.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned, ToTokens};
use syn::spanned::Spanned;
use syn::{Expr, Type};

use super::body::generated_at;
use crate::syntax::{tokens, types};
use crate::values::{Form, Value};

/// `value` as a `declared`, which is `spelled` so where the code stands, unless the values decide it.
pub(super) fn expression(
    value: &Value,
    declared: &Type,
    spelled: Option<&dyn ToTokens>,
    private: &TokenStream,
) -> TokenStream {
    let expr = &value.expr;
    match (&value.form, spelled) {
        (_, Some(ty)) if value.is_parsed(declared) => convert_text(expr, ty, private),
        (Form::Opaque(_), _) if !is_closure(expr) => quote!((#expr)),
        _ => expr.to_token_stream(),
    }
}

/// Whether its source text hides what it is, and its `Debug` text may tell.
pub(super) fn is_worth_showing(value: &Value, ty: &Type) -> bool {
    !value.is_self_evident() && can_be_shown(value, ty)
}

/// The `Debug` text of a function is its address.
pub(super) fn can_be_shown(value: &Value, ty: &Type) -> bool {
    !is_closure(&value.expr) && !matches!(types::ungrouped(ty), Type::FnPtr(_))
}

/// The string `literal` as a `ty`.
pub(crate) fn convert_text(
    literal: &Expr,
    ty: &dyn ToTokens,
    private: &TokenStream,
) -> TokenStream {
    let literal = tokens::ungrouped(literal);
    quote_spanned!(generated_at(literal.span())=> (#private::Text::<#ty>::NEW).convert(#literal))
}

pub(super) fn is_closure(expr: &Expr) -> bool {
    match tokens::ungrouped(expr) {
        Expr::Reference(it) => is_closure(&it.expr),
        other => matches!(other, Expr::Closure(_)),
    }
}
