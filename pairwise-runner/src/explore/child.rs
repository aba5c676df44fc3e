//! The process that explores. It runs no other test, and like any extra run writes no snapshots.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use pairwise_core::executor::{self, Run};
use pairwise_core::explore::{Search, Stop, explore};
use pairwise_core::{Options, Row};

use super::Ending;
use super::journal::{JOURNAL, OUTPUT, Pen};
use super::probe::Probes;
use crate::attempt::attempt;
use crate::call::Call;
use crate::record::{CaseRecord, Outcome, append, case_entry};
use crate::suite::Suite;

/// Searches, and leaves the journal beside `verdict`. That file is for the row that fails.
pub(super) fn search(
    suite: &'static Suite,
    options: &Options,
    ignored: &[(usize, usize)],
    verdict: &Path,
) -> io::Result<()> {
    let mut journal = Pen::open(&verdict.with_file_name(JOURNAL))?;
    let output = File::options().write(true).open(verdict.with_file_name(OUTPUT))?;
    let probes = Probes::all();
    probes.watch();

    let mut run = |row: &[usize]| {
        // Only a failed row's output is shown.
        let _ = (io::stdout().flush(), output.set_len(0));
        journal.begin_run(row);
        let call = Call::new(suite, None, row.to_vec());
        let (outcome, seen) = (attempt(&call), probes.take());
        match outcome {
            Outcome::Passed => {
                journal.end_run(Some(&seen));
                Run { outcome: executor::Outcome::Passed, reached: seen }
            }
            Outcome::Skipped(_) => {
                journal.end_run(None);
                executor::Outcome::Inconclusive.into()
            }
            outcome => {
                let shown = std::mem::take(&mut call.traces().shown);
                append(
                    verdict,
                    &case_entry(0, &CaseRecord { outcome, time: Duration::ZERO, shown }),
                );
                // What libtest would print next is not the row's.
                std::process::exit(1)
            }
        }
    };
    let description = suite.description();
    let ordinary = description.plan.cases.iter().filter(|case| case.known_failure.is_none());
    let plan: &[Row] = &ordinary.map(|case| case.row.clone()).collect::<Vec<_>>();
    let (model, budget) = (&description.plan.model, description.explore.unwrap_or_default());
    let search =
        Search { model, options, plan, left_out: ignored, branches: &probes.branches, budget };
    match explore(search, &mut run) {
        Ok(found) => {
            let ending = match found.stop {
                Stop::Covered => Ending::Covered,
                Stop::Exhausted => Ending::Exhausted,
                Stop::Budget => Ending::Budget,
                Stop::Failed => Ending::Failed,
            };
            journal.conclude(ending, &found.keep);
        }
        Err(pairwise_core::Error::Unsatisfiable { .. }) => journal.give_up(
            "every row is ignored or a known failure, so none can run: remove the option `explore`",
        ),
        Err(error) => journal.give_up(&error.to_string()),
    }
    Ok(())
}
