//! A block as clauses of lower-case words, with what is quoted or code made opaque.

use std::ops::Range;

use super::super::reference::Reference;
use super::words::{MAYBE, Words};
use crate::markdown::inline;

/// Stands for each byte of a quotation or a code span, which is something, though we cannot say what.
const OPAQUE: u8 = 1;
/// One that is not closed by then is the apostrophe of `'90s`.
const LONGEST_SINGLE_QUOTE: usize = 600;
const QUOTES: [(&str, &str); 11] = [
    ("<del>", "</del>"),
    ("<s>", "</s>"),
    ("<blockquote>", "</blockquote>"),
    ("\"", "\""),
    ("“", "”"),
    ("„", "“"),
    ("«", "»"),
    ("「", "」"),
    ("~~", "~~"),
    ("‘", "’"),
    ("'", "'"),
];

#[derive(Clone)]
pub struct Token<'a> {
    /// Every dash between words is `—`, and a possessive is `'s`.
    pub text: &'a str,
    pub span: Range<usize>,
    /// One number, or all those of a range.
    pub refs: &'a [Reference],
}

impl Token<'_> {
    pub fn is(&self, words: Words) -> bool {
        words.has(self.text)
    }

    pub fn is_id(&self) -> bool {
        !self.refs.is_empty()
    }

    pub fn is_modal(&self) -> bool {
        self.is(MAYBE) && self.text != "to"
    }

    pub fn is_opaque(&self) -> bool {
        self.text.as_bytes()[0] == OPAQUE
    }

    pub fn is_pause(&self) -> bool {
        matches!(self.text, "," | ":" | "—" | "(" | ")" | "|")
    }
}

/// The text of the token at this index, or nothing.
pub fn word_at<'a>(tokens: &[Token<'a>], at: usize) -> &'a str {
    tokens.get(at).map_or("", |token| token.text)
}

/// The block at the same offsets, less what is not the author's own statement.
pub fn blanked(block: &str) -> String {
    let mut bytes = block.as_bytes().to_vec();
    for span in inline::spans(&block.replace(['\r', '\n'], " ")) {
        let label_end = block[span.range.clone()].rfind("](").map(|at| span.range.start + at);
        match (span.target, label_end) {
            (Some(_), Some(end)) => bytes[end..span.range.end].fill(b' '),
            _ => bytes[span.range].fill(OPAQUE),
        }
    }
    // The items of a list that completes a sentence.
    for (at, _) in block.match_indices("\n- ").chain(block.match_indices("\n* ")) {
        bytes[at + 1] = if block[..at].trim_end().ends_with(':') { b' ' } else { b',' };
    }
    let mut at = 0;
    while at < bytes.len() {
        at = hide_at(&mut bytes, at).unwrap_or(at + 1);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Hides a comment or a quotation that opens here, and gives its end.
fn hide_at(bytes: &mut [u8], at: usize) -> Option<usize> {
    let (open, close) = QUOTES
        .into_iter()
        .chain([("<!--", "-->")])
        .find(|(open, _)| bytes[at..].starts_with(open.as_bytes()))?;
    // A single quote inside or after a word is an apostrophe.
    let is_single = matches!(close, "'" | "’");
    if is_single && bytes[..at].last().is_some_and(|before| !b" \t\n\r(:".contains(before)) {
        return None;
    }
    let inside = at + open.len();
    let within =
        if is_single { bytes.len().min(inside + LONGEST_SINGLE_QUOTE) } else { bytes.len() };
    let end = memchr::memmem::find_iter(&bytes[inside..within], close)
        .map(|found| inside + found + close.len())
        .find(|end| !is_single || !bytes.get(*end).is_some_and(u8::is_ascii_alphabetic))
        .or((!is_single).then_some(bytes.len()))?;
    let ends_sentence =
        bytes[..end].strip_suffix(close.as_bytes()).is_some_and(|text| text.ends_with(b"."));
    bytes[at..end].fill(if open == "<!--" { b' ' } else { OPAQUE });
    if ends_sentence {
        bytes[end - 1] = b'.';
    }
    Some(end)
}

/// Each clause keeps the mark that ends it. `lower` is blanked and in lower case.
pub fn clauses<'a>(lower: &'a str, mut refs: &'a [Reference]) -> Vec<Vec<Token<'a>>> {
    let mut clauses = vec![Vec::new()];
    let mut at = 0;
    while let Some(first) = lower[at..].chars().next() {
        let (rest, start) = (&lower[at..], at);
        let count = refs
            .first()
            .map_or(0, |next| next.range.map_or(1, |range| range.len()))
            .min(refs.len());
        let (here, later) = refs.split_at(if refs.first().is_some_and(|next| next.start <= at) {
            count
        } else {
            0
        });
        refs = later;
        let limit = refs.first().map_or(lower.len(), |next| next.start.max(at + first.len_utf8()));
        at =
            here.last().map_or_else(|| at + length(&lower[at..limit]), |last| last.end.max(at + 1));
        let text = match &lower[start..at] {
            "–" | "-" | "--" => "—",
            "’s" => "'s",
            text => text,
        };
        if text.starts_with(|c: char| c.is_whitespace() || "*_[]\\".contains(c)) {
            continue;
        }
        let is_inner_stop = text == "." && rest[1..].starts_with(char::is_alphanumeric);
        let Some(clause) = clauses.last_mut().filter(|_| !is_inner_stop) else { continue };
        let follows_abbreviation =
            clause.last().is_some_and(|last: &Token| Words("e.g i.e vs cf etc").has(last.text));
        if text == "." && follows_abbreviation {
            continue;
        }
        // `doesn't` reads as `does not`.
        match text.strip_suffix("n't").or(text.strip_suffix("n’t")) {
            Some(verb) => {
                let verb = match verb {
                    "wo" => "will",
                    "ca" | "" => "can",
                    verb => verb,
                };
                clause.extend([verb, "not"].map(|text| Token {
                    text,
                    span: start..at,
                    refs: here,
                }));
            }
            None => clause.push(Token { text, span: start..at, refs: here }),
        }
        if matches!(text, "." | ";" | "!" | "?" | "。" | "？") {
            clauses.push(Vec::new());
        }
    }
    clauses.retain(|clause| !clause.is_empty());
    clauses
}

/// Of the token that starts the text.
fn length(text: &str) -> usize {
    let run = |belongs: &dyn Fn(usize, char) -> bool| {
        text.char_indices().find(|&(at, c)| !belongs(at, c)).map_or(text.len(), |(at, _)| at)
    };
    let first = text.chars().next().unwrap_or_default();
    let after = |at: usize, c: char| &text[at + c.len_utf8()..];
    let is_possessive = |rest: &str| {
        rest.strip_prefix('s').is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    match first {
        '\'' | '’' if is_possessive(after(0, first)) => first.len_utf8() + 1,
        '-' | '\u{1}' => run(&|_, c| c == first),
        _ if first.is_alphanumeric() => run(&|at, c| {
            let joins = "-._'’".contains(c) && after(at, c).starts_with(char::is_alphanumeric);
            c.is_alphanumeric() || (joins && !is_possessive(after(at, c)))
        }),
        _ => first.len_utf8(),
    }
}
