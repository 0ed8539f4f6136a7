//! The one path matcher: which repo a written path is in, and whether two such paths overlap.

use std::rc::Rc;

use globset::{GlobBuilder, GlobMatcher};
use vibecompass_format::architecture::involved_files::RepoNames;
use vibecompass_format::project::Repo;
use vibecompass_format::text;

use crate::lane::Lane;
use crate::{FsPath, Project};

/// What a path is measured against.
pub struct Repos {
    pub names: RepoNames,
    /// By repo id. In a worktree, a repo's main checkout follows its own.
    folders: Vec<(String, FsPath)>,
    workspace: FsPath,
}

#[derive(Clone)]
pub struct Place {
    pub repo: String,
    /// Empty for the whole repo.
    pub path: String,
    /// If the path has a `*` in it.
    pattern: Option<Rc<GlobMatcher>>,
}

/// Places with a label each, sorted so that those near a given one are found without trying all.
pub struct PlaceSet<T>(Vec<(Place, T)>);

impl Repos {
    pub fn new(names: RepoNames, folders: Vec<(String, FsPath)>, workspace: FsPath) -> Self {
        Self { names, folders, workspace }
    }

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
        let in_main = repos.iter().map(|repo| (repo.id.clone(), project.main_checkout(repo)));
        Self::new(
            RepoNames::new(RepoNames::aliases_of(repos).chain(aliases), &ids),
            project.repo_folders(repos).into_iter().chain(in_main).collect(),
            project.root.folder(),
        )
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
                let ids = self.folders.iter().map(|(id, _)| id.clone());
                self.place(&Vec::from_iter(indexmap::IndexSet::<String>::from_iter(ids)), written)
            }
            places => places,
        }
    }

    /// Each repo that holds a path, the innermost first.
    pub fn all_containing(&self, path: &FsPath) -> Vec<Place> {
        let holders =
            self.folders.iter().filter_map(|(id, folder)| Some((id, path.below(folder)?)));
        let mut holders: Vec<_> = holders.collect();
        holders.sort_by_key(|(_, inner)| inner.len());
        holders.dedup();
        holders.into_iter().map(|(repo, inner)| Place::file(repo, inner)).collect()
    }

    pub fn containing(&self, path: &FsPath) -> Option<Place> {
        self.all_containing(path).first().map(|place| Place::new(&place.repo, &place.path))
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
    /// Only `*` and `**` are wild: brackets and braces are common in file names.
    fn new(repo: &str, written: &str) -> Self {
        let path = written.trim_end_matches("/**").trim_end_matches("/*").trim_matches('/');
        let place = Self::file(repo, if path == "." { "" } else { path });
        let pattern = place.path.contains('*').then(|| {
            let parts: Vec<String> = place.path.split('*').map(globset::escape).collect();
            let glob = GlobBuilder::new(&parts.join("*")).literal_separator(true).build().ok()?;
            Some(Rc::new(glob.compile_matcher()))
        });
        Self { pattern: pattern.flatten(), ..place }
    }

    /// With no wild character, as git names a file.
    pub fn file(repo: &str, path: &str) -> Self {
        Self { repo: repo.to_owned(), path: text::composed(path).into_owned(), pattern: None }
    }

    /// The path, up to any wild segment.
    fn stem(&self) -> &str {
        match self.pattern.as_ref().and_then(|_| self.path.split_once('*')) {
            Some((fixed, _)) => fixed.rsplit_once('/').map_or("", |(folder, _)| folder),
            None => &self.path,
        }
    }

    /// Its stem, each folder above that, and last the whole repo.
    pub fn holders(&self) -> impl Iterator<Item = &str> {
        fn parent<'a>(path: &&'a str) -> Option<&'a str> {
            (!path.is_empty()).then(|| path.rsplit_once('/').map_or("", |(folder, _)| folder))
        }
        std::iter::successors(Some(self.stem()), parent)
    }

    /// Whether `inner` is this, or is in it.
    pub fn covers(&self, inner: &Self) -> bool {
        self.repo == inner.repo
            && inner.holders().any(|holder| match &self.pattern {
                Some(pattern) => pattern.is_match(holder),
                None => holder == self.path,
            })
    }

    /// The narrower of the two, if any file can be in both.
    pub fn overlap<'a>(&'a self, other: &'a Self) -> Option<&'a Self> {
        let reaches = |outer: &Self, inner: &Self| {
            let is_file = inner.path.rsplit('/').next().is_some_and(|name| name.contains('.'));
            let may_match_inside = outer.pattern.as_ref().is_some_and(|pattern| {
                pattern.is_match(&inner.path) || (outer.path.contains("**") && !is_file)
            });
            outer.covers(inner)
                || (may_match_inside && Self::file(&outer.repo, outer.stem()).covers(inner))
        };
        [(self, other), (other, self)]
            .into_iter()
            .find_map(|(outer, inner)| reaches(outer, inner).then_some(inner))
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        (&self.repo, &self.path) == (&other.repo, &other.path)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.repo, if self.path.is_empty() { "." } else { &self.path })
    }
}

