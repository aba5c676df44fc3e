//! The findings of a finished search.

use super::describe::Claim;
use super::evidence::{Region, own_combinations};
use super::finding::{CaseOutcome, Doubt, Finding, Question, Standing};
use super::formula::Formula;
use super::search::Search;
use super::table::{OutcomeTable, RowSet};
use super::trials::failure_of;
use crate::collect::{IteratorExt, VecExt};
use crate::executor::Outcome;
use crate::sorting::sorted_by;

/// The most suspects that no case speaks for.
const MAX_CASELESS_SUSPECTS: usize = 3;
/// How much likelier a value must make the failures seen, as a logarithm, to be blamed for them.
const MIN_SURPRISE: f64 = 12.0;

/// The failed cases that need explaining, and that the formula does explain.
pub(super) fn cases_of(
    cases: &[CaseOutcome],
    formula: Option<&Formula>,
    failure: usize,
) -> Vec<usize> {
    let explains = |case: &CaseOutcome| {
        case.explain
            && case.outcome == Some(Outcome::Failed(failure))
            && formula.is_none_or(|formula| formula.contains(&case.row))
    };
    (0..cases.len()).filter_to_vec(|&index| explains(&cases[index]))
}

/// Adds to `findings` until each failed case is in one, and puts them in order.
pub(super) fn conclude(
    question: &Question<'_>,
    mut search: Search<'_>,
    mut findings: Vec<Finding>,
) -> Vec<Finding> {
    let end = search.trials.end;
    let is_void = matches!(end, Some(Doubt::NoControl | Doubt::StateLeftBehind));
    if is_void {
        forget_extra_runs(&mut search);
    }
    let doubt = end.unwrap_or(if search.spare() <= search.trials.runs {
        Doubt::OutOfRuns
    } else {
        Doubt::Unsettled
    });
    for claim in search.claims.clone() {
        let proof = search.proofs.iter().find(|proof| proof.claim == claim && proof.is_confirmed);
        let standing =
            proof.map_or(Standing::Suspect(doubt), |proof| Standing::Cause(search.evidence(proof)));
        findings.push(finding(question, &mut search, claim, standing));
    }
    let mut is_told = vec![false; question.cases.len()];
    for finding in &findings {
        for &case in &finding.cases {
            is_told[case] = true;
        }
    }
    let first_unclaimed = findings.len();
    for (index, case) in question.cases.iter().enumerate() {
        let Some(failure) = failure_of(case.outcome).filter(|_| case.explain && !is_told[index])
        else {
            continue;
        };
        let mut cases = cases_of(question.cases, None, failure);
        cases.keep_where(|&case| !std::mem::replace(&mut is_told[case], true));
        let formula = (!is_void && search.trials.repeats > 1)
            .then(|| likeliest_values(&search, failure))
            .flatten();
        let standing = Standing::Suspect(if is_void { doubt } else { Doubt::NotReproducible });
        findings.push(Finding {
            formula,
            alternatives: vec![],
            failure,
            cases,
            tied: vec![],
            extra_runs: 0,
            standing,
        });
    }

    // A failure that came first may have brought on the later ones.
    let is_suspect = |finding: &Finding| matches!(finding.standing, Standing::Suspect(_));
    let first_case = |failure: usize| {
        question.cases.iter().position(|case| failure_of(case.outcome) == Some(failure))
    };
    let firsts = findings.iter().map_to_vec(|finding| first_case(finding.failure));
    let rank = |index: usize| {
        let finding = &findings[index];
        let weight = usize::MAX - finding.cases.len();
        (
            is_suspect(finding),
            index >= first_unclaimed,
            finding.cases.is_empty(),
            firsts[index],
            weight,
        )
    };
    let (mut ordered, mut caseless) = (Vec::new(), 0);
    for index in sorted_by((0..findings.len()).collect_vec(), &|a, b| rank(a).cmp(&rank(b))) {
        let is_caseless = is_suspect(&findings[index]) && findings[index].cases.is_empty();
        caseless += usize::from(is_caseless);
        if !is_caseless || (caseless <= MAX_CASELESS_SUSPECTS && !is_void) {
            ordered.push(findings[index].clone());
        }
    }
    ordered
}

