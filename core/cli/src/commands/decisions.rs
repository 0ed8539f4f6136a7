use clap::Args;
use vibecompass_engine::decision::{self, AppendOptions, Draft, IndexOptions};
use vibecompass_engine::error::bullets;
use vibecompass_engine::{Error, Host, Project, Result};

use crate::flags::Common;
use crate::report::Report;

pub const USAGE: &str =
    "vibecompass append-decision --target <FILE> --title <TEXT> --decision <TEXT> [OPTIONS]
       vibecompass append-decision --target <FILE> --entry <FILE> [OPTIONS]";

#[derive(Args)]
pub struct Append {
    /// The file under decisions/, created if need be
    #[arg(long, value_name = "FILE")]
    target: String,
    /// The decision in a few words
    #[arg(long, value_name = "TEXT", required_unless_present = "entry")]
    title: Option<String>,
    /// What was chosen
    #[arg(long, value_name = "TEXT", required_unless_present = "entry")]
    decision: Option<String>,
    /// Why
    #[arg(long, value_name = "TEXT")]
    rationale: Option<String>,
    /// A decision that this replaces, such as D-012 (repeatable)
    #[arg(long, value_name = "ID")]
    supersedes: Vec<String>,
    /// A file that holds the entry, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["title", "decision", "rationale"])]
    entry: Option<String>,
    #[command(flatten)]
    grouping: Grouping,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
struct Grouping {
    /// The index group for new rows [default: named after the lane]
    #[arg(long, value_name = "LABEL")]
    group: Option<String>,
    /// The lane, when several are open
    #[arg(long, value_name = "LANE")]
    session: Option<String>,
}

impl Append {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let parts = Draft::Parts {
            title: self.title.unwrap_or_default(),
            decision: self.decision.unwrap_or_default(),
            rationale: self.rationale,
        };
        let options = AppendOptions {
            target: self.target,
            draft: self.entry.map_or(parts, Draft::File),
            supersedes: self.supersedes.into(),
            group: self.grouping.group,
            session_id: self.grouping.session,
        };
        let appended = decision::append_decision(
            host,
            &Project::open(host, &self.common.location()).await?,
            options,
        )
        .await?;
        if self.common.json {
            report.json(&appended);
        } else {
            let outcome = if appended.appended {
                format!("Appended {} to", appended.id)
            } else {
                format!("Already recorded as {} in", appended.id)
            };
            report.line(format!("{outcome} {}", appended.path));
            // Scripts written for this command look for its warnings on standard output.
            appended.warnings.iter().for_each(|warning| report.line(format!("Warning: {warning}")));
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct NextId {
    #[command(flatten)]
    common: Common,
}

impl NextId {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let next =
            decision::next_decision_id(host, &Project::find(host, &self.common.location()).await?)
                .await?;
        report.warn(&next.warnings);
        if self.common.json {
            report.json(&next);
        } else {
            report.line(format!("Advisory next decision ID: {}", next.id));
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct RefreshIndex {
    /// Write nothing, and exit 1 unless the index matches the log
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    grouping: Grouping,
    #[command(flatten)]
    common: Common,
}

impl RefreshIndex {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let options = IndexOptions {
            check: self.check,
            group: self.grouping.group,
            session_id: self.grouping.session,
        };
        let index = decision::refresh_decision_index(
            host,
            &Project::open(host, &self.common.location()).await?,
            options,
        )
        .await?;
        report.warn(&index.warnings);
        if self.common.json {
            report.json(&index);
        } else if !index.added.is_empty() {
            report.line(format!("Added {} to {}", index.added.join(", "), index.index_path));
        } else if index.problems.is_empty() {
            report.line(format!("{} is up to date", index.index_path));
        }
        if index.problems.is_empty() {
            return Ok(());
        }
        Err(Error::bad_file(
            &index.index_path,
            format!("it does not match the log:{}", bullets(&index.problems)),
        )
        .hint("`vibecompass refresh-decision-index` adds missing rows; mend the rest by hand."))
    }
}
