//! What a sync did to each file.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Format;
use crate::FsPath;
use crate::store::Backup;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentSync {
    pub root_dir: FsPath,
    pub tooling_root_dir: FsPath,
    pub dry_run: bool,
    pub results: Vec<FileResult>,
    pub backups: Vec<Backup>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "AgentFileResult")]
pub struct FileResult {
    pub format: Format,
    pub path: FsPath,
    pub relative_path: String,
    pub status: FileStatus,
    pub warning: Option<String>,
    pub changed: bool,
    /// Lines of an adopted file that may contradict the block.
    pub conflicts: Vec<Conflict>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Conflict {
    pub line: u32,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FileStatus {
    Create,
    Update,
    Adopt,
    DryRunCreate,
    DryRunUpdate,
    DryRunAdopt,
    Unchanged,
    Current,
    Warning,
    Disabled,
    Skipped,
    SkippedMissing,
}

impl std::fmt::Display for FileStatus {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl FileStatus {
    pub fn is_change(self) -> bool {
        matches!(self, Self::Create | Self::Update | Self::Adopt)
    }

    pub fn planned(self, dry_run: bool) -> Self {
        match self {
            Self::Create if dry_run => Self::DryRunCreate,
            Self::Update if dry_run => Self::DryRunUpdate,
            Self::Adopt if dry_run => Self::DryRunAdopt,
            other => other,
        }
    }
}
