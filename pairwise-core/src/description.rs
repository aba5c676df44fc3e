//! A suite as its author wrote it: the model, its names and its plan.
//!
//! The macro encodes a [`Description`] into one string literal, which is far cheaper to compile
//! than nested statics. The runner copies that text into its records, where the command finds it.

use crate::fields::{Reader, Writer, fingerprint};
use crate::{Model, Row};

/// Everything that is known of a suite at compile time.
#[derive(Clone)]
pub struct Description {
    /// The model that the plan was made from. Its rules also exclude each known failure.
    pub model: Model,
    /// The names behind the model's parameters.
    pub parameters: Vec<Parameter>,
    /// The attribute behind each of the model's rules, as it was typed.
    pub rules: Vec<String>,
    /// The plan, and the cases that stand for known failures.
    pub cases: Vec<PlannedCase>,
    /// No plan for the model has fewer rows.
    pub lower_bound: u64,
    /// Whether a failure may be followed by extra runs.
    pub diagnose: bool,
    /// How many runs the `explore` test may take, if the suite has one.
    pub explore: Option<usize>,
    /// The cargo features that the suite's crate was built with.
    pub features: Vec<String>,
}

/// An argument, a generic parameter, or the `#[case]` rows.
#[derive(Clone, Default)]
pub struct Parameter {
    /// What rules call it.
    pub name: String,
    /// Its domain.
    pub values: Vec<ValueText>,
}

/// The ways in which one value is written. Each is a single line.
#[derive(Clone, Default)]
pub struct ValueText {
    /// As the author typed it.
    pub source: String,
    /// Its doc comment, or the name of its `#[case]` row.
    pub label: Option<String>,
    /// The condition that selects it in a rule, such as `!tls` or `os == "mac"`.
    pub condition: String,
}

/// One `#[test]` of a suite.
#[derive(Clone, Default)]
pub struct PlannedCase {
    /// The last segment of the test's name.
    pub name: String,
    /// Its values.
    pub row: Row,
    /// The rule of the `#[known_failure]` that this case stands for, and so must fail.
    pub known_failure: Option<usize>,
    /// Whether the test is `#[ignore]`d.
    pub ignored: bool,
}

impl Description {
    /// A description of `model` with no names, no cases and the default options.
    pub fn new(model: Model) -> Self {
        Description {
            model,
            parameters: Vec::new(),
            rules: Vec::new(),
            cases: Vec::new(),
            lower_bound: 0,
            diagnose: true,
            explore: None,
            features: Vec::new(),
        }
    }

    /// The parameter that has an invalid value in `row`.
    pub fn invalid_parameter(&self, row: &[usize]) -> Option<usize> {
        self.model.invalid_parameter(row)
    }

    /// One line of text, which starts with what [`Head`] reads.
    pub fn encode(&self) -> String {
        let mut body = Writer::default();
        self.encode_table(&mut body);
        body.text(&self.model.encode()).texts(&self.rules).large(self.lower_bound);
        body.number(self.diagnose as usize).number(self.explore.map_or(0, |runs| runs + 1));
        for parameter in &self.parameters {
            body.text(&parameter.name);
            for value in &parameter.values {
                let unusual = value.condition != equality(&parameter.name, &value.source);
                body.text(&value.source).optional(value.label.as_deref());
                body.optional(unusual.then_some(&value.condition));
            }
        }
        for case in &self.cases {
            body.text(&case.name).number(case.ignored as usize);
        }
        let mut whole = Writer::default();
        whole.large(fingerprint(body.line())).texts(&self.features);
        whole.line().to_owned() + body.line()
    }

    /// Writes the rows in cells of one width, so that a case finds its own without a search.
    /// A row's last cell is its known failure, counted from one.
    fn encode_table(&self, body: &mut Writer) {
        let mut largest = self.rules.len();
        for parameter in &self.parameters {
            largest = largest.max(parameter.values.len());
        }
        let width = largest.max(1).ilog(16) as usize + 1;
        let mut table = String::new();
        let mut push = |cell: usize| {
            for digit in (0..width).rev() {
                table.push(b"0123456789abcdef"[(cell >> (4 * digit)) & 15] as char);
            }
        };
        for case in &self.cases {
            for &value in &case.row {
                push(value);
            }
            push(case.known_failure.map_or(0, |rule| rule + 1));
        }
        body.number(self.cases.len()).number(self.parameters.len()).number(width).raw(&table);
    }

