//! What a record's headers and status declare about lineage, in either direction.

use super::layout::Layout;
use crate::lineage::prose::{self, Statement};
use crate::lineage::{Extent, RelationKind};
use crate::markdown::Markdown;
use crate::{js, text};

/// Headers, each with the words that it stands for.
const HEADERS: [(&str, &str); 14] = [
    ("supersedes", "Supersedes"),
    ("supercedes", "Supersedes"),
    ("replaces", "Supersedes"),
    ("obsoletes", "Supersedes"),
    ("partially supersedes", "Partly supersedes"),
    ("supersedes in part", "Partly supersedes"),
    ("amends", "Amends"),
    ("superseded by", "Superseded by"),
    ("superceded by", "Superseded by"),
    ("replaced by", "Superseded by"),
    ("partially superseded by", "Partly superseded by"),
    ("superseded in part by", "Partly superseded by"),
    ("amended by", "Amended by"),
    ("amended in part by", "Partly amended by"),
];
/// In running text these verbs may mean anything. In a status they declare.
const SYNONYMS: [(&str, &str); 12] = [
    ("superseded → D-", "superseded by D-"),
    ("deprecated in favour of", "superseded by"),
    ("deprecated in favor of", "superseded by"),
    ("superseded (D-", "superseded by D-"),
    ("superseded: D-", "superseded by D-"),
    ("replaces", "supersedes"),
    ("replaced by", "superseded by"),
    ("obsoletes", "supersedes"),
    ("obsoleted by", "superseded by"),
    ("narrows", "amends"),
    ("corrects", "amends"),
    ("partially reverses", "partly amends"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub newer: u64,
    pub older: u64,
    pub kind: RelationKind,
    pub is_partial: bool,
    pub scope: Option<String>,
    /// Whether the older record says so, and not the newer.
    pub is_acknowledged: bool,
}

impl Declaration {
    pub(super) fn from_statement(
        own_id: u64,
        Statement { link, is_undergone }: Statement,
    ) -> Option<Self> {
        let (newer, older) =
            if is_undergone { (link.target, own_id) } else { (own_id, link.target) };
        let has_exception = link.excerpt.as_ref().is_some_and(|clause| {
            [" except ", " where ", " only"].iter().any(|limit| clause.contains(limit))
        });
        (link.kind.is_succession() && newer != older).then_some(Self {
            newer,
            older,
            kind: link.kind,
            is_partial: matches!(link.extent, Some(Extent::Partial | Extent::Scoped))
                || has_exception,
            scope: link.scope,
            is_acknowledged: is_undergone,
        })
    }
}

/// The layout is that of the rewritten text.
pub(super) fn read(layout: &Layout, own_id: u64) -> Vec<Declaration> {
    let headers = HEADERS.iter().flat_map(|(key, verb)| {
        layout.values(key).flat_map(items).map(move |item| {
            match text::strip_prefix_any_case(item, "none") {
                // `none (narrows D-006 in part)`
                Some(remark) => remark.trim_start_matches(|c: char| !c.is_alphabetic()).to_owned(),
                None => format!("{verb} {item}"),
            }
        })
    });
    let is_links =
        |key: &str| matches!(key, "links" | "more information") || key.starts_with("related");
    let links = layout.section(is_links).unwrap_or_default().iter().filter_map(|line| {
        let item = crate::markdown::list_item(line.text).unwrap_or(line.text);
        is_lineage_verb(first_word(item)).then_some(item)
    });
    let preamble = layout.preamble.chunk_by(|above, line| line.follows(above));
    let remarks = layout
        .headers
        .iter()
        .filter(|(key, _)| ["note", "update", "warning"].contains(&key.as_str()));
    let notices = layout
        .values("status")
        .chain(remarks.map(|(_, value)| value.as_str()))
        .chain(preamble.map(|lines| layout.text_of(lines)))
        .chain(links)
        .map(as_sentences);
    headers.chain(notices).flat_map(|text| declared_in(&text, own_id)).collect()
}

/// A status is a few lines with no full stops: `~~Accepted~~ Superseded by 8`, then `Amends 3`.
fn as_sentences(notice: &str) -> String {
    let is_state = |word: &str| {
        let is_quoted = word.contains(['"', '“', '`']);
        let word = word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        !is_quoted
            && ["", "accepted", "rejected", "deprecated", "active", "obsolete"]
                .contains(&word.as_str())
    };
    let visible: String = notice
        .split("<!--")
        .enumerate()
        .map(
            |(at, part)| {
                if at == 0 { part } else { part.split_once("-->").map_or("", |(_, rest)| rest) }
            },
        )
        .collect();
    let lines = visible.lines().map(|line| {
        let line = line.trim_start_matches('>');
        let rest = line
            .split(' ')
            .find(|word| !is_state(word))
            .map_or("", |word| &line[text::offset_in(line, word)..]);
        let verb = first_word(rest);
        let opens = rest.len() < line.len() && !line.starts_with(' ')
            || verb.starts_with(char::is_uppercase);
        if opens && is_lineage_verb(verb) { format!("\n{rest}") } else { line.to_owned() }
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn first_word(text: &str) -> &str {
    text.trim_start_matches('*').split([' ', ':', '*']).next().unwrap_or_default()
}

fn is_lineage_verb(word: &str) -> bool {
    HEADERS
        .iter()
        .any(|(key, _)| key.split(' ').next().is_some_and(|verb| verb.eq_ignore_ascii_case(word)))
}

/// Split at bullets, and at `;` outside brackets.
fn items(value: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let ends_item = move |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ';' && depth <= 0
    };
    let bullets = value.split("\n- ").flat_map(|item| item.split("\n* "));
    bullets
        .flat_map(move |item| item.trim_start_matches("- ").split(ends_item))
        .filter_map(js::non_blank)
}

fn declared_in(notice: &str, own_id: u64) -> Vec<Declaration> {
    let plain = SYNONYMS.iter().fold(notice.to_owned(), |notice, (word, plain)| {
        notice.replace(word, plain).replace(&text::capitalized(word), plain)
    });
    let markdown = Markdown::parse(&plain);
    let statements = prose::read(&plain, own_id, &[("Status", &markdown.lines)]);
    statements
        .into_iter()
        .filter_map(|statement| Declaration::from_statement(own_id, statement))
        .collect()
}
