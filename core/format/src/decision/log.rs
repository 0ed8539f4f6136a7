//! The one reader of decision files, for the scan, the read model, numbering and the index.

use std::ops::Range;

use super::fields::{self, DECISION, Field, Label, RATIONALE, TIMESTAMP, TITLE};
use super::heading::EntryHeading;
use super::label;
use crate::diagnostic::{Code, Diagnostic};
use crate::js;
use crate::markdown::{self, Line, Markdown};

#[derive(Default)]
pub struct Log<'a> {
    pub entries: Vec<Entry<'a>>,
    /// Faults of the file that belong to no entry.
    pub problems: Vec<Diagnostic>,
    pub highest: u64,
    pub fenced: Vec<u64>,
}

pub struct Entry<'a> {
    pub id: u64,
    pub title: &'a str,
    pub line: u32,
    /// The whole file, and the entry's place in it.
    pub source: &'a str,
    pub span: Range<usize>,
    head: Line<'a>,
    pub timestamp: Option<&'a str>,
    pub decision: Option<&'a str>,
    pub rationale: Option<&'a str>,
    /// The lines under the heading, less the rule before the next entry.
    pub body: Vec<Line<'a>>,
    /// The marker of a merge conflict that holds any of it.
    conflict: Option<Line<'a>>,
}

impl<'a> Log<'a> {
    pub fn parse(source: &'a str) -> Self {
        let markdown = Markdown::parse_forgiving(source);
        let lines = &markdown.lines;
        let mut log = Self::default();
        let mut starts = Vec::new();
        for (at, line) in lines.iter().enumerate() {
            let Some(heading) = EntryHeading::parse(line.text) else { continue };
            if line.is_fenced {
                log.fenced.extend(heading.id());
            } else if opens_entry(&heading, lines.get(at + 1)) {
                starts.push((at, heading));
            }
        }
        log.problems.extend(swallowed_entries(&markdown));

        let conflicts = conflicts(lines);
        let last_before =
            |at: usize| conflicts[..conflicts.partition_point(|(open, _)| *open < at)].last();
        // A conflict that begins just above a heading leaves the entry before it whole.
        let end_before = |next: usize| {
            let last = lines[..next].iter().rposition(|line| !markdown::is_rule(line.text));
            last.filter(|last| last_before(last + 1).is_some_and(|(open, _)| open == last))
                .unwrap_or(next)
        };
        let ends = starts.iter().map(|(at, _)| end_before(*at)).chain([lines.len()]);
        let preamble = &lines[..ends.clone().next().unwrap_or_default()];
        log.problems.extend(preamble.iter().find_map(Line::conflict));
        for ((at, heading), end) in starts.iter().zip(ends.skip(1)) {
            log.highest = log.highest.max(heading.id().unwrap_or_default());
            let around = last_before(*at).filter(|(_, close)| close > at);
            let conflict = around.map(|(open, _)| lines[*open]);
            match Entry::read(source, heading, &lines[*at..end], conflict) {
                Ok(entry) => log.entries.push(entry),
                Err(problem) => log.problems.push(problem.at(lines[*at].number)),
            }
        }
        log
    }
}

/// In another form, `D-012` may head a passage about that decision, so fields must follow.
pub(super) fn opens_entry(heading: &EntryHeading, next: Option<&Line>) -> bool {
    heading.is_standard
        || next.and_then(Label::opening).is_some_and(|label| label.standard_name().is_some())
        || (heading.level <= 3 && heading.has_separator && !heading.title.starts_with("D-"))
}

/// The first and the last line of each merge conflict.
fn conflicts(lines: &[Line]) -> Vec<(usize, usize)> {
    let markers: Vec<usize> =
        (0..lines.len()).filter(|&at| lines[at].conflict().is_some()).collect();
    let opens = |at: usize| lines[at].text.starts_with('<');
    markers
        .windows(2)
        .filter(|pair| opens(pair[0]) && !opens(pair[1]))
        .map(|pair| (pair[0], pair[1]))
        .collect()
}

