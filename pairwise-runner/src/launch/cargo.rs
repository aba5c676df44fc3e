//! This binary's place in cargo's build folder, and the cargo arguments that would start it again.
//!
//! Below `[PLATFORM/]PROFILE`, cargo's older layout has `deps/EXECUTABLE` or `examples/EXECUTABLE`,
//! and its newer one `build/PACKAGE/HASH/out/EXECUTABLE`.

use std::path::{Path, PathBuf};

use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_report::text::shell_word;

use super::process::Launch;
use crate::compiled::{Compiled, Site};

impl Launch {
    /// Where records go, if anywhere.
    pub(crate) fn records_folder(&self, site: &Site) -> Option<PathBuf> {
        let Some(chosen) = self.variable("PAIRWISE_DIR") else {
            return Some(self.build_folder()?.join("pairwise"));
        };
        // Cargo runs each package's tests in that package's folder, but a relative path means
        // what it meant in the shell, at the root of the workspace. Only `PWD` keeps symbolic links.
        let shell = std::fs::canonicalize(self.variable("PWD").unwrap_or_default());
        let Ok(folder) = self.binary.folder.canonicalize() else { return Some(chosen.into()) };
        // A program that starts cargo elsewhere leaves `PWD` as it was, outside the workspace.
        let workspace = folder.ancestors().find(|root| root.join(site.file).is_file());
        let shell = shell.ok().filter(|shell| {
            folder.starts_with(shell) && workspace.is_some_and(|root| shell.starts_with(root))
        });
        Some(shell.unwrap_or(folder).join(chosen))
    }

    /// The arguments of `cargo test` that select the suite's binary, such as `--test csv`.
    pub(crate) fn target(&self, site: &Site) -> String {
        let is_in = |folder: &str| Path::new(site.file).iter().any(|part| part == folder);
        match (site.binary, site.scratch) {
            (Some(name), _) if self.is_example(name) => format!("--example {name}"),
            (Some(name), _) => format!("--bin {name}"),
            (None, None) if self.is_example(site.crate_name()) => {
                format!("--example {}", target_name(site.crate_name(), site.file))
            }
            (None, None) => "--lib".to_owned(),
            _ if is_in("benches") => {
                format!("--bench {}", target_name(site.crate_name(), site.file))
            }
            _ => format!("--test {}", target_name(site.crate_name(), site.file)),
        }
    }

    /// The command, up to libtest's own arguments, that builds and runs this binary again.
    pub(crate) fn command(&self, suite: &Compiled) -> String {
        let (site, features) = (&suite.site, &suite.description().features);
        let mut command = String::new();
        for name in ["PAIRWISE_STRENGTH", "PAIRWISE_SEED"] {
            if let Some(value) = self.variable(name) {
                command += &format!("{name}={} ", shell_word(&value));
            }
        }
        command += "cargo test";
        // `file!()` starts at the workspace's root and tests run in their package's.
        let at_root =
            Path::new(site.file).is_relative() && self.binary.folder.join(site.file).is_file();
        if let (Some(package), false) = (site.package, at_root) {
            command += &format!(" -p {package}");
        }
        command += &format!(" {}", self.target(site));
        if features.default_is_off {
            command += " --no-default-features";
        }
        let mut enabled = features.enabled.clone();
        enabled.keep_where(|feature| feature != "default");
        if !enabled.is_empty() {
            command += &format!(" --features {}", shell_word(&enabled.join(",")));
        }
        let inside =
            self.build_folder().and_then(|at| self.binary.executable.strip_prefix(at).ok());
        command + &inside.and_then(build_options).unwrap_or_default()
    }

    /// An example is compiled with the same variables as a binary, so only its place tells.
    fn is_example(&self, name: &str) -> bool {
        let folder = self.binary.executable.parent().unwrap_or(Path::new(""));
        folder.ends_with("examples")
            || folder.with_file_name("fingerprint").join(format!("test-example-{name}")).exists()
    }

    /// The folder that cargo built the executable into, unless it has been moved since. Cargo tags
    /// that only if it created it, and tags each platform's folder inside it too, so the file in
    /// which it caches the compiler's version is the better sign.
    fn build_folder(&self) -> Option<&Path> {
        let folders = self.binary.executable.ancestors().skip(1).take(7);
        let nearest = |sign: &str| folders.clone().find(|folder| folder.join(sign).is_file());
        nearest(".rustc_info.json").or_else(|| nearest("CACHEDIR.TAG"))
    }
}

/// Reads the profile and the platform from an executable's path inside the build folder.
fn build_options(inside: &Path) -> Option<String> {
    let parts = inside.iter().map_to_vec(|part| part.to_str().unwrap_or_default());
    let ([above @ .., profile, "build", _, _, "out", _]
    | [above @ .., profile, "deps" | "examples", _]) = &parts[..]
    else {
        return None;
    };
    let options = match *profile {
        "debug" => String::new(),
        "release" => " --release".to_owned(),
        profile => format!(" --profile {profile}"),
    };
    Some(
        options + &above.last().map(|platform| format!(" --target {platform}")).unwrap_or_default(),
    )
}

/// A crate's name has `_` where its target's name may have `-`. The source path usually tells
/// which, and cargo takes a pattern where it does not.
fn target_name(crate_name: &str, file: &str) -> String {
    for part in file.trim_end_matches(".rs").rsplit(['/', '\\']) {
        if part.replace('-', "_") == crate_name {
            return part.to_owned();
        }
    }
    shell_word(&crate_name.replace('_', "?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_keeps_its_hyphens() {
        assert_eq!(target_name("round_trip", "tests/round-trip.rs"), "round-trip");
        assert_eq!(target_name("round_trip", "tests/round_trip/csv.rs"), "round_trip");
        assert_eq!(target_name("round_trip", "tests/common/mod.rs"), "'round?trip'");
        assert_eq!(target_name("all", "checks/main.rs"), "all");
    }

    #[test]
    fn both_layouts_give_the_profile_and_the_platform() {
        for (inside, options) in [
            ("debug/deps/a-1", ""),
            ("release/examples/a-1", " --release"),
            ("arm-none/fast/deps/a-1", " --profile fast --target arm-none"),
            ("debug/build/deps/1/out/a-1", ""),
            ("arm-none/release/build/shop/1/out/a-1", " --release --target arm-none"),
        ] {
            assert_eq!(build_options(Path::new(inside)).as_deref(), Some(options));
        }
        assert_eq!(build_options(Path::new("copied/a-1")), None);
    }
}
