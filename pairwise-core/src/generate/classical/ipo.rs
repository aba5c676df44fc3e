//! Weighted in-parameter-order generation, after Li Longshu and Wang Yating.
//!
//! The order of the parameters, and the terms by which rows and values are ranked, are theirs. How
//! those terms combine, the ties, the free cells and the final reduction are ours.

use crate::collect::{IteratorExt, VecExt};
use crate::coverage::table::SlotTable;
use crate::generate::column::Column;
use crate::generate::draft::Draft;
use crate::generate::job::Job;
use crate::generate::part::Part;
use crate::model::FREE;
use crate::sorting::sorted_by_key;
use crate::{Error, Model, Progress, Row};

/// What each new pair adds to a value's score, as a share of it: enough to settle a tie only.
const TIE_BREAK: f64 = 1e-9;

pub(super) fn plan(part: &mut Part, job: &mut Job<'_>) -> Result<Vec<Row>, Error> {
    let mut draft = Draft::new(part, job.max_rows)?;
    let total = part.sizes.len();
    let mut is_done = vec![false; total];
    let totals = pair_weights(&part.model);
    for (done, parameter) in sorted_by_key(0..total, &|p| -totals[p]).into_iter().enumerate() {
        (job.report)(Progress::Building { done, total });
        let mut column = Column::new(part, &draft, parameter, &is_done);
        let prefix_weights = column.prefixes.weights(&part.model);
        let weights = part.model.parameters[parameter].iter().map_to_vec(|value| value.weight);
        let (mut scores, mut pairs) = (weights.clone(), weights.clone());

        for index in by_requirement(&part.model, &draft.rows, &is_done) {
            if draft.rows[index][parameter] != FREE {
                continue;
            }
            column.look_at(&draft.rows[index]);
            column.count_gains(&prefix_weights, &mut scores);
            column.count_gains(&[], &mut pairs);
            for value in 0..scores.len() {
                scores[value] *= weights[value] * (1.0 + TIE_BREAK * pairs[value]);
            }
            if let Some(value) = draft.assign_best(part, index, parameter, &mut scores) {
                column.meet(value);
            }
        }

        let unmet = column.unmet();
        let weight = |[_, prefix, value]: [u32; 3]| {
            prefix_weights[prefix as usize] * weights[value as usize]
        };
        let heaviest_first = sorted_by_key(0..unmet.len(), &|index| -weight(unmet[index]));
        let unmet = heaviest_first.into_iter().map_to_vec(|index| unmet[index]);
        column.place(part, &mut draft, &unmet, &is_done)?;
        is_done[parameter] = true;
    }
    let rows = draft.fill(part);
    Ok(reduce(part, rows))
}

/// For each parameter, the weight of all the pairs that it is in.
fn pair_weights(model: &Model) -> Vec<f64> {
    let sums =
        model.parameters.iter().map_to_vec(|values| values.iter().map(|value| value.weight).sum());
    let all: f64 = sums.iter().sum();
    sums.iter().map_to_vec(|sum| sum * (all - sum))
}

/// The rows by falling requirement: heavy values with few rows left to carry them come first.
fn by_requirement(model: &Model, rows: &[Row], is_done: &[bool]) -> Vec<usize> {
    let mut requirements = vec![0.0; rows.len()];
    for parameter in (0..is_done.len()).filter(|&parameter| is_done[parameter]) {
        let values = &model.parameters[parameter];
        let mut counts = vec![0.0; values.len()];
        for row in rows.iter().filter(|row| row[parameter] != FREE) {
            counts[row[parameter]] += 1.0;
        }
        for (row, requirement) in rows.iter().zip(&mut requirements) {
            if row[parameter] != FREE {
                *requirement += values[row[parameter]].weight / counts[row[parameter]];
            }
        }
    }
    sorted_by_key(0..rows.len(), &|index| -requirements[index])
}

/// Drops, lightest first, each row whose pairs are all in other rows that remain.
fn reduce(part: &Part, mut rows: Vec<Row>) -> Vec<Row> {
    let table = SlotTable::new(&part.sizes, &part.demands);
    let (mut found, mut counts) = (table.buffer(), vec![0u32; table.slots]);
    let (slot_weights, mut row_weights) = (table.weights(&part.model), vec![0.0; rows.len()]);
    for (row, weight) in rows.iter().zip(&mut row_weights) {
        table.locate(row, &mut found);
        for &slot in &found {
            counts[slot as usize] += 1;
            *weight += slot_weights[slot as usize];
        }
    }
    table.absent_slots(&part.model).into_iter().for_each(|slot| counts[slot] += 1);
    for index in sorted_by_key(part.includes.len()..rows.len(), &|index| row_weights[index]) {
        table.locate(&rows[index], &mut found);
        if found.iter().all(|&slot| counts[slot as usize] > 1) {
            found.iter().for_each(|&slot| counts[slot as usize] -= 1);
            rows[index].clear();
        }
    }
    rows.keep_where(|row| !row.is_empty());
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The article gives the sum of the middle parameter and its second weight. The other two are ours.
    #[test]
    fn the_published_example_has_its_sums_and_its_order() {
        let mut model = Model::new([2, 4, 3]);
        let (x1, x2, x3) = (1, 2, 0);
        let weights: [(usize, &[f64]); 3] =
            [(x1, &[0.4, 0.2, 0.3, 0.1]), (x2, &[0.4, 0.2, 0.3]), (x3, &[0.2, 0.5])];
        for (parameter, weights) in weights {
            for (value, &weight) in model.parameters[parameter].iter_mut().zip(weights) {
                value.weight = weight;
            }
        }
        let hundredths = |weight: f64| (weight * 100.0).round();
        let totals = pair_weights(&model);
        let between = |a: usize, b: usize, other: usize| {
            hundredths((totals[a] + totals[b] - totals[other]) / 2.0)
        };
        assert_eq!(hundredths(model.weight_of(&[(x1, 1), (x2, 1)])), 4.0);
        assert_eq!(
            [between(x1, x2, x3), between(x1, x3, x2), between(x2, x3, x1)],
            [90.0, 70.0, 63.0]
        );
        assert_eq!(
            [x1, x2, x3].map(|parameter| hundredths(totals[parameter])),
            [160.0, 153.0, 133.0]
        );
        assert_eq!(sorted_by_key(0..3, &|parameter| -totals[parameter]), [x1, x2, x3]);
    }
}
