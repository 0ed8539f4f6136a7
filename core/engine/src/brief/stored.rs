//! A lane's `brief.md`: writing it, checking it, and keeping it current as the lane opens and resumes.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;
use vibecompass_format::architecture::{Doc, OVERVIEW_PATH};
use vibecompass_format::decision::index;
use vibecompass_format::markdown::escape;
use vibecompass_format::project::{Repo, remote};
use vibecompass_format::{text, yaml};

use super::material::Material;
use super::outcome::{Freshness, LaneBrief, RepoAlias, SourceRoot, State};
use super::result::{Source, Status};
use super::{BriefOptions, DEFAULT_BUDGET, build, header, render, sources};
use crate::input::given;
use crate::lane::{HANDOFF, Lane, Lanes};
use crate::search::{Library, shelf};
use crate::store::{ChangeSet, Lock, with_root_lock};
use crate::{Error, ErrorKind, FsPath, Host, PACKAGE_VERSION, Project, Result};

const FILE: &str = "brief.md";

/// Another root to build the brief from, which has the same lane open.
#[derive(Clone, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields, rename = "BriefOrigin")]
pub struct Origin {
    pub source_root_dir: Option<String>,
    pub source_session_id: Option<String>,
}

impl Origin {
    pub fn check(&self) -> Result<()> {
        match (given(&self.source_root_dir), given(&self.source_session_id)) {
            (None, Some(_)) => Err(Error::input("--source-session needs --source-root")),
            _ => Ok(()),
        }
    }
}

/// One lane's brief, and the root that it is built from.
struct Job<'a> {
    project: &'a Project,
    lane_id: &'a str,
    folder: FsPath,
    other_root: Option<Project>,
    source_lane: &'a str,
}

/// `brief --write`.
pub async fn write(
    host: &Host,
    project: &Project,
    lane_id: &str,
    origin: &Origin,
    budget: &Option<Value>,
) -> Result<LaneBrief> {
    let limit = super::budget(budget)?;
    let job = Job::new(host, project, lane_id, origin).await?;
    with_root_lock(host, project, "brief", async |lock| {
        // The lane may have been closed while we waited.
        job.own_lane(host).await?;
        job.store(host, lock, job.material(host).await, limit).await
    })
    .await
}

/// `brief --check`.
pub async fn check(
    host: &Host,
    project: &Project,
    lane_id: &str,
    origin: &Origin,
) -> Result<Freshness> {
    let job = Job::new(host, project, lane_id, origin).await?;
    job.freshness(host, &job.material(host).await).await
}

/// What opening or resuming a lane does last. No failure here costs the lane.
pub async fn follow_lane(
    host: &Host,
    project: &Project,
    lock: &Lock<'_>,
    lane_id: &str,
    origin: &Origin,
) -> LaneBrief {
    let settings = shelf::settings(project);
    if !settings.enabled && settings.problems.is_empty() {
        return LaneBrief::default();
    }
    let refresh = async {
        let job = Job::new(host, project, lane_id, origin).await?;
        let material = job.material(host).await;
        let Freshness { exists, stale, reasons, status, generated_at, .. } =
            job.freshness(host, &material).await?;
        if !stale {
            return Ok(LaneBrief { status, generated_at, ..job.outcome(State::Kept) });
        }
        let written = job.store(host, lock, material, DEFAULT_BUDGET).await?;
        let state = if exists && written.state == State::Written {
            State::Regenerated
        } else {
            written.state
        };
        Ok(LaneBrief { state, stale_reasons: if exists { reasons } else { Vec::new() }, ..written })
    };
    let outcome: Result<LaneBrief> = Box::pin(refresh).await;
    outcome.unwrap_or_else(|error| LaneBrief {
        state: State::Failed,
        reason: Some(error.to_warning()),
        ..LaneBrief::default()
    })
}

