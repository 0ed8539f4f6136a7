//! The decisions that a doc cites, and those that a note mentions or made.

use std::collections::HashSet;
use std::ops::Range;

use super::reference;
use super::relation::{self, Fault, LONGEST_EXCERPT, Passage};
use super::{Basis, Extraction, Link, RelationKind, Source};
use crate::architecture::Doc;
use crate::markdown::{self, Markdown};
use crate::{js, note, sort, text};

pub fn of_doc(source: &Source) -> Extraction {
    extract(source, RelationKind::Cites, |_| Vec::new())
}

pub fn of_note(source: &Source) -> Extraction {
    extract(source, RelationKind::References, made)
}

/// The decisions that a note lists as made, in its order.
pub fn made_in(note: &Markdown) -> Vec<u64> {
    made(note).iter().map(|link| link.target).collect()
}

/// From a heading to the next one of any level.
struct Section {
    heading: Option<String>,
    own: Range<usize>,
    /// Where its last subsection ends.
    end: usize,
}

fn extract(source: &Source, kind: RelationKind, made: fn(&Markdown) -> Vec<Link>) -> Extraction {
    let body = Doc::split(source.content).map_or(source.content, |doc| doc.body);
    let offset = source.content.len() - body.len();
    let found = reference::scan(body);
    if found.refs.is_empty() && found.malformed.is_empty() {
        return Extraction::default();
    }
    let markdown = Markdown::parse(body);
    let mut made = made(&markdown).into_iter().peekable();
    let mut refs = found.refs.iter().peekable();
    let mut malformed = found.malformed.iter().peekable();
    let passages = sections(&markdown).into_iter().map(|Section { heading, own, end }| {
        let listed = std::iter::from_fn(|| made.next_if(|link| link.at < own.end));
        let mut links: Vec<Link> =
            listed.map(|link| Link { at: offset + link.at, ..link }).collect();
        let listed: HashSet<u64> = links.iter().map(|link| link.target).collect();
        let mentions = std::iter::from_fn(|| refs.next_if(|found| found.start < own.end))
            .filter(|found| !listed.contains(&found.id))
            .map(|found| Link::new(kind, found, offset));
        links.extend(relation::merged(mentions.collect()));
        let faults = std::iter::from_fn(|| malformed.next_if(|bad| bad.start < own.end))
            .map(|bad| Fault::malformed(bad, offset))
            .collect();
        Passage {
            text: js::trim_end(&body[own.start..end]),
            heading,
            decision_id: None,
            links,
            faults,
        }
    });
    Extraction::of(source, passages)
}

fn sections(markdown: &Markdown) -> Vec<Section> {
    let end = markdown.source.len();
    let mut sections = vec![Section { heading: None, own: 0..end, end }];
    // The level and the index of each section that the next one may lie in.
    let mut open = vec![(usize::MAX, 0)];
    for line in &markdown.lines {
        let Some((level @ 2.., title)) = line.heading() else { continue };
        while let Some((_, closed)) = open.pop_if(|(outer, _)| *outer >= level) {
            sections[closed].end = line.start;
        }
        let title = text::cut(title, LONGEST_EXCERPT);
        let outer = open.last().and_then(|(_, outer)| sections[*outer].heading.as_ref());
        let heading = Some(outer.map_or(title.clone(), |outer| format!("{outer} > {title}")));
        let count = sections.len();
        sections[count - 1].own.end = line.start;
        open.push((level, count));
        sections.push(Section { heading, own: line.start..end, end });
    }
    sections
}

fn made(note: &Markdown) -> Vec<Link> {
    let sections =
        [note::DECISIONS, "Decisions"].into_iter().filter_map(|title| note.section(title));
    let lines = sections.flat_map(|section| section.lines);
    let mut links = Vec::new();
    for line in lines.filter(|line| !line.is_fenced && !line.text.starts_with(js::is_space)) {
        let Some(bullet) = markdown::list_item(line.text).filter(|item| !is_denial(item)) else {
            continue;
        };
        let excerpt = text::cut(js::trim(line.text), LONGEST_EXCERPT);
        for part in bullet.split(';') {
            let offset = text::offset_in(note.source, part);
            links.extend(reference::leading_list(part).0.iter().map(|found| Link {
                basis: Basis::Listing,
                excerpt: Some(excerpt.clone()),
                ..Link::new(RelationKind::Made, found, offset)
            }));
        }
    }
    let mut seen = HashSet::new();
    links.retain(|link| seen.insert(link.target));
    sort::by_key(&mut links, |link| link.at);
    links
}

/// `None; D-012 still holds`, or `D-012 was discussed, but nothing was logged`.
fn is_denial(bullet: &str) -> bool {
    let bullet = bullet.trim_start_matches(['*', '_', '(']).to_ascii_lowercase();
    let first_word = bullet.split(|c: char| !c.is_ascii_alphabetic() && c != '/').next();
    let denials = [
        "no new decision",
        "no decision was",
        "no decisions",
        "nothing was logged",
        "nothing logged",
        "none logged",
        "not logged",
    ];
    matches!(first_word, Some("no" | "none" | "nothing" | "n/a"))
        || denials.iter().any(|denial| bullet.contains(denial))
}
