//! Makes a decision entry of a record: the standard fields, then the record's whole text.

use std::collections::{BTreeMap, HashMap};

use super::declarations::{self, Declaration};
use super::layout::Layout;
use super::rewrite::Rewriter;
use super::{Catalog, Record};
use crate::decision::staged::{StagedEntry, StagedError};
use crate::decision::{self, Entry, Log};
use crate::lineage::prose::{self, Statement};
use crate::lineage::{self, Extent, IMPORTED_FROM};
use crate::markdown::{self, Line, escape, inline};
use crate::{js, text};

const LONGEST_SUMMARY: usize = 700;
const SEE_BELOW: &str = "See the record below.";

pub struct Converted {
    id: u64,
    date: String,
    /// Up to the fields that declare lineage.
    head: StagedEntry,
    body: String,
    /// Whether its status says that it was ever in force.
    is_adopted: bool,
    /// Whether its status says that it is superseded.
    pub is_superseded: bool,
    /// Those of its headers first.
    declarations: Vec<Declaration>,
    /// The numbers that it cites, and that name no record or more than one.
    pub unplaced: Vec<u64>,
}

/// `link` leads from the decision file to the record.
pub fn convert(
    record: &Record,
    id: u64,
    catalog: &Catalog,
    link: &str,
) -> Result<Converted, StagedError> {
    let mut rewriter = Rewriter::new(catalog, record.path);
    let (title, text) = (rewriter.rewrite(&record.title), rewriter.rewrite(&record.text));
    if let Some(conflict) = crate::markdown::Markdown::parse(&record.text).conflict() {
        return Err(StagedError::Conflict(conflict.line.unwrap_or_default()));
    }
    let layout = Layout::parse(&text);
    let first_of = |keys: &[&str]| {
        let named = |name: &&str| summary(&layout, layout.section(|key| key == *name)?);
        let starting =
            |start: &&str| summary(&layout, layout.section(|key| key.starts_with(start))?);
        keys.iter().find_map(named).or_else(|| keys.iter().find_map(starting))
    };
    let decision = first_of(&[
        "decision outcome",
        "decision",
        "decisions",
        "decision summary",
        "outcome",
        "chosen",
        "proposal",
        "summary",
    ])
    .or_else(|| layout.values("decision").next().and_then(js::non_blank).map(text::collapsed))
    .or_else(|| summary(&layout, &layout.preamble));
    let rationale = first_of(&["rationale", "context", "problem", "motivation", "background"]);
    let mut head = StagedEntry::from_parts(
        &title,
        decision.as_deref().unwrap_or(&title),
        rationale.as_deref().or(Some(SEE_BELOW)),
    )?;

    let status = layout.status();
    if let Some(status) = &status {
        head.add_field("Status", &text::shorten(status, 200));
    }
    let name = record.path.replace('[', "\\[").replace(']', "\\]");
    head.add_field(IMPORTED_FROM, &format!("[{name}]({})", escape_link(link)));
    let mut converted = Converted {
        id,
        date: record.date.clone().unwrap_or("not stated in the record".into()),
        head,
        body: body(&layout, &record.title),
        is_adopted: status.as_deref().is_none_or(prose::is_adopted),
        is_superseded: status.is_some_and(|status| {
            text::strip_prefix_any_case(status.trim_start_matches('*'), "supers").is_some()
        }),
        declarations: declarations::read(&layout, id),
        unplaced: rewriter.unplaced.into_iter().collect(),
    };
    let draft = converted.to_entry(&[]);
    let stated =
        Log::parse(&draft).entries.iter().flat_map(lineage::statements_of).collect::<Vec<_>>();
    // In the text, `superseded by` is about this record only where it says so.
    let is_of_self = |statement: &Statement| {
        statement.link.excerpt.as_deref().is_some_and(|clause| clause.starts_with("This "))
            && statement.link.extent != Some(Extent::Partial)
    };
    let own =
        stated.into_iter().filter(|statement| !statement.is_undergone || is_of_self(statement));
    converted
        .declarations
        .extend(own.filter_map(|statement| Declaration::from_statement(id, statement)));
    Ok(converted)
}

impl Converted {
    /// The text to add to a log, with the rule above it.
    pub fn to_entry(&self, declarations: &[Declaration]) -> String {
        let mut entry = self.head.clone();
        let label =
            |declared: &Declaration| lineage::structured_label(declared.kind, declared.is_partial);
        let mut declarations = declarations.to_vec();
        declarations.sort_by_key(|declared| (std::cmp::Reverse(label(declared)), declared.older));
        for same in declarations.chunk_by(|a, b| label(a) == label(b)) {
            let item = |declared: &Declaration| match &declared.scope {
                Some(scope) => decision::cite(declared.older, &scope.replace(';', ",")),
                None => decision::label(declared.older),
            };
            entry.add_field(label(&same[0]), &same.iter().map(item).collect::<Vec<_>>().join("; "));
        }
        entry.add_document("Record", &self.body);
        entry.appended_to("", self.id, &self.date)
    }
}

