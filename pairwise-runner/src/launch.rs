//! How this process was started: its environment, its place in cargo's build folder, and the
//! cargo arguments that would start it again.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::suite::Suite;

/// The process as the first case found it. Tests may change the folder and the variables later.
pub(crate) struct Launch {
    pub(crate) process: u32,
    pub(crate) executable: PathBuf,
    pub(crate) folder: PathBuf,
    pub(crate) temporary: PathBuf,
    pub(crate) variables: Vec<(OsString, OsString)>,
    /// Milliseconds since 1970.
    pub(crate) time: u64,
    /// When the executable was written, in milliseconds since 1970.
    pub(crate) built: u64,
    /// Whether this process is an extra run, or was started by one.
    pub(crate) is_extra_run: bool,
    /// The folder that cargo built the executable into, unless it has been moved since.
    build_folder: Option<PathBuf>,
}

impl Launch {
    pub(crate) fn get() -> &'static Launch {
        static LAUNCH: OnceLock<Launch> = OnceLock::new();
        LAUNCH.get_or_init(|| {
            let executable = env::current_exe().unwrap_or_default();
            Launch {
                process: std::process::id(),
                folder: env::current_dir().unwrap_or_default(),
                temporary: env::temp_dir(),
                variables: env::vars_os().collect(),
                time: milliseconds(SystemTime::now()),
                built: modified(&executable).unwrap_or(0),
                is_extra_run: env::var_os(crate::extra::REQUEST_VARIABLE).is_some(),
                build_folder: build_folder(&executable),
                executable,
            }
        })
    }

    /// A variable's value. An empty one counts as unset, as CI systems often leave them so.
    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        let (_, value) = self.variables.iter().find(|(key, _)| key == name)?;
        (!value.is_empty()).then(|| value.to_string_lossy().into_owned())
    }

    /// Where records go, if anywhere.
    pub(crate) fn records_folder(&self, suite: &Suite) -> Option<PathBuf> {
        let Some(chosen) = self.variable("PAIRWISE_DIR") else {
            return Some(self.build_folder.as_ref()?.join("pairwise"));
        };
        // Cargo runs each package's tests in that package's folder, but a relative path means
        // what it meant in the shell, at the root of the workspace.
        let shell = PathBuf::from(self.variable("PWD").unwrap_or_default());
        // A program that starts cargo elsewhere leaves `PWD` as it was, outside the workspace.
        let workspace = self.folder.ancestors().find(|root| root.join(suite.site.file).is_file());
        let above = self.folder.starts_with(&shell)
            && workspace.is_some_and(|root| shell.starts_with(root));
        Some(self.folder.join(if above { &shell } else { &self.folder }).join(chosen))
    }

    /// The run's name, if other processes may be running cases of the same suites in it.
    pub(crate) fn shared_run(&self) -> Option<String> {
        self.variable("PAIRWISE_RUN_ID").or_else(|| self.variable("NEXTEST_RUN_ID"))
    }

    /// The run's name. Plain cargo gives none, but it is the parent of all the run's binaries.
    pub(crate) fn run(&self) -> String {
        self.shared_run().unwrap_or_else(parent_process)
    }

    /// The machine and the executable, which stay the same when it is built again.
    pub(crate) fn origin(&self) -> String {
        let host = self.variable("COMPUTERNAME").or(std::fs::read_to_string("/etc/hostname").ok());
        format!("{} {}", host.unwrap_or_default(), self.executable.display())
    }

    /// Whether libtest was told to run exactly one test, as nextest always tells it.
    pub(crate) fn runs_one_test() -> bool {
        let (mut exact, mut filters) = (false, 0);
        for argument in env::args_os().skip(1) {
            exact |= argument == "--exact";
            filters += usize::from(!argument.as_encoded_bytes().starts_with(b"-"));
        }
        exact && filters == 1
    }

    /// The arguments of `cargo test` that select the suite's binary, such as `--test csv`.
    pub(crate) fn target(&self, suite: &Suite) -> String {
        let site = &suite.site;
        let is_example =
            self.executable.parent().is_some_and(|folder| folder.ends_with("examples"));
        let kind = match (site.binary, site.scratch) {
            _ if is_example => "example",
            (Some(_), _) => "bin",
            (None, None) => return "--lib".to_owned(),
            _ if Path::new(site.file).iter().any(|folder| folder == "benches") => "bench",
            _ => "test",
        };
        match site.binary {
            Some(name) => format!("--{kind} {name}"),
            None => format!("--{kind} {}", target_name(site.crate_name(), site.file)),
        }
    }

    /// The command, up to libtest's own arguments, that builds and runs this binary again.
    pub(crate) fn command(&self, suite: &Suite) -> String {
        let mut command = String::new();
        for name in ["PAIRWISE_STRENGTH", "PAIRWISE_SEED"] {
            if let Some(value) = self.variable(name) {
                command += &format!("{name}={} ", crate::text::shell_word(&value));
            }
        }
        command += "cargo test";
        // `file!()` starts at the workspace's root and tests run in their package's.
        let at_root =
            Path::new(suite.site.file).is_relative() && self.folder.join(suite.site.file).is_file();
        if let (Some(package), false) = (suite.site.package, at_root) {
            command += &format!(" -p {package}");
        }
        command += &format!(" {}", self.target(suite));
        let mut features = suite.description().features.enabled.clone();
        features.retain(|feature| feature != "default");
        if !features.is_empty() {
            command += &format!(" --features {}", crate::text::shell_word(&features.join(",")));
        }
        command + &self.build_options().unwrap_or_default()
    }

    /// Reads the profile and the platform from the path `[PLATFORM/]PROFILE/deps/EXECUTABLE`.
    fn build_options(&self) -> Option<String> {
        let inside = self.executable.strip_prefix(self.build_folder.as_ref()?).ok()?;
        let mut folders = inside.iter().rev().skip(1);
        folders.next().filter(|folder| *folder == "deps" || *folder == "examples")?;
        let mut options = match folders.next()?.to_str()? {
            "debug" => String::new(),
            "release" => " --release".to_owned(),
            profile => format!(" --profile {profile}"),
        };
        if let Some(platform) = folders.next() {
            options += &format!(" --target {}", platform.to_str()?);
        }
        Some(options)
    }
}

