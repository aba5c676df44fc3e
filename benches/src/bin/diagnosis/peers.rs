//! The published methods that ours is measured against. Both work from one failed row at a time.

use pairwise_core::diagnosis::{Verdict, holds};
use pairwise_core::{Checker, Combination};

use crate::subject::Subject;

/// Says whether the failed row still fails with these parameters changed.
type StillFails<'a> = &'a mut dyn FnMut(&[usize]) -> bool;

/// From the number of parameters to those that are to blame.
pub(crate) type Method = fn(usize, StillFails<'_>) -> Vec<usize>;

/// OFOT: blames each parameter whose change alone mends the row.
pub(crate) fn one_factor_at_a_time(count: usize, still_fails: StillFails<'_>) -> Vec<usize> {
    (0..count).filter(|&parameter| !still_fails(&[parameter])).collect()
}

/// FIC with binary search: finds one parameter to blame after another.
pub(crate) fn fic(count: usize, still_fails: StillFails<'_>) -> Vec<usize> {
    let (mut blamed, mut free) = (Vec::new(), Vec::new());
    let mut open: Vec<usize> = (0..count).collect();
    while !open.is_empty() && !still_fails(&[&free[..], &open].concat()) {
        let mut suspects = open.len();
        while suspects > 1 {
            let half = suspects.div_ceil(2);
            if still_fails(&[&free[..], &open[..half]].concat()) {
                free.extend(open.drain(..half));
                suspects -= half;
            } else {
                suspects = half;
            }
        }
        blamed.push(open.remove(0));
    }
    blamed.sort_unstable();
    blamed
}

/// Applies a method to each failed case that no cause so far explains. Also counts its runs.
pub(crate) fn diagnose(subject: &mut Subject, method: Method) -> (Vec<Combination>, u64) {
    let sizes = subject.model.sizes();
    let mut checker = Checker::new(&subject.model).expect("the model is satisfiable");
    let (mut causes, mut runs) = (Vec::<Combination>::new(), 0);
    for case in subject.cases.clone() {
        let row = case.row;
        if case.verdict != Some(Verdict::Failed(0)) || causes.iter().any(|cause| holds(&row, cause))
        {
            continue;
        }
        let blamed = method(row.len(), &mut |changed| {
            // Neither method knows of rules. The changes that the rules allow are made.
            let mut fixed: Combination =
                (0..row.len()).filter(|p| !changed.contains(p)).map(|p| (p, row[p])).collect();
            let near: Vec<usize> = (0..row.len()).map(|p| (row[p] + 1) % sizes[p]).collect();
            for &p in changed {
                let mut values = (1..sizes[p]).map(|step| (p, (row[p] + step) % sizes[p]));
                let allowed =
                    values.find(|&cell| checker.feasible(&[&fixed[..], &[cell]].concat()).unwrap());
                fixed.extend(allowed);
            }
            runs += 1;
            let probe = checker.complete(&fixed, &near).unwrap().expect("the cells are feasible");
            subject.run(&probe) != Verdict::Passed
        });
        causes.push(blamed.into_iter().map(|parameter| (parameter, row[parameter])).collect());
    }
    (causes, runs)
}
