//! Warnings about two lanes that may get in each other's way. They never block.

use std::collections::HashSet;

use vibecompass_format::text;

use super::Lane;
use crate::project::places::Repos;

pub fn warnings(lane: &Lane, other: &Lane, repos: &Repos) -> Vec<String> {
    let shared = |pick: fn(&Lane) -> &Vec<String>| -> Vec<&str> {
        let theirs: HashSet<String> = pick(other).iter().map(|name| identity(name)).collect();
        pick(lane)
            .iter()
            .filter(|name| theirs.contains(&identity(name)))
            .map(String::as_str)
            .collect()
    };
    let list = |what: &str, items: &[&str]| {
        (!items.is_empty()).then(|| format!("{what} {}", items.join(", ")))
    };
    let (ours, theirs) = (repos.claims(lane), repos.claims(other));
    let clashes: Vec<String> = ours
        .iter()
        .flat_map(|ours| theirs.iter().filter_map(move |theirs| ours.overlap(theirs)))
        .map(|place| format!("claimed path {place}"))
        .collect();
    let (features, repos) = (shared(|lane| &lane.features), shared(|lane| &lane.repos));

    let has_worktree = lane.has_worktree() || other.has_worktree();
    let features_differ =
        features.is_empty() && !lane.features.is_empty() && !other.features.is_empty();
    let both_claim = |repo: &&str| {
        [&ours, &theirs].iter().all(|claims| claims.iter().any(|claim| claim.repo == *repo))
    };
    let ownership = if has_worktree && ours.is_empty() && theirs.is_empty() {
        Some("neither claims any path, so their merges may collide; use --claim")
    } else {
        (clashes.is_empty() && !features_differ && !repos.iter().all(both_claim))
            .then_some("who owns what is ambiguous; use --feature or --claim")
    };

    let in_repos = |trouble: &str| Some(format!("{}: {trouble}", list("repo", &repos)?));
    let overlaps = list("feature", &features).into_iter().chain(clashes).chain(
        [
            list("architecture doc", &shared(|lane| &lane.architecture_docs)),
            list("decision file", &shared(|lane| &lane.decision_domain_files)),
            shared_checkout(lane, other),
            ownership.and_then(in_repos),
        ]
        .into_iter()
        .flatten(),
    );
    overlaps.map(|overlap| sentence(lane, other, &overlap)).collect()
}

/// The one overlap worth repeating on each resume.
pub fn checkout_warning(lane: &Lane, other: &Lane) -> Option<String> {
    Some(sentence(lane, other, &shared_checkout(lane, other)?))
}

fn shared_checkout(lane: &Lane, other: &Lane) -> Option<String> {
    let repos: Vec<&str> =
        lane.repos.iter().filter(|repo| other.repos.contains(repo)).map(String::as_str).collect();
    let is_one_checkout = lane.worktrees.is_empty()
        && other.worktrees.is_empty()
        && lane.checkouts == other.checkouts;
    (!repos.is_empty() && is_one_checkout).then(|| {
        format!(
            "repo {}: they share one checkout, so each sees the other's unfinished edits",
            repos.join(", ")
        )
    })
}

fn sentence(lane: &Lane, other: &Lane, overlap: &str) -> String {
    format!("lane \"{}\" overlaps \"{}\" on {overlap}", lane.id, other.id)
}

/// A feature, doc or decision file, whatever its case and however much of its path was typed.
pub fn identity(name: &str) -> String {
    let inner = ["architecture/", "decisions/"].iter().find_map(|top| name.rsplit_once(top));
    let name = inner.map_or(name, |(_, inner)| inner);
    text::strip_suffix_any_case(name, ".md").unwrap_or(name).to_lowercase()
}

/// A warning for each claim that can overlap nothing.
pub fn stray_claims(lane: &Lane, repos: &Repos) -> impl Iterator<Item = String> {
    let is_stray = |written: &&String| {
        repos.place(&lane.repos, written).iter().all(|place| repos.location(place).is_none())
    };
    lane.claims.iter().filter(is_stray).map(|written| {
        format!("claim {written} is in no repo of project.yaml; write it as REPO:PATH")
    })
}
