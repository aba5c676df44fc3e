//! Arguments whose type is their domain: `bool`, derived enums, and `Option`s of these.
//!
//! A macro cannot look at a type. So `#[derive(Domain)]` leaves a `macro_rules!` under the enum's own
//! name, which appends a description of the variants to its input and calls the next macro. A suite
//! is passed through those of all its enums, and the last calls `resume!` to finish the expansion.

use proc_macro2::TokenStream;
use quote::quote;

use super::values::{Value, Values};
use crate::error::{error, Result};
use crate::syntax::{
    is_path, peel, position_of, split, stream, take_attributes, type_text, Function, Grammar, Token,
};

/// Common types for which an error of our own is clearer than the compiler's about a missing derive.
const NOT_ENUMS: [&str; 8] = ["String", "Vec", "Box", "Cow", "PathBuf", "Arc", "Rc", "HashMap"];

/// A type that may be a domain.
pub(crate) struct DomainType<'a> {
    /// The type inside any `Option`s.
    pub(crate) base: &'a [Token],
    /// `base` without its generic arguments.
    pub(crate) path: &'a [Token],
    options: usize,
}

/// What a derive said about its enum.
#[derive(Clone)]
pub(crate) struct Enum {
    /// Its name where it is defined, and where it is used.
    pub(crate) names: [String; 2],
    pub(crate) fingerprint: Token,
}

/// The derives' answers, in the order of [`enums`].
#[derive(Default)]
pub(crate) struct Descriptions(pub(crate) Vec<(String, Token)>);

impl<'a> DomainType<'a> {
    pub(crate) fn of(ty: &'a [Token], function: &Function) -> Option<Self> {
        let base = peel(ty);
        let (path, generics) = base.split_at(position_of(base, &["<"]).unwrap_or(base.len()));
        let name = path.last().filter(|_| is_path(path))?;
        if let (true, [_, inner @ .., _]) = (name.is("Option"), generics) {
            let inner = DomainType::of(split(inner, ",", Grammar::Type).first()?, function)?;
            return Some(DomainType { options: inner.options + 1, ..inner });
        }
        let is_generic = function.generics.iter().any(|generic| path[0].is(&generic.name.text));
        let may_be_enum = !name.text.starts_with(char::is_lowercase)
            && !name.is_any(&NOT_ENUMS)
            && !path.iter().any(|segment| segment.is_any(&["std", "pairwise"]));
        (name.is("bool") || may_be_enum && !is_generic).then_some(DomainType {
            base,
            path,
            options: 0,
        })
    }

    fn name(&self) -> &Token {
        &self.path[self.path.len() - 1]
    }

    /// In the order of `Domain::value`.
    pub(crate) fn values(&self, descriptions: &Descriptions) -> Result<(Values, Option<Enum>)> {
        let span = self.name().span();
        let word = |text| vec![Token::word(text, span)];
        let (mut values, described) = if self.name().is("bool") {
            let present = vec![Value::new(word("false")), Value::new(word("true"))];
            (Values { present, removed: Vec::new() }, None)
        } else {
            let (values, described) = self.variants(descriptions)?;
            (values, Some(described))
        };
        for _ in 0..self.options {
            for value in values.present.iter_mut().chain(&mut values.removed) {
                let some =
                    vec![Token::word("Some", span), Token::parenthesized(value.tokens.clone())];
                let Value { tokens, text, literal, .. } = Value::new(some);
                (value.tokens, value.text, value.literal) = (tokens, text, literal);
            }
            values.present.insert(0, Value::new(word("None")));
        }
        Ok((values, described))
    }

    /// Reads `(Name fingerprint ::A, #[weight(2)] ::B(1), ...)`.
    fn variants(&self, descriptions: &Descriptions) -> Result<(Values, Enum)> {
        let path = type_text(self.path);
        let description = descriptions.0.iter().find(|(asked, _)| *asked == path);
        let Some([name, fingerprint, list @ ..]) = description.map(|(_, group)| &group.inner[..])
        else {
            return Err(error(self.path, "this type needs `#[derive(Domain)]`"));
        };
        let mut values = Values::default();
        for variant in split(list, ",", Grammar::Expression) {
            let (attributes, variant) = take_attributes(variant);
            let mut value = Value::new([self.name().alone(), variant].concat());
            if attributes.first().is_some_and(|attribute| attribute.path == "cfg") {
                values.removed.push(value);
            } else {
                value.annotate(&attributes)?;
                values.present.push(value);
            }
        }
        let names = [name.text.clone(), self.name().text.clone()];
        Ok((values, Enum { names, fingerprint: fingerprint.clone() }))
    }
}

/// The enums whose variants `function` needs, each once.
pub(crate) fn enums(function: &Function) -> Vec<DomainType<'_>> {
    let mut enums: Vec<DomainType> = Vec::new();
    for argument in &function.arguments {
        if argument.attributes.iter().any(|attribute| !super::is_for_compiler(attribute)) {
            continue;
        }
        let Some(domain) = DomainType::of(&argument.ty, function) else { continue };
        let path = type_text(domain.path);
        if !domain.name().is("bool") && enums.iter().all(|known| type_text(known.path) != path) {
            enums.push(domain);
        }
    }
    enums
}

/// Passes `state` through the macros of `enums`, and then to `last`.
pub(crate) fn ask(enums: &[DomainType], last: TokenStream, state: TokenStream) -> TokenStream {
    let first = stream(enums[0].path);
    let others = enums[1..].iter().map(|domain| stream(domain.path));
    quote!(#first! { #([#others])* [#last] #state })
}

impl Descriptions {
    pub(crate) fn new(enums: &[DomainType], answers: Vec<Token>) -> Self {
        Descriptions(enums.iter().map(|domain| type_text(domain.path)).zip(answers).collect())
    }
}
