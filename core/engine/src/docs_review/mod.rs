//! `docs-review`: asks a model for a project's architecture docs, and applies what it writes.

mod anchors;
mod apply;
mod decisions;
mod marker;
mod messages_api;
mod options;
mod projection;
mod prompt;
mod rebuild;
mod request;

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

pub use self::apply::{Applied, AppliedDoc};
pub use self::marker::PATH as MARKER;
use self::marker::{COMPLETED, Marker};
use self::options::Mode;
pub use self::options::{Provider, ReviewOptions, StalePolicy};
pub use self::rebuild::Rebuild;
use crate::ask::Terminal;
use crate::inventory::Inventory;
use crate::store::{Backup, ChangeSet, with_root_lock};
use crate::{FsPath, Host, Project, Result};

pub const OUTPUT: &str = "state/docs-review-output.md";
const LOCK_LABEL: &str = "docs-review";

/// What a mode has nothing to say of is null.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DocsReviewResult")]
pub struct Outcome {
    root_dir: FsPath,
    project_file_path: FsPath,
    pub state_path: FsPath,
    pub status: String,
    /// False for a preview, which writes nothing.
    pub recorded: bool,
    mode: Option<String>,
    pub llm: Option<String>,
    pub model: Option<String>,
    #[ts(type = "({ provider: string } & Record<string, string>) | null")]
    pub runtime: Value,
    #[ts(type = "Record<string, unknown> | null")]
    pub hosted: Value,
    #[ts(type = "{ provider: string, output_path: string, truncated: boolean } | null")]
    local_review: Value,
    pub source_inventory: Option<Inventory>,
    #[ts(as = "Option<Applied>")]
    pub applied: Value,
    #[ts(type = "Record<string, unknown> | null")]
    applied_decision_artifact: Value,
    pub rebuild: Option<Rebuild>,
    pub review_prompt: Option<String>,
    pub backups: Vec<Backup>,
    pub warnings: Vec<String>,
    pub message: String,
}

impl Outcome {
    fn new(project: &Project, marker: &Marker, message: &str) -> Self {
        let text = |key: &str| marker.fields[key].as_str().map(str::to_owned);
        let field = |key: &str| marker.fields[key].clone();
        Self {
            root_dir: project.root.clone(),
            project_file_path: project.config_file.path.clone(),
            state_path: marker.path().clone(),
            status: text("status").unwrap_or_default(),
            recorded: true,
            mode: project.parsed_config().ok().and_then(|config| config.facts.mode.clone()),
            llm: text("llm"),
            model: text("model"),
            runtime: field("runtime"),
            hosted: field("hosted"),
            local_review: field("local_review"),
            source_inventory: None,
            applied: field("applied"),
            applied_decision_artifact: field("applied_decision_artifact"),
            rebuild: None,
            review_prompt: None,
            backups: Vec::new(),
            warnings: Vec::new(),
            message: message.to_owned(),
        }
    }
}

pub async fn review_docs(
    host: &Host,
    project: &Project,
    options: &ReviewOptions,
    terminal: Terminal,
) -> Result<Outcome> {
    let mode = options.mode()?;
    project.config()?;
    match mode {
        Mode::Request | Mode::RunLocal => {
            Box::pin(request::request(host, project, options, mode, terminal)).await
        }
        Mode::ApplyOutput => Box::pin(apply::apply_output(host, project, options)).await,
        Mode::Rebuild => Box::pin(rebuild::rebuild(host, project, options)).await,
        Mode::Complete => complete(host, project, options).await,
    }
}

/// For docs that were written by hand.
async fn complete(host: &Host, project: &Project, options: &ReviewOptions) -> Result<Outcome> {
    with_root_lock(host, project, LOCK_LABEL, async |lock| {
        let mut marker = Marker::load(host, project).await?;
        marker.complete(options, host.now().await?);
        let mut changes = ChangeSet::default();
        marker.save(&mut changes);
        let mut outcome = Outcome::new(project, &marker, "The review is recorded as complete.");
        if !anchors::Anchors::load(host, project).await?.has_docs() {
            let warning =
                format!("the review is {COMPLETED}, but there is no architecture doc yet");
            outcome.warnings.push(warning);
        }
        outcome.warnings.extend(lock.commit(host, changes).await?);
        Ok(outcome)
    })
    .await
}
