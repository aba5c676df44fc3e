//! A cause as a statement about rows.

use super::relation::{Relation, numbers_of};
use crate::collect::{IteratorExt, VecExt};
use crate::sorting::distinct;
use crate::{Combination, Condition, Model, Scale};

/// The smallest part of a [`Formula`].
#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    /// The parameter has one of these values, which are in rising order. None is absent.
    In(usize, Vec<usize>),
    /// The relation is true. [`Clause::related`] adds the numbers that the values stand for.
    Related(Relation, Vec<Vec<i128>>),
}

impl Clause {
    /// The clause that says `relation`, if a rule could say it of parameters with these scales.
    pub fn related(relation: Relation, scales: &[Scale]) -> Option<Self> {
        if !relation.is_allowed(scales) {
            return None;
        }
        let mut numbers = vec![Vec::new(); scales.len()];
        for parameter in relation.parameters() {
            numbers[parameter] = numbers_of(&scales[parameter]);
        }
        Some(Self::Related(relation, numbers))
    }

    /// The parameters that it names.
    pub fn parameters(&self) -> Vec<usize> {
        match self {
            Self::In(parameter, _) => vec![*parameter],
            Self::Related(relation, _) => relation.parameters(),
        }
    }

    pub(super) fn is_true(&self, row: &[usize]) -> bool {
        match self {
            Self::In(parameter, values) => values.binary_search(&row[*parameter]).is_ok(),
            Self::Related(relation, numbers) => relation.is_true(numbers, row),
        }
    }

    fn condition(&self) -> Condition {
        match self {
            Self::In(parameter, values) => Condition::one_of(*parameter, values.clone()),
            Self::Related(relation, numbers) => {
                relation.rule(numbers, &relation.parameters(), &mut vec![0; numbers.len()])
            }
        }
    }
}

fn all_true(clauses: &[Clause], row: &[usize]) -> bool {
    clauses.iter().all(|clause| clause.is_true(row))
}

fn conjunction(clauses: &[Clause]) -> Condition {
    Condition::all(clauses.iter().map_to_vec(Clause::condition))
}

/// The rows that a cause stands for. The default is every row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formula {
    /// Each of these is true.
    pub all: Vec<Clause>,
    /// In none of these exceptions is every clause true.
    pub unless: Vec<Vec<Clause>>,
    /// In one of these branches every clause is true, if there are any. Only a cause with no short
    /// form has them.
    pub either: Vec<Vec<Clause>>,
    /// How many combinations of the branches' parameters it has, and how many the rules allow, if
    /// they have been counted.
    pub share: Option<(usize, usize)>,
}

impl Formula {
    /// The rows that have each `(parameter, value)`.
    pub fn of_values(values: &[(usize, usize)]) -> Self {
        Self::default().and_values(values)
    }

    pub(super) fn of_clauses(all: Vec<Clause>) -> Self {
        Self { all, ..Self::default() }
    }

    /// Those of its rows that also have each `(parameter, value)`.
    #[must_use]
    pub fn and_values(mut self, values: &[(usize, usize)]) -> Self {
        for &(parameter, value) in values {
            self.narrow(parameter, &[value]);
        }
        self
    }

    /// Keeps the rows in which the parameter has one of `values`.
    pub(super) fn narrow(&mut self, parameter: usize, values: &[usize]) {
        let is_earlier = |clause: &&Clause| matches!(clause, Clause::In(p, _) if *p < parameter);
        let position = self.all.iter().take_while(is_earlier).count();
        match self.all.get_mut(position) {
            Some(Clause::In(p, old)) if *p == parameter => old.keep_where(|v| values.contains(v)),
            _ => self.all.insert(position, Clause::In(parameter, values.to_vec())),
        }
    }

    /// Whether it is true of `row`.
    pub fn contains(&self, row: &[usize]) -> bool {
        let any = |lists: &[Vec<Clause>]| lists.iter().any(|clauses| all_true(clauses, row));
        all_true(&self.all, row)
            && !any(&self.unless)
            && (self.either.is_empty() || any(&self.either))
    }

    /// Whether a pass of `row` would refute it. A row with an invalid value takes the error path,
    /// so it speaks only for the formulas that ask for such a value.
    pub fn covers(&self, model: &Model, row: &[usize]) -> bool {
        self.contains(row)
            && model.invalid_parameter(row).is_none_or(|p| self.values_of(p).is_some())
    }

    /// The values to which it holds a parameter in all its rows, if it does.
    pub(super) fn values_of(&self, parameter: usize) -> Option<&[usize]> {
        self.all.iter().find_map(|clause| match clause {
            Clause::In(p, values) if *p == parameter => Some(&values[..]),
            _ => None,
        })
    }

    /// The parameter of which it asks an invalid value, if it does.
    pub(super) fn invalid_parameter(&self, model: &Model) -> Option<usize> {
        self.all.iter().find_map(|clause| match clause {
            Clause::In(p, values) if values.iter().any(|&v| model.parameters[*p][v].invalid) => {
                Some(*p)
            }
            _ => None,
        })
    }

    /// Its values, if it is just one value each of some parameters. Empty for every row.
    pub fn plain(&self) -> Option<Combination> {
        let mut cells = Vec::new();
        for clause in &self.all {
            match clause {
                Clause::In(parameter, values) if values.len() == 1 => {
                    cells.push((*parameter, values[0]))
                }
                _ => return None,
            }
        }
        (self.unless.is_empty() && self.either.is_empty()).then_some(cells)
    }

    /// The parameters that it names, in order.
    pub fn parameters(&self) -> Vec<usize> {
        let mut parameters = parameters_of(std::slice::from_ref(&self.all));
        parameters.append(&mut parameters_of(&self.unless));
        parameters.append(&mut self.branch_parameters());
        distinct(parameters)
    }

    /// The parameters that its branches name, in order.
    pub fn branch_parameters(&self) -> Vec<usize> {
        parameters_of(&self.either)
    }

    /// The same statement as a rule.
    pub fn condition(&self) -> Condition {
        let any = |lists: &[Vec<Clause>]| {
            Condition::any(lists.iter().map_to_vec(|clauses| conjunction(clauses)))
        };
        let either =
            if self.either.is_empty() { Condition::constant(true) } else { any(&self.either) };
        Condition::all(vec![conjunction(&self.all), !any(&self.unless), either])
    }
}

fn parameters_of(lists: &[Vec<Clause>]) -> Vec<usize> {
    let mut parameters = Vec::new();
    for clauses in lists {
        for clause in clauses {
            for parameter in clause.parameters() {
                if !parameters.contains(&parameter) {
                    parameters.push(parameter);
                }
            }
        }
    }
    distinct(parameters)
}
