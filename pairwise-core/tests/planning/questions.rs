//! Rules with questions in them, against brute force.

use pairwise_core::Model;
use pairwise_core::suite::{ANSWERS, Answer, SuiteRequest, answer_questions};

use crate::brute_force::{Dice, product};

#[test]
fn answered_rules_mean_the_same_and_cost_only_their_own_parameters() {
    for seed in 0..100 {
        let mut dice = Dice::new(seed);
        let sizes = dice.plain_model().sizes();
        let questions =
            [vec![], vec![dice.below(sizes.len())], Vec::from_iter(0..sizes.len().min(2))];
        let answer = |question: usize, row: &[usize]| {
            let sum = questions[question]
                .iter()
                .fold(seed as usize, |sum, &at| sum * 5 + row[at] * row[at]);
            [Answer::No, Answer::Yes, Answer::Undefined][sum % ANSWERS]
        };
        let mut model = Model::new(sizes.iter().copied().chain([ANSWERS; 3]));
        let written = dice.condition(&model, 3);
        model.rules.push(written.clone());
        let (mut request, mut asked) = (SuiteRequest::new(model), 0);
        let mut ask = |question, row: &[usize]| {
            asked += 1;
            answer(question, row)
        };
        answer_questions(&mut request, &questions, &mut ask).unwrap();

        let cost = |own: &Vec<usize>| own.iter().map(|&at| sizes[at]).product::<usize>();
        assert_eq!(asked, questions.iter().map(cost).sum::<usize>());
        for row in product(&request.model) {
            let answers = [0, 1, 2].map(|question| answer(question, &row) as usize);
            let whole = [&row[..], &answers].concat();
            assert_eq!(request.model.rules[0].eval(&row), written.eval(&whole), "seed {seed}");
        }
    }
}