impl<T> FromIterator<(Place, T)> for PlaceSet<T> {
    fn from_iter<I: IntoIterator<Item = (Place, T)>>(places: I) -> Self {
        let mut places = Vec::from_iter(places);
        places.sort_by(|(a, _), (b, _)| (&a.repo, a.stem()).cmp(&(&b.repo, b.stem())));
        Self(places)
    }
}

impl<T> PlaceSet<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The labels of those that overlap it.
    pub fn overlapping<'s>(&'s self, place: &'s Place) -> impl Iterator<Item = &'s T> {
        let until = |stem: &str| {
            self.0.partition_point(|(other, _)| (&other.repo, other.stem()) < (&place.repo, stem))
        };
        // In byte order, NUL is the first thing after a text, and `0` the first after `/`.
        let above = place.holders().map(move |holder| until(holder)..until(&format!("{holder}\0")));
        let below = match place.stem() {
            "" => until("\0")..until("\u{10ffff}"),
            stem => until(&format!("{stem}/"))..until(&format!("{stem}0")),
        };
        let near = above.chain([below]).flat_map(|range| &self.0[range]);
        near.filter(|(other, _)| place.overlap(other).is_some()).map(|(_, label)| label)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn overlap(one: &str, other: &str) -> bool {
        Place::new("app", one).overlap(&Place::new("app", other)).is_some()
    }

    #[test]
    fn paths_are_anchored_at_the_repo_and_match_by_whole_segments() {
        for (one, other) in [
            ("src", "src/a.ts"),
            (".", "a.ts"),
            ("src/**", "src/x/a.ts"),
            ("src/*.ts", "src/a.ts"),
            ("src/*.ts", "src"),
            ("src/**/*.ts", "src/auth"),
            ("src/*/api", "src/auth/api/a.ts"),
            ("app/[id]/*.tsx", "app/[id]/page.tsx"),
            ("cafe\u{301}", "café/a.ts"),
        ] {
            assert!(overlap(one, other) && overlap(other, one), "{one} {other}");
        }
        for (one, other) in [
            ("package.json", "packages/core/package.json"),
            ("src/auth", "src/authors"),
            ("src/*.ts", "src/x/a.ts"),
            ("src/**/*.ts", "src/x/a.css"),
            ("app/[id]", "app/i"),
        ] {
            assert!(!overlap(one, other) && !overlap(other, one), "{one} {other}");
        }
    }

    #[test]
    fn a_set_finds_what_trying_each_would() {
        let mut random = fastrand::Rng::with_seed(9);
        let segments = ["a", "a.b", "a-", "a0", "b", "*", "**", "*.b"];
        let mut place = || {
            let path = (0..random.usize(..4)).map(|_| segments[random.usize(..segments.len())]);
            let path = Vec::from_iter(path).join("/");
            Place::new(["app", "web"][random.usize(..2)], &path)
        };
        let places: Vec<Place> = (0..150).map(|_| place()).collect();
        let set: PlaceSet<usize> = places.iter().cloned().zip(0..).collect();
        for probe in &places {
            let mut found: Vec<usize> = set.overlapping(probe).copied().collect();
            found.sort_unstable();
            let tried = (0..places.len()).filter(|at| probe.overlap(&places[*at]).is_some());
            assert_eq!(found, Vec::from_iter(tried), "{probe}");
        }
    }
}
