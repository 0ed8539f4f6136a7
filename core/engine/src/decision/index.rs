//! `refresh-decision-index`: adds the rows that `decisions/INDEX.md` lacks.

use serde::Serialize;
use vibecompass_format::decision::index::{self, Index};
use vibecompass_format::decision::label;
use vibecompass_format::js;
use vibecompass_format::memory::Memory;

use crate::error::bullets;
use crate::input::given;
use crate::lane::{Lane, Lanes};
use crate::memory::{Scan, Scope, skipped_warning};
use crate::store::{ChangeSet, File, with_root_lock};
use crate::{Error, FsPath, Host, Project, Result};

/// In a new index, the group of all that came before the entry being appended.
const EARLIER: &str = "Earlier decisions";

pub struct IndexOptions {
    pub check: bool,
    pub group: Option<String>,
    pub session_id: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IndexReport {
    pub index_path: FsPath,
    pub added: Vec<String>,
    /// What `--check` found.
    pub problems: Vec<String>,
    pub warnings: Vec<String>,
}

/// Where new rows go.
pub(super) struct Group {
    pub label: Option<String>,
    /// The decision being appended, if one is.
    pub newest: Option<u64>,
}

impl Group {
    pub fn label(typed: &Option<String>, lane: Option<&Lane>) -> Option<String> {
        given(typed).map(str::to_owned).or_else(|| {
            let (date, number) = lane?.opened()?;
            Some(format!("{date} — Session {number} ({} lane)", lane?.id))
        })
    }
}

pub async fn refresh_decision_index(
    host: &Host,
    project: &Project,
    options: IndexOptions,
) -> Result<IndexReport> {
    let scan = Scan::new(host, project, Scope::DECISIONS);
    let mut report = IndexReport {
        index_path: project.path(index::PATH),
        added: Vec::new(),
        problems: Vec::new(),
        warnings: Vec::new(),
    };
    let load = async |warnings: &mut Vec<String>| -> Result<(File, Group)> {
        let [file] = project.boundary.read(host, [project.path(index::PATH)]).await?;
        let lanes = Lanes::load(host, project).await?;
        let lane = lanes.select_if_clear(project, given(&options.session_id), warnings)?;
        Ok((file, Group { label: Group::label(&options.group, lane), newest: None }))
    };
    if options.check {
        let (memory, (file, _)) = (scan.check().await?, load(&mut report.warnings).await?);
        report.problems = check(&file, &memory)?;
        report.warnings.extend(skipped_warning(&memory));
        return Ok(report);
    }
    with_root_lock(host, project, "refresh-decision-index", async |lock| {
        let mut changes = ChangeSet::default();
        let memory = scan.read_and_cache(lock, &mut changes).await?;
        let (file, group) = load(&mut report.warnings).await?;
        report.added = add_missing_rows(&file, &memory, &group, &mut changes)?
            .into_iter()
            .map(label)
            .collect();
        report.warnings.extend(skipped_warning(&memory));
        report.warnings.extend(lock.commit(host, changes).await?);
        Ok(report)
    })
    .await
}

fn check(file: &File, memory: &Memory) -> Result<Vec<String>> {
    let log = memory.decisions();
    let Some(source) = file.text()? else {
        return Ok(Vec::from_iter((!log.is_empty()).then(|| "the file does not exist".to_owned())));
    };
    Ok(match Index::parse(&source) {
        Ok(index) => {
            let missing = index
                .missing(&log)
                .into_iter()
                .map(|entry| format!("{} has no row", label(entry.id)));
            let duplicates = memory.duplicate_decisions().map(ToString::to_string);
            duplicates.chain(index.problems(&log)).chain(missing).collect()
        }
        Err(problem) => vec![problem],
    })
}

/// Gives the numbers added. Creates the index if there is none.
pub(super) fn add_missing_rows(
    file: &File,
    memory: &Memory,
    group: &Group,
    changes: &mut ChangeSet,
) -> Result<Vec<u64>> {
    super::refuse_duplicates(memory)?;
    let refuse = |problems: Vec<String>| {
        Error::bad_file(&file.path, format!("it does not match the log:{}", bullets(problems)))
            .hint("Mend that, or delete INDEX.md, then run `vibecompass refresh-decision-index`.")
    };
    let existing = file.editable()?.filter(|source| js::non_blank(source).is_some());
    let log = memory.decisions();
    let index = Index::parse(existing.as_deref().unwrap_or(index::EMPTY))
        .map_err(|problem| refuse(vec![problem]))?;
    let problems = index.problems(&log);
    if !problems.is_empty() {
        return Err(refuse(problems));
    }
    let missing = index.missing(&log);
    let text = match (&missing[..], group.label.as_deref()) {
        ([], _) => return Ok(Vec::new()),
        ([earlier @ .., newest], Some(label))
            if existing.is_none() && !earlier.is_empty() && group.newest == Some(newest.id) =>
        {
            let with_earlier = index.with_rows(EARLIER, earlier);
            Index::parse(&with_earlier)
                .map_err(|problem| refuse(vec![problem]))?
                .with_rows(label, &[newest])
        }
        (_, Some(label)) => index.with_rows(label, &missing),
        (_, None) if existing.is_none() => index.with_rows(EARLIER, &missing),
        (_, None) => {
            let ids: Vec<String> = missing.iter().map(|entry| label(entry.id)).collect();
            return Err(Error::refused(format!("no group to list {} under", ids.join(", ")))
                .hint("Pass --group with a label, or --session with an open lane."));
        }
    };
    changes.write(file, text)?;
    Ok(missing.iter().map(|entry| entry.id).collect())
}
