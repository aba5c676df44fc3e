//! The code that makes a value from several parameters of a row.

use pairwise_core::collect::IteratorExt;
use proc_macro2::{Group, Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::spanned::Spanned;

use super::body::generated_at;
use super::checks::fingerprint;
use super::equality::Comparison;
use super::scope::local;
use super::value::{expression, is_worth_showing};
use crate::domains::{OwnParameter, Record, Shape};
use crate::syntax::tokens;
use crate::values::{may_repeat, Value};

/// Goes through shapes in the order of their parameters.
pub(crate) struct Maker<'a> {
    pub(crate) private: &'a TokenStream,
    pub(crate) call: &'a Ident,
    /// The variable that is added to each parameter's number, if there is one.
    pub(crate) first: Option<&'a Ident>,
    pub(crate) next: usize,
}

impl Maker<'_> {
    /// A struct or a variant at `path`. As with arguments, a field's values may use earlier fields.
    pub(crate) fn fields(
        &mut self,
        path: &TokenStream,
        record: &Record,
        fields: &syn::Fields,
    ) -> TokenStream {
        let (mut statements, mut members) = (TokenStream::new(), TokenStream::new());
        let mut used = Vec::new();
        for syn::Field { attrs, .. } in fields {
            used.append(&mut tokens::used_names(&quote!(#(#attrs)*)));
        }
        for (index, (field, member)) in fields.iter().zip(fields.members()).enumerate() {
            let variable = match &field.ident {
                Some(name) if tokens::is_among(name, &used) => name.clone(),
                _ => local(&index.to_string()),
            };
            let (ty, value) = (&field.ty, self.value(&record.fields[index].shape, field.ty.span()));
            statements.extend(quote!(let #variable: #ty = #value;));
            members.extend(quote_spanned!(generated_at(ty.span())=> #member: #variable,));
        }
        quote!({ #statements #path { #members } })
    }

    /// The expression for a value of `shape`. Errors in it are shown at `place`.
    pub(crate) fn value(&mut self, shape: &Shape, place: Span) -> TokenStream {
        let (Maker { private, call, first, .. }, number) =
            (&*self, Literal::usize_unsuffixed(self.next));
        let index = first.map_or(quote!(#number), |first| quote!(#first + #number));
        let chosen = quote!(#call.value(#index));
        let value = match (&shape.own, &shape.derived, shape.records.first()) {
            (Some(own @ OwnParameter { is_listed: true, .. }), ..) => self.listed(own, &chosen),
            (_, None, Some(record)) => {
                self.next += usize::from(shape.own.is_some());
                let parts = record.fields.iter().map_to_vec(|it| self.value(&it.shape, place));
                let parts = Group::new(record.delimiter, quote!(#(#parts,)*));
                return match record.value {
                    Some(_) => quote!(match #chosen {
                        0 => ::core::option::Option::None,
                        _ => ::core::option::Option::Some #parts,
                    }),
                    None => quote!(#parts),
                };
            }
            (Some(own), None, _) if own.values.present.len() == 2 => quote!(#chosen == 1),
            (own, derived, _) => {
                let fingerprint = fingerprint(own.as_ref().map(|it| &it.ty), derived.as_ref());
                quote_spanned!(generated_at(place)=> #private::from_row::<_, #fingerprint>(#call, #index))
            }
        };
        let own = shape.own.as_ref().filter(|_| shape.records.is_empty());
        let value = match own {
            Some(own) => self.observed(value, own, &index),
            None => value,
        };
        self.next += shape.width;
        value
    }

    /// `value`, which is noted for a failure's message and compared for the rules where need be.
    fn observed(&self, value: TokenStream, own: &OwnParameter, index: &TokenStream) -> TokenStream {
        let (Maker { private, call, .. }, OwnParameter { values, ty, is_listed }) = (self, own);
        let code = |(entry, value): (usize, _)| match is_listed {
            true => (entry, expression(value, ty, Some(ty), private)),
            false => (entry, quote!(#private::Domain::value(#entry))),
        };
        let mut value = value;
        if may_repeat(&values.present, ty) {
            value =
                self.compared(value, ty, index, values.present.iter().enumerate().map_to_vec(code));
        }
        if !values.present.iter().any(|value| is_worth_showing(value, ty)) {
            return value;
        }
        let made = local("made");
        quote!({ let #made: #ty = #value; #private::Shown(&#made).note(#call, #index, ""); #made })
    }

    /// `value`, which is compared with any of `entries` that a suite's rules ask for.
    pub(crate) fn compared(
        &self,
        value: TokenStream,
        ty: &dyn ToTokens,
        list: &dyn ToTokens,
        entries: Vec<(usize, TokenStream)>,
    ) -> TokenStream {
        let made = local("made");
        let comparison = Comparison { list, ty, entries };
        let comparison = comparison.with(&made, self.private, self.call);
        quote!({ let #made: #ty = #value; #comparison #made })
    }

    fn listed(
        &self,
        OwnParameter { values, ty, .. }: &OwnParameter,
        chosen: &TokenStream,
    ) -> TokenStream {
        let (last, others) = values.present.split_last().expect("a list has a value");
        let code = |value: &Value| expression(value, ty, Some(ty), self.private);
        let (numbers, others, last) = (0..others.len(), others.iter().map(code), code(last));
        quote!(match #chosen { #(#numbers => #others,)* _ => #last })
    }
}
