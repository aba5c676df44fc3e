//! The parts of a run-time suite's rules that the macro leaves to the run, and what each depends on.
//!
//! A rule is split at its `&&`, `||`, `!` and `if`. A part that the macro can read means what it does
//! in any suite, and so needs no `PartialEq`. Any other is a *question*, which is compiled as it stands.
//!
//! `n == HALF` is true of the entry `HALF`, and of any other that equals it. Where the macro cannot
//! see that none does, that is a question too, in any suite. A case answers it if the plan could not.

use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_core::suite::Answer;
use pairwise_core::{Condition, Shape};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{BinOp, Expr, Stmt, UnOp};

use super::names::{Place, Subjects};
use super::subject::Subject;
use crate::suite::{Input, Origin, Source, Suite};
use crate::syntax::tokens::{self, is_continuation, is_punct, ungrouped};
use crate::syntax::{bound_names, text};

pub(crate) struct Question {
    pub(crate) code: TokenStream,
    /// Those that can change its answer.
    pub(crate) parameters: Vec<usize>,
    /// Whether each argument must be made for it.
    pub(crate) inputs: Vec<bool>,
    /// Whether it needs the types and constants of a copy of the body.
    pub(crate) is_generic: bool,
    /// Whether it names nothing but whole arguments that have a `#[values]`.
    pub(super) is_about_lists: bool,
    /// Set if it asks this, and has no `code`.
    pub(crate) equality: Option<Equality>,
}

/// That the row's value from a [list](Suite::list_of) equals an entry of that list.
pub(crate) struct Equality {
    pub(crate) list: usize,
    pub(crate) entry: usize,
    /// The parameter that chooses from the list.
    pub(super) parameter: usize,
    pub(crate) text: String,
}

/// Whether `expr` only joins other conditions, of which none binds a name for another.
pub(super) fn is_connective(expr: &Expr) -> bool {
    use BinOp::{And, BitAnd, BitOr, BitXor, Or};
    let is_one = |block: &syn::Block| matches!(block.stmts[..], [Stmt::Expr(_, None)]);
    match ungrouped(expr) {
        Expr::Binary(it) => matches!(it.op, And(_) | Or(_) | BitAnd(_) | BitOr(_) | BitXor(_)),
        Expr::Unary(it) => matches!(it.op, UnOp::Not(_)),
        Expr::If(it) => is_one(&it.then_branch) && !tokens::has_word(&it.cond, "let"),
        Expr::Block(it) => is_one(&it.block),
        _ => false,
    }
}

impl Question {
    fn empty(suite: &Suite) -> Self {
        Question {
            code: TokenStream::new(),
            parameters: Vec::new(),
            inputs: vec![false; suite.inputs.len()],
            is_generic: false,
            is_about_lists: true,
            equality: None,
        }
    }

    /// Whether `subject` equals its `entry`.
    pub(super) fn equality(suite: &Suite, subject: &Subject, entry: usize) -> Self {
        let text = format!("`{}` equals `{}`", subject.name, subject.values[entry].text);
        let equality =
            Some(Equality { list: subject.list, entry, parameter: subject.parameter, text });
        let mut question = Question { equality, ..Question::empty(suite) };
        question.add_place(suite, Place::One(subject));
        let mut inner = &suite.parameters[subject.parameter];
        question.is_generic = inner.is_generic();
        while let Some(within) = &inner.within {
            question.parameters.push(within.parent.0);
            inner = &suite.parameters[within.parent.0];
        }
        question.add_what_values_use(suite, Vec::new());
        question
    }

    pub(super) fn new(suite: &Suite, subjects: &Subjects, expr: &Expr) -> Self {
        let mut question = Question { code: expr.to_token_stream(), ..Question::empty(suite) };
        let mut names = Vec::new();
        tokens::any(expr, &mut |trees, index| {
            match &trees[index] {
                TokenTree::Ident(word) if !is_continuation(trees, index) => {
                    match subjects.named(word) {
                        Some(place) => question
                            .add_place(suite, innermost(subjects, place, &trees[index + 1..])),
                        None => names.push(word.to_string()),
                    }
                }
                TokenTree::Literal(text) => names.append(&mut tokens::used_names(text)),
                _ => {}
            }
            false
        });
        question.is_generic = suite.names_generic(expr);
        question.add_what_values_use(suite, names);
        question
    }

