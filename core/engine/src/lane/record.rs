//! One lane, as its `session.yaml` and `wip.md` describe it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use vibecompass_format::yaml::{self, Quoting, Value, without_nulls};
use vibecompass_format::{decision, text};

use super::scratch;
use super::snapshot::DecisionSnapshot;
use crate::input::given;
use crate::store::{ChangeSet, File};
use crate::{Error, FsPath, Result};

pub(super) const QUOTING: Quoting = Quoting::AllBut(&[
    "id",
    "current",
    "status",
    "session_date",
    "started_at",
    "resumed_at",
    "created_at",
]);

#[derive(Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Lane {
    pub id: String,
    pub status: String,
    pub working_on: Option<String>,
    pub features: Vec<String>,
    pub repos: Vec<String>,
    pub claims: Vec<String>,
    pub architecture_docs: Vec<String>,
    pub decision_domain_files: Vec<String>,
    pub started_at: Option<String>,
    pub resumed_at: Option<String>,
    pub resume_count: u64,
    pub last_log_entry: Option<String>,
    pub decision_snapshot: Option<DecisionSnapshot>,
    pub branch: Option<String>,
    pub worktree_container: Option<String>,
    pub worktrees: IndexMap<String, String>,
    pub worktree_sources: IndexMap<String, String>,
    pub base_revisions: IndexMap<String, String>,
    pub runtime: Option<Runtime>,
    pub warnings: Vec<String>,
    pub session_date: Option<String>,
    pub session_number: Option<u64>,
    #[serde(skip)]
    pub handover: Handover,
    /// Those appended from this lane, as `D-012 — Title`.
    #[serde(skip)]
    pub decisions: Vec<String>,
    /// The note that an interrupted close was writing.
    #[serde(skip)]
    pub closing_note: Option<String>,
    /// From the second of `started_at` until the lane and its worktrees stood.
    #[serde(skip)]
    pub opened_after_ms: Option<i64>,
    /// Where the repos without a base revision stood at the start.
    #[serde(skip)]
    pub other_revisions: IndexMap<String, String>,
    /// This and the other relative paths start at the root that holds the lane.
    #[serde(skip)]
    pub relative_container: Option<String>,
    /// The worktrees that it was opened in and did not make.
    #[serde(skip)]
    pub checkouts: Vec<String>,
    #[serde(skip)]
    pub marker: Option<RecordedMarker>,
}

#[derive(Clone)]
pub struct RecordedMarker {
    /// The relative one first.
    pub paths: Vec<String>,
    pub token: String,
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Runtime {
    pub port: Option<u64>,
    pub tmp_dir: Option<String>,
}

/// The three lines of the Current session block that belong to a lane.
#[derive(Clone, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Handover {
    pub last_thing_completed: Option<String>,
    pub blockers: Option<String>,
    pub next_session_should: Option<String>,
}

impl Handover {
    pub const KEYS: [&str; 3] = ["last_thing_completed", "blockers", "next_session_should"];

    pub fn values(&self) -> [Option<&str>; 3] {
        [&self.last_thing_completed, &self.blockers, &self.next_session_should].map(given)
    }

    /// Keys of `session.yaml` and their values, for those given.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, Value)> {
        Self::KEYS
            .into_iter()
            .zip(self.values())
            .filter_map(|(key, value)| Some((key, value?.into())))
    }
}

impl Lane {
    pub(super) fn new(id: &str, fields: &Value, wip: Option<&str>) -> Self {
        let text = |key: &str| yaml::filled_text(&fields[key]);
        let list = |key: &str| yaml::text_list(&fields[key]);
        let map = |key: &str| {
            let entries = fields[key].as_object().into_iter().flatten();
            entries
                .filter_map(|(repo, value)| Some((repo.clone(), yaml::filled_text(value)?)))
                .collect()
        };
        let [last_thing_completed, blockers, next_session_should] = Handover::KEYS.map(text);
        let recorded = text("session_date")
            .filter(|date| text::split_date(date).is_some_and(|(_, rest)| rest.is_empty()))
            .zip(fields["session_number"].as_u64());
        let (session_date, session_number) = recorded.or_else(|| scratch::opened(wip?)).unzip();
        let (runtime, marker) = (&fields["runtime"], &fields["lane_marker"]);
        Self {
            id: id.to_owned(),
            status: text("status").unwrap_or("active".into()),
            working_on: text("working_on"),
            features: list("feature_slugs"),
            repos: list("repos"),
            claims: list("claimed_paths"),
            architecture_docs: list("architecture_docs"),
            decision_domain_files: list("decision_domain_files"),
            started_at: text("started_at"),
            resumed_at: text("resumed_at"),
            resume_count: fields["resume_count"].as_u64().unwrap_or_default(),
            last_log_entry: wip.and_then(scratch::last_log_entry),
            decision_snapshot: fields.get("decision_snapshot").map(DecisionSnapshot::read),
            branch: text("branch"),
            worktree_container: text("worktree_container"),
            worktrees: map("worktrees"),
            worktree_sources: map("worktree_sources"),
            base_revisions: map("base_revisions"),
            runtime: runtime.is_object().then(|| Runtime {
                port: runtime["port"].as_u64(),
                tmp_dir: yaml::filled_text(&runtime["tmp_dir"]),
            }),
            warnings: Vec::new(),
            session_date,
            session_number,
            handover: Handover { last_thing_completed, blockers, next_session_should },
            decisions: list("recorded_decisions"),
            closing_note: text("closing_note"),
            opened_after_ms: fields["opened_after_ms"].as_i64(),
            other_revisions: map("other_revisions"),
            relative_container: text("relative_worktree_container"),
            checkouts: list("checkouts"),
            marker: yaml::filled_text(&marker["token"]).map(|token| RecordedMarker {
                paths: ["relative_path", "path"]
                    .iter()
                    .flat_map(|key| yaml::filled_text(&marker[key]))
                    .collect(),
                token,
            }),
        }
    }

