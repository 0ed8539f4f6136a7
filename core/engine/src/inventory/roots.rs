//! Where each repo's source is.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::project::Repo;
use vibecompass_format::yaml::{self, Value};

use super::Warning;
use crate::host::EntryKind;
use crate::input::declared_repo;
use crate::{FsPath, Host, Project, Result};

pub const SCANNED: &str = "scanned";
pub const UNAVAILABLE: &str = "source_unavailable";

#[serde_with::skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(rename = "ScannedRoot", optional_fields)]
pub struct SourceRoot {
    pub repo_id: String,
    kind: &'static str,
    status: &'static str,
    path: Option<FsPath>,
    /// Absent unless it can be read.
    pub scan_path: Option<FsPath>,
    repo_root_path: Option<String>,
    remote: Option<String>,
}

#[derive(Deserialize, TS)]
#[serde(untagged, expecting = "a list of {repoId, path}, or paths by repo id")]
pub enum SourceRootOverrides {
    List(Vec<SourceRootOverride>),
    ById(IndexMap<String, String>),
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SourceRootOverride {
    repo_id: String,
    path: String,
}

impl Default for SourceRootOverrides {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl SourceRootOverrides {
    fn by_id(&self) -> IndexMap<&str, &str> {
        match self {
            Self::List(list) => {
                list.iter().map(|one| (one.repo_id.trim(), one.path.trim())).collect()
            }
            Self::ById(map) => map.iter().map(|(id, path)| (id.trim(), path.trim())).collect(),
        }
    }
}

pub async fn find(
    host: &Host,
    project: &Project,
    overrides: &SourceRootOverrides,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<SourceRoot>> {
    let config = project.config()?;
    let overrides = overrides.by_id();
    for id in overrides.keys() {
        declared_repo(&config.facts, id, "--source-root")?;
    }
    let mut roots = Vec::new();
    for (at, repo) in config.facts.repos.iter().enumerate() {
        let named = overrides.get(repo.id.as_str()).copied();
        let folder = locate(host, project, repo, named).await?;
        let subfolder = subfolder(&config.settings, at).filter(|_| named.is_none());
        let scan_path = folder.join(subfolder.as_deref().unwrap_or_default());
        let obstacle = obstacle(host, project, &folder, &scan_path, named.is_some()).await?;
        let kind = match named {
            Some(_) => "source_root_override",
            None if repo.source == "local" => "local_descriptor",
            None if obstacle.is_none() => "local_checkout",
            None => "unavailable",
        };
        warnings.extend(obstacle.map(|cause| Warning {
            code: UNAVAILABLE,
            repo_id: repo.id.clone(),
            message: format!(
                "repo {id} was not scanned, since {scan_path} {cause}; name its folder with --source-root {id}=<folder>",
                id = repo.id
            ),
            ..Warning::default()
        }));
        roots.push(SourceRoot {
            repo_id: repo.id.clone(),
            kind,
            status: if obstacle.is_none() { SCANNED } else { UNAVAILABLE },
            path: (kind != "unavailable").then_some(folder),
            scan_path: obstacle.is_none().then_some(scan_path),
            repo_root_path: subfolder,
            remote: repo.remote.clone(),
        });
    }
    Ok(roots)
}

async fn locate(
    host: &Host,
    project: &Project,
    repo: &Repo,
    named: Option<&str>,
) -> Result<FsPath> {
    let mut places = Vec::from_iter(named.is_none().then(|| project.checkout(repo)));
    let typed = named.or(repo.path.as_deref());
    places.extend(typed.into_iter().flat_map(|path| project.readings_of(path)));
    // A project's only repo, declared by its remote, is the one that holds the memory.
    let is_only =
        named.is_none() && repo.path.is_none() && project.parsed_config()?.facts.repos.len() == 1;
    let holder =
        project.git.as_ref().filter(|git| is_only && git.top == project.real_root.folder());
    let first = places[0].clone();
    let is_checkout = |folder: &FsPath| folder.join(if holder.is_some() { ".git" } else { "" });
    let found = host.existing(places, is_checkout).await?.into_iter().next();
    Ok(found.or(holder.map(|git| git.top.clone())).unwrap_or(first))
}

fn subfolder(settings: &Value, repo: usize) -> Option<String> {
    let repo = &settings["repos"][repo];
    let values = [&repo["root_path"], &repo["repo_root_path"], &settings["repo_root_path"]];
    values.into_iter().find_map(yaml::filled_text).map(|path| path.trim().to_owned())
}

/// A cloned `project.yaml` may name a git checkout, but no other folder outside the project.
async fn obstacle(
    host: &Host,
    project: &Project,
    folder: &FsPath,
    scan_path: &FsPath,
    is_named: bool,
) -> Result<Option<&'static str>> {
    let entry = host.inspect_one(scan_path).await.ok();
    let Some(entry) = entry.filter(|entry| entry.kind == EntryKind::Folder) else {
        return Ok(Some("is not a folder"));
    };
    let mut boundary = project.boundary.clone();
    if host.exists(folder.join(".git")).await? {
        boundary.allow(host.inspect_one(folder).await?.real);
    }
    let is_allowed = is_named || boundary.inspect_one(host, &entry.real).await.is_ok();
    Ok((!is_allowed)
        .then_some("is outside the project and `vibecompass trust` has not confirmed it"))
}
