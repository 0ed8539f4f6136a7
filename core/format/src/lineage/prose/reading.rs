//! Finds the subject and the objects of one verb.

use std::ops::Range;

use super::super::Extent;
use super::cue::{Cue, Form, Sense, extent_at};
use super::phrase::{self, Fit, Target};
use super::tokens::{Token, word_at};
use super::voice::{Actor, Voice};
use super::words::{AUXILIARY, BE, DETERMINER, INTACT, MUST, OBJECT_END, SELF, Words};

pub struct Reading {
    pub cue: Cue,
    pub actor: Actor,
    pub targets: Vec<Target>,
    /// The tokens of the verb and its targets, less the words after the last number.
    pub span: Range<usize>,
    /// The grammar leaves open whether this is asserted.
    pub is_unsure: bool,
    pub is_undergone: bool,
}

fn is_finite_verb(token: &Token) -> bool {
    token.is(BE) || token.is(AUXILIARY) || token.is(MUST) || token.is_modal()
}

/// Where the words that belong to a verb end, and whether that is inside brackets of their own.
fn object_end(clause: &[Token], start: usize, limit: usize) -> (usize, bool) {
    let mut depth = 0_u32;
    for (at, token) in clause.iter().enumerate().take(limit).skip(start) {
        let ends = token.is(OBJECT_END)
            || is_finite_verb(token)
            || Words(": — ) . ; ! ? | 。").has(token.text);
        if depth == 0 && ends {
            return (at, false);
        }
        depth = depth + u32::from(token.text == "(") - u32::from(token.text == ")");
    }
    (limit.max(start), depth > 0)
}

pub fn active(voice: &Voice, cue: Cue, next: Option<&Cue>) -> Reading {
    let clause = voice.clause;
    let (end, is_in_brackets) =
        object_end(clause, cue.span.end, next.map_or(clause.len(), |next| next.span.start));
    let mut targets = phrase::targets(clause, cue.span.end..end);
    // In `… and D-013 stays valid`, the last number is the subject of what follows.
    let meets_verb = clause.get(end).is_some_and(is_finite_verb)
        || next.is_some_and(|next| next.span.start == end && next.form == Form::Passive);
    let is_subject =
        meets_verb && !is_in_brackets && targets.last().is_some_and(|last| last.span.end == end);
    let is_unsure = (is_subject && targets.len() == 1) || is_only_named(voice, &cue, &targets);
    if is_subject && targets.len() > 1 {
        targets.pop();
    }
    if cue.sense == Sense::Leave {
        let is_intact =
            |token: &Token| token.is(INTACT) || matches!(token.text, "alone" | "place" | "force");
        targets.retain(|_| clause[cue.span.end..end].iter().any(is_intact));
    }
    if let [.., last] = &mut targets[..] {
        let remark = end + usize::from(matches!(word_at(clause, end), "—" | ":" | "but"));
        let is_limited = remark > end && word_at(clause, remark) == "only";
        let stated = extent_at(clause, remark).map(|(extent, _)| extent);
        last.extent = last.extent.or(stated).or(is_limited.then_some(Extent::Partial));
    }
    let span = cue.span.start..targets.last().map_or(cue.span.end, |last| last.id + 1);
    Reading { actor: voice.subject(&cue), cue, targets, span, is_unsure, is_undergone: false }
}

/// `Superseding D-012 breaks clients` only talks about it.
fn is_only_named(voice: &Voice, cue: &Cue, targets: &[Target]) -> bool {
    let clause = voice.clause;
    let opens_clause = clause[..cue.span.start].iter().all(|token| token.is(DETERMINER));
    let after = targets.last().map_or(clause.len(), |last| last.id + 1);
    let stands_alone = match word_at(clause, after) {
        "" | "." | ";" => true,
        "," => SELF.has(word_at(clause, after + 1)),
        ":" | "—" => cue.form == Form::Noun,
        _ => false,
    };
    matches!(cue.form, Form::Gerund | Form::Noun)
        && opens_clause
        && !cue.is_negated
        && !(stands_alone && voice.block.decides)
}

