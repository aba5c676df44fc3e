//! Plans from the rows of an earlier plan: what is still valid stays, and what is missing is added.

use super::request::KeptRow;
use crate::collect::{IteratorExt, VecExt};
use crate::sorting::{distinct_rows, sorted_by_key};
use crate::{
    Checker, Combination, Error, Method, Model, Options, Plan, Row, generate, has_values, measure,
};

/// How many missing combinations have a say in how a row is mended.
const MAX_MISSING: usize = 2_000;

/// A row of the new plan, and its number if it had one.
pub(super) type Numbered = (Option<usize>, Row);

/// The rows of a plan that starts from `kept`, and its lower bound.
pub(super) fn extend(
    model: &Model,
    options: &Options,
    kept: &[&KeptRow],
) -> Result<(Vec<Numbered>, u64), Error> {
    if kept.is_empty() {
        let plan = generate(model, options)?;
        return Ok((plan.rows.into_iter().map_to_vec(|row| (None, row)), plan.lower_bound));
    }
    if options.method != Method::Auto {
        // What the method refuses, it refuses with kept rows too.
        generate(model, options)?;
    }
    let mut checker = Checker::new(model)?;
    let (mut valid, mut broken) = (Vec::new(), Vec::new());
    for &row in kept {
        if !row.has_lost_a_value && checker.feasible(&row.cells)? {
            valid.push(row.clone());
        } else {
            broken.push(row);
        }
    }
    let unmended = complete(model, options, &valid)?;
    let intact = valid.len();
    if broken.is_empty() || unmended.0.iter().all(|(number, _)| number.is_some()) {
        return Ok(unmended);
    }
    let unchanged = unmended.0.iter().filter(|(number, _)| number.is_some());
    let unchanged = unchanged.map_to_vec(|(_, row)| row.clone());
    let mut missing = measure(model, &unchanged).map_or(Vec::new(), |coverage| coverage.missing);
    missing.truncate(MAX_MISSING);
    for row in broken {
        let cells = feasible_part(&mut checker, &row.cells, &missing)?;
        valid.push_all((!cells.is_empty()).then_some(KeptRow { cells, ..*row }));
    }
    let (mut rows, bound) = complete(model, options, &valid)?;
    drop_spare_rows(model, &mut rows, &valid[..intact]);
    Ok(if rows.len() <= unmended.0.len() { (rows, bound) } else { unmended })
}

/// Most of `cells` that an allowed row can have: all of them or all but one, if that is enough.
/// The cells that the fewest `missing` combinations need are given up first.
fn feasible_part(
    checker: &mut Checker,
    cells: &[(usize, usize)],
    missing: &[Combination],
) -> Result<Combination, Error> {
    let mut needs = vec![0.0; checker.sample.len()];
    for combination in missing.iter().filter(|it| it.iter().all(|cell| cells.contains(cell))) {
        combination.iter().for_each(|cell| needs[cell.0] += 1.0);
    }
    let order = sorted_by_key(0..cells.len(), &|index| -needs[cells[index].0]);
    let mut best = Combination::new();
    for last in (0..cells.len()).rev() {
        let mut part = Combination::new();
        for step in 1..=cells.len() {
            part.push(cells[order[(last + step) % cells.len()]]);
            if !checker.feasible(&part)? {
                part.pop();
            }
        }
        if part.len() > best.len() {
            best = part;
        }
        if best.len() + 1 >= cells.len() {
            break;
        }
    }
    Ok(best)
}

/// A plan with a row for each of `kept`, which are feasible. Equal ones share the first's number.
fn complete(
    model: &Model,
    options: &Options,
    kept: &[KeptRow],
) -> Result<(Vec<Numbered>, u64), Error> {
    let mut seeded = Model { includes: Vec::new(), ..model.clone() };
    let mut whole = Vec::new();
    for row in kept {
        seeded.includes.push(row.cells.clone());
        if row.cells.len() == model.parameters.len() {
            whole.push(row.over(&vec![0; row.cells.len()]));
        }
    }
    for include in &model.includes {
        if !whole.iter().any(|row| stands_for(model, row, include)) {
            seeded.includes.push(include.clone());
        }
    }
    // A full product needs no search, and may be too large to measure.
    let may_be_done = seeded.includes.len() == whole.len() && model.strength < model.sizes().len();
    let Plan { rows, lower_bound, .. } = match may_be_done.then(|| measure(model, &whole)) {
        Some(Ok(coverage)) if coverage.missing.is_empty() => {
            let rows = distinct_rows(&whole).into_iter();
            let rows = rows.map_to_vec(|index| std::mem::take(&mut whole[index]));
            Plan { rows, included: 0, lower_bound: coverage.lower_bound }
        }
        // Only this method takes any model, and fills rows that are given.
        _ => generate(&seeded, &Options { method: Method::Auto, ..options.clone() })?,
    };

    // A row may stand for several kept ones, and then takes the number of the fullest.
    let mut numbered = rows.into_iter().map_to_vec(|row| (None, row));
    let mut unnumbered = 0;
    for index in sorted_by_key(0..kept.len(), &|index| -(kept[index].cells.len() as f64)) {
        let KeptRow { number, cells, .. } = &kept[index];
        let is_its = |it: &&mut Numbered| it.0.is_none() && stands_for(model, &it.1, cells);
        if let Some(row) = numbered[unnumbered..].iter_mut().find(is_its) {
            row.0 = Some(*number);
        }
        while numbered.get(unnumbered).is_some_and(|row| row.0.is_some()) {
            unnumbered += 1;
        }
    }
    Ok((numbered, lower_bound))
}

/// Drops each mended row that adds nothing to the others. Its name is lost either way.
fn drop_spare_rows(model: &Model, rows: &mut Vec<Numbered>, valid: &[KeptRow]) {
    let (mut order, mut mended) = (Vec::new(), Vec::new());
    for (index, (number, row)) in rows.iter().enumerate() {
        let stays = number.is_none()
            || valid
                .iter()
                .any(|it| Some(it.number) == *number && stands_for(model, row, &it.cells))
            || model.includes.iter().any(|include| stands_for(model, row, include));
        if stays { &mut order } else { &mut mended }.push(index);
    }
    let staying = order.len();
    order.append(&mut mended);
    let ordered = order.iter().map_to_vec(|&index| rows[index].1.clone());
    let Ok(coverage) = measure(model, &ordered) else { return };
    for place in (staying..order.len()).rev() {
        if coverage.rows[place].new == 0 {
            rows.remove(order[place]);
        }
    }
}

/// Whether `row` has `cells`, and no invalid value besides, which would make it another kind of case.
pub(super) fn stands_for(model: &Model, row: &[usize], cells: &[(usize, usize)]) -> bool {
    has_values(row, cells)
        && model.invalid_parameter(row).is_none_or(|p| cells.contains(&(p, row[p])))
}
