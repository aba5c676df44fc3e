//! `#[derive(Domain)]`: the trait's impl, and the macro that tells suites about the variants
//! (see [`crate::values::domain`]).

use std::sync::atomic::{AtomicUsize, Ordering};

use pairwise_report::fields::fingerprint;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, ToTokens};
use syn::parse::ParseStream;
use syn::{token, Attribute, Expr, Fields, ItemEnum, Variant, Visibility};

use crate::configuration::Configuration;
use crate::error::{error, given_twice, Errors, Result};
use crate::expand::convert_text;
use crate::suite::crate_option;
use crate::syntax::{text, tokens, AttributeExt};
use crate::values::{self, domain, Constant, Context, Form, Value, Values};

/// Collects the values of an enum.
struct Instances<'a> {
    name: &'a Ident,
    private: TokenStream,
    configuration: Configuration,
    /// Each is written from its variant's name on.
    values: Values,
    /// The code that makes each present value.
    expressions: Vec<TokenStream>,
}

/// `is_configured` when the item has been handed back with the answers to its `#[cfg]`s.
pub(crate) fn domain(item: TokenStream, is_configured: bool) -> Result<TokenStream> {
    let Ok(mut input) = syn::parse2::<ItemEnum>(item.clone()) else {
        let message = "only an enum can derive `Domain`: list the values of other types with `#[values(...)]`";
        return Err(syn::Error::new(Span::call_site(), message));
    };
    let crate_path = crate_path(&input.attrs)?;
    let private = quote!(#crate_path::__private);
    let lists = input.variants.iter().flat_map(|variant| &variant.attrs);
    let lists = lists.filter(|attribute| attribute.path().is_ident("values"));
    if let Some(questions) =
        Configuration::questions(&quote!(#(#lists)*)).filter(|_| !is_configured)
    {
        return Ok(quote!(#[#private::configured_domain] #questions #item));
    }
    let configuration = Configuration::from_markers(&mut input.attrs);
    let (name, values, expressions) = (&input.ident, Values::default(), Vec::new());
    let mut instances = Instances { name, private, configuration, values, expressions };
    let mut errors = Errors::default();
    for variant in &input.variants {
        errors.keep(instances.add(variant));
    }
    errors.check()?;
    let Instances { private, values, expressions, .. } = instances;
    if expressions.is_empty() {
        return Err(error(name, "a domain needs a value: add a variant"));
    }

    let fingerprint = fingerprint(&format!("{name} {}", text(&input.variants)));
    let variants: Vec<&Ident> = input.variants.iter().map(|variant| &variant.ident).collect();
    let description = domain::description(name, fingerprint, &variants, &values);
    let callback = callback(name, &input.vis, &description);
    let (declarations, arguments, where_clause) = input.generics.split_for_impl();
    let (count, indices) = (expressions.len(), 0..expressions.len());
    let (name, index) = (derived(name), Ident::new("__pairwise_index", Span::mixed_site()));
    // The compiler overlooks what is deprecated in the output of a derive, but not of an attribute.
    let allowed = (is_configured && tokens::has_word(&item, "deprecated"))
        .then(|| quote!(#[allow(deprecated)]));
    Ok(quote! {
        #[automatically_derived]
        #allowed
        impl #declarations #crate_path::Domain for #name #arguments #where_clause {
            const COUNT: usize = #count;
            const FINGERPRINT: u64 = #fingerprint;

            fn value(#index: usize) -> Self {
                match #index {
                    #(#indices => #expressions,)*
                    _ => #private::past_the_end(#index, #count),
                }
            }
        }
        #callback
    })
}

/// `name` as a token of the derive's own.
fn derived(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(name.span().resolved_at(Span::call_site()));
    name
}

fn crate_path(attributes: &[Attribute]) -> Result<TokenStream> {
    let mut path = quote!(::pairwise);
    for attribute in attributes {
        match attribute.name().as_str() {
            "pairwise" => path = crate_option(&attribute.arguments("pairwise(crate = path)")?)?,
            "values" | "weight" | "invalid" => {
                return Err(error(attribute, "this belongs on a variant"))
            }
            _ => {}
        }
    }
    Ok(path)
}

/// The macro that goes by the enum's name wherever the enum is imported.
fn callback(name: &Ident, visibility: &Visibility, description: &TokenStream) -> TokenStream {
    // Exported macros share the crate's root, and one `macro_rules!` may define several enums.
    static DERIVED: AtomicUsize = AtomicUsize::new(0);
    let unique = format_ident!("__pairwise_{}_{}", name, DERIVED.fetch_add(1, Ordering::Relaxed));
    let (hidden, name) =
        (Ident::new(&unique.to_string().to_lowercase(), Span::call_site()), derived(name));
    let (export, reach) = match visibility {
        Visibility::Public(_) => (quote!(#[macro_export]), quote!(pub)),
        _ => (TokenStream::new(), quote!(pub(crate))),
    };
    // Through a glob, since a plain `use` would collide with a derive macro of the same name.
    quote! {
        #[doc(hidden)]
        mod #hidden {
            #[doc(hidden)]
            #export
            macro_rules! #hidden {
                ([$($next:tt)*] $($state:tt)*) => { $($next)*! { $($state)* #description } };
                ($($path:tt)*) => {};
            }
            #[doc(hidden)]
            #reach use #hidden as #name;
        }
        #[doc(hidden)]
        #visibility use #hidden::*;
    }
}

impl Instances<'_> {
    fn add(&mut self, variant: &Variant) -> Result<()> {
        let Variant { ident, fields, .. } = variant;
        let mut marks = Value::verbatim(&quote!(#ident #fields));
        let mut list = None;
        for attribute in &variant.attrs {
            if attribute.path().is_ident("pairwise") {
                return Err(error(attribute, "this belongs on the enum"));
            } else if attribute.path().is_ident("values") && list.replace(attribute).is_some() {
                return Err(given_twice(attribute, "#[values]"));
            }
            marks.mark(attribute)?;
        }
        for attribute in fields.iter().flat_map(|field| &field.attrs) {
            if matches!(&*attribute.name(), "values" | "weight" | "invalid" | "pairwise") {
                return Err(error(attribute, "this belongs on the variant, not on its field"));
            }
        }
        let list = match (list, fields.is_empty()) {
            (Some(list), false) => list.arguments("values(1, 2)")?,
            (Some(list), true) => {
                return Err(error(list, "a variant without fields is one value: remove this"))
            }
            (None, true) => {
                let ident = derived(ident);
                self.expressions.push(quote!(Self::#ident #fields));
                self.values.present.push(marks);
                return Ok(());
            }
            (None, false) => {
                let fields = if matches!(fields, Fields::Named(_)) { " { .. }" } else { "(..)" };
                let remedy = format!("put `#[values(Self::{ident}{fields}, ...)]` before it");
                return Err(error(
                    ident,
                    &format!("a variant with fields needs its instances: {remedy}"),
                ));
            }
        };
        let read = |input: ParseStream<'_>| self.instance(variant, input);
        let mut listed = Values::parse(list, &self.configuration, &read)?;
        for value in listed.present.iter_mut().chain(&mut listed.removed) {
            value.weight *= marks.weight;
            value.invalid |= marks.invalid;
        }
        self.expressions
            .extend(listed.present.iter().map(|it| expression(variant, it, &self.private)));
        self.values.present.append(&mut listed.present);
        self.values.removed.append(&mut listed.removed);
        Ok(())
    }

    /// Reads a whole instance, as in `Self::Fixed(1)` or `Fixed(1)`, or just its fields.
    fn instance(&self, variant: &Variant, input: ParseStream<'_>) -> Result<Value> {
        let (name, fields) = (&variant.ident, &variant.fields);
        let value = |tokens| Ok(Value::new(syn::parse2(tokens)?, Context::default()));
        if matches!(fields, Fields::Named(_)) && input.peek(token::Brace) {
            let fields: proc_macro2::TokenTree = input.parse()?;
            return value(quote!(#name #fields));
        }
        let mut expr: Expr = input.parse()?;
        while let Expr::Paren(inner) = expr {
            expr = *inner.expr;
        }
        let is_positional = matches!(fields, Fields::Unnamed(_));
        if self.strip_enum(&mut expr, name) {
            value(expr.into_token_stream())
        } else if is_positional && fields.len() == 1 {
            value(quote!(#name(#expr)))
        } else if is_positional && matches!(expr, Expr::Tuple(_)) {
            value(quote!(#name #expr))
        } else {
            Err(error(&expr, &format!("write the whole instance, starting with `Self::{name}`")))
        }
    }

    /// If `expr` is a whole instance, takes the path to the enum off its start.
    fn strip_enum(&self, expr: &mut Expr, variant: &Ident) -> bool {
        let (path, has_fields) = match expr {
            Expr::Path(it) => (&mut it.path, false),
            Expr::Struct(it) => (&mut it.path, true),
            Expr::MethodCall(it) => return self.strip_enum(&mut it.receiver, variant),
            Expr::Call(it) => match &mut *it.func {
                Expr::Path(it) => (&mut it.path, true),
                _ => return false,
            },
            _ => return false,
        };
        let Some(last) = path.segments.last().cloned() else { return false };
        let is_whole = match path.segments.iter().nth_back(1) {
            Some(owner) => owner.ident == "Self" || owner.ident == *self.name,
            None => has_fields && last.ident == *variant,
        };
        if is_whole {
            *path = last.into();
        }
        is_whole
    }
}

/// The code for `value`. A string that is a variant's one field is parsed into the field's type.
fn expression(variant: &Variant, value: &Value, private: &TokenStream) -> TokenStream {
    let (expr, name) = (&value.expr, &variant.ident);
    let is_text = matches!(value.form.parts()[..], [Form::Constant(Constant::Text(_))])
        && matches!(&value.form, Form::Named(values::Named { segments, .. }) if *name == segments[0]);
    match (expr, variant.fields.iter().next()) {
        (Expr::Call(call), Some(field)) if is_text => {
            let field = convert_text(&call.args[0], &field.ty, private);
            quote!(Self::#name(#field))
        }
        _ => quote!(Self::#expr),
    }
}
