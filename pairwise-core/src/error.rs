//! Why a model has no plan.

use crate::Method;
use std::fmt;

/// Why a model cannot be planned or measured. Rules and includes are named by their index.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// No row of valid values satisfies the rules.
    Unsatisfiable {
        /// Rules that contradict each other, none of them needlessly listed.
        rules: Vec<usize>,
    },
    /// No row can have an include.
    ForbiddenInclude {
        /// The include.
        include: usize,
        /// The rules that forbid it. Empty when it has two invalid values.
        rules: Vec<usize>,
    },
    /// The plan would be longer than [`Options::max_rows`](crate::Options::max_rows), or would
    /// have more than 50 million cells.
    TooManyRows {
        /// The rows that were known to be needed when the work stopped.
        at_least: u128,
        /// The most rows allowed for this model.
        limit: usize,
    },
    /// There are too many combinations to keep track of.
    TooManyCombinations {
        /// How many there are, rules aside, or `u128::MAX` if more.
        combinations: u128,
        /// The rows that they need at least, rules aside.
        rows: u128,
        /// The most allowed.
        limit: u64,
    },
    /// The solver used up its work before it could tell which combinations the rules allow.
    TooHard,
    /// The model is large, and this crate was built without its default feature `large`.
    Large,
    /// The method cannot honour something that the model asks for. [`Method::Auto`] and
    /// [`Method::Greedy`] honour everything.
    Unsupported {
        /// The method that was asked for.
        method: Method,
        /// What it cannot honour, such as `"rules"`.
        feature: &'static str,
    },
    /// An index is out of range, or the model is past a stated limit. The text says which.
    Malformed(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SMALLER: &str = "lower the strength, or list fewer values";
        match self {
            Self::Unsatisfiable { rules } => {
                write!(f, "no row satisfies rules {rules:?}; loosen or remove one of them")
            }
            Self::ForbiddenInclude { include, rules } if rules.is_empty() => {
                write!(f, "include {include} has two invalid values; a row may have only one")
            }
            Self::ForbiddenInclude { include, rules } => {
                write!(f, "include {include} breaks rules {rules:?}; change it or them")
            }
            Self::TooManyRows { at_least, limit } => write!(
                f,
                "the plan needs at least {at_least} rows, and the limit is {limit}; {SMALLER}"
            ),
            Self::TooManyCombinations { combinations, rows, limit } => write!(
                f,
                "there are {}{combinations} combinations, which need at least {rows} rows, and the \
                 limit is {limit} combinations; {SMALLER}",
                if *combinations == u128::MAX { "over " } else { "" }
            ),
            Self::TooHard => f.write_str(
                "the rules are too hard to solve; simplify them, or merge the parameters that they \
                 tie together into one",
            ),
            Self::Large => f.write_str(
                "so many parameters or rules need the planner for large models; turn on the \
                 feature `large` of `pairwise`",
            ),
            Self::Unsupported { method, feature } => {
                write!(f, "the method `{method}` cannot honour {feature}; `auto` and `greedy` can")
            }
            Self::Malformed(problem) => f.write_str(problem),
        }
    }
}

impl std::error::Error for Error {}
