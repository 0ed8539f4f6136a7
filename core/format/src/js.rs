//! JavaScript's string semantics, on which the formats were defined. See also [`crate::collation`].

/// JavaScript counts U+FEFF as whitespace and U+0085 not; Rust does the opposite.
pub fn is_space(c: char) -> bool {
    c == '\u{feff}' || (c != '\u{85}' && c.is_whitespace())
}

/// The characters between which `\b` finds no boundary.
pub fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn trim(text: &str) -> &str {
    trim_end(trim_start(text))
}

/// Most text has nothing to trim, and one byte shows that without decoding.
pub fn trim_start(text: &str) -> &str {
    match text.as_bytes() {
        [] | [b'!'..=b'~', ..] => text,
        [b' ', b'!'..=b'~', ..] => &text[1..],
        _ => text.trim_start_matches(is_space),
    }
}

pub fn trim_end(text: &str) -> &str {
    match text.as_bytes().last() {
        None | Some(b'!'..=b'~') => text,
        _ => text.trim_end_matches(is_space),
    }
}

/// The trimmed text, unless nothing is left.
pub fn non_blank(text: &str) -> Option<&str> {
    Some(trim(text)).filter(|text| !text.is_empty())
}

/// `String.length`: UTF-16 code units.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Turns byte offsets into JavaScript's. Holds the end of each character that is not ASCII, in both.
pub struct Offsets(Vec<(usize, usize)>);

impl Offsets {
    pub fn of(text: &str) -> Self {
        let mut surplus = 0;
        let wide = text.char_indices().filter(|(_, c)| !c.is_ascii()).map(|(at, c)| {
            surplus += c.len_utf8() - c.len_utf16();
            (at + c.len_utf8(), at + c.len_utf8() - surplus)
        });
        Self([(0, 0)].into_iter().chain(wide).collect())
    }

    pub fn in_utf16(&self, offset: usize) -> usize {
        let (bytes, units) = self.0[self.0.partition_point(|(end, _)| *end <= offset) - 1];
        units + offset - bytes
    }
}

/// Cuts to at most `limit` code units, the last three of them dots.
pub fn ellipsize(text: &str, limit: usize) -> String {
    if length(text) <= limit {
        return text.to_owned();
    }
    let mut used = 0;
    let kept = text.chars().take_while(|c| {
        used += c.len_utf16();
        used + 3 <= limit
    });
    kept.chain("...".chars()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trims_the_javascript_set() {
        assert_eq!(trim("\u{feff}\u{a0} a\u{85}\n"), "a\u{85}");
    }

    #[test]
    fn ellipsis_never_splits_a_character() {
        assert_eq!(ellipsize("abcdef", 6), "abcdef");
        assert_eq!(ellipsize("ab😀cdef", 6), "ab...");
    }
}
