//! The body of a case's `#[test]`. In a process of the user's run it runs the case. In a child it
//! serves extra runs, and in a process that an attribute has restarted it runs the waiting row.

use std::panic;

use pairwise_core::Row;
use pairwise_core::collect::VecExt;
use pairwise_report::outcome::{Outcome, RunRecord};
use pairwise_report::text::notes;

use crate::closing;
use crate::compiled::MISMATCH;
use crate::extra::protocol::Request;
use crate::extra::serve;
use crate::platform::{HOSTED, UNWINDS, lock};
use crate::row::attempt::{attempt, watch_panics};
use crate::row::call::{Call, Entered};
use crate::row::restart::{self, Note};
use crate::suite::Suite;

impl Suite {
    /// The body of the `#[test]` for the case at `index`.
    pub fn run(&'static self, index: usize) {
        Test::new(self, index, None).run();
    }

    /// The same for a case that stands under other crates' attributes, and so has a dispatcher of
    /// its own. That must [`enter`](Self::enter) the body.
    pub fn run_with(&'static self, index: usize, dispatch: fn(&Call)) {
        Test::new(self, index, Some(dispatch)).run();
    }

    /// The start of the body of the case at `index`, wherever an attribute has moved it.
    #[must_use]
    #[track_caller]
    pub fn enter(&'static self, index: usize) -> Entered {
        let running =
            lock(&self.running).iter().find(|call| call.0 == index).map(|call| call.1.clone());
        running.expect("an attribute ran this pairwise case outside its test").enter_here()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Test {
    suite: &'static Suite,
    index: usize,
    /// The case that attributes know the test by. It is the first, where all are one test.
    host: usize,
    dispatch: fn(&Call),
}

impl Test {
    pub(crate) fn new(suite: &'static Suite, index: usize, dispatch: Option<fn(&Call)>) -> Self {
        let host = if suite.ask.is_some() { 0 } else { index };
        Test { suite, index, host, dispatch: dispatch.or(suite.dispatch).expect(MISMATCH) }
    }

    fn run(self) {
        if self.runs_for_another_process() {
            return;
        }
        let is_observed = serve::is_observed();
        let has_failed = self.run_case(is_observed);
        if has_failed && is_observed {
            closing::test_failed(self.suite);
        }
        if has_failed || is_observed && self.suite.has_other_files(self.index) {
            fail_test();
        }
    }

    /// Runs the rows that a parent or an attribute has started this process for, if either has.
    pub(crate) fn runs_for_another_process(self) -> bool {
        let (compiled, request) = (&self.suite.compiled, HOSTED.then(serve::request).flatten());
        if let Some((note, row)) =
            self.may_restart().then(|| restart::find(compiled, self.host)).flatten()
        {
            self.prepare();
            let call = self.call(row, request.is_none() && self.suite.ask.is_none());
            call.state().note = Some(note);
            fail_on_trouble(&self.attempt(&call, None).outcome);
            return true;
        }
        let Some(request) = request.filter(|it| it.path == compiled.site.path()) else {
            return false;
        };
        self.serve(request);
        true
    }

    /// Makes ready to run another process's rows, and gives the stamp that it must have.
    fn prepare(self) -> Option<u64> {
        if self.suite.ask.is_none() {
            return Some(self.suite.compiled.head().stamp);
        }
        if self.suite.outline().has_context {
            self.suite.plan().ok()?;
        }
        self.suite.stamp_of_lists().ok()
    }

    /// Runs the case here, and tells whether it failed. One that an extra run has started is not
    /// observed: it is no part of the user's run.
    pub(crate) fn run_case(self, is_observed: bool) -> bool {
        let Test { suite, index, .. } = self;
        let (row, known_failure) = suite.compiled.head().case(index).expect(MISMATCH);
        if !UNWINDS && known_failure.is_some() {
            // libtest, too, passes over the tests that must panic where a panic ends the process.
            eprintln!("skipped: {}", notes::CANNOT_CATCH);
            return false;
        }
        let _turn = suite.turns.read();
        if is_observed {
            suite.record_case(index, &Outcome::Unfinished.into());
        }
        let call = self.call(row, true);
        if !UNWINDS {
            call.state().before_abort = Some(Box::new(move |record| {
                suite.tell(index, &record);
                if is_observed {
                    suite.record_case(index, &record);
                    eprintln!("{}", notes::ASK_THE_COMMAND);
                }
            }));
        }
        let mut record = self.attempt(&call, self.leave_note(&call).as_ref());
        // A body that did not run is a known failure only if that is what the line expects.
        let known_failure = known_failure.filter(|&rule| {
            !call.state().equalities.has_refused
                || suite.compiled.description().rules[rule].expected.is_some()
        });
        if let Some(note) = suite.expect_failure(&mut record.outcome, known_failure) {
            eprintln!("note: {note}");
        }
        suite.tell(index, &record);
        let has_failed = record.outcome.is_trouble();
        if is_observed {
            suite.note_end(index, record);
        }
        has_failed
    }

    fn serve(self, request: &Request) {
        watch_panics(request.shows_output() || !serve::is_asked(request));
        if self.prepare() != Some(request.stamp) {
            // The lists differ, or the binary was built again since the parent started.
            serve::refuse(self.suite.ask.is_some());
        }
        if !serve::is_asked(request) {
            // The body has started its own test again, and reads the status.
            return fail_on_trouble(
                &self.attempt(&self.call(request.row.clone(), false), None).outcome,
            );
        }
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
            let record = self.attempt(&call, self.leave_note(&call).as_ref());
            if call.state().has_other_items {
                serve::refuse(true);
            }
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

    /// Whether another crate's attribute may run the body in a process of its own.
    fn may_restart(self) -> bool {
        HOSTED && self.suite.dispatch.is_none()
    }

    fn leave_note(self, call: &Call) -> Option<Note> {
        self.may_restart()
            .then(|| Note::leave(&self.suite.compiled, self.host, call.row()))
            .flatten()
    }

    fn attempt(self, call: &Call, note: Option<&Note>) -> RunRecord {
        lock(&self.suite.running).push((self.host, call.clone()));
        let record = attempt(call, self.dispatch, note);
        lock(&self.suite.running).keep_where(|running| running.0 != self.host);
        record
    }
}

fn fail_on_trouble(outcome: &Outcome) {
    if outcome.is_trouble() {
        fail_test();
    }
}

/// Unlike `panic!`, this adds no second message and no line number of ours.
pub(crate) fn fail_test() -> ! {
    panic::resume_unwind(Box::new("a pairwise case failed"))
}
