//! The parts of a checked suite.

use pairwise_report::description::Within;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Attribute, PatType, Type};

use super::attributes::{Attributes, Expectation};
use super::options::Options;
use crate::domains::{Derived, Shape};
use crate::syntax::tokens::{self, is_separator};
use crate::syntax::{types, AttributeExt, Function};
use crate::values::{Context, Files, Value, Values};

pub(crate) struct Suite<'a> {
    pub(crate) function: &'a Function,
    pub(crate) options: &'a Options,
    pub(crate) attributes: &'a Attributes,
    pub(crate) context: Context,
    /// The types and constants, and then the arguments.
    pub(crate) parameters: Vec<Parameter>,
    /// One for each argument.
    pub(crate) inputs: Vec<Input<'a>>,
    /// One for each argument with `#[files]`.
    pub(crate) files: Vec<Files>,
}

/// One thing that varies.
pub(crate) struct Parameter {
    /// As rules spell it.
    pub(crate) name: String,
    /// Where errors about it are shown. For a type or a constant, its name.
    pub(crate) at: TokenStream,
    pub(crate) origin: Origin,
    pub(crate) ty: Option<Type>,
    /// Without the absent one.
    pub(crate) values: Values,
    /// Its place, if it is a field that exists only in some rows.
    pub(crate) within: Option<Within>,
}

pub(crate) enum Origin {
    Listed,
    /// `#[values_from]`. Only the run knows the items, so its one value here is the whole list.
    Items,
    /// All values of `bool`, of an enum, or of an `Option` of these.
    Domain(Option<Derived>),
    /// The variants of an enum or an `Option`, some of which have parameters inside them.
    Variants(Option<Derived>),
    Type,
    Const,
    /// The `#[case(...)]` rows.
    Table,
}

pub(crate) struct Input<'a> {
    pub(crate) argument: &'a PatType,
    pub(crate) name: String,
    pub(crate) source: Source,
    /// rstest's `#[by_ref]`: the argument is a reference to the value.
    pub(crate) by_ref: bool,
}

pub(crate) enum Source {
    Parameter(usize),
    /// An item of this parameter's `#[values_from]`.
    Items(usize),
    /// A type that is made from the parameters of its fields, or that has rules.
    Shape(Box<Shape>),
    /// What each row of the table holds for it.
    TableCell {
        parameter: usize,
        cells: Vec<Value>,
    },
    Context,
    /// `#[ignore]`: another crate's attribute supplies it.
    Supplied,
}

impl Parameter {
    pub(crate) fn new(
        name: String,
        at: &dyn ToTokens,
        origin: Origin,
        ty: Option<&Type>,
        values: Values,
    ) -> Self {
        Parameter { name, at: at.to_token_stream(), origin, ty: ty.cloned(), values, within: None }
    }

    /// Whether it is a type or a constant in the function's generics.
    pub(crate) fn is_generic(&self) -> bool {
        matches!(self.origin, Origin::Type | Origin::Const)
    }
}

impl Suite<'_> {
    /// Whether it is planned when it runs.
    pub(crate) fn is_runtime(&self) -> bool {
        self.options.runtime || self.inputs.iter().any(|it| matches!(it.source, Source::Items(_)))
    }

    /// The parameter that decides `input`, and what `input` is for each of that parameter's values.
    pub(crate) fn values_of<'a>(&'a self, input: &'a Input) -> Option<(usize, &'a [Value])> {
        match &input.source {
            Source::Parameter(index) => Some((*index, &self.parameters[*index].values.present)),
            Source::TableCell { parameter, cells } => Some((*parameter, cells)),
            Source::Items(_) | Source::Shape(_) | Source::Context | Source::Supplied => None,
        }
    }

    /// The number of the list that `input` takes its value from. Each parameter has its own number,
    /// and the `#[case]` arguments follow.
    pub(crate) fn list_of(&self, input: &Input) -> Option<usize> {
        if let Source::Parameter(index) = input.source {
            return Some(index);
        }
        let mut list = self.parameters.len();
        for other in &self.inputs {
            match other.source {
                Source::TableCell { .. } if std::ptr::eq(other, input) => return Some(list),
                Source::TableCell { .. } => list += 1,
                _ => {}
            }
        }
        None
    }

    /// Whether `tokens` name a generic type or constant of the function.
    pub(crate) fn names_generic(&self, tokens: &dyn ToTokens) -> bool {
        !self.function.generics.is_empty()
            && self.function.has_generic_among(&tokens::used_names(tokens))
    }

    /// Whether `ty` may be another type from one case to the next.
    pub(crate) fn is_generic(&self, ty: &Type) -> bool {
        self.names_generic(ty) || tokens::has_word(ty, "impl")
    }

    /// `ty` as it can be written outside the function, given aliases for the listed types and
    /// constants. `None` when the values decide it.
    pub(crate) fn spelled(&self, ty: &Type) -> Option<TokenStream> {
        let is_inferred = tokens::any(ty, &mut |trees, index| {
            let proc_macro2::TokenTree::Ident(word) = &trees[index] else { return false };
            let generic = self.function.generic(word);
            let generic = generic.filter(|_| !tokens::is_continuation(trees, index));
            // An alias gives no access to `T::Item`.
            word == "impl"
                || generic.is_some_and(|it| {
                    it.attributes.iter().all(|it| it.is_for_compiler())
                        || is_separator(trees, index + 1)
                })
        });
        (!is_inferred).then(|| types::rename_lifetimes(ty, &self.function.lifetimes(), "_"))
    }

    /// The parameter `case`, if the suite has `#[case(...)]` rows.
    pub(crate) fn table(&self) -> Option<usize> {
        self.parameters.iter().position(|parameter| matches!(parameter.origin, Origin::Table))
    }

    /// The `#[ignore]` that applies to a row of the plan.
    pub(crate) fn ignore(&self, row: &[usize]) -> Option<&Attribute> {
        self.own_expectation(row).ignore.as_ref().or(self.attributes.expectation.ignore.as_ref())
    }

    pub(crate) fn must_panic(&self, row: &[usize]) -> bool {
        self.own_expectation(row).panic.is_some() || self.attributes.expectation.panic.is_some()
    }

    /// That of the row's `#[case(...)]`, if it has one.
    fn own_expectation(&self, row: &[usize]) -> &Expectation {
        match self.table() {
            Some(table) => &self.attributes.rows[row[table]].expectation,
            None => &self.attributes.expectation,
        }
    }
}
