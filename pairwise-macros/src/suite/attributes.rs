//! Sorts the attributes of the function by where each must go.

use super::values::Value;
use crate::error::{error, Errors, Result};
use crate::syntax::{split, take_attributes, Attribute, Function, Grammar, Literal, Token};

const RULES: [&str; 5] = ["exclude", "require", "include", "strength", "known_failure"];
const LINTS: [&str; 5] = ["allow", "expect", "warn", "deny", "forbid"];
const FOR_BODY: [&str; 6] = ["doc", "inline", "cold", "track_caller", "must_use", "coverage"];
const OTHER_GENERATORS: [&str; 4] = ["pairwise_test", "rstest", "test_case", "test_matrix"];

#[derive(Default)]
pub(crate) struct Attributes {
    /// `exclude`, `require`, `include`, `strength` and `known_failure`.
    pub(crate) rules: Vec<Attribute>,
    pub(crate) rows: Vec<TableRow>,
    pub(crate) expectation: Expectation,
    /// Lint levels, which apply to the body and to the values.
    pub(crate) lints: Vec<Attribute>,
    pub(crate) on_body: Vec<Attribute>,
    /// Macros such as `tokio::test`. They go on one inner function that every case calls: that is
    /// quick to compile, and a `#[test]` that they add there registers no second test.
    pub(crate) wrappers: Vec<Attribute>,
    /// The few macros that work only on the test itself, since they ignore it or move it to
    /// another thread.
    pub(crate) on_cases: Vec<Attribute>,
}

/// `#[ignore]` and `#[should_panic]`, for a suite or for one row of its table.
#[derive(Clone, Default)]
pub(crate) struct Expectation {
    pub(crate) ignore: Option<Attribute>,
    /// What the message must contain.
    pub(crate) panic: Option<String>,
}

/// One `#[case(...)]`.
pub(crate) struct TableRow {
    pub(crate) attribute: Attribute,
    /// The row as a value of the parameter `case`.
    pub(crate) value: Value,
    pub(crate) cells: Vec<Value>,
    pub(crate) expectation: Expectation,
}

pub(crate) fn is_lint(attribute: &Attribute) -> bool {
    LINTS.contains(&attribute.path.as_str())
}

/// Whether `attribute` only speaks to the compiler or its tools.
pub(crate) fn is_for_compiler(attribute: &Attribute) -> bool {
    is_lint(attribute)
        || attribute.path.starts_with("rustfmt::")
        || attribute.path.starts_with("clippy::")
}

impl Attributes {
    pub(crate) fn sort(function: &Function, errors: &mut Errors) -> Attributes {
        let mut sorted = Attributes::default();
        // As in rstest, what stands before a `#[case]` belongs to that row.
        let mut pending: Vec<&Attribute> = Vec::new();
        for attribute in &function.attributes {
            let path = attribute.path.as_str();
            if path == "case" || path.starts_with("case::") {
                let row = TableRow::parse(attribute, &std::mem::take(&mut pending), &sorted.rows);
                sorted.rows.extend(errors.keep(row));
            } else if matches!(path, "ignore" | "should_panic" | "weight" | "invalid") {
                pending.push(attribute);
            } else {
                errors.keep(sorted.place(attribute));
            }
        }
        for attribute in pending {
            errors.keep(sorted.expectation.set(attribute));
        }
        if let Some(keyword) = function.qualifier("async").filter(|_| sorted.wrappers.is_empty()) {
            let message = "an async suite needs a runtime: add `#[tokio::test]` or the like \
                           below `#[pairwise_test]`";
            errors.push(error(keyword.alone(), message));
        }
        if let Some(keyword) = function.qualifier("unsafe") {
            errors
                .push(error(keyword.alone(), "a test cannot be `unsafe`: use a block in its body"));
        }
        sorted
    }

