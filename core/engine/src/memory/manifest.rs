//! `state/manifest.json`: the hashes of a root at one moment, its open lanes and its sync cursor.

use std::rc::Rc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use ts_rs::TS;
use vibecompass_format::collation;
use vibecompass_format::diagnostic::Diagnostic;
use vibecompass_format::document::{Extracted, Kind};
use vibecompass_format::memory::{self, HashedFile, Memory};

use super::{Scan, ScanResult, Scope};
use crate::error::bullets;
use crate::lane::Lanes;
use crate::store::{ChangeSet, json_file, with_root_lock};
use crate::{Error, ErrorKind, FsPath, Host, PACKAGE_VERSION, Project, Result};

pub const PATH: &str = "state/manifest.json";
pub const STATE_VERSION: u32 = 1;

#[derive(Serialize, TS)]
#[ts(rename = "StateManifest")]
pub struct Manifest {
    state_version: u32,
    generated_at: String,
    pub canonical: Canonical,
    package: Observed,
    #[ts(as = "IndexMap<String, ManifestDocument<'static>>")]
    documents: Documents,
    #[serde(skip_serializing_if = "Value::is_null")]
    #[ts(optional, type = "{ current: string | null, lanes: Array<Record<string, unknown>> }")]
    active_sessions: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    #[ts(optional, type = "Record<string, unknown>")]
    sync: Value,
}

#[derive(Serialize, TS)]
pub struct Canonical {
    format_version: Option<i64>,
    mode: Option<String>,
    local_root_revision: String,
    manifest_hash: String,
    pub document_count: usize,
    pub warning_count: usize,
}

#[derive(Serialize, TS)]
struct Observed {
    observed_version: String,
    observed_at: String,
}

#[derive(Serialize, TS)]
struct ManifestDocument<'a> {
    kind: Kind,
    content_hash: &'a str,
    byte_length: u64,
    warnings: &'a [Diagnostic],
    extracted: &'a Option<Extracted>,
}

enum Documents {
    Scanned(Rc<ScanResult>),
    /// From a scan result that a caller passed back in.
    Given(IndexMap<String, GivenDocument>),
}

impl Serialize for Documents {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match self {
            Self::Given(documents) => documents.serialize(serializer),
            Self::Scanned(scan) => {
                serializer.collect_map(scan.memory.documents.iter().map(|document| {
                    let (content_hash, warnings, extracted) =
                        (&document.content_hash, &document.warnings, &document.extracted);
                    (
                        &document.path,
                        ManifestDocument {
                            kind: document.kind,
                            content_hash,
                            byte_length: document.byte_length,
                            warnings,
                            extracted,
                        },
                    )
                }))
            }
        }
    }
}

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ManifestOptions {
    #[ts(optional, type = "string | Date")]
    pub generated_at: Option<String>,
    pub package_version: Option<String>,
    #[ts(optional, type = "{ current: string | null, lanes: readonly object[] } | null")]
    pub active_sessions: Option<Value>,
    /// Replaces the stored sync cursor. Null drops it.
    #[serde(deserialize_with = "even_null")]
    #[ts(optional, type = "Record<string, unknown> | null")]
    pub sync: Option<Value>,
}

fn even_null<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RawPreparedManifest")]
pub struct PreparedManifest {
    pub manifest: Manifest,
    pub manifest_path: FsPath,
    pub scan_result: Rc<ScanResult>,
}

/// The parts of the manifest on disk that anything reads back.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StoredManifest {
    pub state_version: Value,
    pub generated_at: Value,
    pub canonical: Value,
    pub package: Value,
    pub sync: Value,
}

impl StoredManifest {
    /// The inner error says why a file that is there cannot be used.
    pub async fn load(host: &Host, project: &Project) -> Result<Result<Option<Self>>> {
        Ok(project.boundary.read_derived(host, project.path(PATH)).await?.json())
    }

    /// The sync cursor, which outlives every refresh. Only a file that is not JSON has none to lose.
    pub async fn load_sync(host: &Host, project: &Project) -> Result<Value> {
        match Self::load(host, project).await? {
            Err(error) if error.kind == ErrorKind::Io => Err(error),
            stored => Ok(stored.ok().flatten().unwrap_or_default().sync),
        }
    }
}

impl Manifest {
    fn new(
        canonical: Canonical,
        documents: Documents,
        options: ManifestOptions,
        now: String,
    ) -> Self {
        let generated_at = options.generated_at.unwrap_or(now);
        let observed_version =
            options.package_version.unwrap_or_else(|| PACKAGE_VERSION.to_owned());
        let has_lanes =
            |sessions: &Value| sessions["lanes"].as_array().is_some_and(|lanes| !lanes.is_empty());
        Self {
            state_version: STATE_VERSION,
            package: Observed { observed_version, observed_at: generated_at.clone() },
            generated_at,
            canonical,
            documents,
            active_sessions: options.active_sessions.filter(has_lanes).unwrap_or_default(),
            sync: options.sync.unwrap_or_default(),
        }
    }
}

impl Canonical {
    fn new(
        format_version: Option<i64>,
        mode: Option<String>,
        manifest_hash: String,
        document_count: usize,
        warning_count: usize,
    ) -> Self {
        Self {
            format_version,
            mode,
            local_root_revision: memory::revision(&manifest_hash),
            manifest_hash,
            document_count,
            warning_count,
        }
    }
}

