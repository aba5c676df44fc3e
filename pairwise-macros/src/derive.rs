//! `#[derive(Domain)]`: the trait's impl, and the macro that tells suites about the variants
//! (see [`crate::suite::domains`]).

use std::sync::atomic::{AtomicUsize, Ordering};

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use crate::configuration::Configuration;
use crate::error::{error, Errors, Result};
use crate::expand::convert_text;
use crate::plan::short_hash;
use crate::suite::{CratePath, Value, Values};
use crate::syntax::{
    holds, is_path, lex, peel, position_of, split, stream, take_attributes, take_generics, text,
    Attribute, Generic, Grammar, Kind, Literal, Token,
};

struct Variant<'a> {
    attributes: Vec<Attribute>,
    name: &'a Token,
    fields: Option<&'a Token>,
}

/// One value of the enum.
struct Instance {
    /// Its `tokens` follow the enum's name, as in `::Fixed(1)`.
    value: Value,
    /// `None` when `#[cfg]` removed it. Rules may still name it.
    expression: Option<TokenStream>,
}

pub(crate) fn domain(item: TokenStream) -> Result<TokenStream> {
    let tokens = lex(item.clone());
    let (mut attributes, rest) = take_attributes(&tokens);
    let keyword = rest
        .iter()
        .position(|token| token.is_any(&["enum", "struct", "union"]))
        .unwrap_or_default();
    let (visibility, rest) = rest.split_at(keyword);
    let [_, name, signature @ .., body] = rest else { return Err(error(rest, "expected an enum")) };
    if !rest[0].is("enum") {
        let message = "only an enum can derive `Domain`: list the values of other types with `#[values(...)]`";
        return Err(error(&rest[..2], message));
    }
    let crate_path = crate_path(&attributes)?.tokens();
    let variants = variants(body);
    let mut all_attributes: Vec<&[Attribute]> = vec![&attributes];
    all_attributes.extend(variants.iter().map(|variant| &variant.attributes[..]));
    if let Some(questions) = Configuration::questions(&all_attributes) {
        return Ok(quote!(#[#crate_path::__private::configured_domain] #questions #item));
    }
    let configuration = Configuration::from_markers(&mut attributes);

    let mut errors = Errors::default();
    let mut values = Vec::new();
    for variant in &variants {
        values.extend(
            errors.keep(variant.instances(name, &configuration, &crate_path)).unwrap_or_default(),
        );
    }
    errors.check()?;
    let expressions: Vec<&TokenStream> =
        values.iter().filter_map(|instance| instance.expression.as_ref()).collect();
    if expressions.is_empty() {
        return Err(error(name.alone(), "a domain needs a value: add a variant"));
    }

    let description: Vec<TokenStream> = values.iter().map(Instance::description).collect();
    let fingerprint = short_hash(&format!("{} {}", name.text, text(&body.inner)));
    let callback = callback(name, visibility, &quote!((#name #fingerprint #(#description),*)));
    let (generics, where_clause) = take_generics(signature);
    let declarations = generics.iter().map(|generic| stream(&generic.declaration));
    let names = generics.iter().map(|generic: &Generic| &generic.name);
    let (count, indices) = (expressions.len(), 0..expressions.len());
    let index = Ident::new("__pairwise_index", Span::mixed_site());
    Ok(quote! {
        #[automatically_derived]
        #[allow(deprecated)]
        impl<#(#declarations),*> #crate_path::Domain for #name<#(#names),*> #(#where_clause)* {
            const COUNT: usize = #count;
            const FINGERPRINT: u32 = #fingerprint;

            fn value(#index: usize) -> Self {
                match #index {
                    #(#indices => #expressions,)*
                    _ => #crate_path::__private::past_the_end(#index, #count),
                }
            }
        }
        #callback
    })
}

fn crate_path(attributes: &[Attribute]) -> Result<CratePath> {
    let mut path = CratePath::default();
    for attribute in attributes {
        match attribute.path.as_str() {
            "pairwise" => path = CratePath::parse(attribute.arguments("pairwise(crate = path)")?)?,
            "values" | "weight" | "invalid" => {
                return Err(attribute.error("this belongs on a variant"))
            }
            _ => {}
        }
    }
    Ok(path)
}

fn variants(body: &Token) -> Vec<Variant<'_>> {
    let mut variants = Vec::new();
    for tokens in split(&body.inner, ",", Grammar::Expression) {
        if let (attributes, [name, rest @ ..]) = take_attributes(tokens) {
            let fields = rest.first().filter(|token| token.kind == Kind::Group);
            variants.push(Variant { attributes, name, fields });
        }
    }
    variants
}

/// The macro that goes by the enum's name wherever the enum is imported.
fn callback(name: &Token, visibility: &[Token], description: &TokenStream) -> TokenStream {
    // Exported macros share the crate's root, and one `macro_rules!` may define several enums.
    static DERIVED: AtomicUsize = AtomicUsize::new(0);
    let unique = format!("__pairwise_{}_{}", name.unraw(), DERIVED.fetch_add(1, Ordering::Relaxed));
    let hidden = Ident::new(&unique.to_lowercase(), Span::call_site());
    let (export, reach) = match visibility {
        [_] => (quote!(#[macro_export]), quote!(pub)),
        _ => (TokenStream::new(), quote!(pub(crate))),
    };
    // Through a glob, since a plain `use` would collide with a derive macro of the same name.
    quote! {
        #[doc(hidden)]
        #[allow(non_local_definitions, unused_imports, unused_macros)]
        mod #hidden {
            #[doc(hidden)]
            #export
            macro_rules! #hidden {
                ([$($next:tt)*] $($state:tt)*) => { $($next)*! { $($state)* #description } };
            }
            #[doc(hidden)]
            #reach use #hidden as #name;
        }
        #[doc(hidden)]
        #[allow(unused_imports)]
        #(#visibility)* use #hidden::*;
    }
}

impl Variant<'_> {
    fn instances(
        &self,
        enum_name: &Token,
        configuration: &Configuration,
        crate_path: &TokenStream,
    ) -> Result<Vec<Instance>> {
        let name = self.name;
        let prefix = lex(quote!(::#name));
        let mut marks = Value::new(prefix.clone());
        let mut list = None;
        for attribute in &self.attributes {
            if attribute.path == "pairwise" {
                return Err(attribute.error("this belongs on the enum"));
            } else if attribute.path == "values" && list.replace(attribute).is_some() {
                return Err(attribute.error("`#[values]` is given twice: keep one"));
            }
            marks.mark(attribute)?;
        }
        let fields =
            self.fields.map_or(Vec::new(), |fields| split(&fields.inner, ",", Grammar::Type));
        for field in &fields {
            for attribute in take_attributes(field).0 {
                if ["values", "weight", "invalid", "pairwise"].contains(&attribute.path.as_str()) {
                    return Err(attribute.error("this belongs on the variant, not on its field"));
                }
            }
        }
        let list = match (list, fields.is_empty()) {
            (Some(list), false) => list,
            (Some(list), true) => {
                return Err(list.error("a variant without fields is one value: remove this"))
            }
            (None, true) => {
                let fields = self.fields;
                marks.tokens.extend(fields.cloned());
                return Ok(vec![Instance {
                    value: marks,
                    expression: Some(quote!(Self::#name #fields)),
                }]);
            }
            (None, false) => {
                let fields = if self.fields.is_some_and(|fields| fields.is("{")) {
                    " { .. }"
                } else {
                    "(..)"
                };
                let message = format!(
                    "a variant with fields needs its instances: put `#[values(Self::{}{fields}, ...)]` before it",
                    name.text
                );
                return Err(error(name.alone(), &message));
            }
        };
        let mut instances = Vec::new();
        let Values { present, removed } = Values::listed(list, true, configuration)?;
        let existing = present.len();
        for mut value in present.into_iter().chain(removed) {
            let (written, expression) = self.instance(enum_name, &value, &fields, crate_path)?;
            value.weight *= marks.weight;
            value.invalid |= marks.invalid;
            value.tokens = [&prefix[..1], &written].concat();
            instances.push(Instance {
                value,
                expression: (instances.len() < existing).then_some(expression),
            });
        }
        Ok(instances)
    }

    /// What follows `Enum::` in the source text of `value`, and its expression. It may be the whole
    /// instance, as in `Self::Fixed(1)` or `Fixed(1)`, or just the fields.
    fn instance(
        &self,
        enum_name: &Token,
        value: &Value,
        fields: &[&[Token]],
        crate_path: &TokenStream,
    ) -> Result<(Vec<Token>, TokenStream)> {
        let name = self.name;
        let is_named = self.fields.is_some_and(|fields| fields.is("{"));
        let written = match peel(&value.tokens) {
            [owner, colons, rest @ ..]
                if owner.is_any(&["Self", &enum_name.text]) && colons.is("::") =>
            {
                rest.to_vec()
            }
            [path @ .., last, group]
                if last.is(&name.text)
                    && group.kind == Kind::Group
                    && (path.is_empty()
                        || is_path(&value.tokens[..path.len() + 1])
                            && position_of(path, &[&enum_name.text]).is_some()) =>
            {
                vec![name.clone(), group.clone()]
            }
            [group]
                if is_named && group.is("{") && holds(&group.inner, &[":"])
                    || !is_named && fields.len() > 1 && group.is("(") =>
            {
                vec![name.clone(), group.clone()]
            }
            _ if !is_named && fields.len() == 1 => {
                let written = vec![name.clone(), Token::parenthesized(value.tokens.clone())];
                if let Some(Literal::Text(_)) = value.literal {
                    let (ty, private) =
                        (stream(take_attributes(fields[0]).1), quote!(#crate_path::__private));
                    let field = convert_text(&peel(&value.tokens)[0], &ty, &private);
                    return Ok((written, quote!(Self::#name(#field))));
                }
                written
            }
            _ => {
                let message =
                    format!("write the whole instance, starting with `Self::{}`", name.text);
                return Err(error(&value.tokens, &message));
            }
        };
        let expression = quote!(Self::#(#written)*);
        Ok((written, expression))
    }
}

impl Instance {
    /// As it would stand in `#[values(...)]`, less the enum's name.
    fn description(&self) -> TokenStream {
        let Value { tokens, label, weight, invalid, .. } = &self.value;
        let label = label.iter();
        let weight = (*weight != 1.0).then(|| quote!(#[weight(#weight)]));
        let invalid = invalid.then(|| quote!(#[invalid]));
        let removed = self.expression.is_none().then(|| quote!(#[cfg(false)]));
        quote!(#removed #(#[doc = #label])* #weight #invalid #(#tokens)*)
    }
}