    /// Reads what [`encode`](Self::encode) wrote. Every index in the result is in range.
    pub fn decode(text: &str) -> Option<Self> {
        let head = Head::decode(text)?;
        let mut fields = Reader::new(head.table);
        fields.raw()?;
        let mut suite = Description::new(Model::decode(&fields.text()?)?);
        suite.rules = fields.texts()?;
        suite.lower_bound = fields.large()?;
        suite.diagnose = fields.number()? != 0;
        suite.explore = fields.number()?.checked_sub(1);
        let sizes = suite.model.sizes();
        for &size in &sizes {
            let mut parameter = Parameter { name: fields.text()?, values: Vec::new() };
            for _ in 0..size {
                let (source, label) = (fields.text()?, fields.optional()?);
                let condition = fields.optional()?.unwrap_or(equality(&parameter.name, &source));
                parameter.values.push(ValueText { source, label, condition });
            }
            suite.parameters.push(parameter);
        }
        for index in 0..head.cases {
            let (row, known_failure) = head.case(index)?;
            let mut in_range = row.len() == sizes.len() && known_failure < Some(suite.rules.len());
            for parameter in 0..row.len() {
                in_range = in_range && row[parameter] < sizes[parameter];
            }
            let (name, ignored) = (fields.text()?, fields.number()? != 0);
            in_range
                .then(|| suite.cases.push(PlannedCase { name, row, known_failure, ignored }))?;
        }
        suite.features = head.features;
        Some(suite)
    }
}

fn equality(name: &str, source: &str) -> String {
    format!("{name} == {source}")
}

/// The part of an encoded description that a passing case needs. Reading it takes the same time
/// for a plan of any size, which matters where each case has a process of its own.
pub struct Head<'a> {
    /// A hash that changes with the model, the names, the options and the plan.
    pub stamp: u64,
    /// The number of cases.
    pub cases: usize,
    /// As in [`Description`].
    pub features: Vec<String>,
    parameters: usize,
    width: usize,
    table: &'a str,
}

impl<'a> Head<'a> {
    /// Reads the start of what [`Description::encode`] wrote.
    pub fn decode(text: &'a str) -> Option<Self> {
        let mut fields = Reader::new(text);
        Some(Head {
            stamp: fields.large()?,
            features: fields.texts()?,
            cases: fields.number()?,
            parameters: fields.number()?,
            width: fields.number()?,
            table: fields.rest(),
        })
    }

    /// A case's row and its known failure.
    pub fn case(&self, index: usize) -> Option<(Row, Option<usize>)> {
        let length = self.parameters.checked_add(1)?.checked_mul(self.width)?;
        let cells = self.table.as_bytes().get(index.checked_mul(length)?..)?.get(..length)?;
        let mut row = Vec::new();
        let (mut cell, mut at) = (0, 0);
        while at < length {
            cell = cell << 4 | (cells[at] as char).to_digit(16)? as usize;
            at += 1;
            if at % self.width == 0 {
                row.push(cell);
                cell = 0;
            }
        }
        let known_failure = row.pop()?.checked_sub(1);
        Some((row, known_failure))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example() -> Description {
        let value =
            |source: String, condition: String| ValueText { source, label: None, condition };
        let numbers = (0..300).map(|n| value(n.to_string(), format!("n == {n}"))).collect();
        let mut flags =
            vec![value("true".into(), "on".into()), value("false".into(), "!on".into())];
        flags[1].label = Some("a\tb".into());
        let mut suite = Description::new(Model::new([300, 2]));
        suite.parameters = vec![
            Parameter { name: "n".into(), values: numbers },
            Parameter { name: "on".into(), values: flags },
        ];
        suite.rules = vec!["#[known_failure(on)]".into()];
        suite.cases = vec![
            PlannedCase { name: "a".into(), row: vec![299, 1], known_failure: None, ignored: true },
            PlannedCase {
                name: "b".into(),
                row: vec![16, 0],
                known_failure: Some(0),
                ignored: false,
            },
        ];
        suite
    }

    #[test]
    fn decoding_gives_back_what_was_encoded() {
        let text = example().encode();
        let suite = Description::decode(&text).unwrap();
        assert_eq!(suite.encode(), text);
        assert_eq!(suite.parameters[0].values[7].condition, "n == 7");
        assert_eq!(suite.parameters[1].values[1].condition, "!on");
        assert_eq!(Head::decode(&text).unwrap().case(1), Some((vec![16, 0], Some(0))));
    }

    #[test]
    fn a_cut_text_is_refused() {
        let text = example().encode();
        for length in (0..text.len()).step_by(7) {
            assert!(Description::decode(&text[..length]).is_none());
        }
    }

    #[test]
    fn the_stamp_follows_the_plan_but_not_the_features() {
        let stamp = |suite: &Description| Head::decode(&suite.encode()).unwrap().stamp;
        let mut suite = example();
        suite.features.push("tls".into());
        assert_eq!(stamp(&suite), stamp(&example()));
        suite.cases[0].row[0] = 1;
        assert_ne!(stamp(&suite), stamp(&example()));
    }
}
