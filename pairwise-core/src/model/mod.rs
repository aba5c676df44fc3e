//! What to cover: parameters, rules, strengths and included rows.

pub(crate) mod condition;
mod from_fn;
pub(crate) mod scale;

use crate::collect::{IteratorExt, VecExt};
use crate::limits::{MAX_NESTING, MAX_PARAMETERS, MAX_VALUES};
use crate::sorting::distinct;
use crate::{Condition, Error};

/// In a partial row, a cell that has no value yet. It is so large that any table index computed
/// from it falls outside its table, which spares the inner loops a test.
pub(crate) const FREE: usize = 1 << 28;

/// One value index for each parameter.
pub type Row = Vec<usize>;

/// Values of some of the parameters, as `(parameter, value)` in parameter order.
pub type Combination = Vec<(usize, usize)>;

/// Whether `row` has at least one of the `values`.
pub fn has_any_value(row: &[usize], values: &[(usize, usize)]) -> bool {
    values.iter().any(|&(parameter, value)| row[parameter] == value)
}

/// Whether `row` has all the values of `combination`.
pub fn has_values(row: &[usize], combination: &[(usize, usize)]) -> bool {
    let mut cell = 0;
    while cell < combination.len() && row[combination[cell].0] == combination[cell].1 {
        cell += 1;
    }
    cell == combination.len()
}

/// What a model knows of one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    /// How much the value matters: positive, and 1 by default. A combination weighs the product of
    /// its values' weights. Weights order the rows and fill spare cells, and never cost coverage.
    pub weight: f64,
    /// A row has at most one invalid value, and covers only the combinations that contain it.
    pub invalid: bool,
    /// It stands for no value, in the rows that lack the parameter, which a rule must say. It is
    /// the parameter's last value, and no combination with it counts.
    pub absent: bool,
}

impl Default for Value {
    fn default() -> Self {
        Self { weight: 1.0, invalid: false, absent: false }
    }
}

/// Parameters that are covered at a strength of their own.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The members.
    pub parameters: Vec<usize>,
    /// Every combination of this many members is covered. It is lowered to their number.
    pub strength: usize,
}

/// Parameters and their values, the rules that rows obey, and what a plan must cover.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Each parameter's values.
    pub parameters: Vec<Vec<Value>>,
    /// Every row satisfies each of these.
    pub rules: Vec<Condition>,
    /// Every combination of this many values is covered: 2 by default. It is lowered to the number
    /// of parameters, so `usize::MAX` asks for the full product. With 0, only the groups count.
    pub strength: usize,
    /// Parameters that are also covered at another strength.
    pub groups: Vec<Group>,
    /// Whole or partial rows, which become the plan's first rows, in order. One that another
    /// contains gets no row of its own.
    pub includes: Vec<Combination>,
}

impl Model {
    /// Parameters with these numbers of values, at strength 2 and without rules.
    pub fn new(sizes: impl IntoIterator<Item = usize>) -> Self {
        let parameters = sizes.into_iter().map_to_vec(|size| vec![Value::default(); size]);
        Self { parameters, rules: vec![], strength: 2, groups: vec![], includes: vec![] }
    }

    /// The number of values of each parameter.
    pub fn sizes(&self) -> Vec<usize> {
        self.parameters.iter().map_to_vec(Vec::len)
    }

    /// The number of rows in the full product, rules aside, or `u128::MAX` if there are more.
    pub fn product(&self) -> u128 {
        self.parameters.iter().fold(1, |rows, values| rows.saturating_mul(values.len() as u128))
    }

    /// The number of a parameter's values that are not [absent](Value::absent).
    pub fn present(&self, parameter: usize) -> usize {
        let values = &self.parameters[parameter];
        values.len() - usize::from(values.last().is_some_and(|last| last.absent))
    }

    /// Whether no value of `combination` is [absent](Value::absent).
    pub fn exists(&self, combination: &[(usize, usize)]) -> bool {
        !combination.iter().any(|&(p, v)| self.parameters[p][v].absent)
    }

    /// Whether some rows lack the parameter.
    pub(crate) fn is_optional(&self, parameter: usize) -> bool {
        self.parameters[parameter].iter().any(|value| value.absent)
    }

    pub(crate) fn has_optional(&self) -> bool {
        (0..self.parameters.len()).any(|parameter| self.is_optional(parameter))
    }

    pub(crate) fn is_weighted(&self) -> bool {
        self.parameters.iter().any(|values| values.iter().any(|value| value.weight != 1.0))
    }

    pub(crate) fn weight_of(&self, combination: &[(usize, usize)]) -> f64 {
        combination.iter().fold(1.0, |weight, &(p, v)| match self.parameters[p][v] {
            Value { absent: true, .. } => 0.0,
            value => weight * value.weight,
        })
    }

