//! An exploration in words, for the end of the run and for `cargo pairwise report`.

use std::borrow::Cow;

use pairwise_core::collect::{IteratorExt, VecExt};

use super::notes;
use super::runtime::BY_DEBUG_TEXT;
use super::words::{combination, counted, failure_line, plain, tuple};
use crate::description::Description;
use crate::exploration::{Ending, Exploration, FailedRow, Gap};
use crate::outcome::cut;

/// Code that no run entered is most likely another suite's, so little of it is listed.
const UNENTERED_LISTED: usize = 5;

impl Exploration {
    /// One line on what was reached.
    pub fn headline(&self) -> String {
        let Exploration { runs, outcomes, by_plan, by_search, .. } = *self;
        let runs = counted(runs, "run");
        match self.ending {
            Ending::Unfinished => "did not finish".to_owned(),
            Ending::Unprobed => {
                format!("no probed code was reached by a row that passed, in {runs}")
            }
            Ending::Failed if self.runs == self.plan_runs => {
                "a row of the plan failed, so the search did not begin".to_owned()
            }
            Ending::Failed if outcomes == 0 => format!("a row failed, after {runs}"),
            Ending::Exhausted if outcomes == 0 => format!("every valid row, in {runs}"),
            _ if outcomes == 0 => match self.strengths.last() {
                Some(&(strength, _)) => {
                    format!("every {}, in {runs} (`explore = N` allows more)", tuple(strength))
                }
                None => format!("{runs}, which complete no strength: raise `explore = N`"),
            },
            ending => format!(
                "the plan reaches {by_plan} of {}, \
                 and the search {by_search} in {runs} ({})",
                counted(outcomes, "condition outcome"),
                match ending {
                    Ending::Covered => "nothing is left",
                    Ending::Exhausted => "every valid row",
                    Ending::Failed => "the last one failed",
                    _ if self.runs == self.plan_runs =>
                        "all spent on the plan: raise `explore = N`",
                    _ => "`explore = N` allows more",
                }
            ),
        }
    }

    /// The whole lines that follow the headline. At most `listed` gaps are among them.
    pub fn details(&self, suite: &Description, listed: usize) -> String {
        if self.ending == Ending::Unprobed {
            return notes::UNPROBED.to_owned();
        }
        if let Some(FailedRow { row, failure }) = &self.failed {
            let row = match suite.plan.cases.iter().position(|case| case.row == *row) {
                Some(case) => format!("is case {}:", suite.case_number(case)),
                None => format!("can be pasted as a case:\n  {}", include_line(suite, row)),
            };
            return format!("the row that failed {row}\n  {}\n", failure_line(failure));
        }
        let mut text = String::new();
        for &(strength, runs) in &self.strengths {
            text += &format!("  strength {strength} was complete after {}\n", counted(runs, "run"));
        }
        if self.skipped > 0 && self.outcomes == 0 {
            text += &format!("  {} of the runs called `skip!`, and tested nothing\n", self.skipped);
        }
        if !self.keep.is_empty() {
            text += &format!(
                "rows that keep the gain ({}), to paste above the `fn`:\n",
                self.keep.len()
            );
        }
        for line in self.includes(suite) {
            text += &format!("  {line}\n");
        }
        text + &self.gap_list("never seen", true, listed)
            + &self.gap_list("not counted, in items that no run entered", false, UNENTERED_LISTED)
    }

    /// The `#[include(…)]` for each row to keep.
    pub fn includes(&self, suite: &Description) -> Vec<String> {
        self.keep.iter().map_to_vec(|row| include_line(suite, row))
    }

    fn gap_list(&self, title: &str, entered: bool, listed: usize) -> String {
        let gaps = self.gaps.iter().filter_to_vec(|gap| gap.entered == entered);
        if gaps.is_empty() {
            return String::new();
        }
        let mut list = format!("{title} ({}):\n", gaps.len());
        for Gap { file, line, text, missing, .. } in gaps.iter().take(listed) {
            list +=
                &plain(&format!("  {file}:{line}: never {}: {}", missing.name(), cut(text, 160)));
            list.push('\n');
        }
        if let Some(more @ 1..) = gaps.len().checked_sub(listed) {
            let format = if entered { "" } else { " --format json" };
            list += &format!("  and {more} more, which `cargo pairwise report{format}` lists\n");
        }
        list
    }
}

/// A fixture is in every row, so it goes unsaid.
fn include_line(suite: &Description, row: &[usize]) -> String {
    let mut cells = row.iter().copied().enumerate().collect_vec();
    cells.keep_where(|&(parameter, _)| suite.parameters[parameter].values.len() > 1);
    let mut suite = Cow::Borrowed(suite);
    for &(parameter, value) in &cells {
        // An item's `Debug` text need not be Rust, so an include takes it as a string.
        if suite.parameters[parameter].values[value].condition.starts_with(BY_DEBUG_TEXT) {
            let source = &mut suite.to_mut().parameters[parameter].values[value].source;
            *source = format!("{source:?}");
        }
    }
    format!("#[include({})]", combination(&suite, &cells))
}
