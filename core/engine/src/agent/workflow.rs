//! `context.md`, which every session reads, and the guides, which one reads when it needs them.

use serde::Serialize;
use ts_rs::TS;
use vibecompass_format::markdown::escape::code;
use vibecompass_format::project::ProjectFile;
use vibecompass_format::{text, yaml};

use super::{FileStatus, RootRef, block};
use crate::store::{ChangeSet, File};
use crate::{FsPath, Host, Project, Result};

pub const CONTEXT: &str = "context.md";
/// With room for CRLF.
const CONTEXT_BYTES: usize = 4_900;
const OWNERSHIP: &str =
    "<!-- VibeCompass keeps this guide up to date. Delete this line to keep edits of your own. -->";

struct Guide {
    kind: &'static str,
    path: &'static str,
    text: &'static str,
    /// The words by which the reference package's copy shows that it is nobody's own work.
    foreign_mark: Option<&'static str>,
}

macro_rules! guide {
    ($kind:literal, $path:literal, $foreign_mark:expr) => {
        Guide {
            kind: $kind,
            path: $path,
            text: include_str!(concat!("../../templates/", $path)),
            foreign_mark: $foreign_mark,
        }
    };
}

const GUIDES: [Guide; 7] = [
    guide!("architecture-guide", "architecture/README.md", Some("only a convenience guide")),
    guide!("decisions-guide", "decisions/README.md", Some("README is guidance only")),
    guide!("sessions-guide", "sessions/README.md", Some("session-scoped working artifacts")),
    guide!(
        "workflow-docs-review",
        "workflows/docs-review.md",
        Some("package-owned workflow guide")
    ),
    guide!("workflow-docs-update", "workflows/docs-update.md", None),
    guide!("workflow-lanes", "workflows/lanes.md", None),
    guide!("workflow-review", "workflows/review.md", None),
];

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkflowFile {
    kind: &'static str,
    pub path: FsPath,
    pub relative_path: &'static str,
    pub status: FileStatus,
    changed: bool,
    pub warning: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Guides {
    /// Only create what `context.md` points to.
    Needed,
    /// Also create the README of each folder.
    Missing,
    /// Also replace those that are ours and out of date.
    Refresh,
}

pub async fn plan(
    host: &Host,
    project: &Project,
    config: &ProjectFile,
    scope: Guides,
    changes: &mut ChangeSet,
) -> Result<Vec<WorkflowFile>> {
    let guides: Vec<&Guide> = GUIDES
        .iter()
        .filter(|guide| scope != Guides::Needed || guide.path.starts_with("workflows/"))
        .collect();
    let paths = [CONTEXT].into_iter().chain(guides.iter().map(|guide| guide.path));
    let files =
        project.boundary.read_all(host, paths.map(|path| project.path(path)).collect()).await?;

    let mut write =
        |kind, relative_path, file: &File, wanted: String, is_ours: &dyn Fn(&str) -> bool| {
            let outcome = file.editable().and_then(|before| match before {
                None => changes.write(file, wanted).map(|_| FileStatus::Create),
                Some(before) if text::with_lf(text::without_bom(&before)) == wanted => {
                    Ok(FileStatus::Unchanged)
                }
                Some(before) if is_ours(&before) => changes
                    .write_keeping_copy(&project.root, file, text::in_style_of(&before, &wanted))
                    .map(|_| FileStatus::Update),
                Some(_) => Ok(FileStatus::Skipped),
            });
            let status = outcome.as_ref().map_or(FileStatus::Skipped, |status| *status);
            let warning = outcome.err().map(|error| error.to_warning());
            WorkflowFile {
                kind,
                path: file.path.clone(),
                relative_path,
                status,
                changed: status.is_change(),
                warning,
            }
        };
    let mut results =
        vec![write("context", CONTEXT, &files[0], context(project, config), &|_| true)];
    for (guide, file) in guides.iter().zip(&files[1..]) {
        let is_ours = |before: &str| {
            scope == Guides::Refresh
                && guide
                    .foreign_mark
                    .into_iter()
                    .chain([OWNERSHIP])
                    .any(|mark| before.contains(mark))
        };
        results.push(write(
            guide.kind,
            guide.path,
            file,
            format!("{OWNERSHIP}\n{}", guide.text),
            &is_ours,
        ));
    }
    Ok(results)
}

fn context(project: &Project, config: &ProjectFile) -> String {
    let root = RootRef::of(project);
    let with_snapshot = |snapshot: &str| {
        format!(
            include_str!("../../templates/context.md"),
            name = block::prose(config.name(), 80),
            root = root.0,
            flag_note = root.flag_note(),
            snapshot = snapshot,
            closing =
                closing_steps(config).iter().map(|step| format!("\n- {step}")).collect::<String>(),
        )
    };
    with_snapshot(&block::snapshot(config, CONTEXT_BYTES.saturating_sub(with_snapshot("").len())))
}

/// What this project wants done around a close.
pub fn closing_steps(config: &ProjectFile) -> Vec<String> {
    let settings = &config.metadata()["workflow"]["close_session"];
    let setting = |key: &str, default: &str| {
        code(&block::prose(&yaml::filled_text(&settings[key]).unwrap_or(default.to_owned()), 80))
    };
    let steps = [
        (settings["refresh_architecture_docs"] != false)
            .then(|| "Make the architecture docs describe what now exists.".to_owned()),
        (settings["refresh_decision_files"] != false)
            .then(|| "Record each accepted choice that the decision log lacks.".to_owned()),
        (settings["git_publish"] == true).then(|| {
            let (message, remote) = (
                setting("commit_template", crate::init::COMMIT_TEMPLATE),
                setting("git_remote", "origin"),
            );
            format!("Commit the work and the note as {message}, then push to {remote}.")
        }),
        match config.facts.mode.as_deref() {
            Some("local-primary") if config.settings["sync"].is_object() => {
                Some("Push the memory to the hosted app, so that it catches up.".to_owned())
            }
            Some("hosted-only") => {
                Some("The hosted app holds the real memory; make lasting changes there.".to_owned())
            }
            _ => None,
        },
    ];
    steps.into_iter().flatten().collect()
}
