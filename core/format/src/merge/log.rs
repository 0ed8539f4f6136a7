//! Merges a decision file entry by entry. No number may stand for two decisions any more.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::conflict::{Conflict, Merged};
use crate::decision::{Entry, Log};
use crate::markdown::{self, Line};
use crate::{js, text};

/// A file cut at line ends. Each entry has with it whatever stands between it and the one before.
struct Pieces<'a> {
    preamble: &'a str,
    /// By number, and how often that was used above.
    entries: IndexMap<(u64, usize), &'a str>,
    tail: &'a str,
}

/// An entry that one side lacks is kept, unless `is_elsewhere` says that it was moved.
pub fn merge(conflict: &Conflict, is_elsewhere: impl Fn(u64) -> bool) -> Merged {
    let [ours, theirs] = &conflict.sides;
    let texts = [&conflict.base, ours, theirs].map(|text| text::append_lines(text, ""));
    let [base, ours, theirs] = texts.each_ref().map(|text| Pieces::of(text));

    let mut merged = merge_piece(base.preamble, ours.preamble, theirs.preamble);
    let mut is_first = true;
    for key in interleaved(&ours, &theirs) {
        let old = base.entries.get(&key).copied();
        let piece = match (ours.entries.get(&key), theirs.entries.get(&key)) {
            (Some(ours), Some(theirs)) => merge_piece(old.unwrap_or_default(), ours, theirs),
            (Some(only), _) | (_, Some(only)) if old == Some(only) && is_elsewhere(key.0) => {
                continue;
            }
            (one, other) => Merged {
                text: one.or(other).copied().unwrap_or_default().to_owned(),
                is_clean: true,
            },
        };
        // The first entry of a side left its rule in the preamble.
        if !std::mem::take(&mut is_first)
            && [&ours, &theirs].iter().any(|side| side.entries.get_index_of(&key) == Some(0))
            && !piece.text.starts_with(js::is_space)
        {
            merged.text.push_str(&text::in_style_of(&texts[1], "\n---\n\n"));
        }
        merged.push(piece);
    }
    merged.push(merge_piece(base.tail, ours.tail, theirs.tail));
    merged
}

impl Merged {
    fn push(&mut self, piece: Self) {
        self.text.push_str(&piece.text);
        self.is_clean &= piece.is_clean;
    }
}

/// Each side's entries stay in their order. Where both added some, the lower number goes first.
fn interleaved(ours: &Pieces, theirs: &Pieces) -> Vec<(u64, usize)> {
    let mut added = theirs.entries.keys().peekable();
    let mut order = Vec::new();
    for key in ours.entries.keys() {
        let place = theirs.entries.get_index_of(key);
        let goes_before = |other: &&(u64, usize)| match place {
            Some(place) => theirs.entries.get_index_of(*other) <= Some(place),
            None => *other < key && !ours.entries.contains_key(*other),
        };
        while let Some(other) = added.next_if(goes_before) {
            order.extend(Some(*other).filter(|other| !ours.entries.contains_key(other)));
        }
        order.push(*key);
    }
    order.extend(added.filter(|other| !ours.entries.contains_key(*other)));
    order
}

fn merge_piece(base: &str, ours: &str, theirs: &str) -> Merged {
    let clean = |text: &str| Merged { text: text.to_owned(), is_clean: true };
    // Blank lines and rules around a piece are no edit to dispute.
    fn substance(piece: &str) -> Vec<&str> {
        text::lines(piece)
            .filter(|line| !js::trim(line).is_empty() && !markdown::is_rule(line))
            .collect()
    }
    let conflict = Conflict { base: base.to_owned(), sides: [ours, theirs].map(str::to_owned) };
    match conflict.merge(|_, _| false) {
        merged if merged.is_clean => merged,
        _ if [substance(ours), substance(base)].contains(&substance(theirs)) => clean(ours),
        _ if substance(ours) == substance(base) => clean(theirs),
        disputed => disputed,
    }
}

impl<'a> Pieces<'a> {
    fn of(source: &'a str) -> Self {
        let log = Log::parse(source);
        let mut start = log.entries.first().map_or(source.len(), |first| first.span.start);
        let (preamble, mut uses) = (&source[..start], HashMap::new());
        let mut entries = IndexMap::new();
        for entry in &log.entries {
            let rest = &source[own_end(entry)..];
            let end = source.len() - rest.split_once('\n').map_or(0, |(_, below)| below.len());
            let earlier_uses = uses.entry(entry.id).and_modify(|count| *count += 1).or_insert(0);
            entries.insert((entry.id, *earlier_uses), &source[start.min(end)..end]);
            start = end;
        }
        Self { preamble, entries, tail: &source[start..] }
    }
}

/// A `#` or `##` heading below an entry opens a part of the file, not of the entry.
pub(super) fn own_end(entry: &Entry) -> usize {
    let opens_part = |line: &Line| matches!(line.heading(), Some((..=2, _)));
    let Some(at) = entry.body.iter().position(opens_part) else { return entry.span.end };
    let last = entry.body[..at].iter().rfind(|line| !markdown::is_rule(line.text));
    last.map_or(entry.span.end, Line::end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(id: u64, text: &str) -> String {
        format!(
            "\n---\n\n### D-{id:03} — T\n**Timestamp:** t\n**Decision:** {text}\n**Rationale:** r\n"
        )
    }

    fn merged(base: &str, ours: &str, theirs: &str) -> Merged {
        merge(&Conflict { base: base.into(), sides: [ours.into(), theirs.into()] }, |id| id == 9)
    }

    #[test]
    fn entries_of_both_sides_are_kept_whole_and_in_order() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let (mut files, mut all) = (["# Log\n"; 3].map(String::from), "# Log\n".to_owned());
            let shared = random.u64(..3);
            for id in 1..random.u64(3..9) {
                let owners =
                    if id <= shared { 0..3 } else { [1..2, 2..3][random.usize(..2)].clone() };
                files[owners].iter_mut().for_each(|file| file.push_str(&entry(id, "d")));
                all.push_str(&entry(id, "d"));
            }
            let outcome = merged(&files[0], &files[1], &files[2]);
            assert!(outcome.is_clean);
            assert_eq!(outcome.text, all);
        }
    }

    #[test]
    fn an_edit_merges_with_an_addition_but_not_with_another_edit() {
        let log =
            |first: &str, rest: &str| format!("# Log\n{}{rest}\n## Open\nNone.\n", entry(1, first));
        let (base, ours) = (log("a", ""), log("b", &entry(2, "d")));
        assert_eq!(
            merged(&base, &ours, &log("a", &entry(3, "d"))).text,
            log("b", &(entry(2, "d") + &entry(3, "d")))
        );

        let disputed = merged(&base, &ours, &log("c", &entry(3, "d")));
        assert!(!disputed.is_clean && disputed.text.contains(&(entry(2, "d") + &entry(3, "d"))));
        assert!(
            disputed.text.contains(
                "<<<<<<< ours\n**Decision:** b\n=======\n**Decision:** c\n>>>>>>> theirs\n"
            )
        );
    }

    #[test]
    fn an_entry_goes_only_if_it_was_moved() {
        let base = format!("# Log\n{}{}{}", entry(1, "a"), entry(8, "b"), entry(9, "c"));
        let ours = format!("# Log\n{}", entry(1, "a"));
        assert_eq!(merged(&base, &ours, &base).text, ours + &entry(8, "b"));
    }
}
