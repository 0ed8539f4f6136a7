//! The files that a lane has changed: committed since its base, staged, edited or untracked.

use indexmap::IndexSet;
use vibecompass_format::collation;
use vibecompass_format::document::Kind;
use vibecompass_format::project::Repo;

use crate::agent::{Format, workflow};
use crate::git::{self, Git, Rename, Status, StatusEntry};
use crate::lane::Lane;
use crate::project::marker;
use crate::project::places::{Place, Repos};
use crate::{Error, FsPath, Host, Project, Result};

#[derive(Default)]
pub struct Changes {
    pub files: Vec<ChangedFile>,
    pub renames: Vec<Rename>,
    /// False if git could not show them all, or there is no git to ask.
    pub is_complete: bool,
    pub warnings: Vec<String>,
}

pub struct ChangedFile {
    /// As the plan shows it.
    pub name: String,
    pub places: Vec<Place>,
    pub owner: Owner,
    /// Its path from the root, if it is in there.
    pub in_root: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// We generate it.
    Package,
    Memory,
    Code,
}

/// A git checkout, and the project's repos in it with their real folders.
struct Source<'a> {
    git: Git<'a>,
    repos: Vec<(&'a Repo, FsPath)>,
    /// Its paths are then shown as git gives them, with no repo before them.
    holds_cwd: bool,
}

impl Changes {
    pub async fn typed(
        host: &Host,
        project: &Project,
        repos: &Repos,
        lane: &Lane,
        typed: &[String],
    ) -> Result<Self> {
        let typed: IndexSet<&String> = typed.iter().collect();
        let from_here = |name: &&String| project.cwd.resolve(name);
        let here: IndexSet<_> =
            host.existing(typed.iter().copied(), from_here).await?.into_iter().collect();
        let file = |name: &String| {
            let local = here.contains(name).then_some(from_here(&name));
            let places = match local.as_ref().map(|path| repos.all_containing(path)) {
                Some(places) if !places.is_empty() => places,
                _ => repos.place_anywhere(&lane.repos, name),
            };
            let path = repos.names.split(name).1;
            let in_root =
                (Kind::of(&path).is_some() || is_generated(&path)).then_some(project.path(&path));
            let in_workspace = Some(project.root.folder().resolve(&path))
                .filter(|path| path.is_within(&project.root));
            let location =
                local.or(in_root).or(in_workspace).or_else(|| repos.location(places.first()?));
            ChangedFile::new(
                name.clone(),
                places,
                &path,
                location.as_ref().and_then(|path| path.below(&project.root)),
            )
        };
        Ok(Self {
            files: typed.iter().copied().map(file).collect(),
            is_complete: true,
            warnings: typed
                .iter()
                .filter(|name| !here.contains(*name))
                .filter_map(|name| stray(repos, name))
                .collect(),
            ..Self::default()
        })
    }

    pub async fn from_git(host: &Host, project: &Project, lane: &Lane) -> Result<Self> {
        let sources = sources(host, project, lane).await?;
        let mut changes = Self { is_complete: !sources.is_empty(), ..Self::default() };
        for source in sources {
            let mut entries = Vec::new();
            let uncommitted = source.git.status(Status::Untracked).await;
            let is_readable = uncommitted.is_ok();
            entries.extend(changes.unless_failed("changed files", uncommitted));
            if is_readable {
                entries.extend(
                    changes
                        .unless_failed("committed changes", source.committed(project, lane).await),
                );
            }
            // With a final slash it is a repository of its own.
            for entry in entries.iter().filter(|entry| !entry.path.ends_with('/')) {
                let rename = entry.rename();
                let [earlier, now] =
                    [rename.as_ref().map(|rename| &rename.from), Some(&entry.path)]
                        .map(|path| source.file(project, path?));
                if let (Some(from), Some(to)) = (&earlier, &now) {
                    changes.renames.push(Rename { from: from.name.clone(), to: to.name.clone() });
                }
                changes.files.extend(earlier.into_iter().chain(now));
            }
        }
        changes
            .files
            .sort_by(|a, b| collation::compare(&a.name, &b.name).then_with(|| a.name.cmp(&b.name)));
        changes.files.dedup_by(|a, b| a.name == b.name);
        Ok(changes)
    }

    fn unless_failed(&mut self, what: &str, entries: Result<Vec<StatusEntry>>) -> Vec<StatusEntry> {
        entries.unwrap_or_else(|error| {
            self.warnings
                .push(format!("{what} are missing from this plan: {}", error.to_warning()));
            self.is_complete = false;
            Vec::new()
        })
    }
}

/// A warning for a typed path that starts like `repo:`, with no such repo.
fn stray(repos: &Repos, name: &str) -> Option<String> {
    let repo = repos.names.split(name).0?;
    let is_unknown = repos.location(&Place::file(repo, "")).is_none();
    is_unknown.then(|| format!("--changed {name}: project.yaml has no repo {repo}"))
}

