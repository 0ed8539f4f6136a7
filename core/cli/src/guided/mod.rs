//! `init --guided`: fills in what the flags leave open.

use std::ops::{Deref, DerefMut};

use serde_json::json;
use vibecompass_engine::agent::Format;
use vibecompass_engine::ask::Guide;
use vibecompass_engine::error::bullets;
use vibecompass_engine::init::detect::{self, Checkout, ExistingRoot};
use vibecompass_engine::init::{InitOptions, Placement, RepoSpec};
use vibecompass_engine::input::given;
use vibecompass_engine::lane::LaneId;
use vibecompass_engine::slug::slug;
use vibecompass_engine::store::read_inside;
use vibecompass_engine::{Error, FsPath, Result};
use vibecompass_format::managed_block;
use vibecompass_format::project::remote::without_login;

use crate::commands::init::{FirstLane, PLACEMENTS};
use crate::report::Report;

const MAX_REPOS: usize = 50;

/// A guide with the questions of `init`.
pub struct Interview<'h>(pub Guide<'h>);

impl<'h> Deref for Interview<'h> {
    type Target = Guide<'h>;

    fn deref(&self) -> &Guide<'h> {
        &self.0
    }
}

impl DerefMut for Interview<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Interview<'_> {
    /// A root that makes a new one needless.
    pub async fn existing_root(&mut self, options: &InitOptions) -> Result<Option<ExistingRoot>> {
        if options.force {
            return Ok(None);
        }
        let cwd = options.location.cwd(self.host).await?;
        let named = given(&options.location.root_dir).map(|root| cwd.resolve(root));
        let is_named = named.is_some();
        let mut roots = detect::existing_roots(self.host, &cwd, named).await?;
        if roots.len() > 1 {
            let message = format!(
                "there are several memory roots here:{}",
                bullets(roots.iter().map(|found| &found.root))
            );
            return Err(Error::refused(message).hint("Pass --root to say which you mean."));
        }
        let Some(found) = roots.pop() else { return Ok(None) };
        let is_above = !is_named && !found.root.is_within(&cwd);
        let is_wanted = !(is_above && self.has_terminal)
            || self.confirm(&format!("Use the memory at {}", found.root), true).await?;
        Ok(is_wanted.then_some(found))
    }

    pub async fn complete(
        &mut self,
        options: &mut InitOptions,
        first_lane: &mut Option<FirstLane>,
    ) -> Result<()> {
        let cwd = options.location.cwd(self.host).await?;
        let detected = if options.repos.is_empty() {
            detect::checkouts(self.host, &cwd).await?
        } else {
            Vec::new()
        };
        if options.name.trim().is_empty() {
            let folder = if let [only] = &detected[..] { &only.folder } else { &cwd };
            let name = detect::project_name(self.host, folder).await?;
            options.name = self.text("Project name", &name).await?;
        }
        if options.mode.is_empty() {
            let goal = self
                .choose("Goal", &["share-later", "local-only", "hosted-only"], "share-later")
                .await?;
            options.mode = if goal == "share-later" { "local-primary" } else { goal }.to_owned();
        }
        let detected = if options.repos.is_empty() {
            self.repos(&cwd, detected, options).await?
        } else {
            Vec::new()
        };
        self.placement(&cwd, options, &detected).await?;
        let project = options.project(self.host).await?;
        // A checkout is looked for under its id beside the root, unless its path says otherwise.
        let workspace = project.root.folder();
        for Checkout { folder, repo } in detected {
            let path = Some(folder.relative_to(&workspace)).filter(|path| *path != repo.id);
            options.repos.push(RepoSpec { path, ..repo });
        }
        self.hosted(options).await?;
        self.agent_files(&project.tooling_root, options).await?;
        self.first_lane(first_lane).await?;
        if !options.close_session_git_publish
            && options.close_session_git_remote.is_none()
            && self.confirm("Have agents commit and push when they close a session", false).await?
        {
            options.close_session_git_remote = Some(self.text("Git remote", "origin").await?);
        }
        Ok(())
    }

    /// Gives the checkouts that were detected and accepted. Repos that are typed go in `options`.
    async fn repos(
        &mut self,
        cwd: &FsPath,
        detected: Vec<Checkout>,
        options: &mut InitOptions,
    ) -> Result<Vec<Checkout>> {
        let describe = |found: &Checkout| {
            format!(
                "{} at {}",
                found.repo.id,
                without_login(found.repo.remote.as_deref().unwrap_or_default())
            )
        };
        let names: Vec<String> = detected.iter().map(describe).collect();
        if !detected.is_empty()
            && self.confirm(&format!("Use the detected repos ({})", names.join("; ")), true).await?
        {
            return Ok(detected);
        }
        let read_count =
            async |answer: &str| {
                answer.parse().ok().filter(|count| (1..=MAX_REPOS).contains(count)).ok_or_else(
                    || Error::input(format!("Answer with a number from 1 to {MAX_REPOS}.")),
                )
            };
        let count = self.ask("Number of repos", "1", read_count).await?;
        for number in 1..=count {
            let suggestion =
                if count == 1 { detect::repo_id(cwd.name()) } else { format!("repo-{number}") };
            let read_id = async |id: &str| match options.repos.iter().any(|repo| repo.id == id) {
                true => Err(Error::input("That id is taken.")),
                false => Ok(id.to_owned()),
            };
            let id = self.ask("Repo id", &suggestion, read_id).await?;
            let remote = if options.mode == "hosted-only" {
                Some(self.text(&format!("Git remote of {id} (--repo)"), "").await?)
            } else {
                self.optional_text(&format!("Git remote of {id} (none for a local folder)")).await?
            };
            let (path, default_branch) = match remote {
                Some(_) => (None, self.optional_text(&format!("Default branch of {id}")).await?),
                None => (Some(".".to_owned()), None),
            };
            options.repos.push(RepoSpec { id, remote, path, default_branch, source: None });
        }
        Ok(Vec::new())
    }

    async fn placement(
        &mut self,
        cwd: &FsPath,
        options: &mut InitOptions,
        detected: &[Checkout],
    ) -> Result<()> {
        let location = &mut options.location;
        let is_placed = location.root_dir.is_some() || location.tooling_root_dir.is_some();
        match detected {
            _ if options.placement_pattern.is_some() => {}
            [only] => {
                options.placement_pattern = Some(Placement::PrimaryRepo);
                location.tooling_root_dir = location
                    .tooling_root_dir
                    .take()
                    .or_else(|| (!is_placed).then(|| only.folder.to_string()));
            }
            [_, ..] => options.placement_pattern = Some(Placement::WorkspaceRoot),
            [] => {
                options.placement_pattern = Some(self.ask_placement(options.repos.len()).await?);
                if !is_placed {
                    let host = self.host;
                    let read_folder =
                        async |answer: &str| match host.exists(cwd.resolve(answer)).await? {
                            true => Ok(answer.to_owned()),
                            false => Err(Error::input("There is no such folder.")),
                        };
                    location.tooling_root_dir =
                        Some(self.ask("Folder that holds the memory", ".", read_folder).await?);
                }
            }
        }
        Ok(())
    }

    async fn ask_placement(&mut self, repo_count: usize) -> Result<Placement> {
        let mut name = "primary-repo";
        if repo_count > 1 {
            let is_shared =
                self.confirm("Are the repos side by side in one workspace", true).await?;
            if !self.confirm("Is one of them the central repo", false).await? {
                name = if is_shared { "workspace-root" } else { "dedicated-memory-repo" };
            }
        }
        if !self.confirm(&format!("Use the {name} placement"), true).await? {
            name = self.choose("Placement", &PLACEMENTS, name).await?;
        }
        serde_json::from_value(name.into()).map_err(|error| Error::input(error.to_string()))
    }

    async fn hosted(&mut self, options: &mut InitOptions) -> Result<()> {
        let has_terminal = self.has_terminal;
        // The project id has no default, so with nobody to ask there is nothing to connect to.
        if options.sync.is_none()
            && !(options.mode == "hosted-only"
                && self.0.confirm("Connect to the hosted app now", has_terminal).await?)
        {
            return Ok(());
        }
        let sync = options.sync.get_or_insert_default();
        let questions = [
            (&mut sync.api_url, "Address of the hosted app", "https://vibecompass.dev"),
            (&mut sync.project_id, "Project id (--sync-project-id)", ""),
            (
                &mut sync.credential_env_var,
                "Variable that will hold the token",
                "VIBECOMPASS_SYNC_TOKEN",
            ),
        ];
        for (field, question, default) in
            questions.into_iter().filter(|(field, ..)| field.is_empty())
        {
            *field = self.text(question, default).await?;
        }
        Ok(())
    }

    async fn agent_files(&mut self, owner: &FsPath, options: &mut InitOptions) -> Result<()> {
        let wanted = &mut options.bootstrap;
        wanted.workflow = wanted.workflow
            || wanted.claude
            || wanted.agents
            || self.confirm("Add a README to each memory folder", true).await?;
        wanted.claude =
            wanted.claude || self.confirm("Create CLAUDE.md if there is none", true).await?;
        wanted.agents =
            wanted.agents || self.confirm("Create AGENTS.md if there is none", true).await?;
        let mut unmarked = Vec::new();
        for name in Format::ALL.map(Format::file) {
            let file = read_inside(self.host, owner, owner.join(name)).await?;
            unmarked.extend(
                file.text()
                    .ok()
                    .flatten()
                    .filter(|text| managed_block::find(text) == Ok(None))
                    .map(|_| name),
            );
        }
        if !unmarked.is_empty() && !options.adopt_existing_agent_files {
            options.adopt_existing_agent_files = self
                .confirm(&format!("Append the managed block to {}", unmarked.join(", ")), false)
                .await?;
        }
        Ok(())
    }

    async fn first_lane(&mut self, first_lane: &mut Option<FirstLane>) -> Result<()> {
        if first_lane.is_none() && !self.confirm("Open a lane now", false).await? {
            return Ok(());
        }
        let lane = first_lane.get_or_insert_default();
        let working_on = match lane.working_on.take() {
            Some(typed) => typed,
            None => self.text("What the lane is for", "Set up project memory").await?,
        };
        if lane.id.is_none() {
            let suggestion = LaneId::parse(&slug(&working_on, LaneId::MAX_LENGTH - 1))
                .map_or("builder-session".to_owned(), |id| id.to_string());
            lane.id = Some(
                self.ask("Lane id", &suggestion, async |id| Ok(LaneId::parse(id)?.to_string()))
                    .await?,
            );
        }
        lane.working_on = Some(working_on);
        Ok(())
    }
}

pub fn describe_existing(report: &mut Report, existing: &ExistingRoot, as_json: bool) {
    if as_json {
        return report.json(&json!({ "existingRootDir": existing.root }));
    }
    report.line(format!(
        "Project memory for {} already exists at {}, so nothing was written.",
        existing.config.name(),
        existing.root
    ));
    report.list(
        "Next",
        ["vibecompass status", "vibecompass start-session --id LANE_ID --working-on \"TASK\""],
    );
}
