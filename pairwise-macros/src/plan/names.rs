//! The names of cases: `case_03_linux_upload_0_no_tls`.
//!
//! Capital letters have a say here in how a value is worded, and in nothing that runs.

use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_core::suite::Case;
use pairwise_report::names::{
    self, push_flag, push_identifier, push_text, KNOWN_FAILURE, MAX_LENGTH,
};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use syn::Lit;

use crate::suite::{short_names, Origin, Parameter, Suite};
use crate::syntax::tokens;
use crate::values::{Constant, Form, Value};

/// A name says something of each of this many values, even if it must then be cut.
const FEW: usize = 3;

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
        let mut name = names::start(case, *number, width);
        let start = name.len();
        let present = (0..case.row.len())
            .filter_to_vec(|&it| case.row[it] < suite.parameters[it].values.present.len());
        let (mut slugs, mut is_shortened): (Vec<&Slugs>, _) = (Vec::new(), false);
        for wording in WORDINGS {
            if worded.len() == wording as usize {
                let slugs = |(index, parameter)| match wording >= Wording::Terse {
                    true => Slugs::new(parameter, key_word(&words, index), wording),
                    false => Slugs::new(parameter, &words[index], wording),
                };
                worded.push(suite.parameters.iter().enumerate().map_to_vec(slugs));
            }
            name.truncate(start);
            for &parameter in &present {
                name.push_str(&worded[wording as usize][parameter].of_values[case.row[parameter]]);
            }
            let last = if present.len() > FEW { Wording::Clipped } else { Wording::Brief };
            if name.len() <= MAX_LENGTH || wording == last {
                slugs.push_all(
                    present.iter().map(|&parameter| &worded[wording as usize][parameter]),
                );
                break;
            }
            is_shortened = true;
        }
        let overlap = slugs.iter().any(|slugs| slugs.overlap);
        if name.len() > MAX_LENGTH || overlap && readings(&name[start..], &slugs) > 1 {
            let text = |&at: &usize| &*suite.parameters[at].values.present[case.row[at]].text;
            names::push_hash(&present.iter().map_to_vec(text), &mut name);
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
    let (mut is_accurate, mut in_full) =
        (old.contains(KNOWN_FAILURE) == new.contains(KNOWN_FAILURE), String::new());
    let mut may_be_a_fixture = false;
    for ((parameter, name), &value) in
        suite.parameters.iter().zip(short_names(&suite.parameters)).zip(row)
    {
        let Some(value) = parameter.values.present.get(value) else { continue };
        let words = slug(&name, value);
        is_accurate &= value.label.is_none() || old.contains(&words) || !new.contains(&words);
        may_be_a_fixture |= value.label.is_none() && !is_self_evident(value);
        in_full += &words;
    }
    // The file may have been written by hand.
    is_accurate
        && (may_be_a_fixture || !new.ends_with(&in_full))
        && old.len() <= MAX_LENGTH
        && old.chars().all(unicode_ident::is_xid_continue)
        && (old.is_ascii() || Ident::new(old, Span::call_site()) == old)
}

/// Whether a reader can tell what `value` is from its text: it seems to be literals and variants.
pub(crate) fn is_self_evident(value: &Value) -> bool {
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
        let mut of_values = values.map_to_vec(|value| slug(name, value));
        if let ([only], [value], Origin::Listed) =
            (&mut of_values[..], &parameter.values.present[..], &parameter.origin)
        {
            let is_fixture = value.label.is_none() && !is_self_evident(value);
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
            of_values = (0..of_values.len()).map_to_vec(shortened);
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
        |words: &&str| slugs.iter().count_where(|other| starts_with_words(other, words)) == 1;
    let mut starts = slug.match_indices('_').skip(2).map(|(end, _)| &slug[..end]);
    starts.find(|words| slug.len() > SHORT && is_own(words)).unwrap_or(slug).to_owned()
}

/// `slug` with few letters to a word. The element `flags_3` of an array becomes `f3`.
fn clipped(slug: &str, name: &str) -> String {
    const LETTERS: usize = 5;
    let is_number = |word: &str| word.starts_with(|it: char| it.is_ascii_digit());
    let mut slug = slug.to_owned();
    if let Some((array, index)) = name.rsplit_once('_').filter(|(_, index)| is_number(index)) {
        slug = slug.replacen(name, &(first_letters(array, 1).to_owned() + index), 1);
    }
    slug.split('_')
        .map_to_vec(|word| if is_number(word) { word } else { first_letters(word, LETTERS) })
        .join("_")
}

fn first_letters(word: &str, count: usize) -> &str {
    word.char_indices().nth(count).map_or(word, |(end, _)| &word[..end])
}

/// The longest word of one of `texts` that no other has, or else all of it.
fn key_word(texts: &[String], index: usize) -> &str {
    let has = |text: &&String, word: &str| text.split('_').any(|other| other == word);
    let is_own = |word: &&str| {
        word.starts_with(char::is_alphabetic)
            && texts.iter().count_where(|text| has(text, word)) == 1
    };
    let mut longest = "";
    for word in texts[index].split('_') {
        if word.len() > longest.len() && is_own(&word) {
            longest = word;
        }
    }
    if longest.is_empty() {
        &texts[index]
    } else {
        longest
    }
}

/// `name` is the parameter's, for the values that say too little alone.
fn slug(name: &str, value: &Value) -> String {
    let mut slug = String::new();
    match (&value.label, value.literal()) {
        (Some(label), _) => push_text(label, &mut slug),
        (_, Some(Constant::Bool(truth))) => push_flag(name, *truth, &mut slug),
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
    let trees = tokens.into_iter().collect_vec();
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
