//! `start-session`: opens a lane.

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use vibecompass_format::js;
use vibecompass_format::note;
use vibecompass_format::project::Repo;
use vibecompass_format::session_block::SessionBlock;
use vibecompass_format::yaml::{self, Value, without_nulls};

use super::git::{Binding, GitBinding, Revisions};
use super::record::{QUOTING, Runtime};
use super::snapshot::DecisionSnapshot;
use super::views::Workspace;
use super::{
    HANDOFF, Handover, Lane, LaneId, Lanes, Outcome, RECORD, SessionRef, WIP, closing, marker,
    overlap, runtime, scratch,
};
use crate::brief::{self, LaneBrief, Origin};
use crate::input::{self, TextList, given};
use crate::memory::{Scan, Scope};
use crate::project::marker::{FILE, Marker};
use crate::project::places::Repos;
use crate::status::DocsReview;
use crate::store::{ChangeSet, Lock, with_root_lock};
use crate::{Error, FsPath, Host, Location, Project, Result};

const NO_REVIEW: &str = "no docs-review has been completed, so the architecture docs may be only \
    a start; say \"docs review\" to your agent";

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct StartOptions {
    #[serde(flatten)]
    pub location: Location,
    pub session_id: String,
    pub working_on: String,
    pub features: TextList,
    pub repos: TextList,
    pub claims: TextList,
    pub architecture_docs: TextList,
    pub decision_domain_files: TextList,
    /// Another name for `decisionDomainFiles`.
    pub decision_domains: TextList,
    /// A branch to create or reuse in each of `repos`.
    pub branch: Option<String>,
    /// Also checks the branch out, in a worktree for each repo.
    pub worktree: bool,
    /// `YYYY-MM-DD`. Defaults to today.
    pub date: Option<String>,
    /// `false` skips the lane's brief.
    pub brief: Option<bool>,
    #[serde(flatten)]
    pub handover: Handover,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Started {
    #[serde(flatten)]
    pub lane: LaneFiles,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub git_binding: Option<GitBinding>,
}

/// Where an open lane is.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LaneFiles {
    #[serde(flatten)]
    pub session: SessionRef,
    pub wip_file_path: FsPath,
    pub handoff_file_path: FsPath,
    pub runtime: Option<Runtime>,
    pub brief: LaneBrief,
}

impl LaneFiles {
    pub(super) fn of(project: &Project, lanes: &Lanes, lane: &Lane, opened: (&str, u64)) -> Self {
        let folder = lanes.folder(project, &lane.id);
        Self {
            session: SessionRef::new(project, Some(&lane.id), folder.join(RECORD), opened),
            wip_file_path: folder.join(WIP),
            handoff_file_path: folder.join(HANDOFF),
            runtime: lane.runtime.clone(),
            brief: LaneBrief::default(),
        }
    }
}

pub async fn start_session(
    host: &Host,
    project: &Project,
    options: &StartOptions,
    scope: Scope,
) -> Result<Outcome<Started>> {
    let id = &*LaneId::parse(input::required(&options.session_id, "--id (sessionId)")?)?;
    input::required(&options.working_on, "--working-on (workingOn)")?;
    input::date(&options.date)?;
    let branch = Binding::wanted_branch(options)?;
    let repos = declared_repos(project, &options.repos)?;

    with_root_lock(host, project, "start-session", async |lock| {
        let mut space = Workspace::load(host, project, lock, scope).await?;
        if space.lanes.find(Some(id)).is_some() {
            let hint = format!("Resume it with `vibecompass continue-session {id}`.");
            return Err(Error::refused(format!("lane \"{id}\" is already open")).hint(hint));
        }
        let Some(branch) = branch else {
            return Box::pin(open(host, lock, space, options, &repos, None)).await;
        };
        let container = match options.worktree {
            true => Some(host.inspect_one(&project.container(id)).await?.real),
            false => None,
        };
        let Workspace { lanes, warnings, .. } = &mut space;
        let binding =
            Binding::plan(host, project, (id, branch), &repos, container, lanes, warnings);
        let binding = Box::pin(binding).await?;
        binding
            .around(host, Box::pin(open(host, lock, space, options, &repos, Some(&binding))))
            .await
    })
    .await
}

