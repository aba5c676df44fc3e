//! Rules with parts that only running them can answer.
//!
//! Until then each such *question* is one more parameter at the end of the model, whose values are
//! its answers. So a rule is an ordinary condition, and each part costs only the product of the
//! parameters that it depends on.

use super::request::SuiteRequest;
use crate::model::condition::contains;
use crate::{Condition, Model};

/// How many values the parameter of a question has.
pub const ANSWERS: usize = 3;

/// The values of a question's parameter.
#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    /// It is false.
    No,
    /// It is true.
    Yes,
    /// It panics.
    Undefined,
}

impl Answer {
    /// Whether it passes a test of its question, given as the fields of a `Shape::OneOf`.
    #[doc(hidden)]
    pub fn passes(self, words: &[u64], negated: bool) -> bool {
        contains(words, self as usize) != negated
    }
}

/// Replaces the questions in `request` by what `ask` says of them. Each of `questions` lists the
/// parameters that one depends on. `ask` is given a question and a row with values for those.
///
/// # Errors
/// The index of a question that depends on too many combinations of values.
pub fn answer_questions(
    request: &mut SuiteRequest,
    questions: &[Vec<usize>],
    ask: &mut dyn FnMut(usize, &[usize]) -> Answer,
) -> Result<(), usize> {
    let first = request.model.parameters.len() - questions.len();
    request.model.parameters.truncate(first);
    let mut answers = Vec::new();
    for (index, parameters) in questions.iter().enumerate() {
        answers
            .push(tabulate(&request.model, parameters, &mut |row| ask(index, row)).ok_or(index)?);
    }
    let answer = |condition: &mut Condition| {
        *condition = with_answers(condition, first, &|question, at| answers[question][at].clone());
    };
    request.model.rules.iter_mut().for_each(answer);
    request.known_failures.iter_mut().for_each(answer);
    request.undefined.iter_mut().for_each(|(_, rows)| answer(rows));
    Ok(())
}

/// `condition` without its questions, which are the parameters from `first` on. `rows` tells where a
/// question has the answer at an index.
pub(super) fn with_answers(
    condition: &Condition,
    first: usize,
    rows: &dyn Fn(usize, usize) -> Condition,
) -> Condition {
    condition.substitute(&|parameter, values| match parameter.checked_sub(first) {
        Some(question) => Condition::any(values.iter().map(|&at| rows(question, at))),
        None => Condition::one_of(parameter, values.to_vec()),
    })
}

/// The rows that give each answer.
fn tabulate(
    model: &Model,
    parameters: &[usize],
    ask: &mut dyn FnMut(&[usize]) -> Answer,
) -> Option<[Condition; ANSWERS]> {
    let (mut row, mut given) = (vec![0; model.parameters.len()], Vec::new());
    let table =
        |test: &mut dyn FnMut(&[usize]) -> bool| Condition::from_fn(model, parameters, test).ok();
    let yes = table(&mut |values| {
        parameters.iter().zip(values).for_each(|(&parameter, &value)| row[parameter] = value);
        given.push(ask(&row));
        given.last() == Some(&Answer::Yes)
    })?;
    let mut undefined = Condition::constant(false);
    if given.contains(&Answer::Undefined) {
        let mut given = given.into_iter();
        undefined = table(&mut |_| given.next() == Some(Answer::Undefined))?;
    }
    Some([!Condition::any([yes.clone(), undefined.clone()]), yes, undefined])
}
