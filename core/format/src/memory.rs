//! What takes more than one file to know: the order of documents, cross-checks and the root's hash.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use serde::{Deserialize, Serialize, Serializer};
use ts_rs::TS;

use crate::decision::{self, index::Indexed};
use crate::diagnostic::{Code, Diagnostic, Finding};
use crate::document::{Document, Extracted, Kind};
use crate::project::ProjectFacts;
use crate::{collation, hash, js, sort, text};

#[derive(Serialize, TS)]
pub struct Memory {
    /// Sorted by path.
    pub documents: Vec<Document>,
    pub errors: Vec<Finding>,
    #[serde(serialize_with = "with_path_last")]
    #[ts(as = "Vec<Finding>")]
    pub warnings: Vec<Finding>,
    #[serde(skip)]
    notices: Vec<Finding>,
}

fn with_path_last<S: Serializer>(warnings: &[Finding], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Warning<'a> {
        #[serde(flatten)]
        diagnostic: &'a Diagnostic,
        path: &'a str,
    }
    serializer.collect_seq(
        warnings.iter().map(|Finding { path, diagnostic }| Warning { diagnostic, path }),
    )
}

impl Memory {
    /// `notices` are about things that were seen and not read as documents.
    pub fn assemble(mut documents: Vec<Document>, notices: Vec<Finding>) -> Self {
        sort::by(&mut documents, |a, b| {
            collation::compare(&a.path, &b.path).then_with(|| a.path.cmp(&b.path))
        });
        check_repo_ids(&mut documents);

        let (project, others): (Vec<_>, Vec<_>) =
            documents.iter().partition(|document| document.kind == Kind::Project);
        let errors = project.into_iter().chain(others).flat_map(|document| document.errors.clone());
        let errors = errors.chain(duplicate_decisions(&documents)).collect();
        let warnings = documents
            .iter()
            .flat_map(|document| {
                document.warnings.iter().map(|warning| warning.clone().in_file(&document.path))
            })
            .chain(notices.clone())
            .collect();
        Self { documents, errors, warnings, notices }
    }

    /// Makes this the memory as it will be once the file is written.
    pub fn set_file(&mut self, path: &str, content: &str) {
        self.change_files([(path, Some(content))]);
    }

    pub fn remove_file(&mut self, path: &str) {
        self.change_files([(path, None)]);
    }

    /// Each path once, with its new text or with none.
    pub fn change_files<'f>(
        &mut self,
        files: impl IntoIterator<Item = (&'f str, Option<&'f str>)>,
    ) {
        let files: HashMap<_, _> = files.into_iter().collect();
        self.documents.retain(|document| !files.contains_key(document.path.as_str()));
        self.documents.extend(files.into_iter().filter_map(|(path, content)| {
            let document = Document::analyze(path.to_owned(), Kind::of(path)?, &content?.into());
            Some(Document { content: content?.to_owned(), ..document })
        }));
        *self =
            Self::assemble(std::mem::take(&mut self.documents), std::mem::take(&mut self.notices));
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Document> {
        self.documents.iter().filter(move |document| document.kind == kind)
    }

    /// An existing file's own spelling, since some file systems ignore case and Unicode form.
    pub fn spelling_of<'p>(&'p self, path: &'p str) -> &'p str {
        let paths = || self.documents.iter().map(|file| file.path.as_str());
        let is_alike = |other: &&str| match path.is_ascii() {
            true => other.eq_ignore_ascii_case(path),
            false => text::folded(other) == text::folded(path),
        };
        paths().find(|other| *other == path).or_else(|| paths().find(is_alike)).unwrap_or(path)
    }

    pub fn project(&self) -> Option<&ProjectFacts> {
        project_facts(&self.documents)
    }

    pub fn decisions(&self) -> Vec<Indexed<'_>> {
        let headings = self
            .of_kind(Kind::Decision)
            .flat_map(|file| file.outline.headings.iter().map(move |heading| (file, heading)));
        headings
            .map(|(file, heading)| Indexed {
                id: heading.id,
                title: &heading.title,
                path: &file.path,
            })
            .collect()
    }

    pub fn highest_decision_id(&self) -> Option<u64> {
        self.of_kind(Kind::Decision).map(|file| file.outline.highest).max().filter(|id| *id > 0)
    }

    /// Steps over numbers in fenced headings, which other tools count as taken.
    pub fn next_decision_id(&self, highest_elsewhere: u64) -> u64 {
        let fenced: HashSet<u64> = self
            .of_kind(Kind::Decision)
            .flat_map(|file| file.outline.fenced.iter().copied())
            .collect();
        let mut next = self.highest_decision_id().unwrap_or_default().max(highest_elsewhere) + 1;
        while fenced.contains(&next) {
            next += 1;
        }
        next
    }

    pub fn duplicate_decisions(&self) -> impl Iterator<Item = &Finding> {
        self.errors.iter().filter(|error| error.diagnostic.code == Code::DuplicateDecisionId)
    }

    pub fn hash(&self) -> String {
        manifest_hash(self.documents.iter().map(|document| HashedFile {
            path: &document.path,
            kind: document.kind.as_str(),
            content_hash: &document.content_hash,
            byte_length: document.byte_length,
        }))
    }
}

#[derive(Deserialize, TS)]
pub struct MemoryFile {
    /// From the root, such as `decisions/api.md`.
    path: String,
    content: String,
}

#[derive(Serialize, TS)]
pub struct Findings {
    errors: Vec<Finding>,
    #[serde(serialize_with = "with_path_last")]
    #[ts(as = "Vec<Finding>")]
    warnings: Vec<Finding>,
}

