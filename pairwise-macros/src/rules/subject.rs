//! The names that a rule may use, and which listed value a piece of a rule stands for.

use crate::error::{error, suggest, Result};
use crate::suite::{Origin, Source, Suite, Value};
use crate::syntax::{is_path, is_plain, peel, text, type_text, Kind, Literal, Token};

/// A parameter, or one `#[case]` argument.
pub(super) struct Subject<'a> {
    pub(super) name: &'a str,
    pub(super) parameter: usize,
    /// What it is for each value of the parameter.
    pub(super) values: Vec<&'a Value>,
    removed: &'a [Value],
    ty: &'a [Token],
    /// For a derived enum, its names: a rule may spell the path to a variant in any way.
    enum_names: &'a [String],
    kind: SubjectKind,
}

#[derive(PartialEq)]
enum SubjectKind {
    Value,
    /// Types and rows, which have nothing but a name.
    Name,
    Cell,
}

pub(super) struct Subjects<'a>(Vec<Subject<'a>>);

impl<'a> Subjects<'a> {
    pub(super) fn new(suite: &'a Suite) -> Self {
        let mut subjects = Vec::new();
        for (index, parameter) in suite.parameters.iter().enumerate() {
            let (kind, enum_names): (_, &[String]) = match &parameter.origin {
                Origin::Domain(Some(described)) => (SubjectKind::Value, &described.names),
                Origin::Type | Origin::Table => (SubjectKind::Name, &[]),
                _ => (SubjectKind::Value, &[]),
            };
            subjects.push(Subject {
                name: &parameter.name,
                parameter: index,
                values: parameter.values.present.iter().collect(),
                removed: &parameter.values.removed,
                ty: &parameter.ty,
                enum_names,
                kind,
            });
        }
        for input in suite.inputs.iter().filter(|input| matches!(input.source, Source::Cell { .. }))
        {
            subjects.extend(suite.values_of(input).map(|(parameter, values)| Subject {
                name: &input.name,
                parameter,
                values,
                removed: &[],
                ty: &input.argument.ty,
                enum_names: &[],
                kind: SubjectKind::Cell,
            }));
        }
        Subjects(subjects)
    }

    /// The subject that `tokens` name, if they are just a name.
    pub(super) fn find(&self, tokens: &[Token]) -> Option<&Subject<'a>> {
        let [name] = peel(tokens) else { return None };
        self.0.iter().find(|subject| subject.name.trim_start_matches("r#") == name.unraw())
    }

    pub(super) fn get(&self, name: &Token) -> Result<&Subject<'a>> {
        self.find(name.alone()).ok_or_else(|| {
            let names: Vec<&str> = self.0.iter().map(|subject| subject.name).collect();
            let remedy = suggest(&name.text, &names);
            error(
                name.alone(),
                &format!("`{}` is not an argument with values: {remedy}", name.text),
            )
        })
    }

    /// As `get`, but not one cell of a row.
    pub(super) fn parameter(&self, name: &Token) -> Result<&Subject<'a>> {
        let subject = self.get(name)?;
        if subject.kind == SubjectKind::Cell {
            let message = "`#[case]` arguments vary together, as the parameter `case`: name that";
            return Err(error(name.alone(), message));
        }
        Ok(subject)
    }
}

