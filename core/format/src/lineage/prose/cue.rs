//! Finds the verbs of a clause that speak of lineage, with the little words around them.

use std::ops::Range;

use super::super::Extent;
use super::tokens::{Token, word_at};
use super::words::{
    ADVERB, AUXILIARY, BE, FILLER, INTACT, MAYBE, MUST, NEGATOR, PARTLY, WHOLLY, Words,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Sense {
    Supersede,
    Amend,
    Preserve,
    /// Preserves if its object ends in a word like `intact`.
    Leave,
    /// Some change, though not one that we certify.
    Vague,
    /// Counts only when negated.
    Change,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Base,
    Third,
    Gerund,
    Past,
    Noun,
    /// The decision is the subject: `is superseded`, `remains valid`.
    Passive,
}

/// Each verb less a final `e`.
const VERBS: [(Sense, Words); 6] = [
    (Sense::Supersede, Words("supersed superced")),
    (Sense::Amend, Words("amend")),
    (Sense::Preserve, Words("preserv keep retain")),
    (Sense::Leave, Words("leav")),
    (
        Sense::Vague,
        Words(
            "replac refin narrow withdraw overrid correct retir revers revok obsolet rescind invalidat deprecat",
        ),
    ),
    (Sense::Change, Words("chang alter affect touch modify modifi weaken reopen")),
];

#[derive(Clone)]
pub struct Cue {
    pub sense: Sense,
    pub form: Form,
    /// The tokens of the verb, with its auxiliaries and adverbs.
    pub span: Range<usize>,
    pub words: String,
    pub is_negated: bool,
    /// After `may`, `to` and the like.
    pub is_modal: bool,
    /// After `must`, `shall` or `will`.
    pub is_promised: bool,
    /// A passive that is not plainly in the present: `was superseded`, or the participle alone.
    pub is_report: bool,
    pub extent: Option<Extent>,
}

pub fn find(clause: &[Token]) -> Vec<Cue> {
    let mut cues: Vec<Cue> = Vec::new();
    for at in 0..clause.len() {
        let floor = cues.last().map_or(0, |cue| cue.span.end);
        if at >= floor {
            cues.extend(cue_at(clause, at, floor));
        }
    }
    cues
}

/// The extent that the words at this index give, and how many they are.
pub fn extent_at(tokens: &[Token], at: usize) -> Option<(Extent, usize)> {
    match [0, 1, 2].map(|ahead| word_at(tokens, at + ahead)) {
        ["in", "part", _] => Some((Extent::Partial, 2)),
        ["in", "full" | "whole", _] => Some((Extent::Full, 2)),
        ["in", "its" | "their", "entirety"] => Some((Extent::Full, 3)),
        [word, ..] if PARTLY.has(word) => Some((Extent::Partial, 1)),
        [word, ..] if WHOLLY.has(word) => Some((Extent::Full, 1)),
        _ => None,
    }
}

fn cue_at(clause: &[Token], at: usize, floor: usize) -> Option<Cue> {
    let (sense, form, length) = verb_at(clause, at)?;
    let mut cue = Cue {
        sense,
        form,
        span: at..at + length,
        words: clause[at..at + length].iter().map(|token| token.text).collect::<Vec<_>>().join(" "),
        is_negated: false,
        is_modal: false,
        is_promised: false,
        is_report: false,
        extent: None,
    };
    let be = cue.take_words_before(clause, floor);
    cue.take_words_after(clause);
    let has_object = clause.get(cue.span.end).is_some_and(Token::is_id);
    if form == Form::Past && (be.is_some() || !has_object) {
        cue.form = Form::Passive;
        cue.is_report = !matches!(be, Some("is" | "are" | "be" | "being"));
        cue.words = be.map_or(cue.words.clone(), |be| format!("{be} {}", cue.words));
    }
    let is_adjective =
        matches!(word_at(clause, cue.span.start.wrapping_sub(1)), "the" | "a" | "an")
            || (be.is_some()
                && matches!(form, Form::Base | Form::Third)
                && !cue.is_modal
                && !cue.is_negated);
    ((form == Form::Noun || !is_adjective) && (sense != Sense::Change || cue.is_negated))
        .then_some(cue)
}

impl Cue {
    /// Gives the nearest form of `be` among them.
    fn take_words_before<'a>(&mut self, clause: &[Token<'a>], floor: usize) -> Option<&'a str> {
        let mut be = None;
        let is_able = |token: &Token| token.text == "can";
        while self.span.start > floor {
            let at = self.span.start - 1;
            let token = &clause[at];
            match token.text {
                word if BE.has(word) => be = be.or(Some(word)),
                word if NEGATOR.has(word) => {
                    // Two negations make no plain statement.
                    self.is_modal |= self.is_negated && word != "no";
                    self.is_negated = true;
                }
                word if MAYBE.has(word) => self.is_modal |= !(is_able(token) && self.is_negated),
                word if MUST.has(word) => self.is_promised = true,
                "had" => self.is_modal = true,
                word if AUXILIARY.has(word) || ADVERB.has(word) => {}
                "part" | "full" if at > floor && word_at(clause, at - 1) == "in" => {}
                _ => match extent_at(clause, at) {
                    Some((extent, _)) => self.extent = Some(extent),
                    None => break,
                },
            }
            self.span.start = at;
        }
        be
    }

    fn take_words_after(&mut self, clause: &[Token]) {
        // `Supersedes, narrowly, D-012` and `Supersedes (in part): D-012`.
        let is_set_off = matches!(word_at(clause, self.span.end), "," | "(");
        if let Some((extent, length)) = extent_at(clause, self.span.end + usize::from(is_set_off)) {
            let end = self.span.end + usize::from(is_set_off) + length;
            self.extent = Some(extent);
            self.span.end =
                end + usize::from(is_set_off && matches!(word_at(clause, end), "," | ")"));
        }
        // `Supersedes: D-012`, and `supersedes the following decisions: D-012`.
        let colon = self.span.end
            + clause[self.span.end..].iter().take_while(|token| token.is(FILLER)).count();
        if word_at(clause, colon) == ":" && (self.span.start == 0 || colon > self.span.end) {
            self.span.end = colon + 1;
        }
    }
}

