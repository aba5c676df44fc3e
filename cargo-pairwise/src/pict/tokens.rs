//! Cuts the rules into tokens. Keywords ignore case and need no spaces around them.

use std::borrow::Cow;

use super::compare::{Number, Relation};
use super::syntax::strip_keyword;
use crate::problem::{Exit, Failure, Result};
use crate::source::{Source, Span};

const MAX_TOKENS: usize = 4_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TokenKind<'s> {
    If,
    Then,
    Else,
    And,
    Or,
    Not,
    In,
    Like,
    /// One of `( ) { } , ;`.
    Mark(char),
    Relation(Relation),
    /// `[Name]`.
    Name(Cow<'s, str>),
    /// `"text"`.
    Text(Cow<'s, str>),
    Number(Number),
    /// `IsNegative(Name)` or `IsPositive(Name)`; the name may be empty.
    Function {
        negative: bool,
        name: &'s str,
    },
}

#[derive(Debug)]
pub(super) struct Token<'s> {
    pub(super) kind: TokenKind<'s>,
    pub(super) span: Span,
}

/// `rules` is the end of the source's text.
pub(super) fn read<'s>(source: &'s Source, rules: &'s str) -> Result<Vec<Token<'s>>> {
    let mut tokens = Vec::new();
    let mut rest = rules.trim_start();
    while !rest.is_empty() {
        if rest.starts_with('#') {
            rest = rest[rest.find('\n').unwrap_or(rest.len())..].trim_start();
            continue;
        }
        let (kind, after) = token(source, rest)?;
        let text = &rest[..rest.len() - after.len()];
        if matches!(kind, TokenKind::Name(_) | TokenKind::Text(_) | TokenKind::Function { .. }) {
            source.check_encoding(text, Exit::Model)?;
        }
        if tokens.len() == MAX_TOKENS {
            let message = format!("the rules may have at most {MAX_TOKENS} words and signs");
            return Err(source.about(text, message).fail(Exit::Rules));
        }
        tokens.push(Token { kind, span: source.span_of(text) });
        rest = after.trim_start();
    }
    Ok(tokens)
}

/// The names of the parameters that some rule compares with `""`.
pub(super) fn compared_with_empty_text<'a>(tokens: &'a [Token<'_>]) -> Vec<&'a str> {
    let (mut names, mut subject) = (Vec::new(), None);
    for token in tokens {
        match &token.kind {
            TokenKind::Name(name) => subject = Some(&**name),
            TokenKind::Text(text) if text.is_empty() => names.extend(subject.take()),
            _ => {}
        }
    }
    names
}

/// The token that `text` starts with, and the text after it.
fn token<'s>(source: &Source, text: &'s str) -> Result<(TokenKind<'s>, &'s str)> {
    const SPELLINGS: [(&str, TokenKind<'static>); 14] = [
        ("=", TokenKind::Relation(Relation::Equal)),
        ("<>", TokenKind::Relation(Relation::Unequal)),
        ("AND", TokenKind::And),
        ("IF", TokenKind::If),
        ("THEN", TokenKind::Then),
        ("OR", TokenKind::Or),
        ("ELSE", TokenKind::Else),
        ("NOT", TokenKind::Not),
        ("IN", TokenKind::In),
        ("LIKE", TokenKind::Like),
        ("<=", TokenKind::Relation(Relation::AtMost)),
        (">=", TokenKind::Relation(Relation::AtLeast)),
        ("<", TokenKind::Relation(Relation::Less)),
        (">", TokenKind::Relation(Relation::Greater)),
    ];
    match text.as_bytes()[0] {
        b'[' => return quoted(source, text, ']').map(|(name, rest)| (TokenKind::Name(name), rest)),
        b'"' => {
            return quoted(source, text, '"').map(|(inner, rest)| (TokenKind::Text(inner), rest));
        }
        mark @ (b'(' | b')' | b'{' | b'}' | b',' | b';') => {
            return Ok((TokenKind::Mark(mark.into()), &text[1..]));
        }
        _ => {}
    }
    // Before the keywords, since `inf` starts with `IN`.
    if let Some((number, rest)) = Number::at_start_of(text) {
        return Ok((TokenKind::Number(number), rest));
    }
    for (spelling, kind) in &SPELLINGS {
        if let Some(rest) = strip_keyword(text, spelling) {
            return Ok((kind.clone(), rest));
        }
    }
    for (spelling, negative) in [("IsNegative", true), ("IsPositive", false)] {
        let Some(rest) = strip_keyword(text, spelling) else { continue };
        let call = rest.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let Some((name, rest)) = call else {
            return Err((source.about(&text[..spelling.len()], "this function needs parentheses"))
                .help(format!("write `{spelling}(Name)`, or `{spelling}()` for the whole row"))
                .fail(Exit::Rules));
        };
        let name = if name.contains('\n') { name.trim() } else { name };
        return Ok((TokenKind::Function { negative, name }, rest));
    }
    Err(unexpected(source, text))
}

/// Reads from an opening `[` or `"` to `close`, on one line.
fn quoted<'s>(source: &Source, text: &'s str, close: char) -> Result<(Cow<'s, str>, &'s str)> {
    let (mut unescaped, mut rest) = (String::new(), &text[1..]);
    loop {
        let (plain, stop) = rest.split_at(rest.find([close, '\\', '\n']).unwrap_or(rest.len()));
        if let Some(after) = stop.strip_prefix(close) {
            let inner =
                if unescaped.is_empty() { plain.into() } else { (unescaped + plain).into() };
            return Ok((inner, after));
        }
        let problem = match stop.as_bytes() {
            [b'\\', escaped @ (b'\\' | b'"' | b']'), ..] => {
                unescaped.push_str(plain);
                unescaped.push((*escaped).into());
                rest = &stop[2..];
                continue;
            }
            [b'\\', ..] => source
                .about(&stop[..1], "this is not an escape")
                .help(r#"the escapes are `\\`, `\"` and `\]`: write a backslash twice"#),
            _ => source
                .about(&text[..text.len() - stop.len()], "this is not closed on its line")
                .help(format!("add `{close}`")),
        };
        return Err(problem.fail(Exit::Rules));
    }
}

fn unexpected(source: &Source, text: &str) -> Failure {
    let line = text.split('\n').next().unwrap_or(text);
    if let Err(failure) = source.check_encoding(line, Exit::Model) {
        return failure;
    }
    // Keywords are cut off any word, so step back to show all of `index`, not `dex`.
    let end = source.span_of(text).start;
    let start = source.text[..end].trim_end_matches(char::is_alphabetic).len();
    let first = text.chars().next().unwrap_or(' ');
    let word = if first.is_alphanumeric() {
        &source.text[start..source.span_of(text.trim_start_matches(char::is_alphanumeric)).start]
    } else {
        &text[..first.len_utf8()]
    };
    let help = match first {
        '!' => "write `<>` for not equal, and `NOT` to negate",
        '&' | '|' => "write `AND` or `OR`",
        '\'' | '“' | '”' | '„' | '‘' | '’' => {
            "text goes in straight double quotes: \"text\""
        }
        _ if line.contains(':') && !line.contains(['[', '"']) => "parameters go above the rules",
        _ => "a parameter goes in brackets and text in double quotes: [OS] = \"linux\"",
    };
    source.about(word, format!("unexpected `{word}` in a rule")).help(help).fail(Exit::Rules)
}
