//! Code that has the compiler check what the macro cannot know.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::Path;

use super::body::generated_at;
use crate::rules::Assumption;
use crate::suite::Suite;
use crate::syntax::text;
use crate::values::{Fields, Named};

/// Passes `state` through the macros of the enums at `paths`, and then to `resume!`.
pub(crate) fn ask_enums(paths: &[Path], private: &TokenStream, state: TokenStream) -> TokenStream {
    // The compiler's error for a missing macro comes late, and says nothing of use. In a block a
    // macro can have a stand-in, whose error comes first. The compiler gives up on pending macros
    // one by one, from either end, so a copy stands on each side and one of them is reached. The call
    // has a block of its own, or the import beside it would wait for it.
    let mut checks = TokenStream::new();
    for path in paths {
        checks.extend(quote_spanned! {generated_at(path.span())=>
            #[cfg(test)]
            const _: () = {
                use #private::no_domain as Asked;
                { use #path as Asked; { Asked! { #path }; } }
            };
        });
    }
    let (first, others) = (&paths[0], &paths[1..]);
    quote!(#checks #[cfg(test)] #first! { #([#others])* [#private::resume] #state } #checks)
}

/// The error for an argument whose type is at `path`, and has no macro to ask.
pub(crate) fn no_domain(path: TokenStream) -> syn::Error {
    let message = format!(
        "an argument of type `{}` has no values: put `#[values(a, b)]` before it, \
         or for a fixture `#[values(fixture())]`\n\
         an enum of your own can instead have `#[derive(pairwise::Domain)]`, if no `type` alias names it\n\
         a `pairwise::Case` takes `#[context]`",
        text(&path)
    );
    syn::Error::new_spanned(path, message)
}

/// An item that compiles only if the assumption is right.
pub(super) fn check(suite: &Suite, assumption: &Assumption) -> TokenStream {
    let Assumption { value, other, ty } = assumption;
    let ty = ty.as_ref().and_then(|ty| suite.spelled(ty)).unwrap_or_else(|| quote!(_));
    let is_unit = |named: &Named| matches!(named.fields, Fields::None);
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
            let patterns = other.iter().chain([value]).map(any_instance);
            quote! {
                #[deny(unreachable_patterns)]
                let _ = |__pairwise_value: #ty| match __pairwise_value {
                    #(#patterns => (),)*
                    _ => (),
                };
            }
        }
    };
    quote!(#[cfg(test)] const _: () = { #statements };)
}

fn any_instance(named: &Named) -> TokenStream {
    let path = &named.path;
    match named.fields {
        Fields::None => quote!(#path),
        Fields::Positional(_) => quote_spanned!(named.span()=> #path(..)),
        Fields::ByName(..) => quote_spanned!(named.span()=> #path { .. }),
    }
}
