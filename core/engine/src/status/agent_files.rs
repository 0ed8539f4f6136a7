//! What `status` reports of the agent files: a sync that writes nothing.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Health;
use crate::agent::{AgentFiles, Conflict, FileResult, FileStatus, Format, SyncPlan};
use crate::store::ChangeSet;
use crate::{Host, Project};

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct AgentFilesStatus {
    status: Health,
    dry_run: bool,
    pub results: Vec<AgentFileStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    error_message: Option<String>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct AgentFileStatus {
    format: Format,
    pub relative_path: String,
    pub status: FileStatus,
    pub warning: Option<String>,
    pub changed: bool,
    conflicts: Vec<Conflict>,
}

impl AgentFilesStatus {
    pub async fn of(host: &Host, project: &Project) -> Self {
        let plan = SyncPlan { dry_run: true, ..SyncPlan::default() };
        let planned = AgentFiles::load(host, project)
            .await
            .and_then(|files| files.sync(&plan, &mut ChangeSet::default()));
        let (status, results, error_message) = match planned {
            Ok(sync) => (Health::Ok, sync.results.into_iter().map(Into::into).collect(), None),
            Err(error) => (Health::Unavailable, Vec::new(), Some(error.message)),
        };
        Self { status, dry_run: true, results, error_message }
    }
}

impl From<FileResult> for AgentFileStatus {
    fn from(result: FileResult) -> Self {
        let FileResult { format, relative_path, status, warning, changed, conflicts, .. } = result;
        let status = if status == FileStatus::Unchanged { FileStatus::Current } else { status };
        Self { format, relative_path, status, warning, changed, conflicts }
    }
}
