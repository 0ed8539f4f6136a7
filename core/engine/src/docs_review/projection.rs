//! The two state files that say what an applied plan covers.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};
use vibecompass_format::review::ProblemCode;
use vibecompass_format::review::plan::{CoveragePlan, PlanArea, Reconciliation};
use vibecompass_format::yaml::without_nulls;

use crate::inventory::{self, tally};
use crate::store::{ChangeSet, json_file};
use crate::{PACKAGE_VERSION, Project};

pub const COVERAGE: &str = "state/docs-review-coverage.json";
pub const DOCUMENTATION_PLAN: &str = "state/docs-review-documentation-plan.json";
const PLAN_VERSION: &str = "docs-review-documentation-plan-v1";

pub struct Projection<'a> {
    pub plan: &'a CoveragePlan,
    /// Null if there is none.
    pub inventory: &'a Value,
    /// The output's path and hash.
    pub source: Value,
    pub now: String,
}

impl Projection<'_> {
    /// Gives what the marker says of each file.
    pub fn save(&self, project: &Project, changes: &mut ChangeSet) -> [Value; 2] {
        let documentation = self.documentation_plan();
        let coverage = self.coverage(&documentation["summary"]);
        let coverage_keys = ["area_count", "coverage_score", "statuses"];
        let plan_keys = ["item_count", "by_status", "by_run_scope"];
        [
            (COVERAGE, &coverage, &coverage, coverage_keys),
            (DOCUMENTATION_PLAN, &documentation, &documentation["summary"], plan_keys),
        ]
        .map(|(name, file, figures, keys)| {
            let path = project.path(name);
            changes.put(path.clone(), json_file(file));
            let figures = keys.map(|key| (key, figures[key].clone()));
            [("path", json!(path))].into_iter().chain(figures).collect()
        })
    }

    /// The versions name the formats, which other tools check, and not our wording.
    fn producer(&self) -> Value {
        without_nulls(json!({
            "package_version": PACKAGE_VERSION,
            "prompt_version": "VibeCompass Docs Review Prompt v8",
            "parser_version": "docs-review-parser-v2",
            "accepted_output_contract": "docs-review-accepted-output-v7",
            "coverage_projection_version": 1,
            "scanner_version": self.inventory["producer"]["scanner_version"],
        }))
    }

    fn coverage(&self, plan_summary: &Value) -> Value {
        let plan = self.plan;
        let items = plan.completeness_inventory.as_ref();
        let statuses = tally(plan.areas.iter().map(|area| &*area.status));
        let item_statuses = items.map(|items| tally(items.iter().map(|item| &*item.status)));
        let scanned = self.inventory.is_object().then(|| Reconciliation::of(plan, self.inventory));
        let mut summary = json!({ "path": DOCUMENTATION_PLAN, "projection_version": PLAN_VERSION });
        for (key, value) in plan_summary.as_object().into_iter().flatten() {
            summary[key] = value.clone();
        }
        let mut coverage = without_nulls(json!({
            "version": 1,
            "producer": self.producer(),
            "source": self.source,
            "projected_at": self.now,
            "topology": plan.topology,
            "taxonomy": plan.taxonomy,
            "area_count": plan.areas.len(),
            "completeness_inventory": items,
            "inventory_count": items.map(Vec::len),
            "inventory_statuses": item_statuses,
            "score_basis": if items.is_some() { "model_declared_inventory" } else { "area_statuses" },
            "statuses": statuses,
            "coverage_levels": tally(plan.areas.iter().map(|area| &*area.coverage)),
            "areas": plan.areas,
            "source_inventory_summary": self.inventory_summary(),
            "reconciliation_summary": scanned,
            "warnings": scanned.as_ref().map(|scanned| Value::from_iter(scanned.gaps().map(warning))),
            "documentation_plan_summary": summary,
        }));
        coverage["summary"] = json!(plan.summary);
        coverage["coverage_score"] = score(item_statuses.as_ref().unwrap_or(&statuses));
        coverage
    }

    fn documentation_plan(&self) -> Value {
        let areas = &self.plan.areas;
        let mut links: IndexMap<&String, IndexSet<&String>> = areas
            .iter()
            .map(|area| (&area.id, area.linked_inventory_ids.iter().flatten().collect()))
            .collect();
        for item in self.plan.items() {
            for area_id in item.coverage_area_ids.iter().flatten() {
                links.entry(area_id).or_default().insert(&item.id);
            }
        }
        let mut producer = self.producer();
        producer["documentation_plan_projection_version"] = PLAN_VERSION.into();
        producer["generated_at"] = self.now.as_str().into();
        without_nulls(json!({
            "version": 1,
            "producer": producer,
            "source": self.source,
            "summary": {
                "item_count": areas.len(),
                "by_status": tally(areas.iter().map(|area| &*area.status)),
                "by_run_scope": tally(areas.iter().map(run_scope)),
                "linked_inventory_item_count": links.values().flatten().collect::<IndexSet<_>>().len(),
                "unlinked_item_count": links.values().filter(|ids| ids.is_empty()).count(),
            },
            "source_inventory_summary": self.inventory_summary(),
            "items": Value::from_iter(areas.iter().map(|area| planned_doc(area, &links[&area.id]))),
        }))
    }

    fn inventory_summary(&self) -> Option<Value> {
        self.inventory.is_object().then(|| inventory::summarize(self.inventory))
    }
}

fn planned_doc(area: &PlanArea, links: &IndexSet<&String>) -> Value {
    let names = [&area.name.domain, &area.name.feature, &area.name.component];
    let name = Vec::from_iter(names.into_iter().flatten().cloned()).join(" / ");
    without_nulls(json!({
        "id": area.id,
        "title": area.title.as_ref().unwrap_or(if name.is_empty() { &area.id } else { &name }),
        "status": area.status,
        "run_scope": run_scope(area),
        "expected_coverage": area.coverage,
        "target_path": area.proposed_path,
        "purpose": area.purpose,
        "parent": area.parent,
        "linked_inventory_ids": (!links.is_empty()).then_some(links),
        "evidence": area.evidence,
        "blindspots": area.blindspots,
        "anchor_action": area.anchor_action,
        "anchor_paths": area.anchor_paths,
        "anchor_reason": area.anchor_reason,
    }))
}

fn run_scope(area: &PlanArea) -> &str {
    area.run_scope.as_deref().unwrap_or("baseline")
}

/// The share that is accepted, to four decimals.
fn score(statuses: &IndexMap<String, usize>) -> Value {
    let (accepted, total) =
        (*statuses.get("accepted").unwrap_or(&0), statuses.values().sum::<usize>());
    match total {
        0 => Value::Null,
        _ if accepted % total == 0 => (accepted / total).into(),
        _ => ((accepted as f64 / total as f64 * 1e4).round() / 1e4).into(),
    }
}

fn warning((code, id, message): (ProblemCode, &str, String)) -> Value {
    let key = if code == ProblemCode::ScannedUnaccounted { "inventory_id" } else { "repo_id" };
    json!({ "code": code, key: id, "message": message })
}
