//! What a test's body can learn about, and do to, the case that it runs in.

use std::fmt;

use pairwise_report::fields::{Writer, fingerprint};

use crate::call::Call;

/// The case that is running. A suite gets it from an argument marked `#[context]`.
#[derive(Clone)]
pub struct Case {
    call: Call,
    name: String,
}

impl Case {
    pub(crate) fn new(call: Call) -> Self {
        let cases = &call.suite().description().plan.cases;
        let planned = match call.index() {
            Some(index) => Some(index),
            None => cases.iter().position(|case| case.row == call.row()),
        };
        let name = match planned {
            Some(case) => call.suite().description().case_names[case].clone(),
            None => {
                format!("extra_{:016x}", fingerprint(Writer::default().numbers(call.row()).line()))
            }
        };
        Case { call, name }
    }

    /// The last segment of the test's name, such as `case_03_linux_no_tls`.
    ///
    /// A row outside the plan, which only diagnosis and exploration run, is called `extra_` and a
    /// hash of its values. So two rows of a suite never share a name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The label of the value that `argument` holds: its doc comment, or else its source text.
    /// `None` if the suite has no such argument.
    #[must_use]
    pub fn label(&self, argument: &str) -> Option<&'static str> {
        self.labels().into_iter().find(|(name, _)| *name == argument).map(|(_, label)| label)
    }

    /// Each argument's name with its [`label`](Self::label), in the order of the arguments.
    #[must_use]
    pub fn labels(&self) -> Vec<(&'static str, &'static str)> {
        let mut labels = Vec::new();
        for (index, parameter) in self.call.suite().description().parameters.iter().enumerate() {
            let value = &parameter.values[self.call.value(index)];
            labels.push((&*parameter.name, &**value.label.as_ref().unwrap_or(&value.source)));
        }
        labels
    }

    /// The argument that holds a value marked `#[invalid]`. A case has at most one.
    #[must_use]
    pub fn invalid(&self) -> Option<&'static str> {
        let suite = self.call.suite().description();
        let parameter = suite.plan.model.invalid_parameter(self.call.row())?;
        Some(&suite.parameters[parameter].name)
    }
}

/// Writes the case's [`name`](Case::name).
impl fmt::Display for Case {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.name)
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut case = formatter.debug_struct(&self.name);
        for (name, label) in self.labels() {
            case.field(name, &format_args!("{label}"));
        }
        case.finish()
    }
}

/// Ends the running case without counting it as coverage. The reason is written as for `format!`.
///
/// The test passes, and the end of the run lists the pairs that were left untested. Use it for
/// what is only known at run time, such as a missing device, and `#[exclude]` for the rest.
///
/// It works from any function that the body calls on its own thread. It does so by unwinding, so
/// call it before you lock a `Mutex`, which unwinding would poison.
#[macro_export]
macro_rules! skip {
    () => {
        $crate::__private::skip_case(::core::format_args!("no reason given"))
    };
    ($($reason:tt)+) => {
        $crate::__private::skip_case(::core::format_args!($($reason)+))
    };
}
