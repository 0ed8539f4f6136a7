//! A decision as the user gave it: a staged file, or flags.

use vibecompass_format::decision::{self, staged::StagedEntry};
use vibecompass_format::memory::Memory;
use vibecompass_format::{js, text};

use crate::store::{MAX_FILE_BYTES, too_large};
use crate::{Error, FsPath, Host, Project, Result};

pub enum Draft {
    /// A staged entry: a path, or `-` for standard input.
    File(String),
    Parts {
        title: String,
        decision: String,
        rationale: Option<String>,
    },
}

pub(super) async fn read(host: &Host, project: &Project, draft: &Draft) -> Result<StagedEntry> {
    let typed = match draft {
        Draft::File(typed) => typed,
        Draft::Parts { title, decision, rationale } => {
            return StagedEntry::from_parts(title, decision, rationale.as_deref())
                .map_err(|error| Error::input(error.to_string()));
        }
    };
    let path = (typed != "-").then(|| project.cwd.resolve(typed));
    let name = path.as_ref().map_or("standard input".to_owned(), FsPath::to_string);
    let bytes = host
        .read_input(path, MAX_FILE_BYTES)
        .await
        .map_err(|cause| Error::input(format!("cannot read {name}: {cause}")))?;
    if bytes.len() > MAX_FILE_BYTES as usize {
        return Err(too_large(name));
    }
    let decoded = text::decode(&bytes);
    if let Some(reason) = decoded.damage() {
        return Err(Error::input(format!("{name} {reason}"))
            .hint("Save it as UTF-8 and run the command again."));
    }
    StagedEntry::parse(&decoded.text).map_err(|error| {
        Error::input(format!("{name}: {error}"))
            .hint("Run `vibecompass append-decision --help` for the form of an entry.")
    })
}

/// Each `--supersedes` as the field spells it: `D-012`, or `D-012 — the part replaced`.
pub(super) fn superseded(typed: &[String], memory: &Memory) -> Result<Vec<String>> {
    let is_bare = |item: &str| matches!(decision::split_id(js::trim(item)), Some((_, "")));
    let items = typed.iter().flat_map(|value| value.split(';')).flat_map(|item| {
        if item.split(',').all(is_bare) { item.split(',').collect() } else { vec![item] }
    });
    let spell = |item: &str| {
        let (id, part) = split_superseded(item).ok_or_else(|| {
            Error::input(format!("--supersedes \"{item}\" is not a decision"))
                .hint("Write D-012, or \"D-012 - the part replaced\".")
        })?;
        if !memory.decisions().iter().any(|listed| listed.id == id) {
            return Err(Error::input(format!(
                "--supersedes names {}, which is not in the log",
                decision::label(id)
            )));
        }
        Ok(part.map_or(decision::label(id), |part| decision::cite(id, part)))
    };
    items.map(spell).collect()
}

/// `D-012 - D-015` is refused: it reads as a range, not as a part.
fn split_superseded(item: &str) -> Option<(u64, Option<&str>)> {
    let (id, rest) = decision::split_id(js::trim(item))?;
    let Some(rest) = js::non_blank(rest) else { return Some((id, None)) };
    let part = js::non_blank(rest.strip_prefix(text::DASHES)?)?;
    (!matches!(decision::split_id(part), Some((_, "")))).then_some((id, Some(part)))
}
