//! Removes a closed lane's worktrees, but none that holds anything found nowhere else.

use serde::Serialize;
use ts_rs::TS;

use super::guard::{Guarded, Reason, Saved, because, check_saved, keep};
use super::{Container, ignored};
use crate::git::{Git, Tie};
use crate::lane::closing::{archived_lane, free_path};
use crate::lane::env::shell_word;
use crate::lane::{Lane, LaneId, Lanes};
use crate::project::marker;
use crate::project::worktrees::Worktree;
use crate::store::with_root_lock;
use crate::{Error, FsPath, Host, Project, Result};

#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorktreeCleanup {
    pub branch: Option<String>,
    pub removed: Vec<RemovedWorktree>,
    pub surviving: Vec<KeptWorktree>,
    marker_removed: bool,
    marker_kept: bool,
    container_removed: bool,
    /// Removes those that were kept, once their reason is gone.
    pub remove_command: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RemovedWorktree {
    pub repo_id: String,
    pub worktree_path: FsPath,
    source_dir: FsPath,
    /// Its ignored files that were not build output, where they are now.
    pub archived_files: Vec<FsPath>,
    pub deleted_build_folders: Vec<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct KeptWorktree {
    pub repo_id: String,
    pub worktree_path: String,
    reason: Reason,
    /// The reason in words.
    pub message: String,
}

impl std::fmt::Display for KeptWorktree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the worktree {} was kept: {}", self.worktree_path, self.message)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Removal {
    session_id: String,
    pub worktree_cleanup: WorktreeCleanup,
}

pub(super) fn removal_command(project: &Project, lane_id: &str) -> String {
    let root =
        project.git.as_ref().filter(|git| git.is_bare()).map_or(&project.home, |_| &project.root);
    format!("vibecompass remove-worktree {lane_id} --root {}", shell_word(&root.to_string()))
}

/// `remove-worktree`: finishes what a close had to leave.
pub async fn remove_worktrees(host: &Host, project: &Project, lane_id: &str) -> Result<Removal> {
    let id = &*LaneId::parse(lane_id)?;
    let project = &project.without_own_lock();
    with_root_lock(host, project, "remove-worktree", async |_| {
        let lanes = Lanes::load_records(host, project).await?;
        if lanes.find(Some(id)).is_some_and(|open| open.worktree_container.is_some()) {
            return Err(Error::refused(format!("lane \"{id}\" is still open")).hint(format!(
                "Close it first, with `vibecompass close-session --session {id}`."
            )));
        }
        let (lane, archive) = archived_lane(host, project, id).await?;
        let remover =
            Remover { host, project, lanes: &lanes, lane: &lane, archive: &archive, cwd: None };
        match remover.run().await? {
            Some(cleanup) if cleanup.marker_removed || !cleanup.surviving.is_empty() => {
                Ok(Removal { session_id: id.to_owned(), worktree_cleanup: cleanup })
            }
            _ => Err(Error::refused(format!("no closed lane \"{id}\" has a worktree left"))),
        }
    })
    .await
}

/// What a close does last. `None` for a lane with no worktree.
pub async fn clean_up(
    host: &Host,
    project: &Project,
    lane: &Lane,
    archive: &FsPath,
) -> Result<Option<WorktreeCleanup>> {
    if lane.worktrees.is_empty() {
        return Ok(None);
    }
    let lanes = &Lanes::load_records(host, project).await?;
    let cwd = Some(host.inspect_one(&project.cwd).await?.real);
    Remover { host, project, lanes, lane, archive, cwd }.run().await
}

struct Remover<'a> {
    host: &'a Host,
    project: &'a Project,
    /// Those that are open.
    lanes: &'a Lanes,
    lane: &'a Lane,
    archive: &'a FsPath,
    /// To be left standing. Someone who asks for the removal by name means it wherever they are.
    cwd: Option<FsPath>,
}

