//! The code that gives one argument the value that the row asks for, and evaluates no other.

use proc_macro2::{Ident, Literal as Number, Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};

use super::at;
use crate::suite::{Input, Origin, Suite, Value};
use crate::syntax::{
    any_token, holds, is_plain, lex, mentions, peel, stream, GenericKind, Kind, Literal, Token,
};

/// Types that borrow nothing, whatever made them.
const OWNED: [&str; 5] = ["String", "Vec", "Option", "PathBuf", "Duration"];
/// Methods whose temporaries must not outlive the value's making, lest the body wait for them.
const GUARDS: [&str; 5] = ["lock", "read", "write", "borrow", "borrow_mut"];
/// Words that may leave a type open until the call. Asking whether it is `Debug` would then demand it.
const OPEN_ENDED: [&str; 8] = ["None", "Ok", "Err", "default", "new", "into", "collect", "parse"];

pub(super) struct Binding<'a> {
    input: &'a Input<'a>,
    /// `None` for `#[context]`.
    pub(super) parameter: Option<usize>,
    pub(super) values: Vec<&'a Value>,
    /// The argument's own name if later values use it.
    variable: TokenStream,
    /// `None` when the values decide the type.
    ty: Option<TokenStream>,
    uses_earlier: bool,
}

/// What generated code calls the things around it.
pub(super) struct Scope<'a> {
    pub(super) suite: &'a Suite<'a>,
    pub(super) private: &'a TokenStream,
    pub(super) call: Ident,
}

pub(super) fn bindings<'a>(suite: &'a Suite<'a>) -> Vec<Binding<'a>> {
    let mut bindings: Vec<Binding> = Vec::new();
    for (index, input) in suite.inputs.iter().enumerate() {
        let (parameter, values) = suite.values_of(input).unzip();
        let mut binding = Binding {
            input,
            parameter,
            values: values.unwrap_or_default(),
            variable: Ident::new(
                &format!("__pairwise_{index}"),
                Span::mixed_site().located_at(input.argument.pattern[0].span()),
            )
            .into_token_stream(),
            ty: spelled_type(suite, &input.argument.ty),
            uses_earlier: false,
        };
        if binding.values.iter().any(|value| value.literal.is_none()) {
            for earlier in &mut bindings {
                if let Some(name) = earlier.name().filter(|name| binding.mentions(name)) {
                    earlier.variable = name.to_token_stream();
                    binding.uses_earlier = true;
                }
            }
        }
        bindings.push(binding);
    }
    bindings
}

/// `ty` as it can be written outside the function, given aliases for the chosen types and constants.
fn spelled_type(suite: &Suite, ty: &[Token]) -> Option<TokenStream> {
    let mut lifetimes = Vec::new();
    for generic in &suite.function.generics {
        let name = &generic.name;
        let is_chosen = generic.attributes.iter().any(|a| !crate::suite::is_for_compiler(a));
        if generic.kind == GenericKind::Lifetime {
            lifetimes.push(name.text.as_str());
        } else if !is_chosen && mentions(ty, name) || has_associated_type(ty, name) {
            return None;
        }
    }
    (!holds(ty, &["impl"])).then(|| stream(&elide(ty, &lifetimes)))
}

fn has_associated_type(ty: &[Token], name: &Token) -> bool {
    ty.windows(2).any(|pair| pair[0].is(&name.text) && pair[1].is("::"))
        || ty.iter().any(|token| has_associated_type(&token.inner, name))
}

