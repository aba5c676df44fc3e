//! Attributes of which pairwise has never heard.

use proc_macro::{TokenStream, TokenTree};

/// Splits a function into what comes before its body, and the body.
fn split(item: TokenStream) -> (TokenStream, TokenTree) {
    let mut trees: Vec<TokenTree> = item.into_iter().collect();
    let body = trees.pop().unwrap();
    (trees.into_iter().collect(), body)
}

/// Runs the body again if it returns an error.
#[proc_macro_attribute]
pub fn retry(_: TokenStream, item: TokenStream) -> TokenStream {
    let (head, body) = split(item);
    let code = "let attempt = || -> Result<(), String> BODY; attempt().or_else(|_| attempt())";
    format!("#[test] {head} {{ {} }}", code.replace("BODY", &body.to_string())).parse().unwrap()
}

/// Never runs the body.
#[proc_macro_attribute]
pub fn hollow(_: TokenStream, item: TokenStream) -> TokenStream {
    format!("{} {{}}", split(item).0).parse().unwrap()
}

/// Removes the function.
#[proc_macro_attribute]
pub fn remove(_: TokenStream, _: TokenStream) -> TokenStream {
    TokenStream::new()
}

/// Puts its argument on the function, as an attribute.
#[proc_macro_attribute]
pub fn put(attribute: TokenStream, item: TokenStream) -> TokenStream {
    format!("#[{attribute}]").parse::<TokenStream>().unwrap().into_iter().chain(item).collect()
}
