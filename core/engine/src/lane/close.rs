//! `close-session`: writes the lane's note and archives the lane.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::document::Kind;
use vibecompass_format::note::NoteName;
use vibecompass_format::session_block::SessionBlock;

use super::closing::{before_lanes, free_archive, of_lane};
use super::note::decisions_made;
use super::views::Workspace;
use super::{DocumentMaintenance, NoteText, Outcome, Remains, SessionRef, scratch};
use crate::agent::workflow;
use crate::decision::refuse_duplicates;
use crate::docs_update::{Plan, Scene};
use crate::input::{self, TextList, given};
use crate::memory::Scope;
use crate::store::{ChangeSet, File, with_root_lock};
use crate::{Error, FsPath, Host, Location, Project, Result};

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CloseOptions {
    #[serde(flatten)]
    pub location: Location,
    /// Needed when several lanes are open.
    pub session_id: Option<String>,
    pub title: String,
    /// Defaults to the "Working on" section of `wip.md`.
    pub worked_on: Option<String>,
    pub completed: TextList,
    /// Decisions appended from the lane are listed without being named here.
    pub decisions: TextList,
    pub models: TextList,
    pub blockers: TextList,
    pub next_steps: TextList,
    pub document_maintenance: Option<DocumentMaintenance>,
    pub last_thing_completed: Option<String>,
    pub next_session_should: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Closed {
    #[serde(flatten)]
    pub session: SessionRef,
    project_file_path: FsPath,
    session_relative_path: String,
    pub document_maintenance: DocumentMaintenance,
    /// As of before the close.
    pub docs_update_plan: Plan,
    pub workflow_guidance: Vec<String>,
    /// Where they were. They are now under `archivePath`.
    removed_scratch_files: Vec<FsPath>,
    #[serde(flatten)]
    pub remains: Remains,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Abandoned {
    pub session_id: String,
    #[serde(flatten)]
    pub remains: Remains,
}

pub async fn close_session(
    host: &Host,
    project: &Project,
    options: &CloseOptions,
    scope: Scope,
) -> Result<Outcome<Closed>> {
    let title = input::required(&options.title, "--title")?;
    let completed =
        input::required(options.completed.first().map_or("", String::as_str), "--completed")?;
    let next_step = input::required(
        options.next_steps.first().map_or("", String::as_str),
        "--next-step (nextSteps)",
    )?;
    let maintenance = options.document_maintenance.ok_or_else(|| {
        let keys = "architectureDocs, decisionLog and sessionMaintenance";
        Error::input(format!("documentMaintenance is required, with {keys}"))
    })?;

    let project = &*super::enter(host, project, given(&options.session_id)).await?;
    let scope = if scope.texts.is_empty() { Scope::DOC_TEXTS } else { scope };
    with_root_lock(host, project, "close-session", async |lock| {
        let mut space = Workspace::load(host, project, lock, scope).await?;
        refuse_duplicates(&space.memory)?;
        let named = given(&options.session_id);
        let (mut closing, at) = match before_lanes(host, &space, named).await? {
            Some(closing) => (closing, None),
            None => {
                let (at, _) = space.lanes.select(project, named, &mut space.warnings)?;
                (of_lane(host, &space, at).await?, Some(at))
            }
        };
        let lane = closing.lane.take();
        let lane_id = lane.as_ref().map(|lane| lane.id.as_str());
        space.warnings.extend(lane.iter().flat_map(|lane| lane.lost_worktrees(project)));
        let scene =
            Scene { project, memory: &space.memory, lanes: &space.lanes, lane: lane.as_ref() };
        let plan = Box::pin(scene.plan(host, &[])).await?;
        space.warnings.extend(
            plan.stale_entries().iter().map(|entry| format!("Pre-close staleness: {entry}")),
        );
        let worked_on = given(&options.worked_on)
            .map(str::to_owned)
            .or_else(|| scratch::working_on(&closing.wip));
        let worked_on =
            worked_on.or_else(|| lane.as_ref()?.working_on.clone()).ok_or_else(|| {
                Error::input("nothing says what was worked on").hint("Pass --worked-on.")
            })?;
        let mut note = NoteText {
            date: &closing.date,
            number: closing.number,
            title,
            worked_on: &worked_on,
            completed: &options.completed,
            decisions: &decisions_made(&options.decisions, lane.as_ref(), &space.memory),
            models: &options.models,
            maintenance: Some(maintenance),
            blockers: &options.blockers,
            next_steps: &options.next_steps,
        };
        if let Some(at) = at {
            step_over_taken_number(&mut space, at, &mut note)?;
        }
        let note_path = note.path(lane_id.unwrap_or_default());
        let archive = free_archive(
            host,
            project,
            Some((note.date, note.number)),
            lane_id.unwrap_or("session"),
        )
        .await?;
        let [note_file] = project.boundary.read(host, [project.path(&note_path)]).await?;
        if let Some(at) = at {
            set_aside_earlier_note(host, &mut space, at, &note_path).await?;
        }
        write_note(&mut space, at, &note_file, &note_path, note.render())?;

        let idle = SessionBlock {
            date: format!("{} (session {})", note.date, note.number),
            working_on: format!("Nothing selected; \"{title}\" is closed."),
            last_thing_completed: given(&options.last_thing_completed)
                .unwrap_or(completed)
                .to_owned(),
            blockers: options.blockers.join("; "),
            next_session_should: given(&options.next_session_should)
                .unwrap_or(next_step)
                .to_owned(),
            lanes: Vec::new(),
        };
        let mut block = leave(&mut space, at, idle);
        block.last_thing_completed =
            given(&options.last_thing_completed).map_or(block.last_thing_completed, str::to_owned);
        block.next_session_should =
            given(&options.next_session_should).map_or(block.next_session_should, str::to_owned);
        let report = Closed {
            session: SessionRef::new(project, lane_id, note_file.path, (note.date, note.number)),
            project_file_path: project.config_file.path.clone(),
            session_relative_path: note_path,
            document_maintenance: maintenance,
            workflow_guidance: workflow::closing_steps(space.config),
            docs_update_plan: plan,
            removed_scratch_files: closing.scratch_files,
            remains: Remains::in_archive(&archive),
        };
        let archive_all = |changes: &mut ChangeSet| {
            closing
                .moves
                .into_iter()
                .for_each(|(from, name)| changes.move_to(from, archive.join(name)));
        };
        let mut outcome = space.commit(host, lock, block, report, archive_all).await?;
        if let Some(lane) = &lane {
            Box::pin(outcome.report.remains.clean_up(host, project, lane, &mut outcome.warnings))
                .await;
        }
        Ok(outcome)
    })
    .await
}

/// Archives a lane with no note, whatever state its files are in.
pub async fn abandon_session(
    host: &Host,
    project: &Project,
    named: Option<&str>,
) -> Result<Outcome<Abandoned>> {
    with_root_lock(host, project, "close-session", async |lock| {
        let mut space = Workspace::load(host, project, lock, Scope::FACTS).await?;
        let (at, _) = space.lanes.select(project, named, &mut space.warnings)?;
        let (lane, folder) =
            (space.lanes.open[at].lane.clone(), space.lanes.open[at].folder.clone());
        let archive = free_archive(host, project, lane.opened(), &lane.id).await?;
        let idle = SessionBlock {
            date: space.now.date(),
            working_on: format!("Nothing selected; lane {} was abandoned.", lane.id),
            blockers: String::new(),
            next_session_should: "Read the latest session note.".into(),
            ..space.shown.clone()
        };
        space.is_lane_elsewhere = lane.has_worktree() && space.shown.lane_id() != Some(&lane.id);
        let block = leave(&mut space, Some(at), idle);
        let report =
            Abandoned { session_id: lane.id.clone(), remains: Remains::in_archive(&archive) };
        let archive_lane = |changes: &mut ChangeSet| changes.move_to(folder, archive);
        let mut outcome = space.commit(host, lock, block, report, archive_lane).await?;
        Box::pin(outcome.report.remains.clean_up(host, project, &lane, &mut outcome.warnings))
            .await;
        Ok(outcome)
    })
    .await
}

/// A pull may have brought another clone's note of the lane's number.
fn step_over_taken_number(space: &mut Workspace, at: usize, note: &mut NoteText) -> Result<()> {
    let lane = &space.lanes.open[at].lane;
    let own = [Some(note.path(&lane.id)), lane.closing_note.clone()];
    let is_rival = |path: &&String| {
        NoteName::parse(path)
            .is_some_and(|name| (name.date, name.number) == (note.date, note.number))
            && !own.iter().flatten().any(|own| own == *path)
    };
    let rival = space.memory.of_kind(Kind::Session).map(|file| &file.path).find(is_rival);
    let Some(rival) = rival.cloned() else { return Ok(()) };
    note.number = space.highest_session(note.date) + 1;
    space
        .warnings
        .push(format!("{rival} has the lane's number, so this is session {}", note.number));
    space.lanes.open[at].set(&["session_number"], note.number.into())
}

/// An interrupted close may have left a note under another title. It goes with the lane.
async fn set_aside_earlier_note(
    host: &Host,
    space: &mut Workspace<'_>,
    at: usize,
    note_path: &str,
) -> Result<()> {
    let open = &space.lanes.open[at];
    let is_this_sessions = |path: &String| {
        NoteName::parse(path)
            .is_some_and(|name| Some((name.date, name.number)) == open.lane.opened())
    };
    let Some(earlier) =
        open.lane.closing_note.clone().filter(|path| path != note_path && is_this_sessions(path))
    else {
        return Ok(());
    };
    let file = space.project.path(&earlier);
    if host.exists(file.clone()).await? {
        space.warnings.push(format!(
            "{earlier}, from a close that was interrupted, is now in the lane's archive"
        ));
        space.changes.move_to(file.clone(), open.folder.join(file.name()));
        space.memory.remove_file(&earlier);
    }
    Ok(())
}

fn write_note(
    space: &mut Workspace,
    at: Option<usize>,
    file: &File,
    path: &str,
    note: String,
) -> Result<()> {
    let open = at.map(|at| &mut space.lanes.open[at]);
    let is_ours = open.as_ref().is_some_and(|open| open.lane.closing_note.as_deref() == Some(path));
    if file.bytes()?.is_some_and(|bytes| !bytes.is_empty() && bytes != note.as_bytes()) && !is_ours
    {
        return Err(Error::refused(format!("{} already exists", file.path))
            .hint("Close with another --title."));
    }
    // The lane learns of its note first, so that after a crash a rerun knows the note for its own.
    if let Some(open) = open {
        open.set(&["closing_note"], path.into())?;
        open.save(&mut space.changes)?;
    }
    space.memory.set_file(path, &note);
    let first_backup = space.changes.backups.len();
    space.changes.write_keeping_copy(&space.project.root, file, note)?;
    space.warnings.extend(space.changes.backups[first_backup..].iter().map(ToString::to_string));
    Ok(())
}

/// Takes the lane out of the open ones, and gives the block for what is left.
fn leave(space: &mut Workspace, at: Option<usize>, idle: SessionBlock) -> SessionBlock {
    if let Some(at) = at {
        space.lanes.open.remove(at);
    }
    space.lanes.point_at(space.lanes.current.clone());
    space.own_block = space.project.is_away().then(|| idle.clone());
    space.block(idle)
}
