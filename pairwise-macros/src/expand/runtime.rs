//! What a suite that is planned at run time needs besides its dispatcher: the function that gives its
//! lists and answers the questions in its rules.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::binding::{bindings, Binding};
use super::body::mention;
use super::dispatch::{bind_row, choices};
use super::scope::{local, Scope};
use crate::rules::{Equality, Question};
use crate::suite::Source;
use crate::syntax::{bound_names, name_of, tokens};
use crate::values::{Constant, Form, Value};

/// The function `name`, as `Suite::asking` takes it.
pub(super) fn asking(scope: &Scope, name: &Ident) -> TokenStream {
    let Scope { suite, plan, private, call } = scope;
    let mut lists = TokenStream::new();
    let bindings = bindings(suite);
    for binding in &bindings {
        let Source::Items(parameter) = binding.input.source else { continue };
        let (list, ty) =
            (&suite.parameters[parameter].values.present[0].expr, item_type(scope, binding));
        let (item, argument) = binding.conversion(scope);
        let typed = match ty {
            Some(ty) => quote!(|#item| #argument, #private::Keeper::<#ty>::NEW.keep()),
            None => quote!(::core::mem::drop, ::core::option::Option::None),
        };
        lists.extend(quote!(#call.list(#parameter, #list, #typed);));
    }
    for (parameter, item) in &plan.included {
        let is_own =
            |it: &&Binding| matches!(it.input.source, Source::Items(own) if own == *parameter);
        // A string may stand for a `String`, or for an item's `Debug` text.
        let is_text =
            matches!(Form::of_value(item, suite.context), Form::Constant(Constant::Text(_)));
        let ty = bindings.iter().find(is_own).and_then(|it| item_type(scope, it));
        let ty = ty.filter(|_| !is_text).unwrap_or(quote!(_));
        lists.extend(quote!(#call.include(&::core::convert::identity::<#ty>(#item));));
    }
    let question = local("question");
    let (numbers, answers) = (0..plan.questions.len(), plan.questions.iter());
    let answers = answers.map(|question| answer(scope, question));
    quote! {
        fn #name(#call: &#private::Call, #question: usize) -> bool {
            let _ = #call;
            match #question { #(#numbers => { #answers })* _ => { #lists } }
            false
        }
    }
}

/// The type of a list's items, if the argument has one and takes them whole.
fn item_type(scope: &Scope, binding: &Binding) -> Option<TokenStream> {
    binding
        .ty
        .clone()
        .filter(|_| !binding.input.by_ref && !scope.suite.is_generic(binding.declared_type()))
}

/// Statements that make the arguments which `question` needs, and return its answer.
fn answer(scope: &Scope, question: &Question) -> TokenStream {
    let (mut needed, mut needs_a_case) = (Vec::new(), false);
    let mut of_the_case = Vec::new();
    for (index, binding) in bindings(scope.suite).into_iter().enumerate() {
        if matches!(binding.input.source, Source::Context | Source::Supplied) {
            of_the_case.push(binding);
        } else if question.inputs[index] {
            needs_a_case |= binding.values.iter().any(Value::may_leave)
                || of_the_case.iter().any(|earlier| earlier.binds_any(&binding.uses));
            needed.push(binding);
        }
    }
    let (call, names) = (&scope.call, tokens::used_names(&question.code));
    let (mut start, mut code) = (TokenStream::new(), question.code.clone());
    if let Some(Equality { list, entry, .. }) = &question.equality {
        if needs_a_case {
            return start;
        }
        // Values that have no `==` are not made for nothing.
        let own = needed.iter().find(|it| scope.suite.list_of(it.input) == Some(*list));
        if let Some(Binding { ty, .. }) = own.filter(|_| !question.is_generic) {
            let (private, none) = (&scope.private, quote!(&::core::option::Option::None::<#ty>));
            start = quote!(if !#private::Compared(#none, #none).are_equal() { return false; });
        }
        start.extend(quote!(#call.compare(#list, #entry);));
        code = quote!(#call.was_equal());
    }
    start.extend(bind_row(scope, &needed, question.is_generic, &|instance| {
        let (mut patterns, mut values, mut mentions) = (Vec::new(), Vec::new(), TokenStream::new());
        for binding in &needed {
            let (input, pattern) = (binding.input, &binding.input.argument.pat);
            values.push(binding.argument(choices(binding, instance), scope));
            if name_of(input.argument).is_none() && names.contains(&input.name) {
                // An argument with a pattern goes by its position, as in `_2`.
                let name = Ident::new(&input.name, input.argument.colon_token.span);
                patterns.push(quote!(#name));
            } else {
                patterns.push(quote!(#pattern));
                for name in bound_names(pattern) {
                    mentions.extend(mention(name));
                }
            }
        }
        quote!(let (#(#patterns,)*) = (#(#values,)*); #mentions return #code;)
    }));
    start
}
