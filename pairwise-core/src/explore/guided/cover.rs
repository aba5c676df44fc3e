//! The fewest sets that have every element that any set has.

use std::collections::HashSet;

use crate::collect::IteratorExt;

/// The elements that the search may look at once it has an answer. It ends sooner, with the best
/// answer there is, unless some dozens of sets are needed.
const WORK: usize = 1_000_000;

/// The indices of the chosen `sets`, in order. Their elements are below `elements`.
pub(super) fn fewest_sets(sets: &[Vec<usize>], elements: usize) -> Vec<usize> {
    let (mut sets_with, mut distinct) = (vec![Vec::new(); elements], HashSet::new());
    for (index, set) in sets.iter().enumerate() {
        if distinct.insert(set) {
            set.iter().for_each(|&element| sets_with[element].push(index));
        }
    }
    let mut order = (0..elements).filter_to_vec(|&e| !sets_with[e].is_empty());
    order.sort_by_key(|&element| sets_with[element].len());
    let times_chosen = vec![0; elements];
    let mut request =
        SetCover { sets, sets_with, order, times_chosen, chosen: Vec::new(), best: None, work: 0 };
    request.extend(0);
    let mut best = request.best.unwrap_or_default();
    best.sort_unstable();
    best
}

/// Branch and bound, whose first descent is the greedy answer.
struct SetCover<'a> {
    sets: &'a [Vec<usize>],
    /// For each element, the distinct sets that have it.
    sets_with: Vec<Vec<usize>>,
    /// The elements, rarest first.
    order: Vec<usize>,
    /// For each element, how many of the chosen sets have it.
    times_chosen: Vec<usize>,
    chosen: Vec<usize>,
    best: Option<Vec<usize>>,
    work: usize,
}

impl SetCover<'_> {
    /// The first `done` elements of `order` are in a chosen set.
    fn extend(&mut self, done: usize) {
        let Some(next) =
            (done..self.order.len()).find(|&at| self.times_chosen[self.order[at]] == 0)
        else {
            return self.accept();
        };
        let mut choices = Vec::new();
        for &set in &self.sets_with[self.order[next]] {
            let gain =
                self.sets[set].iter().count_where(|&&element| self.times_chosen[element] == 0);
            choices.push((usize::MAX - gain, set));
            self.work += self.sets[set].len();
        }
        choices.sort_unstable();
        for (_, set) in choices {
            let is_vain =
                |best: &Vec<usize>| self.chosen.len() + 1 >= best.len() || self.work > WORK;
            if self.best.as_ref().is_some_and(is_vain) {
                return;
            }
            self.sets[set].iter().for_each(|&element| self.times_chosen[element] += 1);
            self.chosen.push(set);
            self.extend(next + 1);
            self.chosen.pop();
            self.sets[set].iter().for_each(|&element| self.times_chosen[element] -= 1);
        }
    }

    /// Takes the chosen sets as the best, less those that later choices made needless.
    fn accept(&mut self) {
        let (mut best, mut times_chosen) = (self.chosen.clone(), self.times_chosen.clone());
        best.retain(|&set| {
            let is_needed = self.sets[set].iter().any(|&element| times_chosen[element] == 1);
            if !is_needed {
                self.sets[set].iter().for_each(|&element| times_chosen[element] -= 1);
            }
            is_needed
        });
        self.best = Some(best);
    }
}
