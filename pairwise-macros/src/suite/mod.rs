//! A checked suite: its parameters with their values, and where each argument gets its value.

mod attributes;
pub(crate) mod domains;
mod options;
mod values;

pub(crate) use attributes::{is_for_compiler, Attributes, TableRow};
pub(crate) use options::{strength, CratePath, Options, SEED_VARIABLE, STRENGTH_VARIABLE};
pub(crate) use values::{Value, Values};

use crate::configuration::Configuration;
use crate::error::{error, suggest, Errors, Result};
use crate::syntax::{
    any_token, holds, type_text, Argument, Attribute, Function, Generic, GenericKind, Token,
};
use attributes::Expectation;
use domains::{Descriptions, DomainType, Enum};

const FUTURE_REMEDY: &str = "values of an async suite are evaluated in its runtime: \
                             remove this, and await the value itself, as in `#[values(connect().await)]`";

pub(crate) struct Suite<'a> {
    pub(crate) function: &'a Function,
    pub(crate) options: &'a Options,
    pub(crate) attributes: &'a Attributes,
    /// The types and constants, and then the arguments.
    pub(crate) parameters: Vec<Parameter>,
    /// One for each argument.
    pub(crate) inputs: Vec<Input<'a>>,
}

/// A column of the plan.
pub(crate) struct Parameter {
    /// As rules spell it.
    pub(crate) name: String,
    /// Where errors about it are shown.
    pub(crate) at: Vec<Token>,
    pub(crate) origin: Origin,
    pub(crate) ty: Vec<Token>,
    pub(crate) values: Values,
}

pub(crate) enum Origin {
    Listed,
    /// All values of `bool`, of an enum, or of an `Option` of these.
    Domain(Option<Enum>),
    Type,
    Const,
    /// The `#[case(...)]` rows.
    Table,
}

pub(crate) struct Input<'a> {
    pub(crate) argument: &'a Argument,
    pub(crate) name: String,
    pub(crate) source: Source,
    /// rstest's `#[by_ref]`: the argument is a reference to the value.
    pub(crate) by_ref: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Source {
    Parameter(usize),
    Cell { parameter: usize, column: usize },
    Context,
}

impl<'a> Suite<'a> {
    pub(crate) fn new(
        function: &'a Function,
        options: &'a Options,
        attributes: &'a Attributes,
        configuration: &Configuration,
        descriptions: &Descriptions,
    ) -> Result<Self> {
        let mut suite =
            Suite { function, options, attributes, parameters: Vec::new(), inputs: Vec::new() };
        let mut errors = Errors::default();
        for generic in &function.generics {
            errors.keep(suite.add_generic(generic, configuration));
        }
        for (index, argument) in function.arguments.iter().enumerate() {
            errors.keep(suite.add_argument(index, argument, configuration, descriptions));
        }
        errors.check()?;
        suite.check_table(&mut errors);
        for (index, parameter) in suite.parameters.iter().enumerate() {
            errors.keep(parameter.values.check_usable(&parameter.at));
            if suite.parameters[..index].iter().any(|earlier| earlier.name == parameter.name) {
                let message = format!("two parameters are called `{}`: rename one", parameter.name);
                errors.push(error(&parameter.at, &message));
            }
        }
        errors.check()?;
        Ok(suite)
    }

    fn add_generic(&mut self, generic: &Generic, configuration: &Configuration) -> Result<()> {
        let (known, origin): (&[&str], _) = match generic.kind {
            GenericKind::Type => (&["types"], Origin::Type),
            GenericKind::Const => (&["values", "range"], Origin::Const),
            GenericKind::Lifetime => (&[], Origin::Listed),
        };
        let values = match domain_attribute(&generic.attributes, known)? {
            Some(attribute) if attribute.path == "range" => Values::range(attribute)?,
            Some(attribute) => Values::listed(attribute, true, configuration)?,
            None if generic.kind == GenericKind::Lifetime || self.is_inferred(generic) => {
                return Ok(())
            }
            None => {
                let example = if generic.kind == GenericKind::Type {
                    "types(u8, u64)"
                } else {
                    "values(1, 8)"
                };
                let message = format!(
                    "no argument decides `{}`: put `#[{example}]` before it",
                    generic.name.text
                );
                return Err(error(generic.name.alone(), &message));
            }
        };
        self.parameters.push(Parameter {
            name: generic.name.text.clone(),
            at: vec![generic.name.clone()],
            origin,
            ty: generic.after_colon().to_vec(),
            values,
        });
        Ok(())
    }

