//! `cargo pairwise`: plans and measures for PICT models, and reports on pairwise test runs.

mod cargo;
mod cli;
mod generate;
mod list;
mod measure;
mod pict;
mod planning;
mod problem;
mod progress;
mod report;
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
    let out = &mut BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let exit = match command {
        Command::Generate(options) => generate::run(&options.request(1, warnings)?, out, warnings)?,
        Command::Measure(options) => {
            measure::run(&options.request(warnings)?, options, out, warnings)?
        }
        Command::List(options) => list::run(options, out)?,
        Command::Report(options) => report::run(options, out, warnings)?,
    };
    out.flush()?;
    Ok(exit)
}
