//! Finds where each generic parameter and each argument gets its values.

use pairwise_core::collect::IteratorExt;
use proc_macro2::TokenTree;
use syn::{Attribute, Expr, GenericParam, PatType};

use super::attributes::{Attributes, TableRow, FUTURE_REMEDY, RULES};
use super::fields;
use super::options::Options;
use super::types::{Input, Origin, Parameter, Source, Suite};
use crate::configuration::Configuration;
use crate::domains::Domains;
use crate::error::{error, suggest, Errors, Result};
use crate::syntax::{bound_names, name_of, parse, tokens, AttributeExt, Function, Generic};
use crate::values::{Context, Files, Value, Values, COMPANIONS};

struct SuiteReader<'a, 'b> {
    suite: Suite<'a>,
    configuration: &'b Configuration,
    domains: &'b Domains,
    /// The `#[case]` arguments so far.
    columns: usize,
}

pub(crate) fn read<'a>(
    function: &'a Function,
    options: &'a Options,
    attributes: &'a Attributes,
    configuration: &Configuration,
    domains: &Domains,
) -> Result<Suite<'a>> {
    let context = Context { ty: None, pointer_width: configuration.pointer_width() };
    let (parameters, inputs) = (Vec::new(), Vec::new());
    let suite =
        Suite { function, options, attributes, context, parameters, inputs, files: Vec::new() };
    let mut reader = SuiteReader { suite, configuration, domains, columns: 0 };
    let mut errors = Errors::default();
    for generic in &function.generics {
        errors.keep(reader.add_generic(generic));
    }
    for (index, argument) in function.arguments.iter().enumerate() {
        errors.keep(reader.add_argument(index, argument));
    }
    errors.check()?;
    reader.check_table(&mut errors);
    let arguments = reader.suite.inputs.iter().map_to_vec(|input| input.name.clone());
    fields::name_variables(&mut reader.suite.parameters, arguments);
    let parameters = &reader.suite.parameters;
    for (index, parameter) in parameters.iter().enumerate() {
        errors.keep(parameter.values.check_usable(&parameter.at));
        if parameters[..index].iter().any(|earlier| earlier.name == parameter.name) {
            let message = format!("two parameters are called `{}`: rename one", parameter.name);
            errors.push(error(&parameter.at, &message));
        }
    }
    errors.check().map(|()| reader.suite)
}

