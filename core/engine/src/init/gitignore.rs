//! Keeps what belongs to one machine out of git.

use vibecompass_format::{js, text};

use crate::store::ChangeSet;
use crate::{Host, Project, Result};

pub const PATH: &str = ".gitignore";
const LOCAL_FOLDERS: [&str; 2] = ["state", crate::lane::ACTIVE];

/// A rule for `state/` or `build/` would also keep the docs in a folder of that name out of git.
pub const SHOW_DOCS: &str = "!/architecture/**/\n";

/// Adds the missing lines for the local folders, and then `exceptions` unless they are there.
/// The inner result says whether anything was added, or why the file was left alone.
pub async fn ignore_local_files(
    host: &Host,
    project: &Project,
    exceptions: &str,
    changes: &mut ChangeSet,
) -> Result<Result<bool>> {
    let [file] = project.boundary.read(host, [project.path(PATH)]).await?;
    Ok(file.editable().and_then(|source| {
        let source = source.unwrap_or_default();
        let mut missing: String = unlisted(&source).map(|folder| format!("{folder}/\n")).collect();
        missing.extend((!text::with_lf(&source).contains(exceptions)).then_some(exceptions));
        if missing.is_empty() {
            Ok(false)
        } else {
            changes.write(&file, text::append_lines(&source, &missing))
        }
    }))
}

/// From a worktree we edit none of the main checkout's files, whose branch may not even have a
/// root. There the shared folders ignore themselves.
pub async fn hide_home(host: &Host, project: &Project, changes: &mut ChangeSet) -> Result<()> {
    let [file] = project.boundary.read(host, [project.shared_path(PATH)]).await?;
    let source = file.text().ok().flatten().unwrap_or_default();
    let paths = unlisted(&source).map(|folder| project.shared_path(folder).join(PATH));
    for file in project.boundary.read_all(host, paths.collect()).await? {
        changes.put_over(&file, Some("*\n".into()));
    }
    Ok(())
}

fn unlisted(source: &str) -> impl Iterator<Item = &'static str> {
    let is_listed =
        |folder: &str| text::lines(source).any(|line| js::trim(line).trim_matches('/') == folder);
    LOCAL_FOLDERS.into_iter().filter(move |folder| !is_listed(folder))
}
