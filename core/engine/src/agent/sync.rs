//! Keeps the managed block of each agent file up to date.

use serde::Deserialize;
use ts_rs::TS;
use vibecompass_format::project::ProjectFile;
use vibecompass_format::session_block::SessionBlock;
use vibecompass_format::{js, managed_block, text};

use super::outcome::{AgentSync, Conflict, FileResult, FileStatus};
use super::{Format, RootRef, block};
use crate::input::given;
use crate::memory::{Scan, Scope, skipped_warning};
use crate::store::{ChangeSet, File, with_root_lock};
use crate::{Error, FsPath, Host, Location, Project, Result};

/// Words of our workflow. An adopted file that uses one may already say otherwise.
const WORKFLOW_WORDS: [&str; 11] = [
    "session",
    "handoff",
    "decisions",
    "wip.md",
    "builder",
    "reviewer",
    "planning mode",
    "address review",
    "docs update",
    "docs review",
    "review handoff",
];

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct SyncOptions {
    #[serde(flatten)]
    pub location: Location,
    /// One format instead of all.
    #[ts(as = "Option<Format>")]
    pub format: Option<String>,
    /// Append the block to files that have none.
    pub adopt_existing: bool,
    /// Create no file.
    pub existing_only: bool,
    pub dry_run: bool,
}

#[derive(Default)]
pub struct SyncPlan<'a> {
    pub only: Option<Format>,
    pub adopt: bool,
    /// The formats whose file may be created; all if `None`.
    pub create: Option<&'a [Format]>,
    pub dry_run: bool,
    /// Written into `CLAUDE.md` if that has a Current session block of its own.
    pub session: Option<&'a SessionBlock>,
    /// Whether someone else has written in that block, so that a copy must be kept.
    pub is_session_edited: bool,
}

pub async fn sync_agent_files(
    host: &Host,
    project: &Project,
    options: &SyncOptions,
) -> Result<AgentSync> {
    let plan = SyncPlan {
        only: given(&options.format).map(Format::parse).transpose()?,
        adopt: options.adopt_existing,
        create: options.existing_only.then_some(&[]),
        dry_run: options.dry_run,
        ..SyncPlan::default()
    };
    project.config()?;
    let mut changes = ChangeSet::default();
    let scan = Scan::new(host, project, Scope::FACTS);
    if options.dry_run {
        let sync = AgentFiles::load(host, project).await?.sync(&plan, &mut changes)?;
        return Ok(AgentSync {
            warnings: Vec::from_iter(skipped_warning(&scan.check().await?)),
            ..sync
        });
    }
    with_root_lock(host, project, "sync-agents", async |lock| {
        let mut warnings =
            Vec::from_iter(skipped_warning(&scan.read_and_cache(lock, &mut changes).await?));
        let sync = AgentFiles::load(host, project).await?.sync(&plan, &mut changes)?;
        warnings.extend(lock.commit(host, changes).await?);
        Ok(AgentSync { warnings, ..sync })
    })
    .await
}

pub struct AgentFiles<'p> {
    project: &'p Project,
    /// In the order of [`Format::ALL`].
    files: [File; 4],
}

impl<'p> AgentFiles<'p> {
    pub async fn load(host: &Host, project: &'p Project) -> Result<Self> {
        let files = project
            .boundary
            .read(host, Format::ALL.map(|format| project.tooling_root.join(format.file())))
            .await?;
        Ok(Self { project, files })
    }

    pub fn file(&self, format: Format) -> &File {
        &self.files[format as usize]
    }

    pub fn sync(&self, plan: &SyncPlan, changes: &mut ChangeSet) -> Result<AgentSync> {
        Ok(self.sync_for(self.project.config()?, plan, changes))
    }

