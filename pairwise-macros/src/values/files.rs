//! `#[files("pattern")]` and its companions, as rstest has them.

use pairwise_report::files::FileSearch;
use proc_macro2::Span;
use quote::quote_spanned;
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, PatType};

use super::constant::Constant;
use super::form::Form;
use super::list::{Value, Values, MAX_CASES};
use crate::error::{error, given_twice, Result};
use crate::syntax::{parse, text, types, AttributeExt};

/// The attributes that go with `#[files]`. The first may be repeated, and is the name of a rule too.
pub(crate) const COMPANIONS: [&str; 6] =
    ["exclude", "base_dir", "mode", "dirs", "include_dot_files", "ignore_missing_env_vars"];

/// What an argument's attributes ask for, and what was found.
#[derive(Default)]
pub(crate) struct Files {
    pub(crate) search: FileSearch,
    /// The variables that the patterns use.
    pub(crate) variables: Vec<String>,
    /// `str` or `bytes`, if the argument is the file's content.
    mode: Option<String>,
    ignores_missing: bool,
}

impl Files {
    /// `first` is the argument's first `#[files]`.
    pub(crate) fn find(argument: &PatType, first: &Attribute) -> Result<Files> {
        let attributes = &argument.attrs;
        let ignores_missing = attributes.iter().any(|it| it.name() == "ignore_missing_env_vars");
        let mut files = Files { ignores_missing, ..Files::default() };
        for (index, attribute) in attributes.iter().enumerate() {
            let name = attribute.name();
            let is_single = COMPANIONS[1..].contains(&name.as_str());
            if is_single && attributes[..index].iter().any(|earlier| earlier.name() == name) {
                return Err(given_twice(attribute, &format!("#[{name}]")));
            }
            files.add(attribute)?;
        }
        let search = &mut files.search;
        let package = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
        let base = std::path::Path::new(&package).join(&search.base);
        search.base = base.canonicalize().unwrap_or(base).to_string_lossy().into_owned();
        search.found = search.find().map_err(|problem| error(first, &problem))?;
        let problem = match search.found.len() {
            0 if search.excludes.is_empty() => "no file matches this",
            0 => "no file that `#[exclude]` leaves matches this",
            1..=MAX_CASES => return Ok(files),
            _ => "more files match this than the 10,000 cases that a suite may have",
        };
        let base = if attributes.iter().any(|it| it.name() == "base_dir") {
            "`base_dir`"
        } else {
            "package's folder"
        };
        Err(error(first, &format!("{problem}: change the pattern, which starts in the {base}")))
    }

    fn add(&mut self, attribute: &Attribute) -> Result<()> {
        let string = |usage| match parse::one(attribute.arguments(usage)?) {
            Ok(Expr::Lit(ExprLit { lit: Lit::Str(text), .. })) => Ok(text.value()),
            _ => Err(attribute.misused(usage)),
        };
        match attribute.name().as_str() {
            "files" => {
                let pattern =
                    self.substitute(&string("files(\"tests/data/*.txt\")")?, attribute)?;
                self.search.patterns.push(pattern);
            }
            "exclude" if !cfg!(feature = "files") => {
                let message = "`#[exclude]` on files needs the feature `files`: \
                               add `features = [\"files\"]` to the `pairwise` line in Cargo.toml";
                return Err(error(attribute, message));
            }
            "exclude" => self.search.excludes.push(string("exclude(\"regular expression\")")?),
            "base_dir" => {
                let base =
                    attribute.string().ok_or_else(|| attribute.misused("base_dir = \"tests\""))?;
                self.search.base = self.substitute(&base, attribute)?;
            }
            "mode" => {
                match attribute.meta.require_name_value().map(|it| text(&it.value)).as_deref() {
                    Ok("path") => {}
                    Ok(mode @ ("str" | "bytes")) => self.mode = Some(mode.to_owned()),
                    _ => {
                        return Err(error(
                            attribute,
                            "write `#[mode = path]`, `#[mode = str]` or `#[mode = bytes]`",
                        ))
                    }
                }
            }
            name if COMPANIONS.contains(&name) => {
                attribute.expect_bare()?;
                self.search.folders |= name == "dirs";
                self.search.dot_files |= name == "include_dot_files";
            }
            _ => {}
        }
        Ok(())
    }

    /// Replaces each `$NAME`, `${NAME}` and `${NAME:-default}`.
    fn substitute(&mut self, written: &str, at: &Attribute) -> Result<String> {
        let mut parts = written.split('$');
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let end = part
                .find(|it: char| !it.is_ascii_alphanumeric() && it != '_')
                .unwrap_or(part.len());
            let braced = part.strip_prefix('{').and_then(|rest| rest.split_once('}'));
            let (inside, rest) = braced.unwrap_or(part.split_at(end));
            let (name, default) =
                inside.split_once(":-").map_or((inside, None), |it| (it.0, Some(it.1)));
            if !name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_') {
                expanded = expanded + "$" + part;
                continue;
            }
            self.variables.push(name.to_owned());
            let value =
                std::env::var(name).ok().filter(|value| !value.is_empty() || default.is_none());
            expanded += value.as_deref().or(default).or(self.ignores_missing.then_some("")).ok_or_else(|| {
                error(at, &format!("`{name}` is not set: set it, or give a default with `${{{name}:-folder}}`"))
            })?;
            expanded += rest;
        }
        Ok(expanded)
    }

    /// Rules and causes name a file by its path, and a case by what follows the folder that all share.
    pub(crate) fn values(&self, argument: &PatType, by_ref: bool) -> Values {
        let (found, mut values) = (&self.search.found, Values::default());
        let fixed = self.search.patterns[0].split(['*', '?', '[']).next().unwrap_or_default();
        let mut shared = fixed.trim_start_matches("./").trim_end_matches(|it| it != '/');
        if !found.iter().all(|path| path.starts_with(shared)) {
            shared = "";
        }
        let span = Span::call_site().located_at(argument.colon_token.span);
        for path in found {
            let place = LitStr::new(&self.search.locate(path).to_string_lossy(), span);
            let code = match self.mode.as_deref() {
                Some("str") => quote_spanned!(span=> ::core::include_str!(#place)),
                Some(_) => quote_spanned!(span=> ::core::include_bytes!(#place)),
                None if types::referent(&argument.ty).is_some() && !by_ref => {
                    quote_spanned!(span=> ::core::convert::AsRef::as_ref(#place))
                }
                None => quote_spanned!(span=> ::std::path::PathBuf::from(#place)),
            };
            let expr = parse::one(code).expect("it is an expression");
            let (text, form) = (format!("{path:?}"), Form::Constant(Constant::Text(path.clone())));
            let label = Some(path[shared.len()..].to_owned());
            values.present.push(Value {
                expr,
                text,
                form,
                label,
                weight: 1.0,
                invalid: false,
                is_distinct: true,
            });
        }
        values
    }
}
