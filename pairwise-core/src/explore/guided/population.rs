//! The population of entries: each moves, and then BH-AllStar chooses the next generation.

use super::archive::Archive;
use super::rows::Rows;
use super::steering::Steering;
use super::step::Step;
use crate::collect::IteratorExt;

const SIZE: usize = 10;
/// An entry survives if its wins over the leader, times this, make up for its losses.
const FAVOUR: usize = 2;

pub(super) struct Population {
    /// `None` is a random entry. It moves before it first runs, which saves a run.
    members: Vec<Option<usize>>,
    /// The next entry to move.
    turn: usize,
    /// The population that has covered most, and how much.
    best: (Vec<Option<usize>>, usize),
    steering: Steering,
}

impl Population {
    /// The first population is the best of the plan.
    pub(super) fn new(archive: &Archive<'_>) -> Self {
        let members = vec![None; SIZE];
        let mut population = Population {
            members,
            turn: 0,
            best: (Vec::new(), 0),
            steering: Steering::new(archive),
        };
        population.bring_back_best_entries(archive);
        population
    }

    /// Moves one entry and runs it. When all have moved, the next generation is chosen.
    pub(super) fn advance(&mut self, archive: &mut Archive<'_>, rows: &mut Rows) -> Step<()> {
        let mut entry = self.steering.move_entry(self.members[self.turn], archive, rows)?;
        if entry.is_none() {
            entry = Some(archive.run(rows.fresh(archive)?)?);
        }
        self.members[self.turn] = entry;
        self.turn = (self.turn + 1) % self.members.len();
        if self.turn == 0 {
            self.keep_best_population(archive);
            self.eliminate(archive);
            self.bring_back_best_entries(archive);
        }
        Ok(())
    }

    /// For each side, how many entries of the population reach it.
    fn counts(&self, archive: &Archive<'_>) -> Vec<usize> {
        let mut counts = vec![0; archive.branch_of.len()];
        for &entry in self.members.iter().flatten() {
            for &side in &archive.entries[entry].sides {
                counts[side] += 1;
            }
        }
        counts
    }

    /// A population that covers less than the best one gives way to it.
    fn keep_best_population(&mut self, archive: &Archive<'_>) {
        let covered = self.counts(archive).iter().count_where(|&&entries| entries > 0);
        if covered >= self.best.1 {
            self.best = (self.members.clone(), covered);
        } else {
            self.members.clone_from(&self.best.0);
        }
    }

    /// An entry stays if it alone reaches some side, or does well enough against the fittest.
    fn eliminate(&mut self, archive: &Archive<'_>) {
        let entries = self.members.iter().flatten().copied();
        let Some(leader) = entries.max_by_key(|&entry| archive.fitness(entry)) else { return };
        let (mut counts, leader) = (self.counts(archive), &archive.entries[leader].sides);
        for place in &mut self.members {
            let Some(entry) = *place else { continue };
            let sides = &archive.entries[entry].sides;
            let wins = sides.iter().count_where(|own| leader.binary_search(own).is_err());
            let losses = leader.len() - (sides.len() - wins);
            let is_alone = sides.iter().any(|&side| counts[side] == 1);
            if !is_alone && (wins == 0 || FAVOUR * wins < losses) {
                sides.iter().for_each(|&side| counts[side] -= 1);
                *place = None;
            }
        }
    }

    /// Fills vacancies with the best entries for the sides that the population lacks, rarest first.
    fn bring_back_best_entries(&mut self, archive: &Archive<'_>) {
        let mut counts = self.counts(archive);
        for place in self.members.iter_mut().filter(|place| place.is_none()) {
            let lacking =
                (0..counts.len()).filter(|&side| counts[side] == 0 && archive.best[side].is_some());
            let rarest = lacking.min_by_key(|&side| archive.reached_by[side].len());
            let Some(entry) = rarest.and_then(|side| archive.best[side]) else { break };
            archive.entries[entry].sides.iter().for_each(|&side| counts[side] += 1);
            *place = Some(entry);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::executor::{Outcome, Run};
    use crate::explore::request::{Branch, ExploreRequest};
    use crate::{Model, Options};

    #[test]
    fn generations_follow_coverage() {
        // Entry 0 is the leader. 1 adds nothing, 2 is alone on a side, 3 and 4 win once and lose
        // twice, and 5 and 6 win once and lose four times.
        let entries: [&[usize]; 8] =
            [&[0, 1, 2, 3], &[0, 1], &[4], &[0, 1, 5], &[0, 1, 5], &[6], &[6], &[0, 7]];
        let (model, options) = (&Model::new([8]), &Options::default());
        let branches = &[Branch { sides: 8, unit: 0 }];
        let request =
            ExploreRequest { model, options, plan: &[], left_out: &[], branches, budget: 8 };
        let run = &mut |row: &[usize]| Run {
            outcome: Outcome::Passed,
            reached: entries[row[0]].to_vec(),
        };
        let mut archive = Archive::new(request, run);
        assert!((0..8).all(|entry| archive.run(vec![entry]).is_ok()));
        let mut population = Population::new(&archive);

        let first: Vec<_> = (0..7).map(Some).collect();
        population.members = first.clone();
        population.keep_best_population(&archive);
        population.members = vec![Some(1); 7];
        population.keep_best_population(&archive);
        assert_eq!(population.members, first);

        population.eliminate(&archive);
        assert_eq!(population.members, [Some(0), None, Some(2), Some(3), Some(4), None, Some(6)]);
        population.bring_back_best_entries(&archive);
        assert_eq!(
            population.members,
            [Some(0), Some(7), Some(2), Some(3), Some(4), None, Some(6)]
        );
    }
}
