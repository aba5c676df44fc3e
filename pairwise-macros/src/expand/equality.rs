//! The code that tells the runner whether a row's value equals other entries of its list.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, ToTokens};

use super::scope::local;

/// A value that has just been made, and some entries of its list.
pub(super) struct Comparison<'a> {
    pub(super) list: &'a dyn ToTokens,
    pub(super) ty: &'a dyn ToTokens,
    /// Each index with its code.
    pub(super) entries: Vec<(usize, TokenStream)>,
}

impl Comparison<'_> {
    /// A statement that evaluates only the entries on which a rule depends for this row.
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
            while let ::core::option::Option::Some(#entry) =
                #private::Compared(&#value, &#value).next(#call, #list)
            {
                #call.answer(#list, &mut || match #entry { #arms _ => false });
            }
        }
    }
}
