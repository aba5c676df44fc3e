//! Turns a function of a few parameters into a condition.

use crate::{Condition, Error, Model};

/// The most times that [`Condition::from_fn`] calls its function.
const MAX_EVALUATIONS: u64 = 1 << 22;

impl Condition {
    /// Whatever `test` says of the values of a few parameters, which it is given in that order.
    ///
    /// `test` is called for each of their combinations, so use this for one comparison, and join
    /// comparisons with [`all`](Self::all) and [`any`](Self::any).
    ///
    /// # Errors
    /// When a parameter is unknown, or there are more than 4 million combinations.
    pub fn from_fn(
        model: &Model,
        parameters: &[usize],
        mut test: impl FnMut(&[usize]) -> bool,
    ) -> Result<Self, Error> {
        let mut sizes = Vec::new();
        let mut evaluations = 1u64;
        for &parameter in parameters {
            model.validate_combination(&[(parameter, 0)])?;
            let size = model.parameters[parameter].len();
            sizes.push(size);
            evaluations = evaluations.saturating_mul(size as u64);
        }
        if evaluations > MAX_EVALUATIONS || parameters.len() > 64 {
            return Err(Error::Malformed(format!(
                "one comparison spans {evaluations} combinations of {} parameters, and the limit \
                 is {MAX_EVALUATIONS} of 64; split it, or list fewer values",
                parameters.len()
            )));
        }
        Ok(Self::tabulate(parameters, &sizes, &mut Vec::new(), &mut test))
    }

    /// A decision tree over the parameters after those `chosen`, in which values that lead to the
    /// same subtree share it.
    fn tabulate(
        parameters: &[usize],
        sizes: &[usize],
        chosen: &mut Vec<usize>,
        test: &mut dyn FnMut(&[usize]) -> bool,
    ) -> Self {
        let depth = chosen.len();
        if depth == parameters.len() {
            return Self::constant(test(chosen));
        }
        let mut branches: Vec<(Vec<usize>, Self)> = Vec::new();
        for value in 0..sizes[depth] {
            chosen.push(value);
            let subtree = Self::tabulate(parameters, sizes, chosen, test);
            chosen.pop();
            // A bounded look back keeps the time linear where no two subtrees are alike.
            match branches.iter_mut().rev().take(64).find(|branch| branch.1 == subtree) {
                Some(branch) => branch.0.push(value),
                None => branches.push((vec![value], subtree)),
            }
        }
        if branches.len() == 1 {
            return branches.remove(0).1;
        }
        let parameter = parameters[depth];
        Self::all(branches.into_iter().map(|(on, then)| Self::one_of(parameter, on).implies(then)))
    }
}
