//! This process's executable, folder and variables.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::SystemTime;

use pairwise_core::collect::IteratorExt;
use pairwise_report::record::{milliseconds, modified};

/// A test binary, and the surroundings in which to start it.
#[derive(Clone)]
pub struct Binary {
    /// Its path.
    pub executable: PathBuf,
    /// The folder that it runs in.
    pub folder: PathBuf,
    /// Its whole environment. Of two with one name, the later counts.
    pub variables: Vec<(OsString, OsString)>,
}

/// The process as the first case found it. Tests may change the folder and the variables later.
pub(crate) struct Launch {
    pub(crate) binary: Binary,
    pub(crate) temporary: PathBuf,
    /// Milliseconds since 1970.
    pub(crate) time: u64,
    /// When the executable was written, in milliseconds since 1970.
    pub(crate) built: u64,
}

impl Launch {
    pub(crate) fn get() -> &'static Launch {
        static LAUNCH: OnceLock<Launch> = OnceLock::new();
        LAUNCH.get_or_init(|| {
            let executable = env::current_exe().unwrap_or_default();
            let (folder, variables) = (env::current_dir().unwrap_or_default(), env::vars_os());
            Launch {
                temporary: env::temp_dir(),
                time: milliseconds(SystemTime::now()),
                built: modified(&executable).unwrap_or(0),
                binary: Binary { executable, folder, variables: variables.collect_vec() },
            }
        })
    }

    /// A variable's value. An empty one counts as unset, as CI systems often leave them so.
    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        let (_, value) = self.binary.variables.iter().find(|(key, _)| key == name)?;
        (!value.is_empty()).then(|| value.to_string_lossy().into_owned())
    }

    pub(crate) fn is_under_nextest(&self) -> bool {
        self.variable("NEXTEST_RUN_ID").is_some()
    }
}
