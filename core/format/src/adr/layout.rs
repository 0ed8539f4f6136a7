//! A record's frontmatter, headings and `Key: value` headers.

use std::ops::Range;

use crate::architecture::Doc;
use crate::markdown::{self, Line, Markdown};
use crate::yaml::{self, Value};
use crate::{js, text};

const SECTIONS: [&str; 8] =
    ["status", "context", "decision", "date", "title", "summary", "introduction", "metadata"];

pub struct Layout<'a> {
    pub frontmatter: Option<&'a str>,
    pub body: Markdown<'a>,
    pub headings: Vec<Heading<'a>>,
    /// Each key in lower case, with spaces between its words.
    pub headers: Vec<(String, String)>,
    /// The text above the first section that is no header: a notice, or the whole of a short record.
    pub preamble: Vec<Line<'a>>,
}

pub struct Heading<'a> {
    pub level: usize,
    pub title: &'a str,
    /// Indexes of the body's lines: one, or two if it is underlined.
    pub lines: Range<usize>,
}

impl<'a> Layout<'a> {
    pub fn parse(source: &'a str) -> Self {
        let (frontmatter, body) = split_frontmatter(source);
        let body = Markdown::parse_forgiving(body);
        let mut is_in_comment = false;
        let headings = (0..body.lines.len()).filter_map(|at| {
            let (line, was_in_comment) = (body.lines[at], is_in_comment);
            is_in_comment = (is_in_comment || line.text.starts_with("<!--"))
                && !line.is_fenced
                && !line.text.contains("-->");
            heading_at(&body.lines, at).filter(|_| !was_in_comment)
        });
        let headings = headings.collect();
        let mut layout =
            Self { frontmatter, body, headings, headers: Vec::new(), preamble: Vec::new() };
        layout.read_frontmatter();
        layout.read_head();
        layout
    }

    /// The heading that names the record, if the first one does.
    pub fn title(&self) -> Option<&Heading<'a>> {
        let is_titled = self.headers.iter().any(|(key, _)| key == "title");
        let is_section = |first: &Heading| {
            let key = key(first.title);
            first.title.starts_with(char::is_alphabetic)
                && ((is_titled && first.level > 1)
                    || SECTIONS.contains(&key.as_str())
                    || key.starts_with("context and "))
        };
        self.headings.first().filter(|first| !is_section(first))
    }

    /// Its first line, less what is struck out or a comment.
    pub fn status(&self) -> Option<String> {
        self.values("status").find_map(|value| {
            let first = value.split("\n\n").next()?.split("<!--").next()?;
            let standing: String = first.split("~~").step_by(2).collect();
            js::non_blank(&standing).filter(|status| !status.starts_with('|')).map(str::to_owned)
        })
    }

    /// The lines under the first heading that passes, up to the next one of its level.
    pub fn section(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&[Line<'a>]> {
        let headings = &self.headings[usize::from(self.title().is_some())..];
        let (heading, below) = headings
            [headings.iter().position(|heading| is_wanted(&key(heading.title)))?..]
            .split_first()?;
        let next = below.iter().find(|next| next.level <= heading.level);
        Some(
            &self.body.lines
                [heading.lines.end..next.map_or(self.body.lines.len(), |next| next.lines.start)],
        )
    }

    pub fn text_of(&self, lines: &[Line]) -> &'a str {
        &self.body.source[markdown::span_of(lines).unwrap_or_default()]
    }

    /// The headers of this name, then the section.
    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        let headers = self
            .headers
            .iter()
            .filter(move |(key, _)| key == name)
            .map(|(_, value)| value.as_str());
        headers.chain(self.section(|key| key == name).map(|lines| self.text_of(lines)))
    }

    fn read_frontmatter(&mut self) {
        let source = self.frontmatter.unwrap_or_default();
        match yaml::parse(source) {
            Ok(Value::Object(fields)) => {
                let header =
                    |(name, value): (&String, _)| (key(name), yaml::text_list(value).join("; "));
                self.headers.extend(fields.iter().map(header));
            }
            _ => self.headers.extend(text::lines(source).filter_map(|line| {
                let (name, value) = line.split_once(['=', ':'])?;
                Some((key(name), js::trim(value).trim_matches(['"', '\'']).to_owned()))
            })),
        }
    }

    fn read_head(&mut self) {
        let first_section = self.headings.get(usize::from(self.title().is_some()));
        let top = &self.body.lines
            [..first_section.map_or(self.body.lines.len(), |first| first.lines.start)];
        let title = self.title().map_or(0..0, |title| title.lines.clone());
        let top =
            top.iter().enumerate().filter(|(at, _)| !title.contains(at)).map(|(_, line)| *line);
        let metadata =
            self.section(|key| matches!(key, "metadata" | "meta" | "header")).unwrap_or_default();
        let lines: Vec<Line> =
            top.chain(metadata.iter().copied()).filter(|line| !line.is_fenced).collect();
        // A date or a table may stand under the status too.
        let under_status = self.section(|key| key == "status").unwrap_or_default().to_vec();
        self.headers.extend(columns(&lines).into_iter().chain(columns(&under_status)));
        self.headers.extend(
            under_status
                .iter()
                .filter_map(|line| header(line.text))
                .filter(|(key, _)| key == "date"),
        );
        let mut wrapped_at = 0;
        for line in lines {
            let item = markdown::list_item(line.text);
            let is_nested = line.text.starts_with(js::is_space);
            match (header(line.text).filter(|_| !is_nested), self.headers.last_mut()) {
                (Some(_), _) => self.headers.extend(line.text.split(" · ").filter_map(header)),
                (None, Some((_, value)))
                    if line.number == wrapped_at
                        && (is_nested || item.is_none() || value.is_empty()) =>
                {
                    value.extend([
                        if item.is_some() { "; " } else { " " },
                        item.unwrap_or(js::trim(line.text)),
                    ]);
                }
                _ => {
                    self.preamble.push(line);
                    continue;
                }
            }
            wrapped_at = line.number + 1;
        }
    }
}

