//! The statements that give one argument the value that the row asks for.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::binding::Binding;
use super::body::mention;
use super::checks::fingerprint;
use super::equality::Comparison;
use super::fields::Maker;
use super::scope::{local, Scope};
use super::value::is_closure;
use crate::domains::Derived;
use crate::suite::{Origin, Source};
use crate::syntax::{bound_names, types};

/// Where a value goes: into `pattern`, for the statements in `rest`.
struct Target {
    pattern: TokenStream,
    ty: TokenStream,
    rest: TokenStream,
}

impl Target {
    /// The temporaries of `value` end at once.
    fn assigned(&self, value: &TokenStream) -> TokenStream {
        let Target { pattern, ty, rest } = self;
        quote!(let #pattern: #ty = #value; #rest)
    }

    /// The temporaries of `value` last until the body returns.
    fn matched(&self, value: &TokenStream) -> TokenStream {
        let Target { pattern, rest, .. } = self;
        quote!(match #value { #pattern => { #rest } };)
    }
}

impl Binding<'_> {
    /// Binds the value, which is one of `choices`, for the statements in `rest`.
    pub(super) fn around(
        &self,
        mut rest: TokenStream,
        choices: &[usize],
        scope: &Scope,
    ) -> TokenStream {
        let Scope { private, call, .. } = scope;
        let (variable, pattern) = (&self.variable, &self.input.argument.pat);
        if self.is_used_later && self.name().is_none() {
            let mentions = bound_names(pattern).into_iter().map(mention);
            let copy = quote_spanned!(variable.span()=> ::core::clone::Clone::clone(&#variable));
            rest = quote!(let #pattern = #copy; #(#mentions)* #rest);
        }
        let is_mutable =
            self.is_used_later && self.name().is_some_and(|it| it.mutability.is_some());
        let pattern = if is_mutable { quote!(mut #variable) } else { quote!(#variable) };
        let target = Target { pattern, ty: self.ty.clone().unwrap_or(quote!(_)), rest };
        match (&self.input.source, self.parameter) {
            (Source::Context, _) => target.assigned(&self.context(call)),
            (Source::Shape(shape), _) => {
                let mut maker = Maker { private, call, first: None, next: shape.first };
                target.assigned(&maker.value(shape, self.declared_type().span()))
            }
            (Source::Items(parameter), _) => self.item(&target, *parameter, scope),
            (_, Some(parameter)) if !self.is_inline(choices) => {
                self.chosen(target, parameter, choices, scope)
            }
            _ => target.rest,
        }
    }

    fn context(&self, call: &Ident) -> TokenStream {
        let mut call = call.clone();
        call.set_span(call.span().located_at(self.declared_type().span()));
        let case = quote_spanned!(call.span()=> #call.case());
        if types::referent(self.declared_type()).is_some() {
            quote!(&#case)
        } else {
            case
        }
    }

    /// The row's item of a `#[values_from]`.
    fn item(&self, target: &Target, parameter: usize, scope: &Scope) -> TokenStream {
        let Scope { private, call, suite, .. } = scope;
        let list = &suite.parameters[parameter].values.present[0].expr;
        let (item, (name, converted)) =
            (quote!(#call.item(#parameter, #list)), self.conversion(scope));
        let argument = quote!(match #item { #name => #converted });
        match &self.ty {
            _ if self.input.by_ref => target.assigned(&quote!(&#item)),
            Some(ty) if !types::shows_borrow(self.declared_type()) => {
                let copy = quote!(#private::Keeper::<#ty>::NEW.copy(#call, #parameter));
                let arms = quote!(::core::option::Option::Some(#name) => #name, _ => #argument);
                target.assigned(&quote!(match #copy { #arms }))
            }
            Some(_) => target.matched(&argument),
            None => target.matched(&item),
        }
    }

    /// The row's value of `parameter`, which is noted and compared where need be.
    fn chosen(
        &self,
        mut target: Target,
        parameter: usize,
        choices: &[usize],
        scope: &Scope,
    ) -> TokenStream {
        let (call, number) = (&scope.call, Literal::usize_unsuffixed(parameter));
        let index = quote!(#call.value(#number));
        if let Some(show) = self.ty.as_ref().and_then(|_| self.show(choices, scope)) {
            let rest = &target.rest;
            target.rest = quote!(#show #rest);
        }
        // The argument's name must hide nothing from the entries.
        let made = local("made");
        if let Some(comparison) = self.comparison(&made, parameter, choices, scope) {
            let Target { pattern, rest, .. } = &target;
            (target.rest, target.pattern) =
                (quote!(#comparison let #pattern = #made; #rest), quote!(#made));
        }
        match &scope.suite.parameters[parameter].origin {
            Origin::Domain(derived) => self.of_domain(&target, &index, derived.as_ref(), scope),
            _ => self.listed(&target, &index, choices, scope),
        }
    }

    fn of_domain(
        &self,
        target: &Target,
        index: &TokenStream,
        derived: Option<&Derived>,
        scope: &Scope,
    ) -> TokenStream {
        if derived.is_none() && self.values.len() == 2 {
            return target.assigned(&quote!(#index == 1));
        }
        let (private, ty) = (&scope.private, &target.ty);
        let statements = target.assigned(&quote!(<#ty as #private::Domain>::value(#index)));
        if self.ty.is_none() {
            return statements;
        }
        // The values must have come from this very type, and not from another of its name.
        let fingerprint = fingerprint(Some(self.declared_type()), derived);
        quote!({ const _: () = #private::require_variants::<#ty>(#fingerprint); } #statements)
    }

    /// Evaluates only the one of `choices` that is at `index`.
    fn listed(
        &self,
        target: &Target,
        index: &TokenStream,
        choices: &[usize],
        scope: &Scope,
    ) -> TokenStream {
        let (private, ty, mut parts) = (&scope.private, &target.ty, TokenStream::new());
        let keeps_temporaries = self.keeps_temporaries(choices);
        for &choice in choices {
            let (number, value) =
                (Literal::usize_unsuffixed(choice), self.expression(&self.values[choice], scope));
            parts.extend(match keeps_temporaries {
                false if choices.last() == Some(&choice) => quote!(_ => #value),
                false => quote!(#number => #value,),
                // The temporaries of a match arm end with the arm. Those of a block's last expression
                // last as long as the enclosing `match`, and `break` skips the blocks not chosen.
                // `tail_expr_drop_order` warns of just that, so a lone value goes without a block.
                true => {
                    let some = quote!(::core::option::Option::Some::<#ty>(#value));
                    match choices {
                        [_] => some,
                        _ => quote!('__pairwise: {
                            if #index != #number { break '__pairwise (::core::option::Option::None); }
                            #some
                        },),
                    }
                }
            });
        }
        match keeps_temporaries {
            true => target.matched(&quote!(#private::chosen([#parts]))),
            false => target.assigned(&quote!(match #index { #parts })),
        }
    }

    /// Temporaries last until the body returns if the type shows that it may borrow them.
    fn keeps_temporaries(&self, choices: &[usize]) -> bool {
        let has_temporaries = |&choice: &usize| {
            !self.values[choice].form.is_inert() && !is_closure(&self.values[choice].expr)
        };
        choices.iter().any(has_temporaries)
            && (self.ty.is_none() || types::shows_borrow(self.declared_type()))
    }

    /// Compares `made` with the entries that rules name.
    fn comparison(
        &self,
        made: &Ident,
        parameter: usize,
        choices: &[usize],
        scope: &Scope,
    ) -> Option<TokenStream> {
        let (Scope { suite, plan, private, call }, ty) = (scope, self.ty.as_ref()?);
        let list = suite.list_of(self.input);
        let compared = scope.compared(list);
        let mut comparison = Comparison { list: &list, ty, entries: Vec::new() };
        for &entry in &compared {
            let value = &self.values[entry];
            // A rule that keeps an entry from some types may do so because it does not compile for them.
            let compiles = choices.contains(&entry)
                || !suite.is_generic(self.declared_type()) && !suite.names_generic(&value.expr)
                || !plan.instances.iter().any(|instance| instance[parameter].contains(&entry));
            if compiles {
                let code = match suite.parameters[parameter].origin {
                    Origin::Domain(_) => quote!(#private::Domain::value(#entry)),
                    _ => self.expression(value, scope),
                };
                comparison.entries.push((entry, code));
            }
        }
        (!compared.is_empty()).then(|| comparison.with(made, private, call))
    }
}
