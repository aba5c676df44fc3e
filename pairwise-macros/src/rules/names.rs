//! The names that a rule may use, and the paths that lead from them to fields.

use std::ops::Range;

use pairwise_core::collect::{IteratorExt, VecExt};
use proc_macro2::{Delimiter, Ident};
use syn::ext::IdentExt;
use syn::{Expr, UnOp};

use super::subject::Subject;
use crate::domains::{Field, Record, Shape};
use crate::error::{mistake, suggest, unknown, RuleResult};
use crate::suite::{Source, Suite};
use crate::syntax::{text, tokens};

/// What a name or a path stands for.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    One(&'a Subject<'a>),
    /// A value with parameters in its fields.
    Several(&'a Shape),
}

impl Place<'_> {
    pub(super) fn parameters(self) -> Range<usize> {
        match self {
            Place::One(subject) => subject.parameter..subject.parameter + 1,
            Place::Several(shape) => shape.first..shape.first + shape.width,
        }
    }
}

/// The subjects, under the names that are in scope.
#[derive(Clone)]
pub(super) struct Subjects<'a> {
    pub(super) all: &'a [Subject<'a>],
    /// A later name hides an earlier one.
    pub(super) names: Vec<(String, Place<'a>)>,
}

impl<'a> Subjects<'a> {
    /// As the suite's own rules see them.
    pub(super) fn of_suite(suite: &'a Suite, all: &'a [Subject<'a>]) -> Self {
        let mut subjects = Subjects { all, names: Vec::new() };
        for subject in all.iter().filter(|it| !it.name.contains(['.', '['])) {
            subjects.names.push((subject.name.to_owned(), Place::One(subject)));
        }
        for input in &suite.inputs {
            if let Source::Shape(shape) = &input.source {
                subjects.add_variables(shape);
            }
        }
        subjects
    }

    /// Adds `shape`, and those of its fields that the argument's pattern has named.
    fn add_variables(&mut self, shape: &'a Shape) {
        if !shape.name.contains(['.', '[']) && !shape.records.is_empty() {
            self.names.keep_where(|(name, _)| *name != shape.name);
            self.names.push((shape.name.clone(), Place::Several(shape)));
        }
        for field in shape.only_record().map_or(&[][..], |record| &record.fields) {
            self.add_variables(&field.shape);
        }
    }

    /// As the rules on the type of `shape`, or on one of its records, see them.
    pub(super) fn inside(&self, shape: &'a Shape, record: Option<&'a Record>) -> Self {
        let mut names = vec![("self".to_owned(), self.place_of(shape))];
        for Field { name, shape } in record.map_or(&[][..], |record| &record.fields) {
            names.push((name.clone(), self.place_of(shape)));
        }
        Subjects { all: self.all, names }
    }

    pub(super) fn place_of(&self, shape: &'a Shape) -> Place<'a> {
        match shape.records.is_empty() {
            true => Place::One(&self.all[shape.first]),
            false => Place::Several(shape),
        }
    }

    pub(super) fn named(&self, name: &Ident) -> Option<Place<'a>> {
        let name = name.unraw().to_string();
        let found = self.names.iter().rfind(|(known, _)| known.trim_start_matches("r#") == name);
        found.map(|(_, place)| *place)
    }

    /// What `path` leads to. It may enter variants only where nothing would need a value to compare.
    pub(super) fn place(&self, path: &Expr, enters_variants: bool) -> RuleResult<Place<'a>> {
        let (base, name, is_index) = match tokens::ungrouped(path) {
            Expr::Field(it) => (&it.base, text(&it.member), false),
            Expr::Index(it) => (&it.expr, text(&it.index), true),
            Expr::Unary(it) if is_path(path) => return self.place(&it.expr, enters_variants),
            _ => {
                return word(path).and_then(|name| self.named(name)).ok_or_else(|| {
                    let names = self.names.iter().map_to_vec(|(name, _)| &**name);
                    let (name, what) = (
                        text(path),
                        if names.first() == Some(&"self") { "a field" } else { "an argument" },
                    );
                    let remedy = suggest(&name, &names);
                    unknown(path, &format!("`{name}` is not {what} with values: {remedy}"))
                });
            }
        };
        // In `codec.Zstd.level`, the variant is no place of its own.
        let (variant, outer) = match (self.place(base, enters_variants), tokens::ungrouped(base)) {
            (Err(error), Expr::Field(it)) if enters_variants => match self.place(&it.base, true)? {
                outer @ Place::Several(shape) if shape.only_record().is_none() => {
                    (Some(text(&it.member)), outer)
                }
                _ => return Err(error),
            },
            (outer, _) => (None, outer?),
        };
        let refuse = |message: String| mistake(path, &format!("`{}` {message}", text(base)));
        let Place::Several(mut shape) = outer else {
            let remedy = "compare it whole, or match it with `matches!`";
            return Err(refuse(format!("is one parameter, and not one for each field: {remedy}")));
        };
        if let (true, None, Some(1)) = (enters_variants, &shape.derived, shape.records[0].value) {
            shape = &shape.records[0].fields[0].shape;
            if name == "Some" {
                return Ok(self.place_of(shape));
            }
        }
        let in_variant = shape.records.iter().find(|it| Some(it.name()) == variant.as_deref());
        let Some(record) = in_variant.or(shape.only_record()) else {
            let example = shape.own.as_ref().zip(shape.records.first().and_then(|it| it.value));
            let example = example.map_or("_", |(own, value)| &own.values.present[value].text);
            return Err(refuse(format!(
                "has its fields only in some rows: reach them with a pattern, as in `matches!({}, {example})`",
                text(base)
            )));
        };
        let field =
            record.field(&name).filter(|_| is_index == (record.delimiter == Delimiter::Bracket));
        field.map(|field| self.place_of(field)).ok_or_else(|| refuse(no_field(record, &name)))
    }

