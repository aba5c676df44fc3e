//! Evaluates the syntax of a rule into a condition on value indices.

use pairwise_core::collect::VecExt;
use pairwise_core::suite::Answer;
use pairwise_core::{Condition, Model};
use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::parse::ParseStream;
use syn::{BinOp, Block, Expr, ExprBinary, ExprIf, Macro, Pat, Stmt, Token, UnOp};

use super::comparison;
use super::grammar::{self, Alternative};
use super::matching::{Assumption, Matcher};
use super::names::{is_path, Place};
use super::patterns::{both, cannot_tell, united, Match};
use super::questions::{is_connective, Question};
use super::subject::Subject;
use crate::error::{error, mistake, unknown, RuleError, RuleResult};
use crate::suite::Origin;
use crate::syntax::tokens::{self, ungrouped};
use crate::syntax::{pair_up, text, Piece, PunctuatedExt};
use crate::values::{Constant, Form, Term};

/// A comparison whose arithmetic has no result for some values, or a question that may panic.
pub(crate) struct Undefined {
    /// Empty for a question.
    pub(crate) at: TokenStream,
    /// The rows in which Rust would reach it with those values.
    pub(crate) rows: Condition,
}

pub(super) struct ConditionReader<'a, 'b> {
    pub(super) matcher: &'b mut Matcher<'a>,
    pub(super) model: &'a Model,
    pub(super) undefined: Vec<Undefined>,
    /// Whether the parts that the macro cannot read are left to the run.
    pub(super) may_ask: bool,
}

/// Each [`Undefined`] has its own copy of a guard, so more than this many under one guard become one.
const MAX_APART: usize = 3;

const CANNOT_RUN: &str = "a rule is evaluated while compiling, so it cannot run this: \
                          use `==`, `!=`, `<`, `&&`, `||`, `!` and `matches!` on the listed values";

