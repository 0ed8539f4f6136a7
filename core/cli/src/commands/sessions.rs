use clap::Args;
use serde::Serialize;
use serde_json::json;
use vibecompass_engine::agent::FileResult;
use vibecompass_engine::lane::{
    self, Inventory, LaneFiles, Outcome, ResumeOptions, StartOptions, Started, SwitchOptions,
};
use vibecompass_engine::memory::Scope;
use vibecompass_engine::{Host, Result, git};
use vibecompass_format::markdown::escape::one_line;

use crate::flags::{self, Common, HandoverFlags, OriginFlags, Place};
use crate::report::Report;

/// Prints a lane command's outcome as JSON, or as `describe` puts it.
pub fn print<T: Serialize>(
    report: &mut Report,
    outcome: &Outcome<T>,
    as_json: bool,
    describe: impl FnOnce(&mut Report, &T),
) {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Json<'a, T> {
        #[serde(flatten)]
        report: &'a T,
        warnings: &'a [String],
        agent_file_sync: &'a [FileResult],
    }
    let sync = &outcome.agent_file_sync;
    report.warn(&outcome.warnings);
    report.warn_of_agent_files(sync);
    if as_json {
        report.warn(&sync.backups);
        report.json(&Json {
            report: &outcome.report,
            warnings: &outcome.warnings,
            agent_file_sync: &sync.results,
        });
    } else {
        describe(report, &outcome.report);
        report.agent_files(sync, true);
        report.backups(&sync.backups);
    }
}

pub fn describe_start(report: &mut Report, Started { lane, git_binding }: &Started) {
    report.line(format!("Started session {}", lane.session));
    report.list("Keep these current", [&lane.wip_file_path, &lane.handoff_file_path]);
    if let Some(binding) = git_binding {
        let repos = binding.repos.iter().map(|repo| {
            let verb = if repo.mode == lane::Mode::Create { "created" } else { "reused" };
            format!("{}: {verb} at {}", repo.repo_id, git::short(&repo.base_revision))
        });
        report.list(&format!("Branch {}", binding.branch), repos);
        describe_worktrees(
            report,
            binding.repos.iter().filter_map(|repo| repo.worktree_path.as_ref()),
        );
    }
    describe_extras(report, lane);
}

fn describe_worktrees(
    report: &mut Report,
    paths: impl IntoIterator<Item = impl std::fmt::Display>,
) {
    let paths = paths.into_iter().map(|path| format!("cd {}", lane::shell_word(&path.to_string())));
    report.list("Work in the lane's worktree, where no command needs --root or --session", paths);
}

fn describe_extras(report: &mut Report, lane: &LaneFiles) {
    if let Some((port, folder)) =
        lane.runtime.as_ref().and_then(|runtime| runtime.port.zip(runtime.tmp_dir.as_ref()))
    {
        report.line(format!("Runtime: port {port}, temp dir {folder}"));
    }
    super::brief::describe(report, &lane.brief);
}

#[derive(Args)]
pub struct Start {
    /// The lane's name: 3 to 64 of a-z, 0-9 and hyphens
    #[arg(long, value_name = "LANE")]
    id: String,
    /// What the lane is for
    #[arg(long, value_name = "TEXT")]
    working_on: String,
    /// A feature that it works on (repeatable)
    #[arg(long, value_name = "SLUG")]
    feature: Vec<String>,
    /// A repo of project.yaml that it works in (repeatable)
    #[arg(long, value_name = "ID")]
    repo: Vec<String>,
    /// A path or repo:path that it will edit (repeatable)
    #[arg(long, value_name = "PATH")]
    claim: Vec<String>,
    /// An architecture doc that it will edit (repeatable)
    #[arg(long, value_name = "PATH")]
    architecture_doc: Vec<String>,
    /// A decision file that it will add to (repeatable)
    #[arg(long, visible_alias = "decision-domain", value_name = "FILE")]
    decision_domain_file: Vec<String>,
    /// A branch to create or reuse in each --repo
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Check that branch out, in a worktree of the lane's own
    #[arg(long)]
    worktree: bool,
    /// The session's date [default: today]
    #[arg(long, value_name = "YYYY-MM-DD")]
    date: Option<String>,
    /// Write no brief.md, though project.yaml enables it
    #[arg(long)]
    no_brief: bool,
    #[command(flatten)]
    handover: HandoverFlags,
    #[command(flatten)]
    place: Place,
}

