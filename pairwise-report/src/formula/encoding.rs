//! A formula as fields of a record. Users keep records, so this format only ever grows.
//!
//! In order: a list of clauses that are all true; a list of exceptions and a list of branches, each
//! of which is a list of clauses; a list that is empty, or holds the branches' failing combinations
//! and all their combinations. Every list starts with its length. A clause is one of:
//!
//! - `0`, a parameter, and a list of its values in rising order.
//! - `1`, a parameter, a list that is empty or holds an arithmetic step (0 to 3 for `+ - * %`) and
//!   its second parameter, an order (0 to 5 for `== != > >= < <=`), and then either `0` and a
//!   parameter or `1` and an integer.

use pairwise_core::causes::{Arithmetic, Clause, Formula, Operand, Order, Relation};
use pairwise_core::collect::IteratorExt;

use crate::description::Description;
use crate::fields::{Reader, Writer};

/// Adds a formula to a line.
pub fn write(out: &mut Writer, formula: &Formula) {
    write_clauses(out, &formula.all);
    for lists in [&formula.unless, &formula.either] {
        out.number(lists.len());
        for clauses in lists {
            write_clauses(out, clauses);
        }
    }
    match formula.share {
        Some((failing, all)) => out.numbers(&[failing, all]),
        None => out.numbers(&[]),
    };
}

fn write_clauses(out: &mut Writer, clauses: &[Clause]) {
    out.number(clauses.len());
    for clause in clauses {
        match clause {
            Clause::In(parameter, values) => out.number(0).number(*parameter).numbers(values),
            Clause::Related(Relation { left, step, order, right }, _) => {
                out.number(1).number(*left);
                match *step {
                    Some((arithmetic, second)) => out.numbers(&[arithmetic as usize, second]),
                    None => out.numbers(&[]),
                };
                out.number(*order as usize);
                match *right {
                    Operand::Parameter(right) => out.flag(false).number(right),
                    Operand::Number(number) => out.flag(true).raw(&number.to_string()),
                }
            }
        };
    }
}

/// Reads what [`write()`] wrote, if it is a formula of this suite.
pub fn read(input: &mut Reader<'_>, suite: &Description) -> Option<Formula> {
    let mut formula = Formula { all: read_clauses(input, suite)?, ..Formula::default() };
    for lists in [&mut formula.unless, &mut formula.either] {
        for _ in 0..input.number()? {
            lists.push(read_clauses(input, suite)?);
        }
    }
    formula.share = match input.numbers()?[..] {
        [] => None,
        [failing, all] => Some((failing, all)),
        _ => return None,
    };
    Some(formula)
}

fn read_clauses(input: &mut Reader<'_>, suite: &Description) -> Option<Vec<Clause>> {
    let mut clauses = Vec::new();
    for _ in 0..input.number()? {
        clauses.push(match (input.number()?, input.number()?, input.numbers()?) {
            (0, parameter, values) => {
                let size =
                    suite.parameters.get(parameter).map(|_| suite.plan.model.present(parameter))?;
                let rises = values.is_sorted_by(|a, b| a < b);
                (rises && values.last().is_none_or(|&last| last < size))
                    .then_some(Clause::In(parameter, values))?
            }
            (1, left, step) => {
                let step = match step[..] {
                    [] => None,
                    [arithmetic, second] => Some((*Arithmetic::ALL.get(arithmetic)?, second)),
                    _ => return None,
                };
                let order = *Order::ALL.get(input.number()?)?;
                let right = match input.flag()? {
                    false => Operand::Parameter(input.number()?),
                    true => Operand::Number(input.raw()?.parse().ok()?),
                };
                let scales = suite.parameters.iter().map_to_vec(|p| p.scale.clone());
                Clause::related(Relation { left, step, order, right }, &scales)?
            }
            _ => return None,
        });
    }
    Some(clauses)
}