/// `floor` is where the statement before it ends.
pub fn passive(voice: &Voice, cue: Cue, floor: usize) -> Reading {
    let (clause, agent) = (voice.clause, voice.agent(&cue));
    if let Some(Actor::Decision(by)) = agent
        && !clause[..cue.span.start].iter().any(|token| voice.is_other_id(token))
    {
        return undergone(voice, cue, by);
    }
    let mut targets = subject_targets(clause, floor..cue.span.start);
    let start = targets.first().map_or(cue.span.start, |first| first.span.start);
    let mut rest = cue.span.end..object_end(clause, cue.span.end, clause.len()).0;
    rest.end = rest.clone().find(|at| matches!(clause[*at].text, "," | "and")).unwrap_or(rest.end);

    let is_change = cue.sense != Sense::Preserve && !cue.is_negated;
    if is_change && agent.is_none() && phrase::is_adjunct(&clause[rest.clone()]) {
        targets
            .iter_mut()
            .filter(|target| target.part.is_empty())
            .for_each(|target| target.part = rest.clone());
    }
    let is_unsure = !voice.clears_the_way(&clause[..start])
        || (agent.is_none() && may_be_anothers(voice, &cue, start));
    Reading {
        span: start..cue.span.end,
        actor: agent.unwrap_or(Actor::Entry),
        is_unsure: is_change && is_unsure,
        cue,
        targets,
        is_undergone: false,
    }
}

/// The decisions that these tokens end in.
fn subject_targets(clause: &[Token], Range { start, end }: Range<usize>) -> Vec<Target> {
    // `D-012 — superseded by this decision`, and `D-012, which is superseded`.
    let is_link = |token: &&Token| matches!(token.text, "—" | ":" | "," | "which" | "(");
    let end = end - clause[start..end].iter().rev().take_while(is_link).count();
    let opens = |at: &usize| {
        *at == start
            || clause[at - 1].is_pause()
            || clause[at - 1].is(OBJECT_END)
            || clause[at - 1].text == "and"
    };
    let subjects = (start..end).filter(opens).map(|start| phrase::targets(clause, start..end));
    let mut subjects: Vec<_> = subjects
        .filter(|targets| targets.last().is_some_and(|last| last.span.end == end))
        .collect();
    let is_clear = |target: &Target| matches!(target.fit, Fit::Plain | Fit::Denied);
    let clearest = subjects.iter().position(|targets| targets.iter().all(is_clear));
    let mut targets =
        clearest.map(|at| subjects.swap_remove(at)).or(subjects.pop()).unwrap_or_default();
    targets
        .iter_mut()
        .filter(|target| !is_clear(target))
        .for_each(|target| target.fit = Fit::Loose);
    targets
}

/// With no agent named, `D-012 is superseded` may report what another decision did.
fn may_be_anothers(voice: &Voice, cue: &Cue, start: usize) -> bool {
    let clause = voice.clause;
    let joined_to = |neighbour: &[Token], mark: Option<&Token>| {
        mark.is_some_and(|mark| mark.text == ";")
            && super::cue::find(neighbour).is_empty()
            && neighbour.iter().any(|token| voice.is_other_id(token))
    };
    let has_own_cue = |at: usize| {
        voice.cues.iter().any(|other| other.span.start > at && other.span.start != cue.span.start)
    };
    let names_other =
        (cue.span.end..clause.len()).any(|at| voice.is_other_id(&clause[at]) && !has_own_cue(at));
    // In a list of impacts, `D-012 — superseded` is no report.
    let is_listed = start == 0 && voice.block.lists_impacts && !cue.words.contains(' ');
    (cue.is_report && !is_listed)
        || !voice.block.decides
        || names_other
        || clause[cue.span.end..]
            .iter()
            .any(|token| Words("already elsewhere upstream there").has(token.text))
        || joined_to(voice.before, voice.before.last())
        || joined_to(voice.after, clause.last())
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
    let is_for_some = clause[cue.span.end..by].iter().any(|token| token.text == "for");
    let is_whole = voice.is_self(subject) || subject.iter().all(is_status);
    // `The RFC that we cite was superseded by D-020` is news of something else.
    let is_unsure = !is_whole && cue.is_report && cue.words.contains(' ');
    if is_for_some || !is_whole {
        cue.extent = Some(Extent::Partial);
    }
    let mut targets = phrase::targets(clause, by..object_end(clause, by, clause.len()).0);
    for target in &mut targets {
        (target.part, target.fit, target.extent) = (0..0, Fit::Plain, target.extent.or(cue.extent));
    }
    Reading {
        span: cue.span.start..by + 1,
        cue,
        actor: Actor::Entry,
        targets,
        is_unsure,
        is_undergone: true,
    }
}
