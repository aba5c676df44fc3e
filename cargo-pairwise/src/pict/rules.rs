//! The grammar of rules. What each term means is in `terms`.

mod terms;

use pairwise_core::{Condition, Model};

use self::terms::Terms;
use super::Parameters;
use super::tokens::{Token, TokenKind};
use crate::problem::{Exit, Failure, Result, Warnings};
use crate::source::{Source, Span};

/// Levels of parentheses. Each takes at most three of the core's levels.
const MAX_DEPTH: usize = 64;

/// One condition for each rule, and where it is written.
pub(super) fn parse<'s>(
    source: &'s Source,
    parameters: &Parameters<'s>,
    model: &Model,
    tokens: &[Token<'s>],
    warnings: &mut Warnings,
) -> Result<(Vec<Condition>, Vec<Span>)> {
    let (mut rules, mut spans) = (Vec::new(), Vec::new());
    if tokens.is_empty() {
        return Ok((rules, spans));
    }
    let terms = Terms::new(source, parameters, model, warnings);
    let mut parser = PictParser { source, tokens, next: 0, depth: 0, terms };
    while let Some(first) = tokens.get(parser.next) {
        rules.push(parser.rule()?);
        spans.push(first.span.start..tokens[parser.next - 1].span.end);
    }
    Ok((rules, spans))
}

struct PictParser<'a, 's> {
    source: &'s Source,
    tokens: &'a [Token<'s>],
    next: usize,
    depth: usize,
    terms: Terms<'a, 's>,
}

impl<'a, 's> PictParser<'a, 's> {
    fn rule(&mut self) -> Result<Condition> {
        let rule = if self.accept(&TokenKind::If) {
            let condition = self.disjunction()?;
            self.expect(&TokenKind::Then, "`THEN`")?;
            let consequence = self.disjunction()?;
            if self.accept(&TokenKind::Else) {
                let otherwise = Condition::any([condition.clone(), self.disjunction()?]);
                Condition::all([condition.implies(consequence), otherwise])
            } else {
                condition.implies(consequence)
            }
        } else {
            self.disjunction()?
        };
        self.expect(&TokenKind::Mark(';'), "`;` to end the rule")?;
        Ok(rule)
    }

    fn disjunction(&mut self) -> Result<Condition> {
        self.chain(&TokenKind::Or, Self::conjunction, Condition::any)
    }

    fn conjunction(&mut self) -> Result<Condition> {
        self.chain(&TokenKind::And, Self::factor, Condition::all)
    }

    fn chain(
        &mut self,
        link: &TokenKind<'s>,
        part: fn(&mut Self) -> Result<Condition>,
        join: fn(Vec<Condition>) -> Condition,
    ) -> Result<Condition> {
        let first = part(self)?;
        if !self.accept(link) {
            return Ok(first);
        }
        let mut parts = vec![first, part(self)?];
        while self.accept(link) {
            parts.push(part(self)?);
        }
        Ok(join(parts))
    }

    fn factor(&mut self) -> Result<Condition> {
        let mut negated = false;
        while self.accept(&TokenKind::Not) {
            negated = !negated;
        }
        let is_start = |kind: &TokenKind<'_>| {
            matches!(kind, TokenKind::Mark('(') | TokenKind::Name(_) | TokenKind::Function { .. })
        };
        let first = self.take(is_start, "a condition, such as `[OS] = \"linux\"`")?;
        let condition = match &first.kind {
            TokenKind::Name(name) => {
                let parameter = self.terms.parameter(name, &first.span)?;
                negated ^= self.peek(1, |kind| matches!(kind, TokenKind::In | TokenKind::Like))
                    && self.accept(&TokenKind::Not);
                self.comparison(parameter)?
            }
            TokenKind::Function { negative, name } => self.terms.function(*negative, name)?,
            _ => self.parenthesised(first)?,
        };
        Ok(if negated { !condition } else { condition })
    }

    fn parenthesised(&mut self, open: &Token<'s>) -> Result<Condition> {
        if self.depth == MAX_DEPTH {
            let message = format!("parentheses may nest at most {MAX_DEPTH} deep");
            let problem = self.source.at(open.span.clone(), message);
            return Err(problem.help("split the rule into several").fail(Exit::Rules));
        }
        self.depth += 1;
        let inner = self.disjunction()?;
        self.depth -= 1;
        self.expect(&TokenKind::Mark(')'), "`)`")?;
        Ok(inner)
    }

    /// What follows `[Name]`.
    fn comparison(&mut self, parameter: usize) -> Result<Condition> {
        let is_literal =
            |kind: &TokenKind<'_>| matches!(kind, TokenKind::Text(_) | TokenKind::Number(_));
        let is_operand =
            |kind: &TokenKind<'_>| is_literal(kind) || matches!(kind, TokenKind::Name(_));
        let is_operator = |kind: &TokenKind<'_>| {
            matches!(kind, TokenKind::Relation(_) | TokenKind::In | TokenKind::Like)
        };
        match self.take(is_operator, "`=`, `<>`, `<`, `<=`, `>`, `>=`, `IN` or `LIKE`")?.kind {
            TokenKind::Relation(relation) => {
                let right = self.take(is_operand, "a number, \"text\" or a [parameter]")?;
                self.terms.relation(parameter, relation, right)
            }
            TokenKind::Like => {
                let pattern = self.take(is_operand, "a \"pattern\"")?;
                self.terms.like(parameter, pattern)
            }
            _ => {
                self.expect(&TokenKind::Mark('{'), "`{`")?;
                let mut members = vec![self.take(is_literal, "a number or \"text\"")?];
                while self.accept(&TokenKind::Mark(',')) {
                    members.push(self.take(is_literal, "a number or \"text\"")?);
                }
                self.expect(&TokenKind::Mark('}'), "`,` or `}`")?;
                self.terms.among(parameter, &members)
            }
        }
    }

    fn peek(&self, ahead: usize, wanted: impl Fn(&TokenKind<'s>) -> bool) -> bool {
        self.tokens.get(self.next + ahead).is_some_and(|token| wanted(&token.kind))
    }

    fn accept(&mut self, kind: &TokenKind<'s>) -> bool {
        let found = self.peek(0, |next| next == kind);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, kind: &TokenKind<'s>, what: &str) -> Result<()> {
        self.take(|next| next == kind, what).map(drop)
    }

    fn take(
        &mut self,
        wanted: impl Fn(&TokenKind<'s>) -> bool,
        what: &str,
    ) -> Result<&'a Token<'s>> {
        if !self.peek(0, wanted) {
            return Err(self.expected(what));
        }
        self.next += 1;
        Ok(&self.tokens[self.next - 1])
    }

    fn expected(&self, what: &str) -> Failure {
        let previous_end = self.next.checked_sub(1).map(|previous| self.tokens[previous].span.end);
        let line_of = |offset| self.source.line_of(offset);
        let found = self.tokens.get(self.next).map(|token| token.span.clone());
        // What is missing at the end of a line belongs there, not on the next rule's line.
        let found =
            found.filter(|span| previous_end.is_none_or(|end| line_of(end) == line_of(span.start)));
        let problem = match found {
            Some(span) => {
                let message =
                    format!("expected {what}, found `{}`", &self.source.text[span.clone()]);
                self.source.at(span, message)
            }
            None => {
                let end = previous_end.unwrap_or_default();
                self.source.at(end..end, format!("expected {what}"))
            }
        };
        let forms = "a rule is `IF a THEN b;`, `IF a THEN b ELSE c;` or `a;`, with AND, OR and NOT";
        problem.help(forms).fail(Exit::Rules)
    }
}
