//! What a parameter's values are worth, so that a cause can compare them as a rule would.

/// What a rule can do with one parameter's values, besides naming them. Each list has an item for
/// each value that is not absent. Two parameters can be compared if their scales are of the same
/// variant and kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Scale {
    /// Nothing.
    #[default]
    None,
    /// Order them, and do exact arithmetic.
    Integers(Vec<i128>),
    /// Order them. None is NaN.
    Floats(Vec<f64>),
    /// Order them.
    Chars(Vec<char>),
    /// Tell whether they equal those of another parameter, as with strings or one enum's variants.
    Symbols {
        /// The same for all the parameters whose values can be compared with each other.
        kind: usize,
        /// The same for equal values of that kind.
        ids: Vec<usize>,
    },
}
