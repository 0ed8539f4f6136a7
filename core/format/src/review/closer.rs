//! Finds where a block ends, when code inside it may be fenced just as the block is.
//!
//! Ending early would cut a doc short without a word, so what is in doubt is refused.

use super::blocks::{self, BlockKind, Opener};
use crate::architecture::INVOLVED_FILES;
use crate::{js, markdown, text};

/// Positions and lengths count lines from the one under the opener.
pub enum Ending {
    At(usize),
    Unclear { fence: usize, length: usize },
    Never { length: usize },
}

#[derive(Clone, Copy)]
struct Fence {
    mark: char,
    width: usize,
    has_info: bool,
}

impl Fence {
    fn parse(line: &str) -> Option<Self> {
        let line = js::trim_start(line);
        let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let info = line.trim_start_matches(mark);
        let width = line.len() - info.len();
        (width >= 3 && !info.contains('`')).then(|| Self {
            mark,
            width,
            has_info: js::non_blank(info).is_some(),
        })
    }

    fn closes(self, open: Self) -> bool {
        self.mark == open.mark && self.width >= open.width && !self.has_info
    }
}

pub fn find(opener: &Opener, below: &[&str]) -> Ending {
    let (candidates, length) = candidates(opener, below);
    let lines = &below[..length];
    let is_blank = |at: usize| lines.get(at).is_none_or(|line| js::non_blank(line).is_none());
    // Code does not start with a blank line.
    let may_open = |at: usize| !is_blank(at + 1);
    let last_part = lines.iter().position(|line| opens_last_part(opener.kind, line));

    for pair in candidates.chunks(2) {
        let fence = pair[0];
        let is_whole = last_part.is_some_and(|part| part < fence);
        let Some(&next) = pair.get(1) else {
            let is_led_up_to =
                fence > 0 && (is_blank(fence - 1) || lines[fence - 1].ends_with(':'));
            let may_be_cut = may_open(fence) && is_led_up_to && !is_whole && length == below.len();
            return if may_be_cut { Ending::Unclear { fence, length } } else { Ending::At(fence) };
        };
        let goes_on = last_part.is_some_and(|part| part > next);
        match (may_open(fence), may_open(next)) {
            _ if opener.kind == BlockKind::Plan => return Ending::At(fence),
            _ if goes_on => {}
            _ if (fence + 1..next).all(is_blank) => return Ending::At(fence),
            (true, false) => {}
            (false, true) => return Ending::At(fence),
            (false, false) if is_whole => return Ending::At(fence),
            _ => return Ending::Unclear { fence, length },
        }
    }
    Ending::Never { length }
}

/// The lines that could close the block, and the number of lines before the next block.
fn candidates(opener: &Opener, lines: &[&str]) -> (Vec<usize>, usize) {
    let mut candidates = Vec::new();
    let mut inner: Option<Fence> = None;
    for (at, line) in lines.iter().enumerate() {
        let is_plain = !matches!(js::trim_start(line).as_bytes(), [b'`' | b'~', ..]);
        if is_plain && candidates.len() % 2 == 0 {
            continue;
        }
        let starts_next = if candidates.len() % 2 == 1 {
            blocks::meant_to_open(line).is_some()
        } else {
            // A doc may quote any block but a doc that is fenced as widely as itself.
            Opener::parse(line).is_some_and(|next| {
                let around = inner.filter(|_| candidates.is_empty()).map_or(0, |inner| inner.width);
                opener.kind != BlockKind::Doc
                    || (next.kind == BlockKind::Doc && next.width >= opener.width.max(around))
            })
        };
        if starts_next {
            return (candidates, at);
        }
        let Some(fence) = Fence::parse(line) else { continue };
        let is_narrower = fence.mark == '`' && fence.width < opener.width;
        match inner {
            Some(open) => inner = inner.filter(|_| !fence.closes(open)),
            None if is_narrower => {}
            None if fence.mark == '~' || fence.has_info || fence.width > opener.width => {
                inner = Some(fence);
            }
            None => candidates.extend(line.starts_with('`').then_some(at)),
        }
    }
    (candidates, lines.len())
}

fn opens_last_part(kind: BlockKind, line: &str) -> bool {
    match kind {
        BlockKind::Doc => markdown::heading(line)
            .is_some_and(|(level, title)| level == 2 && title.eq_ignore_ascii_case(INVOLVED_FILES)),
        BlockKind::Decision => text::strip_prefix_any_case(line, "**Rationale").is_some(),
        BlockKind::Plan => true,
    }
}
