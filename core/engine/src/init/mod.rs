//! `init`: makes a new memory root.

pub mod detect;
mod gitignore;
mod project_file;
mod scaffold;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::project::{self, ProjectFile};

pub(crate) use self::gitignore::{SHOW_DOCS, hide_home, ignore_local_files};
pub use self::project_file::{COMMIT_TEMPLATE, Placement, RepoSpec, SyncSpec};
use crate::agent::workflow::{self, Guides};
use crate::agent::{AgentFiles, AgentSync, FileStatus, Format, SyncPlan};
use crate::clock::{self, Moment};
use crate::input::given;
use crate::lane::Lanes;
use crate::memory::manifest::{ManifestOptions, PreparedManifest};
use crate::memory::{Scan, Scope, skipped_warning};
use crate::project::DEFAULT_ROOT;
use crate::store::{Backup, ChangeSet, with_root_lock};
use crate::{Error, FsPath, Host, Location, Project, Result};

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct InitOptions {
    #[serde(flatten)]
    pub location: Location,
    pub name: String,
    #[ts(type = r#""local-only" | "local-primary" | "hosted-only""#)]
    pub mode: String,
    pub slug: Option<String>,
    pub description: Option<String>,
    pub repos: Vec<RepoSpec>,
    pub sync: Option<SyncSpec>,
    pub placement_pattern: Option<Placement>,
    pub bootstrap: Bootstrap,
    /// Append the managed block to agent files that have none.
    pub adopt_existing_agent_files: bool,
    pub close_session_git_publish: bool,
    pub close_session_git_remote: Option<String>,
    /// Merged into the `metadata` of `project.yaml`.
    #[ts(optional, type = "Record<string, unknown>")]
    pub metadata: Option<vibecompass_format::yaml::Map>,
    #[ts(optional, type = "string | Date")]
    pub generated_at: Option<String>,
    /// Replace an existing `project.yaml`, keeping a copy.
    pub force: bool,
    pub replace_active_lanes: bool,
}

