//! Bytes to text, and the small string tools that every format shares.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

pub const BOM: char = '\u{feff}';

pub struct Decoded<'a> {
    /// Keeps a UTF-8 byte order mark, which hashes cover.
    pub text: Cow<'a, str>,
    pub encoding: &'static str,
    /// The line of the first bytes that were not text in that encoding.
    pub damaged_line: Option<u32>,
}

pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (encoding, skip) =
        Encoding::for_bom(bytes).filter(|(encoding, _)| *encoding != UTF_8).unwrap_or((UTF_8, 0));
    let (text, had_errors) = encoding.decode_without_bom_handling(&bytes[skip..]);
    Decoded::new(text, encoding.name(), had_errors)
}

impl<'a> From<&'a str> for Decoded<'a> {
    fn from(text: &'a str) -> Self {
        Self::new(text.into(), "UTF-8", false)
    }
}

impl<'a> Decoded<'a> {
    fn new(text: Cow<'a, str>, encoding: &'static str, had_errors: bool) -> Self {
        let damage =
            if had_errors { text.find('\u{fffd}') } else { memchr::memchr(0, text.as_bytes()) };
        let damaged_line = damage.map(|at| text[..at].matches('\n').count() as u32 + 1);
        Self { text, encoding, damaged_line }
    }

    /// Why writing this text back would not give the same bytes.
    pub fn not_utf8(&self) -> Option<String> {
        match self.damaged_line {
            Some(line) => Some(format!(
                "is not valid {} at line {line} (Windows-1252, or UTF-16 with no byte order mark?)",
                self.encoding
            )),
            None => (self.encoding != UTF_8.name()).then(|| format!("is {}", self.encoding)),
        }
    }

    /// Why the text is not what the file says. Sound UTF-16 has no damage.
    pub fn damage(&self) -> Option<String> {
        self.damaged_line.and(self.not_utf8())
    }
}

pub fn without_bom(text: &str) -> &str {
    text.strip_prefix(BOM).unwrap_or(text)
}

/// Each line with its byte offset. LF, CRLF and a lone CR all end a line.
pub fn lines_at(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let line = (start, &rest[..length]);
        start = after_line_end(text, start + length);
        Some(line)
    })
}

pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    lines_at(text).map(|(_, line)| line)
}

/// The offset past the line end at `at`, if there is one.
pub fn after_line_end(text: &str, at: usize) -> usize {
    match text.as_bytes()[at..] {
        [b'\r', b'\n', ..] => at + 2,
        [b'\r' | b'\n', ..] => at + 1,
        _ => at,
    }
}

/// The line end that `text` uses first.
pub fn line_end(text: &str) -> &str {
    text.find(['\r', '\n']).map_or("\n", |at| &text[at..after_line_end(text, at)])
}

/// `addition`, written with LF, in the line ends of `file`.
pub fn in_style_of(file: &str, addition: &str) -> String {
    addition.replace('\n', line_end(file))
}

pub fn with_lf(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// Replaces a range of `file`, keeping every other byte and the file's line ends.
pub fn splice(file: &str, range: std::ops::Range<usize>, addition: &str) -> String {
    [&file[..range.start], &in_style_of(file, addition), &file[range.end..]].concat()
}

/// Adds whole lines at the end of `file`.
pub fn append_lines(file: &str, addition: &str) -> String {
    let is_open = !without_bom(file).is_empty() && !file.ends_with(['\r', '\n']);
    let lead = if is_open { "\n" } else { "" };
    splice(file, file.len()..file.len(), &format!("{lead}{addition}"))
}

/// Adds whole lines at the end of `file`, after a blank one.
pub fn append_paragraph(file: &str, addition: &str) -> String {
    let has_gap = lines(file).last().is_none_or(|line| crate::js::trim(line).is_empty());
    append_lines(file, &format!("{}{addition}", if has_gap { "" } else { "\n" }))
}

pub fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

pub fn strip_suffix_any_case<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, tail) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    tail.eq_ignore_ascii_case(suffix).then_some(rest)
}

/// The leading ASCII digits, if any, and what follows them.
pub fn split_digits(text: &str) -> Option<(&str, &str)> {
    let count = text.bytes().take_while(u8::is_ascii_digit).count();
    (count > 0).then(|| text.split_at(count))
}

