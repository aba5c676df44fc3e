//! Types that are their own list of values.

use crate::support::past_the_end;

/// A type all of whose values a suite can take, so that an argument of it needs no list.
///
/// Implement it with [`#[derive(Domain)]`](derive@crate::Domain), and not by hand: a plan is made
/// while compiling, from what the derive says of the variants.
///
/// ```
/// use pairwise::Domain;
///
/// let all: Vec<Option<bool>> = (0..Option::<bool>::COUNT).map(Domain::value).collect();
/// assert_eq!(all, [None, Some(false), Some(true)]);
/// ```
#[diagnostic::on_unimplemented(
    message = "an argument of type `{Self}` has no values",
    label = "put `#[values(a, b)]` before this argument, or for a fixture `#[values(fixture())]`",
    note = "an enum of your own can instead have `#[derive(pairwise::Domain)]`"
)]
pub trait Domain: Sized {
    /// How many values there are.
    const COUNT: usize;

    /// Tells apart enums of one name.
    #[doc(hidden)]
    const FINGERPRINT: u32;

    /// Makes one of the values. They are numbered from 0, in the order of their definition.
    ///
    /// # Panics
    /// When `index` is not below [`COUNT`](Self::COUNT).
    fn value(index: usize) -> Self;
}

impl Domain for bool {
    const COUNT: usize = 2;
    const FINGERPRINT: u32 = 0;

    fn value(index: usize) -> Self {
        if index < Self::COUNT { index == 1 } else { past_the_end(index, Self::COUNT) }
    }
}

impl<T: Domain> Domain for Option<T> {
    const COUNT: usize = T::COUNT + 1;
    const FINGERPRINT: u32 = T::FINGERPRINT;

    fn value(index: usize) -> Self {
        index.checked_sub(1).map(T::value)
    }
}
