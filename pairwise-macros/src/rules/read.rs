//! Reads each of a suite's rules: its own, those on its types, and those that tie a field to its variant.

use std::convert::identity;

use pairwise_core::collect::IteratorExt;
use pairwise_core::sorting::distinct;
use pairwise_core::{Combination, Condition, Group, Model};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, Token};

use super::condition::{ConditionReader, Undefined};
use super::grammar;
use super::matching::{Assumption, Matcher};
use super::names::{is_path, Place, Subjects};
use super::questions::{has_questions, settled, Question};
use super::subject::subjects;
use crate::domains::Shape;
use crate::error::{error, given_twice, Errors, Result, RuleError};
use crate::suite::{strength, Origin, Source, Suite};
use crate::syntax::{parse, text, AttributeExt};

/// What one `exclude`, `require` or `known_failure` says.
pub(crate) struct Rule {
    /// Its attribute. Empty for a rule that ties a field to its variant.
    pub(crate) at: TokenStream,
    pub(crate) text: String,
    /// What every ordinary case satisfies.
    pub(crate) condition: Condition,
    /// What a known failure's message must contain.
    pub(crate) expected: Option<String>,
    pub(crate) undefined: Vec<Undefined>,
    /// Whether it was written for more values than the suite has: it names one that `#[cfg]`
    /// removed, holds in every suite that takes its type, or is for whatever values the run finds.
    pub(crate) is_partial: bool,
}

#[derive(Default)]
pub(crate) struct Rules {
    /// All but the known failures.
    pub(crate) constraints: Vec<Rule>,
    pub(crate) known_failures: Vec<Rule>,
    /// Each with its attribute.
    pub(crate) includes: Vec<(TokenStream, Combination)>,
    pub(crate) groups: Vec<Group>,
    /// What the compiler must check, for the rules to mean what they were read as.
    pub(crate) assumptions: Vec<Assumption>,
    /// The parts of the rules that only the run can answer.
    pub(crate) questions: Vec<Question>,
    /// What the includes ask of each `#[values_from]`, in the order of their cells.
    pub(crate) included: Vec<(usize, Expr)>,
}

struct Collector<'a> {
    rules: Rules,
    errors: Errors,
    matcher: Matcher<'a>,
    model: &'a Model,
}

/// The value whose type a rule stands on.
struct Owner<'a> {
    name: &'a str,
    /// The variant that it, or the fields that the rule names, must be in to exist.
    variant: Option<(usize, usize)>,
}

impl Rule {
    /// One that nobody wrote.
    pub(crate) fn implied(text: String, condition: Condition) -> Self {
        let (at, undefined) = (TokenStream::new(), Vec::new());
        Rule { at, text, condition, expected: None, undefined, is_partial: true }
    }
}

impl Rules {
    /// `model` holds the suite's parameters, without their absent values.
    pub(crate) fn read(suite: &Suite, model: &Model) -> Result<Self> {
        let all = subjects(suite);
        let subjects = Subjects::of_suite(suite, &all);
        let matcher = Matcher {
            suite,
            subjects: subjects.clone(),
            assumptions: Vec::new(),
            questions: Vec::new(),
            is_partial: false,
        };
        let (rules, errors) =
            (Rules { constraints: ties(suite), ..Rules::default() }, Errors::default());
        let mut collector = Collector { rules, errors, matcher, model };
        for input in &suite.inputs {
            if let Source::Shape(shape) = &input.source {
                collector.add_type(shape, None);
            }
        }
        collector.matcher.subjects = subjects;
        collector.add(&suite.attributes.rules, None);
        let Collector { rules, mut errors, matcher, .. } = collector;
        let Matcher { assumptions, questions, .. } = matcher;
        errors.check().map(|()| Rules { assumptions, questions, ..rules })
    }

    /// Takes each equality for false, as a plan that is made while compiling must.
    pub(crate) fn settle(&mut self, first: usize) {
        for rule in self.constraints.iter_mut().chain(&mut self.known_failures) {
            rule.condition = settled(&rule.condition, first, identity);
            for undefined in &mut rule.undefined {
                undefined.rows = settled(&undefined.rows, first, identity);
            }
        }
    }

