//! Reads a plan's JSON. What is required must be right; what is optional and mistyped is dropped.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use serde_json::value::RawValue;

use super::{AreaName, CoveragePlan, PlanArea, PlanItem, Taxonomy};
use crate::review::blocks::Block;
use crate::review::doc::is_under_architecture;
use crate::review::problem::{ProblemCode, Problems};
use crate::{js, text};

const STATUSES: &[&str] = &["accepted", "deferred", "missing"];
const COVERAGES: &[&str] = &["comprehensive", "partial", "initial", "missing"];
const RUN_SCOPES: &[&str] = &["baseline", "deepening"];
const ACTIONS: &[&str] = &["reuse", "update", "split", "merge", "defer", "replace", "new"];
const CONFIDENCES: &[&str] = &["high", "medium", "low"];
const AREAS: &str = "areas";
const INVENTORY: &str = "completeness_inventory";

pub fn read(block: &Block, problems: &mut Problems) -> Option<CoveragePlan> {
    let root = parse(block, problems)?;
    for key in [AREAS, INVENTORY] {
        if !root[key].is_array() && (key == AREAS || !root[key].is_null()) {
            let message = format!("the plan's \"{key}\" must be an array");
            problems.error(ProblemCode::InvalidPlan, block.body_line, &message);
        }
    }
    let list = |key, code| List { block, members: &root[key], key, code };
    let taxonomy = Taxonomy {
        primary_axis: string(&root["taxonomy"]["primary_axis"]),
        rationale: string(&root["taxonomy"]["rationale"]),
    };
    let plan = CoveragePlan {
        summary: string(&root["summary"]),
        topology: string(&root["topology"]),
        taxonomy: Some(taxonomy)
            .filter(|both| both.primary_axis.is_some() || both.rationale.is_some()),
        areas: list(AREAS, ProblemCode::InvalidArea).read(problems, area),
        completeness_inventory: root
            .get(INVENTORY)
            .map(|_| list(INVENTORY, ProblemCode::InvalidInventoryItem).read(problems, item)),
    };
    check_links(&plan, problems);
    Some(plan)
}

fn parse(block: &Block, problems: &mut Problems) -> Option<Value> {
    let (line, cause) = match serde_json::from_str(&text::with_lf(js::trim_end(block.body))) {
        Ok(root @ Value::Object(_)) => return Some(root),
        Ok(_) => (1, "the plan must be a JSON object".to_owned()),
        Err(error) => {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            (error.line().max(1) as u32, format!("the plan is not valid JSON: {cause}"))
        }
    };
    problems.error(ProblemCode::InvalidPlan, block.body_line + line - 1, &cause);
    None
}

fn area(member: &mut Member) -> PlanArea {
    PlanArea {
        id: member.id.clone(),
        name: AreaName {
            domain: member.text("domain"),
            feature: member.text("feature"),
            component: member.text("component"),
        },
        status: member.required_choice("status", STATUSES),
        coverage: member.required_choice("coverage", COVERAGES),
        title: member.text("title"),
        purpose: member.text("purpose"),
        parent: member.text("parent"),
        run_scope: member.choice("run_scope", RUN_SCOPES),
        proposed_path: member.text("proposed_path").map(|path| member.path("proposed_path", &path)),
        linked_inventory_ids: member.texts("linked_inventory_ids"),
        evidence: member.texts("evidence").unwrap_or_default(),
        blindspots: member.texts("blindspots").unwrap_or_default(),
        reason: member.text("reason"),
        anchor_action: member.choice("anchor_action", ACTIONS),
        anchor_reason: member.text("anchor_reason"),
        anchor_paths: member
            .texts("anchor_paths")
            .map(|paths| paths.iter().map(|path| member.path("anchor_paths", path)).collect()),
        line: member.line,
    }
}

fn item(member: &mut Member) -> PlanItem {
    PlanItem {
        id: member.id.clone(),
        repo_id: member.text("repo_id"),
        kind: member.text("kind"),
        label: member.text("label"),
        confidence: member.text("confidence").filter(|given| CONFIDENCES.contains(&given.as_str())),
        status: member.required_choice("status", STATUSES),
        coverage_area_ids: member.texts("coverage_area_ids"),
        evidence: member.texts("evidence").unwrap_or_default(),
        blindspots: member.texts("blindspots").unwrap_or_default(),
        line: member.line,
    }
}

