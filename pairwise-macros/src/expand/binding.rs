//! What generated code must know of one argument: its variable, its type and its values.

use pairwise_core::collect::IteratorExt;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::spanned::Spanned;
use syn::{Expr, PatIdent, Type};

use super::body::generated_at;
use super::scope::Scope;
use super::value::{can_be_shown, expression, is_closure, is_worth_showing};
use crate::suite::{Input, Origin, Source, Suite};
use crate::syntax::{bound_names, name_of, tokens};
use crate::values::Value;

#[derive(Clone)]
pub(super) struct Binding<'a> {
    pub(super) input: &'a Input<'a>,
    /// `None` for an argument that has no list.
    pub(super) parameter: Option<usize>,
    pub(super) values: &'a [Value],
    /// The names that its values may use.
    pub(super) uses: Vec<String>,
    pub(super) uses_earlier: bool,
    /// Whether later values use a name in its pattern.
    pub(super) is_used_later: bool,
    /// The argument's own name, if it has one and later values use it.
    pub(super) variable: Ident,
    /// `None` when the values decide the type.
    pub(super) ty: Option<TokenStream>,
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
    pub(super) fn name(&self) -> Option<&'a PatIdent> {
        name_of(self.input.argument)
    }

    pub(super) fn declared_type(&self) -> &'a Type {
        &self.input.argument.ty
    }

    /// Whether it is the `#[context]`, or comes from another crate's attribute.
    pub(super) fn is_from_the_case(&self) -> bool {
        matches!(self.input.source, Source::Context | Source::Supplied)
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
    pub(super) fn is_inline(&self, choices: &[usize]) -> bool {
        let &[only] = choices else { return false };
        let expr = &self.values[only].expr;
        self.ty.is_none()
            && !self.is_used_later
            && (is_closure(expr) || !self.uses_earlier && tokens::has_punct(expr, '|'))
    }

    /// A name for an item of its `#[values_from]`, and the argument made from that. Wherever these
    /// stand, an error in them is the same one, and so is reported once.
    pub(super) fn conversion(&self, scope: &Scope) -> (Ident, TokenStream) {
        let (private, ty, place) =
            (&scope.private, &self.ty, generated_at(self.declared_type().span()));
        let name = Ident::new("__pairwise_item", place);
        (name.clone(), quote_spanned!(place=> #private::Item::<#ty>::into_argument(#name)))
    }

    pub(super) fn expression(&self, value: &Value, scope: &Scope) -> TokenStream {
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

    /// Notes the value for a failure's message, if its source text or its row's name hides it.
    pub(super) fn show(&self, choices: &[usize], scope: &Scope) -> Option<TokenStream> {
        let is_cell = matches!(self.input.source, Source::TableCell { .. });
        let hides = if is_cell { can_be_shown } else { is_worth_showing };
        let hides = |&choice: &usize| hides(&self.values[choice], self.declared_type());
        let (Scope { private, call, .. }, variable) = (scope, &self.variable);
        let (index, name) = (self.parameter?, &self.input.name);
        (choices.iter().any(hides) && !self.is_inline(choices))
            .then(|| quote!(#private::Shown(&#variable).note(#call, #index, #name);))
    }
}
