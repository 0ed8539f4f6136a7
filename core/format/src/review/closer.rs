//! Finds where a block ends, when code inside it or after it may be fenced just as the block is.
//!
//! A wrong guess would cut a doc short without a word, so what is in doubt is refused.

use super::opener::{self, BlockKind, Opener};
use crate::architecture::INVOLVED_FILES;
use crate::{js, markdown, text};

/// Positions count lines from the one under the opener.
pub enum Ending {
    At(usize),
    /// This fence may end the block, or open code.
    Unclear(usize),
    /// With any code inside that is still open.
    Never(Option<usize>),
}

#[derive(Clone, Copy)]
pub struct Fence {
    width: usize,
    has_info: bool,
}

impl Fence {
    pub fn parse(line: &str) -> Option<Self> {
        let line = js::trim_start(line);
        let width = line.bytes().take_while(|byte| *byte == b'`').count();
        let info = &line[width..];
        (width >= 3 && !info.contains('`'))
            .then(|| Self { width, has_info: js::non_blank(info).is_some() })
    }

    pub fn closes(self, open: Self) -> bool {
        self.width >= open.width && !self.has_info
    }
}

/// The lines from an opener to the next block.
pub struct Stretch<'a> {
    kind: BlockKind,
    /// To the end of the output.
    lines: &'a [&'a str],
    pub length: usize,
    /// The fences that could close the block.
    bare: Vec<usize>,
    open_code: Option<(usize, Fence)>,
    /// Whether the block stands in a fence as wide as its own, as when a whole reply is quoted.
    is_wrapped: bool,
}

impl<'a> Stretch<'a> {
    pub fn below(opener: &Opener, lines: &'a [&'a str], around: Option<Fence>) -> Self {
        let is_wrapped = around.is_some_and(|fence| fence.width == opener.width);
        let (kind, bare) = (opener.kind, Vec::new());
        let mut stretch =
            Self { kind, lines, length: lines.len(), bare, open_code: None, is_wrapped };
        for (at, line) in lines.iter().enumerate() {
            let is_plain = !matches!(line.as_bytes(), [b'`' | b' ' | b'\t', ..]);
            if is_plain && stretch.bare.len().is_multiple_of(2) {
                continue;
            }
            if stretch.is_ended_by(line, opener) {
                stretch.length = at;
                break;
            }
            match (Fence::parse(line), stretch.open_code) {
                (None, _) => {}
                (Some(fence), Some((_, open))) => {
                    stretch.open_code.take_if(|_| fence.closes(open));
                }
                (Some(fence), None) if fence.width < opener.width => {}
                (Some(fence), None) if fence.has_info || fence.width > opener.width => {
                    stretch.open_code = Some((at, fence));
                }
                (Some(_), None) => stretch.bare.extend(line.starts_with('`').then_some(at)),
            }
        }
        stretch
    }

    fn is_ended_by(&self, line: &str, own: &Opener) -> bool {
        if self.bare.len() % 2 == 1 {
            return opener::attempted(line).is_some();
        }
        // A doc may quote any block but a doc that is fenced as widely as itself.
        Opener::parse(line).is_some_and(|next| {
            let around =
                self.open_code.filter(|_| self.bare.is_empty()).map_or(0, |(_, code)| code.width);
            own.kind != BlockKind::Doc
                || !self.bare.is_empty() && self.is_wrapped
                || (next.kind == BlockKind::Doc && next.width >= own.width.max(around))
        })
    }

    pub fn ending(&self) -> Ending {
        let last_part =
            self.lines[..self.length].iter().position(|line| self.opens_last_part(line));
        let is_whole_at = |fence| last_part.is_some_and(|part| part < fence);
        let mut bare = &self.bare[..];
        match bare {
            [first, ..] if self.kind == BlockKind::Plan => return Ending::At(*first),
            // The wrapper may be what was left open.
            [only] if self.lines[..*only].iter().all(|line| Fence::parse(line).is_none()) => {}
            [rest @ .., _wrappers] if self.is_wrapped && self.is_last() => bare = rest,
            // Each block may have a wrapper of its own.
            [own, wrappers] | [own, wrappers, _]
                if self.is_wrapped && self.are_adjacent(*own, *wrappers) && is_whole_at(*own) =>
            {
                return Ending::At(*own);
            }
            _ => {}
        }
        let (pairs, &[last]) = bare.as_chunks::<2>() else {
            return match bare.first() {
                Some(&first) if !self.leads_on(first) => Ending::Unclear(first),
                _ => Ending::Never(self.open_code.map(|(at, _)| at)),
            };
        };
        // One of each pair opens code: the first inside the block, or the second after its end.
        for &[first, second] in pairs {
            match (self.openness(first), self.openness(second)) {
                _ if last_part.is_some_and(|part| part > second) => {}
                (inside, after) if inside > after && (after < 2 || inside >= 4) => {}
                (inside, after @ 3..) if after > inside => return Ending::At(first),
                _ => return Ending::Unclear(first),
            }
        }
        if self.may_open_cut_code(last, is_whole_at(last)) {
            Ending::Unclear(last)
        } else {
            Ending::At(last)
        }
    }

    /// How much a fence looks like the start of code, from 0 to 5.
    fn openness(&self, fence: usize) -> u8 {
        2 * u8::from(self.leads_on(fence))
            + 2 * u8::from(self.is_announced(fence))
            + u8::from(self.is_set_off(fence))
    }

    /// Any one sign of that is common after a real end.
    fn may_open_cut_code(&self, fence: usize, is_whole: bool) -> bool {
        let last_line =
            self.lines.iter().rev().find_map(|line| js::non_blank(line)).unwrap_or_default();
        let trails_off = !last_line.ends_with(|c: char| ".!?`".contains(c) || !c.is_ascii());
        let signs = match self.is_last() {
            true => [!is_whole, self.is_announced(fence) || self.is_set_off(fence), trails_off],
            false => [!is_whole, self.is_announced(fence), false],
        };
        self.leads_on(fence) && signs.iter().filter(|sign| **sign).count() >= 2
    }

    fn is_last(&self) -> bool {
        self.length == self.lines.len()
    }

    fn is_blank(&self, at: usize) -> bool {
        self.lines.get(at).is_none_or(|line| js::non_blank(line).is_none())
    }

    fn leads_on(&self, fence: usize) -> bool {
        !self.is_blank(fence + 1) && self.bare.binary_search(&(fence + 1)).is_err()
    }

    fn is_set_off(&self, fence: usize) -> bool {
        fence > 0 && self.is_blank(fence - 1)
    }

    fn is_announced(&self, fence: usize) -> bool {
        let above = self.lines[..fence].iter().rev().find_map(|line| js::non_blank(line));
        above.is_some_and(|line| line.ends_with(':'))
    }

    fn are_adjacent(&self, upper: usize, lower: usize) -> bool {
        (upper + 1..lower).all(|at| self.is_blank(at))
    }

    fn opens_last_part(&self, line: &str) -> bool {
        match self.kind {
            BlockKind::Doc => markdown::heading(line).is_some_and(|(level, title)| {
                level == 2 && title.eq_ignore_ascii_case(INVOLVED_FILES)
            }),
            _ => text::strip_prefix_any_case(line, "**Rationale").is_some(),
        }
    }
}
