//! What can be wrong with a review's output.

use std::fmt;

use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "ReviewProblem")]
pub struct Problem {
    pub code: ProblemCode,
    pub message: String,
    /// In the output, from 1.
    pub line: u32,
    /// The file that the block is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub path: Option<String>,
}

/// The warnings come last, in the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ReviewProblemCode")]
pub enum ProblemCode {
    OutputTooLarge,
    CutOff,
    NoBlocks,
    MalformedOpener,
    UnclosedBlock,
    AmbiguousFence,
    InvalidDocPath,
    DuplicateDocPath,
    InvalidFrontmatter,
    MissingFrontmatterField,
    ConflictMarker,
    DuplicatePlan,
    InvalidPlan,
    InvalidArea,
    InvalidInventoryItem,
    UnknownAreaId,
    UnknownInventoryId,
    InvalidDecisionTarget,
    MissingDecisionField,

    MissingCompletenessInventory,
    AcceptedInventoryWithoutArea,
    IncompleteInventoryBlindspot,
    MissingAnchorAction,
    MissingAnchorReason,
    MissingAnchorPaths,
    ScannedUnaccounted,
    SourceUnavailable,
    OversizedArchitectureDoc,
    MissingReviewMetadata,
    MissingEvidenceMetadata,
    GenericEvidenceMetadata,
    MissingBlindspotsMetadata,
    MissingRetrievalGuidance,
    MissingInvolvedFiles,
    MissingRepoScope,
    UnknownContentMode,
    ChangelogShapedArchitectureDoc,
    MisplacedProjectMap,
}

impl fmt::Display for ProblemCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Serialize::serialize(self, f)
    }
}

/// The message, after the file if there is one.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.iter().try_for_each(|path| write!(f, "{path}: "))?;
        f.write_str(&self.message)
    }
}

impl Problem {
    pub(super) fn about(&mut self, path: &str) {
        self.path = Some(path.to_owned());
    }
}

#[derive(Default)]
pub(super) struct Problems {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Problems {
    pub fn error(&mut self, code: ProblemCode, line: u32, message: &str) -> &mut Problem {
        self.errors.push_mut(Problem { code, message: message.to_owned(), line, path: None })
    }

    pub fn warn(&mut self, code: ProblemCode, line: u32, message: &str) -> &mut Problem {
        self.warnings.push_mut(Problem { code, message: message.to_owned(), line, path: None })
    }
}
