//! What must hold before a branch or a worktree is made for a lane.

use vibecompass_format::project::Repo;
use vibecompass_format::yaml;

use super::bind::{Binding, BoundRepo, Mode};
use super::remove::removal_command;
use crate::git::{Checkout, Git, Status};
use crate::input::given;
use crate::lane::{Lane, Lanes, StartOptions};
use crate::project::marker;
use crate::{Error, FsPath, Host, Project, Result};

impl Binding {
    /// Checks the flags alone.
    pub fn wanted_branch(options: &StartOptions) -> Result<Option<&str>> {
        match given(&options.branch) {
            None if options.worktree => Err(Error::input("--worktree needs --branch")),
            None if options.branch.is_some() => Err(Error::input("--branch cannot be blank")),
            Some(_) if options.repos.is_empty() => {
                Err(Error::input("--branch needs a --repo to make the branch in"))
            }
            Some(name) if name.contains("@{") || name.starts_with('-') || name == "@" => {
                Err(bad_name(name))
            }
            name => Ok(name),
        }
    }

    /// Changes nothing.
    pub async fn plan(
        host: &Host,
        project: &Project,
        (lane_id, branch): (&str, &str),
        repos: &[&Repo],
        container: Option<FsPath>,
        lanes: &Lanes,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut bound: Vec<BoundRepo> = Vec::new();
        for repo in repos {
            let source = source(host, project, repo).await?;
            if let Some(twin) = bound.iter().find(|other| other.source.common == source.common) {
                let message =
                    format!("repos {} and {} are one git repository", twin.repo_id, repo.id);
                return Err(Error::refused(message).hint("Name only one of them with --repo."));
            }
            check_other_lanes(repo, branch, lanes, warnings)?;
            bound.push(in_repo(host, repo, source, branch, container.as_ref(), warnings).await?);
        }
        if let Some(container) = &container {
            check_container(host, project, lane_id, container, &bound).await?;
        }
        Ok(Self { branch: branch.to_owned(), container, repos: bound })
    }
}

fn bad_name(name: &str) -> Error {
    Error::input(format!("--branch \"{name}\" is not a valid git branch name"))
}

async fn source(host: &Host, project: &Project, repo: &Repo) -> Result<Checkout> {
    let refuse =
        |reason: String| Error::refused(format!("repo {} cannot get a branch: {reason}", repo.id));
    if !yaml::is_simple_key(&repo.id) {
        return Err(refuse("its id cannot be a key in session.yaml".into()).hint(
            "In project.yaml, give it an id of letters, digits, - and _ that starts with a letter.",
        ));
    }
    let folder = project.checkout(repo);
    match Checkout::at(host, &folder).await? {
        None => Err(refuse(format!("{folder} is not the top level of a git repository"))
            .hint("Set the repo's path in project.yaml to its checkout.")),
        Some(git) if git.top != project.real_root && git.top.is_within(&project.real_root) => {
            Err(refuse(format!("{folder} is inside the memory root")))
        }
        Some(git) => Ok(git),
    }
}

fn check_other_lanes(
    repo: &Repo,
    branch: &str,
    lanes: &Lanes,
    warnings: &mut Vec<String>,
) -> Result<()> {
    for Lane { id, branch: theirs, .. } in lanes.iter().filter(|lane| lane.repos.contains(&repo.id))
    {
        let Some(theirs) = theirs else { continue };
        let fact = format!("lane \"{id}\" has the branch {theirs} in repo {}", repo.id);
        if theirs == branch {
            return Err(Error::refused(fact).hint("Choose another --branch."));
        }
        warnings.push(format!("{fact}, so the two will have to be merged"));
    }
    Ok(())
}

async fn in_repo(
    host: &Host,
    repo: &Repo,
    source: Checkout,
    branch: &str,
    container: Option<&FsPath>,
    warnings: &mut Vec<String>,
) -> Result<BoundRepo> {
    let (git, id) = (Git::at(host, &source.top), &repo.id);
    let head = git.commit("HEAD").await?.ok_or_else(|| {
        Error::refused(format!("repo {id} has no commit yet, so no branch can start from it"))
            .hint("Commit something there first.")
    })?;
    let checked = git.run(&["check-ref-format", "--branch", branch]).await;
    checked.map_err(|cause| bad_name(branch).hint(cause.message))?;

    let full_name = format!("refs/heads/{branch}");
    let format = "--format=%(refname) %(objectname) %(worktreepath)";
    let refs =
        git.run(&["for-each-ref", format, &full_name, &format!("refs/remotes/*/{branch}")]).await?;
    let existing =
        refs.lines().find_map(|line| line.strip_prefix(&format!("{full_name} "))?.split_once(' '));
    let worktree_path = container.map(|container| container.join(id));
    let checked_out = existing.and_then(|(_, path)| FsPath::parse(path));
    // A start that was killed may have left this very worktree.
    let is_made = checked_out.is_some() && checked_out == worktree_path;
    match checked_out.filter(|_| !is_made) {
        Some(path) if container.is_some() => {
            return Err(Error::refused(format!(
                "the branch {branch} is already checked out in {path}"
            ))
            .hint("Choose another --branch, or open the lane there without --worktree."));
        }
        Some(path) => {
            warnings.push(format!("the branch {branch} is already checked out in {path}"))
        }
        None => {}
    }
    if existing.is_some() {
        warnings.push(format!("the branch {branch} already exists in repo {id}, and is reused"));
    } else if let Some(remote) =
        refs.lines().find_map(|line| line.strip_prefix("refs/remotes/")?.split(' ').next())
    {
        warnings.push(format!(
            "the new branch {branch} starts at HEAD, apart from {remote}; to go on with that one, run `git reset --keep {remote}` on it"
        ));
    }
    if !git.status(Status::Untracked).await?.is_empty() {
        warnings.push(format!(
            "repo {id} has uncommitted changes, which are not on the branch {branch}"
        ));
    }
    Ok(BoundRepo {
        repo_id: id.clone(),
        mode: if existing.is_some() { Mode::Reuse } else { Mode::Create },
        base_revision: existing.map_or(head, |(tip, _)| tip.to_owned()),
        worktree_path,
        source,
        is_made,
    })
}

async fn check_container(
    host: &Host,
    project: &Project,
    lane_id: &str,
    container: &FsPath,
    repos: &[BoundRepo],
) -> Result<()> {
    let taken = Error::refused(format!("{container} already exists"));
    if host.exists(container.join(marker::FILE)).await? {
        let command = removal_command(project, lane_id);
        return Err(taken
            .hint(format!("It is an earlier lane's. Choose another --id, or run `{command}`.")));
    }
    if host.exists(container.clone()).await? && repos.iter().all(|repo| !repo.is_made) {
        return Err(taken.hint("Move it away, or choose another --id."));
    }
    Ok(())
}
