//! Tells who makes a statement, and whether they mean it.
//!
//! The entry speaks only through subjects that are listed here. Any other is a stranger.

use super::blocks::Block;
use super::cue::{Cue, Form};
use super::tokens::{Token, word_at};
use super::words::{
    ADVERB, CONDITION, DETERMINER, HEARSAY, MAYBE, MUST, NEGATOR, OWN_OPENER, RECORD, SELF, Words,
};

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
            words if self.is_self(words) && !self.is_attributed(&lead[..start]) => Actor::Entry,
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

    /// `The vendor: …`, or `Per the vendor, …`.
    fn is_attributed(&self, lead: &[Token]) -> bool {
        let has_speaker = lead.iter().any(|token| token.text == ":") && !self.opens_as_entry(lead);
        has_speaker || Words("per for to from in").has(word_at(lead, 0))
    }

    /// `Supersedes D-012`, or `Extends D-150 and supersedes D-012`.
    fn implied_subject(&self, cue: &Cue, lead: &[Token]) -> Actor {
        let last_word = lead.iter().rposition(|token| !token.is_pause());
        let is_elsewhere = lead.is_empty()
            && word_at(self.before, self.before.len().wrapping_sub(1)) == ";"
            && !self.opens_as_entry(self.before);
        let section = self.block.section.to_ascii_lowercase();
        let gives_orders =
            ["decision", "title", "impact"].iter().any(|name| section.contains(name));
        let is_bare_order = cue.form == Form::Base && !cue.is_negated && word_at(lead, 0) != "we";
        match last_word {
            _ if lead.first().is_some_and(|first| self.is_other_id(first)) => Actor::Decision(0),
            Some(at) if self.is_other_id(&lead[at]) && !self.is_object(at) => Actor::Decision(at),
            _ if is_elsewhere || cue.form == Form::Past || (is_bare_order && !gives_orders) => {
                Actor::Stranger
            }
            _ if self.opens_as_entry(lead) => Actor::Entry,
            _ => Actor::Stranger,
        }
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
        self.block.field == crate::decision::TITLE
            || first.is(OWN_OPENER)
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
        let by = cue.span.end
            + self.clause[cue.span.end..].iter().take_while(|token| token.is(ADVERB)).count();
        match word_at(self.clause, by) {
            "here" => return Some(Actor::Entry),
            "by" => {}
            _ => return None,
        }
        let is_lead = |token: &&Token| token.text == ":" || token.is(super::words::FILLER);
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
            _ => Actor::Stranger,
        })
    }

    /// Whether a condition, a question or hearsay surrounds the statement in these tokens.
    pub fn is_hedged(&self, statement: std::ops::Range<usize>) -> bool {
        let hedges = |token: &Token| {
            token.is(CONDITION) || token.is(HEARSAY) || token.is(MAYBE) && token.text != "to"
        };
        let (lead, tail) = (&self.clause[..statement.start], &self.clause[statement.end..]);
        // A reason or a description that follows has its own conditions.
        let is_digression =
            |token: &Token| Words("because since which whose by with so").has(token.text);
        let tail = &tail[..tail.iter().position(is_digression).unwrap_or(tail.len())];
        let aside = tail
            .iter()
            .position(|token| matches!(token.text, "(" | "—" | ":"))
            .unwrap_or(tail.len());
        let is_taken_back = |words: &[Token]| {
            let words: Vec<&str> = words
                .iter()
                .filter(|token| !token.is_pause() && !token.is(DETERMINER))
                .map(|token| token.text)
                .take(6)
                .collect();
            let verdict = Words(
                "rejected declined discarded dismissed abandoned withdrawn vetoed deferred false untrue wrong",
            );
            words.iter().any(|word| verdict.has(word))
                || matches!(
                    words[..],
                    [
                        "no" | "not",
                        "." | ";" | "chosen" | "adopted" | "true" | "really" | "yet",
                        ..
                    ]
                )
        };
        self.block.is_aside
            || matches!(word_at(self.clause, self.clause.len() - 1), "?" | "？")
            || lead.iter().chain(&tail[..aside]).any(hedges)
            || tail[aside..].iter().take(3).any(hedges)
            || tail.windows(3).any(|words| words[0].text == "as" && words[2].text == "as")
            || is_taken_back(&tail[aside..])
            || is_taken_back(self.after)
    }

    /// Whether an earlier negation or promise may reach as far as this verb: `will add X and supersede`.
    pub fn is_overshadowed(&self, cue: &Cue, start: usize) -> bool {
        let lead = &self.clause[..start];
        let is_finite = matches!(cue.form, Form::Third | Form::Passive);
        let is_own_negation =
            |at: usize| self.cues.iter().any(|cue| cue.span.contains(&at) || cue.span.end == at);
        lead.iter().enumerate().any(|(at, token)| match token.is(NEGATOR) {
            true => !(is_finite && is_own_negation(at)),
            false => !is_finite && (token.is(MUST) || token.text == "to" && cue.form == Form::Base),
        })
    }
}
