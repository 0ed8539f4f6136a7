//! All open lanes, and which one a command means.

use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;
use vibecompass_format::merge::renumbering::Move;
use vibecompass_format::{collation, decision, yaml};

use super::inventory::{Inventory, render_inventory_lines};
use super::record::{Lane, OpenLane, QUOTING};
use super::{ACTIVE, INDEX, RECORD, WIP};
use crate::store::{ChangeSet, File};
use crate::{Error, FsPath, Host, Project, Result};

const NO_LANE: &str = "several lanes are open and none was named, so no session note will list \
    this decision; pass --session";

pub struct Lanes {
    /// Sorted by id.
    pub(super) open: Vec<OpenLane>,
    /// A lane that is being opened, and has no folder yet.
    pub(super) opening: Option<Lane>,
    /// The lane last worked in. A hint for people: it never selects.
    pub current: Option<String>,
    index: File,
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum SelectionSource {
    Flag,
    Marker,
    /// The lane was opened in this worktree.
    Worktree,
    SingleLane,
}

impl Lanes {
    pub async fn load(host: &Host, project: &Project) -> Result<Self> {
        Self::read(host, project, &[RECORD, WIP]).await
    }

    /// Opens no Markdown, which `brief.exclude` may name.
    pub async fn load_records(host: &Host, project: &Project) -> Result<Self> {
        Self::read(host, project, &[RECORD]).await
    }

