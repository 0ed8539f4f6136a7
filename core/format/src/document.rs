//! One canonical file, and all that can be learned from it alone.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::architecture::{self, ArchitectureFacts};
use crate::decision::{self, DecisionFacts, Outline};
use crate::diagnostic::{Code, Diagnostic, Finding};
use crate::hash;
use crate::note::{self, NoteFacts};
use crate::project::{self, ProjectFacts, ProjectFile};
use crate::text::{self, Decoded};

#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, BorshSerialize, BorshDeserialize, TS,
)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "DocumentKind")]
pub enum Kind {
    Project,
    Architecture,
    Decision,
    Session,
}

#[derive(Clone, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "MemoryDocument")]
pub struct Document {
    pub path: String,
    pub kind: Kind,
    // Empty unless the scan was asked for the text.
    #[borsh(skip)]
    pub content: String,
    pub content_hash: String,
    pub byte_length: u64,
    pub extracted: Option<Extracted>,
    pub warnings: Vec<Diagnostic>,
    pub errors: Vec<Finding>,
    #[serde(skip)]
    pub outline: Outline,
    /// When the file was last written, for the caller to fill.
    #[serde(skip)]
    #[borsh(skip)]
    pub modified_ms: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize, TS)]
#[serde(untagged)]
pub enum Extracted {
    Project(Box<ProjectFacts>),
    Architecture(ArchitectureFacts),
    Decision(DecisionFacts),
    Session(NoteFacts),
}

impl Kind {
    pub const TREES: [Self; 3] = [Self::Architecture, Self::Decision, Self::Session];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Project => "project",
            Self::Architecture => "architecture",
            Self::Decision => "decision",
            Self::Session => "session",
        }
    }

    /// Where this kind lives in the root.
    pub fn location(self) -> &'static str {
        match self {
            Self::Project => project::PATH,
            Self::Architecture => "architecture",
            Self::Decision => "decisions",
            Self::Session => "sessions",
        }
    }

    /// The kind of a root-relative path, if the file is canonical.
    pub fn of(path: &str) -> Option<Self> {
        if path == project::PATH {
            return Some(Self::Project);
        }
        let (top, inner) = text::strip_suffix_any_case(path, ".md")?.split_once('/')?;
        let kind = Self::TREES.into_iter().find(|kind| kind.location() == top)?;
        let is_skipped = match (kind, inner.rsplit('/').next()?) {
            (_, "README")
            | (Self::Decision, "INDEX" | "EXAMPLE")
            | (Self::Session, "wip" | "handoff") => true,
            (Self::Session, _) => inner.starts_with("active/"),
            _ => false,
        };
        (!is_skipped && !path.contains("/.")).then_some(kind)
    }
}

/// Whether every system can hold a file of this name, in plain sight.
pub fn is_portable_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_device = matches!(stem.as_str(), "con" | "prn" | "aux" | "nul")
        || matches!(stem.as_bytes(), [b'c', b'o', b'm', last] | [b'l', b'p', b't', last] if last.is_ascii_digit());
    !stem.is_empty()
        && !is_device
        && name.len() <= 200
        && !name.ends_with(['.', ' '])
        && !name.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
}

impl Document {
    /// Leaves `content` empty, for the caller to fill if it wants the text.
    pub fn analyze(path: String, kind: Kind, file: &Decoded) -> Self {
        Self { content_hash: hash::of_text(&file.text), ..Self::check(path, kind, file) }
    }

    /// As [`Self::analyze`] without the hash, which on WebAssembly takes as long as all the rest.
    pub fn check(path: String, kind: Kind, file: &Decoded) -> Self {
        let source = &*file.text;
        let mut problems = Vec::new();
        let mut outline = Outline::default();
        if let Some(line) = file.damaged_line {
            let message = format!(
                "not valid {}, so some characters are lost when read; save it as UTF-8",
                file.encoding
            );
            problems.push(Diagnostic::warning(Code::FileNotUtf8, message).at(line));
        }
        let extracted = match kind {
            Kind::Project => ProjectFile::parse(source).map(|project| {
                problems.extend(project.problems());
                Some(Extracted::Project(Box::new(project.facts)))
            }),
            Kind::Architecture => architecture::analyze(&path, source, &mut problems)
                .map(|(facts, _)| Some(Extracted::Architecture(facts))),
            Kind::Session => {
                note::analyze(&path, source, &mut problems).map(Extracted::Session).map(Some)
            }
            Kind::Decision => {
                let facts;
                (facts, outline) = decision::analyze(source, &mut problems);
                outline.is_partial = facts.is_none() && source.contains('\0');
                Ok(facts.map(Extracted::Decision))
            }
        };
        let extracted = extracted.map_err(|error| problems.push(error)).ok().flatten();
        let (errors, warnings): (Vec<_>, _) = problems.into_iter().partition(Diagnostic::is_error);
        let errors = errors.into_iter().map(|error| error.in_file(&path)).collect();
        Self {
            path,
            kind,
            content: String::new(),
            content_hash: String::new(),
            byte_length: source.len() as u64,
            extracted,
            warnings,
            errors,
            outline,
            modified_ms: None,
        }
    }

    /// Stands in for a file that could not be opened.
    pub fn unreadable(path: String, kind: Kind, reason: &str) -> Self {
        let code =
            if kind == Kind::Project { Code::ProjectParseFailed } else { Code::FileUnreadable };
        Self {
            errors: vec![Diagnostic::error(code, reason).in_file(&path)],
            path,
            kind,
            content: String::new(),
            content_hash: hash::of_text(""),
            byte_length: 0,
            extracted: None,
            warnings: Vec::new(),
            outline: Outline { is_partial: true, ..Outline::default() },
            modified_ms: None,
        }
    }
}
