//! `decisions/INDEX.md`: tables of decisions under group headings. Rows are only ever added.

use std::collections::{HashMap, HashSet};

use super::{domain_of, label, split_id};
use crate::markdown::{Line, Markdown, escape};
use crate::merge::citation;
use crate::merge::conflict::Conflict;
use crate::{js, text};

pub const PATH: &str = "decisions/INDEX.md";
pub const EMPTY: &str = "# Decision Index\n";
const TABLE_HEAD: &str = "| # | Decision | Domain |\n|---|----------|--------|";

/// A decision as the log has it.
pub struct Indexed<'a> {
    pub id: u64,
    pub title: &'a str,
    pub path: &'a str,
}

pub struct Index<'a> {
    source: &'a str,
    groups: Vec<Group<'a>>,
    rows: Vec<Row<'a>>,
}

struct Group<'a> {
    label: &'a str,
    /// Where its last line ends.
    end: usize,
    table_lines: usize,
}

struct Row<'a> {
    text: &'a str,
    group: &'a str,
    id: u64,
    title: &'a str,
    domain: &'a str,
    line: u32,
}

impl<'a> Index<'a> {
    /// Fails on the first line that is not part of an index.
    pub fn parse(source: &'a str) -> Result<Self, String> {
        let markdown = Markdown::parse(source);
        let mut lines = markdown.lines.iter();
        if !lines
            .next()
            .is_some_and(|line| js::trim(line.text).eq_ignore_ascii_case(EMPTY.trim_end()))
        {
            return Err(format!("line 1: expected \"{}\"", EMPTY.trim_end()));
        }
        let mut index = Self { source, groups: Vec::new(), rows: Vec::new() };
        for line in lines {
            index
                .read(line)
                .map_err(|expected| format!("line {}: expected {expected}", line.number))?;
        }
        Ok(index)
    }

    fn read(&mut self, line: &Line<'a>) -> Result<(), &'static str> {
        if let Some((2, label)) = line.heading() {
            self.groups.push(Group { label, end: line.end(), table_lines: 0 });
            return Ok(());
        }
        let cells = cells(line.text);
        if self.groups.is_empty() && cells.is_some() && !line.is_fenced {
            self.groups.push(Group { label: "", end: line.start, table_lines: 0 });
        }
        let Some(group) = self.groups.last_mut() else { return Ok(()) };
        let is_dashes =
            |cell: &&str| cell.contains('-') && cell.chars().all(|c| c == '-' || c == ':');
        match (group.table_lines, cells) {
            (0, Some(["#", "Decision", "Domain"])) => {}
            (0, _) => return Err("\"| # | Decision | Domain |\""),
            (1, Some(cells)) if cells.iter().all(is_dashes) => {}
            (1, _) => return Err("\"|---|----------|--------|\""),
            (_, cells) => self.rows.push(
                Row::read(cells, line, group.label)
                    .ok_or("a row such as \"| D-001 | Title | [api](api.md) |\"")?,
            ),
        }
        group.table_lines += 1;
        group.end = line.end();
        Ok(())
    }

    /// Rows that the log contradicts.
    pub fn problems(&self, log: &[Indexed]) -> Vec<String> {
        let entries: HashMap<u64, &Indexed> = log.iter().map(|entry| (entry.id, entry)).collect();
        let mut seen = HashSet::new();
        let problem = |row: &Row| {
            let cause = match entries.get(&row.id) {
                _ if !seen.insert(row.id) => "has a second row".to_owned(),
                None => "is in no decision file".to_owned(),
                Some(entry) if row.title != entry.title && row.title != cell(entry.title) => {
                    format!("is titled \"{}\" in {}", entry.title, entry.path)
                }
                Some(entry)
                    if row.domain != domain_of(entry.path)
                        && row.domain != link_label(entry.path) =>
                {
                    format!("is in {}", entry.path)
                }
                Some(_) => return None,
            };
            Some(format!("line {}: {} {cause}", row.line, label(row.id)))
        };
        self.rows.iter().filter_map(problem).collect()
    }

    fn rows_beyond(&self, other: &Index) -> Vec<&Row<'a>> {
        let listed: HashSet<u64> = other.rows.iter().map(|row| row.id).collect();
        self.rows.iter().filter(|row| !listed.contains(&row.id)).collect()
    }

