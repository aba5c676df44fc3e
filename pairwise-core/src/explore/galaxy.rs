//! The population of stars: each moves, and then BH-AllStar chooses the next generation.

use super::Step;
use super::archive::Archive;
use super::rows::Rows;
use super::steering::Steering;

const POPULATION: usize = 10;
/// A star survives if its wins over the black hole, times this, make up for its losses.
const FAVOUR: usize = 2;

pub(super) struct Galaxy {
    /// `None` is a random star. It moves before it first runs, which saves a run.
    population: Vec<Option<usize>>,
    /// The next star to move.
    turn: usize,
    /// The population that has covered most, and how much.
    best: (Vec<Option<usize>>, usize),
    steering: Steering,
}

impl Galaxy {
    /// The first population is the best of the plan.
    pub(super) fn new(archive: &Archive<'_>) -> Self {
        let population = vec![None; POPULATION];
        let mut galaxy =
            Galaxy { population, turn: 0, best: (Vec::new(), 0), steering: Steering::new(archive) };
        galaxy.bring_back_best_stars(archive);
        galaxy
    }

    /// Moves one star and runs it. When all have moved, the next generation is chosen.
    pub(super) fn advance(&mut self, archive: &mut Archive<'_>, rows: &mut Rows) -> Step<()> {
        let mut star = self.steering.move_star(self.population[self.turn], archive, rows)?;
        if star.is_none() {
            star = Some(archive.run(rows.fresh(archive)?)?);
        }
        self.population[self.turn] = star;
        self.turn = (self.turn + 1) % self.population.len();
        if self.turn == 0 {
            self.keep_best_population(archive);
            self.eliminate(archive);
            self.bring_back_best_stars(archive);
        }
        Ok(())
    }

    /// For each outcome, how many stars of the population reach it.
    fn holders(&self, archive: &Archive<'_>) -> Vec<usize> {
        let mut holders = vec![0; archive.branch_of.len()];
        for &star in self.population.iter().flatten() {
            for &outcome in &archive.stars[star].outcomes {
                holders[outcome] += 1;
            }
        }
        holders
    }

    /// A population that covers less than the best one gives way to it.
    fn keep_best_population(&mut self, archive: &Archive<'_>) {
        let covered = self.holders(archive).iter().filter(|&&stars| stars > 0).count();
        if covered >= self.best.1 {
            self.best = (self.population.clone(), covered);
        } else {
            self.population.clone_from(&self.best.0);
        }
    }

    /// A star stays if it alone reaches some outcome, or does well enough against the fittest.
    fn eliminate(&mut self, archive: &Archive<'_>) {
        let stars = self.population.iter().flatten().copied();
        let Some(hole) = stars.max_by_key(|&star| archive.fitness(star)) else { return };
        let (mut holders, hole) = (self.holders(archive), &archive.stars[hole].outcomes);
        for place in &mut self.population {
            let Some(star) = *place else { continue };
            let outcomes = &archive.stars[star].outcomes;
            let wins = outcomes.iter().filter(|own| hole.binary_search(own).is_err()).count();
            let losses = hole.len() - (outcomes.len() - wins);
            let is_best = outcomes.iter().any(|&outcome| holders[outcome] == 1);
            if !is_best && (wins == 0 || FAVOUR * wins < losses) {
                outcomes.iter().for_each(|&outcome| holders[outcome] -= 1);
                *place = None;
            }
        }
    }

    /// Fills vacancies with the best stars for the outcomes that the population lacks, rarest first.
    fn bring_back_best_stars(&mut self, archive: &Archive<'_>) {
        let mut holders = self.holders(archive);
        for place in self.population.iter_mut().filter(|place| place.is_none()) {
            let lacking = (0..holders.len())
                .filter(|&outcome| holders[outcome] == 0 && archive.best[outcome].is_some());
            let rarest = lacking.min_by_key(|&outcome| archive.reached_by[outcome].len());
            let Some(star) = rarest.and_then(|outcome| archive.best[outcome]) else { break };
            archive.stars[star].outcomes.iter().for_each(|&outcome| holders[outcome] += 1);
            *place = Some(star);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explore::{Branch, Search, Trace};
    use crate::{Model, Options};

    #[test]
    fn generations_follow_coverage() {
        // Star 0 is the hole. 1 adds nothing, 2 is alone on an outcome, 3 and 4 win once and lose
        // twice, and 5 and 6 win once and lose four times.
        let stars: [&[usize]; 8] =
            [&[0, 1, 2, 3], &[0, 1], &[4], &[0, 1, 5], &[0, 1, 5], &[6], &[6], &[0, 7]];
        let (model, options) = (&Model::new([8]), &Options::default());
        let branches = &[Branch { outcomes: 8, unit: 0 }];
        let search = Search { model, options, plan: &[], ignored: &[], branches, budget: 8 };
        let run = &mut |row: &[usize]| Trace::Passed(stars[row[0]].to_vec());
        let mut archive = Archive::new(search, run);
        assert!((0..8).all(|star| archive.run(vec![star]).is_ok()));
        let mut galaxy = Galaxy::new(&archive);

        let first: Vec<_> = (0..7).map(Some).collect();
        galaxy.population = first.clone();
        galaxy.keep_best_population(&archive);
        galaxy.population = vec![Some(1); 7];
        galaxy.keep_best_population(&archive);
        assert_eq!(galaxy.population, first);

        galaxy.eliminate(&archive);
        assert_eq!(galaxy.population, [Some(0), None, Some(2), Some(3), Some(4), None, Some(6)]);
        galaxy.bring_back_best_stars(&archive);
        assert_eq!(galaxy.population, [Some(0), Some(7), Some(2), Some(3), Some(4), None, Some(6)]);
    }
}
