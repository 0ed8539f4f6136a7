//! The text of the managed block. It depends on `project.yaml` alone, so a day's work never
//! changes a committed agent file.

use vibecompass_format::managed_block;
use vibecompass_format::markdown::escape::{code, without_imports};
use vibecompass_format::project::{ProjectFile, Repo, remote};

use super::{CURRENT_SESSION, Format, RootRef};
use crate::input::given;

/// With its markers, and with room for CRLF. Every conversation pays for these bytes.
const BLOCK_BYTES: usize = 1_960;
const NAME_BYTES: usize = 80;
const DESCRIPTION_BYTES: usize = 200;

pub(super) fn render(format: Format, config: &ProjectFile, root: &RootRef) -> String {
    let prefix = root.prefix();
    let session = match format {
        Format::ClaudeMd => format!("@{}{CURRENT_SESSION}", prefix.replace(' ', "\\ ")),
        _ => format!("{}, if it exists", code(&format!("{prefix}{CURRENT_SESSION}"))),
    };
    let with_snapshot = |snapshot: &str| {
        format!(
            include_str!("../../templates/block.md"),
            name = prose(config.name(), NAME_BYTES),
            heading = format.heading(),
            root = root.0,
            prefix = prefix,
            flag_note = root.flag_note(),
            session = session,
            snapshot = snapshot,
        )
    };
    let room = BLOCK_BYTES.saturating_sub(managed_block::wrap(&with_snapshot("")).len());
    with_snapshot(&snapshot(config, room))
}

/// The root that a file's block was written for.
pub fn root_named_in(file: &str) -> Option<String> {
    let block = &file[managed_block::find(file).ok()??];
    Some(block.split_once("Project memory root: `")?.1.split_once('`')?.0.to_owned())
}

/// Bullets about the project, each on a new line, as many as fit.
pub(super) fn snapshot(config: &ProjectFile, room: usize) -> String {
    const MORE: &str = "\n- More in `project.yaml`";
    let facts = &config.facts;
    let description = given(&facts.description)
        .map(|text| format!("Description: {}", prose(text, DESCRIPTION_BYTES)));
    let mode = given(&facts.mode).map(|mode| format!("Mode: {mode}"));
    let mut snapshot = String::new();
    for line in description.into_iter().chain(mode).chain(facts.repos.iter().map(repo_line)) {
        if snapshot.len() + line.len() + 3 + MORE.len() > room {
            return snapshot + MORE;
        }
        snapshot.extend(["\n- ", &line]);
    }
    snapshot
}

fn repo_line(repo: &Repo) -> String {
    let place = match (given(&repo.remote).map(remote::without_login), given(&repo.path)) {
        (Some(remote), Some(path)) => format!("{remote} (local path {path})"),
        (Some(remote), None) => remote,
        (None, path) => format!("local folder {}", path.unwrap_or_default()),
    };
    format!("Repo {}: {}", code(&repo.id), without_imports(&place))
}

pub(super) fn prose(text: &str, limit: usize) -> String {
    let line = without_imports(text);
    match (0..=limit).rev().find(|&end| line.is_char_boundary(end)).filter(|_| line.len() > limit) {
        Some(end) => without_imports(&format!("{}…", line[..end].replace('`', ""))),
        None => line,
    }
}
