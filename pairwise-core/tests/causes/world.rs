//! A simulated test binary: a body, processes that have state, a disk, and a budget.

use pairwise_core::causes::{
    CaseOutcome, Doubt, Evidence, Finding, Formula, Question, Standing, find,
};
use pairwise_core::executor::{Allowance, Executor, Outcome, Run, Sharing};
use pairwise_core::{Checker, Model, Options, Row, Scale, generate};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// What a body can see and change besides its row.
pub(crate) struct State {
    /// Zero in a new process.
    pub(crate) memory: usize,
    pub(crate) disk: Vec<usize>,
    /// Whether other rows are running.
    pub(crate) is_crowded: bool,
    random: Xoshiro256PlusPlus,
}

impl State {
    pub(crate) fn chance(&mut self, share: f64) -> bool {
        self.random.random_bool(share)
    }
}

type Body<'a> = Box<dyn Fn(&[usize], &mut State) -> Outcome + 'a>;

pub(crate) struct World<'a> {
    pub(crate) model: Model,
    pub(crate) scales: Vec<Scale>,
    pub(crate) cases: Vec<CaseOutcome>,
    pub(crate) known: Vec<Finding>,
    /// A row costs 1.
    pub(crate) budget: usize,
    pub(crate) process_cost: usize,
    /// Whether the allowance hides the end of the budget until it comes.
    pub(crate) ends_abruptly: bool,
    pub(crate) log: Vec<Row>,
    body: Body<'a>,
    state: State,
    checker: Checker,
}

pub(crate) fn fails_if(fails: bool) -> Outcome {
    if fails { Outcome::Failed(0) } else { Outcome::Passed }
}