/// The options have been checked, and any branch and worktrees stand.
async fn open(
    host: &Host,
    lock: &Lock<'_>,
    mut space: Workspace<'_>,
    options: &StartOptions,
    repos: &[&Repo],
    binding: Option<&Binding>,
) -> Result<Outcome<Started>> {
    let (project, id, working_on) =
        (space.project, options.session_id.trim(), js::trim(&options.working_on));
    let settings =
        runtime::Settings::load(host, project, space.config, &mut space.warnings).await?;
    let port = settings.free_port(host, project, &space.lanes).await?;
    let revisions = Revisions::take(host, project, repos, binding, &mut space.warnings).await?;
    let docs_review = DocsReview::load(host, project).await?;

    let date = given(&options.date).map_or_else(|| space.now.date(), str::to_owned);
    let opened = (date.as_str(), next_number(host, &space, &date).await);
    let (token, started_at) = (lock.token(), space.now.local_seconds());
    let container = binding.and_then(|binding| binding.container.as_ref());
    let site = match container {
        Some(container) => Box::pin(project.in_container(host, container)).await?,
        None => project.clone(),
    };
    let snapshot = match site.real_root == project.real_root {
        true => DecisionSnapshot::take(&space.memory),
        false => DecisionSnapshot::take(&Scan::new(host, &site, Scope::DECISIONS).check().await?),
    };
    let checkouts = project.worktrees.iter().filter(|_| container.is_none());
    let fields = joined([
        described(options, id, opened),
        json!({ "started_at": started_at, "runtime": { "port": port, "tmp_dir": settings.temp_folder(id) } }),
        binding.map(|binding| binding.fields(project)).unwrap_or_default(),
        json!({
            "checkouts": unless_empty(checkouts.map(|tree| tree.checkout.top.relative_to(&project.real_home)).collect()),
            "base_revisions": unless_empty(revisions.base.into()),
            "other_revisions": unless_empty(revisions.other.into()),
            "lane_marker": container.map(|folder| marker::fields(project, folder, &token, &started_at)),
            "decision_snapshot": snapshot,
            "opened_after_ms": host.now().await?.epoch_ms - space.now.epoch_ms / 1000 * 1000,
        }),
        handover(options, &space),
    ]);
    let wip = scratch::new_wip(id, opened, working_on);
    let lane = Lane::new(id, &fields, Some(&wip));
    space.warnings.extend(neighbour_warnings(&lane, &space));
    space.warnings.extend((!docs_review.is_completed()).then(|| NO_REVIEW.into()));

    let report = Started {
        lane: LaneFiles::of(project, &space.lanes, &lane, opened),
        git_binding: binding.map(Binding::report),
    };
    let folder = space.lanes.folder(project, id);
    space.lanes.opening = Some(lane);
    space.lanes.current = Some(id.to_owned());
    let block = space.block(SessionBlock::default());
    if let Some(container) = container {
        space.show_in_worktree(&site, &block);
        space.changes.allow(container.clone());
    }
    let handoff = scratch::new_handoff(id, opened, working_on);
    let files = vec![(RECORD, yaml::write(&fields, QUOTING)), (WIP, wip), (HANDOFF, handoff)];
    let create = |changes: &mut ChangeSet| {
        if let Some(container) = container {
            changes.put(
                container.join(FILE),
                Marker::text(container, id, project, &token, &started_at),
            );
        }
        changes.create_folder(folder, files);
    };
    let mut outcome = space.commit(host, lock, block, report, create).await?;
    outcome.warnings.extend(settings.provide(host, project, id, Some(port)).await);
    if options.brief != Some(false) {
        outcome.report.lane.brief =
            brief::follow_lane(host, &site, lock, id, &Origin::default()).await;
    }
    Ok(outcome)
}

fn declared_repos<'p>(project: &'p Project, ids: &TextList) -> Result<Vec<&'p Repo>> {
    let facts = &project.config()?.facts;
    ids.distinct().iter().map(|id| input::declared_repo(facts, id, "--repo")).collect()
}

async fn next_number(host: &Host, space: &Workspace<'_>, date: &str) -> u64 {
    // A closed lane's note may be on another branch, but its archive is the whole clone's.
    let archives = match space.project.git {
        Some(_) => closing::archives(host, space.project).await,
        None => Vec::new(),
    };
    let closed = archives.iter().filter_map(|name| note::split_date_and_number(name));
    let same_day = closed.filter(|(other, ..)| *other == date).map(|(_, number, _)| number);
    same_day.fold(space.highest_session(date), u64::max) + 1
}

/// The keys of each part in turn, less those that are null.
fn joined<const N: usize>(parts: [Value; N]) -> Value {
    let keys = parts.iter().filter_map(Value::as_object).flatten();
    without_nulls(keys.map(|(key, value)| (key.clone(), value.clone())).collect())
}

fn unless_empty(collection: Value) -> Option<Value> {
    Some(collection).filter(|collection| *collection != json!([]) && *collection != json!({}))
}

/// The keys of `session.yaml` that say what the lane is for.
fn described(options: &StartOptions, id: &str, (date, number): (&str, u64)) -> Value {
    let in_root = |paths: &[String], folder: &str| -> Vec<String> {
        let normalize = |path: &String| {
            let path = path
                .split(['/', '\\'])
                .filter(|segment| !matches!(*segment, "" | "."))
                .collect::<Vec<_>>()
                .join("/");
            if path.starts_with(folder) { path } else { format!("{folder}{path}") }
        };
        TextList::from(paths.iter().map(normalize).collect::<Vec<_>>()).distinct()
    };
    let decision_files = [&options.decision_domain_files[..], &options.decision_domains].concat();
    json!({
        "id": id,
        "status": "active",
        "session_date": date,
        "session_number": number,
        "working_on": js::trim(&options.working_on),
        "feature_slugs": options.features.distinct(),
        "repos": options.repos.distinct(),
        "claimed_paths": options.claims.distinct(),
        "architecture_docs": in_root(&options.architecture_docs, ""),
        "decision_domain_files": in_root(&decision_files, "decisions/"),
    })
}

fn handover(options: &StartOptions, space: &Workspace) -> Value {
    let [completed, blockers, next_session_should] = options.handover.values();
    json!({
        "last_thing_completed": completed.or(js::non_blank(&space.shown.last_thing_completed)),
        "blockers": blockers,
        "next_session_should": next_session_should,
    })
}

fn neighbour_warnings(lane: &Lane, space: &Workspace) -> Vec<String> {
    let repos = Repos::of(space.project, &space.config.facts.repos);
    let others: Vec<&str> = space.lanes.iter().map(|other| other.id.as_str()).collect();
    let notice = (!others.is_empty()).then(|| {
        let place = if lane.has_worktree() { " outside its worktree" } else { "" };
        format!(
            "other lanes are open ({}), so later commands{place} need --session {}",
            others.join(", "),
            lane.id
        )
    });
    space
        .lanes
        .iter()
        .flat_map(|other| overlap::warnings(lane, other, &repos))
        .chain(overlap::stray_claims(lane, &repos))
        .chain(notice)
        .collect()
}