    /// Its session's date and number.
    pub fn opened(&self) -> Option<(&str, u64)> {
        self.session_date.as_deref().zip(self.session_number)
    }

    pub fn began_before(&self, decision_id: u64) -> bool {
        self.decision_snapshot.as_ref().is_none_or(|snapshot| snapshot.lacks(decision_id))
    }

    /// Whether this decision was appended from the lane, though it may since have another number.
    pub fn has_recorded(&self, id: u64, title: &str) -> bool {
        let is_it = |line: &String| {
            decision::split_id(line)
                .is_some_and(|(_, rest)| rest.strip_prefix(" — ") == Some(title))
        };
        self.began_before(id) && self.decisions.iter().any(is_it)
    }

    pub fn summary(&self) -> &str {
        self.working_on.as_deref().unwrap_or("(no summary)")
    }

    pub(super) fn for_manifest(&self) -> Value {
        let runtime = self.runtime.as_ref().map(|runtime| {
            without_nulls(json!({ "port": runtime.port, "tmp_dir": runtime.tmp_dir }))
        });
        let snapshot = self
            .decision_snapshot
            .as_ref()
            .map(|snapshot| json!({ "highest_decision_id": snapshot.highest_decision_id }));
        let always = json!({
            "id": self.id,
            "status": self.status,
            "working_on": self.working_on,
            "feature_slugs": self.features,
            "repos": self.repos,
            "claimed_paths": self.claims,
            "started_at": self.started_at,
        });
        let optional = json!({
            "branch": self.branch,
            "worktree_container": self.worktree_container,
            "runtime": runtime,
            "decision_snapshot": snapshot,
        });
        [always, without_nulls(optional)]
            .iter()
            .filter_map(Value::as_object)
            .flatten()
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect()
    }
}

/// A lane with the files that it was read from.
pub(super) struct OpenLane {
    pub lane: Lane,
    pub folder: FsPath,
    pub record: File,
    pub wip: File,
    /// Why `session.yaml` cannot be used.
    pub fault: Option<Error>,
    /// Its text after [`Self::set`].
    edited: Option<String>,
}

impl OpenLane {
    pub fn read(id: &str, record: File, wip: File) -> Self {
        let fields = record.text().and_then(|source| {
            let source =
                source.ok_or_else(|| Error::bad_file(&record.path, "the file is missing"))?;
            let fields =
                yaml::parse(&source).map_err(|error| Error::bad_file(&record.path, error))?;
            let has_keys = fields.as_object().is_some_and(|map| !map.is_empty());
            if has_keys {
                Ok(fields)
            } else {
                Err(Error::bad_file(&record.path, "the file holds no lane"))
            }
        });
        let fault = fields.as_ref().err().map(|error| error.clone().hint(way_out(id)));
        let mut lane =
            Lane::new(id, &fields.unwrap_or_default(), wip.text().ok().flatten().as_deref());
        lane.warnings.extend(fault.iter().map(Error::to_warning));
        Self { lane, folder: record.path.folder(), record, wip, fault, edited: None }
    }

    /// Its date and number, if the lane is whole enough to resume or to close.
    pub fn usable(&self) -> Result<(String, u64)> {
        self.fault.clone().map_or(Ok(()), Err)?;
        self.wip.bytes()?.ok_or_else(|| self.lacks(super::WIP))?;
        let opened = self
            .lane
            .opened()
            .ok_or_else(|| self.lacks("session_date and session_number in session.yaml"))?;
        Ok((opened.0.to_owned(), opened.1))
    }

    pub fn lacks(&self, what: &str) -> Error {
        Error::bad_file(&self.folder, format!("the lane has no {what}"))
            .hint(way_out(&self.lane.id))
    }

    /// Changes one key of `session.yaml`, in memory.
    pub fn set(&mut self, path: &[&str], value: Value) -> Result<()> {
        self.fault.clone().map_or(Ok(()), Err)?;
        let source = match &self.edited {
            Some(edited) => edited.into(),
            None => self.record.editable()?.unwrap_or_default(),
        };
        let bad = |error| Error::bad_file(&self.record.path, error);
        let edited = yaml::set(&source, path, value, QUOTING).map_err(bad)?;
        self.lane = Lane::new(
            &self.lane.id,
            &yaml::parse(&edited).map_err(bad)?,
            self.wip.text().ok().flatten().as_deref(),
        );
        self.edited = Some(edited);
        Ok(())
    }

    pub fn save(&mut self, changes: &mut ChangeSet) -> Result<()> {
        self.edited.take().map_or(Ok(()), |edited| changes.write(&self.record, edited).map(drop))
    }
}

fn way_out(id: &str) -> String {
    format!("Mend that, or run `vibecompass close-session --abandon --session {id}`.")
}