    /// The one parameter that `expr` is the path of.
    pub(super) fn find(&self, expr: &Expr) -> Option<&'a Subject<'a>> {
        let Place::One(subject) = is_path(expr).then(|| self.place(expr, false))?.ok()? else {
            return None;
        };
        Some(subject)
    }

    pub(super) fn get(&self, path: &Expr) -> RuleResult<&'a Subject<'a>> {
        let Place::One(subject) = self.place(path, false)? else {
            let remedy = "name one of its fields, or match it with `matches!`";
            return Err(mistake(
                path,
                &format!("`{}` has several parameters: {remedy}", text(path)),
            ));
        };
        Ok(subject)
    }

    /// As `place`, for `include` and `strength`, which take no single cell of a row.
    pub(super) fn parameters(&self, path: &Expr) -> RuleResult<Place<'a>> {
        let message = "`#[case]` arguments vary together, as the parameter `case`: name that";
        match self.place(path, true)? {
            Place::One(Subject { origin: None, .. }) => Err(mistake(path, message)),
            place => Ok(place),
        }
    }

    pub(super) fn type_names(&self) -> Vec<&'a str> {
        let is_type = |(_, place): &(_, Place<'a>)| match place {
            Place::One(subject) if subject.is_type() => Some(subject.name),
            _ => None,
        };
        self.names.iter().filter_map(is_type).collect_vec()
    }
}

/// The end of the error for a field that `record` lacks.
pub(super) fn no_field(record: &Record, name: &str) -> String {
    let known = record.fields.iter().map_to_vec(|field| &*field.name);
    match record.delimiter {
        Delimiter::Bracket => format!("takes an index that is a number below {}", known.len()),
        _ => format!("has no field `{name}`: {}", suggest(name, &known)),
    }
}

/// The one word that `expr` is.
fn word(expr: &Expr) -> Option<&Ident> {
    let Expr::Path(it) = tokens::ungrouped(expr) else { return None };
    it.path.get_ident()
}

/// Whether `expr` is a word with fields and indices after it, as `config.flags[0]` is.
pub(super) fn is_path(expr: &Expr) -> bool {
    match tokens::ungrouped(expr) {
        Expr::Field(it) => is_path(&it.base),
        Expr::Index(it) => is_path(&it.expr),
        Expr::Unary(it) => matches!(it.op, UnOp::Deref(_)) && is_path(&it.expr),
        _ => word(expr).is_some(),
    }
}
