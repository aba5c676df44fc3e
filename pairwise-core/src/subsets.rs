//! Walks over the subsets of a list, and over the values that a set of parameters can take.

/// Visits each subset of `size` of the `items`, in lexicographic order.
pub(crate) fn for_each_subset(items: &[usize], size: usize, visit: &mut dyn FnMut(&[usize])) {
    if size > items.len() {
        return;
    }
    let mut positions: Box<[usize]> = (0..size).collect();
    let mut subset: Box<[usize]> = items[..size].into();
    loop {
        visit(&subset);
        let mut moving = size;
        while moving > 0 && positions[moving - 1] == items.len() - size + moving - 1 {
            moving -= 1;
        }
        if moving == 0 {
            return;
        }
        let mut position = positions[moving - 1];
        while moving <= size {
            position += 1;
            positions[moving - 1] = position;
            subset[moving - 1] = items[position];
            moving += 1;
        }
    }
}

/// Steps `digits` like an odometer, the last one fastest. False once it is back at all zeros.
pub(crate) fn advance(digits: &mut [usize], sizes: &[usize]) -> bool {
    let mut place = digits.len();
    while place > 0 {
        place -= 1;
        digits[place] += 1;
        if digits[place] < sizes[place] {
            return true;
        }
        digits[place] = 0;
    }
    false
}

/// [`advance`] for the values of a combination. `sizes` has every parameter's.
pub(crate) fn advance_cells(cells: &mut [(usize, usize)], sizes: &[usize]) -> bool {
    let mut place = cells.len();
    while place > 0 {
        place -= 1;
        cells[place].1 += 1;
        if cells[place].1 < sizes[cells[place].0] {
            return true;
        }
        cells[place].1 = 0;
    }
    false
}

/// Drops halves of `items`, then quarters and so on, wherever the rest still `suffices`. That finds
/// a few needed items among thousands in few tries. At least one item is left.
pub(crate) fn pare_down<E>(
    mut items: Vec<usize>,
    mut suffices: impl FnMut(&[usize]) -> Result<bool, E>,
) -> Result<Vec<usize>, E> {
    let mut chunk = items.len();
    while chunk > 1 {
        chunk = chunk.div_ceil(2);
        let mut start = 0;
        while start < items.len() {
            let mut rest = items.clone();
            rest.drain(start..items.len().min(start + chunk));
            if !rest.is_empty() && suffices(&rest)? {
                items = rest;
            } else {
                start += chunk;
            }
        }
    }
    Ok(items)
}
