//! `project.yaml`.

pub mod brief;
mod checks;
pub mod remote;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;
use ts_rs::TS;

use crate::diagnostic::{Code, Diagnostic};
use crate::js;
use crate::yaml::{self, Value};

pub const PATH: &str = "project.yaml";
pub const MODES: [&str; 3] = ["local-only", "local-primary", "hosted-only"];

/// A `project.yaml` that parsed, valid or not.
#[derive(Clone)]
pub struct ProjectFile {
    pub facts: ProjectFacts,
    pub settings: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize, TS)]
pub struct ProjectFacts {
    pub format_version: Option<i64>,
    pub name: Option<String>,
    pub slug: Option<String>,
    pub description: Option<String>,
    pub mode: Option<String>,
    pub repo_ids: Vec<String>,
    pub repos: Vec<Repo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize, TS)]
pub struct Repo {
    pub id: String,
    pub source: String,
    /// Without any credentials that the file holds.
    pub remote: Option<String>,
    pub path: Option<String>,
    pub default_branch: Option<String>,
}

impl ProjectFile {
    pub fn parse(source: &str) -> Result<Self, Diagnostic> {
        let settings = yaml::parse(source).map_err(|error| {
            Diagnostic::error(Code::ProjectParseFailed, error.reason).at(error.line)
        })?;
        if !settings.is_object() {
            return Err(Diagnostic::error(
                Code::ProjectInvalidRoot,
                "expected keys such as name and mode, not a list",
            ));
        }
        let repos: Vec<Repo> =
            settings["repos"].as_array().into_iter().flatten().filter_map(Repo::read).collect();
        let mut seen = std::collections::HashSet::new();
        let ids = repos
            .iter()
            .map(|repo| &repo.id)
            .filter(|id| js::non_blank(id).is_some() && seen.insert(*id));
        let facts = ProjectFacts {
            format_version: settings["format_version"].as_i64(),
            name: yaml::text(&settings["name"]),
            slug: yaml::text(&settings["slug"]),
            description: yaml::text(&settings["description"]),
            mode: yaml::text(&settings["mode"]),
            repo_ids: ids.cloned().collect(),
            repos,
        };
        Ok(Self { facts, settings })
    }

    pub fn problems(&self) -> Vec<Diagnostic> {
        checks::run(self)
    }

    pub fn name(&self) -> &str {
        self.facts.name.as_deref().unwrap_or_default()
    }

    pub fn metadata(&self) -> &Value {
        &self.settings["metadata"]
    }

    pub fn is_dedicated_repo(&self) -> bool {
        self.metadata()["setup"]["placement_pattern"] == "dedicated-memory-repo"
    }
}

impl Repo {
    fn read(entry: &Value) -> Option<Self> {
        let remote = yaml::text(&entry["remote"]).map(|url| remote::without_credentials(&url));
        let implied_source = if remote.is_some() { "git" } else { "local" };
        Some(Self {
            id: yaml::text(&entry["id"])?,
            source: yaml::text(&entry["source"]).unwrap_or_else(|| implied_source.to_owned()),
            remote,
            path: yaml::text(&entry["path"]),
            default_branch: yaml::text(&entry["default_branch"]),
        })
    }
}
