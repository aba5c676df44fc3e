//! What generated code calls the things around it.

use proc_macro2::{Ident, Span, TokenStream};

use crate::plan::Plan;
use crate::suite::Suite;

pub(super) struct Scope<'a> {
    pub(super) suite: &'a Suite<'a>,
    pub(super) plan: &'a Plan,
    pub(super) private: TokenStream,
    pub(super) call: Ident,
}

impl Scope<'_> {
    /// The entries of `list` that rules name, and that others may equal.
    pub(super) fn compared(&self, list: Option<usize>) -> Vec<usize> {
        let mut entries = Vec::new();
        for question in &self.plan.questions {
            match &question.equality {
                Some(equality) if Some(equality.list) == list => entries.push(equality.entry),
                _ => {}
            }
        }
        entries
    }
}

/// A variable that the user's code cannot name.
pub(crate) fn local(name: &str) -> Ident {
    Ident::new(&format!("__pairwise_{name}"), Span::mixed_site())
}
