//! `reconcile`: after two branches meet, one log with each number used once, and true citations.

mod apply;
mod commits;
mod describe;
mod desk;
mod history;
mod meeting;
mod neighbours;
mod record;
mod resolve;
mod round;
mod sheet;
mod sides;

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use vibecompass_format::diagnostic::Code;
use vibecompass_format::memory::Memory;
use vibecompass_format::merge::citation::Number;
use vibecompass_format::merge::numbered::{self, Catalog};
use vibecompass_format::merge::renumbering::Move;

use self::commits::KnownCatalogs;
use self::desk::Desk;
use self::meeting::Meeting;
use self::record::Record;
pub use self::sides::Operation;
use self::sides::Sides;
use crate::agent::Format;
use crate::decision::Ledger;
use crate::git::{Checkout, Git};
use crate::lane::Lanes;
use crate::memory::{Scan, Scope};
use crate::store::{Backup, Lock, with_root_lock};
use crate::{Error, FsPath, Host, Project, Result};

/// Paths are from the top level of the checkout.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reconciled {
    pub dry_run: bool,
    /// What git is in the middle of.
    pub operation: Option<Operation>,
    pub renumbered: Vec<Renumbered>,
    /// Renumbered earlier or elsewhere, so that only citations are left to follow.
    pub followed: Vec<Renumbered>,
    /// The files whose conflicts are gone.
    pub resolved: Vec<String>,
    /// Every file that is written, renamed or removed.
    pub changed: Vec<String>,
    pub staged: Vec<String>,
    /// What a person must decide.
    pub unresolved: Vec<Unresolved>,
    /// Files outside the memory that are in conflict too.
    pub other_conflicts: Vec<String>,
    /// Whether it must be run once more, when git has applied the rest.
    pub run_again: bool,
    pub backups: Vec<Backup>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Renumbered {
    pub kind: &'static str,
    pub from: String,
    pub to: String,
    pub title: String,
    pub path: String,
}

#[derive(Serialize)]
pub struct Unresolved {
    pub path: String,
    pub line: Option<usize>,
    reason: Reason,
    pub message: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Reason {
    Conflict,
    AmbiguousCitation,
    DuplicateNumber,
    NotEditable,
}

/// What every step works with.
struct Context<'a> {
    host: &'a Host,
    project: &'a Project,
    git: Git<'a>,
    checkout: &'a Checkout,
    /// The root's path from the top level, with a final slash unless it is empty.
    prefix: String,
    /// The project's own, by path from the top level.
    agent_files: Vec<(String, Format)>,
    catalogs: KnownCatalogs,
    memory: Memory,
    ledger: Ledger,
    record: Record,
}

pub async fn reconcile(host: &Host, project: &Project, dry_run: bool) -> Result<Reconciled> {
    if dry_run {
        return Box::pin(run(host, project, None)).await;
    }
    with_root_lock(host, project, "reconcile", async |lock| {
        Box::pin(run(host, project, Some(lock))).await
    })
    .await
}

/// Whether a memory shows the traces of a merge that has not been reconciled.
pub fn is_needed(memory: &Memory) -> bool {
    let is_from_merge = |code| matches!(code, Code::DuplicateDecisionId | Code::ConflictMarker);
    let mut notes = HashSet::new();
    memory.errors.iter().any(|error| is_from_merge(error.diagnostic.code))
        || !memory
            .documents
            .iter()
            .filter_map(|file| numbered::note_number(&file.path))
            .all(|number| notes.insert(number))
}

/// Whether a run during a rebase, or under `--autostash`, asked for one more.
pub async fn is_pending(host: &Host, project: &Project) -> Result<bool> {
    Ok(Record::load(host, project).await?.is_pending)
}

