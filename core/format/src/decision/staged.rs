//! An entry that waits for its number.

use super::fields::{self, DECISION, Label, RATIONALE, TIMESTAMP};
use super::heading::EntryHeading;
use super::log::opens_entry;
use super::{Entry, label};
use crate::markdown::{Fence, Line, Markdown, escape};
use crate::{js, lineage, text};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct StagedEntry {
    preamble: String,
    pub title: String,
    /// Everything under the heading, with LF and standard labels.
    body: String,
    has_timestamp: bool,
    pub has_rationale: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum StagedError {
    #[error("no heading \"### D-NEXT — Title\"")]
    NoHeading,
    #[error("line {0}: a second decision heading; append one decision at a time")]
    SecondHeading(u32),
    #[error("line {0}: the heading has a number; write D-NEXT and one is assigned")]
    AlreadyNumbered(u32),
    #[error("the decision has no title")]
    NoTitle,
    #[error("no **Decision:** text saying what was chosen")]
    NoDecision,
    #[error("line {0}: this code fence is never closed")]
    OpenFence(u32),
    #[error("line {0}: merge conflict marker")]
    Conflict(u32),
}

impl StagedEntry {
    pub fn parse(source: &str) -> Result<Self, StagedError> {
        let source = &text::with_lf(text::without_bom(source));
        let markdown = Markdown::parse(source);
        let (at, title) = find_heading(&markdown)?;
        let heading = markdown.lines[at];
        let body = &markdown.lines[at + 1..];
        let [has_timestamp, true, has_rationale] =
            fields::values(source, body).map(|value| value.is_some())
        else {
            return Err(StagedError::NoDecision);
        };

        let mut standard = String::new();
        let mut copied = heading.end();
        let labels = fields::STANDARD.map(|name| fields::find(body, name));
        for (at, line) in body.iter().enumerate() {
            let Some((_, label)) = labels
                .iter()
                .flatten()
                .find(|(found, label)| *found == at && label.span.start == 0)
            else {
                continue;
            };
            let name = label.standard_name().unwrap_or(label.name);
            let value = js::trim_start(&line.text[label.span.end..]);
            standard.push_str(&source[copied..line.start]);
            copied = line.end();
            if name == TIMESTAMP && !has_timestamp {
                copied = text::after_line_end(source, copied);
            } else {
                let bullet = &line.text[..line.text.find("**").unwrap_or_default()];
                standard.push_str(js::trim_end(&format!("{bullet}**{name}:** {value}")));
            }
        }
        standard.push_str(&source[copied..]);
        Ok(Self {
            preamble: js::trim_start(&source[..heading.start]).to_owned(),
            title: escape::one_line(title),
            body: js::trim_end(&standard).to_owned(),
            has_timestamp,
            has_rationale,
        })
    }

    /// From plain text, none of which can become a heading or a field.
    pub fn from_parts(
        title: &str,
        decision: &str,
        rationale: Option<&str>,
    ) -> Result<Self, StagedError> {
        let rationale = rationale
            .and_then(js::non_blank)
            .map(|text| field(RATIONALE, text))
            .unwrap_or_default();
        Self::parse(&format!(
            "### D-NEXT — {}{}{rationale}",
            escape::one_line(title),
            field(DECISION, decision)
        ))
    }

    /// The value is folded to one line.
    pub fn add_field(&mut self, name: &str, value: &str) {
        self.add_text(name, &escape::one_line(value));
    }

    pub fn add_text(&mut self, name: &str, value: &str) {
        self.body.push_str(&field(name, value));
    }

    /// Adds a last field that holds Markdown, none of which can open an entry or declare lineage.
    pub fn add_document(&mut self, name: &str, source: &str) {
        let source = js::trim_end(source);
        let markdown = Markdown::parse(source);
        self.body.push_str(&format!("\n**{name}:**\n\n"));
        let mut copied = 0;
        for (at, line) in markdown.lines.iter().enumerate().filter(|(_, line)| !line.is_fenced) {
            let opens = |heading| opens_entry(&heading, markdown.lines.get(at + 1));
            let declares = |label: Label| lineage::is_structured_label(label.name);
            let guard = if EntryHeading::parse(line.text).is_some_and(opens) {
                "\\"
            } else if js::trim_start(line.text).starts_with("**")
                && Label::opening(line).is_some_and(declares)
            {
                "- "
            } else {
                continue;
            };
            self.body.extend([&source[copied..line.start], guard]);
            copied = line.start;
        }
        self.body.push_str(&source[copied..]);
        let is_last = |fence: &&Fence| !fence.is_closed && fence.lines.end == markdown.lines.len();
        if let Some(fence) = markdown.fences.last().filter(is_last) {
            let opener = markdown.lines[fence.lines.start].text;
            let info = opener.trim_start().trim_start_matches(['`', '~']);
            self.body.extend(["\n", &opener[..opener.len() - info.len()]]);
        }
    }

    /// Whether `entry` is this one, appended earlier.
    pub fn is_recorded_as(&self, entry: &Entry) -> bool {
        let is_added_timestamp = |line: &&Line| {
            !self.has_timestamp && Label::opening(line).is_some_and(|label| label.name == TIMESTAMP)
        };
        let recorded = entry
            .body
            .iter()
            .filter(|line| !is_added_timestamp(line))
            .map(|line| js::trim(line.text));
        let is_text = |line: &&str| !crate::markdown::is_rule(line);
        entry.title == self.title
            && recorded
                .filter(is_text)
                .eq(text::lines(&self.body).filter_map(js::non_blank).filter(is_text))
    }

    /// The log with this entry at its end, under a rule.
    pub fn appended_to(&self, log: &str, id: u64, now: &str) -> String {
        text::append_lines(log, &format!("\n---\n\n{}", self.numbered(id, now, "")))
    }

    /// `now` fills in a missing timestamp, and `gap` goes under the heading.
    pub fn numbered(&self, id: u64, now: &str, gap: &str) -> String {
        let timestamp = if self.has_timestamp { String::new() } else { field(TIMESTAMP, now) };
        format!(
            "{}### {} — {}{gap}{timestamp}{}\n",
            self.preamble,
            label(id),
            self.title,
            self.body
        )
    }
}

fn find_heading<'a>(markdown: &Markdown<'a>) -> Result<(usize, &'a str), StagedError> {
    let lines = &markdown.lines;
    if let Some(fence) = markdown.fences.iter().find(|fence| !fence.is_closed) {
        return Err(StagedError::OpenFence(lines[fence.lines.start].number));
    }
    if let Some(line) = lines.iter().find(|line| line.conflict().is_some()) {
        return Err(StagedError::Conflict(line.number));
    }
    let mut headings =
        lines.iter().enumerate().filter(|(_, line)| !line.is_fenced).filter_map(|(at, line)| {
            let heading = EntryHeading::parse(line.text)?;
            (heading.digits.is_none() || opens_entry(&heading, lines.get(at + 1)))
                .then_some((at, heading))
        });
    match (headings.next().ok_or(StagedError::NoHeading)?, headings.next()) {
        (_, Some((at, _))) => Err(StagedError::SecondHeading(lines[at].number)),
        ((at, heading), _) if heading.digits.is_some() => {
            Err(StagedError::AlreadyNumbered(lines[at].number))
        }
        ((at, heading), _) => Ok((at, js::non_blank(heading.title).ok_or(StagedError::NoTitle)?)),
    }
}