/// What a scan would find in a root of these files. As there, one that is not canonical is skipped.
pub fn validate(files: &[MemoryFile]) -> Findings {
    let documents = files.iter().filter_map(|file| {
        let path = file.path.replace('\\', "/");
        let path = path.trim_start_matches("./").trim_start_matches(".compass/");
        Some(Document::check(path.to_owned(), Kind::of(path)?, &file.content.as_str().into()))
    });
    let Memory { errors, warnings, .. } = Memory::assemble(documents.collect(), Vec::new());
    Findings { errors, warnings }
}

pub struct HashedFile<'a> {
    pub path: &'a str,
    pub kind: &'a str,
    pub content_hash: &'a str,
    pub byte_length: u64,
}

/// The hash of the files, given in collation order, as compact JSON with sorted keys.
pub fn manifest_hash<'a>(files: impl Iterator<Item = HashedFile<'a>>) -> String {
    let mut json = String::from("[");
    for (index, HashedFile { path, kind, content_hash, byte_length }) in files.enumerate() {
        let comma = if index == 0 { "" } else { "," };
        let path = serde_json::to_string(path).unwrap_or_default();
        let _ = write!(
            json,
            r#"{comma}{{"byte_length":{byte_length},"content_hash":"{content_hash}","kind":"{kind}","path":{path}}}"#
        );
    }
    json.push(']');
    hash::of_text(&json)
}

pub fn revision(manifest_hash: &str) -> String {
    format!("loc_{}", &manifest_hash["sha256:".len()..][..24])
}

fn project_facts(documents: &[Document]) -> Option<&ProjectFacts> {
    documents.iter().find_map(|document| match &document.extracted {
        Some(Extracted::Project(facts)) => Some(&**facts),
        _ => None,
    })
}

/// With no usable list of repos, the fault is the project file's and is reported there alone.
fn check_repo_ids(documents: &mut [Document]) {
    let ids = project_facts(documents).map(|facts| facts.repo_ids.clone()).unwrap_or_default();
    if ids.is_empty() {
        return;
    }
    let listed = js::ellipsize(&ids.join(", "), 200);
    let known: HashSet<String> = ids.into_iter().collect();
    for document in documents {
        let Some(Extracted::Architecture(facts)) = &document.extracted else { continue };
        document.errors.retain(|error| error.diagnostic.code != Code::ArchitectureUnknownRepo);
        for id in facts.repo_ids.iter().filter(|id| !known.contains(*id)) {
            let message = format!("repo \"{id}\" is not in project.yaml, which has {listed}");
            let error = Diagnostic::error(Code::ArchitectureUnknownRepo, message).at(1);
            document.errors.push(error.in_file(&document.path));
        }
    }
}

fn duplicate_decisions(documents: &[Document]) -> Vec<Finding> {
    let mut first_use = HashMap::new();
    let mut duplicates = Vec::new();
    for file in documents {
        for heading in &file.outline.headings {
            let first = *first_use.entry(heading.id).or_insert((&file.path, heading.line));
            if first != (&file.path, heading.line) {
                let message = format!(
                    "{} is already used in {} at line {}",
                    decision::label(heading.id),
                    first.0,
                    first.1
                );
                let error = Diagnostic::error(Code::DuplicateDecisionId, message)
                    .at(heading.line)
                    .about(heading.id);
                duplicates.push(error.in_file(&file.path));
            }
        }
    }
    duplicates
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROJECT: &str =
        "format_version: 1\nname: X\nmode: local-only\nrepos:\n  - id: app\n    path: .\n";
    const DOC: &str = "---\ndomain: D\nfeature: F\ncomponent: C\nstatus: Complete\n---\n";

    fn memory(files: &[(&str, &str)]) -> Memory {
        let documents = files.iter().filter_map(|(path, content)| {
            Some(Document::analyze((*path).to_owned(), Kind::of(path)?, &(*content).into()))
        });
        Memory::assemble(documents.collect(), Vec::new())
    }

    #[test]
    fn revisions_match_the_formats_test_vectors() {
        assert_eq!(
            revision(&memory(&[("project.yaml", PROJECT)]).hash()),
            "loc_93d74c7628054a029d67c40b"
        );
        let docs = [
            "architecture/B.md",
            "architecture/a/b.md",
            "architecture/a-b.md",
            "architecture/README.md",
            "architecture/.x.md",
        ];
        let files: Vec<_> =
            docs.map(|path| (path, DOC)).into_iter().chain([("project.yaml", PROJECT)]).collect();
        assert_eq!(revision(&memory(&files).hash()), "loc_0c3e9569d461a98835403725");
        assert_eq!(memory(&files).warnings.len(), 24);
    }

    #[test]
    fn a_bad_project_file_is_not_blamed_on_the_docs() {
        let doc = DOC.replace("status", "repo: web\nstatus");
        let codes = |project| -> Vec<Code> {
            let memory = memory(&[("project.yaml", project), ("architecture/a.md", &doc)]);
            memory.errors.iter().map(|error| error.diagnostic.code).collect()
        };
        assert_eq!(codes(PROJECT), [Code::ArchitectureUnknownRepo]);
        assert_eq!(codes("\tx: 1"), [Code::ProjectParseFailed]);
    }

    #[test]
    fn numbering_sees_every_file_and_steps_over_examples() {
        let memory = memory(&[
            ("decisions/a.md", "\u{feff}### D-001 — A\n```\n### D-003 — x\n### D-900 — y\n```"),
            ("decisions/api/Rest.MD", "### D-002 - B\n### D-001 — C"),
        ]);
        assert_eq!(memory.next_decision_id(0), 4);
        let duplicates: Vec<String> =
            memory.duplicate_decisions().map(Finding::to_string).collect();
        assert_eq!(
            duplicates,
            ["decisions/api/Rest.MD: line 2: D-001 is already used in decisions/a.md at line 1"]
        );
    }
}
