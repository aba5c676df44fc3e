//! Suites as people write them. Each runs as part of this binary, and a plain test beside it runs
//! the binary again to check which cases it had and which values they saw.

/// Prints the values of a case for [`observe::rows`].
macro_rules! saw {
    ($($value:expr),*) => {
        println!("\nrow: {}", [$(format!("{:?}", $value)),*].join(" ; "))
    };
}

mod attributes;
mod domains;
mod equal;
mod files;
mod generics;
mod macros;
mod names;
mod observe;
mod options;
mod rules;
mod runtime;
mod structs;
mod tables;
mod values;
