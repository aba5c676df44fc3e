//! Merges PICT's flags and the long options into one request.

use std::path::PathBuf;

use pairwise_core::{Effort, Method, Options};

use crate::cli::{MeasureOptions, PlanOptions, RunOptions};
use crate::flags::{self, Flags};
use crate::planning::Strength;
use crate::problem::{Exit, Failure, Problem, Result, Warnings};
use crate::table::Format;

/// What `generate`, `measure` or `run` was asked for, in either spelling.
pub(crate) struct Request {
    pub(crate) files: Vec<PathBuf>,
    pub(crate) flags: Flags,
    pub(crate) strength: Strength,
    pub(crate) options: Options,
    pub(crate) format: Format,
}

impl PlanOptions {
    /// The request of a command that takes `count` files.
    pub(crate) fn request(&self, count: usize, warnings: &mut Warnings) -> Result<Request> {
        let (mut files, mut flags) = (Vec::new(), Vec::new());
        for word in &self.words {
            let text = word.to_string_lossy();
            // As in PICT, a word on its own is the model, whatever it looks like.
            if files.len() < count && (!flags::is_flag(&text) || self.words.len() == 1) {
                files.push(PathBuf::from(word));
            } else {
                flags.push(text.into_owned());
            }
        }
        if files.len() < count {
            let missing = if files.is_empty() { "the model" } else { "the table of rows" };
            return Err(usage(&format!("{missing} is not named"), "give its path, or `-`"));
        }
        let flags = Flags::parse(&flags, warnings)?;
        if files.iter().chain(&flags.seed_file).filter(|path| path.as_os_str() == "-").count() > 1 {
            return Err(usage("standard input can stand for only one file", "name the other"));
        }
        let strength = match once("/o", flags.order, "--strength", self.strength)? {
            Some(order) if flags.order.is_some() && order != usize::MAX => Strength::Exactly(order),
            other => Strength::AtMost(other.unwrap_or(2)),
        };
        let options = Options {
            method: self.method.unwrap_or(Method::Auto),
            effort: self.effort.unwrap_or(Effort::Normal),
            seed: once("/r", flags.random_seed, "--seed", self.seed)?.unwrap_or(0),
            ..Options::default()
        };
        let format = once("/f", flags.format, "--format", self.format)?.unwrap_or_default();
        Ok(Request { files, flags, strength, options, format })
    }
}

impl MeasureOptions {
    pub(crate) fn request(&self, warnings: &mut Warnings) -> Result<Request> {
        let request = self.plan.request(2, warnings)?;
        if request.flags.seed_file.is_some() || request.flags.statistics {
            return Err(usage("`measure` takes neither /e nor /s", "they belong to `generate`"));
        }
        if request.format != Format::Tsv && !self.complete {
            return Err(usage("the format is that of the completed rows", "add `--complete`"));
        }
        Ok(request)
    }
}

impl RunOptions {
    pub(crate) fn request(&self, warnings: &mut Warnings) -> Result<Request> {
        let request = self.plan.request(1, warnings)?;
        if request.format != Format::Tsv || request.flags.statistics {
            return Err(usage("`run` takes neither a format nor /s", "they belong to `generate`"));
        }
        Ok(request)
    }
}

/// A setting that has two spellings, of which one may be used.
fn once<T>(
    flag: &str,
    by_flag: Option<T>,
    option: &str,
    by_option: Option<T>,
) -> Result<Option<T>> {
    if by_flag.is_some() && by_option.is_some() {
        return Err(usage(&format!("{flag} and {option} set the same thing"), "keep one"));
    }
    Ok(by_flag.or(by_option))
}

fn usage(message: &str, help: &str) -> Failure {
    Problem::new(message).help(help).fail(Exit::Usage)
}