impl Subject<'_> {
    /// The values that `tokens` stand for: none if `#[cfg]` removed the value, and `None` if it is
    /// not listed.
    pub(super) fn lookup(&self, tokens: &[Token]) -> Option<Vec<usize>> {
        let spelling = text(peel(tokens));
        let (literal, key) = (Literal::parse(tokens), self.key(tokens));
        let same_spelling = |value: &Value| text(peel(&value.tokens)) == spelling;
        let same_value = |value: &Value| match (&literal, &value.literal) {
            (Some(a), Some(b)) => a.compare(b).is_some_and(|order| order.is_eq()),
            (None, None) => self.key(&value.tokens) == key,
            _ => false,
        };
        let mut found: Vec<usize> =
            (0..self.values.len()).filter(|&v| same_value(self.values[v])).collect();
        // `1u8` and `1u16`, or `0.0` and `-0.0`, are equal but may both be listed.
        if self.kind == SubjectKind::Value && found.iter().any(|&v| same_spelling(self.values[v])) {
            found.retain(|&v| same_spelling(self.values[v]));
        }
        if found.is_empty() && self.kind == SubjectKind::Name && self.name == "case" {
            let number =
                spelling.strip_prefix("case_").and_then(|number| number.parse::<usize>().ok());
            found.extend(number.filter(|n| (1..=self.values.len()).contains(n)).map(|n| n - 1));
        }
        (!found.is_empty() || self.removed.iter().any(same_value)).then_some(found)
    }

    /// The values that are literals equal to `constant`, if there are any.
    pub(super) fn equal_to(&self, constant: &Literal) -> Option<Vec<usize>> {
        let equal = |value: &Value| {
            value.literal.as_ref().and_then(|l| l.compare(constant)).is_some_and(|o| o.is_eq())
        };
        let found: Vec<usize> = (0..self.values.len()).filter(|&v| equal(self.values[v])).collect();
        (!found.is_empty()).then_some(found)
    }

    pub(super) fn listed(&self, tokens: &[Token]) -> Result<Vec<usize>> {
        self.lookup(tokens).ok_or_else(|| self.not_listed(tokens))
    }

    pub(super) fn not_listed(&self, tokens: &[Token]) -> syn::Error {
        let written = if self.kind == SubjectKind::Name { type_text(tokens) } else { text(tokens) };
        let known: Vec<&str> = self.values.iter().map(|value| value.text.as_str()).collect();
        let remedy = suggest(&written, &known);
        error(tokens, &format!("`{written}` is not a value of `{}`: {remedy}", self.name))
    }

    /// Equal for tokens that are the same but for the spelling of literals, trailing commas, and
    /// the path to a derived enum.
    pub(super) fn key(&self, tokens: &[Token]) -> String {
        let mut key = String::new();
        write_key(peel(tokens), self.enum_names, &mut key);
        key
    }

    /// Its values as literals, for `purpose`, such as "ordering".
    pub(super) fn literals(&self, at: &[Token], purpose: &str) -> Result<Vec<Literal>> {
        let mut literals = Vec::new();
        for value in &self.values {
            let reason = match &value.literal {
                Some(Literal::Text(_)) if !self.is_str() => "is parsed into another type",
                Some(literal) => {
                    literals.push(literal.clone());
                    continue;
                }
                None => "is not a literal",
            };
            let message = format!(
                "{purpose} needs to know every value of `{name}`, but `{}` {reason}: \
                 name the values that you mean, as in `matches!({name}, a | b)`",
                value.text,
                name = self.name,
            );
            return Err(error(at, &message));
        }
        Ok(literals)
    }

    pub(super) fn is_plain(&self, tokens: &[Token]) -> bool {
        is_plain(tokens, self.enum_names)
    }

    pub(super) fn has_removed(&self) -> bool {
        !self.removed.is_empty()
    }

    fn is_str(&self) -> bool {
        matches!(peel(self.ty), [first, .., last] if first.is("&") && last.is("str"))
    }

    /// If all its values are variants of one enum, that enum's name and a key for each.
    pub(super) fn variants(&self) -> Option<(String, Vec<String>)> {
        if self.kind == SubjectKind::Name {
            return None;
        }
        let written = peel(self.ty);
        let base = written.iter().rfind(|token| token.kind == Kind::Word)?;
        let options = written.iter().filter(|token| token.is("Option")).count();
        let names = if self.enum_names.is_empty() {
            std::slice::from_ref(&base.text)
        } else {
            self.enum_names
        };
        let mut keys = Vec::new();
        for value in &self.values {
            if !self.is_plain(&value.tokens) || value.literal.is_some() {
                return None;
            }
            let mut key = String::new();
            write_key(peel(&value.tokens), names, &mut key);
            keys.push(key);
        }
        // A path that is left over may be another name for a variant that the other side has.
        let unambiguous = keys.iter().all(|key| !key.contains(" :: "));
        unambiguous.then(|| (format!("{} {options}", names[0]), keys))
    }
}

fn write_key(tokens: &[Token], enum_names: &[String], key: &mut String) {
    let mut index = 0;
    while index < tokens.len() {
        let rest = &tokens[index..];
        let path_length = rest.iter().take_while(|t| t.kind == Kind::Word || t.is("::")).count();
        let path = &rest[..path_length];
        if matches!(path, [.., name, _, _] if enum_names.contains(&name.text)) && is_path(path) {
            index += path_length - 1;
        }
        let token = &tokens[index];
        index += 1;
        match Literal::parse(token.alone()) {
            Some(literal) => key.push_str(&format!("{literal:?}")),
            None if token.is(",") && index == tokens.len() => continue,
            None if token.kind == Kind::Group => {
                key.push_str(&token.text);
                write_key(&token.inner, enum_names, key);
                key.push(')');
            }
            None => key.push_str(&token.text),
        }
        key.push(' ');
    }
}
