//! The items of a `#[values_from]`. They need not be `Clone` or `Send`, and a clone may share state
//! with its original, so each row evaluates the list anew and takes its own. Only [`Plain`] data is
//! kept and copied.

use std::any::type_name;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::Deref;

use pairwise_core::MAX_VALUES;
use pairwise_report::text::runtime;

use super::call::Call;
use crate::compiled::{Kept, List};

impl Call {
    /// Notes the names of a list's items, and the arguments made from them if it can `keep` those.
    pub fn list<I: IntoIterator<Item: Debug>, T>(
        &self,
        parameter: usize,
        items: I,
        as_argument: fn(I::Item) -> T,
        keep: Option<fn(T) -> Kept>,
    ) {
        let (mut names, mut kept) = (Vec::new(), Vec::new());
        for item in items {
            names.push(format!("{item:?}"));
            if let Some(keep) = keep {
                kept.push(keep(as_argument(item)));
            }
            if names.len() > MAX_VALUES {
                break;
            }
        }
        self.state().lists.push(List { parameter, type_name: type_name::<T>(), names, kept });
    }

    /// Notes the name of an item that an `#[include]` asks for.
    pub fn include(&self, item: &dyn Debug) {
        let name = format!("{item:?}");
        self.state().included.push(name);
    }

    /// The row's item of a list.
    pub fn item<I: IntoIterator<Item: Debug>>(&self, parameter: usize, items: I) -> I::Item {
        let item = items.into_iter().nth(self.value(parameter));
        self.check_item(parameter, item.as_ref().map(|item| item as &dyn Debug));
        item.expect("it was checked")
    }

    fn list_of(&self, parameter: usize) -> Option<&'static List> {
        self.suite().lists().iter().find(|list| list.parameter == parameter)
    }

    fn check_item(&self, parameter: usize, item: Option<&dyn Debug>) {
        let name = self.list_of(parameter).and_then(|list| list.names.get(self.value(parameter)));
        if item.is_none_or(|item| Some(&format!("{item:?}")) != name) {
            self.state().has_other_items = true;
            panic!("{}", runtime::LISTS_DIFFER);
        }
    }
}

/// Data whose copies share nothing, so that no row can change what another gets.
pub trait Plain: Clone + Send + Sync + 'static {}

macro_rules! plain {
    ($($name:ty),*) => { $(impl Plain for $name {})* };
}
plain!(bool, char, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
plain!(String, std::ffi::OsString, std::path::PathBuf, std::time::Duration);
impl<T: Plain> Plain for Vec<T> {}
impl<T: Plain> Plain for Option<T> {}
impl<T: Plain, const N: usize> Plain for [T; N] {}
impl<A: Plain, B: Plain> Plain for (A, B) {}
impl<A: Plain, B: Plain, C: Plain> Plain for (A, B, C) {}

/// Keeps arguments of the type `T` if that is `Plain`. Else method lookup goes on to `NoKeeper`.
pub struct Keeper<T>(NoKeeper<T>);

/// The fallback of [`Keeper`].
pub struct NoKeeper<T>(PhantomData<T>);

impl<T> Keeper<T> {
    /// The one for `T`.
    pub const NEW: Self = Keeper(NoKeeper(PhantomData));
}

impl<T: Plain> Keeper<T> {
    /// What [`Call::list`] takes.
    pub fn keep(&self) -> Option<fn(T) -> Kept> {
        Some(|argument| Box::new(argument))
    }

    /// A copy of the row's argument.
    pub fn copy(&self, call: &Call, parameter: usize) -> Option<T> {
        call.list_of(parameter)?.kept.get(call.value(parameter))?.downcast_ref().cloned()
    }
}

impl<T> Deref for Keeper<T> {
    type Target = NoKeeper<T>;

    fn deref(&self) -> &NoKeeper<T> {
        &self.0
    }
}

impl<T> NoKeeper<T> {
    /// Keeps nothing.
    pub fn keep(&self) -> Option<fn(T) -> Kept> {
        None
    }

    /// Has the row evaluate its list.
    pub fn copy(&self, _: &Call, _parameter: usize) -> Option<T> {
        None
    }
}

/// An item that can be passed as a `T`.
#[diagnostic::on_unimplemented(
    message = "the items of this list are `{Self}`, but the argument is `{T}`",
    label = "give the argument the items' type, or convert them with `.into_iter().map(...)`"
)]
pub trait Item<T> {
    /// The item itself or, from a slice, a copy of it.
    fn into_argument(self) -> T;
}

impl<T> Item<T> for T {
    fn into_argument(self) -> T {
        self
    }
}

impl<T: Clone> Item<T> for &T {
    fn into_argument(self) -> T {
        self.clone()
    }
}

impl Item<String> for &str {
    fn into_argument(self) -> String {
        self.to_owned()
    }
}

impl<'a> Item<&'a str> for &'a String {
    fn into_argument(self) -> &'a str {
        self
    }
}
