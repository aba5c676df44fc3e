//! The body of a case's `#[test]`. In a process of the user's run it runs the case. In a child it
//! serves extra runs, and in a process that an attribute has restarted it runs the waiting row.

use std::panic;

use pairwise_core::Row;
use pairwise_report::outcome::{Outcome, RunRecord, ShownValue};
use pairwise_report::text::{self, CasesByValue, notes};

use crate::closing;
use crate::compiled::MISMATCH;
use crate::extra::protocol::Request;
use crate::extra::serve;
use crate::platform::{self, HOSTED, UNWINDS, lock};
use crate::row::attempt::{attempt, fail, watch_panics};
use crate::row::call::{Call, Entered};
use crate::row::restart::{self, Note};
use crate::suite::Suite;

impl Suite {
    /// The body of the `#[test]` for the case at `index`.
    pub fn run(&'static self, index: usize) {
        self.run_with(index, self.dispatch.expect(MISMATCH));
    }

    /// The same for a case that stands under other crates' attributes, and so has a dispatcher of
    /// its own. That must [`enter`](Self::enter) the body.
    pub fn run_with(&'static self, index: usize, dispatch: fn(&Call)) {
        let test = Test { suite: self, index, dispatch };
        let is_wrapped = HOSTED && self.dispatch.is_none();
        if let Some((note, row)) =
            is_wrapped.then(|| restart::find(&self.compiled, index)).flatten()
        {
            let call = test.call(row, serve::request().is_none());
            call.state().note = Some(note);
            return end(&test.attempt(&call, None).outcome);
        }
        match HOSTED.then(serve::request).flatten() {
            Some(request) if request.path == self.compiled.site.path() => test.serve(request),
            request => test.run_case(HOSTED && request.is_none()),
        }
    }

    /// The start of the body of the case at `index`, wherever an attribute has moved it.
    #[must_use]
    #[track_caller]
    pub fn enter(&'static self, index: usize) -> Entered {
        let running =
            lock(&self.running).iter().find(|call| call.0 == index).map(|call| call.1.clone());
        running.expect("an attribute ran this pairwise case outside its test").enter_here()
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
        let mut passed = vec![false; suite.plan.cases.len()];
        for (index, record) in &*lock(&self.ended) {
            passed[*index] = record.outcome == Outcome::Passed;
        }
        text::values(suite, row, shown) + &text::pairs_touched(suite, by_value, row, index, &passed)
    }
}

#[derive(Clone, Copy)]
struct Test {
    suite: &'static Suite,
    index: usize,
    dispatch: fn(&Call),
}

impl Test {
    /// A case that an extra run has started is not `observed`: it is no part of the user's run.
    fn run_case(self, is_observed: bool) {
        let Test { suite, index, .. } = self;
        let (row, known_failure) = suite.compiled.head().case(index).expect(MISMATCH);
        if !UNWINDS && known_failure.is_some() {
            // libtest, too, passes over the tests that must panic where a panic ends the process.
            return eprintln!("skipped: {}", notes::CANNOT_CATCH);
        }
        let _turn = suite.turns.read();
        if is_observed {
            suite.record_case(index, &Outcome::Unfinished.into());
        }
        let call = self.call(row, true);
        if !UNWINDS {
            call.state().before_abort = Some(Box::new(move |record| {
                self.tell(&record);
                if is_observed {
                    suite.record_case(index, &record);
                    eprintln!("{}", notes::ASK_THE_COMMAND);
                }
            }));
        }
        let mut record = self.attempt(&call, self.note(&call).as_ref());
        if let Some(rule) = known_failure {
            record.outcome = self.expect_failure(record.outcome, rule);
        }
        self.tell(&record);
        if is_observed {
            suite.record_case(index, &record);
            lock(&suite.ended).push((index, record.clone()));
            if record.outcome.is_trouble() {
                closing::test_failed(suite);
            }
        }
        end(&record.outcome);
    }

    fn serve(self, request: &Request) {
        if request.stamp != self.suite.compiled.head().stamp {
            // The binary was built again, with another plan, since the parent started.
            platform::exit_at_once(1);
        }
        if !serve::is_asked(request) {
            // The body has started its own test again, and reads the status.
            return end(&self.attempt(&self.call(request.row.clone(), false), None).outcome);
        }
        watch_panics(request.is_exploring);
        #[cfg(feature = "explore")]
        let probes = request.is_exploring.then(crate::explore::probe::Probes::all);
        #[cfg(feature = "explore")]
        probes.iter().for_each(|probes| probes.watch());
        // An attribute that we do not know may keep state for its test's name.
        serve::serve(request, self.suite.dispatch.is_some(), &mut |row| {
            let call = self.call(row, false);
            if !UNWINDS {
                call.state().before_abort = Some(Box::new(serve::send_last));
            }
            let record = self.attempt(&call, self.note(&call).as_ref());
            #[cfg(feature = "explore")]
            if let Some(probes) = &probes {
                return (record, probes.take());
            }
            (record, Vec::new())
        })
    }

    fn call(self, row: Row, is_own_case: bool) -> Call {
        let call = Call::new(&self.suite.compiled, is_own_case.then_some(self.index), row);
        if self.suite.dispatch.is_none() {
            call.await_entry();
        }
        call
    }

    fn note(self, call: &Call) -> Option<Note> {
        let may_restart = HOSTED && self.suite.dispatch.is_none();
        may_restart.then(|| Note::leave(&self.suite.compiled, self.index, call.row())).flatten()
    }

    fn attempt(self, call: &Call, note: Option<&Note>) -> RunRecord {
        lock(&self.suite.running).push((self.index, call.clone()));
        let record = attempt(call, self.dispatch, note);
        lock(&self.suite.running).retain(|running| running.0 != self.index);
        record
    }

    fn expect_failure(self, outcome: Outcome, rule: usize) -> Outcome {
        let rule = &self.suite.compiled.description().rules[rule];
        let expected = rule.expected.as_deref().unwrap_or_default();
        match outcome {
            Outcome::Failed(seen) if seen == notes::never_entered() => Outcome::Failed(seen),
            Outcome::Failed(seen) if seen.message.contains(expected) => {
                Outcome::FailedAsKnown(seen)
            }
            Outcome::Failed(seen) => fail(notes::known_failure_differs(rule, &seen)),
            Outcome::Passed => fail(notes::known_failure_passes(rule)),
            other => other,
        }
    }

    /// Adds to the case's own output.
    fn tell(self, record: &RunRecord) {
        if let Some(reason) = record.outcome.skip_reason() {
            eprintln!("skipped: {}", text::plain(reason));
        } else if record.outcome.is_trouble() {
            let Test { suite, index, .. } = self;
            let cases = &suite.compiled.description().plan.cases;
            let text = suite.describe(&cases[index].row, Some(index), &record.shown);
            let (number, count) = (suite.compiled.description().case_number(index), cases.len());
            // A locked suite's numbers may have gaps.
            let of = if number <= count { format!(" of {count}") } else { String::new() };
            eprint!("\n{}, case {number}{of}\n{text}", suite.compiled.site.path());
        }
    }
}

/// Fails the test if its row failed.
fn end(outcome: &Outcome) {
    if outcome.is_trouble() {
        // Unlike `panic!`, this adds no second message and no line number of ours.
        panic::resume_unwind(Box::new("a pairwise case failed"));
    }
}
