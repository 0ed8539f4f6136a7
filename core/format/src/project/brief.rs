//! The `brief:` settings of `project.yaml`.

use globset::{Glob, GlobBuilder};

use crate::js;
use crate::yaml::Value;

pub fn problems(settings: &Value) -> Vec<String> {
    let Value::Object(map) = settings else {
        return Vec::from_iter((!settings.is_null()).then(|| "brief must be a map".to_owned()));
    };
    let mut problems = Vec::new();
    for (key, value) in map {
        match (key.as_str(), value) {
            ("enabled", Value::Bool(_)) | ("enabled" | "exclude", Value::Null) => {}
            ("enabled", _) => problems.push("brief.enabled must be true or false".into()),
            ("exclude", Value::Array(patterns)) => {
                problems.extend(patterns.iter().filter_map(|pattern| {
                    let reason = exclude_glob(pattern.as_str().unwrap_or_default()).err()?;
                    Some(format!("brief.exclude pattern {pattern} {reason}"))
                }))
            }
            ("exclude", _) => problems.push("brief.exclude must be a list".into()),
            _ => problems.push(format!("unknown key brief.{key}")),
        }
    }
    problems
}

/// A pattern over whole root-relative paths, in any case, with `*`, `?` and `**`.
pub fn exclude_glob(pattern: &str) -> Result<Glob, &'static str> {
    let pattern = js::trim(pattern);
    let segments = || pattern.split('/');
    if pattern.starts_with('!') || pattern.contains(['[', ']', '{', '}', '\\']) {
        Err("may use only *, ? and **")
    } else if pattern.get(1..2) == Some(":")
        || segments().any(|segment| matches!(segment, "" | "." | ".."))
    {
        Err("must be a plain path from the root")
    } else if segments().any(|segment| segment.contains("**") && segment != "**") {
        Err("must use ** as a whole segment")
    } else {
        GlobBuilder::new(pattern)
            .literal_separator(true)
            .case_insensitive(true)
            .build()
            .map_err(|_| "is not a glob")
    }
}
