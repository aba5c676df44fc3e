//! Writes records in version 1 of the format of `docs/records.md`, with no suite to compile.

use std::fs;
use std::path::Path;

use pairwise_core::suite::Case;
use pairwise_core::{Model, Row};
use pairwise_report::description::{Description, Parameter, Value};
use pairwise_report::fields::Writer;

/// A suite with these parameters and values, and a case for each of `rows`.
pub(crate) fn describe(
    parameters: &[(impl ToString, Vec<impl ToString>)],
    rows: Vec<Row>,
) -> Description {
    let mut suite = Description::new(Model::new(parameters.iter().map(|(_, values)| values.len())));
    for (name, values) in parameters {
        let name = name.to_string();
        let value = |source: String| Value {
            condition: format!("{name} == {source}"),
            source,
            label: None,
        };
        let values = values.iter().map(ToString::to_string).map(value).collect();
        suite.parameters.push(Parameter { name, values, ..Parameter::default() });
    }
    suite.case_names = (1..=rows.len()).map(|number| format!("case_{number}")).collect();
    suite.plan.cases = rows.into_iter().map(|row| Case { row, ..Case::default() }).collect();
    suite
}

pub(crate) struct Record {
    name: String,
    text: String,
}

impl Record {
    /// The start of a run of `suite`, at `time` in milliseconds. Its binary is `executable`.
    pub(crate) fn new(
        name: &str,
        suite: &Description,
        run: &str,
        time: u64,
        executable: &str,
    ) -> Self {
        let mut fields = Writer::default();
        fields.number(1).text("shop").text("--lib").text(name).text("src/lib.rs:7");
        fields.text("cargo test --lib").text(run).large(time).text(executable).large(time);
        let mut record = Self { name: name.to_owned(), text: String::new() };
        record.entry("suite", &(fields.line().to_owned() + &suite.encode()));
        record
    }

    pub(crate) fn entry(&mut self, kind: &str, fields: &str) -> &mut Self {
        self.text += &format!("\n{kind}\t{fields}\\.");
        self
    }

    /// `details` are a failure's place and message, or the reason for a skip.
    pub(crate) fn case(&mut self, index: usize, outcome: &str, details: &[&str]) -> &mut Self {
        let mut fields = Writer::default();
        fields.number(index).large(1).raw(outcome);
        for detail in details {
            fields.text(detail);
        }
        self.entry("case", fields.number(0).line())
    }

    pub(crate) fn cause(
        &mut self,
        cells: &[(usize, usize)],
        cases: &[usize],
        failure: [&str; 2],
    ) -> &mut Self {
        let mut fields = Writer::default();
        fields.optional(None).text(failure[0]).text(failure[1]).numbers(cases);
        fields.number(2).numbers(&[]).number(0).number(1).number(cells.len());
        for &(parameter, value) in cells {
            fields.number(parameter).number(value);
        }
        self.entry("finding", fields.line())
    }

    pub(crate) fn save(&self, root: &Path) {
        let folder = root.join("shop").join(&self.name);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("run.pairwise"), &self.text).unwrap();
    }
}
