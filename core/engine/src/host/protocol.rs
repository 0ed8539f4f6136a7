//! What the core may ask of the world, as plain data. The shim's driver answers.
//!
//! An answer is the JSON `{"Ok": value}` or `{"Err": HostError}`, with any bytes in a buffer beside it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::FsPath;

#[derive(Debug, Serialize, TS)]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    /// Follows links. Answers a boolean for each path.
    Exist {
        paths: Vec<FsPath>,
    },
    /// Follows links. Answers a result with an `Entry` for each path.
    Inspect {
        paths: Vec<FsPath>,
    },
    /// Answers a result with a length for each path, and the contents end to end.
    Read {
        paths: Vec<FsPath>,
    },
    /// Answers a `Tree`, and for each of its files four doubles: size, mtime, ctime and inode.
    /// Leaves out dot names and `skip`, follows no link, and stops once past `limit` files.
    Walk {
        folder: FsPath,
        skip: Option<String>,
        limit: u32,
    },
    /// Answers a result with a `Listing` for each folder.
    List {
        folders: Vec<FsPath>,
    },
    /// Creates missing parents too. Answers the topmost folder that it created, or null.
    MakeFolder {
        folder: FsPath,
        private: bool,
    },
    /// Writes the request's bytes to a new file and flushes it, with the mode and owner of `like`.
    Write {
        path: FsPath,
        like: Option<FsPath>,
    },
    Rename {
        from: FsPath,
        to: FsPath,
    },
    /// A file or a whole folder. Follows no link, and does not mind if nothing is there.
    Remove {
        path: FsPath,
    },
    RemoveEmptyFolder {
        folder: FsPath,
    },
    /// Creates the folder, which must not exist, with `owner.json` in it. Answers the file system's time.
    /// The driver releases it when the operation ends, however that happens.
    Lock {
        folder: FsPath,
        owner: String,
    },
    Unlock {
        folder: FsPath,
    },
    /// Answers a `Process`, or null if there is none.
    Process {
        pid: u32,
    },
    /// Answers an `Identity`.
    Identity,
    WorkingFolder,
    /// Answers `Folders`.
    Folders,
    /// Answers the value of an environment variable, or null.
    Variable {
        name: String,
    },
    /// Answers a `Moment`.
    Now,
    Sleep {
        ms: u32,
    },
    /// Gives git the request's bytes as input. Answers a `GitExit`, with its output.
    Git {
        folder: FsPath,
        args: Vec<String>,
        time_limit_ms: Option<u32>,
    },
    /// Shows the text and answers the line typed, or null at the end of input.
    /// A caller's own `prompt` function gets the message and the default instead.
    Prompt {
        text: String,
        message: String,
        default_value: String,
    },
    /// Writes to standard error at once.
    Show {
        text: String,
    },
    /// Sends the request's bytes and follows no redirect. Answers a `ResponseHead`, with the body.
    /// Fails with `ETIMEDOUT` unless all of that came in time, and with `EFBIG` past `limit`.
    Fetch(Fetch),
    /// Answers null, with the bytes of a file that the user named or else of standard input.
    /// Stops once past `limit`.
    ReadInput {
        path: Option<FsPath>,
        limit: u32,
    },
    /// Answers whether the caller's `exclude` function refuses each path.
    Excluded {
        paths: Vec<String>,
    },
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Fetch {
    pub method: &'static str,
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub time_limit_ms: u32,
    pub limit: u32,
}

#[derive(Deserialize, TS)]
pub struct ResponseHead {
    pub status: u16,
    /// By lowercase name.
    pub headers: HashMap<String, String>,
}

/// The names directly in a folder.
#[derive(Deserialize, TS)]
pub struct Listing {
    /// Each with its size, unless that cannot be read.
    pub files: Vec<(String, Option<u64>)>,
    pub folders: Vec<String>,
    pub links: Vec<String>,
}

impl Listing {
    pub fn size_of(&self, file: &str) -> Option<u64> {
        self.files.iter().find(|(name, _)| name == file)?.1
    }

    pub fn has_file(&self, file: &str) -> bool {
        self.size_of(file).is_some()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct HostError {
    /// As Node names it: `ENOENT`, `ENOSPC`.
    pub code: String,
    pub message: String,
}

impl HostError {
    pub fn is_missing(&self) -> bool {
        self.code == "ENOENT"
    }
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub kind: EntryKind,
    /// With every link resolved, even if nothing is there yet.
    pub real: FsPath,
    pub size: u64,
    pub modified_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum EntryKind {
    Missing,
    File,
    Folder,
    Other,
}

impl Entry {
    pub fn exists(&self) -> bool {
        self.kind != EntryKind::Missing
    }
}

/// Paths below the walked folder, with `/`.
#[derive(Default, Deserialize, TS)]
pub struct Tree {
    pub files: Vec<String>,
    pub links: Vec<String>,
    /// Folders that could not be listed.
    pub failures: Vec<(String, HostError)>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Process {
    pub started_ms: Option<f64>,
}

#[derive(Deserialize, TS)]
pub struct Identity {
    pub pid: u32,
    /// The same wherever `pid` means the same process.
    pub machine: String,
    pub seed: u64,
}

#[derive(Deserialize, TS)]
pub struct Folders {
    pub home: FsPath,
    pub temp: FsPath,
}

#[derive(Deserialize, TS)]
pub struct GitExit {
    pub status: i32,
    pub stderr: String,
}
