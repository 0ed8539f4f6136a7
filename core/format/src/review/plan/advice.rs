//! What a valid plan leaves unexplained.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::Value;

use super::reader::quoted;
use super::{CoveragePlan, PlanArea, PlanItem};
use crate::review::Context;
use crate::review::problem::{ProblemCode, Problems};
use crate::sort;

/// How the plan's inventory compares with the scanned one.
#[derive(Serialize)]
pub struct Reconciliation<'a> {
    scanned_count: usize,
    declared_count: usize,
    accounted_count: usize,
    unaccounted_ids: Vec<&'a str>,
    unknown_declared_ids: Vec<&'a str>,
    source_unavailable_repo_ids: Vec<&'a str>,
}

impl<'a> Reconciliation<'a> {
    pub fn of(plan: &'a CoveragePlan, inventory: &'a Value) -> Self {
        let list = |key: &str| inventory[key].as_array().into_iter().flatten();
        let scanned: HashSet<&str> = list("items").filter_map(|item| item["id"].as_str()).collect();
        let declared: HashSet<&str> = plan.items().iter().map(|item| item.id.as_str()).collect();
        let unscanned = list("source_roots").filter(|root| root["status"] != "scanned");
        let sorted = |mut ids: Vec<&'a str>| {
            sort::by(&mut ids, Ord::cmp);
            ids
        };
        let unaccounted_ids = sorted(scanned.difference(&declared).copied().collect());
        Self {
            scanned_count: scanned.len(),
            declared_count: declared.len(),
            accounted_count: scanned.len() - unaccounted_ids.len(),
            unaccounted_ids,
            unknown_declared_ids: sorted(declared.difference(&scanned).copied().collect()),
            source_unavailable_repo_ids: sorted(
                unscanned.filter_map(|root| root["repo_id"].as_str()).collect(),
            ),
        }
    }

    /// Each with the id of the item or repo, and a message.
    pub fn gaps(&self) -> impl Iterator<Item = (ProblemCode, &'a str, String)> {
        let items = self.unaccounted_ids.iter().map(|id| {
            let message = format!("\"{id}\" is in the source, but not in completeness_inventory");
            (ProblemCode::ScannedUnaccounted, *id, message)
        });
        let repos = self.source_unavailable_repo_ids.iter().map(|id| {
            let message =
                format!("repo \"{id}\" was not scanned, so the plan may miss parts of it");
            (ProblemCode::SourceUnavailable, *id, message)
        });
        items.chain(repos)
    }
}

pub fn give(plan: &CoveragePlan, line: u32, context: &Context, problems: &mut Problems) {
    if plan.completeness_inventory.is_none() && (plan.topology.is_some() || plan.taxonomy.is_some())
    {
        let message = "the plan has no completeness_inventory to show what it leaves out";
        problems.warn(ProblemCode::MissingCompletenessInventory, line, message);
    }
    for item in plan.items() {
        if let Some((code, gap)) = item_gap(item) {
            problems.warn(code, item.line, &format!("item {} {gap}", quoted(&item.id)));
        }
    }
    for area in plan.areas.iter().filter(|_| context.has_anchors) {
        for (code, key) in anchor_gaps(area) {
            let message = format!("area {} has no {key} for the earlier docs", quoted(&area.id));
            problems.warn(code, area.line, &message);
        }
    }
    for (code, _, message) in Reconciliation::of(plan, &context.inventory).gaps() {
        problems.warn(code, line, &message);
    }
}

fn item_gap(item: &PlanItem) -> Option<(ProblemCode, &'static str)> {
    if item.status == "accepted" {
        let gap = "is accepted, but has no coverage_area_ids";
        item.coverage_area_ids.is_none().then_some((ProblemCode::AcceptedInventoryWithoutArea, gap))
    } else {
        let gap = "is left out, and has no blindspots to say why";
        item.blindspots.is_empty().then_some((ProblemCode::IncompleteInventoryBlindspot, gap))
    }
}

fn anchor_gaps(area: &PlanArea) -> impl Iterator<Item = (ProblemCode, &'static str)> {
    let action = area.anchor_action.as_deref();
    let lacks_reason =
        matches!(action, Some("split" | "merge" | "replace")) && area.anchor_reason.is_none();
    let lacks_paths = !matches!(action, None | Some("new")) && area.anchor_paths.is_none();
    [
        action.is_none().then_some((ProblemCode::MissingAnchorAction, "anchor_action")),
        lacks_reason.then_some((ProblemCode::MissingAnchorReason, "anchor_reason")),
        lacks_paths.then_some((ProblemCode::MissingAnchorPaths, "anchor_paths")),
    ]
    .into_iter()
    .flatten()
}
