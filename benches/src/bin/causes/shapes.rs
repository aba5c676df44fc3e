//! The kinds of fault that are planted.

/// What a fault sees of a row: some of its parameters in a random order, as `x[0]`, `x[1]` and so on.
pub(crate) struct View {
    /// The row's values, which are also what they are worth.
    pub(crate) x: [usize; 8],
    /// A value of each that was picked for this fault.
    pub(crate) picked: [usize; 8],
    pub(crate) salt: u64,
}

impl View {
    fn is(&self, index: usize) -> bool {
        self.x[index] == self.picked[index]
    }

    fn all(&self, indices: std::ops::Range<usize>) -> bool {
        indices.into_iter().all(|index| self.is(index))
    }

    /// Whether the value is above a threshold that some value is not above.
    fn high(&self, index: usize) -> bool {
        self.x[index] >= self.picked[index].max(1)
    }

    /// True of about half of the combinations of these parameters, with no pattern.
    fn arbitrary(&self, indices: std::ops::Range<usize>) -> bool {
        let mix = |hash: u64, index: usize| {
            let hash =
                (hash ^ (index * 8 + self.x[index]) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (hash ^ hash >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
        };
        indices.fold(self.salt, mix) >> 63 == 1
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) name: &'static str,
    /// How many parameters it looks at.
    pub(crate) arity: usize,
    /// Each is true of the rows that it fails. The first that is true gives the failure.
    pub(crate) terms: &'static [fn(&View) -> bool],
    /// Whether each term fails in a place of its own.
    pub(crate) apart: bool,
    /// The share of a faulty row's runs that fail, and of any other row's.
    pub(crate) rates: (f64, f64),
}

const fn shape(name: &'static str, arity: usize, terms: &'static [fn(&View) -> bool]) -> Shape {
    Shape { name, arity, terms, apart: false, rates: (1.0, 0.0) }
}

pub(crate) const TUNED: &[Shape] = &[
    shape("a", 1, &[|v| v.is(0)]),
    shape("a && b", 2, &[|v| v.all(0..2)]),
    shape("a && b && c", 3, &[|v| v.all(0..3)]),
    shape("a && b && c && d", 4, &[|v| v.all(0..4)]),
    shape("a > s && b > t", 2, &[|v| v.high(0) && v.high(1)]),
    shape("a != x && b != y", 2, &[|v| !v.is(0) && !v.is(1)]),
    shape("a > b", 2, &[|v| v.x[0] > v.x[1]]),
    shape("a && b != c", 3, &[|v| v.is(0) && v.x[1] != v.x[2]]),
    shape("a && !(b && c)", 3, &[|v| v.is(0) && !v.all(1..3)]),
    shape("a && !(b && c && d)", 4, &[|v| v.is(0) && !v.all(1..4)]),
    shape("a + b > c", 3, &[|v| v.x[0] + v.x[1] > v.x[2]]),
    shape("!(a && b && c)", 3, &[|v| !v.all(0..3)]),
    shape("a in S && b in T", 2, &[|v| v.arbitrary(0..1) && v.arbitrary(1..2)]),
    shape("a ^ b", 2, &[|v| v.is(0) != v.is(1)]),
    shape("a % b != 0", 2, &[|v| v.x[1] != 0 && v.x[0] % v.x[1] != 0]),
    shape("a && b > f(c)", 3, &[|v| v.is(0) && v.x[1] > (v.x[2] * 5 + v.picked[2]) % 4]),
    shape("a random table of three", 3, &[|v| v.arbitrary(0..3)]),
    shape("two pairs", 4, &[|v| v.all(0..2), |v| v.all(2..4)]),
    shape("two pairs that share", 3, &[|v| v.all(0..2), |v| v.all(1..3)]),
    shape("a value, a pair and a triple", 6, &[|v| v.is(0), |v| v.all(1..3), |v| v.all(3..6)]),
    Shape { apart: true, ..shape("a pair that masks a value", 3, &[|v| v.all(0..2), |v| v.is(2)]) },
    Shape { apart: true, ..shape("a value that masks a pair", 3, &[|v| v.is(0), |v| v.all(1..3)]) },
    Shape { rates: (1.0, 0.1), ..shape("a pair, and 10% of runs", 2, &[|v| v.all(0..2)]) },
    Shape { rates: (0.8, 0.0), ..shape("80% of a pair's runs", 2, &[|v| v.all(0..2)]) },
    Shape { rates: (1.0, 0.3), ..shape("30% of runs", 1, &[]) },
];

/// The search was not tuned on these.
pub(crate) const HELD_OUT: &[Shape] = &[
    shape("a && b * c > 6", 3, &[|v| v.is(0) && v.x[1] * v.x[2] > 6]),
    shape("a < b && b < c", 3, &[|v| v.x[0] < v.x[1] && v.x[1] < v.x[2]]),
    shape("a > s && !(b && c) && !(d && e)", 5, &[|v| v.high(0) && !v.all(1..3) && !v.all(3..5)]),
    shape("a == b, or c > s && d", 4, &[|v| v.x[0] == v.x[1], |v| v.high(2) && v.is(3)]),
    shape("just two of a, b and c", 3, &[|v| (0..3).filter(|&i| v.is(i)).count() == 2]),
];
