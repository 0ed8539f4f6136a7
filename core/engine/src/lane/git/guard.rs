//! Why a worktree may not be removed, and the check that all its work is saved elsewhere.

use serde::Serialize;
use ts_rs::TS;

use super::ignored::Ignored;
use crate::agent::CURRENT_SESSION;
use crate::git::{Git, Status, StatusEntry, Unlisted};
use crate::host::EntryKind;
use crate::memory::{CACHE, manifest};
use crate::{Error, FsPath, Host};

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "KeptWorktreeReason")]
pub enum Reason {
    NotAbsolute,
    ContainerUnverified,
    OutsideContainer,
    CwdInside,
    InUse,
    Dirty,
    StatusUnknown,
    UnreachableCommit,
    NoSourceRecorded,
    ArchiveFailed,
    GitRefused,
}

pub type Guarded<T> = Result<T, (Reason, String)>;

pub fn keep<T>(reason: Reason, message: impl Into<String>) -> Guarded<T> {
    Err((reason, message.into()))
}

pub fn because(reason: Reason) -> impl Fn(Error) -> (Reason, String) {
    move |error| (reason, error.message)
}

pub struct Saved {
    pub ignored: Ignored,
    pub has_submodules: bool,
}

/// `root` is the worktree's copy of the memory root, if it has one.
pub async fn check_saved(host: &Host, git: &Git<'_>, root: Option<FsPath>) -> Guarded<Saved> {
    let saved = check_files(host, git, root.as_ref()).await?;
    let holders =
        ["for-each-ref", "--count=1", "--contains=HEAD", "refs/heads", "refs/tags", "refs/remotes"];
    if git.ask(&holders).await.map_err(because(Reason::StatusUnknown))?.is_none() {
        let message =
            "its HEAD is detached at a commit that is on no branch; run `git branch NAME` there";
        return keep(Reason::UnreachableCommit, message);
    }
    for path in &saved.ignored.repositories {
        let dot_git = host.inspect_one(&git.top.join(path).join(".git")).await;
        if dot_git.map_err(because(Reason::StatusUnknown))?.kind != EntryKind::Folder {
            return keep(Reason::InUse, format!("the worktree {path} is inside it"));
        }
    }
    Ok(saved)
}

async fn check_files(host: &Host, git: &Git<'_>, root: Option<&FsPath>) -> Guarded<Saved> {
    let unknown = || because(Reason::StatusUnknown);
    let status = git.status(Status::AlsoIgnored).await.map_err(unknown())?;
    if let Some(StatusEntry { path, .. }) = status.iter().find(|entry| !entry.is_ignored()) {
        return keep(Reason::Dirty, format!("it has uncommitted changes, such as {path}"));
    }
    let is_derived = |path: &str| {
        let own = [CACHE, manifest::PATH, CURRENT_SESSION];
        root.is_some_and(|root| own.iter().any(|own| git.top.join(path).is_within(&root.join(own))))
    };
    let mut ignored = Ignored::sort(host, git, &status, is_derived).await.map_err(unknown())?;
    let Unlisted { unwatched, submodules } = git.unlisted().await.map_err(unknown())?;
    ignored.worth_keeping.extend(unwatched);

    for path in &submodules {
        // A submodule's repository is the worktree's own, and goes with it.
        let inner = Git::at(host, &git.top.join(path));
        let unpushed = ["rev-list", "-1", "--exclude=refs/tags/*", "--all", "--not", "--remotes"];
        if inner.ask(&unpushed).await.map_err(unknown())?.is_some() {
            return keep(
                Reason::UnreachableCommit,
                format!("its submodule {path} has a commit that is not pushed"),
            );
        }
        ignored.absorb(path, Box::pin(check_files(host, &inner, root)).await?.ignored);
    }
    Ok(Saved { ignored, has_submodules: !submodules.is_empty() })
}
