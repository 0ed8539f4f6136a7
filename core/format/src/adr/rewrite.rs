//! Turns the references between records into decision numbers.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::layout::split_frontmatter;
use super::{Name, Record, mention};
use crate::decision::label;
use crate::markdown::{Markdown, inline};
use crate::project::remote;
use crate::{js, text};

/// The decision that each record is or becomes.
pub struct Catalog<'a> {
    /// The addresses of the project's own repos.
    remotes: Vec<String>,
    by_stem: HashMap<String, Vec<Place<'a>>>,
    by_number: HashMap<u64, Vec<Place<'a>>>,
}

#[derive(Clone, Copy)]
struct Place<'a> {
    path: &'a str,
    id: u64,
}

impl<'a> Catalog<'a> {
    pub fn new(remotes: impl Iterator<Item = &'a str>) -> Self {
        let remotes = remotes.map(|url| remote::identity(url) + "/").collect();
        Self { remotes, by_stem: HashMap::new(), by_number: HashMap::new() }
    }

    pub fn add(&mut self, record: &Record<'a>, id: u64) {
        let place = Place { path: record.path, id };
        self.by_stem.entry(record.name.stem.to_lowercase()).or_default().push(place);
        if let Some(number) = record.number {
            self.by_number.entry(number).or_default().push(place);
        }
    }
}

/// Rewrites the text of one record.
pub struct Rewriter<'c> {
    catalog: &'c Catalog<'c>,
    path: &'c str,
    /// The numbers that name no record, or more than one.
    pub unplaced: BTreeSet<u64>,
}

impl<'c> Rewriter<'c> {
    pub fn new(catalog: &'c Catalog<'c>, path: &'c str) -> Self {
        Self { catalog, path, unplaced: BTreeSet::new() }
    }

    /// Code stays as it is, unless a span holds a reference and nothing else.
    pub fn rewrite(&mut self, source: &str) -> String {
        let body = split_frontmatter(source).1;
        let mut out = self.prose(&source[..source.len() - body.len()]);
        let markdown = Markdown::parse_forgiving(body);
        let fences = markdown.fences.iter().map(|fence| {
            (
                markdown.lines[fence.lines.start].start..markdown.lines[fence.lines.end - 1].end(),
                None,
            )
        });
        let spans = inline::spans(body).into_iter().filter_map(|span| self.span(body, span));
        let mut pieces: Vec<(Range<usize>, Option<String>)> = fences.chain(spans).collect();
        pieces.sort_by_key(|(range, _)| range.start);
        let mut done = 0;
        for (range, replacement) in pieces {
            let Some(before) = body.get(done..range.start) else { continue };
            let before = self.prose(before);
            out.push_str(if replacement.is_some() { without_keyword(&before) } else { &before });
            out.push_str(replacement.as_deref().unwrap_or(&body[range.clone()]));
            done = range.end;
        }
        out + &self.prose(&body[done..])
    }

    /// The bytes that are not prose, and what replaces them if anything does.
    fn span(&self, source: &str, span: inline::Span) -> Option<(Range<usize>, Option<String>)> {
        let inline::Span { range, text, target } = span;
        let Some(target) = target else {
            let whole =
                mention::find(&text).into_iter().find(|found| found.span.len() == text.len());
            let id = whole
                .and_then(|found| self.numbered(found.number))
                .or_else(|| self.named(&text).filter(|_| !text.contains('/')));
            return Some((range, id.map(label)));
        };
        match self.linked(&target) {
            Some(id) if self.only_names(&text) => Some((range, Some(label(id)))),
            Some(id) => {
                Some((range, Some(format!("{} (\"{}\")", label(id), without_number(&text)))))
            }
            // `ADR-7` of another project is not ours.
            None if target.contains("://") => Some((range, None)),
            None => Some((range.start + source[range.clone()].rfind("](")?..range.end, None)),
        }
    }

    fn only_names(&self, link_text: &str) -> bool {
        without_number(link_text).is_empty() || self.named(link_text).is_some()
    }

    fn prose(&mut self, source: &str) -> String {
        let source = self.with_file_names(source);
        let (mut out, mut done) = (String::new(), 0);
        for found in mention::find(&source) {
            let word_start =
                source[done..found.span.start].rsplit(js::is_space).next().unwrap_or_default();
            // `PAY-ADR-2` is of this folder only if its files are named so.
            let series = word_start.trim_start_matches(|c: char| !c.is_ascii_uppercase());
            let series = Some(series)
                .filter(|series| series.ends_with('-') && !series.contains(char::is_lowercase))
                .unwrap_or_default();
            match self.numbered(found.number) {
                _ if !series.is_empty() && !self.path.contains(series) => {}
                // Part of an address or of a branch's name.
                _ if word_start.ends_with('/') && word_start.len() > 1
                    || word_start.contains("://") => {}
                Some(id) => {
                    out.extend([&source[done..found.span.start - series.len()], &label(id)]);
                    done = found.span.end;
                }
                None => drop(self.unplaced.insert(found.number)),
            }
        }
        out + &source[done..]
    }

