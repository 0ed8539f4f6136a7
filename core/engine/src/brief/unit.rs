//! The pieces that a brief shows whole or not at all.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::document::Kind;
use vibecompass_format::lineage::reference::Evidence;
use vibecompass_format::lineage::{Extent, RelationKind};

#[derive(Clone, Serialize, Deserialize, TS)]
#[ts(rename = "BriefUnit", optional_fields)]
pub struct Unit {
    /// The kind, a colon, and the lane, the decision, the path or the category.
    pub id: String,
    #[serde(flatten)]
    pub body: Body,
    pub tier: Tier,
    pub reasons: Vec<String>,
    pub estimated_tokens: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub companion_ids: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub omitted_reason: Option<Omission>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "BriefTier")]
pub enum Tier {
    Mandatory,
    Ranked,
    Optional,
}

#[derive(Clone, Copy, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Omission {
    Budget,
    CompanionsExceedAllowance,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[ts(rename = "BriefUnitBody")]
pub enum Body {
    Lane(LaneUnit),
    Lineage(LineageUnit),
    Doc(Box<DocUnit>),
    Note(NoteUnit),
    WatchOut(WatchOut),
}

impl Unit {
    pub fn new(tier: Tier, body: Body, reasons: Vec<String>) -> Self {
        let id = match &body {
            Body::Lane(lane) => format!("lane:{}", lane.lane_id),
            Body::Lineage(lineage) => {
                format!("lineage:{}", vibecompass_format::decision::label(lineage.root_decision_id))
            }
            Body::Doc(doc) => format!("doc:{}", doc.path),
            Body::Note(note) => format!("note:{}", note.path),
            Body::WatchOut(watch_out) => format!("watch-out:{}", watch_out.items.category()),
        };
        let mut unit = Self {
            id,
            body,
            tier,
            reasons,
            estimated_tokens: 0,
            rank: None,
            companion_ids: None,
            omitted_reason: None,
        };
        unit.estimated_tokens = super::estimate_tokens(&super::render::unit_alone(&unit));
        unit
    }

    pub fn members(&self) -> &[Member] {
        if let Body::Lineage(lineage) = &self.body { &lineage.members } else { &[] }
    }
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub struct LaneUnit {
    pub lane_id: String,
    pub working_on: Option<String>,
    pub handoff_path: String,
    pub handoff_exists: bool,
    pub handoff_next: Option<String>,
    pub open_review: Option<String>,
}

/// Why a search by words found something.
#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[ts(rename = "BriefMatch")]
pub struct Match {
    pub matched_terms: Vec<String>,
    pub score: f64,
    /// The passage that matched, unless the unit shows it anyway.
    pub excerpt: Option<String>,
    pub excerpt_line: Option<u32>,
}

/// A decision, then every declared successor, newest first.
#[derive(Clone, Serialize, Deserialize, TS)]
pub struct LineageUnit {
    pub root_decision_id: u64,
    pub members: Vec<Member>,
    /// Wording of other decisions that may change a member.
    pub unknown_incoming: Vec<UnknownWording>,
    /// The paths of the docs that cite the decision.
    pub cited_by: Vec<String>,
    #[serde(flatten)]
    pub found: Match,
    /// The doc unit whose text cites it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub companion_of: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "MemberRole")]
pub enum Role {
    Root,
    Successor,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[ts(rename = "LineageMember")]
pub struct Member {
    pub role: Role,
    pub decision_id: u64,
    pub title: String,
    pub path: String,
    pub line: u32,
    pub date: Option<String>,
    pub decision: Option<String>,
    pub impact: Option<String>,
    pub via: Vec<u64>,
    /// What it declares about the other members.
    pub successor_relations: Vec<Declared>,
    /// All that it declares.
    pub declared_relations: Vec<Declared>,
    pub section_hash: String,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[ts(rename = "DeclaredRelation")]
pub struct Declared {
    pub relation: RelationKind,
    pub target_decision_id: u64,
    pub extent: Option<Extent>,
    pub scope: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub struct UnknownWording {
    pub source_decision_id: u64,
    pub target_decision_id: u64,
    pub title: String,
    pub path: String,
    pub cue: Option<String>,
    pub excerpt: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub struct DocUnit {
    pub path: String,
    pub domain: Option<String>,
    pub feature: Option<String>,
    pub component: Option<String>,
    pub status: Option<String>,
    pub description: Option<String>,
    pub retrieval_guidance: Option<String>,
    pub retrieval_scope: Option<String>,
    pub missing_sections: Vec<String>,
    #[serde(flatten)]
    pub found: Match,
    pub source_hash: String,
    pub relations: Vec<Coverage>,
}

/// A doc lists one of the task's files, or a folder that holds it.
#[derive(Clone, Serialize, Deserialize, TS)]
pub struct Coverage {
    #[ts(type = "'covers'")]
    pub relation: String,
    pub source_kind: Kind,
    pub source_path: String,
    pub source_section: String,
    pub source_hash: String,
    pub evidence: Evidence,
    pub basis: CoverageBasis,
    pub involved_file: String,
    pub input: String,
    pub input_kind: InputKind,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum CoverageBasis {
    InvolvedFile,
    InvolvedDirectory,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum InputKind {
    File,
    Claim,
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub struct NoteUnit {
    pub path: String,
    pub title: String,
    pub date: Option<String>,
    pub number: Option<u64>,
    pub made_decision_ids: Vec<u64>,
    pub next_session: Option<String>,
    #[serde(flatten)]
    pub found: Match,
    pub source_hash: String,
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub struct WatchOut {
    #[serde(flatten)]
    pub items: WatchItems,
    /// The highest decision when the lane was opened.
    pub snapshot: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(tag = "category", content = "items", rename_all = "kebab-case")]
pub enum WatchItems {
    OtherLanes(Vec<OtherLane>),
    NewerDecisions(Vec<NewerDecision>),
    StaleBindings(Vec<StaleBinding>),
}

impl WatchItems {
    pub fn place_to_look(&self) -> &'static str {
        match self {
            Self::NewerDecisions(_) => vibecompass_format::decision::index::PATH,
            _ => crate::lane::INDEX,
        }
    }

    fn category(&self) -> &'static str {
        match self {
            Self::OtherLanes(_) => "other-lanes",
            Self::NewerDecisions(_) => "newer-decisions",
            Self::StaleBindings(_) => "stale-bindings",
        }
    }
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub struct OtherLane {
    pub lane_id: String,
    pub working_on: Option<String>,
    pub claims: Vec<String>,
    pub overlapping_claims: Vec<String>,
    pub unreadable: bool,
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub struct NewerDecision {
    pub decision_id: u64,
    pub title: String,
    pub path: String,
}

/// A worktree that is gone.
#[derive(Clone, Serialize, Deserialize, TS)]
pub struct StaleBinding {
    pub repo: String,
    pub path: String,
}
