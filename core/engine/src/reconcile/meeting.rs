//! A merge or a rebase in this checkout: one that git has stopped in, or one that went through.

use serde::{Deserialize, Serialize};

use super::Context;
use crate::git::{self, Git};
use crate::{Error, Result};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meeting {
    /// What HEAD was before.
    pub ours: String,
    /// The commit merged, or rebased onto.
    pub theirs: String,
    pub is_rebase: bool,
    /// Our uncommitted work, which `--autostash` holds until the end.
    pub stash: Option<String>,
}

impl Meeting {
    pub async fn in_progress(context: &Context<'_>, head: &str) -> Result<Option<Self>> {
        let git = &context.git;
        if let Some(theirs) = git.commit("MERGE_HEAD").await? {
            let stash = git.commit("MERGE_AUTOSTASH").await?;
            return Ok(Some(Self { ours: head.to_owned(), theirs, is_rebase: false, stash }));
        }
        let commit = async |name| {
            Ok::<_, Error>(of_rebase(context, name).await?.filter(|id| git::is_object_id(id)))
        };
        let (ends, stash) =
            (commit("orig-head").await?.zip(commit("onto").await?), commit("autostash").await?);
        Ok(ends.map(|(ours, theirs)| Self { ours, theirs, is_rebase: true, stash }))
    }

    /// Those that went through, the latest first, each with the commit that it led to. Only the
    /// reflog knows which commits were replayed together, and from where.
    pub async fn past(git: &Git<'_>) -> Result<Vec<(Self, String)>> {
        let args =
            ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %P:%gs", "HEAD", "--"];
        let reflog = git.run(&args).await?;
        let steps = reflog.lines().filter_map(|line| {
            let (commits, subject) = line.split_once(':')?;
            Some((Vec::from_iter(commits.split_whitespace()), subject.split_once(':')?))
        });
        let (mut past, mut rebased) = (Vec::new(), None);
        for [(commits, (action, detail)), (before, _)] in Vec::from_iter(steps).array_windows() {
            let is_merge =
                ["merge", "pull", "commit (merge)"].iter().any(|name| action.starts_with(name));
            let (theirs, outcome, is_rebase) = match commits[..] {
                [tip, ..] if action.ends_with("(finish)") => {
                    rebased = Some(tip);
                    continue;
                }
                [onto, ..] if action.ends_with("(start)") => (onto, rebased.take(), true),
                _ if !is_merge || rebased.is_some() => continue,
                [tip, ..] if detail.starts_with(" Fast-forward") => (tip, Some(tip), false),
                [tip, _, merged] => (merged, Some(tip), false),
                _ => continue,
            };
            let meeting = Self {
                ours: before[0].to_owned(),
                theirs: theirs.to_owned(),
                is_rebase,
                stash: None,
            };
            past.extend(outcome.map(|tip| (meeting, tip.to_owned())));
        }
        Ok(past)
    }

    pub fn has_sides_of(&self, other: &Self) -> bool {
        (&self.ours, &self.theirs) == (&other.ours, &other.theirs)
    }

    pub fn names_only_commits(&self) -> bool {
        self.commits().all(|id| git::is_object_id(id))
    }

    /// Whether HEAD has the other side, and git still has all that tells the sides apart.
    pub async fn went_through(&self, git: &Git<'_>) -> Result<bool> {
        for id in self.commits() {
            if git.commit(id).await?.is_none() {
                return Ok(false);
            }
        }
        git.is_in_head(&self.theirs).await
    }

    fn commits(&self) -> impl Iterator<Item = &String> {
        [&self.ours, &self.theirs].into_iter().chain(&self.stash)
    }
}

/// A fact that git keeps about the rebase in progress, whichever backend runs it.
pub async fn of_rebase(context: &Context<'_>, name: &str) -> Result<Option<String>> {
    let files = ["rebase-merge", "rebase-apply"]
        .map(|backend| context.checkout.git_dir.join(backend).join(name));
    let contents = context.host.read(files.into()).await?;
    Ok(contents
        .iter()
        .flatten()
        .next()
        .map(|bytes| String::from_utf8_lossy(bytes).trim().to_owned()))
}
