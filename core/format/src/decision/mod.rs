//! The decision log: files of numbered entries, and the index over them.

mod fields;
pub(crate) mod heading;
pub mod index;
mod log;
pub mod staged;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;
use ts_rs::TS;

pub use fields::{Field, STANDARD, TIMESTAMP, TITLE};
pub use log::{Entry, Log};

use crate::diagnostic::{Code, Diagnostic};
use crate::{document, sort, text};

/// Above this, JavaScript cannot tell one number from the next.
pub const MAX_ID: u64 = (1 << 53) - 1;

#[derive(Clone, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize, TS)]
pub struct DecisionFacts {
    pub decision_ids: Vec<u64>,
}

/// What numbering and the index need to know about one file.
#[derive(Clone, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Outline {
    pub headings: Vec<Heading>,
    /// The highest number that a heading claims, well-formed or not.
    pub highest: u64,
    /// Numbers in fenced headings: examples, or entries that a missing fence swallowed.
    pub fenced: Vec<u64>,
    /// Set when the file could hold numbers that were not read.
    pub is_partial: bool,
}

#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Heading {
    pub id: u64,
    pub title: String,
    pub line: u32,
}

/// `D-012`.
pub fn label(id: u64) -> String {
    format!("D-{id:03}")
}

/// `D-012 — Title`.
pub fn cite(id: u64, title: &str) -> String {
    format!("{} — {title}", label(id))
}

/// A leading `D-012` or `12`, and what follows it.
pub fn split_id(input: &str) -> Option<(u64, &str)> {
    let (digits, rest) =
        text::split_digits(text::strip_prefix_any_case(input, "D-").unwrap_or(input))?;
    Some((digits.parse().ok()?, rest))
}

/// `api/rest` for `decisions/api/rest.md`.
pub fn domain_of(path: &str) -> &str {
    let name = path.strip_prefix("decisions/").unwrap_or(path);
    text::strip_suffix_any_case(name, ".md").unwrap_or(name)
}

/// Whether a name is that of the index or a guide, and so can hold no decision.
pub fn is_reserved(stem: &str) -> bool {
    ["INDEX", "README", "EXAMPLE"].iter().any(|reserved| stem.eq_ignore_ascii_case(reserved))
}

/// Whether a model or a server may add a decision to this path.
pub fn is_target(path: &str) -> bool {
    let name = path.strip_prefix("decisions/").filter(|name| document::is_portable_name(name));
    name.and_then(|name| name.strip_suffix(".md")).is_some_and(|stem| !is_reserved(stem))
}

pub fn analyze(source: &str, problems: &mut Vec<Diagnostic>) -> (Option<DecisionFacts>, Outline) {
    let log = Log::parse(source);
    if log.entries.is_empty() && !log.problems.iter().any(Diagnostic::is_error) {
        let message = "no decision; an entry starts \"### D-001 — Title\"";
        problems.push(Diagnostic::error(Code::DecisionMissingEntries, message).at(1));
    }
    problems.extend(log.problems);
    problems.extend(log.entries.iter().flat_map(Entry::problems));

    let mut decision_ids: Vec<u64> = log.entries.iter().map(|entry| entry.id).collect();
    sort::by(&mut decision_ids, Ord::cmp);
    let headings = log.entries.iter().map(|entry| Heading {
        id: entry.id,
        title: entry.title.to_owned(),
        line: entry.line,
    });
    let outline = Outline {
        headings: headings.collect(),
        highest: log.highest,
        fenced: log.fenced,
        is_partial: false,
    };
    ((!decision_ids.is_empty()).then_some(DecisionFacts { decision_ids }), outline)
}
