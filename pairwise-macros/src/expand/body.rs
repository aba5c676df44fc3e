//! The user's function, without the attributes that were meant for us.

use pairwise_core::collect::IteratorExt;
use proc_macro2::{Delimiter, Group, Span, TokenStream};
use quote::{quote, ToTokens};
use syn::{Attribute, Meta, PatIdent, PatType, Type};

use crate::invocation;
use crate::suite::Attributes;
use crate::syntax::tokens::{self, is_punct};
use crate::syntax::{bound_names, AttributeExt, Function};

const CLIPPY_ARGUMENTS: usize = 7;

/// For generated code whose errors are to be shown at `place`, and which lints are to pass over.
pub(super) fn generated_at(place: Span) -> Span {
    Span::call_site().located_at(place)
}

/// How many of `count` arguments stand alone. Clippy gets the others as one tuple, because its
/// `too_many_arguments` looks into macros.
pub(super) fn separate_arguments(count: usize) -> usize {
    if count > CLIPPY_ARGUMENTS && invocation::is_clippy() {
        CLIPPY_ARGUMENTS - 1
    } else {
        count
    }
}

pub(crate) fn body(function: &Function, attributes: &Attributes) -> TokenStream {
    let signature = &function.signature;
    let generics = function.generics.iter().map(|generic| {
        let (attributes, declaration) = (for_compiler(&generic.attributes), &generic.declaration);
        quote!(#(#attributes)* #declaration)
    });
    let separate = separate_arguments(function.arguments.len());
    let (mut arguments, mut tuple) = (Vec::new(), Vec::new());
    let (mut used_later, mut uses) = (Vec::new(), TokenStream::new());
    for (index, PatType { attrs, pat, colon_token, ty }) in
        function.arguments.iter().enumerate().rev()
    {
        // An argument may be there only for the values that are made from it.
        for name in bound_names(pat) {
            if tokens::is_among(&name.ident, &used_later) {
                uses.extend(mention(name));
            }
        }
        used_later.append(&mut tokens::used_names(&quote!(#(#attrs)*)));
        let (attrs, mut ty) = (for_compiler(attrs), ty.clone());
        if let Type::Reference(reference) = &mut *ty {
            reference.and_token.span = generated_at(reference.and_token.span);
        }
        if index < separate {
            arguments.insert(0, quote!(#(#attrs)* #pat #colon_token #ty));
        } else {
            tuple.insert(0, [quote!(#(#attrs)*), quote!(#pat,), quote!(#ty,)]);
        }
    }
    if !tuple.is_empty() {
        let all = |part: usize| tokens::joined(tuple.iter().map_to_vec(|it| it[part].clone()));
        let (attributes, patterns, types) = (all(0), all(1), all(2));
        arguments.push(quote!(#attributes (#patterns): (#types)));
    }

    let syn::Signature { constness, asyncness, safety, abi, fn_token, ident, output, .. } =
        signature;
    let (visibility, where_clause) = (&function.visibility, &signature.generics.where_clause);
    let (lints, on_body) = (attributes.lints.iter().map(expectation_allowed), &attributes.on_body);
    let head = quote!(#visibility #constness #asyncness #safety #abi #fn_token);
    // Lints about signatures have callers in mind, and a suite's signature is its domain. They pass
    // over an item whose first token is a macro's.
    let mut head = head.into_iter().collect_vec();
    let start = generated_at(head[0].span());
    head[0].set_span(start);
    let block = starting_with(&function.body, uses);
    quote! {
        #[cfg(test)]
        #(#lints)*
        #(#on_body)*
        #(#head)* #ident<#(#generics),*>(#(#arguments),*) #output #where_clause #block
    }
}

/// A statement that counts as a use of the variable.
pub(super) fn mention(variable: &PatIdent) -> TokenStream {
    let PatIdent { ident, mutability, by_ref, .. } = variable;
    let mutability = mutability.filter(|_| by_ref.is_none());
    let is_needed = mutability.is_some() || !ident.to_string().starts_with('_');
    is_needed.then(|| quote!(let _ = &#mutability #ident;)).into_token_stream()
}

/// What a function expects may happen in a value, which is evaluated elsewhere.
pub(super) fn expectation_allowed(lint: &Attribute) -> TokenStream {
    match &lint.meta {
        Meta::List(syn::MetaList { path, tokens, .. }) if path.is_ident("expect") => {
            quote!(#[allow(#tokens)])
        }
        _ => lint.to_token_stream(),
    }
}

fn for_compiler(attributes: &[Attribute]) -> Vec<&Attribute> {
    attributes.iter().filter_to_vec(|attribute| attribute.is_for_compiler())
}

/// `block` with `statements` after its inner attributes.
fn starting_with(block: &Group, statements: TokenStream) -> TokenStream {
    if statements.is_empty() {
        return block.to_token_stream();
    }
    let mut trees = block.stream().into_iter().collect_vec();
    let mut start = 0;
    while is_punct(trees.get(start), '#') && is_punct(trees.get(start + 1), '!') {
        start += 3;
    }
    let rest = trees.split_off(start);
    let inside = [TokenStream::from_iter(trees), statements, TokenStream::from_iter(rest)];
    tokens::regroup(block, Delimiter::Brace, tokens::joined(inside)).into_token_stream()
}
