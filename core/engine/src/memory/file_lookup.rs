//! Turns a path, however it is spelled, into the keys of the read model's `file_owners`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::architecture::involved_files::RepoNames;

use crate::FsPath;
use crate::project::places::Repos;

/// What the read model keeps for looking up a file.
#[derive(Serialize, Deserialize, TS)]
pub struct FileLookup {
    workspace: FsPath,
    repo_folders: Vec<(String, FsPath)>,
    /// The keys that are not a plain `repo:path`, and so must each be tried.
    irregular_keys: Vec<String>,
}

#[derive(Deserialize, TS)]
pub struct FileQuery {
    path: String,
    repo_aliases: Vec<(String, String)>,
    lookup: FileLookup,
}

#[derive(Serialize, TS)]
pub struct FileKeys {
    path: String,
    /// The file, then each folder above it, then the patterns that match.
    keys: Vec<String>,
}

impl FileLookup {
    pub fn new<'k>(
        workspace: FsPath,
        repo_folders: Vec<(String, FsPath)>,
        keys: impl Iterator<Item = &'k String>,
    ) -> Self {
        let is_plain = |key: &str| {
            let is_below_repo =
                |(_, path): (&str, &str)| !matches!(path, "." | "./") && !path.starts_with('/');
            key.is_ascii() && !key.contains('*') && key.split_once(':').is_some_and(is_below_repo)
        };
        let irregular_keys = keys.filter(|key| !is_plain(key)).cloned().collect();
        Self { workspace, repo_folders, irregular_keys }
    }
}

pub fn file_keys(FileQuery { path, repo_aliases, lookup }: FileQuery) -> FileKeys {
    let ids: Vec<&str> = lookup.repo_folders.iter().map(|(id, _)| id.as_str()).collect();
    let repos =
        Repos::new(RepoNames::new(repo_aliases, &ids), lookup.repo_folders, lookup.workspace);
    let (path, places) = match FsPath::parse(path.trim()) {
        Some(absolute) => {
            let place = repos.containing(&absolute);
            (place.as_ref().map_or(path, ToString::to_string), Vec::from_iter(place))
        }
        None => {
            let path = repos.names.qualify(&path, None);
            (path.clone(), repos.place(&[], &path))
        }
    };
    let plain = places.iter().flat_map(|place| {
        let keys = place.holders().map(|holder| format!("{}:{holder}", place.repo));
        keys.flat_map(|key| [format!("{key}/"), key].into_iter().rev())
    });
    // With several repos a bare path may name no file, but a doc can list it just so.
    let covers_it = |key: &String| {
        let listed = repos.place_anywhere(&[], key);
        *key == path || listed.iter().any(|listed| places.iter().any(|place| listed.covers(place)))
    };
    FileKeys {
        keys: plain.chain(lookup.irregular_keys.into_iter().filter(covers_it)).collect(),
        path,
    }
}
