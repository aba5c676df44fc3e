//! The methods that testers ask for by name.

mod greedy;
mod ipo;
pub(crate) mod latin;
mod orthogonal;

use super::draft::{Draft, cells_of};
use super::job::Job;
use super::part::Part;
use crate::collect::VecExt;
use crate::{Error, Method, Row};

/// Plans `part` by any method but [`Method::Auto`], or says what that method cannot honour.
pub(super) fn plan(part: &mut Part, job: &mut Job<'_>, method: Method) -> Result<Vec<Row>, Error> {
    let refuse = |feature| Err(Error::Unsupported { method, feature });
    let array = match method {
        Method::Auto | Method::Greedy => return greedy::plan(part, job),
        _ if part.strength() > 2 => return refuse("a strength above 2"),
        Method::Ipo => return ipo::plan(part, job),
        _ if part.has_rules() => return refuse("rules between parameters"),
        _ if !part.includes.is_empty() => return refuse("included rows"),
        Method::LatinSquares => latin::array(&part.sizes, job.reading, job.max_rows)?,
        Method::OrthogonalArray => orthogonal::array(&part.sizes, job.max_rows)?,
    };
    // A symbol that a parameter has no value for leaves a free cell, for the heaviest value.
    let mut draft = Draft::new(part, job.max_rows)?;
    for symbols in array {
        let mut cells = cells_of(&symbols);
        cells.keep_where(|&(parameter, symbol)| symbol < part.sizes[parameter]);
        draft.push(part, &cells)?;
    }
    Ok(draft.fill(part))
}
