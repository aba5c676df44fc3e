//! What the macro knew of a suite.

use std::sync::OnceLock;

use pairwise_report::description::{Description, Head};

pub(crate) const MISMATCH: &str = "pairwise's macros and runner are of different versions";

/// Where a suite was compiled.
pub struct Site {
    /// The suite's module, from the crate's name on.
    pub module: &'static str,
    /// Its source file, from the workspace's root.
    pub file: &'static str,
    /// Its line.
    pub line: u32,
    /// Its package, if cargo built it.
    pub package: Option<&'static str>,
    /// Set in a binary or an example.
    pub binary: Option<&'static str>,
    /// Set in an integration test or a benchmark.
    pub scratch: Option<&'static str>,
}

impl Site {
    pub(crate) fn crate_name(&self) -> &'static str {
        self.module.split_once("::").map_or(self.module, |(name, _)| name)
    }

    /// The suite's name as libtest knows it.
    pub(crate) fn path(&self) -> &'static str {
        self.module.split_once("::").map_or("", |(_, path)| path)
    }
}

/// A suite's site, and its description, which is decoded only as far as it is needed.
pub(crate) struct Compiled {
    pub(crate) site: Site,
    pub(crate) encoded: &'static str,
    head: OnceLock<Head<'static>>,
    description: OnceLock<Description>,
}

impl Compiled {
    pub(crate) const fn new(site: Site, encoded: &'static str) -> Self {
        Compiled { site, encoded, head: OnceLock::new(), description: OnceLock::new() }
    }

    pub(crate) fn head(&self) -> &Head<'static> {
        self.head.get_or_init(|| Head::decode(self.encoded).expect(MISMATCH))
    }

    pub(crate) fn description(&self) -> &Description {
        self.description.get_or_init(|| Description::decode(self.encoded).expect(MISMATCH))
    }
}
