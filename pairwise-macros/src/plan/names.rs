//! The names of cases: `case_03_linux_upload_0_no_tls`.

use pairwise_core::suite::Case;

use crate::suite::{Origin, Parameter, Suite, Value};
use crate::syntax::{any_token, is_plain, peel, Kind, Literal, Token};

const MAX_LENGTH: usize = 80;
const SYMBOLS: &str = " space !bang \"quote #hash $dollar %percent &ampersand 'apostrophe (open )close \
    *star +plus ,comma -dash .dot /slash :colon ;semicolon <less =equals >greater ?question @at \
    [open \\backslash ]close ^caret _underscore `backtick {open |pipe }close ~tilde \ttab \nlf \rcr \0nul";

/// The words for each value of one parameter, each word after a `_`.
struct Slugs {
    /// Those of removed values come last: a name means the same in every configuration.
    of_values: Vec<String>,
    /// Whether one is the start of another, so that a name might be read in two ways.
    overlap: bool,
}

pub(super) fn name_cases(suite: &Suite, cases: &[Case]) -> Vec<String> {
    let mut names = Vec::new();
    let slugs: Vec<Slugs> = suite.parameters.iter().map(Slugs::new).collect();
    let overlap = slugs.iter().any(|slugs| slugs.overlap);
    let width = cases.len().to_string().len().max(2);
    for (index, case) in cases.iter().enumerate() {
        let mut name = format!("case_{:0width$}", index + 1);
        let start = name.len();
        for (slugs, &value) in slugs.iter().zip(&case.row) {
            name.push_str(&slugs.of_values[value]);
        }
        if name.len() > MAX_LENGTH || overlap && readings(&name[start..], &slugs) > 1 {
            let mut values = String::new();
            for (parameter, &value) in suite.parameters.iter().zip(&case.row) {
                values.push_str(&parameter.values.present[value].text);
                values.push('\n');
            }
            let hash = format!("_{:08x}", short_hash(&values));
            name.truncate(MAX_LENGTH - hash.len());
            name = name.trim_end_matches('_').to_owned() + &hash;
        }
        names.push(name);
    }
    names
}

/// FNV-1a. Unlike the standard library's hashers, it will never change.
pub(crate) fn short_hash(text: &str) -> u32 {
    let mut hash: u32 = 0x811c_9dc5;
    for &byte in text.as_bytes() {
        hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    }
    hash
}

/// How many rows of the full product would be called `name`.
fn readings(name: &str, slugs: &[Slugs]) -> usize {
    // Where a reading has got to, and in how many ways.
    let mut reached = vec![(0, 1usize)];
    for parameter in slugs {
        let mut next: Vec<(usize, usize)> = Vec::new();
        for &(start, ways) in &reached {
            for slug in
                parameter.of_values.iter().filter(|slug| starts_with_words(&name[start..], slug))
            {
                match next.iter_mut().find(|(end, _)| *end == start + slug.len()) {
                    Some((_, known)) => *known = known.saturating_add(ways),
                    None => next.push((start + slug.len(), ways)),
                }
            }
        }
        reached = next;
    }
    reached.iter().find(|(end, _)| *end == name.len()).map_or(0, |(_, ways)| *ways)
}

fn starts_with_words(text: &str, words: &str) -> bool {
    text.strip_prefix(words).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
}

impl Slugs {
    fn new(parameter: &Parameter) -> Slugs {
        let values = parameter.values.present.iter().chain(&parameter.values.removed);
        let mut of_values: Vec<String> = values.map(|value| slug(parameter, value)).collect();
        if let ([only], [value], Origin::Listed) =
            (&mut of_values[..], &parameter.values.present[..], &parameter.origin)
        {
            let is_fixture = value.label.is_none() && !is_plain(&value.tokens, &[]);
            if is_fixture {
                only.clear();
            }
        }
        // In order, a slug comes just before those that start with its words.
        let mut sorted: Vec<String> = Vec::new();
        for slug in &of_values {
            let words = format!("{slug}_");
            sorted.insert(sorted.partition_point(|earlier| *earlier < words), words);
        }
        let overlap = (1..sorted.len()).any(|index| sorted[index].starts_with(&sorted[index - 1]));
        Slugs { of_values, overlap }
    }
}

