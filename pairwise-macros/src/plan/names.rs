//! The names of cases: `case_03_linux_upload_0_no_tls`.
//!
//! Capital letters have a say here in how a value is worded, and in nothing that runs.

use pairwise_core::suite::Case;
use pairwise_report::fields::fingerprint;
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use syn::Lit;

use crate::suite::{short_names, Origin, Parameter, Suite};
use crate::syntax::tokens;
use crate::values::{Constant, Form, Value};

/// In bytes, since a name may become that of a file.
const MAX_LENGTH: usize = 80;
/// A name says something of each of this many values, even if it must then be cut.
const FEW: usize = 3;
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

/// A name takes the first of these that lets it fit.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Wording {
    Full,
    /// Each value has only the words that tell it from the others, and `false` and `None` have none.
    Brief,
    /// Nor has the first value of any list.
    Changes,
    /// And each other value, or each parameter's name, is one word.
    Terse,
    /// And those words are cut short.
    Clipped,
}

const WORDINGS: [Wording; 5] =
    [Wording::Full, Wording::Brief, Wording::Changes, Wording::Terse, Wording::Clipped];

pub(super) fn name_cases(
    suite: &Suite,
    cases: &[Case],
    numbers: &[usize],
    width: usize,
) -> Vec<String> {
    let (mut names, words) = (Vec::new(), short_names(&suite.parameters));
    let mut worded: Vec<Vec<Slugs>> = Vec::new();
    for (case, number) in cases.iter().zip(numbers) {
        let mut name = format!("case_{number:0width$}");
        name.extend(case.known_failure.map(|_| "_known_failure"));
        let start = name.len();
        let mut present: Vec<usize> = (0..case.row.len()).collect();
        present.retain(|&it| case.row[it] < suite.parameters[it].values.present.len());
        let (mut slugs, mut is_shortened): (Vec<&Slugs>, _) = (Vec::new(), false);
        for wording in WORDINGS {
            if worded.len() == wording as usize {
                let slugs = |(index, parameter)| match wording >= Wording::Terse {
                    true => Slugs::new(parameter, key_word(&words, index), wording),
                    false => Slugs::new(parameter, &words[index], wording),
                };
                worded.push(suite.parameters.iter().enumerate().map(slugs).collect());
            }
            name.truncate(start);
            for &parameter in &present {
                name.push_str(&worded[wording as usize][parameter].of_values[case.row[parameter]]);
            }
            let last = if present.len() > FEW { Wording::Clipped } else { Wording::Brief };
            if name.len() <= MAX_LENGTH || wording == last {
                slugs.extend(present.iter().map(|&parameter| &worded[wording as usize][parameter]));
                break;
            }
            is_shortened = true;
        }
        let overlap = slugs.iter().any(|slugs| slugs.overlap);
        if name.len() > MAX_LENGTH || overlap && readings(&name[start..], &slugs) > 1 {
            let mut values = String::new();
            for &parameter in &present {
                values.push_str(
                    &suite.parameters[parameter].values.present[case.row[parameter]].text,
                );
                values.push('\n');
            }
            let hash = format!("_{:08x}", fingerprint(&values) as u32);
            while name.len() + hash.len() > MAX_LENGTH {
                name.truncate(name.rfind('_').unwrap_or(start));
            }
            name += &hash;
        }
        if name.len() == start && is_shortened {
            name.push_str("_first_values");
        }
        if !name.is_ascii() {
            // The compiler normalises a name, and the runner must know the test's.
            name = Ident::new(&name, Span::call_site()).to_string();
        }
        names.push(name);
    }
    names
}

/// Whether a locked case may keep its `old` name. What is shortened, hashed or left out as a fixture
/// depends on the other values, so the `new` name may differ for no reason of the case's own.
pub(super) fn can_stay(suite: &Suite, row: &[usize], old: &str, new: &str) -> bool {
    const MARK: &str = "_known_failure";
    let (mut is_true, mut in_full) = (old.contains(MARK) == new.contains(MARK), String::new());
    let mut may_be_a_fixture = false;
    for ((parameter, name), &value) in
        suite.parameters.iter().zip(short_names(&suite.parameters)).zip(row)
    {
        let Some(value) = parameter.values.present.get(value) else { continue };
        let words = slug(&name, value);
        is_true &= value.label.is_none() || old.contains(&words) || !new.contains(&words);
        may_be_a_fixture |= value.label.is_none() && !shows_its_worth(value);
        in_full += &words;
    }
    // The file may have been written by hand.
    is_true
        && (may_be_a_fixture || !new.ends_with(&in_full))
        && old.len() <= MAX_LENGTH
        && old.chars().all(unicode_ident::is_xid_continue)
        && (old.is_ascii() || Ident::new(old, Span::call_site()) == old)
}

