//! A decision as the user gave it: a staged file, or flags.

use vibecompass_format::decision::{self, staged::StagedEntry};
use vibecompass_format::memory::Memory;
use vibecompass_format::{js, text};

use crate::input::{input_name, read_named};
use crate::{Error, Host, Project, Result};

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
    let name = input_name(path.as_ref());
    StagedEntry::parse(&read_named(host, path).await?).map_err(|error| {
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
