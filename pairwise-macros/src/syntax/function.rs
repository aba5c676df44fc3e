//! A function whose signature is parsed, and whose body is not.

use pairwise_core::collect::IteratorExt;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{Attribute, FnArg, GenericParam, Pat, PatIdent, PatType};
use syn::{ReturnType, Signature, Type, Visibility};

use super::parse;
use super::punctuated::PunctuatedExt;
use super::tokens::is_among;
use crate::error::{error, Result};

pub(crate) struct Function {
    /// All but the body, as it was written.
    pub(crate) head: TokenStream,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) visibility: Visibility,
    /// Without its generic parameters and its arguments.
    pub(crate) signature: Signature,
    pub(crate) generics: Vec<Generic>,
    pub(crate) arguments: Vec<PatType>,
    /// Unparsed, so that a long body costs the macro nothing.
    pub(crate) body: Group,
}

/// A generic parameter, apart from its attributes.
pub(crate) struct Generic {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) name: Ident,
    pub(crate) declaration: GenericParam,
}

impl Function {
    pub(crate) fn parse(item: TokenStream) -> Result<Function> {
        let misplaced = || {
            let message = "`#[pairwise_test]` belongs on a function with a body";
            syn::Error::new(Span::call_site(), message)
        };
        let mut trees = item.into_iter().collect_vec();
        let Some(TokenTree::Group(mut body)) = trees.pop() else { return Err(misplaced()) };
        // A `$block` of `macro_rules!` has invisible brackets around its own.
        while body.delimiter() == Delimiter::None {
            let Some(TokenTree::Group(inner)) = body.stream().into_iter().next() else { break };
            body = inner;
        }
        let head = TokenStream::from_iter(trees);
        let mut parts = |input: ParseStream<'_>| {
            Ok((input.call(Attribute::parse_outer)?, input.parse()?, input.parse::<Signature>()?))
        };
        let (attributes, visibility, mut signature) =
            parse::with(head.clone(), &mut parts).map_err(|_| misplaced())?;

        let mut arguments = Vec::new();
        for argument in &std::mem::take(&mut signature.inputs).elements() {
            let FnArg::Typed(argument) = argument else {
                return Err(error(argument, "a test takes no `self`: make this a free function"));
            };
            arguments.push(argument.clone());
        }
        let generics = std::mem::take(&mut signature.generics.params).mapped(|declaration| {
            let mut declaration = declaration.clone();
            let (attributes, name) = match &mut declaration {
                GenericParam::Lifetime(it) => (&mut it.attrs, &it.lifetime.ident),
                GenericParam::Type(it) => (&mut it.attrs, &it.ident),
                GenericParam::Const(it) => (&mut it.attrs, &it.ident),
            };
            let (attributes, name) = (std::mem::take(attributes), name.clone());
            Generic { attributes, name, declaration }
        });
        Ok(Function { head, attributes, visibility, signature, generics, arguments, body })
    }

    /// The type of the result that must be judged, if there is one.
    pub(crate) fn result(&self) -> Option<&Type> {
        let ReturnType::Type(_, ty) = &self.signature.output else { return None };
        Some(&**ty).filter(|ty| !matches!(ty, Type::Never(_)))
    }

    /// The types and constants among the generic parameters.
    pub(crate) fn types_and_constants(&self) -> Vec<&Generic> {
        self.generics.iter().filter_to_vec(|generic| !generic.is_lifetime())
    }

    /// The generic type or constant of this `name`.
    pub(crate) fn generic(&self, name: &Ident) -> Option<&Generic> {
        self.generics.iter().find(|it| !it.is_lifetime() && it.name == *name)
    }

    /// Whether a generic type or constant has one of these `names`.
    pub(crate) fn has_generic_among(&self, names: &[String]) -> bool {
        self.generics.iter().any(|it| !it.is_lifetime() && is_among(&it.name, names))
    }

    /// The names of its lifetimes, without their `'`.
    pub(crate) fn lifetimes(&self) -> Vec<&Ident> {
        self.generics.iter().filter(|it| it.is_lifetime()).map_to_vec(|it| &it.name)
    }
}

impl Generic {
    pub(crate) fn is_lifetime(&self) -> bool {
        matches!(self.declaration, GenericParam::Lifetime(_))
    }
}

/// The name of an argument, unless its pattern is `_` or takes the value apart.
pub(crate) fn name_of(argument: &PatType) -> Option<&PatIdent> {
    match &*argument.pat {
        Pat::Ident(name) if name.subpat.is_none() => Some(name),
        _ => None,
    }
}

/// The variables that `pattern` makes.
pub(crate) fn bound_names(pattern: &Pat) -> Vec<&PatIdent> {
    let parts: Vec<&Pat> = match pattern {
        Pat::Ident(name) => return vec![name],
        Pat::Paren(it) => vec![&it.pat],
        Pat::Reference(it) => vec![&it.pat],
        Pat::Slice(it) => it.elems.elements(),
        Pat::Tuple(it) => it.elems.elements(),
        Pat::TupleStruct(it) => it.elems.elements(),
        Pat::Struct(it) => it.fields.mapped(|field| &*field.pat),
        _ => Vec::new(),
    };
    parts.into_iter().flat_map_to_vec(bound_names)
}