/// A fence left open is closed by the next code block, and hides the entries in between.
fn swallowed_entries(markdown: &Markdown) -> Vec<Diagnostic> {
    let swallowed = markdown.fences.iter().filter_map(|fence| {
        let (opener, inside) =
            markdown.lines[fence.lines.start..fence.lines.end - 1].split_first()?;
        let run = |line: &Line| {
            line.text.trim_start().bytes().take_while(|byte| b"`~".contains(byte)).count()
        };
        inside.iter().find(|line| run(line) >= run(opener).max(3))?;
        let hidden = inside.iter().find_map(|line| EntryHeading::parse(line.text)?.id())?;
        let message =
            format!("this code fence seems not to be closed, and hides {}", label(hidden));
        Some(Diagnostic::error(Code::DecisionUnreadHeading, message).at(opener.number))
    });
    swallowed.collect()
}

impl<'a> Entry<'a> {
    fn read(
        source: &'a str,
        heading: &EntryHeading<'a>,
        lines: &[Line<'a>],
        conflict: Option<Line<'a>>,
    ) -> Result<Self, Diagnostic> {
        let mut body = &lines[1..];
        while let [rest @ .., last] = body
            && markdown::is_rule(last.text)
        {
            body = rest;
        }
        let [timestamp, decision, rationale] = fields::values(source, body);
        let Some(digits) = heading.digits else {
            return Err(Diagnostic::warning(
                Code::DecisionUnreadHeading,
                "D-NEXT has no number yet; add it with append-decision",
            ));
        };
        if !heading.is_standard && decision.is_none() {
            let message = format!(
                "D-{digits} is not read as a decision; use a ### heading with a **Decision:** line"
            );
            return Err(Diagnostic::warning(Code::DecisionUnreadHeading, message));
        }
        let Some(id) = heading.id().filter(|id| *id > 0 && digits.len() >= 3) else {
            return Err(Diagnostic::error(
                Code::DecisionInvalidId,
                format!("D-{digits} is not a decision number; they run D-001, D-002 and on"),
            ));
        };
        let last = body.last().unwrap_or(&lines[0]);
        Ok(Self {
            id,
            title: heading.title,
            line: lines[0].number,
            source,
            span: lines[0].start..last.start + js::trim_end(last.text).len(),
            head: lines[0],
            timestamp,
            decision,
            rationale,
            body: body.to_vec(),
            conflict,
        })
    }

    pub fn text(&self) -> &'a str {
        &self.source[self.span.clone()]
    }

