//! The lines that tell one failure: blocks, then a short formula in place of several blocks wherever
//! that reads better, and then one line for each group of those that belong together.

use super::blocks::Split;
use crate::causes::formula::{Clause, Formula};
use crate::causes::table::RowSet;
use crate::collect::{IteratorExt, VecExt};
use crate::sorting::sorted_by_key;

/// A failure that needs more blocks than this, and has no short formula, is listed outright.
const MAX_BLOCKS: usize = 32;
/// With more lines than this, those that share any parameter become one.
const MAX_LINES: usize = 4;
/// The same, for lines of three plain values at most, which are quick to read.
const MAX_PLAIN_LINES: usize = 8;

struct Line {
    formula: Formula,
    parameters: Vec<usize>,
    /// The wanted rows that it has.
    rows: RowSet,
    /// The same rows without exceptions.
    branches: Vec<Vec<Clause>>,
}

impl Split<'_> {
    /// Formulas that together have every wanted row, and no barred one.
    pub(super) fn lines(&self) -> Vec<Formula> {
        let (blocks, open) = self.cover(MAX_BLOCKS);
        let mut lines = blocks.into_iter().map_to_vec(|b| self.line(Formula::of_clauses(b), &[]));
        if !open.is_empty() {
            let (mut parameters, named) = self.ranked(&lines.iter().collect_vec());
            if let Some(formula) = self.fit(&parameters[..named], true) {
                return vec![formula];
            }
            parameters.keep_where(|&p| self.table.columns[p].len() > 1);
            return vec![united(self.listing(parameters))];
        }
        self.drop_needless(&mut lines);
        while self.shorten(&mut lines) {}
        let mut formulas = Vec::new();
        for group in groups(&lines, &belong_together(&lines)) {
            if group.len() == 1 || read_well_apart(self, &group) {
                formulas.push_all(group.iter().map(|line| line.formula.clone()));
            } else {
                formulas.push(united(self.line(Formula::default(), &group).branches));
            }
        }
        formulas
    }

    /// The line of a formula that replaces the lines of `parts`, if there are any.
    fn line(&self, formula: Formula, parts: &[&Line]) -> Line {
        let mut branches = Vec::new();
        parts.iter().for_each(|part| branches.extend_from_slice(&part.branches));
        if formula.unless.is_empty() && (parts.is_empty() || !formula.all.is_empty()) {
            branches = vec![formula.all.clone()];
        }
        let rows = self.table.contained(&self.wanted, &formula);
        Line { parameters: formula.parameters(), rows, formula, branches }
    }

    /// All parameters, by how many rows the lines that name them have, and how many are named.
    fn ranked(&self, lines: &[&Line]) -> (Vec<usize>, usize) {
        let mut weights = vec![0.0; self.table.parameters.len()];
        for line in lines {
            let rows = line.rows.count() as f64;
            line.parameters.iter().for_each(|&p| weights[p] -= rows);
        }
        let named = weights.iter().count_where(|&&weight| weight < 0.0);
        (sorted_by_key(0..weights.len(), &|p| weights[p]), named)
    }

    fn drop_needless(&self, lines: &mut Vec<Line>) {
        let sizes = lines.iter().map_to_vec(|line| line.rows.count());
        let mut is_kept = vec![true; lines.len()];
        for index in sorted_by_key(0..lines.len(), &|index| sizes[index] as f64) {
            let mut others = self.table.none();
            is_kept[index] = false;
            (0..lines.len()).filter(|&i| is_kept[i]).for_each(|i| others.add(&lines[i].rows));
            is_kept[index] = others.count_in(&lines[index].rows) < sizes[index];
        }
        lines.keep_where(|_| is_kept.remove(0));
    }

    /// Puts one shorter formula in the place of several lines, if it can.
    fn shorten(&self, lines: &mut Vec<Line>) -> bool {
        let all = (0..lines.len()).collect_vec();
        let mut choices = vec![all.clone()];
        for widest in lines.iter().take(8) {
            let is_within =
                |&i: &usize| lines[i].parameters.iter().all(|p| widest.parameters.contains(p));
            choices.push(all.iter().copied().filter_to_vec(is_within));
            choices.push(all.iter().copied().filter_to_vec(|&i| shared(&lines[i], widest) > 0));
        }
        for second in 0..if lines.len() <= 6 { lines.len() } else { 0 } {
            let firsts = (0..second).filter(|&first| shared(&lines[first], &lines[second]) > 0);
            choices.push_all(firsts.map(|first| vec![first, second]));
        }
        let mut best = (0, None);
        for (position, choice) in choices.iter().enumerate() {
            if choice.len() < 2 || choices[..position].contains(choice) {
                continue;
            }
            let parts = choice.iter().map_to_vec(|&index| &lines[index]);
            let mut wanted = self.wanted.clone();
            for index in all.iter().filter(|index| !choice.contains(index)) {
                wanted = wanted.without(&lines[*index].rows);
            }
            let (parameters, named) = self.ranked(&parts);
            let before: usize = parts.iter().map(|part| self.length(&part.formula)).sum();
            let Some(formula) =
                self.with(wanted, self.barred.clone()).fit(&parameters[..named], true)
            else {
                continue;
            };
            let saved = before.saturating_sub(self.length(&formula));
            if saved > best.0 {
                best = (saved, Some((choice, self.line(formula, &parts))));
            }
        }
        let Some((choice, line)) = best.1 else { return false };
        lines[choice[0]] = line;
        choice[1..].iter().rev().for_each(|&index| drop(lines.remove(index)));
        self.drop_needless(lines);
        true
    }
}

