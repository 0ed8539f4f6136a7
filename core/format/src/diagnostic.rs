//! Findings about memory files, and the one registry of their codes.

use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;
use ts_rs::TS;

/// A finding about one file. An error keeps the file, or the decision, out of the read model.
#[derive(Clone, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize, TS)]
pub struct Diagnostic {
    pub code: Code,
    pub message: String,
    pub severity: Severity,
    /// 1-based, where one line is to blame.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub line: Option<u32>,
    /// The entry that an error in a decision file costs.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub decision_id: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl Diagnostic {
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            severity: Severity::Error,
            line: None,
            decision_id: None,
        }
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    pub fn at(self, line: u32) -> Self {
        Self { message: format!("line {line}: {}", self.message), line: Some(line), ..self }
    }

    /// The message without its line.
    pub fn cause(&self) -> &str {
        self.line.and(self.message.split_once(": ")).map_or(&self.message, |(_, cause)| cause)
    }

    pub fn about(self, decision_id: u64) -> Self {
        Self { decision_id: Some(decision_id), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn in_file(self, path: &str) -> Finding {
        Finding { path: path.to_owned(), diagnostic: self }
    }
}

/// A diagnostic with the root-relative path of its file.
#[derive(Clone, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize, TS)]
pub struct Finding {
    pub path: String,
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.diagnostic.message)
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, BorshSerialize, BorshDeserialize, TS,
)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "DiagnosticCode")]
pub enum Code {
    ConflictMarker,
    FileNotUtf8,
    FileUnreadable,
    LinkNotFollowed,

    ProjectParseFailed,
    ProjectInvalidRoot,
    ProjectUnknownField,
    ProjectMissingFormatVersion,
    ProjectMissingName,
    ProjectInvalidMode,
    ProjectInvalidRepos,
    ProjectInvalidRepo,
    ProjectUnknownRepoField,
    ProjectInvalidRepoId,
    ProjectDuplicateRepoId,
    ProjectInvalidRepoSource,
    ProjectInvalidRepoPath,
    ProjectInvalidRepoRemote,
    ProjectRemoteCredentials,
    ProjectInvalidSync,
    ProjectUnknownSyncField,
    ProjectInlineSecret,
    ProjectMissingCredentialEnvVar,
    ProjectRuntimeInvalid,
    ProjectRuntimeUnknownField,
    ProjectBriefInvalid,
    ProjectMetadataTooLarge,

    ArchitectureParseFailed,
    ArchitectureMissingFrontmatter,
    ArchitectureMissingField,
    ArchitectureRepoAndRepos,
    ArchitectureUnknownRepo,
    ArchitectureUnknownStatus,
    ArchitectureUnknownContentMode,
    ArchitectureMissingSection,
    ArchitectureMissingEvidenceMetadata,
    ArchitectureGenericEvidenceMetadata,
    ArchitectureMissingBlindspotsMetadata,
    ArchitectureMissingRepoScope,
    ArchitectureChangelogSmell,

    DecisionInvalidId,
    DecisionMissingEntries,
    DecisionMissingTimestamp,
    DecisionMissingDecision,
    DecisionMissingRationale,
    DecisionUnreadHeading,
    DuplicateDecisionId,

    SessionUnrecognized,
    SessionRecoveryCheckpointPathInvalid,
    SessionRecoveryCheckpointHeadingInvalid,
    SessionRecoveryCheckpointDateInvalid,
    SessionRecoveryCheckpointDateMismatch,
    SessionFilenameMismatch,
    SessionMissingSection,

    LineageExtractionFailed,
    LineageFieldInvalid,
    LineageForwardReference,
    LineageStructuredProseConflict,
    MalformedDecisionReference,
    UnresolvedDecisionReference,
}

impl Code {
    /// Whether a warning means that something is unread, misread or exposed, not just untidy.
    pub fn needs_attention(self) -> bool {
        matches!(
            self,
            Self::FileNotUtf8
                | Self::LinkNotFollowed
                | Self::DecisionUnreadHeading
                | Self::ProjectRemoteCredentials
        )
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Serialize::serialize(self, f)
    }
}
