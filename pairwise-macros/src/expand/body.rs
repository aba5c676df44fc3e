//! The user's function, without the attributes that were meant for us.

use proc_macro2::{Delimiter, Group, TokenStream};
use quote::quote;

use crate::suite::{is_for_compiler, Attributes};
use crate::syntax::{mentions, stream, Argument, Attribute, Function, Token};

pub(crate) fn body(function: &Function, attributes: &Attributes) -> TokenStream {
    let mut generics = TokenStream::new();
    for generic in &function.generics {
        generics.extend([
            for_compiler(&generic.attributes),
            stream(&generic.declaration),
            quote!(,),
        ]);
    }
    let mut arguments = TokenStream::new();
    for (index, argument) in function.arguments.iter().enumerate() {
        let uses = |name: &Token, later: &Argument| {
            later.attributes.iter().any(|list| mentions(list.rest(), name))
        };
        let later = &function.arguments[index + 1..];
        if argument.name().is_some_and(|name| later.iter().any(|later| uses(name, later))) {
            // It may be there only for the values that are made from it.
            arguments.extend(quote!(#[allow(unused_variables, unused_mut)]));
        }
        let signature = [&argument.pattern[..], argument.colon.alone(), &argument.ty].concat();
        arguments.extend([for_compiler(&argument.attributes), stream(&signature), quote!(,)]);
    }
    let mut arguments = Group::new(Delimiter::Parenthesis, arguments);
    arguments.set_span(function.parentheses.span());

    let Function { qualifiers, keyword, name, ending, body, .. } = function;
    let Attributes { lints, on_body, .. } = attributes;
    // What is expected may happen in a value, which is evaluated elsewhere.
    let expects = lints.iter().any(|lint| lint.path == "expect");
    let unfulfilled = expects.then(|| quote!(#[allow(unfulfilled_lint_expectations)]));
    quote! {
        #[cfg(test)]
        #unfulfilled
        // Lints about signatures that have callers to please. A test's signature is its domain.
        #[allow(
            dead_code,
            clippy::fn_params_excessive_bools,
            clippy::many_single_char_names,
            clippy::missing_const_for_fn,
            clippy::needless_pass_by_value,
            clippy::ptr_arg,
            clippy::too_many_arguments,
            clippy::trivially_copy_pass_by_ref,
            clippy::type_complexity,
            clippy::option_option,
            clippy::ref_option,
            clippy::unnecessary_wraps,
            clippy::unused_async
        )]
        #(#lints)*
        #(#on_body)*
        #(#qualifiers)* #keyword #name<#generics> #arguments #(#ending)* #body
    }
}

fn for_compiler(attributes: &[Attribute]) -> TokenStream {
    let kept = attributes.iter().filter(|attribute| is_for_compiler(attribute));
    quote!(#(#kept)*)
}
