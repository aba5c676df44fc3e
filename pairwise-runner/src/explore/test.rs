//! The body of the test `explore`: starts the child, watches it, and tells what it found.

use std::collections::HashSet;
use std::fs::{self, File};
use std::panic;
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use pairwise_core::{Effort, Method, Options, Row};
use pairwise_report::description::Description;

use super::journal::{JOURNAL, Journal, OUTPUT};
use super::probe::Probes;
use super::{Ending, Exploration, FailedRow, Gap, Missing, child};
use crate::extra::{self, ExtraRuns};
use crate::launch::Launch;
use crate::record::{Entries, Failure, Outcome, ShownValue};
use crate::suite::Suite;
use crate::text::{self, doubt};

/// A row beyond the plan hangs if it takes this long, and [`SLOWER`] times as long as any before it.
const PATIENCE: Duration = Duration::from_secs(10);
const SLOWER: u32 = 20;
/// The gaps that the end of the run lists.
const GAPS_LISTED: usize = 50;

impl Suite {
    /// The body of the test `explore`. The first three are the options behind the plan, and
    /// `ignored` are the `#[case]` rows under `#[ignore]`, as `(parameter, value)`. `in_turn` calls
    /// [`explore_in_turn`](Self::explore_in_turn) under the suite's `#[serial]`, if it has one.
    pub fn explore(
        &'static self,
        method: &str,
        effort: &str,
        seed: u64,
        ignored: &[(usize, usize)],
        in_turn: fn(),
    ) {
        if !crate::HOSTED {
            return eprintln!("skipped: exploring takes a child process, which this target lacks");
        }
        if Launch::get().is_extra_run {
            let options = Options {
                method: Method::from_name(method).filter(takes_includes).unwrap_or(Method::Auto),
                effort: Effort::from_name(effort).unwrap_or(Effort::Normal),
                seed,
                ..Options::default()
            };
            // The parent can tell a failure from what is missing of the journal.
            extra::serve_with(self, &mut |verdict, _| {
                let _ = child::search(self, &options, ignored, verdict);
            });
            return;
        }
        self.log().other(Exploration::ENTRY, &Exploration::default().encode());
        // A lock that the body takes does not reach into the child.
        let _no_case_runs = self.turns.write();
        in_turn();
    }

    /// The parent's part of [`explore`](Self::explore).
    pub fn explore_in_turn(&'static self) {
        match self.search_in_child() {
            Ok((found, passed)) => self.tell(&found, passed),
            Err(reason) => {
                eprintln!("cannot explore: {reason}");
                fail()
            }
        }
    }

    /// What was found, and the rows that passed. Prints what a failed row printed.
    fn search_in_child(&'static self) -> Result<(Exploration, Vec<Row>), String> {
        let runs = ExtraRuns::for_test(self, "explore").ok_or(doubt::NO_SCRATCH)?;
        let file = |name: &str| runs.verdict().with_file_name(name);
        let start = || {
            let output = File::options().create(true).append(true).open(file(OUTPUT)).ok()?;
            let mut command = runs.request(&[])?;
            command.arg("--nocapture").stdout(output.try_clone().ok()?).stderr(output).spawn().ok()
        };
        let mut child = start().ok_or(doubt::NOT_STARTED)?;
        let ended = watch(&mut child, &file(JOURNAL), self.description());
        extra::group::kill(&mut child);

        let mut journal = Journal::read(&file(JOURNAL));
        let output =
            String::from_utf8_lossy(&fs::read(file(OUTPUT)).unwrap_or_default()).into_owned();
        let mut found = tally(&journal, self.description());
        if let Some(row) = journal.open.take() {
            let verdict = Entries::read(&runs.verdict()).ok().and_then(|file| file.last_case());
            let (outcome, shown) = verdict.map(|case| (case.outcome, case.shown)).unzip();
            let failure = match (outcome, ended) {
                (Some(Outcome::Failed(failure)), _) => failure,
                (_, Ok(status)) => extra::ended_the_process(status),
                (_, Err(waited)) => {
                    Failure::new("did not end", &format!("stopped after {} s", waited.as_secs()))
                }
            };
            found.runs += 1;
            found.plan_runs +=
                usize::from(self.description().plan.cases.iter().any(|case| case.row == row));
            eprint!("{output}");
            self.print_failed_run(found.runs, &row, &shown.unwrap_or_default());
            (found.ending, found.failed) = (Ending::Failed, Some(FailedRow { row, failure }));
        } else if found.ending == Ending::Unfinished {
            let stopped =
                format!("its process ended outside any row, after this output:\n{output}");
            return Err(journal.error.unwrap_or(stopped));
        } else if found.by_search == 0 {
            found.ending = Ending::Unprobed;
        }
        let passed = journal.runs.into_iter().filter_map(|(row, seen)| seen.map(|_| row));
        Ok((found, passed.collect()))
    }

