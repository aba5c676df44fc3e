//! What each cell of the grid shows: its pair's status, unless a failure says more.

use pairwise_core::causes::Formula;
use pairwise_report::description::Description;

use crate::report::pairs::{Pair, PairTable, Status, outwards};
use crate::report::summary::Suite;

// These go on from the statuses, in the order of `LOOKS` in `pairs.js`.
/// Every row with the pair has a cause in it.
const HOLDS_CAUSE: u8 = Status::NoPair as u8 + 1;
/// The pair has passed, and is also part of a failure that no pair explains. Without this mark, a
/// bug that needs three values could leave the whole grid green.
const IN_FAILURE: u8 = HOLDS_CAUSE + 1;

/// A digit for each pair.
pub(super) fn marks(suite: &Suite, table: &PairTable) -> String {
    let description = suite.description();
    let mut marks: Vec<u8> = table.statuses.iter().map(|&status| status as u8).collect();
    // The pairs of the failures that no one pair explains.
    let mut involved = Vec::new();
    let mut is_shown = vec![false; suite.record.cases.len()];
    for finding in &suite.findings {
        let Some(formula) = finding.formulas.first() else { continue };
        let named = named(description, table, formula);
        let mut involve = |cells: &mut dyn Iterator<Item = (usize, usize)>| {
            let is_named =
                |&(p, value): &(usize, usize)| named.contains(&p) && value < table.sizes[p];
            let cells: Vec<_> = cells.filter(is_named).collect();
            for &first in &cells {
                let later = cells.iter().filter(|second| second.0 > first.0);
                involved.extend(later.map(|&second| [first, second]));
            }
            cells.len() >= named.len().min(2)
        };
        involve(&mut finding.example.iter().copied());
        if finding.cause().is_none() {
            continue;
        }
        for &case in &finding.cases {
            is_shown[case] |=
                involve(&mut description.plan.cases[case].row.iter().copied().enumerate());
        }
        for pair in pairs_with(description, table, formula, &named) {
            if matches!(table.status(pair), Status::OnlyInFailures | Status::NotRun) {
                marks[table.index(pair)] = HOLDS_CAUSE;
            }
        }
    }
    let mut mark = |pair: Pair| {
        if table.status(pair) == Status::Passed {
            marks[table.index(pair)] = IN_FAILURE;
        }
    };
    involved.into_iter().for_each(&mut mark);
    let cases = suite.troubled_cases().filter(|&case| !is_shown[case]);
    let explored = suite.record.exploration.as_ref().and_then(|found| found.failed.as_ref());
    let rows = cases.map(|case| &description.plan.cases[case].row);
    for row in rows.chain(explored.map(|failed| &failed.row)) {
        description.plan.model.for_each_pair(row, &mut mark);
    }
    marks.into_iter().map(|mark| char::from(b'0' + mark)).collect()
}

/// The grid's parameters that a formula names. A field stands for the variant that it is inside.
fn named(suite: &Description, table: &PairTable, formula: &Formula) -> Vec<usize> {
    let mut all = formula.parameters();
    all.retain(|&parameter| table.sizes[parameter] > 1);
    let is_implied = |outer: usize| all.iter().any(|&inner| suite.is_inside(inner, outer));
    all.iter().copied().filter(|&parameter| !is_implied(parameter)).collect()
}

/// The pairs that are enough for a cause. One that names three parameters has none.
fn pairs_with(
    suite: &Description,
    table: &PairTable,
    cause: &Formula,
    named: &[usize],
) -> Vec<Pair> {
    let (first, others) = match named {
        [only] => (*only, &table.varying[..]),
        [first, _] => (*first, &named[1..]),
        _ => return Vec::new(),
    };
    let (mut row, mut pairs) = (vec![0; table.sizes.len()], Vec::new());
    let cells = |parameter: usize| (0..table.sizes[parameter]).map(move |value| (parameter, value));
    for a in cells(first) {
        for b in others.iter().filter(|&&other| other != first).flat_map(|&other| cells(other)) {
            outwards(suite, b).chain(outwards(suite, a)).for_each(|(p, value)| row[p] = value);
            if cause.contains(&row) {
                pairs.push([a.min(b), a.max(b)]);
            }
        }
    }
    pairs
}