impl<'a> ConditionReader<'a, '_> {
    pub(super) fn condition(&mut self, expr: &Expr) -> RuleResult<Condition> {
        if !self.may_ask || is_connective(expr) {
            return self.read(expr);
        }
        let Matcher { suite, subjects, assumptions, questions, .. } = &*self.matcher;
        let question = Question::new(suite, subjects, expr);
        let before = (self.undefined.len(), assumptions.len(), questions.len());
        let names = |test: fn(&Subject) -> bool| {
            question.parameters.iter().any(|&it| test(&subjects.all[it]))
        };
        let names_items = names(|it| matches!(it.origin, Some(Origin::Items)));
        // A type and the name of a row are no values in Rust.
        let names_a_row = names(|it| it.is_nominal()) && tokens::has_word(expr, "case");
        let is_rust =
            !(names_a_row || grammar::carries_a_type(expr) || matches!(expr, Expr::Assign(_)));
        self.may_ask = false;
        let read = (!names_items || !is_rust).then(|| self.read(expr));
        self.may_ask = true;
        let assumed = &self.matcher.assumptions[before.1..];
        let has_guessed = question.is_about_lists && !assumed.iter().all(Assumption::is_of_prelude);
        let read = match read {
            Some(read) if !is_rust || read.is_ok() && !has_guessed => return read,
            read => read.and_then(Result::ok),
        };
        self.undefined.truncate(before.0);
        self.matcher.assumptions.truncate(before.1);
        self.matcher.questions.truncate(before.2);
        Ok(self.ask(question, expr, read))
    }

    /// Leaves `expr` to the run. `read` is what the macro made of it, on assumptions.
    fn ask(&mut self, mut question: Question, expr: &Expr, read: Option<Condition>) -> Condition {
        let index = self.matcher.questions.len();
        let rows = self.matcher.answers(index, Answer::Undefined);
        self.undefined.push(Undefined { at: TokenStream::new(), rows });
        let mut condition = self.matcher.answers(index, Answer::Yes);
        match (read, ungrouped(expr)) {
            // Two arguments without `PartialEq` are equal where they spell one value.
            (Some(read), Expr::Binary(ExprBinary { left, op, right, .. }))
                if is_path(left) && is_path(right) =>
            {
                let path = self.matcher.suite.options.crate_path();
                question.code = quote!(#path::__private::Compared(&#left, &#right).are_equal());
                condition = match op {
                    BinOp::Eq(_) => Condition::any([read, condition]),
                    _ => Condition::all([read, !condition]),
                };
            }
            _ => {}
        }
        self.matcher.questions.push(question);
        condition
    }

    fn read(&mut self, expr: &Expr) -> RuleResult<Condition> {
        use BinOp::{And, BitAnd, BitOr, BitXor, Eq, Ge, Gt, Le, Lt, Ne, Or};
        match ungrouped(expr) {
            Expr::Binary(it) => match it.op {
                And(_) | Or(_) | BitAnd(_) | BitOr(_) => self.chain(it),
                BitXor(_) => Ok(!self.equivalence(it)?),
                Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_) => self.comparison(it),
                _ => Err(mistake(it, "this is a number: compare it with something")),
            },
            Expr::Unary(it) if matches!(it.op, UnOp::Not(_)) => Ok(!self.condition(&it.expr)?),
            Expr::If(it) => self.branches(it),
            Expr::Block(it) => self.block(&it.block),
            Expr::Macro(it) => self.matches(&it.mac),
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Bool(it), .. }) => {
                Ok(Condition::constant(it.value))
            }
            Expr::Assign(it) => Err(mistake(&it.eq_token, "compare with `==`")),
            other if is_path(other) => truth(self.matcher.subjects.get(other)?, other),
            other => Err(unknown(other, CANNOT_RUN)),
        }
    }

    /// Reads a part that Rust evaluates only when `guard` is true.
    pub(super) fn guarded(
        &mut self,
        guard: &dyn Fn() -> Condition,
        read: &dyn Fn(&mut Self) -> RuleResult<Condition>,
    ) -> RuleResult<Condition> {
        let known = self.undefined.len();
        let condition = read(self)?;
        if self.undefined.len() > known + MAX_APART {
            let (mut at, mut rows) = (TokenStream::new(), Vec::new());
            for undefined in self.undefined.split_off(known) {
                at.extend(undefined.at);
                rows.push(undefined.rows);
            }
            self.undefined.push(Undefined { at, rows: Condition::any(rows) });
        }
        for undefined in &mut self.undefined[known..] {
            undefined.rows = Condition::all([guard(), undefined.rows.clone()]);
        }
        Ok(condition)
    }

    /// `a && b && c`, whose tree is as deep as it is long, in a loop.
    fn chain(&mut self, last: &ExprBinary) -> RuleResult<Condition> {
        let mut operands = vec![&*last.right];
        let mut first = &*last.left;
        while let Expr::Binary(it) = first {
            if std::mem::discriminant(&it.op) != std::mem::discriminant(&last.op) {
                break;
            }
            operands.push(&it.right);
            first = &it.left;
        }
        operands.push(first);
        operands.reverse();
        self.joined(&operands, &last.op)
    }

    /// The second half is guarded by the first as a whole. To guard each operand by all before it
    /// would take the square of their number.
    fn joined(&mut self, operands: &[&Expr], op: &BinOp) -> RuleResult<Condition> {
        if let [only] = operands {
            return self.condition(only);
        }
        let (first, second) = operands.split_at(operands.len() / 2);
        let first = self.joined(first, op)?;
        let reaches = || match op {
            BinOp::And(_) => first.clone(),
            BinOp::Or(_) => !first.clone(),
            _ => Condition::constant(true),
        };
        let second = self.guarded(&reaches, &|this| this.joined(second, op))?;
        let is_all = matches!(op, BinOp::And(_) | BinOp::BitAnd(_));
        Ok(if is_all { Condition::all([first, second]) } else { Condition::any([first, second]) })
    }

    fn block(&mut self, block: &Block) -> RuleResult<Condition> {
        match &block.stmts[..] {
            [Stmt::Expr(expr, None)] => self.condition(expr),
            [Stmt::Macro(it)] if it.semi_token.is_none() => self.matches(&it.mac),
            _ => Err(mistake(block, "a block in a rule holds one condition, such as `a == 1`")),
        }
    }

    /// `if a { b }`, `if a { b } else { c }`, or a chain of them.
    fn branches(&mut self, choice: &ExprIf) -> RuleResult<Condition> {
        let test = self.condition(&choice.cond)?;
        let then = self.guarded(&|| test.clone(), &|this| this.block(&choice.then_branch))?;
        let then = test.clone().implies(then);
        let Some((_, otherwise)) = &choice.else_branch else { return Ok(then) };
        let otherwise = self.guarded(&|| !test.clone(), &|this| this.condition(otherwise))?;
        Ok(Condition::all([then, Condition::any([test, otherwise])]))
    }

    fn matches(&mut self, call: &Macro) -> RuleResult<Condition> {
        if !is_matches(call) {
            return Err(unknown(call, CANNOT_RUN));
        }
        let (scrutinee, (alternatives, guard)) =
            call.parse_body_with(|input: ParseStream<'_>| {
                let usage = |_| error(call, "write this as `matches!(argument, A | B)`");
                let scrutinee: Expr = input.parse().map_err(usage)?;
                input.parse::<Token![,]>().map_err(usage)?;
                let of_types = self.matcher.subjects.find(&scrutinee).is_some_and(Subject::is_type);
                Ok((scrutinee, grammar::alternatives(input, of_types)?))
            })?;
        let (used, mut ways) = (tokens::used_names(&guard), Vec::new());
        for alternative in &alternatives {
            ways.append(&mut match alternative {
                Alternative::Pattern(pattern) => self.pattern(&scrutinee, pattern, &used)?,
                Alternative::Value(value) if is_path(&scrutinee) => {
                    let place = self.matcher.subjects.place(&scrutinee, false)?;
                    self.matcher.ways(place, Piece::Value(value), &[])?
                }
                Alternative::Value(value) => return Err(mistake(value, "this is not a pattern")),
            });
        }
        let (mut conditions, outside) = (Vec::new(), self.matcher.subjects.names.len());
        for Match { condition, mut variables } in united(ways) {
            self.matcher.subjects.names.append(&mut variables);
            let read = |guard| self.guarded(&|| condition.clone(), &|this| this.condition(guard));
            let guard = guard.as_ref().map(read).transpose();
            self.matcher.subjects.names.truncate(outside);
            conditions
                .push(Condition::all([condition, guard?.unwrap_or(Condition::constant(true))]));
        }
        Ok(Condition::any(conditions))
    }

    /// The ways in which `scrutinee`, a path or a tuple of them, matches `pattern`.
    fn pattern(
        &mut self,
        scrutinee: &Expr,
        pattern: &Pat,
        used: &[String],
    ) -> RuleResult<Vec<Match<'a>>> {
        let mut ways = vec![Match { condition: Condition::constant(true), variables: Vec::new() }];
        match (ungrouped(scrutinee), pattern) {
            (Expr::Reference(it), _) => return self.pattern(&it.expr, pattern, used),
            _ if is_path(scrutinee) => {
                let place = self.matcher.subjects.place(scrutinee, false)?;
                return self.matcher.ways(place, Piece::Pattern(pattern), used);
            }
            (_, Pat::Paren(it)) => return self.pattern(scrutinee, &it.pat, used),
            (_, Pat::Or(it)) => {
                ways.clear();
                for case in it.cases.elements() {
                    ways.append(&mut self.pattern(scrutinee, case, used)?);
                }
            }
            (Expr::Tuple(_), Pat::Wild(_)) => {}
            (Expr::Tuple(names), Pat::Tuple(it)) => {
                let rest =
                    it.elems.elements().iter().position(|pattern| matches!(pattern, Pat::Rest(_)));
                let pairs = pair_up(it.elems.len(), rest, names.elems.len())
                    .ok_or_else(|| mistake(pattern, "give one pattern for each argument"))?;
                for (part, name) in pairs {
                    let part = self.pattern(&names.elems[name], &it.elems[part], used)?;
                    ways = both(&ways, &part, pattern)?;
                }
            }
            _ => {
                return Err(mistake(
                    scrutinee,
                    "match an argument, or a tuple of arguments against tuples",
                ))
            }
        }
        Ok(united(ways))
    }

    fn comparison(&mut self, comparison: &ExprBinary) -> RuleResult<Condition> {
        let equal = match comparison.op {
            BinOp::Eq(_) | BinOp::Ne(_) => self.equality(comparison)?,
            _ => None,
        };
        if let Some(equal) = equal {
            return Ok(if matches!(comparison.op, BinOp::Eq(_)) { equal } else { !equal });
        }
        let left = self.term(&comparison.left, &comparison.right)?;
        let right = self.term(&comparison.right, &comparison.left)?;
        let (truth, undefined) = comparison::tabulate(self.model, comparison, [left, right])?;
        self.undefined
            .push_all(undefined.map(|rows| Undefined { at: comparison.to_token_stream(), rows }));
        Ok(truth)
    }

    /// Equality that needs no arithmetic: with a listed value, between conditions, or between variants.
    fn equality(&mut self, it: &ExprBinary) -> RuleResult<Option<Condition>> {
        if let Some(equal) = self.equal_fields(it)? {
            return Ok(Some(equal));
        }
        let subjects = &self.matcher.subjects;
        let (first, second) = (subjects.find(&it.left), subjects.find(&it.right));
        let sides = [(first, &*it.right), (second, &*it.left)];
        for &(subject, other) in &sides {
            if let Some((subject, values)) = subject.and_then(|s| Some((s, s.lookup(other)?))) {
                return Ok(Some(self.matcher.equal_to(subject, values)));
            }
        }
        for &(subject, other) in &sides {
            let names_argument = tokens::any(
                other,
                &mut |trees, index| matches!(&trees[index], proc_macro2::TokenTree::Ident(it) if subjects.named(it).is_some()),
            );
            if let Some(subject) = subject.filter(|_| !names_argument) {
                return Err(subject.not_listed(&grammar::written(other)));
            }
        }
        let is_known =
            |subject: &Subject| subject.values.iter().all(|it| it.form.constant().is_some());
        match first.zip(second) {
            _ if is_logical(&it.left) || is_logical(&it.right) => self.equivalence(it).map(Some),
            Some((a, b)) if !is_known(a) && !is_known(b) => self.same_variant(a, b, it).map(Some),
            _ => Ok(None),
        }
    }

    /// Equality where a side has several parameters.
    fn equal_fields(&mut self, it: &ExprBinary) -> RuleResult<Option<Condition>> {
        let place =
            |side: &Expr| is_path(side).then(|| self.matcher.subjects.place(side, false).ok())?;
        let (shape, other) = match (place(&it.left), place(&it.right)) {
            (Some(Place::Several(a)), Some(Place::Several(b))) if a.kind == b.kind => {
                return Ok(Some(self.matcher.same_value(a, b)));
            }
            (Some(Place::Several(_)), Some(_)) | (Some(_), Some(Place::Several(_))) => {
                return Err(of_two_types(it, &text(&it.left), &text(&it.right)));
            }
            (Some(shape @ Place::Several(_)), _) => (shape, &it.right),
            (_, Some(shape @ Place::Several(_))) => (shape, &it.left),
            _ => return Ok(None),
        };
        Ok(self.matcher.ways(shape, Piece::Value(other), &[])?.pop().map(|way| way.condition))
    }

    fn equivalence(&mut self, it: &ExprBinary) -> RuleResult<Condition> {
        let (left, right) = (self.condition(&it.left)?, self.condition(&it.right)?);
        Ok(Condition::all([left.clone().implies(right.clone()), right.implies(left)]))
    }

    fn same_variant(&mut self, a: &Subject, b: &Subject, at: &ExprBinary) -> RuleResult<Condition> {
        let domains = a.domain().zip(b.domain());
        if domains.as_ref().is_some_and(|(a, b)| a != b) {
            return Err(of_two_types(at, a.name, b.name));
        }
        // A derive's word on the variants spares the compiler's checks.
        let judge = if a.domain().is_some() { a } else { b };
        let mut pairs = Vec::new();
        for (index, left) in a.values.iter().enumerate() {
            let is_left = Condition::is(a.parameter, index);
            if domains.is_some() {
                pairs.push(Condition::all([is_left, self.matcher.equal_to(b, vec![index])]));
                continue;
            }
            let mut equal = Vec::new();
            for (other, right) in b.values.iter().enumerate() {
                let is_parsed = |it: &Form| matches!(it, Form::Constant(Constant::Text(_)));
                let matched = self.matcher.matches(judge, &left.form, &right.form, a.ty);
                let matched = matched.filter(|_| !is_parsed(&left.form));
                let question = || format!("`{}` equals `{}`", left.text, right.text);
                equal.push_all(
                    matched.ok_or_else(|| cannot_tell(at, &question()))?.then_some(other),
                );
            }
            pairs.push(Condition::all([is_left, Condition::one_of(b.parameter, equal)]));
        }
        Ok(Condition::any(pairs))
    }

    /// One side of a comparison. A value of the argument `opposite` is worth what it is in the list.
    fn term(&mut self, expr: &Expr, opposite: &Expr) -> RuleResult<Term> {
        let (subjects, context) = (&self.matcher.subjects, self.matcher.suite.context);
        if let Some(subject) = subjects.find(opposite) {
            let is_listed =
                |it: &Constant| subject.lookup_form(&Form::Constant(it.clone())).is_some();
            if let Some(constant) = subject.context.evaluate(expr).filter(is_listed) {
                return Ok(Term::Constant(constant));
            }
        }
        context.read(expr, &mut |part| match is_path(part) {
            true => {
                let subject = self.matcher.subjects.get(part)?;
                let (parameter, list) = (subject.parameter, subject.list);
                Ok(Some(Term::Argument { parameter, list, values: subject.constants(part)? }))
            }
            false if is_logical(part) && !matches!(part, Expr::Unary(_)) => {
                self.condition(part).map(Term::Truth).map(Some)
            }
            false => Ok(None),
        })
    }
}

