//! `#[conditions]`: checks the item, and hands it to `probes`.

mod preparation;
mod probes;
mod text;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::{Error, Item, Result};

use crate::suite::crate_option;
use crate::syntax::tokens;
use preparation::Preparation;
use probes::Prober;

/// A mistake leaves the item as it was, so that it causes no further errors.
pub(crate) fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    probed(options, &item)
        .unwrap_or_else(|error| tokens::joined([error.into_compile_error(), item]))
}

fn probed(options: TokenStream, tokens: &TokenStream) -> Result<TokenStream> {
    let crate_path = if options.is_empty() { quote!(::pairwise) } else { crate_option(&options)? };
    // The attribute of an enclosing item has been here already.
    if has_probe(tokens.clone()) {
        return Ok(tokens.clone());
    }
    let mut item: Item = syn::parse2(tokens.clone())?;
    match &item {
        Item::Fn(_) | Item::Impl(_) | Item::Trait(_) => {}
        Item::Mod(module) if module.content.is_some() => {}
        _ => {
            let message = "`#[conditions]` probes code: \
                           put it on a function with a body, an impl, a trait or an inline module";
            return Err(Error::new_spanned(tokens, message));
        }
    }
    Preparation.visit_item_mut(&mut item);
    Prober::new(crate_path).probe(&mut item);
    // Clippy judges the code as it was written. An `allow` would be an error under a `forbid`.
    Ok(quote!(#[cfg(clippy)] #tokens #[cfg(not(clippy))] #item))
}

fn has_probe(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_probe(group.stream()),
        TokenTree::Ident(name) => name == probes::MACRO,
        _ => false,
    })
}
