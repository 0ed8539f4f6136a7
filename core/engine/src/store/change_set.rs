//! Everything that one command wants to change, gathered before anything is.

use serde::Serialize;
use ts_rs::TS;
use vibecompass_format::hash;

use super::File;
use crate::{FsPath, Result};

/// Changes land in the order given. A command puts last the one that a rerun checks for, so that
/// after a crash at any point the rerun finishes the job.
#[derive(Default)]
pub struct ChangeSet {
    pub(super) changes: Vec<Change>,
    pub(super) reach: Vec<FsPath>,
    pub backups: Vec<Backup>,
}

pub(super) struct Change {
    pub path: FsPath,
    pub content: Content,
    /// What the file held, or that there was none, if it was read.
    pub before: Option<Option<Vec<u8>>>,
    /// A user's file keeps its link and mode, and must not have changed since it was read.
    /// One of ours replaces whatever is there.
    pub is_users: bool,
    /// A failure only warns.
    pub is_optional: bool,
}

pub(super) enum Content {
    Bytes(Vec<u8>),
    Folder(Vec<(&'static str, String)>),
    MovedFrom(FsPath),
    Nothing,
}

impl Change {
    fn new(path: FsPath, content: Content) -> Self {
        Self { path, content, before: None, is_users: false, is_optional: false }
    }
}

/// A copy of a file that was overwritten.
#[derive(Clone, Serialize, TS)]
pub struct Backup {
    pub original: FsPath,
    pub copy: FsPath,
}

impl std::fmt::Display for Backup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the earlier {} is kept as {}", self.original.name(), self.copy)
    }
}

impl ChangeSet {
    /// Lets these changes reach a real folder outside the project, which the command has checked.
    pub fn allow(&mut self, folder: FsPath) {
        self.reach.push(folder);
    }

    /// Says whether that changes the file.
    pub fn write(&mut self, file: &File, text: String) -> Result<bool> {
        let before = file.bytes()?;
        let is_change = before != Some(text.as_bytes());
        if is_change {
            let change = Change::new(file.path.clone(), Content::Bytes(text.into()));
            self.changes.push(Change {
                before: Some(before.map(<[u8]>::to_vec)),
                is_users: true,
                ..change
            });
        }
        Ok(is_change)
    }

    /// As [`Self::write`], for when the old text may hold something of the user's.
    pub fn write_keeping_copy(&mut self, root: &FsPath, file: &File, text: String) -> Result<bool> {
        if let Some(before) =
            file.bytes()?.filter(|before| !before.is_empty() && *before != text.as_bytes())
        {
            let copy = root.join(&format!(
                "state/backups/{}.{}",
                file.path.name(),
                &hash::hex(before)[..8]
            ));
            self.put(copy.clone(), before.to_vec());
            self.backups.push(Backup { original: file.path.clone(), copy });
        }
        self.write(file, text)
    }

    /// A file of our own.
    pub fn put(&mut self, path: FsPath, bytes: impl Into<Vec<u8>>) {
        self.changes.push(Change::new(path, Content::Bytes(bytes.into())));
    }

    /// As [`Self::put`], for a file that was read, and so can be put back. `None` removes it.
    pub fn put_over(&mut self, file: &File, text: Option<String>) {
        let before = file.bytes().ok();
        if before != Some(text.as_deref().map(str::as_bytes)) {
            let change = Change::new(
                file.path.clone(),
                text.map_or(Content::Nothing, |text| Content::Bytes(text.into())),
            );
            self.changes
                .push(Change { before: before.map(|bytes| bytes.map(<[u8]>::to_vec)), ..change });
        }
    }

    /// Puts a file back as it was read, after `written` took its place.
    pub fn restore(&mut self, file: &File, written: Option<String>) -> Result<()> {
        let now = File { content: Ok(written.map(String::into_bytes)), ..file.clone() };
        match file.editable()? {
            Some(before) => drop(self.write(&now, before.into_owned())?),
            None => self.put_over(&now, None),
        }
        Ok(())
    }

    /// A file that can be made again, and so must not cost the command.
    pub fn put_optional(&mut self, path: FsPath, bytes: impl Into<Vec<u8>>) {
        self.changes
            .push(Change { is_optional: true, ..Change::new(path, Content::Bytes(bytes.into())) });
    }

    /// It appears with all its files at once.
    pub fn create_folder(&mut self, path: FsPath, files: Vec<(&'static str, String)>) {
        self.changes.push(Change::new(path, Content::Folder(files)));
    }

    /// `to` must not exist.
    pub fn move_to(&mut self, from: FsPath, to: FsPath) {
        self.changes.push(Change::new(to, Content::MovedFrom(from)));
    }
}
