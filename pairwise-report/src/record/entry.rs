//! The entries of a record, written and read.

use std::path::Path;
use std::{fs, io};

use pairwise_core::collect::VecExt;

use super::types::{Header, Start, SuiteRecord};
use crate::description::{Description, Head};
use crate::exploration::Exploration;
use crate::fields::{Reader, Writer};
use crate::finding::Finding;
use crate::outcome::RunRecord;

/// The version of the format. Readers pass over entries of kinds that they do not know and
/// fields at the end of those that they do, so adding either needs no new version.
pub(super) const VERSION: usize = 2;

/// One thing to be recorded.
pub enum Entry<'a> {
    /// A suite, with its encoded description.
    Suite(&'a Header, &'a str),
    /// The cases that the run selected.
    Selected(&'a [bool]),
    /// What has become of a case.
    Case {
        /// Its index.
        index: usize,
        /// Its outcome so far.
        record: &'a RunRecord,
        /// Which time round this is, in a run that repeats its tests.
        round: usize,
    },
    /// A cause or a suspect.
    Finding(&'a Finding),
    /// The findings so far are replaced by those that follow.
    Diagnosed,
    /// What the test `explore` has found.
    Exploration(&'a Exploration),
    /// How the binary was started.
    Start(&'a Start),
}

impl Entry<'_> {
    /// Its text.
    pub fn encode(&self) -> String {
        let mut out = Writer::default();
        match *self {
            Entry::Suite(header, description) => {
                out.raw("suite").number(VERSION).text(&header.package).text(&header.target);
                out.text(&header.path).text(&header.source).text(&header.command).text(&header.run);
                out.large(header.time).text(&header.executable).large(header.built);
                out.raw(description.strip_suffix('\t').unwrap_or(description));
            }
            Entry::Selected(cases) => {
                let digits = cases.iter().map(|&is_selected| if is_selected { '1' } else { '0' });
                out.raw("selected").raw(&String::from_iter(digits));
            }
            Entry::Case { index, record, round } => {
                record.write(out.raw("case").number(index)).number(round);
            }
            Entry::Finding(finding) => finding.write(out.raw("finding")),
            Entry::Diagnosed => _ = out.raw("diagnosed"),
            Entry::Exploration(found) => found.write(out.raw("explore")),
            Entry::Start(start) => {
                out.raw("start").number(VERSION).text(&start.run).large(start.time);
                out.text(&start.folder).number(start.threads).number(start.variables.len());
                for (name, value) in &start.variables {
                    out.text(name).text(value);
                }
            }
        }
        out.entry()
    }
}

/// The text of a record.
pub(super) struct Entries(String);

impl Entries {
    pub(super) fn read(file: &Path) -> io::Result<Self> {
        // A cut entry may end inside a character.
        Ok(Entries(String::from_utf8_lossy(&fs::read(file)?).into_owned()))
    }

    /// The fields of each whole entry of this kind, or of any kind with the kind first.
    pub(super) fn whole(&self, kind: Option<&str>) -> Vec<Reader<'_>> {
        let mut entries = Vec::new();
        for mut fields in self.0.split('\n').filter_map(Reader::of_entry) {
            if kind.is_none() || fields.raw() == kind {
                entries.push(fields);
            }
        }
        entries
    }

    /// The record as a whole. Under nextest, other entries may come before the suite's own.
    pub(super) fn suite(&self) -> Option<SuiteRecord> {
        let mut entries = self.whole(None);
        let first = entries.iter().position(|fields| fields.rest().starts_with("suite\t"))?;
        let mut fields = entries.remove(first);
        fields.raw()?;
        let (version, mut suite) = read_suite(&mut fields)?;
        let read_finding = if version == 1 { Finding::read_version_1 } else { Finding::read };
        // Each case's last entry and its round. Within a round, a retry replaces what went before.
        let mut latest: Vec<Option<(RunRecord, usize)>> = vec![None; suite.cases.len()];
        for fields in &mut entries {
            match fields.raw()? {
                "case" => {
                    let Some((index, record)) = fields.number().zip(RunRecord::read(fields)) else {
                        continue;
                    };
                    let round = fields.number().unwrap_or(0);
                    let before = latest.get_mut(index).and_then(|at| at.replace((record, round)));
                    if let Some((earlier, _)) = before.filter(|before| before.1 != round) {
                        suite.cases[index].keep_worse(earlier);
                    }
                }
                "selected" => {
                    for (case, digit) in suite.selected.iter_mut().zip(fields.rest().bytes()) {
                        *case |= digit == b'1';
                    }
                }
                "finding" => suite.findings.push_all(read_finding(fields, &suite.description)),
                "diagnosed" => suite.findings.clear(),
                "explore" => {
                    let found = Exploration::read(fields, &suite.description);
                    suite.exploration = found.or(suite.exploration);
                }
                _ => {}
            }
        }
        for (index, last) in latest.into_iter().enumerate() {
            if let Some((record, _)) = last {
                suite.cases[index].keep_worse(record);
                suite.selected[index] = true;
            }
        }
        Some(suite)
    }
}

/// Reads a `suite` entry, and gives its version too.
pub(super) fn read_suite(fields: &mut Reader<'_>) -> Option<(usize, SuiteRecord)> {
    let version = fields.number().filter(|&version| version <= VERSION)?;
    let header = Header {
        package: fields.text()?,
        target: fields.text()?,
        path: fields.text()?,
        source: fields.text()?,
        command: fields.text()?,
        run: fields.text()?,
        time: fields.large()?,
        executable: fields.text()?,
        built: fields.large()?,
    };
    let (head, description) = (Head::decode(fields.rest())?, Description::decode(fields.rest())?);
    Some((version, SuiteRecord::new(header, head.stamp, description)))
}
