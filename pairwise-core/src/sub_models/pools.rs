//! Each sub-model gets a pool of rows of its own, and then acts as one parameter whose values are those
//! rows. Rules across them can leave a feasible combination with no pool rows that have it, so the
//! plan is measured, and the pools grow by what was lost.

use std::collections::HashMap;

use crate::{
    Checker, Combination, Condition, Error, Model, Options, Progress, Row, Value,
    generate_with_progress, measure,
};

use super::units::{Unit, between};

type Result<T> = std::result::Result<T, Error>;

/// `model` says what must be covered, and its includes are the seeds.
///
/// # Errors
/// As for [`generate`](crate::generate()).
pub fn generate(
    model: &Model,
    units: &[Unit],
    options: &Options,
    progress: &mut dyn FnMut(Progress),
) -> Result<Vec<Row>> {
    let mut pools = Pools::new(model, units, options, progress)?;
    // Makes the pools fit together at least once, and takes in each seed.
    pools.reach(&[])?;
    let mut seeds = Vec::new();
    for seed in &model.includes {
        let row = pools.reach(seed)?;
        let mut cells: Combination = (seed.iter().map(|&(parameter, _)| pools.homes[parameter].0))
            .map(|unit| (unit, pools.pools[unit].index_of(&units[unit], &row)))
            .collect();
        cells.sort_unstable();
        cells.dedup();
        seeds.push(cells);
    }

    let mut rows = pools.combine(&seeds, options, progress)?;
    let mut missing = measure(model, &rows)?.missing;
    if !missing.is_empty() {
        pools.grow(&missing)?;
        rows = pools.combine(&seeds, options, progress)?;
        missing = measure(model, &rows)?.missing;
    }
    // What is left involves an invalid value that sub-models share, or was past the list's end.
    while !missing.is_empty() {
        for combination in &missing {
            let row = pools.reach(combination)?;
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
        missing = measure(model, &rows)?.missing;
    }
    Ok(rows)
}

/// One unit's distinct rows, each as the values of the unit's parameters.
#[derive(Default)]
struct Pool {
    rows: Vec<Vec<usize>>,
    indices: HashMap<Vec<usize>, usize>,
}

impl Pool {
    /// Where the unit's part of `row` stands in the pool, which takes it in if it is new.
    fn index_of(&mut self, unit: &Unit, row: &[usize]) -> usize {
        self.add(unit.parameters.iter().map(|&parameter| row[parameter]).collect())
    }

    fn add(&mut self, values: Vec<usize>) -> usize {
        *self.indices.entry(values).or_insert_with_key(|values| {
            self.rows.push(values.clone());
            self.rows.len() - 1
        })
    }
}

struct Pools<'a> {
    model: &'a Model,
    units: &'a [Unit],
    checker: Checker,
    pools: Vec<Pool>,
    /// For each parameter, the first unit that has it and its position there.
    homes: Vec<(usize, usize)>,
}

