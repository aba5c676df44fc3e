//! The body of the test `cases`.

use std::sync::Mutex;

use pairwise_core::collect::IteratorExt;
use pairwise_report::outcome::{Failure, Outcome};
use pairwise_report::text::runtime;

use crate::closing;
use crate::extra::pool::Pool;
use crate::extra::protocol::Reply;
use crate::extra::serve;
use crate::launch::process::Launch;
use crate::launch::selection::Selection;
use crate::platform::{HOSTED, lock};
use crate::recording;
use crate::row::call::Call;
use crate::suite::Suite;
use crate::test::{Test, fail_test};

impl Suite {
    /// The body of the test `cases`. `dispatch` is given if it stands under other crates' attributes.
    /// `in_turn` calls [`cases_in_turn`](Self::cases_in_turn) under the suite's `#[serial]`, if any.
    pub fn run_cases(&'static self, dispatch: Option<fn(&Call)>, in_turn: fn()) {
        if Test::new(self, 0, dispatch).runs_for_another_process() {
            return;
        }
        let is_observed = serve::is_observed();
        let wanted = self.wanted_cases().unwrap_or_else(|refusal| self.refuse(&refusal));
        // A lone case stays in this process, where a debugger finds it.
        if is_observed && Selection::one_case().is_none() {
            let _turn = self.turns.read();
            in_turn();
        }
        let (mut has_ended, mut has_failed) = (vec![false; self.compiled.head().cases], false);
        for (index, case) in &*lock(&self.ended) {
            has_ended[*index] = true;
            has_failed |= case.outcome.is_trouble();
        }
        for &index in wanted.iter().filter(|&&index| !has_ended[index]) {
            has_failed |= Test::new(self, index, dispatch).run_case(is_observed);
        }
        if has_failed && is_observed {
            closing::test_failed(self);
        }
        if has_failed
            || is_observed && wanted.first().is_some_and(|&index| self.has_other_files(index))
        {
            fail_test();
        }
    }

    /// Runs the cases in child processes. Those that it leaves, as none could be started, have not begun.
    pub fn cases_in_turn(&'static self) {
        /// One suite at a time uses all the threads that the run allows.
        static ALL_THREADS: Mutex<()> = Mutex::new(());
        let (suite, wanted) =
            (self.compiled.description(), self.wanted_cases().unwrap_or_default());
        let threads =
            if suite.serial { 1 } else { Selection::threads_for_cases().min(wanted.len()) };
        let _all_threads = (threads > 1).then(|| lock(&ALL_THREADS));
        let rows = wanted.iter().map_to_vec(|&index| suite.plan.cases[index].row.clone());
        let shows_all = Selection::shows_all_output();
        let mut pool = Pool::new(&Launch::get().binary, &self.own_results(), threads);
        let has_our_lists = pool.run_cases(&rows, &mut |place, reply| {
            let index = wanted[place];
            let Some(Reply { mut record, output, .. }) = reply else {
                return self.record_case(index, &Outcome::Unfinished.into());
            };
            let head = || {
                format!(
                    "\n---- {} ----\n{}",
                    suite.case_names[index],
                    String::from_utf8_lossy(&output)
                )
            };
            let known_failure = suite.plan.cases[index].known_failure;
            let note = self.expect_failure(&mut record.outcome, known_failure);
            if record.outcome.is_trouble() || shows_all {
                eprint!("{}", head());
                let crash = record.outcome.failure().filter(|failure| !failure.can_be_caught());
                if let Some(note) = note.or(crash.map(|crash| format!("this case {}", crash.place)))
                {
                    eprintln!("note: {note}");
                }
                self.tell(index, &record);
            }
            self.note_end(index, record);
        });
        if !has_our_lists {
            // A row of other values may have failed, so there is no cause to look for.
            lock(&self.ended).clear();
            self.refuse(runtime::LISTS_DIFFER);
        }
    }

    fn wanted_cases(&'static self) -> Result<Vec<usize>, String> {
        self.plan()?;
        let cases = &self.compiled.description().plan.cases;
        // If the whole suite is ignored, then its test was asked for.
        let runs_ignored = self.outline().request.ignored
            || HOSTED && recording::selection().is_some_and(Selection::runs_ignored);
        let is_wanted = |index: &usize| runs_ignored || !cases[*index].ignored;
        let Some(setting) = Selection::one_case() else {
            return Ok((0..cases.len()).filter_to_vec(is_wanted));
        };
        match setting.parse::<usize>().ok().filter(|number| (1..=cases.len()).contains(number)) {
            None => Err(runtime::no_such_case(&setting, cases.len())),
            Some(number) if is_wanted(&(number - 1)) => Ok(vec![number - 1]),
            Some(number) => Err(runtime::ignored_case(number)),
        }
    }

    /// Fails the test, and its first case in the record, for a reason that is no row's.
    pub(crate) fn refuse(&self, reason: &str) -> ! {
        eprintln!("{} cannot run: {reason}", self.compiled.site.path());
        if serve::is_observed() {
            self.record_case(0, &Outcome::Failed(Failure::new("could not run", reason)).into());
        }
        fail_test()
    }
}
