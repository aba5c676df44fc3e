//! A type that derives `Domain`, as its derive reads it and as each suite reads it again.

use pairwise_core::collect::{IteratorExt, VecExt};
use proc_macro2::{Ident, TokenStream};
use quote::{quote, ToTokens};
use syn::parse::ParseStream;
use syn::{
    token, Attribute, Expr, Fields, Generics, ItemEnum, ItemStruct, Meta, Variant, Visibility,
};

use crate::configuration::Configuration;
use crate::error::{error, given_twice, Errors, Result};
use crate::syntax::{parse, tokens, AttributeExt, PunctuatedExt};
use crate::values::{Constant, Context, Form, Value, Values};

const RULES: [&str; 4] = ["exclude", "require", "include", "strength"];
const OTHERS: [&str; 5] = ["values", "range", "weight", "invalid", "pairwise"];

/// Of all its attributes, it keeps only ours.
pub(crate) struct Definition {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) visibility: Visibility,
    pub(crate) name: Ident,
    pub(crate) generics: Generics,
    pub(crate) is_enum: bool,
    /// A struct has one, of its own name.
    pub(crate) variants: Vec<Variant>,
    pub(super) configuration: Configuration,
    /// The attributes that the configuration was read from.
    markers: Vec<Attribute>,
}

impl Definition {
    pub(crate) fn parse(item: TokenStream) -> Result<Definition> {
        let (mut attributes, visibility, name, generics, is_enum, mut variants);
        if let Ok(it) = parse::one::<ItemStruct>(item.clone()) {
            (attributes, visibility, name, generics) = (it.attrs, it.vis, it.ident, it.generics);
            let (attrs, ident, fields) = (Vec::new(), name.clone(), it.fields);
            (is_enum, variants) =
                (false, vec![Variant { attrs, ident, fields, discriminant: None }]);
        } else {
            let message = "only a struct or an enum can derive `Domain`: \
                           list the values of other types with `#[values(...)]`";
            let it: ItemEnum = parse::one(item)
                .map_err(|_| syn::Error::new(proc_macro2::Span::call_site(), message))?;
            (attributes, visibility, name, generics) = (it.attrs, it.vis, it.ident, it.generics);
            (is_enum, variants) = (true, it.variants.mapped(Variant::clone));
        }
        let mut markers = attributes.clone();
        let configuration = Configuration::from_markers(&mut attributes);
        markers.keep_where(|attribute| attribute.name().starts_with("__pairwise"));
        keep_ours(&mut attributes);
        for variant in &mut variants {
            variant.discriminant = None;
            keep_ours(&mut variant.attrs);
            variant.fields.iter_mut().for_each(|field| keep_ours(&mut field.attrs));
        }
        Ok(Definition {
            attributes,
            visibility,
            name,
            generics,
            is_enum,
            variants,
            configuration,
            markers,
        })
    }

