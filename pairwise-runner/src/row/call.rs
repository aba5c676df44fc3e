//! One run of a suite's dispatcher: the row going in, and what the body left behind coming out.

use std::cell::RefCell;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use pairwise_core::Row;
use pairwise_report::outcome::{Failure, Outcome, RunRecord};
use pairwise_report::text::notes;

use super::case::Case;
use super::equality::Equalities;
use super::progress::{Progress, Stage};
use super::restart;
use crate::compiled::{Compiled, List};
use crate::platform::lock;

thread_local! {
    static CURRENT: RefCell<Option<Call>> = const { RefCell::new(None) };
}

/// The row that a dispatcher is to run.
#[derive(Clone)]
pub struct Call(Arc<Shared>);

struct Shared {
    suite: &'static Compiled,
    index: Option<usize>,
    row: Row,
    state: Mutex<State>,
}

#[derive(Default)]
pub(crate) struct State {
    pub(crate) progress: Progress,
    /// The text that a panic must contain, if the body must panic.
    pub(crate) should_panic: Option<String>,
    /// What the test returned, if that fails it.
    pub(crate) returned: Option<Failure>,
    /// In a process that an attribute restarted, the note of the one that waits for it.
    pub(crate) note: Option<PathBuf>,
    /// Where a panic ends the process, this is given the failure first.
    pub(crate) before_abort: Option<Box<dyn FnOnce(RunRecord) + Send>>,
    /// The lists that were noted, and the names of the items that includes ask for.
    pub(crate) lists: Vec<List>,
    pub(crate) included: Vec<String>,
    /// Whether a list lacked the item that it had before, so that the body did not run.
    pub(crate) has_other_items: bool,
    pub(crate) equalities: Equalities,
    /// Whether a panic is only to be noted, and not printed.
    pub(crate) hides_panics: bool,
}

impl Call {
    /// `index` is the case's, or `None` for an extra run.
    pub(crate) fn new(suite: &'static Compiled, index: Option<usize>, row: Row) -> Self {
        Call(Arc::new(Shared { suite, index, row, state: Mutex::default() }))
    }

    /// The index of the value that `parameter` takes.
    #[must_use]
    pub fn value(&self, parameter: usize) -> usize {
        self.0.row[parameter]
    }

    /// Has the call pass only if it panics, with `expected` in its message.
    pub fn should_panic(&self, expected: Option<&str>) {
        self.state().should_panic = Some(expected.unwrap_or_default().to_owned());
    }

    /// The argument marked `#[context]`.
    #[must_use]
    pub fn case(&self) -> Case {
        Case::new(self.0.suite.description(), self.0.index, self.0.row.clone())
    }

    /// Has the call fail unless its body is [entered](Self::enter), and then left.
    pub fn await_entry(&self) {
        self.state().progress.stage = Stage::Awaited;
    }

    /// Whether an `#[ignore]` from another crate's attribute keeps the body from running, as it
    /// does unless ignored tests were asked for. The call is then skipped.
    #[must_use]
    pub fn ignored_by_attribute(&self) -> bool {
        let is_asked_for =
            std::env::args_os().any(|word| word == "--ignored" || word == "--include-ignored");
        if !is_asked_for {
            let noted = Outcome::Skipped(notes::IGNORED_BY_ATTRIBUTE.to_owned()).into();
            self.set_progress(&|progress| progress.stage = Stage::Unwound);
            self.state().progress.noted = noted;
        }
        !is_asked_for
    }

    /// The start of a body that stands under attributes, on the thread that called them.
    #[must_use]
    #[track_caller]
    pub fn enter() -> Entered {
        let moved =
            "an attribute moved this pairwise case to another thread, where its values are unknown";
        Self::on_this_thread().expect(moved).enter_here()
    }

    pub(crate) fn enter_here(self) -> Entered {
        self.set_progress(&|progress| {
            *progress = Progress { stage: Stage::Running, noted: RunRecord::default() };
        });
        Entered { outer: Call::make_current(Some(self.clone())), call: self }
    }

    pub(crate) fn on_this_thread() -> Option<Self> {
        CURRENT.try_with(|current| current.borrow().clone()).ok().flatten()
    }

    /// Makes `call` this thread's, and returns the one that was.
    pub(crate) fn make_current(call: Option<Call>) -> Option<Call> {
        CURRENT.try_with(|current| current.replace(call)).ok().flatten()
    }

    pub(crate) fn suite(&self) -> &'static Compiled {
        self.0.suite
    }

    pub(crate) fn row(&self) -> &[usize] {
        &self.0.row
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }

    fn set_progress(&self, change: &dyn Fn(&mut Progress)) {
        let state = &mut *self.state();
        change(&mut state.progress);
        if let Some(note) = &state.note {
            restart::report(note, &state.progress);
        }
    }
}

/// A call whose body is running, for as long as this lives.
pub struct Entered {
    call: Call,
    outer: Option<Call>,
}

impl Deref for Entered {
    type Target = Call;

    fn deref(&self) -> &Call {
        &self.call
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        Call::make_current(self.outer.take());
        let stage = if std::thread::panicking() { Stage::Unwound } else { Stage::Returned };
        self.call.set_progress(&|progress| progress.stage = stage);
    }
}
