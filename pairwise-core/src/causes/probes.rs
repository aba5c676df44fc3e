//! Which rows to run next, while the claims are still taking shape.

use super::describe::Claim;
use super::formula::Formula;
use super::space::Space;
use super::table::{OutcomeTable, RowSet};
use super::trials::Trials;
use crate::Row;
use crate::collect::{IteratorExt, VecExt};
use crate::executor::Outcome;
use crate::model::FREE;
use crate::sorting::sorted_by_key;

/// The failed runs that a cause should have, repeats included, so that it is not there by chance.
const WANTED_FAILED_RUNS: usize = 40;

/// Changes more and more values of a failed row while it still fails alike, until each value that
/// is left has been seen to matter. For a plain combination, this takes the fewest runs.
pub(super) fn narrow(trials: &mut Trials<'_>, space: &mut Space<'_>, seed: usize, claim: &Claim) {
    let (table, outcome) = (&trials.table, Some(Outcome::Failed(claim.failure)));
    let (original, named) = (table.rows[seed].clone(), claim.formula.parameters());
    // The likeliest values come first: the claim's, and then those that its other rows share.
    let alike = table.contained(&table.failed_with(claim.failure), &claim.formula);
    let mut open = sorted_by_key(0..original.len(), &|p| match named.contains(&p) {
        true => f64::MIN,
        false => -(alike.count_in(&table.columns[p][original[p]]) as f64),
    });
    open.keep_where(|&p| table.columns[p].len() > 1);
    let (mut row, mut needed) = (original.clone(), Vec::new());
    let mut chunk = open.len().saturating_sub(named.len()).max(1);
    while !open.is_empty() && trials.spare(1) > 0 {
        let kept = open.len() - chunk.min(open.len());
        let cells = needed.iter().chain(&open[..kept]).map_to_vec(|&p| (p, original[p]));
        let (mut fixed, mut near) = (space.model.partial_row(&cells), row.clone());
        for &p in &open[kept..] {
            near[p] = other_value(&trials.table, space, p, original[p]);
        }
        // Where the rules tie one value to others, those have to change with it.
        let mut probe = space.mend(&fixed, near.clone()).filter(|probe| *probe != row);
        if probe.is_none() && chunk == 1 {
            fixed = space.model.partial_row(&[(open[kept], near[open[kept]])]);
            probe = space.mend(&fixed, near);
        }
        let is_refuted = chunk > 1
            && !trials
                .table
                .covered(&trials.table.passed(), &Formula::of_values(&cells))
                .is_empty();
        let probe = probe.filter(|_| !is_refuted).filter(|probe| {
            let unrun = trials.unrun(vec![probe.clone()]);
            trials.run(&unrun);
            let index = trials.table.index_of(probe.clone());
            trials.table.outcomes[index] == outcome
        });
        if let Some(probe) = probe {
            row = probe;
            open.truncate(kept);
            chunk = chunk.min(open.len() / 4).max(1);
        } else if chunk == 1 {
            needed.push_all(open.pop());
            chunk = (open.len() / 4).max(1);
        } else {
            chunk = (chunk / 2).min(open.len().div_ceil(3));
        }
    }
}

/// Another valid value, if there is one: that which has failed least.
fn other_value(table: &OutcomeTable<'_>, space: &Space<'_>, p: usize, value: usize) -> usize {
    let (passed, failed) = (table.passed(), table.failed());
    let risk = |v: usize| {
        let (bad, good) =
            (failed.count_in(&table.columns[p][v]), passed.count_in(&table.columns[p][v]));
        (bad + 1) as f64 / (good + 1) as f64
    };
    let others = space.valid[p].iter().copied().filter(|&other| other != value).take(16);
    sorted_by_key(others, &risk).first().copied().unwrap_or(value)
}

/// The passed rows that a formula only just leaves out, by the part of it that does so.
fn near_misses(table: &OutcomeTable<'_>, formula: &Formula) -> Vec<RowSet> {
    let passed = table.with_invalid(&table.passed(), formula.invalid_parameter(table.model));
    let inside = table.satisfying(&passed, &formula.all);
    let mut misses = formula.unless.iter().map_to_vec(|clauses| table.satisfying(&inside, clauses));
    if !formula.either.is_empty() {
        misses.push(inside);
    }
    for position in 0..formula.all.len() {
        let mut looser =
            Formula { unless: formula.unless.clone(), ..Formula::of_clauses(formula.all.clone()) };
        looser.all.remove(position);
        misses.push(table.contained(&passed, &looser));
    }
    misses.keep_where(|rows| !rows.is_empty());
    misses
}