    /// In the order of the plan's rules.
    pub(crate) fn all(&self) -> Vec<&Rule> {
        self.constraints.iter().chain(&self.known_failures).collect_vec()
    }
}

/// For each field inside a variant, the rule that it is absent from the other rows, and from no more.
fn ties(suite: &Suite) -> Vec<Rule> {
    let mut rules = Vec::new();
    for (index, parameter) in suite.parameters.iter().enumerate() {
        let Some((parent, value)) = parameter.within.as_ref().map(|it| it.parent) else { continue };
        let is_absent = Condition::is(index, parameter.values.present.len());
        let (in_variant, parent) = (Condition::is(parent, value), &suite.parameters[parent]);
        let text = format!("{} exists with {}", parameter.name, parent.values.present[value].text);
        let tie = [
            in_variant.clone().implies(!is_absent.clone()),
            Condition::any([in_variant, is_absent]),
        ];
        rules.push(Rule::implied(text, Condition::all(tie)));
    }
    rules
}

impl<'a> Collector<'a> {
    /// Adds the rules on the type of `shape`, which exists in `variant`, and on the types inside it.
    fn add_type(&mut self, shape: &'a Shape, variant: Option<(usize, usize)>) {
        self.matcher.subjects = self.matcher.subjects.inside(shape, None);
        self.add(&shape.rules, Some(&Owner { name: &shape.name, variant }));
        for record in &shape.records {
            let variant = record.value.map(|value| (shape.first, value)).or(variant);
            record.fields.iter().for_each(|field| self.add_type(&field.shape, variant));
            self.matcher.subjects = self.matcher.subjects.inside(shape, Some(record));
            self.add(&record.rules, Some(&Owner { name: &shape.name, variant }));
        }
    }

    fn add(&mut self, attributes: &[Attribute], owner: Option<&Owner>) {
        // A type's rules are shared by all its suites. Only its derive, which takes the type as the
        // argument `self`, has their names in scope and can check what they assume.
        let is_shared = owner.is_some_and(|owner| owner.name != "self");
        let assumptions = self.matcher.assumptions.len();
        for attribute in attributes {
            self.matcher.is_partial = false;
            let added = match attribute.name().as_str() {
                "include" => self.include(attribute, owner),
                "strength" => self.group(attribute),
                _ => self.rule(attribute, owner, is_shared),
            };
            self.errors.keep(added);
        }
        if is_shared {
            self.matcher.assumptions.truncate(assumptions);
        }
    }

    fn rule(
        &mut self,
        attribute: &Attribute,
        owner: Option<&Owner>,
        is_shared: bool,
    ) -> Result<()> {
        let name = attribute.name();
        let tokens = attribute.arguments(&format!("{name}(a == 1 && !b)"))?;
        let (expr, expected) = grammar::rule(tokens, &self.matcher.subjects.type_names())?;
        let exists = Condition::has_values(owner.and_then(|owner| owner.variant).as_slice());
        let is_runtime = self.matcher.suite.is_runtime();
        let (may_ask, undefined) = (owner.is_none() && is_runtime, Vec::new());
        let mut reader =
            ConditionReader { matcher: &mut self.matcher, model: self.model, undefined, may_ask };
        let written = reader.guarded(&|| exists.clone(), &|reader| reader.condition(&expr));
        dismantle(expr);
        let written = written.map_err(|refusal| match refusal {
            RuleError::Unknown(error) if owner.is_none() && !may_ask => pointing_to_runtime(error),
            other => other.into(),
        });
        if expected.is_some() && name != "known_failure" {
            return Err(error(
                attribute,
                "only a `#[known_failure]` expects a message: remove `expected`",
            ));
        }
        let ConditionReader { undefined, .. } = reader;
        let condition = exists.implies(if name == "require" { written? } else { !written? });
        let has_questions = is_runtime && has_questions(&condition, self.model.parameters.len());
        let rule = Rule {
            at: attribute.to_token_stream(),
            text: text(attribute),
            condition,
            expected,
            undefined,
            is_partial: self.matcher.is_partial
                || is_shared
                || has_questions && name != "known_failure",
        };
        let Rules { known_failures, constraints, .. } = &mut self.rules;
        if name == "known_failure" { known_failures } else { constraints }.push(rule);
        Ok(())
    }

