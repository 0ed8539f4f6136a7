//! `status`: the state of a root in one read-only report. Trouble is reported, never thrown.

mod agent_files;
mod docs_review;
mod settings;
mod text;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::diagnostic::Finding;
use vibecompass_format::document::Kind;
use vibecompass_format::memory::Memory;

use self::agent_files::AgentFilesStatus;
pub use self::docs_review::DocsReview;
use self::settings::{HostedSync, ProjectSettings};
pub use self::text::render_status_text;
use crate::lane::Lanes;
use crate::memory::compatibility::{
    self, Compatibility, InspectOptions, StampStatus, StateVersion,
};
use crate::memory::{Scan, Scope};
use crate::{FsPath, Host, Project, Result, reconcile};

const SAMPLE_SIZE: usize = 10;

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ProjectStatus")]
pub struct Status {
    generated_at: String,
    root_dir: FsPath,
    hosted_sync: HostedSync,
    tooling_root_dir: FsPath,
    project: ProjectSettings,
    compatibility: Compatibility,
    sessions: SessionsStatus,
    docs_review: DocsReview,
    agent_files: AgentFilesStatus,
    project_memory: MemoryStatus,
    recommendations: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
enum Health {
    #[default]
    Ok,
    Errors,
    Unreadable,
    Unavailable,
}

#[derive(Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct SessionsStatus {
    status: Health,
    current: Option<String>,
    lanes: Vec<LaneStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    error_message: Option<String>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct LaneStatus {
    id: String,
    status: String,
    working_on: Option<String>,
}

#[derive(Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct MemoryStatus {
    status: Health,
    architecture_doc_count: usize,
    architecture_warning_count: usize,
    warning_sample: Vec<Sample>,
    truncated_warning_count: usize,
    error_count: usize,
    error_sample: Vec<Sample>,
    truncated_error_count: usize,
    #[serde(default)]
    decision_count: usize,
    #[serde(default)]
    session_note_count: usize,
    /// Warnings that something was not read, or not read right, outside `architecture/`.
    #[serde(default)]
    unread_sample: Vec<Sample>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    error_message: Option<String>,
}

#[derive(Serialize, Deserialize, TS)]
struct Sample {
    path: String,
    code: String,
    message: String,
}

impl Status {
    pub fn has_errors(&self) -> bool {
        self.project_memory.status != Health::Ok
    }
}

pub async fn get_project_status(host: &Host, options: InspectOptions) -> Result<Status> {
    let project = &Project::find(host, &options.location).await?;
    let settings = ProjectSettings::of(project);
    let memory = Scan::new(host, project, Scope::FACTS).check().await;
    let needs_reconcile = project.git.is_some()
        && (memory.as_ref().is_ok_and(reconcile::is_needed)
            || reconcile::is_pending(host, project).await?);
    let mut status = Status {
        generated_at: host.now().await?.utc(),
        root_dir: project.root.clone(),
        hosted_sync: HostedSync::of(host, &settings).await?,
        tooling_root_dir: project.tooling_root.clone(),
        project: settings,
        compatibility: compatibility::inspect(host, project, options.version())
            .await?
            .compatibility,
        sessions: sessions(host, project).await,
        docs_review: DocsReview::load(host, project).await?,
        agent_files: AgentFilesStatus::of(host, project).await,
        project_memory: match memory {
            Ok(memory) => memory_status(&memory),
            Err(error) => MemoryStatus {
                status: Health::Unavailable,
                error_message: Some(error.message),
                ..MemoryStatus::default()
            },
        },
        recommendations: Vec::new(),
    };
    let commands =
        needs_reconcile.then(|| "reconcile".to_owned()).into_iter().chain(recommendations(&status));
    status.recommendations = commands.map(|command| format!("vibecompass {command}")).collect();
    Ok(status)
}

async fn sessions(host: &Host, project: &Project) -> SessionsStatus {
    let lanes = if project.config_file.is_missing() {
        Err(project.missing_error())
    } else {
        Lanes::load(host, project).await
    };
    match lanes {
        Ok(lanes) => SessionsStatus {
            current: lanes.current.clone(),
            lanes: lanes
                .iter()
                .map(|lane| LaneStatus {
                    id: lane.id.clone(),
                    status: lane.status.clone(),
                    working_on: lane.working_on.clone(),
                })
                .collect(),
            ..SessionsStatus::default()
        },
        Err(error) => SessionsStatus {
            status: Health::Unreadable,
            error_message: Some(error.message),
            ..SessionsStatus::default()
        },
    }
}

fn memory_status(memory: &Memory) -> MemoryStatus {
    let sample = |findings: &[&Finding]| {
        let sample = |finding: &&Finding| Sample {
            path: finding.path.clone(),
            code: finding.diagnostic.code.to_string(),
            message: finding.diagnostic.message.clone(),
        };
        findings.iter().take(SAMPLE_SIZE).map(sample).collect()
    };
    let errors: Vec<&Finding> = memory.errors.iter().collect();
    let (warnings, mut others): (Vec<_>, Vec<_>) =
        memory.warnings.iter().partition(|warning| warning.path.starts_with("architecture/"));
    others.retain(|warning| warning.diagnostic.code.needs_attention());
    MemoryStatus {
        status: if errors.is_empty() { Health::Ok } else { Health::Errors },
        architecture_doc_count: memory.of_kind(Kind::Architecture).count(),
        architecture_warning_count: warnings.len(),
        warning_sample: sample(&warnings),
        truncated_warning_count: warnings.len().saturating_sub(SAMPLE_SIZE),
        error_count: errors.len(),
        error_sample: sample(&errors),
        truncated_error_count: errors.len().saturating_sub(SAMPLE_SIZE),
        decision_count: memory
            .of_kind(Kind::Decision)
            .map(|file| file.outline.headings.len())
            .sum(),
        session_note_count: memory.of_kind(Kind::Session).count(),
        unread_sample: sample(&others),
        error_message: None,
    }
}

fn recommendations(status: &Status) -> indexmap::IndexSet<String> {
    if status.project.status != Health::Ok {
        return ["init --guided".to_owned()].into();
    }
    let (compatibility, memory, sessions) =
        (&status.compatibility, &status.project_memory, &status.sessions);
    let is_current = compatibility.package.status == StampStatus::Current
        && matches!(compatibility.state, StateVersion::Current(_));
    let agent_files_differ =
        status.agent_files.results.iter().any(|file| file.changed || file.warning.is_some());
    let docs_update = sessions.current.as_ref().map(|lane| format!("docs-update --session {lane}"));
    let for_memory = match &docs_update {
        _ if memory.error_count > 0 => Some("status --json"),
        _ if memory.architecture_warning_count == 0 => None,
        Some(command) => Some(command.as_str()),
        None if sessions.lanes.len() > 1 => Some("list-sessions"),
        None => Some("docs-review --guided"),
    };
    let for_lanes = match sessions.lanes.len() {
        0 if sessions.status == Health::Ok => {
            Some("start-session --id LANE_ID --working-on \"TASK\"")
        }
        0 | 1 => None,
        _ => Some("list-sessions"),
    };
    let commands = [
        (!is_current).then_some("refresh-workflow --dry-run"),
        status.docs_review.recommendation(),
        agent_files_differ.then_some("sync-agents --dry-run"),
        for_memory,
        for_lanes,
    ];
    commands.into_iter().flatten().map(str::to_owned).collect()
}