fn elide(tokens: &[Token], lifetimes: &[&str]) -> Vec<Token> {
    let mut elided = Vec::new();
    for token in tokens {
        match token.kind {
            Kind::Lifetime if token.is_any(lifetimes) => elided.extend(lex(quote!('_))),
            Kind::Group if !lifetimes.is_empty() => {
                elided.push(token.with_inner(elide(&token.inner, lifetimes)))
            }
            _ => elided.push(token.clone()),
        }
    }
    elided
}

impl<'a> Binding<'a> {
    pub(super) fn name(&self) -> Option<&'a Token> {
        self.input.argument.name()
    }

    pub(super) fn declared_type(&self) -> &'a [Token] {
        &self.input.argument.ty
    }

    pub(super) fn decides_types(&self) -> bool {
        self.ty.is_none()
    }

    pub(super) fn mentions(&self, name: &Token) -> bool {
        self.values.iter().any(|value| value.literal.is_none() && mentions(&value.tokens, name))
    }

    /// Whether evaluating it has no effect, and can be moved.
    pub(super) fn is_plain(&self) -> bool {
        self.values.iter().all(|value| is_plain(&value.tokens, &[]))
    }

    fn is_named(&self) -> bool {
        self.name().is_some_and(|name| self.variable.to_string() == name.text)
    }

    /// What is passed to the function, when the value is one of `choices`.
    pub(super) fn argument(&self, choices: &[usize], scope: &Scope) -> TokenStream {
        match choices {
            [only] if self.is_inline(choices) => self.expression(self.values[*only], scope),
            _ => self.variable.clone(),
        }
    }

    /// A closure learns its parameters' types from a bound only where it is passed.
    fn is_inline(&self, choices: &[usize]) -> bool {
        let [only] = choices else { return false };
        let has_closure = || holds(&self.values[*only].tokens, &["|"]);
        self.decides_types()
            && has_closure()
            && !self.is_named()
            && (!self.uses_earlier || is_closure(self.values[*only]))
    }

    /// Binds the value, which is one of `choices`, for the statements in `rest`.
    pub(super) fn around(
        &self,
        rest: TokenStream,
        choices: &[usize],
        scope: &Scope,
    ) -> TokenStream {
        let Scope { private, call, suite } = scope;
        let variable = &self.variable;
        let ty = self.ty.clone().unwrap_or_else(|| quote!(_));
        let Some(parameter) = self.parameter else {
            let place = self.declared_type()[0].span();
            let call = Ident::new(&call.to_string(), call.span().located_at(place));
            let case = quote_spanned!(call.span()=> #call.case());
            let reference = self.declared_type()[0].is("&").then(|| quote!(&));
            return quote!(let #variable: #ty = #reference #case; #rest);
        };
        if self.is_inline(choices) {
            return rest;
        }
        let is_mutable = self.is_named() && self.input.argument.pattern[0].is("mut");
        let mutable = is_mutable.then(|| quote!(mut));
        let index = Number::usize_unsuffixed(parameter);
        let chosen = quote!(#call.value(#index));
        let name = &self.input.name;
        let show = self
            .is_shown(choices)
            .then(|| quote!(#private::Shown(&#variable).note(#call, #index, #name);));

        let mut arms = TokenStream::new();
        if let Origin::Domain(described) = &suite.parameters[parameter].origin {
            let value = match described {
                None if self.values.len() == 2 => quote!(#chosen == 1),
                _ => quote!(<#ty as #private::Domain>::value(#chosen)),
            };
            // The variants must have come from this very enum, and not from another of its name.
            let check = described.as_ref().zip(self.ty.as_ref()).map(|(described, ty)| {
                let fingerprint = &described.fingerprint;
                quote!({ const _: () = #private::require_variants::<#ty>(#fingerprint); })
            });
            return quote!(#check let #mutable #variable: #ty = #value; #show #rest);
        }
        if self.keeps_temporaries(choices) {
            // The temporaries of a match arm end with the arm. Those of a block's last expression
            // last as long as the enclosing `match`, and `break` skips the blocks not chosen.
            for &choice in choices {
                let (value, choice) =
                    (self.expression(self.values[choice], scope), Number::usize_unsuffixed(choice));
                arms.extend(quote! {
                    '__pairwise: {
                        if #chosen != #choice { break '__pairwise ::core::option::Option::None; }
                        ::core::option::Option::Some::<#ty>(#value)
                    },
                });
            }
            return quote!(match #private::chosen([#arms]) { #mutable #variable => { #show #rest } };);
        }
        for (position, &choice) in choices.iter().enumerate() {
            let (value, choice) =
                (self.expression(self.values[choice], scope), Number::usize_unsuffixed(choice));
            arms.extend(match choices.len() - position {
                1 => quote!(_ => #value),
                _ => quote!(#choice => #value,),
            });
        }
        quote!(let #mutable #variable: #ty = match #chosen { #arms }; #show #rest)
    }

    fn expression(&self, value: &Value, scope: &Scope) -> TokenStream {
        let tokens = stream(&value.tokens);
        let first = &value.tokens[0];
        match (&value.literal, &self.ty) {
            _ if self.input.by_ref => quote!(&(#tokens)),
            (Some(Literal::Text(_)), Some(ty)) if !is_str(self.declared_type()) => {
                convert_text(&peel(&value.tokens)[0], ty, scope.private)
            }
            // A match arm that starts like a statement would end at its first block.
            (None, _)
                if first.is_any(&["{", "if", "match", "unsafe", "const", "loop"])
                    && value.tokens.len() > 1 =>
            {
                quote!((#tokens))
            }
            _ => tokens,
        }
    }

    /// Whether a value may borrow from a temporary, as `"x".repeat(3).as_str()` does.
    fn keeps_temporaries(&self, choices: &[usize]) -> bool {
        let ty = self.declared_type();
        let is_owned = |token: &Token| {
            token.kind != Kind::Word
                || token.is_any(&OWNED)
                || token.text.starts_with(char::is_lowercase) && !token.is("impl")
        };
        let borrows = any_token(ty, &|token| {
            token.kind == Kind::Lifetime || token.is_any(&["&", "&&", "Cow"])
        });
        let may_borrow = |value: &Value| {
            !is_plain(&value.tokens, &[])
                && !is_closure(value)
                && holds(&value.tokens, &["&", "&&", "."])
                && (borrows || !holds(&value.tokens, &GUARDS))
        };
        (borrows || !self.uses_earlier && any_token(ty, &|token| !is_owned(token)))
            && choices.iter().any(|&choice| may_borrow(self.values[choice]))
    }

    /// Whether a failure should show the value, since its source text or its row's name does not.
    fn is_shown(&self, choices: &[usize]) -> bool {
        let is_cell = matches!(self.input.source, crate::suite::Source::Cell { .. });
        let mut values = choices.iter().map(|&choice| self.values[choice]);
        let is_open =
            |token: &Token| token.is_any(&OPEN_ENDED) || token.is("[") && token.inner.is_empty();
        let hides = |value: &Value| {
            !is_closure(value)
                && (is_cell || value.literal.is_none() && !is_plain(&value.tokens, &[]))
        };
        // The `Debug` text of a function is its address.
        values.clone().any(hides)
            && !self.declared_type()[0].is("fn")
            && !(self.decides_types() && values.any(|value| any_token(&value.tokens, &is_open)))
    }
}

/// The string `literal` as a `ty`.
pub(crate) fn convert_text(
    literal: &Token,
    ty: &TokenStream,
    private: &TokenStream,
) -> TokenStream {
    quote_spanned!(at(literal)=> (#private::Text::<#ty>::NEW).convert(#literal))
}

fn is_str(ty: &[Token]) -> bool {
    matches!(peel(ty), [first, .., last] if first.is("&") && last.is("str"))
}

fn is_closure(value: &Value) -> bool {
    let start =
        peel(&value.tokens).iter().find(|token| !token.is_any(&["&", "mut", "async", "move"]));
    start.is_some_and(|token| token.is_any(&["|", "||"]))
}
