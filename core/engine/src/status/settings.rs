//! What `status` reports of `project.yaml` and the hosted binding.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::project::remote::without_credentials;
use vibecompass_format::yaml::{self, Value};

use super::Health;
use crate::{Host, Project, Result};

#[derive(Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct ProjectSettings {
    pub status: Health,
    pub name: Option<String>,
    pub mode: Option<String>,
    pub repos: Vec<RepoSettings>,
    sync: Option<SyncSettings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub error_message: Option<String>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct RepoSettings {
    pub id: String,
    source: String,
    remote: Option<String>,
    path: Option<String>,
    default_branch: Option<String>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct SyncSettings {
    provider: Option<String>,
    api_url: Option<String>,
    project_id: Option<String>,
    credential_source: Option<String>,
    credential_env_var: Option<String>,
    default_target: Option<String>,
    targets: Vec<SyncTarget>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct SyncTarget {
    name: String,
    api_url: Option<String>,
    project_id: Option<String>,
    credential_env_var: Option<String>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(tag = "status", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub(super) enum HostedSync {
    NotConfigured,
    NoCredential {
        credential_env_var: String,
    },
    /// There is a binding and a token, and the service was not asked.
    NotChecked,
}

impl ProjectSettings {
    pub fn of(project: &Project) -> Self {
        let config = match project.parsed_config() {
            Ok(config) => config,
            Err(error) => {
                return Self {
                    status: Health::Unreadable,
                    error_message: Some(error.message),
                    ..Self::default()
                };
            }
        };
        let facts = config.facts.clone();
        let repos = facts.repos.into_iter().map(|repo| RepoSettings {
            id: repo.id,
            source: repo.source,
            remote: repo.remote,
            path: repo.path,
            default_branch: repo.default_branch,
        });
        let sync =
            Some(&config.settings["sync"]).filter(|sync| sync.is_object()).map(SyncSettings::of);
        Self {
            status: Health::Ok,
            name: facts.name,
            mode: facts.mode,
            repos: repos.collect(),
            sync,
            error_message: None,
        }
    }
}

impl SyncSettings {
    fn of(sync: &Value) -> Self {
        let SyncTarget { api_url, project_id, credential_env_var, .. } = SyncTarget::of("", sync);
        let [provider, credential_source, default_target] =
            ["provider", "credential_source", "default_target"]
                .map(|key| yaml::filled_text(&sync[key]));
        let targets = sync["targets"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, target)| SyncTarget::of(name, target));
        Self {
            provider,
            api_url,
            project_id,
            credential_source,
            credential_env_var,
            default_target,
            targets: targets.collect(),
        }
    }

    /// The token's variable, from the default target or else the flat fields, whichever is complete.
    fn token_variable(&self) -> Option<&String> {
        let default =
            self.targets.iter().find(|target| Some(&target.name) == self.default_target.as_ref());
        let default =
            default.map(|target| [&target.api_url, &target.project_id, &target.credential_env_var]);
        let mut bindings = default.into_iter().chain([[
            &self.api_url,
            &self.project_id,
            &self.credential_env_var,
        ]]);
        bindings.find(|fields| fields.iter().all(|field| field.is_some()))?[2].as_ref()
    }
}

impl SyncTarget {
    fn of(name: &str, fields: &Value) -> Self {
        let [api_url, project_id, credential_env_var] =
            ["api_url", "project_id", "credential_env_var"]
                .map(|key| yaml::filled_text(&fields[key]));
        Self {
            name: name.to_owned(),
            api_url: api_url.as_deref().map(without_credentials),
            project_id,
            credential_env_var,
        }
    }
}

impl HostedSync {
    pub async fn of(host: &Host, settings: &ProjectSettings) -> Result<Self> {
        let Some(name) = settings.sync.as_ref().and_then(SyncSettings::token_variable) else {
            return Ok(Self::NotConfigured);
        };
        Ok(match host.variable(name).await? {
            Some(_) => Self::NotChecked,
            None => Self::NoCredential { credential_env_var: name.clone() },
        })
    }
}
