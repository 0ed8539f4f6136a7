//! Warnings about two lanes that may get in each other's way. They never block.

use std::collections::HashSet;

use vibecompass_format::architecture::involved_files::RepoNames;
use vibecompass_format::project::Repo;
use vibecompass_format::text;

use super::Lane;
use crate::memory::file_lookup::in_repo;
use crate::{FsPath, Project};

/// What a claim's path is measured against.
pub struct Repos {
    names: RepoNames,
    folders: Vec<(String, FsPath)>,
    workspace: FsPath,
}

pub fn warnings(lane: &Lane, other: &Lane, repos: &Repos) -> Vec<String> {
    let shared = |pick: fn(&Lane) -> &Vec<String>| -> Vec<&str> {
        let theirs: HashSet<String> = pick(other).iter().map(|name| identity(name)).collect();
        pick(lane)
            .iter()
            .filter(|name| theirs.contains(&identity(name)))
            .map(String::as_str)
            .collect()
    };
    let list = |what: &str, items: &[&str]| {
        (!items.is_empty()).then(|| format!("{what} {}", items.join(", ")))
    };
    let (ours, theirs) = (repos.claims(lane), repos.claims(other));
    let clashes: Vec<String> = ours
        .iter()
        .flat_map(|ours| theirs.iter().filter_map(move |theirs| ours.clash(theirs)))
        .collect();
    let (features, repos) = (shared(|lane| &lane.features), shared(|lane| &lane.repos));

    let has_worktree = !lane.worktrees.is_empty() || !other.worktrees.is_empty();
    let features_differ =
        features.is_empty() && !lane.features.is_empty() && !other.features.is_empty();
    let both_claim = |repo: &&str| {
        [&ours, &theirs].iter().all(|claims| claims.iter().any(|claim| claim.repo == *repo))
    };
    let ownership = if has_worktree && ours.is_empty() && theirs.is_empty() {
        Some("neither claims any path, so their merges may collide; use --claim")
    } else {
        (clashes.is_empty() && !features_differ && !repos.iter().all(both_claim))
            .then_some("who owns what is ambiguous; use --feature or --claim")
    };

    let in_repos = |trouble: &str| Some(format!("{}: {trouble}", list("repo", &repos)?));
    let overlaps = list("feature", &features).into_iter().chain(clashes).chain(
        [
            list("architecture doc", &shared(|lane| &lane.architecture_docs)),
            list("decision file", &shared(|lane| &lane.decision_domain_files)),
            shared_checkout(lane, other),
            ownership.and_then(in_repos),
        ]
        .into_iter()
        .flatten(),
    );
    overlaps.map(|overlap| sentence(lane, other, &overlap)).collect()
}

/// The one overlap worth repeating on each resume.
pub fn checkout_warning(lane: &Lane, other: &Lane) -> Option<String> {
    Some(sentence(lane, other, &shared_checkout(lane, other)?))
}

fn shared_checkout(lane: &Lane, other: &Lane) -> Option<String> {
    let repos: Vec<&str> =
        lane.repos.iter().filter(|repo| other.repos.contains(repo)).map(String::as_str).collect();
    (!repos.is_empty() && lane.worktrees.is_empty() && other.worktrees.is_empty()).then(|| {
        format!(
            "repo {}: they share one checkout, so each sees the other's unfinished edits",
            repos.join(", ")
        )
    })
}

fn sentence(lane: &Lane, other: &Lane, overlap: &str) -> String {
    format!("lane \"{}\" overlaps \"{}\" on {overlap}", lane.id, other.id)
}

struct Claim {
    repo: String,
    /// Empty for the whole repo.
    path: String,
}

/// A feature, doc or decision file, whatever its case and however much of its path was typed.
fn identity(name: &str) -> String {
    let inner = ["architecture/", "decisions/"].iter().find_map(|top| name.rsplit_once(top));
    let name = inner.map_or(name, |(_, inner)| inner);
    text::strip_suffix_any_case(name, ".md").unwrap_or(name).to_lowercase()
}

impl Repos {
    pub fn of(project: &Project, repos: &[Repo]) -> Self {
        Self {
            names: RepoNames::of(repos),
            folders: project.repo_folders(repos),
            workspace: project.root.folder(),
        }
    }

    /// A warning for each claim that can overlap nothing.
    pub fn stray_claims<'a>(&'a self, lane: &'a Lane) -> impl Iterator<Item = String> {
        let is_known = |claim: &Claim| self.folders.iter().any(|(id, _)| *id == claim.repo);
        let stray = lane
            .claims
            .iter()
            .filter(move |written| !self.place(lane, written).iter().any(is_known));
        stray.map(|written| {
            format!("claim {written} is in no repo of project.yaml; write it as REPO:PATH")
        })
    }

    fn claims(&self, lane: &Lane) -> Vec<Claim> {
        lane.claims.iter().flat_map(|written| self.place(lane, written)).collect()
    }

    /// A bare path is in each of the lane's repos, else in the only one, else where the workspace has it.
    fn place(&self, lane: &Lane, written: &str) -> Vec<Claim> {
        let claim = |repo: &str, path: &str| {
            let path = path.trim_end_matches("/**").trim_matches('/');
            Claim { repo: repo.to_owned(), path: if path == "." { "" } else { path }.to_owned() }
        };
        let (named, path) = self.names.split(written);
        let place = self.workspace.resolve(&path);
        let by_folder = in_repo(&place, &self.folders).map(|(repo, inner)| claim(repo, inner));
        match (named, self.names.only_repo()) {
            (Some(repo), _) => vec![claim(repo, &path)],
            _ if FsPath::parse(&path).is_some() && by_folder.is_some() => Vec::from_iter(by_folder),
            _ if !lane.repos.is_empty() => {
                lane.repos.iter().map(|repo| claim(repo, &path)).collect()
            }
            (_, Some(repo)) => vec![claim(repo, &path)],
            _ => Vec::from_iter(by_folder),
        }
    }
}

impl Claim {
    fn clash(&self, other: &Self) -> Option<String> {
        let (outer, inner) =
            if self.path.len() <= other.path.len() { (self, other) } else { (other, self) };
        let holds = outer.path.is_empty()
            || inner
                .path
                .strip_prefix(&outer.path)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        (holds && self.repo == other.repo).then(|| {
            format!(
                "claimed path {}:{}",
                inner.repo,
                if inner.path.is_empty() { "." } else { &inner.path }
            )
        })
    }
}
