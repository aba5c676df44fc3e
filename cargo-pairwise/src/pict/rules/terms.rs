//! Turns one term of a rule into the values that satisfy it, and catches slips in it.

use pairwise_core::{Condition, Model};
use wildmatch::WildMatch;

use crate::pict::Parameters;
use crate::pict::compare::{Column, Operand, Reading, Relation};
use crate::pict::tokens::{Token, TokenKind};
use crate::problem::{Exit, Failure, Result, Warnings};
use crate::source::{Source, Span};
use crate::text::nearest;

/// Comparisons of a value with a term, where long text and patterns count as several.
/// It bounds the time and memory of reading rules.
const MAX_WORK: usize = 200_000_000;

pub(super) struct Terms<'a, 's> {
    source: &'s Source,
    parameters: &'a Parameters<'s>,
    model: &'a Model,
    columns: Vec<Column<'s>>,
    work: usize,
    warnings: &'a mut Warnings,
}

impl<'a, 's> Terms<'a, 's> {
    pub(super) fn new(
        source: &'s Source,
        parameters: &'a Parameters<'s>,
        model: &'a Model,
        warnings: &'a mut Warnings,
    ) -> Self {
        let columns = parameters.list.iter().map(|p| Column::new(p, parameters.syntax)).collect();
        Self { source, parameters, model, columns, work: 0, warnings }
    }

    pub(super) fn parameter(&self, name: &str, span: &Span) -> Result<usize> {
        self.parameters.find(name).ok_or_else(|| {
            let problem = self.source.at(span.clone(), format!("no parameter is named `{name}`"));
            let bare = name.trim_matches(|c: char| c.is_whitespace() || c == '[' || c == ']');
            if self.parameters.find(bare).is_some() {
                problem.help(format!("write `{bare}`, with no spaces or brackets added to it"))
            } else {
                self.parameters.suggest(problem, name)
            }
            .fail(Exit::Rules)
        })
    }

    /// `IsNegative(name)` or `IsPositive(name)`. Without a name it speaks of every input.
    pub(super) fn function(&mut self, negative: bool, name: &str) -> Result<Condition> {
        let (list, span) = (&self.parameters.list, self.source.span_of(name));
        let subjects: Vec<usize> = if name.trim().is_empty() {
            (0..list.len()).filter(|&parameter| !list[parameter].is_result()).collect()
        } else {
            vec![self.parameter(name, &span)?]
        };
        self.spend(subjects.iter().map(|&p| 64 + self.columns[p].bulk).sum(), &span)?;
        let any_negative = Condition::any(subjects.into_iter().map(|parameter| {
            let values = &list[parameter].values;
            Condition::one_of(parameter, (0..values.len()).filter(|&v| values[v].negative))
        }));
        Ok(if negative { any_negative } else { !any_negative })
    }

    pub(super) fn relation(
        &mut self,
        parameter: usize,
        relation: Relation,
        right: &Token<'s>,
    ) -> Result<Condition> {
        if let TokenKind::Name(name) = &right.kind {
            let other = self.parameter(name, &right.span)?;
            let reading = self.shared_reading(parameter, other, &right.span)?;
            return self.between(parameter, other, &right.span, &|left, right| {
                reading.relates(left, relation, right)
            });
        }
        if !relation.is_order() {
            let equal = self.among(parameter, &[right])?;
            return Ok(if relation == Relation::Equal { equal } else { !equal });
        }
        let (literal, reading) = self.literal(parameter, right)?;
        let column = &self.columns[parameter];
        let values = column.select(reading, relation, &literal);
        if reading == Reading::Numbers
            && column.may_be_versions()
            && values != column.select(Reading::Versions, relation, &literal)
        {
            let message = "this compares decimal numbers, so 3.10 is less than 3.9";
            let help = "if the values are versions, list the ones you mean with `IN { … }`";
            self.warnings.push(self.source.at(right.span.clone(), message).help(help));
        }
        Ok(self.selection(parameter, values, &right.span))
    }

