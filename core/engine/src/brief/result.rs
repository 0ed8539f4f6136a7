//! A brief as data. The Markdown is made from this alone.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::unit::Unit;
use crate::FsPath;

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "SessionBrief")]
pub struct Brief {
    pub contract_version: u32,
    pub status: Status,
    pub status_reason: String,
    pub retrieval_error: Option<String>,
    pub task: String,
    pub inputs: Inputs,
    pub source: Source,
    pub orientation: Orientation,
    pub budget: Budget,
    pub selection: Selection,
    pub units: Vec<Unit>,
    pub omitted: Vec<Unit>,
    /// The ids of units whose decisions are all shown in others.
    pub covered_by_other_units: Vec<String>,
    pub follow_ups: Vec<FollowUp>,
    pub follow_up_cap: usize,
    pub gaps: Vec<Gap>,
    pub warnings: Vec<String>,
    pub render: Render,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "BriefStatus")]
pub enum Status {
    Complete,
    Partial,
    Incomplete,
    NoMatch,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Complete, Self::Partial, Self::Incomplete, Self::NoMatch];
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Serialize::serialize(self, f)
    }
}

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "BriefInputs")]
pub struct Inputs {
    pub files: Vec<String>,
    pub feature_slugs: Vec<String>,
    pub claims: Vec<String>,
    pub lane_id: Option<String>,
}

/// What a brief was built from. Null where that was not read.
#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "BriefSource")]
pub struct Source {
    pub root_dir: FsPath,
    pub lane_id: Option<String>,
    pub manifest_hash: Option<String>,
    pub corpus_digest: Option<String>,
    pub exclude: Vec<String>,
    pub lane_session: Option<LaneSession>,
    pub lane_bindings: Option<Bindings>,
    pub repo_aliases: indexmap::IndexMap<String, String>,
    /// The decisions that the comments of the task's files cite.
    pub cited_in_comments: Vec<u64>,
}

impl Source {
    pub fn unread(root_dir: FsPath, lane_id: &str) -> Self {
        Self {
            root_dir,
            lane_id: Some(lane_id.to_owned()),
            manifest_hash: None,
            corpus_digest: None,
            exclude: Vec::new(),
            lane_session: None,
            lane_bindings: None,
            repo_aliases: indexmap::IndexMap::new(),
            cited_in_comments: Vec::new(),
        }
    }
}

#[derive(Serialize, Deserialize, TS)]
pub struct LaneSession {
    pub date: String,
    pub number: u64,
}

/// Short hashes of what the brief took from the lanes.
#[derive(Clone, Serialize, Deserialize, TS)]
#[ts(rename = "LaneBindings")]
pub struct Bindings {
    pub session: String,
    pub handoff: String,
    pub other_lanes: String,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Orientation {
    pub path: String,
    pub exists: Option<bool>,
}

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "BriefBudget")]
pub struct Budget {
    pub limit: u64,
    pub reserve: u64,
    pub method: String,
    pub estimated_tokens: u64,
}

#[derive(Default, Serialize, Deserialize, TS)]
#[ts(rename = "BriefSelection")]
pub struct Selection {
    pub query_terms: Vec<String>,
    pub distinctive_terms: Vec<String>,
    pub topic_absent: bool,
    /// The rarest first.
    pub search_terms: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "FollowUpPriority")]
pub enum Priority {
    Required,
    Ranked,
    Nearby,
    Lineage,
    Optional,
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub struct FollowUp {
    pub rank: usize,
    pub priority: Priority,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub decision_id: Option<u64>,
    pub path: String,
    pub heading: Option<String>,
    pub reason: String,
}

impl FollowUp {
    pub fn file(priority: Priority, path: &str, reason: impl Into<String>) -> Self {
        Self {
            rank: 0,
            priority,
            decision_id: None,
            path: path.to_owned(),
            heading: None,
            reason: reason.into(),
        }
    }

    pub fn about(self, id: u64, title: &str) -> Self {
        Self {
            decision_id: Some(id),
            heading: Some(vibecompass_format::decision::cite(id, title)),
            ..self
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum GapCode {
    ExcludedDecisions,
    SkippedFile,
    UnknownDecision,
    MissingHandoff,
    MissingOverview,
    UnmatchedTerms,
}

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "BriefGap", optional_fields)]
pub struct Gap {
    pub code: GapCode,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms: Option<Vec<String>>,
    pub message: String,
}

impl Gap {
    pub fn at(code: GapCode, path: &str, message: impl Into<String>) -> Self {
        Self { code, path: Some(path.to_owned()), terms: None, message: message.into() }
    }

    /// `None` if there are no terms.
    pub fn of_terms(code: GapCode, lead: &str, terms: Vec<String>) -> Option<Self> {
        let message = format!("{lead} {}.", terms.join(", "));
        (!terms.is_empty()).then_some(Self { code, path: None, terms: Some(terms), message })
    }
}

#[derive(Default, Serialize, Deserialize, TS)]
#[ts(rename = "BriefRendering")]
pub struct Render {
    /// From 0 to 3: how much the frame is shortened to make room.
    pub compaction: usize,
    pub follow_ups_shown: usize,
}
