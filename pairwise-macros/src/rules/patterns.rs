//! Tries a pattern, or a value that is written out, on a parameter or on the fields of a shape.

use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_core::{Combination, Condition};
use quote::ToTokens;
use syn::{Expr, Pat};

use super::grammar::written;
use super::matching::{Assumption, Matcher};
use super::names::{no_field, Place};
use super::subject::Subject;
use crate::domains::Shape;
use crate::error::{mistake, unknown, RuleError, RuleResult};
use crate::syntax::{bound_names, path_names, text, tokens, Piece, PunctuatedExt};
use crate::values::{Contents, Form};

/// The most ways in which alternatives may bind a pattern's variables.
const MAX_MATCHES: usize = 256;

/// One way for a pattern to match.
#[derive(Clone)]
pub(super) struct Match<'a> {
    pub(super) condition: Condition,
    pub(super) variables: Vec<(String, Place<'a>)>,
}

/// The variant that a piece asks for, as a cell, and the pieces for its fields.
type Parts<'a, 'p> = (Option<(usize, usize)>, Vec<(Place<'a>, Piece<'p>)>);

impl<'a> Matcher<'a> {
    /// The ways in which `piece` matches `place`. `used` are the names that its guard uses.
    pub(super) fn ways(
        &mut self,
        place: Place<'a>,
        piece: Piece,
        used: &[String],
    ) -> RuleResult<Vec<Match<'a>>> {
        let only = |condition| Ok(vec![Match { condition, variables: Vec::new() }]);
        match piece {
            Piece::Pattern(Pat::Wild(_)) | Piece::Value(Expr::Infer(_)) => {
                return only(Condition::constant(true))
            }
            Piece::Pattern(Pat::Paren(it)) => {
                return self.ways(place, Piece::Pattern(&it.pat), used)
            }
            Piece::Pattern(Pat::Or(it)) => {
                let mut ways = Vec::new();
                for case in it.cases.elements() {
                    ways.append(&mut self.ways(place, Piece::Pattern(case), used)?);
                }
                return Ok(united(ways));
            }
            // A bare name may be a constant. So it is a variable only if something uses it as one.
            Piece::Pattern(Pat::Ident(it))
                if it.subpat.is_some()
                    || tokens::is_among(&it.ident, used) && !self.is_value(place, &it.ident) =>
            {
                let mut ways = match &it.subpat {
                    Some((_, inner)) => self.ways(place, Piece::Pattern(inner), used)?,
                    None => {
                        self.assumptions.push(Assumption::Variable(it.ident.clone()));
                        only(Condition::constant(true))?
                    }
                };
                ways.iter_mut().for_each(|way| way.variables.push((it.ident.to_string(), place)));
                return Ok(ways);
            }
            _ => {}
        }
        let Some((cell, fields)) = self.take_apart(place, piece)? else {
            let subject = self.subject(place);
            return only(match piece {
                Piece::Pattern(pattern) => self
                    .matching(subject, pattern)
                    .map_err(|error| unbound_variable(pattern, used).unwrap_or(error))?,
                Piece::Value(value) => self.equal_to(subject, listed(subject, value)?),
            });
        };
        let mut ways = only(Condition::has_values(cell.as_slice()))?;
        // The `level` of `Zstd { level, .. }` is a variable too.
        let mut variables = used.to_vec();
        if let Place::Several(shape) = place {
            for field in shape.records.iter().flat_map_to_vec(|it| &it.fields) {
                variables.push(field.name.clone());
            }
        }
        for (field, piece) in fields {
            ways = both(&ways, &self.ways(field, piece, &variables)?, piece.tokens())?;
        }
        Ok(ways)
    }

    /// Adds the cells that an `include` asks of `place`. A value that `#[cfg]` removed has none.
    pub(super) fn cells(
        &mut self,
        place: Place<'a>,
        value: &Expr,
        cells: &mut Combination,
    ) -> RuleResult<()> {
        if let Some((cell, fields)) = self.take_apart(place, Piece::Value(value))? {
            cells.push_all(cell);
            for (field, piece) in fields {
                match piece {
                    Piece::Value(Expr::Infer(_)) | Piece::Pattern(_) => {}
                    Piece::Value(value) => self.cells(field, value, cells)?,
                }
            }
            return Ok(());
        }
        let subject = self.subject(place);
        let found = listed(subject, value)?;
        self.is_partial |= found.is_empty();
        cells.push_all(found.first().map(|&value| (subject.parameter, value)));
        Ok(())
    }

    /// The own parameter of a place that [`take_apart`](Self::take_apart) left whole.
    fn subject(&self, place: Place<'a>) -> &'a Subject<'a> {
        match place {
            Place::One(subject) => subject,
            Place::Several(shape) => &self.subjects.all[shape.first],
        }
    }

    fn is_value(&self, place: Place<'a>, name: &syn::Ident) -> bool {
        let is_struct = matches!(place, Place::Several(shape) if shape.own.is_none());
        let name =
            Expr::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path: name.clone().into() });
        !is_struct && self.subject(place).lookup(&name).is_some()
    }

    /// `None` when `piece` is for the place's own parameter alone.
    fn take_apart<'p>(
        &self,
        place: Place<'a>,
        piece: Piece<'p>,
    ) -> RuleResult<Option<Parts<'a, 'p>>> {
        let Place::Several(shape) = place else { return Ok(None) };
        let compound = piece.compound();
        let path = compound.as_ref().and_then(|it| it.path);
        let names = path.map_or(Vec::new(), path_names);
        let is_own = |name: &String| match &shape.derived {
            Some(derived) => derived.is_called(name),
            None => name == "Option",
        };
        let record = shape.records.iter().find(|record| match (record.value, &names[..]) {
            (None, []) => record.path.is_empty(),
            (None, [.., name]) => !record.path.is_empty() && is_own(name),
            (Some(_), [owners @ .., name]) => {
                name == record.name() && owners.last().is_none_or(is_own)
            }
            (Some(_), []) => false,
        });
        let refuse =
            |message: String| mistake(piece.tokens(), &format!("`{}` {message}", shape.name));
        let (Some(record), Some(compound)) = (record, compound) else {
            let remedy = "is made of fields: write them out, and `..` for those that do not matter";
            return if shape.own.is_some() { Ok(None) } else { Err(refuse(remedy.to_owned())) };
        };
        let count = record.fields.len();
        let miscounted =
            || refuse("needs each of its fields here once, or `..` for the rest".to_owned());
        let mut fields = Vec::new();
        for (name, piece) in compound.fields(count).ok_or_else(miscounted)? {
            let field = record.field(&name).ok_or_else(|| refuse(no_field(record, &name)))?;
            fields.push((self.subjects.place_of(field), piece));
        }
        Ok(Some((record.value.map(|value| (shape.first, value)), fields)))
    }

    fn matching(&mut self, subject: &Subject, pattern: &Pat) -> RuleResult<Condition> {
        let form = match subject.is_nominal() {
            true => Form::Opaque(text(pattern)),
            false => Form::of_pattern(pattern, subject.context),
        };
        let matches_many = form.any(&|part| match part {
            Form::Named(it) => matches!(it.contents, Contents::ByName(_, true)),
            other => {
                matches!(other, Form::Any | Form::Rest | Form::Alternatives(_) | Form::Range(..))
            }
        });
        let spelled = || subject.lookup_form(&Form::Opaque(text(pattern)));
        if let Some(values) = subject.lookup_form(&form).or_else(spelled) {
            // A variant needs no `PartialEq` to match a constant of its enum.
            for value in subject.values {
                if matches!((&form, &value.form), (Form::Named(a), Form::Named(b)) if b.is_beside(a))
                {
                    self.matches(subject, &form, &value.form, subject.ty);
                }
            }
            return Ok(self.equal_to(subject, values));
        } else if !matches_many {
            return Err(subject.not_listed(pattern));
        }
        let is_range = matches!(form, Form::Range(..));
        if is_range {
            subject.constants(pattern)?;
        }
        let mut values = Vec::new();
        for (index, value) in subject.values.iter().enumerate() {
            let matched = self.matches(subject, &form, &value.form, subject.ty);
            if matched
                .ok_or_else(|| cannot_tell(pattern, &format!("`{}` matches this", value.text)))?
            {
                values.push(index);
            }
        }
        if values.is_empty() && !is_range && subject.removed.is_empty() {
            return Err(subject.not_listed(pattern));
        }
        Ok(self.one_of(subject, values))
    }

    /// Whether two shapes of one kind have one value.
    pub(super) fn same_value(&mut self, a: &Shape, b: &Shape) -> Condition {
        let mut records = Vec::new();
        for (a, b) in a.records.iter().zip(&b.records) {
            let same =
                |index: usize| self.same_value(&a.fields[index].shape, &b.fields[index].shape);
            records.push(Condition::all((0..a.fields.len()).map_to_vec(same)));
        }
        let Some(own) = &a.own else { return records.remove(0) };
        let mut ways = Vec::new();
        for value in 0..own.values.present.len() {
            let record = a.records.iter().position(|record| record.value == Some(value));
            let fields = record.map_or(Condition::constant(true), |it| records[it].clone());
            let equal = self.equal_to(&self.subjects.all[b.first], vec![value]);
            ways.push(Condition::all(vec![Condition::is(a.first, value), equal, fields]));
        }
        Condition::any(ways)
    }
}

