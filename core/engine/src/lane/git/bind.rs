//! Makes a lane's branch and worktrees, and takes them back if the lane cannot be opened.

use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;
use vibecompass_format::yaml::Map;

use crate::error::bullets;
use crate::git::{Checkout, Git};
use crate::project::marker;
use crate::{Error, FsPath, Host, Project, Result};

pub struct Binding {
    pub(super) branch: String,
    /// For a lane with worktrees.
    pub container: Option<FsPath>,
    pub(super) repos: Vec<BoundRepo>,
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BoundRepo {
    pub repo_id: String,
    pub mode: Mode,
    pub base_revision: String,
    pub worktree_path: Option<FsPath>,
    #[serde(skip)]
    pub(super) source: Checkout,
    /// Whether its worktree is there already.
    #[serde(skip)]
    pub(super) is_made: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "BranchMode")]
pub enum Mode {
    Create,
    Reuse,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GitBinding {
    pub branch: String,
    worktree_container: Option<FsPath>,
    marker_path: Option<FsPath>,
    pub repos: Vec<BoundRepo>,
}

impl Binding {
    /// Runs `open` once the branches and worktrees stand. If anything fails, none is left.
    pub async fn around<T>(&self, host: &Host, open: impl Future<Output = Result<T>>) -> Result<T> {
        let mut begun = 0;
        let outcome = async {
            for repo in &self.repos {
                begun += 1;
                repo.make(host, &self.branch).await?;
            }
            open.await
        };
        let error = match outcome.await {
            Ok(opened) => return Ok(opened),
            Err(error) => error,
        };
        let mut left = Vec::new();
        for repo in self.repos[..begun].iter().rev() {
            left.extend(repo.unmake(host, &self.branch).await.err().map(|error| error.message));
        }
        if let Some(container) = &self.container {
            let _ = host.remove(&container.join(marker::FILE)).await;
            host.unmake_folder(container, container).await;
            host.unmake_folder(&container.folder(), &container.folder()).await;
        }
        Err(match bullets(left) {
            left if left.is_empty() && error.hint.is_some() => error,
            left if left.is_empty() => error.hint("No lane was opened, and git is as it was."),
            left => error.hint(format!("No lane was opened, but not all could be undone:{left}")),
        })
    }

    pub fn base_revision(&self, repo_id: &str) -> Option<&str> {
        self.repos.iter().find(|repo| repo.repo_id == repo_id).map(|repo| &*repo.base_revision)
    }

    /// Keys of `session.yaml`.
    pub fn fields(&self, project: &Project) -> Value {
        let by_repo = |path: fn(&BoundRepo) -> Option<&FsPath>| {
            let paths = self.repos.iter().map(|repo| (repo.repo_id.clone(), json!(path(repo))));
            self.container.as_ref().map(|_| Map::from_iter(paths))
        };
        json!({
            "branch": self.branch,
            "worktree_container": self.container,
            "relative_worktree_container": self.container.as_ref().map(|folder| folder.relative_to(&project.real_home)),
            "worktrees": by_repo(|repo| repo.worktree_path.as_ref()),
            "worktree_sources": by_repo(|repo| Some(repo.source.base())),
        })
    }

    pub fn report(&self) -> GitBinding {
        GitBinding {
            branch: self.branch.clone(),
            worktree_container: self.container.clone(),
            marker_path: self.container.as_ref().map(|folder| folder.join(marker::FILE)),
            repos: self.repos.clone(),
        }
    }
}

impl BoundRepo {
    fn new_worktree(&self) -> Option<&FsPath> {
        self.worktree_path.as_ref().filter(|_| !self.is_made)
    }

    async fn make(&self, host: &Host, branch: &str) -> Result<()> {
        let git = Git::at(host, &self.source.top);
        if self.mode == Mode::Create {
            git.run(&["branch", branch, &self.base_revision]).await?;
        }
        if let Some(path) = self.new_worktree() {
            git.run(&["worktree", "add", &path.to_string(), branch]).await?;
        }
        Ok(())
    }

    async fn unmake(&self, host: &Host, branch: &str) -> Result<()> {
        let git = Git::at(host, &self.source.top);
        for path in host.existing(self.new_worktree(), |path| (*path).clone()).await? {
            if git.run(&["worktree", "remove", "--force", &path.to_string()]).await.is_err() {
                // `git worktree prune` would also forget the user's worktrees on an absent disk.
                let made = self.source.worktree(host, path).await?;
                for folder in [path].into_iter().chain(made.iter().map(|(made, _)| &made.git_dir)) {
                    host.remove(folder)
                        .await
                        .map_err(|cause| Error::io("remove", folder, &cause))?;
                }
            }
        }
        let full_name = format!("refs/heads/{branch}");
        if self.mode == Mode::Create && !matches!(git.commit(&full_name).await, Ok(None)) {
            // With the old value given, a branch that has moved on stays.
            git.run(&["update-ref", "-d", &full_name, &self.base_revision]).await?;
        }
        Ok(())
    }
}
