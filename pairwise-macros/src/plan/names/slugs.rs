//! The words for all values of a parameter, as short as a name needs them.

use pairwise_core::collect::IteratorExt;

use super::words::slug;
use crate::suite::{Origin, Parameter};

/// The words for each value of one parameter, each word after a `_`.
pub(super) struct Slugs {
    /// Those of removed values come last: a name means the same in every configuration.
    pub(super) of_values: Vec<String>,
    /// Whether one is the start of another, so that a name might be read in two ways.
    pub(super) overlap: bool,
}

/// A name takes the first of these that lets it fit.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Wording {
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

pub(super) const WORDINGS: [Wording; 5] =
    [Wording::Full, Wording::Brief, Wording::Changes, Wording::Terse, Wording::Clipped];

/// How many rows of the full product would be called `name`.
pub(super) fn readings(name: &str, slugs: &[&Slugs]) -> usize {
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
    pub(super) fn new(parameter: &Parameter, name: &str, wording: Wording) -> Slugs {
        let values = parameter.values.present.iter().chain(&parameter.values.removed);
        let mut of_values = values.map_to_vec(|value| slug(name, value));
        if let ([only], [value], Origin::Listed) =
            (&mut of_values[..], &parameter.values.present[..], &parameter.origin)
        {
            let is_fixture = value.label.is_none() && !value.is_self_evident();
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
pub(super) fn key_word(texts: &[String], index: usize) -> &str {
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
