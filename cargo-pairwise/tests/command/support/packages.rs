//! Packages with features and no dependencies from a registry, which cargo checks in a moment.

use super::Folder;

/// A manifest. `features` has plain features, with spaces between them, and `rest` follows them.
pub(crate) fn manifest(name: &str, features: &str, rest: &str) -> String {
    let features: String =
        features.split_whitespace().map(|name| format!("{name} = []\n")).collect();
    format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[features]\n{features}{rest}\n"
    )
}

/// The package `shop`, with `code` as its library.
pub(crate) fn shop(features: &str, rest: &str, code: &str) -> Folder {
    let manifest = manifest("shop", features, rest) + "[workspace]\n";
    Folder::new().with("Cargo.toml", manifest).with("src/lib.rs", code)
}

/// `item`, compiled when the features that `values` lists are on, or off if they start with `!`.
pub(crate) fn when(values: &str, item: &str) -> String {
    let test = |value: &str| match value.strip_prefix('!') {
        Some(name) => format!("not(feature = {name:?})"),
        None => format!("feature = {value:?}"),
    };
    let tests: Vec<String> = values.split_whitespace().map(test).collect();
    format!("#[cfg(all({}))] {item}\n", tests.join(", "))
}
