//! Reads the memory for a brief, a search or `show`, without opening what `brief.exclude` names.

use vibecompass_format::diagnostic::{Code, Finding};
use vibecompass_format::document::Kind;
use vibecompass_format::memory::Memory;
use vibecompass_format::project::brief::{Excludes, Settings};

use crate::memory::{Scan, Scope, skipped_warning};
use crate::{Error, Host, Project, Result};

pub const SUCCESSORS_MAY_BE_MISSING: &str =
    "A decision file is excluded, so successors may be missing.";

pub struct Shelf {
    pub memory: Memory,
    pub hides_decisions: bool,
}

pub fn settings(project: &Project) -> Settings {
    project.parsed_config().map_or_else(|error| Settings::unreadable(error.message), Settings::of)
}

impl Shelf {
    /// Without hashes.
    pub async fn open(host: &Host, project: &Project) -> Result<Self> {
        let excludes = Excludes::new(&settings(project).exclude).map_err(Error::input)?;
        Self::read(project, Scan::new(host, project, Scope::TEXTS).without_hashes(), &excludes)
            .await
    }

    /// Fails closed: a mistyped setting may have been meant to hide something.
    pub async fn read(project: &Project, scan: Scan<'_>, excludes: &Excludes) -> Result<Self> {
        project.config()?;
        let problems = settings(project).problems;
        if !problems.is_empty() {
            return Err(Error::bad_file(&project.config_file.path, problems.join("; "))
                .hint("No memory is read until that is mended."));
        }
        let (memory, excluded) = scan.read_except(excludes).await?;
        Ok(Self {
            memory,
            hides_decisions: excluded.iter().any(|path| Kind::of(path) == Some(Kind::Decision)),
        })
    }

    /// The errors for which a decision is not served.
    pub fn skipped_decisions(&self) -> impl Iterator<Item = &Finding> {
        let is_in_log = |error: &&Finding| error.path.starts_with(Kind::Decision.location());
        self.memory
            .errors
            .iter()
            .filter(is_in_log)
            .filter(|error| error.diagnostic.code != Code::DecisionMissingEntries)
    }

    pub fn warnings(&self) -> Vec<String> {
        let excluded = self.hides_decisions.then(|| SUCCESSORS_MAY_BE_MISSING.to_owned());
        skipped_warning(&self.memory).into_iter().chain(excluded).collect()
    }
}
