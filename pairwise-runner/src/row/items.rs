//! The items of a `#[values_from]`. They need not be `Clone` or `Send`, so each row evaluates the
//! list anew and takes its own. Only their names are kept.

use std::any::type_name;
use std::fmt::Debug;

use pairwise_core::MAX_VALUES;
use pairwise_report::text::runtime;

use super::call::Call;
use crate::compiled::List;

impl Call {
    /// Notes the names of a list's items. `_as_argument` only gives the items their type.
    pub fn list<I: IntoIterator<Item: Debug>, T>(
        &self,
        parameter: usize,
        items: I,
        _as_argument: fn(I::Item) -> T,
    ) {
        let mut names = Vec::new();
        for item in items {
            names.push(format!("{item:?}"));
            if names.len() > MAX_VALUES {
                break;
            }
        }
        self.state().lists.push(List { parameter, type_name: type_name::<T>(), names });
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

    fn check_item(&self, parameter: usize, item: Option<&dyn Debug>) {
        let list = self.suite().lists().iter().find(|list| list.parameter == parameter);
        let name = list.and_then(|list| list.names.get(self.value(parameter)));
        if item.is_none_or(|item| Some(&format!("{item:?}")) != name) {
            self.state().has_other_items = true;
            panic!("{}", runtime::LISTS_DIFFER);
        }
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