    fn print_failed_run(&self, run: usize, row: &[usize], shown: &[ShownValue]) {
        let suite = self.description();
        let (case, passed) = (
            suite.plan.cases.iter().position(|case| case.row == row),
            vec![false; suite.plan.cases.len()],
        );
        let pairs = text::pairs_touched(suite, &text::CasesByValue::new(suite), row, case, &passed);
        eprint!(
            "\n{}::explore, run {run}\n{}{pairs}",
            self.site.path(),
            text::values(suite, row, shown)
        );
    }

    fn tell(&'static self, found: &Exploration, passed: Vec<Row>) {
        self.log().other(Exploration::ENTRY, &found.encode());
        let (path, details) = (self.site.path(), found.details(self.description(), GAPS_LISTED));
        let text = format!("\npairwise: {path}::explore: {}\n{details}", found.headline());
        if found.ending == Ending::Unprobed {
            eprint!("{text}");
        } else {
            let failed = found.failed.clone().map(|failed| (failed.row, failed.failure));
            self.end_beyond_the_plan(&text, passed, failed);
        }
        if found.ending.is_trouble() {
            fail();
        }
    }
}

/// A suite whose method takes none has to drop it when the rows are pasted.
fn takes_includes(method: &Method) -> bool {
    !matches!(method, Method::LatinSquares | Method::OrthogonalArray)
}

/// Unlike `panic!`, this adds no second message and no line number of ours.
fn fail() -> ! {
    panic::resume_unwind(Box::new("a pairwise exploration failed"))
}

/// Waits for the child's end, or gives the time for which a row has hung. The plan's rows may take
/// any time, as its cases may.
fn watch(child: &mut Child, journal: &Path, suite: &Description) -> Result<ExitStatus, Duration> {
    let (mut length, mut grew, mut patience) = (0, Instant::now(), PATIENCE);
    loop {
        if let Some(status) = extra::wait(child, Duration::from_millis(100)) {
            return Ok(status);
        }
        let (now, waited) = (journal.metadata().map_or(0, |file| file.len()), grew.elapsed());
        if now != length {
            (length, grew, patience) = (now, Instant::now(), patience.max(waited * SLOWER));
        } else if waited > patience {
            match Journal::read(journal).open {
                Some(row) if suite.plan.cases.iter().all(|case| case.row != row) => {
                    return Err(waited);
                }
                _ => patience = waited * SLOWER,
            }
        }
    }
}

/// Counts what the runs saw. The child is this binary, so it numbers the outcomes as we do.
fn tally(journal: &Journal, suite: &Description) -> Exploration {
    let (ending, runs, keep) = (journal.ending, journal.runs.len(), journal.keep.clone());
    let mut found = Exploration { ending, runs, keep, ..Exploration::default() };
    let outcomes = Probes::all().outcomes;
    let plan: HashSet<&Row> = suite.plan.cases.iter().map(|case| &case.row).collect();
    let (mut seen, mut entered) = (vec![false; outcomes.len()], vec![false; outcomes.len()]);
    for (row, reached) in &journal.runs {
        for &outcome in reached.iter().flatten() {
            if seen.get(outcome) == Some(&false) {
                (seen[outcome], entered[outcomes[outcome].unit]) = (true, true);
                found.by_search += 1;
            }
        }
        // The plan's rows are the first to run.
        if plan.contains(row) {
            (found.plan_runs, found.by_plan) = (found.plan_runs + 1, found.by_search);
        }
    }
    found.outcomes = outcomes.iter().filter(|outcome| entered[outcome.unit]).count();

    let mut unseen: Vec<_> = outcomes.iter().zip(seen).filter(|(_, seen)| !seen).collect();
    unseen.sort_by_key(|(outcome, _)| outcome.probe.at);
    let mut unseen = unseen.into_iter().map(|(outcome, _)| outcome).peekable();
    while let Some(outcome) = unseen.next() {
        let both = unseen.next_if(|next| {
            next.branch == outcome.branch
                && next.probe.text == outcome.probe.text
                && next.missing == Missing::False
        });
        let ((file, line, _), text) = (outcome.probe.at, outcome.probe.text.to_owned());
        let missing = both.map_or(outcome.missing, |_| Missing::Both);
        found.gaps.push(Gap {
            file: file.to_owned(),
            line,
            text,
            missing,
            entered: entered[outcome.unit],
        });
    }
    found
}
