//! Finds dated "what we changed" lines in a doc that should describe the present.
//!
//! The block rules here only approximate CommonMark. They are fixed as they are, and not left to
//! the Markdown library, because hosted validators must reach the same answer.

use std::collections::HashMap;

use crate::{js, markdown, text};

const HEADING_WORDS: [&str; 8] = [
    "audit deepening",
    "updated",
    "fixes",
    "fixed",
    "shipped",
    "done",
    "completed",
    "activation gate",
];
const LEAD_IN_LIMIT: usize = 160;

/// The matching lines, trimmed.
pub fn detect(body: &str) -> Vec<&str> {
    if !has_date(body) {
        return Vec::new();
    }
    let mut reader = Reader::default();
    for line in text::lines(body) {
        reader.read(line);
    }
    reader.end_paragraph();
    reader.found
}

#[derive(Default)]
struct Reader<'a> {
    skipping: Option<Skipped>,
    item: Option<Item>,
    paragraph: Vec<&'a str>,
    found: Vec<&'a str>,
}

#[derive(Clone, Copy)]
enum Skipped {
    Fence { mark: char, width: usize },
    Comment,
}

#[derive(Clone, Copy)]
struct Item {
    content_column: usize,
    in_paragraph: bool,
}

impl<'a> Reader<'a> {
    fn read(&mut self, line: &'a str) {
        let (indent, indented) = split_indent(line, 0);
        let content = js::trim_start(indented);
        let is_blank = content.is_empty();
        if let Some(item) = self.item.filter(|item| !is_blank && indent < item.content_column) {
            let is_lazy = self.skipping.is_none()
                && item.in_paragraph
                && (indent >= 4 || !starts_block(content));
            if is_lazy {
                return;
            }
            (self.item, self.skipping) = (None, None);
        }
        let past_container = indent.saturating_sub(self.item.map_or(0, |item| item.content_column));
        match (self.skipping, &mut self.item) {
            (Some(skipped), _) => {
                self.skipping =
                    Some(skipped).filter(|skipped| !skipped.ends_at(indented, past_container))
            }
            (None, Some(item)) if is_blank => item.in_paragraph = false,
            (None, Some(_)) if past_container < 4 => self.read_in_item(content),
            (None, Some(_)) => {}
            (None, None) if is_blank => self.end_paragraph(),
            (None, None) if indent >= 4 && self.paragraph.is_empty() => {}
            (None, None) if indent >= 4 => self.paragraph.push(line),
            (None, None) => self.read_block(line, indent, content),
        }
    }

    fn read_in_item(&mut self, content: &str) {
        self.skipping = Skipped::opened_by(content);
        if let Some(item) = &mut self.item {
            item.in_paragraph = !starts_block(content);
        }
    }

    fn read_block(&mut self, line: &'a str, indent: usize, content: &'a str) {
        if let Some((marker, rest)) = list_marker(content) {
            let starts_at_one =
                text::split_digits(marker).is_none_or(|(digits, _)| digits.parse() == Ok(1));
            if !self.paragraph.is_empty() && (js::trim(rest).is_empty() || !starts_at_one) {
                return self.paragraph.push(line);
            }
            self.end_paragraph();
            let marker_end = indent + marker.len();
            let (column, first) = split_indent(rest, marker_end);
            let has_text = !first.is_empty() && column - marker_end <= 4;
            self.item = Some(Item {
                content_column: if has_text { column } else { marker_end + 1 },
                in_paragraph: false,
            });
            if has_text {
                self.read_in_item(first);
            }
        } else if fence(content).is_some() || content.starts_with("<!--") {
            self.end_paragraph();
            self.skipping = Skipped::opened_by(content);
        } else if let Some(level) = heading_level(content) {
            self.end_paragraph();
            let masked = mask(content);
            if matches!(level, 2 | 3)
                && has_date(&masked)
                && HEADING_WORDS.iter().any(|word| has_word(&masked, word))
            {
                self.found.push(js::trim(line));
            }
        } else {
            self.paragraph.push(line);
        }
    }

    fn end_paragraph(&mut self) {
        let lines = std::mem::take(&mut self.paragraph);
        if lines.iter().any(|line| has_date(line)) {
            let masked = mask(&lines.join("\n"));
            let lead_ins =
                masked.split('\n').zip(lines).filter(|(masked, _)| is_lead_in(js::trim(masked)));
            self.found.extend(lead_ins.map(|(_, line)| js::trim(line)));
        }
    }
}

impl Skipped {
    fn opened_by(content: &str) -> Option<Self> {
        fence(content)
            .or_else(|| (!content.strip_prefix("<!--")?.contains("-->")).then_some(Self::Comment))
    }

    fn ends_at(self, content: &str, past_container: usize) -> bool {
        match self {
            Self::Comment => content.contains("-->"),
            Self::Fence { mark, width } => {
                let run = content.trim_end_matches([' ', '\t']);
                past_container < 4 && run.len() >= width && run.chars().all(|c| c == mark)
            }
        }
    }
}

/// The column where the text starts, with tab stops every four, and that text.
fn split_indent(line: &str, from_column: usize) -> (usize, &str) {
    let content = line.trim_start_matches([' ', '\t']);
    let indent = line[..line.len() - content.len()].bytes();
    (
        indent.fold(
            from_column,
            |column, byte| if byte == b'\t' { column / 4 * 4 + 4 } else { column + 1 },
        ),
        content,
    )
}