/// A field on a new line.
fn field(name: &str, value: &str) -> String {
    let escape_labels = |(index, text): (usize, &str)| {
        let opens_field = index > 0
            && Label::opening(&Line { text, start: 0, number: 0, is_fenced: false }).is_some();
        let line = if opens_field { text.replacen("**", "\\*\\*", 2) } else { text.to_owned() };
        // The standard labels are found in the middle of a line too.
        fields::STANDARD.iter().fold(line, |line, name| {
            line.replace(&format!("**{name}:**"), &format!("\\*\\*{name}:\\*\\*"))
        })
    };
    let lines: Vec<String> =
        escape::block(value).split('\n').enumerate().map(escape_labels).collect();
    format!("\n**{name}:** {}", lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::super::Log;
    use super::*;

    #[test]
    fn a_loosely_typed_entry_is_written_in_the_standard_form() {
        let staged = StagedEntry::parse(
            "\u{feff}## d-next: T\r\n**Timestamp:**\r\n**decision**:D\r\nmore\r\n\r\n",
        )
        .unwrap();
        let log = staged.appended_to("# Log", 7, "now");
        assert_eq!(
            log,
            "# Log\n\n---\n\n### D-007 — T\n**Timestamp:** now\n**Decision:** D\nmore\n"
        );
        assert!(staged.is_recorded_as(&Log::parse(&log).entries[0]));
        assert!(!staged.is_recorded_as(&Log::parse(&log.replace("more", "less")).entries[0]));
    }

    #[test]
    fn an_entry_that_would_damage_the_log_is_refused() {
        let error = |source: &str| StagedEntry::parse(source).err().unwrap();
        let entry = "### D-NEXT — T\n**Decision:** D\n";
        assert_eq!(error(&entry.repeat(2)), StagedError::SecondHeading(3));
        assert_eq!(error(&format!("{entry}### D-001 — U")), StagedError::SecondHeading(3));
        assert_eq!(error(&format!("{entry}```\ncode")), StagedError::OpenFence(3));
        assert_eq!(error(&entry.replace("NEXT", "004")), StagedError::AlreadyNumbered(1));
        assert_eq!(
            error("### D-NEXT — T\n**Decision:**\n**Rationale:** r"),
            StagedError::NoDecision
        );
        assert_eq!(error("### D-NEXT\n**Decision:** D"), StagedError::NoTitle);
    }

    #[test]
    fn plain_text_stays_in_its_field() {
        let text = "a **Timestamp:** b\n### D-900 — x\n**Supersedes:** D-001\n```\n---\nend";
        let log =
            StagedEntry::from_parts("T\nU", text, Some("why")).unwrap().appended_to("", 1, "now");
        let log = Log::parse(&log);
        let [entry] = &log.entries[..] else { panic!("one entry") };
        assert_eq!(
            (entry.title, entry.timestamp, entry.rationale),
            ("T U", Some("now"), Some("why"))
        );
        assert_eq!(entry.decision.unwrap().replace('\\', ""), text);
    }
}
