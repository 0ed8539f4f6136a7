//! The docs that a review proposes, checked by the scan's own rules and a few more.

use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;

use super::blocks::Block;
use super::problem::{ProblemCode, Problems};
use crate::architecture::{
    self, INVOLVED_FILES, OVERVIEW_PATH, RETRIEVAL_GUIDANCE, REVIEW_METADATA, SOFT_SIZE_LIMIT_BYTES,
};
use crate::diagnostic::Code;
use crate::document::{self, Kind};
use crate::text;

const SECTIONS: [(&str, ProblemCode); 3] = [
    (REVIEW_METADATA, ProblemCode::MissingReviewMetadata),
    (RETRIEVAL_GUIDANCE, ProblemCode::MissingRetrievalGuidance),
    (INVOLVED_FILES, ProblemCode::MissingInvolvedFiles),
];

#[derive(Serialize, TS)]
pub struct ProposedDoc {
    pub path: String,
    pub content: String,
    /// Where its content starts in the output.
    #[serde(skip)]
    pub line: u32,
}

pub(super) fn read<'b>(
    blocks: impl Iterator<Item = &'b Block<'b>>,
    problems: &mut Problems,
) -> Vec<ProposedDoc> {
    let mut first_lines = HashMap::new();
    let proposed = |block: &Block| {
        let (path, line) = (&block.value, block.opener_line);
        // Some file systems take two spellings for one file.
        let first = *first_lines.entry(text::folded(path)).or_insert(line);
        if first != line {
            let message = format!("the block at line {first} has this path already");
            problems.error(ProblemCode::DuplicateDocPath, line, &message).about(path);
        }
        if let Some(fault) = path_fault(path) {
            problems.error(ProblemCode::InvalidDocPath, line, fault).about(path);
        }
        check_content(block, problems);
        ProposedDoc { path: path.clone(), content: block.body.to_owned(), line: block.body_line }
    };
    blocks.map(proposed).collect()
}

/// Whether a plan may name this path.
pub(super) fn is_under_architecture(path: &str) -> bool {
    path.starts_with("architecture/")
        && path.ends_with(".md")
        && path.split('/').all(|name| name != "..")
}

fn path_fault(path: &str) -> Option<&'static str> {
    Some(match () {
        () if !is_under_architecture(path) => {
            "the path must start with architecture/, end in .md and hold no .."
        }
        () if path.split('/').count() < 3 => "the path needs a folder under architecture/",
        () if !path.split('/').all(document::is_portable_name) => {
            "a name in the path is empty, hidden, too long, or not allowed on every system"
        }
        () if path.contains(".md/") => "a folder's name may not end in .md",
        () if Kind::of(path).is_none() => "a README is a guide, and is not read as a doc",
        () => return None,
    })
}

fn check_content(block: &Block, problems: &mut Problems) {
    let (path, content) = (&block.value, block.body);
    let mut findings = Vec::new();
    let facts = architecture::analyze(path, content, &mut findings);
    for finding in findings.iter().chain(facts.as_ref().err()) {
        let line = finding.line.map_or(block.opener_line, |line| block.body_line + line - 1);
        let code = match finding.code {
            Code::ArchitectureMissingField => ProblemCode::MissingFrontmatterField,
            Code::ConflictMarker => ProblemCode::ConflictMarker,
            Code::ArchitectureMissingEvidenceMetadata => ProblemCode::MissingEvidenceMetadata,
            Code::ArchitectureGenericEvidenceMetadata => ProblemCode::GenericEvidenceMetadata,
            Code::ArchitectureMissingBlindspotsMetadata => ProblemCode::MissingBlindspotsMetadata,
            Code::ArchitectureUnknownContentMode => ProblemCode::UnknownContentMode,
            Code::ArchitectureChangelogSmell => ProblemCode::ChangelogShapedArchitectureDoc,
            _ if finding.is_error() => ProblemCode::InvalidFrontmatter,
            _ => continue,
        };
        let report = if finding.is_error() { Problems::error } else { Problems::warn };
        report(problems, code, line, finding.cause()).about(path);
    }

    let Ok((facts, body)) = facts else { return };
    let mut warn =
        |code, message: &str| problems.warn(code, block.opener_line, message).about(path);
    if content.len() > SOFT_SIZE_LIMIT_BYTES {
        let message = format!("{} bytes is over {SOFT_SIZE_LIMIT_BYTES}; split it", content.len());
        warn(ProblemCode::OversizedArchitectureDoc, &message);
    }
    for (title, code) in SECTIONS.into_iter().filter(|(title, _)| body.section(title).is_none()) {
        warn(code, &format!("no \"## {title}\" section"));
    }
    if facts.repo_ids.is_empty() && path != OVERVIEW_PATH {
        warn(ProblemCode::MissingRepoScope, "no repo or repos in the frontmatter");
    }
}
