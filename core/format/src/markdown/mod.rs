//! Markdown as lines that know whether they are inside a code fence.

pub mod escape;
mod fences;
pub mod inline;

use std::ops::Range;

pub use self::fences::Fence;
use crate::diagnostic::{Code, Diagnostic};
use crate::{js, text};

pub struct Markdown<'a> {
    pub source: &'a str,
    /// The lines that are not blank.
    pub lines: Vec<Line<'a>>,
    pub fences: Vec<Fence>,
    /// The indexes of the lines that look like headings, fenced or not.
    headings: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub start: usize,
    pub number: u32,
    pub is_fenced: bool,
}

/// A heading and what stands under it.
#[derive(Clone, Copy)]
pub struct Section<'m, 'a> {
    source: &'a str,
    pub heading: Line<'a>,
    pub lines: &'m [Line<'a>],
}

impl<'a> Markdown<'a> {
    pub fn parse(source: &'a str) -> Self {
        Self::parse_from_line(source, 1)
    }

    pub fn parse_from_line(source: &'a str, first_line: u32) -> Self {
        let bom = source.len() - text::without_bom(source).len();
        let (mut lines, mut headings) = (Vec::new(), Vec::new());
        for ((start, text), number) in text::lines_at(&source[bom..]).zip(first_line..) {
            if !js::trim_start(text).is_empty() {
                if heading(text).is_some() {
                    headings.push(lines.len());
                }
                lines.push(Line { text, start: bom + start, number, is_fenced: false });
            }
        }
        let fences = fences::find(source, &lines);
        for fence in &fences {
            lines[fence.lines.clone()].iter_mut().for_each(|line| line.is_fenced = true);
        }
        Self { source, lines, fences, headings }
    }

    /// For files that grow at the end, where a forgotten closing fence would hide all later text.
    pub fn parse_forgiving(source: &'a str) -> Self {
        let mut markdown = Self::parse(source);
        for fence in markdown.fences.extract_if(.., |fence| !fence.is_closed) {
            markdown.lines[fence.lines].iter_mut().for_each(|line| line.is_fenced = false);
        }
        markdown
    }

    /// The lines outside fences.
    pub fn prose(&self) -> impl Iterator<Item = &Line<'a>> {
        self.lines.iter().filter(|line| !line.is_fenced)
    }

    /// The first `##` section of this title, in any case. It runs to the next `#` or `##`.
    pub fn section(&self, title: &str) -> Option<Section<'_, 'a>> {
        let mut headings =
            self.headings.iter().filter_map(|&at| Some((at, self.lines[at].heading()?)));
        let (start, _) = headings
            .find(|(_, (level, found))| *level == 2 && found.eq_ignore_ascii_case(title))?;
        let end =
            headings.find(|(_, (level, _))| *level <= 2).map_or(self.lines.len(), |(at, _)| at);
        Some(Section {
            source: self.source,
            heading: self.lines[start],
            lines: &self.lines[start + 1..end],
        })
    }

    pub fn section_text(&self, title: &str) -> Option<String> {
        self.section(title)?.text()
    }

    pub fn missing_sections(&self, titles: &[&str], code: Code) -> Vec<Diagnostic> {
        let missing = titles.iter().filter(|title| self.section(title).is_none());
        missing
            .map(|title| Diagnostic::warning(code, format!("no \"## {title}\" section")))
            .collect()
    }

    pub fn conflict(&self) -> Option<Diagnostic> {
        self.lines.iter().find_map(Line::conflict)
    }
}

impl<'a> Line<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether no blank line parts it from the one above.
    pub fn follows(&self, above: &Line) -> bool {
        self.number == above.number + 1
    }

    /// A slice of this line, as a line.
    pub fn part(&self, text: &'a str) -> Self {
        Self { text, start: self.start + text::offset_in(self.text, text), ..*self }
    }

    /// The level and trimmed title of a heading at the left margin.
    pub fn heading(&self) -> Option<(usize, &'a str)> {
        if self.is_fenced { None } else { heading(self.text) }
    }

    /// An error if this is what git leaves in a file that it could not merge.
    pub fn conflict(&self) -> Option<Diagnostic> {
        let [b'<' | b'>', ..] = self.text.as_bytes() else { return None };
        let label =
            self.text.strip_prefix("<<<<<<<").or_else(|| self.text.strip_prefix(">>>>>>>"))?;
        (!self.is_fenced && (label.is_empty() || label.starts_with(' '))).then(|| {
            Diagnostic::error(Code::ConflictMarker, "merge conflict marker; resolve the conflict")
                .at(self.number)
        })
    }
}

