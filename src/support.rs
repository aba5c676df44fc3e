//! Small conversions and checks that keep generated code thin.

use core::any::type_name;
use core::cell::Cell;
use core::fmt::Debug;
use core::marker::PhantomData;
use core::ops::{Deref, Range, RangeInclusive};
use core::str::FromStr;

/// No type has this, so it gives the error of [`inside_a_function`].
#[diagnostic::on_unimplemented(
    message = "a suite cannot stand inside a function, where no test can be run",
    label = "move this out to the module"
)]
pub trait StandsInAModule {}

/// Stands in for a dispatcher that the suite's module cannot reach.
pub fn inside_a_function<T: StandsInAModule>(_: &T) {}

/// Each type has this for itself alone.
#[diagnostic::on_unimplemented(
    message = "pairwise takes this for the standard `{T}`, but it is `{Self}`",
    label = "give this type a name of its own, or write its path, starting with `self::`"
)]
pub trait IsStandard<T> {}
impl<T> IsStandard<T> for T {}

/// Can be named only if the two are one type.
pub fn require_standard<Written: IsStandard<Standard>, Standard>() {}

/// Evaluated while compiling, on the bytes of a limit such as `u8::MAX` and of the standard one.
pub const fn require_same(written: &[u8], standard: &[u8]) {
    let mut index = 0;
    while index < standard.len() {
        assert!(
            written.len() == standard.len() && written[index] == standard[index],
            "pairwise takes this for the standard limit, but it is another: start its path with `self::`"
        );
        index += 1;
    }
}

/// Stands in for a function that an attribute has removed. The case then fails, as it was not entered.
pub fn removed() {}

/// Says that the body is to run, where no attribute has left an `#[ignore]` or a `#[should_panic]`.
pub fn unmarked(_ignore: &dyn Fn() -> bool, _expect: &dyn Fn(Option<&str>)) -> bool {
    true
}

/// The end of a dispatcher that was asked for types that the rules exclude.
pub fn not_compiled() -> ! {
    unreachable!("the suite's rules exclude this row")
}

/// The one candidate that was evaluated.
pub fn chosen<T, const N: usize>(mut candidates: [Option<T>; N]) -> T {
    for candidate in &mut candidates {
        if let Some(value) = candidate.take() {
            return value;
        }
    }
    not_compiled()
}

// `Text` chooses by type on stable Rust: where its own method does not apply, method lookup goes on
// to the one behind `Deref`.

/// Turns a string literal into a `T`: itself for an alias of `&str`, and otherwise by `FromStr`.
pub struct Text<T>(Parsed<T>);

/// The fallback of [`Text`], for a type whose error can be shown.
pub struct Parsed<T>(ParsedQuietly<T>);

/// The fallback of [`Parsed`].
pub struct ParsedQuietly<T>(PhantomData<fn() -> T>);

impl<T> Text<T> {
    /// The converter to `T`.
    pub const NEW: Self = Text(Parsed(ParsedQuietly(PhantomData)));
}

impl Text<&str> {
    /// Returns `text`.
    pub fn convert(&self, text: &'static str) -> &'static str {
        text
    }
}

impl<T: FromStr<Err: Debug>> Parsed<T> {
    /// Parses `text`, or fails the case with the parser's error.
    #[track_caller]
    pub fn convert(&self, text: &str) -> T {
        match text.parse() {
            Ok(value) => value,
            Err(error) => panic!("the value {text:?} is not a `{}`: {error:?}", type_name::<T>()),
        }
    }
}

impl<T> ParsedQuietly<T> {
    /// Parses `text`, or fails the case.
    #[track_caller]
    pub fn convert(&self, text: &str) -> T
    where
        T: FromStr,
    {
        match text.parse() {
            Ok(value) => value,
            Err(_) => panic!("the value {text:?} is not a `{}`", type_name::<T>()),
        }
    }
}

impl<T> Deref for Text<T> {
    type Target = Parsed<T>;

    fn deref(&self) -> &Parsed<T> {
        &self.0
    }
}

impl<T> Deref for Parsed<T> {
    type Target = ParsedQuietly<T>;

    fn deref(&self) -> &ParsedQuietly<T> {
        &self.0
    }
}

// `OneValue` chooses in the same way, to give a better error than one of mismatched types.

/// The only value in the `#[values]` of a `T`.
pub struct OneValue<T, V>(AnyValue<V>, PhantomData<fn() -> T>);

/// The fallback of [`OneValue`].
pub struct AnyValue<V>(Cell<Option<V>>);

/// What holds several `T`s.
pub trait ListOf<T> {}
impl<T, const N: usize> ListOf<T> for [T; N] {}
impl<T, const N: usize> ListOf<T> for &[T; N] {}
impl<T> ListOf<T> for &[T] {}
impl<T> ListOf<T> for Range<T> {}
impl<T> ListOf<T> for RangeInclusive<T> {}

/// No type has this, so it gives the error of [`OneValue::get`].
#[diagnostic::on_unimplemented(
    message = "`#[values]` takes each value by itself, and this is a list of them",
    label = "write `#[values_from(...)]` to take each of its items"
)]
pub trait IsNoList {}

impl<T, V> OneValue<T, V> {
    /// Wraps the value.
    pub fn new(value: V) -> Self {
        OneValue(AnyValue(Cell::new(Some(value))), PhantomData)
    }
}

impl<T, V: ListOf<T>> OneValue<T, V> {
    /// Does not compile.
    pub fn get(&self) -> T
    where
        V: IsNoList,
    {
        unreachable!()
    }
}

impl<T, V> Deref for OneValue<T, V> {
    type Target = AnyValue<V>;

    fn deref(&self) -> &AnyValue<V> {
        &self.0
    }
}

impl<V> AnyValue<V> {
    /// The value.
    pub fn get(&self) -> V {
        self.0.take().expect("it is taken once")
    }
}
