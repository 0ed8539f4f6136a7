//! How far the review that writes the first real architecture docs has come.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use vibecompass_format::hash;

use crate::{ErrorKind, FsPath, Host, Project, Result, docs_review};

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DocsReview {
    pub(super) status: String,
    marker_path: FsPath,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub(super) error_message: Option<String>,
    #[serde(flatten)]
    #[ts(skip)]
    recorded: Option<Recorded>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RecordedDocsReview")]
pub struct Recorded {
    completed_at: Option<String>,
    provider: Option<String>,
    model: Option<String>,
    #[ts(type = "Record<string, unknown> | null")]
    applied: Value,
    output_drift: OutputDrift,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct OutputDrift {
    status: String,
    has_drift: bool,
    reasons: Vec<String>,
}

impl DocsReview {
    pub async fn load(host: &Host, project: &Project) -> Result<Self> {
        let [mut file] = project.boundary.read(host, [project.path(docs_review::MARKER)]).await?;
        // A worktree starts with the main checkout's docs, and so with its review.
        if file.is_missing() && project.is_away() {
            [file] =
                project.boundary.read(host, [project.shared_path(docs_review::MARKER)]).await?;
        }
        let unrecorded = |status: &str, error_message| Self {
            status: status.to_owned(),
            marker_path: file.path.clone(),
            error_message,
            recorded: None,
        };
        let marker: Value = match file.json() {
            Ok(Some(marker)) => marker,
            Ok(None) => return Ok(unrecorded("missing", None)),
            Err(error) => return Ok(unrecorded("unreadable", Some(error.message))),
        };
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let applied = Some(&marker["applied"]).filter(|applied| applied.is_object());
        let recorded = Recorded {
            completed_at: text(&marker["completed_at"]),
            provider: text(&marker["provider"]),
            model: text(&marker["model"]),
            applied: applied.cloned().unwrap_or_default(),
            output_drift: OutputDrift::of(host, project, applied).await?,
        };
        Ok(Self {
            recorded: Some(recorded),
            ..unrecorded(marker["status"].as_str().unwrap_or("unknown"), None)
        })
    }

    pub fn is_completed(&self) -> bool {
        self.status == "completed"
    }

    pub(super) fn describe(&self) -> String {
        match self.status.as_str() {
            "missing" => "not recorded".into(),
            status @ ("external-review-requested" | "local-review-generated") => {
                format!("{status} (not applied yet)")
            }
            status => status.into(),
        }
    }

    pub(super) fn recommendation(&self) -> Option<&'static str> {
        if matches!(self.status.as_str(), "missing" | "rebuild-ready") {
            return Some("docs-review --guided");
        }
        self.recorded.as_ref()?.output_drift.has_drift.then_some("docs-review --apply-output")
    }
}

impl OutputDrift {
    async fn of(host: &Host, project: &Project, applied: Option<&Value>) -> Result<Self> {
        let untracked =
            Self { status: "not-tracked".into(), has_drift: false, reasons: Vec::new() };
        let Some(applied) = applied else { return Ok(untracked) };
        let mut reasons = Vec::new();
        if let (Some(path), Some(applied_hash)) =
            (applied["output_path"].as_str(), applied["output_hash"].as_str())
        {
            let [output] = project.boundary.read(host, [project.root.resolve(path)]).await?;
            match output.text() {
                Ok(Some(text)) if hash::of_text(&text) == applied_hash => {}
                Ok(Some(_)) => reasons.push(format!("{path} has changed since it was applied")),
                Ok(None) => reasons.push(format!("{path} is gone")),
                // An output that the user named outside the project is not ours to watch.
                Err(error) if error.kind == ErrorKind::Untrusted => return Ok(untracked),
                Err(error) => reasons.push(error.message),
            }
        }
        let has_drift = !reasons.is_empty();
        Ok(Self { status: if has_drift { "drift" } else { "current" }.into(), has_drift, reasons })
    }
}
