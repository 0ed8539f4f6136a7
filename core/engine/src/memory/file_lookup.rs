//! Turns a path, however it is spelled, into the keys of the read model's `file_owners`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::architecture::involved_files::RepoNames;

use crate::FsPath;

#[derive(Deserialize, TS)]
pub struct FileQuery {
    path: String,
    repo_ids: Vec<String>,
    repo_aliases: Vec<(String, String)>,
    repo_folders: Vec<(String, FsPath)>,
}

#[derive(Serialize, TS)]
pub struct FileKeys {
    path: String,
    /// The file, then each folder above it.
    keys: Vec<String>,
}

pub fn file_keys(query: FileQuery) -> FileKeys {
    let ids: Vec<&str> = query.repo_ids.iter().map(String::as_str).collect();
    let names = RepoNames::new(query.repo_aliases, &ids);
    let path = match FsPath::parse(query.path.trim()) {
        Some(absolute) => in_repo(&absolute, &query.repo_folders)
            .map_or(query.path.clone(), |(id, inner)| format!("{id}:{inner}")),
        None => names.qualify(&query.path, None),
    };
    let folders = path
        .trim_end_matches('/')
        .rmatch_indices('/')
        .map(|(at, _)| &path[..at])
        .filter(|folder| !folder.is_empty() && !folder.ends_with(':'));
    let keys = [path.trim_end_matches('/')]
        .into_iter()
        .chain(folders)
        .flat_map(|key| [key.to_owned(), format!("{key}/")])
        .collect();
    FileKeys { path, keys }
}

/// The innermost repo that holds a path, and the rest of the path.
pub fn in_repo<'a>(
    path: &'a FsPath,
    repo_folders: &'a [(String, FsPath)],
) -> Option<(&'a String, &'a str)> {
    let holders = repo_folders.iter().filter_map(|(id, folder)| Some((id, path.below(folder)?)));
    holders.min_by_key(|(_, inner)| inner.len())
}
