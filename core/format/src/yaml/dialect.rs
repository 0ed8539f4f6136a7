//! Rewrites the dialect that memory files use into standard YAML, line for line.
//!
//! In the dialect a one-line value is plain text unless it is `null`, `true`, `false`, an integer,
//! quoted, or a well-formed flow collection. So `component: Auth (Split: Core)` and `feature: 1.0`
//! are text, where YAML would reject the first and retype the second.

use std::borrow::Cow;

use super::line::{Line, is_simple_key, without_comment};
use super::write::quoted;
use super::{MAX_DEPTH, YamlError};
use crate::{js, text};

/// Keys that hold a name or prose, so that `name: 007` and `component: [WIP]` stay as typed.
const TEXT_KEYS: [&str; 14] = [
    "name",
    "slug",
    "description",
    "id",
    "path",
    "default_branch",
    "project_id",
    "domain",
    "feature",
    "component",
    "status",
    "working_on",
    "current",
    "lane_id",
];

pub fn to_standard(source: &str) -> Result<String, YamlError> {
    let mut lines: Vec<Cow<str>> = text::lines(text::without_bom(source)).map(Cow::from).collect();
    // A closing `---`, as frontmatter has, would start a second document.
    let last = lines.iter().rposition(|raw| Line::split(raw).is_some());
    lines.truncate(last.filter(|&last| js::trim_end(&lines[last]) == "---").unwrap_or(lines.len()));
    let mut standard = String::with_capacity(source.len() + 64);
    let mut guard = FlowGuard::default();
    let mut at = 0;
    while at < lines.len() {
        align_item(&mut lines[at..]);
        at += 1;
        let number = at as u32;
        if let Some(line) = Line::split(&lines[at - 1]) {
            if !line.is_item && line.content.starts_with(js::is_space) {
                return Err(YamlError {
                    line: number,
                    reason: "indent YAML with plain spaces, not tabs".into(),
                });
            }
            match rewrite(line, &lines[at..], number)? {
                Rewritten::OneLine { text, below } => {
                    standard.extend([text, "\n".repeat(below)]);
                    at += below;
                }
                Rewritten::Verbatim { below, is_block_scalar } => {
                    let value = lines[at - 1..at + below].join("\n");
                    if !is_block_scalar {
                        guard.check(&value, number)?;
                    }
                    standard.push_str(&value);
                    at += below;
                }
            }
        }
        standard.push('\n');
    }
    Ok(standard)
}

/// Moves the later keys of a list item right, if they stand left of its first.
fn align_item(lines: &mut [Cow<str>]) {
    let Some((head, rest)) = lines.split_first_mut() else { return };
    let Some(item) = Line::split(head).filter(|line| line.is_item && line.key.is_some()) else {
        return;
    };
    let next = rest.iter().find_map(|raw| Line::split(raw)).filter(|next| !next.is_item);
    if let Some(indent) = next
        .map(|next| next.indent)
        .filter(|indent| (item.indent + 1..item.column).contains(indent))
    {
        let count = lines_under(rest, item.indent);
        for line in &mut rest[..count] {
            line.to_mut().insert_str(0, &" ".repeat(item.column - indent));
        }
    }
}

enum Rewritten {
    /// In place of this line and so many below it.
    OneLine { text: String, below: usize },
    /// Standard YAML already, over this line and so many below it.
    Verbatim { below: usize, is_block_scalar: bool },
}

fn rewrite(mut line: Line, rest: &[Cow<str>], number: u32) -> Result<Rewritten, YamlError> {
    if line.key.is_none() && !line.is_item {
        return Ok(Rewritten::Verbatim { below: 0, is_block_scalar: false });
    }
    let next =
        rest.iter().find_map(|raw| Line::split(raw)).filter(|next| next.indent > line.indent);
    if line.is_item && next.is_none() && !line.key.is_some_and(is_simple_key) {
        // `- Two words: x` is a sentence.
        (line.key, line.value) = (None, line.content);
    }
    let value = without_comment(line.value);
    let owner = if line.key.is_some() { line.column } else { line.indent };
    let is_block_scalar = is_block_header(value) && lines_under(rest, owner) > 0;

    let continued = next.filter(|next| next.indent > owner && !is_block_scalar);
    let is_prose = continued.as_ref().is_some_and(|next| next.key.is_none() && !next.is_item);
    let wrapped = is_prose.then(|| unwrap_text(value, rest, owner)).flatten();

    if let Some(next) = continued.filter(|_| !value.is_empty() && wrapped.is_none()) {
        let is_open =
            value.starts_with(['[', '{', '"', '\'']) && !value.ends_with([']', '}', '"', '\'']);
        match (line.key, next.key) {
            // The keys of a list item need not line up under the first.
            (Some(_), Some(_)) if line.is_item && !is_open => line.column = next.indent,
            _ => {
                return Ok(Rewritten::Verbatim {
                    below: lines_under(rest, owner),
                    is_block_scalar,
                });
            }
        }
    }
    if is_block_scalar {
        return Ok(Rewritten::Verbatim { below: lines_under(rest, owner), is_block_scalar });
    }

    let mut text = " ".repeat(line.indent);
    if line.is_item {
        text.push('-');
        text.push_str(&" ".repeat((line.column - line.indent - 1).max(1)));
    }
    if let Some(key) = line.key {
        text.push_str(key);
        text.push_str(": ");
    }
    let is_text = line.key.is_some_and(|key| TEXT_KEYS.contains(&key));
    let (value, below) = match wrapped {
        Some((whole, below)) => (quoted(&whole), below),
        None => (standard_value(line.value, is_text, number)?, 0),
    };
    Ok(Rewritten::OneLine { text: text + &value, below })
}

