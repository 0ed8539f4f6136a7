use clap::Args;
use vibecompass_engine::input::given;
use vibecompass_engine::lane::{
    self, Checkpoint, CloseOptions, DocumentMaintenance, Remains, WorktreeCleanup,
};
use vibecompass_engine::memory::Scope;
use vibecompass_engine::{Host, Result, docs_update};

use super::sessions::print;
use crate::flags::{self, Place, one_of};
use crate::report::Report;

pub const USAGE: &str = "vibecompass close-session --title <TEXT> --completed <TEXT> --next-step <TEXT>
           --architecture-docs <STATUS> --decision-log <STATUS> --session-maintenance <STATUS> [OPTIONS]
       vibecompass close-session --abandon [--session <LANE>]";

const CHECKPOINTS: [&str; 3] = ["updated", "not-needed", "deferred"];

#[derive(Args)]
pub struct Close {
    #[command(flatten)]
    note: Note,
    /// The lane, when several are open
    #[arg(long, value_name = "LANE")]
    session: Option<String>,
    /// Archive the lane and write no note
    #[arg(long, conflicts_with = "Note")]
    abandon: bool,
    #[command(flatten)]
    place: Place,
}

#[derive(Args)]
struct Note {
    /// The note's title
    #[arg(long, value_name = "TEXT", required_unless_present = "abandon")]
    title: Option<String>,
    /// Something finished (repeatable)
    #[arg(long, value_name = "TEXT", required_unless_present = "abandon")]
    completed: Vec<String>,
    /// What the next session should do (repeatable)
    #[arg(long, value_name = "TEXT", required_unless_present = "abandon")]
    next_step: Vec<String>,
    /// Were the architecture docs brought up to date?
    #[arg(long, value_name = "STATUS", value_parser = one_of::<Checkpoint>(&CHECKPOINTS), required_unless_present = "abandon")]
    architecture_docs: Option<Checkpoint>,
    /// Was the decision log?
    #[arg(long, value_name = "STATUS", value_parser = one_of::<Checkpoint>(&CHECKPOINTS), required_unless_present = "abandon")]
    decision_log: Option<Checkpoint>,
    /// Were wip.md and handoff.md?
    #[arg(long, value_name = "STATUS", value_parser = one_of::<Checkpoint>(&CHECKPOINTS), required_unless_present = "abandon")]
    session_maintenance: Option<Checkpoint>,
    /// A decision to list, beyond those appended from the lane (repeatable)
    #[arg(long, value_name = "TEXT")]
    decision: Vec<String>,
    /// A model that took part (repeatable)
    #[arg(long, value_name = "TEXT")]
    model: Vec<String>,
    /// A blocker or an open question (repeatable)
    #[arg(long, value_name = "TEXT")]
    blocker: Vec<String>,
    /// What the session was about [default: from wip.md]
    #[arg(long, value_name = "TEXT")]
    worked_on: Option<String>,
    /// For the Current session text: the last thing finished
    #[arg(long, value_name = "TEXT")]
    last_thing_completed: Option<String>,
    /// For the Current session text: what to do next
    #[arg(long, value_name = "TEXT")]
    next_session_should: Option<String>,
}

impl Close {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let Self { note, session, abandon, place } = self;
        let project = flags::open(host, &place.location(), report).await?;
        if abandon {
            print(
                report,
                &lane::abandon_session(host, &project, given(&session)).await?,
                place.common.json,
                |report, abandoned| {
                    report.line(format!("Abandoned lane {}", abandoned.session_id));
                    describe_remains(report, &abandoned.remains);
                },
            );
            return Ok(());
        }
        let maintenance = || {
            Some(DocumentMaintenance {
                architecture_docs: note.architecture_docs?,
                decision_log: note.decision_log?,
                session_maintenance: note.session_maintenance?,
            })
        };
        let options = CloseOptions {
            location: place.location(),
            session_id: session,
            document_maintenance: maintenance(),
            title: note.title.unwrap_or_default(),
            worked_on: note.worked_on,
            completed: note.completed.into(),
            decisions: note.decision.into(),
            models: note.model.into(),
            blockers: note.blocker.into(),
            next_steps: note.next_step.into(),
            last_thing_completed: note.last_thing_completed,
            next_session_should: note.next_session_should,
        };
        print(
            report,
            &lane::close_session(host, &project, &options, Scope::FACTS).await?,
            place.common.json,
            |report, closed| {
                report.line(format!(
                    "Closed session {}\nWrote {}",
                    closed.session, closed.session.session_file_path
                ));
                describe_remains(report, &closed.remains);
                report.line(docs_update::render_plan(&closed.docs_update_plan).trim_end());
                report.list("Document maintenance checkpoint", closed.document_maintenance.lines());
                report.list("Workflow guidance", &closed.workflow_guidance);
            },
        );
        Ok(())
    }
}

fn describe_remains(report: &mut Report, remains: &Remains) {
    report.line(format!("Archived the lane's files in {}", remains.archive_path));
    if let Some(cleanup) = &remains.worktree_cleanup {
        describe_cleanup(report, cleanup);
    }
    if let Some(cleanup) = remains.runtime_cleanup.as_ref().filter(|cleanup| cleanup.removed) {
        report.line(format!("Lane temp dir: removed {}", cleanup.tmp_dir));
    }
}

pub fn describe_cleanup(report: &mut Report, cleanup: &WorktreeCleanup) {
    let removed = cleanup.removed.iter().flat_map(|tree| {
        let saved = tree
            .archived_files
            .iter()
            .map(|file| format!("{}: saved the ignored {file}", tree.repo_id));
        let built = match tree.deleted_build_folders.join(", ") {
            folders if folders.is_empty() => folders,
            folders => format!(", with the build output in {folders}"),
        };
        [format!("{}: removed {}{built}", tree.repo_id, tree.worktree_path)]
            .into_iter()
            .chain(saved)
    });
    let kept = cleanup
        .surviving
        .iter()
        .map(|tree| format!("{}: kept {} ({})", tree.repo_id, tree.worktree_path, tree.message));
    let branch = cleanup.branch.iter().map(|branch| format!("the branch {branch} stays"));
    report.list("Worktree cleanup", removed.chain(kept).chain(branch));
    if let Some(command) = &cleanup.remove_command {
        report.line(format!("Once that is settled, remove what was kept with:\n  {command}"));
    }
}
