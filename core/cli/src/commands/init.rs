use clap::Args;
use serde_json::json;
use vibecompass_engine::agent::FileStatus;
use vibecompass_engine::ask::Guide;
use vibecompass_engine::init::{
    self, Bootstrap, InitOptions, Initialized, Placement, RepoSpec, SyncSpec,
};
use vibecompass_engine::input::required;
use vibecompass_engine::lane::{self, LaneId, StartOptions};
use vibecompass_engine::memory::Scope;
use vibecompass_engine::{Error, Host, Location, Project, Result};
use vibecompass_format::project::MODES;

use super::sessions;
use crate::flags::{Place, one_of};
use crate::guided;
use crate::report::Report;

pub const PLACEMENTS: [&str; 3] = ["workspace-root", "primary-repo", "dedicated-memory-repo"];

#[derive(Args)]
pub struct Init {
    /// Ask for what the flags leave open; with no terminal, take the detected defaults
    #[arg(long)]
    guided: bool,
    /// The project's name
    #[arg(long, value_name = "TEXT", required_unless_present = "guided")]
    name: Option<String>,
    /// Whether the memory will be shared through the hosted app
    #[arg(long, value_parser = MODES, required_unless_present = "guided")]
    mode: Option<String>,
    /// A git repository of the project (repeatable)
    #[arg(long, value_name = "ID=REMOTE")]
    repo: Vec<String>,
    /// A local folder of the project (repeatable)
    #[arg(long, value_name = "ID=PATH")]
    repo_local: Vec<String>,
    /// A repository's default branch (repeatable)
    #[arg(long, value_name = "ID=BRANCH")]
    repo_branch: Vec<String>,
    /// A short name for the project
    #[arg(long, value_name = "TEXT")]
    slug: Option<String>,
    /// One line about the project
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// Where the memory lives; a dedicated repo is itself the root
    #[arg(long, value_parser = one_of::<Placement>(&PLACEMENTS))]
    placement: Option<Placement>,
    /// Add a README to each memory folder
    #[arg(long)]
    with_workflow: bool,
    /// Create CLAUDE.md if there is none
    #[arg(long)]
    with_claude: bool,
    /// Create AGENTS.md if there is none
    #[arg(long)]
    with_agents: bool,
    /// Append the managed block to agent files that have none
    #[arg(long)]
    adopt_existing_agent_files: bool,
    /// Open a first lane; implies --with-claude
    #[arg(long)]
    start_session: bool,
    /// That lane's name
    #[arg(long, value_name = "LANE", requires = "start_session")]
    session_id: Option<String>,
    /// What that lane is for
    #[arg(long, value_name = "TEXT", requires = "start_session")]
    session_working_on: Option<String>,
    /// Tell agents to commit and push when they close a session
    #[arg(long)]
    close_session_git_publish: bool,
    /// The remote for that push [default: origin]
    #[arg(long, value_name = "NAME")]
    close_session_git_remote: Option<String>,
    /// The hosted app's address
    #[arg(long, value_name = "URL")]
    sync_api_url: Option<String>,
    /// The project's id there
    #[arg(long, value_name = "ID")]
    sync_project_id: Option<String>,
    /// The environment variable that will hold the token
    #[arg(long, value_name = "NAME")]
    sync_credential_env_var: Option<String>,
    /// Replace an existing project.yaml, keeping a copy
    #[arg(long)]
    force: bool,
    /// With --force, go on though lanes are open; they are kept
    #[arg(long)]
    replace_active_lanes: bool,
    #[command(flatten)]
    place: Place,
}

/// The lane that `init` opens.
#[derive(Default)]
pub struct FirstLane {
    pub id: Option<String>,
    pub working_on: Option<String>,
}

impl Init {
    pub async fn run(self, host: &Host, has_terminal: bool, report: &mut Report) -> Result<()> {
        let (is_guided, as_json) = (self.guided, self.place.common.json);
        let (mut options, mut first_lane) = self.into_options()?;
        let mut chosen = Vec::new();
        if is_guided {
            let mut guide = guided::Interview(Guide::new(host, has_terminal));
            if let Some(existing) = guide.existing_root(&options).await? {
                guided::describe_existing(report, &existing, as_json);
                return Ok(());
            }
            guide.complete(&mut options, &mut first_lane).await?;
            chosen = guide.0.chosen;
        }
        if options.repos.is_empty() {
            return Err(Error::input("a project needs a repo")
                .hint("Pass --repo-local app=. or --repo app=REMOTE, or use --guided."));
        }
        let mut start = first_lane.map(start_options).transpose()?;
        options.bootstrap.claude |= start.is_some();

        let cwd = options.location.cwd(host).await?;
        let initialized = init::initialize(host, &options, Scope::FACTS).await?.report;
        report.warn(&initialized.warnings);
        report.warn_of_agent_files(&initialized.agent_file_sync);
        if !as_json {
            report
                .list("No terminal to ask on, so these were chosen (flags override them)", &chosen);
            describe(report, &initialized);
            let folder = &initialized.tooling_root_dir;
            if !cwd.is_within(folder) {
                report.line(format!("Run later commands, and your agent, from {folder}."));
            }
        }
        let mut started = None;
        if let Some(start) = &mut start {
            start.repos =
                options.repos.iter().map(|repo| repo.id.clone()).collect::<Vec<_>>().into();
            let (root, tooling_root) =
                (initialized.root_dir.to_string(), initialized.tooling_root_dir.to_string());
            let location =
                Location { cwd: None, root_dir: Some(root), tooling_root_dir: Some(tooling_root) };
            let outcome = async {
                lane::start_session(
                    host,
                    &Project::open(host, &location).await?,
                    start,
                    Scope::FACTS,
                )
                .await
            };
            started = Some(outcome.await.map_err(|error| {
                error
                    .hint("The memory was created. Open the lane with `vibecompass start-session`.")
            })?);
        }
        match (started.map(|outcome| outcome.report), as_json) {
            (lane, true) => {
                report.json(&json!({ "init": initialized, "chosen": chosen, "session": lane }))
            }
            (Some(lane), false) => sessions::describe_start(report, &lane),
            (None, false) => report.line(next_step(&initialized)),
        }
        Ok(())
    }

