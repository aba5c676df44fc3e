//! What a diagnosis knows so far, and the order in which it goes on.

use super::{Case, Cause, Doubt, Purpose, Run, Verdict, covers, holds};
use crate::random::Random;
use crate::{Checker, Combination, Error, Model, Row};

/// Failed extra runs are searched too, and each search fails more of them. This ends that.
const MOST_SEARCHES_OF_EXTRA_ROWS: usize = 40;
/// How often a row's cause may be refuted before the row is given up.
const MOST_SEARCHES_OF_A_ROW: usize = 8;

/// A step that may end the extra runs.
pub(super) type Step<T = ()> = Result<T, Doubt>;

impl From<Error> for Doubt {
    /// The only error after the start is that the rules are too hard.
    fn from(_: Error) -> Self {
        Doubt::Unsettled
    }
}

/// A row of the plan, or one that an extra run added.
pub(super) struct Trial {
    pub(super) row: Row,
    /// A pass is final. Otherwise an extra run, which runs alone, overrules the case's verdict.
    pub(super) verdict: Option<Verdict>,
    pub(super) invalid: Option<usize>,
    pub(super) extra_runs: usize,
    /// How many of the extra runs failed as `verdict` says.
    pub(super) extra_failures: usize,
    pub(super) searches: usize,
    pub(super) given_up: bool,
}

impl Trial {
    fn new(model: &Model, row: Row, verdict: Option<Verdict>) -> Self {
        let invalid = model.invalid_parameter(&row);
        Trial {
            row,
            verdict,
            invalid,
            extra_runs: 0,
            extra_failures: 0,
            searches: 0,
            given_up: false,
        }
    }

    pub(super) fn passed(&self) -> bool {
        matches!(self.verdict, Some(Verdict::Passed))
    }

    pub(super) fn failure(&self) -> Option<usize> {
        match self.verdict {
            Some(Verdict::Failed(failure)) => Some(failure),
            _ => None,
        }
    }
}

/// How hard a claim is tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scrutiny {
    /// Not at all.
    None,
    /// Enough where the claim accounts for every failure of its kind.
    Plain,
    /// Enough where other rows fail that way too, so that its own may have failed for their reason.
    Wary,
    /// Enough where a row has been seen to fail that way at random.
    Severe,
}

/// A cause that stands until a row that has it passes.
pub(super) struct Claim {
    pub(super) cells: Combination,
    pub(super) failure: usize,
    /// The scrutiny that it has withstood.
    pub(super) withstood: Scrutiny,
    /// Its place among the causes that were known from the start.
    pub(super) known: Option<usize>,
}

impl Claim {
    pub(super) fn explains(&self, trial: &Trial) -> bool {
        trial.failure().is_some_and(|failure| failure == self.failure || self.cells.is_empty())
            && holds(&trial.row, &self.cells)
    }
}

