//! Reads the canonical files of a root.

use serde::Serialize;
use ts_rs::TS;
use vibecompass_format::diagnostic::{Code, Diagnostic, Finding};
use vibecompass_format::document::{Document, Kind};
use vibecompass_format::memory::Memory;
use vibecompass_format::project::brief::Excludes;
use vibecompass_format::text::{self, Decoded};

use super::cache::{self, Cache};
use crate::error::bullets;
use crate::host::{EntryKind, Stamp};
use crate::store::{ChangeSet, Lock, MAX_FILE_BYTES, too_large};
use crate::{Error, FsPath, Host, Project, Result};

pub const MAX_FILES: u32 = 200_000;
/// Files are read this much at a time, so that a scan need not hold a whole root.
const BATCH_BYTES: f64 = (1 << 20) as f64;

/// What a scan is asked for.
#[derive(Clone, Copy)]
pub struct Scope {
    pub trees: &'static [Kind],
    /// The trees whose documents get their `content`. The others may come from the cache unread.
    pub texts: &'static [Kind],
    /// Whether the caller has an `exclude` function to consult.
    pub is_filtered: bool,
}

impl Scope {
    pub const FACTS: Self = Self { trees: &Kind::TREES, texts: &[], is_filtered: false };
    pub const TEXTS: Self = Self { texts: &Kind::TREES, ..Self::FACTS };
    pub const DOC_TEXTS: Self = Self { texts: &[Kind::Architecture], ..Self::FACTS };
    pub const DECISIONS: Self = Self { trees: &[Kind::Decision], ..Self::FACTS };
    pub const DECISION_TEXTS: Self = Self { texts: &[Kind::Decision], ..Self::DECISIONS };
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RawScanResult")]
pub struct ScanResult {
    pub root_dir: String,
    #[serde(flatten)]
    pub memory: Memory,
}

pub async fn scan_project_memory(
    host: &Host,
    root_dir: String,
    is_filtered: bool,
) -> Result<ScanResult> {
    let project = Project::named(host, &root_dir).await?;
    let memory = Scan::new(host, &project, Scope { is_filtered, ..Scope::TEXTS }).read().await?;
    Ok(ScanResult { root_dir, memory })
}

/// Names what is kept out of the read model.
pub fn skipped_warning(memory: &Memory) -> Option<String> {
    const SHOWN: usize = 10;
    let more = memory
        .errors
        .len()
        .checked_sub(SHOWN)
        .filter(|more| *more > 0)
        .map(|more| format!("and {more} more"));
    let lines = memory.errors.iter().take(SHOWN).map(Finding::to_string).chain(more);
    (!memory.errors.is_empty())
        .then(|| format!("part of the memory is skipped until it is mended:{}", bullets(lines)))
}

pub struct Scan<'a> {
    host: &'a Host,
    project: &'a Project,
    scope: Scope,
    /// Each with the stamp under which it may be cached.
    documents: Vec<(Option<Stamp>, Document)>,
    notices: Vec<Finding>,
    files_seen: u32,
    excludes: Option<&'a Excludes>,
    /// The paths that those kept from being opened.
    excluded: Vec<String>,
    analyze: fn(String, Kind, &Decoded) -> Document,
}

/// A canonical file that is yet to be read.
struct Candidate {
    path: String,
    location: Option<FsPath>,
    size: f64,
    stamp: Option<Stamp>,
    known: Option<Document>,
}

impl<'a> Scan<'a> {
    pub fn new(host: &'a Host, project: &'a Project, scope: Scope) -> Self {
        Self {
            host,
            project,
            scope,
            documents: vec![(None, project.document())],
            notices: Vec::new(),
            files_seen: 0,
            excludes: None,
            excluded: Vec::new(),
            analyze: Document::analyze,
        }
    }

    pub fn without_hashes(self) -> Self {
        Self { analyze: Document::check, ..self }
    }

    /// Uses the cache and writes nothing.
    pub async fn read(self) -> Result<Memory> {
        Ok(self.read_except(&Excludes::default()).await?.0)
    }

