//! The pattern of a `matches!`, tried on the tokens of each listed value.

use pairwise_core::Condition;

use super::subject::{Subject, Subjects};
use crate::error::{error, Result};
use crate::syntax::{
    find_outside, holds, is_path, peel, position_of, split, text, Grammar, Kind, Literal, Token,
};

/// When `scrutinee`, an argument or a tuple of them, matches `pattern`.
pub(super) fn condition(
    subjects: &Subjects,
    scrutinee: &[Token],
    pattern: &[Token],
    names_removed: &mut bool,
) -> Result<Condition> {
    let mut conditions = Vec::new();
    for alternative in alternatives(pattern)? {
        conditions.push(match (peel(scrutinee), alternative) {
            ([name], _) if name.kind == Kind::Word => {
                let subject = subjects.get(name)?;
                let values = matching_values(subject, alternative)?;
                *names_removed |= values.is_empty();
                Condition::one_of(subject.parameter, values)
            }
            ([names], [patterns]) if names.is("(") && patterns.is("(") => {
                let Some(pairs) = pair_up(&patterns.inner, &names.inner) else {
                    return Err(error(alternative, "give one pattern for each argument"));
                };
                let mut parts = Vec::new();
                for (pattern, name) in pairs {
                    parts.push(condition(subjects, name, pattern, names_removed)?);
                }
                Condition::all(parts)
            }
            _ => {
                return Err(error(
                    scrutinee,
                    "match an argument, or a tuple of arguments against tuples",
                ))
            }
        });
    }
    Ok(Condition::any(conditions))
}

fn alternatives(pattern: &[Token]) -> Result<Vec<&[Token]>> {
    let mut parts: Vec<&[Token]> = peel(pattern).split(|token| token.is("|")).map(peel).collect();
    if parts.len() > 1 && parts[0].is_empty() {
        parts.remove(0);
    }
    match parts.iter().any(|part| part.is_empty()) {
        true => Err(error(pattern, "a pattern is missing here")),
        false => Ok(parts),
    }
}

fn matching_values(subject: &Subject, pattern: &[Token]) -> Result<Vec<usize>> {
    if let Some(values) = subject.lookup(pattern) {
        return Ok(values);
    }
    if !holds(pattern, &["_", "..", "..=", "|"]) {
        return Err(subject.not_listed(pattern));
    }
    let is_range = find_outside(pattern, &["..", "..="], Grammar::Expression).is_some();
    if is_range {
        subject.literals(pattern, "a range")?;
    }
    let mut values = Vec::new();
    for (index, value) in subject.values.iter().enumerate() {
        if matches(subject, pattern, &value.tokens)? {
            values.push(index);
        }
    }
    if values.is_empty() && !is_range && !subject.has_removed() {
        return Err(subject.not_listed(pattern));
    }
    Ok(values)
}

fn matches(subject: &Subject, pattern: &[Token], value: &[Token]) -> Result<bool> {
    for alternative in alternatives(pattern)? {
        let matched = matches_one(subject, alternative, peel(value))?.ok_or_else(|| {
            let message = format!(
                "whether `{}` matches this is not known while compiling: name the values that you mean",
                text(value)
            );
            error(alternative, &message)
        })?;
        if matched {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `None` when the tokens do not tell.
fn matches_one(subject: &Subject, pattern: &[Token], value: &[Token]) -> Result<Option<bool>> {
    if pattern[0].is("_") || subject.key(pattern) == subject.key(value) {
        return Ok(Some(true));
    }
    if let Some(dots) = find_outside(pattern, &["..", "..="], Grammar::Expression) {
        return Ok(in_range(pattern, dots, value));
    }
    if let (Some(a), Some(b)) = (Literal::parse(pattern), Literal::parse(value)) {
        return Ok(a.compare(&b).map(|order| order.is_eq()));
    }
    let (Some((path, patterns)), Some((value_path, fields))) =
        (constructor(subject, pattern), constructor(subject, value))
    else {
        return Ok(None);
    };
    if subject.key(path) != subject.key(value_path) {
        // Two paths may lead to one variant.
        let last = |path: &[Token]| path.last().map(|segment| segment.text.clone());
        return Ok((last(path) != last(value_path)).then_some(false));
    }
    let (Some(patterns), Some(fields)) = (patterns, fields) else { return Ok(None) };
    let pairs = match patterns.is("{") {
        true => pair_fields(&patterns.inner, &fields.inner),
        false if position_of(&fields.inner, &[";"]).is_some() => None,
        false => pair_up(&patterns.inner, &fields.inner),
    };
    let Some(pairs) = pairs else { return Ok(None) };
    for (pattern, field) in pairs {
        if !matches(subject, pattern, field)? {
            return Ok(Some(false));
        }
    }
    Ok(Some(true))
}

fn in_range(range: &[Token], dots: usize, value: &[Token]) -> Option<bool> {
    let value = Literal::parse(value)?;
    let (start, end) = (&range[..dots], &range[dots + 1..]);
    let from_start = start.is_empty() || value.compare(&Literal::parse(start)?)?.is_ge();
    let to_end = end.is_empty() || {
        let order = value.compare(&Literal::parse(end)?)?;
        order.is_lt() || order.is_eq() && range[dots].is("..=")
    };
    Some(from_start && to_end)
}

/// The path and the fields of a variant, a struct, a tuple or an array.
fn constructor<'a>(
    subject: &Subject,
    tokens: &'a [Token],
) -> Option<(&'a [Token], Option<&'a Token>)> {
    let (path, fields) = match tokens.split_last()? {
        (fields, path) if fields.kind == Kind::Group => (path, Some(fields)),
        _ => (tokens, None),
    };
    (path.is_empty() || is_path(path) && subject.is_plain(path)).then_some((path, fields))
}

type Pairs<'a> = Vec<(&'a [Token], &'a [Token])>;

/// Each pattern with the element in its position, where `..` stands for any number of them.
fn pair_up<'a>(patterns: &'a [Token], elements: &'a [Token]) -> Option<Pairs<'a>> {
    let mut patterns = split(patterns, ",", Grammar::Expression);
    let mut elements = split(elements, ",", Grammar::Expression);
    if let Some(rest) = patterns.iter().position(|pattern| text(pattern) == "..") {
        patterns.remove(rest);
        elements.drain(rest..rest + elements.len().checked_sub(patterns.len())?);
    }
    (patterns.len() == elements.len()).then(|| patterns.into_iter().zip(elements).collect())
}

/// Each `name: pattern` with the field of that name.
fn pair_fields<'a>(patterns: &'a [Token], fields: &'a [Token]) -> Option<Pairs<'a>> {
    let fields = split(fields, ",", Grammar::Expression);
    let mut pairs = Vec::new();
    for pattern in split(patterns, ",", Grammar::Expression) {
        if text(pattern) != ".." {
            let [name, _, pattern @ ..] = pattern else { return None };
            let field = fields.iter().find(|field| field.len() > 2 && field[0].is(&name.text))?;
            pairs.push((pattern, &field[2..]));
        }
    }
    Some(pairs)
}
