//! Builds the suites in `suites/` as a user's package, and runs them under cargo test and nextest.

mod attributes;
mod causes;
mod crates;
mod csv_example;
mod explore;
mod extra_runs;
mod failures;
mod files;
mod large;
mod nextest;
mod package;
mod records;
mod rerun;
mod runtime;
mod selection;
mod structs;
