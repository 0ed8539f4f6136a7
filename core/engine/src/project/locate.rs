//! Finds the root from a working folder: `--root`, else a lane marker, else the nearest root upward.

use vibecompass_format::project;

use super::marker::{self, Marker};
use super::{DEFAULT_ROOT, checkout, parse_config};
use crate::agent::{self, Format};
use crate::store::read_inside;
use crate::{FsPath, Host, Result};

pub struct Found {
    pub root: FsPath,
    pub marker: Result<Option<Marker>>,
}

pub async fn search(host: &Host, cwd: &FsPath, named: Option<FsPath>) -> Result<Found> {
    let marker = match nearest_holding(host, cwd, marker::FILE).await? {
        Some(folder) => Marker::load(host, &folder.join(marker::FILE), named.as_ref()).await,
        None => Ok(None),
    };
    let root = match (named, &marker) {
        (Some(root), _) => root,
        (None, Ok(Some(marker))) => marker.root.clone(),
        (None, _) => nearest_root(host, cwd).await?.unwrap_or_else(|| cwd.join(DEFAULT_ROOT)),
    };
    Ok(Found { root, marker })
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