    /// As [`Self::read`], for a report that needs no hashes.
    pub async fn check(self) -> Result<Memory> {
        self.without_hashes().read().await
    }

    /// As [`Self::read`], with the paths that were left unopened.
    pub async fn read_except(self, excludes: &Excludes) -> Result<(Memory, Vec<String>)> {
        let mut scan = Scan { excludes: Some(excludes), ..self };
        for &tree in scan.scope.trees {
            scan.read_tree(tree).await?;
        }
        let excluded = std::mem::take(&mut scan.excluded);
        Ok((scan.finish(), excluded))
    }

    /// Also brings the cache up to date.
    pub async fn read_and_cache(
        mut self,
        lock: &Lock<'_>,
        changes: &mut ChangeSet,
    ) -> Result<Memory> {
        for &tree in self.scope.trees {
            let first = self.documents.len();
            let (hits, has_leftovers) = self.read_tree(tree).await?;
            let at_rest = self.documents[first..].iter().filter_map(|(stamp, document)| {
                Some((stamp.filter(|stamp| cache::is_at_rest(*stamp, lock.since_ms))?, document))
            });
            let entries: Vec<_> = at_rest.collect();
            if (entries.len() != hits || has_leftovers)
                && let Some(bytes) = cache::encode(&entries)
            {
                changes.put_optional(Cache::path(self.project, tree), bytes);
            }
        }
        Ok(self.finish())
    }

    fn finish(self) -> Memory {
        let dated = |(stamp, document): (Option<Stamp>, Document)| Document {
            modified_ms: stamp.map(|stamp| stamp.modified_ms),
            ..document
        };
        Memory::assemble(self.documents.into_iter().map(dated).collect(), self.notices)
    }

    /// Gives the number of cache hits, and whether the cache holds more than those.
    async fn read_tree(&mut self, tree: Kind) -> Result<(usize, bool)> {
        let mut candidates = self.list(tree).await?;
        if self.scope.is_filtered {
            let mut excluded = self
                .host
                .excluded(candidates.iter().map(|file| file.path.clone()).collect())
                .await?
                .into_iter();
            candidates.retain(|_| excluded.next() == Some(false));
        }
        if let Some(excludes) = self.excludes {
            // Neither its own name nor one that a link gives it may be excluded.
            let is_excluded = |file: &mut Candidate| {
                let real =
                    file.location.as_ref().and_then(|real| real.below(&self.project.real_root));
                excludes.has(&file.path) || real.is_some_and(|real| excludes.has(real))
            };
            self.excluded.extend(candidates.extract_if(.., is_excluded).map(|file| file.path));
            self.documents.retain(|(_, file)| {
                file.kind == Kind::Project || file.errors.is_empty() || !excludes.has(&file.path)
            });
        }
        let mut cache = Cache::load(self.host, self.project, tree).await?;
        let wants_text = self.scope.texts.contains(&tree);
        let (mut hits, mut batch, mut batch_bytes) = (0, Vec::new(), 0.0);
        for mut file in candidates {
            file.known = file.stamp.and_then(|stamp| cache.take(&file.path, stamp));
            hits += usize::from(file.known.is_some());
            if let Some(document) = file.known.take_if(|_| !wants_text) {
                self.documents.push((file.stamp, document));
            } else if file.size > MAX_FILE_BYTES.into() {
                self.documents.push((
                    None,
                    Document::unreadable(file.path, tree, &too_large("the file").message),
                ));
            } else {
                batch_bytes += file.size;
                batch.push(file);
            }
            if batch_bytes >= BATCH_BYTES {
                self.read_batch(tree, std::mem::take(&mut batch)).await?;
                batch_bytes = 0.0;
            }
        }
        self.read_batch(tree, batch).await?;
        Ok((hits, cache.has_leftovers()))
    }