    /// One that names a value that `#[cfg]` removed is left out.
    fn include(&mut self, attribute: &Attribute, owner: Option<&Owner>) -> Result<()> {
        let mut values = owner.and_then(|owner| owner.variant).into_iter().collect_vec();
        let mut included = Vec::new();
        parse::list(attribute.arguments("include(a = 1, b = true)")?, &mut |input| {
            let usage = input.error("write this as `name = value`");
            let path =
                path(input).ok().filter(|_| input.peek(Token![=]) && !input.peek(Token![==]));
            let (path, _): (Expr, Token![=]) = (path.ok_or(usage)?, input.parse()?);
            let place = self.matcher.subjects.parameters(&path)?;
            let is_type = matches!(place, Place::One(subject) if subject.is_type());
            let value = if is_type { grammar::carried(input)? } else { input.parse()? };
            let mut cells = Vec::new();
            match place {
                Place::One(subject) if matches!(subject.origin, Some(Origin::Items)) => {
                    let position =
                        included.partition_point(|(earlier, _)| *earlier < subject.parameter);
                    included.insert(position, (subject.parameter, value));
                    cells.push((subject.parameter, 0));
                }
                _ => self.matcher.cells(place, &value, &mut cells)?,
            }
            for cell in cells {
                let position = values.partition_point(|earlier| earlier.0 < cell.0);
                if values.get(position).is_some_and(|earlier| earlier.0 == cell.0) {
                    return Err(given_twice(&path, self.matcher.subjects.all[cell.0].name));
                }
                values.insert(position, cell);
            }
            Ok(())
        })?;
        if !self.matcher.is_partial {
            self.rules.includes.push((attribute.to_token_stream(), values));
            self.rules.included.append(&mut included);
        }
        Ok(())
    }

    fn group(&mut self, attribute: &Attribute) -> Result<()> {
        const USAGE: &str = "strength(3, a, b, c, d)";
        let (mut asked, mut parameters) = (None, Vec::new());
        parse::list(attribute.arguments(USAGE)?, &mut |input| {
            if asked.is_none() {
                let written: TokenTree = input.parse()?;
                let message = "the strength comes first, and is 1 to 6, or `all`";
                asked =
                    Some(strength(&written.to_string()).ok_or_else(|| error(&written, message))?);
                return Ok(());
            }
            let path = path(input)?;
            for member in self.matcher.subjects.parameters(&path)?.parameters() {
                if parameters.contains(&member) {
                    return Err(given_twice(&path, self.matcher.subjects.all[member].name));
                }
                parameters.push(member);
            }
            Ok(())
        })?;
        let Some(strength) = asked.filter(|_| !parameters.is_empty()) else {
            let remedy = "or raise the whole suite with `#[pairwise_test(strength = 3)]`";
            return Err(error(
                attribute,
                &format!("name the arguments, as in `#[{USAGE}]`, {remedy}"),
            ));
        };
        let parameters = distinct(parameters);
        self.rules.groups.push(Group { strength: strength.min(parameters.len()), parameters });
        Ok(())
    }
}

/// Adds the way out to an error that a rule would not have as ordinary Rust.
fn pointing_to_runtime(error: syn::Error) -> syn::Error {
    let message = format!("{error}\nwith `#[pairwise_test(runtime)]`, rules are ordinary Rust");
    // Its tokens start and end where it does.
    crate::error::error(&error.into_compile_error(), &message)
}

/// Reads the name of an argument or the path of a field, up to a `=` or a comma.
fn path(input: ParseStream<'_>) -> Result<Expr> {
    let tokens = parse::until(input, |input| input.peek(Token![=]))?;
    let path = parse::one(tokens.clone()).ok().filter(is_path);
    path.ok_or_else(|| error(&tokens, "write the name of an argument, or the path of a field"))
}

/// Dropping a long chain of `||` at once would overflow the stack.
fn dismantle(mut expr: Expr) {
    while let Expr::Binary(binary) = expr {
        expr = *binary.left;
    }
}