impl PreparedManifest {
    /// Fills in the lanes, the stored sync cursor and the time, unless the options give them.
    pub async fn new(
        host: &Host,
        project: &Project,
        memory: Memory,
        lanes: &Lanes,
        mut options: ManifestOptions,
    ) -> Result<Self> {
        if options.sync.is_none() {
            options.sync = Some(StoredManifest::load_sync(host, project).await?);
        }
        options.active_sessions.get_or_insert_with(|| lanes.for_manifest());
        let facts = memory.project();
        let (format_version, mode) = (
            facts.and_then(|facts| facts.format_version),
            facts.and_then(|facts| facts.mode.clone()),
        );
        let canonical = Canonical::new(
            format_version,
            mode,
            memory.hash(),
            memory.documents.len(),
            memory.warnings.len(),
        );
        let scan_result = Rc::new(ScanResult { root_dir: project.root.to_string(), memory });
        let manifest = Manifest::new(
            canonical,
            Documents::Scanned(scan_result.clone()),
            options,
            host.now().await?.utc(),
        );
        Ok(Self { manifest, manifest_path: project.path(PATH), scan_result })
    }

    /// For a command that changes the memory and has no use for the manifest itself.
    pub async fn stage(
        host: &Host,
        project: &Project,
        memory: Memory,
        lanes: &Lanes,
        changes: &mut ChangeSet,
    ) -> Result<()> {
        let prepared = Self::new(host, project, memory, lanes, ManifestOptions::default()).await?;
        changes.put_optional(prepared.manifest_path.clone(), prepared.to_file());
        Ok(())
    }

    pub fn to_file(&self) -> String {
        json_file(&self.manifest)
    }
}

pub async fn prepare_state_manifest(
    host: &Host,
    root_dir: &str,
    options: ManifestOptions,
) -> Result<PreparedManifest> {
    let project = Project::named(host, root_dir).await?;
    let memory = Scan::new(host, &project, Scope::TEXTS).read().await?;
    prepare_whole(host, &project, memory, options).await
}

pub async fn write_state_manifest(
    host: &Host,
    root_dir: &str,
    options: ManifestOptions,
) -> Result<PreparedManifest> {
    let project = &Project::named(host, root_dir).await?;
    project.config()?;
    with_root_lock(host, project, "state-manifest-refresh", async |lock| {
        let mut changes = ChangeSet::default();
        let memory =
            Scan::new(host, project, Scope::TEXTS).read_and_cache(lock, &mut changes).await?;
        let prepared = prepare_whole(host, project, memory, options).await?;
        changes.put(prepared.manifest_path.clone(), prepared.to_file());
        lock.commit(host, changes).await?;
        Ok(prepared)
    })
    .await
}

async fn prepare_whole(
    host: &Host,
    project: &Project,
    memory: Memory,
    options: ManifestOptions,
) -> Result<PreparedManifest> {
    refuse_errors(memory.errors.iter().map(ToString::to_string).collect())?;
    PreparedManifest::new(host, project, memory, &Lanes::load(host, project).await?, options).await
}

fn refuse_errors(errors: Vec<String>) -> Result<()> {
    if errors.is_empty() {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::BadFile,
        format!("the memory has errors, so its manifest would be incomplete:{}", bullets(errors)),
    ))
}

/// A scan result, as far as a manifest needs it.
#[derive(Deserialize, TS)]
pub struct GivenScan {
    documents: Vec<GivenDocument>,
    errors: Vec<GivenError>,
    #[ts(type = "readonly unknown[]")]
    warnings: Vec<serde::de::IgnoredAny>,
}

#[derive(Deserialize, TS)]
struct GivenError {
    path: String,
    message: String,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all(deserialize = "camelCase"))]
#[ts(rename_all = "camelCase")]
struct GivenDocument {
    #[serde(skip_serializing)]
    path: String,
    kind: String,
    content_hash: String,
    byte_length: u64,
    #[ts(type = "unknown")]
    warnings: Value,
    #[ts(type = "unknown")]
    extracted: Value,
}

pub async fn generate_state_manifest(
    host: &Host,
    mut scan: GivenScan,
    options: ManifestOptions,
) -> Result<Manifest> {
    refuse_errors(
        scan.errors.iter().map(|error| format!("{}: {}", error.path, error.message)).collect(),
    )?;
    scan.documents.sort_by(|a, b| collation::compare(&a.path, &b.path));
    let hash = memory::manifest_hash(scan.documents.iter().map(|document| HashedFile {
        path: &document.path,
        kind: &document.kind,
        content_hash: &document.content_hash,
        byte_length: document.byte_length,
    }));
    let project = scan
        .documents
        .iter()
        .find(|document| document.kind == Kind::Project.as_str())
        .map_or(&Value::Null, |project| &project.extracted);
    let mode = project["mode"].as_str().map(str::to_owned);
    let canonical = Canonical::new(
        project["format_version"].as_i64(),
        mode,
        hash,
        scan.documents.len(),
        scan.warnings.len(),
    );
    let documents =
        scan.documents.into_iter().map(|document| (document.path.clone(), document)).collect();
    Ok(Manifest::new(canonical, Documents::Given(documents), options, host.now().await?.utc()))
}
