//! How many rows `explore` takes to complete each strength with no marked code, against that
//! strength's own plan.

use std::time::Instant;

use pairwise_benches::geometric_mean;
use pairwise_core::executor::Outcome;
use pairwise_core::explore::{ExploreRequest, explore};
use pairwise_core::{Condition, Error, Model, Options, generate};

const BUDGET: usize = 2000;

fn main() -> Result<(), Error> {
    // Equal sizes have the most regular plans, which are the hardest to match.
    let shapes: [&[usize]; 14] = [
        &[2; 4],
        &[2; 6],
        &[2; 11],
        &[2; 15],
        &[3; 4],
        &[3; 6],
        &[3; 12],
        &[4; 6],
        &[5; 6],
        &[4, 4, 4, 2, 2],
        &[5, 4, 3, 3, 2, 2],
        &[3, 3, 3, 2, 2, 2, 2, 2],
        &[8, 5, 4, 3, 3, 2, 2, 2, 2, 2],
        &[4, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 2],
    ];
    let (options, mut ratios) = (&Options::default(), Vec::new());
    for (sizes, has_rules) in shapes.into_iter().flat_map(|sizes| [(sizes, false), (sizes, true)]) {
        let mut model = Model::new(sizes.iter().copied());
        if has_rules {
            model.rules.push(!Condition::has_values(&[(0, 0), (1, 1)]));
            model.rules.push(!Condition::has_values(&[(1, 0), (2, 1), (3, 0)]));
        }
        let (plan, started) = (&generate(&model, options)?.rows, Instant::now());
        let search = ExploreRequest {
            model: &model,
            options,
            plan,
            left_out: &[],
            branches: &[],
            budget: BUDGET,
        };
        let found = explore(search, &mut |_: &[usize]| Outcome::Passed)?;
        let rules = if has_rules { " with rules" } else { "" };
        print!("{sizes:?}{rules}, {:.2} s:", started.elapsed().as_secs_f64());
        for &(strength, runs) in &found.strengths[1..] {
            let own = generate(&Model { strength, ..model.clone() }, options)?.rows.len();
            ratios.push(runs as f64 / own as f64);
            print!("  {strength}: {runs}/{own} = {:.2}", runs as f64 / own as f64);
        }
        println!();
    }
    let (count, mean) = (ratios.len(), geometric_mean(&ratios));
    let over = ratios.iter().filter(|&&ratio| ratio > 1.3).count();
    let worst = ratios.iter().copied().fold(0.0, f64::max);
    println!("{count} strengths: mean {mean:.2}, worst {worst:.2}, {over} over 1.3");
    Ok(())
}
