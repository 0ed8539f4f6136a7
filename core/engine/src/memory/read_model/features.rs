//! Groups architecture docs into features and domains.

use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;
use vibecompass_format::architecture::involved_files::{self, RepoNames};
use vibecompass_format::architecture::{self, ArchitectureFacts, Doc};
use vibecompass_format::collation::{compare, sorted_set};
use vibecompass_format::diagnostic::Diagnostic;
use vibecompass_format::document::{Document, Extracted};
use vibecompass_format::memory::Memory;

use crate::input::given;
use crate::memory::keys::Keys;

#[derive(Serialize, TS)]
pub struct Domain {
    domain: String,
    domain_key: String,
    feature_count: usize,
    features: Vec<FeatureSummary>,
}

#[derive(Clone, Serialize, TS)]
struct FeatureSummary {
    feature_key: String,
    feature: String,
    feature_slug: String,
    overall_status: String,
    component_count: usize,
    repo_ids: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct Feature {
    feature_key: String,
    domain: String,
    domain_key: String,
    feature: String,
    feature_slug: String,
    overall_status: String,
    component_count: usize,
    component_status_counts: IndexMap<String, usize>,
    repo_ids: Vec<String>,
    involved_files: Vec<String>,
    components: Vec<Component>,
    /// Those of its first doc.
    warnings: Vec<Diagnostic>,
    warning_count: usize,
}

#[derive(Serialize, TS)]
struct Component {
    component_key: String,
    component: String,
    status: String,
    path: String,
    repo_ids: Vec<String>,
    description: Option<String>,
    details: Option<String>,
    next_steps: Option<String>,
    retrieval_guidance: Option<String>,
    retrieval_scope: Option<String>,
    involved_files: Vec<String>,
    warnings: Vec<Diagnostic>,
    warning_count: usize,
}

#[derive(Serialize, TS)]
pub struct FileOwner {
    feature_key: String,
    domain: String,
    feature: String,
    component: String,
    component_key: String,
    component_path: String,
    repo_ids: Vec<String>,
    matched_file: String,
}

/// A doc with no errors. Only the overview may leave out its names.
struct Usable<'a> {
    document: &'a Document,
    facts: &'a ArchitectureFacts,
    domain: &'a str,
    feature: &'a str,
    component: &'a str,
    status: &'a str,
}

impl<'a> Usable<'a> {
    fn new(document: &'a Document) -> Option<Self> {
        let Some(Extracted::Architecture(facts)) =
            document.extracted.as_ref().filter(|_| document.errors.is_empty())
        else {
            return None;
        };
        let name = |field: &'a Option<String>, default| {
            given(field).and(field.as_deref()).unwrap_or(default)
        };
        Some(Self {
            document,
            facts,
            domain: name(&facts.domain, "Project"),
            feature: name(&facts.feature, "Overview"),
            component: name(&facts.component, "Project Shape"),
            status: facts.status.as_deref()?,
        })
    }

    fn component(&self, keys: &Keys, repos: &RepoNames) -> Option<Component> {
        let body = Doc::split(&self.document.content).ok()?.markdown();
        Some(Component {
            component_key: keys.get(self.component).to_owned(),
            component: self.component.to_owned(),
            status: self.status.to_owned(),
            path: self.document.path.clone(),
            repo_ids: sorted_set(self.facts.repo_ids.clone()),
            description: body.section_text(architecture::DESCRIPTION),
            details: body.section_text(architecture::DETAILS),
            next_steps: body.section_text(architecture::NEXT_STEPS),
            retrieval_guidance: body.section_text(architecture::RETRIEVAL_GUIDANCE),
            retrieval_scope: architecture::retrieval_scope(&body),
            involved_files: involved_files::list(&body, &self.facts.repo_ids, repos),
            warnings: self.document.warnings.clone(),
            warning_count: self.document.warnings.len(),
        })
    }
}

