//! Reads which decisions a run of words names, and which part of each.

use std::ops::Range;

use super::super::Extent;
use super::cue::extent_at;
use super::tokens::{Token, word_at};
use super::words::{ADVERB, DETERMINER, FILLER, INTACT, NEGATOR, OWN_OPENER, Words};

const LONGEST_PART: usize = 12;
const STRAYS: Words = Words(
    "for about to against with on this it us them separate apart distinct away different free \
    independent out clear , : — favour favor spite light place instead spirit",
);
/// What a decision points to, and does not hold.
const OUTSIDE: Words = Words(
    "predecessor predecessors successor successors replacement copy mentioned cited linked referenced",
);
const JOINER: Words = Words(", and & / + or nor");

#[derive(Clone)]
pub struct Target {
    /// The index of its number.
    pub id: usize,
    /// The tokens that name the part meant.
    pub part: Range<usize>,
    pub extent: Option<Extent>,
    pub fit: Fit,
    /// The tokens from its first word to its last.
    pub span: Range<usize>,
}

/// How surely the words name the decision or a part of it, and not something near it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Fit {
    Plain,
    /// Words follow a bare number: `D-012 for guests`, but also `D-012 in mind`.
    Trailed,
    /// `nothing in D-012`.
    Denied,
    Loose,
}

/// The decisions listed from `within.start` on.
pub fn targets(clause: &[Token], within: Range<usize>) -> Vec<Target> {
    let clause = &clause[..within.end];
    let mut targets: Vec<Target> = Vec::new();
    let mut at = within.start;
    while let Some(mut target) = target_at(clause, at) {
        if let Some(before) = targets.last() {
            // `…, and D-013 explains why` starts a new statement.
            let has_own_verb =
                target.fit == Fit::Trailed && !is_adjunct(&clause[target.part.clone()]);
            if target.fit == Fit::Loose || has_own_verb {
                break;
            }
            // `the quota in D-012 and D-013`
            if target.span.start == target.id
                && target.part.is_empty()
                && before.part.end <= before.id
            {
                (target.part, target.extent) =
                    (before.part.clone(), target.extent.or(before.extent));
            }
            if before.fit == Fit::Denied {
                target.fit = Fit::Denied;
            }
        }
        let end = target.span.end;
        at = end + clause[end..].iter().take_while(|token| token.is(JOINER)).count();
        targets.push(target);
        if at == end {
            break;
        }
    }
    // `D-012 and D-013 in part`
    let shared = targets
        .last()
        .and_then(|last| last.extent)
        .filter(|_| word_at(clause, at.wrapping_sub(1)) != ")");
    let is_choice = |pair: &[Target]| {
        clause[pair[0].span.end..pair[1].span.start].iter().any(|token| token.text == "or")
    };
    let is_either = targets.windows(2).any(is_choice);
    for target in &mut targets {
        target.extent = target.extent.or(shared.filter(|_| target.span.len() == 1));
        if is_either && target.fit < Fit::Denied {
            target.fit = Fit::Loose;
        }
    }
    targets
}

/// Whether the words after a number limit what is meant: `for guests`, `to allow guests`, `section 2`.
pub fn is_adjunct(words: &[Token]) -> bool {
    match [0, 1].map(|at| word_at(words, at)) {
        ["in" | "on" | "at", next] => Words("the its their all").has(next) || next.ends_with('s'),
        [first, _] => Words("for regarding concerning about to within § section clause decision point item rule step").has(first),
    }
}

fn target_at(clause: &[Token], start: usize) -> Option<Target> {
    let mut id = start;
    while !clause.get(id)?.is_id() {
        // `the quota (D-012)` may or may not mean a part of it, and `(see D-012)` does not.
        let is_alone =
            clause.get(id + 1).is_some_and(Token::is_id) && word_at(clause, id + 2) == ")";
        id = if is_alone { id + 1 } else { after_brackets(clause, id).max(id + 1) };
        if id > start + 2 * LONGEST_PART {
            return None;
        }
    }
    let mut target =
        Target { id, part: id..id, extent: None, fit: Fit::Plain, span: start..id + 1 };
    target.read_words_before(clause)?;
    target.read_words_after(clause);
    Some(target)
}

