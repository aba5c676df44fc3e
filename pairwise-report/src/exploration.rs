//! What an exploration found, as data and as an entry of the suite's record.

use pairwise_core::Row;

use crate::description::Description;
use crate::fields::{Reader, Writer};
use crate::outcome::Failure;

/// The result of a suite's test `explore`.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct Exploration {
    /// Why it ended.
    pub ending: Ending,
    /// How many rows ran.
    pub runs: usize,
    /// How many of them are the plan's.
    pub plan_runs: usize,
    /// The condition outcomes of the marked items that some run entered.
    pub outcomes: usize,
    /// How many of them the plan's rows reached.
    pub by_plan: usize,
    /// How many of them any row reached.
    pub by_search: usize,
    /// The rows to add to the plan.
    pub keep: Vec<Row>,
    /// What no run reached, in the order of the source.
    pub gaps: Vec<Gap>,
    /// The row that ended it.
    pub failed: Option<FailedRow>,
    /// If no marked code was reached, each strength that was completed, with the runs by then.
    pub strengths: Vec<(usize, usize)>,
    /// How many of the runs called `skip!`.
    pub skipped: usize,
}

/// Why an exploration ended.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub enum Ending {
    /// It has not: it is still running, was cancelled, or could not start.
    #[default]
    Unfinished,
    /// It saw every outcome.
    Covered,
    /// It ran every valid row.
    Exhausted,
    /// It used up its runs.
    Budget,
    /// A row failed.
    Failed,
    /// No row that passed reached a probe. Only stored records have this, and it counts as a failure.
    Unprobed,
}

/// A row that failed.
#[derive(Clone, PartialEq, Debug)]
pub struct FailedRow {
    /// Its values.
    pub row: Row,
    /// What went wrong.
    pub failure: Failure,
}

/// A condition or a pattern with an outcome that no run saw.
#[derive(Clone, PartialEq, Debug)]
pub struct Gap {
    /// Its source file, as the compiler names it.
    pub file: String,
    /// Its first line.
    pub line: usize,
    /// Its source, on one line.
    pub text: String,
    /// What it never was.
    pub missing: Missing,
    /// Whether any run entered the marked item that it is in. If none did, it is not counted.
    pub entered: bool,
}

/// What a condition or a pattern never was.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Missing {
    /// True.
    True,
    /// False.
    False,
    /// Either: it was never evaluated.
    Both,
    /// Matched, for an arm.
    Match,
}

impl Ending {
    const ALL: [Self; 6] = [
        Self::Unfinished,
        Self::Covered,
        Self::Exhausted,
        Self::Budget,
        Self::Failed,
        Self::Unprobed,
    ];

    /// Its name in records and in JSON.
    pub fn name(self) -> &'static str {
        ["unfinished", "covered", "exhausted", "budget", "failed", "unprobed"][self as usize]
    }

    /// Whether the test did not pass.
    pub fn is_trouble(self) -> bool {
        matches!(self, Self::Unfinished | Self::Failed | Self::Unprobed)
    }

    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|ending| ending.name() == name)
    }
}

impl Missing {
    const ALL: [Self; 4] = [Self::True, Self::False, Self::Both, Self::Match];

    /// What follows "never", and its name in records and in JSON.
    pub fn name(self) -> &'static str {
        ["true", "false", "reached", "matched"][self as usize]
    }
}

impl Exploration {
    pub(crate) fn write(&self, fields: &mut Writer) {
        fields.raw(self.ending.name()).number(self.runs).number(self.plan_runs);
        fields.number(self.outcomes).number(self.by_plan).number(self.by_search);
        fields.number(self.keep.len());
        for row in &self.keep {
            fields.numbers(row);
        }
        fields.number(self.gaps.len());
        for gap in &self.gaps {
            fields.text(&gap.file).number(gap.line).text(&gap.text);
            fields.raw(gap.missing.name()).flag(gap.entered);
        }
        fields.flag(self.failed.is_some());
        if let Some(FailedRow { row, failure }) = &self.failed {
            failure.write(fields.numbers(row));
        }
        fields.number(self.skipped).number(self.strengths.len());
        for &(strength, runs) in &self.strengths {
            fields.number(strength).number(runs);
        }
    }

    pub(crate) fn read(fields: &mut Reader<'_>, suite: &Description) -> Option<Self> {
        let mut found = Exploration {
            ending: Ending::from_name(fields.raw()?)?,
            runs: fields.number()?,
            plan_runs: fields.number()?,
            outcomes: fields.number()?,
            by_plan: fields.number()?,
            by_search: fields.number()?,
            ..Exploration::default()
        };
        for _ in 0..fields.number()? {
            found.keep.push(read_row(fields, suite)?);
        }
        for _ in 0..fields.number()? {
            let (file, line, text, name) =
                (fields.text()?, fields.number()?, fields.text()?, fields.raw()?);
            let missing = Missing::ALL.into_iter().find(|missing| missing.name() == name)?;
            found.gaps.push(Gap { file, line, text, missing, entered: fields.flag()? });
        }
        if fields.flag()? {
            let (row, failure) = (read_row(fields, suite)?, Failure::read(fields)?);
            found.failed = Some(FailedRow { row, failure });
        }
        // A stored record may end here.
        found.skipped = fields.number().unwrap_or(0);
        for _ in 0..fields.number().unwrap_or(0) {
            found.strengths.push((fields.number()?, fields.number()?));
        }
        Some(found)
    }
}

fn read_row(fields: &mut Reader<'_>, suite: &Description) -> Option<Row> {
    fields.numbers().filter(|row| suite.plan.model.has_row(row))
}
