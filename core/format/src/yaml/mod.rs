//! The one way in and out of YAML. Values are JSON values, with keys in file order.

mod dialect;
mod edit;
mod line;
#[cfg(test)]
mod tests;
mod write;

pub use edit::set;
pub use line::is_simple_key;
pub use serde_json::Value;
pub use write::{Quoting, write};

pub type Map = serde_json::Map<String, Value>;

pub const MAX_DEPTH: usize = 64;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {reason}")]
pub struct YamlError {
    pub line: u32,
    pub reason: String,
}

impl YamlError {
    fn from_library(error: &serde_yaml::Error, standard: &str) -> Self {
        let message = error.to_string();
        // The library's own position counts columns of the rewritten text.
        let cause = message.split(" at line ").next().unwrap_or_default();
        let (line, column) = error
            .location()
            .map_or((1, 0), |location| (location.line() as u32, location.column() - 1));
        // For a repeated key it points at the start of the map.
        let repeated =
            cause.split_once("duplicate entry with key ").map(|(_, key)| key.trim_matches('"'));
        let mut uses = standard.lines().zip(1..).skip(line as usize - 1).filter(|(raw, _)| {
            line::Line::split(raw).is_some_and(|entry| {
                repeated.is_some() && entry.key == repeated && entry.column == column
            })
        });
        // For a key or a quote that never ends it points at where it gave up.
        let unfinished = message.split_once("while scanning").and_then(|(_, context)| {
            crate::text::split_digits(context.split_once(" at line ")?.1)?.0.parse().ok()
        });
        Self {
            line: uses.nth(1).map(|(_, number)| number).or(unfinished).unwrap_or(line),
            reason: format!("invalid YAML: {cause}"),
        }
    }

    fn too_deep(line: u32) -> Self {
        Self { line, reason: format!("YAML is nested deeper than the limit of {MAX_DEPTH}") }
    }
}

/// Reads a map or a list. A file with no content is an empty map.
pub fn parse(text: &str) -> Result<Value, YamlError> {
    let standard = dialect::to_standard(text)?;
    let parsed = serde_yaml::from_str(&standard)
        .map_err(|error| YamlError::from_library(&error, &standard))?;
    match to_json(parsed, 0).ok_or(YamlError::too_deep(1))? {
        Value::Null => Ok(Value::Object(Map::new())),
        collection @ (Value::Object(_) | Value::Array(_)) => Ok(collection),
        _ => Err(YamlError { line: 1, reason: "invalid YAML: expected `key: value`".into() }),
    }
}

/// A scalar as text: `component: 404` names a component as well as any word.
pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// As [`text`], untrimmed, unless it is blank.
pub fn filled_text(value: &Value) -> Option<String> {
    text(value).filter(|text| crate::js::non_blank(text).is_some())
}

/// The non-blank scalars of a list. One scalar counts as a list of itself.
pub fn text_list(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(filled_text).collect()
}

/// A map less its absent keys, for writing.
pub fn without_nulls(mut map: Value) -> Value {
    if let Some(entries) = map.as_object_mut() {
        entries.retain(|_, value| !value.is_null());
    }
    map
}

fn to_json(value: serde_yaml::Value, depth: usize) -> Option<Value> {
    use serde_yaml::Value as Yaml;
    if depth > MAX_DEPTH {
        return None;
    }
    let inner = |value| to_json(value, depth + 1);
    Some(match value {
        Yaml::Null => Value::Null,
        Yaml::Bool(flag) => flag.into(),
        Yaml::Number(number) => {
            number.as_i64().map_or_else(|| number.to_string().into(), Value::from)
        }
        Yaml::String(text) => text.into(),
        Yaml::Sequence(items) => Value::Array(items.into_iter().map(inner).collect::<Option<_>>()?),
        Yaml::Mapping(entries) => {
            let mut map = Map::new();
            for (key, value) in entries {
                let key = inner(key)?;
                map.insert(text(&key).unwrap_or_else(|| key.to_string()), inner(value)?);
            }
            Value::Object(map)
        }
        Yaml::Tagged(tagged) => inner(tagged.value)?,
    })
}
