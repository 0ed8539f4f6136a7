//! The line that opens an entry: `### D-001 — Title`.

use crate::{js, text};

/// Emphasis, code or brackets around the number or the whole heading.
const DECORATION: [char; 6] = ['*', '_', '~', '`', '[', ']'];
/// With the two hyphens that word processors put in.
const HYPHENS: [char; 5] = ['-', '\u{2010}', '\u{2011}', '–', '—'];

pub struct EntryHeading<'a> {
    pub level: usize,
    /// Whether it is written as the format asks, up to the title.
    pub is_standard: bool,
    /// Digits, or `None` for `D-NEXT`.
    pub digits: Option<&'a str>,
    pub title: &'a str,
    /// Whether a dash, a colon or a full stop stands before the title.
    pub has_separator: bool,
}

impl<'a> EntryHeading<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let line = text::without_bom(line);
        let content = line.trim_start_matches(' ');
        let marked = content.strip_prefix('#').filter(|_| line.len() - content.len() < 4)?;
        let spaced = marked.trim_start_matches('#');
        let decorated = js::trim(spaced);
        let bare = decorated.trim_start_matches(DECORATION);
        let id = bare.strip_prefix(['D', 'd'])?.strip_prefix(HYPHENS)?;
        let (digits, rest) = match text::split_digits(id) {
            Some((digits, rest)) => (Some(digits), rest),
            None => (None, text::strip_prefix_any_case(id, "NEXT")?),
        };
        let opener = &decorated[..decorated.len() - bare.len()];
        let rest = match rest.trim_start_matches(DECORATION) {
            _ if opener.is_empty() => rest,
            closed if closed.len() < rest.len() => closed,
            _ => rest.strip_suffix(opener).unwrap_or(rest),
        };
        if rest.starts_with(js::is_word) {
            return None;
        }
        let separated = rest.strip_prefix(". ").or_else(|| {
            let rest = js::trim_start(rest);
            rest.strip_prefix("-- ").or(rest.strip_prefix(text::DASHES)).or(rest.strip_prefix(':'))
        });
        let level = content.len() - spaced.len();
        Some(Self {
            level,
            is_standard: level == 3
                && line == content
                && spaced.starts_with(js::is_space)
                && opener.is_empty()
                && bare[1..].starts_with('-'),
            digits,
            title: js::trim(separated.unwrap_or(rest)),
            has_separator: separated.is_some(),
        })
    }

    pub fn id(&self) -> Option<u64> {
        self.digits?.parse().ok().filter(|id| *id < super::MAX_ID)
    }
}