impl<'a> SuiteReader<'a, '_> {
    fn add_generic(&mut self, generic: &'a Generic) -> Result<()> {
        let (known, example, origin, ty): (&[&str], _, _, _) = match &generic.declaration {
            GenericParam::Type(_) => (&["types"], "types(u8, u64)", Origin::Type, None),
            GenericParam::Const(it) => {
                (&["values", "range"], "values(1, 8)", Origin::Const, Some(&it.ty))
            }
            GenericParam::Lifetime(_) => {
                return source_attribute(&generic.attributes, &[]).map(drop)
            }
        };
        let name = generic.name.to_string();
        let values = match source_attribute(&generic.attributes, known)? {
            Some(attribute) => self.values(attribute, self.suite.context.of_type(ty))?,
            None if self.may_be_inferred(&name) => return Ok(()),
            None => {
                let message = format!("no argument decides `{name}`: put `#[{example}]` before it");
                return Err(error(&generic.name, &message));
            }
        };
        self.suite.parameters.push(Parameter::new(name, &generic.name, origin, ty, values));
        Ok(())
    }

    fn may_be_inferred(&self, name: &str) -> bool {
        let Function { arguments, generics, signature, .. } = self.suite.function;
        arguments.iter().any(|argument| tokens::has_word(&argument.ty, name))
            || generics
                .iter()
                .any(|other| other.name != name && tokens::has_word(&other.declaration, name))
            || tokens::has_word(&signature.generics.where_clause, name)
    }

    fn values(&self, attribute: &Attribute, context: Context) -> Result<Values> {
        Values::of(attribute, context, self.configuration)
    }

    /// Reads `#[values_from(...)]`.
    fn items(&self, attribute: &Attribute) -> Result<Values> {
        const USAGE: &str = "values_from(SIZES)";
        let mut one = |input: syn::parse::ParseStream<'_>| {
            Ok((input.parse::<Expr>()?, input.parse::<Option<syn::Token![,]>>()?).0)
        };
        let list = parse::with(attribute.arguments(USAGE)?, &mut one).map_err(|_| {
            error(
                attribute,
                "this takes one array, range or iterator, as in `#[values_from([1, LEN])]`",
            )
        })?;
        // A closure or a block may make a name of its own, and the compiler refuses what is left.
        let may_bind = tokens::has_punct(&list, '|') || tokens::has_punct(&list, ';');
        let earlier = self.suite.inputs.iter().flat_map_to_vec(|it| bound_names(&it.argument.pat));
        let uses_earlier = tokens::any(&list, &mut |trees, index| {
            let is_call = matches!(trees.get(index + 1), Some(TokenTree::Group(it)) if it.delimiter() == proc_macro2::Delimiter::Parenthesis);
            let is_other = is_call
                || tokens::is_punct(trees.get(index + 1), ':')
                || tokens::is_continuation(trees, index);
            matches!(&trees[index], TokenTree::Ident(word) if !is_other && earlier.iter().any(|it| it.ident == *word))
        });
        if uses_earlier && !may_bind || self.suite.names_generic(&list) {
            let message = "a list is the same in every case, so it cannot use another parameter: \
                           list every item, and keep the wrong ones out with `#[exclude(...)]`";
            return Err(error(&list, message));
        }
        Ok(Values { present: vec![Value::verbatim(&list)], removed: Vec::new() })
    }

    fn add_argument(&mut self, index: usize, argument: &'a PatType) -> Result<()> {
        let name = name_of(argument).map_or(format!("_{}", index + 1), |it| it.ident.to_string());
        let by_ref = argument.attrs.iter().any(|attribute| attribute.path().is_ident("by_ref"));
        let context = self.suite.context.of_type(Some(&argument.ty));
        let known = ["values", "range", "values_from", "files", "case", "context", "ignore"];
        let mut source = Source::Parameter(self.suite.parameters.len());
        match source_attribute(&argument.attrs, &known)? {
            Some(attribute)
                if matches!(&*attribute.name(), "values" | "range" | "values_from" | "files") =>
            {
                let (origin, values) = match attribute.name().as_str() {
                    "files" => {
                        let files = Files::find(argument, attribute)?;
                        let values = files.values(argument, by_ref);
                        self.suite.files.push(files);
                        (Origin::Listed, values)
                    }
                    "values_from" => {
                        source = Source::Items(self.suite.parameters.len());
                        (Origin::Items, self.items(attribute)?)
                    }
                    _ => (Origin::Listed, self.values(attribute, context)?),
                };
                let (at, ty) = (&argument.pat, Some(&*argument.ty));
                self.suite.parameters.push(Parameter::new(name.clone(), at, origin, ty, values));
            }
            Some(attribute) => {
                attribute.expect_bare()?;
                source = match attribute.name().as_str() {
                    "case" => self.add_column(attribute, context)?,
                    "context" => Source::Context,
                    _ if self.suite.attributes.foreign.wrappers.is_empty() => {
                        let message = "no attribute supplies this argument: put one such as \
                            `#[sqlx::test]` below `#[pairwise_test]`, or use `#[values(...)]`";
                        return Err(error(attribute, message));
                    }
                    _ => Source::Supplied,
                };
            }
            None if by_ref || !self.domains.may_be_domain(&argument.ty) => {
                return Err(no_values(argument, &name));
            }
            None => {
                let Suite { context, parameters, .. } = &mut self.suite;
                let (mut shape, pattern) =
                    (self.domains.shape(&argument.ty, context)?, &*argument.pat);
                fields::place(&mut shape, name.clone(), Some(pattern), pattern, None, parameters);
                if !shape.is_flat() {
                    source = Source::Shape(Box::new(shape));
                }
            }
        }
        self.suite.inputs.push(Input { argument, name, source, by_ref });
        Ok(())
    }

    fn add_column(&mut self, attribute: &Attribute, context: Context) -> Result<Source> {
        let rows = &self.suite.attributes.rows;
        if rows.is_empty() {
            let message = "there are no rows: put `#[case(...)]` lines on the function";
            return Err(error(attribute, message));
        }
        let parameter = self.suite.table().unwrap_or(self.suite.parameters.len());
        if self.columns == 0 {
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
            let values = Values { present: rows.iter().map_to_vec(value), removed: Vec::new() };
            self.suite.parameters.push(Parameter::new(
                "case".to_owned(),
                attribute,
                Origin::Table,
                None,
                values,
            ));
        }
        let cells = rows.iter().filter_map(|row| row.cells.get(self.columns));
        let cells = cells.map_to_vec(|cell| Value::new(cell.clone(), context));
        self.columns += 1;
        Ok(Source::TableCell { parameter, cells })
    }

    fn check_table(&self, errors: &mut Errors) {
        let columns = self.columns;
        for TableRow { attribute, cells, .. } in &self.suite.attributes.rows {
            if columns == 0 {
                let message = "mark the arguments that this fills with `#[case]`";
                return errors.push(error(attribute, message));
            }
            if cells.len() != columns {
                let counts = format!("{columns} here, not {}", cells.len());
                let message =
                    format!("a row needs one value for each `#[case]` argument: {counts}");
                errors.push(error(attribute, &message));
            }
        }
    }
}

