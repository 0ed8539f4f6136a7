//! The project as a linked worktree sees it: the same repos and root, in other folders.

use vibecompass_format::project::{self, Repo};

use super::{Project, checkout};
use crate::git::{Checkout, Git, Tie};
use crate::{FsPath, Host, Result};

/// What follows a repo's folder name in that of the folder beside it that holds its lanes.
pub const BESIDE_SUFFIX: &str = ".worktrees";
/// The same folder in a workspace that is in no repository.
pub const IN_WORKSPACE: &str = "worktrees";

#[derive(Clone)]
pub struct Worktree {
    pub checkout: Checkout,
    pub tie: Tie,
}

impl Worktree {
    pub fn sound(checkout: Checkout) -> Self {
        Self { checkout, tie: Tie::Sound }
    }

    pub fn git<'h>(&self, host: &'h Host) -> Git<'h> {
        self.checkout.git(host, self.tie)
    }
}

impl Project {
    /// Where a repo's files are.
    pub fn checkout(&self, repo: &Repo) -> FsPath {
        if self.worktrees.is_empty() {
            return checkout(&self.root, repo);
        }
        let in_main = self.main_checkout(repo);
        self.worktree_for(&in_main).and_then(|tree| tree.checkout.own(&in_main)).unwrap_or(in_main)
    }

    /// Where they are outside every linked worktree.
    pub fn main_checkout(&self, repo: &Repo) -> FsPath {
        let in_main = checkout(&self.real_home, repo);
        // With no main checkout to measure from, a path out of the repository starts here.
        let has_no_main = |git: &Checkout| git.is_bare() && !in_main.is_within(&git.main);
        if self.git.as_ref().is_some_and(has_no_main) {
            checkout(&self.root, repo)
        } else {
            in_main
        }
    }

    /// The innermost one that stands in for a path of a main checkout.
    fn worktree_for(&self, in_main: &FsPath) -> Option<&Worktree> {
        let holders = self
            .worktrees
            .iter()
            .filter_map(|tree| Some((in_main.below(&tree.checkout.main)?.len(), tree)));
        holders.min_by_key(|(depth, _)| *depth).map(|(_, tree)| tree)
    }

    /// The clone of a repo whose folder is a top level.
    pub async fn clone_of(&self, host: &Host, repo: &Repo) -> Result<Option<Checkout>> {
        let main = self.main_checkout(repo);
        match self.git.as_ref().filter(|git| git.main == main) {
            Some(git) => Ok(Some(git.clone())),
            None => Checkout::at(host, &main).await,
        }
    }

