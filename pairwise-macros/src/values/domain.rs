//! Arguments whose type is their domain: `bool`, derived enums, and `Option`s of these.
//!
//! A macro cannot look at a type. So `#[derive(Domain)]` leaves a `macro_rules!` under the enum's own
//! name, which appends a description of the variants to its input and calls the next macro. A suite
//! is passed through those of all its enums, and the last calls `resume!` to finish the expansion.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{bracketed, parenthesized, Expr, PatType, Path, PathArguments, Type};

use super::constant::Number;
use super::list::{Value, Values};
use super::term::Context;
use crate::configuration::Configuration;
use crate::error::Result;
use crate::syntax::{text, types, AttributeExt, Function};

/// A type that may be a domain.
pub(crate) struct DomainType {
    /// That of the type inside any `Option`s, without generic arguments. `None` for `bool`.
    path: Option<Path>,
    options: usize,
}

/// What a derive said about its enum.
#[derive(Clone)]
pub(crate) struct Enum {
    /// Its name where it is defined, and where it is used.
    pub(crate) names: [String; 2],
    pub(crate) variants: Vec<String>,
    pub(crate) fingerprint: Literal,
}

/// The enums whose variants a suite needs, each once, and their descriptions once it has asked.
#[derive(Default)]
pub(crate) struct Enums {
    pub(crate) paths: Vec<Path>,
    pub(crate) answers: Vec<TokenStream>,
}

impl DomainType {
    pub(crate) fn of(ty: &Type, function: &Function) -> Option<Self> {
        if let Some(inner) = types::inside_option(ty) {
            let inner = DomainType::of(inner, function)?;
            return Some(DomainType { options: inner.options + 1, ..inner });
        }
        let Type::Path(written) = types::ungrouped(ty) else { return None };
        match types::word(ty).as_deref() {
            Some("bool") => return Some(DomainType { path: None, options: 0 }),
            Some(name) if name == "char" || Number::named(name, Some(64)).is_some() => return None,
            _ => {}
        }
        let mut path = written.path.clone();
        path.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
        let is_generic = function.types_and_constants().any(|it| path.segments[0].ident == it.name);
        (written.qself.is_none() && !is_generic)
            .then_some(DomainType { path: Some(path), options: 0 })
    }

    /// In the order of `Domain::value`.
    pub(crate) fn values(&self, enums: &Enums, context: Context) -> Result<(Values, Option<Enum>)> {
        let value = |tokens| syn::parse2(tokens).map(|expr| Value::new(expr, context));
        let (mut values, described) = match &self.path {
            Some(path) => {
                let index = enums.position(path).expect("each enum was asked");
                let read = |input: ParseStream<'_>| variants(input, path, context);
                read.parse2(enums.answers[index].clone())?
            }
            None => {
                let present = vec![value(quote!(false))?, value(quote!(true))?];
                (Values { present, removed: Vec::new() }, None)
            }
        };
        for _ in 0..self.options {
            for inner in values.present.iter_mut().chain(&mut values.removed) {
                let (expr, text) = (&inner.expr, format!("Some({})", inner.text));
                *inner =
                    Value { text, ..inner.replaced_by(syn::parse2(quote!(Some(#expr)))?, context) };
            }
            values.present.insert(0, value(quote!(None))?);
        }
        Ok((values, described))
    }
}

/// How a derive describes its enum. Each value is written from its variant's name on.
pub(crate) fn description(
    name: &Ident,
    fingerprint: u64,
    variants: &[&Ident],
    values: &Values,
) -> TokenStream {
    let mut list = TokenStream::new();
    for (index, value) in values.present.iter().chain(&values.removed).enumerate() {
        let Value { expr, label, weight, invalid, .. } = value;
        let removed = (index >= values.present.len()).then(|| quote!(#[cfg(false)]));
        let (label, invalid) = (label.iter(), invalid.then(|| quote!(#[invalid])));
        let weight = (*weight != 1.0).then(|| quote!(#[weight(#weight)]));
        list.extend(quote!(#removed #(#[doc = #label])* #weight #invalid #expr,));
    }
    quote!((#name #fingerprint [#(#variants)*] #list))
}

/// Reads a [`description`] of the enum at `path`.
fn variants(
    input: ParseStream<'_>,
    path: &Path,
    context: Context,
) -> Result<(Values, Option<Enum>)> {
    let inside;
    parenthesized!(inside in input);
    let (name, fingerprint): (Ident, Literal) = (inside.parse()?, inside.parse()?);
    let variants;
    bracketed!(variants in inside);
    let variants = variants.parse::<TokenStream>()?.into_iter().map(|it| it.to_string()).collect();
    let used_name = path.segments[path.segments.len() - 1].ident.to_string();
    let values = Values::parse(inside.parse()?, &Configuration::default(), &|input| {
        let variant: Expr = input.parse()?;
        let value = Value::new(syn::parse2(quote!(#path::#variant))?, context);
        Ok(Value { text: format!("{used_name}::{}", text(&variant)), ..value })
    })?;
    Ok((values, Some(Enum { names: [name.to_string(), used_name], variants, fingerprint })))
}

impl Enums {
    pub(crate) fn of(function: &Function) -> Enums {
        let is_bare = |argument: &&PatType| argument.attrs.iter().all(|it| it.is_for_compiler());
        let mut enums = Enums::default();
        for argument in function.arguments.iter().filter(is_bare) {
            let path = DomainType::of(&argument.ty, function).and_then(|domain| domain.path);
            enums.paths.extend(path.filter(|path| enums.position(path).is_none()));
        }
        enums
    }

    fn position(&self, path: &Path) -> Option<usize> {
        self.paths.iter().position(|known| text(known) == text(path))
    }
}
