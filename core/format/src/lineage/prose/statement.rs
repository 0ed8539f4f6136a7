//! Puts a clause's verbs, targets and voice together.

use std::ops::Range;

use super::super::relation::{LONGEST_EXCERPT, LONGEST_SCOPE};
use super::super::{Basis, Extent, Link, RelationKind};
use super::Statement;
use super::cue::{Cue, Form, Sense};
use super::phrase::{self, Fit, Target};
use super::tokens::{Token, word_at};
use super::voice::{Actor, Voice};
use super::words::{
    AUXILIARY, BE, CONDITION, DETERMINER, INTACT, MAYBE, MUST, OBJECT_END, SELF, Words,
};
use crate::text;

/// One verb, with whom it is by and about.
struct Reading {
    cue: Cue,
    actor: Actor,
    targets: Vec<Target>,
    /// The tokens of the verb and its targets, less the words after the last number.
    span: Range<usize>,
    /// The grammar leaves open whether this is asserted.
    is_unsure: bool,
    is_undergone: bool,
}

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
        let is_plain = |cue: &&Cue| matches!(cue.sense, Sense::Supersede | Sense::Amend);
        let verbs =
            group.iter().filter(|cue| is_plain(cue) || !group.iter().any(|cue| is_plain(&cue)));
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

fn is_finite_verb(token: &Token) -> bool {
    token.is(BE) || token.is(AUXILIARY) || token.is(MUST) || (token.is(MAYBE) && token.text != "to")
}

/// Where the words that belong to a verb end, outside brackets.
fn object_end(clause: &[Token], start: usize, limit: usize) -> usize {
    let mut depth = 0_u32;
    let ends = |token: &Token| {
        let is_outside = depth == 0;
        depth = match token.text {
            "(" => depth + 1,
            ")" => depth.saturating_sub(1),
            _ => depth,
        };
        is_outside
            && (token.is(OBJECT_END)
                || is_finite_verb(token)
                || Words(": — ) . ; ! ? | 。").has(token.text))
    };
    clause[start..limit.max(start)].iter().position(ends).map_or(limit.max(start), |at| start + at)
}

fn active(voice: &Voice, cue: Cue, next: Option<&Cue>) -> Reading {
    let clause = voice.clause;
    let end = object_end(clause, cue.span.end, next.map_or(clause.len(), |next| next.span.start));
    let mut targets = phrase::targets(clause, cue.span.end..end);
    // In `… and D-013 stays valid`, the last number is the subject of what follows.
    let meets_verb = clause.get(end).is_some_and(is_finite_verb)
        || next.is_some_and(|next| next.span.start == end && next.form == Form::Passive);
    let is_in_brackets =
        clause[..end].iter().rfind(|token| matches!(token.text, "(" | ")")).is_some_and(|last| {
            last.text == "(" && last.span.start > clause[cue.span.start].span.start
        });
    let is_subject =
        meets_verb && !is_in_brackets && targets.last().is_some_and(|last| last.span.end == end);
    let mut is_unsure = is_subject && targets.len() == 1;
    if is_subject && !is_unsure {
        targets.pop();
    }
    // `Superseding D-012 breaks clients` only talks about it.
    let opens_clause = clause[..cue.span.start].iter().all(|token| token.is(DETERMINER));
    if matches!(cue.form, Form::Gerund | Form::Noun) && opens_clause && !cue.is_negated {
        let after = targets.last().map_or(end, |last| last.id + 1);
        let goes_on = word_at(clause, after) == "," && SELF.has(word_at(clause, after + 1));
        is_unsure |= !goes_on && !matches!(word_at(clause, after), "" | "." | ";" | ":" | "—");
    }
    if cue.sense == Sense::Leave {
        let is_intact =
            |token: &Token| token.is(INTACT) || matches!(token.text, "alone" | "place" | "force");
        targets.retain(|_| clause[cue.span.end..end].iter().any(is_intact));
    }
    if let [.., last] = &mut targets[..] {
        let remark = end + usize::from(matches!(word_at(clause, end), "—" | ":" | "but"));
        let remark = remark + usize::from(word_at(clause, remark) == "only");
        last.extent =
            last.extent.or(super::cue::extent_at(clause, remark).map(|(extent, _)| extent));
    }
    let span = cue.span.start..targets.last().map_or(cue.span.end, |last| last.id + 1);
    Reading { actor: voice.subject(&cue), cue, targets, span, is_unsure, is_undergone: false }
}

