//! What happened to one section, in words.

use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, Write};

use pairwise_report::text::plain;

use super::sections::Row;
use crate::text::counted;

pub(super) struct Change {
    /// The suite's name and file.
    pub(super) title: String,
    pub(super) effect: Effect,
    /// How many cases fewer a fresh plan has.
    pub(super) saving: usize,
}

pub(super) enum Effect {
    New {
        cases: usize,
    },
    Updated {
        cases: usize,
        kept: usize,
        changed: usize,
        renumbered: usize,
        dropped: usize,
    },
    /// The source may still have the suite, but this build does not.
    NotBuilt,
    Gone,
}

impl Effect {
    pub(super) fn between(old: &BTreeSet<Row>, new: &BTreeSet<Row>) -> Self {
        // Moving an argument changes no row.
        let sorted = |rows: &BTreeSet<Row>| -> BTreeSet<(BTreeSet<String>, usize)> {
            rows.iter().map(|it| (it.cells.iter().cloned().collect(), it.number)).collect()
        };
        let (old, new) = (sorted(old), sorted(new));
        let mut left: Vec<_> = old.difference(&new).collect();
        let mut arrived: Vec<_> = new.difference(&old).collect();
        let kept = new.len() - arrived.len();
        let mut pair_off = |is_same: fn(&(_, _), &(_, _)) -> bool| {
            let before = arrived.len();
            arrived.retain(|row| {
                let place = left.iter().position(|other| is_same(row, other));
                place.map(|place| left.swap_remove(place)).is_none()
            });
            before - arrived.len()
        };
        let (renumbered, changed) = (pair_off(|a, b| a.0 == b.0), pair_off(|a, b| a.1 == b.1));
        Effect::Updated { cases: new.len(), kept, changed, renumbered, dropped: left.len() }
    }
}

/// A `check` writes only what would change.
pub(super) fn write(changes: &[Change], check: bool, out: &mut dyn Write) -> io::Result<()> {
    for change in changes.iter().filter(|change| !check || change.is_news()) {
        writeln!(out, "{}", plain(&change.to_string()))?;
    }
    if changes.iter().any(|change| change.saving > 0) {
        writeln!(out, "`--fresh` takes the fresh plans, which renames their cases")?;
    }
    Ok(())
}

impl Change {
    fn is_news(&self) -> bool {
        match self.effect {
            Effect::Updated { cases, kept, dropped, .. } => kept < cases || dropped > 0,
            Effect::New { .. } | Effect::Gone => true,
            Effect::NotBuilt => false,
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.title)?;
        match self.effect {
            Effect::New { cases } => write!(f, "{}, new", counted(cases, "case"))?,
            Effect::Updated { cases, .. } if !self.is_news() => {
                write!(f, "{}, unchanged", counted(cases, "case"))?;
            }
            Effect::Updated { cases, kept, changed, renumbered, dropped } => {
                write!(f, "{}, {kept} kept", counted(cases, "case"))?;
                let added = cases - kept - changed - renumbered;
                let counts = [changed, renumbered, added, dropped].into_iter();
                for (count, verb) in counts.zip(["changed", "renumbered", "added", "dropped"]) {
                    if count > 0 {
                        write!(f, ", {count} {verb}")?;
                    }
                }
            }
            Effect::NotBuilt => write!(f, "not in this build, and left as it is")?,
            Effect::Gone => write!(f, "gone, and removed from the file")?,
        }
        match self.saving {
            0 => Ok(()),
            saving => write!(f, "; a fresh plan would save {}", counted(saving, "row")),
        }
    }
}
