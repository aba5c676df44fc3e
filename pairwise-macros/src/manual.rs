//! A page of the manual, as rustdoc needs it.
//!
//! Pages link to each other by file name, which is what GitHub follows. In rustdoc each is a module.

use std::path::Path;
use std::{env, fs};

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Error, LitStr, Result};

/// The page as a string literal. Its path starts in the folder of the package.
pub(crate) fn page(input: TokenStream) -> Result<TokenStream> {
    let path: LitStr = syn::parse2(input)?;
    let package = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let text = fs::read_to_string(Path::new(&package).join(path.value()))
        .map_err(|error| Error::new(path.span(), format!("cannot read this page: {error}")))?;
    Ok(for_rustdoc(&text).into_token_stream())
}

fn for_rustdoc(page: &str) -> String {
    // rustdoc copies no picture into its output.
    let lines: Vec<_> = page.lines().filter(|line| !line.starts_with("![")).collect();
    let text = lines.join("\n");
    let parts: Vec<_> = text.split("](").map(with_module_as_target).collect();
    parts.join("](")
}

/// `text` starts with the target of a link.
fn with_module_as_target(text: &str) -> String {
    match text.split_once(".md") {
        Some((name, rest)) if name.bytes().all(|byte| byte.is_ascii_lowercase()) => {
            format!("crate::manual::{name}{rest}")
        }
        _ => text.to_owned(),
    }
}

#[test]
fn only_links_to_pages_change() {
    let kept = "[a](#here), [b](https://example.com/b.md) and `docs/c.md`";
    assert_eq!(
        for_rustdoc(&format!("{kept}\n![a picture](report.png)\n[d](rules.md), [e](lock.md#why)")),
        format!("{kept}\n[d](crate::manual::rules), [e](crate::manual::lock#why)")
    );
}
