//! Compile errors: placing them, collecting them, and suggesting the nearest spelling.

use pairwise_core::collect::IteratorExt;
use quote::ToTokens;

pub(crate) type Result<T> = std::result::Result<T, syn::Error>;

/// An error that underlines `tokens`.
pub(crate) fn error(tokens: &dyn ToTokens, message: &str) -> syn::Error {
    syn::Error::new_spanned(tokens, message)
}

pub(crate) fn given_twice(tokens: &dyn ToTokens, what: &str) -> syn::Error {
    error(tokens, &format!("`{what}` is given twice: keep one"))
}

/// Why a rule's condition cannot be read.
pub(crate) enum RuleError {
    Mistake(syn::Error),
    /// The macro cannot work it out, though it may be good Rust.
    Unknown(syn::Error),
}

pub(crate) type RuleResult<T> = std::result::Result<T, RuleError>;

pub(crate) fn mistake(tokens: &dyn ToTokens, message: &str) -> RuleError {
    RuleError::Mistake(error(tokens, message))
}

pub(crate) fn unknown(tokens: &dyn ToTokens, message: &str) -> RuleError {
    RuleError::Unknown(error(tokens, message))
}

impl From<syn::Error> for RuleError {
    fn from(error: syn::Error) -> Self {
        RuleError::Mistake(error)
    }
}

impl From<RuleError> for syn::Error {
    fn from((RuleError::Mistake(error) | RuleError::Unknown(error)): RuleError) -> Self {
        error
    }
}

/// Independent mistakes, so that one build shows them all.
#[derive(Default)]
pub(crate) struct Errors(Option<syn::Error>);

impl Errors {
    pub(crate) fn push(&mut self, error: syn::Error) {
        match &mut self.0 {
            Some(first) => first.combine(error),
            None => self.0 = Some(error),
        }
    }

    pub(crate) fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => return Some(value),
            Err(error) => self.push(error),
        }
        None
    }

    /// Fails with everything collected so far.
    pub(crate) fn check(&mut self) -> Result<()> {
        self.0.take().map_or(Ok(()), Err)
    }
}

/// The remedy for a name that is not among `known`: the nearest one, or else the choice.
pub(crate) fn suggest(written: &str, known: &[&str]) -> String {
    const LISTED: usize = 12;
    let mut nearest = None;
    let mut limit = written.len().div_ceil(3) + 1;
    for candidate in known {
        let distance = edit_distance(&written.to_lowercase(), &candidate.to_lowercase());
        if distance < limit && distance < written.len() {
            (nearest, limit) = (Some(candidate), distance);
        }
    }
    match nearest {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there is none to choose from".to_owned(),
        None if known.len() > LISTED => {
            format!("use one of `{}`, ...", known[..LISTED].join("`, `"))
        }
        None => format!("use one of `{}`", known.join("`, `")),
    }
}

fn edit_distance(a: &str, b: &str) -> usize {
    let mut row = (0..b.len() + 1).collect_vec();
    for left in a.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (j, right) in b.bytes().enumerate() {
            let replaced = diagonal + usize::from(left != right);
            diagonal = row[j + 1];
            row[j + 1] = replaced.min(diagonal + 1).min(row[j] + 1);
        }
    }
    row[b.len()]
}
