//! What every lane command loads first, and the derived files that it rewrites last.

use serde::Serialize;
use ts_rs::TS;
use vibecompass_format::document::Kind;
use vibecompass_format::memory::Memory;
use vibecompass_format::note::NoteName;
use vibecompass_format::project::ProjectFile;
use vibecompass_format::session_block::SessionBlock;
use vibecompass_format::text;

use super::record::OpenLane;
use super::{Handover, Lane, Lanes, marker};
use crate::agent::{AgentFiles, AgentSync, CURRENT_SESSION, Format, SyncPlan};
use crate::clock::Moment;
use crate::input::given;
use crate::memory::manifest::{ManifestOptions, PreparedManifest};
use crate::memory::{Scan, Scope, skipped_warning};
use crate::store::{ChangeSet, File, Lock};
use crate::{Host, Project, Result, init};

const READ_THE_LANE: &str = "Read this lane's wip.md and handoff.md, then go on.";

/// A lane command's own report, with what it refreshed.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RawLaneOutcome")]
pub struct Outcome<T> {
    #[serde(flatten)]
    pub report: T,
    pub warnings: Vec<String>,
    pub manifest: Option<PreparedManifest>,
    pub agent_file_sync: AgentSync,
}

pub(super) struct Workspace<'p> {
    pub project: &'p Project,
    pub config: &'p ProjectFile,
    pub memory: Memory,
    pub lanes: Lanes,
    pub now: Moment,
    /// The Current session block as it stands.
    pub shown: SessionBlock,
    pub changes: ChangeSet,
    pub warnings: Vec<String>,
    /// Shown in this checkout in place of the current lane, which is worked on elsewhere.
    pub own_block: Option<SessionBlock>,
    /// Whether the current lane has another checkout's `CLAUDE.md`, so that this one must not change.
    pub is_lane_elsewhere: bool,
    agent_files: AgentFiles<'p>,
    block_file: File,
}

impl<'p> Workspace<'p> {
    pub async fn load(
        host: &Host,
        project: &'p Project,
        lock: &Lock<'_>,
        scope: Scope,
    ) -> Result<Self> {
        let config = project.config()?;
        let mut changes = ChangeSet::default();
        let memory = Scan::new(host, project, scope).read_and_cache(lock, &mut changes).await?;
        marker::refuse_if_changed(host, project).await?;
        let mut lanes = Lanes::load(host, project).await?;
        lanes.follow_move(host, project, &mut changes).await?;
        let agent_files = AgentFiles::load(host, project).await?;
        let [block_file] = project.boundary.read(host, [project.path(CURRENT_SESSION)]).await?;

        let (in_claude, generated) =
            (block_in(agent_files.file(Format::ClaudeMd)), block_in(&block_file));
        if let Some(block) = &in_claude
            && let Some(open) = lanes
                .open
                .iter_mut()
                .find(|open| open.fault.is_none() && block.lane_id() == Some(&open.lane.id))
        {
            keep_handover(open, block, generated.as_ref())?;
        }
        let shown = in_claude.or(generated).unwrap_or_default();
        Ok(Self {
            project,
            config,
            memory,
            lanes,
            now: host.now().await?,
            shown,
            changes,
            warnings: Vec::new(),
            own_block: None,
            is_lane_elsewhere: false,
            agent_files,
            block_file,
        })
    }

    /// The highest session number of a day, among the notes and the open lanes.
    pub fn highest_session(&self, date: &str) -> u64 {
        let notes =
            self.memory.of_kind(Kind::Session).filter_map(|note| NoteName::parse(&note.path));
        notes
            .filter(|name| name.date == date)
            .map(|name| name.number)
            .fold(self.lanes.highest_session(date), u64::max)
    }

    /// The block for the current lane, or `idle` if there is none.
    pub fn block(&self, idle: SessionBlock) -> SessionBlock {
        let current = self.lanes.find(self.lanes.current.as_deref());
        let row = |lane: &Lane| {
            let mark = if current.is_some_and(|current| current.id == lane.id) {
                " [selected]"
            } else {
                ""
            };
            format!("{} — {}{mark}", lane.id, lane.summary())
        };
        let rows: Vec<String> = self.lanes.iter().map(row).collect();
        SessionBlock {
            lanes: if rows.len() > 1 { rows } else { Vec::new() },
            ..current.map_or(idle, block_of)
        }
    }

    /// For a lane whose worktrees were just made. `site` is the project as they see it.
    pub fn show_in_worktree(&mut self, site: &Project, block: &SessionBlock) {
        let project = self.project;
        self.is_lane_elsewhere = site.real_root != project.real_root;
        if self.is_lane_elsewhere {
            self.changes.put_optional(site.path(CURRENT_SESSION), block.to_file());
            self.own_block = project.is_away().then(|| self.shown.clone());
        } else if site.worktrees.iter().any(|tree| tree.checkout.own(&project.real_home).is_some())
        {
            self.warnings.push(format!(
                "{} is not on the lane's branch, so its decisions and its note stay in this checkout",
                project.root
            ));
        }
    }