    pub fn sync_for(
        &self,
        config: &ProjectFile,
        plan: &SyncPlan,
        changes: &mut ChangeSet,
    ) -> AgentSync {
        let first_backup = changes.backups.len();
        let mut handled: Vec<&FsPath> = Vec::new();
        let mut results = Vec::new();
        for (format, file) in Format::ALL.into_iter().zip(&self.files) {
            let outcome = match (plan.only.map(|only| only == format), format.is_enabled(config)) {
                (Some(false), _) | (None, false) => continue,
                (Some(true), false) => Ok(FileStatus::Disabled),
                _ if file.is_missing()
                    && plan.create.is_some_and(|formats| !formats.contains(&format)) =>
                {
                    Ok(FileStatus::SkippedMissing)
                }
                // Two names for one file: the first format writes it.
                _ if handled.contains(&&file.real) => Ok(FileStatus::Unchanged),
                _ => {
                    handled.push(&file.real);
                    self.sync_file(file, config, plan, changes)
                }
            };
            let status = outcome.as_ref().map_or(FileStatus::Warning, |status| *status);
            results.push(FileResult {
                format,
                path: file.path.clone(),
                relative_path: format.file().to_owned(),
                status: status.planned(plan.dry_run),
                warning: outcome.err().map(|error| error.to_warning()),
                changed: status.is_change(),
                conflicts: if status == FileStatus::Adopt { conflicts(file) } else { Vec::new() },
            });
        }
        let backups =
            if plan.dry_run { Vec::new() } else { changes.backups[first_backup..].to_vec() };
        let Project { root, tooling_root, .. } = self.project;
        AgentSync {
            root_dir: root.clone(),
            tooling_root_dir: tooling_root.clone(),
            dry_run: plan.dry_run,
            results,
            backups,
            warnings: Vec::new(),
        }
    }

    /// The first enabled format whose file is this one, under any name.
    fn first_sharing(&self, file: &File, config: &ProjectFile) -> Format {
        let mut sharing = Format::ALL
            .into_iter()
            .filter(|format| format.is_enabled(config) && self.file(*format).real == file.real);
        sharing.next().unwrap_or(Format::ClaudeMd)
    }

    fn sync_file(
        &self,
        file: &File,
        config: &ProjectFile,
        plan: &SyncPlan,
        changes: &mut ChangeSet,
    ) -> Result<FileStatus> {
        let format = self.first_sharing(file, config);
        let body = block::render(format, config, &RootRef::of(self.project));
        let Some(before) = file.editable()? else {
            // Claude Code stops reading AGENTS.md once there is a CLAUDE.md.
            let imports_agents = format == Format::ClaudeMd
                && matches!(self.file(Format::AgentsMd).bytes(), Ok(Some(_)));
            changes.write(
                file,
                managed_block::append(if imports_agents { "@AGENTS.md\n" } else { "" }, &body),
            )?;
            return Ok(FileStatus::Create);
        };
        let session = plan
            .session
            .filter(|_| format == Format::ClaudeMd)
            .and_then(|session| session.written_into(&before));
        let is_edited = plan.is_session_edited && session.is_some();
        let text = session.unwrap_or_else(|| before.to_string());
        let (after, status) = match managed_block::find(&text) {
            Ok(Some(block)) => {
                let after = managed_block::replace(&text, block, &body);
                let status = if after == text { FileStatus::Unchanged } else { FileStatus::Update };
                (after, Ok(status))
            }
            Ok(None) if plan.adopt => (managed_block::append(&text, &body), Ok(FileStatus::Adopt)),
            Ok(None) => {
                let error = Error::refused(format!(
                    "{} has no managed block and was left alone",
                    format.file()
                ));
                (
                    text,
                    Err(error.hint("Run `vibecompass sync-agents --adopt-existing` to append one.")),
                )
            }
            Err(broken) => (text, Err(Error::bad_file(&file.path, broken))),
        };
        // Whatever was typed into either block is not lost with it.
        if is_edited || matches!(status, Ok(FileStatus::Update)) {
            changes.write_keeping_copy(&self.project.root, file, after)?;
        } else {
            changes.write(file, after)?;
        }
        status
    }
}

fn conflicts(file: &File) -> Vec<Conflict> {
    let source = file.text().ok().flatten().unwrap_or_default();
    let uses_our_words = |line: &str| {
        let line = line.to_lowercase().replace('-', " ");
        WORKFLOW_WORDS.iter().any(|word| line.contains(word))
    };
    let lines = text::lines(&source).zip(1..).filter(|(text, _)| uses_our_words(text));
    lines.map(|(text, line)| Conflict { line, text: js::trim(text).to_owned() }).collect()
}
