//! The coverage plan: which areas a review documents, and how it accounts for the source.

mod advice;
mod reader;

use serde::Serialize;
use ts_rs::TS;

pub use self::advice::Reconciliation;
use super::Context;
use super::blocks::Block;
use super::problem::{ProblemCode, Problems};

#[derive(Serialize, TS)]
pub struct CoveragePlan {
    pub summary: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub topology: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub taxonomy: Option<Taxonomy>,
    /// Empty if the plan has null for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub completeness_inventory: Option<Vec<PlanItem>>,
    pub areas: Vec<PlanArea>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Taxonomy {
    pub primary_axis: Option<String>,
    pub rationale: Option<String>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct PlanItem {
    pub id: String,
    pub repo_id: Option<String>,
    pub kind: Option<String>,
    pub label: Option<String>,
    pub confidence: Option<String>,
    pub status: String,
    pub coverage_area_ids: Option<Vec<String>>,
    pub evidence: Vec<String>,
    pub blindspots: Vec<String>,
    #[serde(skip)]
    line: u32,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct PlanArea {
    pub id: String,
    #[serde(flatten)]
    pub name: AreaName,
    pub status: String,
    pub coverage: String,
    pub title: Option<String>,
    pub purpose: Option<String>,
    pub parent: Option<String>,
    pub run_scope: Option<String>,
    pub proposed_path: Option<String>,
    pub linked_inventory_ids: Option<Vec<String>>,
    pub evidence: Vec<String>,
    pub blindspots: Vec<String>,
    pub reason: Option<String>,
    pub anchor_action: Option<String>,
    pub anchor_reason: Option<String>,
    pub anchor_paths: Option<Vec<String>>,
    #[serde(skip)]
    line: u32,
}

#[derive(Serialize, TS)]
pub struct AreaName {
    pub domain: Option<String>,
    pub feature: Option<String>,
    pub component: Option<String>,
}

impl CoveragePlan {
    pub fn items(&self) -> &[PlanItem] {
        self.completeness_inventory.as_deref().unwrap_or_default()
    }
}

pub(super) fn read<'b>(
    mut blocks: impl Iterator<Item = &'b Block<'b>>,
    context: &Context,
    problems: &mut Problems,
) -> Option<CoveragePlan> {
    let block = blocks.next()?;
    for other in blocks {
        let message = format!("there is a plan at line {} already", block.opener_line);
        problems.error(ProblemCode::DuplicatePlan, other.opener_line, &message);
    }
    let plan = reader::read(block, problems)?;
    advice::give(&plan, block.opener_line, context, problems);
    Some(plan)
}