    /// The main checkout follows a command given outside this worktree, and shows no closed lane.
    async fn show_at_home(&mut self, host: &Host, block: &SessionBlock) -> Result<()> {
        let project = self.project;
        let [file] = project.boundary.read(host, [project.shared_path(CURRENT_SESSION)]).await?;
        let shown = block_in(&file).unwrap_or_default();
        let is_closed = shown.lane_id().is_some_and(|id| self.lanes.find(Some(id)).is_none());
        let is_from_outside =
            project.git.as_ref().is_some_and(|git| !project.cwd.is_within(&git.top));
        if is_closed || is_from_outside {
            self.changes.put_over(&file, Some(block.to_file()));
        }
        init::hide_home(host, project, &mut self.changes).await
    }

    /// Rewrites the derived files, then lets `decide` add the change that completes the command.
    pub async fn commit<T>(
        mut self,
        host: &Host,
        lock: &Lock<'_>,
        block: SessionBlock,
        report: T,
        decide: impl FnOnce(&mut ChangeSet),
    ) -> Result<Outcome<T>> {
        if self.project.is_away() {
            self.show_at_home(host, &block).await?;
        }
        let block = self.own_block.take().unwrap_or(block);
        let (project, changes) = (self.project, &mut self.changes);
        self.lanes.save(changes)?;
        self.warnings.extend(skipped_warning(&self.memory));
        let is_hidden =
            self.memory.of_kind(Kind::Architecture).any(|doc| doc.path.contains("/state/"));
        self.warnings.extend(
            init::ignore_local_files(
                host,
                project,
                if is_hidden { init::SHOW_DOCS } else { "" },
                changes,
            )
            .await?
            .err()
            .map(|error| error.to_warning()),
        );
        changes.put_over(&self.block_file, Some(block.to_file()));
        let [in_claude, generated] = [self.agent_files.file(Format::ClaudeMd), &self.block_file]
            .map(|file| {
                Some(text::with_lf(SessionBlock::text_in(&file.text().ok()??)?).into_owned())
            });
        let plan = SyncPlan {
            create: Some(&[]),
            session: (!self.is_lane_elsewhere).then_some(&block),
            is_session_edited: in_claude != generated,
            ..SyncPlan::default()
        };
        let agent_file_sync = self.agent_files.sync_for(self.config, &plan, changes);
        self.lanes.write_index(changes);

        let manifest = PreparedManifest::new(
            host,
            project,
            self.memory,
            &self.lanes,
            ManifestOptions::default(),
        )
        .await;
        let manifest = manifest.map_err(|error| self.warnings.push(error.to_warning())).ok();
        if let Some(prepared) = &manifest {
            changes.put_optional(prepared.manifest_path.clone(), prepared.to_file());
        }
        decide(changes);
        self.warnings.extend(lock.commit(host, self.changes).await?);
        Ok(Outcome { report, warnings: self.warnings, manifest, agent_file_sync })
    }
}

fn block_in(file: &File) -> Option<SessionBlock> {
    SessionBlock::read(&file.text().ok()??)
}

fn block_of(lane: &Lane) -> SessionBlock {
    let (date, number) = lane
        .opened()
        .map_or(("unknown", "?".to_owned()), |(date, number)| (date, number.to_string()));
    let resumed = lane
        .resumed_at
        .as_ref()
        .and_then(|at| at.split('T').next())
        .map(|date| format!("; resumed {date}"))
        .unwrap_or_default();
    let Handover { last_thing_completed, blockers, next_session_should } = &lane.handover;
    SessionBlock {
        date: format!("{date} (session {number}, lane {}{resumed})", lane.id),
        lanes: Vec::new(),
        working_on: format!("{} [{}]", lane.summary(), lane.id),
        last_thing_completed: given(last_thing_completed).unwrap_or_default().to_owned(),
        blockers: given(blockers).unwrap_or_default().to_owned(),
        next_session_should: given(next_session_should).unwrap_or(READ_THE_LANE).to_owned(),
    }
}

/// Saves into the lane what someone else wrote in its block in `CLAUDE.md`, before that is replaced.
fn keep_handover(
    open: &mut OpenLane,
    block: &SessionBlock,
    generated: Option<&SessionBlock>,
) -> Result<()> {
    let lines = |block: &SessionBlock| {
        [&block.last_thing_completed, &block.blockers, &block.next_session_should]
            .map(String::clone)
    };
    let ours = generated.filter(|generated| generated.lane_id() == block.lane_id()).map(lines);
    let is_stored = open.lane.handover.values().map(|value| value.is_some());
    for (at, line) in lines(block).into_iter().enumerate() {
        let is_foreign = ours.as_ref().map_or(!is_stored[at], |ours| ours[at] != line);
        if is_foreign && !["", READ_THE_LANE].contains(&line.as_str()) {
            open.set(&[Handover::KEYS[at]], line.into())?;
        }
    }
    Ok(())
}
