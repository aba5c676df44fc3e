//! The statements that run the body on any row. Cases, diagnosis and exploration all go through
//! them, so their size follows the number of values, and not the number of cases.

use pairwise_core::collect::IteratorExt;
use pairwise_core::suite::Instance;
use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::spanned::Spanned;

use super::binding::Binding;
use super::body::{generated_at, separate_arguments};
use super::equality::{check_rules, Comparison};
use super::scope::Scope;
use crate::suite::{Origin, Parameter, Suite};
use crate::syntax::{parse, tokens, types};
use crate::values::Value;

/// Statements that end by returning what the body does.
pub(super) fn returning(scope: &Scope, bindings: &[Binding]) -> TokenStream {
    run_row(scope, bindings, &|result| quote!(return #result;))
}

/// Statements that hand what the body returns to the call.
pub(super) fn checking(scope: &Scope, bindings: &[Binding]) -> TokenStream {
    let signature = &scope.suite.function.signature;
    let may_return =
        |value: &Value| value.form.constant().is_none() && tokens::has_punct(&value.expr, '?');
    if scope.suite.function.result().is_none() {
        run_row(scope, bindings, &|result| quote!(#result;))
    } else if bindings.iter().any(|binding| binding.values.iter().any(may_return)) {
        // A value with a `?` must be evaluated in something that returns what the body does.
        let statements = returning(scope, bindings);
        check(
            scope,
            match signature.asyncness {
                Some(_) => quote!(async { #statements }.await),
                None => quote!((|| { #statements })()),
            },
        )
    } else {
        run_row(scope, bindings, &|result| check(scope, result))
    }
}

/// Fails the call if `result` would fail a plain test.
fn check(scope: &Scope, result: TokenStream) -> TokenStream {
    let Scope { suite, private, call, .. } = scope;
    let place = suite.function.result().map_or(call.span(), Spanned::span);
    quote_spanned!(generated_at(place)=> (#private::Returned::new(#result)).check(#call);)
}

pub(super) fn expect_panic(scope: &Scope) -> TokenStream {
    let Scope { suite, call, .. } = scope;
    let expect =
        |message: &String| quote!(#call.should_panic(::core::option::Option::Some(#message)););
    let mut statements =
        suite.attributes.expectation.panic.as_ref().map(expect).unwrap_or_default();
    let table = suite.table();
    for (index, row) in suite.attributes.rows.iter().enumerate() {
        if let Some(statement) = row.expectation.panic.as_ref().map(expect) {
            statements.extend(quote!(if #call.value(#table) == #index { #statement }));
        }
    }
    statements
}

fn run_row(
    scope: &Scope,
    bindings: &[Binding],
    finish: &dyn Fn(TokenStream) -> TokenStream,
) -> TokenStream {
    let run = |instance: &Instance| call_body(scope, bindings, instance, finish);
    let (check, statements) = (check_rules(scope, bindings), bind_row(scope, bindings, true, &run));
    quote!(#check #statements)
}

/// Gives the `bindings` their values, and if `is_generic` the types and constants theirs, for `inside`.
pub(super) fn bind_row(
    scope: &Scope,
    bindings: &[Binding],
    is_generic: bool,
    inside: &dyn Fn(&Instance) -> TokenStream,
) -> TokenStream {
    let Scope { suite, plan, private, call } = scope;
    let per_instance = per_instance(suite, bindings);
    let every = plan.description.plan.model.sizes().iter().map_to_vec(|&n| (0..n).collect_vec());
    let bind = |mut statements, instance: &Instance, is_per_instance: bool| {
        for index in (0..bindings.len()).rev() {
            if per_instance[index] == is_per_instance {
                let binding = &bindings[index];
                statements = binding.around(statements, choices(binding, instance), scope);
            }
        }
        statements
    };
    let run = |instance: &Instance| bind(inside(instance), instance, true);
    if plan.axes.is_empty() || !is_generic {
        return bind(run(&every), &every, false);
    }
    let mut arms = TokenStream::new();
    for instance in &plan.instances {
        let (mut pattern, mut aliases) = (TokenStream::new(), TokenStream::new());
        for &axis in &plan.axes {
            let (parameter, class) = (&suite.parameters[axis], &instance[axis]);
            let values = class.iter().map(|&value| Literal::usize_unsuffixed(value));
            pattern.extend(quote!(#(#values)|*,));
            aliases.extend(alias(suite, parameter, &parameter.values.present[class[0]]));
            aliases.extend(compare_constant(scope, axis));
        }
        let statements = run(instance);
        arms.extend(quote!((#pattern) => { #aliases #statements }));
    }
    let axes = &plan.axes;
    bind(
        quote!(match (#(#call.value(#axes),)*) { #arms _ => #private::not_compiled() };),
        &every,
        false,
    )
}

pub(super) fn choices<'a>(binding: &Binding, instance: &'a Instance) -> &'a [usize] {
    binding.parameter.map_or(&[], |parameter| &instance[parameter])
}

fn call_body(
    scope: &Scope,
    bindings: &[Binding],
    instance: &Instance,
    finish: &dyn Fn(TokenStream) -> TokenStream,
) -> TokenStream {
    let Scope { suite, private, .. } = scope;
    let is_listed =
        |name: &syn::Ident| suite.parameters.iter().any(|it| it.is_generic() && *name == it.name);
    let generics = suite.function.types_and_constants().iter().map_to_vec(|generic| {
        if is_listed(&generic.name) {
            generic.name.to_token_stream()
        } else {
            quote!(_)
        }
    });
    let turbofish =
        suite.parameters.iter().any(Parameter::is_generic).then(|| quote!(::<#(#generics),*>));
    let name = &suite.function.signature.ident;
    let mut arguments = bindings.iter().map_to_vec(|it| it.argument(choices(it, instance), scope));
    let others = arguments.split_off(separate_arguments(bindings.len()));
    if !others.is_empty() {
        arguments.push(quote!((#(#others),*)));
    }
    let called = quote!(#name #turbofish(#(#arguments),*));

    // The type of `None` or `Vec::new()` may be open until the call, and to ask before then whether
    // it is `Debug` would demand that it is. So the compiler is shown a call first.
    let mut shown = TokenStream::new();
    for binding in bindings {
        if binding.ty.is_none() {
            binding.show(choices(binding, instance), scope).to_tokens(&mut shown);
        }
    }
    if !shown.is_empty() {
        shown = quote!(if false { let _ = #called; #private::not_compiled() } #shown);
    }
    let awaited = suite.function.signature.asyncness.map(|_| quote!(.await));
    let finished = finish(quote!(#called #awaited));
    quote!(#shown #finished)
}

/// Which arguments are bound inside each instance. The others are written once, before them all.
fn per_instance(suite: &Suite, bindings: &[Binding]) -> Vec<bool> {
    let mut inside = Vec::new();
    for (index, binding) in bindings.iter().enumerate() {
        // Moving ahead of another argument must change no order of effects, and hide no name.
        let is_inert = !binding.uses_earlier && binding.values.iter().all(|it| it.form.is_inert());
        let stays_behind = |earlier: usize| {
            inside[earlier] && (!is_inert || binding.binds_any(&bindings[earlier].uses))
        };
        let uses_generic = suite.function.has_generic_among(&binding.uses);
        inside.push(
            suite.is_generic(binding.declared_type())
                || uses_generic
                || (0..index).any(stays_behind),
        );
    }
    inside
}

/// Makes `T` or `N` concrete, so that values may use more than its bounds, as `T::MAX` does.
fn alias(suite: &Suite, parameter: &Parameter, value: &Value) -> TokenStream {
    let (Parameter { at: name, ty, .. }, expr) = (parameter, &value.expr);
    match parameter.origin {
        Origin::Type => {
            let ty = parse::one(expr.to_token_stream()).ok().map(|ty| types::made_static(&ty));
            let ty = types::rename_lifetimes(&ty, &suite.function.lifetimes(), "static");
            quote!(type #name = #ty;)
        }
        Origin::Const => quote!(const #name: #ty = #expr;),
        _ => TokenStream::new(),
    }
}

/// Compares a generic constant with the entries that rules name.
fn compare_constant(scope: &Scope, axis: usize) -> TokenStream {
    let Parameter { at: name, ty, values, origin, .. } = &scope.suite.parameters[axis];
    let code = |entry: usize| (entry, values.present[entry].expr.to_token_stream());
    let entries = scope.compared(Some(axis)).into_iter().map_to_vec(code);
    if entries.is_empty() || !matches!(origin, Origin::Const) {
        return TokenStream::new();
    }
    Comparison { list: &axis, ty, entries }.with(name, &scope.private, &scope.call)
}
