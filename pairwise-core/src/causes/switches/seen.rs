//! The rows that have run, and the terms that they suggest.

use crate::{Combination, Row, has_values};

#[derive(Default)]
pub(super) struct Seen {
    pub(super) failed: Vec<Row>,
    pub(super) passed: Vec<Row>,
}

impl Seen {
    /// The values of `row` that no passed row has together, with the most failed rows.
    pub(super) fn likeliest(&self, row: &Row) -> Combination {
        let terms = row.iter().copied().enumerate().map(|first| self.pared(self.grown(row, first)));
        let mut best = terms
            .min_by_key(|term| (usize::MAX - self.count_failed(term), term.len()))
            .unwrap_or_default();
        best.sort_unstable();
        best
    }

    /// Adds the value that tells failed rows from passed ones best, until no passed row is left.
    fn grown(&self, row: &Row, first: (usize, usize)) -> Combination {
        let (mut failed, mut passed) = (Vec::from_iter(&self.failed), Vec::from_iter(&self.passed));
        let (mut term, mut next) = (Vec::new(), Some(first));
        while let Some((switch, value)) = next {
            term.push((switch, value));
            failed.retain(|other| other[switch] == value);
            passed.retain(|other| other[switch] == value);
            let purity =
                |failed: usize, passed: usize| (failed as f64 / (failed + passed) as f64).ln();
            let (before, mut best) = (purity(failed.len(), passed.len()), f64::MIN);
            next = None;
            for (p, &value) in row.iter().enumerate() {
                let kept = |rows: &[&Row]| rows.iter().filter(|other| other[p] == value).count();
                let (hits, misses) = (kept(&failed), kept(&passed));
                let gain = hits as f64 * (purity(hits, misses) - before);
                if misses < passed.len() && gain > best {
                    (best, next) = (gain, Some((p, value)));
                }
            }
        }
        term
    }

    /// Drops each value that no passed row shows to be needed.
    pub(super) fn pared(&self, mut term: Combination) -> Combination {
        for index in (0..term.len()).rev() {
            let cell = term.remove(index);
            if self.is_refuted(&term) {
                term.insert(index, cell);
            }
        }
        term
    }

    pub(super) fn count_failed(&self, term: &[(usize, usize)]) -> usize {
        self.failed.iter().filter(|row| has_values(row, term)).count()
    }

    pub(super) fn is_refuted(&self, term: &[(usize, usize)]) -> bool {
        self.passed.iter().any(|row| has_values(row, term))
    }
}