    /// `D-012 — Title`, as written.
    pub fn heading(&self) -> &'a str {
        js::trim(js::trim(self.head.text).trim_start_matches('#'))
    }

    /// The title, the text before the first label, and then each labelled field.
    pub fn fields(&self) -> Vec<Field<'a>> {
        let lines = Vec::from_iter(js::non_blank(self.title).map(|title| self.head.part(title)));
        let title = Field { name: TITLE, start: self.span.start, lines };
        [title].into_iter().chain(fields::split(&self.body)).collect()
    }

    pub fn labelled(&self, name: &str) -> Option<&'a str> {
        fields::named(self.source, &self.body, name)
    }

    /// Whether it is free of errors, and so is served.
    pub fn is_sound(&self) -> bool {
        !self.problems().any(|problem| problem.is_error())
    }

    pub fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        let lacks = |field: &str| format!("{} has no **{field}:** text", label(self.id));
        let error = |code, field| Diagnostic::error(code, lacks(field)).at(self.line);
        let errors = [
            self.conflict.iter().chain(&self.body).find_map(Line::conflict),
            self.timestamp.is_none().then(|| error(Code::DecisionMissingTimestamp, TIMESTAMP)),
            self.decision.is_none().then(|| error(Code::DecisionMissingDecision, DECISION)),
        ];
        let warning = self
            .rationale
            .is_none()
            .then(|| Diagnostic::warning(Code::DecisionMissingRationale, lacks(RATIONALE)));
        errors.into_iter().flatten().map(|error| error.about(self.id)).chain(warning)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIELDS: &str = "**Timestamp:** t\n**Decision:** d\n**Rationale:** r\n";

    fn summary(source: &str) -> String {
        let log = Log::parse(source);
        let entries = log.entries.iter().map(|entry| format!("{}={}", entry.id, entry.title));
        let problems =
            log.problems.iter().cloned().chain(log.entries.iter().flat_map(Entry::problems));
        let problems = problems
            .map(|problem| format!("{}@{}", problem.code, problem.line.unwrap_or_default()));
        entries
            .chain(problems)
            .chain([format!("highest {}", log.highest)])
            .collect::<Vec<_>>()
            .join(", ")
    }

    #[test]
    fn headings_are_read_as_people_type_them() {
        for heading in [
            "### D-007 — T",
            "\u{feff}### D-007 - T",
            "###  D-0007 – T ",
            "### D-007: T",
            "## D-007 — T",
            "  ### D-007 T",
            "### D-007. T",
            "###D-007 — T",
            "### D\u{2011}007 — T",
            "### **D-007** — T",
            "### **D-007 — T**",
            "### `D-007` — T",
            "### ~~D-007 — T~~",
            "### [D-007] T",
            "# Joined\n\u{feff}### D-007 — T",
        ] {
            assert_eq!(summary(&format!("{heading}\n{FIELDS}")), "7=T, highest 7", "{heading}");
        }
    }

    #[test]
    fn a_number_that_cannot_be_read_is_named_and_still_taken() {
        assert_eq!(
            summary(&format!("### D-12 — T\n{FIELDS}")),
            "decision-invalid-id@1, highest 12"
        );
        assert_eq!(summary("# Log\n## D-002 — T\nprose"), "decision-unread-heading@2, highest 2");
        assert_eq!(
            summary(&format!("### D-001 — T\n{FIELDS}#### D-900 — aside\nprose")),
            "1=T, highest 1"
        );
    }

    #[test]
    fn fences_hide_examples_but_a_forgotten_one_is_noticed() {
        let first = format!("### D-001 — A\n{FIELDS}```\n");
        let second = format!("### D-002 — B\n{FIELDS}");
        assert_eq!(summary(&format!("{first}{second}```")), "1=A, highest 1");
        assert_eq!(summary(&format!("{first}{second}")), "1=A, 2=B, highest 2");
        assert_eq!(
            summary(&format!("{first}{second}```js\nx\n```")),
            "1=A, decision-unread-heading@5, highest 1"
        );
    }

    #[test]
    fn a_value_runs_to_the_next_label() {
        let source = "### D-001 — T\n**Timestamp:**\n**Decision**: Use cookies\nonly over HTTPS.\n**rationale:**\n\
            - **Safe:** yes\n- simple\n\n#### Notes\nlong\n\n## Next part\n";
        let entry = &Log::parse(source).entries[0];
        assert_eq!(entry.timestamp, None);
        assert_eq!(entry.decision, Some("Use cookies\nonly over HTTPS."));
        assert_eq!(entry.rationale, Some("- **Safe:** yes\n- simple\n\n#### Notes\nlong"));

        let source = "### D-001 — T\n**Decision:**\n**Web:** a\n**App:** b\n> **Rationale:** r\n**Impact:** i";
        let entry = &Log::parse(source).entries[0];
        assert_eq!((entry.decision, entry.rationale), (Some("**Web:** a\n**App:** b"), Some("r")));

        let listed = &Log::parse(
            "### D-001 — T\n- **Timestamp:** t\n- **Decision:** d\n  - **So:** e\n- **Owner:** x",
        )
        .entries[0];
        assert_eq!((listed.timestamp, listed.decision), (Some("t"), Some("d\n  - **So:** e")));
    }

    #[test]
    fn a_conflict_costs_only_its_entry() {
        let source = format!("### D-001 — A\n{FIELDS}### D-002 — B\n{FIELDS}<<<<<<< HEAD\n");
        assert_eq!(summary(&source), "1=A, 2=B, conflict-marker@9, highest 2");

        let [a, b, c, d] = [1, 2, 2, 3].map(|id| format!("### D-00{id} — T\n{FIELDS}"));
        assert_eq!(
            summary(&format!("{a}<<<<<<< HEAD\n---\n{b}=======\n---\n{c}>>>>>>> theirs\n{d}")),
            "1=T, 2=T, 2=T, 3=T, conflict-marker@5, conflict-marker@5, highest 3"
        );
    }
}
