//! A body under other crates' attributes. These expect a test, so they get a function like one:
//!
//! ```text
//! #[test] fn case_01() {
//!     fn run(call: &Call) {
//!         #[foreign] fn case_01() { let entered = SUITE.enter(0); /* the body, and its values */ }
//!         Returned::new(case_01()).check(call)
//!     }
//!     SUITE.run_with(0, run)
//! }
//! ```
//!
//! It has the case's name and module, so an attribute that restarts the binary finds the real test.
//! The body is inside it, to see any items that an attribute adds.

use pairwise_core::collect::{IteratorExt, VecExt};
use proc_macro2::{Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use syn::parse::ParseStream;
use syn::Attribute;

use super::binding::Binding;
use super::body::body;
use super::dispatch;
use super::scope::Scope;
use crate::error::Result;
use crate::suite::{Expectation, Source};
use crate::syntax::tokens::{self, is_continuation, is_punct, is_separator, is_word};
use crate::syntax::{parse, types, AttributeExt};

/// The standard macros that other crates replace. A glob import does not hide them as a `use` does.
const REPLACEABLE: [&str; 20] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "matches",
    "panic",
    "print",
    "println",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

/// The function under the attributes, in two parts that go around its name.
pub(super) struct Wrapped {
    head: TokenStream,
    rest: TokenStream,
}

impl Wrapped {
    /// `enter` is the expression that starts the call.
    pub(super) fn new(scope: &Scope, bindings: &[Binding], enter: TokenStream) -> Self {
        let Scope { suite, private, call, .. } = scope;
        let (function, foreign) = (suite.function, &suite.attributes.foreign);
        // An attribute may look at the result, unless its type changes from row to row.
        let (output, statements) = match function.result() {
            Some(ty) if !suite.names_generic(ty) => (
                types::rename_lifetimes(&quote!(-> #ty), &function.lifetimes(), "static"),
                dispatch::returning(scope, bindings),
            ),
            _ => (TokenStream::new(), dispatch::checking(scope, bindings)),
        };
        let supplied = bindings.iter().filter(|it| matches!(it.input.source, Source::Supplied));
        let supplied = supplied.map(|Binding { variable, ty, .. }| quote!(#variable: #ty));
        let (wrappers, asyncness) = (&foreign.wrappers, function.signature.asyncness);
        let body = body(function, suite.attributes);
        Wrapped {
            head: quote!(#(#wrappers)* #[#private::take_marks] #asyncness fn),
            rest: quote! {
                (#(#supplied),*) #output {
                    #body
                    let __pairwise_entered = #enter;
                    let #call = &*__pairwise_entered;
                    let _ = #call;
                    #statements
                }
            },
        }
    }

    /// The same, to stand one module further in.
    pub(super) fn moved_inwards(self) -> Self {
        Wrapped { head: moved_inwards(&self.head), rest: moved_inwards(&self.rest) }
    }

    /// The standard macros that must mean in that module what they mean outside it.
    pub(super) fn standard_macros(&self) -> Vec<Ident> {
        // A macro of the user's may call these two, and they exist without `std`.
        let mut names = vec!["assert_eq", "assert_ne"];
        tokens::any(&self.rest, &mut |trees, index| {
            if is_punct(trees.get(index + 1), '!') && !is_continuation(trees, index) {
                let name = REPLACEABLE.iter().find(|name| is_word(trees.get(index), name));
                names.push_all(name.copied().filter(|name| !names.contains(name)));
            }
            false
        });
        names.iter().map_to_vec(|name| Ident::new(name, Span::call_site()))
    }

    /// A function that takes the call, runs the statements `first`, defines this one as `name` and
    /// calls it. An attribute may leave a `#[test]` on that, which `unnameable_test_items` reports
    /// in an item, but not in an item inside another.
    pub(super) fn runner(
        &self,
        name: &Ident,
        first: &TokenStream,
        private: &TokenStream,
        call: &Ident,
    ) -> TokenStream {
        let Wrapped { head, rest } = self;
        // The outer names stand in where an attribute has removed the function, or our attribute.
        quote!({
            fn __pairwise_run(#call: &#private::Call) {
                use #private::{removed as #name, unmarked as __pairwise_marks};
                #first
                {
                    #head #name #rest
                    if __pairwise_marks(&|| #call.ignored_by_attribute(), &|text| #call.should_panic(text)) {
                        (#private::Returned::new(#name())).check(#call);
                    }
                }
            }
            __pairwise_run
        })
    }
}

/// `tokens` with one more `super` in each path that leaves them.
pub(super) fn moved_inwards(tokens: &TokenStream) -> TokenStream {
    tokens::rewrite(tokens, &|trees, modules| {
        let mut changed = false;
        for index in (0..trees.len()).rev() {
            if !is_separator(trees, index + 1) || is_continuation(trees, index) {
                continue;
            }
            let outwards = TokenTree::from(Ident::new("super", trees[index].span()));
            if (0..modules.max(1)).all(|step| is_word(trees.get(index + 3 * step), "super")) {
                trees.insert(index, Punct::new(':', Spacing::Alone).into());
                trees.insert(index, Punct::new(':', Spacing::Joint).into());
                trees.insert(index, outwards);
                changed = true;
            } else if modules == 0 && is_word(trees.get(index), "self") {
                (trees[index], changed) = (outwards, true);
            }
        }
        changed
    })
}

/// Stands last on a wrapped function, and takes what the attributes before it left for the test
/// harness. It defines `__pairwise_marks`, which tells the call and says whether the body is to run.
pub(crate) fn take_marks(item: TokenStream) -> Result<TokenStream> {
    let mut parts =
        |input: ParseStream<'_>| Ok((input.call(Attribute::parse_outer)?, input.parse()?));
    let (attributes, rest): (Vec<Attribute>, TokenStream) = parse::with(item, &mut parts)?;
    let (mut output, mut marks) = (TokenStream::new(), Expectation::default());
    for attribute in attributes {
        match attribute.name().as_str() {
            "ignore" | "should_panic" => marks.set(&attribute)?,
            "core::prelude::v1::test" | "std::prelude::v1::test" => {}
            _ => attribute.to_tokens(&mut output),
        }
    }
    output.extend(rest);
    let (is_ignored, message) = (marks.ignore.is_some(), marks.panic.iter());
    if is_ignored || marks.panic.is_some() {
        output.extend(quote! {
            fn __pairwise_marks(
                __pairwise_ignore: &dyn ::core::ops::Fn() -> bool,
                __pairwise_expect: &dyn ::core::ops::Fn(::core::option::Option<&str>),
            ) -> bool {
                if #is_ignored && __pairwise_ignore() { return false; }
                #(__pairwise_expect(::core::option::Option::Some(#message));)*
                true
            }
        });
    }
    Ok(output)
}
