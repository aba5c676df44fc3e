//! PICT's model language: from a file's text to the core's `Model` and the names to print.

mod compare;
mod parameters;
mod rules;
mod sections;
mod sub_models;
mod syntax;
mod tokens;
mod writing;

use pairwise_core::Model;

pub(crate) use self::compare::Number;
pub(crate) use self::parameters::{Parameter, Parameters};
pub(crate) use self::sub_models::SubModel;
pub(crate) use self::syntax::Syntax;
pub(crate) use self::writing::rule_against;
use crate::problem::{Exit, Problem, Result, Warnings};
use crate::source::{Source, Span};

/// A model file, read and checked.
pub(crate) struct Pict<'s> {
    pub(crate) source: &'s Source,
    pub(crate) parameters: Parameters<'s>,
    pub(crate) sub_models: Vec<SubModel>,
    /// The values and rules. What to cover depends on flags too, and is not set.
    pub(crate) model: Model,
    /// Where each of the model's rules is written.
    pub(crate) rule_spans: Vec<Span>,
}

impl<'s> Pict<'s> {
    pub(crate) fn parse(
        source: &'s Source,
        syntax: Syntax,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let sections = sections::split(source)?;
        if sections.parameters.is_empty() {
            return Err(Problem::new(format!("{} starts with no parameter", source.path))
                .help("a model begins with lines such as `OS: linux, mac, windows`")
                .fail(Exit::Model));
        }
        // A mistake among the parameters is reported before one in the rules.
        let tokens = tokens::read(source, sections.rules);
        let with_empty_value = tokens::compared_with_empty_text(tokens.as_deref().unwrap_or(&[]));
        let parameters =
            Parameters::parse(source, syntax, &sections.parameters, &with_empty_value, warnings)?;
        let sub_models = (sections.sub_models.iter())
            .map(|line| sub_models::parse(source, &parameters, line, warnings))
            .collect::<Result<_>>()?;
        let mut model = parameters.model();
        let rule_spans;
        (model.rules, rule_spans) = rules::parse(source, &parameters, &model, &tokens?, warnings)?;
        Ok(Self { source, parameters, sub_models, model, rule_spans })
    }

    /// `the rule on line 4`, or `the rules on lines 4, 9`.
    pub(crate) fn name_rules(&self, rules: &[usize]) -> String {
        let line = |&rule: &usize| self.source.line_of(self.rule_spans[rule].start).to_string();
        let lines: Vec<String> = rules.iter().map(line).collect();
        let plural = if rules.len() == 1 { "" } else { "s" };
        format!("the rule{plural} on line{plural} {} of {}", lines.join(", "), self.source.path)
    }
}
