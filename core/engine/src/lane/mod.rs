//! Lanes: who is doing what right now. An open lane is a folder under `sessions/active/`.

mod close;
mod closing;
mod env;
mod git;
mod id;
mod inventory;
mod lanes;
mod marker;
mod note;
mod overlap;
mod rebuild;
mod record;
mod remains;
mod resume;
mod runtime;
mod scratch;
mod snapshot;
mod start;
mod views;

use serde::Serialize;
use ts_rs::TS;

pub use close::{Abandoned, CloseOptions, Closed, abandon_session, close_session};
pub use env::{LaneEnv, lane_env, shell_word};
pub use git::{GitBinding, Mode, WorktreeCleanup, enter, remove_worktrees};
pub use id::LaneId;
pub use inventory::{Inventory, LaneList, list_sessions, render_inventory_lines};
pub use lanes::Lanes;
pub use marker::write_lane_marker;
pub use note::{Checkpoint, DocumentMaintenance, NoteText};
pub(crate) use overlap::identity;
pub use rebuild::rebuild_active_index;
pub use record::{Handover, Lane};
pub use remains::Remains;
pub use resume::{
    ResumeOptions, Resumed, SwitchOptions, Switched, continue_session, switch_session,
};
pub use runtime::RuntimeCleanup;
pub(crate) use scratch::new_handoff;
pub use start::{LaneFiles, StartOptions, Started, start_session};
pub use views::Outcome;

use crate::agent::Format;
use crate::{FsPath, Project};

pub const ACTIVE: &str = "sessions/active";
pub const RECORD: &str = "session.yaml";
pub const INDEX: &str = "sessions/active/index.yaml";
const ARCHIVE: &str = "state/closed-lanes";
pub const WIP: &str = "wip.md";
pub const HANDOFF: &str = "handoff.md";

/// What every command about one lane reports.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SessionRef {
    root_dir: FsPath,
    tooling_root_dir: FsPath,
    claude_path: FsPath,
    pub session_id: Option<String>,
    pub session_file_path: FsPath,
    pub session_date: String,
    pub session_number: u64,
}

impl SessionRef {
    fn new(project: &Project, id: Option<&str>, file: FsPath, (date, number): (&str, u64)) -> Self {
        Self {
            root_dir: project.root.clone(),
            tooling_root_dir: project.tooling_root.clone(),
            claude_path: claude_path(project),
            session_id: id.map(str::to_owned),
            session_file_path: file,
            session_date: date.to_owned(),
            session_number: number,
        }
    }
}

impl std::fmt::Display for SessionRef {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}-{}", self.session_date, self.session_number)?;
        self.session_id.iter().try_for_each(|id| write!(f, " (lane {id})"))
    }
}

fn claude_path(project: &Project) -> FsPath {
    project.tooling_root.join(Format::ClaudeMd.file())
}
