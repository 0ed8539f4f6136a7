//! Writes a new `project.yaml` from the options of `init`.

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use vibecompass_format::project::{ProjectFile, remote};
use vibecompass_format::yaml::{self, Quoting, Value};

use super::InitOptions;
use crate::agent::Format;
use crate::error::bullets;
use crate::input::{self, given};
use crate::{Error, FsPath, PACKAGE_VERSION, Result};

pub const COMMIT_TEMPLATE: &str = "docs(session): YYYY-MM-DD-N — <summary>";

#[derive(Clone, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct RepoSpec {
    pub id: String,
    pub remote: Option<String>,
    pub default_branch: Option<String>,
    #[ts(optional, type = r#""git" | "local""#)]
    pub source: Option<String>,
    /// From the folder that holds the root.
    pub path: Option<String>,
}

#[derive(Clone, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct SyncSpec {
    pub api_url: String,
    pub project_id: String,
    pub credential_env_var: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Placement {
    WorkspaceRoot,
    PrimaryRepo,
    DedicatedMemoryRepo,
}

/// The text, and what reading it back gives. Nothing is written unless that is valid.
pub fn build(
    options: &InitOptions,
    workspace: &FsPath,
    warnings: &mut Vec<String>,
) -> Result<(String, ProjectFile)> {
    let mode = input::required(&options.mode, "--mode")?;
    let mut without_secret = |url: &str| {
        let clean = remote::without_login(url);
        warnings.extend((clean != url).then(|| {
            format!("the credentials in {clean} were left out, since project.yaml gets committed")
        }));
        clean
    };
    let repos: Vec<Value> =
        options.repos.iter().map(|repo| repo.fields(workspace, &mut without_secret)).collect();
    let sync =
        options.sync.as_ref().map(|sync| sync.fields(mode, &mut without_secret)).transpose()?;
    let source = yaml::write(
        &yaml::without_nulls(json!({
            "format_version": 1,
            "name": input::required(&options.name, "--name")?,
            "slug": given(&options.slug),
            "description": given(&options.description),
            "mode": mode,
            "repos": repos,
            "sync": sync,
            "metadata": metadata(options),
        })),
        Quoting::WhereNeeded,
    );
    let config = ProjectFile::parse(&source).map_err(|problem| Error::input(problem.message))?;
    match bullets(
        config
            .problems()
            .into_iter()
            .filter(|problem| problem.is_error())
            .map(|problem| problem.message),
    ) {
        errors if errors.is_empty() => Ok((source, config)),
        errors => Err(Error::input(format!("these options do not make a valid project:{errors}"))
            .hint("Run `vibecompass init --help` for an example.")),
    }
}

impl RepoSpec {
    fn fields(&self, workspace: &FsPath, without_secret: &mut impl FnMut(&str) -> String) -> Value {
        // A folder in or beside the workspace is named in a way that holds on every clone.
        let portable = |typed: &str| {
            let near = FsPath::parse(typed).filter(|folder| folder.is_within(&workspace.folder()));
            near.map_or(typed.to_owned(), |folder| folder.relative_to(workspace))
        };
        let is_local = given(&self.remote).is_none() && given(&self.path).is_some();
        yaml::without_nulls(json!({
            "id": self.id.trim(),
            "source": given(&self.source).filter(|source| *source != "git").or(is_local.then_some("local")),
            "remote": given(&self.remote).map(without_secret),
            "path": given(&self.path).map(portable),
            "default_branch": given(&self.default_branch),
        }))
    }
}

impl SyncSpec {
    fn fields(&self, mode: &str, without_secret: &mut impl FnMut(&str) -> String) -> Result<Value> {
        if mode == "local-only" {
            return Err(Error::input("a local-only project cannot have sync settings")
                .hint("Pass --mode local-primary, or leave them out."));
        }
        let variable = input::required(
            &self.credential_env_var,
            "--sync-credential-env-var (sync.credentialEnvVar)",
        )?;
        let variable = input::variable_name(variable, "--sync-credential-env-var")?;
        Ok(json!({
            "provider": "vibecompass",
            "api_url": without_secret(input::required(&self.api_url, "--sync-api-url (sync.apiUrl)")?),
            "project_id": input::required(&self.project_id, "--sync-project-id (sync.projectId)")?,
            "credential_source": "env",
            "credential_env_var": variable,
        }))
    }
}

fn metadata(options: &InitOptions) -> Value {
    let mut metadata = Value::Object(options.metadata.clone().unwrap_or_default());
    let remote = given(&options.close_session_git_remote);
    let publishes = options.close_session_git_publish
        || remote.is_some()
        || metadata["workflow"]["close_session"]["git_publish"] == true;
    let formats = Format::ALL
        .map(|format| (format.name(), true))
        .into_iter()
        .chain([("windsurf_rules", false), ("gemini_md", false)]);
    let defaults = json!({
        "setup": options.placement_pattern.map(|placement| json!({ "placement_pattern": placement })),
        "package_version": PACKAGE_VERSION,
        "workflow": {
            "reviewer_handback": "handoff-file",
            "close_session": yaml::without_nulls(json!({
                "refresh_architecture_docs": true,
                "refresh_decision_files": true,
                "git_publish": publishes,
                "git_remote": publishes.then(|| remote::without_login(remote.unwrap_or("origin"))),
                "commit_template": COMMIT_TEMPLATE,
            })),
        },
        "agent_files": formats.collect::<Value>(),
    });
    fill_in(&mut metadata, yaml::without_nulls(defaults));
    metadata
}

fn fill_in(given: &mut Value, defaults: Value) {
    if let (Value::Object(given), Value::Object(defaults)) = (given, defaults) {
        for (key, default) in defaults {
            match given.get_mut(&key) {
                Some(value) => fill_in(value, default),
                None => drop(given.insert(key, default)),
            }
        }
    }
}
