//! The names of cases: `case_03_linux_upload_0_no_tls`.

mod slugs;
mod words;

use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_core::suite::Case;
use pairwise_report::names::{self, KNOWN_FAILURE, MAX_LENGTH};
use proc_macro2::{Ident, Span};

use crate::suite::{short_names, Suite};
use slugs::{key_word, readings, Slugs, Wording, WORDINGS};
use words::slug;

/// A name says something of each of this many values, even if it must then be cut.
const FEW: usize = 3;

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
        for &wording in &WORDINGS {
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
        may_be_a_fixture |= value.label.is_none() && !value.is_self_evident();
        in_full += &words;
    }
    // The file may have been written by hand.
    is_accurate
        && (may_be_a_fixture || !new.ends_with(&in_full))
        && old.len() <= MAX_LENGTH
        && old.chars().all(unicode_ident::is_xid_continue)
        && (old.is_ascii() || Ident::new(old, Span::call_site()) == old)
}
