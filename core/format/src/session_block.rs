//! The "Current session" block: five labelled lines in a code fence.

use std::ops::Range;

use crate::markdown::{Markdown, escape, span_of};
use crate::{js, text};

const HEADING: &str = "Current session";
const LABELS: [&str; 5] =
    ["Date:", "Working on:", "Last thing completed:", "Blockers:", "Next session should:"];

/// Stands for an empty value.
const NOTHING: &str = "None recorded.";

#[derive(Clone, Default)]
pub struct SessionBlock {
    pub date: String,
    /// Shown when several lanes are open.
    pub lanes: Vec<String>,
    pub working_on: String,
    pub last_thing_completed: String,
    pub blockers: String,
    pub next_session_should: String,
}

impl SessionBlock {
    pub fn read(file: &str) -> Option<Self> {
        // A value that someone wrapped runs to the next label.
        let mut values = LABELS.map(|_| String::new());
        let mut current = 0;
        for line in text::lines(Self::text_in(file)?) {
            let labelled = LABELS
                .iter()
                .enumerate()
                .find_map(|(at, label)| Some((at, line.strip_prefix(label)?)));
            let (at, text) = labelled.unwrap_or((current, line));
            values[at].extend([text, "\n"]);
            current = at;
        }
        let [date, working_on, last_thing_completed, blockers, next_session_should] =
            values.map(|value| js::trim(js::trim(&value).trim_start_matches(NOTHING)).to_owned());
        Some(Self {
            date,
            lanes: Vec::new(),
            working_on,
            last_thing_completed,
            blockers,
            next_session_should,
        })
    }

    /// What stands between the fence lines.
    pub fn text_in(file: &str) -> Option<&str> {
        Some(&file[find_body(file)?])
    }

    /// The lane that the date line names.
    pub fn lane_id(&self) -> Option<&str> {
        text::lines(&self.date).next()?.split_once(", lane ")?.1.split([')', ';']).next()
    }

    /// A file of its own.
    pub fn to_file(&self) -> String {
        format!("## {HEADING}\n\n```\n{}\n```\n", self.body())
    }

    /// `file` with its block brought up to date, if it has one.
    pub fn written_into(&self, file: &str) -> Option<String> {
        Some(text::splice(file, find_body(file)?, &self.body()))
    }

    /// `file` with the text of `other`'s block in its own, if both have one.
    pub fn copied(other: &str, file: &str) -> Option<String> {
        Some(text::splice(file, find_body(file)?, &text::with_lf(Self::text_in(other)?)))
    }

    fn body(&self) -> String {
        // Other tools end the fence at any run of three backticks.
        let fold = |value: &str| {
            escape::one_line(js::non_blank(value).unwrap_or(NOTHING)).replace("```", "'''")
        };
        let values = [
            &self.date,
            &self.working_on,
            &self.last_thing_completed,
            &self.blockers,
            &self.next_session_should,
        ];
        let mut lines: Vec<String> = LABELS
            .iter()
            .zip(values)
            .map(|(label, value)| format!("{label} {}", fold(value)))
            .collect();
        if !self.lanes.is_empty() {
            let lanes = self.lanes.iter().map(|lane| format!("- {}", fold(lane)));
            lines.splice(1..1, std::iter::once("Active lanes:".to_owned()).chain(lanes));
        }
        lines.join("\n")
    }
}

fn find_body(file: &str) -> Option<Range<usize>> {
    let markdown = Markdown::parse_forgiving(file);
    let heading = markdown.section(HEADING)?.heading;
    markdown.fences.iter().find_map(|fence| {
        let body = &markdown.lines[fence.lines.start + 1..fence.lines.end - 1];
        let span = span_of(body)?;
        (span.start > heading.start
            && LABELS.iter().all(|label| file[span.clone()].contains(label)))
        .then_some(span)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_fences_body_changes_and_user_text_stays_on_its_line() {
        let old = SessionBlock::default().to_file();
        let file = format!("# Mine\n\n{old}\nAfter\n").replace('\n', "\r\n");
        let block = SessionBlock {
            date: "2027-01-04 (session 2, lane auth; resumed 2027-01-05)".into(),
            working_on: "a\n```\nb".into(),
            ..SessionBlock::default()
        };
        let updated = block.written_into(&file).unwrap();
        assert_eq!(
            updated,
            format!("# Mine\n\n{}\nAfter\n", block.to_file()).replace('\n', "\r\n")
        );
        let reread = SessionBlock::read(&updated).unwrap();
        assert_eq!((reread.lane_id(), reread.working_on.as_str()), (Some("auth"), "a ''' b"));
        assert_eq!(block.written_into("# No block\n"), None);
    }
}
