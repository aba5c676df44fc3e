//! The parent's end of one child process.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::process::{self, Command, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use pairwise_core::Row;
use pairwise_report::fields::Writer;

use super::protocol::{Answer, LAST_LINE, REQUEST_VARIABLE, Request};
use super::queue::Queue;
use crate::platform;

/// Only the end of what a row prints is kept.
const LONGEST_OUTPUT: usize = 1 << 20;
const LONGEST_EXIT: Duration = Duration::from_secs(10);

/// What a child's reader has heard, with the child's number.
pub(super) type Event = (usize, Heard);

pub(super) enum Heard {
    Answers(Vec<Answer>),
    /// Its output has ended, with this since the last answer.
    End(Vec<u8>),
}

pub(super) struct Child {
    pub(super) number: usize,
    process: process::Child,
    /// The rows that it has been given and has not answered for, by their place in the batch.
    pub(super) pending: VecDeque<usize>,
    /// When the first of those began, or the process if it is not ready.
    pub(super) since: Instant,
    pub(super) is_ready: bool,
    /// When it started, until it has answered for a row.
    pub(super) started: Option<Instant>,
    ended: Option<Instant>,
}

impl Child {
    /// Starts a child on the request's row, which is at `place` in the batch.
    pub(super) fn start(
        mut command: Command,
        request: &Request,
        place: usize,
        number: usize,
        events: Arc<Queue<Event>>,
    ) -> io::Result<Child> {
        let (output, writer) = io::pipe()?;
        let errors =
            if request.shows_output() { writer.try_clone()?.into() } else { Stdio::null() };
        command.stdin(Stdio::piped()).stdout(writer).stderr(errors);
        let since = Instant::now();
        let process = platform::spawn_group(command.env(REQUEST_VARIABLE, request.encode()))?;
        let (pending, started) = (VecDeque::from([place]), Some(since));
        let child =
            Child { number, process, pending, since, is_ready: false, started, ended: None };
        platform::spawn_thread(Box::new(move || listen(output, number, &events)))?;
        Ok(child)
    }

    /// Gives it the rows at these `places`. If it has just died, its end will be heard of.
    pub(super) fn send(&mut self, rows: &[Row], places: &mut dyn Iterator<Item = usize>) {
        if self.pending.is_empty() {
            self.since = Instant::now();
        }
        let mut fields = Writer::default();
        for place in places {
            fields.numbers(&rows[place]);
            self.pending.push_back(place);
        }
        self.write_line(fields.line());
    }

    /// Lets it end as a test binary does, and waits a while for that.
    pub(super) fn finish(&mut self) {
        self.write_line(LAST_LINE);
        let began = Instant::now();
        while matches!(self.process.try_wait(), Ok(None)) && began.elapsed() < LONGEST_EXIT {
            thread::sleep(Duration::from_micros(200));
        }
    }

    fn write_line(&mut self, line: &str) {
        if let Some(input) = &mut self.process.stdin {
            let _ = input.write_all([line, "\n"].concat().as_bytes());
        }
    }

    /// Whether it ended a while ago, though something that it started still holds its output open.
    pub(super) fn is_long_gone(&mut self) -> bool {
        if self.ended.is_none() && !matches!(self.process.try_wait(), Ok(None)) {
            platform::kill_group(self.process.id());
            self.ended = Some(Instant::now());
        }
        self.ended.is_some_and(|ended| ended.elapsed() > Duration::from_millis(200))
    }

    /// Ends it with whatever it started, and tells how it ended.
    pub(super) fn stop(&mut self) -> String {
        platform::kill_group(self.process.id());
        let _ = self.process.kill();
        self.process.wait().map(|status| status.to_string()).unwrap_or_default()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.stop();
    }
}

fn listen(output: PipeReader, number: usize, events: &Queue<Event>) {
    let mut output = BufReader::with_capacity(1 << 16, output);
    let (mut printed, mut answers) = (Vec::new(), Vec::new());
    loop {
        let start = printed.len();
        if !matches!(output.read_until(b'\n', &mut printed), Ok(1..)) {
            break;
        }
        if let Some(mut answer) = Answer::decode(&printed[start..]) {
            if let Answer::Reply(reply) = &mut answer {
                // The line break before an answer is the answer's own.
                reply.output = printed[..start.saturating_sub(1)].to_vec();
            }
            printed.clear();
            answers.push(answer);
        } else if printed.len() > 2 * LONGEST_OUTPUT {
            printed.drain(..LONGEST_OUTPUT);
        }
        // Answers wait only for those that have already arrived.
        if !answers.is_empty() && !output.buffer().contains(&b'\n') {
            events.send(vec![(number, Heard::Answers(std::mem::take(&mut answers)))]);
        }
    }
    events.send(vec![(number, Heard::End(printed))]);
}