fn verb_at(clause: &[Token], at: usize) -> Option<(Sense, Form, usize)> {
    let stays = |length| Some((Sense::Preserve, Form::Passive, length));
    let is_staying = |word| matches!(word, "remain" | "remains" | "stay" | "stays");
    match [0, 1, 2].map(|ahead| word_at(clause, at + ahead)) {
        ["supersession", "of", _] => Some((Sense::Supersede, Form::Noun, 2)),
        ["amendment", "to" | "of", _] => Some((Sense::Amend, Form::Noun, 2)),
        ["change" | "changes", "to", _] => Some((Sense::Change, Form::Noun, 2)),
        [verb, "in", "force" | "effect" | "place"] if is_staying(verb) || BE.has(verb) => stays(3),
        [verb, state, _] if is_staying(verb) && INTACT.has(state) => stays(2),
        ["still", "applies" | "apply" | "governs" | "govern" | "holds" | "hold", _] => stays(2),
        ["stands" | "stand", next, _] if !matches!(next, "for" | "in" | "out" | "alone") => {
            stays(1)
        }
        ["unchanged" | "unaffected" | "untouched" | "kept", ..]
            if at > 0 && !clause[at - 1].is_id() =>
        {
            let follows_verb =
                clause[..at].iter().rev().take(3).any(|token| token.is(BE) || token.is_pause());
            follows_verb.then_some((Sense::Preserve, Form::Past, 1))
        }
        ["withdrawn" | "overridden", ..] => Some((Sense::Vague, Form::Past, 1)),
        [word, ..] => {
            let endings = [
                ("ing", Form::Gerund),
                ("ed", Form::Past),
                ("es", Form::Third),
                ("s", Form::Third),
                ("e", Form::Base),
                ("", Form::Base),
            ];
            let (root, form) = endings
                .into_iter()
                .find_map(|(ending, form)| Some((word.strip_suffix(ending)?, form)))?;
            VERBS
                .into_iter()
                .find(|(_, roots)| root.len() > 3 && roots.has(root))
                .map(|(sense, _)| (sense, form, 1))
        }
    }
}

/// A quick test that spares most text the reading.
pub fn may_be_in(text: &str) -> bool {
    let others = "supersession kept remain stay still stand unchanged unaffected untouched force effect place";
    let lower = text.to_ascii_lowercase();
    VERBS
        .iter()
        .flat_map(|(_, roots)| roots.0.split(' '))
        .chain(others.split(' '))
        .any(|root| lower.contains(root))
}
