//! `refresh-workflow`: brings everything that the package generates up to this version.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::memory::Memory;
use vibecompass_format::project;
use vibecompass_format::yaml::{self, Quoting};

use super::workflow::{self, Guides, WorkflowFile};
use super::{AgentFiles, AgentSync, SyncPlan};
use crate::lane::Lanes;
use crate::memory::compatibility::{self, CompatibilityReport, PackageStamp, StampStatus};
use crate::memory::manifest::{ManifestOptions, PreparedManifest};
use crate::memory::{Scan, Scope, skipped_warning};
use crate::store::{Backup, ChangeSet, with_root_lock};
use crate::{Error, FsPath, Host, Location, PACKAGE_VERSION, Project, Result, init};

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct RefreshOptions {
    #[serde(flatten)]
    pub location: Location,
    /// Without this, nothing is written.
    pub apply: bool,
    pub dry_run: bool,
    pub update_package_stamp: bool,
    pub allow_downgrade_templates: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Refreshed {
    pub root_dir: FsPath,
    tooling_root_dir: FsPath,
    pub dry_run: bool,
    applied: bool,
    pub compatibility: CompatibilityReport,
    pub project_file: StampChange,
    pub workflow_files: Vec<WorkflowFile>,
    pub manifest: ManifestChange,
    pub agent_file_sync: AgentSync,
    pub backups: Vec<Backup>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StampChange {
    path: FsPath,
    #[ts(type = r#""unchanged" | "stamp-create" | "stamp-update""#)]
    pub status: &'static str,
    pub changed: bool,
    package_version: Option<String>,
    pub warning: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ManifestChange {
    path: FsPath,
    #[ts(type = r#""updated" | "planned-update""#)]
    pub status: &'static str,
    pub document_count: usize,
    pub warning_count: usize,
}

pub async fn refresh_workflow(
    host: &Host,
    project: &Project,
    options: &RefreshOptions,
) -> Result<Refreshed> {
    if options.apply && options.dry_run {
        return Err(Error::input("--apply and --dry-run cannot be combined"));
    }
    project.config()?;
    let mut changes = ChangeSet::default();
    let scan = Scan::new(host, project, Scope::FACTS);
    if !options.apply {
        return plan(host, project, options, scan.read().await?, &mut changes).await;
    }
    with_root_lock(host, project, "refresh-workflow", async |lock| {
        let memory = scan.read_and_cache(lock, &mut changes).await?;
        let mut refreshed = plan(host, project, options, memory, &mut changes).await?;
        refreshed.backups = changes.backups.clone();
        refreshed.warnings.extend(lock.commit(host, changes).await?);
        Ok(refreshed)
    })
    .await
}

async fn plan(
    host: &Host,
    project: &Project,
    options: &RefreshOptions,
    mut memory: Memory,
    changes: &mut ChangeSet,
) -> Result<Refreshed> {
    let (config, dry_run) = (project.config()?, !options.apply);
    let compatibility = compatibility::inspect(host, project, PACKAGE_VERSION).await?;
    let stamp = &compatibility.compatibility.package;
    if stamp.status == StampStatus::Ahead && options.apply && !options.allow_downgrade_templates {
        let message = format!(
            "this root was set up by {}, which is newer than {PACKAGE_VERSION}",
            stamp.root_version.as_deref().unwrap_or_default()
        );
        return Err(Error::refused(message)
            .hint("Update the package, or pass --allow-downgrade-templates."));
    }

    let mut workflow_files =
        workflow::plan(host, project, config, Guides::Refresh, changes).await?;
    workflow_files.iter_mut().for_each(|file| file.status = file.status.planned(dry_run));
    let agent_file_sync = AgentFiles::load(host, project)
        .await?
        .sync(&SyncPlan { dry_run, ..SyncPlan::default() }, changes)?;
    let mut warnings = Vec::from_iter(skipped_warning(&memory));
    warnings.extend(
        init::ignore_local_files(host, project, "", changes)
            .await?
            .err()
            .map(|error| error.to_warning()),
    );

    let (project_file, restamped) = restamp(project, stamp, options);
    if let Some(text) = &restamped {
        memory.set_file(project::PATH, text);
    }
    let prepared = PreparedManifest::new(
        host,
        project,
        memory,
        &Lanes::load(host, project).await?,
        ManifestOptions::default(),
    )
    .await?;
    changes.put(prepared.manifest_path.clone(), prepared.to_file());
    if let Some(text) = restamped {
        changes.write(&project.config_file, text)?;
    }
    let manifest = ManifestChange {
        status: if dry_run { "planned-update" } else { "updated" },
        document_count: prepared.manifest.canonical.document_count,
        warning_count: prepared.manifest.canonical.warning_count,
        path: prepared.manifest_path,
    };
    Ok(Refreshed {
        root_dir: project.root.clone(),
        tooling_root_dir: project.tooling_root.clone(),
        dry_run,
        applied: options.apply,
        compatibility,
        project_file,
        workflow_files,
        manifest,
        agent_file_sync,
        backups: Vec::new(),
        warnings,
    })
}

/// With the new text of `project.yaml`, if it changes.
fn restamp(
    project: &Project,
    stamp: &PackageStamp,
    options: &RefreshOptions,
) -> (StampChange, Option<String>) {
    let file = &project.config_file;
    let unchanged = |warning| StampChange {
        path: file.path.clone(),
        status: "unchanged",
        changed: false,
        package_version: stamp.root_version.clone(),
        warning,
    };
    let status = match stamp.root_version.as_deref() {
        None => "stamp-create",
        Some(version) if version != PACKAGE_VERSION && options.update_package_stamp => {
            "stamp-update"
        }
        Some(_) => return (unchanged(None), None),
    };
    let edited = file.editable().and_then(|source| {
        yaml::set(
            &source.unwrap_or_default(),
            &["metadata", "package_version"],
            PACKAGE_VERSION.into(),
            Quoting::WhereNeeded,
        )
        .map_err(|error| Error::bad_file(&file.path, error.reason))
    });
    match edited {
        Ok(text) => (
            StampChange {
                status,
                changed: true,
                package_version: Some(PACKAGE_VERSION.to_owned()),
                ..unchanged(None)
            },
            Some(text),
        ),
        Err(error) => (unchanged(Some(error.to_warning())), None),
    }
}