    async fn read(host: &Host, project: &Project, names: &[&str]) -> Result<Self> {
        let mut folders = list(host, project, &project.home).await?;
        if project.is_away() {
            // The reference opens its lanes in the root that it runs in.
            folders.extend(list(host, project, &project.root).await?);
        }
        folders.sort_by(|a, b| collation::compare(a.name(), b.name()));
        folders.dedup_by(|a, b| a.name() == b.name());
        let paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
        let mut files = project.boundary.read_all(host, paths.collect()).await?.into_iter();
        let listed = folders.iter().filter_map(|folder| {
            let record = files.next()?;
            let wip =
                if names.contains(&WIP) { files.next()? } else { File::absent(folder.join(WIP)) };
            Some(OpenLane::read(folder.name(), record, wip))
        });
        // Readers take no lock, so a lane may have been closed since it was listed.
        let open = host.existing(listed, |lane| lane.folder.clone()).await?;
        let [index] = project.boundary.read(host, [project.shared_path(INDEX)]).await?;
        let pointer = index
            .text()
            .ok()
            .flatten()
            .and_then(|text| yaml::text(&yaml::parse(&text).ok()?["current"]));
        let mut lanes = Self { open, opening: None, current: None, index };
        lanes.point_at(pointer);
        Ok(lanes)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Lane> {
        let mut lanes: Vec<&Lane> =
            self.open.iter().map(|open| &open.lane).chain(&self.opening).collect();
        lanes.sort_by(|a, b| collation::compare(&a.id, &b.id));
        lanes.into_iter()
    }

    pub fn find(&self, id: Option<&str>) -> Option<&Lane> {
        self.iter().find(|lane| Some(lane.id.as_str()) == id)
    }

    /// The highest session number among those opened on a day.
    pub fn highest_session(&self, date: &str) -> u64 {
        let same_day = self.iter().filter_map(Lane::opened).filter(|(day, _)| *day == date);
        same_day.map(|(_, number)| number).max().unwrap_or_default()
    }

    /// Where a lane's files are, or would be.
    pub fn folder(&self, project: &Project, id: &str) -> FsPath {
        let open = self.open.iter().find(|open| open.lane.id == id);
        open.map_or_else(|| project.shared_path(ACTIVE).join(id), |open| open.folder.clone())
    }

    /// At that lane if it is open, else at the only one.
    pub(super) fn point_at(&mut self, id: Option<String>) {
        let only = self.iter().next().filter(|_| self.iter().count() == 1);
        self.current = self.find(id.as_deref()).or(only).map(|lane| lane.id.clone());
    }

    /// The index in `open` of the lane named, else the marker's, else this worktree's, else the only
    /// one. It never guesses.
    pub(super) fn select(
        &self,
        project: &Project,
        named: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> Result<(usize, SelectionSource)> {
        self.selection(project, named, warnings)?.ok_or_else(|| match self.open.len() {
            0 => self.with_inventory("no lane is open".into()),
            1 => self.with_inventory("the open lane is not this worktree's".into()),
            count => self.with_inventory(format!("{count} lanes are open and none was named")),
        })
    }

    /// As [`Self::select`], but it is no error that no lane is open.
    pub fn select_unless_none(
        &self,
        project: &Project,
        named: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> Result<Option<(&Lane, SelectionSource)>> {
        let chosen = match self.open.len() {
            0 => self.selection(project, named, warnings)?,
            _ => Some(self.select(project, named, warnings)?),
        };
        Ok(chosen.map(|(at, source)| (&self.open[at].lane, source)))
    }

    /// As [`Self::select`], for commands that can do without a lane.
    pub fn select_if_clear(
        &self,
        project: &Project,
        named: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> Result<Option<&Lane>> {
        Ok(self.selection(project, named, warnings)?.map(|(at, _)| &self.open[at].lane))
    }

    fn selection(
        &self,
        project: &Project,
        named: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> Result<Option<(usize, SelectionSource)>> {
        warnings.extend(
            project
                .foreign_marker
                .iter()
                .map(|path| format!("{path} is for another root, and is ignored")),
        );
        let residents: Vec<usize> =
            (0..self.open.len()).filter(|at| self.open[*at].lane.was_opened_in(project)).collect();
        let resident = (residents.len() == 1).then(|| (residents[0], SelectionSource::Worktree));
        let (id, source) = match (named, &project.marker) {
            (Some(id), Ok(Some(marker))) if *marker.lane_id != *id => {
                warnings.push(format!(
                    "{} is for lane {}, but {id} was named",
                    marker.path, &*marker.lane_id
                ));
                (id, SelectionSource::Flag)
            }
            (Some(id), _) => (id, SelectionSource::Flag),
            (None, Err(error)) => return Err(error.clone()),
            (None, Ok(Some(marker))) => (&*marker.lane_id, SelectionSource::Marker),
            (None, Ok(None)) => {
                let ([only], None) = (&self.open[..], resident) else { return Ok(resident) };
                if project.is_away()
                    && !only.lane.has_worktree()
                    && only.folder.is_within(&project.home)
                {
                    warnings.push(format!(
                        "lane {} was opened in the main checkout; if it is not yours, open one here",
                        only.lane.id
                    ));
                }
                return Ok(Some((0, SelectionSource::SingleLane)));
            }
        };
        match (self.open.iter().position(|open| open.lane.id == id), named, &project.marker) {
            (Some(at), ..) => Ok(Some((at, source))),
            // A worktree may outlast its lane, and be worked in until its branch is merged.
            (None, None, _) if resident.is_some() || project.is_away() => Ok(resident),
            (None, None, Ok(Some(marker))) => {
                Err(Error::refused(format!("{} is for lane {id}, which is not open", marker.path))
                    .hint("Delete the marker, or name an open lane with --session."))
            }
            (None, ..) => Err(self.with_inventory(format!("no open lane is named \"{id}\""))),
        }
    }

    pub(super) fn with_inventory(&self, message: String) -> Error {
        if self.open.is_empty() {
            return Error::refused(message).hint(
                "Open one with `vibecompass start-session --id LANE_ID --working-on \"TASK\"`.",
            );
        }
        let lines = render_inventory_lines(&Inventory::of(self)).join("\n");
        Error::refused(format!("{message}. Open lanes:\n{lines}"))
            .hint("Name one with --session LANE_ID.")
    }

    /// The lane whose note will list a new decision, with a warning if it could be several.
    pub async fn select_for_decisions(
        &self,
        host: &Host,
        project: &Project,
        named: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> Result<Option<&Lane>> {
        // The only open lane is not meant if its memory is another checkout's.
        if let Some(lane) = self.select_if_clear(project, named, warnings)?
            && self.site(host, project, lane).await?.real_root == project.real_root
        {
            return Ok(Some(lane));
        }
        warnings.extend((self.iter().count() > 1).then(|| NO_LANE.into()));
        Ok(None)
    }

    /// Notes in a lane that it appended these decisions, for its session note.
    pub fn record_decisions<'t>(
        &mut self,
        lane_id: &str,
        decisions: impl IntoIterator<Item = (u64, &'t str)>,
        changes: &mut ChangeSet,
    ) -> Result<()> {
        let Some(open) = self.open.iter_mut().find(|open| open.lane.id == lane_id) else {
            return Ok(());
        };
        let mut lines = open.lane.decisions.clone();
        for (id, title) in decisions.into_iter().filter(|(id, _)| open.lane.began_before(*id)) {
            let line = Some(decision::cite(id, title)).filter(|line| !lines.contains(line));
            lines.extend(line);
        }
        if lines == open.lane.decisions {
            return Ok(());
        }
        open.set(&["recorded_decisions"], lines.into())?;
        open.save(changes)
    }

    /// Gives each lane that appended any of these decisions, by its folder, with those it appended.
    pub fn follow_renumbering<'m>(
        &mut self,
        moves: &'m [Move],
        changes: &mut ChangeSet,
    ) -> Result<Vec<(FsPath, Vec<&'m Move>)>> {
        let mut followers = Vec::new();
        for open in &mut self.open {
            let mut own = Vec::new();
            let follow = |line: &String| {
                let found = moves.iter().find(|moved| moved.old_citation() == *line);
                own.extend(found);
                found.map_or(line.clone(), |moved| decision::cite(moved.to, &moved.item.title))
            };
            let lines = open.lane.decisions.iter().map(follow).collect();
            if !own.is_empty() {
                open.set(&["recorded_decisions"], lines)?;
                open.save(changes)?;
                followers.push((open.folder.clone(), own));
            }
        }
        Ok(followers)
    }

    /// Adds the edits to the lanes' records.
    pub fn save(&mut self, changes: &mut ChangeSet) -> Result<()> {
        self.open.iter_mut().try_for_each(|open| open.save(changes))
    }

    /// `index.yaml` lasts as long as a lane is open.
    pub(super) fn write_index(&self, changes: &mut ChangeSet) {
        let row = |Lane { id, status, working_on, .. }: &Lane| json!({ "id": id, "status": status, "working_on": working_on });
        let rows: Vec<Value> = self.iter().map(row).collect();
        let index = (!rows.is_empty())
            .then(|| yaml::write(&json!({ "current": self.current, "lanes": rows }), QUOTING));
        changes.put_over(&self.index, index);
    }

    pub fn for_manifest(&self) -> Value {
        let lanes: Value = self.iter().map(Lane::for_manifest).collect();
        json!({ "current": self.current, "lanes": lanes })
    }
}

async fn list(host: &Host, project: &Project, root: &FsPath) -> Result<Vec<FsPath>> {
    let active = root.join(ACTIVE);
    let entry = project.boundary.inspect_one(host, &active).await?;
    let ids = match host.subfolders(&entry.real).await {
        Err(cause) if cause.is_missing() => Vec::new(),
        listing => listing.map_err(|cause| Error::io("list", &active, &cause))?,
    };
    Ok(ids.iter().filter(|id| !id.starts_with('.')).map(|id| active.join(id)).collect())
}
