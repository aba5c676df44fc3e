//! Leads a suite from tokens to code.
//!
//! Two things are known only to the compiler: which `#[cfg]`s are true, and what derived types
//! hold. A suite that needs either is handed back with the question, and starts again here with the
//! answer.

use pairwise_core::collect::IteratorExt;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, ToTokens};

use crate::configuration::Configuration;
use crate::domains::Domains;
use crate::error::Errors;
use crate::suite::{self, Attributes, Options};
use crate::syntax::{tokens, Function};
use crate::{expand, plan};

/// `answers` are the descriptions of the suite's derived types, once it has asked for them.
pub(crate) fn expand(
    options_tokens: TokenStream,
    item: TokenStream,
    answers: Option<Vec<TokenStream>>,
) -> TokenStream {
    let mut function = match Function::parse(item.clone()) {
        Ok(function) => function,
        Err(error) => return tokens::joined([error.into_compile_error(), item]),
    };
    if has_lost_its_arguments(&function) {
        let message =
            "another attribute has removed this function's arguments, as `#[serial]` does: \
                       put that one on the function itself, below `#[pairwise_test]`";
        return syn::Error::new(Span::call_site(), message).into_compile_error();
    }
    let mut errors = Errors::default();
    let options = Options::parse(options_tokens.clone(), &mut errors);
    let crate_path = options.crate_path();
    if let Some(questions) = Configuration::questions(&function.head) {
        return quote!(#[#crate_path::pairwise_test(#options_tokens)] #questions #item);
    }
    let configuration = Configuration::from_markers(&mut function.attributes);
    if errors.keep(configuration.apply(&mut function.attributes)) == Some(false) {
        return TokenStream::new();
    }
    errors.keep(configuration.apply_to_signature(&mut function));
    let attributes = Attributes::sort(&function, &mut errors);

    let is_resumed = answers.is_some();
    let mut domains = Domains::of(&function);
    domains.answers = answers.unwrap_or_default();
    let rest = if Domains::has_failed(&domains.answers) {
        Ok(TokenStream::new())
    } else if is_resumed || domains.paths.is_empty() {
        let suite =
            errors.keep(suite::read(&function, &options, &attributes, &configuration, &domains));
        errors.check().and_then(|()| match &suite {
            Some(suite) => Ok(expand::suite(suite, &plan::plan(suite)?)),
            None => Ok(TokenStream::new()),
        })
    } else {
        let (private, state) =
            (quote!(#crate_path::__private), quote!((#options_tokens) { #item }));
        errors.check().map(|()| expand::ask_arguments(&domains.paths, &private, &state))
    };

    // The body is emitted even after a mistake, so that the editor goes on understanding it.
    let needs_body =
        if attributes.foreign.wrappers.is_empty() { !is_resumed } else { rest.is_err() };
    let body = needs_body.then(|| expand::body(&function, &attributes));
    let rest = rest.unwrap_or_else(syn::Error::into_compile_error);
    quote!(#rest #body)
}

/// Reads `(options) { item } (description)...`.
pub(crate) fn resume(input: TokenStream) -> TokenStream {
    let mut trees = input.into_iter();
    let (Some(TokenTree::Group(options)), Some(TokenTree::Group(item))) =
        (trees.next(), trees.next())
    else {
        return quote!(::core::compile_error!("`resume!` is for `#[pairwise_test]` alone"););
    };
    expand(options.stream(), item.stream(), Some(trees.map_to_vec(ToTokens::into_token_stream)))
}

/// Whether the function's `()` is the work of another macro. A body that uses none of its arguments
/// would then pass as a single case, with the rest of the plan gone.
fn has_lost_its_arguments(function: &Function) -> bool {
    let source = || function.signature.paren_token.span.join().source_text();
    function.arguments.is_empty() && source().is_some_and(|source| !source.starts_with('('))
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Any tokens at all, of the kinds that rules and lists give a meaning.
    fn soup(random: &mut Xoshiro256PlusPlus, depth: usize) -> String {
        const WORDS: &str = "a b c T a b c 0 1 2 -1 1.5 \"x\" 'y' true Some None u8 _ if else as \
                             matches! == == != < > <= && || ! | + / << - , , = .. ..= : :: & #[invalid]";
        let words: Vec<&str> = WORDS.split(' ').collect();
        let mut soup = String::new();
        for _ in 0..random.random_range(0..6) {
            soup += &match random.random_range(0..12) {
                0 | 1 if depth < 2 => format!("({}) ", self::soup(random, depth + 1)),
                2 if depth < 2 => format!("{{{}}} ", self::soup(random, depth + 1)),
                _ => format!("{} ", words[random.random_range(0..words.len())]),
            };
        }
        soup
    }

    fn is_accepted(source: &str) -> bool {
        let function = Function::parse(source.parse().unwrap()).unwrap();
        let mut errors = Errors::default();
        let options = Options::parse(TokenStream::new(), &mut errors);
        let attributes = Attributes::sort(&function, &mut errors);
        suite::read(
            &function,
            &options,
            &attributes,
            &Configuration::default(),
            &Domains::default(),
        )
        .is_ok_and(|suite| plan::plan(&suite).is_ok())
    }

    #[test]
    fn nonsense_is_an_error_and_never_a_panic() {
        const TRIALS: usize = 4000;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut accepted = 0;
        for trial in 0..TRIALS {
            let soup = soup(&mut random, 0);
            let (rule, list) = match trial % 8 {
                0 => (format!("exclude({soup})"), "values(1)".to_owned()),
                1 => (format!("known_failure(a == {soup})"), "values(1)".to_owned()),
                2 => (format!("require(matches!(c, Some(({soup}))))"), "values(1)".to_owned()),
                3 => (format!("require(matches!((a, b), {soup}))"), "values(1)".to_owned()),
                4 => (format!("include(a = {soup})"), "values(1)".to_owned()),
                5 => (format!("strength(2, {soup})"), "values(1)".to_owned()),
                6 => ("exclude(b)".to_owned(), format!("range({soup})")),
                _ => ("exclude(b)".to_owned(), format!("values({soup})")),
            };
            let source = format!(
                "#[{rule}] fn suite<#[types(u8, i8)] T>(#[range(0..3)] a: u8, b: bool, \
                 #[values(None, Some((1, 'y')))] c: C, #[{list}] d: D) {{}}"
            );
            let outcome = std::panic::catch_unwind(|| is_accepted(&source));
            accepted += usize::from(outcome.unwrap_or_else(|_| panic!("on {source}")));
        }
        assert!(0 < accepted && accepted < TRIALS / 2, "{accepted} were accepted");
    }
}