/// The error for `Some(size) if size > 1` on a list, whose values are whole and have no parameters inside.
fn unbound_variable(pattern: &Pat, used: &[String]) -> Option<RuleError> {
    let mut names = bound_names(pattern);
    names.keep_where(|name| tokens::is_among(&name.ident, used));
    let message = "the macro cannot name a part of a listed value: \
                   write the values that you mean as a pattern, as in `Some(1..=9)`";
    Some(unknown(&names.first()?.ident, message))
}

fn listed(subject: &Subject, value: &Expr) -> RuleResult<Vec<usize>> {
    subject.lookup(value).ok_or_else(|| subject.not_listed(&written(value)))
}

/// Alternatives, as one way if they bind nothing.
pub(super) fn united(ways: Vec<Match<'_>>) -> Vec<Match<'_>> {
    if ways.iter().any(|way| !way.variables.is_empty()) {
        return ways;
    }
    let condition = Condition::any(ways.into_iter().map_to_vec(|way| way.condition));
    vec![Match { condition, variables: Vec::new() }]
}

/// The ways in which two parts of a pattern match together.
pub(super) fn both<'a>(
    first: &[Match<'a>],
    second: &[Match<'a>],
    at: &dyn ToTokens,
) -> RuleResult<Vec<Match<'a>>> {
    if first.len() * second.len() > MAX_MATCHES {
        return Err(mistake(
            at,
            "this pattern has too many alternatives with variables: split the rule",
        ));
    }
    let mut ways = Vec::new();
    for a in first {
        for b in second {
            let (condition, mut variables) =
                (Condition::all([a.condition.clone(), b.condition.clone()]), a.variables.clone());
            variables.append(&mut b.variables.clone());
            ways.push(Match { condition, variables });
        }
    }
    Ok(ways)
}

pub(super) fn cannot_tell(at: &dyn ToTokens, question: &str) -> RuleError {
    let remedy = "name the values that you mean, with `==`";
    unknown(at, &format!("whether {question} is not known while compiling: {remedy}"))
}
