//! What the search is asked, and what it answers.

use super::formula::Formula;
use crate::executor::Outcome;
use crate::{Combination, Model, Row, Scale};

/// A suite with failed cases.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    /// It allows exactly the rows that may run.
    pub model: &'a Model,
    /// What a rule can do with each parameter.
    pub scales: &'a [Scale],
    /// The plan's ordinary cases that the model allows, whether they ran or not.
    pub cases: &'a [CaseOutcome],
    /// Causes that are already proven. They are given back with the cases that they explain.
    pub known: &'a [Finding],
}

/// A row of the plan, and what is known of it.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseOutcome {
    /// Its values.
    pub row: Row,
    /// `None` if it has not run.
    pub outcome: Option<Outcome>,
    /// Whether a failure needs explaining. If not, it only serves as evidence.
    pub explain: bool,
}

/// A cause or a suspect.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The rows that fail. `None` when no values are suspected.
    pub formula: Option<Formula>,
    /// What else could explain a suspect's cases, the likeliest first.
    pub alternatives: Vec<Formula>,
    /// The number of the [`Outcome::Failed`] that its cases gave, or else its extra runs.
    pub failure: usize,
    /// The cases that it explains. There are none if only extra runs hit it.
    pub cases: Vec<usize>,
    /// The values that the rules force wherever the formula is true. No run can clear them.
    pub tied: Combination,
    /// How many extra runs the formula covers that failed.
    pub extra_runs: usize,
    /// How sure it is.
    pub standing: Standing,
}

/// How sure a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// No row that it covers has passed, and enough of them have failed.
    Cause(Evidence),
    /// It is a guess.
    Suspect(Doubt),
}

/// The failed rows behind a cause, the cases among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// Every allowed row that it covers.
    AllRows {
        /// How many those are.
        rows: usize,
    },
    /// Rows that hold every allowed combination of some number of the other parameters' values.
    Combinations {
        /// How many rows.
        rows: usize,
        /// That number: 2 for pairs, 3 for triples and so on.
        strength: usize,
    },
}

/// Why a finding is only a suspect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The budget ended first.
    OutOfRuns,
    /// The same rows passed when they ran again.
    NotReproducible,
    /// No row outside the plan passes, so extra runs may fail only for being extra.
    NoControl,
    /// Rows end differently than before even in a new process, so something outside it changed.
    StateLeftBehind,
    /// The extra runs contradicted each other, or too many of them said nothing.
    Unsettled,
}
