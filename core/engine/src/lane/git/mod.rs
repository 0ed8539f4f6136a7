//! A lane's branch and worktrees: finding them, and following them after a move or a copy.

mod bind;
mod guard;
mod ignored;
mod preflight;
mod remove;
mod revisions;

use std::borrow::Cow;

pub use bind::{Binding, GitBinding, Mode};
pub(super) use remove::clean_up;
pub use remove::{WorktreeCleanup, remove_worktrees};
pub(super) use revisions::Revisions;
use vibecompass_format::project::Repo;

use super::record::OpenLane;
use super::{Lane, Lanes, marker};
use crate::git::{Checkout, Tie};
use crate::project::marker::Marker;
use crate::project::worktrees::Worktree;
use crate::store::ChangeSet;
use crate::{FsPath, Host, Project, Result};

/// The folder of a lane's worktrees, as it stands today.
struct Container<'p> {
    folder: FsPath,
    /// If it is the one that the lane wrote.
    marker: Option<Marker>,
    /// `None` for a repo whose folder there is no worktree of this clone.
    worktrees: Vec<(&'p Repo, Option<Worktree>)>,
}

/// The project as the selected lane works on it, wherever the command was given.
pub async fn enter<'p>(
    host: &Host,
    project: &'p Project,
    named: Option<&str>,
) -> Result<Cow<'p, Project>> {
    let lanes = Lanes::load_records(host, project).await?;
    // The command itself says why no lane can be selected.
    match lanes.select_if_clear(project, named, &mut Vec::new()) {
        Ok(Some(lane)) => lanes.site(host, project, lane).await,
        _ => Ok(Cow::Borrowed(project)),
    }
}

impl Lane {
    /// The project with this lane's worktrees standing in.
    async fn in_worktrees(&self, host: &Host, project: &Project) -> Result<Project> {
        let mut worktrees = Box::pin(self.own_worktrees(host, project)).await?;
        for path in &self.checkouts {
            let found = Checkout::at(host, &project.real_home.resolve(path)).await?;
            let is_ours = |found: &Checkout| {
                let holds_root = project.git.as_ref().is_some_and(|git| git.common == found.common);
                found.is_linked() && (holds_root || project.is_of_a_repo(found))
            };
            worktrees.extend(found.filter(is_ours).map(Worktree::sound));
        }
        Box::pin(project.seen_from(host, worktrees)).await
    }

    async fn own_worktrees(&self, host: &Host, project: &Project) -> Result<Vec<Worktree>> {
        let container = self.container(host, project).await?;
        let found = container.into_iter().flat_map(|container| container.worktrees);
        Ok(found.filter_map(|(_, worktree)| worktree).collect())
    }

    pub(super) fn was_opened_in(&self, project: &Project) -> bool {
        project.worktrees.iter().any(|tree| self.is_in(project, &tree.checkout.top))
    }

    fn is_in(&self, project: &Project, top: &FsPath) -> bool {
        self.checkouts.iter().any(|path| project.real_home.resolve(path) == *top)
    }

    pub(crate) fn works_in(&self, project: &Project, top: &FsPath) -> bool {
        self.recorded_tops(project).any(|recorded| recorded == *top)
    }

    fn recorded_tops(&self, project: &Project) -> impl Iterator<Item = FsPath> {
        self.worktrees.values().chain(&self.checkouts).map(|path| project.real_home.resolve(path))
    }

    /// A warning for each of its worktrees that `site` lacks.
    pub(super) fn lost_worktrees(&self, site: &Project) -> Vec<String> {
        let is_lost = |path: &FsPath| site.worktrees.iter().all(|tree| tree.checkout.top != *path);
        let warning = |path| {
            format!(
                "the lane's worktree {path} is gone or is another clone's, so {} stands in",
                site.root
            )
        };
        self.recorded_tops(site).filter(is_lost).map(warning).collect()
    }

    /// Whether it works apart from the main checkouts.
    pub(super) fn has_worktree(&self) -> bool {
        !self.worktrees.is_empty() || !self.checkouts.is_empty()
    }

    pub(super) fn has_marker(&self, marker: &Marker) -> bool {
        *marker.lane_id == self.id
            && self.marker.as_ref().is_some_and(|own| own.token == marker.token)
    }