    /// Git for a folder of the project, and that folder's real path.
    pub async fn git_in<'h>(
        &self,
        host: &'h Host,
        folder: &FsPath,
    ) -> Result<Option<(Git<'h>, FsPath)>> {
        let entry = host.inspect_one(folder).await?;
        let Some(git) = Git::holding(host, &entry.real).await?.filter(|_| entry.exists()) else {
            return Ok(None);
        };
        // A cloned project.yaml may name a checkout, but not any folder inside one.
        if git.top != entry.real && self.boundary.inspect_one(host, folder).await.is_err() {
            return Ok(None);
        }
        let known = self.worktrees.iter().find(|tree| tree.checkout.top == git.top);
        Ok(Some((known.map_or(git, |tree| tree.git(host)), entry.real)))
    }

    /// The folder for a lane's worktrees. It is in no checkout, so no build or test run finds them.
    pub fn container(&self, lane_id: &str) -> FsPath {
        let workspace = self.real_home.folder();
        let all = match self.git.as_ref().filter(|git| workspace.is_within(&git.main)) {
            Some(git) => git.base().folder().join(&format!("{}{BESIDE_SUFFIX}", git.base().name())),
            None => workspace.join(IN_WORKSPACE),
        };
        all.join(lane_id)
    }

    /// Each repo that has a folder in a container, with its worktree if that is what the folder is.
    pub async fn worktrees_in(
        &self,
        host: &Host,
        container: &FsPath,
    ) -> Result<Vec<(&Repo, Option<Worktree>)>> {
        let repos = self.parsed_config().map_or(&[][..], |config| &config.facts.repos);
        let repos = repos.iter().filter(|repo| container.join(&repo.id).folder() == *container);
        let mut found = Vec::new();
        for repo in host.existing(repos, |repo| container.join(&repo.id)).await? {
            let tied = match self.clone_of(host, repo).await? {
                Some(clone) => clone.worktree(host, &container.join(&repo.id)).await?,
                None => None,
            };
            found.push((repo, tied.map(|(checkout, tie)| Worktree { checkout, tie })));
        }
        Ok(found)
    }

    /// With the worktrees in a lane's container standing in.
    pub async fn in_container(&self, host: &Host, container: &FsPath) -> Result<Self> {
        let found = self.worktrees_in(host, container).await?;
        self.seen_from(host, found.into_iter().filter_map(|(_, worktree)| worktree).collect()).await
    }

    /// With these worktrees standing in. If one has a copy of the root, that is the root.
    pub async fn seen_from(&self, host: &Host, worktrees: Vec<Worktree>) -> Result<Self> {
        let holds_root =
            |tree: &&Worktree| self.git.as_ref().is_some_and(|git| git.main == tree.checkout.main);
        let copy = worktrees.iter().find(holds_root).and_then(|tree| {
            let root = tree.checkout.own(&self.real_home).filter(|root| *root != self.real_root)?;
            Some((root, &tree.checkout))
        });
        let mut project = match copy {
            Some((root, git)) if host.exists(root.join(project::PATH)).await? => {
                self.with_root(host, root, git).await?
            }
            _ => self.clone(),
        };
        project.stand_in(worktrees);
        Ok(project)
    }

    /// With no worktree standing in, unless the main checkout has no root.
    pub async fn in_main_checkouts(&self, host: &Host) -> Result<Self> {
        let main = match self.git.as_ref().filter(|_| self.is_away()) {
            Some(git) => Checkout::at(host, &git.main).await?,
            None => return Ok(Self { worktrees: Vec::new(), ..self.clone() }),
        };
        match main {
            Some(main) if host.exists(self.shared_path(project::PATH)).await? => Ok(Self {
                worktrees: Vec::new(),
                ..self.with_root(host, self.home.clone(), &main).await?
            }),
            _ => Ok(self.clone()),
        }
    }

    async fn with_root(&self, host: &Host, root: FsPath, git: &Checkout) -> Result<Self> {
        let tooling_root = host.inspect_one(&self.tooling_root).await?.real;
        let inner = self.git.as_ref().and_then(|own| tooling_root.below(&own.top));
        let tooling_root = inner.map(|inner| git.top.join(inner));
        let there = Box::pin(Self::at(host, self.cwd.clone(), root, tooling_root, false)).await?;
        Ok(Self {
            root: there.root,
            real_root: there.real_root,
            git: Some(git.clone()),
            tooling_root: there.tooling_root,
            config_file: there.config_file,
            config: there.config,
            ..self.clone()
        })
    }

    fn stand_in(&mut self, worktrees: Vec<Worktree>) {
        for tree in &worktrees {
            self.boundary.allow(tree.checkout.top.clone());
        }
        let is_replaced =
            |old: &Worktree| worktrees.iter().any(|new| new.checkout.main == old.checkout.main);
        self.worktrees.retain(|old| !is_replaced(old));
        self.worktrees.extend(worktrees);
    }

    /// For removing a worktree, in which no lock may then stand.
    pub fn without_own_lock(&self) -> Self {
        Self { real_root: self.real_home.clone(), ..self.clone() }
    }

    /// As the main checkout sees it.
    pub async fn at_home(&self, host: &Host) -> Result<Self> {
        Box::pin(Self::at(host, self.cwd.clone(), self.home.clone(), None, false)).await
    }

    /// Whether a worktree is of one of the project's repos.
    pub fn is_of_a_repo(&self, worktree: &Checkout) -> bool {
        let repos = self.parsed_config().map_or(&[][..], |config| &config.facts.repos);
        repos.iter().any(|repo| self.main_checkout(repo).is_within(&worktree.main))
    }
}
