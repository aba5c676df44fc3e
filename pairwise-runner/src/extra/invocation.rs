//! How a suite's children are started, and what they are asked to do.

use std::process::Command;

use pairwise_report::record::SuiteRecord;

use super::protocol::Request;
use super::snapshots::Snapshots;
use crate::launch::process::Binary;

pub(super) struct Invocation<'a> {
    binary: &'a Binary,
    /// The test in which the rows run, under its attributes.
    test: String,
    /// All but the first row.
    pub(super) request: Request,
    pub(super) snapshots: Snapshots,
}

impl<'a> Invocation<'a> {
    pub(super) fn new(binary: &'a Binary, record: &SuiteRecord) -> Self {
        let (suite, path) = (&record.description, record.header.path.clone());
        let parent = std::process::id() as usize;
        let stamp = suite.runtime.as_ref().map_or(record.stamp, |runtime| runtime.stamp);
        Invocation {
            binary,
            test: format!("{path}::{}", suite.test_name(0)),
            request: Request { path, stamp, parent, ..Request::default() },
            snapshots: Snapshots::default(),
        }
    }

    pub(super) fn command(&self) -> Command {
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
}
