//! What a folder says about itself, for the defaults of guided `init`.

use serde_json::Value;
use vibecompass_format::project::{self, ProjectFile, remote};
use vibecompass_format::{collation, js};

use super::RepoSpec;
use crate::git::Git;
use crate::project::{DEFAULT_ROOT, parse_config};
use crate::slug::slug;
use crate::store::read_inside;
use crate::{FsPath, Host, Result};

const NOT_REPOS: [&str; 7] =
    ["build", "coverage", "dist", "node_modules", "out", "target", "vendor"];

pub struct ExistingRoot {
    pub root: FsPath,
    pub config: ProjectFile,
}

pub struct Checkout {
    pub folder: FsPath,
    pub repo: RepoSpec,
}

/// The roots at or above `cwd`, up to the folder that holds its repository, or the home folder.
pub async fn existing_roots(
    host: &Host,
    cwd: &FsPath,
    named: Option<FsPath>,
) -> Result<Vec<ExistingRoot>> {
    let candidates = match named {
        Some(root) => vec![root],
        None => {
            let home = host.folders().await?.home;
            let limit = top_level(host, cwd)
                .await?
                .map(|top| top.folder())
                .filter(|above| above.is_within(&home) || !cwd.is_within(&home));
            let limit = limit.or(cwd.is_within(&home).then_some(home));
            let folders = cwd
                .ancestors()
                .filter(|folder| limit.as_ref().is_none_or(|limit| folder.is_within(limit)));
            folders.flat_map(|folder| [folder.join(DEFAULT_ROOT), folder]).collect()
        }
    };
    let mut roots: Vec<ExistingRoot> = Vec::new();
    for root in host.existing(candidates, |root| root.join(project::PATH)).await? {
        let file = read_inside(host, &root, root.join(project::PATH)).await?;
        // Other tools have a `project.yaml` too.
        let is_ours = root.name() == DEFAULT_ROOT
            || file.text().ok().flatten().is_some_and(|text| text.contains("format_version"));
        if is_ours && !roots.iter().any(|known| known.root == root) {
            roots.push(ExistingRoot { config: parse_config(&file)?, root });
        }
    }
    Ok(roots)
}

/// The name in `package.json`, else the folder's.
pub async fn project_name(host: &Host, folder: &FsPath) -> Result<String> {
    let package: Value = read_inside(host, folder, folder.join("package.json"))
        .await?
        .json()
        .ok()
        .flatten()
        .unwrap_or_default();
    Ok(package["name"]
        .as_str()
        .and_then(js::non_blank)
        .or(js::non_blank(folder.name()))
        .unwrap_or("Project")
        .to_owned())
}

/// The repository that `cwd` is in if that has an origin, else those directly below it that do.
pub async fn checkouts(host: &Host, cwd: &FsPath) -> Result<Vec<Checkout>> {
    if let Some(top) = top_level(host, cwd).await?
        && let Some(checkout) = checkout(host, top).await
    {
        return Ok(vec![checkout]);
    }
    let mut names = collation::sorted_set(host.subfolders(cwd).await.unwrap_or_default());
    names.retain(|name| !name.starts_with('.') && !NOT_REPOS.contains(&name.as_str()));
    let mut checkouts: Vec<Checkout> = Vec::new();
    for name in host.existing(&names, |name| cwd.join(name).join(".git")).await? {
        if let Some(mut found) = checkout(host, cwd.join(name)).await {
            let base = found.repo.id.clone();
            let mut ids =
                std::iter::once(base.clone()).chain((2..).map(|copy| format!("{base}-{copy}")));
            found.repo.id = ids
                .find(|id| checkouts.iter().all(|other| other.repo.id != *id))
                .unwrap_or_default();
            checkouts.push(found);
        }
    }
    Ok(checkouts)
}

/// A repo id made from a folder's or a remote's name.
pub fn repo_id(name: &str) -> String {
    Some(slug(name, 64)).filter(|id| !id.is_empty()).unwrap_or("app".into())
}

async fn checkout(host: &Host, folder: FsPath) -> Option<Checkout> {
    let git = Git::at(host, &folder);
    let url = git.ask(&["config", "--get", "remote.origin.url"]).await.ok()??;
    let default_branch = git.branch().await.ok().flatten();
    let id = repo_id(remote::repo_name(&remote::without_credentials(&url)));
    Some(Checkout {
        folder,
        repo: RepoSpec { id, remote: Some(url), default_branch, ..RepoSpec::default() },
    })
}

async fn top_level(host: &Host, cwd: &FsPath) -> Result<Option<FsPath>> {
    crate::project::nearest_holding(host, cwd, ".git").await
}