    pub(super) fn among(&mut self, parameter: usize, members: &[&Token<'s>]) -> Result<Condition> {
        let mut values = Vec::new();
        for member in members {
            let (literal, reading) = self.literal(parameter, member)?;
            let mut equal = self.columns[parameter].select(reading, Relation::Equal, &literal);
            if equal.is_empty() {
                self.spend(self.columns[parameter].bulk, &member.span)?;
                equal = self.by_alias(parameter, reading, &literal);
            }
            if equal.is_empty() {
                self.not_a_value(parameter, member)?;
            }
            values.append(&mut equal);
        }
        Ok(Condition::one_of(parameter, values))
    }

    pub(super) fn like(&mut self, parameter: usize, pattern: &Token<'s>) -> Result<Condition> {
        let span = &pattern.span;
        let other = match &pattern.kind {
            TokenKind::Name(name) => Some(self.parameter(name, span)?),
            _ => None,
        };
        if let Some(numeric) =
            [parameter].into_iter().chain(other).find(|&p| !self.columns[p].has_text)
        {
            let message = format!("`LIKE` matches text, and {}", self.describe(numeric));
            return Err(self.refuse(span, message, "use `IN { … }`, `<` or `>` for numbers"));
        }
        if let Some(other) = other {
            self.spend(
                self.columns[parameter].bulk.saturating_mul(self.columns[other].bulk),
                span,
            )?;
            return self.between(parameter, other, span, &|text, pattern| {
                WildMatch::new(&pattern.key).matches(&text.key)
            });
        }
        let TokenKind::Text(text) = &pattern.kind else {
            return Err(self.refuse(span, "a pattern is text".into(), "put it in double quotes"));
        };
        self.spend(self.columns[parameter].bulk.saturating_mul(text.len() + 1), span)?;
        let matcher = WildMatch::new(&self.parameters.syntax.key(text));
        let operands = &self.columns[parameter].operands;
        let values = (0..operands.len()).filter(|&v| matcher.matches(&operands[v].key)).collect();
        Ok(self.selection(parameter, values, span))
    }

    /// A literal of the right type for `parameter`, and how the two are compared.
    fn literal<'t>(
        &mut self,
        parameter: usize,
        token: &'t Token<'s>,
    ) -> Result<(Operand<'t>, Reading)> {
        self.spend(
            self.columns[parameter].operands.len() * (1 + token.span.len() / 16),
            &token.span,
        )?;
        let (column, syntax) = (&self.columns[parameter], self.parameters.syntax);
        let written = &self.source.text[token.span.clone()];
        let (what, help) = match &token.kind {
            TokenKind::Text(text) if column.has_text => {
                return Ok((Operand::new(text, syntax), Reading::Text));
            }
            TokenKind::Number(number) if column.reading != Reading::Text => {
                return Ok((
                    Operand { key: written.into(), number: Some(*number) },
                    column.reading,
                ));
            }
            TokenKind::Text(_) => ("text", "write a number, without quotes"),
            _ => ("a number", "put it in double quotes"),
        };
        let message = format!("{written} is {what}, and {}", self.describe(parameter));
        Err(self.refuse(&token.span, message, help))
    }

    fn shared_reading(&self, left: usize, right: usize, span: &Span) -> Result<Reading> {
        let (a, b) = (&self.columns[left], &self.columns[right]);
        match (a.reading, b.reading) {
            (Reading::Text, _) | (_, Reading::Text) if a.has_text && b.has_text => {
                Ok(Reading::Text)
            }
            (Reading::Text, _) | (_, Reading::Text) => {
                let message = format!("{}, and {}", self.describe(left), self.describe(right));
                Err(self.refuse(span, message, "only parameters of one type can be compared"))
            }
            (Reading::Numbers, Reading::Numbers) => Ok(Reading::Numbers),
            _ => Ok(Reading::Versions),
        }
    }

    fn between(
        &mut self,
        left: usize,
        right: usize,
        span: &Span,
        relates: &dyn Fn(&Operand<'_>, &Operand<'_>) -> bool,
    ) -> Result<Condition> {
        if left == right {
            let message = "this compares a parameter with itself".to_owned();
            return Err(self.refuse(span, message, "name another parameter, or a value"));
        }
        let (bulk, count) = (self.columns[left].bulk, self.columns[right].operands.len());
        self.spend(bulk.saturating_mul(count), span)?;
        let (a, b) = (&self.columns[left].operands, &self.columns[right].operands);
        Condition::from_fn(self.model, &[left, right], |v: &[usize]| relates(&a[v[0]], &b[v[1]]))
            .map_err(|error| self.source.at(span.clone(), error.to_string()).fail(Exit::Rules))
    }

