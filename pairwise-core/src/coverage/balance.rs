//! How evenly rows use the values: the measures of an orthogonal array.

use crate::collect::IteratorExt;
use crate::{Model, Row};

/// How evenly rows use the values. See [`balance`].
#[derive(Clone, Debug, PartialEq)]
pub struct Balance {
    /// For each parameter and value, the rows that have it.
    pub value_counts: Vec<Vec<usize>>,
    /// The pairs of parameters whose pairs of values do not all occur equally often. An orthogonal
    /// array has none.
    pub unbalanced_pairs: usize,
}

/// Counts the values and the pairs in `rows`, leaving out any row that does not fit the model.
pub fn balance(model: &Model, rows: &[Row]) -> Balance {
    let sizes = model.sizes();
    let rows = rows.iter().filter_to_vec(|row| model.has_row(row));
    let mut value_counts: Vec<Vec<usize>> = sizes.iter().map_to_vec(|&size| vec![0; size]);
    let (mut unbalanced_pairs, mut is_even) = (0, Vec::new());
    for a in 0..sizes.len() {
        for row in &rows {
            value_counts[a][row[a]] += 1;
        }
        // Few columns have each value equally often, and only those can be in a balanced pair.
        is_even.push(value_counts[a].iter().all(|&count| count * sizes[a] == rows.len()));
        for b in 0..a {
            let pairs = sizes[a] * sizes[b];
            let balanced = rows.is_empty()
                || is_even[a] && is_even[b] && rows.len().is_multiple_of(pairs) && {
                    let mut counts = vec![0; pairs];
                    rows.iter().all(|row| {
                        let count = &mut counts[row[a] * sizes[b] + row[b]];
                        *count += 1;
                        *count <= rows.len() / pairs
                    })
                };
            unbalanced_pairs += usize::from(!balanced);
        }
    }
    Balance { value_counts, unbalanced_pairs }
}

/// Pearson's correlation of the value indices in columns `a` and `b`, from -1 to 1, or 0 if either
/// is constant. It is 0 in an orthogonal array, but 0 does not show that the pairs are covered.
///
/// # Panics
/// When a row lacks one of the columns.
pub fn correlation(rows: &[Row], a: usize, b: usize) -> f64 {
    // Scaled by the number of rows, so that the sums are exact integers.
    let covariance = |a: usize, b: usize| {
        let (mut sum_a, mut sum_b, mut products) = (0, 0, 0);
        for row in rows {
            sum_a += row[a] as i128;
            sum_b += row[b] as i128;
            products += row[a] as i128 * row[b] as i128;
        }
        (rows.len() as i128 * products - sum_a * sum_b) as f64
    };
    let spread = (covariance(a, a) * covariance(b, b)).sqrt();
    if spread == 0.0 { 0.0 } else { covariance(a, b) / spread }
}

/// The fewest rows that an orthogonal array for the model can have: one more than the sum of each
/// parameter's values less one. A plan that merely covers the pairs is often smaller.
pub fn orthogonal_row_bound(model: &Model) -> u64 {
    1 + model.parameters.iter().map(|values| values.len().saturating_sub(1) as u64).sum::<u64>()
}
