//! The `brief:` settings of `project.yaml`.

use globset::{Glob, GlobBuilder, GlobMatcher};
use serde::Serialize;
use ts_rs::TS;

use super::ProjectFile;
use crate::yaml::Value;
use crate::{js, text};

#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "BriefSettings")]
pub struct Settings {
    /// Whether opening or resuming a lane writes its brief.
    pub enabled: bool,
    enabled_declared: bool,
    pub exclude: Vec<String>,
    /// With any, no memory file is opened for a brief or a search.
    pub problems: Vec<String>,
    #[ts(type = "unknown[]")]
    repos: Vec<Value>,
}

impl Settings {
    pub fn of(project: &ProjectFile) -> Self {
        let brief = &project.settings["brief"];
        let patterns = brief["exclude"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let mut seen = std::collections::HashSet::new();
        let valid = patterns
            .map(js::trim)
            .filter(|pattern| exclude_glob(pattern).is_ok() && seen.insert(*pattern));
        Self {
            enabled: brief["enabled"] == true,
            enabled_declared: brief["enabled"].is_boolean(),
            exclude: valid.map(str::to_owned).collect(),
            problems: problems(brief),
            repos: project.settings["repos"].as_array().cloned().unwrap_or_default(),
        }
    }

    pub fn unreadable(problem: String) -> Self {
        Self { problems: vec![problem], ..Self::default() }
    }
}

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

/// A pattern over whole root-relative paths, with `*`, `?` and `**`.
fn exclude_glob(pattern: &str) -> Result<Glob, &'static str> {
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
        // To globset `?` is one byte. `Excludes::has` makes a byte of each character but these.
        let wide: String =
            pattern.chars().filter(|c| !c.is_ascii()).flat_map(|c| [',', c]).collect();
        let any = if wide.is_empty() { "?".to_owned() } else { format!("{{?{wide}}}") };
        GlobBuilder::new(&pattern.replace('?', &any))
            .literal_separator(true)
            .build()
            .map_err(|_| "is not a glob")
    }
}

/// The files that no brief or search may open.
#[derive(Default)]
pub struct Excludes(Vec<(String, GlobMatcher)>);

impl Excludes {
    /// Fails with the first pattern that is not valid.
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        let compile = |pattern: &String| {
            let pattern = text::folded(pattern);
            let glob = exclude_glob(&pattern)
                .map_err(|reason| format!("exclude pattern \"{pattern}\" {reason}"))?;
            Ok((pattern, glob.compile_matcher()))
        };
        patterns.iter().map(compile).collect::<Result<_, _>>().map(Self)
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.iter().any(|(pattern, matcher)| {
            let as_byte = |c: char| if c.is_ascii() || pattern.contains(c) { c } else { '\u{1}' };
            matcher.is_match(text::folded(path).chars().map(as_byte).collect::<String>())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_the_whole_path_in_any_case_and_script() {
        let has = |pattern: &str, path| Excludes::new(&[pattern.to_owned()]).unwrap().has(path);
        assert!(has("sessions/**", "sessions/a/b.md") && !has("sessions", "sessions/a.md"));
        assert!(has("**/A.md", "a.md") && has("x/**/a.md", "x/a.md") && !has("x/**", "x"));
        assert!(has("*/*.md", "x/a.md") && !has("*.md", "x/a.md") && !has("x?a.md", "x/a.md"));
        assert!(has("É?.md", "e\u{301}é.md") && has("é??.md", "é认证.md") && !has("??.md", "é.md"));
    }
}
