//! Writes block YAML in the subset that every reader of these files accepts.

use std::fmt::Write;

use super::Value;
use super::line::is_simple_key;
use crate::js;

#[derive(Clone, Copy)]
pub enum Quoting {
    WhereNeeded,
    /// Also quotes every string that is not under one of these keys.
    AllBut(&'static [&'static str]),
}

pub fn write(value: &Value, quoting: Quoting) -> String {
    let mut out = String::new();
    write_block(&mut out, value, "", 0, quoting);
    out
}

/// Writes a collection whose first line is already indented.
pub(super) fn write_block(
    out: &mut String,
    value: &Value,
    key: &str,
    indent: usize,
    quoting: Quoting,
) {
    let margin = |index| " ".repeat(if index == 0 { 0 } else { indent });
    match value {
        Value::Object(map) if !map.is_empty() => {
            for (index, (key, value)) in map.iter().enumerate() {
                out.push_str(&margin(index));
                out.push_str(&if is_simple_key(key) { key.clone() } else { quoted(key) });
                out.push(':');
                out.push_str(&if is_block(value) {
                    format!("\n{}", " ".repeat(indent + 2))
                } else {
                    " ".into()
                });
                write_block(out, value, key, indent + 2, quoting);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                out.push_str(&margin(index));
                out.push_str("- ");
                write_block(out, item, key, indent + 2, quoting);
            }
        }
        Value::String(text) => {
            let is_forced = matches!(quoting, Quoting::AllBut(plain) if !plain.contains(&key));
            out.push_str(&if is_forced || needs_quotes(text) {
                quoted(text)
            } else {
                text.clone()
            });
            out.push('\n');
        }
        other => {
            let _ = writeln!(out, "{other}");
        }
    }
}

pub(super) fn is_block(value: &Value) -> bool {
    match value {
        Value::Object(map) => !map.is_empty(),
        Value::Array(items) => !items.is_empty(),
        _ => false,
    }
}

fn needs_quotes(text: &str) -> bool {
    let mut neighbours = text.chars().zip(text.chars().skip(1));
    text.is_empty()
        || js::trim(text) != text
        || text.starts_with(|c| "-?:,[]{}#&*!|>'\"%@`".contains(c))
        || text.ends_with(':')
        || text.contains(is_unprintable)
        || neighbours.any(|(a, b)| (a == ':' && js::is_space(b)) || (js::is_space(a) && b == '#'))
        || could_be_retyped(text)
}

fn could_be_retyped(text: &str) -> bool {
    ["null", "~", "true", "false", ".inf", ".nan"]
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word))
        || ["0x", "0o", "0b"].iter().any(|radix| text.starts_with(radix))
        || (text.contains(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok())
}

fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// A JSON string that is also a YAML one.
pub(super) fn quoted(text: &str) -> String {
    let json = Value::from(text).to_string();
    if !json.contains(is_unprintable) {
        return json;
    }
    json.chars()
        .map(|c| if is_unprintable(c) { format!("\\u{:04x}", c as u32) } else { c.into() })
        .collect()
}
