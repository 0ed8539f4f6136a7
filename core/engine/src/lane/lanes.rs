//! All open lanes, and which one a command means.

use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;
use vibecompass_format::{collation, decision, yaml};

use super::inventory::{Inventory, render_inventory_lines};
use super::record::{Lane, OpenLane, QUOTING};
use super::{ACTIVE, INDEX, RECORD, WIP};
use crate::store::{ChangeSet, File};
use crate::{Error, Host, Project, Result};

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
        let active = project.path(ACTIVE);
        let entry = project.boundary.inspect_one(host, &active).await?;
        let mut ids = match host.subfolders(&entry.real).await {
            Err(cause) if cause.is_missing() => Vec::new(),
            listing => listing.map_err(|cause| Error::io("list", &active, &cause))?,
        };
        ids.retain(|id| !id.starts_with('.'));
        let ids = collation::sorted_set(ids);
        let paths = ids.iter().flat_map(|id| names.iter().map(|name| active.join(id).join(name)));
        let mut files = project.boundary.read_all(host, paths.collect()).await?.into_iter();
        let listed = ids.iter().filter_map(|id| {
            let record = files.next()?;
            let wip = if names.contains(&WIP) {
                files.next()?
            } else {
                File::absent(active.join(id).join(WIP))
            };
            Some(OpenLane::read(id, record, wip))
        });
        // Readers take no lock, so a lane may have been closed since it was listed.
        let open = host.existing(listed, |lane| lane.folder.clone()).await?;
        let [index] = project.boundary.read(host, [project.path(INDEX)]).await?;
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

    /// At that lane if it is open, else at the only one.
    pub(super) fn point_at(&mut self, id: Option<String>) {
        let only = self.iter().next().filter(|_| self.iter().count() == 1);
        self.current = self.find(id.as_deref()).or(only).map(|lane| lane.id.clone());
    }

    /// The index in `open` of the lane named, else the marker's, else the only one. It never guesses.
    pub(super) fn select(
        &self,
        project: &Project,
        named: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> Result<(usize, SelectionSource)> {
        self.selection(project, named, warnings)?.ok_or_else(|| match self.open.len() {
            0 => self.with_inventory("no lane is open".into()),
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
                return Ok((self.open.len() == 1).then_some((0, SelectionSource::SingleLane)));
            }
        };
        match (self.open.iter().position(|open| open.lane.id == id), named, &project.marker) {
            (Some(at), ..) => Ok(Some((at, source))),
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

    /// Notes in a lane that it appended this decision, for its session note.
    pub fn record_decision(
        &mut self,
        lane_id: &str,
        decision_id: u64,
        title: &str,
        changes: &mut ChangeSet,
    ) -> Result<()> {
        let line = decision::cite(decision_id, title);
        let is_new =
            |lane: &Lane| !lane.decisions.contains(&line) && lane.began_before(decision_id);
        let Some(open) =
            self.open.iter_mut().find(|open| open.lane.id == lane_id && is_new(&open.lane))
        else {
            return Ok(());
        };
        open.set(
            &["recorded_decisions"],
            open.lane.decisions.iter().cloned().chain([line]).collect(),
        )?;
        open.save(changes)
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
