//! `docs-update`: which docs a lane's changes touch, and what has changed around the lane.

mod affected;
mod changes;
mod staleness;
mod text;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::memory::Memory;

use self::affected::AffectedDoc;
use self::changes::{Changes, Owner};
use self::staleness::{NewDecision, Staleness};
pub use self::text::render_plan;
use crate::git::Rename;
use crate::input::{TextList, given};
use crate::lane::{Lane, Lanes};
use crate::memory::{Scan, Scope, skipped_warning};
use crate::project::places::Repos;
use crate::{FsPath, Host, Location, Project, Result};

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields, rename = "DocsUpdateOptions")]
pub struct PlanOptions {
    #[serde(flatten)]
    pub location: Location,
    pub session_id: Option<String>,
    /// Paths or `repo:path`s, in place of what git shows.
    pub changed_files: TextList,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DocsUpdatePlan")]
pub struct Plan {
    root_dir: FsPath,
    cwd: FsPath,
    session: Option<Session>,
    delta: Delta,
    architecture: Architecture,
    decisions: Decisions,
    staleness: Option<Staleness>,
    package_owned_changes: Vec<String>,
    recommendations: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DocsUpdateSession")]
struct Session {
    id: String,
    working_on: Option<String>,
    decision_snapshot_highest_id: Option<u64>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DocsUpdateDelta")]
struct Delta {
    /// A renamed file is here under both names.
    changed_files: Vec<String>,
    claimed_paths: Vec<String>,
    session_repos: Vec<String>,
    feature_slugs: Vec<String>,
    #[serde(default)]
    renamed_files: Vec<Rename>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DocsUpdateArchitecture")]
struct Architecture {
    affected: Vec<AffectedDoc>,
    needs_new_doc: bool,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DocsUpdateDecisions")]
struct Decisions {
    highest_decision_id: Option<u64>,
    decision_snapshot_highest_id: Option<u64>,
    new_decision_ids: Vec<u64>,
    /// The lane's own too.
    new_decisions: Vec<NewDecision>,
}

/// What a plan is made from. `project` is as the lane sees it.
pub struct Scene<'a> {
    pub project: &'a Project,
    /// With the docs' texts, for a plan.
    pub memory: &'a Memory,
    pub lanes: &'a Lanes,
    pub lane: Option<&'a Lane>,
}

/// Takes no lock and writes nothing.
pub async fn plan_docs_update(
    host: &Host,
    project: &Project,
    options: &PlanOptions,
) -> Result<Plan> {
    let lanes = &Lanes::load_records(host, project).await?;
    let mut warnings = Vec::new();
    let lane = lanes.select_unless_none(project, given(&options.session_id), &mut warnings)?;
    let lane = lane.map(|(lane, _)| lane);
    let site = match lane {
        Some(lane) => Some(lanes.site(host, project, lane).await?),
        None => None,
    };
    let project = site.as_deref().unwrap_or(project);
    let memory = &Scan::new(host, project, Scope::DOC_TEXTS).check().await?;
    let mut plan =
        Scene { project, memory, lanes, lane }.plan(host, &options.changed_files).await?;
    plan.warnings.extend(warnings.into_iter().chain(skipped_warning(memory)));
    Ok(plan)
}

impl Scene<'_> {
    /// `typed` stands in for what git shows, unless it is empty.
    pub async fn plan(&self, host: &Host, typed: &[String]) -> Result<Plan> {
        let Self { project, memory, lane, .. } = *self;
        let (repos, no_lane) = (self.repos()?, Lane::default());
        let scope = lane.unwrap_or(&no_lane);
        let changes = match typed {
            [] => Changes::from_git(host, project, scope).await?,
            typed => Changes::typed(host, project, &repos, scope, typed).await?,
        };
        let affected = affected::docs(memory, &repos, &changes, scope);
        let named = |owner: Owner| {
            changes
                .files
                .iter()
                .filter(move |file| file.owner == owner)
                .map(|file| file.name.clone())
        };
        let snapshot = scope.decision_snapshot.as_ref();
        let snapshot_id = snapshot.and_then(|snapshot| snapshot.highest_decision_id);
        let mut new_decisions = memory.decisions();
        new_decisions.retain(|entry| snapshot.is_some_and(|snapshot| snapshot.lacks(entry.id)));
        new_decisions.sort_by_key(|entry| entry.id);

        let mut plan = Plan {
            root_dir: project.root.clone(),
            cwd: project.cwd.clone(),
            session: lane.map(|lane| Session {
                id: lane.id.clone(),
                working_on: lane.working_on.clone(),
                decision_snapshot_highest_id: snapshot_id,
            }),
            architecture: Architecture {
                needs_new_doc: affected.is_empty() && named(Owner::Code).next().is_some(),
                affected,
            },
            decisions: Decisions {
                highest_decision_id: memory.highest_decision_id(),
                decision_snapshot_highest_id: snapshot_id,
                new_decision_ids: new_decisions.iter().map(|entry| entry.id).collect(),
                new_decisions: new_decisions.iter().map(NewDecision::from).collect(),
            },
            staleness: match lane {
                Some(lane) => Some(Box::pin(self.staleness(host, lane)).await?),
                None => None,
            },
            package_owned_changes: named(Owner::Package).collect(),
            delta: Delta {
                changed_files: changes.files.iter().map(|file| file.name.clone()).collect(),
                claimed_paths: scope.claims.clone(),
                session_repos: scope.repos.clone(),
                feature_slugs: scope.features.clone(),
                renamed_files: changes.renames,
            },
            recommendations: Vec::new(),
            warnings: [&changes.warnings[..], &scope.warnings].concat(),
        };
        plan.recommendations = plan.next_actions(changes.is_complete);
        Ok(plan)
    }

    fn repos(&self) -> Result<Repos> {
        Ok(Repos::of(self.project, &self.project.config()?.facts.repos))
    }
}

impl Plan {
    pub fn stale_entries(&self) -> &[String] {
        self.staleness.as_ref().map_or(&[], |staleness| &staleness.entries)
    }

    fn next_actions(&self, is_complete: bool) -> Vec<String> {
        let Architecture { affected, needs_new_doc } = &self.architecture;
        let for_docs = match (affected.is_empty(), needs_new_doc) {
            (false, _) => {
                "Rewrite what is no longer true in each affected doc, in place; then close with --architecture-docs updated."
            }
            (_, true) => {
                "No doc covers the changed files. If they make a component, write its doc; else list them in an existing one."
            }
            _ if is_complete => "No doc is affected, so --architecture-docs not-needed fits.",
            _ => {
                "Git cannot show all that changed here. Name the files to `docs-update --changed`."
            }
        };
        let conditional = [
            (
                !self.delta.renamed_files.is_empty() && !affected.is_empty(),
                "Put the new names of renamed files in the docs that list the old ones.",
            ),
            (
                affected.iter().any(|doc| doc.size.exceeds_soft_limit),
                "Split or trim each doc that is over the size limit.",
            ),
            (
                !self.decisions.new_decisions.is_empty(),
                "Cite each new decision in the docs whose contracts it changes.",
            ),
            (
                !self.package_owned_changes.is_empty(),
                "Some generated files changed. Edit them only through `vibecompass refresh-workflow` or `sync-agents`.",
            ),
            (self.session.is_some(), "Bring the lane's wip.md and handoff.md up to date."),
        ];
        let others =
            conditional.into_iter().filter_map(|(applies, action)| applies.then_some(action));
        [for_docs].into_iter().chain(others).map(str::to_owned).collect()
    }
}
