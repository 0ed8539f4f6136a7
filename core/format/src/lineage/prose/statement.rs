//! Weighs each reading of a clause, and says what it certifies.

use super::super::relation::{LONGEST_EXCERPT, LONGEST_SCOPE};
use super::super::{Basis, Extent, Link, RelationKind};
use super::Statement;
use super::cue::{Cue, Form, Sense};
use super::phrase::{Fit, Target, is_adjunct};
use super::reading::{Reading, active, passive};
use super::tokens::{Token, word_at};
use super::voice::{Actor, Voice};
use super::words::{CONDITION, HEARSAY, Words};
use crate::text;

pub fn read(voice: &Voice, written: &str) -> Vec<Statement> {
    let mut statements = Vec::new();
    let mut floor = 0;
    // `Supersedes and replaces D-012`: such verbs share a subject and an object.
    let share = |a: &Cue, b: &Cue| {
        b.span.start == a.span.end + 1
            && Words("and or nor / ,").has(word_at(voice.clause, a.span.end))
            && (a.form == Form::Passive) == (b.form == Form::Passive)
    };
    let mut groups = voice.cues.chunk_by(share).peekable();
    while let Some(group) = groups.next() {
        let (first, next) = (&group[0], groups.peek().map(|group| &group[0]));
        let all = Cue { span: first.span.start..group[group.len() - 1].span.end, ..first.clone() };
        let reading = if first.form == Form::Passive {
            passive(voice, all, floor)
        } else {
            active(voice, all, next)
        };
        floor = reading.span.end.max(reading.cue.span.end);
        let is_plain = |cue: &Cue| matches!(cue.sense, Sense::Supersede | Sense::Amend);
        let mut verbs: Vec<&Cue> = Vec::new();
        for verb in group.iter().filter(|cue| is_plain(cue) || !group.iter().any(is_plain)) {
            verbs.extend(verbs.iter().all(|known| known.sense != verb.sense).then_some(verb));
        }
        let is_choice =
            voice.clause[reading.cue.span.clone()].iter().any(|token| token.text == "or");
        for verb in verbs {
            let cue = Cue {
                is_negated: first.is_negated || verb.is_negated,
                is_modal: first.is_modal || verb.is_modal || (is_choice && !first.is_negated),
                is_promised: first.is_promised || verb.is_promised,
                ..verb.clone()
            };
            statements.extend(
                reading
                    .targets
                    .iter()
                    .flat_map(|target| reading.state(voice, written, &cue, target)),
            );
        }
    }
    statements
}

impl Reading {
    fn state(&self, voice: &Voice, written: &str, cue: &Cue, target: &Target) -> Vec<Statement> {
        let clause = voice.clause;
        let Some((kind, prefix)) = self.verdict(voice, cue, target) else { return Vec::new() };
        let quote = |tokens: &[Token], limit| {
            let span = tokens.first()?.span.start..tokens.last()?.span.end;
            Some(text::cut(
                &text::collapsed(
                    &written[span.clone()]
                        .replace(if written[span].contains('`') { "**" } else { "*" }, ""),
                ),
                limit,
            ))
        };
        let part = if target.part.is_empty() {
            remark(clause, target)
        } else {
            &clause[target.part.clone()]
        };
        let is_state = matches!(word_at(part, 0), "alone" | "in") && cue.sense == Sense::Leave;
        let scope = quote(part, LONGEST_SCOPE).filter(|_| !is_state && !is_time(part));
        let stated = [cue.extent, target.extent];
        let extent = [Extent::Partial, Extent::Full]
            .into_iter()
            .find(|extent| stated.contains(&Some(*extent)));
        let extent =
            extent.unwrap_or(if scope.is_some() { Extent::Scoped } else { Extent::Unqualified });
        let keeps_extent = kind.is_declared();
        let excerpt = quote(clause, LONGEST_EXCERPT);
        let statement = |found| Statement {
            link: Link {
                field: Some(voice.block.field.to_owned()),
                basis: Basis::Prose,
                extent: keeps_extent.then_some(extent),
                scope: scope.clone().filter(|_| keeps_extent && extent != Extent::Full),
                cue: Some(format!("{prefix}{}", cue.words)),
                excerpt: excerpt.clone(),
                ..Link::new(kind, found, voice.block.span.start)
            },
            is_undergone: self.is_undergone,
        };
        // `D-010 through D-014, except D-012`
        let exceptions = clause[target.id..]
            .iter()
            .skip_while(|token| !Words("except excluding not but").has(token.text));
        let refs = clause[target.id].refs;
        let is_excepted = |id| {
            refs.len() > 1
                && exceptions.clone().flat_map(|token| token.refs).any(|named| named.id == id)
        };
        refs.iter().filter(|found| !is_excepted(found.id)).map(statement).collect()
    }