/// One declaration for each pair of records, by the number of the newer.
///
/// The newer record's first word on a pair counts, unless either record limits it to a part. One that
/// was never adopted replaces nothing, unless the older one says that it did.
pub fn reconcile<'a>(
    records: impl Iterator<Item = (&'a Record<'a>, &'a Converted)>,
) -> HashMap<u64, Vec<Declaration>> {
    let records: BTreeMap<u64, _> =
        records.map(|(record, converted)| (converted.id, (record, converted))).collect();
    let stands = |declared: &&Declaration| {
        let (Some((newer, own)), Some((older, _))) =
            (records.get(&declared.newer), records.get(&declared.older))
        else {
            return false;
        };
        let is_backwards =
            newer.number.zip(older.number).is_some_and(|(newer, older)| newer < older)
                && newer.date <= older.date;
        declared.is_acknowledged || (own.is_adopted && !is_backwards)
    };
    let mut all: Vec<&Declaration> = records
        .values()
        .flat_map(|(_, converted)| &converted.declarations)
        .filter(stands)
        .collect();
    all.sort_by_key(|declared| (declared.newer, declared.older, declared.is_acknowledged));
    let mut by_newer: HashMap<u64, Vec<Declaration>> = HashMap::new();
    for same in all.chunk_by(|a, b| (a.newer, a.older) == (b.newer, b.older)) {
        let is_partial = same[0].is_partial
            || same.iter().any(|declared| declared.is_acknowledged && declared.is_partial);
        by_newer
            .entry(same[0].newer)
            .or_default()
            .push(Declaration { is_partial, ..same[0].clone() });
    }
    by_newer
}

/// The path within its folder, and the link, of the record that an entry was made from.
pub fn origin(entry: &Entry) -> Option<(String, String)> {
    let link = inline::spans(entry.labelled(IMPORTED_FROM)?).into_iter().next()?;
    let target =
        LINK_ESCAPES.iter().rev().fold(link.target?, |target, (c, code)| target.replace(code, c));
    Some((link.text, target))
}

const LINK_ESCAPES: [(&str, &str); 7] = [
    ("%", "%25"),
    (" ", "%20"),
    ("(", "%28"),
    (")", "%29"),
    ("#", "%23"),
    ("<", "%3C"),
    ("\\", "%5C"),
];

fn escape_link(path: &str) -> String {
    LINK_ESCAPES.iter().fold(path.to_owned(), |path, (c, code)| path.replace(c, code))
}

/// The first paragraph, with what follows if it only introduces that.
fn summary(layout: &Layout, lines: &[Line]) -> Option<String> {
    let prose: Vec<Line> = lines
        .iter()
        .filter(|line| !line.is_fenced && !markdown::is_rule(line.text))
        .copied()
        .collect();
    let mut summary = String::new();
    // A section that is all numbered points is best summed up by their titles.
    if let Some((level, _)) = prose.first().and_then(Line::heading) {
        let titles: Vec<&str> = prose
            .iter()
            .filter_map(Line::heading)
            .filter(|(found, _)| *found == level)
            .map(|(_, title)| title)
            .collect();
        if titles.len() > 1
            && titles.iter().all(|title| title.starts_with(|c: char| c.is_ascii_digit()))
        {
            return Some(text::shorten(&titles.join("; "), LONGEST_SUMMARY));
        }
    }
    for paragraph in prose.chunk_by(|above, line| line.follows(above)) {
        let written = layout.text_of(paragraph);
        if written.starts_with(['<', '|', '!']) {
            continue;
        }
        for line in paragraph {
            let heading = line.heading().map(|(_, title)| format!("{title}:"));
            summary.extend([heading.as_deref().unwrap_or(line.text.trim_start_matches('>')), " "]);
        }
        if !js::trim(&summary).trim_end_matches('*').ends_with(':') {
            break;
        }
    }
    let summary = js::trim(&summary);
    js::non_blank(summary.strip_prefix("- **Decision:**").unwrap_or(summary))
        .map(|text| text::shorten(text, LONGEST_SUMMARY))
}

/// The frontmatter in a fence, then the text with its headings below the entry's own.
fn body(layout: &Layout, title: &str) -> String {
    let (source, lines) = (layout.body.source, &layout.body.lines);
    let mut out = String::new();
    if let Some(frontmatter) = layout.frontmatter {
        let fence = "`".repeat(escape::longest_backtick_run(frontmatter).max(2) + 1);
        out = format!("{fence}\n{frontmatter}{fence}\n\n");
    }
    let (mut text, mut done) = (String::new(), 0);
    for (at, heading) in layout.headings.iter().enumerate() {
        text.push_str(&source[done..lines[heading.lines.start].start]);
        if at > 0 || layout.title().is_none() || !heading.title.ends_with(title) {
            text.extend([&"#".repeat((heading.level + 2).clamp(4, 6)), " ", heading.title]);
        }
        done = lines[heading.lines.end - 1].end();
    }
    text.push_str(&source[done..]);
    out + text.trim_start_matches('\n')
}
