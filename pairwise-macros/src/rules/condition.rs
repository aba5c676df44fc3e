//! Evaluates the Rust syntax of a rule into a condition on value indices.

use std::cmp::Ordering;

use pairwise_core::{Condition, Model};

use super::arithmetic::Term;
use super::pattern;
use super::subject::{Subject, Subjects};
use crate::error::{error, Result};
use crate::suite::{Origin, Parameter, Value};
use crate::syntax::{
    any_token, find_outside, peel, position_of, split, Grammar, Kind, Literal, Token,
};

/// Far beyond what anyone writes, and short of what the stack and the core can take.
const MAX_NESTING: usize = 64;

/// A comparison whose arithmetic has no result for some values.
pub(crate) struct Hazard {
    pub(crate) at: Vec<Token>,
    /// The rows in which Rust would reach it with those values.
    pub(crate) rows: Condition,
}

pub(super) struct Reader<'a> {
    subjects: &'a Subjects<'a>,
    model: &'a Model,
    /// What holds when evaluation gets to the current part, given that `&&` and `||` stop early.
    guards: Vec<Condition>,
    depth: usize,
    pub(super) hazards: Vec<Hazard>,
    pub(super) names_removed: bool,
}

/// The condition, as source text, that holds for `value` alone.
pub(crate) fn picking(parameter: &Parameter, value: &Value) -> String {
    let name = &parameter.name;
    let is_bool = |value: &Value| matches!(value.literal, Some(Literal::Bool(_)));
    // Anything that could run into the `&&` of a longer condition.
    let loose = ["&&", "||", "|", "==", "!=", "..", "..=", "<", "="];
    let is_loose =
        !matches!(parameter.origin, Origin::Type) && position_of(&value.tokens, &loose).is_some();
    match value.literal {
        Some(Literal::Bool(truth)) if parameter.values.present.iter().all(is_bool) => {
            format!("{}{name}", if truth { "" } else { "!" })
        }
        _ if is_loose => format!("{name} == ({})", value.text),
        _ => format!("{name} == {}", value.text),
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(subjects: &'a Subjects<'a>, model: &'a Model) -> Self {
        Reader {
            subjects,
            model,
            guards: Vec::new(),
            depth: 0,
            hazards: Vec::new(),
            names_removed: false,
        }
    }

    /// `around` is what to underline if `tokens` are empty.
    pub(super) fn condition(&mut self, tokens: &[Token], around: &[Token]) -> Result<Condition> {
        if self.depth == MAX_NESTING {
            let message =
                format!("a rule may nest {MAX_NESTING} levels deep: split it into several");
            return Err(error(around, &message));
        }
        if tokens.is_empty() {
            return Err(error(around, "a condition is missing here, such as `a == 1`"));
        }
        let outer_guards = self.guards.len();
        self.depth += 1;
        let condition = self.compound(peel(tokens));
        self.depth -= 1;
        self.guards.truncate(outer_guards);
        condition
    }

    fn compound(&mut self, tokens: &[Token]) -> Result<Condition> {
        if tokens[0].is("if") {
            return self.branches(tokens);
        }
        for operator in ["||", "&&"] {
            let parts = split(tokens, operator, Grammar::Expression);
            if parts.len() < 2 {
                continue;
            }
            let mut conditions = Vec::new();
            for part in parts {
                let condition = self.condition(part, tokens)?;
                self.guards.push(if operator == "&&" {
                    condition.clone()
                } else {
                    !condition.clone()
                });
                conditions.push(condition);
            }
            return Ok(if operator == "&&" {
                Condition::all(conditions)
            } else {
                Condition::any(conditions)
            });
        }
        if let Some(operator) = comparison_operator(tokens) {
            return self.comparison(tokens, operator);
        }
        match tokens {
            [not, operand @ ..] if not.is("!") => Ok(!self.condition(operand, tokens)?),
            [block] if block.is("{") => self.condition(&block.inner, tokens),
            [.., name, bang, arguments] if name.is("matches") && bang.is("!") => {
                self.matches(arguments)
            }
            [word] if word.is_any(&["true", "false"]) => Ok(Condition::constant(word.is("true"))),
            [name] if name.kind == Kind::Word => truth(self.subjects.get(name)?, tokens),
            [_, equals, ..] if equals.is("=") => Err(error(equals.alone(), "compare with `==`")),
            _ => Err(error(
                tokens,
                "a rule is evaluated while compiling, so it cannot run this: \
                 use `==`, `!=`, `<`, `&&`, `||`, `!` and `matches!` on the listed values",
            )),
        }
    }

    /// `if a { b }`, `if a { b } else { c }`, or a chain of them.
    fn branches(&mut self, tokens: &[Token]) -> Result<Condition> {
        let end = position_of(tokens, &["else"]).unwrap_or(tokens.len());
        let (test, block) = match &tokens[..end] {
            [_, test @ .., block] if block.is("{") => (test, block),
            _ => return Err(error(tokens, "write this as `if a { b } else { c }`")),
        };
        let test = self.condition(test, tokens)?;
        self.guards.push(test.clone());
        let then = test.clone().implies(self.condition(block.alone(), tokens)?);
        if end == tokens.len() {
            return Ok(then);
        }
        if tokens.get(end + 1).is_some_and(|next| next.is("{")) && end + 2 < tokens.len() {
            return Err(error(tokens, "put the `if` in parentheses, to show where it ends"));
        }
        self.guards.pop();
        self.guards.push(!test.clone());
        let otherwise = self.condition(&tokens[end + 1..], tokens)?;
        Ok(Condition::all(vec![then, Condition::any(vec![test, otherwise])]))
    }

    fn matches(&mut self, arguments: &Token) -> Result<Condition> {
        let usage = || error(arguments.alone(), "write this as `matches!(argument, A | B)`");
        let [scrutinee, rest] = split(&arguments.inner, ",", Grammar::Expression)[..] else {
            return Err(usage());
        };
        let guard = position_of(rest, &["if"]);
        let pattern = &rest[..guard.unwrap_or(rest.len())];
        if scrutinee.is_empty() || pattern.is_empty() {
            return Err(usage());
        }
        let matched =
            pattern::condition(self.subjects, scrutinee, pattern, &mut self.names_removed)?;
        let Some(guard) = guard else { return Ok(matched) };
        self.guards.push(matched.clone());
        Ok(Condition::all(vec![matched, self.condition(&rest[guard + 1..], rest)?]))
    }

    fn comparison(&mut self, tokens: &[Token], operator: usize) -> Result<Condition> {
        let (left, right) = (&tokens[..operator], &tokens[operator + 1..]);
        let operator = tokens[operator].text.as_str();
        if left.is_empty() || right.is_empty() {
            return Err(error(tokens, &format!("`{operator}` needs something on each side")));
        }
        let equality = match operator {
            "==" | "!=" => self.equality(left, right, tokens)?,
            _ => None,
        };
        match equality {
            Some(equal) => Ok(if operator == "==" { equal } else { !equal }),
            None => self.computed(left, operator, right, tokens),
        }
    }

    /// Equality that needs no literals: with a listed value, between conditions, or between variants.
    fn equality(
        &mut self,
        left: &[Token],
        right: &[Token],
        whole: &[Token],
    ) -> Result<Option<Condition>> {
        let (first, second) = (self.subjects.find(left), self.subjects.find(right));
        let sides = [(first, right), (second, left)];
        for (subject, other) in sides {
            if let Some((subject, values)) = subject.and_then(|s| Some((s, s.lookup(other)?))) {
                self.names_removed |= values.is_empty();
                return Ok(Some(Condition::one_of(subject.parameter, values)));
            }
        }
        let names_arguments =
            |side: &[Token]| any_token(side, &|token| self.subjects.find(token.alone()).is_some());
        for (subject, other) in sides {
            let Some(subject) = subject.filter(|_| !names_arguments(other)) else { continue };
            // `2 + 3` may still be a listed `5`.
            let constant =
                Term::parse(other, self.subjects, "").ok().and_then(|term| term.value(&[]));
            let values = constant.and_then(|constant| subject.equal_to(&constant));
            let values = values.ok_or_else(|| subject.not_listed(other))?;
            return Ok(Some(Condition::one_of(subject.parameter, values)));
        }
        if is_logical(left) || is_logical(right) {
            let (left, right) = (self.condition(left, whole)?, self.condition(right, whole)?);
            return Ok(Some(Condition::all(vec![
                left.clone().implies(right.clone()),
                right.implies(left),
            ])));
        }
        let (Some(first), Some(second)) = (first, second) else { return Ok(None) };
        let (Some((a, a_keys)), Some((b, b_keys))) = (first.variants(), second.variants()) else {
            return Ok(None);
        };
        if a != b {
            let message = format!(
                "`{}` and `{}` are not of one enum: compare each with a value",
                first.name, second.name
            );
            return Err(error(whole, &message));
        }
        let mut pairs = Vec::new();
        for (value, key) in a_keys.iter().enumerate() {
            let equal: Vec<usize> =
                (0..b_keys.len()).filter(|&other| b_keys[other] == *key).collect();
            let both = vec![
                Condition::is(first.parameter, value),
                Condition::one_of(second.parameter, equal),
            ];
            pairs.push(Condition::all(both));
        }
        Ok(Some(Condition::any(pairs)))
    }

    /// A comparison that is worked out for each combination of the values that it mentions.
    fn computed(
        &mut self,
        left: &[Token],
        operator: &str,
        right: &[Token],
        whole: &[Token],
    ) -> Result<Condition> {
        let purpose =
            if matches!(operator, "==" | "!=") { "comparing arguments" } else { "ordering" };
        let left = Term::parse(left, self.subjects, purpose)?;
        let right = Term::parse(right, self.subjects, purpose)?;
        if !left.is_comparable_with(&right) {
            return Err(error(
                whole,
                "the two sides are of different types: compare like with like",
            ));
        }
        let mut parameters = Vec::new();
        left.parameters(&mut parameters);
        right.parameters(&mut parameters);
        parameters.sort_unstable();
        parameters.dedup();
        let tabulate = |accepts: &dyn Fn(Option<Ordering>) -> bool| {
            let holds = |values: &[usize]| {
                let chosen: Vec<(usize, usize)> =
                    parameters.iter().copied().zip(values.iter().copied()).collect();
                accepts(
                    left.value(&chosen).zip(right.value(&chosen)).and_then(|(a, b)| a.compare(&b)),
                )
            };
            Condition::from_fn(self.model, &parameters, holds).map_err(|_| {
                error(
                    whole,
                    "this comparison spans too many combinations of values: split it into several",
                )
            })
        };
        if left.may_fail() || right.may_fail() {
            let mut reached = self.guards.clone();
            reached.push(tabulate(&|order| order.is_none())?);
            self.hazards.push(Hazard { at: whole.to_vec(), rows: Condition::all(reached) });
        }
        let test = match operator {
            "==" => Ordering::is_eq,
            "!=" => Ordering::is_ne,
            "<" => Ordering::is_lt,
            "<=" => Ordering::is_le,
            ">" => Ordering::is_gt,
            _ => Ordering::is_ge,
        };
        tabulate(&|order| order.is_some_and(test))
    }
}

/// A bare argument, which must be a `bool`.
fn truth(subject: &Subject, at: &[Token]) -> Result<Condition> {
    let mut true_values = Vec::new();
    for (index, value) in subject.values.iter().enumerate() {
        match value.literal {
            Some(Literal::Bool(true)) => true_values.push(index),
            Some(Literal::Bool(false)) => {}
            _ => {
                let (name, example) = (subject.name, &value.text);
                let message = format!("`{name}` is not just `true` or `false`: compare it, as in `{name} == {example}`");
                return Err(error(at, &message));
            }
        }
    }
    Ok(Condition::one_of(subject.parameter, true_values))
}

/// Whether one side of `==` is a condition itself, as in `(size > 1) == large`.
fn is_logical(side: &[Token]) -> bool {
    let side = peel(side);
    comparison_operator(side).is_some() || position_of(side, &["!", "&&", "||", "if"]).is_some()
}

/// Equality first, since the listed value beside it may hold anything, such as `1 << 30`.
fn comparison_operator(tokens: &[Token]) -> Option<usize> {
    find_outside(tokens, &["==", "!="], Grammar::Expression).or_else(|| {
        let is_shift = |index: usize| {
            tokens[index].joint
                && tokens.get(index + 1).is_some_and(|next| next.is(&tokens[index].text))
        };
        (0..tokens.len()).find(|&index| {
            tokens[index].is_any(&["<", "<=", ">", ">="])
                && !is_shift(index)
                && !(index > 0 && is_shift(index - 1))
        })
    })
}