async fn sources<'a>(host: &'a Host, project: &'a Project, lane: &Lane) -> Result<Vec<Source<'a>>> {
    let cwd =
        Git::holding(host, &host.inspect_one(&project.cwd).await?.real).await?.map(|git| git.top);
    let mut sources: Vec<Source> = Vec::new();
    let declared =
        project.config()?.facts.repos.iter().map(|repo| (Some(repo), project.checkout(repo)));
    for (repo, folder) in declared.chain([(None, project.root.clone())]) {
        let Some((git, real)) = project.git_in(host, &folder).await? else { continue };
        let holds_cwd = cwd.as_ref() == Some(&git.top)
            && repo.is_none_or(|repo| !lane.worktrees.contains_key(&repo.id));
        match (sources.iter_mut().find(|source| source.git.top == git.top), repo) {
            (Some(source), repo) => source.repos.extend(repo.map(|repo| (repo, real))),
            (None, Some(repo)) => {
                sources.push(Source { git, repos: vec![(repo, real)], holds_cwd })
            }
            // A repository that holds the memory alone.
            (None, None) if holds_cwd => sources.push(Source { git, repos: Vec::new(), holds_cwd }),
            (None, None) => {}
        }
    }
    Ok(sources)
}

impl Source<'_> {
    async fn committed(&self, project: &Project, lane: &Lane) -> Result<Vec<StatusEntry>> {
        let mut own = self
            .repos
            .iter()
            .map(|(repo, _)| &repo.id)
            .filter(|id| lane.repos.is_empty() || lane.repos.contains(id));
        let Some(id) = own.next() else { return Ok(Vec::new()) };
        let Some(base) = lane.base_revisions.get(id).or(lane.other_revisions.get(id)) else {
            return self.committed_since(lane.started_at.as_deref()).await;
        };
        if !git::is_object_id(base) {
            return Err(Error::input(format!(
                "the lane's base revision \"{base}\" is not a commit id"
            )));
        }
        let mut entries = self.git.diff(&format!("{base}...HEAD")).await?;
        // Outside the lane's worktree, its branch need not be the one that is checked out.
        if let Some(branch) =
            lane.branch.as_ref().filter(|_| !lane.works_in(project, &self.git.top))
            && let Some(tip) = self.git.commit(&format!("refs/heads/{branch}")).await?
        {
            entries.extend(self.git.diff(&format!("{base}...{tip}")).await?);
        }
        Ok(entries)
    }

    /// For a lane that recorded no revision: the reference opened it, or there was no commit yet.
    async fn committed_since(&self, started_at: Option<&str>) -> Result<Vec<StatusEntry>> {
        let Some(start_ms) = started_at.and_then(crate::clock::epoch_ms) else {
            return Ok(Vec::new());
        };
        if self.git.commit("HEAD").await?.is_none() {
            return Ok(Vec::new());
        }
        // Git dates by the second. A commit of the same second counts as later, so that none is missed.
        let before = format!("--min-age={}", start_ms / 1000 - 1);
        let base =
            match self.git.ask(&["rev-list", "-1", "--first-parent", &before, "HEAD"]).await? {
                Some(commit) => commit,
                None => self.git.run(&["hash-object", "-t", "tree", "--stdin"]).await?,
            };
        self.git.diff(&format!("{}..HEAD", base.trim())).await
    }

    /// `None` for a file that is none of the project's.
    fn file(&self, project: &Project, path: &str) -> Option<ChangedFile> {
        let location = self.git.top.join(path);
        let holders = self
            .repos
            .iter()
            .filter_map(|(repo, folder)| Some((&repo.id, location.below(folder)?)));
        let mut holders: Vec<_> = holders.collect();
        holders.sort_by_key(|(_, inner)| inner.len());
        let in_root = location.below(&project.real_root);
        let name = match holders.first() {
            None if in_root.is_none() && !is_agent_file(path) => return None,
            Some((id, inner)) if !self.holds_cwd => format!("{id}:{inner}"),
            _ => path.to_owned(),
        };
        let inner = holders.first().map_or(path, |(_, inner)| inner);
        Some(ChangedFile::new(
            name,
            holders.iter().map(|(id, inner)| Place::file(id, inner)).collect(),
            inner,
            in_root,
        ))
    }
}

impl ChangedFile {
    /// `path` is from the top of its repo.
    fn new(name: String, places: Vec<Place>, path: &str, in_root: Option<&str>) -> Self {
        let owner = match in_root {
            _ if is_agent_file(path) || path.ends_with(marker::FILE) => Owner::Package,
            Some(inner) if is_generated(inner) => Owner::Package,
            Some(_) => Owner::Memory,
            None => Owner::Code,
        };
        Self { name, places, owner, in_root: in_root.map(str::to_owned) }
    }
}

fn is_agent_file(path: &str) -> bool {
    Format::ALL.iter().any(|format| format.file() == path)
}

fn is_generated(in_root: &str) -> bool {
    in_root == workflow::CONTEXT
        || ["state/", "workflows/"].iter().any(|folder| in_root.starts_with(folder))
}
