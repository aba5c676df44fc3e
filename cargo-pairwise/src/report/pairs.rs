//! What became of each pair of values in a run.

use pairwise_core::{Checker, Error};
use pairwise_report::description::Description;
use pairwise_report::outcome::Outcome;
use pairwise_report::record::SuiteRecord;
use serde::Serialize;

/// A suite with more gets no table.
pub(super) const MAX_PAIRS: usize = 20_000_000;

/// A later status replaces an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Forbidden,
    NotRun,
    OnlyInFailures,
    Passed,
    /// The two are fields of different variants, or a field and another variant than its own.
    NoPair,
}

impl Status {
    /// What a case says of its pairs.
    fn of(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Passed => Self::Passed,
            Outcome::Failed(_) => Self::OnlyInFailures,
            _ => Self::NotRun,
        }
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Forbidden => "forbidden",
            Self::NotRun => "not run",
            Self::OnlyInFailures => "seen only in failures",
            Self::Passed => "passed",
            Self::NoPair => "never together",
        }
    }
}

/// Two `(parameter, value)` cells, in parameter order.
pub(super) type Pair = [(usize, usize); 2];

/// The statuses lie value by value: each value against those of all later parameters.
pub(super) struct PairTable {
    /// The parameters that have several values. A fixture is in every case, so it is in no pair.
    pub(super) varying: Vec<usize>,
    /// Without absent values.
    pub(super) sizes: Vec<usize>,
    /// For each parameter, how many values the varying ones before it have.
    values_before: Vec<usize>,
    /// For each parameter, where its first value's pairs start, and how many each value has.
    blocks: Vec<(usize, usize)>,
    pub(super) statuses: Vec<Status>,
    /// The places of those that are no pairs, in order.
    gaps: Vec<usize>,
    /// After each case, the pairs that have passed, and the pairs that the plan has held.
    pub(super) curve: Vec<(usize, usize)>,
}

impl PairTable {
    /// None past [`MAX_PAIRS`].
    pub(super) fn new(record: &SuiteRecord) -> Option<Self> {
        let suite = &record.description;
        let sizes = (0..suite.parameters.len()).map(|p| suite.plan.model.present(p));
        let mut table = Self::blank(sizes.collect())?;
        let (mut passed, mut planned) = (0, 0);
        let mut statuses = std::mem::take(&mut table.statuses);
        let mut curve = Vec::with_capacity(suite.plan.cases.len());
        for (index, case) in suite.plan.ordinary_cases() {
            curve.resize(index, (passed, planned));
            let said = Status::of(record.outcome(index));
            suite.plan.model.for_each_pair(&case.row, &mut |pair| {
                let status = &mut statuses[table.index(pair)];
                planned += usize::from(*status == Status::Forbidden);
                passed += usize::from(*status != Status::Passed && said == Status::Passed);
                *status = said.max(*status);
            });
        }
        curve.resize(suite.plan.cases.len(), (passed, planned));
        let mut gaps = Vec::new();
        if suite.parameters.iter().any(|parameter| parameter.within.is_some()) {
            gaps.extend(
                table.pairs().filter(|&pair| !can_meet(suite, pair)).map(|pair| table.index(pair)),
            );
            gaps.iter().for_each(|&gap| statuses[gap] = Status::NoPair);
        }
        // From strength 2 up, a pair that the plan lacks is one that the rules forbid.
        if suite.plan.model.strength < 2 {
            table.find_feasible(suite, &mut statuses).ok()?;
        }
        Some(Self { statuses, gaps, curve, ..table })
    }

    fn blank(sizes: Vec<usize>) -> Option<Self> {
        let paired = |size: usize| if size > 1 { size } else { 0 };
        let total: usize = sizes.iter().map(|&size| paired(size)).sum();
        let (mut values_before, mut blocks, mut values, mut pairs) =
            (Vec::new(), Vec::new(), 0, 0usize);
        for &size in &sizes {
            values_before.push(values);
            values += paired(size);
            blocks.push((pairs, total - values));
            pairs = pairs.saturating_add(paired(size).saturating_mul(total - values));
        }
        (pairs <= MAX_PAIRS).then(|| Self {
            varying: (0..sizes.len()).filter(|&parameter| sizes[parameter] > 1).collect(),
            sizes,
            values_before,
            blocks,
            statuses: vec![Status::Forbidden; pairs],
            gaps: Vec::new(),
            curve: Vec::new(),
        })
    }

    fn find_feasible(&self, suite: &Description, statuses: &mut [Status]) -> Result<(), Error> {
        let mut checker = Checker::new(&suite.plan.model)?;
        for (pair, status) in self.pairs().zip(statuses) {
            if *status == Status::Forbidden && checker.feasible(&pair)? {
                *status = Status::NotRun;
            }
        }
        Ok(())
    }

    /// A pair's place among the statuses.
    pub(super) fn index(&self, [(first, a), (second, b)]: Pair) -> usize {
        let (start, width) = self.blocks[first];
        start + a * width + self.values_before[second] + b
            - self.values_before[first]
            - self.sizes[first]
    }

    /// Its place among the real pairs alone.
    pub(super) fn rank(&self, pair: Pair) -> usize {
        let index = self.index(pair);
        index - self.gaps.partition_point(|&gap| gap < index)
    }

    /// How many pairs the rules allow.
    pub(super) fn feasible(&self) -> usize {
        self.statuses.len() - self.gaps.len() - self.count(Status::Forbidden)
    }

    pub(super) fn status(&self, pair: Pair) -> Status {
        self.statuses[self.index(pair)]
    }

    pub(super) fn count(&self, status: Status) -> usize {
        self.statuses.iter().filter(|&&other| other == status).count()
    }

    /// Every pair, in the order of the statuses.
    pub(super) fn pairs(&self) -> impl Iterator<Item = Pair> {
        let cells = |from: usize| {
            self.varying[from..].iter().flat_map(|&p| (0..self.sizes[p]).map(move |v| (p, v)))
        };
        self.varying.iter().enumerate().flat_map(move |(position, &first)| {
            (0..self.sizes[first])
                .flat_map(move |a| cells(position + 1).map(move |cell| [(first, a), cell]))
        })
    }
}

/// A value, and then each variant that it is inside.
pub(super) fn outwards(
    suite: &Description,
    cell: (usize, usize),
) -> impl Iterator<Item = (usize, usize)> {
    std::iter::successors(Some(cell), |&(p, _)| Some(suite.parameters[p].within.as_ref()?.parent))
}

/// Whether the two values, and the variants that they are inside, agree on each parameter.
fn can_meet(suite: &Description, [first, second]: Pair) -> bool {
    outwards(suite, first).all(|a| outwards(suite, second).all(|b| a.0 != b.0 || a.1 == b.1))
}

/// The pairs that the case at `index` speaks for.
pub(super) fn touched(suite: &Description, index: usize) -> Vec<Pair> {
    let mut pairs = Vec::new();
    suite.plan.model.for_each_pair(&suite.plan.cases[index].row, &mut |pair| pairs.push(pair));
    pairs
}
