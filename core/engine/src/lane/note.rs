//! The text of a finalized session note.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::decision;
use vibecompass_format::lineage::reference;
use vibecompass_format::markdown::escape;
use vibecompass_format::memory::Memory;
use vibecompass_format::note;

use super::Lane;
use crate::slug::slug;

const SLUG_LENGTH: usize = 80;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Checkpoint {
    Updated,
    NotNeeded,
    Deferred,
}

/// Whether each kind of document was brought up to date before the close.
#[derive(Clone, Copy, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DocumentMaintenance {
    pub architecture_docs: Checkpoint,
    pub decision_log: Checkpoint,
    pub session_maintenance: Checkpoint,
}

impl std::fmt::Display for Checkpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl DocumentMaintenance {
    pub fn lines(&self) -> [String; 3] {
        [
            format!("Architecture docs: {}", self.architecture_docs),
            format!("Decision log: {}", self.decision_log),
            format!("Session handoff/scratch: {}", self.session_maintenance),
        ]
    }
}

/// All plain text: none of it can become a heading of the note.
#[derive(Default)]
pub struct NoteText<'a> {
    pub date: &'a str,
    pub number: u64,
    pub title: &'a str,
    pub worked_on: &'a str,
    pub completed: &'a [String],
    pub decisions: &'a [String],
    pub models: &'a [String],
    pub maintenance: Option<DocumentMaintenance>,
    pub blockers: &'a [String],
    pub next_steps: &'a [String],
}

impl NoteText<'_> {
    /// Root-relative. `fallback` names a note whose title has no letters.
    pub fn path(&self, fallback: &str) -> String {
        let name = [self.title, fallback, "session"]
            .map(|text| slug(text, SLUG_LENGTH))
            .into_iter()
            .find(|name| !name.is_empty());
        format!("sessions/{}-{}-{}.md", self.date, self.number, name.unwrap_or_default())
    }

    pub fn render(&self) -> String {
        let bullets = |items: &[String]| match items {
            [] => "- None recorded.".to_owned(),
            _ => items.iter().map(|item| escape::item("-", item)).collect::<Vec<_>>().join("\n"),
        };
        let steps: Vec<String> = self
            .next_steps
            .iter()
            .zip(1..)
            .map(|(step, number)| escape::item(&format!("{number}."), step))
            .collect();
        let sections = [
            Some((note::WORKED_ON, escape::block(self.worked_on))),
            Some((note::COMPLETED, bullets(self.completed))),
            Some((note::DECISIONS, bullets(self.decisions))),
            Some((note::MODELS, bullets(self.models))),
            self.maintenance.map(|maintenance| {
                ("Document maintenance checkpoint", bullets(&maintenance.lines()))
            }),
            Some((note::BLOCKERS, bullets(self.blockers))),
            Some((note::NEXT_STEPS, steps.join("\n"))),
        ];
        let body: String = sections
            .into_iter()
            .flatten()
            .map(|(title, text)| format!("\n## {title}\n{text}\n"))
            .collect();
        format!(
            "# Session — {}-{} — {}\n{body}",
            self.date,
            self.number,
            escape::one_line(self.title)
        )
    }
}

/// Those typed, then the others that were appended from the lane.
pub(super) fn decisions_made(
    typed: &[String],
    lane: Option<&Lane>,
    memory: &Memory,
) -> Vec<String> {
    let log = memory.decisions();
    // A merge may have cost a decision its number, and an edit its title.
    let find = |lane: &Lane, recorded: &str| {
        let (id, title) = decision::split_id(recorded)?;
        let namesakes = log.iter().filter(|entry| {
            title.strip_prefix(" — ") == Some(entry.title) && lane.began_before(entry.id)
        });
        namesakes
            .min_by_key(|entry| entry.id != id)
            .or_else(|| log.iter().find(|entry| entry.id == id))
    };
    let is_typed = |(id, title): &(u64, &str)| {
        let opens_with_it =
            |text: &str| decision::split_id(text).is_some_and(|(first, _)| first == *id);
        typed.iter().any(|text| {
            reference::ids(text).contains(id) && (opens_with_it(text) || text.contains(title))
        })
    };
    let recorded = lane.into_iter().flat_map(|lane| {
        lane.decisions.iter().filter_map(move |line| match find(lane, line) {
            Some(entry) => Some((entry.id, entry.title)),
            // It is on the lane's branch, which is not checked out here.
            None => decision::split_id(line)
                .and_then(|(id, rest)| Some((id, rest.strip_prefix(" — ")?))),
        })
    });
    let others =
        recorded.filter(|entry| !is_typed(entry)).map(|(id, title)| decision::cite(id, title));
    typed.iter().cloned().chain(others).collect()
}
