//! The parts of cargo's JSON messages that tell what a build made.

use std::path::PathBuf;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
pub(super) enum Message {
    CompilerArtifact(Artifact),
    BuildScriptExecuted(BuildScript),
}

#[derive(Deserialize)]
pub(super) struct Artifact {
    pub(super) package_id: String,
    pub(super) manifest_path: PathBuf,
    pub(super) target: Target,
    pub(super) profile: Profile,
    pub(super) features: Vec<String>,
    pub(super) filenames: Vec<PathBuf>,
    pub(super) executable: Option<PathBuf>,
}

impl Artifact {
    pub(super) fn is(&self, kind: &str) -> bool {
        self.target.kind.iter().any(|own| own == kind)
    }
}

#[derive(Deserialize)]
pub(crate) struct Target {
    pub(crate) kind: Vec<String>,
    pub(super) name: String,
    pub(super) src_path: PathBuf,
}

#[derive(Deserialize)]
pub(super) struct Profile {
    pub(super) test: bool,
    pub(super) debug_assertions: bool,
}

#[derive(Deserialize)]
pub(super) struct BuildScript {
    pub(super) package_id: String,
    pub(super) linked_paths: Vec<String>,
    pub(super) cfgs: Vec<String>,
    pub(super) env: Vec<(String, String)>,
    pub(super) out_dir: PathBuf,
}