/// The one attribute of an argument or generic that gives it values. It must be among `known`.
fn source_attribute<'a>(
    attributes: &'a [Attribute],
    known: &[&str],
) -> Result<Option<&'a Attribute>> {
    let mut found: Option<&Attribute> = None;
    let has_files = known.contains(&"files") && attributes.iter().any(|it| it.name() == "files");
    for attribute in attributes.iter().filter(|attribute| !attribute.is_for_compiler()) {
        let name = attribute.name();
        let remedy = match (name.as_str(), found) {
            ("by_ref", _) if known.contains(&"case") => continue,
            ("files", Some(first)) if first.name() == name => continue,
            (name, _) if has_files && COMPANIONS.contains(&name) => continue,
            (name, None) if known.contains(&name) => {
                found = Some(attribute);
                continue;
            }
            (name, Some(first)) if known.contains(&name) => {
                &format!("`#[{}]` already gives the values, so keep one of the two", first.name())
            }
            ("future", _) => FUTURE_REMEDY,
            ("from" | "with" | "default", _) => {
                "a fixture is one value, so call it, as in `#[values(database(\"name\"))]`"
            }
            (name, _) if COMPANIONS[1..].contains(&name) => {
                "it goes with `#[files(\"pattern\")]` on an argument"
            }
            ("notrace", _) => "a failed case prints every value that it can, so remove this",
            ("weight" | "invalid" | "doc", _) => "put it before one value, inside the list",
            (name, _) if RULES.contains(&name) => {
                "put it on the function, below `#[pairwise_test]`"
            }
            (name, _) => &suggest(name, known),
        };
        return Err(error(attribute, &format!("`#[{name}]` cannot stand here: {remedy}")));
    }
    Ok(found)
}

fn no_values(argument: &PatType, name: &str) -> syn::Error {
    let fixture = name_of(argument).map_or("fixture", |_| name.trim_start_matches('_'));
    let message = format!(
        "`{name}` has no values: put `#[values(a, b)]` or `#[range(0..4)]` before it, \
         or for a fixture `#[values({fixture}())]`"
    );
    error(&argument.pat, &message)
}