#[derive(Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Bootstrap {
    /// Add a README to each folder.
    #[ts(optional, as = "Option<bool>")]
    pub workflow: bool,
    #[ts(optional, as = "Option<bool>")]
    pub claude: bool,
    #[ts(optional, as = "Option<bool>")]
    pub agents: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Initialized {
    pub root_dir: FsPath,
    pub tooling_root_dir: FsPath,
    pub project_file_path: FsPath,
    gitignore_path: FsPath,
    pub gitignore_updated: bool,
    pub sync_env_var: Option<String>,
    pub context_file_path: FsPath,
    pub scaffold_created_files: Vec<FsPath>,
    pub scaffold_skipped_files: Vec<FsPath>,
    pub agent_file_sync: AgentSync,
    pub backups: Vec<Backup>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct InitOutcome {
    #[serde(flatten)]
    pub report: Initialized,
    #[serde(flatten)]
    pub manifest: PreparedManifest,
}

pub async fn initialize(host: &Host, options: &InitOptions, scope: Scope) -> Result<InitOutcome> {
    let mut warnings = Vec::new();
    let project = &options.project(host).await?;
    let (source, config) = project_file::build(options, &project.root.folder(), &mut warnings)?;
    let now = moment(host, options).await?;
    project.boundary.inspect_one(host, &project.root).await?;
    refuse_existing(project, options)?;

    with_root_lock(host, project, "init", async |lock| {
        let mut changes = ChangeSet::default();
        let mut memory = Scan::new(host, project, scope).read_and_cache(lock, &mut changes).await?;
        let lanes = Lanes::load(host, project).await?;
        refuse_open_lanes(&lanes, options)?;

        let (mut created, mut skipped) = (Vec::new(), Vec::new());
        for (path, text) in scaffold::starter_files(&config, &memory, &now.date()) {
            let [file] = project.boundary.read(host, [project.path(&path)]).await?;
            if file.is_missing() {
                memory.set_file(&path, &text);
                changes.write(&file, text)?;
            }
            if file.is_missing() { &mut created } else { &mut skipped }.push(file.path);
        }
        let Bootstrap { workflow, claude, agents } = options.bootstrap;
        let guides = if workflow || claude || agents { Guides::Missing } else { Guides::Needed };
        for guide in workflow::plan(host, project, &config, guides, &mut changes).await? {
            warnings.extend(guide.warning);
            if guide.relative_path != workflow::CONTEXT {
                if guide.status == FileStatus::Create { &mut created } else { &mut skipped }
                    .push(guide.path);
            }
        }
        let agent_file_sync = agent_files(host, project, &config, options, &mut changes).await?;
        for file in agent_file_sync
            .results
            .iter()
            .filter(|file| wanted_formats(options).contains(&file.format))
        {
            if file.status == FileStatus::Create { &mut created } else { &mut skipped }
                .push(file.path.clone());
        }
        let gitignore = ignore_local_files(host, project, "", &mut changes).await?;
        let gitignore_updated =
            gitignore.map_err(|error| warnings.push(error.to_warning())) == Ok(true);

        memory.set_file(project::PATH, &source);
        warnings.extend(skipped_warning(&memory));
        let manifest_options =
            ManifestOptions { generated_at: Some(now.utc()), ..ManifestOptions::default() };
        let manifest =
            PreparedManifest::new(host, project, memory, &lanes, manifest_options).await?;
        changes.put(manifest.manifest_path.clone(), manifest.to_file());
        changes.write_keeping_copy(&project.root, &project.config_file, source)?;
        let backups = changes.backups.clone();
        warnings.extend(lock.commit(host, changes).await?);
        let report = Initialized {
            root_dir: project.root.clone(),
            tooling_root_dir: project.tooling_root.clone(),
            project_file_path: project.config_file.path.clone(),
            gitignore_path: project.path(gitignore::PATH),
            gitignore_updated,
            sync_env_var: config.settings["sync"]["credential_env_var"].as_str().map(str::to_owned),
            context_file_path: project.path(workflow::CONTEXT),
            scaffold_created_files: created,
            scaffold_skipped_files: skipped,
            agent_file_sync,
            backups,
            warnings,
        };
        Ok(InitOutcome { report, manifest })
    })
    .await
}

impl InitOptions {
    /// `init` does not search: the root goes where the options say.
    pub async fn project(&self, host: &Host) -> Result<Project> {
        let cwd = self.location.cwd(host).await?;
        let is_dedicated = self.placement_pattern == Some(Placement::DedicatedMemoryRepo);
        let owner = given(&self.location.tooling_root_dir).map(|folder| cwd.resolve(folder));
        let named = given(&self.location.root_dir).map(|root| cwd.resolve(root));
        let root = named.clone().unwrap_or_else(|| {
            owner.as_ref().unwrap_or(&cwd).join(if is_dedicated { "" } else { DEFAULT_ROOT })
        });
        let tooling_root = owner.or_else(|| is_dedicated.then(|| root.clone()));
        Project::at(host, cwd, root, tooling_root, named.is_some()).await
    }
}

async fn moment(host: &Host, options: &InitOptions) -> Result<Moment> {
    let now = host.now().await?;
    let Some(typed) = given(&options.generated_at) else { return Ok(now) };
    let epoch_ms = clock::epoch_ms(typed)
        .ok_or_else(|| Error::input(format!("generatedAt \"{typed}\" is not an ISO 8601 time")))?;
    Ok(Moment { epoch_ms, ..now })
}

fn refuse_existing(project: &Project, options: &InitOptions) -> Result<()> {
    if project.config_file.bytes()?.is_none() || options.force {
        return Ok(());
    }
    Err(Error::refused(format!("{} already exists", project.config_file.path)).hint(format!(
        "Run `vibecompass status --root {}` to see it, or pass --force to replace it.",
        project.root.relative_to(&project.cwd)
    )))
}

fn refuse_open_lanes(lanes: &Lanes, options: &InitOptions) -> Result<()> {
    let ids: Vec<&str> = lanes.iter().map(|lane| lane.id.as_str()).collect();
    if ids.is_empty() || (options.force && options.replace_active_lanes) {
        return Ok(());
    }
    Err(Error::refused(format!("this root has active lanes: {}", ids.join(", ")))
        .hint("Close them, or pass --force --replace-active-lanes, which keeps them."))
}

fn wanted_formats(options: &InitOptions) -> Vec<Format> {
    let wanted = [
        (options.bootstrap.claude, Format::ClaudeMd),
        (options.bootstrap.agents, Format::AgentsMd),
    ];
    wanted.into_iter().filter_map(|(is_wanted, format)| is_wanted.then_some(format)).collect()
}

async fn agent_files(
    host: &Host,
    project: &Project,
    config: &ProjectFile,
    options: &InitOptions,
    changes: &mut ChangeSet,
) -> Result<AgentSync> {
    let plan = SyncPlan {
        adopt: options.adopt_existing_agent_files,
        create: Some(&wanted_formats(options)),
        ..SyncPlan::default()
    };
    Ok(AgentFiles::load(host, project).await?.sync_for(config, &plan, changes))
}
