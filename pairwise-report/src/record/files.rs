//! Small questions about files, to which an error is just a "no".

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use pairwise_core::collect::VecExt;

pub(super) const EXTENSION: &str = "pairwise";

pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    if let Ok(entries) = fs::read_dir(folder) {
        for entry in entries.flatten() {
            paths.push(entry.path());
        }
    }
    paths
}

/// The files of ours in `folder`. No others are ever read or removed.
pub(super) fn records_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = children(folder);
    paths.keep_where(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    paths
}

/// When a file was last written, in milliseconds since 1970.
pub fn modified(file: &Path) -> Option<u64> {
    Some(milliseconds(file.metadata().ok()?.modified().ok()?))
}

/// A time as records hold it: in milliseconds since 1970.
pub fn milliseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}
