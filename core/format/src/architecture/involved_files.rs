//! The files that a doc says it covers, as `repo:path`.

use std::collections::HashMap;

use super::INVOLVED_FILES;
use crate::markdown::inline::{self, Span};
use crate::markdown::{self, Line, Markdown};
use crate::project::{Repo, remote};
use crate::{collation, js, text};

/// The names by which docs may call each repo.
pub struct RepoNames {
    aliases: HashMap<String, String>,
    only_repo: Option<String>,
}

impl RepoNames {
    /// Alias and repo id, in order. A later pair replaces an earlier one.
    pub fn aliases_of(repos: &[Repo]) -> impl Iterator<Item = (String, String)> {
        repos.iter().flat_map(|repo| {
            let names = [Some(repo.id.as_str()), repo.remote.as_deref().map(remote::repo_name)];
            let names = names.into_iter().flatten().filter(|name| !name.is_empty());
            names
                .flat_map(|name| [name.to_owned(), name.to_lowercase()])
                .map(|alias| (alias, repo.id.clone()))
        })
    }

    pub fn new(aliases: impl IntoIterator<Item = (String, String)>, repo_ids: &[&str]) -> Self {
        let only_repo = if let [only] = repo_ids { Some((*only).to_owned()) } else { None };
        Self { aliases: aliases.into_iter().collect(), only_repo }
    }

    pub fn of(repos: &[Repo]) -> Self {
        Self::new(
            Self::aliases_of(repos),
            &repos.iter().map(|repo| repo.id.as_str()).collect::<Vec<_>>(),
        )
    }

    pub fn only_repo(&self) -> Option<&str> {
        self.only_repo.as_deref()
    }

    fn resolve(&self, label: &str) -> Option<&str> {
        let label = js::trim(label);
        self.aliases
            .get(label)
            .or_else(|| self.aliases.get(&label.to_lowercase()))
            .map(String::as_str)
    }

    /// The repo that `written` names, if it does, and its path with `/` and no `.` segments.
    pub fn split<'a>(&'a self, written: &'a str) -> (Option<&'a str>, String) {
        let written = js::trim(written);
        let is_drive = |label: &str, rest: &str| {
            label.len() == 1 && rest.starts_with(['/', '\\']) && self.resolve(label).is_none()
        };
        match written.split_once(':').filter(|(label, rest)| !label.is_empty() && !rest.is_empty())
        {
            Some((_, rest)) if rest.starts_with("//") => (None, written.to_owned()),
            Some((label, rest)) if !is_drive(label, rest) => {
                (Some(self.resolve(label).unwrap_or(label)), clean_path(rest))
            }
            _ => (None, clean_path(written)),
        }
    }

    /// `repo:path`, or the bare path where no repo can be meant.
    pub fn qualify(&self, written: &str, current_repo: Option<&str>) -> String {
        let (named, path) = self.split(without_position(js::trim(written)));
        match named.or(current_repo).or(self.only_repo()) {
            Some(repo) if !path.contains("://") => format!("{repo}:{path}"),
            _ => path,
        }
    }
}

/// Keeps a leading and a trailing slash, which say something.
fn clean_path(written: &str) -> String {
    let path = js::trim(written).replace('\\', "/");
    let mut segments: Vec<&str> = Vec::new();
    for segment in path.split('/').filter(|segment| !matches!(*segment, "" | ".")) {
        if segment == ".." && segments.last().is_some_and(|last| *last != "..") {
            segments.pop();
        } else {
            segments.push(segment);
        }
    }
    if segments.is_empty() {
        return path;
    }
    let slash = |is_there| if is_there { "/" } else { "" };
    [slash(path.starts_with('/')), &segments.join("/"), slash(path.ends_with('/'))].concat()
}

