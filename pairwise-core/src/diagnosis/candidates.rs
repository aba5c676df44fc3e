//! The subsets of a failed row that could be its cause, and how likely each is.

use super::inquiry::Inquiry;
use crate::Combination;
use crate::subsets::for_each_subset;

/// Larger subsets are left to halving, which takes more runs and no memory.
const LARGEST: usize = 4;
/// Every probe weighs all subsets again, in unoptimised code.
const MOST_SUBSETS: f64 = 50_000.0;
/// How common causes of each size are taken to be, from one value up.
const COMMONNESS: [f64; LARGEST] = [1.0, 1.0, 0.3, 0.03];
/// How much likelier a candidate is for each row that has it and failed alike. That is no proof,
/// as the row may have another fault.
const ODDS_PER_FAILURE: f64 = 200.0;

/// Parameters whose values in the failed row may be the cause.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    members: [usize; LARGEST],
    size: usize,
    /// Its share of the weight of all.
    pub(super) weight: f64,
}

impl Candidate {
    pub(super) fn parameters(&self) -> &[usize] {
        &self.members[..self.size]
    }

    pub(super) fn includes(&self, parameters: &[usize]) -> bool {
        parameters.iter().all(|parameter| self.parameters().contains(parameter))
    }
}

pub(super) fn cells_of(row: &[usize], parameters: &[usize]) -> Combination {
    parameters.iter().map(|&parameter| (parameter, row[parameter])).collect()
}

/// For each parameter, the set of some rows that agree with a failed row in it.
pub(super) struct Agreement {
    words: usize,
    bits: Vec<u64>,
}

impl Agreement {
    pub(super) fn new(failed: &[usize], rows: &[&[usize]]) -> Self {
        let words = rows.len().div_ceil(64);
        let mut bits = vec![0; failed.len() * words];
        for (index, row) in rows.iter().enumerate() {
            let mut parameter = 0;
            while parameter < failed.len() {
                let agrees = (row[parameter] == failed[parameter]) as u64;
                bits[parameter * words + index / 64] |= agrees << (index % 64);
                parameter += 1;
            }
        }
        Agreement { words, bits }
    }

    /// How many rows agree in all of `parameters`, of which there is at least one.
    pub(super) fn count(&self, parameters: &[usize]) -> u32 {
        let (bits, mut count, mut word) = (&self.bits[..], 0, 0);
        while word < self.words {
            let (mut all, mut member) = (u64::MAX, 0);
            while member < parameters.len() {
                all &= bits[parameters[member] * self.words + word];
                member += 1;
            }
            count += all.count_ones();
            word += 1;
        }
        count
    }
}

impl Inquiry<'_> {
    /// The parameters in which a valid row can differ from the trial at `seed`.
    pub(super) fn free_parameters(&self, seed: usize) -> Vec<usize> {
        let row = &self.trials[seed].row;
        let mut free: Vec<usize> = (0..row.len()).collect();
        free.retain(|&parameter| self.valid[parameter] != [row[parameter]]);
        free
    }

    /// The passed rows that can clear values of the trial at `seed`.
    pub(super) fn witnesses(&self, seed: usize) -> Vec<&[usize]> {
        let mut rows = Vec::new();
        for trial in &self.trials {
            if trial.passed()
                && trial.invalid.is_none_or(|p| trial.row[p] == self.trials[seed].row[p])
            {
                rows.push(&trial.row[..]);
            }
        }
        rows
    }

    /// The subsets of the trial at `seed` that no passed row has.
    pub(super) fn candidates(&self, seed: usize) -> Vec<Candidate> {
        let (row, failure) = (&self.trials[seed].row, self.trials[seed].failure());
        let mut failed = Vec::new();
        for trial in &self.trials {
            if trial.failure() == failure && !self.is_explained(trial) {
                failed.push(&trial.row[..]);
            }
        }
        let (passed, failed) =
            (Agreement::new(row, &self.witnesses(seed)), Agreement::new(row, &failed));
        let odds = ODDS_PER_FAILURE.ln();

        // Weights start as logarithms, since hundreds of failed cases would overflow them.
        let free = self.free_parameters(seed);
        let mut candidates = Vec::new();
        let (mut subsets, mut prior, mut heaviest) = (1.0, 1.0, f64::MIN);
        for size in 1..=LARGEST.min(free.len()) {
            subsets *= (free.len() + 1 - size) as f64 / size as f64;
            if subsets > MOST_SUBSETS {
                break;
            }
            // A subset must outweigh its supersets in a short row too, or a cause would not be minimal.
            prior = (COMMONNESS[size - 1] / subsets).ln().min(prior - 1.0);
            for_each_subset(&free, size, &mut |subset| {
                if passed.count(subset) == 0 {
                    let weight = prior + odds * failed.count(subset) as f64;
                    heaviest = heaviest.max(weight);
                    let mut members = [0; LARGEST];
                    members[..size].copy_from_slice(subset);
                    candidates.push(Candidate { members, size, weight });
                }
            });
        }
        let mut total = 0.0;
        for candidate in &mut candidates {
            candidate.weight = (candidate.weight - heaviest).exp();
            total += candidate.weight;
        }
        for candidate in &mut candidates {
            candidate.weight /= total;
        }
        candidates
    }
}

/// The index of the heaviest candidate, and of the first among equals.
pub(super) fn heaviest(candidates: &[Candidate]) -> Option<usize> {
    let mut best = 0;
    for (index, candidate) in candidates.iter().enumerate() {
        if candidate.weight > candidates[best].weight {
            best = index;
        }
    }
    (!candidates.is_empty()).then_some(best)
}

/// The parameters to keep in the next probe: the leader's, and as many more as bring the
/// candidates inside them nearest to half the weight. Either verdict then halves the doubt.
pub(super) fn half(candidates: &[Candidate], leader: &[usize], parameters: usize) -> Vec<usize> {
    let mut containing = vec![Vec::new(); parameters];
    let mut shares = vec![0.0; parameters];
    let mut family = 0.0;
    for (index, candidate) in candidates.iter().enumerate() {
        for &parameter in candidate.parameters() {
            containing[parameter].push(index);
            shares[parameter] += candidate.weight;
        }
        if candidate.includes(leader) {
            family += candidate.weight;
        }
    }
    let mut kept = leader.to_vec();
    if family >= 0.5 {
        return kept;
    }
    let mut lacking: Vec<usize> = candidates.iter().map(|candidate| candidate.size).collect();
    let mut inside: f64 = 0.0;
    for step in 0..parameters {
        let next = leader.get(step).copied().unwrap_or_else(|| {
            (0..parameters).fold(0, |best, p| if shares[p] > shares[best] { p } else { best })
        });
        shares[next] = -1.0;
        let mut gain = 0.0;
        for &index in &containing[next] {
            lacking[index] -= 1;
            if lacking[index] == 0 {
                gain += candidates[index].weight;
            }
        }
        if step >= leader.len() {
            if inside + gain / 2.0 > 0.5 {
                break;
            }
            kept.push(next);
        }
        inside += gain;
    }
    kept
}
