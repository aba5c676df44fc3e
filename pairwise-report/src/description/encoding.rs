//! A description as one line of fields. Stored records hold this text, so fields are only ever
//! added, at its end.

use pairwise_core::collect::IteratorExt;
use pairwise_core::suite::Case;
use pairwise_core::{Effort, MAX_PARAMETERS, Method, Row, Scale};

use super::model;
use super::types::{Description, Locking, Parameter, Rule, Runtime, Step, Value, Within};
use crate::fields::{Reader, Writer, fingerprint};

impl Description {
    /// One line of text, which starts with what [`Head`] reads.
    pub fn encode(&self) -> String {
        let mut body = Writer::default();
        self.encode_table(&mut body);
        body.text(&model::encode(&self.plan.model)).number(self.rules.len());
        for rule in &self.rules {
            body.text(&rule.text);
        }
        body.large(self.plan.lower_bound).flag(self.diagnose);
        body.number(self.explore.map_or(0, |runs| runs + 1));
        for parameter in &self.parameters {
            body.text(&parameter.name);
            for value in &parameter.values {
                let unusual = value.condition != equality(&parameter.name, &value.source);
                body.text(&value.source).optional(value.label.as_deref());
                body.optional(unusual.then_some(&value.condition));
            }
        }
        for (case, name) in self.plan.cases.iter().zip(&self.case_names) {
            body.text(name).flag(case.ignored);
        }
        body.cells(&self.plan.ignored_values).flag(self.serial);
        body.raw(self.options.method.name()).raw(self.options.effort.name());
        body.large(self.options.seed);
        for rule in &self.rules {
            body.optional(rule.expected.as_deref());
        }
        for parameter in &self.parameters {
            write_scale(
                &mut body,
                if parameter.within.is_some() { &Scale::None } else { &parameter.scale },
            );
        }
        // Features that leave the plan as it is leave the stamp too.
        let (mut start, mut end) = (Writer::default(), Writer::default());
        start.large(fingerprint(body.line())).texts(&self.features.enabled);
        end.flag(self.features.default_is_off);
        // A field is written if it says something, or a later one does.
        let writes_nesting = self.locking.is_some()
            || self.runtime.is_some()
            || self.parameters.iter().any(|parameter| parameter.within.is_some());
        if writes_nesting || !self.commands.is_empty() {
            end.texts(&self.commands);
        }
        if writes_nesting {
            self.encode_nesting(&mut end);
        }
        if let Some(Locking { key, model, file, known_failures, includes }) = &self.locking {
            end.text(key).large(*model).large(*file);
            end.number(known_failures.start).number(known_failures.end).number(includes.len());
            for include in includes {
                end.cells(include);
            }
        } else if let Some(Runtime { stamp, types }) = &self.runtime {
            end.text("").large(*stamp).texts(types);
        }
        [start.line(), body.line(), end.line()].concat()
    }

    fn encode_nesting(&self, out: &mut Writer) {
        for Parameter { within, scale, .. } in &self.parameters {
            out.flag(within.is_some());
            let Some(Within { parent, steps, variable, has_patterns }) = within else { continue };
            out.number(parent.0).number(parent.1).text(variable).flag(*has_patterns);
            out.number(steps.len());
            for Step { opening, field, index, count } in steps {
                out.text(opening).text(field).number(*index).number(*count);
            }
            write_scale(out, scale);
        }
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
        for case in &self.plan.cases {
            for &value in &case.row {
                push(value);
            }
            push(case.known_failure.map_or(0, |rule| rule + 1));
        }
        body.number(self.plan.cases.len()).number(self.parameters.len()).number(width).raw(&table);
    }

    /// Reads what [`encode`](Self::encode) wrote. Every index in the result is in range.
    pub fn decode(text: &str) -> Option<Self> {
        let head = Head::decode(text)?;
        let mut fields = Reader::new(head.table);
        fields.raw()?;
        let mut suite = Description::new(model::decode(&fields.text()?)?);
        for text in fields.texts()? {
            suite.rules.push(Rule { text, expected: None });
        }
        suite.plan.lower_bound = fields.large()?;
        suite.diagnose = fields.flag()?;
        suite.explore = fields.number()?.checked_sub(1);
        for size in suite.plan.model.sizes() {
            let mut parameter = Parameter { name: fields.text()?, ..Parameter::default() };
            for _ in 0..size {
                let (source, label) = (fields.text()?, fields.optional()?);
                let condition = fields.optional()?.unwrap_or(equality(&parameter.name, &source));
                parameter.values.push(Value { source, label, condition });
            }
            suite.parameters.push(parameter);
        }
        for index in 0..head.cases {
            let (row, known_failure) = head.case(index)?;
            if !suite.plan.model.has_row(&row) || known_failure >= Some(suite.rules.len()) {
                return None;
            }
            suite.case_names.push(fields.text()?);
            suite.plan.cases.push(Case { row, known_failure, ignored: fields.flag()? });
        }
        suite.features.enabled = head.features;
        // Records of version 1 end here.
        if !fields.rest().is_empty() {
            suite.decode_additions(&mut fields)?;
        }
        Some(suite)
    }