    /// The first parameter that has an invalid value in `row`.
    pub fn invalid_parameter(&self, row: &[usize]) -> Option<usize> {
        (0..row.len()).find(|&p| row[p] != FREE && self.parameters[p][row[p]].invalid)
    }

    /// Every invalid value, as `(parameter, value)`.
    pub(crate) fn invalid_values(&self) -> Combination {
        let mut cells = Vec::new();
        for (p, values) in self.parameters.iter().enumerate() {
            cells.push_all((0..values.len()).filter(|&v| values[v].invalid).map(|v| (p, v)));
        }
        cells
    }

    /// This model with rules that keep each of the `values` out of every row.
    pub(crate) fn without(&self, values: &[(usize, usize)]) -> Self {
        let mut model = self.clone();
        model.rules.push_all(values.iter().map(|&(p, value)| !Condition::is(p, value)));
        model
    }

    /// Whether `row` has a value for each parameter, rules aside.
    pub fn has_row(&self, row: &[usize]) -> bool {
        row.len() == self.parameters.len()
            && row.iter().zip(&self.parameters).all(|(&value, values)| value < values.len())
    }

    /// Whether a pass of `row` speaks for `combination`. A row with an invalid value takes the
    /// error path, so it speaks only for the combinations that have that value.
    pub fn covers(&self, row: &[usize], combination: &[(usize, usize)]) -> bool {
        has_values(row, combination)
            && self.exists(combination)
            && self.invalid_parameter(row).is_none_or(|p| combination.contains(&(p, row[p])))
    }

    /// Visits the pairs that `row` [covers](Self::covers), in the order of the parameters. A
    /// parameter with one value has no choice, so it is in no pair.
    pub fn for_each_pair(&self, row: &[usize], visit: &mut dyn FnMut([(usize, usize); 2])) {
        let invalid = self.invalid_parameter(row);
        let mut varying = (0..row.len()).collect_vec();
        varying.keep_where(|&parameter| self.present(parameter) > row[parameter].max(1));
        for (position, &first) in varying.iter().enumerate() {
            for &second in &varying[position + 1..] {
                if invalid.is_none_or(|p| p == first || p == second) {
                    visit([(first, row[first]), (second, row[second])]);
                }
            }
        }
    }

    /// `combination` as a row whose other cells are free.
    pub(crate) fn partial_row(&self, combination: &[(usize, usize)]) -> Row {
        let mut row = vec![FREE; self.parameters.len()];
        for &(parameter, value) in combination {
            row[parameter] = value;
        }
        row
    }

    /// The base strength and the groups alike, each with distinct members in order and a strength
    /// that they can have.
    pub(crate) fn demands(&self) -> Vec<Group> {
        let all =
            Group { parameters: (0..self.parameters.len()).collect_vec(), strength: self.strength };
        let mut demands = Vec::new();
        for Group { parameters, strength } in [&all].into_iter().chain(&self.groups) {
            let parameters = distinct(parameters.clone());
            let strength = parameters.len().min(*strength);
            if strength > 0 {
                demands.push(Group { parameters, strength });
            }
        }
        demands
    }

    /// Checks the indices and limits that the rest of the crate relies on.
    ///
    /// # Errors
    /// When an index is out of range, or the model is past a limit.
    pub fn validate(&self) -> Result<(), Error> {
        let count = self.parameters.len();
        let malformed = |problem: String| Err(Error::Malformed(problem));
        if count > MAX_PARAMETERS {
            return malformed(format!(
                "{count} parameters are more than the limit of {MAX_PARAMETERS}"
            ));
        }
        for (p, values) in self.parameters.iter().enumerate() {
            if values.len() > MAX_VALUES {
                return malformed(format!(
                    "parameter {p} has more than the limit of {MAX_VALUES} values"
                ));
            }
            if values.iter().all(|value| value.invalid) {
                return malformed(format!("parameter {p} has no valid value; give it one"));
            }
            if !values.iter().all(|value| value.weight > 0.0 && value.weight.is_finite()) {
                return malformed(format!(
                    "parameter {p} has a weight that is not a positive number"
                ));
            }
        }
        for (index, rule) in self.rules.iter().enumerate() {
            if !rule.fits(count, MAX_NESTING) {
                return malformed(format!(
                    "rule {index} names an unknown parameter or has more than {MAX_NESTING} levels"
                ));
            }
        }
        if self.groups.iter().any(|group| group.parameters.iter().any(|&p| p >= count)) {
            return malformed("a group names an unknown parameter".into());
        }
        self.includes.iter().try_for_each(|include| self.validate_combination(include))
    }

    pub(crate) fn validate_combination(&self, cells: &[(usize, usize)]) -> Result<(), Error> {
        match cells.iter().find(|&&(p, v)| self.parameters.get(p).is_none_or(|all| v >= all.len()))
        {
            Some((p, v)) => Err(Error::Malformed(format!("parameter {p} has no value {v}"))),
            None => Ok(()),
        }
    }
}
