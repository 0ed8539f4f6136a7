//! Whether a root was last prepared by this version of the package.

use std::cmp::Ordering;

use semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use ts_rs::TS;
use vibecompass_format::{js, yaml};

use super::manifest::{self, STATE_VERSION, StoredManifest};
use crate::input::given;
use crate::{FsPath, Host, Location, PACKAGE_VERSION, Project, Result};

const REFRESH: &str = "Run `vibecompass refresh-workflow --apply";

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct InspectOptions {
    #[serde(flatten)]
    pub location: Location,
    /// The version to compare with, instead of this package's.
    pub package_version: Option<String>,
}

impl InspectOptions {
    pub fn version(&self) -> &str {
        given(&self.package_version).unwrap_or(PACKAGE_VERSION)
    }
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CompatibilityReport {
    root_dir: FsPath,
    project_file_path: FsPath,
    manifest_path: FsPath,
    #[serde(flatten)]
    pub compatibility: Compatibility,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Compatibility {
    pub cli_package_version: String,
    pub package: PackageStamp,
    pub state: StateVersion,
    pub warnings: Vec<CompatibilityWarning>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PackageStamp {
    pub status: StampStatus,
    pub root_version: Option<String>,
    pub cli_version: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub error_message: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum StampStatus {
    Current,
    Unknown,
    Legacy,
    Behind,
    Ahead,
    Invalid,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(tag = "status", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum StateVersion {
    Current(ObservedState),
    Unsupported(ObservedState),
    Missing,
    Unreadable { error_message: String },
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ObservedState {
    #[ts(type = "number | null")]
    observed_version: Value,
    expected_version: u32,
    package_observed_version: Option<String>,
}

#[derive(Serialize, Deserialize, TS)]
#[ts(type = "{ code: string, message: string, [detail: string]: unknown }")]
pub struct CompatibilityWarning {
    pub code: String,
    pub message: String,
    #[serde(flatten)]
    details: Map<String, Value>,
}

fn warning(code: &str, message: String, details: Value) -> CompatibilityWarning {
    CompatibilityWarning {
        code: code.to_owned(),
        message,
        details: details.as_object().cloned().unwrap_or_default(),
    }
}

pub async fn inspect_project_compatibility(
    host: &Host,
    options: InspectOptions,
) -> Result<CompatibilityReport> {
    inspect(host, &Project::find(host, &options.location).await?, options.version()).await
}

pub async fn inspect(host: &Host, project: &Project, version: &str) -> Result<CompatibilityReport> {
    let package = PackageStamp::of(project, version);
    let state = StateVersion::of(StoredManifest::load(host, project).await?);
    let marker = project.marker.as_ref().err().map(|error| {
        warning(
            "lane-marker-unreadable",
            error.to_warning(),
            json!({ "errorMessage": error.message }),
        )
    });
    let warnings = [marker, package.warning(), state.warning()].into_iter().flatten().collect();
    Ok(CompatibilityReport {
        root_dir: project.root.clone(),
        project_file_path: project.config_file.path.clone(),
        manifest_path: project.path(manifest::PATH),
        compatibility: Compatibility {
            cli_package_version: version.to_owned(),
            package,
            state,
            warnings,
        },
    })
}

impl PackageStamp {
    pub fn of(project: &Project, version: &str) -> Self {
        let config = project.parsed_config();
        let stamp = config
            .as_ref()
            .ok()
            .and_then(|config| yaml::filled_text(&config.metadata()["package_version"]));
        let root_version = stamp.as_deref().map(js::trim);
        let status = match root_version
            .map(|stamp| Some(parse_version(stamp)?.cmp_precedence(&parse_version(version)?)))
        {
            _ if config.is_err() => StampStatus::Unknown,
            None => StampStatus::Legacy,
            Some(None) => StampStatus::Invalid,
            Some(Some(Ordering::Less)) => StampStatus::Behind,
            Some(Some(Ordering::Equal)) => StampStatus::Current,
            Some(Some(Ordering::Greater)) => StampStatus::Ahead,
        };
        let error_message = config.err().map(|error| error.message);
        Self {
            status,
            root_version: root_version.map(str::to_owned),
            cli_version: version.to_owned(),
            error_message,
        }
    }

    pub fn warning(&self) -> Option<CompatibilityWarning> {
        let (root, ours) = (self.root_version.as_deref().unwrap_or_default(), &self.cli_version);
        let versions = json!({ "rootVersion": root, "cliVersion": ours });
        let restamp = format!("{REFRESH} --update-package-stamp`.");
        Some(match self.status {
            StampStatus::Current => return None,
            StampStatus::Unknown => warning(
                "project-yaml-unreadable",
                self.error_message.clone()?,
                json!({ "errorMessage": self.error_message }),
            ),
            StampStatus::Legacy => warning(
                "package-version-legacy-root",
                format!("project.yaml records no package version. {REFRESH}`."),
                json!({ "cliVersion": ours }),
            ),
            StampStatus::Behind => warning(
                "package-version-behind",
                format!("This root was set up by {root}, and this is {ours}. {restamp}"),
                versions,
            ),
            StampStatus::Ahead => warning(
                "package-version-ahead",
                format!(
                    "This root was set up by {root}, and this is only {ours}. Update the package."
                ),
                versions,
            ),
            StampStatus::Invalid => warning(
                "package-version-invalid",
                format!("metadata.package_version \"{root}\" is not a version. {restamp}"),
                versions,
            ),
        })
    }
}

/// Semantic versioning, except that leading zeros pass.
fn parse_version(text: &str) -> Option<Version> {
    let (numbers, suffix) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
    let numbers = numbers
        .split('.')
        .map(|part| Some(part.parse::<u64>().ok()?.to_string()))
        .collect::<Option<Vec<_>>>()?;
    Version::parse(&format!("{}{suffix}", numbers.join("."))).ok()
}

impl StateVersion {
    fn of(stored: Result<Option<StoredManifest>>) -> Self {
        match stored {
            Err(error) => Self::Unreadable { error_message: error.message },
            Ok(None) => Self::Missing,
            Ok(Some(stored)) => {
                let state = if stored.state_version == STATE_VERSION {
                    Self::Current
                } else {
                    Self::Unsupported
                };
                state(ObservedState {
                    observed_version: stored.state_version,
                    expected_version: STATE_VERSION,
                    package_observed_version: stored.package["observed_version"]
                        .as_str()
                        .map(str::to_owned),
                })
            }
        }
    }

    fn warning(&self) -> Option<CompatibilityWarning> {
        let (code, cause, details) = match self {
            Self::Current(_) => return None,
            Self::Missing => {
                ("state-manifest-missing", format!("{} is missing", manifest::PATH), Value::Null)
            }
            Self::Unreadable { error_message } => (
                "state-manifest-unreadable",
                error_message.clone(),
                json!({ "errorMessage": error_message }),
            ),
            Self::Unsupported(state) => (
                "state-version-unsupported",
                format!("{} has state_version {}", manifest::PATH, state.observed_version),
                json!(state),
            ),
        };
        Some(warning(code, format!("{cause}. The next lane command makes it again."), details))
    }
}
