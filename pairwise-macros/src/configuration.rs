//! `#[cfg]` and `#[cfg_attr]` on values and arguments.
//!
//! A macro cannot evaluate a predicate, but the compiler evaluates an item's own `cfg_attr`s before
//! it calls the item's macros. So the item is emitted again with one marker for each predicate, and
//! comes back with the markers of those that hold.

use proc_macro2::TokenStream;
use quote::quote;

use crate::error::Result;
use crate::syntax::{split, stream, take_attributes, text, Attribute, Function, Grammar, Token};

const MARKER: &str = "__pairwise_holds";

/// The predicates that hold.
pub(crate) struct Configuration(Vec<String>);

impl Configuration {
    /// The markers to put on an item with these `attributes`, if it has yet to ask about them.
    pub(crate) fn questions(attributes: &[&[Attribute]]) -> Option<TokenStream> {
        let mut predicates = Vec::new();
        for list in attributes {
            for attribute in *list {
                if attribute.path == MARKER {
                    return None;
                }
                find_predicates(attribute, &mut predicates);
            }
        }
        let marker = Token::word(MARKER, proc_macro2::Span::call_site());
        (!predicates.is_empty())
            .then(|| quote!(#[#marker()] #(#[cfg_attr(#predicates, #marker(#predicates))])*))
    }

    /// Takes the answers out of an item's `attributes`.
    pub(crate) fn from_markers(attributes: &mut Vec<Attribute>) -> Self {
        let mut holding = Vec::new();
        attributes.retain(|attribute| {
            if attribute.path == MARKER {
                holding.push(text(attribute.arguments("").unwrap_or_default()));
            }
            attribute.path != MARKER
        });
        Configuration(holding)
    }

    /// Resolves the `cfg` and `cfg_attr` in `attributes`. Returns whether their owner exists.
    pub(crate) fn apply(&self, attributes: &mut Vec<Attribute>) -> Result<bool> {
        let mut exists = true;
        for attribute in std::mem::take(attributes) {
            let Some((predicate, guarded)) = conditional(&attribute)? else {
                attributes.push(attribute);
                continue;
            };
            if self.0.contains(&text(predicate)) {
                let mut guarded = guarded;
                exists &= self.apply(&mut guarded)?;
                attributes.append(&mut guarded);
            } else if attribute.path == "cfg" {
                exists = false;
            }
        }
        Ok(exists)
    }

    /// Leaves in `function` only the arguments and generics that exist.
    pub(crate) fn apply_to_signature(&self, function: &mut Function) -> Result<()> {
        for mut argument in std::mem::take(&mut function.arguments) {
            if self.apply(&mut argument.attributes)? {
                function.arguments.push(argument);
            }
        }
        for mut generic in std::mem::take(&mut function.generics) {
            if self.apply(&mut generic.attributes)? {
                function.generics.push(generic);
            }
        }
        Ok(())
    }
}

/// The predicate of a `cfg` or `cfg_attr`, and the attributes that it guards.
fn conditional(attribute: &Attribute) -> Result<Option<(&[Token], Vec<Attribute>)>> {
    let usage = match attribute.path.as_str() {
        "cfg" => "cfg(predicate)",
        "cfg_attr" => "cfg_attr(predicate, attribute)",
        _ => return Ok(None),
    };
    match split(attribute.arguments(usage)?, ",", Grammar::Expression).split_first() {
        Some((predicate, guarded)) if guarded.is_empty() || attribute.path == "cfg_attr" => {
            Ok(Some((predicate, guarded.iter().map(|part| attribute.replaced_by(part)).collect())))
        }
        _ => Err(attribute.misused(usage)),
    }
}

fn find_predicates(attribute: &Attribute, predicates: &mut Vec<TokenStream>) {
    let mut nested = Vec::new();
    if let Ok(Some((predicate, guarded))) = conditional(attribute) {
        predicates.push(stream(predicate));
        nested = guarded;
    } else if let [list] = attribute.rest() {
        for start in (0..list.inner.len()).filter(|&index| list.inner[index].is("#")) {
            nested.extend(take_attributes(&list.inner[start..]).0.into_iter().next());
        }
    }
    for attribute in &nested {
        find_predicates(attribute, predicates);
    }
}
