//! Tries a pattern on a listed value, or one value on another.
//!
//! Syntax does not tell `Limit::Off` the variant from `Limit::KB` the constant. So two paths are
//! taken for two variants, and the compiler is asked to check that.

use pairwise_core::suite::Answer;
use pairwise_core::Condition;
use syn::{Ident, Type};

use super::names::Subjects;
use super::questions::{Equality, Question};
use super::subject::Subject;
use crate::suite::{Origin, Suite};
use crate::syntax::{name_of, pair_up, types, PunctuatedExt};
use crate::values::{may_repeat, Constant, Contents, Form, Named};

/// What a rule was read by, and the compiler must confirm.
pub(crate) enum Assumption {
    /// That `value` is a variant or a struct, or a constant that is not made as `other` is.
    Variant {
        value: Named,
        /// `None` when the two have one path.
        other: Option<Named>,
        /// Their type, if the argument's type shows it.
        ty: Option<Box<Type>>,
    },
    /// That this name in a pattern is a variable, and no constant.
    Variable(Ident),
}

impl Assumption {
    /// Whether only a name that hides one of the prelude could make it wrong.
    pub(super) fn is_of_prelude(&self) -> bool {
        matches!(self, Assumption::Variant { value, .. } if value.prelude_type().is_some())
    }
}

pub(super) struct Matcher<'a> {
    pub(super) suite: &'a Suite<'a>,
    pub(super) subjects: Subjects<'a>,
    pub(super) assumptions: Vec<Assumption>,
    pub(super) questions: Vec<Question>,
    /// Whether the rule that is being read names a value that `#[cfg]` removed.
    pub(super) is_partial: bool,
}

