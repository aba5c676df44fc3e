//! What the syntax of a type shows.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{GenericArgument, Lifetime, PathArguments, Type, TypeParamBound};

use super::punctuated::PunctuatedExt;
use super::text::text;
use super::tokens::{is_punct, rewrite};

/// `ty` without the brackets that only group it.
pub(crate) fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Paren(inner) => ungrouped(&inner.elem),
        Type::Group(inner) => ungrouped(&inner.elem),
        _ => ty,
    }
}

/// The name of a type that is one word.
pub(crate) fn word(ty: &Type) -> Option<String> {
    let Type::Path(it) = ungrouped(ty) else { return None };
    it.path.get_ident().map(Ident::to_string)
}

pub(crate) fn referent(ty: &Type) -> Option<&Type> {
    let Type::Reference(it) = ungrouped(ty) else { return None };
    Some(&it.elem)
}

pub(crate) fn is_str(ty: &Type) -> bool {
    referent(ty).and_then(word).is_some_and(|name| name == "str")
}

/// The `T` of `Option<T>`.
pub(crate) fn inside_option(ty: &Type) -> Option<&Type> {
    let Type::Path(it) = ungrouped(ty) else { return None };
    let last = it.path.segments.last().filter(|last| last.ident == "Option")?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    let GenericArgument::Type(inner) = arguments.args.get(0)? else { return None };
    Some(inner)
}

/// How many `Option`s are around the innermost type.
pub(crate) fn options_around(ty: &Type) -> usize {
    inside_option(ty).map_or(0, |inner| options_around(inner) + 1)
}

/// `tokens` with each of `lifetimes` given a new `name`, such as `_`.
pub(crate) fn rename_lifetimes(
    tokens: &dyn ToTokens,
    lifetimes: &[&Ident],
    name: &str,
) -> TokenStream {
    if lifetimes.is_empty() {
        return tokens.to_token_stream();
    }
    rewrite(&tokens.to_token_stream(), &|trees, _| {
        for index in 1..trees.len() {
            let TokenTree::Ident(word) = &trees[index] else { continue };
            if is_punct(trees.get(index - 1), '\'') && lifetimes.contains(&word) {
                trees[index] = Ident::new(name, word.span()).into();
            }
        }
        true
    })
}

/// `ty` as an alias can hold it, with `'static` for each lifetime that it borrows for.
pub(crate) fn made_static(ty: &Type) -> Type {
    let mut ty = ty.clone();
    make_static(&mut ty);
    ty
}

/// Whether `ty` has a `&` or a lifetime other than `'static`. Those in the arguments of a function
/// type are that function's own.
pub(crate) fn shows_borrow(ty: &Type) -> bool {
    word(ty).is_none() && text(&made_static(ty)) != text(ty)
}

fn make_static(ty: &mut Type) {
    match ty {
        Type::Reference(it) => {
            it.lifetime = Some(forever(it.and_token.span));
            make_static(&mut it.elem);
        }
        Type::Array(it) => make_static(&mut it.elem),
        Type::Group(it) => make_static(&mut it.elem),
        Type::Paren(it) => make_static(&mut it.elem),
        Type::Ptr(it) => make_static(&mut it.elem),
        Type::Slice(it) => make_static(&mut it.elem),
        Type::Tuple(it) => it.elems.change_each(make_static),
        Type::Path(it) => make_arguments_static(&mut it.path),
        Type::TraitObject(it) => it.bounds.change_each(|bound| match bound {
            TypeParamBound::Lifetime(it) => *it = forever(it.span()),
            TypeParamBound::Trait(it) if it.lifetimes.is_none() => {
                make_arguments_static(&mut it.path)
            }
            _ => {}
        }),
        _ => {}
    }
}

fn make_arguments_static(path: &mut syn::Path) {
    path.segments.change_each(|segment| {
        let PathArguments::AngleBracketed(arguments) = &mut segment.arguments else { return };
        arguments.args.change_each(|argument| match argument {
            GenericArgument::Lifetime(it) => *it = forever(it.span()),
            GenericArgument::Type(it) => make_static(it),
            GenericArgument::AssocType(it) => make_static(&mut it.ty),
            _ => {}
        });
    });
}

fn forever(span: Span) -> Lifetime {
    Lifetime::new("'static", span)
}
