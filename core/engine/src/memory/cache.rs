//! What earlier scans learned, one file per tree under `state/cache/`.
//!
//! A cache is believed only if its checksum holds and this build wrote it, and an entry only while
//! its file's stamp is the same. Anything else is a miss, never an error.

use std::collections::HashMap;

use vibecompass_format::PARSER_FINGERPRINT;
use vibecompass_format::document::{Document, Kind};

use crate::host::Stamp;
use crate::{FsPath, Host, Project, Result};

pub const FOLDER: &str = "state/cache";

pub struct Cache(HashMap<String, (Stamp, Document)>);

impl Cache {
    pub fn path(project: &Project, tree: Kind) -> FsPath {
        project.path(&format!("{FOLDER}/{}", tree.location()))
    }

    pub async fn load(host: &Host, project: &Project, tree: Kind) -> Result<Self> {
        let file = project.boundary.read_derived(host, Self::path(project, tree)).await?;
        let entries = file.bytes().ok().flatten().and_then(decode).unwrap_or_default();
        Ok(Self(entries.into_iter().map(|entry| (entry.1.path.clone(), entry)).collect()))
    }

    pub fn take(&mut self, path: &str, stamp: Stamp) -> Option<Document> {
        if self.0.get(path)?.0 == stamp {
            self.0.remove(path).map(|(_, document)| document)
        } else {
            None
        }
    }

    /// Whether it holds entries that no file claimed.
    pub fn has_leftovers(&self) -> bool {
        !self.0.is_empty()
    }
}

/// A file changed in the clock tick in which it is read could change again and keep its stamp.
pub fn is_at_rest(stamp: Stamp, read_after_ms: f64) -> bool {
    stamp.modified_ms < read_after_ms && stamp.changed_ms < read_after_ms
}

pub fn encode(entries: &[(Stamp, &Document)]) -> Option<Vec<u8>> {
    let mut bytes = borsh::to_vec(entries).ok()?;
    bytes.extend(checksum(&bytes));
    Some(bytes)
}

fn decode(bytes: &[u8]) -> Option<Vec<(Stamp, Document)>> {
    let (body, sum) = bytes.split_last_chunk()?;
    (checksum(body) == *sum).then(|| borsh::from_slice(body).ok())?
}

fn checksum(body: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(PARSER_FINGERPRINT.as_bytes());
    hasher.update(body);
    hasher.finalize().to_le_bytes()
}