    fn into_options(self) -> Result<(InitOptions, Option<FirstLane>)> {
        let sync = [self.sync_api_url, self.sync_project_id, self.sync_credential_env_var];
        let has_sync = sync.iter().any(Option::is_some);
        let [api_url, project_id, credential_env_var] = sync.map(Option::unwrap_or_default);
        let options = InitOptions {
            location: self.place.location(),
            name: self.name.unwrap_or_default(),
            mode: self.mode.unwrap_or_default(),
            slug: self.slug,
            description: self.description,
            repos: repos(&self.repo, &self.repo_local, &self.repo_branch)?,
            sync: has_sync.then_some(SyncSpec { api_url, project_id, credential_env_var }),
            placement_pattern: self.placement,
            bootstrap: Bootstrap {
                workflow: self.with_workflow,
                claude: self.with_claude,
                agents: self.with_agents,
            },
            adopt_existing_agent_files: self.adopt_existing_agent_files,
            close_session_git_publish: self.close_session_git_publish,
            close_session_git_remote: self.close_session_git_remote,
            force: self.force,
            replace_active_lanes: self.replace_active_lanes,
            ..InitOptions::default()
        };
        Ok((
            options,
            self.start_session
                .then_some(FirstLane { id: self.session_id, working_on: self.session_working_on }),
        ))
    }
}

fn repos(remotes: &[String], folders: &[String], branches: &[String]) -> Result<Vec<RepoSpec>> {
    // The value is not echoed: a remote may hold a token.
    let pair = |typed: &String, form: &str| {
        let (id, value) =
            typed.split_once('=').map(|(id, value)| (id.trim(), value.trim())).unwrap_or_default();
        if id.is_empty() || value.is_empty() || id.contains("://") {
            Err(Error::input(format!("expected {form}")))
        } else {
            Ok((id.to_owned(), Some(value.to_owned())))
        }
    };
    let remotes = remotes.iter().map(|typed| {
        pair(typed, "--repo ID=REMOTE").map(|(id, remote)| RepoSpec {
            id,
            remote,
            ..RepoSpec::default()
        })
    });
    let folders = folders.iter().map(|typed| {
        pair(typed, "--repo-local ID=PATH").map(|(id, path)| RepoSpec {
            id,
            path,
            ..RepoSpec::default()
        })
    });
    let mut repos = remotes.chain(folders).collect::<Result<Vec<_>>>()?;
    for typed in branches {
        let (id, branch) = pair(typed, "--repo-branch ID=BRANCH")?;
        let repo = repos.iter_mut().find(|repo| repo.id == id);
        repo.ok_or_else(|| {
            Error::input(format!("--repo-branch names {id}, which no --repo does"))
        })?
        .default_branch = branch;
    }
    Ok(repos)
}

/// Checked before anything is written.
fn start_options(lane: FirstLane) -> Result<StartOptions> {
    let (session_id, working_on) =
        (lane.id.unwrap_or_default(), lane.working_on.unwrap_or_default());
    LaneId::parse(required(&session_id, "with --start-session, --session-id")?)?;
    required(&working_on, "with --start-session, --session-working-on")?;
    Ok(StartOptions { session_id, working_on, ..StartOptions::default() })
}

fn describe(report: &mut Report, initialized: &Initialized) {
    report.line(format!("Initialized VibeCompass project memory at {}", initialized.root_dir));
    let written = [&initialized.project_file_path, &initialized.context_file_path]
        .into_iter()
        .chain(&initialized.scaffold_created_files);
    let amended = initialized
        .agent_file_sync
        .results
        .iter()
        .filter(|file| matches!(file.status, FileStatus::Adopt | FileStatus::Update));
    report.list("Wrote", written.chain(amended.map(|file| &file.path)));
    report.backups(&initialized.backups);
}

fn next_step(initialized: &Initialized) -> &'static str {
    let has_block = |status| {
        matches!(
            status,
            FileStatus::Create | FileStatus::Adopt | FileStatus::Update | FileStatus::Unchanged
        )
    };
    if initialized.agent_file_sync.results.iter().any(|file| has_block(file.status)) {
        "Next: say \"start session\" or \"docs review\" to your agent."
    } else {
        "Next: run `vibecompass sync-agents --adopt-existing`, so that your agent finds the memory."
    }
}
