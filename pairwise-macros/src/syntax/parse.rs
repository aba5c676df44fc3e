//! The way into syn's parser. Its own is compiled anew for each closure and type, and this is not.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream, Parser};
use syn::Token;

use crate::error::Result;

/// Has `read` take all of `tokens`.
pub(crate) fn all(
    tokens: TokenStream,
    read: &mut dyn FnMut(ParseStream<'_>) -> Result<()>,
) -> Result<()> {
    read.parse2(tokens)
}

/// What `read` makes of all of `tokens`.
pub(crate) fn with<T>(
    tokens: TokenStream,
    read: &mut dyn FnMut(ParseStream<'_>) -> Result<T>,
) -> Result<T> {
    let mut value = None;
    all(tokens, &mut |input| {
        value = Some(read(input)?);
        Ok(())
    })?;
    Ok(value.expect("it was read"))
}

pub(crate) fn one<T: Parse>(tokens: TokenStream) -> Result<T> {
    with(tokens, &mut T::parse)
}

/// Takes tokens up to a comma, or to where `is_end` says.
pub(crate) fn until(
    input: ParseStream<'_>,
    is_end: fn(ParseStream<'_>) -> bool,
) -> Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) && !is_end(input) {
        input.parse::<TokenTree>()?.to_tokens(&mut tokens);
    }
    Ok(tokens)
}

/// Calls `item` for each part of a list with commas.
pub(crate) fn list(
    tokens: TokenStream,
    item: &mut dyn FnMut(ParseStream<'_>) -> Result<()>,
) -> Result<()> {
    all(tokens, &mut |input| {
        while !input.is_empty() {
            if input.peek(Token![,]) {
                return Err(input.error("remove this comma, or put what is missing before it"));
            }
            item(input)?;
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    })
}