pub(super) struct Inquiry<'a> {
    pub(super) model: &'a Model,
    pub(super) cases: &'a [Case],
    pub(super) known: &'a [Cause],
    pub(super) checker: Checker,
    pub(super) random: Random,
    /// Each parameter's valid values.
    pub(super) valid: Vec<Vec<usize>>,
    /// The cases, in order, then the rows outside the plan.
    pub(super) trials: Vec<Trial>,
    /// The runs that show how often rows fail, by trial: the cases' own, and all but the search's.
    /// A search finds a combination to fit any verdicts, so its own would always look orderly.
    pub(super) history: Vec<(usize, Verdict)>,
    pub(super) claims: Vec<Claim>,
    /// The failures that a row has shown in one run and not in another.
    pub(super) erratic: Vec<usize>,
    /// The failures for which a claim has been refuted.
    pub(super) misleading: Vec<usize>,
    /// The rows of the sweep, and those that it wanted but that a cause rules out.
    pub(super) swept: Vec<Row>,
    /// The controls that challenges have added.
    pub(super) controls: usize,
    run: Run<'a>,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(
        model: &'a Model,
        cases: &'a [Case],
        known: &'a [Cause],
        run: Run<'a>,
    ) -> Result<Self, Error> {
        let mut inquiry = Inquiry {
            model,
            cases,
            known,
            checker: Checker::new(model)?,
            random: Random::new(0),
            valid: Vec::new(),
            trials: Vec::new(),
            history: Vec::new(),
            claims: Vec::new(),
            erratic: Vec::new(),
            misleading: Vec::new(),
            swept: Vec::new(),
            controls: 0,
            run,
        };
        for values in &model.parameters {
            let mut valid: Vec<usize> = (0..values.len()).collect();
            valid.retain(|&value| !values[value].invalid);
            inquiry.valid.push(valid);
        }
        for (index, case) in cases.iter().enumerate() {
            if !inquiry.checker.allows(&case.row) {
                return Err(Error::Malformed(format!("case {index} is not a row of the model")));
            }
            inquiry.trials.push(Trial::new(model, case.row.clone(), case.verdict));
            inquiry.history.extend(case.verdict.map(|verdict| (index, verdict)));
        }
        for (index, cause) in known.iter().enumerate() {
            model.validate_combination(&cause.combination)?;
            let (cells, failure) = (cause.combination.clone(), cause.failure);
            if !inquiry.is_cleared(&cells) {
                let (withstood, known) = (Scrutiny::Severe, Some(index));
                inquiry.claims.push(Claim { cells, failure, withstood, known });
            }
        }
        Ok(inquiry)
    }

    /// Makes extra runs until nothing is left to learn, or something ends them.
    pub(super) fn pursue(&mut self) -> Step {
        let Some(first) = self.unexplained(0..self.cases.len()) else { return Ok(()) };
        if !self.find_a_pass(first)? {
            return Ok(());
        }
        self.control()?;
        let mut extra_searches = 0;
        loop {
            if let Some(claim) = self.claims.iter().position(|claim| self.needs_challenge(claim)) {
                self.challenge(claim)?;
            } else if let Some(seed) = self.unexplained(0..self.cases.len()) {
                self.search(seed)?;
            } else if let Some(seed) = self.unexplained(self.cases.len()..self.trials.len())
                && extra_searches < MOST_SEARCHES_OF_EXTRA_ROWS
            {
                extra_searches += 1;
                self.search(seed)?;
            } else if !self.sweep()? && !self.exhaust()? {
                return Ok(());
            }
        }
    }

    /// The first of these trials that failed and is still worth a search.
    fn unexplained(&self, mut trials: std::ops::Range<usize>) -> Option<usize> {
        trials.find(|&index| {
            let trial = &self.trials[index];
            trial.failure().is_some()
                && !trial.given_up
                && trial.searches < MOST_SEARCHES_OF_A_ROW
                && self.cases.get(index).is_none_or(|case| case.explain || trial.extra_runs > 0)
                && !self.is_explained(trial)
        })
    }

    pub(super) fn is_explained(&self, trial: &Trial) -> bool {
        self.claims.iter().any(|claim| claim.explains(trial))
    }

    /// Whether a passed row speaks for `cells`.
    pub(super) fn is_cleared(&self, cells: &[(usize, usize)]) -> bool {
        self.trials.iter().any(|trial| trial.passed() && covers(self.model, &trial.row, cells))
    }

    pub(super) fn find(&self, row: &[usize]) -> Option<usize> {
        self.trials.iter().position(|trial| trial.row == row)
    }

    pub(super) fn run(&mut self, row: Row, purpose: Purpose) -> Step<Verdict> {
        let index = self.find(&row).unwrap_or_else(|| {
            self.trials.push(Trial::new(self.model, row, None));
            self.trials.len() - 1
        });
        self.run_again(index, purpose)
    }

    pub(super) fn run_again(&mut self, index: usize, purpose: Purpose) -> Step<Verdict> {
        let trial = &mut self.trials[index];
        let verdict = (self.run)(&trial.row, purpose).ok_or(Doubt::Refused)?;
        trial.extra_runs += 1;
        if purpose != Purpose::Search {
            self.history.push((index, verdict));
        }
        match (trial.verdict, verdict) {
            (Some(Verdict::Failed(failure)), Verdict::Passed)
            | (Some(Verdict::Passed), Verdict::Failed(failure)) => {
                self.erratic.push(failure);
                trial.verdict = Some(Verdict::Passed);
            }
            (Some(_), Verdict::Inconclusive) => {}
            (before, _) => {
                let earlier = if before == Some(verdict) { trial.extra_failures } else { 0 };
                trial.extra_failures = earlier + usize::from(matches!(verdict, Verdict::Failed(_)));
                trial.verdict = Some(verdict);
            }
        }
        if trial.passed() {
            trial.extra_failures = 0;
            self.claims.retain(|claim| {
                let refuted = covers(self.model, &trial.row, &claim.cells);
                if refuted {
                    self.misleading.push(claim.failure);
                }
                !refuted
            });
        }
        Ok(verdict)
    }

    /// What the rows that have `cells` and failed with `failure` show.
    pub(super) fn support(&self, cells: &[(usize, usize)], failure: usize) -> Support {
        let mut support = Support { runs: 0, cases: 0, uses: self.no_uses() };
        for (index, trial) in self.trials.iter().enumerate() {
            if trial.failure() == Some(failure) && holds(&trial.row, cells) {
                let as_case =
                    usize::from(self.cases.get(index).is_some_and(|case| case.verdict.is_some()));
                support.cases += as_case;
                support.runs += trial.extra_failures;
                count_uses(&mut support.uses, &trial.row, as_case + trial.extra_failures);
            }
        }
        support
    }

    pub(super) fn no_uses(&self) -> Uses {
        self.model.parameters.iter().map(|values| vec![0; values.len()]).collect()
    }
}

/// For each value of each parameter, the number of runs that had it.
pub(super) type Uses = Vec<Vec<usize>>;

pub(super) fn count_uses(uses: &mut Uses, row: &[usize], runs: usize) {
    for parameter in 0..row.len() {
        uses[parameter][row[parameter]] += runs;
    }
}

/// The failed rows behind a combination.
pub(super) struct Support {
    /// The extra runs among them.
    pub(super) runs: usize,
    /// The cases among them.
    pub(super) cases: usize,
    pub(super) uses: Uses,
}

impl Support {
    /// The failures besides the one that the search began with.
    pub(super) fn repeats(&self) -> usize {
        (self.runs + self.cases).saturating_sub(1)
    }

    /// The failures in which `parameter` had another value than `value`.
    pub(super) fn without(&self, parameter: usize, value: usize) -> usize {
        self.runs + self.cases - self.uses[parameter][value]
    }

    /// The parameter's value, if all the rows have the same.
    pub(super) fn only_value(&self, parameter: usize) -> Option<usize> {
        let uses = &self.uses[parameter];
        let first = uses.iter().position(|&rows| rows > 0)?;
        (uses.iter().rposition(|&rows| rows > 0) == Some(first)).then_some(first)
    }
}