pub fn list(body: &Markdown, doc_repos: &[String], names: &RepoNames) -> Vec<String> {
    let lines = body.section(INVOLVED_FILES).map_or(&[][..], |section| section.lines);
    let mut current_repo = doc_repos
        .first()
        .filter(|first| doc_repos.iter().all(|id| id == *first))
        .map(String::as_str);
    let mut files = Vec::new();
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_fenced) {
        if let Some(label) = repo_label(line.text) {
            current_repo = names.resolve(label).or(current_repo);
        } else {
            files.extend(
                paths_at(&lines[at..]).iter().map(|path| names.qualify(path, current_repo)),
            );
        }
    }
    collation::sorted_set(files)
}

/// The paths named by the list item or the table row that starts these lines.
fn paths_at(lines: &[Line]) -> Vec<String> {
    let line = js::trim(lines[0].text);
    if let Some(row) = line.strip_prefix('|') {
        let cell = js::trim(row.split('|').next().unwrap_or_default());
        return paths_in(cell).into_iter().filter(|path| looks_like_path(path)).collect();
    }
    let Some(item) = markdown::list_item(line) else { return Vec::new() };
    let item: Vec<&str> = [item].into_iter().chain(markdown::wrapped_lines(lines)).collect();
    let mut paths = paths_in(&item.join(" "));
    // A bullet starts with a file, however it is named. Anything else may be a step or a symbol.
    let mut is_trusted = line.starts_with(['-', '*']);
    paths.retain(|path| {
        std::mem::take(&mut is_trusted) || !(path.ends_with("()") || is_sentence(path))
    });
    paths
}

fn is_sentence(candidate: &str) -> bool {
    candidate
        .rsplit_once(js::is_space)
        .is_some_and(|(_, last)| !looks_like_path(last.trim_end_matches('.')))
}

fn repo_label(line: &str) -> Option<&str> {
    let inner = js::trim(line).strip_prefix("**")?;
    inner.strip_suffix(":**").or_else(|| inner.strip_suffix("**:"))
}

/// The paths that one list item names. What follows them describes them.
fn paths_in(item: &str) -> Vec<String> {
    let item =
        ["[ ] ", "[x] "].iter().find_map(|checkbox| item.strip_prefix(checkbox)).unwrap_or(item);
    let spans: Vec<Span> =
        inline::spans(item).into_iter().filter(|span| !js::trim(&span.text).is_empty()).collect();
    let lead = js::trim(before_description(item));
    let is_described_later = spans.first().is_some_and(|first| first.range.start >= lead.len());
    if spans.is_empty() || (is_described_later && looks_like_path(lead)) {
        return plain_paths(lead);
    }
    let is_listed_next = |pair: &&[Span]| {
        let gap = js::trim(&item[pair[0].range.end..pair[1].range.start]);
        let after_aside = gap.strip_prefix('(').and_then(|aside| Some(aside.split_once(')')?.1));
        let gap = after_aside.unwrap_or(gap).trim_matches(|c| js::is_space(c) || ",;*".contains(c));
        matches!(gap, "" | "and" | "&" | "+" | "/")
    };
    let others = spans.windows(2).take_while(is_listed_next).map(|pair| span_path(&pair[1]));
    std::iter::once(span_path(&spans[0])).chain(others).collect()
}

fn before_description(item: &str) -> &str {
    let cuts = [" —", " –", " -- ", " (", "\t"].iter().filter_map(|cut| item.find(cut));
    let after_path = item.find(": ").filter(|&at| looks_like_path(&item[..at]));
    // A hyphen also stands inside names, such as `My File - Copy.md`.
    let after_name = item.find(" - ").filter(|&at| !is_sentence(&item[..at]));
    &item[..cuts.chain(after_path).chain(after_name).min().unwrap_or(item.len())]
}

fn plain_paths(lead: &str) -> Vec<String> {
    let unbold = |path: &str| {
        path.strip_prefix("**").and_then(|path| path.strip_suffix("**")).unwrap_or(path).to_owned()
    };
    let parts: Vec<&str> =
        lead.split(", ").flat_map(|part| part.split(" and ")).map(js::trim).collect();
    let is_placeholder = ["", "none", "none yet", "n/a", "tbd"]
        .contains(&lead.trim_end_matches('.').to_lowercase().as_str());
    match parts.iter().all(|part| looks_like_path(part)) {
        _ if is_placeholder => Vec::new(),
        true => parts.into_iter().map(unbold).collect(),
        false => vec![unbold(lead)],
    }
}