fn shared(first: &Line, second: &Line) -> usize {
    first.parameters.iter().count_where(|p| second.parameters.contains(p))
}

fn is_short_and_plain(line: &Line) -> bool {
    line.formula.plain().is_some_and(|values| values.len() <= 3)
}

/// The test of whether two of these lines are likely to be parts of one fault.
fn belong_together(lines: &[Line]) -> impl Fn(&Line, &Line) -> bool {
    let limit = if lines.iter().all(is_short_and_plain) { MAX_PLAIN_LINES } else { MAX_LINES };
    let needed = if lines.len() > limit { 1 } else { 2 };
    move |a, b| shared(a, b) >= needed.min(a.parameters.len()).min(b.parameters.len())
}

/// Whether lines that share parameters are still best left as plain lines of their own.
fn read_well_apart(split: &Split<'_>, group: &[&Line]) -> bool {
    let is_binary = |&p: &usize| split.table.columns[p].len() == 2;
    let is_alike = group.iter().all(|line| line.parameters == group[0].parameters);
    group.iter().all(|line| is_short_and_plain(line))
        && match is_alike {
            true => group.len() == 2 && !group[0].parameters.iter().all(is_binary),
            false => group.len() <= 3,
        }
}

/// The lines in groups, such that two linked ones are in the same.
fn groups<'a>(lines: &'a [Line], linked: &dyn Fn(&Line, &Line) -> bool) -> Vec<Vec<&'a Line>> {
    let (mut groups, mut left) = (Vec::new(), lines.iter().collect_vec());
    while !left.is_empty() {
        let mut group = vec![left.remove(0)];
        while let Some(next) = left.iter().position(|a| group.iter().any(|b| linked(a, b))) {
            group.push(left.remove(next));
        }
        groups.push(group);
    }
    groups
}

/// One formula of branches, with what they have in common said once.
fn united(mut either: Vec<Vec<Clause>>) -> Formula {
    let mut all = either[0].clone();
    all.keep_where(|clause| either.iter().all(|branch| branch.contains(clause)));
    either.iter_mut().for_each(|branch| branch.keep_where(|clause| !all.contains(clause)));
    if either.iter().any(Vec::is_empty) {
        either.clear();
    }
    Formula { all, either, ..Formula::default() }
}
