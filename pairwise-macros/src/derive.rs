//! `#[derive(Domain)]`: the trait's impl, and the macro that tells suites about the type
//! (see [`crate::domains`]).

use std::sync::atomic::{AtomicUsize, Ordering};

use pairwise_core::collect::{IteratorExt, VecExt};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, ToTokens};
use syn::{Expr, Pat, Variant, Visibility};

use crate::configuration::Configuration;
use crate::domains::{Definition, Domains, Shape};
use crate::error::{Errors, Result};
use crate::expand::{self, convert_text, local, Maker};
use crate::plan;
use crate::suite::{self, crate_option, Attributes, Options};
use crate::syntax::{parse, tokens, AttributeExt, Function};
use crate::values::{may_repeat, Constant, Context, Form, Named, Value};

/// How far a derive has got. It is handed back to the compiler for each question, as a suite is.
pub(crate) enum Stage {
    First,
    /// The item has the answers to its `#[cfg]`s.
    Configured,
    /// These are the descriptions of the types in its fields.
    Resumed(Vec<TokenStream>),
}

pub(crate) fn domain(item: &TokenStream, stage: Stage) -> TokenStream {
    let definition = match Definition::parse(item.clone()) {
        Ok(definition) => definition,
        Err(error) => return error.into_compile_error(),
    };
    // An empty description keeps whatever takes the type from adding errors of its own.
    let failed = || callback(&definition.name, &definition.visibility, &quote!(()));
    if matches!(&stage, Stage::Resumed(answers) if Domains::has_failed(answers)) {
        return failed();
    }
    advance(item, &definition, stage)
        .unwrap_or_else(|error| tokens::joined([error.into_compile_error(), failed()]))
}

/// Reads `{ item } (description)...`.
pub(crate) fn resume(input: TokenStream) -> TokenStream {
    let mut trees = input.into_iter();
    let Some(TokenTree::Group(item)) = trees.next() else {
        return quote!(::core::compile_error!("`resume_domain!` is for the derive alone"););
    };
    domain(&item.stream(), Stage::Resumed(trees.map_to_vec(TokenStream::from)))
}