/// YAML between `---` lines, or TOML between `+++` lines, and the rest.
pub fn split_frontmatter(source: &str) -> (Option<&str>, &str) {
    let toml = source.strip_prefix("+++\n").and_then(|rest| rest.split_once("+++\n"));
    let parts = toml.or_else(|| Doc::split(source).ok().map(|doc| (doc.frontmatter, doc.body)));
    parts.map_or((None, source), |(frontmatter, body)| (Some(frontmatter), body))
}

fn is_column_name(cell: &str) -> bool {
    matches!(&*key(cell), "status" | "date" | "author" | "authors" | "deciders" | "owner")
}

/// The headers of a table that has their names in one row and their values in the last.
fn columns(lines: &[Line]) -> Vec<(String, String)> {
    let rows: Vec<Vec<&str>> = lines
        .iter()
        .filter(|line| line.text.starts_with('|'))
        .map(|line| js::trim(line.text).trim_matches('|').split('|').collect())
        .collect();
    match &rows[..] {
        [names, _, .., values] if names.iter().filter(|name| is_column_name(name)).count() > 1 => {
            names
                .iter()
                .zip(values)
                .map(|(name, value)| (key(name), js::trim(value).to_owned()))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// `Superseded-By`, `supersededBy` and `2. **Superseded by:**` are one key.
fn key(written: &str) -> String {
    let spaced = written.replace("dBy", "d by").to_lowercase();
    spaced
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// `Status: x`, `- **Status:** x` or `| Status | x |`.
fn header(line: &str) -> Option<(String, String)> {
    let line = js::trim(markdown::list_item(line).unwrap_or(line));
    let (name, value) = match line.strip_prefix('|') {
        Some(row) => row
            .trim_end_matches('|')
            .split_once('|')
            .filter(|(_, value)| !value.contains('|') && !is_column_name(value))?,
        None => line.split_once(':')?,
    };
    let is_name = name.chars().all(|c| c.is_alphabetic() || " *_-:()".contains(c))
        && name.split_whitespace().count() <= 4;
    let value =
        value.strip_prefix("**").filter(|_| name.matches("**").count() == 1).unwrap_or(value);
    (is_name && !value.starts_with("//")).then(|| (key(name), js::trim(value).to_owned()))
}

fn heading_at<'a>(lines: &[Line<'a>], at: usize) -> Option<Heading<'a>> {
    let line = lines[at];
    if let Some((level, title)) = line.heading() {
        return Some(Heading {
            level,
            title: title
                .strip_suffix(&line.text[..level])
                .filter(|title| title.ends_with(' '))
                .map_or(title, js::trim),
            lines: at..at + 1,
        });
    }
    let stands_alone = at == 0 || !line.follows(&lines[at - 1]);
    let below = lines
        .get(at + 1)
        .filter(|below| stands_alone && !below.is_fenced && below.follows(&line))?;
    let underline = js::trim(below.text);
    let level = 1 + ['=', '-']
        .iter()
        .position(|mark| underline.len() > 2 && underline.chars().all(|c| c == *mark))?;
    (level == 1 || header(line.text).is_none()).then(|| Heading {
        level,
        title: js::trim(line.text),
        lines: at..at + 2,
    })
}