    /// The kind, and the prefix of the cue. `None` leaves the number a plain mention.
    fn verdict(
        &self,
        voice: &Voice,
        cue: &Cue,
        target: &Target,
    ) -> Option<(RelationKind, &'static str)> {
        let clause = voice.clause;
        let keeps = matches!(cue.sense, Sense::Preserve | Sense::Leave);
        let is_negated = cue.is_negated || target.fit == Fit::Denied;
        let after = [0, 1].map(|ahead| word_at(clause, target.part.start + ahead));
        let is_idiom = target.fit == Fit::Trailed
            && cue.sense == Sense::Preserve
            && !matches!(after, ["for", _] | ["in", "force" | "place" | "effect"]);
        if matches!(self.actor, Actor::Decision(_))
            || (keeps && (is_idiom || target.fit == Fit::Loose))
        {
            return None;
        }
        let is_hedged = cue.is_modal
            || voice.is_hedged(self.span.clone())
            || (cue.form == Form::Passive
                && clause[target.span.clone()]
                    .iter()
                    .any(|token| token.is(CONDITION) || token.is(HEARSAY)));
        let part = &clause[target.part.clone()];
        let is_plain = !self.is_unsure
            && (target.fit == Fit::Plain
                || (target.fit == Fit::Trailed && (is_adjunct(part) || is_time(part))));
        let unknown = RelationKind::Unknown;
        Some(match (keeps, is_negated, cue.sense) {
            _ if is_hedged => (unknown, "modal:"),
            (true, true, _) => (unknown, "negated:"),
            // `does not fully supersede` leaves the rest open.
            (false, true, _)
                if cue.extent.or(target.extent).is_some()
                    || clause[cue.span.clone()]
                        .iter()
                        .any(|token| matches!(token.text, "only" | "just")) =>
            {
                (unknown, "negated:")
            }
            (false, true, _) => (RelationKind::Preserves, "negated:"),
            (true, false, _) if voice.is_overshadowed(cue, self.span.start) => {
                (unknown, "negated:")
            }
            (true, false, _) => (RelationKind::Preserves, ""),
            _ if cue.is_promised || voice.is_overshadowed(cue, self.span.start) => {
                (unknown, "modal:")
            }
            (.., Sense::Supersede) if is_plain && self.actor == Actor::Entry => {
                (RelationKind::Supersedes, "")
            }
            (.., Sense::Amend) if is_plain && self.actor == Actor::Entry => {
                (RelationKind::Amends, "")
            }
            _ => (unknown, ""),
        })
    }
}

/// `the quota` in `D-012 (in part — the quota)`.
fn remark<'c, 'a>(clause: &'c [Token<'a>], target: &Target) -> &'c [Token<'a>] {
    let at = target.id + 1 + usize::from(word_at(clause, target.id + 1) == "(");
    let rest = match super::cue::extent_at(clause, at) {
        Some((Extent::Partial, length)) if matches!(word_at(clause, at + length), "—" | ":") => {
            &clause[at + length + 1..]
        }
        _ => return &[],
    };
    let rest = &rest[usize::from(word_at(rest, 0) == "the")..];
    &rest[..rest
        .iter()
        .position(|token| matches!(token.text, "(" | ")" | ";" | "."))
        .unwrap_or(rest.len())]
}

/// `on 2026-01-02` and `going forward` say when, not which part.
fn is_time(words: &[Token]) -> bool {
    let is_of_time = |token: &Token| {
        Words("on from now today effective immediately going forward henceforth here")
            .has(token.text)
            || text::split_date(token.text).is_some()
    };
    words.iter().all(is_of_time)
}
