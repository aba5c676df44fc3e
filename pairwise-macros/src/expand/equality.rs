//! The code that tells the runner whether a row's value equals other entries of its list.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, ToTokens};

use super::binding::Binding;
use super::scope::{local, Scope};
use crate::rules::Question;
use crate::values::Value;

/// A statement that has the call check its row against the rules, unless the plan has seen to that.
pub(super) fn check_rules(scope: &Scope, bindings: &[Binding]) -> Option<TokenStream> {
    let Scope { suite, plan, private, call } = scope;
    let is_open = |it: &Question| it.equality.is_some() && needs_a_case(it, bindings);
    let checks = plan
        .checks
        .as_ref()
        .filter(|_| !suite.is_runtime() || plan.questions.iter().any(is_open))?;
    Some(quote!(#call.check_rules({
        static CHECKS: #private::Checks = #private::Checks::new(#checks);
        &CHECKS
    });))
}

/// Whether only a case can make the values that `question` is about.
pub(super) fn needs_a_case(question: &Question, bindings: &[Binding]) -> bool {
    let mut of_the_case = Vec::new();
    for (binding, &is_needed) in bindings.iter().zip(&question.inputs) {
        if binding.is_from_the_case() {
            of_the_case.push(binding);
        } else if is_needed
            && (binding.values.iter().any(Value::may_leave)
                || of_the_case.iter().any(|earlier| earlier.binds_any(&binding.uses)))
        {
            return true;
        }
    }
    false
}

/// A value that has just been made, and some entries of its list.
pub(super) struct Comparison<'a> {
    pub(super) list: &'a dyn ToTokens,
    pub(super) ty: &'a dyn ToTokens,
    /// Each index with its code.
    pub(super) entries: Vec<(usize, TokenStream)>,
}

impl Comparison<'_> {
    /// A statement that evaluates only the entries which the runner asks for.
    pub(super) fn with(
        &self,
        value: &dyn ToTokens,
        private: &TokenStream,
        call: &Ident,
    ) -> TokenStream {
        let Comparison { list, ty, .. } = self;
        let entry = local("entry");
        let mut arms = TokenStream::new();
        for (index, code) in &self.entries {
            let other = quote!(::core::convert::identity::<#ty>(#code));
            arms.extend(quote!(#index => #private::Compared(&#value, &#other).are_equal(),));
        }
        quote! {
            #private::Compared(&#value, &#value)
                .with_entries(#call, #list, &mut |#entry| match #entry { #arms _ => false });
        }
    }
}
