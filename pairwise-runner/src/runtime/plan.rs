//! From a suite's outline, its lists and the answers to its rules, to its description.

use pairwise_core::collect::IteratorExt;
use pairwise_core::suite::{Answer, Case, SuiteRequest, answer_questions, plan_suite};
use pairwise_core::{MAX_VALUES, Model, Value};
use pairwise_report::description::{Description, Outline, Runtime};
use pairwise_report::fields::fingerprint;
use pairwise_report::outcome::Failure;
use pairwise_report::text::{self, runtime};

use super::names;
use crate::compiled::{List, MISMATCH};
use crate::row::attempt::quietly;
use crate::row::call::Call;
use crate::suite::Suite;

/// No question has this number, so asking it has the suite note its lists.
const NOTE_LISTS: usize = usize::MAX;

impl Suite {
    pub(crate) fn outline(&self) -> Outline {
        Outline::decode(self.compiled.literal).expect(MISMATCH)
    }

    /// Gives the suite its description, once. One that cannot be planned gets a single case, on
    /// which a record can show that it failed.
    pub(crate) fn plan(&'static self) -> Result<(), &'static str> {
        let refusal = self.refusal.get_or_init(|| {
            let planned = self.ask.map(|_| self.described())?;
            let refusal = planned.as_ref().err().map(|refusal| text::plain(refusal));
            self.compiled.set_plan(planned.unwrap_or_else(|_| {
                let mut suite = Description::new(Model::new([]));
                (suite.plan.cases, suite.case_names) =
                    (vec![Case::default()], vec!["case_01".to_owned()]);
                Description { runtime: Some(Runtime::default()), diagnose: false, ..suite }
            }));
            refusal
        });
        refusal.as_deref().map_or(Ok(()), Err)
    }

    /// Evaluates the lists, and gives a hash of them and the outline. That is all which a child
    /// must have in common with its parent, as it is told its rows.
    pub(crate) fn stamp_of_lists(&'static self) -> Result<u64, String> {
        let lists = self.lists()?.0;
        let mut text = self.compiled.literal.to_owned();
        for list in self.compiled.set_lists(lists) {
            text += &list.names.join("\n");
            text.push('\t');
        }
        Ok(fingerprint(&text))
    }

    /// The lists, and the names of the items that the includes ask for.
    fn lists(&'static self) -> Result<(Vec<List>, Vec<String>), String> {
        let call = Call::new(&self.compiled, None, Vec::new());
        let panicked =
            |at: Failure| format!("a #[values_from] panicked at {}: {}", at.place, at.message);
        self.ask(&call, NOTE_LISTS).map_err(panicked)?;
        let state = &mut *call.state();
        Ok((std::mem::take(&mut state.lists), std::mem::take(&mut state.included)))
    }

    fn ask(&self, call: &Call, question: usize) -> Result<bool, Failure> {
        quietly(call, &mut || self.ask.expect(MISMATCH)(call, question))
    }

    fn described(&'static self) -> Result<Description, String> {
        let Outline { mut suite, mut request, questions, raised, .. } = self.outline();
        let mut about =
            Runtime { stamp: self.stamp_of_lists()?, ..suite.runtime.take().expect(MISMATCH) };
        let (again, included) = self.lists()?;
        for (list, again) in self.compiled.lists().iter().zip(again) {
            let parameter = &mut suite.parameters[list.parameter];
            check_list(&parameter.name, &list.names, &again.names)?;
            names::fill(parameter, list);
            request.model.parameters[list.parameter] = vec![Value::default(); list.names.len()];
            list.type_name.clone_into(&mut about.types[list.parameter]);
        }
        self.find_included(&suite, &mut request, included)?;

        let asked = suite.parameters.split_off(suite.parameters.len() - questions.len());
        let mut panics: Vec<Option<String>> = vec![None; questions.len()];
        let mut answer = |question: usize, row: &[usize]| match self
            .ask(&Call::new(&self.compiled, None, row.to_vec()), question)
        {
            Ok(true) => Answer::Yes,
            Ok(false) => Answer::No,
            Err(failure) => {
                let source = &asked[question].name;
                panics[question]
                    .get_or_insert_with(|| format!("`{source}` with {:?}", failure.message));
                Answer::Undefined
            }
        };
        let owners = request.undefined.iter().map_to_vec(|undefined| undefined.0);
        answer_questions(&mut request, &questions, &mut answer)
            .map_err(|question| runtime::too_wide(&asked[question].name))?;

        suite.plan.model = request.model.clone();
        let mut planned = plan_suite(&request);
        if let (Ok(usual), Some((strength, seed))) = (&planned, raised) {
            usual.raise(&mut request, strength, seed);
            planned = plan_suite(&request);
        }
        let planned = planned.map_err(|refusals| {
            let panic = |undefined: usize| {
                let rule = &suite.rules[owners[undefined]].text;
                let own = (0..asked.len()).filter(|&question| rule.contains(&asked[question].name));
                let seen = own.filter_map(|question| panics[question].clone()).next();
                format!("{} in {rule}", seen.unwrap_or("an operation".to_owned()))
            };
            runtime::refusal(&suite, &refusals[0], &panic)
        })?;
        (suite.plan, suite.runtime) = (planned.plan, Some(about));
        suite.case_names = names::of_cases(&suite);
        Ok(suite)
    }

    /// Puts the `included` items into the includes. A string may also spell an item's `Debug` text.
    fn find_included(
        &self,
        suite: &Description,
        request: &mut SuiteRequest,
        included: Vec<String>,
    ) -> Result<(), String> {
        let mut included = included.into_iter();
        for (parameter, value) in request.model.includes.iter_mut().flatten() {
            if let Some(list) =
                self.compiled.lists().iter().find(|list| list.parameter == *parameter)
            {
                let wanted = included.next().expect(MISMATCH);
                let found = list.names.iter().position(|name| *name == wanted);
                *value = found
                    .or_else(|| list.names.iter().position(|name| format!("{name:?}") == wanted))
                    .ok_or_else(|| {
                        runtime::not_an_item(&suite.parameters[*parameter].name, &wanted)
                    })?;
            }
        }
        Ok(())
    }
}

/// `again` are the items of a second evaluation of the list.
fn check_list(argument: &str, items: &[String], again: &[String]) -> Result<(), String> {
    Err(if items.is_empty() {
        runtime::no_items(argument)
    } else if items.len() > MAX_VALUES {
        runtime::too_many_items(argument, MAX_VALUES)
    } else if let Some(twice) = names::repeats(items).iter().position(|&repeats| repeats) {
        runtime::same_name(argument, &items[twice])
    } else if items != again {
        runtime::unsteady_list(argument)
    } else {
        return Ok(());
    })
}
