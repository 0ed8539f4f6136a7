//! `list-sessions`: what someone needs in order to choose among the open lanes.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::markdown::escape::one_line;

use super::{Lane, Lanes};
use crate::{FsPath, Host, Project, Result};

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LaneList {
    pub root_dir: FsPath,
    current: Option<String>,
    lanes: Vec<Lane>,
    pub inventory: Inventory,
}

#[derive(Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "LaneInventory")]
pub struct Inventory {
    pub current: Option<String>,
    pub lanes: Vec<InventoryLane>,
}

#[derive(Default, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct InventoryLane {
    id: String,
    working_on: Option<String>,
    session_date: Option<String>,
    session_number: Option<u64>,
    started_at: Option<String>,
    resumed_at: Option<String>,
    resume_count: u64,
    branch: Option<String>,
    worktree_container: Option<String>,
    worktree_repos: Vec<String>,
    runtime_port: Option<u64>,
    last_log_entry: Option<String>,
    is_current_hint: bool,
    warnings: Vec<String>,
}

pub async fn list_sessions(host: &Host, project: &Project) -> Result<LaneList> {
    let lanes = Lanes::load(host, project).await?;
    Ok(LaneList {
        root_dir: project.root.clone(),
        current: lanes.current.clone(),
        lanes: lanes.iter().cloned().collect(),
        inventory: Inventory::of(&lanes),
    })
}

impl Inventory {
    pub(super) fn of(lanes: &Lanes) -> Self {
        let row = |lane: Lane| InventoryLane {
            is_current_hint: lanes.current.as_ref() == Some(&lane.id),
            id: lane.id,
            working_on: lane.working_on,
            session_date: lane.session_date,
            session_number: lane.session_number,
            started_at: lane.started_at,
            resumed_at: lane.resumed_at,
            resume_count: lane.resume_count,
            branch: lane.branch,
            worktree_container: lane.worktree_container,
            worktree_repos: lane.worktrees.into_keys().collect(),
            runtime_port: lane.runtime.and_then(|runtime| runtime.port),
            last_log_entry: lane.last_log_entry,
            warnings: lane.warnings,
        };
        Self { current: lanes.current.clone(), lanes: lanes.iter().cloned().map(row).collect() }
    }
}

pub fn render_inventory_lines(inventory: &Inventory) -> Vec<String> {
    if inventory.lanes.is_empty() {
        return vec!["- None".to_owned()];
    }
    inventory.lanes.iter().flat_map(InventoryLane::lines).collect()
}

impl InventoryLane {
    fn lines(&self) -> impl Iterator<Item = String> {
        let (bullet, hint) =
            if self.is_current_hint { ('*', " [current hint]") } else { ('-', "") };
        let facts = [
            self.session_date
                .as_ref()
                .zip(self.session_number)
                .map(|(date, number)| format!("opened {date} (session {number})")),
            self.resumed_at.as_ref().map(|at| {
                format!(
                    "resumed {} ({}x)",
                    at.split('T').next().unwrap_or_default(),
                    self.resume_count
                )
            }),
            self.branch.as_ref().map(|branch| format!("branch {branch}")),
            self.worktree_container.as_ref().map(|folder| format!("worktree {folder}")),
            self.runtime_port.map(|port| format!("port {port}")),
        ];
        let facts = Some(facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
            .filter(|facts| !facts.is_empty());
        let log = self
            .last_log_entry
            .iter()
            .map(|entry| format!("last log: {}", entry.strip_prefix("- ").unwrap_or(entry)));
        let details = facts
            .into_iter()
            .chain(log)
            .chain(self.warnings.iter().map(|warning| format!("warning: {warning}")));
        let head = format!(
            "{bullet} {}: {}{hint}",
            self.id,
            one_line(self.working_on.as_deref().unwrap_or("(no summary)"))
        );
        [head].into_iter().chain(details.map(|detail| format!("    {}", one_line(&detail))))
    }
}
