//! Lineage of texts that a caller hands over, in the shapes of the JavaScript API.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Extraction, Lineage, Source, UnavailableSource};
use crate::decision::{Entry, Log};
use crate::document::Kind;
use crate::js::{self, Offsets};
use crate::markdown::span_of;

#[derive(Deserialize, TS)]
#[ts(rename = "LineageSource")]
pub struct GivenFile {
    path: String,
    kind: Kind,
    #[serde(default)]
    #[ts(type = "string")]
    content: Value,
}

impl GivenFile {
    fn source(&self) -> Result<Source<'_>, String> {
        let content = self
            .content
            .as_str()
            .ok_or_else(|| format!("the content of {} is not a string", self.path))?;
        Ok(Source { path: &self.path, kind: self.kind, content, hash: None })
    }

    pub fn relations(&self) -> Result<Extraction, String> {
        self.source().map(|source| source.relations())
    }
}

pub fn lineage(files: &[GivenFile]) -> Lineage {
    let files = files.iter().filter(|file| file.kind != Kind::Project);
    let failures = files.clone().filter_map(|file| {
        Some(UnavailableSource {
            path: file.path.clone(),
            kind: file.kind,
            error: file.source().err()?,
        })
    });
    Lineage::build(files.filter_map(|file| file.source().ok()).collect(), failures.collect())
}

/// Offsets are in UTF-16 units.
#[derive(Serialize, TS)]
pub struct ParsedEntry {
    decision_id: u64,
    title: String,
    heading: String,
    start: usize,
    end: usize,
    text: String,
    fields: Vec<ParsedField>,
}

#[derive(Serialize, TS)]
struct ParsedField {
    name: String,
    /// Of its text.
    start: usize,
    text: String,
}

pub fn entries(source: &str) -> Vec<ParsedEntry> {
    let offsets = Offsets::of(source);
    let parsed = |entry: &Entry| {
        let fields = entry
            .fields()
            .into_iter()
            .enumerate()
            .filter(|(at, field)| *at > 1 || (*at == 1 && !field.lines.is_empty()));
        let fields = fields.map(|(_, field)| {
            let span = span_of(&field.lines).unwrap_or(field.start..field.start);
            ParsedField {
                name: field.name.to_owned(),
                start: offsets.in_utf16(span.start),
                text: js::trim_end(&source[span]).to_owned(),
            }
        });
        ParsedEntry {
            decision_id: entry.id,
            title: entry.title.to_owned(),
            heading: entry.heading().to_owned(),
            start: offsets.in_utf16(entry.span.start),
            end: offsets.in_utf16(entry.span.end),
            text: entry.text().to_owned(),
            fields: fields.collect(),
        }
    };
    Log::parse(source).entries.iter().map(parsed).collect()
}
