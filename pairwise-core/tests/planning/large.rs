//! Models with hundreds of parameters and rules. Each is made of small blocks that no rule joins,
//! so brute force can still tell which pairs are feasible.

use crate::brute_force::{Dice, allowed_rows, has_cells};
use crate::{checked_rows, shaped};
use pairwise_core::*;

const BLOCK: usize = 5;

/// A model, and for each block the rows of that block alone that its rules allow.
fn tangle(dice: &mut Dice) -> (Model, Vec<Vec<Row>>) {
    let (mut model, mut blocks) = (Model::new([]), Vec::new());
    while blocks.len() < 40 {
        let sizes = [0; BLOCK].map(|_| [2, 2, 2, 3, 4][dice.below(5)]);
        let forbidden: Vec<Combination> = (0..10)
            .map(|_| {
                let (first, step, length) = (dice.below(BLOCK), 1 + dice.below(4), dice.below(3));
                let parameters = (0..2 + length.min(1)).map(|n| (first + n * step) % BLOCK);
                parameters.map(|p| (p, dice.below(sizes[p]))).collect()
            })
            .collect();
        let rules = |offset: usize| {
            forbidden.iter().map(move |cells| {
                !Condition::all(cells.iter().map(|&(p, value)| Condition::is(offset + p, value)))
            })
        };
        let allowed = allowed_rows(&Model { rules: rules(0).collect(), ..Model::new(sizes) });
        if !allowed.is_empty() {
            model.rules.extend(rules(model.parameters.len()));
            model.parameters.extend(Model::new(sizes).parameters);
            blocks.push(allowed);
        }
    }
    (model, blocks)
}

fn is_feasible(blocks: &[Vec<Row>], cells: &[(usize, usize)]) -> bool {
    cells.iter().all(|&(parameter, _)| {
        let block = parameter / BLOCK;
        let inside = cells.iter().filter(|cell| cell.0 / BLOCK == block);
        let inside: Combination = inside.map(|&(p, value)| (p % BLOCK, value)).collect();
        blocks[block].iter().any(|row| has_cells(row, &inside))
    })
}

#[track_caller]
fn assert_covers(model: &Model, blocks: &[Vec<Row>], rows: &[Row], paired: &[Vec<usize>]) {
    for row in rows {
        assert!(row.chunks(BLOCK).zip(blocks).all(|(part, block)| block.contains(&part.to_vec())));
    }
    let cells_of = |p: usize| (0..model.parameters[p].len()).map(move |value| (p, value));
    let check = |cells: &[(usize, usize)]| {
        let is_covered = rows.iter().any(|row| has_values(row, cells));
        assert!(is_covered || !is_feasible(blocks, cells), "no row has {cells:?}");
    };
    (0..model.parameters.len()).flat_map(cells_of).for_each(|cell| check(&[cell]));
    for group in paired {
        let cells: Combination = group.iter().copied().flat_map(cells_of).collect();
        for (index, &first) in cells.iter().enumerate() {
            cells[..index].iter().for_each(|&second| check(&[second, first]));
        }
    }
}

fn quick(seed: u64) -> Options {
    Options { effort: Effort::Quick, seed, ..Options::default() }
}

#[test]
fn a_tangle_gets_every_feasible_pair() {
    for seed in 0..4 {
        let (model, blocks) = tangle(&mut Dice::new(seed));
        let rows = generate(&model, &quick(seed)).unwrap().rows;
        assert_covers(&model, &blocks, &rows, &[(0..model.parameters.len()).collect()]);
    }
}

#[test]
fn a_tangle_keeps_its_groups_and_its_includes() {
    for seed in 10..14 {
        let mut dice = Dice::new(seed);
        let (mut model, blocks) = tangle(&mut dice);
        let paired: [Vec<usize>; 2] = [(0..90).collect(), (60..170).step_by(2).collect()];
        model.strength = 1;
        model.groups = paired.clone().map(|parameters| Group { parameters, strength: 2 }).into();
        for one_in in [1, 2, 30] {
            let row = blocks.iter().flat_map(|block| block[dice.below(block.len())].clone());
            let mut cells: Combination = row.enumerate().collect();
            cells.retain(|_| dice.below(one_in) == 0);
            model.includes.push(cells);
        }
        let rows = generate(&model, &quick(seed)).unwrap().rows;
        assert_covers(&model, &blocks, &rows, &paired);
        assert!(rows.iter().zip(&model.includes).all(|(row, cells)| has_values(row, cells)));
    }
}

#[test]
fn a_tangle_may_have_weights_and_invalid_values() {
    let (mut model, _) = tangle(&mut Dice::new(20));
    model.parameters.push(vec![Value::default(), Value { invalid: true, ..Value::default() }]);
    model.parameters.push(vec![Value::default(), Value { weight: 9.0, ..Value::default() }]);
    let rows = checked_rows(&model, &quick(0));
    assert_eq!(rows[0].last(), Some(&1));
}

/// Each flag of one group must meet each of the other, and no row has two of a group.
#[test]
fn a_product_line_gets_the_product_of_its_alternatives() {
    let mut model = Model::new([2; 150]);
    let on = |flag: usize| Condition::is(flag, 1);
    for group in [0..14, 14..27] {
        model.rules.push(Condition::any(group.clone().map(on)));
        for flag in group.clone() {
            model.rules.extend((group.start..flag).map(|other| on(flag).implies(!on(other))));
        }
    }
    model.rules.extend((30..150).map(|flag| on(flag).implies(on(27 + (flag - 30) / 12))));
    assert_eq!(checked_rows(&model, &Options::default()).len(), 14 * 13);
}

#[test]
fn a_model_of_over_a_thousand_parameters_is_searched() {
    let model = shaped(2, &[(4, 12), (2, 1_000)]);
    let mut lengths = Vec::new();
    let plan = generate_with_progress(&model, &quick(0), &mut |progress| {
        if let Progress::Shrinking { rows } = progress {
            lengths.push(rows);
        }
    });
    let rows = plan.unwrap().rows;
    assert!(rows.len() < lengths[0], "{lengths:?}");
    assert_eq!(measure(&model, &rows).unwrap().share(), 1.0);
}
