//! Reads what an entry's own sentences declare.
//!
//! The text is cut into `blocks` and `tokens`. Each `cue` is a verb, and its `reading` has the
//! `phrase` that names its targets. The `voice` tells who speaks, and `hedge` whether they mean it.

mod blocks;
mod cue;
mod hedge;
mod phrase;
mod reading;
mod statement;
mod tokens;
mod voice;
mod words;

use self::voice::Voice;
use super::{Extent, Link, RelationKind, reference};
use crate::markdown::Line;

/// No sentence that declares is this long, and reading one is quadratic.
const LONGEST_CLAUSE: usize = 400;

pub struct Statement {
    pub link: Link,
    /// Set when the link's target does this to the entry or a part of it: `Superseded by D-020`.
    pub is_undergone: bool,
}

/// Whether a record of this status was ever in force.
pub fn is_adopted(status: &str) -> bool {
    let status = status.to_ascii_lowercase();
    let mut words = status.split(|c: char| !c.is_ascii_alphabetic());
    let first = words.find(|word| !matches!(*word, "" | "in" | "under"));
    !first.is_some_and(|word| words::NOT_ADOPTED.has(word))
}

/// `fields` are each a name and lines of `source`.
pub fn read<'a>(source: &'a str, own_id: u64, fields: &[(&'a str, &[Line<'a>])]) -> Vec<Statement> {
    let mut statements = Vec::new();
    for block in blocks::split(source, own_id, fields) {
        let written = &source[block.span.clone()];
        if !cue::may_be_in(written) {
            continue;
        }
        let blanked = tokens::blanked(written);
        let (refs, lower) = (reference::scan(&blanked).refs, blanked.to_ascii_lowercase());
        let clauses = tokens::clauses(&lower, &refs);
        let first = statements.len();
        for (at, clause) in clauses.iter().enumerate() {
            if clause.len() <= LONGEST_CLAUSE && clause.iter().any(tokens::Token::is_id) {
                let neighbour = |at: usize| clauses.get(at).map_or(&[][..], Vec::as_slice);
                let (before, after) = (neighbour(at.wrapping_sub(1)), neighbour(at + 1));
                let voice = Voice {
                    own_id,
                    block: &block,
                    clause,
                    before,
                    after,
                    cues: &cue::find(clause),
                };
                statements.extend(statement::read(&voice, written));
            }
        }
        if ["for historical", "for history", "historical record"]
            .iter()
            .any(|words| lower.contains(words))
        {
            let archived = archive(statements.split_off(first));
            statements.extend(archived);
        }
    }
    statements
}

/// A superseded decision that is "kept for historical reference" is gone in full, not preserved.
fn archive(mut statements: Vec<Statement>) -> Vec<Statement> {
    let mut superseded = std::collections::HashSet::new();
    for Statement { link, .. } in &mut statements {
        if link.kind == RelationKind::Supersedes
            && matches!(link.extent, Some(Extent::Unqualified | Extent::Full))
        {
            link.extent = Some(Extent::Full);
            superseded.insert(link.target);
        }
    }
    statements.retain(|Statement { link, .. }| {
        link.kind != RelationKind::Preserves || !superseded.contains(&link.target)
    });
    statements
}
