//! Writes the code of a suite. For `fn uploads`, that is:
//!
//! ```text
//! fn uploads(os: &str, tls: bool) { ... }    // the user's function, without our attributes
//! fn __pairwise_uploads(call: &Call) { ... } // the dispatcher: runs it on any row
//! mod uploads {                              // the description, and a one-line test for each case
//!     suite!(SUITE, "...", super::__pairwise_uploads);
//!     #[test] fn case_01_linux_tls() { SUITE.run(0) }
//! }
//! ```
//!
//! The user's tokens stay outside the module, where their paths and imports mean what they say.

mod binding;
mod body;
mod dispatch;
mod instances;

use std::fmt::Write;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::plan::Plan;
use crate::suite::domains::DomainType;
use crate::suite::{Suite, SEED_VARIABLE, STRENGTH_VARIABLE};
use crate::syntax::{holds, stream, Function, Token};
pub(crate) use binding::convert_text;
pub(crate) use body::body;

/// Where a panic ends the process, libtest too passes over the tests that must panic.
const NEEDS_UNWINDING: &str =
    r#"#[cfg_attr(not(panic = "unwind"), ignore = "panics cannot be caught")]"#;

/// Everything but the body, unless that goes inside the attribute macros that wrap it.
pub(crate) fn suite(suite: &Suite, mut plan: Plan) -> TokenStream {
    let name = &suite.function.name;
    let dispatcher = Ident::new(&format!("__pairwise_{}", name.unraw()), Span::call_site());
    let crate_path = suite.options.crate_path.tokens();
    let private = quote!(#crate_path::__private);
    let dispatch = dispatch::dispatcher(suite, &mut plan, &dispatcher, &private);

    // A relative path to the crate would not resolve from inside the module.
    let (alias, private_inside) = match suite.options.crate_path.is_custom() {
        true => (quote!(#[cfg(test)] use #private as #dispatcher;), quote!(super::#dispatcher)),
        false => (TokenStream::new(), private),
    };
    plan.description.features.enabled = enabled_features();
    let description = plan.description.encode();
    let register = quote_spanned!(name.span()=> #private_inside::suite!);
    let (allowed, tests) = (allowed_lints(suite), tests(suite, &plan));
    quote! {
        #dispatch
        #alias
        #[cfg(test)]
        #allowed
        mod #name {
            #register(SUITE, #description, super::#dispatcher);
            #tests
        }
    }
}

/// For generated code whose errors are to be shown at `token`, and which lints are to pass over.
fn at(token: &Token) -> Span {
    Span::call_site().located_at(token.span())
}

/// What the function allows or expects is allowed in its values and its name too.
fn allowed_lints(suite: &Suite) -> TokenStream {
    let lints =
        suite.attributes.lints.iter().filter(|lint| lint.path == "allow" || lint.path == "expect");
    let lists = lints.map(|lint| stream(lint.rest()));
    quote!(#(#[allow #lists])*)
}

/// Written as text, which the compiler lexes far faster than an unoptimised macro builds tokens.
fn tests(suite: &Suite, plan: &Plan) -> TokenStream {
    // Reading a variable in the code is what makes cargo rebuild when it changes.
    let mut source = format!(
        "const _: [::core::option::Option<&str>; 2] = \
         [::core::option_env!({STRENGTH_VARIABLE:?}), ::core::option_env!({SEED_VARIABLE:?})];"
    );
    let mut attributes = String::new();
    for attribute in &suite.attributes.on_cases {
        attributes.push_str(&attribute.text());
    }
    if !attributes.is_empty() {
        source.push_str("#[allow(unused_imports)] use super::*;");
    }
    attributes.push_str("#[::core::prelude::v1::test]");
    for (index, case) in plan.description.plan.cases.iter().enumerate() {
        match (suite.ignore(&case.row), &plan.past_first) {
            (Some(ignore), _) => source.push_str(&ignore.text()),
            (_, Some((first, reason))) if index >= *first => {
                _ = write!(source, "#[ignore = {reason:?}]")
            }
            _ if case.known_failure.is_some() || suite.must_panic(&case.row) => {
                source.push_str(NEEDS_UNWINDING)
            }
            _ => {}
        }
        _ = write!(
            source,
            "{attributes} fn {}() {{ SUITE.run({index}) }}",
            plan.description.case_names[index]
        );
    }
    if suite.options.explore.is_some() {
        source.extend(suite.attributes.expectation.ignore.as_ref().map(|ignore| ignore.text()));
        _ = write!(source, "{attributes} fn explore() {{ {} }}", exploring(suite));
    }
    source.parse::<proc_macro::TokenStream>().expect("names are sanitised").into()
}

/// The body of the test `explore`.
fn exploring(suite: &Suite) -> String {
    // serial_test's lock is one process's, so the parent holds it for the child that runs the rows.
    let wrappers = suite.attributes.wrappers.iter();
    let locks = wrappers.filter(|wrapper| matches!(wrapper.last_segment(), "serial" | "parallel"));
    let locks: String = locks.map(|lock| lock.text()).collect();
    let imports = if locks.is_empty() { "" } else { "#[allow(unused_imports)] use super::*;" };
    format!(
        "{imports} {locks} fn in_turn() {{ self::SUITE.explore_in_turn() }} \
         self::SUITE.explore(in_turn)"
    )
}

/// The features that cargo gave the compiler for this crate, which a `rerun:` line must repeat.
fn enabled_features() -> Vec<String> {
    let feature = |argument: std::ffi::OsString| {
        Some(argument.to_str()?.strip_prefix("feature=\"")?.strip_suffix('"')?.to_owned())
    };
    std::env::args_os().filter_map(feature).collect()
}

/// Gives a type without `#[derive(Domain)]` a better error than that its macro cannot be found.
pub(crate) fn require_domains(
    function: &Function,
    enums: &[DomainType],
    private: &TokenStream,
) -> TokenStream {
    let is_spelled_out =
        |ty: &&[Token]| !function.generics.iter().any(|generic| holds(ty, &[&generic.name.text]));
    let types = enums.iter().map(|domain| domain.base).filter(is_spelled_out).map(stream);
    quote!(#(#[cfg(test)] const _: fn() = #private::require_domain::<#types>;)*)
}
