//! The commands, each with its flags and what it prints.

mod agents;
mod brief;
mod close;
mod decisions;
mod docs_review;
mod docs_update;
mod import;
pub mod init;
mod lane_tools;
mod reconcile;
mod search;
mod sessions;
mod status;
mod trust;

use clap::Subcommand;
use vibecompass_engine::{Host, PACKAGE_VERSION, Result};

use crate::Invocation;
use crate::report::Report;

macro_rules! example {
    ($($line:literal),+) => { concat!("Example:", $("\n  ", $line),+) };
}

// Deferred, so that a run builds the flags of one command only.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Create project memory here
    #[command(after_help = example!("vibecompass init --guided", "vibecompass init --name Shop --mode local-only --repo-local app=. --with-claude"))]
    Init(Box<init::Init>),
    /// Show the state of the memory, and what to do next
    #[command(after_help = example!("vibecompass status --json"))]
    Status(status::Status),
    /// Print what a task should read first, within a budget
    #[command(after_help = example!("vibecompass brief --task \"Expire idle logins\" --files src/auth/session.ts"))]
    Brief(Box<brief::BriefFlags>),
    /// Search all docs, decisions and session notes
    #[command(after_help = example!("vibecompass search cookie expiry --kind decision"))]
    Search(search::Search),
    /// Print a decision with its lineage
    #[command(after_help = example!("vibecompass show D-012"))]
    Show(search::Show),
    /// Open a lane for a piece of work
    #[command(after_help = example!("vibecompass start-session --id auth-flow --working-on \"Add login\" --claim src/auth", "vibecompass start-session --id export --working-on \"CSV export\" --repo app --branch export --worktree"))]
    StartSession(Box<sessions::Start>),
    /// Resume an open lane
    #[command(after_help = example!("vibecompass continue-session auth-flow"))]
    ContinueSession(sessions::Continue),
    /// List the open lanes
    #[command(after_help = example!("vibecompass list-sessions"))]
    ListSessions(sessions::List),
    /// Show another open lane as the current one
    #[command(after_help = example!("vibecompass switch-session auth-flow"))]
    SwitchSession(sessions::Switch),
    /// Print a lane's port and temp folder as shell exports
    #[command(after_help = concat!("To set them in a shell: eval \"$(vibecompass lane-env)\"\n\n", example!("vibecompass lane-env --session auth-flow")))]
    LaneEnv(lane_tools::LaneEnv),
    /// List the docs that a lane's changes touch, and what changed around it
    #[command(after_help = example!("vibecompass docs-update", "vibecompass docs-update --changed app:src/login.ts"))]
    DocsUpdate(docs_update::DocsUpdate),
    /// Have a model write the architecture docs, then check and apply them
    #[command(after_help = example!("vibecompass docs-review --guided", "vibecompass docs-review --apply-output --dry-run", "vibecompass docs-review --run-local --provider anthropic"))]
    DocsReview(Box<docs_review::DocsReview>),
    /// Write a lane's session note and archive the lane
    #[command(visible_alias = "end-session", override_usage = close::USAGE, after_help = example!(
        "vibecompass close-session --title Login --completed \"Login works\" --next-step \"Add logout\" \\",
        "  --architecture-docs updated --decision-log not-needed --session-maintenance updated"
    ))]
    CloseSession(Box<close::Close>),
    /// Remove the worktrees that a close had to keep
    #[command(after_help = example!("vibecompass remove-worktree auth-flow"))]
    RemoveWorktree(lane_tools::RemoveWorktree),
    /// Tie a folder to a lane, so that commands there need no flags
    #[command(after_help = example!("vibecompass write-lane-marker --session auth-flow --dir ../auth"))]
    WriteLaneMarker(lane_tools::WriteMarker),
    /// Write the index of open lanes again from their folders
    #[command(after_help = example!("vibecompass rebuild-active-index --current auth-flow"))]
    RebuildActiveIndex(lane_tools::RebuildIndex),
    /// Add a decision to the log under the next free number
    #[command(override_usage = decisions::USAGE, after_help = concat!(
        "An entry is a heading and fields. The number and a missing timestamp are filled in:\n",
        "  ### D-NEXT — Use cookies\n  **Decision:** What was chosen.\n  **Rationale:** Why.\n\n",
        example!("vibecompass append-decision --target auth.md --title \"Use cookies\" \\", "  --decision \"Sessions live in signed cookies.\" --rationale \"No store to run.\"")
    ))]
    AppendDecision(decisions::Append),
    /// Add a folder of architecture decision records to the log
    #[command(after_help = example!("vibecompass import-adr docs/adr --dry-run"))]
    ImportAdr(import::ImportAdr),
    /// Preview the next decision number, without taking it
    #[command(after_help = example!("vibecompass next-decision-id"))]
    NextDecisionId(decisions::NextId),
    /// Add the rows that decisions/INDEX.md lacks
    #[command(after_help = example!("vibecompass refresh-decision-index --group \"Spring clean-up\""))]
    RefreshDecisionIndex(decisions::RefreshIndex),
    /// After a merge or a rebase, resolve the memory's conflicts and numbers used twice
    #[command(after_help = example!("vibecompass reconcile --dry-run"))]
    Reconcile(reconcile::Reconcile),
    /// Write the managed block of each agent instruction file
    #[command(after_help = example!("vibecompass sync-agents --adopt-existing"))]
    SyncAgents(agents::Sync),
    /// Bring context.md, the guides and the agent files up to this version
    #[command(after_help = example!("vibecompass refresh-workflow --apply --update-package-stamp"))]
    RefreshWorkflow(agents::Refresh),
    /// Let this project's links lead to a path outside it, on this machine
    #[command(after_help = example!("vibecompass trust ../shared-docs"))]
    Trust(trust::Trust),
    /// Print the version
    #[command(after_help = example!("vibecompass version"))]
    Version,
}

