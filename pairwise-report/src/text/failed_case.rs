//! What a failed case adds to its own output.

use pairwise_core::collect::IteratorExt;

use super::words::{combination, plain, rest_of_list};
use crate::description::Description;
use crate::outcome::ShownValue;

/// The pairs of seven arguments are all listed. Past that, [`LISTED_IF_WIDE`] are.
const LISTED_IN_FULL: usize = 21;
const LISTED_IF_WIDE: usize = 12;

/// For each value of each parameter, the cases that have it. Without this, thousands of failed
/// cases would each search the whole plan.
pub struct CasesByValue(Vec<Vec<Vec<usize>>>);

impl CasesByValue {
    /// Indexes the cases of `suite`.
    pub fn new(suite: &Description) -> Self {
        let mut cases = Vec::new();
        for parameter in &suite.parameters {
            cases.push(vec![Vec::new(); parameter.values.len()]);
        }
        for (index, case) in suite.plan.cases.iter().enumerate() {
            for (parameter, &value) in case.row.iter().enumerate() {
                cases[parameter][value].push(index);
            }
        }
        CasesByValue(cases)
    }
}

/// One line for each value that the row has.
pub fn values(suite: &Description, row: &[usize], shown: &[ShownValue]) -> String {
    let mut width = 0;
    let present =
        (0..row.len()).filter_to_vec(|&index| row[index] < suite.plan.model.present(index));
    for &index in &present {
        width = width.max(suite.parameters[index].name.chars().count());
    }
    let mut text = String::new();
    for index in present {
        let parameter = &suite.parameters[index];
        let value = &parameter.values[row[index]];
        let notes = value_notes(suite, (index, row[index]), shown);
        let notes = if notes.is_empty() { notes } else { format!("  ({notes})") };
        text += &plain(&format!("  {:width$} = {}{notes}", parameter.name, value.source));
        text.push('\n');
    }
    text
}

/// What a value's source does not say: its label, that it is invalid, and what it came to.
pub fn value_notes(
    suite: &Description,
    (index, at): (usize, usize),
    shown: &[ShownValue],
) -> String {
    let parameter = &suite.parameters[index];
    let value = &parameter.values[at];
    let mut notes = Vec::new();
    if let Some(label) = value.label.as_ref().filter(|label| **label != value.source) {
        notes.push(label.clone());
    }
    if suite.plan.model.parameters[index][at].invalid {
        notes.push("invalid".to_owned());
    }
    for hidden in shown {
        if hidden.parameter == index && !["", &parameter.name].contains(&&*hidden.name) {
            notes.push(format!("{} = {}", hidden.name, hidden.text));
        } else if hidden.parameter == index && !value.source.ends_with(&hidden.text) {
            notes.push(format!("= {}", hidden.text));
        }
    }
    plain(&notes.join(", "))
}

/// The pairs of a row that failed. `index` is its case, if it has one, and `passed` marks the cases
/// that have so far.
pub fn pairs_touched(
    suite: &Description,
    by_value: &CasesByValue,
    row: &[usize],
    index: Option<usize>,
    passed: &[bool],
) -> String {
    let (model, mut pairs) = (&suite.plan.model, Vec::new());
    model.for_each_pair(row, &mut |pair| pairs.push(pair));
    if pairs.is_empty() {
        return String::new();
    }
    let wide = pairs.len() > LISTED_IN_FULL;
    // From most to least suspect: in no other case, in no passed case, and the rest.
    let mut ranks: [Vec<(String, bool)>; 3] = Default::default();
    for pair in &pairs {
        let has =
            |case: usize| Some(case) != index && model.covers(&suite.plan.cases[case].row, pair);
        let others = &by_value.0[pair[0].0][pair[0].1];
        let alone = !others.iter().any(|&case| has(case));
        let rank = match wide && !alone {
            true => 1 + usize::from(others.iter().any(|&case| passed[case] && has(case))),
            false => 0,
        };
        if ranks[rank].len() < LISTED_IN_FULL {
            ranks[rank].push((combination(suite, pair), alone));
        }
    }
    let [mut listed, mut unproven, mut rest] = ranks;
    listed.append(&mut unproven);
    listed.append(&mut rest);
    listed.truncate(if wide { LISTED_IF_WIDE } else { LISTED_IN_FULL });

    let mut width = 0;
    for (pair, _) in &listed {
        width = width.max(pair.chars().count()).min(60);
    }
    let mut text = format!("pairs touched ({}):\n", pairs.len());
    for (pair, alone) in &listed {
        text += &match alone {
            true => format!("  {pair:width$}    only in this case\n"),
            false => format!("  {pair}\n"),
        };
    }
    text + &rest_of_list(pairs.len(), listed.len())
}
