//! The header of a lane's `brief.md`: what the brief was built from, and whether that still holds.

use indexmap::IndexMap;
use serde_json::{Value, json};
use vibecompass_format::decision::{self, label};
use vibecompass_format::hash;
use vibecompass_format::markdown::escape;
use vibecompass_format::yaml::{self, Quoting};

use super::CONTRACT_VERSION;
use super::lane::{digest, short};
use super::result::{Brief, Source};
use super::unit::Body;
use crate::FsPath;
use crate::search::Library;

const FORMAT: u32 = 1;
const MOST_INPUTS: usize = 24;

/// The keys that must not change, each with what a change means.
const BOUND: [(&str, &str); 11] = [
    ("brief_format", "it is in another format"),
    ("contract_version", "it follows another contract version"),
    ("source_root", "it was built from another root"),
    ("source_lane", "it was built for another lane"),
    ("source_session", "it was built in another session"),
    ("destination_root", "it was written in another root"),
    ("destination_lane", "it was written in another lane"),
    ("exclude", "brief.exclude changed"),
    ("repo_aliases", "the repos pair differently"),
    ("corpus_digest", "the memory changed"),
    ("cited_in_comments", "the claimed files cite other decisions"),
];
const LANE_BOUND: [(&str, &str); 3] = [
    ("session", "the lane's task or scope changed"),
    ("handoff", "the handoff changed"),
    ("other_lanes", "the other open lanes changed"),
];

/// The keys from `source_root` to `repo_aliases`.
pub fn bindings(source: &Source, destination: &FsPath, lane_id: &str) -> Value {
    let session =
        source.lane_session.as_ref().map(|session| format!("{}-{}", session.date, session.number));
    let aliases: Vec<String> =
        source.repo_aliases.iter().map(|(ours, theirs)| format!("{ours} -> {theirs}")).collect();
    json!({
        "source_root": source.root_dir,
        "source_lane": source.lane_id,
        "source_session": session.or(source.lane_bindings.as_ref().map(|_| "unknown".into())),
        "destination_root": destination,
        "destination_lane": lane_id,
        "corpus_digest": source.corpus_digest.as_deref().unwrap_or("none"),
        "exclude": source.exclude,
        "lane_bindings": source.lane_bindings,
        "repo_aliases": aliases,
        "cited_in_comments": Some(&source.cited_in_comments).filter(|ids| !ids.is_empty()),
    })
}

/// The whole file. `parts` are maps of the keys after the two versions, in order.
pub fn with_body(
    lane_id: &str,
    other_root: Option<&FsPath>,
    parts: [Value; 3],
    body: &str,
) -> String {
    let parts = [versions()]
        .into_iter()
        .chain(parts)
        .filter_map(|part| if let Value::Object(map) = part { Some(map) } else { None });
    let keys = yaml::write(&yaml::without_nulls(parts.flatten().collect()), Quoting::AllBut(&[]));
    let quoted = |root: &FsPath| escape::one_line(&root.to_string()).replace('\'', "'\\''");
    let origin =
        other_root.map(|root| format!(" --source-root '{}'", quoted(root))).unwrap_or_default();
    let command = format!("vibecompass brief --session {lane_id}{origin}");
    format!(
        "---\n# Generated, and replaced without warning. Do not edit.\n# Check: {command} --check\n# Refresh: {command} --write\n{keys}---\n{body}"
    )
}

fn versions() -> Value {
    json!({ "brief_format": FORMAT, "contract_version": CONTRACT_VERSION })
}

/// `<short hash> <name>` for what the brief shows.
pub fn inputs(brief: &Brief) -> Vec<String> {
    let mut entries: IndexMap<&str, Vec<(u64, &str)>> = IndexMap::new();
    let mut inputs = Vec::new();
    for unit in &brief.units {
        match &unit.body {
            Body::Doc(doc) => inputs.push(format!("{} {}", short(&doc.source_hash), doc.path)),
            Body::Note(note) => inputs.push(format!("{} {}", short(&note.source_hash), note.path)),
            _ => unit.members().iter().for_each(|member| {
                entries
                    .entry(&member.path)
                    .or_default()
                    .push((member.decision_id, &member.section_hash))
            }),
        }
    }
    for (path, mut shown) in entries {
        shown.sort_unstable();
        shown.dedup();
        let ids: Vec<String> = shown.iter().map(|(id, _)| label(*id)).collect();
        inputs.push(format!("{} {path}#{}", short(&digest(json!(shown))), ids.join(",")));
    }
    if inputs.len() > MOST_INPUTS {
        let rest = inputs.drain(MOST_INPUTS - 1..).count();
        inputs.push(format!("+{rest} more, covered by corpus_digest"));
    }
    inputs
}

/// Why a header no longer describes the present, which `now` gives as [`bindings`].
pub fn stale_reasons(header: &Value, now: &Value, library: &Library) -> Vec<String> {
    if header["generation"] != "ok" {
        return vec!["the last attempt to build it failed".into()];
    }
    let versions = versions();
    let changed =
        BOUND.iter().filter(|(key, _)| header[key] != *versions.get(key).unwrap_or(&now[key]));
    let in_lanes = LANE_BOUND
        .iter()
        .filter(|(key, _)| header["lane_bindings"][key] != now["lane_bindings"][key]);
    let inputs = yaml::text_list(&header["inputs"]).into_iter().filter_map(|input| {
        let (hash, name) = input.split_once(' ').filter(|_| !input.starts_with('+'))?;
        (present_hash(library, name).as_deref() != Some(hash)).then(|| format!("{name} changed"))
    });
    changed.chain(in_lanes).map(|(_, reason)| (*reason).to_owned()).chain(inputs).collect()
}

fn present_hash(library: &Library, name: &str) -> Option<String> {
    let Some((path, ids)) = name.rsplit_once('#').filter(|_| name.starts_with("decisions/")) else {
        return library
            .items
            .iter()
            .find(|item| item.file.path == name)
            .map(|item| short(&item.file.content_hash));
    };
    let hashes = ids.split(',').map(|id| {
        let (_, entry) = library
            .decision(decision::split_id(id)?.0)
            .filter(|(item, _)| item.file.path == path)?;
        Some(json!([entry.id, hash::of_text(entry.text())]))
    });
    Some(short(&digest(hashes.collect::<Option<_>>()?)))
}
