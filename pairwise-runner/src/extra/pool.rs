//! Deals a batch of rows to child processes, and replaces those that end or hang.

use std::collections::VecDeque;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pairwise_core::Row;
use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_core::executor::Sharing;
use pairwise_report::outcome::{Failure, Outcome, RunRecord};
use pairwise_report::record::SuiteRecord;

use super::child::{Child, Event, Heard};
use super::protocol::{Answer, Reply, Request};
use super::queue::Queue;
use super::snapshots::Snapshots;
use super::timing::Timing;
use crate::launch::process::Binary;

/// How often children are looked at when none has anything to say.
const TICK: Duration = Duration::from_millis(20);
/// A child is given rows for about this long at a time.
const PORTION: Duration = Duration::from_millis(8);

pub(crate) struct Pool<'a> {
    binary: &'a Binary,
    /// The test in which the rows run, under its attributes.
    test: String,
    request: Request,
    pub(super) processes: usize,
    pub(super) timing: Timing,
    /// Rows that may take any time, as the cases that have them may.
    unhurried: Vec<Row>,
    /// Whether a child could not be started.
    pub(super) is_broken: bool,
    /// Whether that is because a `#[values_from]` had other items there.
    pub(super) has_other_lists: bool,
    children: Vec<Child>,
    /// The number of the latest child.
    last_number: usize,
    events: Arc<Queue<Event>>,
    /// After the children, so that it is dropped after them.
    snapshots: Snapshots,
}

/// The rows of one call.
struct Batch<'a> {
    rows: &'a [Row],
    /// The places of those that no child has.
    waiting: VecDeque<usize>,
    replies: Vec<Option<Reply>>,
    /// How many of the first rows have their replies.
    answered: usize,
    /// The places of the latest replies.
    arrived: Vec<usize>,
}

impl<'a> Batch<'a> {
    fn new(rows: &'a [Row]) -> Self {
        let (waiting, replies) =
            ((0..rows.len()).collect_vec().into(), rows.iter().map_to_vec(|_| None));
        Batch { rows, waiting, replies, answered: 0, arrived: Vec::new() }
    }
}

impl<'a> Pool<'a> {
    /// Children for the suite of `record`, at most `processes` at a time.
    pub(crate) fn new(binary: &'a Binary, record: &SuiteRecord, processes: usize) -> Self {
        let (suite, path) = (&record.description, record.header.path.clone());
        let parent = std::process::id() as usize;
        let stamp = suite.runtime.as_ref().map_or(record.stamp, |runtime| runtime.stamp);
        Pool {
            binary,
            test: format!("{path}::{}", suite.test_name(0)),
            request: Request { path, stamp, parent, ..Request::default() },
            processes: if suite.serial { 1 } else { processes.max(1) },
            timing: Timing::new(&record.cases),
            unhurried: Vec::new(),
            is_broken: false,
            has_other_lists: false,
            children: Vec::new(),
            last_number: 0,
            events: Arc::new(Queue::new()),
            snapshots: Snapshots::default(),
        }
    }

    /// The same for an exploration, which ends with the first failure. The rows of its `plan` are
    /// never taken to hang.
    pub(crate) fn exploring(mut self, plan: Vec<Row>) -> Self {
        (self.request.is_exploring, self.unhurried) = (true, plan);
        self
    }

    pub(super) fn is_exploring(&self) -> bool {
        self.request.is_exploring
    }

    pub(super) fn is_warm(&self) -> bool {
        !self.children.is_empty()
    }

