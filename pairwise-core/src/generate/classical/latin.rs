//! Mutually orthogonal Latin squares.

use crate::collect::VecExt;
use crate::generate::construct::field::Field;
use crate::{Error, Row};

/// The largest order for which [`latin_squares`] lists the squares.
const MAX_LISTED_ORDER: usize = 256;

/// How each cell of the stacked squares becomes a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// The cell's row and column are the first two parameters, and each square is another. Order n
    /// serves n + 1 parameters. [`Method::LatinSquares`](crate::Method::LatinSquares) reads so.
    WithCoordinates,
    /// Each parameter is a square. Order n serves n - 1 parameters.
    SquaresOnly,
}

/// The `order - 1` mutually orthogonal Latin squares of that order, by square, row and column.
/// Square k, counting from 1, has `k * row + column` in the arithmetic of the finite field.
///
/// `None` unless `order` is a power of a prime, and at most 256.
pub fn latin_squares(order: usize) -> Option<Vec<Vec<Vec<usize>>>> {
    let field = Field::new(Some(order).filter(|&order| order <= MAX_LISTED_ORDER)?)?;
    let mut squares = vec![vec![Vec::new(); order]; order - 1];
    for (cell, symbols) in cells(&field, Reading::SquaresOnly, order - 1).into_iter().enumerate() {
        for (square, symbol) in squares.iter_mut().zip(symbols) {
            square[cell / order].push(symbol);
        }
    }
    Some(squares)
}

/// The rows of the least order that serves both the parameters and the largest of their `sizes`.
pub(super) fn array(sizes: &[usize], reading: Reading, max_rows: usize) -> Result<Vec<Row>, Error> {
    let field = Field::at_least(sizes[0].max(match reading {
        Reading::WithCoordinates => sizes.len() - 1,
        Reading::SquaresOnly => sizes.len() + 1,
    }));
    let at_least = (field.order as u128).pow(2);
    if at_least > max_rows as u128 {
        return Err(Error::TooManyRows { at_least, limit: max_rows });
    }
    Ok(cells(&field, reading, sizes.len()))
}

fn cells(field: &Field, reading: Reading, count: usize) -> Vec<Row> {
    let mut columns = match reading {
        Reading::WithCoordinates => vec![vec![1, 0], vec![0, 1]],
        Reading::SquaresOnly => Vec::new(),
    };
    columns.push_all((1..field.order).map(|square| vec![square, 1]));
    columns.truncate(count);
    field.array(2, &columns)
}
