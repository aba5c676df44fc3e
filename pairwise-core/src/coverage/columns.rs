//! Rows laid out by parameter, so that one set of parameters is read from few places in memory.

pub(crate) const NO_ROW: u32 = u32::MAX;

pub(crate) struct Columns {
    sizes: Box<[usize]>,
    /// For each row, its number and the parameter of its invalid value.
    rows: Box<[(usize, Option<usize>)]>,
    /// Each parameter's values, in the order of the rows.
    cells: Box<[u16]>,
}

impl Columns {
    /// The `counted` of the `rows`, each given by its number and the parameter of its invalid value.
    pub(crate) fn new(
        sizes: &[usize],
        rows: &[Vec<usize>],
        counted: Vec<(usize, Option<usize>)>,
    ) -> Self {
        let mut cells: Box<[u16]> = vec![0; sizes.len() * counted.len()].into();
        for (place, &(number, _)) in counted.iter().enumerate() {
            let (row, mut parameter) = (&rows[number][..], 0);
            while parameter < sizes.len() {
                cells[parameter * counted.len() + place] = row[parameter] as u16;
                parameter += 1;
            }
        }
        Self { sizes: sizes.into(), rows: counted.into(), cells }
    }

    /// Writes, for each combination of `set` in counting order, the first row that covers it.
    /// This is [`Model::covers`](crate::Model::covers), asked of all those combinations at once.
    pub(crate) fn find_first_rows(&self, set: &[usize], first: &mut Vec<u32>) {
        let combinations = set.iter().map(|&parameter| self.sizes[parameter]).product();
        first.clear();
        first.resize(combinations, NO_ROW);
        let (first, count) = (&mut first[..], self.rows.len());
        let (mut found, mut place) = (0, 0);
        while place < count && found < combinations {
            let (mut slot, mut member) = (0, 0);
            while member < set.len() {
                let parameter = set[member];
                slot =
                    slot * self.sizes[parameter] + self.cells[parameter * count + place] as usize;
                member += 1;
            }
            if first[slot] == NO_ROW {
                let (number, invalid) = self.rows[place];
                if !matches!(invalid, Some(parameter) if !set.contains(&parameter)) {
                    first[slot] = number as u32;
                    found += 1;
                }
            }
            place += 1;
        }
    }
}
