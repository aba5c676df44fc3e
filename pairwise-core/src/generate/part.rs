//! Splits a model into parts that are planned apart.
//!
//! A row with an invalid value covers only combinations with that value. So the rows without one
//! are a plan of their own, and each invalid value gets a plan of one strength less for the other
//! parameters. The generators see only such parts: no invalid or impossible values, no parameter
//! with a single value, and the largest parameters first.

use crate::collect::{IteratorExt, VecExt};
use crate::coverage::Extent;
use crate::coverage::row_sets::{RowSets, pop_row};
use crate::model::FREE;
use crate::random::Random;
use crate::rules::merge::merged;
use crate::sorting::sorted_by_key;
use crate::{Checker, Condition, Error, Group, Model, Row, forbidding_rules};

/// Among so few parameters, the order of those of one size makes no difference.
const FEW_PARAMETERS: usize = 64;

pub(crate) struct Part {
    /// The narrowed model. Its includes are in `includes`.
    pub(crate) model: Model,
    pub(crate) sizes: Vec<usize>,
    pub(crate) demands: Vec<Group>,
    pub(crate) extent: Extent,
    pub(crate) checker: Checker,
    /// Partial rows that the plan begins with.
    pub(crate) includes: Vec<Row>,
    /// The place of each of those among the whole model's includes.
    pub(crate) include_order: Vec<usize>,
    /// For each parameter of the whole model, its column here or `FREE`, and its values here.
    columns: Vec<usize>,
    kept: Vec<Vec<usize>>,
}

impl Part {
    /// The part whose rows have the `invalid` value, or none. `None` if it needs no rows.
    /// A `shuffler` renumbers values and parameters, so that even a construction gives another plan.
    pub(super) fn new(
        whole: &Model,
        checker: &mut Checker,
        includes: &[Row],
        invalid: Option<(usize, usize)>,
        shuffler: Option<&mut Random>,
    ) -> Result<Option<Self>, Error> {
        let has_the_value =
            |row: &Row| whole.invalid_parameter(row).map(|p| (p, row[p])) == invalid;
        let include_order = (0..includes.len()).filter_to_vec(|&i| has_the_value(&includes[i]));
        let mut groups = whole.demands();
        if let Some((parameter, value)) = invalid {
            groups.keep_where(|group| group.parameters.contains(&parameter));
            groups.iter_mut().for_each(|group| group.strength -= 1);
            let is_wanted = !groups.is_empty() || !include_order.is_empty();
            if !is_wanted || !checker.feasible(&[(parameter, value)])? {
                return Ok(None);
            }
        }

        let mut kept = possible_values(whole, checker, invalid)?;
        let mut varying = (0..kept.len()).filter_to_vec(|&parameter| kept[parameter].len() > 1);
        if let Some(random) = shuffler {
            kept.iter_mut().chain([&mut varying]).for_each(|items| random.shuffle(items));
        }
        // Late in a wide model, the greedy has no free cells left for the values that rules make rare.
        let is_early = |p: usize| kept.len() > FEW_PARAMETERS && checker.solver.constrained[p];
        let parameters = sorted_by_key(varying.into_iter(), &|parameter| {
            -((2 * kept[parameter].len() + usize::from(is_early(parameter))) as f64)
        });
        let mut columns = vec![FREE; kept.len()];
        let mut model = Model { strength: 0, groups, ..Model::new([]) };
        for (column, &parameter) in parameters.iter().enumerate() {
            columns[parameter] = column;
            model
                .parameters
                .push(kept[parameter].iter().map_to_vec(|&v| whole.parameters[parameter][v]));
        }
        for group in &mut model.groups {
            group.parameters.iter_mut().for_each(|parameter| *parameter = columns[*parameter]);
            group.parameters.keep_where(|&column| column != FREE);
        }
        add_lower_strengths(&mut model);
        model.rules =
            merged(Condition::all(whole.rules.iter().map(|rule| rule.narrowed(&columns, &kept))));

        let narrow = |row: &Row| -> Row {
            parameters
                .iter()
                .map_to_vec(|&p| kept[p].iter().position(|&v| v == row[p]).unwrap_or(FREE))
        };
        let includes = include_order.iter().map_to_vec(|&index| narrow(&includes[index]));
        let (sizes, demands, checker) = (model.sizes(), model.demands(), Checker::new(&model)?);
        let extent = Extent::of(&sizes, &demands);
        Ok(Some(Self {
            model,
            sizes,
            demands,
            extent,
            checker,
            includes,
            include_order,
            columns,
            kept,
        }))
    }

