//! Finds the record numbers in running text: `ADR-0012`, `ADRs 12 and 13`, `Superseded by 0008`.

use std::ops::Range;

use crate::{js, text};

/// After these, a bare number is a record's.
const VERBS: [&str; 5] = ["supersed", "superced", "amend", "replac", "obsolet"];

/// Before these, a number is a count.
const COUNTED: [&str; 8] = ["others", "other", "more", "times", "days", "weeks", "months", "years"];

pub struct Mention {
    /// With the keyword, if there is one.
    pub span: Range<usize>,
    pub number: u64,
}

/// The numbers that a text cites as records.
pub fn numbers_in(source: &str) -> Vec<u64> {
    find(source).iter().map(|mention| mention.number).collect()
}

/// What follows a leading `ADR-`, `ADRs ` or `ADR #`.
pub fn after_keyword(source: &str) -> Option<&str> {
    let rest = text::strip_prefix_any_case(source, "ADR")?;
    let number = rest
        .trim_start_matches('s')
        .trim_start_matches([' ', '\u{a0}', '\n', '-', '‑', '–', '_', '#', '[']);
    (rest.len() - number.len() < 12).then_some(number)
}

pub fn find(source: &str) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    let (mut at, mut is_plural) = (0, false);
    while let Some(found) = source[at..].find(|c: char| c.is_ascii_alphanumeric()) {
        let (before, word) = source.split_at(at + found);
        at = before.len() + word.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(word.len());
        let labelled = after_keyword(word);
        let Some(number) = Number::at(labelled.unwrap_or(word)) else { continue };
        let written = &word[..word.len() - number.rest.len()];
        if number.is_count() && written.contains(' ') {
            continue;
        }
        let is_listed = labelled.is_none()
            && mentions
                .last()
                .is_some_and(|last| number.extends_list(&before[last.span.end..], is_plural));
        if !is_listed {
            let follows_verb = || {
                lineage_verb(before).is_some_and(|opens_line| {
                    number.is_padded || (opens_line && number.ends_phrase())
                })
            };
            if labelled.is_none() && !follows_verb() {
                continue;
            }
            is_plural = labelled.is_some() && word[3..].starts_with('s');
        }
        // With the marks of `#12` and `ADR [12]`.
        let start = before.len() - usize::from(before.ends_with('#'));
        at = before.len()
            + written.len()
            + usize::from(written.contains('[') && number.rest.starts_with(']'));
        mentions.push(Mention { span: start..at, number: number.value });
    }
    mentions
}

/// A whole number, and the text after it.
struct Number<'a> {
    value: u64,
    is_padded: bool,
    rest: &'a str,
}

impl<'a> Number<'a> {
    /// Not the start of a word, a decimal or a date.
    fn at(source: &'a str) -> Option<Self> {
        let (digits, rest) = text::split_digits(source)?;
        let is_decimal = rest.strip_prefix('.').and_then(text::split_digits).is_some();
        let is_whole =
            !rest.starts_with(js::is_word) && !is_decimal && text::split_date(source).is_none();
        let is_padded = digits.len() > 2 && digits.starts_with('0');
        is_whole.then_some(Self { value: digits.parse().ok()?, is_padded, rest })
    }

    fn next_word(&self) -> &str {
        self.rest
            .trim_start_matches(' ')
            .split(|c: char| !c.is_alphabetic())
            .next()
            .unwrap_or_default()
    }

    fn ends_phrase(&self) -> bool {
        matches!(self.next_word(), "" | "and" | "or")
    }

    /// `ADR 12 and 3 others` names one record.
    fn is_count(&self) -> bool {
        !self.is_padded && COUNTED.contains(&self.next_word())
    }

    /// `gap` is the text since the last record's number, in a list that `ADRs` may have opened.
    fn extends_list(&self, gap: &str, is_plural: bool) -> bool {
        let is_likely = self.is_padded
            || (is_plural && gap != ", ")
            || (gap == " and " && !self.is_count())
            || (self.ends_phrase() && (is_plural || !matches!(gap, "-" | "–")));
        gap.len() < 16 && (is_joiner(gap) || (is_plural && gap == " to ")) && is_likely
    }
}

fn is_joiner(gap: &str) -> bool {
    let mut words = gap
        .split(|c: char| js::is_space(c) || ",/&\"'#".contains(c))
        .filter(|word| !word.is_empty());
    let is_dash = matches!(gap, "–" | "-") || gap.contains('\n') && js::trim(gap).starts_with('-');
    is_dash
        || (js::non_blank(gap).is_some()
            && words.all(|word| matches!(word, "and" | "or" | "through")))
}

/// Whether the text ends in `supersedes`, `amended in part by` or the like, and if so whether that
/// opens its line, as a header or a status does.
fn lineage_verb(before: &str) -> Option<bool> {
    let near =
        before[before.ceil_char_boundary(before.len().saturating_sub(80))..].to_ascii_lowercase();
    let near = near.trim_end_matches(|c: char| js::is_space(c) || "*_:[\"'#-|".contains(c));
    let line = near.rsplit('\n').next().filter(|line| line.ends_with(char::is_alphabetic))?;
    let is_particle = |word: &&str| {
        matches!(*word, "" | "by" | "in" | "part" | "partially" | "partly" | "status")
    };
    let mut words = line.rsplit(|c: char| !c.is_alphabetic()).filter(|word| !is_particle(word));
    let verb = words.next()?;
    VERBS.iter().any(|root| verb.starts_with(root)).then(|| words.next().is_none())
}