    /// Whether the compiler may be able to tell `generic` from the arguments.
    fn is_inferred(&self, generic: &Generic) -> bool {
        let mentions = |tokens: &[Token]| holds(tokens, &[&generic.name.text]);
        self.function.arguments.iter().any(|argument| mentions(&argument.ty))
            || self.function.generics.iter().any(|other| mentions(other.after_colon()))
            || mentions(&self.function.ending)
    }

    fn add_argument(
        &mut self,
        index: usize,
        argument: &'a Argument,
        configuration: &Configuration,
        descriptions: &Descriptions,
    ) -> Result<()> {
        let name = argument.name().map_or(format!("_{}", index + 1), |name| name.text.clone());
        let mut attributes = argument.attributes.clone();
        attributes.retain(|attribute| attribute.path != "by_ref");
        let by_ref = attributes.len() < argument.attributes.len();
        let attribute = domain_attribute(&attributes, &["values", "range", "case", "context"])?;
        let mut listed = None;
        let mut source = Source::Parameter(self.parameters.len());
        match attribute {
            Some(attribute) if attribute.path == "values" => {
                let of_one_type = !self.is_generic(&argument.ty);
                listed =
                    Some((Values::listed(attribute, of_one_type, configuration)?, Origin::Listed));
            }
            Some(attribute) if attribute.path == "range" => {
                listed = Some((Values::range(attribute)?, Origin::Listed));
            }
            Some(attribute) if attribute.path == "case" => source = self.add_column(attribute)?,
            Some(attribute) => {
                attribute.expect_bare()?;
                source = Source::Context;
            }
            None => {
                let domain = DomainType::of(&argument.ty, self.function)
                    .filter(|_| !by_ref)
                    .ok_or_else(|| no_domain(argument, &name))?;
                let (values, described) = domain.values(descriptions)?;
                listed = Some((values, Origin::Domain(described)));
            }
        }
        if let Some((values, origin)) = listed {
            let (at, ty) = (argument.pattern.clone(), argument.ty.clone());
            self.parameters.push(Parameter { name: name.clone(), at, origin, ty, values });
        }
        self.inputs.push(Input { argument, name, source, by_ref });
        Ok(())
    }

    fn add_column(&mut self, attribute: &Attribute) -> Result<Source> {
        attribute.expect_bare()?;
        let rows = &self.attributes.rows;
        if rows.is_empty() {
            return Err(
                attribute.error("there are no rows: put `#[case(...)]` lines on the function")
            );
        }
        let column = self.columns();
        let table = self.table();
        let parameter = table.unwrap_or(self.parameters.len());
        if table.is_none() {
            // A row that panics or is ignored tests nothing else, which is how invalid values are
            // planned: the other rows then cover the remaining pairs.
            let runs = |row: &TableRow| {
                row.expectation.panic.is_none() && row.expectation.ignore.is_none()
            };
            let some_run = rows.iter().any(|row| runs(row) && !row.value.invalid);
            let value = |row: &TableRow| Value {
                invalid: row.value.invalid || some_run && !runs(row),
                ..row.value.clone()
            };
            self.parameters.push(Parameter {
                name: "case".to_owned(),
                at: attribute.tokens.to_vec(),
                origin: Origin::Table,
                ty: Vec::new(),
                values: Values { present: rows.iter().map(value).collect(), removed: Vec::new() },
            });
        }
        Ok(Source::Cell { parameter, column })
    }

