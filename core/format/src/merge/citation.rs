//! Where a text names a decision or a session note by its number.

use std::ops::{Range, RangeInclusive};

use crate::decision::{self, heading::EntryHeading};
use crate::lineage::reference::{self, Evidence};
use crate::{js, text};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Number {
    /// A note's number counts within its date. A decision has none.
    pub date: Option<String>,
    pub value: u64,
}

pub struct Citation {
    pub number: Number,
    /// Where its digits are in the line.
    pub digits: Range<usize>,
    /// All that a range such as `D-002–D-005` names, if this is an end of one.
    pub range: Option<RangeInclusive<u64>>,
}

impl Number {
    pub fn decision(value: u64) -> Self {
        Self { date: None, value }
    }

    pub fn with_value(&self, value: u64) -> Self {
        Self { date: self.date.clone(), value }
    }

    fn digits(&self) -> String {
        format!("{:0width$}", self.value, width = if self.date.is_some() { 1 } else { 3 })
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.date {
            Some(date) => write!(f, "{date}-{}", self.value),
            None => f.write_str(&decision::label(self.value)),
        }
    }
}

/// From left to right.
pub fn in_line(line: &str) -> Vec<Citation> {
    let prose =
        reference::scan(line).refs.into_iter().filter(|found| found.evidence == Evidence::Explicit);
    let mut found: Vec<Citation> = prose
        .map(|found| Citation {
            number: Number::decision(found.id),
            digits: found.start + "D-".len()..found.end,
            range: found.range.map(|range| range.ids()),
        })
        .collect();
    let heading = EntryHeading::parse(line).and_then(|heading| heading.digits);
    let anchors = line.match_indices("#d-").filter_map(|(at, mark)| {
        text::split_digits(&line[at + mark.len()..])
            .map(|(digits, _)| digits)
            .filter(|digits| digits.len() >= 3)
    });
    let shorthands: Vec<&str> =
        found.iter().flat_map(|cited| shorthands(&line[cited.digits.end..])).collect();
    let decisions = heading
        .into_iter()
        .chain(anchors)
        .chain(shorthands)
        .chain(compounds(line))
        .map(|digits| (None, digits));
    found.extend(decisions.chain(notes(line)).filter_map(|(date, digits)| {
        let start = text::offset_in(line, digits);
        let number = Number { date: date.map(str::to_owned), value: digits.parse().ok()? };
        Some(Citation { number, digits: start..start + digits.len(), range: None })
    }));
    found.sort_by_key(|citation| citation.digits.start);
    found.dedup_by_key(|citation| citation.digits.start);
    found
}

/// The numbers that go on from a citation without their `D-`, as in `D-002/003` and `D-002, 003`.
fn shorthands(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let listed = || rest.strip_prefix(", ").filter(|next| next.starts_with('0'));
        let (digits, after) = text::split_digits(rest.strip_prefix('/').or_else(listed)?)?;
        rest = after;
        (digits.len() == 3 && !after.starts_with(js::is_word)).then_some(digits)
    })
}

/// `a D-002-style cache`, but not a path or a file's name, which stays as it is.
fn compounds(line: &str) -> impl Iterator<Item = &str> {
    line.match_indices("D-").filter_map(|(at, mark)| {
        let (digits, rest) = text::split_digits(&line[at + mark.len()..])?;
        let suffix = rest.strip_prefix('-').filter(|word| word.starts_with(char::is_lowercase))?;
        let after = suffix.trim_start_matches(|c: char| js::is_word(c) || c == '-');
        let is_path = after.starts_with('/')
            || after.strip_prefix('.').is_some_and(|end| end.starts_with(js::is_word));
        let is_glued = line[..at].ends_with(|c: char| js::is_word(c) || c == '/');
        (digits.len() >= 3 && !is_path && !is_glued).then_some(digits)
    })
}

/// `2026-01-02-3`, and `2026-01-02 — Session 3` as the index has it.
fn notes(line: &str) -> impl Iterator<Item = (Option<&str>, &str)> {
    line.match_indices('-').filter_map(|(at, _)| {
        let (before, from_year) = line.split_at_checked(at.checked_sub("2026".len())?)?;
        let (date, rest) =
            text::split_date(from_year).filter(|_| !before.ends_with(js::is_word))?;
        let (digits, after) =
            text::split_digits(rest.strip_prefix('-').or(rest.strip_prefix(" — Session "))?)?;
        let is_whole = !digits.starts_with('0') && !after.starts_with(char::is_alphanumeric);
        is_whole.then_some((Some(date), digits))
    })
}

/// With other digits for each citation for which `digits_for` has some.
fn replaced(
    line: &str,
    citations: &[Citation],
    mut digits_for: impl FnMut(usize) -> Option<String>,
) -> String {
    let (mut out, mut end) = (String::new(), 0);
    for (at, citation) in citations.iter().enumerate() {
        if let Some(digits) = digits_for(at) {
            out.extend([&line[end..citation.digits.start], &digits]);
            end = citation.digits.end;
        }
    }
    out + &line[end..]
}

/// `new_value` is asked about each citation, by its place in the line.
pub fn renumbered(
    line: &str,
    citations: &[Citation],
    mut new_value: impl FnMut(usize) -> Option<u64>,
) -> String {
    replaced(line, citations, |at| Some(citations[at].number.with_value(new_value(at)?).digits()))
}

/// What stays the same however a text is renumbered, indented or saved.
pub fn masked(source: &str) -> String {
    let mask = |line: &str| replaced(line, &in_line(line), |_| Some("#".into()));
    text::collapsed(&Vec::from_iter(text::lines(source).map(mask)).join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plus_ten(line: &str) -> String {
        let citations = in_line(line);
        renumbered(line, &citations, |at| Some(citations[at].number.value + 10))
    }

    #[test]
    fn every_spelling_of_a_number_is_found_and_no_lookalike() {
        assert_eq!(plus_ten("### D\u{2011}0002 — After D-001"), "### D\u{2011}012 — After D-011");
        assert_eq!(plus_ten("[D-002](a.md#d-002--title), é"), "[D-012](a.md#d-012--title), é");
        assert_eq!(
            plus_ten("sessions/2026-01-02-3-a.md, 2026-01-02 — Session 3"),
            "sessions/2026-01-02-13-a.md, 2026-01-02 — Session 13"
        );
        assert_eq!(
            plus_ten("D-002/003, 004, 120 a D-002-style cache."),
            "D-012/013, 014, 120 a D-012-style cache."
        );
        let lookalikes = "D-002-a.md adr/D-002-a ID-002 D-002x D-02 2026-01-02 2026-01-02-03 12026-01-02-3 2026-01-02-3d ééé-";
        assert_eq!(plus_ten(lookalikes), lookalikes);
    }
}
