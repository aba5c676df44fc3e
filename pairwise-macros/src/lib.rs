//! The macros of the `pairwise` crate, which documents them.
//!
//! Data flows one way: `syntax` parses the function, `values` reads its lists and `domains` its
//! types, `suite` checks the whole, `rules` evaluates its conditions, `plan` asks the core for the
//! cases, and `expand` writes the code.
//! `stages` leads them, and first fetches what only the compiler knows.

#![forbid(unsafe_code)]

#[cfg(feature = "explore")]
mod conditions;
mod configuration;
mod derive;
mod domains;
mod error;
mod expand;
mod invocation;
#[cfg(feature = "manual")]
mod manual;
mod plan;
mod rules;
mod stages;
mod suite;
mod syntax;
mod values;

use proc_macro::TokenStream;

#[allow(missing_docs, reason = "the facade's re-export carries the documentation")]
#[proc_macro_attribute]
pub fn pairwise_test(options: TokenStream, item: TokenStream) -> TokenStream {
    stages::expand(options.into(), item.into(), None).into()
}

#[allow(missing_docs, reason = "the facade's re-export carries the documentation")]
#[proc_macro_derive(
    Domain,
    attributes(values, range, weight, invalid, exclude, require, include, strength, pairwise)
)]
pub fn derive_domain(item: TokenStream) -> TokenStream {
    derive::domain(&item.into(), derive::Stage::First).into()
}

#[allow(missing_docs, reason = "the facade's re-export carries the documentation")]
#[proc_macro_attribute]
pub fn conditions(options: TokenStream, item: TokenStream) -> TokenStream {
    conditions::expand(options.into(), item.into()).into()
}

#[cfg(not(feature = "explore"))]
mod conditions {
    use proc_macro2::TokenStream;

    pub(crate) fn expand(_options: TokenStream, item: TokenStream) -> TokenStream {
        let message = "`conditions` needs the feature `explore`: \
                       add `features = [\"explore\"]` to the `pairwise` line in Cargo.toml";
        quote::quote!(::core::compile_error!(#message); #item)
    }
}

/// Goes on with a suite once its types have described themselves.
#[doc(hidden)]
#[proc_macro]
pub fn resume(input: TokenStream) -> TokenStream {
    stages::resume(input.into()).into()
}

/// Goes on with a derive once the types of its fields have described themselves.
#[doc(hidden)]
#[proc_macro]
pub fn resume_domain(input: TokenStream) -> TokenStream {
    derive::resume(input.into()).into()
}

/// Goes on with a derive once the `#[cfg]`s of its values are known. The item is a copy, and is dropped.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn configured_domain(_: TokenStream, item: TokenStream) -> TokenStream {
    derive::domain(&item.into(), derive::Stage::Configured).into()
}

/// Takes what other crates' attributes have left for the test harness off a function that is no test.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn take_marks(_: TokenStream, item: TokenStream) -> TokenStream {
    expand::take_marks(item.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Stands in for the macro of a type that does not derive `Domain`, and says what to do.
#[doc(hidden)]
#[proc_macro]
pub fn no_domain(input: TokenStream) -> TokenStream {
    expand::no_domain(input.into()).into_compile_error().into()
}

/// The text of a page of the manual, with links that rustdoc can follow.
#[cfg(feature = "manual")]
#[doc(hidden)]
#[proc_macro]
pub fn manual_page(input: TokenStream) -> TokenStream {
    manual::page(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
