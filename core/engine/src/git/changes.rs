//! Which files changed. Paths are from the top level.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Git, fields, literal};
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
        let paths: Vec<String> = paths.iter().map(|path| literal(path)).collect();
        let mut args = vec!["ls-files", "--others", "--ignored", "--exclude-standard", "-z", "--"];
        args.extend(paths.iter().map(String::as_str));
        Ok(fields(&self.run(&args).await?).map(str::to_owned).collect())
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