    /// The decisions with no row, by number.
    pub fn missing<'l>(&self, log: &'l [Indexed<'l>]) -> Vec<&'l Indexed<'l>> {
        let listed: HashSet<u64> = self.rows.iter().map(|row| row.id).collect();
        let mut missing: Vec<_> = log.iter().filter(|entry| !listed.contains(&entry.id)).collect();
        missing.sort_by_key(|entry| entry.id);
        missing
    }

    /// The file with these rows at the end of the last group of this label, or in a new last group.
    pub fn with_rows(&self, group_label: &str, entries: &[&Indexed]) -> String {
        self.with_lines(&escape::one_line(group_label), entries.iter().map(|entry| entry.row()))
    }

    /// Git merges rows as lines: it makes one of two that read the same, and two of one that moved.
    pub fn with_one_row_each(&self, log: &[Indexed], group_label: &str) -> String {
        let mut seen = HashSet::new();
        let repeats = self.rows.iter().filter(|row| !seen.insert((row.id, row.title)));
        let repeats: HashSet<u32> = repeats.map(|row| row.line).collect();
        let lines = self.source.split_inclusive('\n').zip(1..);
        let source: String =
            lines.filter(|(_, at)| !repeats.contains(at)).map(|(line, _)| line).collect();
        match (Index::parse(&source), self.missing(log)) {
            (Ok(index), missing) if !missing.is_empty() => index.with_rows(group_label, &missing),
            _ => source,
        }
    }

    fn with_lines(&self, group_label: &str, rows: impl Iterator<Item = String>) -> String {
        let rows: String = rows.map(|row| format!("\n{row}")).collect();
        match self.groups.iter().rfind(|group| group.label == group_label && group.table_lines != 1)
        {
            Some(group) if group.table_lines == 0 => {
                text::splice(self.source, group.end..group.end, &format!("\n\n{TABLE_HEAD}{rows}"))
            }
            Some(group) => text::splice(self.source, group.end..group.end, &rows),
            None => text::append_paragraph(
                self.source,
                &format!("## {group_label}\n\n{TABLE_HEAD}{rows}\n"),
            ),
        }
    }
}

/// An index of one table with no heading, as a docs review writes it.
pub fn flat(log: &[Indexed]) -> String {
    let mut entries = Vec::from_iter(log);
    entries.sort_by_key(|entry| entry.id);
    let rows: String = entries.iter().map(|entry| entry.row() + "\n").collect();
    format!("{EMPTY}\n{TABLE_HEAD}\n{rows}")
}

/// One side's index with the rows that only the other has. `None` if that would lose an edit.
pub fn merge(Conflict { base, sides }: &Conflict) -> Option<String> {
    let [one, other] = [Index::parse(&sides[0]).ok()?, Index::parse(&sides[1]).ok()?];
    let lowest =
        |index: &Index, other: &Index| index.rows_beyond(other).iter().map(|row| row.id).min();
    let is_in_order = lowest(&other, &one)
        .is_none_or(|theirs| lowest(&one, &other).is_some_and(|ours| ours < theirs));
    let (first, second) = if is_in_order { (one, other) } else { (other, one) };
    let mut merged = first.source.to_owned();
    for rows in second.rows_beyond(&first).chunk_by(|a, b| a.group == b.group) {
        merged = Index::parse(&merged)
            .ok()?
            .with_lines(rows[0].group, rows.iter().map(|row| row.text.to_owned()));
    }
    let known: HashSet<&str> =
        [&merged, base].into_iter().flat_map(|text| text::lines(text)).collect();
    let is_table_head =
        |line: &str| cells(line).is_some_and(|[first, ..]| split_id(first).is_none());
    // A label that differs only in its session's number is no edit.
    let labels: HashSet<String> =
        first.groups.iter().map(|group| citation::masked(group.label)).collect();
    let is_label = |line: &str| {
        line.strip_prefix("## ").is_some_and(|label| labels.contains(&citation::masked(label)))
    };
    let is_kept = |line: &str| {
        known.contains(line) || js::trim(line).is_empty() || is_table_head(line) || is_label(line)
    };
    text::lines(second.source).all(is_kept).then(|| merged.clone())
}

