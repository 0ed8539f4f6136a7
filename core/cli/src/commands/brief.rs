use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};
use vibecompass_engine::brief::{self, Brief, BriefOptions, LaneBrief, Origin, State};
use vibecompass_engine::{Error, Host, Project, Result};

use crate::flags::{Common, OriginFlags};
use crate::report::Report;

const FOR_ONE_TASK: [&str; 4] = ["task", "files", "feature", "claim"];

#[derive(Args)]
pub struct BriefFlags {
    /// What is to be done [default: what the lane is working on]
    #[arg(long, value_name = "TEXT", value_parser = not_a_flag)]
    task: Option<String>,
    /// Files that the task touches, as paths or repo:path (repeatable)
    #[arg(long, visible_alias = "file", value_name = "PATH", num_args = 1..)]
    files: Vec<String>,
    /// A feature that it works on (repeatable)
    #[arg(long, value_name = "SLUG", value_parser = not_a_flag)]
    feature: Vec<String>,
    /// A path or repo:path that it will edit (repeatable)
    #[arg(long, value_name = "PATH", value_parser = not_a_flag)]
    claim: Vec<String>,
    /// The most tokens that the brief may take, at least 800 [default: 6000]
    #[arg(long, value_name = "TOKENS", value_parser = digits)]
    budget: Option<u64>,
    /// The lane, when several are open
    #[arg(long, value_name = "LANE", value_parser = not_a_flag)]
    session: Option<String>,
    /// Write the lane's brief.md
    #[arg(long, conflicts_with_all = FOR_ONE_TASK)]
    write: bool,
    /// Say whether the lane's brief.md is current
    #[arg(long, conflicts_with_all = FOR_ONE_TASK, conflicts_with_all = ["write", "budget"])]
    check: bool,
    #[command(flatten)]
    origin: OriginFlags,
    #[command(flatten)]
    common: Common,
}

/// `--task --json` lacks its task.
fn not_a_flag(value: &str) -> std::result::Result<String, &'static str> {
    if value.starts_with("--") { Err("a value cannot start with --") } else { Ok(value.to_owned()) }
}

fn digits(value: &str) -> std::result::Result<u64, &'static str> {
    value.parse().ok().filter(|_| !value.starts_with('+')).ok_or("write a whole number in digits")
}

impl BriefFlags {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let (origin, budget, as_json) =
            (Origin::from(self.origin), self.budget.map(Value::from), self.common.json);
        let is_stored = self.write || self.check;
        if origin.source_root_dir.is_some() && !is_stored {
            return Err(Error::input("--source-root goes with --write or --check")
                .hint("To print another root's brief, use --root."));
        }
        let project = Project::open(host, &self.common.location()).await?;
        let project = vibecompass_engine::lane::enter(
            host,
            &project,
            vibecompass_engine::input::given(&self.session),
        )
        .await?;
        let request = brief::resolve_request(host, &project, &self.session).await?;
        report.warn(&request.warnings);
        match request.lane_id {
            Some(lane) if self.write => write(
                report,
                &lane,
                brief::write(host, &project, &lane, &origin, &budget).await?,
                as_json,
            ),
            Some(lane) if self.check => {
                check(report, &brief::check(host, &project, &lane, &origin).await?, as_json);
                Ok(())
            }
            None if is_stored => Err(Error::refused("no lane is open, so there is no brief.md")
                .hint("Print a brief with `vibecompass brief --task \"TASK\"`.")),
            lane_id => {
                let (files, feature_slugs, claims) =
                    (self.files.into(), self.feature.into(), self.claim.into());
                let options = BriefOptions {
                    task: self.task,
                    files,
                    feature_slugs,
                    claims,
                    lane_id,
                    budget,
                    ..BriefOptions::default()
                };
                let brief = &brief::build(host, &project, &options).await?;
                let markdown = brief::render(brief);
                if as_json {
                    report.json(&Printed {
                        brief,
                        lane_source: request.lane_source,
                        cli_warnings: request.warnings,
                        markdown,
                    });
                } else {
                    report.line(markdown.trim_end());
                }
                Ok(())
            }
        }
    }
}

#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    brief: &'a Brief,
    lane_source: Value,
    cli_warnings: Vec<String>,
    markdown: String,
}

fn check(report: &mut Report, freshness: &brief::Freshness, as_json: bool) {
    if as_json {
        return report.json(freshness);
    }
    let verdict = match (freshness.exists, freshness.stale) {
        (false, _) => "missing",
        (true, true) => "stale",
        (true, false) => "current",
    };
    let reasons =
        vibecompass_engine::error::bullets(freshness.reasons.iter().filter(|_| freshness.exists));
    report.line(format!("Brief: {verdict} ({}){reasons}", freshness.path));
}

fn write(report: &mut Report, lane_id: &str, brief: LaneBrief, as_json: bool) -> Result<()> {
    let LaneBrief { state, status, reason, path, source, warnings, .. } = &brief;
    if as_json {
        report.json(&json!({ "lane_id": lane_id, "state": state, "status": status, "reason": reason, "path": path, "source": source, "warnings": warnings }));
    } else {
        describe(report, &brief);
    }
    match state {
        State::Written => Ok(()),
        _ => Err(Error::refused(format!(
            "the brief could not be built: {}",
            reason.as_deref().unwrap_or_default()
        ))),
    }
}

/// One line, unless the brief is off.
pub fn describe(report: &mut Report, brief: &LaneBrief) {
    if brief.state != State::Off {
        let detail = brief
            .reason
            .clone()
            .or(brief.status.map(|status| status.to_string()))
            .unwrap_or_default();
        let path = brief.path.as_ref().map(|path| format!(" {path}")).unwrap_or_default();
        report.line(format!(
            "Brief: {} ({}){path}",
            brief.state,
            vibecompass_format::text::collapsed(&detail)
        ));
    }
}
