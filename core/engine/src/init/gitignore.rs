//! Keeps what belongs to one machine out of git.

use vibecompass_format::{js, text};

use crate::store::ChangeSet;
use crate::{Host, Project, Result};

pub const PATH: &str = ".gitignore";
const LOCAL_FOLDERS: [&str; 2] = ["state", crate::lane::ACTIVE];

/// Adds the missing lines. The inner result says whether any was, or why the file was left alone.
pub async fn ignore_local_files(
    host: &Host,
    project: &Project,
    changes: &mut ChangeSet,
) -> Result<Result<bool>> {
    let [file] = project.boundary.read(host, [project.path(PATH)]).await?;
    Ok(file.editable().and_then(|source| {
        let source = source.unwrap_or_default();
        let is_listed = |folder: &&str| {
            text::lines(&source).any(|line| js::trim(line).trim_matches('/') == *folder)
        };
        let missing: String = LOCAL_FOLDERS
            .iter()
            .filter(|folder| !is_listed(folder))
            .map(|folder| format!("{folder}/\n"))
            .collect();
        if missing.is_empty() {
            Ok(false)
        } else {
            changes.write(&file, text::append_lines(&source, &missing))
        }
    }))
}