fn starts_block(content: &str) -> bool {
    content.starts_with('>')
        || content.starts_with("<!--")
        || heading_level(content).is_some()
        || list_marker(content)
            .is_some_and(|(_, rest)| !split_indent(rest, 0).1.starts_with(js::is_space))
        || fence(content).is_some()
}

/// A Unicode line or paragraph separator keeps a line from opening a fence or a list item.
fn unbroken(content: &str) -> Option<&str> {
    (!content.contains(['\u{2028}', '\u{2029}'])).then_some(content)
}

fn fence(content: &str) -> Option<Skipped> {
    let mark = content.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = unbroken(content)?.trim_start_matches(mark);
    let width = content.len() - info.len();
    (width >= 3 && !(mark == '`' && info.contains('`'))).then_some(Skipped::Fence { mark, width })
}

fn heading_level(content: &str) -> Option<usize> {
    let title = content.trim_start_matches('#');
    Some(content.len() - title.len()).filter(|level| (1..=6).contains(level) && ends_marker(title))
}

fn list_marker(content: &str) -> Option<(&str, &str)> {
    let (marker, rest) = markdown::split_marker(content)?;
    (marker.len() <= 10 && ends_marker(unbroken(rest)?)).then_some((marker, rest))
}

fn ends_marker(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with([' ', '\t'])
}

fn is_lead_in(line: &str) -> bool {
    line.ends_with(':')
        && js::length(line) <= LEAD_IN_LIMIT
        && !line.starts_with('>')
        && markdown::list_item(line).is_none()
        && has_date(line)
        && has_word(line, "updated")
}

fn has_date(input: &str) -> bool {
    memchr::memchr_iter(b'-', input.as_bytes()).any(|dash| {
        let start = dash.wrapping_sub(4);
        input
            .get(start..)
            .and_then(text::split_date)
            .is_some_and(|_| stands_alone(input, start, start + 10))
    })
}

fn has_word(input: &str, word: &str) -> bool {
    input
        .to_ascii_lowercase()
        .match_indices(word)
        .any(|(at, _)| stands_alone(input, at, at + word.len()))
}

fn stands_alone(input: &str, start: usize, end: usize) -> bool {
    !input[..start].ends_with(js::is_word) && !input[end..].starts_with(js::is_word)
}

/// Blanks code spans and comments, keeping line breaks and JavaScript's length.
fn mask(input: &str) -> String {
    // Knowing where the last closer of each kind stands keeps unclosed openers from costing a search.
    let last_runs: HashMap<usize, usize> =
        backtick_runs(input).map(|(at, width)| (width, at)).collect();
    let last_comment_end = input.rfind("-->");
    let mut masked = String::with_capacity(input.len());
    let mut at = 0;
    while let Some(c) = input[at..].chars().next() {
        let rest = &input[at..];
        let (literal, hidden) = match c {
            '\\' => (rest.chars().take(2).map(char::len_utf8).sum(), None),
            '`' => {
                let width = rest.len() - rest.trim_start_matches('`').len();
                let closer = last_runs
                    .get(&width)
                    .filter(|&&last| last > at)
                    .and_then(|_| backtick_runs(&rest[width..]).find(|&(_, other)| other == width));
                (width, closer.map(|(offset, _)| offset + 2 * width))
            }
            '<' if rest.starts_with("<!--") && last_comment_end >= Some(at + 4) => {
                (1, rest[4..].find("-->").map(|offset| offset + 7))
            }
            _ => (c.len_utf8(), None),
        };
        match hidden {
            Some(length) => masked.extend(
                rest[..length].encode_utf16().map(|unit| if unit == 10 { '\n' } else { ' ' }),
            ),
            None => masked.push_str(&rest[..literal]),
        }
        at += hidden.unwrap_or(literal);
    }
    masked
}

/// The offset and width of each run of backticks.
fn backtick_runs(input: &str) -> impl Iterator<Item = (usize, usize)> {
    let starts =
        input.match_indices('`').map(|(at, _)| at).filter(|&at| !input[..at].ends_with('`'));
    starts.map(|at| (at, input[at..].bytes().take_while(|&byte| byte == b'`').count()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dated_headings_and_lead_ins_match() {
        let body =
            "## Fixes 2026-01-02\r> a\nUpdated 2026-01-02:\n\n- a\n\n### 2026-01-02 `x` DONE ";
        assert_eq!(
            detect(body),
            ["## Fixes 2026-01-02", "Updated 2026-01-02:", "### 2026-01-02 `x` DONE"]
        );
    }

    #[test]
    fn near_misses_do_not() {
        let bodies = [
            "#### Fixes 2026-01-02",
            "## done 2026-01-02T10",
            "**Updated 2026-01-02:**",
            "- a\nUpdated 2026-01-02:",
            "## Fixes `2026-01-02`",
            "```\n## Fixes 2026-01-02",
            "<!--\n## Fixes 2026-01-02\n-->",
            "a `b\nUpdated 2026-01-02:\nc`",
        ];
        for body in bodies {
            assert_eq!(detect(body), [""; 0], "{body}");
        }
    }
}