    /// The row of the whole model that `row` stands for.
    pub(super) fn widen(&self, row: &[usize]) -> Row {
        let value = |(&column, kept): (&usize, &Vec<usize>)| {
            kept[if column == FREE { 0 } else { row[column] }]
        };
        self.columns.iter().zip(&self.kept).map_to_vec(value)
    }

    /// The highest strength asked of any parameters.
    pub(crate) fn strength(&self) -> usize {
        self.demands.iter().map(|demand| demand.strength).max().unwrap_or(0)
    }

    /// The highest strength asked of all parameters.
    pub(crate) fn common_strength(&self) -> usize {
        let of_all =
            self.demands.iter().filter(|demand| demand.parameters.len() == self.sizes.len());
        of_all.map(|demand| demand.strength).max().unwrap_or(0)
    }

    pub(crate) fn has_rules(&self) -> bool {
        self.checker.solver.has_rules()
    }

    /// For each parameter, whether pairs are asked of it.
    pub(super) fn paired(&self) -> Vec<bool> {
        let mut is_paired = vec![false; self.sizes.len()];
        for demand in self.demands.iter().filter(|demand| demand.strength == 2) {
            demand.parameters.iter().for_each(|&parameter| is_paired[parameter] = true);
        }
        is_paired
    }

    /// The work of looking at each row's slot in each set.
    pub(super) fn pass(&self, rows: &[Row]) -> u64 {
        rows.len() as u64 * self.extent.sets as u64
    }
}

/// A row with too few values for a group's strength is in none of its combinations, as `None` is
/// when all else is inside `Some`. So what such rows do have is asked for too.
fn add_lower_strengths(model: &mut Model) {
    for Group { parameters, strength } in model.demands() {
        let always = parameters.iter().count_where(|&&p| !model.is_optional(p));
        for lower in always.max(1)..if strength < model.parameters.len() { strength } else { 0 } {
            model.groups.push(Group { parameters: parameters.clone(), strength: lower });
        }
    }
}

/// For each parameter, the values that a row with exactly the `invalid` value, or none, can have.
fn possible_values(
    model: &Model,
    checker: &mut Checker,
    invalid: Option<(usize, usize)>,
) -> Result<Vec<Vec<usize>>, Error> {
    let mut kept = vec![Vec::new(); model.parameters.len()];
    for (parameter, values) in model.parameters.iter().enumerate() {
        for (value, about) in values.iter().enumerate() {
            let cell = (parameter, value);
            let possible = match invalid {
                Some(invalid) if invalid.0 == parameter => invalid == cell,
                _ if about.invalid || !checker.solver.constrained[parameter] => !about.invalid,
                Some(invalid) => checker.feasible(&[cell.min(invalid), cell.max(invalid)])?,
                None => checker.feasible(&[cell])?,
            };
            if possible {
                kept[parameter].push(value);
            }
        }
    }
    Ok(kept)
}

/// The model's includes as partial rows, without the partial ones that another contains.
pub(super) fn distinct_includes(model: &Model, checker: &mut Checker) -> Result<Vec<Row>, Error> {
    let mut rows = Vec::new();
    for (include, cells) in model.includes.iter().enumerate() {
        if !checker.feasible(cells)? {
            let rules = forbidding_rules(model, cells)?.unwrap_or_default();
            return Err(Error::ForbiddenInclude { include, rules });
        }
        rows.push(model.partial_row(cells));
    }
    let row_sets = RowSets::new(&model.sizes(), &rows);
    let mut distinct = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        if model.includes[index].is_empty() {
            continue;
        }
        // A row that adds an invalid value is another kind of case, and stands for no valid one.
        let replaces = |other: usize| {
            (other < index || rows[other] != *row)
                && model.invalid_parameter(&rows[other]) == model.invalid_parameter(row)
        };
        let has_replacement = |word: usize| {
            let mut containing = row_sets.common(&model.includes[index], word);
            std::iter::from_fn(|| (containing != 0).then(|| pop_row(&mut containing, word)))
                .any(replaces)
        };
        // Only its equal contains a whole row, and equal rows are dropped at the end anyway.
        if !row.contains(&FREE) || !(0..row_sets.words).any(has_replacement) {
            distinct.push(row.clone());
        }
    }
    Ok(distinct)
}