    fn columns(&self) -> usize {
        self.inputs.iter().filter(|input| matches!(input.source, Source::Cell { .. })).count()
    }

    fn check_table(&self, errors: &mut Errors) {
        let columns = self.columns();
        for row in &self.attributes.rows {
            if columns == 0 {
                return errors.push(
                    row.attribute.error("mark the arguments that this fills with `#[case]`"),
                );
            }
            if row.cells.len() != columns {
                errors.push(row.attribute.error(&format!(
                    "a row needs one value for each `#[case]` argument: {columns} here, not {}",
                    row.cells.len()
                )));
            }
        }
    }

    /// Whether `ty` may be another type from one case to the next.
    pub(crate) fn is_generic(&self, ty: &[Token]) -> bool {
        let generics = &self.function.generics;
        any_token(ty, &|token| {
            token.is("impl")
                || generics
                    .iter()
                    .any(|g| g.kind != GenericKind::Lifetime && token.is(&g.name.text))
        })
    }

    /// The parameter that decides `input`, and what `input` is for each of that parameter's values.
    pub(crate) fn values_of(&self, input: &Input) -> Option<(usize, Vec<&Value>)> {
        match input.source {
            Source::Parameter(index) => {
                Some((index, self.parameters[index].values.present.iter().collect()))
            }
            Source::Cell { parameter, column } => Some((
                parameter,
                self.attributes.rows.iter().map(|row| &row.cells[column]).collect(),
            )),
            Source::Context => None,
        }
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

/// The one attribute of an argument or generic that gives it values. It must be among `known`.
fn domain_attribute<'a>(
    attributes: &'a [Attribute],
    known: &[&str],
) -> Result<Option<&'a Attribute>> {
    let mut found: Option<&Attribute> = None;
    for attribute in attributes.iter().filter(|attribute| !is_for_compiler(attribute)) {
        let path = attribute.path.as_str();
        let remedy = match (path, found) {
            (_, None) if known.contains(&path) => {
                found = Some(attribute);
                continue;
            }
            (_, Some(first)) if known.contains(&path) => {
                format!("`#[{}]` already gives the values, so keep one of the two", first.path)
            }
            ("future", _) => FUTURE_REMEDY.to_owned(),
            ("from" | "with" | "default", _) => {
                "a fixture is one value, so call it, as in `#[values(database(\"name\"))]`"
                    .to_owned()
            }
            ("files" | "base_dir" | "mode" | "dirs" | "include_dot_files", _) => {
                "list the paths, as in `#[values(\"a.txt\", \"b.txt\")] path: PathBuf`".to_owned()
            }
            ("notrace", _) => {
                "a failed case prints every value that it can, so remove this".to_owned()
            }
            ("ignore", _) => "no other macro can fill an argument, so make the value in the body \
                              or in `#[values(...)]`"
                .to_owned(),
            ("weight" | "invalid" | "doc", _) => {
                "put it before one value, inside the list".to_owned()
            }
            ("exclude" | "require" | "include" | "strength" | "known_failure", _) => {
                "put it on the function, below `#[pairwise_test]`".to_owned()
            }
            _ => suggest(path, known),
        };
        return Err(attribute.error(&format!("`#[{path}]` cannot stand here: {remedy}")));
    }
    Ok(found)
}

fn no_domain(argument: &Argument, name: &str) -> syn::Error {
    let remedy = if type_text(&argument.ty).ends_with("pairwise::Case") {
        "put `#[context]` before it".to_owned()
    } else {
        let fixture = name.trim_start_matches('_');
        let fixture = if argument.name().is_some() { fixture } else { "fixture" };
        format!(
            "put `#[values(a, b)]` or `#[range(0..4)]` before it, \
             or for a fixture `#[values({fixture}())]`"
        )
    };
    error(&argument.pattern, &format!("`{name}` has no values: {remedy}"))
}