impl<'a> Pools<'a> {
    fn new(
        model: &'a Model,
        units: &'a [Unit],
        options: &Options,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Self> {
        let checker = Checker::new(model)?;
        let mut homes = vec![(0, 0); model.parameters.len()];
        for (index, unit) in units.iter().enumerate().rev() {
            for (position, &parameter) in unit.parameters.iter().enumerate() {
                homes[parameter] = (index, position);
            }
        }
        let mut pools = Vec::new();
        for unit in units {
            let mut pool = Pool::default();
            if unit.inner.is_empty() {
                for value in 0..model.parameters[unit.parameters[0]].len() {
                    pool.add(vec![value]);
                }
            } else {
                for row in generate_with_progress(&alone(model, unit), options, progress)?.rows {
                    pool.index_of(unit, &row);
                }
            }
            pools.push(pool);
        }
        Ok(Self { model, units, checker, pools, homes })
    }

    /// Makes each of `combinations` one that rows of the pools can be joined to cover.
    fn grow(&mut self, combinations: &[Combination]) -> Result<()> {
        let mut confined = self.confined()?;
        for combination in combinations {
            if !confined.feasible(combination)? {
                self.reach(combination)?;
                confined = self.confined()?;
            }
        }
        Ok(())
    }

    /// A checker for the model with each sub-model kept to the rows of its pool.
    fn confined(&self) -> Result<Checker> {
        let mut model = self.model.clone();
        for (unit, pool) in
            self.units.iter().zip(&self.pools).filter(|(unit, _)| !unit.inner.is_empty())
        {
            let is = |row: &Vec<usize>| {
                Condition::all(unit.parameters.iter().zip(row).map(|(&p, &v)| Condition::is(p, v)))
            };
            model.rules.push(Condition::any(pool.rows.iter().map(is)));
        }
        Checker::new(&model)
    }

    /// A row that has the feasible `combination`, made of rows in the pools wherever the rules
    /// allow. The pools take in its other parts.
    fn reach(&mut self, combination: &[(usize, usize)]) -> Result<Row> {
        let mut fixed = combination.to_vec();
        for (unit, pool) in
            self.units.iter().zip(&self.pools).filter(|(unit, _)| !unit.inner.is_empty())
        {
            for values in &pool.rows {
                let cells = unit.parameters.iter().copied().zip(values.iter().copied());
                let Some(joined) = join(self.model, &fixed, cells) else { continue };
                if self.checker.feasible(&joined)? {
                    fixed = joined;
                    break;
                }
            }
        }
        let row = self.checker.complete(&fixed, &vec![0; self.homes.len()])?;
        let row = row.ok_or_else(|| Error::Malformed("a seed breaks the rules".to_owned()))?;
        for (unit, pool) in self.units.iter().zip(&mut self.pools) {
            pool.index_of(unit, &row);
        }
        Ok(row)
    }

    /// A plan over the units, spelled out as rows of the model.
    fn combine(
        &self,
        seeds: &[Combination],
        options: &Options,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Vec<Row>> {
        let mut groups = between(self.units);
        let strength = groups.remove(0).strength;
        let parameters = (0..self.units.len()).map(|unit| self.values(unit)).collect();
        let model =
            Model { parameters, rules: self.rules(), strength, groups, includes: seeds.to_vec() };
        let spell = |row: &Row| {
            self.homes
                .iter()
                .map(|&(unit, position)| self.pools[unit].rows[row[unit]][position])
                .collect()
        };
        Ok(generate_with_progress(&model, options, progress)?.rows.iter().map(spell).collect())
    }

    /// A unit's rows as values. An invalid value counts only in its home, or a row that has it in
    /// two units would seem to have two.
    fn values(&self, unit: usize) -> Vec<Value> {
        let parameters = &self.units[unit].parameters;
        let value = |row: &Vec<usize>| {
            let cells =
                || parameters.iter().zip(row).map(|(&p, &v)| (p, &self.model.parameters[p][v]));
            Value {
                weight: cells().map(|(_, value)| value.weight).sum::<f64>() / row.len() as f64,
                invalid: cells().any(|(p, value)| value.invalid && self.homes[p].0 == unit),
                absent: false,
            }
        };
        self.pools[unit].rows.iter().map(value).collect()
    }

    /// The model's rules in terms of units, and rules that make units agree on what they share.
    fn rules(&self) -> Vec<Condition> {
        let rows_with = |(unit, position): (usize, usize), values: &[usize]| {
            let rows = &self.pools[unit].rows;
            Condition::one_of(
                unit,
                (0..rows.len()).filter(|&row| values.contains(&rows[row][position])),
            )
        };
        let at_home = |parameter: usize, values: &[usize]| rows_with(self.homes[parameter], values);
        let mut rules: Vec<_> =
            self.model.rules.iter().map(|rule| rule.substitute(&at_home)).collect();
        for (index, unit) in self.units.iter().enumerate() {
            let guests =
                unit.parameters.iter().enumerate().filter(|&(_, &p)| self.homes[p].0 != index);
            for (position, &parameter) in guests {
                rules.extend((0..self.model.parameters[parameter].len()).map(|value| {
                    at_home(parameter, &[value]).implies(rows_with((index, position), &[value]))
                }));
            }
        }
        rules
    }
}

/// The model that covers one sub-model and nothing else, under all the rules.
fn alone(model: &Model, unit: &Unit) -> Model {
    let touches = |seed: &&Combination| seed.iter().any(|(p, _)| unit.parameters.contains(p));
    let includes = model.includes.iter().filter(touches).cloned().collect();
    Model { strength: 0, groups: unit.inner.clone(), includes, ..model.clone() }
}

/// `fixed` with `cells`, unless they disagree or `cells` brings an invalid value, which would keep
/// the row from counting for `fixed`.
fn join(
    model: &Model,
    fixed: &[(usize, usize)],
    cells: impl Iterator<Item = (usize, usize)>,
) -> Option<Combination> {
    let mut joined = fixed.to_vec();
    for (parameter, value) in cells {
        match joined.binary_search_by_key(&parameter, |cell| cell.0) {
            Ok(at) if joined[at].1 == value => {}
            Err(at) if !model.parameters[parameter][value].invalid => {
                joined.insert(at, (parameter, value))
            }
            _ => return None,
        }
    }
    Some(joined)
}