/// A leading `NNNN-NN-NN`, calendar date or not, and what follows it.
pub fn split_date(text: &str) -> Option<(&str, &str)> {
    let (date, rest) = text.split_at_checked(10)?;
    let fits = |(at, byte): (usize, u8)| {
        if at == 4 || at == 7 { byte == b'-' } else { byte.is_ascii_digit() }
    };
    date.bytes().enumerate().all(fits).then_some((date, rest))
}

pub fn is_calendar_date(text: &str) -> bool {
    let date = || {
        let (date, "") = split_date(text)? else { return None };
        jiff::civil::Date::new(
            date[..4].parse().ok()?,
            date[5..7].parse().ok()?,
            date[8..].parse().ok()?,
        )
        .ok()
    };
    date().is_some()
}

/// The dashes that people type where the formats write an em dash.
pub const DASHES: [char; 3] = ['—', '–', '-'];

pub fn capitalized(word: &str) -> String {
    let mut chars = word.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// In Unicode's composed form, since systems differ in which they write.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { crate::unicode::compose(text) }
}

/// The same for names that differ only in case or Unicode form.
pub fn folded(name: &str) -> String {
    composed(name).to_lowercase()
}

/// On one line, with single spaces.
pub fn collapsed(text: &str) -> String {
    let words = text.split(|c: char| crate::js::is_space(c) || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// At most `limit` code points, the last of them `…` if there were more.
pub fn cut(text: &str, limit: usize) -> String {
    let mut ends = text.char_indices().skip(limit - 1);
    match (ends.next(), ends.next()) {
        (Some((end, _)), Some(_)) => format!("{}…", &text[..end]),
        _ => text.to_owned(),
    }
}

/// On one line and at most `limit` code points, cut at the end of a sentence or else of a word.
pub fn shorten(text: &str, limit: usize) -> String {
    const MARK: &str = " …[cut]";
    let text = collapsed(text);
    let mut ends = text.char_indices().map(|(at, _)| at).skip(limit - MARK.chars().count());
    let (Some(end), Some(_)) = (ends.next(), ends.nth(MARK.chars().count() - 1)) else {
        return text;
    };
    let after = |marks: &[&str]| {
        let ends = marks.iter().filter_map(|mark| Some(text[..end].rfind(mark)? + mark.len()));
        ends.max().filter(|at| *at > end * 3 / 5)
    };
    let end = after(&[". ", "? ", "! ", "。"]).or_else(|| after(&[" "])).unwrap_or(end);
    [text[..end].trim_end(), MARK].concat()
}

/// Text from a cloned file must not drive the terminal. The escape is also valid inside JSON.
pub fn harmless(text: String) -> String {
    let drives_terminal = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(drives_terminal) {
        return text;
    }
    text.chars()
        .map(|c| if drives_terminal(c) { format!("\\u{:04x}", c as u32) } else { c.into() })
        .collect()
}

/// Where `part`, a slice of `whole`, starts in it.
pub fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_clean_utf8_may_be_written_back() {
        assert_eq!(decode(b"\xef\xbb\xbfa").text, "\u{feff}a");
        assert_eq!(decode(b"\xef\xbb\xbfa").not_utf8(), None);
        assert_eq!(decode(b"\xff\xfea\0").text, "a");
        assert_eq!(decode(b"\xff\xfea\0").not_utf8().unwrap(), "is UTF-16LE");
        assert_eq!(decode(b"a\ncaf\xe9").damaged_line, Some(2));
        assert_eq!(decode(b"a\0b\0").damaged_line, Some(1));
    }

    #[test]
    fn additions_follow_the_files_line_ends() {
        assert_eq!(append_lines("a\r\nb", "c\n"), "a\r\nb\r\nc\r\n");
        assert_eq!(append_paragraph("a\n", "c\n"), "a\n\nc\n");
        assert_eq!(append_paragraph("", "c\n"), "c\n");
        assert_eq!(lines("a\rb\r\n\nc").collect::<Vec<_>>(), ["a", "b", "", "c"]);
    }
}
