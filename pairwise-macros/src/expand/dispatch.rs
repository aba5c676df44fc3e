//! The dispatcher: one function that runs the body on any row. Cases, diagnosis and exploration all
//! go through it, so its size follows the number of values, and not the number of cases.

use proc_macro2::{Ident, Literal as Number, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::binding::{bindings, Binding, Scope};
use super::instances::{Axis, Instances};
use crate::plan::Plan;
use crate::suite::{Origin, Parameter, Suite, Value};
use crate::syntax::{any_token, holds, lex, mentions, stream, GenericKind, Kind, Literal, Token};

pub(super) fn dispatcher(
    suite: &Suite,
    plan: &mut Plan,
    name: &Ident,
    private: &TokenStream,
) -> TokenStream {
    let scope = Scope { suite, private, call: Ident::new("__pairwise_call", Span::mixed_site()) };
    let call = &scope.call;
    let mut statements = run_row(&scope, plan);
    if values_may_return(suite) {
        let block = quote!({ #statements #private::not_compiled() });
        let result = match suite.function.qualifier("async") {
            Some(_) => quote!(async #block.await),
            None => quote!((|| #block)()),
        };
        statements = check_result(&scope, &result);
    }
    let wrappers = &suite.attributes.wrappers;
    if !wrappers.is_empty() {
        // Macros for tests expect a function without arguments. The body goes inside it, to see any
        // items that they add.
        let (inner, asyncness) = (&suite.function.name, suite.function.qualifier("async"));
        let body = super::body(suite.function, suite.attributes);
        statements = quote! {
            #(#wrappers)*
            #asyncness fn #inner() {
                #body
                let __pairwise_entered = #private::Call::enter();
                let #call = &*__pairwise_entered;
                let _ = #call;
                #statements
            }
            #call.await_entry();
            #private::Returned::new(#inner()).check(#call);
        };
    }
    let expect_panic = expect_panic(&scope);
    let allowed = super::allowed_lints(suite);
    let unnameable = (!wrappers.is_empty()).then(|| quote!(#[allow(unnameable_test_items)]));
    quote! {
        #[cfg(test)]
        #allowed
        #unnameable
        #[allow(unreachable_code)]
        fn #name(#call: &#private::Call) {
            #expect_panic
            #statements
        }
    }
}

fn expect_panic(scope: &Scope) -> TokenStream {
    let Scope { suite, call, .. } = scope;
    let expect =
        |message: &String| quote!(#call.should_panic(::core::option::Option::Some(#message)););
    let mut statements: TokenStream =
        suite.attributes.expectation.panic.iter().map(expect).collect();
    let table = suite.table();
    for (index, row) in suite.attributes.rows.iter().enumerate() {
        if let Some(statement) = row.expectation.panic.as_ref().map(expect) {
            statements.extend(quote!(if #call.value(#table) == #index { #statement }));
        }
    }
    statements
}

fn run_row(scope: &Scope, plan: &mut Plan) -> TokenStream {
    let bindings = bindings(scope.suite);
    let mut instances = Instances::new(axes(scope.suite, &bindings, plan), plan);
    let all_values = |binding: &Binding| (0..binding.values.len()).collect::<Vec<usize>>();
    let mut choices: Vec<Vec<usize>> = bindings.iter().map(all_values).collect();
    let per_instance = per_instance(scope.suite, &bindings);

    let mut arms = TokenStream::new();
    let mut statements = TokenStream::new();
    'instances: for instance in instances.list.clone() {
        for (index, binding) in
            bindings.iter().enumerate().filter(|(index, _)| per_instance[*index])
        {
            let Some(parameter) = binding.parameter else { continue };
            choices[index] = all_values(binding);
            choices[index].retain(|&value| instances.allows(&instance, parameter, value));
            if choices[index].is_empty() {
                continue 'instances;
            }
        }
        statements = call_body(scope, &bindings, &choices);
        for index in (0..bindings.len()).rev().filter(|&index| per_instance[index]) {
            statements = bindings[index].around(statements, &choices[index], scope);
        }
        let (mut pattern, mut aliases) = (TokenStream::new(), TokenStream::new());
        for (axis, &class) in instances.axes.iter().zip(&instance) {
            let (parameter, class) =
                (&scope.suite.parameters[axis.parameter], &axis.classes[class]);
            let values = class.iter().map(|&value| Number::usize_unsuffixed(value));
            pattern.extend(quote!(#(#values)|*,));
            aliases.extend(alias(parameter, &parameter.values.present[class[0]]));
        }
        if !instances.axes.is_empty() {
            arms.extend(quote!((#pattern) => { #aliases #statements }));
        }
    }
    if !instances.axes.is_empty() {
        let Scope { call, private, .. } = scope;
        let parameters = instances.axes.iter().map(|axis| axis.parameter);
        statements =
            quote!(match (#(#call.value(#parameters),)*) { #arms _ => #private::not_compiled() };);
    }
    for index in (0..bindings.len()).rev().filter(|&index| !per_instance[index]) {
        statements = bindings[index].around(statements, &choices[index], scope);
    }
    statements
}

fn call_body(scope: &Scope, bindings: &[Binding], choices: &[Vec<usize>]) -> TokenStream {
    let suite = scope.suite;
    let function = suite.function;
    let name = &function.name;
    let arguments =
        bindings.iter().zip(choices).map(|(binding, choices)| binding.argument(choices, scope));
    let mut turbofish = TokenStream::new();
    if chosen_generics(suite).next().is_some() {
        for generic in
            function.generics.iter().filter(|generic| generic.kind != GenericKind::Lifetime)
        {
            let name = &generic.name;
            let is_chosen = chosen_generics(suite).any(|chosen| chosen.name == name.text);
            turbofish.extend(if is_chosen { quote!(#name,) } else { quote!(_,) });
        }
        turbofish = quote!(::<#turbofish>);
    }
    let awaited = function.qualifier("async").map(|_| quote!(.await));
    let result = quote!(#name #turbofish(#(#arguments),*) #awaited);
    if !function.has_return_type() {
        quote!(#result;)
    } else if values_may_return(suite) {
        quote!(return #result;)
    } else {
        check_result(scope, &result)
    }
}

/// Whether a value uses `?`, and so must be evaluated in something that returns what the body does.
fn values_may_return(suite: &Suite) -> bool {
    let tries = |value: &&Value| holds(&value.tokens, &["?"]);
    suite.function.has_return_type()
        && suite
            .inputs
            .iter()
            .filter_map(|input| suite.values_of(input))
            .any(|(_, values)| values.iter().any(tries))
}

fn check_result(scope: &Scope, result: &TokenStream) -> TokenStream {
    let Scope { suite, private, call } = scope;
    quote_spanned!(super::at(&suite.function.ending[1])=> (#private::Returned::new(#result)).check(#call);)
}

fn chosen_generics<'a>(suite: &'a Suite) -> impl Iterator<Item = &'a Parameter> {
    suite
        .parameters
        .iter()
        .take_while(|parameter| matches!(parameter.origin, Origin::Type | Origin::Const))
}

/// Which arguments are bound inside each instance. The others are written once, before them all.
fn per_instance(suite: &Suite, bindings: &[Binding]) -> Vec<bool> {
    let mut inside = Vec::new();
    for (index, binding) in bindings.iter().enumerate() {
        // Moving ahead of another argument must change no order of effects, and hide no name.
        let stays_behind = |earlier: usize| {
            inside[earlier]
                && (!binding.is_plain()
                    || binding.name().is_some_and(|name| bindings[earlier].mentions(name)))
        };
        let is_inside = suite.is_generic(binding.declared_type())
            || chosen_generics(suite).any(|generic| binding.mentions(&generic.at[0]))
            || (0..index).any(stays_behind);
        inside.push(is_inside);
    }
    inside
}

fn axes(suite: &Suite, bindings: &[Binding], plan: &Plan) -> Vec<Axis> {
    let mut axes = Vec::new();
    for (index, parameter) in suite.parameters.iter().enumerate() {
        let is_chosen = matches!(parameter.origin, Origin::Type | Origin::Const);
        let deciding: Vec<&Binding> = bindings
            .iter()
            .filter(|binding| binding.parameter == Some(index) && binding.decides_types())
            .collect();
        if !is_chosen && deciding.is_empty() {
            continue;
        }
        // Rules may be what makes the values of two arguments agree on a type that they share.
        let shares_type = |binding: &&Binding| {
            suite
                .function
                .generics
                .iter()
                .any(|generic| mentions(binding.declared_type(), &generic.name))
        };
        let is_ruled = plan.constraints > 0 && deciding.iter().any(shares_type);
        let may_merge = !is_chosen && !is_ruled;
        let mut shapes: Vec<Option<String>> = Vec::new();
        let mut classes: Vec<Vec<usize>> = Vec::new();
        for value in 0..parameter.values.present.len() {
            let shape: Option<String> =
                deciding.iter().map(|binding| shape(binding.values[value])).collect();
            match shapes.iter().position(|known| may_merge && known.is_some() && *known == shape) {
                Some(class) => classes[class].push(value),
                None => {
                    shapes.push(shape);
                    classes.push(vec![value]);
                }
            }
        }
        axes.push(Axis { parameter: index, classes });
    }
    axes
}

/// Values of one shape are certain to have one type.
fn shape(value: &Value) -> Option<String> {
    let kind = match &value.literal {
        Some(Literal::Bool(_)) => "bool",
        Some(Literal::Integer(_)) => "integer",
        Some(Literal::Float(_)) => "float",
        Some(Literal::Char(_)) => "char",
        Some(Literal::Text(_)) => "text",
        Some(Literal::Bytes(_)) => return None,
        None => {
            // Calls such as `Path::new("a")`, which differ in their strings alone.
            let has_own_type = |token: &Token| token.is_any(&["|", "||", "{", "!"]);
            return (!any_token(&value.tokens, &has_own_type))
                .then(|| without_strings(&value.tokens) + ";");
        }
    };
    Some(format!("{kind} {};", Literal::suffix(&value.tokens)))
}

fn without_strings(tokens: &[Token]) -> String {
    let part = |token: &Token| match token.kind {
        Kind::Literal if token.text.starts_with('"') => "\"\" ".to_owned(),
        _ => format!("{}({}) ", token.text, without_strings(&token.inner)),
    };
    tokens.iter().map(part).collect()
}

/// Makes `T` or `N` concrete, so that values may use more than its bounds, as `T::MAX` does.
fn alias(parameter: &Parameter, value: &Value) -> TokenStream {
    let (name, ty) = (stream(&parameter.at), stream(&parameter.ty));
    match parameter.origin {
        Origin::Type => {
            let value = stream(&with_static_lifetimes(&value.tokens));
            quote!(type #name = #value;)
        }
        Origin::Const => {
            let value = stream(&value.tokens);
            quote!(const #name: #ty = #value;)
        }
        _ => TokenStream::new(),
    }
}

/// An alias may leave no lifetime out, except in the parameters and result of a function type.
fn with_static_lifetimes(ty: &[Token]) -> Vec<Token> {
    let mut spelled = Vec::new();
    for (index, token) in ty.iter().enumerate() {
        let next_is_lifetime = ty.get(index + 1).is_some_and(|next| next.kind == Kind::Lifetime);
        match token.text.as_str() {
            "fn" | "Fn" | "FnMut" | "FnOnce" => return [&spelled, &ty[index..]].concat(),
            "'_" => spelled.extend(lex(quote!('static))),
            "&" if !next_is_lifetime => spelled.extend(lex(quote!(#token 'static))),
            "&&" if !next_is_lifetime => spelled.extend(lex(quote!(&'static &'static))),
            "(" | "[" => spelled.push(token.with_inner(with_static_lifetimes(&token.inner))),
            _ => spelled.push(token.clone()),
        }
    }
    spelled
}