/// Plain text that goes on below, joined here because YAML would cut it at `#12`, and its line count.
fn unwrap_text(first: &str, rest: &[Cow<str>], owner: usize) -> Option<(String, usize)> {
    let below = &rest[..lines_under(rest, owner)];
    let mut parts = Vec::from_iter(js::non_blank(first));
    for line in below.iter().filter_map(|raw| Line::split(raw)) {
        parts.push((line.key.is_none() && !line.is_item).then_some(without_comment(line.content))?);
    }
    let whole = parts.join(" ");
    (whole.contains(" #") && !whole.starts_with(['[', '{', '"', '\'', '|', '>']))
        .then_some((whole, below.len()))
}

/// How many of `rest` hold a value that continues to the right of `column`.
fn lines_under(rest: &[Cow<str>], column: usize) -> usize {
    let is_blank = |line: &Cow<str>| js::trim(line).is_empty();
    let is_deeper =
        |line: &Cow<str>| line.bytes().take_while(|&byte| byte == b' ').count() > column;
    let inside = rest.iter().take_while(|line| is_blank(line) || is_deeper(line)).count();
    if rest[..inside].iter().all(is_blank) { 0 } else { inside }
}

fn is_block_header(value: &str) -> bool {
    value.len() <= 3
        && value
            .strip_prefix(['|', '>'])
            .is_some_and(|rest| rest.chars().all(|c| matches!(c, '+' | '-' | '1'..='9')))
}

fn standard_value(written: &str, is_text: bool, number: u32) -> Result<String, YamlError> {
    if let Some(text) = unquote(written) {
        return Ok(quoted(&text));
    }
    let value = without_comment(written);
    if matches!(value, "" | "null" | "~" | "[]" | "{}") {
        return Ok(value.to_owned());
    }
    if is_text {
        return Ok(quoted(value));
    }
    if value.starts_with(['[', '{']) {
        FlowGuard::default().check(written, number)?;
        if serde_yaml::from_str::<serde_yaml::Value>(written).is_ok() {
            return Ok(written.to_owned());
        }
    }
    Ok(match value.parse::<i64>() {
        Ok(integer) if !value.starts_with('+') => integer.to_string(),
        _ if matches!(value, "true" | "false") => value.to_owned(),
        _ => quoted(value),
    })
}

/// The text of a quoted value, which a comment may follow.
fn unquote(written: &str) -> Option<String> {
    let quote = written.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let well_formed = if quote == '"' { json_string(written) } else { single_quoted(written) };
    if let Some((text, rest)) = well_formed
        && (rest.is_empty() || js::trim_start(rest).starts_with('#'))
    {
        return Some(text);
    }
    // `"C:\dir"` and `'Bob's'` mean what stands between the outer quotes.
    [written, without_comment(written)]
        .iter()
        .find_map(|value| value[1..].strip_suffix(quote))
        .map(str::to_owned)
}

fn json_string(written: &str) -> Option<(String, &str)> {
    let mut values = serde_json::Deserializer::from_str(written).into_iter();
    let text = values.next()?.ok()?;
    Some((text, &written[values.byte_offset()..]))
}

fn single_quoted(written: &str) -> Option<(String, &str)> {
    let mut end = 1;
    loop {
        end += written[end..].find('\'')?;
        if !written[end + 1..].starts_with('\'') {
            return Some((written[1..end].replace("''", "'"), &written[end + 1..]));
        }
        end += 2;
    }
}

/// Refuses the two things that cost the YAML library more than linear time.
#[derive(Default)]
struct FlowGuard {
    depth: usize,
    has_anchor: bool,
}

impl FlowGuard {
    fn check(&mut self, text: &str, line: u32) -> Result<(), YamlError> {
        let mut previous = b',';
        for byte in text.bytes().filter(|byte| !byte.is_ascii_whitespace()) {
            let starts_value = b"[{,:-?".contains(&previous);
            match byte {
                b'[' | b'{' => self.depth += 1,
                b']' | b'}' => self.depth = self.depth.saturating_sub(1),
                b'&' if starts_value => self.has_anchor = true,
                b'*' if starts_value && self.has_anchor => {
                    return Err(YamlError {
                        line,
                        reason: "YAML aliases are not supported".into(),
                    });
                }
                _ => {}
            }
            if self.depth > MAX_DEPTH {
                return Err(YamlError::too_deep(line));
            }
            previous = byte;
        }
        Ok(())
    }
}
