//! The command, run as users run it.

#[cfg(unix)]
mod browser;
mod errors;
mod feature_causes;
mod feature_plans;
mod flags;
#[cfg(unix)]
mod interrupts;
mod language;
mod last_run;
mod list;
mod lock;
mod measure;
mod project;
mod properties;
mod report;
#[cfg(unix)]
mod run;
mod support;
