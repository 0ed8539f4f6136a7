//! What writing or checking a lane's `brief.md` reports.

use serde::Serialize;
use ts_rs::TS;

use super::Status;
use crate::FsPath;

#[derive(Clone, Copy, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "LaneBriefState")]
pub enum State {
    #[default]
    Off,
    Written,
    Kept,
    Regenerated,
    Failed,
    Refused,
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Serialize::serialize(self, f)
    }
}

#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LaneBrief {
    pub state: State,
    pub status: Option<Status>,
    pub reason: Option<String>,
    pub path: Option<FsPath>,
    pub source: Option<SourceRoot>,
    pub stale_reasons: Vec<String>,
    pub generated_at: Option<String>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct SourceRoot {
    /// Whether it is another root than the lane's own.
    pub adapter: bool,
    pub root_dir: FsPath,
    pub lane_id: String,
    pub repo_aliases: Vec<RepoAlias>,
}

#[derive(Serialize, TS)]
pub struct RepoAlias {
    pub destination: String,
    pub source: String,
}

#[derive(Serialize)]
pub struct Freshness {
    pub lane_id: String,
    pub path: FsPath,
    pub exists: bool,
    pub stale: bool,
    pub reasons: Vec<String>,
    pub status: Option<Status>,
    pub generated_at: Option<String>,
}