/// Cargo tags a build folder only if it created it, and tags each platform's folder inside it
/// too, so the file in which it caches the compiler's version is the better sign.
fn build_folder(executable: &Path) -> Option<PathBuf> {
    let nearest =
        |sign: &str| executable.ancestors().skip(1).take(6).find(|f| f.join(sign).is_file());
    Some(nearest(".rustc_info.json").or_else(|| nearest("CACHEDIR.TAG"))?.to_owned())
}

/// A crate's name has `_` where its target's name may have `-`. The source path usually tells
/// which, and cargo takes a pattern where it does not.
fn target_name(crate_name: &str, file: &str) -> String {
    for part in file.trim_end_matches(".rs").rsplit(['/', '\\']) {
        if part.replace('-', "_") == crate_name {
            return part.to_owned();
        }
    }
    crate::text::shell_word(&crate_name.replace('_', "?"))
}

#[cfg(unix)]
fn parent_process() -> String {
    let parent = std::os::unix::process::parent_id();
    // Process ids are reused, above all in containers. On Linux the start time tells them apart.
    let status = std::fs::read_to_string(format!("/proc/{parent}/stat")).unwrap_or_default();
    let started = status.rsplit_once(')').and_then(|(_, fields)| fields.split(' ').nth(20));
    format!("process-{parent}-{}", started.unwrap_or("0"))
}

#[cfg(not(unix))]
fn parent_process() -> String {
    String::new()
}

/// When a file was last written, in milliseconds since 1970.
pub(crate) fn modified(file: &Path) -> Option<u64> {
    Some(milliseconds(file.metadata().ok()?.modified().ok()?))
}

fn milliseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

#[cfg(test)]
mod tests {
    use super::target_name;

    #[test]
    fn a_target_keeps_its_hyphens() {
        assert_eq!(target_name("round_trip", "tests/round-trip.rs"), "round-trip");
        assert_eq!(target_name("round_trip", "tests/round_trip/csv.rs"), "round_trip");
        assert_eq!(target_name("round_trip", "tests/common/mod.rs"), "'round?trip'");
        assert_eq!(target_name("all", "checks/main.rs"), "all");
    }
}
