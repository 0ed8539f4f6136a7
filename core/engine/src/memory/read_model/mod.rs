//! The whole memory as one value: features, decisions, notes, and which doc covers which file.

mod features;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;
use vibecompass_format::architecture::involved_files::RepoNames;
use vibecompass_format::decision::{self, Log};
use vibecompass_format::diagnostic::Finding;
use vibecompass_format::document::{Extracted, Kind};
use vibecompass_format::lineage::Lineage;
use vibecompass_format::memory::{self, Memory};
use vibecompass_format::note::NoteFacts;
use vibecompass_format::project::{ProjectFacts, Repo};
use vibecompass_format::text;

use self::features::{Domain, Feature, FileOwner};
use super::file_lookup::FileLookup;
use super::manifest::StoredManifest;
use super::{Scan, Scope};
use crate::{Host, Project, Result};

#[derive(Serialize, TS)]
#[ts(rename = "RawReadModel")]
pub struct ReadModel {
    /// When the stored manifest was made if it is current, else when this was.
    freshness: String,
    repo_aliases: Vec<(String, String)>,
    manifest_state: ManifestState,
    project: ProjectSummary,
    warning_summary: WarningSummary,
    domains: Vec<Domain>,
    features: Vec<Feature>,
    /// Newest first.
    decisions: Vec<Decision>,
    /// Newest first.
    sessions: Vec<SessionNote>,
    file_owners: Vec<(String, Vec<FileOwner>)>,
    decision_lineage: Lineage,
    /// For `getFileContext`.
    file_lookup: FileLookup,
    /// The errors for which files or decisions were left out.
    skipped: Vec<Finding>,
}

#[derive(Serialize, TS)]
struct ManifestState {
    exists: bool,
    current: bool,
    manifest_hash: String,
}

#[derive(Serialize, TS)]
struct ProjectSummary {
    name: Option<String>,
    slug: Option<String>,
    description: Option<String>,
    mode: Option<String>,
    format_version: Option<i64>,
    root_dir: String,
    repos: Vec<Repo>,
    document_count: usize,
    warning_count: usize,
    local_root_revision: String,
    manifest_hash: String,
    last_manifest_generated_at: Option<String>,
    freshness: String,
}

#[derive(Serialize, TS)]
struct WarningSummary {
    total: usize,
    by_code: Vec<WarningCount>,
}

#[derive(Serialize, TS)]
struct WarningCount {
    code: String,
    count: usize,
}

#[derive(Serialize, TS)]
struct Decision {
    decision_id: u64,
    title: String,
    timestamp: Option<String>,
    decision: Option<String>,
    rationale: Option<String>,
    path: String,
    domain_file: String,
}

#[derive(Serialize, TS)]
struct SessionNote {
    #[serde(flatten)]
    facts: NoteFacts,
    path: String,
}

pub async fn load_project_read_model(host: &Host, root_dir: String) -> Result<ReadModel> {
    let project = Project::named(host, &root_dir).await?;
    let ProjectFacts { name, slug, description, mode, format_version, repos, .. } =
        project.config()?.facts.clone();
    let memory = Scan::new(host, &project, Scope::TEXTS).read().await?;
    let stored = StoredManifest::load(host, &project).await?.ok().flatten().unwrap_or_default();

    let manifest_hash = memory.hash();
    let stored_hash = stored.canonical["manifest_hash"].as_str();
    let current = stored_hash == Some(&manifest_hash);
    let generated_at = stored_hash.and(stored.generated_at.as_str()).map(str::to_owned);
    let now = host.now().await?.utc();
    let freshness = generated_at.clone().filter(|_| current).unwrap_or(now);
    let features = features::group(&memory, &RepoNames::of(&repos));
    let file_owners = features::file_owners(&features);
    Ok(ReadModel {
        repo_aliases: RepoNames::aliases_of(&repos)
            .collect::<IndexMap<_, _>>()
            .into_iter()
            .collect(),
        file_lookup: FileLookup::new(
            project.root.folder(),
            project.repo_folders(&repos),
            file_owners.iter().map(|(key, _)| key),
        ),
        manifest_state: ManifestState {
            exists: stored_hash.is_some(),
            current,
            manifest_hash: manifest_hash.clone(),
        },
        project: ProjectSummary {
            name,
            slug,
            description,
            mode,
            format_version,
            root_dir,
            repos,
            document_count: memory.documents.len(),
            warning_count: memory.warnings.len(),
            local_root_revision: memory::revision(&manifest_hash),
            manifest_hash,
            last_manifest_generated_at: generated_at,
            freshness: freshness.clone(),
        },
        freshness,
        warning_summary: summarize(&memory.warnings),
        domains: features::domains(&features),
        file_owners,
        features,
        decisions: decisions(&memory),
        sessions: sessions(&memory),
        decision_lineage: Lineage::of(&memory),
        skipped: memory.errors,
    })
}

fn summarize(warnings: &[Finding]) -> WarningSummary {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for warning in warnings {
        *counts.entry(warning.diagnostic.code.to_string()).or_default() += 1;
    }
    WarningSummary {
        total: warnings.len(),
        by_code: counts.into_iter().map(|(code, count)| WarningCount { code, count }).collect(),
    }
}

/// Of two entries with one number, the first stands.
fn decisions(memory: &Memory) -> Vec<Decision> {
    let mut seen = HashSet::new();
    let mut decisions = Vec::new();
    for file in memory.of_kind(Kind::Decision) {
        let owned = |value: Option<&str>| value.map(|value| text::with_lf(value).into_owned());
        for entry in Log::parse(&file.content).entries {
            if seen.insert(entry.id) && entry.is_sound() {
                decisions.push(Decision {
                    decision_id: entry.id,
                    title: entry.title.to_owned(),
                    timestamp: owned(entry.timestamp),
                    decision: owned(entry.decision),
                    rationale: owned(entry.rationale),
                    path: file.path.clone(),
                    domain_file: decision::domain_of(&file.path)
                        .rsplit('/')
                        .next()
                        .unwrap_or_default()
                        .to_owned(),
                });
            }
        }
    }
    decisions.sort_by_key(|decision| Reverse(decision.decision_id));
    decisions
}

fn sessions(memory: &Memory) -> Vec<SessionNote> {
    let notes = memory.documents.iter().filter_map(|document| match &document.extracted {
        Some(Extracted::Session(facts)) => {
            Some(SessionNote { facts: facts.clone(), path: document.path.clone() })
        }
        _ => None,
    });
    let mut notes: Vec<SessionNote> = notes.collect();
    notes.sort_by(|a, b| b.facts.order().cmp(&a.facts.order()));
    notes
}
