//! The files that git would delete with a worktree and that nobody could make again.

use crate::git::{Git, StatusEntry, fields};
use crate::{Error, FsPath, Host, Result};

/// Only an ignored folder of such a name counts, never a tracked one with ignored files in it.
const BUILD_FOLDERS: [&str; 28] = [
    ".angular",
    ".cache",
    ".dart_tool",
    ".gradle",
    ".mypy_cache",
    ".next",
    ".nuxt",
    ".nyc_output",
    ".parcel-cache",
    ".pytest_cache",
    ".ruff_cache",
    ".svelte-kit",
    ".tox",
    ".turbo",
    ".venv",
    ".vite",
    "Pods",
    "__pycache__",
    "_build",
    "bower_components",
    "build",
    "coverage",
    "dist",
    "node_modules",
    "obj",
    "out",
    "target",
    "venv",
];
const BUILD_FILE_ENDINGS: [&str; 6] =
    [".DS_Store", ".class", ".eslintcache", ".o", ".pyc", ".tsbuildinfo"];

/// Paths from the top level.
pub async fn worth_keeping(
    host: &Host,
    git: &Git<'_>,
    status: &[StatusEntry],
) -> Result<Vec<String>> {
    let is_build_output = |path: &&str| match path.strip_suffix('/') {
        Some(folder) => folder.rsplit('/').next().is_some_and(|name| BUILD_FOLDERS.contains(&name)),
        None => BUILD_FILE_ENDINGS.iter().any(|ending| path.ends_with(ending)),
    };
    let ignored =
        status.iter().map(|entry| entry.path.as_str()).filter(|path| !is_build_output(path));
    // Git shows no edit to a file marked assume-unchanged (a small letter) or skip-worktree.
    let tracked = git.run(&["ls-files", "-v", "-z"]).await?;
    let unwatched = fields(&tracked).filter_map(|field| {
        field.strip_prefix(|tag: char| tag == 'S' || tag.is_ascii_lowercase())?.strip_prefix(' ')
    });
    let unwatched = host.existing(unwatched, |path| git.top.join(path)).await?;
    Ok(ignored.chain(unwatched).map(|path| path.trim_end_matches('/').to_owned()).collect())
}

/// Moves all of them or none.
pub async fn relocate(host: &Host, paths: &[String], from: &FsPath, to: &FsPath) -> Result<()> {
    for (done, path) in paths.iter().enumerate() {
        let (source, target) = (from.join(path), to.join(path));
        let step = async {
            host.make_folder(&target.folder(), false).await?;
            host.rename(&source, &target).await
        };
        if let Err(cause) = step.await {
            for path in &paths[..done] {
                let _ = host.rename(&to.join(path), &from.join(path)).await;
            }
            return Err(Error::io("move", &source, &cause));
        }
    }
    Ok(())
}