fn check_links(plan: &CoveragePlan, problems: &mut Problems) {
    let area_ids: HashSet<&String> = plan.areas.iter().map(|area| &area.id).collect();
    let item_ids: HashSet<&String> = plan.items().iter().map(|item| &item.id).collect();
    for item in plan.items() {
        for id in item.coverage_area_ids.iter().flatten().filter(|id| !area_ids.contains(id)) {
            let message = format!("coverage_area_ids has \"{id}\", which is not in {AREAS}");
            problems.error(ProblemCode::UnknownAreaId, item.line, &message);
        }
    }
    for area in &plan.areas {
        for id in area.linked_inventory_ids.iter().flatten().filter(|id| !item_ids.contains(id)) {
            let message = format!("linked_inventory_ids has \"{id}\", which is not in {INVENTORY}");
            problems.error(ProblemCode::UnknownInventoryId, area.line, &message);
        }
    }
}

/// An array of objects that each have an id.
struct List<'a> {
    block: &'a Block<'a>,
    members: &'a Value,
    key: &'static str,
    code: ProblemCode,
}

impl List<'_> {
    fn read<T>(&self, problems: &mut Problems, read: fn(&mut Member) -> T) -> Vec<T> {
        let mut ids = HashSet::new();
        let mut all = Vec::new();
        let members = self.members.as_array().into_iter().flatten().zip(self.sources());
        for (index, (value, (line, source))) in members.enumerate() {
            let id = string(&value["id"]).unwrap_or_default();
            let fault = match () {
                () if !value.is_object() => Some("it must be an object".to_owned()),
                () if id.is_empty() => Some("it has no id".to_owned()),
                () => (!ids.insert(id.clone())).then(|| "its id is used twice".to_owned()),
            };
            let mut member = Member {
                value,
                id,
                line,
                faults: Vec::from_iter(fault.map(|fault| ("id", fault))),
            };
            all.extend(value.is_object().then(|| read(&mut member)));
            let name = if member.id.is_empty() { index.to_string() } else { quoted(&member.id) };
            for (key, fault) in member.faults {
                let above = source.find(&format!("\"{key}\"")).map_or("", |at| &source[..=at]);
                let line = line + text::lines(above).skip(1).count() as u32;
                problems.error(self.code, line, &format!("{}[{name}]: {fault}", self.key));
            }
        }
        all
    }

    /// Each member as it is written, with its first line.
    fn sources(&self) -> Vec<(u32, &str)> {
        let body = js::trim_end(self.block.body);
        let root: HashMap<String, &RawValue> = serde_json::from_str(body).unwrap_or_default();
        let members: Option<Vec<&RawValue>> =
            root.get(self.key).and_then(|list| serde_json::from_str(list.get()).ok());
        let starts: Vec<usize> = text::lines_at(body).map(|(start, _)| start).collect();
        let line = |member: &RawValue| {
            let offset = text::offset_in(body, member.get());
            self.block.body_line + starts.partition_point(|start| *start <= offset) as u32 - 1
        };
        members.into_iter().flatten().map(|member| (line(member), member.get())).collect()
    }
}

struct Member<'a> {
    value: &'a Value,
    id: String,
    line: u32,
    /// Each with the key to blame.
    faults: Vec<(&'static str, String)>,
}

impl Member<'_> {
    fn text(&self, key: &str) -> Option<String> {
        string(&self.value[key])
    }

    /// `None` rather than empty.
    fn texts(&self, key: &str) -> Option<Vec<String>> {
        let texts: Vec<String> = self.value[key].as_array()?.iter().filter_map(string).collect();
        (!texts.is_empty()).then_some(texts)
    }

    fn choice(&mut self, key: &'static str, choices: &[&str]) -> Option<String> {
        self.text(key).map(|_| self.required_choice(key, choices))
    }

    fn required_choice(&mut self, key: &'static str, choices: &[&str]) -> String {
        let given = self.text(key).unwrap_or_default();
        if !choices.contains(&given.as_str()) {
            let found = if given.is_empty() { "missing".to_owned() } else { quoted(&given) };
            self.faults.push((key, format!("{key} is {found}; use one of {}", choices.join(", "))));
        }
        given
    }

    fn path(&mut self, key: &'static str, given: &str) -> String {
        let path = given.replace('\\', "/");
        if !is_under_architecture(&path) {
            self.faults.push((
                key,
                format!("{key} has {}, not a .md file in architecture/", quoted(given)),
            ));
        }
        path
    }
}

fn string(value: &Value) -> Option<String> {
    value.as_str().and_then(js::non_blank).map(str::to_owned)
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text::cut(text, 200))
}