    /// The replies for the rows, or for as many of the first as end within the time `left` of the
    /// `budget`. `progress` is told now and then how many there are.
    pub(super) fn run(
        &mut self,
        rows: &[Row],
        sharing: Sharing,
        [left, budget]: [Duration; 2],
        progress: &mut dyn FnMut(usize),
    ) -> Vec<Reply> {
        if sharing != Sharing::Any {
            self.children.clear();
        }
        self.request.ends_on_failure = sharing == Sharing::NewAfterFailure || self.is_exploring();
        let processes = if sharing == Sharing::Any { self.processes } else { 1 };
        let (mut batch, began) = (Batch::new(rows), Instant::now());
        while batch.answered < batch.rows.len() && !self.is_broken && began.elapsed() < left {
            self.advance(&mut batch, processes, budget);
            while let Some(Some(reply)) = batch.replies.get(batch.answered) {
                batch.answered += 1;
                if self.is_exploring() && reply.record.outcome.is_trouble() {
                    batch.replies.truncate(batch.answered);
                    batch.rows = &rows[..batch.answered];
                }
            }
            progress(batch.answered);
        }
        self.children.keep_where(|child| child.pending.is_empty());
        batch.replies.truncate(batch.answered);
        batch.replies.into_iter().map_to_vec(Option::unwrap_or_default)
    }

    /// Runs rows as the user's cases: for as long as they take, and free to update snapshots. `tell`
    /// is given each reply as it comes, and before that `None` for a row that takes a while.
    /// Returns false if a `#[values_from]` had other items in a child.
    pub(crate) fn run_cases(
        &mut self,
        rows: &[Row],
        tell: &mut dyn FnMut(usize, Option<Reply>),
    ) -> bool {
        self.request.is_for_cases = true;
        let (mut batch, mut has_begun) = (Batch::new(rows), vec![false; rows.len()]);
        while batch.answered < rows.len()
            && !self.has_other_lists
            && (!self.is_broken || self.is_warm())
        {
            self.advance(&mut batch, self.processes, Duration::MAX);
            for place in std::mem::take(&mut batch.arrived) {
                batch.answered += 1;
                tell(place, batch.replies[place].take());
            }
            for child in
                self.children.iter().filter(|child| child.is_ready && child.since.elapsed() > TICK)
            {
                if let Some(&place) = child.pending.front()
                    && !std::mem::replace(&mut has_begun[place], true)
                {
                    tell(place, None);
                }
            }
        }
        self.children.iter_mut().filter(|child| child.pending.is_empty()).for_each(Child::finish);
        !self.has_other_lists
    }

    /// Deals rows, and takes in what the children have to say within a tick.
    fn advance(&mut self, batch: &mut Batch<'_>, processes: usize, budget: Duration) {
        self.deal(batch, processes);
        for (number, heard) in self.events.take(TICK) {
            self.take_in(number, heard, batch);
        }
        self.stop_the_stuck(batch, budget);
    }

    fn deal(&mut self, batch: &mut Batch<'_>, processes: usize) {
        let of_row = self.timing.of_row(1);
        let portion = PORTION.div_duration_f64(of_row) as usize;
        let share = match self.request.is_for_cases {
            // Nothing is known of their times at first, and a slow one holds up those behind it.
            true => batch.answered.min(batch.waiting.len()) / (4 * processes),
            false => batch.waiting.len().div_ceil(self.children.len().max(1)),
        };
        let portion = portion.min(share).max(1);
        for child in &mut self.children {
            // One that has not yet answered may serve only one row, or be in a long set-up.
            if child.started.is_none() && child.pending.len() < portion && !batch.waiting.is_empty()
            {
                child
                    .send(batch.rows, &mut batch.waiting.drain(..portion.min(batch.waiting.len())));
            }
        }
        let is_worth_another = self.request.is_for_cases
            || of_row * batch.waiting.len() as u32 > self.timing.of_start() * 2;
        if (self.children.is_empty() || self.children.len() < processes && is_worth_another)
            && !self.is_broken
            && let Some(&place) = batch.waiting.front()
        {
            let request = Request { row: batch.rows[place].clone(), ..self.request.clone() };
            self.last_number += 1;
            match Child::start(
                self.command(),
                &request,
                place,
                self.last_number,
                self.events.clone(),
            ) {
                Ok(child) => {
                    batch.waiting.pop_front();
                    self.children.push(child);
                }
                Err(_) => self.is_broken = true,
            }
        }
    }

