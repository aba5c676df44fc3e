//! What the child tells its parent as it goes: a line for each run, begun before the run.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use pairwise_core::Row;
use pairwise_report::fields::{Reader, Writer};

use super::Ending;

/// The names of the files that parent and child share, beside an extra run's verdict.
pub(super) const JOURNAL: &str = "journal";
pub(super) const OUTPUT: &str = "output";

/// The child's end.
pub(super) struct Pen(File);

impl Pen {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        File::create(path).map(Pen)
    }

    pub(super) fn begin_run(&mut self, row: &[usize]) {
        self.write(Writer::default().raw("\nrun").numbers(row));
    }

    /// Ends a run that did not fail. `seen` is `None` if it was skipped.
    pub(super) fn end_run(&mut self, seen: Option<&[usize]>) {
        self.write(
            Writer::default().number(seen.is_some().into()).numbers(seen.unwrap_or_default()),
        );
    }

    pub(super) fn conclude(&mut self, ending: Ending, keep: &[Row]) {
        for row in keep {
            self.write(Writer::default().raw("\nkeep").numbers(row));
        }
        self.write(Writer::default().raw("\nend").raw(ending.name()));
    }

    pub(super) fn give_up(&mut self, reason: &str) {
        self.write(Writer::default().raw("\nerror").text(reason));
    }

    /// A line that is lost would pass for a row that crashed, so the journal goes with it.
    fn write(&mut self, fields: &Writer) {
        if self.0.write_all(fields.line().as_bytes()).is_err() {
            let _ = self.0.set_len(0);
            std::process::exit(1);
        }
    }
}

/// The parent's end.
#[derive(Default)]
pub(super) struct Journal {
    /// The rows that ended without failing, each with the outcomes that it saw unless it was skipped.
    pub(super) runs: Vec<(Row, Option<Vec<usize>>)>,
    /// The row that failed, or is still running.
    pub(super) open: Option<Row>,
    pub(super) keep: Vec<Row>,
    pub(super) ending: Ending,
    pub(super) error: Option<String>,
}

impl Journal {
    pub(super) fn read(path: &Path) -> Self {
        let mut journal = Journal::default();
        for line in fs::read_to_string(path).unwrap_or_default().split('\n') {
            journal.take_in(&mut Reader::new(line));
        }
        journal
    }

    fn take_in(&mut self, fields: &mut Reader<'_>) -> Option<()> {
        match fields.raw()? {
            "run" => {
                self.open = Some(fields.numbers()?);
                let (passed, seen) = (fields.number()? != 0, fields.numbers()?);
                self.runs.push((self.open.take()?, passed.then_some(seen)));
            }
            "keep" => self.keep.push(fields.numbers()?),
            "end" => self.ending = Ending::from_name(fields.raw()?)?,
            _ => self.error = fields.text(),
        }
        Some(())
    }
}
