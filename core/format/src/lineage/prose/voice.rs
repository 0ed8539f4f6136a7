//! Tells who makes a statement.
//!
//! The entry speaks only through subjects that are listed here. Any other is a stranger.

use super::blocks::Block;
use super::cue::{Cue, Form};
use super::tokens::{Token, word_at};
use super::words::{ADVERB, DETERMINER, FILLER, HEARSAY, OWN_OPENER, RECORD, SELF, Words};
use crate::decision::TITLE;

const CONJUNCTION: Words = Words("and but while so then yet or nor");

#[derive(Clone, Copy, PartialEq)]
pub enum Actor {
    Entry,
    /// Another decision, named at this index.
    Decision(usize),
    Stranger,
}

pub struct Voice<'v, 'a> {
    pub own_id: u64,
    pub block: &'v Block<'v>,
    pub clause: &'v [Token<'a>],
    pub before: &'v [Token<'a>],
    pub after: &'v [Token<'a>],
    pub cues: &'v [Cue],
}

impl Voice<'_, '_> {
    pub fn is_other_id(&self, token: &Token) -> bool {
        token.refs.iter().any(|found| found.id != self.own_id)
    }

    /// Whether the words are just `this`, `this decision`, `we`, or the entry's own number.
    pub fn is_self(&self, words: &[Token]) -> bool {
        match words {
            [only] => only.is(SELF) || (only.is_id() && !self.is_other_id(only)),
            [this, .., noun] => this.text == "this" && words.len() <= 3 && noun.is(RECORD),
            [] => false,
        }
    }

    /// The subject of an active verb.
    pub fn subject(&self, cue: &Cue) -> Actor {
        let mut lead = &self.clause[..cue.span.start];
        if cue.form == Form::Noun {
            let is_copula = |token: &&Token| Words("a an the is full").has(token.text);
            lead = &lead[..lead.len() - lead.iter().rev().take_while(is_copula).count()];
        }
        let start = lead
            .iter()
            .rposition(|token| token.is_pause() || token.is(CONJUNCTION))
            .map_or(0, |at| at + 1);
        let start = start + lead[start..].iter().take_while(|token| token.is(ADVERB)).count();
        let other = |tokens: &[Token]| tokens.iter().position(|token| self.is_other_id(token));
        match &lead[start..] {
            [] => self.implied_subject(cue, &lead[..start]),
            words if self.is_self(words) && self.clears_the_way(&lead[..start]) => Actor::Entry,
            [it] if it.text == "it"
                && self.opens_as_entry(&lead[..start])
                && self.follows_own_words() =>
            {
                Actor::Entry
            }
            [which] if matches!(which.text, "which" | "that") => {
                other(lead).map_or(Actor::Stranger, Actor::Decision)
            }
            words => other(words).map_or(Actor::Stranger, |at| Actor::Decision(start + at)),
        }
    }

    /// Whether a statement with its own subject is the entry's after these words. `As a result,` leaves
    /// it so, and `The vendor:` or `On success,` does not.
    pub fn clears_the_way(&self, lead: &[Token]) -> bool {
        let words: Vec<&str> = lead
            .iter()
            .filter(|token| !token.is(ADVERB) || token.text == "otherwise")
            .map(|token| token.text)
            .collect();
        let is_relayed =
            words.iter().any(|word| matches!(*word, "that" | "sure" | "otherwise" | "or"));
        let is_clear = match words[..] {
            [] | [","] | [.., "and" | "so" | "but" | "while" | "("] => true,
            [.., ":" | "—"] => self.opens_as_entry(lead),
            ["as", "a", ..]
            | ["in", "short" | "practice" | "effect" | "particular" | "turn", ..] => true,
            ["with" | "from", "this" | "today" | "now", ..]
            | ["after" | "because" | "since" | "instead" | "however", .., ","] => {
                !lead.iter().any(|token| self.is_other_id(token))
            }
            [.., ","] => self.cues.first().is_some_and(|cue| cue.span.end < lead.len()),
            _ => false,
        };
        is_clear && !is_relayed
    }

