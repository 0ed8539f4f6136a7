//! What a close takes out of `sessions/`, and where that is archived.

use serde_json::json;
use vibecompass_format::yaml::Map;

use super::record::OpenLane;
use super::views::Workspace;
use super::{ARCHIVE, HANDOFF, Lane, RECORD, WIP, scratch};
use crate::project::marker::Marker;
use crate::slug::slug;
use crate::store::File;
use crate::{Error, FsPath, Host, Project, Result};

/// A lane, or the scratch files directly in `sessions/` that came before lanes.
pub struct Closing {
    pub lane: Option<Lane>,
    pub date: String,
    pub number: u64,
    pub wip: String,
    pub scratch_files: Vec<FsPath>,
    /// What goes to the archive, and under which name there.
    pub moves: Vec<(FsPath, &'static str)>,
}

pub async fn of_lane(host: &Host, space: &Workspace<'_>, at: usize) -> Result<Closing> {
    let open = &space.lanes.open[at];
    let (date, number) = open.usable()?;
    Ok(Closing {
        lane: Some(open.lane.clone()),
        date,
        number,
        wip: open.wip.text()?.unwrap_or_default().into_owned(),
        scratch_files: scratch_files(host, &open.folder)
            .await?
            .into_iter()
            .map(|(path, _)| path)
            .collect(),
        moves: vec![(open.folder.clone(), "")],
    })
}

pub async fn before_lanes(
    host: &Host,
    space: &Workspace<'_>,
    named: Option<&str>,
) -> Result<Option<Closing>> {
    if named.is_some() || !space.lanes.open.is_empty() {
        return Ok(None);
    }
    let folder = space.project.path("sessions");
    let [file] = space.project.boundary.read(host, [folder.join(WIP)]).await?;
    let Some(wip) = file.text()? else { return Ok(None) };
    let (date, number) = scratch::opened(&wip).ok_or_else(|| {
        Error::bad_file(&file.path, "no heading \"# WIP — YYYY-MM-DD (session N)\"")
    })?;
    let mut moves = scratch_files(host, &folder).await?;
    let scratch_files = moves.iter().map(|(path, _)| path.clone()).collect();
    // A rerun looks for wip.md, so that goes last.
    moves.reverse();
    Ok(Some(Closing { lane: None, date, number, wip: wip.into_owned(), scratch_files, moves }))
}

async fn scratch_files(host: &Host, folder: &FsPath) -> Result<Vec<(FsPath, &'static str)>> {
    let files = [WIP, HANDOFF].map(|name| (folder.join(name), name));
    Ok(host.existing(files, |(path, _)| path.clone()).await?)
}

pub async fn free_archive(
    host: &Host,
    project: &Project,
    opened: Option<(&str, u64)>,
    lane_id: &str,
) -> Result<FsPath> {
    let session = opened.map(|(date, number)| format!("{date}-{number}-")).unwrap_or_default();
    free_path(host, &project.shared_path(ARCHIVE).join(&format!("{session}{}", slug(lane_id, 64))))
        .await
}

/// `first`, or that with the lowest number after it that is not taken.
pub async fn free_path(host: &Host, first: &FsPath) -> Result<FsPath> {
    let (mut path, mut copies) = (first.clone(), 1);
    while host.exists(path.clone()).await? {
        copies += 1;
        path = first.folder().join(&format!("{}.{copies}", first.name()));
    }
    Ok(path)
}

/// The names of the lanes' archives.
pub async fn archives(host: &Host, project: &Project) -> Vec<String> {
    host.subfolders(&project.shared_path(ARCHIVE)).await.unwrap_or_default()
}

/// The closed lane whose marker still stands, and its archive.
pub async fn archived_lane(host: &Host, project: &Project, id: &str) -> Result<(Lane, FsPath)> {
    let folder = project.shared_path(ARCHIVE);
    let names = archives(host, project).await;
    let paths =
        names.iter().filter(|name| name.contains(id)).map(|name| folder.join(name).join(RECORD));
    for record in project.boundary.read_all(host, paths.collect()).await? {
        let wip = File::absent(record.path.folder().join(WIP));
        let OpenLane { lane, folder, .. } = OpenLane::read(id, record, wip);
        if lane.has_container(host, project).await? {
            return Ok((lane, folder));
        }
    }
    // The user may delete an archive, and then the marker says all that is left to know.
    let container = project.container(id);
    let marker =
        Marker::read(host, &container).await?.1.ok().filter(|marker| marker.leads_to(project));
    let repos =
        marker.iter().flat_map(|_| project.parsed_config()).flat_map(|config| &config.facts.repos);
    let paths =
        Map::from_iter(repos.map(|repo| (repo.id.clone(), json!(container.join(&repo.id)))));
    let fields = json!({
        "worktree_container": container,
        "worktrees": paths,
        "worktree_sources": paths,
        "lane_marker": { "token": marker.map(|marker| marker.token) },
    });
    Ok((Lane::new(id, &fields, None), free_archive(host, project, None, id).await?))
}