    fn by_alias(&self, parameter: usize, reading: Reading, literal: &Operand<'_>) -> Vec<usize> {
        let (values, syntax) = (&self.parameters.list[parameter].values, self.parameters.syntax);
        let is_it =
            |alias: &&str| reading.relates(&Operand::new(alias, syntax), Relation::Equal, literal);
        (0..values.len()).filter(|&value| values[value].names[1..].iter().any(is_it)).collect()
    }

    /// Refuses an evident typing slip. Any other stray value only gets a warning, since rules
    /// outlive the values that they name.
    fn not_a_value(&mut self, parameter: usize, literal: &Token<'s>) -> Result<()> {
        let span = &literal.span;
        self.spend(self.columns[parameter].bulk.saturating_mul(span.len()), span)?;
        let (written, syntax) = (&self.source.text[span.clone()], self.parameters.syntax);
        let parameter = &self.parameters.list[parameter];
        let names = || parameter.values.iter().flat_map(|value| value.names.iter().copied());
        let problem =
            self.source.at(span.clone(), format!("`{}` has no value {written}", parameter.name));
        let TokenKind::Text(text) = &literal.kind else {
            self.warnings.push(problem);
            return Ok(());
        };
        let bare = text.trim().trim_start_matches(syntax.negative_prefix);
        let unquoted = |name: &str| syntax.key(name.trim_matches('"')) == syntax.key(bare);
        if let Some(name) = names().find(|name| unquoted(name)) {
            let spelled = name.replace('\\', r"\\").replace('"', "\\\"");
            return Err(problem.help(format!("write \"{spelled}\"")).fail(Exit::Rules));
        }
        let meant = nearest(text, names());
        let problem = problem.suggest(meant, "no row matches it: correct it or remove it");
        if meant.is_some_and(|meant| is_slip(text, meant)) {
            return Err(problem.fail(Exit::Rules));
        }
        self.warnings.push(problem);
        Ok(())
    }

    fn selection(&mut self, parameter: usize, values: Vec<usize>, span: &Span) -> Condition {
        let of = &self.parameters.list[parameter];
        if values.is_empty() || values.len() == of.values.len() {
            let how_many = if values.is_empty() { "no" } else { "every" };
            let message = format!("this holds for {how_many} value of `{}`", of.name);
            self.warnings.push(self.source.at(span.clone(), message));
        }
        Condition::one_of(parameter, values)
    }

    /// `` `Size` holds numbers``.
    fn describe(&self, parameter: usize) -> String {
        let (of, column) = (&self.parameters.list[parameter], &self.columns[parameter]);
        let word = column.operands.iter().position(|operand| operand.number.is_none());
        match word.filter(|_| column.reading == Reading::Text) {
            Some(word) => {
                format!("`{}` holds text, such as `{}`", of.name, of.values[word].names[0])
            }
            None => format!("`{}` holds numbers", of.name),
        }
    }

    fn spend(&mut self, work: usize, span: &Span) -> Result<()> {
        self.work = self.work.saturating_add(work);
        if self.work > MAX_WORK {
            let message = format!("the rules pass the limit of {MAX_WORK} comparisons here");
            return Err(self.refuse(span, message, "use fewer terms, or fewer values"));
        }
        Ok(())
    }

    fn refuse(&self, span: &Span, message: String, help: &str) -> Failure {
        self.source.at(span.clone(), message).help(help).fail(Exit::Rules)
    }
}

/// One letter wrong in a word. `Win7` for `Win8` is another value, and so is a short code.
fn is_slip(written: &str, meant: &str) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    meant.chars().count() >= 5
        && digits(written) == digits(meant)
        && strsim::osa_distance(&written.to_lowercase(), &meant.to_lowercase()) == 1
}
