//! How the program that hosts this macro was started.
//!
//! A `rerun:` line must repeat the features of the build. Cargo tells them to build scripts, which a
//! user's package need not have, and to the compiler. `cfg!` answers only for a name that is already
//! known. That leaves the compiler's arguments, which are those of this process. If they cannot be
//! read, the line lacks its features and nothing else changes.

use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_report::description::Features;

pub(crate) fn features() -> Features {
    let mut arguments = Vec::new();
    for argument in std::env::args_os() {
        let Ok(argument) = argument.into_string() else { continue };
        // Cargo moves a very long command into a file, with one argument on each line.
        match argument.strip_prefix('@').and_then(|path| std::fs::read_to_string(path).ok()) {
            Some(file) => arguments.push_all(file.lines().map(str::to_owned)),
            None => arguments.push(argument),
        }
    }
    let feature = |it: &String| Some(it.strip_prefix("feature=\"")?.strip_suffix('"')?.to_owned());
    let enabled = arguments.iter().filter_map(feature).collect_vec();
    let declares_default =
        |it: &String| it.starts_with("cfg(feature, values(") && it.contains("\"default\"");
    let default_is_off =
        arguments.iter().any(declares_default) && !enabled.iter().any(|name| name == "default");
    Features { enabled, default_is_off }
}

/// Whether rust-analyzer asks for the expansion, and no compiler.
pub(crate) fn is_editor() -> bool {
    is_program("rust-analyzer")
}

pub(crate) fn is_clippy() -> bool {
    is_program("clippy-driver")
}

fn is_program(start: &str) -> bool {
    let program = std::env::args_os().next().map(std::path::PathBuf::from).unwrap_or_default();
    program.file_name().is_some_and(|name| name.to_string_lossy().starts_with(start))
}
