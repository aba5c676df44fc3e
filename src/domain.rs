//! Types that are their own list of values.

use crate::support::past_the_end;

/// A type all of whose values a suite can take, so that an argument of it needs no list.
///
/// Implement it with [`#[derive(Domain)]`](derive@crate::Domain), and not by hand: a plan is made
/// while compiling, from what the derive says of the variants.
pub trait Domain: Sized {
    /// How many values there are.
    #[doc(hidden)]
    const COUNT: usize;

    /// Tells apart enums of one name.
    #[doc(hidden)]
    const FINGERPRINT: u64;

    /// Makes one of the values. They are numbered from 0, in the order of their definition.
    ///
    /// # Panics
    /// When `index` is not below [`COUNT`](Self::COUNT).
    #[doc(hidden)]
    fn value(index: usize) -> Self;
}

impl Domain for bool {
    const COUNT: usize = 2;
    const FINGERPRINT: u64 = 0;

    fn value(index: usize) -> Self {
        if index < Self::COUNT { index == 1 } else { past_the_end(index, Self::COUNT) }
    }
}

impl<T: Domain> Domain for Option<T> {
    const COUNT: usize = T::COUNT + 1;
    const FINGERPRINT: u64 = T::FINGERPRINT;

    fn value(index: usize) -> Self {
        index.checked_sub(1).map(T::value)
    }
}