    /// A bare `0012-use-postgres.md`, as frontmatter and wiki links have it.
    fn with_file_names(&self, source: &str) -> String {
        let is_path = |c: char| c.is_alphanumeric() || "-_./:%#".contains(c);
        let (mut out, mut done) = (String::new(), 0);
        for word in source.split(|c| !is_path(c)).map(|word| word.trim_end_matches(['.', ':'])) {
            let start = text::offset_in(source, word);
            let is_link_target = ["]: ", "=\""].iter().any(|lead| source[..start].ends_with(lead))
                || word.contains("://");
            if let Some(id) = self.named(word).filter(|_| !is_link_target) {
                out.extend([without_keyword(&source[done..start]), &label(id)]);
                done = start + word.len();
            }
        }
        out + &source[done..]
    }

    /// The record whose file a word names. `cache` is a word, though a record may be `cache.md`.
    fn named(&self, word: &str) -> Option<u64> {
        let is_serial = || {
            Name::of(&format!("{word}.md"))
                .is_some_and(|name| name.is_serial() && !name.slug.is_empty())
        };
        let is_name =
            word.ends_with(".md") || (word.contains(|c: char| c.is_ascii_digit()) && is_serial());
        is_name.then(|| self.linked(word).or_else(|| self.linked(mention::after_keyword(word)?)))?
    }

    fn linked(&self, target: &str) -> Option<u64> {
        let is_own = |own: &String| remote::identity(target).starts_with(own);
        if target.contains("://") && !self.catalog.remotes.iter().any(is_own) {
            return None;
        }
        let path = target.split(['#', '?']).next()?.trim_end_matches('/').replace("%20", " ");
        let file = if Name::of(&path).is_some() { path } else { format!("{path}.md") };
        let name = Name::of(&file)?;
        let places = self.catalog.by_stem.get(&name.stem.to_lowercase())?;
        let inner = file.trim_start_matches(['.', '/']);
        let is_spelled = |place: &&Place| {
            inner.contains('/') && (inner.ends_with(place.path) || place.path.ends_with(inner))
        };
        // `../rfc/0001-cache.md` lies beside the folder, though a record has that name too.
        let is_elsewhere = file.starts_with("../")
            && inner.contains('/')
            && !self.path.contains('/')
            && !inner.contains("adr")
            && !inner.contains("decision");
        let spelled = places.iter().filter(is_spelled).max_by_key(|place| place.path.len());
        spelled
            .map(|place| place.id)
            .or_else(|| self.nearest(places).filter(|_| !name.is_index()))
            .filter(|_| !is_elsewhere)
    }

    fn numbered(&self, number: u64) -> Option<u64> {
        self.nearest(self.catalog.by_number.get(&number)?)
    }

    /// The only one, or the only one in this record's folder, or this record itself.
    fn nearest(&self, places: &[Place]) -> Option<u64> {
        let folder =
            |path: &'_ str| path.rfind('/').map_or(String::new(), |at| path[..at].to_owned());
        let filters: [&dyn Fn(&&Place) -> bool; 3] =
            [&|_| true, &|place| folder(place.path) == folder(self.path), &|place| {
                place.path == self.path
            }];
        filters.into_iter().find_map(|filter| {
            match places.iter().filter(filter).collect::<Vec<_>>()[..] {
                [only] => Some(only.id),
                _ => None,
            }
        })
    }
}

/// Less the `ADR ` before a link that becomes a number.
fn without_keyword(before: &str) -> &str {
    let trimmed = before.trim_end_matches([' ', '\n', '-']);
    let bare = trimmed.strip_suffix("ADR").or(trimmed.strip_suffix("ADRs"));
    bare.filter(|bare| {
        !bare.ends_with(char::is_alphanumeric) && !before[bare.len()..].contains("\n-")
    })
    .unwrap_or(before)
}

/// `Use Postgres` for `ADR-2: Use Postgres` and `2. Use Postgres`.
fn without_number(link_text: &str) -> &str {
    let number = mention::after_keyword(link_text).unwrap_or(link_text.trim_start_matches('#'));
    let is_gap = |c: char| js::is_space(c) || ":.".contains(c) || text::DASHES.contains(&c);
    let is_label = |(digits, rest): &(&str, &str)| {
        number.len() < link_text.len()
            || digits.starts_with('0')
            || rest.is_empty()
            || [". ", ":", " -"].iter().any(|mark| rest.starts_with(mark))
    };
    text::split_digits(number)
        .filter(is_label)
        .map_or(link_text, |(_, rest)| rest.trim_start_matches(is_gap))
}
