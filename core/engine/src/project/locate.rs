//! Finds the root from a working folder: `--root`, else a lane marker, else the nearest root upward.

use vibecompass_format::project;

use super::marker::{self, Marker};
use super::worktrees::Worktree;
use super::{DEFAULT_ROOT, Project, checkout, parse_config};
use crate::agent::{self, Format};
use crate::git::Checkout;
use crate::store::read_inside;
use crate::{FsPath, Host, Result};

pub async fn search(
    host: &Host,
    cwd: FsPath,
    named: Option<FsPath>,
    tooling_root: Option<FsPath>,
) -> Result<Project> {
    let open = async |root: &FsPath, is_named: bool| {
        Box::pin(Project::at(host, cwd.clone(), root.clone(), tooling_root.clone(), is_named)).await
    };
    let marker_path = nearest_holding(host, &cwd, marker::FILE).await?;
    let marker_path = marker_path.map(|folder| folder.join(marker::FILE));
    let marker = match &marker_path {
        Some(path) => Box::pin(Marker::load(host, path, named.as_ref())).await,
        None => Ok(None),
    };
    let own = match &named {
        Some(root) => Some(open(root, true).await?),
        None => None,
    };
    let own_or_nearest = async |own: Option<Project>| match own {
        Some(own) => Ok(own),
        None => {
            open(&nearest_root(host, &cwd).await?.unwrap_or_else(|| cwd.join(DEFAULT_ROOT)), false)
                .await
        }
    };

    if let Ok(Some(found)) = &marker {
        let real_home = host.inspect_one(&found.root).await?.real;
        let start = match own.clone().filter(|own| own.real_root == real_home) {
            Some(named_home) => named_home,
            None => open(&found.root, false).await?,
        };
        // A bare clone has lanes but no root outside its worktrees.
        let start =
            if start.config_file.is_missing() { own_or_nearest(own.clone()).await? } else { start };
        let project = Box::pin(through_marker(host, start, found)).await?;
        let is_meant = own.as_ref().is_none_or(|own| {
            let is_its_copy =
                |tree: &Worktree| tree.checkout.own(&real_home).as_ref() == Some(&own.real_root);
            own.real_root == real_home || project.worktrees.iter().any(is_its_copy)
        });
        if is_meant && project.real_home == real_home {
            return Ok(Project { marker, ..project });
        }
    }
    let project =
        Box::pin(through_worktree(host, own_or_nearest(own).await?, named.is_some())).await?;
    let foreign_marker = marker_path.filter(|_| marker.is_ok());
    Ok(Project { marker: marker.map(|_| None), foreign_marker, ..project })
}

/// A marker in a lane's container puts us in that lane's worktrees.
async fn through_marker(host: &Host, project: Project, marker: &Marker) -> Result<Project> {
    match marker.container() {
        Some(container) => project.in_container(host, &container).await,
        None => {
            project.seen_from(host, Vec::from_iter(worktree_around(host, &project).await?)).await
        }
    }
}

/// In a worktree that another tool made. If it has no root, its main checkout's serves.
async fn through_worktree(host: &Host, project: Project, is_named: bool) -> Result<Project> {
    let in_main = project.git.as_ref().and_then(|git| git.in_main(&project.real_root.folder()));
    let home = match in_main.filter(|_| project.is_away() && project.config_file.is_missing()) {
        Some(_) if is_named => Some(project.home.clone()),
        Some(folder) => nearest_root(host, &folder).await?,
        None => None,
    };
    let project = match home {
        Some(home) if host.exists(home.join(project::PATH)).await? => {
            Box::pin(Project::at(host, project.cwd, home, None, false)).await?
        }
        _ => project,
    };
    // With `--root`, the memory is the one named, wherever we stand.
    let is_other_clone =
        |tree: &Worktree| project.git.as_ref().is_none_or(|git| git.main != tree.checkout.main);
    match worktree_around(host, &project).await?.filter(|tree| !is_named || is_other_clone(tree)) {
        Some(worktree) => project.seen_from(host, vec![worktree]).await,
        None => Ok(project),
    }
}

/// The linked worktree that we are in, if it is of one of the repos and is not the root's.
async fn worktree_around(host: &Host, project: &Project) -> Result<Option<Worktree>> {
    let top = nearest_holding(host, &project.cwd, ".git").await?;
    let Some(top) = top.filter(|top| project.git.as_ref().is_none_or(|git| git.top != *top)) else {
        return Ok(None);
    };
    let checkout = Checkout::at(host, &top).await?;
    Ok(checkout.filter(|git| git.is_linked() && project.is_of_a_repo(git)).map(Worktree::sound))
}

/// The first folder at or above `cwd` with this name in it.
pub async fn nearest_holding(host: &Host, cwd: &FsPath, name: &str) -> Result<Option<FsPath>> {
    Ok(host.existing(cwd.ancestors(), |folder| folder.join(name)).await?.into_iter().next())
}

/// A folder at or above `cwd`, other than the root's own, whose agent files name this root.
pub async fn pointing_at(host: &Host, cwd: &FsPath, root: &FsPath) -> Result<Option<FsPath>> {
    let folders = cwd.ancestors().take_while(|folder| folder != root && *folder != root.folder());
    let places = folders
        .flat_map(|folder| Format::ALL.map(|format| (folder.join(format.file()), folder.clone())));
    for (file, folder) in host.existing(places, |(file, _)| file.clone()).await? {
        let file = read_inside(host, &folder, file).await?;
        let named = file.text().ok().flatten().and_then(|text| agent::root_named_in(&text));
        // The reference writes an absolute path, which may be that of another clone.
        let tail = format!("/{}", root.relative_to(&folder));
        if named.is_some_and(|named| folder.resolve(&named) == *root || named.ends_with(&tail)) {
            return Ok(Some(folder));
        }
    }
    Ok(None)
}

async fn nearest_root(host: &Host, cwd: &FsPath) -> Result<Option<FsPath>> {
    let mut left_checkout = None;
    for folder in cwd.ancestors() {
        let inner = folder.join(DEFAULT_ROOT);
        let probes = vec![
            inner.join(project::PATH),
            folder.join(project::PATH),
            folder.join("context.md"),
            folder.join(".git"),
        ];
        let found = host.exist(probes).await?;
        // `project.yaml` alone is a common name in other tools.
        let root =
            if found[0] { Some(inner) } else { (found[1] && found[2]).then(|| folder.clone()) };
        match (root, &left_checkout) {
            (Some(root), None) => return Ok(Some(root)),
            (Some(root), Some(top)) => {
                return Ok(declares(host, &root, top).await?.then_some(root));
            }
            (None, None) if found[3] => left_checkout = Some(folder),
            _ => {}
        }
    }
    Ok(None)
}

/// Above a git top level, a root is ours only if it lists that checkout among its repos.
async fn declares(host: &Host, root: &FsPath, top_level: &FsPath) -> Result<bool> {
    let file = read_inside(host, &root.folder(), root.join(project::PATH)).await?;
    Ok(parse_config(&file).is_ok_and(|config| {
        config.facts.repos.iter().any(|repo| checkout(root, repo) == *top_level)
    }))
}
