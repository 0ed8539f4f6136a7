//! The two sides of the merge, rebase or cherry-pick that git has stopped in.

use serde::{Deserialize, Serialize};

use super::desk::Desk;
use super::{Context, UNFINISHED_REBASE};
use crate::{Error, Result, git};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    Merge,
    Rebase,
    CherryPick,
}

pub struct Sides {
    /// The commit merged into, or rebased onto.
    pub first: String,
    /// The other side's commits that the working tree may have lines of, the one that counts first.
    /// With none, the other side is whatever is not committed.
    pub second: Vec<String>,
    pub relation: Relation,
    pub operation: Option<Operation>,
    /// The last commit of a rebase that has more to replay.
    last_to_come: Option<String>,
}

pub enum Relation {
    /// They parted at this commit, or share no history.
    Forked(Option<String>),
    /// The second was built on the first.
    Stacked,
}

#[derive(Serialize, Deserialize)]
pub struct UnfinishedRebase {
    onto: String,
    original: String,
}

impl Sides {
    pub async fn forked(context: &Context<'_>, first: String, second: Vec<String>) -> Result<Self> {
        let relation = Relation::Forked(context.git.merge_base(&first, &second[0]).await?);
        Ok(Self { first, second, relation, operation: None, last_to_come: None })
    }

    pub fn stacked(first: String, second: Option<String>) -> Self {
        Self {
            first,
            second: Vec::from_iter(second),
            relation: Relation::Stacked,
            operation: None,
            last_to_come: None,
        }
    }

    pub fn base(&self) -> Option<&String> {
        match &self.relation {
            Relation::Forked(base) => base.as_ref(),
            Relation::Stacked => None,
        }
    }

    pub fn unfinished(self) -> Option<UnfinishedRebase> {
        Some(UnfinishedRebase { onto: self.first, original: self.last_to_come? })
    }
}

/// `None` if git is in the middle of nothing, and no rebase was reconciled only in part.
pub async fn stopped(context: &Context<'_>, desk: &Desk) -> Result<Option<Sides>> {
    let git = &context.git;
    let Some(head) = git.commit("HEAD").await? else { return Ok(None) };
    let during = |operation, sides: Sides| Some(Sides { operation: Some(operation), ..sides });
    if let Some(theirs) = git.commit("MERGE_HEAD").await? {
        return Ok(during(Operation::Merge, Sides::forked(context, head, vec![theirs]).await?));
    }
    if let Some(rebase) = rebase_in_progress(context).await? {
        return Ok(during(Operation::Rebase, rebase.sides(context).await?));
    }
    if let Some(picked) = git.commit("CHERRY_PICK_HEAD").await? {
        let parent = git.commit(&format!("{picked}^")).await?;
        let sides =
            Sides::forked(context, head, [picked].into_iter().chain(parent).collect()).await?;
        return Ok(during(Operation::CherryPick, sides));
    }
    // A squash and a stash leave conflicts, but no note of where they came from.
    if desk.has_unmerged() {
        return Ok(Some(Sides::stacked(head, None)));
    }
    let [file] = context
        .project
        .boundary
        .read(context.host, [context.project.path(UNFINISHED_REBASE)])
        .await?;
    let Ok(Some(UnfinishedRebase { onto, original })) = file.json() else { return Ok(None) };
    for id in [&onto, &original] {
        if !git::is_object_id(id) || git.commit(id).await?.is_none() {
            return Ok(None);
        }
    }
    let went_through = git.merge_base(&onto, &head).await?.as_ref() == Some(&onto);
    if went_through {
        Sides::forked(context, onto, vec![original]).await.map(Some)
    } else {
        Ok(None)
    }
}

async fn rebase_in_progress(context: &Context<'_>) -> Result<Option<UnfinishedRebase>> {
    let commit = async |name| {
        Ok::<_, Error>(of_rebase(context, name).await?.filter(|id| git::is_object_id(id)))
    };
    let ends = commit("onto").await?.zip(commit("orig-head").await?);
    Ok(ends.map(|(onto, original)| UnfinishedRebase { onto, original }))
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

impl UnfinishedRebase {
    /// The replayed side is read from its original commits, where the numbers still mean its own.
    async fn sides(self, context: &Context<'_>) -> Result<Sides> {
        let Self { onto, original } = self;
        let current = context.git.commit("REBASE_HEAD").await?;
        let parent = context.git.commit("REBASE_HEAD^").await?;
        let is_last = current.as_ref() == Some(&original);
        let last_to_come = (!is_last).then_some(original);
        let second = [current, parent, last_to_come.clone()].into_iter().flatten().collect();
        Ok(Sides { last_to_come, ..Sides::forked(context, onto, second).await? })
    }
}
