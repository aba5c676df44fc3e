//! Code that has the compiler check what the macro cannot know.

use pairwise_core::collect::IteratorExt;
use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::Type;

use super::body::generated_at;
use crate::domains::Derived;
use crate::rules::Assumption;
use crate::suite::Suite;
use crate::syntax::tokens::{self, is_word};
use crate::syntax::{text, types};
use crate::values::{Contents, Named, Number};

/// Statements that compile only if the numeric types that `code` names are the standard ones. The
/// macro computes with them as if they were.
pub(crate) fn standard_types(code: &TokenStream, private: &TokenStream) -> TokenStream {
    let (mut checked, mut statements) = (Vec::new(), TokenStream::new());
    tokens::any(code, &mut |trees, index| {
        let TokenTree::Ident(word) = &trees[index] else { return false };
        let name = word.to_string();
        let is_meant = Number::named(&name, Some(64)).filter(|_| is_type(trees, index));
        let Some(number) = is_meant.filter(|_| !tokens::is_continuation(trees, index)) else {
            return false;
        };
        let item = trees.get(index + 3).filter(|_| tokens::is_separator(trees, index + 1));
        let item = item.filter(|it| number.constant(&it.to_string()).is_some());
        let standard = Ident::new(&name, generated_at(word.span()));
        let mut require = |key: String, statement: TokenStream| {
            if !checked.contains(&key) {
                statements.extend(statement);
                checked.push(key);
            }
        };
        // A module of the type's name hides only its items.
        if let Some(item) = item {
            require(
                format!("{name}::{item}"),
                quote_spanned! {standard.span()=>
                    const _: () = #private::require_same(
                        &#word::#item.to_ne_bytes(),
                        &::core::primitive::#standard::#item.to_ne_bytes(),
                    );
                },
            );
        } else {
            require(
                name,
                quote_spanned! {standard.span()=>
                    let _ = #private::require_standard::<#word, ::core::primitive::#standard>;
                },
            );
        }
        false
    });
    statements
}

/// Whether the word at `index` follows a `:`, an `as` or a field's attribute, or starts a path.
fn is_type(trees: &[TokenTree], index: usize) -> bool {
    let before = trees.get(index.wrapping_sub(1));
    tokens::is_punct(before, ':')
        || is_word(before, "as")
        || matches!(before, Some(TokenTree::Group(_)))
        || tokens::is_separator(trees, index + 1)
}

/// What `Domain::FINGERPRINT` is for the type that the macro takes `ty` to be.
pub(super) fn fingerprint(ty: Option<&Type>, derived: Option<&Derived>) -> TokenStream {
    let inner = derived.map_or(Literal::u64_suffixed(0), |it| it.fingerprint.clone());
    match ty.map_or(0, types::options_around) as u64 {
        0 => quote!(#inner),
        options => quote!({ #inner.wrapping_add(#options) }),
    }
}

/// Items that compile only if the assumptions are right.
pub(crate) fn check(suite: &Suite, assumptions: &[Assumption]) -> TokenStream {
    tokens::joined(assumptions.iter().map_to_vec(|assumption| check_one(suite, assumption)))
}

fn check_one(suite: &Suite, assumption: &Assumption) -> TokenStream {
    let (value, other, ty) = match assumption {
        Assumption::Variant { value, other, ty } => (value, other, ty),
        Assumption::Variable(name) => {
            return quote!(#[cfg(test)] const _: () = { let #name @ () = (); #name };)
        }
    };
    // Nothing else would tell the compiler what an `Option` or a `Result` holds.
    let prelude_type = value.prelude_type().and(other.as_ref().unwrap_or(value).prelude_type());
    let ty = match (ty.as_ref().and_then(|ty| suite.spelled(ty)), prelude_type) {
        (Some(ty), _) => ty,
        (_, Some("Option")) => quote!(::core::option::Option<()>),
        (_, Some(_)) => quote!(::core::result::Result<(), ()>),
        _ => quote!(_),
    };
    let is_unit = |named: &Named| matches!(named.contents, Contents::None);
    let statements = match other {
        None if is_unit(value) => return TokenStream::new(),
        Some(other) if is_unit(value) || is_unit(other) => {
            let (unit, other) = if is_unit(value) { (value, other) } else { (other, value) };
            let (path, pattern) = (&unit.path, any_instance(other));
            let message = format!(
                "the macro cannot tell what `{}` is, and read a rule as if it did not match `{}`: \
                 list the value itself, or name it in the rule with `==`",
                text(path),
                text(&pattern)
            );
            quote_spanned! {generated_at(unit.span())=>
                let __pairwise_value: #ty = #path;
                let __pairwise_matches = ::core::matches!(__pairwise_value, #pattern);
                let _ = ::core::mem::ManuallyDrop::new(__pairwise_value);
                ::core::assert!(!__pairwise_matches, "{}", #message);
            }
        }
        // A function is no pattern, and a second name for one variant is an unreachable one.
        _ => {
            let (other, value) = (other.as_ref().map(any_instance), any_instance(value));
            let other = other.map(|pattern| quote!(#pattern => (),));
            quote! {
                #[deny(unreachable_patterns)]
                let _ = |__pairwise_value: #ty| match __pairwise_value {
                    #other
                    #value => (),
                    _ => (),
                };
            }
        }
    };
    quote!(#[cfg(test)] const _: () = { #statements };)
}

fn any_instance(named: &Named) -> TokenStream {
    let path = &named.path;
    match named.contents {
        Contents::None => quote!(#path),
        Contents::Positional(_) => quote_spanned!(named.span()=> #path(..)),
        Contents::ByName(..) => quote_spanned!(named.span()=> #path { .. }),
    }
}
