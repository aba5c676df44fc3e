//! The code that gives one argument the value that the row asks for, and evaluates no other.

use pairwise_core::collect::IteratorExt;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::spanned::Spanned;
use syn::{Expr, PatIdent, Type};

use super::body::{generated_at, mention};
use super::checks::fingerprint;
use super::equality::Comparison;
use super::fields::Maker;
use super::value::{can_be_shown, expression, is_closure, is_worth_showing};
use crate::plan::Plan;
use crate::suite::{Input, Origin, Source, Suite};
use crate::syntax::{bound_names, name_of, tokens, types};
use crate::values::Value;

pub(super) struct Binding<'a> {
    pub(super) input: &'a Input<'a>,
    /// `None` for an argument that has no list.
    pub(super) parameter: Option<usize>,
    pub(super) values: &'a [Value],
    /// The names that its values may use.
    pub(super) uses: Vec<String>,
    pub(super) uses_earlier: bool,
    /// Whether later values use a name in its pattern.
    is_used_later: bool,
    /// The argument's own name, if it has one and later values use it.
    pub(super) variable: Ident,
    /// `None` when the values decide the type.
    pub(super) ty: Option<TokenStream>,
}

/// What generated code calls the things around it.
pub(super) struct Scope<'a> {
    pub(super) suite: &'a Suite<'a>,
    pub(super) plan: &'a Plan,
    pub(super) private: TokenStream,
    pub(super) call: Ident,
}

impl Scope<'_> {
    /// The entries of `list` that rules name, and that others may equal.
    pub(super) fn compared(&self, list: Option<usize>) -> Vec<usize> {
        let equalities = self.plan.questions.iter().filter_map(|it| it.equality.as_ref());
        equalities.filter(|it| Some(it.list) == list).map_to_vec(|it| it.entry)
    }
}

pub(super) fn bindings<'a>(suite: &'a Suite<'a>) -> Vec<Binding<'a>> {
    let mut bindings: Vec<Binding> = Vec::new();
    for (index, input) in suite.inputs.iter().enumerate() {
        let (parameter, values) = suite.values_of(input).unzip();
        let values = values.unwrap_or_default();
        let is_listed =
            parameter.is_some_and(|it| !matches!(suite.parameters[it].origin, Origin::Domain(_)));
        let computed = values.iter().filter(|value| is_listed && value.form.constant().is_none());
        let uses = computed.flat_map_to_vec(|value| tokens::used_names(&value.expr));
        let mut uses_earlier = false;
        for earlier in bindings.iter_mut().filter(|earlier| earlier.binds_any(&uses)) {
            (earlier.is_used_later, uses_earlier) = (true, true);
            earlier.variable = earlier.name().map_or(&earlier.variable, |it| &it.ident).clone();
        }
        let place = Span::mixed_site().located_at(input.argument.colon_token.span);
        let variable = match name_of(input.argument) {
            // Another crate's macro may go by the argument's name.
            Some(name) if matches!(input.source, Source::Supplied) => name.ident.clone(),
            name => Ident::new(
                &format!("__pairwise_{index}"),
                name.map_or(place, |it| place.located_at(it.ident.span())),
            ),
        };
        let ty = suite.spelled(&input.argument.ty);
        let is_used_later = false;
        bindings.push(Binding {
            input,
            parameter,
            values,
            uses,
            uses_earlier,
            is_used_later,
            variable,
            ty,
        });
    }
    bindings
}