/// Whether a reader can tell what `value` is from its text: it seems to be literals and variants.
pub(crate) fn shows_its_worth(value: &Value) -> bool {
    !value.form.any(&|part| match part {
        Form::Named(it) => !is_capitalised(it.name()),
        other => matches!(other, Form::Opaque(_)),
    }) && (value.form.constant().is_none() || value.literal().is_some())
}

/// `Safari` and `V2` are, and `MAX` and `new` are not.
fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && (word.len() <= 2 || word.contains(char::is_lowercase))
}

/// How many rows of the full product would be called `name`.
fn readings(name: &str, slugs: &[&Slugs]) -> usize {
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
    fn new(parameter: &Parameter, name: &str, wording: Wording) -> Slugs {
        let values = parameter.values.present.iter().chain(&parameter.values.removed);
        let mut of_values: Vec<String> = values.map(|value| slug(name, value)).collect();
        if let ([only], [value], Origin::Listed) =
            (&mut of_values[..], &parameter.values.present[..], &parameter.origin)
        {
            let is_fixture = value.label.is_none() && !shows_its_worth(value);
            if is_fixture {
                only.clear();
            }
        }
        if wording != Wording::Full {
            for (slug, value) in of_values.iter_mut().zip(&parameter.values.present) {
                if value.text.starts_with("Some(") && value.label.is_none() {
                    *slug = format!("{slug}_")
                        .replacen("_some_", "_", 1)
                        .trim_end_matches('_')
                        .to_owned();
                }
            }
            let is_named = |slug: &str| {
                slug.is_empty()
                    || [format!("_{name}"), format!("_no_{name}")]
                        .iter()
                        .any(|start| slug.starts_with(start))
            };
            let shortened = |index: usize| match wording {
                Wording::Terse | Wording::Clipped if !is_named(&of_values[index]) => {
                    format!("_{}", key_word(&of_values, index).trim_start_matches('_'))
                }
                _ => brief(&of_values, index),
            };
            of_values = (0..of_values.len()).map(shortened).collect();
            for (index, value) in parameter.values.present.iter().enumerate() {
                let is_plain = value.label.is_none() && matches!(&*value.text, "false" | "None");
                let is_usual = match wording {
                    Wording::Brief => is_plain || of_values.len() == 1,
                    _ => index == 0,
                };
                if is_usual {
                    of_values[index].clear();
                } else if wording == Wording::Clipped {
                    of_values[index] = clipped(&of_values[index], name);
                }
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

/// A long slug without the words after those that tell it from the others.
fn brief(slugs: &[String], index: usize) -> String {
    const SHORT: usize = 20;
    let slug = &slugs[index];
    let is_own =
        |words: &&str| slugs.iter().filter(|other| starts_with_words(other, words)).count() == 1;
    let mut starts = slug.match_indices('_').skip(2).map(|(end, _)| &slug[..end]);
    starts.find(|words| slug.len() > SHORT && is_own(words)).unwrap_or(slug).to_owned()
}

/// `slug` with few letters to a word. The element `flags_3` of an array becomes `f3`.
fn clipped(slug: &str, name: &str) -> String {
    const LETTERS: usize = 5;
    let is_number = |word: &str| word.starts_with(|it: char| it.is_ascii_digit());
    let mut slug = slug.to_owned();
    if let Some((array, index)) = name.rsplit_once('_').filter(|(_, index)| is_number(index)) {
        slug =
            slug.replacen(name, &String::from_iter(array.chars().take(1).chain(index.chars())), 1);
    }
    let clip = |word: &str| {
        word.chars().take(if is_number(word) { word.len() } else { LETTERS }).collect()
    };
    slug.split('_').map(clip).collect::<Vec<String>>().join("_")
}

/// The longest word of one of `texts` that no other has, or else all of it.
fn key_word(texts: &[String], index: usize) -> &str {
    let has = |text: &&String, word: &str| text.split('_').any(|other| other == word);
    let is_own = |word: &&str| {
        word.starts_with(char::is_alphabetic)
            && texts.iter().filter(|text| has(text, word)).count() == 1
    };
    texts[index].rsplit('_').filter(is_own).max_by_key(|word| word.len()).unwrap_or(&texts[index])
}

/// `name` is the parameter's, for the values that say too little alone.
fn slug(name: &str, value: &Value) -> String {
    let mut slug = String::new();
    match (&value.label, value.literal()) {
        (Some(label), _) => push_text(label, &mut slug),
        (_, Some(Constant::Bool(truth))) => {
            slug.push_str(if *truth { "" } else { "_no" });
            push_identifier(name, &mut slug);
        }
        _ => {
            // A derived enum is named as in the text, whatever path leads to it.
            let tokens: TokenStream = value.text.parse().unwrap_or_default();
            let is_telling = tokens::any(&tokens, &mut |trees, index| match &trees[index] {
                TokenTree::Ident(it) => {
                    !matches!(&*it.to_string(), "true" | "false" | "None" | "Some")
                }
                TokenTree::Literal(it) => it.to_string().ends_with(['"', '\'', '#']),
                _ => false,
            });
            if !is_telling {
                push_identifier(name, &mut slug);
            }
            push_tokens(tokens, &mut slug);
        }
    }
    slug
}

fn push_tokens(tokens: TokenStream, slug: &mut String) {
    let trees: Vec<TokenTree> = tokens.into_iter().collect();
    for (index, tree) in trees.iter().enumerate() {
        match tree {
            TokenTree::Ident(_) if index > 0 && tokens::is_punct(trees.get(index - 1), '\'') => {}
            TokenTree::Ident(word) => {
                let word = word.to_string();
                let is_root = matches!(&*word, "crate" | "super" | "self" | "std" | "core");
                // `Browser::Safari` is told by its end, and `String::new` or `u8::MAX` is not.
                let qualifies = tokens::is_separator(&trees, index + 1)
                    && (is_root
                        || trees.get(index + 3).is_some_and(|it| is_capitalised(&it.to_string())));
                if !qualifies {
                    push_identifier(word.trim_start_matches("r#"), slug);
                }
            }
            TokenTree::Literal(literal) => {
                let text = match Lit::new(literal.clone()) {
                    Lit::Str(it) => it.value(),
                    Lit::Char(it) => it.value().to_string(),
                    Lit::Byte(it) => char::from(it.value()).to_string(),
                    Lit::ByteStr(it) => String::from_utf8_lossy(&it.value()).into_owned(),
                    _ => literal.to_string(),
                };
                push_text(&text, slug);
            }
            TokenTree::Group(it)
                if it.delimiter() == Delimiter::Bracket && it.stream().is_empty() =>
            {
                slug.push_str("_empty");
            }
            TokenTree::Group(it) => push_tokens(it.stream(), slug),
            TokenTree::Punct(it)
                if it.as_char() == '-' && !tokens::is_punct(trees.get(index + 1), '>') =>
            {
                slug.push_str("_minus");
            }
            TokenTree::Punct(_) => {}
        }
    }
}

/// `NonNumeric` gives `_non_numeric`.
fn push_identifier(identifier: &str, slug: &mut String) {
    let mut spaced = String::new();
    let mut after_lowercase = false;
    for character in identifier.chars() {
        if after_lowercase && character.is_uppercase() {
            spaced.push(' ');
        }
        after_lowercase = character.is_lowercase();
        spaced.push(character);
    }
    push_text(&spaced, slug);
}

/// The words of `text`. When it has none, the names of its first characters.
fn push_text(text: &str, slug: &mut String) {
    let start = slug.len();
    let mut in_word = false;
    for character in text.chars().flat_map(char::to_lowercase) {
        // The second test keeps to the letters that this compiler knows.
        let may_stand = character != '_' && unicode_ident::is_xid_continue(character);
        if may_stand && character.is_alphanumeric() {
            if !in_word {
                let is_negative =
                    slug.len() == start && character.is_ascii_digit() && text.starts_with('-');
                slug.push_str(if is_negative { "_minus_" } else { "_" });
            }
            slug.push(character);
            in_word = true;
        } else {
            // An accent that stands by itself is left out, and ends no word.
            in_word &= may_stand;
        }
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