impl<'a> Job<'a> {
    async fn new(
        host: &Host,
        project: &'a Project,
        lane_id: &'a str,
        origin: &'a Origin,
    ) -> Result<Self> {
        origin.check()?;
        let other_root = match given(&origin.source_root_dir).map(|root| project.cwd.resolve(root))
        {
            Some(root) if root != project.root => {
                Some(Project::at(host, project.cwd.clone(), root, None, true).await?)
            }
            _ => None,
        };
        Ok(Self {
            project,
            lane_id,
            folder: Lanes::load_records(host, project).await?.folder(project, lane_id),
            other_root,
            source_lane: given(&origin.source_session_id).unwrap_or(lane_id),
        })
    }

    fn source_root(&self) -> &Project {
        self.other_root.as_ref().unwrap_or(self.project)
    }

    fn path(&self) -> FsPath {
        self.folder.join(FILE)
    }

    async fn own_lane(&self, host: &Host) -> Result<Lane> {
        let lanes = Lanes::load_records(host, self.project).await?;
        lanes
            .find(Some(self.lane_id))
            .cloned()
            .ok_or_else(|| Error::refused(format!("lane {} is not open", self.lane_id)))
    }

    /// Each of this root's repos with the source's that has its remote, else its id.
    fn aliases(&self) -> IndexMap<String, String> {
        let repos = |project: &Project| {
            project.parsed_config().map(|config| config.facts.repos.clone()).unwrap_or_default()
        };
        let theirs = self.other_root.as_ref().map(repos).unwrap_or_default();
        let address = |repo: &Repo| repo.remote.as_deref().map(remote::identity);
        let pair = |ours: Repo| {
            let by_remote = theirs
                .iter()
                .find(|theirs| ours.remote.is_some() && address(theirs) == address(&ours));
            Some((
                ours.id.clone(),
                by_remote.or(theirs.iter().find(|theirs| theirs.id == ours.id))?.id.clone(),
            ))
        };
        repos(self.project).into_iter().filter_map(pair).collect()
    }

