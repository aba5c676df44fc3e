//! Counts the sides that an exploration's runs reached.

use pairwise_core::Row;
use pairwise_core::collect::IteratorExt;
use pairwise_report::exploration::{Exploration, Gap, Missing};
use pairwise_report::outcome::Outcome;

use super::probe::Probes;
use crate::extra::protocol::Reply;

/// The child is this binary, so it numbers the sides as we do.
pub(super) fn count_sides(found: &mut Exploration, log: &[(Row, Reply)]) {
    let sides = Probes::all().sides;
    let (mut seen, mut entered) = (vec![false; sides.len()], vec![false; sides.len()]);
    for (index, (_, Reply { record, reached, .. })) in log.iter().enumerate() {
        for &side in reached.iter().filter(|_| record.outcome == Outcome::Passed) {
            if seen.get(side) == Some(&false) {
                (seen[side], entered[sides[side].unit]) = (true, true);
                found.by_search += 1;
            }
        }
        if index < found.plan_runs {
            found.by_plan = found.by_search;
        }
    }
    found.outcomes = sides.iter().count_where(|side| entered[side.unit]);
    if found.outcomes == 0 {
        return;
    }

    let mut unseen = sides.iter().zip(seen).filter_to_vec(|(_, seen)| !seen);
    unseen.sort_by_key(|(side, _)| side.probe.at);
    let mut unseen = unseen.into_iter().map(|(side, _)| side).peekable();
    while let Some(side) = unseen.next() {
        let both = unseen.next_if(|next| {
            next.branch == side.branch
                && next.probe.text == side.probe.text
                && next.missing == Missing::False
        });
        let ((file, line, _), text) = (side.probe.at, side.probe.text.to_owned());
        let missing = both.map_or(side.missing, |_| Missing::Both);
        found.gaps.push(Gap {
            file: file.to_owned(),
            line,
            text,
            missing,
            entered: entered[side.unit],
        });
    }
}