    fn add_place(&mut self, suite: &Suite, place: Place) {
        let first = place.parameters().start;
        self.is_about_lists &= matches!(place, Place::One(it)
            if !it.is_field && matches!(it.origin, None | Some(Origin::Listed | Origin::Const)));
        self.parameters.push_all(place.parameters());
        for (is_made, input) in self.inputs.iter_mut().zip(&suite.inputs) {
            let is_cell = matches!(input.source, Source::TableCell { .. });
            *is_made |= if is_cell {
                matches!(place, Place::One(it) if it.name == input.name)
            } else {
                parameters_of(input).contains(&first)
            };
        }
    }

    /// Adds the arguments whose patterns make one of `names`, and whatever earlier arguments and
    /// fields the values are made from.
    fn add_what_values_use(&mut self, suite: &Suite, mut names: Vec<String>) {
        for (index, input) in suite.inputs.iter().enumerate().rev() {
            let makes = |name: &&syn::PatIdent| tokens::is_among(&name.ident, &names);
            if bound_names(&input.argument.pat).iter().any(makes)
                && !parameters_of(input).is_empty()
            {
                self.inputs[index] = true;
                self.parameters.push_all(parameters_of(input));
            }
            if !self.inputs[index] {
                continue;
            }
            self.is_generic |= suite.is_generic(&input.argument.ty);
            for value in suite.values_of(input).map_or(&[][..], |it| it.1) {
                self.is_generic |= suite.names_generic(&value.expr);
                if value.form.constant().is_none() {
                    names.append(&mut tokens::used_names(&value.expr));
                }
            }
            let mut fields = Vec::new();
            for index in parameters_of(input).rev() {
                let parameter = &suite.parameters[index];
                let is_used = |field: &str| fields.iter().any(|used| used == field);
                if self.parameters.contains(&index) || parameter.name.split(['.', '[']).any(is_used)
                {
                    self.parameters.push(index);
                    let is_listed = matches!(parameter.origin, Origin::Listed);
                    for value in parameter.values.present.iter().filter(|_| is_listed) {
                        fields.append(&mut tokens::used_names(&value.expr));
                    }
                }
            }
        }
    }
}

fn parameters_of(input: &Input) -> std::ops::Range<usize> {
    match &input.source {
        Source::Parameter(parameter)
        | Source::Items(parameter)
        | Source::TableCell { parameter, .. } => *parameter..parameter + 1,
        Source::Shape(shape) => shape.first..shape.first + shape.width,
        Source::Context | Source::Supplied => 0..0,
    }
}

/// Follows the fields and indices that `rest` starts with, so that `config.width` costs only its own values.
fn innermost<'a>(subjects: &Subjects<'a>, place: Place<'a>, rest: &[TokenTree]) -> Place<'a> {
    let is_in = |index, delimiter| matches!(rest.get(index), Some(TokenTree::Group(it)) if it.delimiter() == delimiter);
    let (name, length) = match rest {
        [TokenTree::Group(index), ..] if is_in(0, Delimiter::Bracket) => (text(&index.stream()), 1),
        [dot, field, ..]
            if is_punct(Some(dot), '.')
                && !is_in(2, Delimiter::Parenthesis)
                && !tokens::is_separator(rest, 2) =>
        {
            (field.to_string(), 2)
        }
        _ => return place,
    };
    let Place::Several(shape) = place else { return place };
    let field = shape.only_record().and_then(|record| record.field(&name));
    field.map_or(place, |field| innermost(subjects, subjects.place_of(field), &rest[length..]))
}

/// `condition` with each test of a question replaced by what `settle` says, which is told whether
/// a no passes that test. The questions are the parameters from `first` on.
pub(crate) fn settled(condition: &Condition, first: usize, settle: fn(bool) -> bool) -> Condition {
    let all = |parts: &[Condition]| parts.iter().map_to_vec(|part| settled(part, first, settle));
    match condition.shape() {
        Shape::OneOf { parameter, .. } if parameter < first => condition.clone(),
        Shape::OneOf { words, negated, .. } => {
            Condition::constant(settle(Answer::No.passes(words, negated)))
        }
        Shape::All(parts) => Condition::all(all(parts)),
        Shape::Any(parts) => Condition::any(all(parts)),
    }
}

pub(crate) fn has_questions(condition: &Condition, first: usize) -> bool {
    settled(condition, first, |_| true) != *condition
}
