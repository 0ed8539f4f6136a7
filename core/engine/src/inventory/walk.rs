//! Lists a repo's source files. It follows no link: what one leads to inside is found by its own name.

use std::collections::VecDeque;

use vibecompass_format::collation;

use super::Warning;
use super::ignores::{self, Ignores};
use super::roots::SourceRoot;
use crate::git::Checkout;
use crate::host::{EntryKind, Listing};
use crate::store::MAX_FILE_BYTES;
use crate::{FsPath, Host, Project, Result};

const LARGE_BYTES: u64 = 262_144;
const FOLDERS_A_REQUEST: usize = 200;
const FILES_A_REPORT: usize = 2_000;
const SKIPPED_FOLDERS: &str = ".git .hg .svn .next .nuxt .turbo .vercel node_modules dist build \
    coverage .cache tmp temp __pycache__ .tox .gradle";
/// Under `src`, these name code and not its output.
const SOURCE_NAMES: [&str; 2] = ["build", "coverage"];
const SKIPPED_FILES: [&str; 4] = [".git", ".DS_Store", "Thumbs.db", "desktop.ini"];
const BINARY_ENDINGS: &str =
    "png jpg jpeg gif webp ico pdf zip gz tgz woff woff2 ttf otf mp3 mp4 mov";
/// A folder that holds one of these is a tool's.
const TOOL_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];
/// A folder is a tool's if that file is beside it.
const TOOL_FOLDERS: [(&str, &str); 4] = [
    ("target", "Cargo.toml"),
    ("target", "pom.xml"),
    ("target", "build.sbt"),
    ("vendor", "go.mod"),
];

/// Paths below the source root, with `/`.
pub async fn list(
    host: &Host,
    project: &Project,
    root: &SourceRoot,
    shows_progress: bool,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<String>> {
    let Some(folder) = &root.scan_path else { return Ok(Vec::new()) };
    let top = host.inspect_one(folder).await?.real;
    let mut not_source = vec![project.real_root.clone(), project.container("lane").folder()];
    if let Some(git) = Checkout::holding(host, &top).await? {
        not_source.extend(git.others(host).await?);
    }
    let pending = [(top.clone(), Ignores::above(host, &top).await?)].into();
    let (files, links) = (Vec::new(), Vec::new());
    let mut walk =
        Walk { repo_id: &root.repo_id, top, not_source, pending, files, links, warnings };

    let mut reported = 0;
    while !walk.pending.is_empty() {
        walk.visit_some(host).await?;
        if shows_progress && walk.files.len() >= reported + FILES_A_REPORT {
            reported = walk.files.len();
            host.show_progress(&format!("Scanning {}: {reported} files", root.repo_id)).await;
        }
    }
    if reported > 0 {
        host.show_progress("").await;
    }
    walk.report_links(host).await?;
    Ok(walk.files)
}

struct Walk<'a> {
    repo_id: &'a str,
    top: FsPath,
    /// The memory, and other worktrees of the same code.
    not_source: Vec<FsPath>,
    pending: VecDeque<(FsPath, Ignores)>,
    files: Vec<String>,
    links: Vec<FsPath>,
    warnings: &'a mut Vec<Warning>,
}

impl Walk<'_> {
    async fn visit_some(&mut self, host: &Host) -> Result<()> {
        let batch = Vec::from_iter(self.pending.drain(..self.pending.len().min(FOLDERS_A_REQUEST)));
        let listings = host.list(batch.iter().map(|(folder, _)| folder.clone()).collect()).await?;
        for ((folder, mut ignores), listing) in batch.into_iter().zip(listings) {
            let listing = match listing {
                Ok(listing) => listing,
                Err(cause) => {
                    self.warn("directory_unreadable", &folder, &format!("cannot be read: {cause}"));
                    continue;
                }
            };
            if folder != self.top {
                if TOOL_MARKS.iter().any(|mark| listing.has_file(mark)) {
                    continue;
                }
                if listing.has_file(".git") || listing.folders.iter().any(|name| name == ".git") {
                    ignores = Ignores::default();
                }
            }
            if listing.size_of(ignores::FILE).is_some_and(|size| size <= MAX_FILE_BYTES.into()) {
                let contents = host.read(vec![folder.join(ignores::FILE)]).await?;
                ignores =
                    ignores.with(&folder, contents.iter().flatten().next().unwrap_or_default());
            }
            self.visit(&folder, &ignores, listing);
        }
        Ok(())
    }

    fn visit(&mut self, folder: &FsPath, ignores: &Ignores, mut listing: Listing) {
        // The first name found for an item is kept, so the order must be the same on every system.
        listing.files.sort_by(|(a, _), (b, _)| collation::compare(a, b));
        let is_in_src = folder.relative_to(&self.top).split('/').any(|name| name == "src");
        for name in collation::sorted_set(std::mem::take(&mut listing.folders)) {
            let is_tools = |(tools, mark): &(&str, &str)| name == *tools && listing.has_file(mark);
            let path = folder.join(&name);
            let is_code = is_in_src && SOURCE_NAMES.contains(&name.as_str());
            let is_skipped = (is_skipped_folder(&name) && !is_code)
                || TOOL_FOLDERS.iter().any(is_tools)
                || self.not_source.contains(&path)
                || ignores.has(&path, true);
            self.pending.extend((!is_skipped).then(|| (path, ignores.clone())));
        }
        let links = collation::sorted_set(listing.links);
        let links =
            links.iter().filter(|name| !is_skipped_folder(name)).map(|name| folder.join(name));
        self.links.extend(links.filter(|path| !ignores.has(path, false)));
        for (name, size) in listing.files {
            let path = folder.join(&name);
            match size {
                _ if SKIPPED_FILES.contains(&name.as_str()) || ignores.has(&path, false) => {}
                _ if is_binary(&name) => {
                    self.warn("binary_file_skipped", &path, "is not text");
                }
                None => {
                    self.warn("file_unreadable", &path, "cannot be read");
                }
                Some(size) if size > LARGE_BYTES => {
                    let warning = self.warn("large_file_skipped", &path, "is over 256 KB");
                    (warning.size_bytes, warning.limit) = (Some(size), Some(LARGE_BYTES));
                }
                Some(_) => self.files.extend(path.below(&self.top).map(str::to_owned)),
            }
        }
    }

    async fn report_links(&mut self, host: &Host) -> Result<()> {
        let links = std::mem::take(&mut self.links);
        for (link, entry) in links.iter().zip(host.inspect(links.clone()).await?) {
            let (code, cause) = match entry.ok().filter(|entry| entry.exists()) {
                Some(entry) if !entry.real.is_within(&self.top) => {
                    ("symlink_escapes_root", "is a link out of the repo")
                }
                Some(entry) if entry.kind == EntryKind::Folder => continue,
                _ => ("symlink_skipped", "is a link"),
            };
            self.warn(code, link, cause);
        }
        Ok(())
    }

    fn warn(&mut self, code: &'static str, path: &FsPath, cause: &str) -> &mut Warning {
        let path = path.relative_to(&self.top);
        self.warnings.push_mut(Warning {
            code,
            repo_id: self.repo_id.to_owned(),
            message: format!("{}:{path} {cause}", self.repo_id),
            path: Some(path),
            ..Warning::default()
        })
    }
}

fn is_skipped_folder(name: &str) -> bool {
    SKIPPED_FOLDERS.split(' ').any(|skipped| skipped == name)
}

fn is_binary(name: &str) -> bool {
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    BINARY_ENDINGS.split(' ').any(|binary| binary.eq_ignore_ascii_case(ending))
}