    fn decode_additions(&mut self, fields: &mut Reader<'_>) -> Option<()> {
        (self.plan.ignored_values, self.serial) = (fields.cells(&self.plan.model)?, fields.flag()?);
        self.options.method = Method::from_name(fields.raw()?)?;
        self.options.effort = Effort::from_name(fields.raw()?)?;
        self.options.seed = fields.large()?;
        for rule in &mut self.rules {
            rule.expected = fields.optional()?;
        }
        for parameter in &mut self.parameters {
            parameter.scale = read_scale(fields, parameter.values.len())?;
        }
        self.features.default_is_off = fields.flag()?;
        if !fields.rest().is_empty() {
            let sizes = [0, self.case_names.len()];
            self.commands = fields.texts().filter(|all| sizes.contains(&all.len()))?;
        }
        if !fields.rest().is_empty() {
            self.decode_nesting(fields)?;
        }
        // An empty key stands for none, where later fields follow.
        if let Some(key) = fields.text().filter(|key| !key.is_empty()) {
            let (model, file) = (fields.large()?, fields.large()?);
            let known_failures = fields.number()?..fields.number()?;
            self.plan.model.rules.get(known_failures.clone())?;
            let mut includes = Vec::new();
            for _ in 0..fields.number()? {
                includes.push(fields.cells(&self.plan.model)?);
            }
            self.locking = Some(Locking { key, model, file, known_failures, includes });
        }
        if let Some(stamp) = fields.large() {
            self.runtime = Some(Runtime { stamp, types: fields.texts()? });
        }
        Some(())
    }

    fn decode_nesting(&mut self, fields: &mut Reader<'_>) -> Option<()> {
        for (position, parameter) in self.parameters.iter_mut().enumerate() {
            if !fields.flag()? {
                continue;
            }
            let (model, parent) = (&mut self.plan.model, (fields.number()?, fields.number()?));
            model.parameters[..position].get(parent.0)?.get(parent.1)?;
            model.parameters[position].last_mut()?.absent = true;
            let (variable, has_patterns, mut steps) = (fields.text()?, fields.flag()?, Vec::new());
            for _ in 0..fields.number().filter(|&steps| steps > 0)? {
                let (opening, field, index) = (fields.text()?, fields.text()?, fields.number()?);
                let count = fields.number().filter(|&count| count <= MAX_PARAMETERS)?;
                steps.push(Step { opening, field, index, count });
            }
            parameter.scale = read_scale(fields, model.present(position))?;
            parameter.within = Some(Within { parent, steps, variable, has_patterns });
        }
        Some(())
    }
}

fn write_scale(out: &mut Writer, scale: &Scale) {
    match scale {
        Scale::None => out.raw(""),
        Scale::Integers(all) => all.iter().fold(out.raw("i"), |out, n| out.raw(&n.to_string())),
        Scale::Floats(all) => all.iter().fold(out.raw("f"), |out, n| out.large(n.to_bits())),
        Scale::Chars(all) => out.raw("c").text(&String::from_iter(all)),
        Scale::Symbols { kind, ids } => out.raw("s").number(*kind).numbers(ids),
    };
}

fn read_scale(fields: &mut Reader<'_>, size: usize) -> Option<Scale> {
    let (mut integers, mut floats) = (Vec::new(), Vec::new());
    match fields.raw()? {
        "" => Some(Scale::None),
        "i" => {
            for _ in 0..size {
                integers.push(fields.raw()?.parse().ok()?);
            }
            Some(Scale::Integers(integers))
        }
        "f" => {
            for _ in 0..size {
                floats.push(f64::from_bits(fields.large()?));
            }
            Some(Scale::Floats(floats))
        }
        "c" => {
            let chars = fields.text()?.chars().collect_vec();
            (chars.len() == size).then_some(Scale::Chars(chars))
        }
        "s" => {
            let (kind, ids) = (fields.number()?, fields.numbers()?);
            (ids.len() == size).then_some(Scale::Symbols { kind, ids })
        }
        _ => None,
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
    features: Vec<String>,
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
