//! What a close does last: removing the lane's worktrees, marker and temp folder.

use serde::Serialize;
use ts_rs::TS;

use super::{Lane, RuntimeCleanup, WorktreeCleanup, git, marker, runtime};
use crate::{FsPath, Host, Project, Result};

/// What became of a closed lane's files.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Remains {
    pub worktree_cleanup: Option<WorktreeCleanup>,
    pub runtime_cleanup: Option<RuntimeCleanup>,
    pub archive_path: FsPath,
}

impl Remains {
    pub(super) fn in_archive(archive: &FsPath) -> Self {
        Self { worktree_cleanup: None, runtime_cleanup: None, archive_path: archive.clone() }
    }

    /// The lane is closed by now, so trouble here only warns.
    pub(super) async fn clean_up(
        &mut self,
        host: &Host,
        project: &Project,
        lane: &Lane,
        warnings: &mut Vec<String>,
    ) {
        let outcome = async {
            self.worktree_cleanup = git::clean_up(host, project, lane, &self.archive_path).await?;
            match &self.worktree_cleanup {
                Some(cleanup) => warnings.extend(cleanup.surviving.iter().map(ToString::to_string)),
                None => marker::remove(host, project, lane).await?,
            }
            Ok(())
        };
        let outcome: Result<()> = outcome.await;
        warnings.extend(outcome.err().map(|error| error.to_warning()));
        self.runtime_cleanup = runtime::clean_up(host, project, lane).await;
        warnings.extend(self.runtime_cleanup.iter().flat_map(|cleanup| cleanup.warnings.clone()));
    }
}