    /// Fails if the source's lane is not this one.
    async fn material(&self, host: &Host) -> Result<Material<'_>> {
        let settings = shelf::settings(self.project);
        let is_own = self.other_root.is_none();
        if self.source_lane != self.lane_id {
            return Err(Error::refused(format!(
                "the source lane {} is not lane {}",
                self.source_lane, self.lane_id
            )));
        }
        if !is_own && !settings.problems.is_empty() {
            return Err(Error::bad_file(
                &self.project.config_file.path,
                settings.problems.join("; "),
            ));
        }
        if let Some(source) = &self.other_root {
            source.parsed_config().map_err(|error| Error::refused(error.message))?;
            let (ours, theirs) =
                (self.own_lane(host).await?, Lanes::load_records(host, source).await?);
            if theirs
                .find(Some(self.lane_id))
                .and_then(Lane::opened)
                .is_none_or(|opened| Some(opened) != ours.opened())
            {
                return Err(Error::refused(format!(
                    "{} has no lane {} of the same date and number",
                    source.root, self.lane_id
                )));
            }
        }
        Material::load(
            host,
            self.source_root(),
            Some(self.lane_id),
            &settings.exclude,
            self.aliases(),
        )
        .await
    }

    fn outcome(&self, state: State) -> LaneBrief {
        let aliases = self
            .aliases()
            .into_iter()
            .map(|(destination, source)| RepoAlias { destination, source });
        let source = SourceRoot {
            adapter: self.other_root.is_some(),
            root_dir: self.source_root().root.clone(),
            lane_id: self.source_lane.to_owned(),
            repo_aliases: aliases.collect(),
        };
        LaneBrief { state, path: Some(self.path()), source: Some(source), ..LaneBrief::default() }
    }

    async fn freshness(&self, host: &Host, material: &Result<Material<'_>>) -> Result<Freshness> {
        let [file] = self.project.boundary.read(host, [self.path()]).await?;
        let header =
            file.text().ok().flatten().and_then(|text| Doc::split(&text).ok()?.fields().ok());
        let reasons = match (
            &header,
            material.as_ref().and_then(|material| Ok((material, material.shelf.as_ref()?))),
        ) {
            _ if file.is_missing() => vec!["the lane has no brief".into()],
            (None, _) => vec!["its header cannot be read".into()],
            (_, Err(error)) => vec![error.to_warning()],
            (Some(header), Ok((material, shelf))) => {
                let library = Library::of(&shelf.memory);
                let claims = material.lane.as_ref().map_or(&[][..], |context| &context.lane.claims);
                let cited_in_comments = sources::all_cited(
                    &sources::load(host, material, &library, &[], claims).await?,
                );
                let now = header::bindings(
                    &Source { cited_in_comments, ..material.source() },
                    &self.project.root,
                    self.lane_id,
                );
                header::stale_reasons(header, &now, &library)
            }
        };
        let header = header.unwrap_or_default();
        Ok(Freshness {
            lane_id: self.lane_id.to_owned(),
            path: self.path(),
            exists: !file.is_missing(),
            stale: !reasons.is_empty(),
            reasons,
            status: Status::deserialize(&header["status"]).ok(),
            generated_at: yaml::text(&header["generated_at"]),
        })
    }

    /// A brief that cannot be built is written too, so that an old one is never taken for current.
    async fn store(
        &self,
        host: &Host,
        lock: &Lock<'_>,
        material: Result<Material<'_>>,
        limit: u64,
    ) -> Result<LaneBrief> {
        let is_refused = material.as_ref().is_err_and(|error| error.kind == ErrorKind::Refused);
        let built =
            async { build::build(host, &material?, &BriefOptions::default(), limit).await }.await;
        let reason = built
            .as_ref()
            .map_or_else(|error| Some(error.to_warning()), |brief| brief.retrieval_error.clone());
        let reason = reason.map(|reason| text::cut(&text::collapsed(&reason), 400));
        let (generated_at, brief) = (host.now().await?.local_seconds(), built.as_ref().ok());
        let status = brief.map_or(Status::Incomplete, |brief| brief.status);
        let unread = Source::unread(self.source_root().root.clone(), self.source_lane);
        let keys = [
            json!({
                "generated_at": generated_at,
                "generated_by": PACKAGE_VERSION,
                "generation": if reason.is_some() { "failed" } else { "ok" },
                "status": status,
                "reason": reason,
                "budget": brief.map(|_| limit),
            }),
            header::bindings(
                brief.map_or(&unread, |brief| &brief.source),
                &self.project.root,
                self.lane_id,
            ),
            json!({ "inputs": brief.map(header::inputs).unwrap_or_default() }),
        ];
        let body = brief
            .map_or_else(|| self.stand_in(reason.as_deref().unwrap_or_default()), render::markdown);
        let mut changes = ChangeSet::default();
        changes.put(
            self.path(),
            header::with_body(
                self.lane_id,
                self.other_root.as_ref().map(|source| &source.root),
                keys,
                &body,
            ),
        );
        let warnings = lock.commit(host, changes).await?;
        let state = match (is_refused, &reason) {
            (true, _) => State::Refused,
            (false, Some(_)) => State::Failed,
            (false, None) => State::Written,
        };
        Ok(LaneBrief {
            status: Some(status),
            reason,
            generated_at: Some(generated_at),
            warnings,
            ..self.outcome(state)
        })
    }

    fn stand_in(&self, reason: &str) -> String {
        format!(
            "# Session brief\n\n**INCOMPLETE — read these before planning:**\n\n\
            1. `{}`\n2. `{OVERVIEW_PATH}`\n3. `{}`\n\n\
            **Status: incomplete** — The brief could not be built: {}\n",
            self.folder.join(HANDOFF).relative_to(&self.project.root),
            index::PATH,
            escape::one_line(reason)
        )
    }
}