/// With no lock it is a dry run.
async fn run(host: &Host, project: &Project, lock: Option<&Lock<'_>>) -> Result<Reconciled> {
    let context = Context::load(host, project).await?;
    let mut lanes = Lanes::load_records(host, project).await?;
    let mut desk = Desk::load(&context).await?;
    let latest = Sides::latest(&context, &desk).await?;
    let mut report = Reconciled {
        dry_run: lock.is_none(),
        operation: latest.as_ref().and_then(|sides| sides.operation),
        warnings: context.ledger.warnings.clone(),
        ..Reconciled::default()
    };

    let mut moves: Vec<Move> = Vec::new();
    let mut record = context.record.clone();
    record.is_pending = false;
    if let Some(sides) = latest {
        moves = Box::pin(round::run(&context, &lanes, &mut desk, &sides)).await?;
        for earlier in sides.below_dropped_merges(&context).await? {
            moves.extend(Box::pin(round::run(&context, &lanes, &mut desk, &earlier)).await?);
        }
        if sides.meeting.is_some() && !moves.is_empty() {
            (record.is_pending, record.meeting) = (sides.has_more_to_come(), sides.meeting);
        }
    }
    // The numbers that are still used twice came together in some earlier commit.
    let (mut tried, mut causes) = (HashSet::new(), HashMap::new());
    while let Some(pair) = untried_duplicate(&desk.catalog(&context), &mut tried) {
        match history::origin(&context, &desk, &pair).await? {
            Ok(sides) => {
                moves.extend(Box::pin(round::run(&context, &lanes, &mut desk, &sides)).await?)
            }
            Err(cause) => drop(causes.insert(pair[0].number.clone(), cause)),
        }
    }
    let mut seen = HashSet::new();
    moves.retain(|moved| seen.insert((moved.item.number.clone(), moved.to)));

    resolve::conflicts(&context, &mut desk, &moves).await?;

    record.note(&moves);
    report.run_again = record.is_pending;
    desk.describe(&context, &causes, &mut report);
    let listed = |is_new: bool| {
        moves
            .iter()
            .filter(move |moved| moved.is_new == is_new)
            .map(|moved| Renumbered::of(&context, moved))
    };
    report.renumbered = listed(true).collect();
    if !report.changed.is_empty()
        || lanes
            .iter()
            .any(|lane| moves.iter().any(|moved| lane.decisions.contains(&moved.old_citation())))
    {
        report.followed = listed(false).collect();
    }
    if let Some(lock) = lock {
        let extras = apply::Extras { moves: &moves, lanes: &mut lanes, record };
        Box::pin(apply::write(&context, lock, &desk, extras, &mut report)).await?;
    }
    Ok(report)
}

/// A number that three hold is tried again once only two do.
fn untried_duplicate(
    catalog: &Catalog,
    tried: &mut HashSet<(Number, usize)>,
) -> Option<[numbered::Numbered; 2]> {
    let run = catalog.duplicates().find(|run| tried.insert((run[0].number.clone(), run.len())))?;
    Some([run[0].clone(), run[1].clone()])
}

impl<'a> Context<'a> {
    async fn load(host: &'a Host, project: &'a Project) -> Result<Self> {
        project.config()?;
        let found = project.git.as_ref().zip(project.git_in(host, &project.root).await?);
        let Some((checkout, (git, root))) = found else {
            return Err(Error::refused(format!("{} is in no git checkout, so there is no merge to reconcile", project.root))
                .hint("Give a decision whose number is taken the one that `vibecompass next-decision-id` prints."));
        };
        let prefix = match root.below(&git.top).unwrap_or_default() {
            "" => String::new(),
            folder => format!("{folder}/"),
        };
        let memory = Scan::new(host, project, Scope::FACTS).check().await?;
        let tooling_root = host.inspect_one(&project.tooling_root).await?.real;
        let agent_file = |format: Format| {
            Some((tooling_root.join(format.file()).below(&git.top)?.to_owned(), format))
        };
        let agent_files = Format::ALL.into_iter().filter_map(agent_file).collect();
        Ok(Self {
            host,
            project,
            git,
            checkout,
            prefix,
            agent_files,
            catalogs: KnownCatalogs::default(),
            memory,
            ledger: Ledger::load(host, project).await?,
            record: Record::load(host, project).await?,
        })
    }

    fn has_reconciled(&self, meeting: &Meeting) -> bool {
        self.record.meeting.as_ref().is_some_and(|last| last.has_sides_of(meeting))
    }

    fn in_root<'p>(&self, path: &'p str) -> Option<&'p str> {
        path.strip_prefix(&self.prefix)
    }

    /// Whether a conflict in this file is one of the memory.
    fn is_ours(&self, path: &str) -> bool {
        self.in_root(path).is_some()
            || Format::ALL.iter().any(|format| path.ends_with(format.file()))
    }

    fn path_of(&self, in_root: &str) -> String {
        format!("{}{in_root}", self.prefix)
    }

    fn location(&self, path: &str) -> FsPath {
        self.git.top.join(path)
    }
}

impl Renumbered {
    fn of(context: &Context, Move { item, to, .. }: &Move) -> Self {
        Self {
            kind: if item.number.date.is_some() { "note" } else { "decision" },
            from: item.number.to_string(),
            to: item.number.with_value(*to).to_string(),
            title: item.title.clone(),
            path: context.path_of(&desk::renamed(item, *to)),
        }
    }
}
