//! `#[conditions]`: checks the item, and hands it to `probes`.
//!
//! This is the one place that needs syntax trees, so only the feature `explore` builds syn's.

mod fragments;
mod probes;

use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::Item;

use crate::error::{error, Result};
use crate::suite::CratePath;
use crate::syntax::{any_token, lex};
use probes::Prober;

/// A mistake leaves the item as it was, so that it causes no further errors.
pub(crate) fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    probed(options, item.clone())
        .unwrap_or_else(|error| [error.into_compile_error(), item].into_iter().collect())
}

fn probed(options: TokenStream, tokens: TokenStream) -> Result<TokenStream> {
    let options = lex(options);
    let crate_path =
        if options.is_empty() { CratePath::default() } else { CratePath::parse(&options)? };
    // The attribute of an enclosing item has been here already.
    if any_token(&lex(tokens.clone()), &|token| token.is(probes::MACRO)) {
        return Ok(tokens);
    }
    let mut item: Item = syn::parse2(tokens.clone())?;
    match &item {
        Item::Fn(_) | Item::Impl(_) | Item::Trait(_) => {}
        Item::Mod(module) if module.content.is_some() => {}
        _ => {
            let message = "`#[conditions]` probes code: \
                           put it on a function with a body, an impl, a trait or an inline module";
            return Err(error(&lex(tokens), message));
        }
    }
    fragments::Parenthesize.visit_item_mut(&mut item);
    Prober::new(crate_path.tokens()).probe(&mut item);
    // Probes hide that a condition is constant, follow calls that never return, and add blocks.
    // Builds without them still get these lints.
    Ok(quote! {
        #[allow(unconditional_panic, arithmetic_overflow, unreachable_code)]
        #[allow(clippy::redundant_else, clippy::semicolon_if_nothing_returned)]
        #[allow(clippy::single_match_else, unfulfilled_lint_expectations)]
        #item
    })
}
