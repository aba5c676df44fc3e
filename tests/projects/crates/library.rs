//! A strict `no_std` library that knows `pairwise` by another name.

#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unreachable_pub, unused, unused_qualifications, unused_results)]
#![deny(rust_2018_idioms, trivial_casts, clippy::pedantic, clippy::nursery)]

/// Used by a suite in another crate.
#[derive(renamed::Domain, Clone, Copy, Debug, PartialEq, Eq)]
#[pairwise(crate = renamed)]
pub enum Level {
    /// A variant.
    Low,
    /// Two values.
    #[values(1, 2)]
    High(u8),
}

#[renamed::pairwise_test(crate = renamed)]
fn twelve(
    a: bool,
    b: bool,
    c: bool,
    d: bool,
    level: Level,
    optional: Option<Level>,
    #[values(1, 2)] small: u8,
    #[values("1", "2")] parsed: u8,
    #[values(&[1], &[2, 3])] bytes: &[u8],
    #[range(0..3)] ranged: u64,
    #[values(u8::MAX, 1)] _unused: u8,
    #[values(" a".trim(), "b")] text: &str,
) {
    assert!(small + parsed > 1, "{:?}", (a, b, c, d, level, optional, bytes, ranged, text));
}

#[renamed::pairwise_test(crate = renamed)]
#[case(1)]
#[should_panic(expected = "two")]
#[case(2)]
fn generic<#[types(u8, u16)] T: Default + Into<usize>, #[values(1, 2)] const N: usize>(
    #[case] row: usize,
    #[values(|x| x + 1, core::convert::identity)] step: impl Fn(usize) -> usize,
    #[values(T::default())] zero: T,
    #[values(1, 2)] mut base: usize,
    #[values(base + 1)] next: usize,
    #[context] case: renamed::Case,
) -> Result<(), core::fmt::Error> {
    base += next;
    assert!(row != 2, "two: {:?}", (step(N), zero.into(), base, case));
    Ok(())
}

#[renamed::pairwise_test(crate = renamed)]
#[allow(non_snake_case)]
#[expect(deprecated)]
fn Linted(#[values("".trim_left())] _text: &str) {}

#[renamed::pairwise_test(crate = renamed)]
const fn r#match() {}
