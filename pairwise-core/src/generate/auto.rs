//! The smallest plan.

use super::Job;
use super::column::Column;
use super::draft::Draft;
use super::part::Part;
use crate::model::FREE;
use crate::{Error, Progress, Row};

pub(super) fn plan(
    part: &mut Part,
    job: &mut Job<'_>,
    _at_least: usize,
) -> Result<Vec<Row>, Error> {
    let mut draft = Draft::new(part, job.max_rows)?;
    let total = part.sizes.len();
    let mut is_done = vec![false; total];
    let _ = job.effort;
    for parameter in 0..total {
        (job.report)(Progress::Building { done: parameter, total });
        let mut column = Column::new(part, &draft, parameter, &is_done);
        let mut scores = vec![0.0; part.sizes[parameter]];
        let mut order: Vec<usize> = (0..draft.rows.len()).collect();
        job.random.shuffle(&mut order);
        for index in order {
            if draft.rows[index][parameter] == FREE {
                column.look_at(&draft.rows[index]);
                scores.fill(0.0);
                column.add_gains(&[], &mut scores);
                if let Some(value) = draft.assign_best(part, index, parameter, &mut scores)? {
                    column.meet(value);
                }
            }
        }
        column.place(part, &mut draft, &column.unmet(), &is_done)?;
        is_done[parameter] = true;
    }
    if draft.rows.is_empty() {
        draft.push(part, &[])?;
    }
    draft.fill(part)
}