    pub(super) async fn has_container(&self, host: &Host, project: &Project) -> Result<bool> {
        Ok(self.container(host, project).await?.is_some_and(|container| container.marker.is_some()))
    }

    /// Where we would put it comes first, since in a copy the recorded paths are the original's.
    async fn container<'p>(
        &self,
        host: &Host,
        project: &'p Project,
    ) -> Result<Option<Container<'p>>> {
        let Some(recorded) = &self.worktree_container else { return Ok(None) };
        let written = self.relative_container.iter().chain([recorded]);
        let places = [project.container(&self.id)]
            .into_iter()
            .chain(written.map(|path| project.real_home.resolve(path)));
        let mut found = None;
        for place in host.existing(places, FsPath::clone).await? {
            let (file, marker) = Marker::read(host, &place).await?;
            let marker = marker.ok().filter(|marker| self.has_marker(marker));
            let is_verified = marker.is_some();
            if is_verified || found.is_none() {
                found = Some((file.path.folder(), marker));
            }
            if is_verified {
                break;
            }
        }
        let Some((folder, marker)) = found else { return Ok(None) };
        let mut worktrees = project.worktrees_in(host, &folder).await?;
        worktrees.retain(|(repo, _)| self.worktrees.contains_key(&repo.id));
        Ok(Some(Container { folder, marker, worktrees }))
    }
}

impl Lanes {
    /// The project as a lane works on it. A lane with no worktree follows its user into any
    /// worktree but another lane's.
    pub async fn site<'p>(
        &self,
        host: &Host,
        project: &'p Project,
        lane: &Lane,
    ) -> Result<Cow<'p, Project>> {
        let marker = project.marker.as_ref().ok().and_then(Option::as_ref);
        if marker.is_some_and(|marker| lane.has_marker(marker)) || lane.was_opened_in(project) {
            return Ok(Cow::Borrowed(project));
        }
        let is_anothers = marker.is_some_and(|marker| marker.container().is_some())
            || self.iter().any(|other| other.was_opened_in(project));
        let start = match is_anothers {
            true => Cow::Owned(Box::pin(project.in_main_checkouts(host)).await?),
            false => Cow::Borrowed(project),
        };
        match lane.has_worktree() {
            true => Ok(Cow::Owned(lane.in_worktrees(host, &start).await?)),
            false => Ok(start),
        }
    }

    /// After a move or a copy, mends the lanes' absolute paths, their markers and git's links.
    pub async fn follow_move(
        &mut self,
        host: &Host,
        project: &Project,
        changes: &mut ChangeSet,
    ) -> Result<()> {
        for open in self.open.iter_mut().filter(|open| open.fault.is_none()) {
            if open.lane.worktree_container.is_none() {
                marker::follow_move(host, project, open, changes).await?;
            } else if has_moved(project, &open.lane) {
                Box::pin(repair(host, project, open, changes)).await?;
            }
        }
        Ok(())
    }
}

fn has_moved(project: &Project, lane: &Lane) -> bool {
    lane.worktree_container != Some(project.container(&lane.id).to_string())
}

async fn repair(
    host: &Host,
    project: &Project,
    open: &mut OpenLane,
    changes: &mut ChangeSet,
) -> Result<()> {
    let Some(Container { folder, marker: Some(marker), worktrees }) =
        open.lane.container(host, project).await?
    else {
        return Ok(());
    };
    // A copy of the repository alone has no claim to the original's worktrees.
    let own: Option<Vec<_>> =
        worktrees.into_iter().map(|(repo, tree)| Some((repo, tree?))).collect();
    let Some(own) = own.filter(|own| !own.is_empty()) else { return Ok(()) };
    for (repo, Worktree { checkout, tie }) in own {
        if tie == Tie::Loose {
            checkout.tie(host).await?;
        }
        open.set(&["worktrees", &repo.id], checkout.top.to_string().into())?;
        open.set(&["worktree_sources", &repo.id], checkout.base().to_string().into())?;
    }
    open.set(&["worktree_container"], folder.to_string().into())?;
    open.set(&["relative_worktree_container"], folder.relative_to(&project.real_home).into())?;
    marker::rewrite(host, project, open, &marker, changes).await
}