    fn command(&self) -> Command {
        let Binary { executable, folder, variables } = self.binary;
        let mut command = Command::new(executable);
        command
            .args(["--exact", &self.test, "--include-ignored", "--nocapture"])
            .current_dir(folder);
        command.env_clear();
        for (name, value) in variables {
            command.env(name, value);
        }
        if !self.request.is_for_cases {
            command.env("RUST_BACKTRACE", "0").env("RUST_LIB_BACKTRACE", "0");
            self.snapshots.protect(&mut command, executable);
        }
        command
    }

    fn take_in(&mut self, number: usize, heard: Heard, batch: &mut Batch<'_>) {
        let Some(at) = self.children.iter().position(|child| child.number == number) else {
            return;
        };
        let answers = match heard {
            Heard::Answers(answers) => answers,
            Heard::End(output) => return self.bury(at, output, batch),
        };
        self.children[at].since = Instant::now();
        for answer in answers {
            self.children[at].is_ready = true;
            let reply = match answer {
                Answer::Ready => continue,
                Answer::Reply(reply) => reply,
                Answer::OtherLists => {
                    (self.is_broken, self.has_other_lists) = (true, true);
                    return self.dismiss(at, batch);
                }
            };
            if reply.record.outcome.failure().is_some_and(|seen| self.snapshots.gives_way_to(seen))
            {
                while !self.children.is_empty() {
                    self.dismiss(0, batch);
                }
                return;
            }
            if self.accept(at, reply, batch) {
                return;
            }
        }
    }

    /// Takes the reply for a child's first pending row. True if that was its last.
    fn accept(&mut self, at: usize, reply: Reply, batch: &mut Batch<'_>) -> bool {
        let (child, is_last) = (&mut self.children[at], reply.is_last);
        let start = child.started.take().map(|started| started.elapsed());
        let was_asked_to_end = self.request.ends_on_failure && reply.record.outcome.is_trouble();
        if let Some(place) = child.pending.pop_front() {
            self.timing.note(&reply.record, start, is_last && !was_asked_to_end);
            batch.replies[place] = Some(reply);
            batch.arrived.push(place);
        }
        if is_last && self.request.is_for_cases {
            child.finish();
        }
        if is_last {
            self.dismiss(at, batch);
        }
        is_last
    }

    /// Ends a child, and leaves its pending rows to others.
    fn dismiss(&mut self, at: usize, batch: &mut Batch<'_>) {
        for &place in self.children.remove(at).pending.iter().rev() {
            batch.waiting.push_front(place);
        }
    }

    /// A child has ended by itself: the row that it was running did that.
    fn bury(&mut self, at: usize, output: Vec<u8>, batch: &mut Batch<'_>) {
        let child = &mut self.children[at];
        if child.is_ready {
            let record = Outcome::Failed(Failure::crash(&child.stop())).into();
            self.accept(at, Reply { record, output, is_last: true, ..Reply::default() }, batch);
        } else {
            self.is_broken = true;
            self.dismiss(at, batch);
        }
    }

    fn stop_the_stuck(&mut self, batch: &mut Batch<'_>, budget: Duration) {
        let patience = self.timing.patience(budget);
        for at in (0..self.children.len()).rev() {
            let (child, time) = (&self.children[at], self.children[at].since.elapsed());
            let Some(&place) = child.pending.front().filter(|_| time > TICK) else { continue };
            let is_late = child.is_ready && time > patience && !self.request.is_for_cases;
            if is_late && !self.unhurried.contains(&batch.rows[place]) {
                let outcome = Outcome::Failed(Failure::hang(time));
                let record = RunRecord { outcome, time, shown: Vec::new() };
                self.accept(at, Reply { record, is_last: true, ..Reply::default() }, batch);
            } else if self.children[at].is_long_gone() {
                self.bury(at, Vec::new(), batch);
            }
        }
    }
}