    /// Refuses the attributes that stand in the wrong place.
    pub(crate) fn check(&self) -> Result<()> {
        let mut errors = Errors::default();
        let mut refuse = |attributes: &[Attribute], remedy: &dyn Fn(&str) -> &'static str| {
            for attribute in attributes {
                let name = attribute.name();
                let remedy = remedy(if RULES.contains(&&*name) { "rule" } else { &name });
                if !remedy.is_empty() {
                    errors.push(error(attribute, remedy));
                }
            }
        };
        refuse(&self.attributes, &|name| match name {
            "rule" | "pairwise" => "",
            _ if self.is_enum => "this belongs on a variant",
            _ => "this belongs on a field, or on one of its values",
        });
        for variant in &self.variants {
            refuse(&variant.attrs, &|name| match name {
                "range" => "this belongs on a field",
                "pairwise" => "this belongs on the enum",
                "rule" if !self.is_open(variant) => "this belongs on the enum",
                _ => "",
            });
            for field in &variant.fields {
                refuse(&field.attrs, &|name| match name {
                    "rule" | "pairwise" => "this belongs on the type, not on its field",
                    _ if !self.is_open(variant) => {
                        "the variant lists its instances: keep one of the two lists"
                    }
                    "weight" | "invalid" => {
                        "this belongs before one value, inside a `#[values(...)]`"
                    }
                    _ => "",
                });
            }
        }
        if self.variants.is_empty() {
            errors.push(error(&self.name, "a domain needs a value: add a variant"));
        }
        errors.check()
    }

    /// Whether the fields of `variant` are parameters.
    pub(crate) fn is_open(&self, variant: &Variant) -> bool {
        let is_listed = variant.attrs.iter().any(|it| it.path().is_ident("values"));
        !self.is_enum || !is_listed && !variant.fields.is_empty()
    }

    /// The fields that are parameters.
    pub(crate) fn fields(&self) -> Vec<&syn::Field> {
        self.variants.iter().filter(|it| self.is_open(it)).flat_map_to_vec(|it| &it.fields)
    }

    /// The tokens on which a `#[cfg]` or the width of `usize` has a bearing.
    pub(crate) fn configurable(&self) -> TokenStream {
        let mut attributes = self.variants.iter().flat_map_to_vec(|it| &it.attrs);
        attributes.push_all(&self.attributes);
        let (markers, fields) = (&self.markers, self.fields());
        quote!(#(#markers)* #(#attributes)* #(#fields)*)
    }

    /// The values that `variant` gives its enum, each written from the variant's name on.
    pub(crate) fn instances(&self, variant: &Variant) -> Result<Values> {
        let Variant { ident, fields, .. } = variant;
        let whole = match fields {
            Fields::Named(_) if !fields.is_empty() => quote!(#ident { .. }),
            Fields::Unnamed(_) if !fields.is_empty() => quote!(#ident(..)),
            _ => quote!(#ident #fields),
        };
        let (mut marks, mut list) = (Value { is_distinct: true, ..Value::verbatim(&whole) }, None);
        for attribute in &variant.attrs {
            if attribute.path().is_ident("values") && list.replace(attribute).is_some() {
                return Err(given_twice(attribute, "#[values]"));
            }
            marks.mark(attribute)?;
        }
        let list = match list {
            None => return Ok(Values { present: vec![marks], removed: Vec::new() }),
            Some(list) if fields.is_empty() => {
                return Err(error(list, "a variant without fields is one value: remove this"))
            }
            Some(list) => list.arguments("values(1, 2)")?,
        };
        let read = |input: ParseStream<'_>| self.instance(variant, input);
        let mut listed = Values::parse(list, &self.configuration, &read)?;
        for value in listed.present.iter_mut().chain(&mut listed.removed) {
            value.weight *= marks.weight;
            value.invalid |= marks.invalid;
            // A string may be parsed into the field's type.
            let is_known = |it: &&Form| !matches!(it.constant(), None | Some(Constant::Text(_)));
            value.is_distinct = matches!(&value.form, Form::Named(it) if *ident == it.name())
                && value.form.parts().iter().all(is_known);
        }
        Ok(listed)
    }

    /// Reads a whole instance, as in `Self::Fixed(1)` or `Fixed(1)`, or just its fields.
    fn instance(&self, variant: &Variant, input: ParseStream<'_>) -> Result<Value> {
        let (name, fields) = (&variant.ident, &variant.fields);
        let value = |tokens| Ok(Value::new(parse::one(tokens)?, Context::default()));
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
        let is_whole = match path.segments.get(path.segments.len().wrapping_sub(2)) {
            Some(owner) => owner.ident == "Self" || owner.ident == self.name,
            None => has_fields && last.ident == *variant,
        };
        if is_whole {
            *path = last.into();
        }
        is_whole
    }
}

/// As much of the item as `parse` needs to give the same again.
impl ToTokens for Definition {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Definition { attributes, markers, name, variants, .. } = self;
        tokens.extend(quote!(#(#markers)* #(#attributes)*));
        tokens.extend(match variants.first().map(|only| &only.fields) {
            _ if self.is_enum => quote!(enum #name { #(#variants),* }),
            Some(Fields::Named(fields)) => quote!(struct #name #fields),
            fields => quote!(struct #name #fields;),
        });
    }
}

pub(super) fn rules(attributes: &[Attribute]) -> Vec<Attribute> {
    attributes.iter().filter(|it| RULES.contains(&&*it.name())).cloned().collect_vec()
}

fn keep_ours(attributes: &mut Vec<Attribute>) {
    attributes.keep_where(|it| RULES.contains(&&*it.name()) || OTHERS.contains(&&*it.name()));
    for attribute in attributes {
        if let Meta::List(list) = &mut attribute.meta {
            list.tokens = tokens::close_fragments(&list.tokens);
        }
    }
}
