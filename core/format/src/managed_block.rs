//! The block that we own inside an agent's instruction file. Every byte outside it is the user's.

use std::ops::Range;

use crate::markdown::Markdown;
use crate::{js, text};

pub const START: &str = "<!-- vibecompass:start - managed by VibeCompass, do not edit -->";
pub const END: &str = "<!-- vibecompass:end -->";

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: expected one start marker followed by one end marker")]
pub struct BrokenMarkers {
    pub line: u32,
}

/// The block with its markers. A marker is a whole line outside fences, so prose may quote one.
pub fn find(file: &str) -> Result<Option<Range<usize>>, BrokenMarkers> {
    let markdown = Markdown::parse_forgiving(file);
    let markers: Vec<_> =
        markdown.prose().filter(|line| matches!(js::trim_end(line.text), START | END)).collect();
    match markers[..] {
        [] => Ok(None),
        [start, end] if start.text.starts_with(START) && end.text.starts_with(END) => {
            Ok(Some(start.start..end.end()))
        }
        [.., last] => Err(BrokenMarkers { line: last.number }),
    }
}

pub fn wrap(body: &str) -> String {
    format!("{START}\n{}\n{END}", body.trim_end())
}

pub fn replace(file: &str, block: Range<usize>, body: &str) -> String {
    // Line ends alone are no reason to touch a file.
    if text::with_lf(&file[block.clone()]) == wrap(body) {
        file.to_owned()
    } else {
        text::splice(file, block, &wrap(body))
    }
}

pub fn append(file: &str, body: &str) -> String {
    text::append_paragraph(file, &format!("{}\n", wrap(body)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::markdown::escape;

    #[test]
    fn stray_markers_are_reported() {
        assert_eq!(find(&format!("a\n{END}\n{START}\n")), Err(BrokenMarkers { line: 3 }));
        assert_eq!(find(&format!("{START}\n")), Err(BrokenMarkers { line: 1 }));
        assert!(find(&format!("{0}\n{0}", wrap("x"))).is_err());
    }

    #[test]
    fn syncing_is_idempotent_and_keeps_the_users_bytes() {
        let quoted = [
            format!("See {START} and {END}."),
            format!("```\n{START}\n{END}\n```"),
            format!("    {END}"),
        ];
        let plain =
            ["# Title", "", "  ", "- item", "> quote", "<div>\n", "~~~\ncode\n~~~", "é\u{2028}"];
        let pieces: Vec<&str> = quoted.iter().map(String::as_str).chain(plain).collect();
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..2_000 {
            let line_end = ["\n", "\r\n"][random.usize(..2)];
            let mut prose = || -> String {
                let lines = (0..random.usize(1..5))
                    .map(|_| format!("{}\n", pieces[random.usize(..pieces.len())]));
                lines.collect::<String>().replace('\n', line_end)
            };
            let (before, after, name) = (prose(), prose(), prose());
            let body = format!("# {}\n- fixed", escape::one_line(&name));

            let file = append(&before, "old") + &after;
            let synced = replace(&file, find(&file).unwrap().unwrap(), &body);
            assert_eq!(synced, append(&before, &body) + &after);
            assert_eq!(replace(&synced, find(&synced).unwrap().unwrap(), &body), synced);
            assert_eq!(text::in_style_of(&before, &text::with_lf(&synced)), synced);
        }
    }
}
