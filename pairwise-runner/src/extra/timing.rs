//! How long rows and processes take, and from that, when a row is taken to hang.

use std::time::Duration;

use pairwise_report::outcome::RunRecord;

/// What a row costs besides its body: the way to a child and back, and the search's own work.
const ROW_OVERHEAD: Duration = Duration::from_micros(25);
const START_GUESS: Duration = Duration::from_millis(4);
/// A row hangs if it takes so many times as long as any before it.
const SLOWER: u32 = 20;

/// A mean, which starts from a guess that the first measurement replaces.
struct Mean {
    total: Duration,
    count: u32,
}

impl Mean {
    fn add(&mut self, time: Duration) {
        self.total = if self.count == 0 { time } else { self.total + time };
        self.count += 1;
    }

    fn get(&self) -> Duration {
        self.total / self.count.max(1)
    }
}

pub(super) struct Timing {
    /// A process with its first row, which pays for whatever the rows set up once.
    start: Mean,
    /// Each later row.
    row: Mean,
    slowest: Duration,
    /// The rows that took their process with them.
    last_rows: u32,
}

impl Timing {
    /// The first guesses come from the cases.
    pub(super) fn new(cases: &[RunRecord]) -> Self {
        let (mut quickest, mut slowest) = (Duration::ZERO, Duration::ZERO);
        for RunRecord { time, .. } in cases {
            if !time.is_zero() && (quickest.is_zero() || *time < quickest) {
                quickest = *time;
            }
            slowest = slowest.max(*time);
        }
        let (start, row) = (START_GUESS + slowest, quickest);
        Timing {
            start: Mean { total: start, count: 0 },
            row: Mean { total: row, count: 0 },
            slowest,
            last_rows: 0,
        }
    }

    /// `start` is the age of the process, if this was its first row.
    pub(super) fn note(
        &mut self,
        run: &RunRecord,
        start: Option<Duration>,
        took_its_process: bool,
    ) {
        match start {
            Some(start) => self.start.add(start),
            None => self.row.add(run.time),
        }
        self.last_rows += u32::from(took_its_process);
        if run.outcome.failure().is_none_or(|failure| failure.can_be_caught()) {
            self.slowest = self.slowest.max(run.time);
        }
    }

    pub(super) fn of_start(&self) -> Duration {
        self.start.get()
    }

    pub(super) fn of_all_starts(&self) -> Duration {
        self.start.get() * self.start.count
    }

    /// A row in a stream of them, which `processes` share.
    pub(super) fn of_row(&self, processes: usize) -> Duration {
        let restarts =
            self.start.get() * self.last_rows / (self.start.count + self.row.count).max(1);
        let row =
            if self.row.count == 0 && self.last_rows > 0 { Duration::ZERO } else { self.row.get() };
        (row + restarts) / processes as u32 + ROW_OVERHEAD
    }

    /// How long to wait for a row, given the time that all of them may take.
    pub(super) fn patience(&self, budget: Duration) -> Duration {
        let least = (budget / 10).clamp(Duration::from_millis(500), Duration::from_secs(10));
        least.max(self.slowest * SLOWER)
    }
}
