//! Carries out a change set: stage and flush every file, check, then rename in order.
//!
//! A full disk stops the staging, when nothing has changed yet. A failed rename is undone. Files are
//! staged in the lock's folder, so whoever takes over after a crash also clears what it left.

use super::Boundary;
use super::change_set::{Change, ChangeSet, Content};
use crate::host::Answer;
use crate::{Error, ErrorKind, FsPath, Host, Result};

/// Staged files are named `staging` plus a number. Gives a warning for each derived file not written.
pub(super) async fn commit(
    host: &Host,
    boundary: &Boundary,
    staging: FsPath,
    changes: ChangeSet,
) -> Result<Vec<String>> {
    let mut commit = Commit {
        host,
        boundary,
        staging,
        steps: Vec::new(),
        published: 0,
        new_folders: Vec::new(),
        warnings: Vec::new(),
    };
    let outcome = commit.run(changes.changes).await;
    if outcome.is_err() {
        commit.undo().await;
    }
    outcome.map(|()| commit.warnings)
}

struct Commit<'a> {
    host: &'a Host,
    boundary: &'a Boundary,
    staging: FsPath,
    steps: Vec<Step>,
    published: usize,
    /// Each with the topmost folder made on the way to it.
    new_folders: Vec<(FsPath, FsPath)>,
    warnings: Vec<String>,
}

struct Step {
    change: Change,
    /// What is renamed onto the target. Without one, the target is removed.
    source: Option<FsPath>,
    target: FsPath,
}

impl Commit<'_> {
    async fn run(&mut self, changes: Vec<Change>) -> Result<()> {
        for (number, change) in changes.into_iter().enumerate() {
            let is_optional = change.is_optional;
            let outcome = self.stage(change, self.staged_name(number)).await;
            self.tolerate(outcome, is_optional)?;
        }
        self.check_unchanged().await?;
        while let Some(step) = self.steps.get(self.published) {
            let outcome =
                self.publish(step).await.map_err(|cause| Error::io("write", &step.target, &cause));
            self.tolerate(outcome, step.change.is_optional)?;
            self.published += 1;
        }
        Ok(())
    }

    fn tolerate(&mut self, outcome: Result<()>, is_optional: bool) -> Result<()> {
        match outcome {
            Err(error) if is_optional => self.warnings.push(error.to_warning()),
            outcome => outcome?,
        }
        Ok(())
    }

    fn staged_name(&self, suffix: impl std::fmt::Display) -> FsPath {
        self.staging.folder().join(&format!("{}-{suffix}", self.staging.name()))
    }

    async fn stage(&mut self, mut change: Change, staged: FsPath) -> Result<()> {
        let target = self.real_place(&change.path, change.is_users).await?;
        let cannot_write = |cause| Error::io("write", &target, &cause);
        let source = match &mut change.content {
            Content::Nothing => None,
            Content::MovedFrom(from) => Some(self.real_place(from, false).await?),
            Content::Bytes(bytes) => {
                let like = change.is_users.then_some(&target);
                self.host
                    .write(&staged, like, std::mem::take(bytes))
                    .await
                    .map_err(cannot_write)?;
                Some(staged)
            }
            Content::Folder(files) => {
                self.host.make_folder(&staged, false).await.map_err(cannot_write)?;
                for (name, text) in files.drain(..) {
                    self.host
                        .write(&staged.join(name), None, text.into())
                        .await
                        .map_err(cannot_write)?;
                }
                Some(staged)
            }
        };
        if source.is_some() {
            let folder = target.folder();
            let topmost = self
                .host
                .make_folder(&folder, false)
                .await
                .map_err(|cause| Error::io("create", &folder, &cause))?;
            self.new_folders.extend(topmost.map(|topmost| (folder, topmost)));
        }
        self.steps.push(Step { change, source, target });
        Ok(())
    }

    async fn real_place(&self, path: &FsPath, follows_link: bool) -> Result<FsPath> {
        let (followed, rest) =
            if follows_link { (path.clone(), "") } else { (path.folder(), path.name()) };
        Ok(self.boundary.inspect_one(self.host, &followed).await?.real.join(rest))
    }

    async fn check_unchanged(&self) -> Result<()> {
        let edits = self.steps.iter().filter(|step| step.change.is_users);
        let now = self.host.read(edits.clone().map(|step| step.target.clone()).collect()).await?;
        for (Step { change, target, .. }, now) in edits.zip(now.iter()) {
            let now = match now {
                Err(cause) if !cause.is_missing() => return Err(Error::io("read", target, cause)),
                now => now.ok(),
            };
            if change.before.as_ref().is_some_and(|before| before.as_deref() != now) {
                let message =
                    format!("{target} changed while this command ran, so nothing was written");
                return Err(Error::new(ErrorKind::Changed, message).hint("Run the command again."));
            }
        }
        Ok(())
    }

    async fn publish(&self, step: &Step) -> Answer<()> {
        match (&step.source, &step.change.content) {
            (Some(staged), Content::Bytes(_)) => self.replace_file(staged, step).await,
            (Some(source), _) => self.host.rename(source, &step.target).await,
            (None, _) => self.host.remove(&step.target).await,
        }
    }

    /// A rename cannot cross file systems, so a file on another one is staged again beside it.
    async fn replace_file(&self, staged: &FsPath, Step { target, .. }: &Step) -> Answer<()> {
        match self.host.rename(staged, target).await {
            Err(cause) if cause.code == "EXDEV" => {}
            outcome => return outcome,
        }
        let contents = self.host.read(vec![staged.clone()]).await?;
        let bytes = contents.iter().next().transpose().map_err(Clone::clone)?.unwrap_or_default();
        let beside = target.folder().join(".vibecompass.tmp");
        let outcome = async {
            self.host.write(&beside, Some(staged), bytes.to_vec()).await?;
            self.host.rename(&beside, target).await
        };
        let outcome = outcome.await;
        if outcome.is_err() {
            let _ = self.host.remove(&beside).await;
        }
        outcome
    }

    /// Best effort: whatever is not undone is what a crash would have left.
    async fn undo(&self) {
        for step in self.steps[..self.published].iter().rev() {
            if self.reverse(step).await.is_err() {
                break;
            }
        }
        for (folder, topmost) in self.new_folders.iter().rev() {
            self.host.unmake_folder(folder, topmost).await;
        }
    }

    async fn reverse(&self, step: &Step) -> Answer<()> {
        match (&step.change.before, &step.change.content, &step.source) {
            (_, Content::MovedFrom(_) | Content::Folder(_), Some(source)) => {
                self.host.rename(&step.target, source).await
            }
            (Some(Some(before)), ..) => {
                let staged = self.staged_name("undo");
                self.host.write(&staged, Some(&step.target), before.clone()).await?;
                self.replace_file(&staged, step).await
            }
            (Some(None), ..) => self.host.remove(&step.target).await,
            (None, ..) => Ok(()),
        }
    }
}
