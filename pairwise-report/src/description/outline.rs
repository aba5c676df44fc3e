//! A suite that is planned when it runs, as far as the macro knows it.

use pairwise_core::Options;
use pairwise_core::collect::IteratorExt;
use pairwise_core::suite::SuiteRequest;

use super::types::{Description, Rule};
use crate::fields::{Reader, Writer};

/// The most cases of a suite that is planned when it runs.
pub(crate) const MAX_RUNTIME_CASES: usize = 100_000;

/// What the macro hands to the run, in place of a plan.
pub struct Outline {
    /// The names and options, with no cases. A `#[values_from]` has one value so far, and the last
    /// parameters are the [questions](pairwise_core::suite::answer_questions), named by their source.
    pub suite: Description,
    /// What to plan, once the lists and the answers are known. It has no axes.
    pub request: SuiteRequest,
    /// The parameters that each question depends on.
    pub questions: Vec<Vec<usize>>,
    /// The strength that a variable asks for, with the seed that one does.
    pub raised: Option<(usize, Option<u64>)>,
    /// Whether the body asks for its case, and so needs the plan wherever it runs.
    pub has_context: bool,
}

impl Outline {
    /// One line of text. All the request's conditions travel as the rules of the description.
    pub fn encode(&self) -> String {
        let (request, mut suite, mut out) = (&self.request, self.suite.clone(), Writer::default());
        (suite.plan.model, suite.options) = (request.model.clone(), request.options.clone());
        suite.plan.ignored_values.clone_from(&request.ignored_values);
        let owners = request.undefined.iter().map_to_vec(|(owner, _)| *owner);
        suite.plan.model.rules.append(&mut request.known_failures.clone());
        for (_, undefined) in &request.undefined {
            suite.plan.model.rules.push(undefined.clone());
        }
        suite.rules.resize(suite.plan.model.rules.len(), Rule::default());
        out.number(request.model.rules.len()).numbers(&owners).numbers(&request.partial_rules);
        out.flag(request.ignored).number(request.first.unwrap_or(0)).flag(self.has_context);
        let (strength, seed) = self.raised.unwrap_or_default();
        out.number(strength)
            .flag(seed.is_some())
            .large(seed.unwrap_or(0))
            .number(self.questions.len());
        for parameters in &self.questions {
            out.numbers(parameters);
        }
        [out.line(), &suite.encode()].concat()
    }

    /// Reads what [`encode`](Self::encode) wrote.
    pub fn decode(text: &str) -> Option<Self> {
        let mut fields = Reader::new(text);
        let (constraints, owners, partial_rules) =
            (fields.number()?, fields.numbers()?, fields.numbers()?);
        let (ignored, first, has_context) = (fields.flag()?, fields.number()?, fields.flag()?);
        let (strength, has_seed, seed) = (fields.number()?, fields.flag()?, fields.large()?);
        let raised = (strength > 0).then_some((strength, has_seed.then_some(seed)));
        let mut questions = Vec::new();
        for _ in 0..fields.number()? {
            questions.push(fields.numbers()?);
        }
        let mut suite = Description::decode(fields.rest())?;
        let mut model = suite.plan.model.clone();
        suite.rules.truncate(model.rules.len() - owners.len());
        let undefined = model.rules.split_off(suite.rules.len());
        let request = SuiteRequest {
            known_failures: model.rules.split_off(constraints),
            partial_rules,
            undefined: owners.into_iter().zip(undefined).collect_vec(),
            ignored,
            ignored_values: suite.plan.ignored_values.clone(),
            first: (first > 0).then_some(first),
            options: Options { max_rows: MAX_RUNTIME_CASES, ..suite.options.clone() },
            ..SuiteRequest::new(model)
        };
        Some(Outline { suite, request, questions, raised, has_context })
    }
}