impl Section<'_, '_> {
    pub fn text(&self) -> Option<String> {
        Some(text::with_lf(js::trim(&self.source[span_of(self.lines)?])).into_owned())
    }

    /// From the end of the heading to the end of the last line of text.
    pub fn span(&self) -> Range<usize> {
        self.heading.end()..self.lines.last().unwrap_or(&self.heading).end()
    }
}

/// From the start of the first line to the end of the last.
pub fn span_of(lines: &[Line]) -> Option<Range<usize>> {
    Some(lines.first()?.start..lines.last()?.end())
}

pub fn heading(line: &str) -> Option<(usize, &str)> {
    if line.as_bytes().first().is_none_or(|first| *first != b'#' && first.is_ascii()) {
        return None;
    }
    // Joining two files leaves the second one's byte order mark in the middle.
    let line = text::without_bom(line);
    let level = line.bytes().take_while(|&byte| byte == b'#').count();
    ((1..=6).contains(&level) && line[level..].starts_with(js::is_space))
        .then(|| (level, js::trim(&line[level..])))
}

/// The text after a list marker, at any indent.
pub fn list_item(line: &str) -> Option<&str> {
    let (_, rest) = split_marker(js::trim_start(line))?;
    rest.starts_with(js::is_space).then(|| js::trim(rest))
}

/// A leading bullet or number, and what follows it.
pub fn split_marker(content: &str) -> Option<(&str, &str)> {
    let rest = match text::split_digits(content) {
        Some((_, rest)) => rest.strip_prefix(['.', ')'])?,
        None => content.strip_prefix(['-', '*', '+'])?,
    };
    Some(content.split_at(content.len() - rest.len()))
}

/// The indented lines that continue the list item in `lines[0]`, trimmed.
pub fn wrapped_lines<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = &'a str> {
    let continues = |pair: &&[Line]| {
        let line = pair[1];
        line.follows(&pair[0])
            && !line.is_fenced
            && line.text.starts_with(js::is_space)
            && list_item(line.text).is_none()
    };
    lines.windows(2).take_while(continues).map(|pair| js::trim(pair[1].text))
}

/// Whether the line is a horizontal rule.
pub fn is_rule(line: &str) -> bool {
    let line = js::trim(line);
    line.len() >= 3 && ['-', '*', '_'].iter().any(|&mark| line.chars().all(|c| c == mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fenced_heading_is_not_a_section_whatever_the_line_ends() {
        let source = "\u{feff}## A\none\n````md\n```\n## B\nexample\n````\n## b\ntwo\n### C\n# End\n## B\nlater";
        for line_end in ["\n", "\r\n", "\r"] {
            let source = source.replace('\n', line_end);
            let markdown = Markdown::parse(&source);
            assert_eq!(
                markdown.section_text("A").unwrap(),
                "one\n````md\n```\n## B\nexample\n````"
            );
            assert_eq!(markdown.section_text("B").unwrap(), "two\n### C");
        }
    }

    #[test]
    fn an_unclosed_fence_runs_to_the_end_of_its_container() {
        assert!(Markdown::parse("```\n## A\nx").section("A").is_none());
        assert!(Markdown::parse("- item\n  ```\n  code\n## A\nx").section("A").is_some());
        assert!(Markdown::parse_forgiving("```\n## A\nx").section("A").is_some());
    }

    #[test]
    fn a_fence_may_stand_directly_under_html() {
        let markdown =
            Markdown::parse("## A\n<details>\n```sh\n# a\n\nb\n```\n</details>\n## B\nx");
        assert!(markdown.section_text("A").unwrap().ends_with("</details>"));
        assert_eq!(markdown.section_text("B").unwrap(), "x");
    }

    #[test]
    fn conflict_markers_count_outside_fences() {
        assert_eq!(Markdown::parse("a\n\n<<<<<<< HEAD\nb").conflict().unwrap().line, Some(3));
        assert_eq!(Markdown::parse("```\n<<<<<<< HEAD\n```\nTitle\n=======").conflict(), None);
    }
}