impl<'a> Binding<'a> {
    fn name(&self) -> Option<&'a PatIdent> {
        name_of(self.input.argument)
    }

    pub(super) fn declared_type(&self) -> &'a Type {
        &self.input.argument.ty
    }

    /// Whether its pattern makes one of `names`.
    pub(super) fn binds_any(&self, names: &[String]) -> bool {
        bound_names(&self.input.argument.pat).iter().any(|it| tokens::is_among(&it.ident, names))
    }

    /// What is passed to the function, when the value is one of `choices`.
    pub(super) fn argument(&self, choices: &[usize], scope: &Scope) -> TokenStream {
        match choices {
            [only] if self.is_inline(choices) => self.expression(&self.values[*only], scope),
            _ => self.variable.to_token_stream(),
        }
    }

    /// A closure learns its parameters' types from a bound only where it is passed.
    fn is_inline(&self, choices: &[usize]) -> bool {
        let &[only] = choices else { return false };
        let expr = &self.values[only].expr;
        self.ty.is_none()
            && !self.is_used_later
            && (is_closure(expr) || !self.uses_earlier && tokens::has_punct(expr, '|'))
    }

    /// Binds the value, which is one of `choices`, for the statements in `rest`.
    pub(super) fn around(
        &self,
        mut rest: TokenStream,
        choices: &[usize],
        scope: &Scope,
    ) -> TokenStream {
        let Scope { private, call, suite, .. } = scope;
        let (variable, pattern) = (&self.variable, &self.input.argument.pat);
        let ty = self.ty.clone().unwrap_or_else(|| quote!(_));
        if self.is_used_later && self.name().is_none() {
            let mentions = bound_names(pattern).into_iter().map(mention);
            let copy = quote_spanned!(variable.span()=> ::core::clone::Clone::clone(&#variable));
            rest = quote!(let #pattern = #copy; #(#mentions)* #rest);
        }
        if let Source::Context = self.input.source {
            let call =
                Ident::new(&call.to_string(), call.span().located_at(self.declared_type().span()));
            let case = quote_spanned!(call.span()=> #call.case());
            let reference = types::referent(self.declared_type()).map(|_| quote!(&));
            return quote!(let #variable: #ty = #reference #case; #rest);
        }
        let mutable = self.name().filter(|_| self.is_used_later).and_then(|it| it.mutability);
        let mutable = mutable.map(|_| quote!(mut));
        if let Source::Fields(shape) = &self.input.source {
            let mut maker = Maker { private, call, first: None, next: shape.first };
            let value = maker.value(shape, self.declared_type().span());
            return quote!(let #mutable #variable: #ty = #value; #rest);
        }
        if let Source::Items(parameter) = self.input.source {
            let list = &suite.parameters[parameter].values.present[0].expr;
            let (item, (name, converted)) =
                (quote!(#call.item(#parameter, #list)), self.conversion(scope));
            let argument = quote!(match #item { #name => #converted });
            return match &self.ty {
                _ if self.input.by_ref => quote!(let #variable: #ty = &#item; #rest),
                Some(_) if !types::shows_borrow(self.declared_type()) => {
                    let copy = quote!(#private::Keeper::<#ty>::NEW.copy(#call, #parameter));
                    let arms = quote!(::core::option::Option::Some(#name) => #name, _ => #argument);
                    quote!(let #mutable #variable = match #copy { #arms }; #rest)
                }
                // The temporaries of the list last until the body returns.
                Some(_) => quote!(match #argument { #mutable #variable => { #rest } };),
                None => quote!(match #item { #mutable #variable => { #rest } };),
            };
        }
        let Some(parameter) = self.parameter.filter(|_| !self.is_inline(choices)) else {
            return rest;
        };
        let index = Literal::usize_unsuffixed(parameter);
        let chosen = quote!(#call.value(#index));
        let show = self.ty.as_ref().and_then(|_| self.show(choices, scope));
        let (mut pattern, mut rest) = (quote!(#mutable #variable), quote!(#show #rest));
        // The argument's name must hide nothing from the entries.
        let made = Ident::new("__pairwise_made", Span::mixed_site());
        if let Some(comparison) = self.comparison(&made, choices, scope) {
            rest = quote!(#comparison let #pattern = #made; #rest);
            pattern = quote!(#made);
        }

        if let Origin::Domain(derived) = &suite.parameters[parameter].origin {
            let is_bool = derived.is_none() && self.values.len() == 2;
            let value = match is_bool {
                true => quote!(#chosen == 1),
                false => quote!(<#ty as #private::Domain>::value(#chosen)),
            };
            // The values must have come from this very type, and not from another of its name.
            let check = (!is_bool && self.ty.is_some()).then(|| {
                let fingerprint = fingerprint(Some(self.declared_type()), derived.as_ref());
                quote!({ const _: () = #private::require_variants::<#ty>(#fingerprint); })
            });
            return quote!(#check let #pattern: #ty = #value; #rest);
        }
        let values = choices.iter().map(|&choice| self.expression(&self.values[choice], scope));
        let mut numbers = choices
            .iter()
            .map_to_vec(|&choice| Literal::usize_unsuffixed(choice).into_token_stream());
        if self.keeps_temporaries(choices) {
            // The temporaries of a match arm end with the arm. Those of a block's last expression
            // last as long as the enclosing `match`, and `break` skips the blocks not chosen.
            // `tail_expr_drop_order` warns of just that, so a lone value goes without a block.
            let some = quote!(::core::option::Option::Some::<#ty>);
            let candidates = match choices {
                [_] => quote!(#some(#(#values)*)),
                _ => quote!(#('__pairwise: {
                    if #chosen != #numbers { break '__pairwise (::core::option::Option::None); }
                    #some(#values)
                }),*),
            };
            return quote!(match #private::chosen([#candidates]) { #pattern => { #rest } };);
        }
        numbers[choices.len() - 1] = quote!(_);
        quote!(let #pattern: #ty = match #chosen { #(#numbers => #values),* }; #rest)
    }

    /// Compares `made` with those of `choices` that rules name.
    fn comparison(&self, made: &Ident, choices: &[usize], scope: &Scope) -> Option<TokenStream> {
        let (Scope { suite, plan, private, call }, ty) = (scope, self.ty.as_ref()?);
        let list = suite.list_of(self.input);
        let compared = Some(scope.compared(list)).filter(|it| !it.is_empty())?;
        let mut comparison = Comparison { list: &list, ty, entries: Vec::new(), may_leave: false };
        // A rule that keeps an entry from some types may do so because it does not compile for them.
        let parameter = self.parameter?;
        let compiles = |entry: &usize| {
            choices.contains(entry)
                || !suite.is_generic(self.declared_type())
                    && !suite.names_generic(&self.values[*entry].expr)
                || !plan.instances.iter().any(|instance| instance[parameter].contains(entry))
        };
        for entry in compared.into_iter().filter(compiles) {
            let code = match suite.parameters[parameter].origin {
                Origin::Domain(_) => quote!(#private::Domain::value(#entry)),
                _ => self.expression(&self.values[entry], scope),
            };
            comparison.entries.push((entry, code));
            comparison.may_leave |= self.values[entry].may_leave();
        }
        Some(comparison.with(made, private, call))
    }

    /// A name for an item of its `#[values_from]`, and the argument made from that. Wherever these
    /// stand, an error in them is the same one, and so is reported once.
    pub(super) fn conversion(&self, scope: &Scope) -> (Ident, TokenStream) {
        let (private, ty, place) =
            (&scope.private, &self.ty, generated_at(self.declared_type().span()));
        let name = Ident::new("__pairwise_item", place);
        (name.clone(), quote_spanned!(place=> #private::Item::<#ty>::into_argument(#name)))
    }

    fn expression(&self, value: &Value, scope: &Scope) -> TokenStream {
        let expr = &value.expr;
        let may_be_a_list = self.values.len() == 1
            && matches!(self.input.source, Source::Parameter(_))
            && matches!(expr, Expr::Path(_) | Expr::Range(_))
            && value.form.constant().is_none()
            && !self.uses_earlier;
        match self.input.by_ref {
            false if may_be_a_list && self.ty.is_some() => {
                let (private, ty) = (&scope.private, &self.ty);
                quote_spanned!(generated_at(expr.span())=> (#private::OneValue::<#ty, _>::new(#expr)).get())
            }
            // What is referred to lives on, but the temporaries that made it do not.
            true if !value.form.is_inert() && !is_closure(expr) => {
                quote!(&match () { () => (#expr) })
            }
            true => quote!(&(#expr)),
            false => {
                let spelled = self.ty.as_ref().map(|ty| ty as &dyn ToTokens);
                expression(value, self.declared_type(), spelled, &scope.private)
            }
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

    /// Notes the value for a failure's message, if its source text or its row's name hides it.
    pub(super) fn show(&self, choices: &[usize], scope: &Scope) -> Option<TokenStream> {
        let is_cell = matches!(self.input.source, Source::Column { .. });
        let hides = if is_cell { can_be_shown } else { is_worth_showing };
        let hides = |&choice: &usize| hides(&self.values[choice], self.declared_type());
        let (Scope { private, call, .. }, variable) = (scope, &self.variable);
        let (index, name) = (self.parameter?, &self.input.name);
        (choices.iter().any(hides) && !self.is_inline(choices))
            .then(|| quote!(#private::Shown(&#variable).note(#call, #index, #name);))
    }
}
