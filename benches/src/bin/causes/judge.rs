//! Compares findings with the planted fault, by going through the rows.

use pairwise_core::causes::{Finding, Formula, Standing};
use pairwise_core::{Checker, Condition, Row};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::subject::{Subject, plan};

/// A larger model is judged on this many random rows, and on every combination of the values that
/// the fault looks at.
const MAX_ROWS: u128 = 30_000;

pub(crate) struct Verdict {
    /// Whether a cause has a row that can pass.
    pub(crate) is_false: bool,
    /// The share of the faulty rows that causes have.
    pub(crate) explained: f64,
    /// Whether there are causes, and no more of them than the fault has terms.
    pub(crate) is_short: bool,
    /// Whether the next plan passes once every cause is a known failure.
    pub(crate) is_green: bool,
    /// Whether the first finding has exactly the faulty rows.
    pub(crate) is_first_right: bool,
    pub(crate) causes: usize,
}

pub(crate) fn judge(subject: &Subject, findings: &[Finding]) -> Verdict {
    let is_cause = |finding: &&Finding| matches!(finding.standing, Standing::Cause(_));
    let causes: Vec<&Formula> =
        findings.iter().filter(is_cause).flat_map(|cause| &cause.formula).collect();
    let is_told = |row: &Row| causes.iter().any(|cause| cause.contains(row));
    let first = findings[0].formula.as_ref();
    let (mut faulty, mut explained, mut is_false, mut is_first_right) = (0, 0, false, true);
    for row in rows(subject) {
        let (is_faulty, is_told) = (subject.fault(&row).is_some(), is_told(&row));
        faulty += usize::from(is_faulty);
        explained += usize::from(is_faulty && is_told);
        is_false |= is_told && (!is_faulty || subject.shape.rates.0 < 1.0);
        is_first_right &= first.is_some_and(|first| first.contains(&row)) == is_faulty;
    }
    is_false |= causes.iter().any(|cause| has_sound_row(subject, cause));
    let mut accepted = subject.model.clone();
    accepted.rules.extend(causes.iter().map(|cause| !cause.condition()));
    let next_plan = plan(&accepted).unwrap_or_default();
    Verdict {
        is_false,
        explained: if faulty == 0 { 1.0 } else { explained as f64 / faulty as f64 },
        is_short: (1..=subject.shape.terms.len()).contains(&causes.len()),
        is_green: !is_false && next_plan.iter().all(|row| subject.fault(row).is_none()),
        is_first_right,
        causes: causes.len(),
    }
}

fn rows(subject: &Subject) -> Vec<Row> {
    let (sizes, product) = (subject.model.sizes(), subject.model.product());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let checker = Checker::new(&subject.model).expect("the model is satisfiable");
    let row = |mut number: u128| -> Row {
        if product > MAX_ROWS {
            number = random.random_range(0..product);
        }
        sizes
            .iter()
            .map(|&size| ((number % size as u128) as usize, number /= size as u128).0)
            .collect()
    };
    (0..product.min(MAX_ROWS)).map(row).filter(|row| checker.allows(row)).collect()
}

/// Whether the rules allow a row of the cause that lacks the fault, however rare it is.
fn has_sound_row(subject: &Subject, cause: &Formula) -> bool {
    let parameters: Vec<usize> = subject.cells.iter().map(|cell| cell.0).collect();
    let mut row = vec![0; subject.model.parameters.len()];
    let is_sound = Condition::from_fn(&subject.model, &parameters, |values| {
        parameters.iter().zip(values).for_each(|(&p, &value)| row[p] = value);
        subject.fault(&row).is_none()
    });
    let mut model = subject.model.clone();
    model.rules.extend([cause.condition(), is_sound.expect("a fault has few parameters")]);
    Checker::new(&model).is_ok()
}
