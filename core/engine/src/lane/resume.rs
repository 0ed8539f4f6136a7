//! `continue-session` and `switch-session`: going back to a lane that is open.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::document::Extracted;
use vibecompass_format::markdown::escape::one_line;
use vibecompass_format::memory::Memory;
use vibecompass_format::session_block::SessionBlock;

use super::lanes::SelectionSource;
use super::record::OpenLane;
use super::views::Workspace;
use super::{
    HANDOFF, Handover, Inventory, Lane, LaneFiles, Outcome, claude_path, overlap, runtime, scratch,
};
use crate::brief::{self, Origin};
use crate::docs_update::{Plan, Scene};
use crate::input::{self, given};
use crate::memory::Scope;
use crate::store::with_root_lock;
use crate::{FsPath, Host, Location, Project, Result, clock};

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ResumeOptions {
    #[serde(flatten)]
    pub location: Location,
    /// Needed when several lanes are open.
    pub session_id: Option<String>,
    /// A new summary.
    pub working_on: Option<String>,
    /// Of the resume, `YYYY-MM-DD`. Defaults to today.
    pub date: Option<String>,
    /// `false` leaves the lane's brief as it is.
    pub brief: Option<bool>,
    #[serde(flatten)]
    pub origin: Origin,
    #[serde(flatten)]
    pub handover: Handover,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Resumed {
    #[serde(flatten)]
    pub lane: LaneFiles,
    pub git_binding: Option<ResumedBinding>,
    selection_source: SelectionSource,
    pub latest_finalized_session_path: Option<FsPath>,
    resume_date: String,
    resumed_at: String,
    pub resume_count: u64,
    pub working_on: Option<String>,
    working_on_updated: bool,
    started_at: Option<String>,
    lane_age_days: Option<i32>,
    pub other_lanes: Vec<Lane>,
    inventory: Inventory,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    docs_update_plan: Option<Plan>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ResumedBinding {
    pub branch: String,
    worktree_container: Option<String>,
    worktrees: IndexMap<String, String>,
    /// Those of them that are still there.
    #[serde(skip)]
    pub standing: Vec<FsPath>,
}

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct SwitchOptions {
    #[serde(flatten)]
    pub location: Location,
    pub session_id: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Switched {
    root_dir: FsPath,
    claude_path: FsPath,
    pub current: String,
    lanes: Vec<Lane>,
}

pub async fn continue_session(
    host: &Host,
    project: &Project,
    options: &ResumeOptions,
    scope: Scope,
) -> Result<Outcome<Resumed>> {
    let date = input::date(&options.date)?;
    options.origin.check()?;
    let project = &*super::enter(host, project, given(&options.session_id)).await?;
    with_root_lock(host, project, "continue-session", async |lock| {
        let mut space = Workspace::load(host, project, lock, scope).await?;
        let (at, selection_source) =
            space.lanes.select(project, given(&options.session_id), &mut space.warnings)?;
        let settings =
            runtime::Settings::load(host, project, space.config, &mut space.warnings).await?;
        let (resume_date, resumed_at) =
            (date.map_or_else(|| space.now.date(), str::to_owned), space.now.local_seconds());
        let open = &space.lanes.open[at];
        let (opened_on, number) = open.usable()?;
        if !host.exists(open.folder.join(HANDOFF)).await? {
            return Err(open.lacks(HANDOFF));
        }
        let other_lanes: Vec<Lane> =
            space.lanes.iter().filter(|lane| lane.id != open.lane.id).cloned().collect();

        let open = &mut space.lanes.open[at];
        let new_summary = given(&options.working_on)
            .filter(|summary| open.lane.working_on.as_deref() != Some(summary));
        let wip = resumed_wip(open, &resume_date, new_summary, &other_lanes)?;
        let fields = [
            ("resumed_at", resumed_at.as_str().into()),
            ("resume_count", (open.lane.resume_count + 1).into()),
        ];
        for (key, value) in fields
            .into_iter()
            .chain(new_summary.map(|summary| ("working_on", summary.into())))
            .chain(options.handover.fields())
        {
            open.set(&[key], value)?;
        }
        // After a move or a copy of the project, the recorded folder is another root's.
        let temp_folder = open
            .lane
            .runtime
            .as_ref()
            .and_then(|runtime| FsPath::parse(runtime.tmp_dir.as_deref()?));
        let settings = settings.keeping(temp_folder.as_ref(), &open.lane.id);
        if open.lane.runtime.is_some() {
            open.set(
                &["runtime", "tmp_dir"],
                settings.temp_folder(&open.lane.id).to_string().into(),
            )?;
        }
        open.lane.last_log_entry = scratch::last_log_entry(&wip);
        let (lane, wip_file) = (open.lane.clone(), open.wip.clone());
        space.changes.write(&wip_file, wip)?;
        space.lanes.current = Some(lane.id.clone());
        space.warnings.extend(lane.lost_worktrees(project));
        space
            .warnings
            .extend(other_lanes.iter().filter_map(|other| overlap::checkout_warning(&lane, other)));

        let scene =
            Scene { project, memory: &space.memory, lanes: &space.lanes, lane: Some(&lane) };
        // The plan costs a `git status`, and only a caller who wants the docs' texts gets it.
        let (stale, docs_update_plan) = if scope.texts.is_empty() {
            (Box::pin(scene.staleness(host, &lane)).await?.entries, None)
        } else {
            let plan = Box::pin(scene.plan(host, &[])).await?;
            (plan.stale_entries().to_vec(), Some(plan))
        };
        space.warnings.extend(stale.iter().map(|entry| format!("Resume staleness: {entry}")));

        let block = SessionBlock {
            date: format!(
                "{opened_on} (session {number}, lane {}; resumed {resume_date})",
                lane.id
            ),
            ..space.block(SessionBlock::default())
        };
        let binding = |branch| ResumedBinding {
            branch,
            worktree_container: lane.worktree_container.clone(),
            worktrees: lane.worktrees.clone(),
            standing: project
                .worktrees
                .iter()
                .map(|tree| tree.checkout.top.clone())
                .filter(|top| lane.works_in(project, top))
                .collect(),
        };
        let report = Resumed {
            lane: LaneFiles::of(project, &space.lanes, &lane, (&opened_on, number)),
            git_binding: lane.branch.clone().map(binding),
            selection_source,
            latest_finalized_session_path: latest_note(&space.memory)
                .map(|path| project.path(path)),
            lane_age_days: clock::days_between(&opened_on, &resume_date).map(|days| days.max(0)),
            resume_date,
            resumed_at,
            resume_count: lane.resume_count,
            working_on: lane.working_on.clone(),
            working_on_updated: new_summary.is_some(),
            started_at: lane.started_at.clone(),
            other_lanes,
            inventory: Inventory::of(&space.lanes),
            docs_update_plan,
        };
        let mut outcome = space.commit(host, lock, block, report, |_| ()).await?;
        if let Some(runtime) = &lane.runtime {
            outcome.warnings.extend(settings.provide(host, project, &lane.id, runtime.port).await);
        }
        if options.brief != Some(false) {
            outcome.report.lane.brief =
                brief::follow_lane(host, project, lock, &lane.id, &options.origin).await;
        }
        Ok(outcome)
    })
    .await
}

pub async fn switch_session(
    host: &Host,
    project: &Project,
    options: &SwitchOptions,
    scope: Scope,
) -> Result<Outcome<Switched>> {
    let id = options.session_id.trim();
    with_root_lock(host, project, "switch-session", async |lock| {
        let mut space = Workspace::load(host, project, lock, scope).await?;
        if id.is_empty() {
            return Err(space.lanes.with_inventory("no lane was named".into()));
        }
        space.lanes.select(project, Some(id), &mut Vec::new())?;
        space.lanes.current = Some(id.to_owned());
        let lanes = space.lanes.iter().cloned().collect();
        let report = Switched {
            root_dir: project.root.clone(),
            claude_path: claude_path(project),
            current: id.to_owned(),
            lanes,
        };
        let block = space.block(SessionBlock::default());
        space.commit(host, lock, block, report, |_| ()).await
    })
    .await
}

fn resumed_wip(
    open: &OpenLane,
    date: &str,
    new_summary: Option<&str>,
    others: &[Lane],
) -> Result<String> {
    let mut wip = open.wip.editable()?.unwrap_or_default().into_owned();
    let ids: Vec<&str> = others.iter().map(|lane| lane.id.as_str()).collect();
    let mut entry = format!(
        "Resumed {date} (resume {}); other open lanes: {}.",
        open.lane.resume_count + 1,
        if ids.is_empty() { "none".into() } else { ids.join(", ") }
    );
    if let Some(summary) = new_summary {
        // The section may hold more than the summary that it started with.
        entry.extend(
            scratch::working_on(&wip)
                .map(|earlier| format!(" Earlier summary: {}", one_line(&earlier))),
        );
        wip = scratch::with_working_on(&wip, summary);
    }
    Ok(scratch::with_log_entry(&wip, &entry))
}

fn latest_note(memory: &Memory) -> Option<&str> {
    let notes = memory.documents.iter().filter_map(|document| match &document.extracted {
        Some(Extracted::Session(facts)) => Some((facts.order(), document.path.as_str())),
        _ => None,
    });
    notes.max_by_key(|(order, _)| *order).map(|(_, path)| path)
}
