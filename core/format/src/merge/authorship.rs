//! Tells which side wrote each citation in a merged text, and renumbers that side's.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::citation::{self, Citation, Number};
use super::numbered::Numbered;
use super::renumbering::{Catalogs, Renumbering};
use crate::decision::index;
use crate::{js, text};

/// One file as each side wrote it.
#[derive(Default)]
pub struct Versions {
    /// A side that is being replayed commit by commit has several.
    pub sides: [Vec<String>; 2],
    pub base: Option<String>,
}

pub struct Rewriter<'a> {
    pub plan: &'a Renumbering,
    pub catalogs: &'a Catalogs,
    pub versions: &'a Versions,
    /// From the root, if it is in there.
    pub path: Option<&'a str>,
}

#[derive(Default)]
pub struct Rewritten {
    pub text: String,
    pub doubts: Vec<Doubt>,
}

/// A citation that could mean either of two things, and was left as it is.
#[derive(Clone, PartialEq)]
pub struct Doubt {
    /// The line's text.
    pub line: String,
    pub number: Number,
    pub new_number: Number,
    pub is_range: bool,
}

enum Author {
    Side(usize),
    /// It was there before the sides parted.
    Neither,
    /// Each wrote that very line.
    Both,
    Unknown,
}

/// A citation by its line without numbers, its place in that line, and its number.
type Trace = (String, usize, Number);

impl Rewriter<'_> {
    /// `half` is given for one half of a conflict: a line that both sides wrote is then that side's.
    pub fn rewrite(&self, source: &str, half: Option<usize>) -> Rewritten {
        let Versions { sides, base } = self.versions;
        let written = LazyCell::new(|| sides.each_ref().map(traces));
        let inherited = LazyCell::new(|| traces(base));
        let kept = LazyCell::new(|| sides.each_ref().map(|texts| kept_lines(texts, source)));
        let owned = LazyCell::new(|| self.owners(source));
        let author = |trace: &Trace, line: usize, offset: usize| {
            let owner = owned.get(owned.partition_point(|(item, ..)| item.span.end <= offset));
            match owner.filter(|(item, ..)| item.span.start <= offset) {
                Some((item, side, _))
                    if item.line as usize == line + 1 && trace.1 == 0 && trace.2 == item.number =>
                {
                    return Author::Side(*side);
                }
                Some((_, side, traces)) if traces.contains(trace) => return Author::Side(*side),
                _ => {}
            }
            let has = match written.each_ref().map(|traces| traces.contains(trace)) {
                [true, true] => kept.each_ref().map(|lines| lines.contains(&line)),
                [false, false] => return Author::Unknown,
                has => has,
            };
            match has {
                [true, false] => Author::Side(0),
                [false, true] => Author::Side(1),
                _ if self.catalogs.is_stacked => Author::Side(0),
                _ if inherited.contains(trace) => Author::Neither,
                _ => half.map_or(Author::Both, Author::Side),
            }
        };

        let (mut out, mut end) = (Rewritten::default(), 0);
        for (at, (start, line)) in text::lines_at(source).enumerate() {
            let citations = citation::in_line(line);
            let masked = LazyCell::new(|| citation::masked(line));
            let mut doubts = Vec::new();
            let new = citation::renumbered(line, &citations, |place| {
                let cited = &citations[place];
                let moved = (0..2)
                    .flat_map(|side| {
                        cited.numbers().filter_map(move |number| self.plan.find(side, &number))
                    })
                    .next()?;
                let author = author(
                    &(masked.clone(), place, cited.number.clone()),
                    at,
                    start + cited.digits.start,
                );
                let side = match author {
                    Author::Side(side) => Some(side),
                    Author::Neither => return None,
                    Author::Unknown if !moved.is_news => return None,
                    Author::Both | Author::Unknown => self.named_side(line, cited),
                };
                let new_value = side.and_then(|side| self.new_value(side, cited));
                // A row or a group that both sides wrote in the index stands for both.
                if new_value.is_none() && self.path != Some(index::PATH) {
                    doubts.push((moved, side.is_some()));
                }
                new_value
            });
            out.doubts.extend(doubts.into_iter().map(|(moved, is_range)| Doubt {
                line: js::trim(&new).to_owned(),
                number: moved.item.number.clone(),
                new_number: moved.item.number.with_value(moved.to),
                is_range,
            }));
            out.text.extend([&source[end..start], &new]);
            end = start + line.len();
        }
        out.text.push_str(&source[end..]);
        out.doubts.dedup();
        out
    }

    /// `None` for a range that this side's new numbers would tear apart.
    fn new_value(&self, side: usize, cited: &Citation) -> Option<u64> {
        let shift = |number: &Number| {
            self.plan.new_value(side, number).map_or(0, |to| to.wrapping_sub(number.value))
        };
        let own = shift(&cited.number);
        cited
            .numbers()
            .all(|number| shift(&number) == own)
            .then_some(cited.number.value.wrapping_add(own))
    }

    /// The side whose item the line also names by its title, if it names just one.
    fn named_side(&self, line: &str, cited: &Citation) -> Option<usize> {
        let moved = (0..2).find_map(|side| self.plan.find(side, &cited.number))?;
        let names = |title: &str| match cited.number.date {
            Some(_) => line.contains(title),
            None => {
                let after =
                    line[cited.digits.end..].trim_start_matches(|c: char| !c.is_alphanumeric());
                after
                    .strip_prefix(title)
                    .is_some_and(|rest| !title.is_empty() && !rest.starts_with(js::is_word))
            }
        };
        match (names(&moved.item.title), moved.rival.as_deref().is_some_and(names)) {
            (true, false) => Some(moved.side),
            (false, true) => Some(1 - moved.side),
            _ => None,
        }
    }

    /// The entries or the note in this text that are one side's, with that side's citations in them.
    fn owners(&self, source: &str) -> Vec<(Numbered, usize, HashSet<Trace>)> {
        let owned = Numbered::in_file(self.path.unwrap_or_default(), source)
            .into_iter()
            .filter_map(|item| {
                let (side, original) = self.catalogs.owner(&item)?;
                // In an entry that both inherited, each may have written.
                let is_own = self.catalogs.sides[1 - side].at(&item.number).is_empty()
                    || (0..2).any(|side| self.plan.find(side, &item.number).is_some());
                is_own.then(|| (item, side, traces([&original.text])))
            });
        owned.collect()
    }
}

