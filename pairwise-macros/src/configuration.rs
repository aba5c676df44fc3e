//! `#[cfg]` and `#[cfg_attr]` on values and arguments, and the target's pointer width.
//!
//! A macro cannot evaluate a predicate, but the compiler evaluates an item's own `cfg_attr`s before
//! it calls the item's macros. So the item is emitted again with one marker for each predicate, and
//! comes back with the markers of those that are true.

use pairwise_core::collect::{IteratorExt, VecExt};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;
use syn::{Attribute, Meta, Token};

use crate::error::Result;
use crate::syntax::{parse, text, tokens, AttributeExt, Function};

const MARKER: &str = "__pairwise_true";
const POINTER_WIDTHS: [u32; 3] = [16, 32, 64];

/// The predicates that are true.
#[derive(Default)]
pub(crate) struct Configuration(Vec<String>);

impl Configuration {
    /// The markers to put on an item, if it has yet to ask. `head` is the item without its body.
    pub(crate) fn questions(head: &TokenStream) -> Option<TokenStream> {
        let (mut predicates, mut has_size) = (Vec::new(), false);
        let has_asked = tokens::any(head, &mut |trees, index| {
            match &trees[index] {
                TokenTree::Ident(word) => {
                    let word = word.to_string();
                    has_size |= word == "usize" || word == "isize";
                    return word == MARKER;
                }
                TokenTree::Group(it)
                    if index > 0 && tokens::is_punct(trees.get(index - 1), '#') =>
                {
                    let meta = parse::one(it.stream());
                    meta.iter().for_each(|meta| find_predicates(meta, &mut predicates));
                }
                _ => {}
            }
            false
        });
        if has_size {
            predicates.push_all(POINTER_WIDTHS.iter().map(|&bits| pointer_width_is(bits)));
        }
        let marker = Ident::new(MARKER, Span::call_site());
        (!has_asked && !predicates.is_empty())
            .then(|| quote!(#[#marker()] #(#[cfg_attr(#predicates, #marker(#predicates))])*))
    }

    /// Takes the answers out of an item's `attributes`.
    pub(crate) fn from_markers(attributes: &mut Vec<Attribute>) -> Self {
        let mut answers = Vec::new();
        attributes.keep_where(|attribute| {
            let marker = attribute.meta.require_list().ok().filter(|it| it.path.is_ident(MARKER));
            answers.push_all(marker.map(|marker| text(&marker.tokens)));
            marker.is_none()
        });
        Configuration(answers)
    }

    /// The bits of the target's `usize`, if the item names that type.
    pub(crate) fn pointer_width(&self) -> Option<u32> {
        let is_true = |&&bits: &&u32| !self.0.is_empty() && self.is_true(&pointer_width_is(bits));
        POINTER_WIDTHS.iter().rfind(is_true).copied()
    }

    fn is_true(&self, predicate: &TokenStream) -> bool {
        self.0.contains(&text(predicate))
    }

    /// Resolves the `cfg` and `cfg_attr` in `attributes`. Returns whether their owner exists.
    pub(crate) fn apply(&self, attributes: &mut Vec<Attribute>) -> Result<bool> {
        let mut exists = true;
        for attribute in std::mem::take(attributes) {
            let (usage, is_cfg) = match attribute.name().as_str() {
                "cfg" => ("cfg(predicate)", true),
                "cfg_attr" => ("cfg_attr(predicate, attribute)", false),
                _ => {
                    attributes.push(attribute);
                    continue;
                }
            };
            let parts = parse::with(attribute.arguments(usage)?, &mut conditional).ok();
            let Some((predicate, guarded)) = parts.filter(|it| !is_cfg || it.1.is_empty()) else {
                return Err(attribute.misused(usage));
            };
            if self.is_true(&predicate) {
                let replacing = |meta| Attribute { meta, ..attribute.clone() };
                let mut guarded = guarded.into_iter().map_to_vec(replacing);
                exists &= self.apply(&mut guarded)?;
                attributes.append(&mut guarded);
            } else if is_cfg {
                exists = false;
            }
        }
        Ok(exists)
    }

    /// Leaves in `function` only the arguments and generics that exist.
    pub(crate) fn apply_to_signature(&self, function: &mut Function) -> Result<()> {
        for mut argument in std::mem::take(&mut function.arguments) {
            if self.apply(&mut argument.attrs)? {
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

fn find_predicates(attribute: &Meta, predicates: &mut Vec<TokenStream>) {
    let Meta::List(list) = attribute else { return };
    if list.path.is_ident("cfg") || list.path.is_ident("cfg_attr") {
        let Ok((predicate, guarded)) = parse::with(list.tokens.clone(), &mut conditional) else {
            return;
        };
        predicates.push(predicate);
        guarded.iter().for_each(|attribute| find_predicates(attribute, predicates));
    }
}

fn pointer_width_is(bits: u32) -> TokenStream {
    let bits = bits.to_string();
    quote!(target_pointer_width = #bits)
}

/// The predicate of a `cfg` or `cfg_attr`, and the attributes that it guards.
fn conditional(input: ParseStream<'_>) -> Result<(TokenStream, Vec<Meta>)> {
    let mut predicate = TokenStream::from(input.parse::<TokenTree>()?);
    predicate.extend(parse::until(input, |_| false)?);
    let mut guarded = Vec::new();
    while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        guarded.push(input.parse()?);
    }
    Ok((predicate, guarded))
}
