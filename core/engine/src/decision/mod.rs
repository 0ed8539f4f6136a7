//! The decision log: numbering, appending, importing, showing and the index.

mod append;
mod draft;
mod import;
mod index;
mod ledger;
mod show;
mod target;

use serde::Serialize;
use vibecompass_format::decision;
use vibecompass_format::document::Kind;
use vibecompass_format::memory::Memory;

pub(crate) use append::check_appended;
pub use append::{AppendOptions, Appended, append_decision};
pub use draft::Draft;
pub use import::{Import, import_records};
pub use index::{IndexOptions, IndexReport, refresh_decision_index};
pub(crate) use ledger::Ledger;
pub use show::{Shown, show_decision};

use crate::error::bullets;
use crate::memory::{Scan, Scope, skipped_warning};
use crate::{Error, Host, Project, Result};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NextId {
    pub decision_id: u64,
    pub id: String,
    pub warnings: Vec<String>,
}

/// A preview: the number is only taken when the entry is appended.
pub async fn next_decision_id(host: &Host, project: &Project) -> Result<NextId> {
    let memory = Scan::new(host, project, Scope::DECISIONS).check().await?;
    let ledger = Ledger::load(host, project).await?;
    let decision_id = free_id(&memory, ledger.highest())?;
    let warning = if project.config_file.is_missing() {
        Some(project.missing_error().to_warning())
    } else {
        skipped_warning(&memory)
    };
    Ok(NextId {
        decision_id,
        id: decision::label(decision_id),
        warnings: warning.into_iter().chain(ledger.warnings).collect(),
    })
}

/// A note or an index row that named such a number would be ambiguous.
pub(crate) fn refuse_duplicates(memory: &Memory) -> Result<()> {
    match bullets(memory.duplicate_decisions()) {
        duplicates if duplicates.is_empty() => Ok(()),
        duplicates => Err(Error::refused(format!(
            "a duplicate decision number must be mended first:{duplicates}"
        ))
        .hint("After a merge or a rebase, run `vibecompass reconcile`. Else give the later entry the number that `vibecompass next-decision-id` prints.")),
    }
}

/// A file that cannot be opened may hold any number, so then none is known to be free.
pub(crate) fn free_id(memory: &Memory, highest_elsewhere: u64) -> Result<u64> {
    match memory.of_kind(Kind::Decision).find(|file| file.outline.is_partial) {
        Some(file) => {
            let errors = file.errors.iter().map(|error| &error.diagnostic);
            let cause =
                file.warnings.iter().chain(errors).next().map_or("", |first| &first.message);
            Err(Error::refused(format!(
                "the next decision number is unknown while {} cannot be read: {cause}",
                file.path
            )))
        }
        None => Ok(memory.next_decision_id(highest_elsewhere)),
    }
}