fn after_brackets(clause: &[Token], at: usize) -> usize {
    if word_at(clause, at) != "(" {
        return at;
    }
    clause[at..]
        .iter()
        .position(|token| token.text == ")")
        .map_or(clause.len(), |close| at + close + 1)
}

/// After `and`, such a word starts a second statement.
fn is_verb(word: &str) -> bool {
    OWN_OPENER.has(word)
        || matches!(word, "we" | "this" | "it")
        || (word.ends_with('s') && !DETERMINER.has(word))
}

impl Target {
    fn read_words_before(&mut self, clause: &[Token]) -> Option<()> {
        let words = &clause[self.span.start..self.id];
        if words.windows(2).any(|pair| pair[0].is(JOINER) && is_verb(pair[1].text)) {
            return None;
        }
        let lead = words.iter().take_while(|token| token.is(FILLER) || token.is(ADVERB)).count();
        let trail = words[lead..]
            .iter()
            .rev()
            .take_while(|token| token.is(FILLER) && token.text != "of")
            .count();
        let named = &words[lead..words.len() - trail];
        let start = self.span.start + lead;
        match named {
            [first, ..] if first.is(NEGATOR) => self.fit = Fit::Denied,
            [] if words.iter().any(|token| token.text == "all") => self.extent = Some(Extent::Full),
            [] => {}
            [part, of]
                if of.text == "of" && Words("part parts portions some most").has(part.text) =>
            {
                self.extent = Some(Extent::Partial);
            }
            [part @ .., link]
                if Words("in of from").has(link.text)
                    && names_a_part(part, lead > 0, link.text) =>
            {
                self.part = start..start + part.len();
            }
            _ => self.fit = Fit::Loose,
        }
        Some(())
    }

    fn read_words_after(&mut self, clause: &[Token]) {
        let is_possessive = word_at(clause, self.id + 1) == "'s";
        let closes =
            word_at(clause, self.id.wrapping_sub(1)) == "(" && word_at(clause, self.id + 1) == ")";
        let mut at = self.id + 1 + usize::from(is_possessive || closes);
        let mut part = at..at;
        while let Some(token) = clause.get(at) {
            let next = clause.get(at + 1);
            let joins_part = is_possessive
                && token.text == "and"
                && next.is_some_and(|next| {
                    !next.is_id() && !next.is(DETERMINER) && !is_verb(next.text)
                });
            if token.text == "(" {
                let end = after_brackets(clause, at);
                let is_limited = clause[at..end].iter().any(|token| token.text == "only");
                let stated = extent_at(clause, at + 1).map(|(extent, _)| extent);
                self.extent = self.extent.or(stated).or(is_limited.then_some(Extent::Partial));
                at = end;
            } else if let Some((extent, length)) = extent_at(clause, at) {
                (self.extent, at) = (Some(extent), at + length);
            } else if token.is_id() || token.is_pause() || (token.is(JOINER) && !joins_part) {
                break;
            } else {
                let is_empty_word = token.is(ADVERB)
                    || token.is(INTACT)
                    || token.text == "own"
                    || (token.is_opaque() && !is_possessive);
                at += 1;
                if !is_empty_word {
                    part = if part.is_empty() { at - 1..at } else { part.start..at };
                }
            }
        }
        self.span.end = at;
        if self.part.is_empty() && !part.is_empty() {
            if !is_possessive && self.fit == Fit::Plain {
                self.fit = Fit::Trailed;
            }
            if clause[part.clone()].iter().any(|token| token.is(OUTSIDE)) {
                self.fit = Fit::Loose;
            }
            self.part = part;
        }
    }
}

/// `the cache lifetime` does. `this separate` and `the workaround for a bug` may lie outside it.
fn names_a_part(words: &[Token], has_article: bool, link: &str) -> bool {
    (1..=LONGEST_PART).contains(&words.len())
        && (has_article || link != "from")
        && !words.iter().any(|token| token.is(STRAYS) || token.is(OUTSIDE) || token.is_id())
}
