//! `write-lane-marker`, and the upkeep of the one marker that a lane records.

use serde::Serialize;
use serde_json::{Value, json};

use super::record::OpenLane;
use super::{Lane, Lanes};
use crate::host::EntryKind;
use crate::project::marker::{FILE, Marker};
use crate::project::nearest_holding;
use crate::store::{ChangeSet, with_root_lock};
use crate::{Error, FsPath, Host, Project, Result, input};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Marked {
    root_dir: FsPath,
    pub session_id: String,
    pub marker_path: FsPath,
    pub warnings: Vec<String>,
}

pub async fn write_lane_marker(
    host: &Host,
    project: &Project,
    session_id: &str,
    folder: Option<&str>,
) -> Result<Marked> {
    let id = input::required(session_id, "--session")?;
    let folder =
        usable_folder(host, project, &project.cwd.resolve(folder.unwrap_or_default())).await?;
    with_root_lock(host, project, "write-lane-marker", async |lock| {
        let mut lanes = Lanes::load(host, project).await?;
        let (at, _) = lanes.select(project, Some(id), &mut Vec::new())?;
        let open = &mut lanes.open[at];
        if let Some(container) = &open.lane.worktree_container {
            return Err(Error::refused(format!(
                "lane \"{id}\" has worktrees, and its marker is in {container}"
            )));
        }
        let (file, standing) = Marker::read(host, &folder).await?;
        let mut warnings = Vec::from_iter(match standing {
            Ok(marker) if *marker.lane_id == *id => None,
            Ok(marker) => {
                Some(format!("the marker of lane \"{}\" there is replaced", &*marker.lane_id))
            }
            Err(_) => (!file.is_missing()).then(|| "an unreadable marker there is replaced".into()),
        });
        if let Some(top) = nearest_holding(host, &folder, ".git").await? {
            warnings.push(format!("the marker is inside the git checkout {top}; do not commit it"));
        }

        let mut changes = ChangeSet::default();
        if let Some(earlier) =
            find(host, project, &open.lane).await?.filter(|old| old.path != file.path)
        {
            changes.allow(earlier.path.folder());
            changes.put_over(&Marker::read(host, &earlier.path.folder()).await?.0, None);
        }
        let (token, now) = (lock.token(), host.now().await?.local_seconds());
        open.set(&["lane_marker"], fields(project, &folder, &token, &now))?;
        open.save(&mut changes)?;
        changes.allow(folder.clone());
        changes.put_over(&file, Some(Marker::text(&folder, id, project, &token, &now)));
        warnings.extend(lock.commit(host, changes).await?);
        Ok(Marked {
            root_dir: project.root.clone(),
            session_id: id.to_owned(),
            marker_path: file.path,
            warnings,
        })
    })
    .await
}

async fn usable_folder(host: &Host, project: &Project, folder: &FsPath) -> Result<FsPath> {
    let entry = host.inspect_one(folder).await?;
    if entry.kind != EntryKind::Folder {
        return Err(Error::input(format!("{folder} is not a folder, or does not exist")));
    }
    let overlaps = |root: &FsPath| entry.real.is_within(root) || root.is_within(&entry.real);
    if overlaps(&project.real_home) {
        let message =
            format!("a marker cannot go in {folder}, which holds the memory root or is inside it");
        return Err(
            Error::refused(message).hint("With --dir, name a folder that only this lane works in.")
        );
    }
    Ok(entry.real)
}

/// What `session.yaml` records of a marker in `folder`.
pub(super) fn fields(project: &Project, folder: &FsPath, token: &str, now: &str) -> Value {
    let path = folder.join(FILE);
    json!({ "path": path, "token": token, "created_at": now, "relative_path": path.relative_to(&project.real_home) })
}

/// The lane's marker, if it still stands and is this project's.
async fn find(host: &Host, project: &Project, lane: &Lane) -> Result<Option<Marker>> {
    let paths = lane.marker.iter().flat_map(|marker| &marker.paths);
    for path in
        host.existing(paths.map(|path| project.real_home.resolve(path)), FsPath::clone).await?
    {
        let marker = Marker::read(host, &path.folder()).await?.1.ok();
        if let Some(marker) =
            marker.filter(|marker| lane.has_marker(marker) && marker.leads_to(project))
        {
            return Ok(Some(marker));
        }
    }
    Ok(None)
}

pub(super) async fn remove(host: &Host, project: &Project, lane: &Lane) -> Result<()> {
    let Some(Marker { path, .. }) = find(host, project, lane).await? else { return Ok(()) };
    host.remove(&path).await.map_err(|cause| Error::io("remove", &path, &cause))
}

pub(super) async fn follow_move(
    host: &Host,
    project: &Project,
    open: &mut OpenLane,
    changes: &mut ChangeSet,
) -> Result<()> {
    match find(host, project, &open.lane).await? {
        Some(marker) => rewrite(host, project, open, &marker, changes).await,
        None => Ok(()),
    }
}

/// Makes a marker and its lane name each other by today's paths, if they do not.
pub(super) async fn rewrite(
    host: &Host,
    project: &Project,
    open: &mut OpenLane,
    marker: &Marker,
    changes: &mut ChangeSet,
) -> Result<()> {
    let is_recorded = open.lane.marker.as_ref().and_then(|own| own.paths.last())
        == Some(&marker.path.to_string());
    if is_recorded && host.inspect_one(&marker.root).await?.real == project.real_home {
        return Ok(());
    }
    let (folder, now) = (marker.path.folder(), host.now().await?.local_seconds());
    changes.allow(folder.clone());
    changes.put(
        marker.path.clone(),
        Marker::text(&folder, &open.lane.id, project, &marker.token, &now),
    );
    open.set(&["lane_marker"], fields(project, &folder, &marker.token, &now))
}

/// The lane may have been closed, and its name taken again, while we waited for the lock.
pub(super) async fn refuse_if_changed(host: &Host, project: &Project) -> Result<()> {
    let Ok(Some(seen)) = &project.marker else { return Ok(()) };
    match Marker::read(host, &seen.path.folder()).await?.1 {
        Ok(now) if now.token == seen.token && *now.lane_id == *seen.lane_id => Ok(()),
        _ => Err(Error::new(
            crate::ErrorKind::Changed,
            format!("{} changed while this command waited", seen.path),
        )
        .hint("Run the command again.")),
    }
}