impl Start {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let options = StartOptions {
            location: self.place.location(),
            session_id: self.id,
            working_on: self.working_on,
            features: self.feature.into(),
            repos: self.repo.into(),
            claims: self.claim.into(),
            architecture_docs: self.architecture_doc.into(),
            decision_domain_files: self.decision_domain_file.into(),
            branch: self.branch,
            worktree: self.worktree,
            date: self.date,
            brief: Some(!self.no_brief),
            handover: self.handover.into(),
            ..StartOptions::default()
        };
        let project = flags::open(host, &options.location, report).await?;
        print(
            report,
            &lane::start_session(host, &project, &options, Scope::FACTS).await?,
            self.place.common.json,
            describe_start,
        );
        Ok(())
    }
}

#[derive(Args)]
pub struct LaneChoice {
    /// The lane
    lane: Option<String>,
    /// The lane, as a flag
    #[arg(long, value_name = "LANE")]
    session: Option<String>,
}

impl LaneChoice {
    pub fn id(self) -> Result<Option<String>> {
        match (self.lane, self.session) {
            (Some(first), Some(second)) if first != second => {
                Err(vibecompass_engine::Error::input(format!(
                    "two lanes were named: {first} and {second}"
                )))
            }
            (lane, session) => Ok(lane.or(session)),
        }
    }
}

#[derive(Args)]
pub struct Continue {
    #[command(flatten)]
    choice: LaneChoice,
    /// A new summary for the lane
    #[arg(long, value_name = "TEXT")]
    working_on: Option<String>,
    /// The date of the resume [default: today]
    #[arg(long, value_name = "YYYY-MM-DD")]
    date: Option<String>,
    /// Write no brief.md, though project.yaml enables it
    #[arg(long)]
    no_brief: bool,
    #[command(flatten)]
    origin: OriginFlags,
    #[command(flatten)]
    handover: HandoverFlags,
    #[command(flatten)]
    place: Place,
}

impl Continue {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let Self { choice, working_on, date, no_brief, origin, handover, place } = self;
        let options = ResumeOptions {
            location: place.location(),
            session_id: choice.id()?,
            working_on,
            date,
            brief: Some(!no_brief),
            origin: origin.into(),
            handover: handover.into(),
        };
        let project = flags::open(host, &options.location, report).await?;
        let outcome = lane::continue_session(host, &project, &options, Scope::FACTS).await?;
        print(report, &outcome, place.common.json, |report, resumed| {
            let lane = &resumed.lane;
            report.line(format!("Resumed session {}", lane.session));
            report.line(format!(
                "Working on: {}",
                one_line(resumed.working_on.as_deref().unwrap_or_default())
            ));
            report.list(
                "Read next",
                [&lane.wip_file_path, &lane.handoff_file_path]
                    .into_iter()
                    .chain(&lane.brief.path)
                    .chain(&resumed.latest_finalized_session_path),
            );
            report.list("Other open lanes", resumed.other_lanes.iter().map(|other| &other.id));
            if let Some(binding) = &resumed.git_binding {
                report.line(format!("Branch: {}", binding.branch));
                describe_worktrees(report, &binding.standing);
            }
            describe_extras(report, lane);
        });
        Ok(())
    }
}

#[derive(Args)]
pub struct Switch {
    #[command(flatten)]
    choice: LaneChoice,
    #[command(flatten)]
    place: Place,
}

impl Switch {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let options = SwitchOptions {
            location: self.place.location(),
            session_id: self.choice.id()?.unwrap_or_default(),
        };
        let project = flags::open(host, &options.location, report).await?;
        let outcome = lane::switch_session(host, &project, &options, Scope::FACTS).await?;
        print(report, &outcome, self.place.common.json, |report, switched| {
            report.line(format!("Current session lane: {}", switched.current))
        });
        Ok(())
    }
}

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    common: Common,
}

impl List {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let list =
            lane::list_sessions(host, &flags::open(host, &self.common.location(), report).await?)
                .await?;
        let inventory = &list.inventory;
        if self.common.json {
            let Inventory { current, lanes } = inventory;
            report.json(&json!({ "root_dir": list.root_dir, "current": current, "lanes": lanes }));
        } else {
            let hint = inventory
                .current
                .as_ref()
                .map(|id| format!(" (current hint: {id})"))
                .unwrap_or_default();
            report.line(format!(
                "Active session lanes{hint}:\n{}",
                lane::render_inventory_lines(inventory).join("\n")
            ));
        }
        Ok(())
    }
}