    /// `Supersedes D-012`, or `Extends D-150 and supersedes D-012`.
    fn implied_subject(&self, cue: &Cue, lead: &[Token]) -> Actor {
        let last_word = lead.iter().rposition(|token| !token.is_pause());
        let is_elsewhere = lead.is_empty()
            && word_at(self.before, self.before.len().wrapping_sub(1)) == ";"
            && !self.opens_as_entry(self.before);
        // `…, which adds a queue and supersedes D-012`
        let relative = lead.iter().position(|token| matches!(token.text, "which" | "that" | "who"));
        let disagrees = cue.form == Form::Third
            && word_at(lead, 0) == "we"
            && word_at(lead, lead.len() - 1) != "(";
        let is_bare_order = cue.form == Form::Base && !cue.is_negated && word_at(lead, 0) != "we";
        match last_word {
            _ if lead.first().is_some_and(|first| self.is_other_id(first)) => Actor::Decision(0),
            Some(at) if self.is_other_id(&lead[at]) && !self.is_object(at) => Actor::Decision(at),
            _ if relative.is_some() => lead
                .iter()
                .position(|token| self.is_other_id(token))
                .map_or(Actor::Stranger, Actor::Decision),
            _ if is_elsewhere
                || disagrees
                || cue.form == Form::Past
                || (is_bare_order && !self.block.decides) =>
            {
                Actor::Stranger
            }
            _ if self.opens_as_entry(lead) || self.is_remark_on_decision(cue, lead) => Actor::Entry,
            _ => Actor::Stranger,
        }
    }

    /// `Sessions live in Postgres (supersedes D-012).`, as the title or the decision.
    fn is_remark_on_decision(&self, cue: &Cue, lead: &[Token]) -> bool {
        let is_title = self.block.field == TITLE;
        let is_last =
            self.clause[lead.len()..].iter().skip_while(|token| token.text != ")").count() <= 2;
        let is_set_off = match word_at(lead, lead.len().wrapping_sub(1)) {
            "(" => is_last,
            "," if cue.form == Form::Gerund => true,
            "," | "—" | ":" => is_title,
            _ => false,
        };
        let is_of_else = lead.first().is_some_and(|first| first.is(DETERMINER) && !is_title)
            || lead.iter().any(|token| self.is_other_id(token));
        is_set_off && !is_of_else && (is_title || self.block.field.eq_ignore_ascii_case("Decision"))
    }

    /// Whether the number at this index directly follows a verb that opens the clause, before a comma.
    fn is_object(&self, at: usize) -> bool {
        word_at(self.clause, at + 1) == ","
            && self.cues.iter().any(|cue| cue.span.end == at && cue.form == Form::Third)
    }

    fn opens_as_entry(&self, lead: &[Token]) -> bool {
        let words = &lead[lead
            .iter()
            .take_while(|token| token.is_pause() || token.is(ADVERB) || token.is(CONJUNCTION))
            .count()..];
        let Some(first) = words.first() else { return true };
        let opens_with_cue = super::cue::find(words)
            .first()
            .is_some_and(|cue| cue.span.start == 0 && cue.form != Form::Passive);
        // `Note: D-150 is newer and …` opens with what follows the label.
        if Words("note status impact decision consequence consequences").has(first.text) {
            return word_at(words, 1) == ":" && self.opens_as_entry(&words[2..]);
        }
        first.is(OWN_OPENER)
            || opens_with_cue
            || self.is_self(&words[..1])
            || (first.text == "it" && self.follows_own_words())
    }

    /// Whether `it` can only be the entry.
    fn follows_own_words(&self) -> bool {
        let names_else = |token: &Token| self.is_other_id(token) || token.is(HEARSAY);
        let first = self.before.first();
        !self.before.iter().any(names_else)
            && first.is_none_or(|first| first.is(SELF) || first.is(OWN_OPENER))
    }

    /// Who follows `by` after a passive verb, if anyone.
    pub fn agent(&self, cue: &Cue) -> Option<Actor> {
        let after = &self.clause[cue.span.end..];
        let gap = after
            .iter()
            .position(|token| Words("by here and but : — ;").has(token.text) || token.is_id())?;
        let by = cue.span.end + gap;
        let is_near = after[..gap].iter().all(|token| token.is(ADVERB));
        match word_at(self.clause, by) {
            "here" => return is_near.then_some(Actor::Entry),
            "by" => {}
            _ => return None,
        }
        let is_lead = |token: &&Token| token.text == ":" || token.is(FILLER);
        let start = by + 1 + self.clause[by + 1..].iter().take_while(is_lead).count();
        let words = &self.clause[start..];
        let is_whole = |length: usize| {
            words.get(length).is_none_or(|next| {
                !next.text.starts_with(char::is_alphabetic)
                    || Words("on and as in from which for because").has(next.text)
            })
        };
        Some(match words.first() {
            Some(first) if self.is_other_id(first) => Actor::Decision(start),
            _ if (1..=words.len().min(3))
                .any(|length| self.is_self(&words[..length]) && is_whole(length)) =>
            {
                Actor::Entry
            }
            // In `amended to allow login by guests`, `by` names no agent.
            _ if !is_near => return None,
            _ => Actor::Stranger,
        })
    }
}
