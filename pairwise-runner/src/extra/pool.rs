//! Deals a batch of rows to child processes, and replaces those that end or hang.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pairwise_core::Row;
use pairwise_report::outcome::{Failure, Outcome, RunRecord};
use pairwise_report::record::SuiteRecord;

use super::batch::Batch;
use super::child::{Child, Event, Heard};
use super::invocation::Invocation;
use super::protocol::{Answer, Reply, Request};
use super::queue::Queue;
use super::timing::Timing;
use crate::launch::process::Binary;

/// How often children are looked at when none has anything to say.
pub(super) const TICK: Duration = Duration::from_millis(20);
/// A child is given rows for about this long at a time.
const PORTION: Duration = Duration::from_millis(8);

pub(crate) struct Pool<'a> {
    pub(super) processes: usize,
    pub(super) timing: Timing,
    /// Rows that may take any time, as the cases that have them may.
    unhurried: Vec<Row>,
    /// Whether a child could not be started.
    pub(super) is_broken: bool,
    /// Whether that is because a `#[values_from]` had other items there.
    pub(super) has_other_lists: bool,
    pub(super) children: Vec<Child>,
    /// The number of the latest child.
    last_number: usize,
    events: Arc<Queue<Event>>,
    /// After the children, so that it puts snapshots back only when they are gone.
    pub(super) invocation: Invocation<'a>,
}

impl<'a> Pool<'a> {
    /// Children for the suite of `record`, at most `processes` at a time.
    pub(crate) fn new(binary: &'a Binary, record: &SuiteRecord, processes: usize) -> Self {
        Pool {
            processes: if record.description.serial { 1 } else { processes.max(1) },
            timing: Timing::new(&record.cases),
            unhurried: Vec::new(),
            is_broken: false,
            has_other_lists: false,
            children: Vec::new(),
            last_number: 0,
            events: Arc::new(Queue::new()),
            invocation: Invocation::new(binary, record),
        }
    }

    /// The same for an exploration, which ends with the first failure. The rows of its `plan` are
    /// never taken to hang.
    pub(crate) fn exploring(mut self, plan: Vec<Row>) -> Self {
        (self.invocation.request.is_exploring, self.unhurried) = (true, plan);
        self
    }

    pub(super) fn is_exploring(&self) -> bool {
        self.invocation.request.is_exploring
    }

    /// Deals rows, and takes in what the children have to say within a tick.
    pub(super) fn advance(&mut self, batch: &mut Batch<'_>, processes: usize, budget: Duration) {
        self.deal(batch, processes);
        for (number, heard) in self.events.take(TICK) {
            self.take_in(number, heard, batch);
        }
        self.stop_the_stuck(batch, budget);
    }

    fn deal(&mut self, batch: &mut Batch<'_>, processes: usize) {
        let of_row = self.timing.of_row(1);
        let portion = PORTION.div_duration_f64(of_row) as usize;
        let share = match self.invocation.request.is_for_cases {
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
        let is_worth_another = self.invocation.request.is_for_cases
            || of_row * batch.waiting.len() as u32 > self.timing.of_start() * 2;
        if (self.children.is_empty() || self.children.len() < processes && is_worth_another)
            && !self.is_broken
            && let Some(&place) = batch.waiting.front()
        {
            let request =
                Request { row: batch.rows[place].clone(), ..self.invocation.request.clone() };
            self.last_number += 1;
            let (command, events) = (self.invocation.command(), self.events.clone());
            match Child::start(command, &request, place, self.last_number, events) {
                Ok(child) => {
                    batch.waiting.pop_front();
                    self.children.push(child);
                }
                Err(_) => self.is_broken = true,
            }
        }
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
            if reply
                .record
                .outcome
                .failure()
                .is_some_and(|seen| self.invocation.snapshots.gives_way_to(seen))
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
        let was_asked_to_end =
            self.invocation.request.ends_on_failure && reply.record.outcome.is_trouble();
        if let Some(place) = child.pending.pop_front() {
            self.timing.note(&reply.record, start, is_last && !was_asked_to_end);
            batch.replies[place] = Some(reply);
            batch.arrived.push(place);
        }
        if is_last && self.invocation.request.is_for_cases {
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
            let is_late =
                child.is_ready && time > patience && !self.invocation.request.is_for_cases;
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