pub fn cites_any(source: &str, numbers: &HashSet<&Number>) -> bool {
    let mut citations = text::lines(source).flat_map(citation::in_line);
    citations.any(|cited| cited.numbers().any(|number| numbers.contains(&number)))
}

impl Citation {
    fn numbers(&self) -> impl Iterator<Item = Number> {
        let values = self.range.clone().unwrap_or(self.number.value..=self.number.value);
        values.map(|value| self.number.with_value(value))
    }
}

fn traces<'t>(texts: impl IntoIterator<Item = &'t String>) -> HashSet<Trace> {
    let lines = texts.into_iter().flat_map(|text| text::lines(text));
    let traces = lines.flat_map(|line| {
        let citations = citation::in_line(line);
        let masked = if citations.is_empty() { String::new() } else { citation::masked(line) };
        citations
            .into_iter()
            .enumerate()
            .map(move |(place, cited)| (masked.clone(), place, cited.number))
    });
    traces.collect()
}

/// The lines of `merged`, counted from 0, that a diff pairs with lines of any of these texts.
fn kept_lines(texts: &[String], merged: &str) -> HashSet<usize> {
    let merged = text::append_lines(&text::with_lf(merged), "");
    let kept = texts.iter().flat_map(|text| {
        let text = text::append_lines(&text::with_lf(text), "");
        let patch = diffy::DiffOptions::new().set_context_len(0).create_patch(&text, &merged);
        let added: HashSet<usize> =
            patch.hunks().iter().flat_map(|hunk| hunk.new_range().range()).collect();
        (0..text::lines(&merged).count()).filter(move |line| !added.contains(&(line + 1)))
    });
    kept.collect()
}
