//! A domain as a tree of parameters.

use proc_macro2::{Delimiter, Literal};
use syn::{Attribute, Type};

use crate::values::Values;

/// A value that is made from one parameter, or from several.
#[derive(Clone, Default)]
pub(crate) struct Shape {
    /// Its own parameter, which comes before those of its fields. A struct, a tuple and an array
    /// have none.
    pub(crate) own: Option<OwnParameter>,
    /// Its fields, or those of each variant whose fields are parameters.
    pub(crate) records: Vec<Record>,
    /// The rules on its type, unless they are its one record's.
    pub(crate) rules: Vec<Attribute>,
    /// Its type, or the enum inside its `Option`s, if a derive makes its values.
    pub(crate) derived: Option<Derived>,
    /// The same for two shapes that are certain to be of one type.
    pub(crate) kind: String,
    /// How many parameters it has.
    pub(crate) width: usize,
    /// Its path and its first parameter, once it stands in a suite.
    pub(crate) name: String,
    pub(crate) first: usize,
}

/// The parameter of a [`Shape`] itself, as opposed to those of its fields.
#[derive(Clone)]
pub(crate) struct OwnParameter {
    pub(crate) values: Values,
    pub(crate) ty: Type,
    /// Whether a list gives the values, and not the type.
    pub(crate) is_listed: bool,
}

/// The fields of a struct, a variant, a tuple or an array.
#[derive(Clone)]
pub(crate) struct Record {
    /// For a variant, the value of the shape's own parameter with which it exists.
    pub(crate) value: Option<usize>,
    /// What stands before its brackets, as in `Codec::Zstd`.
    pub(crate) path: String,
    pub(crate) delimiter: Delimiter,
    pub(crate) fields: Vec<Field>,
    pub(crate) rules: Vec<Attribute>,
}

#[derive(Clone)]
pub(crate) struct Field {
    /// Its name, or its position.
    pub(crate) name: String,
    pub(crate) shape: Shape,
}

/// What a derive said about its type.
#[derive(Clone)]
pub(crate) struct Derived {
    /// Its name where it is defined, and where it is used.
    pub(crate) names: [String; 2],
    pub(crate) variants: Vec<String>,
    pub(crate) fingerprint: Literal,
}

impl Shape {
    /// Whether it is one parameter, with no rules on its type.
    pub(crate) fn is_flat(&self) -> bool {
        self.records.is_empty() && self.rules.is_empty()
    }

    /// The record of a struct, a tuple or an array.
    pub(crate) fn only_record(&self) -> Option<&Record> {
        self.records.first().filter(|_| self.own.is_none())
    }
}

impl Derived {
    pub(crate) fn is_called(&self, name: &str) -> bool {
        name == self.names[0] || name == self.names[1] || name == "Self"
    }
}

impl Record {
    /// The name of its struct or its variant. Empty for a tuple and an array.
    pub(crate) fn name(&self) -> &str {
        self.path.rsplit(':').next().unwrap_or_default()
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Shape> {
        let name = name.trim_start_matches("r#");
        let field = self.fields.iter().find(|field| field.name.trim_start_matches("r#") == name);
        field.map(|field| &field.shape)
    }
}
