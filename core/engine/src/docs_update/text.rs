//! The plan for people.

use vibecompass_format::decision::label;
use vibecompass_format::markdown::escape::one_line;

use super::Plan;
use super::affected::AffectedDoc;

/// Of a long list. The JSON has all.
const SHOWN: usize = 50;

pub fn render_plan(plan: &Plan) -> String {
    let mut lines = Vec::new();
    let mut section = |heading: &str, items: Vec<String>, otherwise: &str| {
        lines.push(format!("{heading}:"));
        lines.extend(items.is_empty().then(|| format!("- {otherwise}")));
        lines.extend(items.iter().map(|item| format!("- {item}")));
    };
    let delta = &plan.delta;
    let renames = delta.renamed_files.iter().map(|file| format!("{} -> {}", file.from, file.to));
    let facts = [
        Some(format!("Session: {}", plan.session.as_ref().map_or("none", |session| &session.id))),
        listed("Changed files", &delta.changed_files).or(Some("Changed files: none".into())),
        listed("Renamed", &Vec::from_iter(renames)),
        listed("Claimed paths", &delta.claimed_paths),
        listed("Generated files that changed", &plan.package_owned_changes),
    ];
    section("Docs update plan", facts.into_iter().flatten().collect(), "");
    section(
        "Affected architecture docs",
        plan.architecture.affected.iter().map(describe).collect(),
        "None",
    );
    let new_ids: Vec<String> =
        plan.decisions.new_decision_ids.iter().map(|id| label(*id)).collect();
    section(
        "Decision log",
        Vec::from_iter(listed("New since the lane was opened", &new_ids)),
        "Nothing new",
    );
    if let Some(staleness) = &plan.staleness {
        let unknown = staleness.not_evaluated.iter().map(|what| format!("Not evaluated: {what}"));
        let entries = staleness.entries.iter().cloned().chain(unknown);
        section("Pre-close staleness set", entries.map(|entry| one_line(&entry)).collect(), "None");
    }
    section("Recommended next actions", plan.recommendations.clone(), "None");
    lines.extend(plan.warnings.iter().map(|warning| format!("Warning: {warning}")));
    lines.join("\n") + "\n"
}

fn describe(doc: &AffectedDoc) -> String {
    let codes = doc.quality_warnings.iter().map(|warning| warning.code.clone());
    let codes = Vec::from_iter(indexmap::IndexSet::<String>::from_iter(codes));
    let size = &doc.size;
    let too_long = size.exceeds_soft_limit.then(|| {
        format!("has {} bytes, over the soft limit of {}", size.byte_length, size.soft_limit_bytes)
    });
    let details =
        doc.reasons.iter().cloned().chain(listed("quality warnings", &codes)).chain(too_long);
    one_line(&doc.path)
        + &String::from_iter(details.map(|detail| format!("\n  - {}", one_line(&detail))))
}

fn listed(what: &str, items: &[String]) -> Option<String> {
    let (shown, rest) = items.split_at(items.len().min(SHOWN));
    let more = if rest.is_empty() { String::new() } else { format!(", and {} more", rest.len()) };
    (!items.is_empty()).then(|| format!("{what}: {}{more}", one_line(&shown.join(", "))))
}