    fn place(&mut self, attribute: &Attribute) -> Result<()> {
        let path = attribute.path.as_str();
        let arguments = attribute.arguments("").unwrap_or_default();
        let list = match path {
            _ if RULES.contains(&path) => &mut self.rules,
            _ if is_lint(attribute) => &mut self.lints,
            _ if attribute.last_segment() == "conditions" => &mut self.on_body,
            _ if FOR_BODY.contains(&path) || is_for_compiler(attribute) => &mut self.on_body,
            _ if OTHER_GENERATORS.contains(&attribute.last_segment()) => {
                return Err(attribute.error(
                    "this would make a second set of tests: remove it, and list values with \
                     `#[values(...)]` or rows with `#[case(...)]`",
                ));
            }
            "values" | "range" | "types" | "context" => {
                return Err(attribute.error("this belongs in the signature, before what it is for"));
            }
            "test_attr" => return self.place(&attribute.replaced_by(arguments)),
            "trace" | "notrace" if arguments.is_empty() => {
                return Err(attribute.error(
                    "a failed case always prints its values: remove this, \
                     or write its full path if it is not rstest's",
                ));
            }
            "awt" => return Err(attribute.error(super::FUTURE_REMEDY)),
            // ntest's takes milliseconds, and rstest's a `Duration`.
            "timeout" if arguments.len() > 1 => {
                return Err(attribute.error(
                    "rstest's `#[timeout]` is not built in: use `#[ntest::timeout(milliseconds)]`, \
                     your runtime's `timeout` in the body, or nextest's `slow-timeout`",
                ));
            }
            _ if attribute.last_segment() == "timeout" => &mut self.on_cases,
            _ if path.starts_with("test_with::") || path.starts_with("rustversion::") => {
                &mut self.on_cases
            }
            _ => &mut self.wrappers,
        };
        list.push(attribute.clone());
        Ok(())
    }
}

impl Expectation {
    fn set(&mut self, attribute: &Attribute) -> Result<()> {
        match attribute.path.as_str() {
            "ignore" if attribute.rest().is_empty() || attribute.string().is_some() => {
                self.ignore = Some(attribute.clone());
            }
            "ignore" => return Err(attribute.misused("ignore = \"reason\"")),
            "should_panic" => self.panic = Some(expected_message(attribute)?),
            _ => {
                return Err(
                    attribute.error("this belongs before a value, or before a `#[case(...)]`")
                )
            }
        }
        Ok(())
    }
}

fn expected_message(attribute: &Attribute) -> Result<String> {
    const USAGE: &str = "should_panic(expected = \"part of the message\")";
    if attribute.rest().is_empty() {
        return Ok(String::new());
    }
    if let Some(message) = attribute.string() {
        return Ok(message);
    }
    match split(attribute.arguments(USAGE)?, ",", Grammar::Expression)[..] {
        [[name, equals, value @ ..]] if name.is("expected") && equals.is("=") => {
            match Literal::parse(value) {
                Some(Literal::Text(message)) => Ok(message),
                _ => Err(attribute.misused(USAGE)),
            }
        }
        _ => Err(attribute.misused(USAGE)),
    }
}

impl TableRow {
    fn parse(attribute: &Attribute, marks: &[&Attribute], earlier: &[TableRow]) -> Result<Self> {
        let numbered =
            Token::word(&format!("case_{}", earlier.len() + 1), attribute.tokens[1].span());
        let name = match attribute.path_tokens() {
            [_] => numbered,
            // rstest lets rows share a name, so later ones go by their numbers.
            [_, _, name] if earlier.iter().any(|row| row.value.text == name.text) => numbered,
            [_, _, name] => name.clone(),
            _ => return Err(attribute.misused("case::name(1, 2)")),
        };
        let mut value = Value::new(vec![name]);
        let mut expectation = Expectation::default();
        for mark in marks {
            if !value.mark(mark)? {
                expectation.set(mark)?;
            }
        }
        let mut cells = Vec::new();
        let written =
            if attribute.rest().is_empty() { &[] } else { attribute.arguments("case(1, 2)")? };
        for cell in split(written, ",", Grammar::Expression) {
            if let Some(misplaced) = take_attributes(cell).0.first() {
                return Err(
                    misplaced.error("a row is one value: put this before its `#[case(...)]`")
                );
            }
            if cell.is_empty() {
                return Err(attribute.error("a value is missing here: remove the extra comma"));
            }
            cells.push(Value::new(cell.to_vec()));
        }
        Ok(TableRow { attribute: attribute.clone(), value, cells, expectation })
    }
}
