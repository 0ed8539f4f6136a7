//! Paths outside a project that the user has confirmed. The record is in their config folder,
//! where no repository can put one.

use std::collections::BTreeMap;

use super::commit::commit;
use super::{Boundary, ChangeSet, File};
use crate::{Error, FsPath, Host, Project, Result};

/// Confirmed paths by memory root.
type Record = BTreeMap<String, Vec<FsPath>>;

/// Lets this project's links lead to `path`. Gives the real path that was recorded.
pub async fn confirm(host: &Host, project: &Project, path: &str) -> Result<FsPath> {
    let entry = host.inspect_one(&project.cwd.resolve(path)).await?;
    let key = project.boundary.trust_key().unwrap_or(&project.root);
    if !host.inspect_one(key).await?.exists() {
        return Err(project.missing_error());
    }
    if entry.real.parent().is_none() {
        return Err(Error::input(
            "name the file or folder that the link leads to, not the whole disk",
        ));
    }
    let (boundary, file) = load(host).await?;
    let mut record: Record = file.json()?.unwrap_or_default();
    let paths = record.entry(key.to_string()).or_default();
    if !paths.contains(&entry.real) {
        paths.push(entry.real.clone());
    }
    let folder = file.real.folder();
    host.make_folder(&folder, true).await.map_err(|cause| Error::io("create", &folder, &cause))?;
    let mut changes = ChangeSet::default();
    changes.write(&file, super::json_file(&record))?;
    commit(host, &boundary, folder.join(".staged"), changes).await?;
    Ok(entry.real)
}

pub(super) async fn confirmed(host: &Host, root: &FsPath) -> Result<Vec<FsPath>> {
    let mut record: Record = load(host).await?.1.json()?.unwrap_or_default();
    Ok(record.remove(&root.to_string()).unwrap_or_default())
}

async fn load(host: &Host) -> Result<(Boundary, File)> {
    let path = config_folder(host).await?.join("trusted-paths.json");
    let boundary = Boundary::new(vec![host.inspect_one(&path).await?.real.folder()], None);
    let [file] = boundary.read(host, [path]).await?;
    Ok((boundary, file))
}

async fn config_folder(host: &Host) -> Result<FsPath> {
    let home = host.folders().await?.home;
    if let Some(folder) = host.variable("VIBECOMPASS_CONFIG_DIR").await? {
        return Ok(host.working_folder().await?.resolve(&folder));
    }
    let base = match host.variable("XDG_CONFIG_HOME").await? {
        Some(base) => base,
        None if home.is_windows() => {
            host.variable("APPDATA").await?.unwrap_or("AppData/Roaming".into())
        }
        None => ".config".into(),
    };
    Ok(home.resolve(&base).join("vibecompass"))
}
