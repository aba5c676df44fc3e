//! Keeps extra runs from writing what only the cases should: snapshots, regressions and profiles.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pairwise_core::collect::VecExt;
use pairwise_report::outcome::Failure;

/// Variables under which snapshot libraries overwrite their files, or note what they have seen.
const UPDATE_SWITCHES: &str = "BLESS EXPECTORATE GOLDIE_UPDATE INSTA_FORCE_UPDATE \
    INSTA_FORCE_UPDATE_SNAPSHOTS INSTA_PENDING_DIR INSTA_SNAPSHOT_REFERENCES_FILE INSTA_WARNINGS_FILE \
    K9_UPDATE_SNAPSHOTS REGENERATE_GOLDENFILES SNAPSHOTS TRYBUILD TRYCMD UPDATE_EXPECT \
    UPDATE_GOLDENFILES UPDATE_SNAPSHOTS";

/// Even with updates off, a passing insta assertion deletes its pending snapshot. So insta is told
/// to look for those in a folder that does not exist. It refuses that where a snapshot's path has
/// `..` in it, and then the pending snapshots beside that one are put back afterwards.
#[derive(Default)]
pub(super) struct Snapshots {
    pending: Option<Vec<(PathBuf, Vec<u8>)>>,
}

impl Snapshots {
    pub(super) fn protect(&self, command: &mut Command, executable: &Path) {
        for switch in UPDATE_SWITCHES.split(' ') {
            command.env_remove(switch);
        }
        command.env("INSTA_UPDATE", "no").env("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1");
        command.env("LLVM_PROFILE_FILE", if cfg!(windows) { "NUL" } else { "/dev/null" });
        if self.pending.is_none() {
            command.env("INSTA_PENDING_DIR", executable.with_extension("no-pending-snapshots"));
        }
    }

    /// Whether `failure` is insta's refusal. The row must then run again, in a new process.
    pub(super) fn gives_way_to(&mut self, failure: &Failure) -> bool {
        let Some(refusal) = failure.message.strip_prefix("INSTA_PENDING_DIR is set") else {
            return false;
        };
        if self.pending.is_some() {
            return false;
        }
        let snapshot = PathBuf::from(refusal.split('"').nth(1).unwrap_or_default());
        let pending = self.pending.insert(Vec::new());
        for file in fs::read_dir(snapshot.with_file_name("")).into_iter().flatten().flatten() {
            let name = file.file_name().to_string_lossy().into_owned();
            if name.contains(".snap.new") || name.ends_with(".pending-snap") {
                pending.push_all(fs::read(file.path()).map(|bytes| (file.path(), bytes)));
            }
        }
        true
    }
}

impl Drop for Snapshots {
    fn drop(&mut self) {
        for (path, bytes) in self.pending.iter().flatten() {
            let _ = fs::write(path, bytes);
        }
    }
}
