//! What a suite that is planned at run time needs besides its dispatcher: the function that gives its
//! lists and answers the questions in its rules.

use pairwise_core::collect::{IteratorExt, VecExt};
use proc_macro2::{Ident, TokenStream};
use quote::{quote, ToTokens};

use super::binding::{bindings, Binding};
use super::body::mention;
use super::dispatch::{bind_row, choices};
use super::equality::needs_a_case;
use super::scope::{local, Scope};
use crate::rules::{Equality, Question};
use crate::suite::Source;
use crate::syntax::{bound_names, tokens};
use crate::values::{Constant, Form};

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
    let (question, mut answers) = (local("question"), TokenStream::new());
    for numbers in alike(&plan.questions, &bindings) {
        let answer = answer(scope, &bindings, &question, &numbers);
        answers.extend(quote!(#(#numbers)|* => { #answer }));
    }
    quote! {
        fn #name(#call: &#private::Call, #question: usize) -> bool {
            let _ = #call;
            match #question { #answers _ => { #lists } }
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

/// The numbers of the questions, in groups that need the same arguments. Each group has the code for
/// those once, since it is as long as their lists.
fn alike(questions: &[Question], bindings: &[Binding]) -> Vec<Vec<usize>> {
    let (mut keys, mut groups) = (Vec::new(), Vec::<Vec<usize>>::new());
    for (number, question) in questions.iter().enumerate() {
        let list = question.equality.as_ref().map(|it| it.list);
        let by_position = bindings.iter().map_to_vec(|it| goes_by_position(it, question));
        let key = (&question.inputs, question.is_generic, list, by_position);
        if let Some(group) = keys.iter().position(|known| *known == key) {
            groups[group].push(number);
        } else {
            keys.push(key);
            groups.push(vec![number]);
        }
    }
    groups
}

/// Whether `question` names an argument that has a pattern as `_2`, or the like.
fn goes_by_position(binding: &Binding, question: &Question) -> bool {
    binding.name().is_none() && tokens::used_names(&question.code).contains(&binding.input.name)
}

/// Statements that make the arguments which the questions with these `numbers` need, and return the
/// answer to the one that is `asked`.
fn answer(scope: &Scope, bindings: &[Binding], asked: &Ident, numbers: &[usize]) -> TokenStream {
    let Scope { suite, plan, private, call } = scope;
    let (question, mut arms) = (&plan.questions[numbers[0]], TokenStream::new());
    for number in numbers {
        let Question { code, equality, .. } = &plan.questions[*number];
        let answer =
            equality.as_ref().map_or(quote!(return #code), |it| it.entry.to_token_stream());
        let is_last = numbers.last() == Some(number);
        arms.extend(if is_last { quote!(_ => #answer) } else { quote!(#number => #answer,) });
    }
    let mut needed = Vec::new();
    for (binding, &is_needed) in bindings.iter().zip(&question.inputs) {
        needed.push_all((is_needed && !binding.is_from_the_case()).then(|| binding.clone()));
    }
    let (mut start, mut code) = (TokenStream::new(), quote!(match #asked { #arms }));
    if let Some(Equality { list, .. }) = &question.equality {
        if needs_a_case(question, bindings) {
            return start;
        }
        // Values that have no `==` are not made for nothing.
        let own = needed.iter().find(|it| suite.list_of(it.input) == Some(*list));
        if let Some(Binding { ty, .. }) = own.filter(|_| !question.is_generic) {
            let none = quote!(&::core::option::Option::None::<#ty>);
            start = quote!(if !#private::Compared(#none, #none).are_equal() { return false; });
        }
        start.extend(quote!(#call.compare(#list, #code);));
        code = quote!(return #call.was_equal());
    }
    start.extend(bind_row(scope, &needed, question.is_generic, &|instance| {
        let (mut patterns, mut values, mut mentions) = (Vec::new(), Vec::new(), TokenStream::new());
        for binding in &needed {
            let (input, pattern) = (binding.input, &binding.input.argument.pat);
            values.push(binding.argument(choices(binding, instance), scope));
            if goes_by_position(binding, question) {
                let name = Ident::new(&input.name, input.argument.colon_token.span);
                patterns.push(quote!(#name));
            } else {
                patterns.push(quote!(#pattern));
                for name in bound_names(pattern) {
                    mentions.extend(mention(name));
                }
            }
        }
        quote!(let (#(#patterns,)*) = (#(#values,)*); #mentions #code;)
    }));
    start
}
