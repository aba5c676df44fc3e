//! What a test's body can learn about, and do to, the case that it runs in.

use std::fmt;

use pairwise_core::Row;
use pairwise_report::description::Description;
use pairwise_report::fields::{Writer, fingerprint};

/// The case that is running. A suite gets it from an argument marked `#[context]`.
#[derive(Clone)]
pub struct Case {
    suite: &'static Description,
    row: Row,
    name: String,
}

impl Case {
    /// `index` is the case's, or `None` for an extra run.
    pub(crate) fn new(suite: &'static Description, index: Option<usize>, row: Row) -> Self {
        let name = match index.or_else(|| suite.plan.cases.iter().position(|case| case.row == row))
        {
            Some(case) => suite.case_names[case].clone(),
            None => format!("extra_{:016x}", fingerprint(Writer::default().numbers(&row).line())),
        };
        Case { suite, row, name }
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
        for (index, parameter) in self.suite.parameters.iter().enumerate() {
            let value = &parameter.values[self.row[index]];
            if self.row[index] < self.suite.plan.model.present(index) {
                labels.push((&*parameter.name, &**value.label.as_ref().unwrap_or(&value.source)));
            }
        }
        labels
    }

    /// The argument that holds a value marked `#[invalid]`. A case has at most one.
    #[must_use]
    pub fn invalid(&self) -> Option<&'static str> {
        let parameter = self.suite.plan.model.invalid_parameter(&self.row)?;
        Some(&self.suite.parameters[parameter].name)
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
