//! Types that are their own list of values.

use pairwise_runner::__private::Call;

/// A type that knows its own values, so that an argument of this type needs no list.
///
/// Implement it with [`#[derive(Domain)]`](derive@crate::Domain), never by hand. The cases are chosen
/// while compiling, from what the derive says about the type.
pub trait Domain: Sized {
    /// How many values there are. A type whose fields are parameters has no such count.
    #[doc(hidden)]
    const COUNT: usize =
        panic!("the values of a type whose fields are parameters are not numbered");

    /// Tells apart types of one name.
    #[doc(hidden)]
    const FINGERPRINT: u64;

    /// Makes one of the values. They are numbered from 0, in the order of their definition.
    ///
    /// # Panics
    /// When `index` is not below [`COUNT`](Self::COUNT).
    #[doc(hidden)]
    #[must_use]
    fn value(index: usize) -> Self {
        past_the_end(index, Self::COUNT)
    }

    /// Makes the value that the parameters of a row describe, from the `first` of them on.
    #[doc(hidden)]
    #[must_use]
    fn from_row(call: &Call, first: usize) -> Self {
        Self::value(call.value(first))
    }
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
    const FINGERPRINT: u64 = T::FINGERPRINT.wrapping_add(1);

    fn value(index: usize) -> Self {
        index.checked_sub(1).map(T::value)
    }
}

/// Evaluated while compiling. A macro is found by its name, which a `type` alias or a type without
/// the derive may share with some other type.
pub const fn require_variants<T: Domain>(fingerprint: u64) {
    assert!(
        T::FINGERPRINT == fingerprint,
        "the values came from another type of this name: write the path to the one that is meant, \
         or rename an `Option` of your own"
    );
}

/// A field or an argument, of the type whose derive gave that `FINGERPRINT`.
pub fn from_row<T: Domain, const FINGERPRINT: u64>(call: &Call, first: usize) -> T {
    const { require_variants::<T>(FINGERPRINT) };
    T::from_row(call, first)
}

/// The end of a `Domain::value` that was asked for too high an index.
#[track_caller]
pub fn past_the_end(index: usize, count: usize) -> ! {
    panic!("there is no value {index} in a domain of {count}")
}
