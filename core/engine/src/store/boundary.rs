//! The folders that a project may touch. A cloned link must not lead us out of them.

use super::file::{File, MAX_FILE_BYTES, too_large};
use super::trust;
use crate::host::{Answer, Entry, EntryKind};
use crate::{Error, ErrorKind, FsPath, Host, Result};

#[derive(Clone)]
pub struct Boundary {
    /// Real paths.
    folders: Vec<FsPath>,
    /// The root under which the user's confirmations are kept.
    trust_key: Option<FsPath>,
}

/// Reads a file that belongs to no project, following no link out of `folder`.
pub async fn read_inside(host: &Host, folder: &FsPath, path: FsPath) -> Result<File> {
    let [file] =
        Boundary::new(vec![host.inspect_one(folder).await?.real], None).read(host, [path]).await?;
    Ok(file)
}

impl Boundary {
    pub fn new(folders: Vec<FsPath>, trust_key: Option<FsPath>) -> Self {
        Self { folders, trust_key }
    }

    pub fn allow(&mut self, real_folder: FsPath) {
        self.folders.push(real_folder);
    }

    pub fn trust_key(&self) -> Option<&FsPath> {
        self.trust_key.as_ref()
    }

    /// What is at each path, or why it may not be used.
    pub async fn inspect(&self, host: &Host, paths: &[FsPath]) -> Result<Vec<Result<Entry>>> {
        let entries = host.inspect(paths.to_vec()).await?;
        let leaves = |entry: &Answer<Entry>| {
            entry
                .as_ref()
                .is_ok_and(|entry| !self.folders.iter().any(|folder| entry.real.is_within(folder)))
        };
        let trusted = match &self.trust_key {
            Some(key) if entries.iter().any(leaves) => {
                Box::pin(trust::confirmed(host, key)).await?
            }
            _ => Vec::new(),
        };
        let check = |(path, entry): (&FsPath, Answer<Entry>)| {
            let entry = entry.map_err(|cause| Error::io("read", path, &cause))?;
            let inner = self
                .folders
                .iter()
                .chain(&trusted)
                .filter_map(|folder| entry.real.below(folder))
                .max_by_key(|inner| inner.len());
            match inner {
                Some(inner) if inner.split('/').any(|name| name.eq_ignore_ascii_case(".git")) => {
                    Err(Error::new(
                        ErrorKind::Untrusted,
                        format!("{path} leads into a .git folder"),
                    ))
                }
                Some(_) => Ok(entry),
                None => Err(Error::new(
                    ErrorKind::Untrusted,
                    format!("{path} leads outside the project, to {}", entry.real),
                )
                .hint(format!(
                    "If you meant it to, run `vibecompass trust` with the path {}.",
                    entry.real
                ))),
            }
        };
        Ok(paths.iter().zip(entries).map(check).collect())
    }

    pub async fn inspect_one(&self, host: &Host, path: &FsPath) -> Result<Entry> {
        self.inspect(host, std::slice::from_ref(path)).await?.remove(0)
    }

    pub async fn read_all(&self, host: &Host, paths: Vec<FsPath>) -> Result<Vec<File>> {
        self.read_within(host, paths, MAX_FILE_BYTES.into()).await
    }

    pub async fn read<const N: usize>(&self, host: &Host, paths: [FsPath; N]) -> Result<[File; N]> {
        let mut files = self.read_all(host, paths.into()).await?.into_iter();
        Ok(std::array::from_fn(|_| files.next().expect("one file a path")))
    }

    /// For our own derived files, which grow with the whole root.
    pub async fn read_derived(&self, host: &Host, path: FsPath) -> Result<File> {
        Ok(self.read_within(host, vec![path], 16 * u64::from(MAX_FILE_BYTES)).await?.remove(0))
    }

    async fn read_within(&self, host: &Host, paths: Vec<FsPath>, limit: u64) -> Result<Vec<File>> {
        let entries = self.inspect(host, &paths).await?;
        let mut files = Vec::new();
        for (path, entry) in paths.into_iter().zip(entries) {
            let real = entry.as_ref().map_or(&path, |entry| &entry.real).clone();
            let content = entry.and_then(|entry| match entry.kind {
                EntryKind::Missing => Ok(None),
                EntryKind::File if entry.size > limit => Err(too_large(&path)),
                EntryKind::File => Ok(Some(Vec::new())),
                _ => Err(Error::bad_file(&path, "not a regular file")),
            });
            files.push(File { path, real, content });
        }
        let present: Vec<&mut File> =
            files.iter_mut().filter(|file| matches!(file.content, Ok(Some(_)))).collect();
        let contents = host.read(present.iter().map(|file| file.real.clone()).collect()).await?;
        for (file, bytes) in present.into_iter().zip(contents.iter()) {
            file.content = match bytes {
                Ok(bytes) => Ok(Some(bytes.to_vec())),
                Err(cause) if cause.is_missing() => Ok(None),
                Err(cause) => Err(Error::io("read", &file.path, cause)),
            };
        }
        Ok(files)
    }
}
