//! A cause or a suspect, as data and as an entry of a record.

use pairwise_core::Combination;
use pairwise_core::causes::{self, Evidence, Formula};

use crate::description::Description;
use crate::fields::{Reader, Writer};
use crate::formula;
use crate::outcome::Failure;

/// A cause or a suspect.
#[derive(Clone, PartialEq, Debug)]
pub struct Finding {
    /// Which of the two it is, and why.
    pub standing: Standing,
    /// The rows to blame. A cause has exactly one. A suspect has the likeliest first, or none if
    /// no values are under suspicion.
    pub formulas: Vec<Formula>,
    /// The values that the first formula speaks of, in one row that it has and that failed.
    pub example: Combination,
    /// The failure, as its first case showed it.
    pub failure: Failure,
    /// Text that the messages of its failures have in common.
    pub expected: Option<String>,
    /// The failed cases that this explains. There are none if only extra runs showed it.
    pub cases: Vec<usize>,
    /// How many extra runs had the cause, and failed.
    pub extra_runs: usize,
    /// The parameters that were varied and made no difference.
    pub indifferent: Vec<usize>,
    /// The values that the rules force wherever the cause is present.
    pub tied: Combination,
    /// The values that the run did not select, and of which it therefore says nothing.
    pub left_out: Combination,
    /// Its last lines, where the cases are commands and not tests.
    pub advice: Option<Advice>,
}

/// What to do about a command that fails.
#[derive(Clone, PartialEq, Debug)]
pub struct Advice {
    /// Lines that follow the evidence.
    pub notes: Vec<String>,
    /// The shell command that shows the failure.
    pub rerun: String,
    /// The rule that accepts it.
    pub accept: Option<String>,
}

/// How far a finding can be trusted.
#[derive(Clone, PartialEq, Debug)]
pub enum Standing {
    /// It is a cause. Records of version 1 do not say on what evidence.
    Cause(Option<Evidence>),
    /// It is only a suspect.
    Suspect(Doubt),
}

/// Why a suspect is no cause.
#[derive(Clone, PartialEq, Debug)]
pub enum Doubt {
    /// The time for extra runs ran out.
    OutOfTime,
    /// The row passed when it ran again.
    NotReproducible,
    /// No row outside the plan passes, so extra runs may fail only for being extra.
    NoControl,
    /// Rows end differently since a failed run, even in a new process.
    StateLeftBehind,
    /// The extra runs contradicted each other, or failed in other ways.
    Unsettled,
    /// The suite or the run allows no extra runs.
    SwitchedOff,
    /// The run selected no other row to compare the case with.
    LoneCase,
    /// The test binary ends without a moment at which no test is running.
    NoQuietMoment,
    /// The test binary could not be started for extra runs.
    NotStarted,
    /// `PAIRWISE_DIAGNOSE` has this value, which means nothing.
    BadSetting(String),
    /// A record of version 1 gave its reason in these words.
    Worded(String),
}

impl Doubt {
    const NAMED: [(Doubt, &str); 9] = [
        (Doubt::OutOfTime, "out_of_time"),
        (Doubt::NotReproducible, "not_reproducible"),
        (Doubt::NoControl, "no_control"),
        (Doubt::StateLeftBehind, "state_left_behind"),
        (Doubt::Unsettled, "unsettled"),
        (Doubt::SwitchedOff, "switched_off"),
        (Doubt::LoneCase, "lone_case"),
        (Doubt::NoQuietMoment, "no_quiet_moment"),
        (Doubt::NotStarted, "not_started"),
    ];

    /// Its name in records and in JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Doubt::BadSetting(_) => "bad_setting",
            _ => Self::NAMED.iter().find(|named| named.0 == *self).map_or("other", |named| named.1),
        }
    }
}

impl Finding {
    /// An answer of the core's search, of which `row` is an example that ended in `failure`.
    /// `refusal` is why the runs ran out, if they did.
    pub fn new(
        found: causes::Finding,
        row: Option<&[usize]>,
        failure: Failure,
        refusal: Doubt,
    ) -> Self {
        let standing = match found.standing {
            causes::Standing::Cause(evidence) => Standing::Cause(Some(evidence)),
            causes::Standing::Suspect(doubt) => Standing::Suspect(match doubt {
                causes::Doubt::OutOfRuns => refusal,
                causes::Doubt::NotReproducible => Doubt::NotReproducible,
                causes::Doubt::NoControl => Doubt::NoControl,
                causes::Doubt::StateLeftBehind => Doubt::StateLeftBehind,
                causes::Doubt::Unsettled => Doubt::Unsettled,
            }),
        };
        let (mut example, mut formulas) = (Vec::new(), found.alternatives);
        if let Some(formula) = found.formula {
            for parameter in formula.parameters() {
                if let Some(row) = row {
                    example.push((parameter, row[parameter]));
                }
            }
            formulas.insert(0, formula);
        }
        Finding {
            standing,
            formulas,
            example,
            failure,
            expected: None,
            cases: found.cases,
            extra_runs: found.extra_runs,
            indifferent: Vec::new(),
            tied: found.tied,
            left_out: Vec::new(),
            advice: None,
        }
    }

