//! What the macro knew of a suite.

use std::any::Any;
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

/// An argument that is copied for each row that has it.
pub(crate) type Kept = Box<dyn Any + Send + Sync>;

/// The items of a `#[values_from]`.
pub(crate) struct List {
    pub(crate) parameter: usize,
    /// The argument's type, if it has one type.
    pub(crate) type_name: &'static str,
    /// Each item's `Debug` text.
    pub(crate) names: Vec<String>,
    /// The items as arguments, if they are plain data.
    pub(crate) kept: Vec<Kept>,
}

/// A suite's site, and its description, which is decoded only as far as it is needed.
pub(crate) struct Compiled {
    pub(crate) site: Site,
    /// The description or, if the suite is planned when it runs, its outline.
    pub(crate) literal: &'static str,
    planned: OnceLock<&'static str>,
    lists: OnceLock<Vec<List>>,
    head: OnceLock<Head<'static>>,
    description: OnceLock<Description>,
}

impl Compiled {
    pub(crate) const fn new(site: Site, literal: &'static str) -> Self {
        Compiled {
            site,
            literal,
            planned: OnceLock::new(),
            lists: OnceLock::new(),
            head: OnceLock::new(),
            description: OnceLock::new(),
        }
    }

    /// An outline must be followed by this, before anything asks for the description.
    pub(crate) fn set_plan(&self, description: Description) {
        self.planned.get_or_init(|| description.encode().leak());
        self.description.get_or_init(|| description);
    }

    /// The lists of the first call stay.
    pub(crate) fn set_lists(&self, lists: Vec<List>) -> &[List] {
        self.lists.get_or_init(|| lists)
    }

    pub(crate) fn lists(&self) -> &[List] {
        self.lists.get().map_or(&[], |lists| lists)
    }

    pub(crate) fn encoded(&self) -> &'static str {
        self.planned.get().unwrap_or(&self.literal)
    }

    pub(crate) fn head(&self) -> &Head<'static> {
        self.head.get_or_init(|| Head::decode(self.encoded()).expect(MISMATCH))
    }

    pub(crate) fn description(&self) -> &Description {
        self.description.get_or_init(|| Description::decode(self.encoded()).expect(MISMATCH))
    }
}