    async fn read_batch(&mut self, tree: Kind, batch: Vec<Candidate>) -> Result<()> {
        let paths = batch
            .iter()
            .map(|file| file.location.clone().unwrap_or_else(|| self.project.path(&file.path)));
        let contents = self.host.read(paths.collect()).await?;
        for (file, bytes) in batch.into_iter().zip(contents.iter()) {
            match bytes.map(text::decode) {
                Ok(decoded) => {
                    let mut document =
                        file.known.unwrap_or_else(|| (self.analyze)(file.path, tree, &decoded));
                    if self.scope.texts.contains(&tree) {
                        document.content = decoded.text.into_owned();
                    }
                    self.documents.push((file.stamp, document));
                }
                Err(cause) if cause.is_missing() => {}
                Err(cause) => self
                    .documents
                    .push((None, Document::unreadable(file.path, tree, &cause.message))),
            }
        }
        Ok(())
    }

    async fn list(&mut self, tree: Kind) -> Result<Vec<Candidate>> {
        let top = tree.location();
        let folder =
            match self.project.boundary.inspect_one(self.host, &self.project.path(top)).await {
                Ok(entry) if !entry.exists() => return Ok(Vec::new()),
                Ok(entry) => entry.real,
                Err(error) => {
                    self.documents.push((
                        None,
                        Document::unreadable(top.to_owned(), tree, &error.to_warning()),
                    ));
                    return Ok(Vec::new());
                }
            };
        let skip = (tree == Kind::Session).then_some("active");
        let (found, stamps) = self.host.walk(&folder, skip, MAX_FILES - self.files_seen).await?;
        self.files_seen += (found.files.len() + found.links.len()) as u32;
        if self.files_seen > MAX_FILES {
            return Err(Error::refused(format!(
                "{} holds more than the limit of 200,000 files",
                self.project.root
            )));
        }
        let in_root = |name: &str| [top, if name.is_empty() { "" } else { "/" }, name].concat();
        for (name, cause) in found.failures.iter().filter(|(_, cause)| !cause.is_missing()) {
            self.documents.push((None, Document::unreadable(in_root(name), tree, &cause.message)));
        }
        let files = found.files.iter().zip(stamps).map(|(name, stamp)| Candidate {
            path: in_root(name),
            location: None,
            size: stamp.size,
            stamp: Some(stamp),
            known: None,
        });
        let mut candidates: Vec<Candidate> =
            files.filter(|file| Kind::of(&file.path).is_some()).collect();
        candidates.extend(
            self.follow_links(
                tree,
                &folder,
                found.links.iter().map(|name| in_root(name)).collect(),
            )
            .await?,
        );
        Ok(candidates)
    }

    /// A linked file is read if it is in the project and is not read under its own name already.
    async fn follow_links(
        &mut self,
        tree: Kind,
        real_tree: &FsPath,
        links: Vec<String>,
    ) -> Result<Vec<Candidate>> {
        let locations: Vec<FsPath> = links.iter().map(|path| self.project.path(path)).collect();
        let entries = self.project.boundary.inspect(self.host, &locations).await?;
        let mut candidates = Vec::new();
        for (path, entry) in links.into_iter().zip(entries) {
            let is_canonical = Kind::of(&path).is_some();
            let is_read_anyway = |real: &FsPath| {
                real.below(real_tree).is_some_and(|inner| {
                    Kind::of(&format!("{}/{inner}", tree.location())).is_some()
                })
            };
            let reason = match entry {
                Err(error) if is_canonical => {
                    self.documents
                        .push((None, Document::unreadable(path, tree, &error.to_warning())));
                    continue;
                }
                Err(error) => error.message,
                Ok(entry) if entry.kind == EntryKind::Folder => {
                    "a linked folder is not read; link its files instead".to_owned()
                }
                Ok(_) if !is_canonical => continue,
                Ok(entry) if entry.kind != EntryKind::File => {
                    format!("a link to {}, which is not a file", entry.real)
                }
                Ok(entry) if is_read_anyway(&entry.real) => {
                    format!("a second name for {}", entry.real.name())
                }
                Ok(entry) => {
                    candidates.push(Candidate {
                        path,
                        location: Some(entry.real),
                        size: entry.size as f64,
                        stamp: None,
                        known: None,
                    });
                    continue;
                }
            };
            self.notices.push(Diagnostic::warning(Code::LinkNotFollowed, reason).in_file(&path));
        }
        Ok(candidates)
    }
}
