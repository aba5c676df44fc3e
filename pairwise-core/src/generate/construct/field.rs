//! Finite fields, and the arrays that linear forms over them make.

use crate::Row;
use crate::collect::IteratorExt;
use crate::subsets::advance;

/// The field with `order` elements. Each is a number whose digits, in the base of the field's
/// prime, are the coefficients of a polynomial.
pub(crate) struct Field {
    pub(crate) order: usize,
    prime: usize,
    /// The powers of a generator, twice over, and the exponent of each element but 0.
    powers: Box<[usize]>,
    exponents: Box<[usize]>,
}

/// The prime of which `order` is a power.
fn prime_of(order: usize) -> Option<usize> {
    let prime = (2..=order).find(|&divisor| order.is_multiple_of(divisor))?;
    (prime.pow(order.ilog(prime)) == order).then_some(prime)
}

impl Field {
    /// `None` unless `order` is a power of a prime.
    pub(crate) fn new(order: usize) -> Option<Self> {
        let prime = prime_of(order)?;
        let mut field =
            Self { order, prime, powers: Box::new([]), exponents: vec![0; order].into() };
        // Multiplying by x shifts the digits, and the digit that falls off comes back as a multiple
        // of `overflow`. The first `overflow` under which x reaches every element makes a field.
        for overflow in 1..order {
            let mut multiples = vec![0];
            for digit in 1..prime {
                multiples.push(field.add(multiples[digit - 1], overflow));
            }
            let (mut powers, mut power) = (Vec::new(), 1);
            while powers.len() < order && (power != 1 || powers.is_empty()) {
                field.exponents[power] = powers.len();
                powers.push(power);
                power =
                    field.add(power % (order / prime) * prime, multiples[power / (order / prime)]);
            }
            if powers.len() == order - 1 {
                field.powers = powers.repeat(2).into();
                break;
            }
        }
        Some(field)
    }

    /// The smallest field with at least `order` elements.
    pub(crate) fn at_least(mut order: usize) -> Self {
        loop {
            if let Some(field) = Self::new(order) {
                return field;
            }
            order += 1;
        }
    }

    pub(crate) fn add(&self, mut a: usize, mut b: usize) -> usize {
        if self.prime == 2 {
            return a ^ b;
        }
        if self.prime == self.order {
            return if a + b < self.order { a + b } else { a + b - self.order };
        }
        let (mut sum, mut place) = (0, 1);
        while place < self.order {
            sum += (a + b) % self.prime * place;
            a /= self.prime;
            b /= self.prime;
            place *= self.prime;
        }
        sum
    }

    pub(crate) fn multiply(&self, a: usize, b: usize) -> usize {
        if a == 0 || b == 0 { 0 } else { self.powers[self.exponents[a] + self.exponents[b]] }
    }

    pub(crate) fn dot(&self, a: &[usize], b: &[usize]) -> usize {
        let (mut sum, mut index) = (0, 0);
        while index < a.len() {
            sum = self.add(sum, self.multiply(a[index], b[index]));
            index += 1;
        }
        sum
    }

    /// Whether a square matrix, given line by line, has independent lines. It is used up.
    pub(crate) fn is_invertible(&self, matrix: &mut [usize], side: usize) -> bool {
        for step in 0..side {
            let Some(pivot) = (step..side).find(|line| matrix[line * side + step] != 0) else {
                return false;
            };
            let mut at = step;
            while at < side {
                matrix.swap(step * side + at, pivot * side + at);
                at += 1;
            }
            for line in step + 1..side {
                let (keep, take) = (
                    matrix[step * side + step],
                    self.multiply(matrix[line * side + step], self.prime - 1),
                );
                let mut at = step + 1;
                while at < side {
                    let kept = self.multiply(matrix[line * side + at], keep);
                    matrix[line * side + at] =
                        self.add(kept, self.multiply(matrix[step * side + at], take));
                    at += 1;
                }
            }
        }
        true
    }

    /// A row for each vector of `dimension` elements, in counting order, and in it that vector's
    /// product with each of `columns`. Columns that are linearly independent have each combination
    /// of their values equally often.
    pub(crate) fn array(&self, dimension: usize, columns: &[Vec<usize>]) -> Vec<Row> {
        let (mut vector, sizes) = (vec![0; dimension], vec![self.order; dimension]);
        let mut rows = Vec::new();
        loop {
            rows.push(columns.iter().map_to_vec(|column| self.dot(&vector, column)));
            if !advance(&mut vector, &sizes) {
                return rows;
            }
        }
    }

    /// The powers of `element` from `dimension - 1` down to 0. Any `dimension` such vectors are
    /// independent. `order` itself stands for infinity, whose vector is `(1, 0, …, 0)`.
    pub(crate) fn curve_point(&self, element: usize, dimension: usize) -> Vec<usize> {
        let mut vector = vec![0; dimension];
        if element == self.order {
            vector[0] = 1;
            return vector;
        }
        let mut power = 1;
        for coordinate in vector.iter_mut().rev() {
            *coordinate = power;
            power = self.multiply(power, element);
        }
        vector
    }
}
