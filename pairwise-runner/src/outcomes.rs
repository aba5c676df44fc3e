//! What follows a case's run, wherever it ran: its outcome is judged, printed and kept.

use std::sync::MutexGuard;

use pairwise_report::outcome::{Outcome, RunRecord, ShownValue};
use pairwise_report::text::{self, CasesByValue, notes};

use crate::platform::lock;
use crate::suite::Suite;

impl Suite {
    /// Judges a case that may stand for a known failure. It gives a note if that fails the case.
    pub(crate) fn expect_failure(
        &self,
        outcome: &mut Outcome,
        rule: Option<usize>,
    ) -> Option<String> {
        let rule = rule.map(|rule| &self.compiled.description().rules[rule])?;
        let failure = match &*outcome {
            Outcome::Failed(seen) if *seen == notes::never_entered() || !seen.can_be_caught() => {
                return None;
            }
            Outcome::Failed(seen)
                if seen.message.contains(rule.expected.as_deref().unwrap_or_default()) =>
            {
                *outcome = Outcome::FailedAsKnown(seen.clone());
                return None;
            }
            Outcome::Failed(seen) => notes::known_failure_differs(rule, seen),
            Outcome::Passed => notes::known_failure_passes(rule),
            _ => return None,
        };
        *outcome = Outcome::Failed(failure.clone());
        Some(failure.message)
    }

    /// Adds to a case's own output.
    pub(crate) fn tell(&self, index: usize, record: &RunRecord) {
        if let Some(reason) = record.outcome.skip_reason() {
            eprintln!("skipped: {}", text::plain(reason));
        } else if record.outcome.is_trouble() {
            let cases = &self.compiled.description().plan.cases;
            let text = self.describe(&cases[index].row, Some(index), &record.shown);
            let (number, count) = (self.compiled.description().case_number(index), cases.len());
            // A locked suite's numbers may have gaps.
            let of = if number <= count { format!(" of {count}") } else { String::new() };
            eprint!("\n{}, case {number}{of}\n{text}", self.compiled.site.path());
        }
    }

    /// Keeps a case's outcome, for the record and for the end of the run.
    pub(crate) fn note_end(&self, index: usize, record: RunRecord) {
        self.record_case(index, &record);
        self.passed()[index] = record.outcome == Outcome::Passed;
        lock(&self.ended).push((index, record));
    }

    fn passed(&self) -> MutexGuard<'_, Vec<bool>> {
        let mut passed = lock(&self.passed);
        passed.resize(self.compiled.head().cases, false);
        passed
    }

    /// A failed row's values and the pairs that it touched. `index` is its case, if it has one.
    pub(crate) fn describe(
        &self,
        row: &[usize],
        index: Option<usize>,
        shown: &[ShownValue],
    ) -> String {
        let suite = self.compiled.description();
        let by_value = self.by_value.get_or_init(|| CasesByValue::new(suite));
        let pairs = text::pairs_touched(suite, by_value, row, index, &self.passed());
        text::values(suite, row, shown) + &pairs
    }
}