fn slug(parameter: &Parameter, value: &Value) -> String {
    let mut slug = String::new();
    let name = parameter.name.trim_start_matches("r#");
    let is_telling = |token: &Token| match token.kind {
        Kind::Word => !token.is_any(&["true", "false", "None", "Some"]),
        Kind::Literal => token.text.ends_with(['"', '\'', '#']),
        _ => false,
    };
    match (&value.label, &value.literal) {
        (Some(label), _) => push_text(label, &mut slug),
        (_, Some(Literal::Bool(truth))) => {
            slug.push_str(if *truth { "" } else { "_no" });
            push_identifier(name, &mut slug);
        }
        _ => {
            if !any_token(&value.tokens, &is_telling) {
                push_identifier(name, &mut slug);
            }
            push_tokens(peel(&value.tokens), &mut slug);
        }
    }
    slug
}

fn push_tokens(tokens: &[Token], slug: &mut String) {
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Word => {
                // `Browser::Safari` is told by its end, and `String::new` or `u8::MAX` is not.
                let qualifies = matches!(&tokens[index + 1..], [colons, next, ..]
                    if colons.is("::") && (next.is_camel_case() || token.is_any(&["crate", "super", "self", "std", "core"])));
                if !qualifies {
                    push_identifier(token.unraw(), slug);
                }
            }
            Kind::Literal => match Literal::parse(token.alone()) {
                Some(Literal::Text(text)) => push_text(&text, slug),
                Some(Literal::Char(character)) => push_text(&character.to_string(), slug),
                Some(Literal::Bytes(bytes)) => push_text(&String::from_utf8_lossy(&bytes), slug),
                Some(Literal::Integer(byte)) if token.text.starts_with("b'") => {
                    push_text(&char::from(byte as u8).to_string(), slug);
                }
                _ => push_text(&token.text, slug),
            },
            Kind::Group if token.is("[") && token.inner.is_empty() => slug.push_str("_empty"),
            Kind::Group => push_tokens(&token.inner, slug),
            Kind::Punct if token.is("-") => slug.push_str("_minus"),
            Kind::Punct | Kind::Lifetime => {}
        }
    }
}

/// `NonNumeric` gives `_non_numeric`.
fn push_identifier(identifier: &str, slug: &mut String) {
    let mut spaced = String::new();
    let mut after_lowercase = false;
    for character in identifier.chars() {
        if after_lowercase && character.is_ascii_uppercase() {
            spaced.push(' ');
        }
        after_lowercase = character.is_ascii_lowercase();
        spaced.push(character);
    }
    push_text(&spaced, slug);
}

/// The ASCII words of `text`. When it has none, the names of its first characters.
fn push_text(text: &str, slug: &mut String) {
    let start = slug.len();
    let mut in_word = false;
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() {
            if !in_word {
                let is_negative =
                    slug.len() == start && byte.is_ascii_digit() && text.starts_with('-');
                slug.push_str(if is_negative { "_minus_" } else { "_" });
            }
            slug.push(char::from(byte.to_ascii_lowercase()));
        }
        in_word = byte.is_ascii_alphanumeric();
    }
    if text.is_empty() {
        slug.push_str("_empty");
    } else if slug.len() == start {
        for character in text.chars().take(3) {
            slug.push('_');
            match SYMBOLS.split_once(character).and_then(|(_, rest)| rest.split(' ').next()) {
                Some(name) => slug.push_str(name),
                None => slug.push_str(&format!("u{:04x}", u32::from(character))),
            }
        }
    }
}
