//! A package's builds so far. None is made twice.

use std::time::{Duration, Instant};

use pairwise_core::Row;
use pairwise_core::executor::Outcome;
use pairwise_report::text::{failure_line, plain};

use super::errors::{self, BuildError, Stage};
use super::invocation::Invocation;
use super::space::Space;
use crate::cargo;
use crate::problem::{Result, tell};
use crate::recording::Scratch;

pub(super) struct Build {
    pub(super) row: Row,
    /// Those of the first stage that failed. There are none if it passed.
    pub(super) errors: Vec<BuildError>,
    pub(super) time: Duration,
}

impl Build {
    pub(super) fn stage(&self) -> Option<Stage> {
        self.errors.first().map(|error| error.stage)
    }

    pub(super) fn error(&self, key: &str) -> Option<&BuildError> {
        self.errors.iter().find(|error| error.key == key)
    }

    /// How it ended, judged by one error alone.
    pub(super) fn outcome(&self, of: &BuildError) -> Outcome {
        match self.stage() {
            _ if self.error(&of.key).is_some() => Outcome::Failed(0),
            Some(stage) if stage < of.stage => Outcome::Inconclusive,
            _ => Outcome::Passed,
        }
    }
}

pub(super) struct Builds<'a> {
    pub(super) space: &'a Space<'a>,
    invocation: &'a Invocation,
    scratch: &'a Scratch,
    pub(super) all: Vec<Build>,
}

impl<'a> Builds<'a> {
    pub(super) fn new(
        space: &'a Space<'a>,
        invocation: &'a Invocation,
        scratch: &'a Scratch,
    ) -> Self {
        Self { space, invocation, scratch, all: Vec::new() }
    }

    pub(super) fn line(&self, row: &[usize]) -> String {
        self.invocation.line(&self.space.spell(row))
    }

    pub(super) fn find(&self, row: &[usize]) -> Option<usize> {
        self.all.iter().position(|build| build.row == row)
    }

    /// The build of `row`. If it has to be made, a line that starts with `label` tells of it.
    pub(super) fn build(&mut self, row: &Row, label: &str) -> Result<&Build> {
        if let Some(index) = self.find(row) {
            return Ok(&self.all[index]);
        }
        tell(&format!("[{label}] {}", plain(&self.line(row))));
        let (mut command, started) = (cargo::cargo(), Instant::now());
        command.args(self.invocation.arguments(&self.space.spell(row)));
        command.env("CARGO_TERM_COLOR", "never").envs([self.scratch.variable()]);
        // No set can use another's incremental data, and writing it is a fifth of the work.
        if std::env::var_os("CARGO_INCREMENTAL").is_none() {
            command.env("CARGO_INCREMENTAL", "0");
        }
        let output = cargo::output(&mut command)?;
        let mut errors = Vec::new();
        if !output.status.success() {
            let [stdout, stderr] =
                [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
            errors = errors::read(&self.space.package.id, &stdout, &stderr);
            let first = errors.iter().map(|error| error.stage).min();
            errors.retain(|error| Some(error.stage) == first);
            tell(&format!("    {}", failure_line(&errors[0].failure)));
        }
        self.all.push(Build { row: row.clone(), errors, time: started.elapsed() });
        Ok(&self.all[self.all.len() - 1])
    }
}
