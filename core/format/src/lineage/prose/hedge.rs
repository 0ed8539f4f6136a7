//! Tells whether a condition, a question, hearsay or a denial surrounds a statement.

use std::ops::Range;

use super::cue::{Cue, Form};
use super::tokens::{Token, word_at};
use super::voice::Voice;
use super::words::{
    BE, CONDITION, DETERMINER, HEARSAY, MUST, NEGATOR, SELF, TIMING, VERDICT, Words,
};
use crate::text;

impl Voice<'_, '_> {
    pub fn is_hedged(&self, statement: Range<usize>) -> bool {
        let (lead, tail) = (&self.clause[..statement.start], &self.clause[statement.end..]);
        let hedges = |(at, token): (usize, &Token)| {
            let is_past = token.text == "after" && word_at(lead, at + 1).ends_with("ing");
            token.is(CONDITION)
                || token.is(HEARSAY)
                || token.is_modal()
                || (token.is(TIMING) && !is_past)
        };
        self.block.is_aside
            || self.clause.iter().any(|token| matches!(token.text, "?" | "？"))
            || lead.iter().enumerate().any(hedges)
            || is_hedged_by(tail)
            || takes_back(self.after)
    }

    /// Whether an earlier negation or promise may reach as far as this verb: `will add X and supersede`.
    pub fn is_overshadowed(&self, cue: &Cue, start: usize) -> bool {
        let lead = &self.clause[..start];
        let starts_afresh = lead.last().is_some_and(|last| last.is(SELF) || last.text == "(");
        let is_finite = matches!(cue.form, Form::Third | Form::Passive);
        let is_of_other_cue =
            |at: usize| self.cues.iter().any(|cue| cue.span.contains(&at) || cue.span.end == at);
        let reaches = |(at, token): (usize, &Token)| match token.is(NEGATOR) {
            true => !(is_finite && is_of_other_cue(at)),
            false => {
                !is_finite
                    && (token.is(MUST) || (token.is(INTENT) && word_at(lead, at + 1) == "to"))
            }
        };
        !starts_afresh && lead.iter().enumerate().any(reaches)
    }
}

const INTENT: Words =
    Words("going need needs have has intend intends aim aims expect expects try plan plans like");

/// The words after the statement's last number.
fn is_hedged_by(tail: &[Token]) -> bool {
    let until =
        |ends: Words| &tail[..tail.iter().position(|token| token.is(ends)).unwrap_or(tail.len())];
    // A reason has conditions of its own. So has the new rule, of time; `if` there may govern either.
    let own = until(Words("because since which whose that"));
    let plain = until(Words("because since which whose that to by with so as : — ("));
    let is_idiom = |at: usize| match [0, 1, 2].map(|ahead| word_at(own, at + ahead)) {
        ["as" | "so", "long" | "soon", "as"]
        | ["not", "at", "all"]
        | ["in", "case", _]
        | ["subject", "to", _] => true,
        ["as", "of", date] => {
            text::split_date(date).is_none() && !matches!(date, "today" | "now" | "this")
        }
        [",", "per" | "or", _]
        | ["next", "year" | "month" | "week" | "quarter" | "release" | "sprint", _] => true,
        [":" | "—" | "(", ..] => takes_back(&own[at + 1..]),
        [")" | ",", word, _] => TIMING.has(word),
        _ => false,
    };
    own.iter().any(|token| token.is(CONDITION))
        || (0..own.len()).any(is_idiom)
        || plain.iter().any(|token| token.is(TIMING) || token.is_modal())
        || until(Words("because since which whose that to as : — ("))
            .iter()
            .any(|token| token.is(HEARSAY))
}

/// `Rejected: too slow`, `we rejected this`, `none`, `not yet`.
fn takes_back(words: &[Token]) -> bool {
    let is_lead = |token: &&Token| {
        token.is_pause()
            || token.is(SELF)
            || token.is(BE)
            || token.is(DETERMINER)
            || Words("it but however idea option edit update").has(token.text)
    };
    let words = &words[words.iter().take_while(is_lead).count()..];
    match [0, 1].map(|at| word_at(words, at)) {
        ["no" | "none" | "nothing", next] => !next.starts_with(char::is_alphabetic),
        ["not", next] => Words("now yet really true chosen adopted needed required done").has(next),
        ["n", "/"] | ["too", _] | ["to", "be"] | ["why", "we" | "not"] | ["or", _] => true,
        [word, _] => VERDICT.has(word),
    }
}
