//! The combinations that a plan must cover: their sets of parameters, their table and their measure.

pub(crate) mod balance;
pub(crate) mod columns;
pub(crate) mod measure;
pub(crate) mod row_sets;
pub(crate) mod table;

use crate::collect::IteratorExt;
use crate::limits::MAX_COMBINATIONS;
use crate::sorting::sorted_by_key;
use crate::subsets::for_each_subset;
use crate::{Error, Group};

/// Visits once each set of parameters whose combinations `demands` ask for.
pub(crate) fn for_each_set(demands: &[Group], visit: &mut dyn FnMut(&[usize])) {
    for (index, demand) in demands.iter().enumerate() {
        let rivals =
            demands[..index].iter().filter_to_vec(|other| other.strength == demand.strength);
        if rivals.is_empty() {
            for_each_subset(&demand.parameters, demand.strength, visit);
            continue;
        }
        for_each_subset(&demand.parameters, demand.strength, &mut |set| {
            let has_set =
                |rival: &&Group| set.iter().all(|p| rival.parameters.binary_search(p).is_ok());
            if !rivals.iter().any(has_set) {
                visit(set);
            }
        });
    }
}

/// How much there is to cover, rules aside. Groups that overlap count twice.
#[derive(Default)]
pub(crate) struct Extent {
    pub(crate) sets: u128,
    pub(crate) combinations: u128,
    /// The set with the most combinations, and their number: the rows that any plan needs.
    pub(crate) largest_set: Vec<usize>,
    pub(crate) rows: u128,
}

impl Extent {
    pub(crate) fn of(sizes: &[usize], demands: &[Group]) -> Self {
        let mut extent = Self::default();
        for Group { parameters, strength } in demands {
            // Entry n counts the sets, and the combinations, of n of the members seen so far.
            let mut counts = vec![(0u128, 0u128); strength + 1];
            counts[0] = (1, 1);
            for (seen, &parameter) in parameters.iter().enumerate() {
                let fewest_useful = (strength + seen + 1).saturating_sub(parameters.len()).max(1);
                for n in (fewest_useful..=*strength.min(&(seen + 1))).rev() {
                    let (sets, combinations) = counts[n - 1];
                    let added = combinations.saturating_mul(sizes[parameter] as u128);
                    counts[n] =
                        (counts[n].0.saturating_add(sets), counts[n].1.saturating_add(added));
                }
            }
            extent.sets = extent.sets.saturating_add(counts[*strength].0);
            extent.combinations = extent.combinations.saturating_add(counts[*strength].1);
            let mut largest = sorted_by_key(parameters.iter().copied(), &|p| -(sizes[p] as f64));
            largest.truncate(*strength);
            let rows = largest.iter().fold(1u128, |rows, &p| rows.saturating_mul(sizes[p] as u128));
            if rows > extent.rows {
                (extent.rows, extent.largest_set) = (rows, largest);
            }
        }
        extent
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.combinations <= MAX_COMBINATIONS.into() {
            return Ok(());
        }
        let (combinations, rows) = (self.combinations, self.rows);
        Err(Error::TooManyCombinations { combinations, rows, limit: MAX_COMBINATIONS })
    }
}
