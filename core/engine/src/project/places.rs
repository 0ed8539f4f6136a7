//! Which repo a typed path is in, and whether two such paths overlap.

use vibecompass_format::architecture::involved_files::RepoNames;
use vibecompass_format::project::Repo;

use crate::lane::Lane;
use crate::memory::file_lookup::in_repo;
use crate::{FsPath, Project};

/// What a path is measured against.
pub struct Repos {
    pub names: RepoNames,
    folders: Vec<(String, FsPath)>,
    workspace: FsPath,
}

#[derive(PartialEq)]
pub struct Place {
    pub repo: String,
    /// Empty for the whole repo.
    pub path: String,
}

impl Repos {
    pub fn of(project: &Project, repos: &[Repo]) -> Self {
        Self::with_aliases(project, repos, [])
    }

    /// Each alias comes with a repo's id.
    pub fn with_aliases(
        project: &Project,
        repos: &[Repo],
        aliases: impl IntoIterator<Item = (String, String)>,
    ) -> Self {
        let ids: Vec<&str> = repos.iter().map(|repo| repo.id.as_str()).collect();
        Self {
            names: RepoNames::new(RepoNames::aliases_of(repos).chain(aliases), &ids),
            folders: project.repo_folders(repos),
            workspace: project.root.folder(),
        }
    }

    pub fn claims(&self, lane: &Lane) -> Vec<Place> {
        lane.claims.iter().flat_map(|written| self.place(&lane.repos, written)).collect()
    }

    /// A bare path is in each of `likely`, else in the only repo, else where the workspace has it.
    pub fn place(&self, likely: &[String], written: &str) -> Vec<Place> {
        let (named, path) = self.names.split(written);
        let by_folder = || self.containing(&self.workspace.resolve(&path));
        match (named, self.names.only_repo()) {
            (Some(repo), _) => vec![Place::new(repo, &path)],
            _ if FsPath::parse(&path).is_some() && by_folder().is_some() => {
                Vec::from_iter(by_folder())
            }
            _ if !likely.is_empty() => likely.iter().map(|repo| Place::new(repo, &path)).collect(),
            (_, Some(repo)) => vec![Place::new(repo, &path)],
            _ => Vec::from_iter(by_folder()),
        }
    }

    /// As [`Self::place`], but a path that is in no repo may be in any.
    pub fn place_anywhere(&self, likely: &[String], written: &str) -> Vec<Place> {
        match self.place(likely, written) {
            none if none.is_empty() => {
                self.place(&Vec::from_iter(self.folders.iter().map(|(id, _)| id.clone())), written)
            }
            places => places,
        }
    }

    pub fn containing(&self, path: &FsPath) -> Option<Place> {
        in_repo(path, &self.folders).map(|(repo, inner)| Place::new(repo, inner))
    }

    /// `None` unless its repo is one of the project's.
    pub fn location(&self, place: &Place) -> Option<FsPath> {
        self.folders
            .iter()
            .find(|(id, _)| *id == place.repo)
            .map(|(_, folder)| folder.join(&place.path))
    }
}

impl Place {
    fn new(repo: &str, path: &str) -> Self {
        let path = path.trim_end_matches("/**").trim_end_matches("/*").trim_matches('/');
        Self { repo: repo.to_owned(), path: if path == "." { "" } else { path }.to_owned() }
    }

    /// The inner of the two, if one holds the other.
    pub fn overlap<'a>(&'a self, other: &'a Self) -> Option<&'a Self> {
        let (outer, inner) =
            if self.path.len() <= other.path.len() { (self, other) } else { (other, self) };
        let holds = outer.path.is_empty()
            || inner
                .path
                .strip_prefix(&outer.path)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        (holds && self.repo == other.repo).then_some(inner)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.repo, if self.path.is_empty() { "." } else { &self.path })
    }
}
