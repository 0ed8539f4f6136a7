//! `start-session`: opens a lane.

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use vibecompass_format::document::Kind;
use vibecompass_format::js;
use vibecompass_format::note::NoteName;
use vibecompass_format::project::Repo;
use vibecompass_format::session_block::SessionBlock;
use vibecompass_format::yaml::{self, Map, Value, without_nulls};

use super::record::{QUOTING, Runtime};
use super::views::Workspace;
use super::{
    ACTIVE, HANDOFF, Handover, Lane, LaneId, Outcome, RECORD, SessionRef, WIP, overlap, runtime,
    scratch,
};
use crate::brief::{self, LaneBrief, Origin};
use crate::input::{self, TextList};
use crate::memory::Scope;
use crate::project::places::Repos;
use crate::status::DocsReview;
use crate::store::{ChangeSet, with_root_lock};
use crate::{Error, FsPath, Host, Location, Project, Result, git};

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
    pub session: SessionRef,
    pub wip_file_path: FsPath,
    pub handoff_file_path: FsPath,
    pub runtime: Option<Runtime>,
    pub brief: LaneBrief,
}

impl Started {
    pub(super) fn of(project: &Project, lane: &Lane, opened: (&str, u64)) -> Self {
        let folder = project.path(ACTIVE).join(&lane.id);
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
    let working_on = input::required(&options.working_on, "--working-on (workingOn)")?;
    let date = input::date(&options.date)?;
    let repos = declared_repos(project, &options.repos)?;

    with_root_lock(host, project, "start-session", async |lock| {
        let mut space = Workspace::load(host, project, lock, scope).await?;
        if space.lanes.find(Some(id)).is_some() {
            let hint = format!("Resume it with `vibecompass continue-session {id}`.");
            return Err(Error::refused(format!("lane \"{id}\" is already open")).hint(hint));
        }
        let settings =
            runtime::Settings::load(host, project, space.config, &mut space.warnings).await?;
        let port = settings.free_port(host, project, &space.lanes).await?;
        let base_revisions = base_revisions(host, project, &repos, &mut space.warnings).await?;
        let docs_review = DocsReview::load(host, project).await?;

        let date = date.map_or_else(|| space.now.date(), str::to_owned);
        let opened = (date.as_str(), next_number(&space, &date));
        let runtime = json!({ "port": port, "tmp_dir": settings.temp_folder(id) });
        let fields = record(options, id, opened, &space, runtime, base_revisions);
        let wip = scratch::new_wip(id, opened, working_on);
        let lane = Lane::new(id, &fields, Some(&wip));
        space.warnings.extend(neighbour_warnings(&lane, &space));
        space.warnings.extend((!docs_review.is_completed()).then(|| NO_REVIEW.into()));

        let report = Started::of(project, &lane, opened);
        space.lanes.opening = Some(lane);
        space.lanes.current = Some(id.to_owned());
        let block = space.block(SessionBlock::default());
        let handoff = scratch::new_handoff(id, opened, working_on);
        let files = vec![(RECORD, yaml::write(&fields, QUOTING)), (WIP, wip), (HANDOFF, handoff)];
        let folder = project.path(ACTIVE).join(id);
        let create = |changes: &mut ChangeSet| changes.create_folder(folder, files);
        let mut outcome = space.commit(host, lock, block, report, create).await?;
        outcome.warnings.extend(settings.provide(host, project, id, Some(port)).await);
        if options.brief != Some(false) {
            outcome.report.brief =
                brief::follow_lane(host, project, lock, id, &Origin::default()).await;
        }
        Ok(outcome)
    })
    .await
}

fn declared_repos<'p>(project: &'p Project, ids: &TextList) -> Result<Vec<&'p Repo>> {
    let facts = &project.config()?.facts;
    let find = |id: &String| {
        let unknown = || {
            Error::input(format!(
                "--repo {id} is not in project.yaml, which has {}",
                facts.repo_ids.join(", ")
            ))
        };
        facts.repos.iter().find(|repo| repo.id == *id).ok_or_else(unknown)
    };
    ids.distinct().iter().map(find).collect()
}

/// HEAD of each repo that is a checkout of its own.
async fn base_revisions(
    host: &Host,
    project: &Project,
    repos: &[&Repo],
    warnings: &mut Vec<String>,
) -> Result<Map> {
    let mut revisions = Map::new();
    for repo in repos {
        let checkout = project.checkout(repo);
        if !host.exists(checkout.join(".git")).await? {
            continue;
        }
        let head = git::ask(host, &checkout, &["rev-parse", "--verify", "--quiet", "HEAD"]).await;
        let reason = match head {
            Some(revision) if yaml::is_simple_key(&repo.id) => {
                revisions.insert(repo.id.clone(), revision.into());
                continue;
            }
            Some(_) => "its id cannot be a key in session.yaml",
            None => "git finds no commit there",
        };
        warnings.push(format!("the base revision of repo {} is not recorded: {reason}", repo.id));
    }
    Ok(revisions)
}

fn next_number(space: &Workspace, date: &str) -> u64 {
    let notes = space
        .memory
        .of_kind(Kind::Session)
        .filter_map(|note| NoteName::parse(&note.path))
        .map(|name| (name.date, name.number));
    let same_day = notes
        .chain(space.lanes.iter().filter_map(Lane::opened))
        .filter(|(other, _)| *other == date);
    same_day.map(|(_, number)| number).max().unwrap_or_default() + 1
}

/// The fields of `session.yaml`.
fn record(
    options: &StartOptions,
    id: &str,
    (date, number): (&str, u64),
    space: &Workspace,
    runtime: Value,
    base_revisions: Map,
) -> Value {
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
    let [completed, blockers, next_session_should] = options.handover.values();
    without_nulls(json!({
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
        "started_at": space.now.local_seconds(),
        "runtime": runtime,
        "base_revisions": Some(base_revisions).filter(|revisions| !revisions.is_empty()),
        "decision_snapshot": { "highest_decision_id": space.memory.highest_decision_id() },
        "last_thing_completed": completed.or(js::non_blank(&space.shown.last_thing_completed)),
        "blockers": blockers,
        "next_session_should": next_session_should,
    }))
}

fn neighbour_warnings(lane: &Lane, space: &Workspace) -> Vec<String> {
    let repos = Repos::of(space.project, &space.config.facts.repos);
    let others: Vec<&str> = space.lanes.iter().map(|other| other.id.as_str()).collect();
    let notice = (!others.is_empty()).then(|| {
        format!(
            "other lanes are open ({}), so later commands need --session {}",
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