impl<'a> Row<'a> {
    fn read(cells: Option<[&'a str; 3]>, line: &Line<'a>, group: &'a str) -> Option<Self> {
        let [id, title, link] = cells?;
        let (id, "") = split_id(id)? else { return None };
        let (domain, _) = link.strip_prefix('[')?.rsplit_once("](")?;
        Some(Self { text: line.text, group, id, title, domain, line: line.number })
    }
}

impl Indexed<'_> {
    fn row(&self) -> String {
        let file = self.path.strip_prefix("decisions/").unwrap_or(self.path);
        let encode = |c: char| {
            if " ()[]<>|\\%#?".contains(c) { format!("%{:02X}", c as u32) } else { c.into() }
        };
        let target: String = file.chars().map(encode).collect();
        format!(
            "| {} | {} | [{}]({}) |",
            label(self.id),
            cell(self.title),
            link_label(self.path),
            escape::one_line(&target)
        )
    }
}

fn cell(content: &str) -> String {
    content.replace('|', "\\|")
}

fn link_label(path: &str) -> String {
    cell(&escape::one_line(domain_of(path))).replace('[', "\\[").replace(']', "\\]")
}

/// The three trimmed cells of a table line.
fn cells(line: &str) -> Option<[&str; 3]> {
    let inner = js::trim(line).strip_prefix('|')?.strip_suffix('|')?;
    let mut bars =
        memchr::memchr_iter(b'|', inner.as_bytes()).filter(|&at| !inner[..at].ends_with('\\'));
    let (first, last) = (bars.next()?, bars.next_back()?);
    Some([&inner[..first], &inner[first + 1..last], &inner[last + 1..]].map(js::trim))
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOG: [Indexed; 2] = [
        Indexed { id: 2, title: "a | b", path: "decisions/sécurité (v2).md" },
        Indexed { id: 1, title: "One", path: "decisions/api.md" },
    ];

    fn refreshed(source: &str, group: &str) -> String {
        let index = Index::parse(source).unwrap();
        let written = index.with_rows(group, &index.missing(&LOG));
        let reread = Index::parse(&written).unwrap();
        assert_eq!((reread.problems(&LOG), reread.missing(&LOG).len()), (vec![], 0));
        written
    }

    #[test]
    fn rows_are_added_and_other_bytes_kept() {
        let source = "# Decision Index\r\nIntro\r\n## Old\r\n| #     | Decision | Domain |\r\n| :-- | -- | -- |\r\n| D-001 | One   | [api](api.md) |\r\n";
        let row = "| D-002 | a \\| b | [sécurité (v2)](sécurité%20%28v2%29.md) |\r\n";
        assert_eq!(refreshed(source, "Old"), format!("{source}{row}"));
        assert_eq!(
            refreshed(source, "New"),
            format!("{source}\r\n## New\r\n\r\n{}\r\n{row}", TABLE_HEAD.replace('\n', "\r\n"))
        );
        assert!(refreshed(&flat(&LOG[1..]), "New").contains("(api.md) |\n\n## New\n"));
        assert!(refreshed(EMPTY, "First").starts_with("# Decision Index\n\n## First\n\n| # |"));
    }

    #[test]
    fn rows_that_the_log_contradicts_are_problems() {
        let rows = "| D-001 | Uno | [api](api.md) |\n| D-001 | One | [api](api.md) |\n| D-002 | a \\| b | [api](api.md) |\n| D-009 | x | [api](api.md) |";
        let source = format!("{EMPTY}## G\n{TABLE_HEAD}\n{rows}");
        let problems = Index::parse(&source).unwrap().problems(&LOG);
        let expected = [
            "line 5: D-001 is titled \"One\" in decisions/api.md",
            "line 6: D-001 has a second row",
            "line 7: D-002 is in decisions/sécurité (v2).md",
            "line 8: D-009 is in no decision file",
        ];
        assert_eq!(problems, expected);
        assert!(
            Index::parse(&format!("{EMPTY}| a | b | c |"))
                .is_err_and(|problem| problem.starts_with("line 2:"))
        );
    }
}