impl Command {
    pub async fn run(
        self,
        host: &Host,
        invocation: &Invocation,
        report: &mut Report,
    ) -> Result<()> {
        let command: std::pin::Pin<Box<dyn Future<Output = Result<()>>>> = match self {
            Self::Init(init) => Box::pin(init.run(host, invocation.stdin_is_terminal, report)),
            Self::Status(status) => Box::pin(status.run(host, report)),
            Self::Brief(brief) => Box::pin(brief.run(host, report)),
            Self::Search(search) => Box::pin(search.run(host, report)),
            Self::Show(show) => Box::pin(show.run(host, report)),
            Self::ImportAdr(import) => Box::pin(import.run(host, report)),
            Self::StartSession(start) => Box::pin(start.run(host, report)),
            Self::ContinueSession(resume) => Box::pin(resume.run(host, report)),
            Self::ListSessions(list) => Box::pin(list.run(host, report)),
            Self::SwitchSession(switch) => Box::pin(switch.run(host, report)),
            Self::LaneEnv(env) => Box::pin(env.run(host, report)),
            Self::DocsUpdate(update) => Box::pin(update.run(host, report)),
            Self::DocsReview(review) => Box::pin(review.run(host, invocation.terminal(), report)),
            Self::RemoveWorktree(remove) => Box::pin(remove.run(host, report)),
            Self::WriteLaneMarker(mark) => Box::pin(mark.run(host, report)),
            Self::RebuildActiveIndex(rebuild) => Box::pin(rebuild.run(host, report)),
            Self::CloseSession(close) => Box::pin(close.run(host, report)),
            Self::AppendDecision(append) => Box::pin(append.run(host, report)),
            Self::NextDecisionId(next) => Box::pin(next.run(host, report)),
            Self::RefreshDecisionIndex(refresh) => Box::pin(refresh.run(host, report)),
            Self::Reconcile(reconcile) => Box::pin(reconcile.run(host, report)),
            Self::SyncAgents(sync) => Box::pin(sync.run(host, report)),
            Self::RefreshWorkflow(refresh) => Box::pin(refresh.run(host, report)),
            Self::Trust(trust) => Box::pin(trust.run(host, report)),
            Self::Version => {
                report.line(PACKAGE_VERSION);
                return Ok(());
            }
        };
        command.await
    }
}
