//! The options in `#[pairwise_test(...)]`, and the variables that override them.

use pairwise_core::{Effort, Method};
use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::error::{error, suggest, Errors, Result};
use crate::syntax::{is_path, split, stream, text, Grammar, Literal, Token};

pub(crate) const STRENGTH_VARIABLE: &str = "PAIRWISE_STRENGTH";
pub(crate) const SEED_VARIABLE: &str = "PAIRWISE_SEED";
const NAMES: [&str; 8] =
    ["strength", "effort", "method", "seed", "first", "diagnose", "explore", "crate"];
const MAX_STRENGTH: usize = 6;
const EXPLORE_RUNS: usize = 2000;

pub(crate) struct Options {
    /// `usize::MAX` for `all`.
    pub(crate) strength: usize,
    /// What `PAIRWISE_STRENGTH` asks for, when that is more than the suite does.
    pub(crate) raised_strength: Option<usize>,
    pub(crate) effort: Effort,
    pub(crate) method: Method,
    /// Where `method` was chosen.
    pub(crate) method_tokens: Vec<Token>,
    pub(crate) seed: u64,
    pub(crate) first: Option<usize>,
    pub(crate) diagnose: bool,
    pub(crate) explore: Option<usize>,
    pub(crate) crate_path: CratePath,
}

/// How generated code names the `pairwise` crate.
#[derive(Default)]
pub(crate) struct CratePath(Option<TokenStream>);

impl CratePath {
    pub(crate) fn parse(option: &[Token]) -> Result<Self> {
        match option {
            [name, equals, path @ ..] if name.is("crate") && equals.is("=") && is_path(path) => {
                Ok(CratePath(Some(stream(path))))
            }
            _ => Err(error(option, "write this as `crate = path::to::pairwise`, without quotes")),
        }
    }

    pub(crate) fn is_custom(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn tokens(&self) -> TokenStream {
        self.0.clone().unwrap_or_else(|| quote!(::pairwise))
    }
}

impl Options {
    pub(crate) fn parse(tokens: &[Token], errors: &mut Errors) -> Options {
        let mut options = Options {
            strength: 2,
            raised_strength: None,
            effort: Effort::Normal,
            method: Method::Auto,
            method_tokens: Vec::new(),
            seed: 0,
            first: None,
            diagnose: true,
            explore: None,
            crate_path: CratePath::default(),
        };
        let mut seen: Vec<&str> = Vec::new();
        for option in split(tokens, ",", Grammar::Expression) {
            let Some(name) = option.first() else {
                errors.push(error(tokens, "remove the extra comma"));
                continue;
            };
            if seen.contains(&name.text.as_str()) {
                errors.push(error(option, &format!("`{}` is given twice: keep one", name.text)));
            }
            seen.push(&name.text);
            errors.keep(options.set(option));
        }
        errors.keep(options.read_variables());
        options
    }

    fn set(&mut self, option: &[Token]) -> Result<()> {
        let name = option[0].text.as_str();
        let value = match &option[1..] {
            [equals, value @ ..] if equals.is("=") => value,
            _ => &[],
        };
        let at = if value.is_empty() { option } else { value };
        let wrong = |usage: &str| error(at, &format!("`{name}` takes {usage}"));
        let written = text(value);
        let unknown = |known: &[&str]| match value {
            [] => wrong(&format!("a name, as in `{name} = {}`", known[0])),
            _ => error(at, &format!("unknown {name} `{written}`: {}", suggest(&written, known))),
        };
        match name {
            "strength" => {
                self.strength = strength(&written)
                    .ok_or_else(|| wrong("1 to 6, or `all`, as in `strength = 3`"))?;
            }
            "effort" => {
                self.effort = Effort::from_name(&written)
                    .ok_or_else(|| unknown(&Effort::ALL.map(|effort| effort.name())))?;
            }
            "method" => {
                self.method = Method::from_name(&written)
                    .ok_or_else(|| unknown(&Method::ALL.map(|method| method.name())))?;
                self.method_tokens = option.to_vec();
            }
            "seed" => {
                self.seed = integer(value)
                    .and_then(seed)
                    .ok_or_else(|| wrong("a 64-bit integer, as in `seed = 7`"))?;
            }
            "first" => {
                let usage = "a number of cases from 1 up, as in `first = 10`";
                self.first = Some(count(value).ok_or_else(|| wrong(usage))?);
            }
            "diagnose" => match Literal::parse(value) {
                Some(Literal::Bool(diagnose)) => self.diagnose = diagnose,
                _ => return Err(wrong("`true` or `false`, as in `diagnose = false`")),
            },
            "explore" if !cfg!(feature = "explore") => {
                let message =
                    &format!("`explore` needs the feature of that name: {}", crate::ADD_EXPLORE);
                return Err(error(option, message));
            }
            "explore" if option.len() == 1 => self.explore = Some(EXPLORE_RUNS),
            "explore" => {
                let usage = "a number of runs from 1 up, as in `explore = 500`";
                self.explore = Some(count(value).ok_or_else(|| wrong(usage))?);
            }
            "crate" => self.crate_path = CratePath::parse(option)?,
            _ if name == "case" || option.get(1).is_some_and(|next| next.is("=>")) => {
                let message = "values are not listed here: put `#[values(...)]` on the argument, \
                               or `#[case(...)]` on the function";
                return Err(error(option, message));
            }
            _ => {
                let message = format!("unknown option `{name}`: {}", suggest(name, &NAMES));
                return Err(error(&option[..1], &message));
            }
        }
        Ok(())
    }

    fn read_variables(&mut self) -> Result<()> {
        let wrong = |name: &str, value: &str, usage: &str| {
            syn::Error::new(Span::call_site(), format!("{name} is `{value}`: set it to {usage}"))
        };
        if let Some(value) = variable(STRENGTH_VARIABLE) {
            let raised = strength(&value.to_lowercase())
                .ok_or_else(|| wrong(STRENGTH_VARIABLE, &value, "1 to 6, or `all`"))?;
            self.raised_strength = (raised > self.strength).then_some(raised);
        }
        if let Some(value) = variable(SEED_VARIABLE) {
            let parsed = value.parse().ok().and_then(seed);
            self.seed = parsed.ok_or_else(|| wrong(SEED_VARIABLE, &value, "a 64-bit integer"))?;
        }
        Ok(())
    }
}

/// CI systems often define a variable as empty to mean that it is not set.
fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

/// Reads `1` to `6`, or `all`.
pub(crate) fn strength(written: &str) -> Option<usize> {
    match written {
        "all" => Some(usize::MAX),
        _ => written.parse().ok().filter(|strength| (1..=MAX_STRENGTH).contains(strength)),
    }
}

fn seed(number: i128) -> Option<u64> {
    (i128::from(i64::MIN) <= number && number <= i128::from(u64::MAX)).then_some(number as u64)
}

fn integer(tokens: &[Token]) -> Option<i128> {
    match Literal::parse(tokens)? {
        Literal::Integer(number) => Some(number),
        _ => None,
    }
}

fn count(tokens: &[Token]) -> Option<usize> {
    usize::try_from(integer(tokens)?).ok().filter(|&count| count > 0)
}
