//! The two sides whose numbers may clash, as the commits that hold them.

use serde::Serialize;

use super::Context;
use super::desk::Desk;
use super::meeting::Meeting;
use crate::Result;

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
    /// What git is in the middle of.
    pub operation: Option<Operation>,
    pub meeting: Option<Meeting>,
    /// The last commit of a rebase that has more to replay.
    pub last_to_come: Option<String>,
}

pub enum Relation {
    /// They parted at this commit, or share no history.
    Forked(Option<String>),
    /// The second was built on the first.
    Stacked,
}

impl Sides {
    /// What git has stopped in, else the last merge or rebase if that is yet to be reconciled.
    pub async fn latest(context: &Context<'_>, desk: &Desk) -> Result<Option<Self>> {
        let git = &context.git;
        let Some(head) = git.commit("HEAD").await? else { return Ok(None) };
        if let Some(meeting) = Meeting::in_progress(context, &head).await? {
            return Self::stopped(context, meeting).await.map(Some);
        }
        if let Some(picked) = git.commit("CHERRY_PICK_HEAD").await? {
            let parent = git.commit(&format!("{picked}^")).await?;
            let sides =
                Self::forked(context, head, [picked].into_iter().chain(parent).collect()).await?;
            return Ok(Some(Self { operation: Some(Operation::CherryPick), ..sides }));
        }
        // A squash and a stash leave conflicts, but no note of where they came from.
        if desk.has_unmerged() {
            return Ok(Some(Self::stacked(head, None)));
        }
        if let Some(pending) = context.record.meeting.as_ref().filter(|_| context.record.is_pending)
            && pending.went_through(git).await?
        {
            return Self::of(context, pending.clone()).await.map(Some);
        }
        match Meeting::past(git).await?.into_iter().next() {
            Some((last, outcome))
                if !context.has_reconciled(&last) && git.is_in_head(&outcome).await? =>
            {
                Self::of(context, last).await.map(Some)
            }
            _ => Ok(None),
        }
    }

    pub async fn forked(context: &Context<'_>, first: String, second: Vec<String>) -> Result<Self> {
        let relation = Relation::Forked(context.git.merge_base(&first, &second[0]).await?);
        Ok(Self { second, relation, ..Self::stacked(first, None) })
    }

    pub fn stacked(first: String, second: Option<String>) -> Self {
        Self {
            first,
            second: Vec::from_iter(second),
            relation: Relation::Stacked,
            operation: None,
            meeting: None,
            last_to_come: None,
        }
    }

    async fn of(context: &Context<'_>, meeting: Meeting) -> Result<Self> {
        let Meeting { ours, theirs, is_rebase, .. } = meeting.clone();
        let (first, second) = if is_rebase { (theirs, ours) } else { (ours, theirs) };
        Ok(Self { meeting: Some(meeting), ..Self::forked(context, first, vec![second]).await? })
    }

    async fn stopped(context: &Context<'_>, meeting: Meeting) -> Result<Self> {
        if !meeting.is_rebase {
            let sides = Self::of(context, meeting).await?;
            return Ok(Self { operation: Some(Operation::Merge), ..sides });
        }
        // The replayed side is read from its original commits, where the numbers still mean its own.
        let current = context.git.commit("REBASE_HEAD").await?;
        let parent = context.git.commit("REBASE_HEAD^").await?;
        let last_to_come = (current.as_ref() != Some(&meeting.ours)).then(|| meeting.ours.clone());

        let second = [current.or(last_to_come.clone()), parent].into_iter().flatten().collect();
        let sides = Self::forked(context, meeting.theirs.clone(), second).await?;
        Ok(Self {
            operation: Some(Operation::Rebase),
            meeting: Some(meeting),
            last_to_come,
            ..sides
        })
    }

    /// A rebase drops merge commits, and any renumbering in them. So the commits below each such
    /// merge come back with numbers of their own, as one more side.
    pub async fn below_dropped_merges(&self, context: &Context<'_>) -> Result<Vec<Self>> {
        let Some(Meeting { ours, theirs, is_rebase: true, .. }) = &self.meeting else {
            return Ok(Vec::new());
        };
        let listing =
            context.git.run(&["rev-list", "--parents", &format!("{theirs}..{ours}")]).await?;
        let commits: Vec<Vec<&str>> =
            listing.lines().map(|line| line.split(' ').collect()).collect();
        let merged = commits.iter().filter(|commit| commit.len() > 2).flat_map(|merge| &merge[1..]);
        let mut all = Vec::new();
        for tip in merged.filter(|parent| commits.iter().any(|commit| commit[0] == **parent)) {
            all.push(Self::forked(context, theirs.clone(), vec![tip.to_string()]).await?);
        }
        Ok(all)
    }

    /// Whether git has yet to apply commits, or a stash.
    pub fn has_more_to_come(&self) -> bool {
        let has_stash = self.meeting.as_ref().is_some_and(|meeting| meeting.stash.is_some());
        self.operation.is_some() && (has_stash || self.last_to_come.is_some())
    }

    pub fn base(&self) -> Option<&String> {
        match &self.relation {
            Relation::Forked(base) => base.as_ref(),
            Relation::Stacked => None,
        }
    }

    /// Each commit that a side's lines may come from, with that side.
    pub fn commits(&self) -> impl Iterator<Item = (usize, &String)> {
        let stash = self
            .meeting
            .as_ref()
            .and_then(|meeting| Some((meeting.is_rebase.into(), meeting.stash.as_ref()?)));
        [(0, &self.first)]
            .into_iter()
            .chain(self.second.iter().map(|commit| (1, commit)))
            .chain(stash)
    }
}
