//! What a close takes out of `sessions/`, and where that is archived.

use super::views::Workspace;
use super::{HANDOFF, Lane, WIP, scratch};
use crate::slug::slug;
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
    let first = format!("state/closed-lanes/{session}{}", slug(lane_id, 64));
    let mut archive = project.path(&first);
    let mut copies = 1;
    while host.exists(archive.clone()).await? {
        copies += 1;
        archive = project.path(&format!("{first}.{copies}"));
    }
    Ok(archive)
}
