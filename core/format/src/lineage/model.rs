//! The lineage of a whole root.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use ts_rs::TS;

use super::{Extraction, Problem, Relation, RelationKind, citations, entry};
use crate::decision::{Entry, Log, label};
use crate::diagnostic::Code;
use crate::document::{Document, Kind};
use crate::memory::Memory;
use crate::{collation, text};

pub const CONTRACT_VERSION: u32 = 1;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a str,
    pub kind: Kind,
    pub content: &'a str,
    /// Where it is known already.
    pub hash: Option<&'a str>,
}

#[derive(Clone, Serialize, TS)]
pub struct UnavailableSource {
    pub path: String,
    pub kind: Kind,
    pub error: String,
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Availability {
    Available,
    Unavailable,
}

#[derive(Serialize, TS)]
#[ts(rename = "LineageModel")]
pub struct Lineage {
    contract_version: u32,
    status: Availability,
    decision_count: Option<usize>,
    relation_counts: Option<BTreeMap<RelationKind, usize>>,
    pub relations: Option<Vec<Relation>>,
    pub unavailable_sources: Vec<UnavailableSource>,
    diagnostics: Vec<Problem>,
}

impl<'a> From<&'a Document> for Source<'a> {
    fn from(document: &'a Document) -> Self {
        let hash = Some(&*document.content_hash).filter(|hash| !hash.is_empty());
        Self { path: &document.path, kind: document.kind, content: &document.content, hash }
    }
}

impl Source<'_> {
    pub fn relations(&self) -> Extraction {
        match self.kind {
            Kind::Project => Extraction::default(),
            Kind::Architecture => citations::of_doc(self),
            Kind::Session => citations::of_note(self),
            Kind::Decision => entry::of_entries(self, &Log::parse(self.content).entries),
        }
    }
}

impl Lineage {
    /// Needs the text of every document. A decision file that was not read may hold any successor.
    pub fn of(memory: &Memory) -> Self {
        let unread = memory.of_kind(Kind::Decision).filter(|file| file.outline.is_partial);
        let failures = unread.map(|file| UnavailableSource {
            path: file.path.clone(),
            kind: file.kind,
            error: file
                .errors
                .iter()
                .map(|error| error.diagnostic.message.as_str())
                .take(1)
                .collect(),
        });
        let usable = memory
            .documents
            .iter()
            .filter(|file| file.kind == Kind::Decision || file.errors.is_empty());
        Self::build(usable.map(Source::from).collect(), failures.collect())
    }

    pub fn build(mut sources: Vec<Source>, failures: Vec<UnavailableSource>) -> Self {
        if !failures.is_empty() {
            return Self::unavailable(failures);
        }
        sources.sort_by(|a, b| collation::compare(a.path, b.path));
        let mut ids = HashSet::new();
        let extract = |source: &Source| match source.kind {
            Kind::Decision => {
                // What a second entry of one number declares must not be put down to the first.
                let mut entries = Log::parse(source.content).entries;
                entries.retain(|entry| ids.insert(entry.id));
                entry::of_entries(source, &entries)
            }
            _ => source.relations(),
        };
        let files: Vec<Extraction> = sources.iter().map(extract).collect();

        let mut counts = BTreeMap::from(RelationKind::ALL.map(|kind| (kind, 0)));
        let (mut relations, mut diagnostics) = (Vec::new(), Vec::new());
        for mut file in files {
            let mut reported = HashSet::new();
            for relation in &mut file.relations {
                let exists = ids.contains(&relation.target_decision_id);
                relation.target_exists = Some(exists);
                *counts.entry(relation.relation).or_default() += 1;
                if !exists && reported.insert(relation.target_decision_id) {
                    file.diagnostics.push(unresolved(relation));
                }
            }
            file.diagnostics.sort_by_cached_key(|problem| (problem.line, problem.code.to_string()));
            relations.append(&mut file.relations);
            diagnostics.append(&mut file.diagnostics);
        }
        Self {
            contract_version: CONTRACT_VERSION,
            status: Availability::Available,
            decision_count: Some(ids.len()),
            relation_counts: Some(counts),
            relations: Some(relations),
            unavailable_sources: Vec::new(),
            diagnostics,
        }
    }

    /// The relations of some docs and notes and of some entries, in the model's order.
    pub fn relations_among<'a>(
        files: impl Iterator<Item = Source<'a>>,
        entries: impl Iterator<Item = (Source<'a>, &'a Entry<'a>)>,
    ) -> Vec<Relation> {
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|(source, entry)| (source.path, entry.id));
        let logs = entries.chunk_by(|(a, _), (b, _)| a.path == b.path);
        let logs =
            logs.map(|same| entry::of_entries(&same[0].0, same.iter().map(|(_, entry)| *entry)));
        let files = files.map(|source| source.relations());
        let mut relations: Vec<Relation> =
            files.chain(logs).flat_map(|file| file.relations).collect();
        relations.sort_by(|a, b| collation::compare(&a.source_path, &b.source_path));
        relations
    }

    fn unavailable(mut failures: Vec<UnavailableSource>) -> Self {
        failures.sort_by(|a, b| collation::compare(&a.path, &b.path));
        let diagnostics = failures.iter_mut().map(|failure| {
            failure.error = text::cut(&text::collapsed(&failure.error), 200);
            Problem {
                code: Code::LineageExtractionFailed,
                path: failure.path.clone(),
                line: None,
                decision_id: None,
                message: failure.error.clone(),
            }
        });
        Self {
            contract_version: CONTRACT_VERSION,
            status: Availability::Unavailable,
            decision_count: None,
            relation_counts: None,
            relations: None,
            diagnostics: diagnostics.collect(),
            unavailable_sources: failures,
        }
    }
}

fn unresolved(relation: &Relation) -> Problem {
    Problem {
        code: Code::UnresolvedDecisionReference,
        path: relation.source_path.clone(),
        line: Some(relation.source_line),
        decision_id: Some(relation.target_decision_id),
        message: format!("{} is not in the decision log", label(relation.target_decision_id)),
    }
}