/// A link's label is the path when it is the fuller name; its target is relative to the doc.
fn span_path(span: &Span) -> String {
    let label = js::trim(&span.text);
    match span.target.as_deref().filter(|target| !target.is_empty() && !target.contains("://")) {
        Some(target) if !(looks_like_path(label) && label.contains(['/', ':'])) => {
            target.trim_start_matches("../").trim_start_matches('/').replace("%20", " ")
        }
        _ => label.to_owned(),
    }
}

fn looks_like_path(candidate: &str) -> bool {
    candidate.contains(['/', '.']) && !candidate.contains(js::is_space)
}

/// Drops `:10`, `:10-20`, `#L10` and `::symbol`.
pub fn without_position(path: &str) -> &str {
    let is_position = |rest: &str| {
        text::split_digits(rest).is_some()
            && rest.chars().all(|c| c.is_ascii_digit() || ":-,L".contains(c))
    };
    let path = path.split_once("::").map_or(path, |(file, _)| file);
    let tail = path.trim_end_matches(|c: char| c.is_ascii_digit() || ":-,L#".contains(c)).len();
    let mark = path[tail..].find([':', '#']).map(|at| tail + at);
    mark.filter(|&at| at > 0 && is_position(path[at + 1..].trim_start_matches('L')))
        .map_or(path, |at| &path[..at])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(section: &str) -> String {
        let aliases = [("app", "app"), ("web", "web"), ("site", "web")]
            .map(|(alias, id)| (alias.into(), id.into()));
        let body = format!("## Involved Files\n{section}");
        list(&Markdown::parse(&body), &["app".into()], &RepoNames::new(aliases, &["app", "web"]))
            .join(" ")
    }

    #[test]
    fn reads_the_forms_that_people_write() {
        let one = [
            "- `a.ts` — calls `b.ts`",
            "1. a.ts",
            "+ a.ts (parser)",
            "* a.ts - parser",
            "- a.ts: parser",
            "- [x](../../a.ts)",
            "- [a.ts](https://host/a)",
            "- `./a.ts:10`",
            "- a.ts:10-20",
            "- `a.ts#L3`",
            "- `app:a.ts::parse`",
            "- **a.ts**",
            "- a.ts — exports `parse`",
            "- Parser: `a.ts`",
            "- [ ] a.ts",
            "- `a.ts`, `parse()`\n  1. reads config.yaml first\n  2. `load()`",
            "| File | Role |\n|---|---|\n| `a.ts` | calls `b.ts` |",
            "- `a.ts`\n```\n- b.ts\n```\n- None yet.",
        ];
        for section in one {
            assert_eq!(files(section), "app:a.ts", "{section}");
        }
        for section in [
            "- `a.ts`, `b.ts` — see `c.ts`",
            "- a.ts and b.ts",
            "- `a.ts`,\n  `b.ts`",
            "- `a.ts` (x), `b.ts` (y)",
        ] {
            assert_eq!(files(section), "app:a.ts app:b.ts", "{section}");
        }
    }

    #[test]
    fn a_name_may_hold_spaces_and_a_hyphen() {
        assert_eq!(
            files("- My File - Copy.md\n1. My Notes.md - old"),
            "app:My File - Copy.md app:My Notes.md"
        );
    }

    #[test]
    fn labels_and_aliases_choose_the_repo() {
        assert_eq!(
            files("- `src\\__init__.py`\n**Site:**\n- [id]/b/\n**Other:**\n- c\n- `SITE:d`\n- x:e"),
            "app:src/__init__.py web:[id]/b/ web:c web:d x:e"
        );
    }
}
