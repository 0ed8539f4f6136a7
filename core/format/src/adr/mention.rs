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
    let mut is_plural = false;
    let mut at = 0;
    while let Some(found) = source[at..].find(|c: char| c.is_ascii_alphanumeric()) {
        let start = at + found;
        let word = &source[start..];
        at = start + word.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(word.len());
        let labelled = after_keyword(word);
        let Some((digits, rest)) = text::split_digits(labelled.unwrap_or(word)) else { continue };
        let goes_on = |mark: char| {
            rest.strip_prefix(mark)
                .is_some_and(|next| next.starts_with(|c: char| c.is_ascii_digit()))
        };
        let is_date = text::split_date(labelled.unwrap_or(word)).is_some();
        let Some(number) = digits
            .parse()
            .ok()
            .filter(|_| !rest.starts_with(js::is_word) && !goes_on('.') && !is_date)
        else {
            continue;
        };
        let is_padded = digits.len() > 2 && digits.starts_with('0');
        // `ADR 12 and 3 others` lists one record.
        let ends_phrase = !rest.trim_start_matches(' ').starts_with(char::is_alphabetic)
            || [" and ", " or "].iter().any(|joiner| rest.starts_with(joiner));
        let next_word =
            rest.strip_prefix(' ').and_then(|rest| rest.split(|c: char| !c.is_alphabetic()).next());
        let is_count = !is_padded && next_word.is_some_and(|word| COUNTED.contains(&word));
        let is_listed = mentions.last().is_some_and(|last| {
            let gap = &source[last.span.end..start];
            let closes_list = (is_plural && gap != ", ") || (gap == " and " && !is_count);
            let is_likely = is_padded
                || closes_list
                || (ends_phrase && (is_plural || !matches!(gap, "-" | "–")));
            gap.len() < 16 && (is_joiner(gap) || (is_plural && gap == " to ")) && is_likely
        });
        if is_count && word[..word.len() - rest.len()].contains(' ') {
            continue;
        } else if labelled.is_some() {
            is_plural = word[3..].starts_with('s');
        } else if !is_listed {
            let verb = lineage_verb(&source[..start]);
            if !verb.is_some_and(|opens_line| is_padded || (opens_line && ends_phrase)) {
                continue;
            }
            is_plural = false;
        }
        at = source.len() - rest.len();
        // `ADR [12]`
        let closes = source[start..at].contains('[') && rest.starts_with(']');
        at += usize::from(closes);
        mentions.push(Mention {
            span: start - usize::from(source[..start].ends_with('#'))..at,
            number,
        });
    }
    mentions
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
