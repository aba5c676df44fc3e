//! The classical methods reproduce their published values.

use crate::brute_force::Dice;
use crate::{checked_rows, shaped};
use pairwise_core::*;

fn by(method: Method) -> Options {
    Options { method, ..Options::default() }
}

#[test]
fn squares_of_prime_order_have_k_times_row_plus_column() {
    for order in [5, 7] {
        let line = |k: usize, row: usize| {
            (0..order).map(|column| (k * row + column) % order).collect::<Vec<_>>()
        };
        let square = |k| (0..order).map(|row| line(k, row)).collect::<Vec<_>>();
        assert_eq!(latin_squares(order), Some((1..order).map(square).collect()));
    }
    assert_eq!(latin_squares(5).unwrap()[1][1], [2, 3, 4, 0, 1]);
    assert_eq!([0, 1, 6, 10].map(latin_squares), [None, None, None, None]);
}

#[test]
fn both_readings_serve_their_number_of_parameters() {
    for order in [4, 5, 8, 9] {
        for (reading, count) in
            [(Reading::WithCoordinates, order + 1), (Reading::SquaresOnly, order - 1)]
        {
            let rows_for =
                |model: &Model| generate_from_latin_squares(model, reading).unwrap().rows;
            let model = shaped(2, &[(order, count)]);
            let rows = rows_for(&model);
            assert_eq!((rows.len(), balance(&model, &rows).unbalanced_pairs), (order * order, 0));
            assert!(rows_for(&shaped(2, &[(order, count + 1)])).len() > rows.len());
        }
    }
}

#[test]
fn the_published_example_takes_25_rows_and_its_spare_symbols_go_to_the_heaviest_values() {
    let mut model = Model::new([4, 2, 5, 5]);
    model.parameters[0][2].weight = 3.0;
    model.parameters[1][1].weight = 1.5;
    for reading in [Reading::WithCoordinates, Reading::SquaresOnly] {
        let rows = generate_from_latin_squares(&model, reading).unwrap().rows;
        let counts = balance(&model, &rows).value_counts;
        assert_eq!(counts, [vec![5, 5, 10, 5], vec![5, 20], vec![5; 5], vec![5; 5]]);
    }
}

#[test]
fn orthogonal_arrays_have_the_published_sizes_and_rates() {
    // The shape, its rows, and the triples that it covers out of all.
    let arrays: [(&[(usize, usize)], _, _); 9] = [
        (&[(2, 3)], 4, (4, 8)),
        (&[(2, 4)], 8, (32, 32)),
        (&[(2, 7)], 8, (252, 280)),
        (&[(2, 15)], 16, (3500, 3640)),
        (&[(2, 31)], 32, (35340, 35960)),
        (&[(4, 5)], 16, (160, 640)),
        (&[(4, 1), (2, 4)], 8, (80, 128)),
        (&[(8, 1), (2, 8)], 16, (896, 1344)),
        (&[(16, 1), (2, 16)], 32, (8320, 12160)),
    ];
    for (shape, size, triples) in arrays {
        let rows = checked_rows(&shaped(2, shape), &by(Method::OrthogonalArray));
        let coverage = measure(&shaped(3, shape), &rows).unwrap();
        assert_eq!(
            (rows.len(), (coverage.covered, coverage.feasible)),
            (size, triples),
            "{shape:?}"
        );
    }
}

#[test]
fn orthogonal_arrays_are_balanced_where_the_domains_fit() {
    let arrays: [(&[(usize, usize)], _); 8] = [
        (&[(3, 4)], 9),
        (&[(3, 5)], 27),
        (&[(3, 13)], 27),
        (&[(5, 6)], 25),
        (&[(9, 1), (3, 9)], 27),
        (&[(4, 9), (2, 4)], 32),
        (&[(8, 1), (4, 8)], 32),
        (&[(8, 2), (4, 3), (2, 20)], 64),
    ];
    for (shape, size) in arrays {
        let model = shaped(2, shape);
        let rows = checked_rows(&model, &by(Method::OrthogonalArray));
        assert_eq!((rows.len(), balance(&model, &rows).unbalanced_pairs), (size, 0), "{shape:?}");
        assert_eq!(correlation(&rows, 0, 1), 0.0);
        assert!(orthogonal_row_bound(&model) <= size as u64);
    }
    assert_eq!(orthogonal_row_bound(&shaped(2, &[(2, 15)])), 16);
}

#[test]
fn no_correlation_does_not_mean_balance() {
    let rows = [vec![0, 1], vec![1, 0], vec![2, 1]];
    assert_eq!(correlation(&rows, 0, 1), 0.0);
    assert_eq!(correlation(&rows, 0, 0), 1.0);
    assert_eq!(balance(&Model::new([3, 2]), &rows).unbalanced_pairs, 1);
}

#[test]
fn a_method_says_what_it_cannot_honour_and_which_can() {
    let mut with_rule = shaped(2, &[(3, 4)]);
    with_rule.rules.push(!Condition::has_values(&[(0, 0), (1, 1)]));
    let with_include = Model { includes: vec![vec![(0, 1)]], ..shaped(2, &[(3, 4)]) };
    let refusal = |model: &Model, method| generate(model, &by(method)).unwrap_err().to_string();
    assert_eq!(
        refusal(&with_rule, Method::LatinSquares),
        "the method `latin_squares` cannot honour rules between parameters; `auto` and `greedy` can"
    );
    assert!(refusal(&with_include, Method::OrthogonalArray).contains("included rows"));
    assert!(refusal(&shaped(3, &[(3, 4)]), Method::Ipo).contains("a strength above 2"));
}

#[test]
fn the_first_quarter_of_auto_weighs_more_than_that_of_ipo() {
    let mut ratios = Vec::new();
    for seed in 0..20 {
        let mut dice = Dice::new(seed);
        let count = 4 + dice.below(8);
        let mut model = Model::new((0..count).map(|_| 2 + dice.below(5)));

        model
            .parameters
            .iter_mut()
            .flatten()
            .for_each(|value| value.weight = (1 + dice.below(10)) as f64);
        let rows = checked_rows(&model, &Options::default());

        let mut theirs = checked_rows(&model, &by(Method::Ipo));
        let sum = |row: &Row| {
            row.iter()
                .zip(&model.parameters)
                .map(|(&v, values)| values[v].weight as i64)
                .sum::<i64>()
        };
        theirs.sort_by_key(|row| -sum(row));
        let quarter = rows.len().div_ceil(4);
        let weight = |rows: &[Row]| {
            measure(&model, &rows[..quarter])
                .unwrap()
                .rows
                .iter()
                .map(|row| row.new_weight)
                .sum::<f64>()
        };
        ratios.push(weight(&rows) / weight(&theirs));
    }
    // A plan much shorter than that of `ipo` has little slack, and now and then falls just short.
    assert!(ratios.iter().sum::<f64>() > 1.05 * ratios.len() as f64, "{ratios:?}");
    assert!(ratios.iter().all(|&ratio| ratio > 0.98), "{ratios:?}");
}