impl Remover<'_> {
    async fn run(&self) -> Result<Option<WorktreeCleanup>> {
        let Self { host, project, lane, .. } = self;
        let container = lane.container(host, project).await?;
        let mut cleanup =
            WorktreeCleanup { branch: lane.branch.clone(), ..WorktreeCleanup::default() };
        for (repo_id, recorded) in &lane.worktrees {
            let path = self.path_today(recorded, container.as_ref());
            if let Some(path) = &path
                && !host.exists(path.clone()).await?
            {
                continue;
            }
            let outcome = match (&path, &container) {
                (None, _) => keep(Reason::NotAbsolute, "its recorded path is not absolute"),
                (Some(path), Some(container)) if container.marker.is_some() => {
                    self.remove(repo_id, path, container).await
                }
                _ => keep(
                    Reason::ContainerUnverified,
                    "the folder above it lacks this lane's marker",
                ),
            };
            match outcome {
                Ok(removed) => cleanup.removed.push(removed),
                Err((reason, message)) => cleanup.surviving.push(KeptWorktree {
                    repo_id: repo_id.clone(),
                    worktree_path: path.map_or(recorded.clone(), |path| path.to_string()),
                    reason,
                    message,
                }),
            }
        }
        let can_pass = |kept: &KeptWorktree| {
            !matches!(
                kept.reason,
                Reason::NotAbsolute | Reason::ContainerUnverified | Reason::OutsideContainer
            )
        };
        cleanup.remove_command =
            cleanup.surviving.iter().any(can_pass).then(|| removal_command(project, &lane.id));
        cleanup.marker_kept = !cleanup.surviving.is_empty();
        if let Some(Container { folder, marker: Some(found), .. }) = container
            && !cleanup.marker_kept
            && (found.leads_to(project) || !cleanup.removed.is_empty())
        {
            cleanup.marker_removed = host.remove(&folder.join(marker::FILE)).await.is_ok();
            if !self.cwd.as_ref().is_some_and(|cwd| cwd.is_within(&folder)) {
                host.unmake_folder(&folder, &folder.folder()).await;
                cleanup.container_removed = !host.exists(folder).await?;
            }
        }
        Ok(Some(cleanup))
    }

    /// It moves with its container.
    fn path_today(&self, recorded: &str, container: Option<&Container>) -> Option<FsPath> {
        let recorded = FsPath::parse(recorded)?;
        let then = self.lane.worktree_container.as_deref().and_then(FsPath::parse);
        let moved = then
            .zip(container)
            .and_then(|(then, now)| Some(now.folder.join(recorded.below(&then)?)));
        Some(moved.unwrap_or(recorded))
    }

    async fn remove(
        &self,
        repo_id: &str,
        path: &FsPath,
        container: &Container<'_>,
    ) -> Guarded<RemovedWorktree> {
        let host = self.host;
        let real = host.inspect_one(path).await.map_err(because(Reason::StatusUnknown))?.real;
        if real != container.folder.join(repo_id) {
            return keep(Reason::OutsideContainer, "it is not in the lane's folder of worktrees");
        }
        if self.cwd.as_ref().is_some_and(|cwd| cwd.is_within(&real)) {
            return keep(Reason::CwdInside, "this command was run inside it");
        }
        if let Some(other) = self.lanes.iter().find(|other| other.is_in(self.project, &real)) {
            return keep(Reason::InUse, format!("lane {} is open in it", other.id));
        }
        let worktree = match container.worktrees.iter().find(|(repo, _)| repo.id == repo_id) {
            Some((_, Some(worktree))) => worktree,
            Some(_) => return keep(Reason::OutsideContainer, "it is not a worktree of this clone"),
            None => return keep(Reason::NoSourceRecorded, "its repo is not in project.yaml"),
        };
        let root = worktree.checkout.own(&self.project.real_home);
        let Saved { ignored, has_submodules } =
            check_saved(host, &worktree.git(host), root).await?;
        let files = ignored.worth_keeping;
        if !self.lane.worktree_sources.contains_key(repo_id) {
            return keep(Reason::NoSourceRecorded, "the lane does not record its repository");
        }

        let Worktree { checkout, tie } = worktree;
        if *tie == Tie::Loose {
            checkout.tie(host).await.map_err(because(Reason::GitRefused))?;
        }
        let shelve = async {
            let shelf = free_path(host, &self.archive.join("ignored").join(repo_id)).await?;
            let shelf = self.project.boundary.inspect_one(host, &shelf).await?.real;
            ignored::relocate(host, &files, &real, &shelf).await.map(|()| shelf)
        };
        let shelf = shelve.await.map_err(because(Reason::ArchiveFailed))?;
        let source = Git::at(host, checkout.base());
        // Git refuses any worktree with submodules, saved or not. One `--force` still respects a lock.
        let force = if has_submodules { "--force" } else { "--" };
        if let Err(error) = source.run(&["worktree", "remove", force, &real.to_string()]).await {
            let is_back = ignored::relocate(host, &files, &shelf, &real).await.is_ok();
            let aside =
                if is_back { String::new() } else { format!("; its ignored files are in {shelf}") };
            return keep(Reason::GitRefused, format!("{error}{aside}"));
        }
        Ok(RemovedWorktree {
            repo_id: repo_id.to_owned(),
            worktree_path: real,
            source_dir: source.top,
            archived_files: files.iter().map(|file| shelf.join(file)).collect(),
            deleted_build_folders: ignored.build_folders,
        })
    }
}
