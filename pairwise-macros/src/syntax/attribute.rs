//! Reading attributes, with errors that show how each is written.

use proc_macro2::TokenStream;
use syn::{Attribute, Expr, ExprLit, Lit, Meta};

use super::text::path_names;
use super::tokens::close_fragments;
use crate::error::{error, Result};

pub(crate) trait AttributeExt {
    /// Its path, as in `tokio::test`, without a leading `::`.
    fn name(&self) -> String;
    fn last_segment(&self) -> String;
    /// What stands in its brackets. `usage` is an example, for the error when that is nothing.
    fn arguments(&self, usage: &str) -> Result<TokenStream>;
    /// Refuses anything after the path.
    fn expect_bare(&self) -> Result<()>;
    /// The string of `#[path = "string"]`.
    fn string(&self) -> Option<String>;
    /// Whether it sets the level of lints.
    fn is_lint(&self) -> bool;
    /// Whether it only speaks to the compiler or its tools.
    fn is_for_compiler(&self) -> bool;
    fn misused(&self, usage: &str) -> syn::Error;
}

impl AttributeExt for Attribute {
    fn name(&self) -> String {
        path_names(self.path()).join("::")
    }

    fn last_segment(&self) -> String {
        path_names(self.path()).pop().unwrap_or_default()
    }

    fn arguments(&self, usage: &str) -> Result<TokenStream> {
        match &self.meta {
            Meta::List(list) if !list.tokens.is_empty() => Ok(close_fragments(&list.tokens)),
            _ => Err(self.misused(usage)),
        }
    }

    fn expect_bare(&self) -> Result<()> {
        self.meta.require_path_only().map(drop).map_err(|_| self.misused(&self.name()))
    }

    fn string(&self) -> Option<String> {
        match super::tokens::ungrouped(&self.meta.require_name_value().ok()?.value) {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        }
    }

    fn is_lint(&self) -> bool {
        matches!(self.name().as_str(), "allow" | "expect" | "warn" | "deny" | "forbid")
    }

    fn is_for_compiler(&self) -> bool {
        self.is_lint() || matches!(self.name().split_once("::"), Some(("rustfmt" | "clippy", _)))
    }

    fn misused(&self, usage: &str) -> syn::Error {
        error(self, &format!("write this as `#[{usage}]`"))
    }
}
