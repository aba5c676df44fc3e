//! The suite's module, with a test for each case, and the items beside it.

use std::fmt::Write;

use pairwise_core::collect::{IteratorExt, VecExt};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::binding::bindings;
use super::body::{expectation_allowed, generated_at};
use super::scope::{local, Scope};
use super::wrapped::{moved_inwards, Wrapped};
use super::{checks, dispatch, runtime};
use crate::invocation;
use crate::plan::{reason_to_ignore, track_the_lock, Plan};
use crate::suite::{Source, Suite, SEED_VARIABLE, STRENGTH_VARIABLE};
use crate::syntax::{text, tokens, AttributeExt, Function};

const TEST: &str = "#[::core::prelude::v1::test]";
/// Where a panic ends the process, libtest too passes over the tests that must panic.
const NEEDS_UNWINDING: &str =
    r#"#[cfg_attr(not(panic = "unwind"), ignore = "panics cannot be caught")]"#;

/// Everything but the body, unless that goes inside the attributes that wrap it.
pub(crate) fn suite(suite: &Suite, plan: &Plan) -> TokenStream {
    let (name, foreign) = (&suite.function.signature.ident, &suite.attributes.foreign);
    let dispatcher = format_ident!("__pairwise_{}", name, span = Span::call_site());
    let crate_path = suite.options.crate_path();
    let call = local("call");
    let scope = Scope { suite, plan, private: quote!(#crate_path::__private), call };
    let (private, lints) = (&scope.private, allowed_lints(suite));

    let mut beside = checks::check(suite, &plan.assumptions);
    let private_inside = moved_inwards(private);
    // Through a glob, so that the stand-in is found when the suite is inside a function.
    let find = |function: &Ident| {
        quote_spanned! {generated_at(name.span())=> {
            use #private_inside::inside_a_function as #function;
            { use super::*; #function }
        }}
    };
    let (found, mut additions) = (find(&dispatcher), TokenStream::new());
    if plan.outline.is_some() {
        let ask = format_ident!("{dispatcher}_questions");
        let function = runtime::asking(&scope, &ask);
        beside.extend(quote!(#[cfg(test)] #lints #function));
        let found = find(&ask);
        additions.extend(quote!(.asking(#found)));
    }
    let searches = suite.files.iter().map(|files| files.search.encode());
    if !suite.files.is_empty() {
        additions.extend(quote!(.with_files(&[#(#searches),*])));
    }

    let is_supplied = suite.inputs.iter().any(|input| matches!(input.source, Source::Supplied));
    let is_editor = invocation::is_editor();
    let mut inside = TokenStream::new();
    if foreign.on_tests.len() + foreign.wrappers.len() > 0 || suite.options.custom_crate.is_some() {
        inside.extend(quote!(
            use super::*;
        ));
    }
    let (statements, registered) = if is_editor || foreign.can_be_shared() && !is_supplied {
        inside.extend(if is_editor { suite_as_one_test() } else { shared_tests(suite, plan) });
        (shared_dispatcher(&scope), quote!(, #found))
    } else {
        let (outer, inner) = wrapped_tests(&scope, &dispatcher, &private_inside);
        beside.extend(outer);
        inside.extend(quote!(const _: fn(&#private_inside::Call) = #found; #inner));
        (TokenStream::new(), TokenStream::new())
    };
    if suite.options.explore.is_some() && !is_editor {
        inside.extend(explore_test(suite));
    }
    let lock = track_the_lock();
    let description = plan.outline.clone().unwrap_or_else(|| plan.description.encode());
    let register = quote_spanned!(name.span()=> #private_inside::suite!);
    let standard = standard_type_checks(&scope);
    let (call, mut variables) = (&scope.call, vec![STRENGTH_VARIABLE, SEED_VARIABLE]);
    for files in &suite.files {
        variables.push_all(files.variables.iter().map(String::as_str));
    }
    quote! {
        #[cfg(test)]
        #lints
        mod #name {
            #register(__PAIRWISE_SUITE, #description #registered; #additions);
            // Reading a variable in the code is what makes cargo rebuild when it changes.
            const _: &[::core::option::Option<&str>] = &[#(::core::option_env!(#variables)),*];
            #inside
            #lock
        }
        #[cfg(test)]
        #lints
        fn #dispatcher(#call: &#private::Call) { #standard #statements }
        #beside
    }
}

/// Without rules or ranges, nothing that the macro computes decides what runs.
fn standard_type_checks(Scope { suite, private, .. }: &Scope) -> TokenStream {
    let head = &suite.function.head;
    if suite.attributes.rules.is_empty() && !tokens::has_word(head, "range") {
        return TokenStream::new();
    }
    checks::standard_types(head, private)
}

/// What the function allows or expects is allowed in its values and its name too.
fn allowed_lints(suite: &Suite) -> TokenStream {
    let lints = suite.attributes.lints.iter();
    let lints =
        lints.filter(|lint| matches!(&*lint.name(), "allow" | "expect")).map(expectation_allowed);
    quote!(#(#lints)*)
}

fn shared_dispatcher(scope: &Scope) -> TokenStream {
    let Scope { suite, private, call, .. } = scope;
    let (bindings, expect_panic) = (bindings(suite), dispatch::expect_panic(scope));
    if suite.attributes.foreign.wrappers.is_empty() {
        return tokens::joined([expect_panic, dispatch::checking(scope, &bindings)]);
    }
    let wrapped = Wrapped::new(scope, &bindings, quote!(#private::Call::enter()));
    let run = wrapped.runner(&suite.function.signature.ident, &expect_panic, private, call);
    quote!(#call.await_entry(); (#run)(#call);)
}

fn shared_tests(suite: &Suite, plan: &Plan) -> TokenStream {
    if plan.outline.is_some() {
        return cases_test(suite, &TokenStream::new(), &quote!(::core::option::Option::None));
    }
    let mut source = String::new();
    for (index, head) in test_heads(suite, plan).iter().enumerate() {
        _ = write!(source, "{head} {{ __PAIRWISE_SUITE.run({index}) }}");
    }
    lex(&source)
}

/// The items that go beside the module, and those inside it.
fn wrapped_tests(
    scope: &Scope,
    prefix: &Ident,
    private: &TokenStream,
) -> (TokenStream, TokenStream) {
    let Scope { suite, plan, call, .. } = scope;
    let mut enter = quote!(__PAIRWISE_SUITE.enter(__PAIRWISE_CASE));
    let Function { head, body, .. } = suite.function;
    if plan.outline.is_some()
        && (tokens::has_word(head, "cases") || tokens::has_word(body, "cases"))
    {
        // The test, and the function under the attributes, would hide the user's own `cases`.
        enter.extend(quote!(; use self::*));
    }
    let wrapped = Wrapped::new(scope, &bindings(suite), enter).moved_inwards();
    let mut macros = wrapped.standard_macros();
    if suite.attributes.foreign.wrappers.iter().any(|wrapper| wrapper.path().is_ident("test")) {
        macros.push(Ident::new("test", Span::call_site()));
    }
    let aliases = macros.iter().map_to_vec(|name| format_ident!("{prefix}_{name}"));
    let imports = quote!(use super::{#(#aliases as #macros),*};);
    // The test `explore` would hide a function of that name.
    let (mut inside, in_test) = match suite.options.explore {
        Some(_) => (TokenStream::new(), quote!(use super::*; #imports)),
        None => (imports, TokenStream::new()),
    };
    let expect_panic = dispatch::expect_panic(scope);
    if plan.outline.is_some() {
        let run =
            wrapped.runner(&Ident::new("cases", Span::call_site()), &expect_panic, private, call);
        let items = quote!(#in_test const __PAIRWISE_CASE: usize = 0;);
        inside.extend(cases_test(suite, &items, &quote!(::core::option::Option::Some(#run))));
    }
    for (index, head) in test_heads(suite, plan).iter().enumerate() {
        let name = Ident::new(&plan.description.case_names[index], Span::call_site());
        let (head, run) = (lex(head), wrapped.runner(&name, &expect_panic, private, call));
        inside.extend(quote! {
            #head {
                #in_test
                const __PAIRWISE_CASE: usize = #index;
                __PAIRWISE_SUITE.run_with(__PAIRWISE_CASE, #run)
            }
        });
    }
    (quote!(#[cfg(test)] use {#(#macros as #aliases),*};), inside)
}

/// The attributes and the signature of each case's test.
fn test_heads(suite: &Suite, plan: &Plan) -> Vec<String> {
    let (description, on_tests) = (&plan.description, on_tests(suite));
    let past_first = suite.options.first.map(|first| reason_to_ignore(&description.plan, first));
    let mut heads = Vec::new();
    for (case, name) in description.plan.cases.iter().zip(&description.case_names) {
        let mark = match (suite.ignore(&case.row), &past_first) {
            (Some(ignore), _) => &text(ignore),
            (_, Some(reason)) if case.ignored => &format!("#[ignore = {reason:?}]"),
            _ if case.known_failure.is_some() || suite.must_panic(&case.row) => NEEDS_UNWINDING,
            _ => "",
        };
        heads.push(format!("{mark} {on_tests} {TEST} fn {name}()"));
    }
    heads
}

fn on_tests(suite: &Suite) -> String {
    let attributes = &suite.attributes.foreign.on_tests;
    text(&moved_inwards(&quote!(#(#attributes)*)))
}

fn explore_test(suite: &Suite) -> TokenStream {
    let (in_turn, body) =
        (quote!(explore_in_turn), quote!(__PAIRWISE_SUITE.explore(__pairwise_in_turn)));
    parent_test(suite, "explore", &in_turn, &body)
}

/// The one test of a suite that is planned when it runs.
fn cases_test(suite: &Suite, items: &TokenStream, dispatch: &TokenStream) -> TokenStream {
    let body = quote!(#items __PAIRWISE_SUITE.run_cases(#dispatch, __pairwise_in_turn));
    parent_test(suite, "cases", &quote!(cases_in_turn), &body)
}

/// A test whose rows run in child processes. It holds the suite's locks for them, in `in_turn`.
fn parent_test(
    suite: &Suite,
    name: &str,
    in_turn: &TokenStream,
    body: &TokenStream,
) -> TokenStream {
    let (ignore, locks) =
        (text(&suite.attributes.expectation.ignore), suite.attributes.foreign.locks());
    let head = lex(&format!("{ignore} {} {TEST} fn {name}()", on_tests(suite)));
    let locks = moved_inwards(&quote!(#(#locks)*));
    quote!(#head { #locks fn __pairwise_in_turn() { __PAIRWISE_SUITE.#in_turn() } #body })
}

/// rust-analyzer puts two lenses on the suite for each test in it, whatever their spans. For this
/// function it offers to run the module, and no more. A real test binary with it would not link.
fn suite_as_one_test() -> TokenStream {
    quote!(
        #[export_name = "main"]
        fn __pairwise_cases() {}
    )
}

/// The compiler lexes text far faster than an unoptimised macro builds tokens.
fn lex(source: &str) -> TokenStream {
    source.parse::<proc_macro::TokenStream>().expect("names are sanitised").into()
}
