//! Decides which claims are strong enough to be causes, and names suspects for the other cases.

use super::candidates::{cells_of, heaviest};
use super::inquiry::{Claim, Inquiry, Scrutiny};
use super::probes::has_parameter;
use super::{Cause, Diagnosis, Doubt, Suspect, Verdict, holds};
use crate::Combination;

/// Past so many suspects, the remaining cases are listed without one.
const MOST_SUSPECTS: usize = 8;
const MOST_OUTSIDE_SUSPECTS: usize = 3;
const COMBINATIONS_PER_SUSPECT: usize = 3;

impl Inquiry<'_> {
    /// `stop` is what ended the extra runs early, if anything did.
    pub(super) fn conclude(mut self, stop: Option<Doubt>) -> Diagnosis {
        let mut open: Vec<usize> = (0..self.cases.len()).collect();
        open.retain(|&case| self.cases[case].explain && self.first_failure(case).is_some());
        self.claim_any_values(&open);
        let mut doubt = stop.unwrap_or(Doubt::Unsettled);
        let mut outside = Vec::new();
        let mut kept = Vec::new();
        for claim in &self.claims {
            let mut keep = self.stands(claim);
            if claim.known.is_none() && !claim.cells.is_empty() {
                if self.lacks_control() || self.lacks_near_control(claim) {
                    (keep, doubt) = (false, stop.unwrap_or(Doubt::NoControl));
                } else if keep && !self.is_anchored(claim) {
                    keep = false;
                    outside.push(Suspect {
                        combinations: vec![claim.cells.clone()],
                        failure: claim.failure,
                        cases: Vec::new(),
                        doubt: Doubt::OutsidePlan,
                    });
                }
            }
            kept.push(keep);
        }
        let mut kept = kept.into_iter();
        self.claims.retain(|_| kept.next() == Some(true));

        let mut diagnosis = Diagnosis::default();
        for claim in 0..self.claims.len() {
            let cause = self.cause(claim, &open);
            let is_repeat =
                diagnosis.causes.iter().any(|other| other.combination == cause.combination);
            if !is_repeat && (self.claims[claim].known.is_none() || !cause.cases.is_empty()) {
                diagnosis.causes.push(cause);
            }
        }
        open.retain(|case| !diagnosis.causes.iter().any(|cause| cause.cases.contains(case)));
        while let Some(&first) = open.first() {
            let name_one = diagnosis.suspects.len() < MOST_SUSPECTS;
            diagnosis.suspects.push(self.suspect(first, &mut open, doubt, name_one));
        }
        outside.truncate(MOST_OUTSIDE_SUSPECTS);
        diagnosis.suspects.append(&mut outside);
        diagnosis
    }

    fn first_failure(&self, case: usize) -> Option<usize> {
        match self.cases[case].verdict {
            Some(Verdict::Failed(failure)) => Some(failure),
            _ => None,
        }
    }

    /// Any values are to blame if no valid row passed, and the whole plan has had its chance.
    fn claim_any_values(&mut self, open: &[usize]) {
        let plan = &self.trials[..self.cases.len()];
        if let Some(failure) = open.first().and_then(|&case| self.trials[case].failure())
            && !self.has_valid_pass()
            && self.claims.is_empty()
            && plan.iter().all(|trial| trial.verdict.is_some() || trial.invalid.is_some())
            && plan.iter().any(|trial| trial.extra_failures > 0)
        {
            let withstood = Scrutiny::Plain;
            self.claims.push(Claim { cells: Vec::new(), failure, withstood, known: None });
        }
    }

    fn cause(&mut self, claim: usize, open: &[usize]) -> Cause {
        let Claim { cells, failure, known, .. } = &self.claims[claim];
        let mut cases = open.to_vec();
        cases.retain(|&case| {
            let trial = &self.trials[case];
            // A row that has a cause is bound to fail, if not always in the same way.
            let same = |other: &Claim| other.cells == *cells && other.explains(trial);
            self.claims.iter().any(same)
                || (trial.failure().is_some()
                    && !self.is_explained(trial)
                    && holds(&trial.row, cells))
        });
        if let Some(known) = *known {
            return Cause { cases, ..self.known[known].clone() };
        }
        let support = self.support(cells, *failure);
        let (combination, failure) = (cells.clone(), *failure);
        let mut cause =
            Cause { combination, failure, cases, runs: support.runs, ..Cause::default() };
        for parameter in 0..self.valid.len() {
            if has_parameter(&cause.combination, parameter) || cause.combination.is_empty() {
                continue;
            }
            match support.only_value(parameter) {
                None => cause.indifferent.push(parameter),
                Some(value) => {
                    let freed = self.without(&cause.combination, (parameter, value));
                    if self.valid[parameter].len() > 1 && freed == Ok(None) {
                        cause.tied.push((parameter, value));
                    }
                }
            }
        }
        cause
    }

    /// The suspect for the case `first`, which takes from `open` all the cases that it fits.
    fn suspect(
        &self,
        first: usize,
        open: &mut Vec<usize>,
        doubt: Doubt,
        name_one: bool,
    ) -> Suspect {
        let failure_of = |case: usize| self.trials[case].failure().or(self.first_failure(case));
        let doubt_of = |case: usize| match &self.trials[case] {
            trial if trial.passed() => Doubt::NotReproducible,
            trial if trial.given_up => Doubt::Unsettled,
            _ => doubt,
        };
        let mut suspect = Suspect {
            combinations: Vec::new(),
            failure: failure_of(first).unwrap_or_default(),
            cases: Vec::new(),
            doubt: doubt_of(first),
        };
        if name_one && suspect.doubt != Doubt::NotReproducible {
            suspect.combinations = self.likeliest(first);
        }
        open.retain(|&case| {
            let leader = suspect.combinations.first();
            let fits = (failure_of(case) == Some(suspect.failure) || !name_one)
                && doubt_of(case) == suspect.doubt
                && leader.is_none_or(|cells| holds(&self.trials[case].row, cells));
            if fits {
                suspect.cases.push(case);
            }
            !fits
        });
        suspect
    }

    fn likeliest(&self, case: usize) -> Vec<Combination> {
        let row = &self.trials[case].row;
        if !self.has_valid_pass() {
            // With nothing to compare it to, one failed case makes none of its values suspect.
            let several = self.trials.iter().filter(|trial| trial.failure().is_some()).count() > 1;
            return vec![if several {
                Vec::new()
            } else {
                cells_of(row, &self.free_parameters(case))
            }];
        }
        let mut candidates = self.candidates(case);
        let (mut likeliest, mut lightest) = (Vec::new(), 0.0);
        while let Some(index) = heaviest(&candidates)
            && likeliest.len() < COMBINATIONS_PER_SUSPECT
            && candidates[index].weight >= lightest
        {
            let leader = candidates[index];
            lightest = f64::max(lightest, leader.weight / 10.0);
            likeliest.push(cells_of(row, leader.parameters()));
            candidates.retain(|candidate| !candidate.includes(leader.parameters()));
        }
        if likeliest.is_empty() {
            likeliest.push(cells_of(row, &self.free_parameters(case)));
        }
        likeliest
    }
}
