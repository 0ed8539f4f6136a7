//! Finds the decision numbers that a text mentions.

use std::ops::Range;

use memchr::memmem;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Basis;
use crate::decision::MAX_ID;
use crate::{js, sort, text};

const LONGEST_RANGE: u64 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    Explicit,
    Inferred,
}

/// One inside a range spans the whole range.
#[derive(Clone, Serialize, TS)]
#[ts(rename = "DecisionReference")]
pub struct Reference {
    pub id: u64,
    pub start: usize,
    pub end: usize,
    pub evidence: Evidence,
    pub basis: Basis,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub range: Option<IdRange>,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
pub struct IdRange {
    from: u64,
    to: u64,
}

impl IdRange {
    pub fn ids(self) -> std::ops::RangeInclusive<u64> {
        self.from..=self.to
    }

    pub(super) fn len(self) -> usize {
        (self.to - self.from + 1) as usize
    }
}

#[derive(Serialize, TS)]
#[ts(rename = "MalformedReference")]
pub struct Malformed {
    pub token: String,
    pub start: usize,
    pub end: usize,
}

#[derive(Default, Serialize, TS)]
#[ts(rename = "DecisionReferences")]
pub struct References {
    pub refs: Vec<Reference>,
    pub malformed: Vec<Malformed>,
}

/// Offsets are bytes.
pub fn scan(source: &str) -> References {
    let mut found = References::default();
    for start in memmem::find_iter(source.as_bytes(), "D-") {
        let Some((digits, rest)) = text::split_digits(&source[start + 2..]) else { continue };
        let is_hyphenated = rest
            .strip_prefix('-')
            .is_some_and(|next| next.starts_with(js::is_word) && !next.starts_with("D-"));
        if is_hyphenated || is_glued(source[..start].chars().rev()) || is_glued(rest.chars()) {
            continue;
        }
        let end = source.len() - rest.len();
        let is_well_formed = digits.len() == 3 || (digits.len() > 3 && !digits.starts_with('0'));
        match digits.parse().ok().filter(|id| is_well_formed && (1..MAX_ID).contains(id)) {
            Some(id) => found.push(source, id, start..end),
            None => {
                found.malformed.push(Malformed { token: source[start..end].into(), start, end })
            }
        }
    }
    found
}

/// Each number mentioned, once, in rising order.
pub fn ids(source: &str) -> Vec<u64> {
    let mut ids: Vec<u64> = scan(source).refs.iter().map(|found| found.id).collect();
    sort::by(&mut ids, Ord::cmp);
    ids.dedup();
    ids
}

/// Underscores alone are emphasis.
fn is_glued(mut neighbours: impl Iterator<Item = char>) -> bool {
    neighbours.find(|c| *c != '_').is_some_and(js::is_word)
}

impl References {
    fn push(&mut self, source: &str, id: u64, Range { start, end }: Range<usize>) {
        let mention = Reference {
            id,
            start,
            end,
            evidence: Evidence::Explicit,
            basis: Basis::Mention,
            range: None,
        };
        let opens_range = |first: &&mut Reference| {
            let gap = source[first.end..start].trim_matches(['`', '*']);
            first.range.is_none()
                && (first.id + 1..=first.id + LONGEST_RANGE).contains(&id)
                && (gap == "-" || matches!(js::trim(gap), "–" | "through"))
        };
        let Some(first) = self.refs.last_mut().filter(opens_range) else {
            return self.refs.push(mention);
        };
        let range = Some(IdRange { from: first.id, to: id });
        first.range = range;
        let inner = Reference {
            start: first.start,
            evidence: Evidence::Inferred,
            basis: Basis::RangeExpansion,
            range,
            ..mention
        };
        let interior = first.id + 1..id;
        self.refs.extend(interior.map(|id| Reference { id, ..inner }));
        self.refs.push(Reference { range, ..mention });
    }

    /// With offsets as JavaScript counts them.
    pub fn in_utf16(mut self, source: &str) -> Self {
        let offsets = js::Offsets::of(source);
        let refs = self.refs.iter_mut().flat_map(|found| [&mut found.start, &mut found.end]);
        let malformed = self.malformed.iter_mut().flat_map(|bad| [&mut bad.start, &mut bad.end]);
        refs.chain(malformed).for_each(|offset| *offset = offsets.in_utf16(*offset));
        self
    }
}

/// The numbers that open a text as a list, such as `**D-001**, D-002 and D-003`, and what follows.
pub fn leading_list(source: &str) -> (Vec<Reference>, &str) {
    let is_mark = |c: char| js::is_space(c) || "*_`[]".contains(c);
    let (mut refs, mut end) = (scan(source).refs, 0);
    let is_listed = |found: &Reference| {
        let mut gap = source[end..found.start.max(end)].split(is_mark).filter(|w| !w.is_empty());
        let joins =
            |word| end > 0 && matches!(word, "," | "and" | "&" | "/" | "+" | "–" | "-" | "through");
        let is_listed = gap.all(joins);
        if is_listed {
            // Past the target of `[D-012](…)`.
            let link = source[found.end..].strip_prefix("](").and_then(|target| target.find(')'));
            end = found.end + link.map_or(0, |length| length + "]()".len());
        }
        is_listed
    };
    let count = refs.iter().map(is_listed).take_while(|is_listed| *is_listed).count();
    refs.truncate(count);
    (refs, source[end..].trim_start_matches(['*', '_', '`', ']']))
}
