//! The files that git would delete with a worktree and that nobody could make again.

use crate::git::{Git, StatusEntry};
use crate::{Error, FsPath, Host, Result};

/// Ignored folders that only a tool fills.
const TOOL_FOLDERS: &str = ".angular .cache .dart_tool .gradle .mypy_cache .next .nuxt .nyc_output \
    .parcel-cache .pytest_cache .ruff_cache .svelte-kit .tox .turbo .venv .vite Pods __pycache__ \
    bower_components node_modules venv";
/// These names are also given to people's own folders, so they count only at the top of a package.
const OUTPUT_FOLDERS: &str = "_build build coverage dist obj out target";
const MANIFESTS: &str = "package.json Cargo.toml pyproject.toml setup.py go.mod pom.xml \
    build.gradle build.gradle.kts CMakeLists.txt Makefile mix.exs pubspec.yaml";
const BUILD_FILE_ENDINGS: &str = ".DS_Store .class .eslintcache .o .pyc .tsbuildinfo";

/// Paths are from the top level.
#[derive(Default)]
pub struct Ignored {
    pub worth_keeping: Vec<String>,
    pub build_folders: Vec<String>,
    /// Repositories among them. With its `.git` a file, one is a worktree that cannot be moved.
    pub repositories: Vec<String>,
}

impl Ignored {
    /// `is_derived` tells the files that we ourselves can make again.
    pub async fn sort(
        host: &Host,
        git: &Git<'_>,
        status: &[StatusEntry],
        is_derived: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let mut all = git.ignored(&[]).await?;
        all.sort_unstable();
        let repositories = all.iter().filter_map(|path| path.strip_suffix('/'));
        let mut ignored =
            Self { repositories: repositories.map(str::to_owned).collect(), ..Self::default() };

        for StatusEntry { path, .. } in status {
            let Some(folder) = path.strip_suffix('/') else {
                let is_built = words(BUILD_FILE_ENDINGS).any(|ending| path.ends_with(ending));
                ignored
                    .worth_keeping
                    .extend((!is_built && !is_derived(path)).then(|| path.clone()));
                continue;
            };
            let from = all.partition_point(|inner| inner < path);
            let mut inside =
                all[from..].iter().take_while(|inner| inner.starts_with(path)).peekable();
            let location = git.top.join(folder);
            let is_tools = words(TOOL_FOLDERS).any(|name| name == location.name());
            let is_repository = inside.peek() == Some(&path);
            if !is_repository && (is_tools || is_output(host, &git.top, &location).await?) {
                let is_secret = |inner: &str| !is_tools && inner.contains("/.env");
                let precious = inside.filter(|inner| inner.ends_with('/') || is_secret(inner));
                ignored
                    .worth_keeping
                    .extend(precious.map(|inner| inner.trim_end_matches('/').to_owned()));
                ignored.build_folders.push(folder.to_owned());
            } else if !inside.all(|inner| is_derived(inner)) {
                ignored.worth_keeping.push(folder.to_owned());
            }
        }
        Ok(ignored)
    }

    /// Adds those of the submodule at `folder`.
    pub fn absorb(&mut self, folder: &str, inner: Self) {
        let within = |paths: Vec<String>| paths.into_iter().map(|path| format!("{folder}/{path}"));
        self.worth_keeping.extend(within(inner.worth_keeping));
        self.build_folders.extend(within(inner.build_folders));
        self.repositories.extend(within(inner.repositories));
    }
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split(' ')
}

async fn is_output(host: &Host, top: &FsPath, folder: &FsPath) -> Result<bool> {
    let package = folder.folder();
    Ok(words(OUTPUT_FOLDERS).any(|name| name == folder.name())
        && (package == *top
            || !host.existing(words(MANIFESTS), |name| package.join(name)).await?.is_empty()))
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
