//! What each cell of the grid shows: its pair's status, unless a failure says more.

use pairwise_core::causes::Formula;
use pairwise_report::description::Description;
use serde::Serialize;

use crate::report::pairs::{Pair, PairTable, Status, outwards};
use crate::report::summary::Suite;

// These go on from the statuses, in the order of `LOOKS` in `pairs.js`.
/// Every row with the pair has a cause in it.
const HOLDS_CAUSE: u8 = Status::NoPair as u8 + 1;
/// The pair has passed, and is also part of a failure that no pair explains. Without this mark, a
/// bug that needs three values could leave the whole grid green.
const IN_FAILURE: u8 = HOLDS_CAUSE + 1;

#[derive(Default, Serialize)]
pub(super) struct Marks {
    /// A digit for each pair.
    marks: String,
    /// Two values of the first finding that names as many, where the grid may start.
    lead: Option<Pair>,
}

impl Marks {
    pub(super) fn new(suite: &Suite, table: &PairTable) -> Self {
        let (description, passed) = (suite.description(), Status::Passed as u8);
        let mut marks: Vec<u8> = table.statuses.iter().map(|&status| status as u8).collect();
        let mut lead = None;
        for finding in &suite.findings {
            let Some(formula) = finding.formulas.first() else { continue };
            let named = named(description, table, formula);
            for pair in
                finding.cause().map_or(vec![], |it| pairs_with(description, table, it, &named))
            {
                if matches!(table.status(pair), Status::OnlyInFailures | Status::NotRun) {
                    marks[table.index(pair)] = HOLDS_CAUSE;
                }
            }
            let rows = finding.cases.iter().map(|&case| &description.plan.cases[case].row);
            let failed = rows.map(|row| named.iter().map(|&p| (p, row[p])).collect());
            for mut cells in failed.chain([finding.example.clone()]) {
                cells.retain(|&(p, value)| named.contains(&p) && value < table.sizes[p]);
                for &first in &cells {
                    for &second in cells.iter().filter(|second| second.0 > first.0) {
                        lead.get_or_insert([first, second]);
                        if table.status([first, second]) == Status::Passed {
                            marks[table.index([first, second])] = IN_FAILURE;
                        }
                    }
                }
            }
        }
        // A failed row must show somewhere: if all its pairs still look passed, all are marked.
        let rows = suite.troubled_cases().map(|case| &description.plan.cases[case].row);
        let explored = suite.record.exploration.as_ref().and_then(|found| found.failed.as_ref());
        for row in rows.chain(explored.map(|failed| &failed.row)) {
            let mut places = Vec::new();
            description.plan.model.for_each_pair(row, &mut |pair| places.push(table.index(pair)));
            places.retain(|&place| table.statuses[place] != Status::Forbidden);
            if places.iter().all(|&place| marks[place] == passed) {
                places.iter().for_each(|&place| marks[place] = IN_FAILURE);
            }
        }
        Self { marks: marks.into_iter().map(|mark| char::from(b'0' + mark)).collect(), lead }
    }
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