    /// The formula of a cause. A suspect has none that can be relied on.
    pub fn cause(&self) -> Option<&Formula> {
        self.formulas.first().filter(|_| self.doubt().is_none())
    }

    /// Why it is only a suspect.
    pub fn doubt(&self) -> Option<&Doubt> {
        if let Standing::Suspect(doubt) = &self.standing { Some(doubt) } else { None }
    }

    pub(crate) fn write(&self, fields: &mut Writer) {
        match &self.standing {
            Standing::Cause(Some(Evidence::AllRows { rows })) => fields.raw("all").number(*rows),
            Standing::Cause(Some(Evidence::Combinations { rows, strength })) => {
                fields.raw("combinations").number(*rows).number(*strength)
            }
            Standing::Cause(None) => fields.raw("samples"),
            Standing::Suspect(doubt @ (Doubt::BadSetting(text) | Doubt::Worded(text))) => {
                fields.raw(doubt.name()).text(text)
            }
            Standing::Suspect(doubt) => fields.raw(doubt.name()),
        };
        self.failure.write(fields).numbers(&self.cases).number(self.extra_runs);
        fields.numbers(&self.indifferent).cells(&self.tied).number(self.formulas.len());
        for formula in &self.formulas {
            formula::write(fields, formula);
        }
        fields.cells(&self.example).cells(&self.left_out).optional(self.expected.as_deref());
        if let Some(advice) = &self.advice {
            fields.texts(&advice.notes).text(&advice.rerun).optional(advice.accept.as_deref());
        }
    }

    pub(crate) fn read(fields: &mut Reader<'_>, suite: &Description) -> Option<Self> {
        let standing = match fields.raw()? {
            "all" => Standing::Cause(Some(Evidence::AllRows { rows: fields.number()? })),
            "combinations" => {
                let (rows, strength) = (fields.number()?, fields.number()?);
                Standing::Cause(Some(Evidence::Combinations { rows, strength }))
            }
            "samples" => Standing::Cause(None),
            "bad_setting" => Standing::Suspect(Doubt::BadSetting(fields.text()?)),
            "other" => Standing::Suspect(Doubt::Worded(fields.text()?)),
            name => Standing::Suspect(Doubt::NAMED.into_iter().find(|named| named.1 == name)?.0),
        };
        let mut finding = Self::read_details(standing, fields, suite, formula::read)?;
        let model = &suite.plan.model;
        (finding.example, finding.left_out) = (fields.cells(model)?, fields.cells(model)?);
        finding.expected = fields.optional()?;
        if !suite.commands.is_empty() {
            let (notes, rerun, accept) = (fields.texts()?, fields.text()?, fields.optional()?);
            finding.advice = Some(Advice { notes, rerun, accept });
        }
        Some(finding)
    }

    /// In version 1 a doubt was a sentence, and a formula just values.
    pub(crate) fn read_version_1(fields: &mut Reader<'_>, suite: &Description) -> Option<Self> {
        let standing = match fields.optional()? {
            None => Standing::Cause(None),
            Some(words) if words == "out of time" => Standing::Suspect(Doubt::OutOfTime),
            Some(words) => Standing::Suspect(Doubt::Worded(words)),
        };
        Self::read_details(standing, fields, suite, |fields, suite| {
            Some(Formula::of_values(&fields.cells(&suite.plan.model)?))
        })
    }

    fn read_details(
        standing: Standing,
        fields: &mut Reader<'_>,
        suite: &Description,
        read_formula: fn(&mut Reader<'_>, &Description) -> Option<Formula>,
    ) -> Option<Self> {
        let mut finding = Finding {
            standing,
            failure: Failure::read(fields)?,
            cases: fields.numbers()?,
            extra_runs: fields.number()?,
            indifferent: fields.numbers()?,
            tied: fields.cells(&suite.plan.model)?,
            formulas: Vec::new(),
            example: Vec::new(),
            expected: None,
            left_out: Vec::new(),
            advice: None,
        };
        for _ in 0..fields.number()? {
            finding.formulas.push(read_formula(fields, suite)?);
        }
        let sound = finding.cases.iter().max() < Some(&suite.plan.cases.len())
            && finding.indifferent.iter().max() < Some(&suite.parameters.len())
            && (finding.doubt().is_some() || finding.formulas.len() == 1);
        sound.then_some(finding)
    }
}
