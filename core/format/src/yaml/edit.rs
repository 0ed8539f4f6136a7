//! Changes one key of a YAML file and no other line, so comments and unknown keys survive.

use std::ops::Range;

use super::line::{Line, without_comment};
use super::write::{is_block, write_block};
use super::{Map, Quoting, Value, YamlError, parse};
use crate::text;

/// Sets the value at a path of keys, creating the maps on the way.
pub fn set(
    source: &str,
    path: &[&str],
    value: Value,
    quoting: Quoting,
) -> Result<String, YamlError> {
    let cannot = || YamlError {
        line: 1,
        reason: format!("cannot set {} in this layout; set it by hand", path.join(".")),
    };
    let mut wanted = parse(source)?;
    let mut slot = &mut wanted;
    for key in path {
        if slot.is_null() {
            *slot = Value::Object(Map::new());
        }
        slot = slot.as_object_mut().ok_or_else(cannot)?.entry(*key).or_insert(Value::Null);
    }
    *slot = value;

    let bom = source.len() - text::without_bom(source).len();
    let rows: Vec<Row> = text::lines_at(&source[bom..])
        .filter_map(|(start, raw)| {
            Some(Row { line: Line::split(raw)?, span: bom + start..bom + start + raw.len() })
        })
        .filter(|row| row.line.indent > 0 || !matches!(row.line.content, "---" | "..."))
        .collect();
    let edited = edit_map(source, &rows, path, &wanted, quoting);
    // Layouts that this editor misjudges must not cost the user a value.
    if parse(&edited).is_ok_and(|reread| reread == wanted) { Ok(edited) } else { Err(cannot()) }
}

struct Row<'a> {
    line: Line<'a>,
    span: Range<usize>,
}

/// Makes the entry `path[0]` of the map written in `rows` say what `wanted` says.
fn edit_map(source: &str, rows: &[Row], path: &[&str], wanted: &Value, quoting: Quoting) -> String {
    let (key, value) = (path[0], &wanted[path[0]]);
    let indent = rows.first().map_or(0, |row| row.line.indent);
    let mut entry = " ".repeat(indent);
    write_block(
        &mut entry,
        &Value::Object(Map::from_iter([(key.into(), value.clone())])),
        "",
        indent,
        quoting,
    );

    let is_sibling =
        |row: &Row| row.line.indent <= indent && !row.line.is_item && row.line.key.is_some();
    let Some(first) = rows.iter().position(|row| is_sibling(row) && row.line.key == Some(key))
    else {
        return match rows.last() {
            Some(last) => text::splice(
                source,
                last.span.end..last.span.end,
                &format!("\n{}", entry.trim_end()),
            ),
            None => text::append_lines(source, &entry),
        };
    };
    let head = &rows[first];
    let below = &rows[first + 1..];
    let children = &below[..below.iter().position(is_sibling).unwrap_or(below.len())];
    let written = without_comment(head.line.value);
    if path.len() > 1 && written.is_empty() && !children.is_empty() {
        return edit_map(source, children, &path[1..], value, quoting);
    }
    let comment = &head.line.value[written.len()..];
    let is_comment = !written.starts_with(['"', '\'']) || written[1..].ends_with(&written[..1]);
    let mut entry = entry.trim_end().to_owned();
    if is_comment && !comment.is_empty() {
        let at =
            if is_block(value) { entry.find('\n').unwrap_or(entry.len()) } else { entry.len() };
        entry.insert_str(at, &format!(" {}", comment.trim_start()));
    }
    text::splice(source, head.span.start..children.last().unwrap_or(head).span.end, &entry)
}
