//! One line of block YAML, split into its parts.

use crate::js;

pub struct Line<'a> {
    /// Leading spaces.
    pub indent: usize,
    /// Whether it opens a list item.
    pub is_item: bool,
    /// Where the text after the indent and any dash starts.
    pub column: usize,
    /// That text.
    pub content: &'a str,
    pub key: Option<&'a str>,
    /// What follows the key, or else the content; trimmed.
    pub value: &'a str,
}

impl<'a> Line<'a> {
    /// `None` for a blank line or a comment.
    pub fn split(text: &'a str) -> Option<Self> {
        js::non_blank(text).filter(|text| !text.starts_with('#'))?;
        let body = text.trim_start_matches(' ');
        let item = body.strip_prefix('-').filter(|rest| ends_token(rest));
        let content = item.map_or(body, js::trim_start);
        let entry = split_entry(content);
        Some(Self {
            indent: text.len() - body.len(),
            is_item: item.is_some(),
            column: text.len() - content.len(),
            content: js::trim_end(content),
            key: entry.map(|(key, _)| key),
            value: js::trim(entry.map_or(content, |(_, value)| value)),
        })
    }
}

fn split_entry(content: &str) -> Option<(&str, &str)> {
    let key_from = match content.chars().next()? {
        '[' | '{' | '#' => return None,
        quote @ ('"' | '\'') => content[1..].find(quote)? + 2,
        _ => 0,
    };
    let mut colons = content[key_from..].match_indices(':').map(|(at, _)| key_from + at);
    let colon = colons.find(|&at| ends_token(&content[at + 1..]))?;
    let key = js::trim_end(&content[..colon]);
    let is_key = if key_from > 0 { key.len() == key_from } else { without_comment(key) == key };
    (is_key && !key.is_empty()).then(|| (key, &content[colon + 1..]))
}

fn ends_token(rest: &str) -> bool {
    rest.chars().next().is_none_or(js::is_space)
}

/// The keys that every reader of these files accepts unquoted.
pub fn is_simple_key(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && key.chars().all(|c| js::is_word(c) || c == '-')
}

/// A `#` before a digit starts no comment, so that `Issue #12` stays whole.
pub fn without_comment(value: &str) -> &str {
    let comment = value.match_indices('#').map(|(at, _)| at).find(|&at| {
        value[..at].chars().next_back().is_none_or(js::is_space)
            && !value[at + 1..].starts_with(|c: char| c.is_ascii_digit())
    });
    js::trim_end(&value[..comment.unwrap_or(value.len())])
}