fn passive(voice: &Voice, cue: Cue, floor: usize) -> Reading {
    let clause = voice.clause;
    // `D-012 — superseded by this decision`, and `D-012, which is superseded`.
    let is_link = |token: &&Token| matches!(token.text, "—" | ":" | "," | "which" | "(");
    let end =
        cue.span.start - clause[floor..cue.span.start].iter().rev().take_while(is_link).count();
    let opens = |at: &usize| {
        *at == floor
            || clause[at - 1].is_pause()
            || clause[at - 1].is(OBJECT_END)
            || word_at(clause, at - 1) == "and"
    };
    let subjects = (floor..end).filter(opens).map(|start| phrase::targets(clause, start..end));
    let mut subjects: Vec<_> = subjects
        .filter(|targets| targets.last().is_some_and(|last| last.span.end == end))
        .collect();
    let plainest = subjects.iter().position(|targets| {
        targets.iter().all(|target| target.fit != Fit::Loose && target.fit != Fit::Trailed)
    });
    let mut targets =
        plainest.map(|at| subjects.swap_remove(at)).or(subjects.pop()).unwrap_or_default();
    targets
        .iter_mut()
        .filter(|target| target.fit == Fit::Trailed)
        .for_each(|target| target.fit = Fit::Loose);

    let agent = voice.agent(&cue);
    if let Some(Actor::Decision(by)) = agent
        && !clause[..cue.span.start].iter().any(|token| voice.is_other_id(token))
    {
        return undergone(voice, cue, by);
    }
    let rest = cue.span.end..object_end(clause, cue.span.end, clause.len());
    let rest = rest.start
        ..clause[rest.clone()]
            .iter()
            .position(|token| matches!(token.text, "," | "and"))
            .map_or(rest.end, |at| rest.start + at);
    // `D-012 is superseded (see D-150)` may be another decision's doing.
    let is_reported = cue.is_report
        || clause[rest.end..].first().is_some_and(|next| {
            matches!(next.text, "see" | "per" | "via" | "since" | "as" | ":" | "—")
        }) && clause[rest.end..].iter().any(|token| voice.is_other_id(token))
        || clause[rest.clone()].iter().any(|token| {
            voice.is_other_id(token) || Words("already elsewhere upstream").has(token.text)
        })
        || clause[..targets.first().map_or(0, |first| first.span.start)].last().is_some_and(
            |before| before.is(OBJECT_END) && !matches!(before.text, "so" | "but" | "while"),
        );
    let is_change = cue.sense != Sense::Preserve && !cue.is_negated;
    if is_change && agent.is_none() && phrase::is_adjunct(word_at(clause, rest.start)) {
        targets
            .iter_mut()
            .filter(|target| target.part.is_empty())
            .for_each(|target| target.part = rest.clone());
    }
    Reading {
        span: targets.first().map_or(cue.span.start, |first| first.span.start)..cue.span.end,
        actor: agent.unwrap_or(Actor::Entry),
        is_unsure: is_change && agent.is_none() && is_reported,
        cue,
        targets,
        is_undergone: false,
    }
}

/// `Superseded by D-020`, or `the quota is superseded by D-020`.
fn undergone(voice: &Voice, mut cue: Cue, by: usize) -> Reading {
    let (clause, lead) = (voice.clause, &voice.clause[..cue.span.start]);
    let subject = &lead[lead
        .iter()
        .rposition(|token| matches!(token.text, "," | ":" | "—" | "("))
        .map_or(0, |at| at + 1)..];
    let is_status =
        |token: &Token| Words("deprecated accepted status and obsolete").has(token.text);
    if !voice.is_self(subject) && !subject.iter().all(is_status) {
        cue.extent = Some(Extent::Partial);
    }
    let mut targets = phrase::targets(clause, by..object_end(clause, by, clause.len()));
    for target in &mut targets {
        (target.part, target.fit) =
            (0..0, if target.fit == Fit::Loose { Fit::Loose } else { Fit::Plain });
        target.extent = target.extent.or(cue.extent);
    }
    Reading {
        span: cue.span.start..by + 1,
        cue,
        actor: Actor::Entry,
        targets,
        is_unsure: false,
        is_undergone: true,
    }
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
        let scope = quote(part, LONGEST_SCOPE).filter(|_| !is_state && !is_date(part));
        let stated = [cue.extent, target.extent];
        let extent = [Extent::Partial, Extent::Full]
            .into_iter()
            .find(|extent| stated.contains(&Some(*extent)));
        let extent =
            extent.unwrap_or(if scope.is_some() { Extent::Scoped } else { Extent::Unqualified });
        let keeps_extent = kind.is_declared();
        let statement = |found| Statement {
            link: Link {
                field: Some(voice.block.field.to_owned()),
                basis: Basis::Prose,
                extent: Some(extent).filter(|_| keeps_extent),
                scope: scope.clone().filter(|_| keeps_extent && extent != Extent::Full),
                cue: Some(format!("{prefix}{}", cue.words)),
                excerpt: quote(clause, LONGEST_EXCERPT),
                ..Link::new(kind, found, voice.block.span.start)
            },
            is_undergone: self.is_undergone,
        };
        clause[target.id].refs.iter().map(statement).collect()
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
        let is_idiom = target.fit == Fit::Trailed
            && cue.sense == Sense::Preserve
            && !matches!(
                [0, 1].map(|ahead| word_at(clause, target.part.start + ahead)),
                ["for", _] | ["in", "force" | "place" | "effect"]
            );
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
                    .any(|token| token.is(CONDITION) || token.is(super::words::HEARSAY)));
        let is_plain = !self.is_unsure && target.fit != Fit::Loose;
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

/// `on 2026-01-02` says when, not which part.
fn is_date(words: &[Token]) -> bool {
    matches!(words, [_, date] if text::split_date(date.text).is_some())
}
