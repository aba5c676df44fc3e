//! A strict `no_std` library that knows `pairwise` by another name.

#![no_std]
#![forbid(unsafe_code, dead_code, deprecated, non_local_definitions, non_ascii_idents)]
#![forbid(non_snake_case, non_upper_case_globals, unreachable_code, unreachable_patterns)]
#![forbid(unused_imports, unused_macros, unused_mut, unused_variables, unused_parens)]
#![forbid(unfulfilled_lint_expectations, clippy::pedantic, clippy::allow_attributes)]
#![deny(warnings, missing_docs, unreachable_pub, unused, unused_qualifications, unused_results)]
#![deny(rust_2018_idioms, trivial_casts, clippy::nursery, clippy::pub_use)]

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
    if base > 0 { Ok(()) } else { Err(core::fmt::Error) }
}

#[renamed::pairwise_test(crate = renamed)]
#[expect(trivial_casts)]
#[exclude(matches!(level, Level::High(_)) && text == "größe")]
fn linted(
    #[values(&1_u8 as &u8)] _cast: &u8,
    #[values(Level::Low, Level::High(1))] level: Level,
    #[values("größe", "размер")] text: &str,
    #[values((1, 2))] (width, height): (u8, u8),
    #[values(width * height)] area: u8,
) {
    assert!(area == 2 && (level == Level::Low || text != "größe"));
}

/// Has a variant that its own crate never names.
#[derive(renamed::Domain, Clone, Copy, Debug)]
#[pairwise(crate = renamed)]
pub enum Aging {
    /// In use.
    New,
    /// On its way out.
    #[deprecated]
    Old,
}

#[renamed::pairwise_test(crate = renamed)]
#[test]
fn under_another_attribute(aging: Aging, #[values(u8::MAX, 1)] number: u8) {
    assert_ne!(number, 0, "{aging:?}");
}

const SECRET: u8 = 7;

/// Used by a suite in another crate, which sees neither its fields nor their types.
#[derive(renamed::Domain, Clone, Copy, Debug)]
#[pairwise(crate = renamed)]
#[exclude(size == 1 && matches!(mode, Some(Mode::Slow { .. })))]
pub struct Settings {
    #[values(1, SECRET)]
    size: u8,
    mode: Option<Mode>,
    flags: [bool; 2],
    pair: (Level, Unit),
}

#[derive(renamed::Domain, Clone, Copy, Debug)]
#[pairwise(crate = renamed)]
struct Unit;

#[derive(renamed::Domain, Clone, Copy, Debug)]
#[pairwise(crate = renamed)]
enum Mode {
    Fast(bool),
    Slow {
        #[values(1, 1 << 4)]
        steps: usize,
    },
}

impl Settings {
    /// Whether it obeys the rule on its type.
    #[must_use]
    pub const fn is_allowed(self) -> bool {
        let _ = (self.flags, self.pair);
        match self.mode {
            Some(Mode::Slow { steps }) => steps > 0 && self.size == SECRET,
            Some(Mode::Fast(_flag)) => true,
            None => self.size > 0,
        }
    }
}

#[renamed::pairwise_test(crate = renamed)]
fn structured(settings: Option<Settings>, [a, b]: [bool; 2]) {
    assert!(settings.is_none_or(Settings::is_allowed), "{}", a && b);
}

#[renamed::pairwise_test(crate = renamed)]
const fn r#match() {}

#[cfg(test)]
const SIZES: [u8; 2] = [1, 2];

#[renamed::pairwise_test(crate = renamed)]
#[exclude(size > 1 && text.is_empty() || width * size == 4)]
#[include(size = 1)]
fn at_run_time(
    #[values_from(SIZES)] size: u8,
    #[values_from(["", "a"])] text: &str,
    #[values_from([(1, 2), (2, 1)])] (width, height): (u8, u8),
    #[values(SIZES)] sizes: [u8; 2],
    #[files("Cargo.toml")]
    #[mode = str]
    manifest: &str,
) {
    assert!(sizes.contains(&size) && width != height && manifest.len() > text.len());
}
