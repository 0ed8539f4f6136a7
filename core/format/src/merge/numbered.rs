//! Decisions and notes as things that can be recognised under another number.

use std::ops::Range;

use super::citation::{self, Number};
use super::log::own_end;
use crate::decision::Log;
use crate::document::Kind;
use crate::lineage;
use crate::note::NoteName;

#[derive(Clone)]
pub struct Numbered {
    pub number: Number,
    /// How a citation may spell it out: a decision's title, or a note's file name.
    pub title: String,
    /// From the root.
    pub path: String,
    /// Where its text is in the file.
    pub span: Range<usize>,
    pub line: u32,
    pub text: String,
    /// Its text without numbers.
    key: String,
    /// What an edit is least likely to change.
    name: String,
}

impl Numbered {
    /// All that a file of the root holds.
    pub fn in_file(path: &str, source: &str) -> Vec<Self> {
        let new = |number, title: &str, span: Range<usize>, line, name: &str| Self {
            number,
            title: title.to_owned(),
            path: path.to_owned(),
            text: source[span.clone()].to_owned(),
            key: citation::masked(&format!("{name}\n{}", &source[span.clone()])),
            name: citation::masked(name),
            span,
            line,
        };
        match (Kind::of(path), note_number(path)) {
            (Some(Kind::Decision), _) => {
                let entries = Log::parse(source).entries.into_iter().map(|entry| {
                    let name = format!("{} {}", entry.title, entry.timestamp.unwrap_or_default());
                    new(
                        Number::decision(entry.id),
                        entry.title,
                        entry.span.start..own_end(&entry),
                        entry.line,
                        &name,
                    )
                });
                entries.collect()
            }
            (_, Some(number)) => {
                let stem = &path[Kind::Session.location().len() + 1..path.len() - ".md".len()];
                vec![new(number, stem, 0..source.len(), 1, stem)]
            }
            _ => Vec::new(),
        }
    }

    /// Whether the two say the same, under whatever numbers.
    pub fn reads_as(&self, other: &Self) -> bool {
        self.key == other.key
    }

    /// 2 if they say the same, 1 if one may be the other edited, else 0.
    pub fn likeness(&self, other: &Self) -> u8 {
        u8::from(self.name == other.name) + u8::from(self.reads_as(other))
    }

    /// The decisions that it supersedes or amends, which must keep lower numbers than its own.
    pub fn predecessors(&self) -> Vec<Number> {
        let entries =
            if self.number.date.is_none() { Log::parse(&self.text).entries } else { Vec::new() };
        let links =
            entries.iter().flat_map(lineage::links_of).filter(|link| link.kind.is_succession());
        links.map(|link| Number::decision(link.target)).collect()
    }
}

pub fn note_number(path: &str) -> Option<Number> {
    let name = NoteName::parse(path)?;
    Some(Number { date: Some(name.date.to_owned()), value: name.number })
}

/// Those of one version of the memory, sorted by number.
#[derive(Default)]
pub struct Catalog(Vec<Numbered>);

impl FromIterator<Numbered> for Catalog {
    fn from_iter<I: IntoIterator<Item = Numbered>>(items: I) -> Self {
        let mut items = Vec::from_iter(items);
        items.sort_by(|a, b| a.number.cmp(&b.number));
        Self(items)
    }
}

impl Catalog {
    pub fn iter(&self) -> impl Iterator<Item = &Numbered> {
        self.0.iter()
    }

    pub fn at(&self, number: &Number) -> &[Numbered] {
        let from = &self.0[self.0.partition_point(|item| item.number < *number)..];
        &from[..from.partition_point(|item| item.number == *number)]
    }

    /// Whether it has this very thing under its number.
    pub fn has(&self, item: &Numbered) -> bool {
        self.at(&item.number).iter().any(|own| own.reads_as(item))
    }

    /// This very thing under other numbers.
    pub fn renumbered<'a, 'b>(
        &'a self,
        item: &'b Numbered,
    ) -> impl Iterator<Item = &'a Numbered> + use<'a, 'b> {
        self.0.iter().filter(|own| {
            own.number.date == item.number.date && own.number != item.number && own.reads_as(item)
        })
    }

    /// Whether it has this, perhaps edited, and not only its rival for the number.
    pub fn has_rather_than(&self, item: &Numbered, rival: &Numbered) -> bool {
        self.at(&item.number).iter().any(|own| own.likeness(item) > own.likeness(rival))
    }

    /// The runs of items that share a number.
    pub fn duplicates(&self) -> impl Iterator<Item = &[Numbered]> {
        self.0.chunk_by(|a, b| a.number == b.number).filter(|run| run.len() > 1)
    }

    /// The highest of that kind, and of that date for notes.
    pub fn highest_like(&self, number: &Number) -> u64 {
        let alike = self.0.iter().rfind(|item| item.number.date == number.date);
        alike.map_or(0, |item| item.number.value)
    }
}
