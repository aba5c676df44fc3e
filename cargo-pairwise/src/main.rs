//! `cargo pairwise`: plans and measures for PICT models, and reports on pairwise test runs.

mod cargo;
mod cli;
mod diagnose;
mod features;
mod flags;
mod generate;
mod interrupt;
mod list;
mod lock;
mod measure;
mod pict;
mod planning;
mod problem;
mod progress;
mod recording;
mod records;
mod report;
mod request;
mod run;
mod source;
mod table;
mod text;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use crate::cli::Command;
use crate::problem::{Exit, Failure, Result, Warnings};

fn main() -> ExitCode {
    let exit = match Command::read(std::env::args_os().skip(1).collect()) {
        Ok(command) => {
            let mut warnings = Warnings::default();
            let result = run(&command, &mut warnings);
            warnings.print();
            result.unwrap_or_else(Failure::announce)
        }
        Err(exit) => exit,
    };
    ExitCode::from(exit as u8)
}

fn run(command: &Command, warnings: &mut Warnings) -> Result<Exit> {
    let out = &mut BufWriter::with_capacity(1 << 16, Output);
    let exit = match command {
        Command::Generate(options) => generate::run(&options.request(1, warnings)?, out, warnings)?,
        Command::Measure(options) => {
            measure::run(&options.request(warnings)?, options, out, warnings)?
        }
        Command::List(options) => list::run(options, out)?,
        Command::Lock(options) => lock::run(options, out)?,
        Command::Diagnose(options) => diagnose::run(options, out, warnings)?,
        Command::Report(options) => report::run(options, out, warnings)?,
        Command::Features(options) => features::run(options, out)?,
        Command::Run(options) => run::run(options, out, warnings)?,
    };
    out.flush()?;
    Ok(exit)
}

/// Standard output, whose reader may leave early, as `head` does. The status stays what it would be.
struct Output;

impl Output {
    fn unless_closed<T>(result: io::Result<T>, closed: T) -> io::Result<T> {
        result.or_else(|error| {
            if error.kind() == io::ErrorKind::BrokenPipe { Ok(closed) } else { Err(error) }
        })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Self::unless_closed(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::unless_closed(io::stdout().flush(), ())
    }
}
