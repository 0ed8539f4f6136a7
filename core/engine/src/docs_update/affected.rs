//! The architecture docs that cover a changed file, a claim or a feature.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::architecture::{Doc, SOFT_SIZE_LIMIT_BYTES, involved_files};
use vibecompass_format::document::{Document, Extracted, Kind};
use vibecompass_format::markdown::{Markdown, inline};
use vibecompass_format::memory::Memory;

use super::changes::Changes;
use crate::lane::Lane;
use crate::project::places::{Place, PlaceSet, Repos};
use crate::slug::slug;

const MOST_REASONS: usize = 20;

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AffectedDoc {
    pub path: String,
    pub reasons: Vec<String>,
    pub quality_warnings: Vec<QualityWarning>,
    pub size: DocSize,
}

#[derive(Serialize, Deserialize, TS)]
pub struct QualityWarning {
    pub code: String,
    message: String,
    severity: String,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DocSize {
    pub byte_length: u64,
    pub soft_limit_bytes: u64,
    pub exceeds_soft_limit: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cause<'a> {
    Changed(&'a str),
    Claimed(&'a str),
}

pub fn docs(memory: &Memory, repos: &Repos, changes: &Changes, lane: &Lane) -> Vec<AffectedDoc> {
    let changed = changes.files.iter().flat_map(|file| {
        file.places.iter().map(|place| (place.clone(), Cause::Changed(&file.name)))
    });
    let claimed = lane.claims.iter().flat_map(|claim| {
        repos.place(&lane.repos, claim).into_iter().map(|place| (place, Cause::Claimed(claim)))
    });
    let touched: PlaceSet<Cause> = changed.chain(claimed).collect();
    let edited: HashSet<&str> =
        changes.files.iter().filter_map(|file| file.in_root.as_deref()).collect();

    let affected = memory.of_kind(Kind::Architecture).filter_map(|document| {
        let facts = match &document.extracted {
            Some(Extracted::Architecture(facts)) => Some(facts),
            _ => None,
        };
        let covered = match touched.is_empty() {
            true => Vec::new(),
            false => covered_by(document, facts.map_or(&[], |facts| &facts.repo_ids), repos),
        };
        let causes: BTreeSet<&Cause> =
            covered.iter().flat_map(|place| touched.overlapping(place)).collect();
        let by_path = causes.iter().take(MOST_REASONS).map(|cause| match cause {
            Cause::Changed(name) => {
                match changes.renames.iter().find(|rename| rename.from == *name) {
                    Some(rename) => format!("covers {name}, which was renamed to {}", rename.to),
                    None => format!("covers changed file {name}"),
                }
            }
            Cause::Claimed(claim) => format!("covers claimed path {claim}"),
        });
        let more = causes.len().saturating_sub(MOST_REASONS);
        let feature = facts.and_then(|facts| facts.feature.as_deref());
        let by_feature = lane
            .features
            .iter()
            .filter(|named| feature.is_some_and(|own| is_same_feature(own, named)));
        let reasons: Vec<String> =
            (edited.contains(document.path.as_str()).then(|| "was itself changed".to_owned()))
                .into_iter()
                .chain(by_path)
                .chain((more > 0).then(|| format!("covers {more} more")))
                .chain(by_feature.map(|feature| format!("describes lane feature {feature}")))
                .collect();
        (!reasons.is_empty()).then(|| AffectedDoc::new(document, reasons))
    });
    affected.collect()
}

fn is_same_feature(one: &str, other: &str) -> bool {
    let [one_slug, other_slug] = [one, other].map(|name| slug(name, usize::MAX));
    one == other || (one_slug == other_slug && !one_slug.is_empty())
}

/// Its involved files, and each `repo:path` in its text. A doc with bad frontmatter still has both.
fn covered_by(document: &Document, doc_repos: &[String], repos: &Repos) -> Vec<Place> {
    let body = Doc::split(&document.content)
        .map_or_else(|_| Markdown::parse(&document.content), |doc| doc.markdown());
    let involved = involved_files::list(&body, doc_repos, &repos.names);
    let listed = involved.iter().flat_map(|written| repos.place_anywhere(doc_repos, written));
    listed.chain(named_in(&body, repos)).collect()
}

/// The code spans of the form `repo:path`.
pub fn named_in(text: &Markdown, repos: &Repos) -> Vec<Place> {
    let lines = text.prose().filter(|line| line.text.contains(':'));
    let spans = lines.flat_map(|line| inline::spans(line.text.trim_start()));
    let places = spans.filter(|span| span.text.contains(':')).flat_map(|span| {
        let written = involved_files::without_position(&span.text);
        if repos.names.split(written).0.is_some() { repos.place(&[], written) } else { Vec::new() }
    });
    places.collect()
}

impl AffectedDoc {
    fn new(document: &Document, reasons: Vec<String>) -> Self {
        let soft_limit_bytes = SOFT_SIZE_LIMIT_BYTES as u64;
        let quality_warnings = document.warnings.iter().map(|warning| QualityWarning {
            code: warning.code.to_string(),
            message: warning.message.clone(),
            severity: "warning".into(),
        });
        Self {
            path: document.path.clone(),
            reasons,
            quality_warnings: quality_warnings.collect(),
            size: DocSize {
                byte_length: document.byte_length,
                soft_limit_bytes,
                exceeds_soft_limit: document.byte_length > soft_limit_bytes,
            },
        }
    }
}
