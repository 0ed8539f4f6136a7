use clap::Args;
use vibecompass_engine::agent::refresh::{RefreshOptions, refresh_workflow};
use vibecompass_engine::agent::{SyncOptions, sync_agent_files};
use vibecompass_engine::{Host, Project, Result};

use crate::flags::{self, Place};
use crate::report::Report;

#[derive(Args)]
pub struct Sync {
    /// Only claude_md, agents_md, cursor_rules or copilot_instructions
    #[arg(long, value_name = "NAME")]
    format: Option<String>,
    /// Append the block to files that have none
    #[arg(long)]
    adopt_existing: bool,
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    place: Place,
}

impl Sync {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let Self { format, adopt_existing, dry_run, place } = self;
        let options = SyncOptions {
            location: place.location(),
            format,
            adopt_existing,
            dry_run,
            existing_only: false,
        };
        let sync =
            sync_agent_files(host, &flags::open(host, &options.location, report).await?, &options)
                .await?;
        report.warn_of_agent_files(&sync);
        if place.common.json {
            report.json(&sync);
        } else if sync.results.is_empty() {
            report.line("Every format is turned off under metadata.agent_files in project.yaml.");
        } else {
            report.agent_files(&sync, false);
            report.backups(&sync.backups);
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct Refresh {
    /// Write the changes
    #[arg(long)]
    apply: bool,
    /// Say what would change, and write nothing (the default)
    #[arg(long)]
    dry_run: bool,
    /// Record this version in project.yaml even if it records another
    #[arg(long)]
    update_package_stamp: bool,
    /// Apply even if a newer version set the root up
    #[arg(long)]
    allow_downgrade_templates: bool,
    #[command(flatten)]
    place: Place,
}

impl Refresh {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let Self { apply, dry_run, update_package_stamp, allow_downgrade_templates, place } = self;
        let options = RefreshOptions {
            location: place.location(),
            apply,
            dry_run,
            update_package_stamp,
            allow_downgrade_templates,
        };
        let refreshed =
            refresh_workflow(host, &Project::open(host, &options.location).await?, &options)
                .await?;
        if let Some(warning) = refreshed
            .compatibility
            .compatibility
            .package
            .warning()
            .filter(|_| !refreshed.project_file.changed)
        {
            report.warn_of_compatibility(&warning.message);
        }
        report.warn(refreshed.warnings.iter().chain(&refreshed.project_file.warning));
        report.warn(refreshed.workflow_files.iter().filter_map(|file| file.warning.as_ref()));
        report.warn_of_agent_files(&refreshed.agent_file_sync);
        if place.common.json {
            report.json(&refreshed);
            return Ok(());
        }
        report.line(format!(
            "{} workflow refresh for {}",
            if apply { "Applied" } else { "Planned" },
            refreshed.root_dir
        ));
        let files = refreshed
            .workflow_files
            .iter()
            .map(|file| format!("{}: {}", file.relative_path, file.status));
        let others = [
            format!("project.yaml: {}", refreshed.project_file.status),
            format!("state/manifest.json: {}", refreshed.manifest.status),
        ];
        report.list("Workflow files", files.chain(others));
        report.agent_files(&refreshed.agent_file_sync, false);
        report.backups(&refreshed.backups);
        if !apply {
            report.line("Nothing was written. Run it again with --apply.");
        }
        Ok(())
    }
}
