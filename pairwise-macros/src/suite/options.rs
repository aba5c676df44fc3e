//! The options in `#[pairwise_test(...)]`, and the variables that override them.

use pairwise_core::{Effort, Method};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, ToTokens};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Expr, Path, Token};

use crate::error::{error, given_twice, suggest, Errors, Result};
use crate::syntax::{parse, text};
use crate::values::{Constant, Context, MAX_CASES};

pub(crate) const STRENGTH_VARIABLE: &str = "PAIRWISE_STRENGTH";
pub(crate) const SEED_VARIABLE: &str = "PAIRWISE_SEED";
const NAMES: [&str; 9] =
    ["strength", "effort", "method", "seed", "first", "diagnose", "explore", "runtime", "crate"];
const MAX_STRENGTH: usize = 6;
const EXPLORE_RUNS: usize = 2000;

pub(crate) struct Options {
    /// `usize::MAX` for `all`.
    pub(crate) strength: usize,
    /// What `PAIRWISE_STRENGTH` asks for, if that is more.
    pub(crate) raised_strength: Option<usize>,
    /// What `PAIRWISE_SEED` asks for.
    pub(crate) other_seed: Option<u64>,
    pub(crate) planning: pairwise_core::Options,
    /// Where the method was chosen.
    pub(crate) method_tokens: TokenStream,
    pub(crate) first: Option<usize>,
    pub(crate) diagnose: bool,
    pub(crate) explore: Option<usize>,
    pub(crate) runtime: bool,
    /// The path to the `pairwise` crate, if the suite gives one.
    pub(crate) custom_crate: Option<TokenStream>,
}

impl Options {
    pub(crate) fn parse(tokens: TokenStream, errors: &mut Errors) -> Options {
        let mut options = Options {
            strength: 2,
            raised_strength: None,
            other_seed: None,
            planning: pairwise_core::Options { max_rows: MAX_CASES, ..Default::default() },
            method_tokens: TokenStream::new(),
            first: None,
            diagnose: true,
            explore: None,
            runtime: false,
            custom_crate: None,
        };
        let mut seen = Vec::new();
        let read = parse::list(tokens, &mut |input| {
            let name = input.call(Ident::parse_any)?;
            let rest = parse::until(input, |_| false)?;
            if seen.contains(&name) {
                errors.push(given_twice(&quote!(#name #rest), &name.to_string()));
            }
            errors.keep(options.set(&name, rest));
            seen.push(name);
            Ok(())
        });
        errors.keep(read);
        errors.keep(options.read_variables());
        options
    }

    pub(crate) fn crate_path(&self) -> TokenStream {
        self.custom_crate.clone().unwrap_or_else(|| quote!(::pairwise))
    }

    fn set(&mut self, name: &Ident, rest: TokenStream) -> Result<()> {
        let option = quote!(#name #rest);
        let mut assigned =
            |input: ParseStream<'_>| input.parse::<Token![=]>().and(input.parse::<Expr>());
        let value = parse::with(rest.clone(), &mut assigned).ok();
        let at: &dyn ToTokens = if value.is_some() { &value } else { &option };
        let (written, worth) =
            (text(&value), value.as_ref().and_then(|it| Context::default().evaluate(it)));
        let integer =
            if let Some(Constant::Integer(number, _)) = worth { Some(number) } else { None };
        let count = integer.and_then(|number| usize::try_from(number).ok()).filter(|&it| it > 0);
        let wrong = |usage: &str| error(at, &format!("`{name}` takes {usage}"));
        let unknown = |known: &[&str]| match value {
            None => wrong(&format!("a name, as in `{name} = {}`", known[0])),
            _ => error(at, &format!("unknown {name} `{written}`: {}", suggest(&written, known))),
        };
        match name.to_string().as_str() {
            "strength" => {
                let usage = "1 to 6, or `all`, as in `strength = 3`";
                self.strength = strength(&written).ok_or_else(|| wrong(usage))?;
            }
            "effort" => {
                let known = Effort::ALL.map(Effort::name);
                self.planning.effort =
                    Effort::from_name(&written).ok_or_else(|| unknown(&known))?;
            }
            "method" => {
                let known = Method::ALL.map(Method::name);
                self.planning.method =
                    Method::from_name(&written).ok_or_else(|| unknown(&known))?;
                self.method_tokens = option.clone();
            }
            "seed" => {
                let usage = "a 64-bit integer, as in `seed = 7`";
                self.planning.seed = integer.and_then(seed).ok_or_else(|| wrong(usage))?;
            }
            "first" => {
                let usage = "a number of cases from 1 up, as in `first = 10`";
                self.first = Some(count.ok_or_else(|| wrong(usage))?);
            }
            "diagnose" => {
                let usage = "`true` or `false`, as in `diagnose = false`";
                self.diagnose = written.parse().map_err(|_| wrong(usage))?;
            }
            "explore" if rest.is_empty() => self.explore = Some(EXPLORE_RUNS),
            "explore" => {
                let usage = "a number of runs from 1 up, as in `explore = 500`";
                self.explore = Some(count.ok_or_else(|| wrong(usage))?);
            }
            "runtime" if rest.is_empty() => self.runtime = true,
            "runtime" => return Err(wrong("no value: write it alone")),
            "crate" => self.custom_crate = Some(crate_option(&option)?),
            other if other == "case" || text(&rest).starts_with("=>") => {
                let message = "values are not listed here: put `#[values(...)]` on the argument, \
                               or `#[case(...)]` on the function";
                return Err(error(&option, message));
            }
            other => {
                let message = format!("unknown option `{name}`: {}", suggest(other, &NAMES));
                return Err(error(name, &message));
            }
        }
        Ok(())
    }

    fn read_variables(&mut self) -> Result<()> {
        let wrong = |name: &str, value: &str, usage: &str| {
            syn::Error::new(Span::call_site(), format!("{name} is `{value}`: set it to {usage}"))
        };
        if let Some(value) = variable(STRENGTH_VARIABLE) {
            let asked = strength(&value.to_lowercase())
                .ok_or_else(|| wrong(STRENGTH_VARIABLE, &value, "1 to 6, or `all`"))?;
            self.raised_strength = (asked > self.strength).then_some(asked);
        }
        if let Some(value) = variable(SEED_VARIABLE) {
            let asked = value.parse().ok().and_then(seed);
            self.other_seed =
                Some(asked.ok_or_else(|| wrong(SEED_VARIABLE, &value, "a 64-bit integer"))?);
        }
        Ok(())
    }
}

/// The path in `crate = path`.
pub(crate) fn crate_option(option: &TokenStream) -> Result<TokenStream> {
    let mut path = |input: ParseStream<'_>| {
        input.parse::<Token![crate]>().and(input.parse::<Token![=]>())?;
        input.parse::<Path>().map(Path::into_token_stream)
    };
    parse::with(option.clone(), &mut path)
        .map_err(|_| error(option, "write this as `crate = path::to::pairwise`, without quotes"))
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
