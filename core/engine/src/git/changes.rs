//! Which files changed. Paths are from the top level.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Git, fields};
use crate::Result;

#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "RenamedFile")]
pub struct Rename {
    pub from: String,
    pub to: String,
}

/// Which files to list, beyond the tracked ones that changed.
#[derive(Clone, Copy)]
pub enum Status {
    Untracked,
    AlsoIgnored,
}

pub struct StatusEntry {
    /// As `git status --short` shows it. A diff fills the first place only.
    pub code: [u8; 2],
    /// With a final slash for an ignored folder, or a repository of its own.
    pub path: String,
    pub earlier_path: Option<String>,
}

/// The tracked paths on disk whose changes `git status` does not list one by one.
pub struct Unlisted {
    /// Marked assume-unchanged or skip-worktree.
    pub unwatched: Vec<String>,
    pub submodules: Vec<String>,
}

impl StatusEntry {
    pub fn is_unmerged(&self) -> bool {
        self.code.contains(&b'U') || matches!(&self.code, b"AA" | b"DD")
    }

    pub fn is_ignored(&self) -> bool {
        self.code == *b"!!"
    }

    pub fn rename(&self) -> Option<Rename> {
        let from = self.earlier_path.clone().filter(|_| self.code.contains(&b'R'))?;
        Some(Rename { from, to: self.path.clone() })
    }
}

impl Git<'_> {
    pub async fn status(&self, extent: Status) -> Result<Vec<StatusEntry>> {
        let mut args = vec!["status", "--porcelain", "-z", "--untracked-files=all", "--renames"];
        if let Status::AlsoIgnored = extent {
            args.extend(["--ignored=matching", "--ignore-submodules=none"]);
        }
        let output = self.run(&args).await?;
        let mut fields = fields(&output);
        let entries = std::iter::from_fn(|| {
            let field = fields.next()?;
            let code: [u8; 2] = *field.as_bytes().first_chunk()?;
            let has_earlier = code.iter().any(|letter| b"RC".contains(letter));
            let earlier_path = has_earlier.then(|| fields.next()).flatten().map(str::to_owned);
            Some(StatusEntry { code, path: field.get(3..)?.to_owned(), earlier_path })
        });
        Ok(entries.collect())
    }

    /// The ignored files at or below these paths. A repository is one entry, with a final slash.
    pub async fn ignored(&self, paths: &[&str]) -> Result<Vec<String>> {
        let args = ["ls-files", "--others", "--ignored", "--exclude-standard", "-z"];
        Ok(fields(&self.run_on(&args, paths).await?).map(str::to_owned).collect())
    }

    pub async fn unlisted(&self) -> Result<Unlisted> {
        let index = self.run(&["ls-files", "-v", "--stage", "-z"]).await?;
        let paths_where = |applies: fn(&str) -> bool| {
            let entries = fields(&index).filter_map(|field| field.split_once('\t'));
            entries.filter(move |(facts, _)| applies(facts)).map(|(_, path)| path.to_owned())
        };
        // The facts start with a tag, which is a small letter for assume-unchanged, and the mode.
        let marked = paths_where(|facts| {
            facts.starts_with(|tag: char| tag == 'S' || tag.is_ascii_lowercase())
        });
        let links = paths_where(|facts| facts.split(' ').nth(1) == Some("160000"));
        Ok(Unlisted {
            unwatched: self.host.existing(marked, |path| self.top.join(path)).await?,
            submodules: self.host.existing(links, |path| self.top.join(path).join(".git")).await?,
        })
    }

    /// `range` is as `git diff` takes it: one commit is compared with the working tree.
    pub async fn diff(&self, range: &str) -> Result<Vec<StatusEntry>> {
        let output = self.run(&["diff", "--name-status", "-z", "-M", range, "--"]).await?;
        let mut fields = fields(&output).map(str::to_owned);
        let entries = std::iter::from_fn(|| {
            let letter = *fields.next()?.as_bytes().first()?;
            let earlier_path = b"RC".contains(&letter).then(|| fields.next()).flatten();
            Some(StatusEntry { code: [letter, b' '], path: fields.next()?, earlier_path })
        });
        Ok(entries.collect())
    }
}