impl Matcher<'_> {
    /// The rows in which `subject` is the value that its `entries` spell.
    pub(super) fn equal_to(&mut self, subject: &Subject, entries: Vec<usize>) -> Condition {
        // Where the values decide the type, each may have another.
        let ty = subject.ty.filter(|ty| subject.is_field || self.suite.spelled(ty).is_some());
        let entry = entries.first().filter(|&&entry| {
            ty.is_some_and(|ty| may_repeat(subject.values, ty)) && self.may_evaluate(subject, entry)
        });
        let equal = entry.map(|&entry| {
            let is_same = |it: &Equality| (it.list, it.entry) == (subject.list, entry);
            let known =
                self.questions.iter().position(|it| it.equality.as_ref().is_some_and(is_same));
            let index = known.unwrap_or_else(|| {
                self.questions.push(Question::equality(self.suite, subject, entry));
                self.questions.len() - 1
            });
            self.answers(index, Answer::Yes)
        });
        Condition::any([self.one_of(subject, entries), equal.unwrap_or(Condition::constant(false))])
    }

    /// Whether a row that has another value may evaluate this entry. A rule often keeps rows from
    /// a call because of what it does, so only a run-time suite, whose rules are Rust, makes one.
    fn may_evaluate(&self, subject: &Subject, entry: usize) -> bool {
        let value = &subject.values[entry];
        match self.suite.is_runtime() {
            true => !value.may_leave(),
            false => value.form.constant().is_some() || subject.calls_nothing(&value.expr),
        }
    }

    pub(super) fn one_of(&mut self, subject: &Subject, values: Vec<usize>) -> Condition {
        self.is_partial |= values.is_empty();
        Condition::one_of(subject.parameter, values)
    }

    /// The rows in which a question has this answer.
    pub(super) fn answers(&self, question: usize, answer: Answer) -> Condition {
        Condition::is(self.suite.parameters.len() + question, answer as usize)
    }

    /// Whether `value`, of type `ty`, matches `pattern`. `None` when syntax does not tell.
    pub(super) fn matches(
        &mut self,
        subject: &Subject,
        pattern: &Form,
        value: &Form,
        ty: Option<&Type>,
    ) -> Option<bool> {
        match (pattern, value) {
            (Form::Any, _) => Some(true),
            (Form::Alternatives(patterns), _) => {
                let mut matched = Some(false);
                for pattern in patterns {
                    match self.matches(subject, pattern, value, ty) {
                        Some(true) => return Some(true),
                        Some(false) => {}
                        None => matched = None,
                    }
                }
                matched
            }
            (Form::Reference(pattern), _) => self.matches(subject, pattern, value, ty),
            (_, Form::Reference(value)) => {
                self.matches(subject, pattern, value, ty.and_then(types::referent))
            }
            (Form::Constant(a), Form::Constant(b)) => {
                a.is_comparable_with(b).then(|| a.compare(b).is_some_and(|order| order.is_eq()))
            }
            (Form::Range(start, end, is_closed), Form::Constant(value)) => {
                let order = |bound: &Constant| value.compare(bound);
                let from_start =
                    start.as_ref().map_or(Some(true), |it| Some(order(it)?.is_ge()))?;
                let is_inside = |it| Some(order(it)?.is_lt() || *is_closed && order(it)?.is_eq());
                Some(end.as_ref().map_or(Some(true), is_inside)? && from_start)
            }
            (Form::Tuple(patterns), Form::Tuple(values)) => {
                let types = match ty.map(types::ungrouped) {
                    Some(Type::Tuple(it)) => it.elems.elements(),
                    _ => Vec::new(),
                };
                self.all_match(subject, patterns, values, &types)
            }
            (Form::Array(patterns), Form::Array(values)) => {
                self.all_match(subject, patterns, values, &[])
            }
            (Form::Named(pattern), Form::Named(value)) => self.named(subject, pattern, value, ty),
            _ => None,
        }
    }

    fn all_match(
        &mut self,
        subject: &Subject,
        patterns: &[Form],
        values: &[Form],
        types: &[&Type],
    ) -> Option<bool> {
        let rest = patterns.iter().position(|pattern| matches!(pattern, Form::Rest));
        let Some(pairs) = pair_up(patterns.len(), rest, values.len()) else { return Some(false) };
        for (pattern, value) in pairs {
            if !self.matches(
                subject,
                &patterns[pattern],
                &values[value],
                types.get(value).copied(),
            )? {
                return Some(false);
            }
        }
        Some(true)
    }

    fn named(
        &mut self,
        subject: &Subject,
        pattern: &Named,
        value: &Named,
        ty: Option<&Type>,
    ) -> Option<bool> {
        let is_same = subject.is_same_path(pattern, value);
        // Any `None` may be the user's own. But a field's is written where the suite cannot check it.
        let is_listed = matches!(subject.origin, None | Some(Origin::Listed)) && !subject.is_field;
        if is_listed || !subject.is_variant(value) || !subject.is_variant(pattern) {
            // Two paths with one end may lead to one variant, and a bare call is no variant at all.
            let is_bare_call = matches!(&value.contents, Contents::Positional(it) if it.is_empty());
            let is_namesake = !is_same && pattern.name() == value.name();
            if is_bare_call || is_namesake || self.is_local(value) || self.is_local(pattern) {
                return None;
            }
            // The type of a field may not be in scope here.
            self.assume(value, (!is_same).then_some(pattern), ty.filter(|_| !subject.is_field));
        }
        match (&pattern.contents, &value.contents) {
            _ if !is_same => Some(false),
            (Contents::None, Contents::None) => Some(true),
            (Contents::ByName(patterns, true), _) if patterns.is_empty() => Some(true),
            (Contents::Positional(patterns), Contents::Positional(values)) => self.all_match(
                subject,
                patterns,
                values,
                ty.and_then(types::inside_option).as_slice(),
            ),
            (Contents::ByName(patterns, _), Contents::ByName(values, _)) => {
                for (name, pattern) in patterns {
                    let (_, value) = values.iter().find(|(other, _)| other == name)?;
                    if !self.matches(subject, pattern, value, None)? {
                        return Some(false);
                    }
                }
                Some(true)
            }
            _ => None,
        }
    }

    /// Whether `path` starts at an argument or a generic parameter, which no constant can use.
    fn is_local(&self, path: &Named) -> bool {
        let (function, first) = (self.suite.function, &path.path.segments[0].ident);
        self.subjects.named(first).is_some()
            || function.generic(first).is_some()
            || function
                .arguments
                .iter()
                .any(|it| matches!(name_of(it), Some(it) if it.ident == *first))
    }

    fn assume(&mut self, value: &Named, other: Option<&Named>, ty: Option<&Type>) {
        let is_known = |known: &Assumption| {
            matches!(known, Assumption::Variant { value: a, other: b, .. } if a.segments == value.segments
                && b.as_ref().map(|it| &it.segments) == other.map(|it| &it.segments))
        };
        if !self.assumptions.iter().any(is_known) {
            let ty = ty.filter(|ty| !self.suite.is_generic(ty) && types::referent(ty).is_none());
            let (value, other, ty) = (value.clone(), other.cloned(), ty.cloned().map(Box::new));
            self.assumptions.push(Assumption::Variant { value, other, ty });
        }
    }
}