/// Goes back to what the plan's rows say, less the cases that state left behind has spoilt.
fn forget_extra_runs(search: &mut Search<'_>) {
    let trials = &mut search.trials;
    let is_spoilt =
        |outcome| failure_of(outcome).is_some_and(|failure| trials.spurious.contains(&failure));
    let is_state = trials.end == Some(Doubt::StateLeftBehind);
    let has_other_failure =
        trials.plan.iter().any(|&outcome| failure_of(outcome).is_some() && !is_spoilt(outcome));
    for (row, outcome) in trials.table.outcomes.iter_mut().enumerate() {
        *outcome = match trials.plan.get(row) {
            Some(&case) if is_state => case.filter(|_| !(has_other_failure && is_spoilt(case))),
            Some(&case) => case.or(*outcome),
            None => None,
        };
    }
    search.proofs.clear();
    search.claims = search.describer.claims(&trials.table);
}

fn finding(
    question: &Question<'_>,
    search: &mut Search<'_>,
    claim: Claim,
    standing: Standing,
) -> Finding {
    let table = &search.trials.table;
    let failed = table.covered(&table.failed(), &claim.formula);
    let alternatives = match standing {
        Standing::Cause(_) => Vec::new(),
        Standing::Suspect(_) => search.describer.alternatives(table, &claim),
    };
    let Claim { mut formula, failure } = claim;
    if !formula.either.is_empty()
        && own_combinations(table, &mut search.space, &formula, 0)
            .is_some_and(|own| own.missing.is_empty())
    {
        let mut decided = table.passed();
        decided.add(&table.failed());
        let all = table.covered(&decided, &Formula::of_clauses(formula.all.clone()));
        formula.share =
            Some((combinations(table, &failed, &formula), combinations(table, &all, &formula)));
    }
    let region = (!table.model.rules.is_empty() && formula.either.len() < 64)
        .then(|| Region::new(table, &search.space, &formula, &failed));
    Finding {
        alternatives,
        failure,
        cases: cases_of(question.cases, Some(&formula), failure),
        tied: region.flatten().map_or(Vec::new(), |region| region.tied(&search.space)),
        extra_runs: failed.list().iter().map(|&row| search.trials.histories[row].failed_runs).sum(),
        standing,
        formula: Some(formula),
    }
}

/// How many combinations of the parameters of the formula's branches `rows` have.
fn combinations(table: &OutcomeTable<'_>, rows: &RowSet, formula: &Formula) -> usize {
    let mut count = 0;
    table.for_each_group(rows.list(), &formula.branch_parameters(), &mut |_| count += 1);
    count
}

/// The values with which a failure that comes and goes is far more common, if there are such.
fn likeliest_values(search: &Search<'_>, failure: usize) -> Option<Formula> {
    let table = &search.trials.table;
    let (mut rows, mut failed, mut values) = (table.passed(), table.none(), Vec::new());
    for row in rows.list() {
        if search.trials.histories[row].failure == Some(failure) {
            failed.insert(row);
        }
    }
    let likelihood = |hits: usize, all: usize| {
        let part = |count: usize| {
            if count == 0 { 0.0 } else { count as f64 * (count as f64 / all as f64).ln() }
        };
        part(hits) + part(all - hits)
    };
    loop {
        let (hits, all, mut best) = (failed.count(), rows.count(), (MIN_SURPRISE, None));
        for (p, columns) in table.columns.iter().enumerate() {
            for (value, column) in columns[..table.model.present(p)].iter().enumerate() {
                let (hits_with, all_with) = (failed.count_in(column), rows.count_in(column));
                let surprise = likelihood(hits_with, all_with)
                    + likelihood(hits - hits_with, all - all_with)
                    - likelihood(hits, all);
                if hits_with * all > hits * all_with
                    && hits_with * 3 > hits * 2
                    && surprise > best.0
                {
                    best = (surprise, Some((p, value)));
                }
            }
        }
        let Some((p, value)) = best.1 else { break };
        (rows, failed) = (rows.and(&table.columns[p][value]), failed.and(&table.columns[p][value]));
        values.push((p, value));
    }
    (!values.is_empty()).then(|| Formula::of_values(&values))
}