/// Sorted by key.
pub fn group(memory: &Memory, repos: &RepoNames) -> Vec<Feature> {
    let docs: Vec<Usable> = memory.documents.iter().filter_map(Usable::new).collect();
    let mut features = Vec::new();
    for (domain_key, docs) in by_key(docs, |doc| doc.domain) {
        for (feature_slug, docs) in by_key(docs, |doc| doc.feature) {
            features.push(feature(&domain_key, feature_slug, &docs, repos));
        }
    }
    features.sort_by(|a, b| compare(&a.feature_key, &b.feature_key));
    features
}

fn by_key<'a>(
    docs: Vec<Usable<'a>>,
    name: fn(&Usable<'a>) -> &'a str,
) -> IndexMap<String, Vec<Usable<'a>>> {
    let keys = Keys::of(docs.iter().map(name));
    grouped(docs.into_iter().map(|doc| (keys.get(name(&doc)).to_owned(), doc)))
}

fn grouped<T>(pairs: impl Iterator<Item = (String, T)>) -> IndexMap<String, Vec<T>> {
    let mut groups: IndexMap<String, Vec<T>> = IndexMap::new();
    for (key, value) in pairs {
        groups.entry(key).or_default().push(value);
    }
    groups
}

fn feature(domain_key: &str, feature_slug: String, docs: &[Usable], repos: &RepoNames) -> Feature {
    let first = &docs[0];
    let keys = Keys::of(docs.iter().map(|doc| doc.component));
    let mut components: Vec<Component> =
        docs.iter().filter_map(|doc| doc.component(&keys, repos)).collect();
    components.sort_by(|a, b| compare(&a.component, &b.component));
    let mut counts: IndexMap<String, usize> = IndexMap::new();
    for doc in docs {
        *counts.entry(doc.status.to_owned()).or_default() += 1;
    }
    let pressing =
        ["Blocked", "In progress"].into_iter().find(|status| counts.contains_key(*status));
    Feature {
        feature_key: format!("{domain_key}--{feature_slug}"),
        domain: first.domain.to_owned(),
        domain_key: domain_key.to_owned(),
        feature: first.feature.to_owned(),
        feature_slug,
        overall_status: pressing.unwrap_or(first.status).to_owned(),
        component_count: components.len(),
        component_status_counts: counts,
        repo_ids: sorted_set(
            components.iter().flat_map(|component| component.repo_ids.clone()).collect(),
        ),
        involved_files: sorted_set(
            components.iter().flat_map(|component| component.involved_files.clone()).collect(),
        ),
        components,
        warnings: first.document.warnings.clone(),
        warning_count: first.document.warnings.len(),
    }
}

pub fn domains(features: &[Feature]) -> Vec<Domain> {
    let domain = |(domain_key, mut features): (String, Vec<&Feature>)| {
        let domain = features[0].domain.clone();
        features.sort_by(|a, b| compare(&a.feature, &b.feature));
        let summaries = features.iter().map(|feature| FeatureSummary {
            feature_key: feature.feature_key.clone(),
            feature: feature.feature.clone(),
            feature_slug: feature.feature_slug.clone(),
            overall_status: feature.overall_status.clone(),
            component_count: feature.component_count,
            repo_ids: feature.repo_ids.clone(),
        });
        Domain { domain, domain_key, feature_count: features.len(), features: summaries.collect() }
    };
    let mut domains: Vec<Domain> =
        grouped(features.iter().map(|feature| (feature.domain_key.clone(), feature)))
            .into_iter()
            .map(domain)
            .collect();
    domains.sort_by(|a, b| compare(&a.domain, &b.domain));
    domains
}

pub fn file_owners(features: &[Feature]) -> Vec<(String, Vec<FileOwner>)> {
    let components = features
        .iter()
        .flat_map(|feature| feature.components.iter().map(move |component| (feature, component)));
    let owners = components.flat_map(|(feature, component)| {
        component.involved_files.iter().map(|file| {
            let owner = FileOwner {
                feature_key: feature.feature_key.clone(),
                domain: feature.domain.clone(),
                feature: feature.feature.clone(),
                component: component.component.clone(),
                component_key: component.component_key.clone(),
                component_path: component.path.clone(),
                repo_ids: component.repo_ids.clone(),
                matched_file: file.clone(),
            };
            (file.clone(), owner)
        })
    });
    grouped(owners).into_iter().collect()
}
