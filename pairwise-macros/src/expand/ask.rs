//! Code that asks derived types for their descriptions (see [`crate::domains`]).

use pairwise_core::collect::IteratorExt;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::Path;

use super::body::generated_at;
use crate::syntax::text;
use crate::syntax::tokens::is_word;

/// Passes a suite's `state` through the macros of the types at `paths`, and then to `resume!`.
pub(crate) fn ask_arguments(
    paths: &[Path],
    private: &TokenStream,
    state: &TokenStream,
) -> TokenStream {
    ask(paths, private, false, &quote!([#private::resume] #state))
}

/// The same for the `item` of a derive.
pub(crate) fn ask_fields(paths: &[Path], private: &TokenStream, item: &TokenStream) -> TokenStream {
    ask(paths, private, true, &quote!([#private::resume_domain] { #item }))
}

fn ask(paths: &[Path], private: &TokenStream, of_fields: bool, rest: &TokenStream) -> TokenStream {
    let (only, what) = if of_fields {
        (quote!(), quote!(field))
    } else {
        (quote!(#[cfg(test)]), quote!(argument))
    };
    // The compiler's error for a missing macro comes late, and says nothing of use. In a block a
    // macro can have a stand-in, whose error comes first. The compiler gives up on pending macros
    // one by one, from either end, so a copy stands on each side and one of them is reached. The call
    // has a block of its own, or the import beside it would wait for it.
    let mut checks = TokenStream::new();
    // To import a macro that hides one of these would be ambiguous, so it goes without.
    const DERIVES: &str = "Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd";
    for path in paths.iter().filter(|path| !DERIVES.split(' ').any(|name| path.is_ident(name))) {
        // The same goes for a type that hides one of the prelude, unless a third hides both.
        let name = path.get_ident().map(|name| {
            let mut name = name.clone();
            name.set_span(generated_at(name.span()));
            quote!(mod #name {})
        });
        checks.extend(quote_spanned! {generated_at(path.span())=>
            #only
            const _: () = {
                use #private::no_domain as Asked;
                { #name use #path as Asked; { Asked! { #what #path }; } }
            };
        });
    }
    let (first, others) = (&paths[0], &paths[1..]);
    quote!(#checks #only #first! { #([#others])* #rest } #checks)
}

/// The error for a type that has no macro to ask. `input` is `argument` or `field`, and the type.
pub(crate) fn no_domain(input: TokenStream) -> syn::Error {
    let trees = input.into_iter().collect_vec();
    let (is_field, path) = (is_word(trees.first(), "field"), trees.get(1..).unwrap_or_default());
    let path = quote!(#(#path)*);
    let (what, fixture, case) = match is_field {
        true => ("a field", "", ""),
        false => (
            "an argument",
            ", or for a fixture `#[values(fixture())]`",
            "\na `pairwise::Case` takes `#[context]`",
        ),
    };
    let message = format!(
        "{what} of type `{}` has no values: put `#[values(a, b)]` before it{fixture}\n\
         a type of your own can instead have `#[derive(pairwise::Domain)]`, if no `type` alias names it\n\
         if it has that already, the first `cannot find macro` shows which field needs a list{case}",
        text(&path)
    );
    syn::Error::new_spanned(path, message)
}
