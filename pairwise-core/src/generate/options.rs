//! How to plan.

use std::fmt;

/// How to plan. Each choice gives the same guarantee of coverage.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The way that rows are made.
    pub method: Method,
    /// How long [`Method::Auto`] looks for a smaller plan.
    pub effort: Effort,
    /// Another seed gives another plan.
    pub seed: u64,
    /// A longer plan is an error: 1,000,000 by default.
    pub max_rows: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { method: Method::Auto, effort: Effort::Normal, seed: 0, max_rows: 1_000_000 }
    }
}

/// The way that rows are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The smallest plan: a construction or a greedy start, then a search.
    Auto,
    /// Mutually orthogonal Latin squares. Pairs only, without rules or includes.
    LatinSquares,
    /// An orthogonal array. Pairs only, without rules or includes.
    OrthogonalArray,
    /// Weighted in-parameter-order generation. Pairs only.
    Ipo,
    /// One row at a time, as in PICT.
    Greedy,
}

/// How long [`Method::Auto`] looks for a smaller plan. It counts work, never time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// No search.
    Quick,
    /// A search short enough to run on every build.
    Normal,
    /// A search of seconds.
    Thorough,
}

macro_rules! named {
    ($type:ident { $($variant:ident = $name:literal),* }) => {
        impl $type {
            /// Every choice.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// The word that users write.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }

            /// The choice with this [`name`](Self::name).
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

named!(Method {
    Auto = "auto",
    LatinSquares = "latin_squares",
    OrthogonalArray = "orthogonal_array",
    Ipo = "ipo",
    Greedy = "greedy"
});
named!(Effort { Quick = "quick", Normal = "normal", Thorough = "thorough" });

/// How far the work has come. It is reported often, and may start over for another try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// A first plan is being made.
    Building {
        /// The steps done.
        done: usize,
        /// The steps in all.
        total: usize,
    },
    /// The search has a plan and is looking for a smaller one.
    Shrinking {
        /// The size of the plan that it has.
        rows: usize,
    },
}