fn advance(item: &TokenStream, definition: &Definition, stage: Stage) -> Result<TokenStream> {
    let mut crate_path = quote!(::pairwise);
    for attribute in definition.attributes.iter().filter(|it| it.path().is_ident("pairwise")) {
        crate_path = crate_option(&attribute.arguments("pairwise(crate = path)")?)?;
    }
    let private = quote!(#crate_path::__private);
    if let Some(questions) = Configuration::questions(&definition.configurable()) {
        return Ok(quote!(#[#private::configured_domain] #questions #item));
    }
    let mut errors = Errors::default();
    errors.keep(definition.check());
    let mut domains = errors.keep(Domains::of_fields(definition)).unwrap_or_default();
    errors.check()?;
    // The compiler overlooks what is deprecated in the output of a derive, but of no other macro.
    let allowed = (!matches!(stage, Stage::First) && tokens::has_word(item, "deprecated"))
        .then(|| quote!(#[allow(deprecated)]));
    match stage {
        Stage::Resumed(answers) => domains.answers = answers,
        _ if domains.paths.is_empty() => {}
        _ => return Ok(expand::ask_fields(&domains.paths, &private, item)),
    }

    let Definition { name, visibility, generics, .. } = definition;
    let (description, fingerprint) = domains.description(definition);
    let written = (&parse::one(quote!(#name))?, &name.clone().into());
    let shape =
        domains.defined(definition, written, fingerprint.clone(), &mut Context::default())?;
    let checks = check_rules(name, &shape, &description)?;
    let standard = expand::standard_types(item, &private);
    let callback = callback(name, visibility, &description);
    let (declarations, arguments, where_clause) = generics.split_for_impl();
    let (name, methods) = (derived(name), methods(definition, &shape, &private)?);
    Ok(quote! {
        #[automatically_derived]
        #allowed
        impl #declarations #crate_path::Domain for #name #arguments #where_clause {
            const FINGERPRINT: u64 = { #standard #fingerprint };
            #methods
        }
        #callback
        #checks
    })
}

fn methods(definition: &Definition, shape: &Shape, private: &TokenStream) -> Result<TokenStream> {
    let (call, first) = (local("call"), local("first"));
    let next = usize::from(definition.is_enum);
    let mut maker = Maker { private, call: &call, first: Some(&first), next };
    let (mut records, mut values) = (shape.records.iter(), Vec::new());
    for variant in &definition.variants {
        if let Some(record) = definition.is_open(variant).then(|| records.next()).flatten() {
            let name = definition.is_enum.then(|| derived(&variant.ident)).into_iter();
            values.push(maker.fields(&quote!(Self #(::#name)*), record, &variant.fields));
        } else if variant.fields.is_empty() {
            let (name, fields) = (derived(&variant.ident), &variant.fields);
            values.push(quote!(Self::#name #fields));
        } else {
            let instances = definition.instances(variant)?.present;
            values.push_all(instances.iter().map(|it| expression(variant, it, private)));
        }
    }
    let (count, indices) = (values.len(), 0..values.len());
    let choice = |index: TokenStream| {
        let indices = indices.clone();
        quote!(match #index { #(#indices => #values,)* #first => #private::past_the_end(#first, #count) })
    };
    if shape.records.is_empty() {
        let choice = choice(quote!(#first));
        return Ok(
            quote!(const COUNT: usize = #count; fn value(#first: usize) -> Self { #choice }),
        );
    }
    let mut body =
        if definition.is_enum { choice(quote!(#call.value(#first))) } else { values[0].clone() };
    if shape.own.as_ref().is_some_and(|it| may_repeat(&it.values.present, &it.ty)) {
        let is_listed = |it: &(usize, _)| shape.records.iter().all(|open| open.value != Some(it.0));
        let entries = values.into_iter().enumerate().filter_to_vec(is_listed);
        body = maker.compared(body, &quote!(Self), &first, entries);
    }
    Ok(quote!(fn from_row(#call: &#private::Call, #first: usize) -> Self { #body }))
}

/// Plans a suite that takes only the type, so that a mistake in its rules is reported once, and here.
/// Returns what the compiler must check of them.
fn check_rules(name: &Ident, shape: &Shape, description: &TokenStream) -> Result<TokenStream> {
    if shape.rules.is_empty() && shape.records.iter().all(|record| record.rules.is_empty()) {
        return Ok(TokenStream::new());
    }
    let mut function = Function::parse(quote!(fn #name(it: #name) {}))?;
    if let Pat::Ident(argument) = &mut *function.arguments[0].pat {
        argument.ident = Ident::new("self", name.span());
    }
    let mut options = Options::parse(quote!(effort = quick), &mut Errors::default());
    // With a seed of its own, this plan heeds neither the variables nor a lock file.
    (options.strength, options.raised_strength, options.other_seed) = (1, None, Some(0));
    let (mut domains, attributes) = (Domains::of(&function), Attributes::default());
    domains.answers.push(description.clone());
    let suite = suite::read(&function, &options, &attributes, &Configuration::default(), &domains)?;
    Ok(expand::check(&suite, &plan::plan(&suite)?.assumptions))
}

/// `name` as a token of the derive's own.
fn derived(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(name.span().resolved_at(Span::call_site()));
    name
}

/// The macro that goes by the type's name wherever the type is imported.
fn callback(name: &Ident, visibility: &Visibility, description: &TokenStream) -> TokenStream {
    // Exported macros share the crate's root, and one `macro_rules!` may define several types.
    static DERIVED: AtomicUsize = AtomicUsize::new(0);
    let unique = format_ident!("__pairwise_{}_{}", name, DERIVED.fetch_add(1, Ordering::Relaxed));
    let (hidden, name) =
        (Ident::new(&unique.to_string().to_lowercase(), Span::call_site()), derived(name));
    let is_public = matches!(visibility, Visibility::Public(_));
    // No crate depends on a test build, so that can do without what `clippy::pub_use` refuses.
    let import = |otherwise: &dyn ToTokens, path: TokenStream| match is_public {
        true => quote! {
            #[cfg(test)] pub(crate) use #path;
            #[cfg(not(test))] #[doc(hidden)] #[allow(clippy::pub_use)] pub use #path;
        },
        false => quote!(#otherwise use #path;),
    };
    let export = is_public.then(|| quote!(#[cfg_attr(not(test), macro_export)]));
    let renamed = import(&quote!(pub(crate)), quote!(#hidden as #name));
    // Through a glob, since a plain `use` would collide with a derive macro of the same name.
    let beside_the_type = import(visibility, quote!(#hidden::*));
    quote! {
        #[doc(hidden)]
        mod #hidden {
            #[doc(hidden)]
            #export
            macro_rules! #hidden {
                ([$($next:tt)*] $($state:tt)*) => { $($next)*! { $($state)* #description } };
                ($($path:tt)*) => {};
            }
            #renamed
        }
        #beside_the_type
    }
}

/// The code for `value`. A string that is a variant's one field is parsed into the field's type.
fn expression(variant: &Variant, value: &Value, private: &TokenStream) -> TokenStream {
    let (expr, name) = (&value.expr, &variant.ident);
    let is_text = matches!(value.form.parts()[..], [Form::Constant(Constant::Text(_))])
        && matches!(&value.form, Form::Named(Named { segments, .. }) if *name == segments[0]);
    match (expr, variant.fields.iter().next()) {
        (Expr::Call(call), Some(field)) if is_text => {
            let field = convert_text(&call.args[0], &field.ty, private);
            quote!(Self::#name(#field))
        }
        _ => quote!(Self::#expr),
    }
}