fn of_two_types(at: &ExprBinary, a: &str, b: &str) -> RuleError {
    mistake(at, &format!("`{a}` and `{b}` are not of one type: compare each with a value"))
}

/// A bare argument, which must be a `bool`.
fn truth(subject: &Subject, at: &Expr) -> RuleResult<Condition> {
    let mut true_values = Vec::new();
    for (index, value) in subject.values.iter().enumerate() {
        let Form::Constant(Constant::Bool(truth)) = value.form else {
            let (name, example) = (subject.name, &value.text);
            let remedy = format!("compare it, as in `{name} == {example}`");
            return Err(mistake(at, &format!("`{name}` is not just `true` or `false`: {remedy}")));
        };
        true_values.push_all(truth.then_some(index));
    }
    Ok(Condition::one_of(subject.parameter, true_values))
}

fn is_matches(call: &Macro) -> bool {
    call.path.segments.last().is_some_and(|last| last.ident == "matches")
}

/// Whether an operand is a condition itself, as in `(size > 1) == large`.
fn is_logical(operand: &Expr) -> bool {
    use BinOp::{And, Eq, Ge, Gt, Le, Lt, Ne, Or};
    match ungrouped(operand) {
        Expr::Binary(it) => {
            matches!(it.op, And(_) | Or(_) | Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
        }
        Expr::Unary(it) => matches!(it.op, UnOp::Not(_)) && is_logical(&it.expr),
        Expr::Macro(it) => is_matches(&it.mac),
        other => matches!(other, Expr::If(_)),
    }
}
