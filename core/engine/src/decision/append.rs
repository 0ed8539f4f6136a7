//! `append-decision`: adds an entry to the log under the next free number.

use serde::Serialize;
use vibecompass_format::decision::staged::StagedEntry;
use vibecompass_format::decision::{self, Log, index};
use vibecompass_format::document::Kind;
use vibecompass_format::js;
use vibecompass_format::lineage::{self, Link, RelationKind};
use vibecompass_format::memory::Memory;

use super::draft::{self, Draft};
use super::index::{Group, add_missing_rows};
use super::ledger::Ledger;
use super::target::Target;
use crate::input::{TextList, given};
use crate::lane::{self, Lanes};
use crate::memory::{Scan, Scope, skipped_warning};
use crate::store::{ChangeSet, File, MAX_FILE_BYTES, too_large, with_root_lock};
use crate::{Error, FsPath, Host, Project, Result};

const NO_RATIONALE: &str =
    "the decision has no **Rationale:**, which is what a later reader needs most";

pub struct AppendOptions {
    pub target: String,
    pub draft: Draft,
    pub supersedes: TextList,
    pub group: Option<String>,
    pub session_id: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Appended {
    pub decision_id: u64,
    pub id: String,
    pub title: String,
    pub path: FsPath,
    /// False if the log held this very entry already.
    pub appended: bool,
    pub index_updated: bool,
    /// The lane whose note will list it.
    pub session_id: Option<String>,
    pub warnings: Vec<String>,
}

pub async fn append_decision(
    host: &Host,
    project: &Project,
    options: AppendOptions,
) -> Result<Appended> {
    let target = Target::parse(project, &options.target)?;
    let mut entry = draft::read(host, project, &options.draft).await?;
    let site = match given(&options.session_id) {
        None => None,
        named => Some(lane::enter(host, project, named).await?),
    };
    let project = site.as_deref().unwrap_or(project);
    // Numbering under the lock keeps two lanes from taking the same number.
    with_root_lock(host, project, "append-decision", async |lock| {
        let mut changes = ChangeSet::default();
        let mut memory =
            Scan::new(host, project, Scope::DECISIONS).read_and_cache(lock, &mut changes).await?;
        let mut lanes = Lanes::load(host, project).await?;
        lanes.follow_move(host, project, &mut changes).await?;
        let mut ledger = Ledger::load(host, project).await?;
        let path = target.path_in(&memory);
        let [file, index_file] =
            project.boundary.read(host, [project.path(&path), project.path(index::PATH)]).await?;
        let now = host.now().await?;

        let mut warnings = std::mem::take(&mut ledger.warnings);
        let lane = lanes
            .select_for_decisions(host, project, given(&options.session_id), &mut warnings)
            .await?;
        let label = Group::label(&options.group, lane).unwrap_or_else(|| now.date());
        let session_id = lane.map(|lane| lane.id.clone());
        warnings.extend((!entry.has_rationale).then(|| NO_RATIONALE.into()));
        if !options.supersedes.is_empty() {
            entry.add_field(
                "Supersedes",
                &draft::superseded(&options.supersedes, &memory)?.join("; "),
            );
        }

        let log = file
            .editable()?
            .filter(|log| js::non_blank(log).is_some())
            .unwrap_or_else(|| target.new_file().into());
        let repeat = standing_copy(host, project, &entry, &log, &memory).await?;
        let decision_id = repeat.map_or_else(|| super::free_id(&memory, ledger.highest()), Ok)?;
        let appended = repeat.is_none();
        if appended {
            let log = entry.appended_to(&log, decision_id, &now.local_minutes());
            memory.set_file(&path, &log);
            check_appended(&file, &log, decision_id, &memory)?;
            changes.write(&file, log)?;
        }
        // What follows is derived from the log, so trouble there must not cost the decision.
        if let Some(id) = &session_id {
            let recorded = lanes.record_decisions(id, [(decision_id, &*entry.title)], &mut changes);
            warnings.extend(recorded.err().map(|error| error.to_warning()));
        }
        let group = Group { label: Some(label), newest: Some(decision_id) };
        let index_updated = add_missing_rows(&index_file, &memory, &group, &mut changes)
            .map_err(|error| warnings.push(format!("the index was not refreshed: {error}")))
            .is_ok_and(|added| !added.is_empty());
        warnings.extend(skipped_warning(&memory));
        lanes.save(&mut changes)?;
        ledger.save(host, project, decision_id, &mut changes).await?;
        warnings.extend(lock.commit(host, changes).await?);
        let (id, title) = (decision::label(decision_id), entry.title.clone());
        Ok(Appended {
            decision_id,
            id,
            title,
            path: file.path,
            appended,
            index_updated,
            session_id,
            warnings,
        })
    })
    .await
}

pub(crate) fn check_appended(file: &File, log: &str, id: u64, memory: &Memory) -> Result<()> {
    if log.len() > MAX_FILE_BYTES as usize {
        let name = format!("with this entry, {}", file.path);
        return Err(too_large(name).hint("Choose another --target."));
    }
    if memory.decisions().iter().all(|listed| listed.id != id) {
        let cause = "a code fence that is never closed would hide the new entry";
        return Err(Error::bad_file(&file.path, cause).hint("Close it and run the command again."));
    }
    Ok(())
}

/// The number under which `log` holds this very entry, unless a later one may have changed it.
async fn standing_copy(
    host: &Host,
    project: &Project,
    entry: &StagedEntry,
    log: &str,
    memory: &Memory,
) -> Result<Option<u64>> {
    if memory.decisions().iter().all(|listed| listed.title != entry.title) {
        return Ok(None);
    }
    let entries = Log::parse(log).entries;
    let Some(id) = entries.iter().rfind(|old| entry.is_recorded_as(old)).map(|old| old.id) else {
        return Ok(None);
    };
    let memory = Scan::new(host, project, Scope::DECISION_TEXTS).read().await?;
    let mut entries =
        memory.of_kind(Kind::Decision).flat_map(|file| Log::parse(&file.content).entries);
    let unsettles = |link: &Link| {
        link.target == id && (link.kind.is_succession() || link.kind == RelationKind::Unknown)
    };
    Ok((!entries.any(|later| later.id > id && lineage::links_of(&later).iter().any(unsettles)))
        .then_some(id))
}