impl<'a> World<'a> {
    /// Runs the plan of this seed in one process. Each value is worth its index.
    pub(crate) fn new(
        model: &Model,
        seed: u64,
        body: impl Fn(&[usize], &mut State) -> Outcome + 'a,
    ) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut state = State { memory: 0, disk: Vec::new(), is_crowded: false, random };
        let options = Options { seed, effort: pairwise_core::Effort::Quick, ..Options::default() };
        let rows = generate(model, &options).unwrap().rows;
        let case =
            |row: Row| CaseOutcome { outcome: Some(body(&row, &mut state)), row, explain: true };
        World {
            cases: rows.into_iter().map(case).collect(),
            scales: model
                .sizes()
                .into_iter()
                .map(|size| Scale::Integers((0..size as i128).collect()))
                .collect(),
            checker: Checker::new(model).unwrap(),
            model: model.clone(),
            known: Vec::new(),
            budget: 20_000,
            process_cost: 0,
            ends_abruptly: false,
            log: Vec::new(),
            body: Box::new(body),
            state,
        }
    }

    pub(crate) fn of(model: &Model, seed: u64, fault: impl Fn(&[usize]) -> bool + 'a) -> Self {
        Self::new(model, seed, move |row, _| fails_if(fault(row)))
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.cases.iter().any(|case| matches!(case.outcome, Some(Outcome::Failed(_))))
    }

    /// Forgets every outcome but that of the first failed case, as when each case has a process.
    pub(crate) fn keep_one_outcome(&mut self) {
        let kept =
            self.cases.iter().position(|case| matches!(case.outcome, Some(Outcome::Failed(_))));
        for (index, case) in self.cases.iter_mut().enumerate() {
            case.outcome = case.outcome.filter(|_| Some(index) == kept);
        }
    }

    /// Searches, and checks what is promised of every answer.
    pub(crate) fn find(&mut self) -> Vec<Finding> {
        let (model, scales) = (self.model.clone(), self.scales.clone());
        let (cases, known) = (self.cases.clone(), self.known.clone());
        let question = Question { model: &model, scales: &scales, cases: &cases, known: &known };
        let findings = find(&question, self).unwrap();
        assert!(findings.is_sorted_by_key(|finding| doubt(finding).is_some()));
        for (index, case) in cases.iter().enumerate() {
            let mut told =
                findings.iter().filter(|finding| finding.cases.contains(&index)).peekable();
            assert_eq!(
                told.peek().is_some(),
                case.explain && matches!(case.outcome, Some(Outcome::Failed(_)))
            );
            for finding in told {
                assert_eq!(case.outcome, Some(Outcome::Failed(finding.failure)));
            }
        }
        findings
    }

    pub(crate) fn all_rows(&self) -> Vec<Row> {
        let mut rows = vec![Row::new()];
        for size in self.model.sizes() {
            rows = rows
                .iter()
                .flat_map(|row| (0..size).map(move |v| [&row[..], &[v]].concat()))
                .collect();
        }
        rows.retain(|row| self.checker.allows(row));
        rows
    }

    /// Checks by brute force that each cause covers only rows with the fault, and that its
    /// evidence is no more than what ran.
    pub(crate) fn assert_true(&self, findings: &[Finding], fault: &dyn Fn(&[usize]) -> bool) {
        use std::collections::HashSet;
        let cases = self.cases.iter().filter(|case| case.outcome.is_some()).map(|case| &case.row);
        let ran: HashSet<&Row> = self.log.iter().chain(cases).collect();
        for finding in findings {
            let (Standing::Cause(evidence), Some(formula)) = (finding.standing, &finding.formula)
            else {
                continue;
            };
            let mut covered = self.all_rows();
            covered.retain(|row| formula.covers(&self.model, row));
            assert!(covered.iter().all(|row| fault(row)), "{finding:?} is false");
            let failed: Vec<&Row> = covered.iter().filter(|row| ran.contains(row)).collect();
            let Evidence::Combinations { rows, strength } = evidence else {
                assert_eq!(
                    (evidence, failed.len()),
                    (Evidence::AllRows { rows: covered.len() }, covered.len())
                );
                continue;
            };
            assert!(strength >= 2 && rows <= failed.len());
            let own: u32 = formula.parameters().iter().map(|p| 1 << p).sum();
            for chosen in (0..1u32 << covered[0].len())
                .filter(|c| c & own == 0 && c.count_ones() == strength as u32)
            {
                let key = |row: &Row| {
                    (0..row.len())
                        .filter(|p| chosen >> p & 1 == 1)
                        .fold(0, |key, p| key * 64 + row[p])
                };
                let held: HashSet<usize> = failed.iter().map(|row| key(row)).collect();
                assert!(
                    covered.iter().all(|row| held.contains(&key(row))),
                    "{finding:?} overstates"
                );
            }
        }
    }

    fn spend(&mut self, cost: usize) -> bool {
        let left = self.budget.checked_sub(cost);
        self.budget = left.unwrap_or(0);
        left.is_some()
    }
}

impl Executor for World<'_> {
    fn run(&mut self, rows: &[Row], sharing: Sharing) -> Vec<Run> {
        let (mut runs, mut restarts) = (Vec::new(), sharing != Sharing::Any);
        self.state.is_crowded = sharing == Sharing::Any && rows.len() > 1;
        for row in rows {
            assert!(self.checker.allows(row), "{row:?} may not run");
            if !self.spend(1 + if restarts { self.process_cost } else { 0 }) {
                break;
            }
            self.state.memory = if restarts { 0 } else { self.state.memory };
            let outcome = (self.body)(row, &mut self.state);
            restarts = sharing == Sharing::NewAfterFailure && matches!(outcome, Outcome::Failed(_));
            self.log.push(row.clone());
            runs.push(outcome.into());
        }
        runs
    }

    fn allowance(&self) -> Allowance {
        let rows = if self.ends_abruptly && self.budget > 0 { 20_000 } else { self.budget };
        Allowance { rows, processes: rows / (1 + self.process_cost) }
    }
}

pub(crate) fn doubt(finding: &Finding) -> Option<Doubt> {
    match finding.standing {
        Standing::Cause(_) => None,
        Standing::Suspect(doubt) => Some(doubt),
    }
}

pub(crate) fn causes(findings: &[Finding]) -> Vec<Formula> {
    findings
        .iter()
        .filter(|finding| doubt(finding).is_none())
        .filter_map(|cause| cause.formula.clone())
        .collect()
}
