//! Says which of a table's rows fail, in as few words as it can. It runs nothing.

mod blocks;
mod fit;
mod length;
mod lines;

use super::finding::Question;
use super::formula::Formula;
use super::relation::numbers_of;
use super::table::{OutcomeTable, RowSet};
use crate::collect::{IteratorExt, VecExt};
use crate::executor::Outcome;
use crate::sorting::{distinct, sorted_by_key};
use blocks::Split;

/// A formula that has only failed rows, and the failure that it explains.
#[derive(Clone, PartialEq)]
pub(super) struct Claim {
    pub(super) formula: Formula,
    pub(super) failure: usize,
}

pub(super) struct Describer<'a> {
    question: Question<'a>,
    numbers: Vec<Vec<i128>>,
    /// Whether formulas must leave out the rows that said nothing.
    pub(super) bars_inconclusive: bool,
}

impl<'a> Describer<'a> {
    pub(super) fn new(question: Question<'a>) -> Self {
        let numbers = question.scales.iter().map_to_vec(numbers_of);
        Self { question, numbers, bars_inconclusive: false }
    }

    fn split<'b>(
        &'b self,
        table: &'b OutcomeTable<'b>,
        wanted: RowSet,
        barred: RowSet,
    ) -> Split<'b> {
        Split { table, scales: self.question.scales, numbers: &self.numbers, wanted, barred }
    }

    /// The failed rows that no known cause explains, and the rows that no claim may cover.
    fn open_and_barred(&self, table: &OutcomeTable<'_>) -> (RowSet, RowSet) {
        let (mut open, mut barred) = (table.failed(), table.passed());
        for known in self.question.known {
            if let Some(formula) = &known.formula {
                open = open.without(&table.contained(&table.failed_with(known.failure), formula));
            }
        }
        if self.bars_inconclusive {
            barred.add(&table.by_outcome(&|outcome| outcome == Some(Outcome::Inconclusive)));
        }
        (open, barred)
    }

    /// Whether claims that [`Self::claims`] once made still tell the whole table.
    pub(super) fn still_true(&self, table: &OutcomeTable<'_>, claims: &[Claim]) -> bool {
        let (mut open, barred) = self.open_and_barred(table);
        for Claim { formula, failure } in claims {
            let alike = table.failed_with(*failure);
            let mut wrong = open.without(&alike);
            wrong.add(&barred);
            if !table.covered(&wrong, formula).is_empty() {
                return false;
            }
            let explained = table.contained(&open.and(&alike), formula);
            if explained.is_empty() {
                return false;
            }
            open = open.without(&explained);
        }
        open.is_empty()
    }

    /// Claims that explain every failed row. One fault can hide another, so a claim may also cover
    /// rows that an earlier claim explains.
    pub(super) fn claims(&self, table: &OutcomeTable<'_>) -> Vec<Claim> {
        let (mut open, barred) = self.open_and_barred(table);
        let mut claims = Vec::new();
        // Rows with an invalid value take the error path, so each parameter's are a table apart.
        let mut invalid = None;
        while !open.is_empty() {
            let failed = table.with_invalid(&open, invalid);
            let first = claims.len();
            for mut claim in
                self.claims_among(table, failed.clone(), &table.with_invalid(&barred, invalid))
            {
                if let Some(p) = invalid {
                    let rows = table.contained(&failed, &claim.formula);
                    claim.formula.narrow(p, &table.values_in(&rows, p));
                }
                claims.push(claim);
            }
            for Claim { formula, failure } in &claims[first..] {
                open = open.without(&table.contained(&table.failed_with(*failure), formula));
            }
            invalid = open
                .first(1)
                .first()
                .and_then(|&row| table.model.invalid_parameter(&table.rows[row]));
        }
        claims
    }

    fn claims_among(
        &self,
        table: &OutcomeTable<'_>,
        mut failed: RowSet,
        barred: &RowSet,
    ) -> Vec<Claim> {
        let (mut failures, mut unsorted) = (Vec::new(), failed.clone());
        while let [row] = unsorted.first(1)[..]
            && let Some(Outcome::Failed(failure)) = table.outcomes[row]
        {
            unsorted = unsorted.without(&table.failed_with(failure));
            failures.push(failure);
        }
        let tell = |failure: usize, failed: &RowSet| {
            let wanted = failed.and(&table.failed_with(failure));
            let mut others = failed.without(&wanted);
            others.add(barred);
            let split = self.split(table, wanted, others);
            let lines = split.lines();
            (lines.iter().map(|line| split.length(line)).sum::<usize>(), lines)
        };
        let (failures, mut claims) = (distinct(failures), Vec::new());
        let exact = failures.iter().map_to_vec(|&failure| tell(failure, &failed));
        // A fault that hides another is the shorter to tell exactly.
        for index in sorted_by_key(0..failures.len(), &|index| exact[index].0 as f64) {
            let failure = failures[index];
            let loose = (!claims.is_empty()).then(|| tell(failure, &failed));
            let told =
                loose.as_ref().filter(|loose| loose.0 < exact[index].0).unwrap_or(&exact[index]);
            claims
                .push_all(told.1.iter().map(|formula| Claim { formula: formula.clone(), failure }));
            failed = failed.without(&table.failed_with(failure));
        }
        claims
    }

    /// Other combinations that would explain the same rows as a plain claim, and are no longer.
    pub(super) fn alternatives(&self, table: &OutcomeTable<'_>, claim: &Claim) -> Vec<Formula> {
        let wanted = table.covered(&table.failed_with(claim.failure), &claim.formula);
        let split = self.split(table, wanted, table.with_invalid(&table.passed(), None));
        let mut alternatives = Vec::new();
        if claim.formula.invalid_parameter(table.model).is_none() && !split.wanted.is_empty() {
            for (banned, _) in claim.formula.plain().unwrap_or_default() {
                let Some(other) = split.values_for(&split.wanted, Some(banned)) else { continue };
                if other.all.len() <= claim.formula.all.len()
                    && table.contained(&split.wanted, &other).count() == split.wanted.count()
                    && !alternatives.contains(&other)
                {
                    alternatives.push(other);
                }
            }
        }
        alternatives
    }
}
