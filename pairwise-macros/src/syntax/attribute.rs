//! Outer attributes: `#[path]`, `#[path(arguments)]` and `#[path = value]`.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::{stream, text, Kind, Literal, Token};
use crate::error::{error, Result};

#[derive(Clone)]
pub(crate) struct Attribute {
    /// As in `tokio::test`, without a leading `::`.
    pub(crate) path: String,
    /// `#` and the brackets.
    pub(crate) tokens: [Token; 2],
    path_length: usize,
}

/// Splits the attributes off the front of `tokens`.
pub(crate) fn take_attributes(mut tokens: &[Token]) -> (Vec<Attribute>, &[Token]) {
    let mut attributes = Vec::new();
    while let [pound, brackets, rest @ ..] = tokens {
        if !pound.is("#") || !brackets.is("[") {
            break;
        }
        attributes.push(Attribute::new(pound.clone(), brackets.clone()));
        tokens = rest;
    }
    (attributes, tokens)
}

impl Attribute {
    fn new(pound: Token, brackets: Token) -> Self {
        let mut path = String::new();
        let mut path_length = 0;
        for token in &brackets.inner {
            if token.kind != Kind::Word && !token.is("::") {
                break;
            }
            if path_length > 0 || token.kind == Kind::Word {
                path.push_str(&token.text);
            }
            path_length += 1;
        }
        Attribute { path, tokens: [pound, brackets], path_length }
    }

    /// An attribute that stands in the place of this one, as those inside a `cfg_attr` do.
    pub(crate) fn replaced_by(&self, contents: &[Token]) -> Self {
        Attribute::new(self.tokens[0].clone(), self.tokens[1].with_inner(contents.to_vec()))
    }

    /// What stands between the brackets.
    pub(crate) fn contents(&self) -> &[Token] {
        &self.tokens[1].inner
    }

    pub(crate) fn path_tokens(&self) -> &[Token] {
        &self.contents()[..self.path_length]
    }

    pub(crate) fn last_segment(&self) -> &str {
        self.path_tokens().last().map_or("", |segment| &segment.text)
    }

    /// What follows the path.
    pub(crate) fn rest(&self) -> &[Token] {
        &self.contents()[self.path_length..]
    }

    /// What stands in the parentheses. `usage` is an example, for the error when there are none.
    pub(crate) fn arguments(&self, usage: &str) -> Result<&[Token]> {
        match self.rest() {
            [group] if group.kind == Kind::Group => Ok(&group.inner),
            _ => Err(self.misused(usage)),
        }
    }

    /// Refuses anything after the path.
    pub(crate) fn expect_bare(&self) -> Result<()> {
        match self.rest() {
            [] => Ok(()),
            _ => Err(self.misused(&self.path)),
        }
    }

    /// The string of `#[path = "string"]`.
    pub(crate) fn string(&self) -> Option<String> {
        let (equals, value) = self.rest().split_first()?;
        match Literal::parse(value) {
            Some(Literal::Text(text)) if equals.is("=") => Some(text),
            _ => None,
        }
    }

    pub(crate) fn text(&self) -> String {
        text(&self.tokens)
    }

    pub(crate) fn error(&self, message: &str) -> syn::Error {
        error(&self.tokens, message)
    }

    pub(crate) fn misused(&self, usage: &str) -> syn::Error {
        self.error(&format!("write this as `#[{usage}]`"))
    }
}

impl ToTokens for Attribute {
    fn to_tokens(&self, output: &mut TokenStream) {
        output.extend(stream(&self.tokens));
    }
}