/// About `count` random rows: inside each claim to refute it, at its edges to widen it, and
/// anywhere to find what no claim has yet.
pub(super) fn explore(
    table: &OutcomeTable<'_>,
    space: &mut Space<'_>,
    claims: &[Claim],
    count: usize,
) -> Vec<Row> {
    // Rows to start from, each list with the parameters to keep.
    let (mut inside, mut outside) = (Vec::new(), Vec::new());
    for Claim { formula, failure } in claims {
        let (rows, parameters) =
            (table.covered(&table.failed_with(*failure), formula), formula.parameters());
        if formula.either.len() <= 8 {
            for branch in &formula.either {
                let mut clauses = formula.all.clone();
                clauses.append(&mut branch.clone());
                let named = Formula::of_clauses(clauses).parameters();
                inside.push((table.satisfying(&rows, branch).list(), named));
            }
        }
        let exceptions = formula.unless.len() + usize::from(!formula.either.is_empty());
        if exceptions > 0 {
            let misses = near_misses(table, formula);
            outside.push_all(
                misses.iter().take(exceptions).map(|rows| (rows.list(), parameters.clone())),
            );
        }
        inside.push((rows.list(), parameters));
    }
    inside.keep_where(|(rows, _)| !rows.is_empty());
    let (mut rows, free) = (Vec::new(), space.model.partial_row(&[]));
    for _ in 0..count {
        let (mut fixed, kind) = (free.clone(), space.random.below(10));
        let starts = if kind == 0 && !outside.is_empty() { &outside } else { &inside };
        if kind < 7 && !starts.is_empty() {
            let (anchors, parameters) = &starts[space.random.below(starts.len())];
            let anchor = &table.rows[space.pick(anchors)];
            parameters.iter().for_each(|&p| fixed[p] = anchor[p]);
            if kind >= 4 && !parameters.is_empty() {
                fixed[space.pick(parameters)] = FREE;
            }
        } else if kind == 9 && !space.invalid.is_empty() {
            let (p, value) = space.invalid[space.random.below(space.invalid.len())];
            fixed[p] = value;
        }
        rows.push_all(space.draw(&fixed));
    }
    rows
}

/// Rows that differ from a passed row in one value, or in as few more as the rules demand.
pub(super) fn neighbours(
    table: &OutcomeTable<'_>,
    space: &mut Space<'_>,
    limit: usize,
) -> Vec<Row> {
    let (passed, mut rows) = (table.passed().first(limit), Vec::new());
    for turn in 0..if passed.is_empty() || table.parameters.is_empty() { 0 } else { limit } {
        let (near, p) = (&table.rows[passed[turn % passed.len()]], turn % table.parameters.len());
        let fixed = space.model.partial_row(&[(p, other_value(table, space, p, near[p]))]);
        rows.push_all(space.mend(&fixed, near.clone()));
    }
    rows
}

/// Passed and failed rows to run again, from the parts of a claim that the fewest rows speak for.
/// There are up to `cheap` in all, or up to `most` if chance could well have made the claim.
pub(super) fn witnesses(
    table: &OutcomeTable<'_>,
    space: &mut Space<'_>,
    claim: &Claim,
    cheap: usize,
    most: usize,
) -> (Vec<usize>, Vec<usize>) {
    let formula = &claim.formula;
    let rows = table.covered(&table.failed_with(claim.failure), formula);
    let clauses =
        formula.unless.iter().chain(&formula.either).fold(formula.all.len(), |n, c| n + c.len());
    let needed = if rows.count() >= 4 + 2 * clauses { 1 } else { most.clamp(2, 5) - 1 };
    let passing = (cheap / if formula.plain().is_some() { 4 } else { 2 }).clamp(1, 8);
    let wanted = WANTED_FAILED_RUNS.saturating_sub(rows.count()).max(8);
    let failing = cheap.saturating_sub(passing).clamp(needed, wanted);

    let (mut misses, mut parts) = (near_misses(table, formula), vec![rows.clone()]);
    misses.push_all(misses.is_empty().then(|| table.passed()));
    parts.push_all(formula.either.iter().take(64).map(|branch| table.satisfying(&rows, branch)));
    let mut pick = |sets: Vec<RowSet>, count: usize| {
        let mut lists = sets.iter().map_to_vec(RowSet::list);
        lists.keep_where(|list| !list.is_empty());
        let order = sorted_by_key(0..lists.len(), &|index| lists[index].len() as f64);
        order.iter().cycle().take(count).map_to_vec(|&index| space.pick(&lists[index]))
    };
    (pick(misses, passing), pick(parts, failing))
}
