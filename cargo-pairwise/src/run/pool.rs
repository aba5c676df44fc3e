//! Runs the command for many rows, several at once.

use std::thread;
use std::time::{Duration, Instant};

use pairwise_core::Row;
use pairwise_report::outcome::{Failure, Outcome, RunRecord};

use super::process::Process;
use super::template::Template;
use crate::problem::Result;
use crate::recording::Scratch;

const LONGEST_PAUSE: Duration = Duration::from_millis(10);

pub(super) struct Pool<'a> {
    template: &'a Template<'a>,
    timeout: Option<Duration>,
    scratch: Scratch,
}

impl<'a> Pool<'a> {
    pub(super) fn new(template: &'a Template<'a>, timeout: Option<Duration>) -> Result<Self> {
        Ok(Self { template, timeout, scratch: Scratch::new()? })
    }

    /// Tells `ended` of each row by its index, as it ends. At the `deadline` the rest are given up.
    pub(super) fn run(
        &self,
        rows: &[Row],
        jobs: usize,
        deadline: Option<Instant>,
        ended: &mut dyn FnMut(usize, RunRecord),
    ) {
        let (mut waiting, mut running) = (rows.iter().enumerate(), Vec::new());
        let mut last_end = Instant::now();
        while deadline.is_none_or(|deadline| Instant::now() < deadline) {
            if running.len() < jobs
                && let Some((index, row)) = waiting.next()
            {
                match Process::start(self.template.command(row).envs([self.scratch.variable()])) {
                    Ok(process) => running.push((index, process)),
                    Err(error) => {
                        let failure = Failure::new("did not start", &error.to_string());
                        ended(index, Outcome::Failed(failure).into());
                    }
                }
                continue;
            }
            if running.is_empty() {
                return;
            }
            thread::sleep((last_end.elapsed() / 8).min(LONGEST_PAUSE));
            running.retain_mut(|(index, process)| {
                let Some(record) = process.poll(self.timeout) else { return true };
                ended(*index, record);
                last_end = Instant::now();
                false
            });
        }
    }
}
