//! What cargo knows: where it builds, which test binaries it makes, and how it would start them.

mod binaries;
mod messages;
mod questions;
mod variables;

pub(crate) use binaries::{TestBinary, test_binaries, test_binaries_without};
pub(crate) use messages::Target;
pub(crate) use questions::{build_folder, cargo, manifest, metadata, output, platform_cfgs};
pub(crate) use variables::{configured_variables, script_output, script_variables};
