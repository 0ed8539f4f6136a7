//! Each kind of unit as Markdown.

use std::collections::HashSet;

use vibecompass_format::decision::{cite, label};
use vibecompass_format::lineage;
use vibecompass_format::markdown::escape::{code, one_line};

use super::super::unit::{
    Body, DocUnit, LaneUnit, LineageUnit, Match, Member, NoteUnit, OtherLane, Unit, WatchItems,
};
use super::{bullets, first_of, line};

const LONGEST_TITLE: usize = 200;
const ITEMS_SHOWN: usize = 5;

pub fn unit_alone(alone: &Unit) -> String {
    unit(alone, &mut HashSet::new())
}

/// `shown` has the decisions whose text is already there.
pub fn unit(unit: &Unit, shown: &mut HashSet<u64>) -> String {
    let why = line(&unit.reasons.join("; "), 240);
    let (heading, mut facts) = match &unit.body {
        Body::Lane(lane) => {
            return format!("## Lane {}\n{}", code(&lane.lane_id), bullets("", lane_facts(lane)));
        }
        Body::WatchOut(watch_out) => return watch_items(&watch_out.items),
        Body::Lineage(lineage) => return decisions(lineage, &why, shown),
        Body::Doc(doc) => (code(&doc.path), doc_facts(doc)),
        Body::Note(note) => (code(&note.path), note_facts(note)),
    };
    facts.push(format!("Why: {why}"));
    format!("### {heading}\n{}", bullets("", facts))
}

fn labelled<const N: usize>(facts: [(&str, &Option<String>); N]) -> impl Iterator<Item = String> {
    facts
        .into_iter()
        .filter_map(|(name, value)| Some(format!("{name}: {}", one_line(value.as_ref()?))))
}

fn excerpt(found: &Match) -> Option<String> {
    Some(format!("Line {}: {}", found.excerpt_line?, one_line(found.excerpt.as_ref()?)))
}

fn lane_facts(lane: &LaneUnit) -> impl Iterator<Item = String> {
    let handoff = lane.handoff_exists.then(|| format!("Handoff: {}", code(&lane.handoff_path)));
    let next = if lane.handoff_next == lane.working_on { &None } else { &lane.handoff_next };
    labelled([("Working on", &lane.working_on), ("Next", next), ("Review", &lane.open_review)])
        .chain(handoff)
}

fn doc_facts(doc: &DocUnit) -> Vec<String> {
    let names: Vec<&str> = [&doc.domain, &doc.feature, &doc.component]
        .into_iter()
        .flatten()
        .map(String::as_str)
        .collect();
    let subject =
        format!("Subject: {} ({})", names.join(" / "), doc.status.as_deref().unwrap_or_default());
    let texts = labelled([
        ("Description", &doc.description),
        ("Guidance", &doc.retrieval_guidance),
        ("Scope", &doc.retrieval_scope),
    ]);
    [line(&subject, LONGEST_TITLE)].into_iter().chain(texts).chain(excerpt(&doc.found)).collect()
}

fn note_facts(note: &NoteUnit) -> Vec<String> {
    let made = first_of(note.made_decision_ids.iter().map(|id| label(*id)), 8);
    let made = (!made.is_empty()).then(|| made.join(", "));
    let title = Some(line(&note.title, LONGEST_TITLE));
    labelled([("Session", &title), ("Made", &made), ("Next", &note.next_session)])
        .chain(excerpt(&note.found))
        .collect()
}

fn decisions(lineage: &LineageUnit, why: &str, shown: &mut HashSet<u64>) -> String {
    let Some((root, successors)) = lineage.members.split_first() else { return String::new() };
    let heading = format!("### {}", cite(root.decision_id, &line(&root.title, LONGEST_TITLE)));
    let own = member_facts(root, shown)
        .into_iter()
        .chain(excerpt(&lineage.found))
        .chain([format!("Why: {why}")]);
    let mut blocks = vec![heading, bullets("", own)];
    blocks.extend(
        (!successors.is_empty()).then(|| "- Declared successors, newest first:".to_owned()),
    );
    for member in successors {
        let changes = member.successor_relations.iter().map(|declared| {
            lineage::describe(
                declared.relation,
                declared.target_decision_id,
                declared.extent,
                declared.scope.as_deref(),
            )
        });
        let name = cite(member.decision_id, &line(&member.title, LONGEST_TITLE));
        blocks.push(format!("  - {name} ({})", one_line(&changes.collect::<Vec<_>>().join("; "))));
        blocks.push(bullets("    ", member_facts(member, shown)));
    }
    blocks.join("\n")
}

fn member_facts(member: &Member, shown: &mut HashSet<u64>) -> Vec<String> {
    if !shown.insert(member.decision_id) {
        return vec!["Shown above.".into()];
    }
    let date = member.date.as_ref().map(|date| format!(", {}", one_line(date))).unwrap_or_default();
    let place = format!("Source: {}{date}", code(&format!("{}:{}", member.path, member.line)));
    [place]
        .into_iter()
        .chain(labelled([("Decision", &member.decision), ("Impact", &member.impact)]))
        .collect()
}

fn watch_items(items: &WatchItems) -> String {
    let (heading, items): (_, Vec<String>) = match items {
        WatchItems::OtherLanes(lanes) => {
            ("Other open lanes", lanes.iter().map(other_lane).collect())
        }
        WatchItems::NewerDecisions(newer) => (
            "Decisions added since the lane was opened",
            newer
                .iter()
                .map(|new| {
                    format!(
                        "{} ({})",
                        cite(new.decision_id, &line(&new.title, LONGEST_TITLE)),
                        code(&new.path)
                    )
                })
                .collect(),
        ),
        WatchItems::StaleBindings(stale) => (
            "Missing worktrees",
            stale
                .iter()
                .map(|gone| format!("{}: {}", code(&gone.repo), code(&gone.path)))
                .collect(),
        ),
    };
    format!("### {heading}\n{}", bullets("", first_of(items.into_iter(), ITEMS_SHOWN)))
}

fn other_lane(lane: &OtherLane) -> String {
    let summary = if lane.unreadable {
        "its session.yaml cannot be read"
    } else {
        lane.working_on.as_deref().unwrap_or("no summary")
    };
    let overlap = first_of(lane.overlapping_claims.iter().map(|claim| code(claim)), ITEMS_SHOWN);
    let overlap = if overlap.is_empty() {
        String::new()
    } else {
        format!(" — also claims {}", overlap.join(", "))
    };
    format!("{}: {}{overlap}", code(&lane.lane_id), line(summary, LONGEST_TITLE))
}
