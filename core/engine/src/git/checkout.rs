//! How a working tree belongs to its clone. Every command needs this, and starting git would cost
//! more than some commands do, so it is read from the files of gitrepository-layout(5).

use super::Git;
use crate::host::EntryKind;
use crate::project::nearest_holding;
use crate::{Error, FsPath, Host, Result};

/// Stands in for the main working tree of a bare clone, inside its git folder.
const STAND_IN: &str = "vibecompass";

/// All its paths are real.
#[derive(Clone)]
pub struct Checkout {
    pub top: FsPath,
    /// Holds its HEAD, and the state of a merge.
    pub git_dir: FsPath,
    /// The git folder that all the clone's worktrees share.
    pub common: FsPath,
    /// The top level of the clone's main working tree.
    pub main: FsPath,
}

/// How a folder that should be one of a clone's worktrees is tied to it.
#[derive(Clone, Copy, PartialEq)]
pub enum Tie {
    Sound,
    /// It was moved or copied with the clone, so their paths to each other are out of date.
    Loose,
}

impl Checkout {
    pub async fn holding(host: &Host, folder: &FsPath) -> Result<Option<Self>> {
        match nearest_holding(host, folder, ".git").await? {
            Some(top) => Self::at(host, &top).await,
            None => Ok(None),
        }
    }

    /// `None` unless this is a top level. A copy of a worktree is none: its clone knows another.
    pub async fn at(host: &Host, top: &FsPath) -> Result<Option<Self>> {
        let entries = host.inspect(vec![top.clone(), top.join(".git")]).await?;
        let [Ok(folder), Ok(dot_git)] = &entries[..] else { return Ok(None) };
        let top = folder.real.clone();
        let git_dir = match dot_git.kind {
            EntryKind::Folder => Some(dot_git.real.clone()),
            EntryKind::File => git_dir_of(host, &top).await?,
            _ => None,
        };
        let Some(git_dir) = git_dir else { return Ok(None) };
        if dot_git.kind == EntryKind::Folder || git_dir.folder().name() != "worktrees" {
            return Ok(Some(Self { main: top.clone(), top, common: git_dir.clone(), git_dir }));
        }
        let is_copy = paired(host, &git_dir).await?.is_some_and(|known| known != top);
        let common = pointer(host, &git_dir.join("commondir"), "").await?;
        let Some(common) = common.filter(|_| !is_copy) else { return Ok(None) };
        Ok(Some(Self { main: main_of(host, &common).await, top, git_dir, common }))
    }

    pub fn is_linked(&self) -> bool {
        self.git_dir != self.common
    }

    pub fn is_bare(&self) -> bool {
        self.main == self.common.join(STAND_IN)
    }

    /// Where to run git for the whole clone: the one folder that outlives every worktree.
    pub fn base(&self) -> &FsPath {
        if self.is_bare() { &self.common } else { &self.main }
    }

    /// The place in this checkout of a path in the main one.
    pub fn own(&self, in_main: &FsPath) -> Option<FsPath> {
        Some(self.top.join(in_main.below(&self.main)?))
    }

    /// The reverse of [`Self::own`].
    pub fn in_main(&self, own: &FsPath) -> Option<FsPath> {
        Some(self.main.join(own.below(&self.top)?))
    }

    /// The top levels of the clone's other working trees, as it records them.
    pub async fn others(&self, host: &Host) -> Result<Vec<FsPath>> {
        let folder = self.common.join("worktrees");
        let names = host.subfolders(&folder).await.unwrap_or_default();
        let files = host.read(names.iter().map(|name| folder.join(name).join("gitdir")).collect());
        let files = files.await?;
        let linked = names.iter().zip(files.iter()).filter_map(|(name, bytes)| {
            Some(folder.join(name).resolve(line(bytes.ok()?)?).folder())
        });
        Ok(linked.chain([self.main.clone()]).filter(|top| *top != self.top).collect())
    }

    /// The worktree of this clone at `top`. `None` if what is there is not, or is another clone's.
    pub async fn worktree(&self, host: &Host, top: &FsPath) -> Result<Option<(Self, Tie)>> {
        let Some(named) = git_dir_of(host, top).await? else { return Ok(None) };
        let git_dir = self.common.join("worktrees").join(named.name());
        let tie = match paired(host, &git_dir).await? {
            Some(known) => (known == *top).then_some(Tie::Sound),
            None if paired(host, &named).await?.as_ref() == Some(top) => None,
            None => host.exists(git_dir.join("gitdir")).await?.then_some(Tie::Loose),
        };
        Ok(tie.map(|tie| (Self { top: top.clone(), git_dir, ..self.clone() }, tie)))
    }

    /// Mends a loose tie. In a copy, `git worktree repair` would take over the original's worktree.
    pub async fn tie(&self, host: &Host) -> Result<()> {
        let links = [
            (self.git_dir.join("gitdir"), format!("{}\n", self.top.join(".git").with_slashes())),
            (self.top.join(".git"), format!("gitdir: {}\n", self.git_dir.with_slashes())),
        ];
        for (file, text) in links {
            let staged = file.folder().join(".vibecompass.tmp");
            let replace = async {
                host.write(&staged, None, text.into()).await?;
                host.rename(&staged, &file).await
            };
            replace.await.map_err(|cause| Error::io("write", &file, &cause))?;
        }
        Ok(())
    }

    /// Works whether or not the tie is loose.
    pub fn git<'h>(&self, host: &'h Host, tie: Tie) -> Git<'h> {
        Git {
            git_dir: (tie == Tie::Loose).then(|| self.git_dir.clone()),
            ..Git::at(host, &self.top)
        }
    }
}

async fn main_of(host: &Host, common: &FsPath) -> FsPath {
    if common.name() == ".git" {
        return common.folder();
    }
    // A submodule's git folder names its working tree.
    let named = Git::at(host, common).ask(&["config", "--file", "config", "core.worktree"]).await;
    named.ok().flatten().map_or_else(|| common.join(STAND_IN), |path| common.resolve(&path))
}

/// The worktree that this git folder names, if that names it in turn.
async fn paired(host: &Host, git_dir: &FsPath) -> Result<Option<FsPath>> {
    let Some(dot_git) = pointer(host, &git_dir.join("gitdir"), "").await? else { return Ok(None) };
    let top = dot_git.folder();
    Ok((git_dir_of(host, &top).await?.as_ref() == Some(git_dir)).then_some(top))
}

async fn git_dir_of(host: &Host, top: &FsPath) -> Result<Option<FsPath>> {
    pointer(host, &top.join(".git"), "gitdir: ").await
}

/// The real path that a one-line file gives after `label`.
async fn pointer(host: &Host, file: &FsPath, label: &str) -> Result<Option<FsPath>> {
    let contents = host.read(vec![file.clone()]).await?;
    let path = contents.iter().find_map(|bytes| line(bytes.ok()?)?.strip_prefix(label));
    let Some(path) = path.map(|path| file.folder().resolve(path)) else { return Ok(None) };
    Ok(host.inspect(vec![path]).await?.remove(0).ok().map(|entry| entry.real))
}

fn line(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok()?.lines().next()
}
