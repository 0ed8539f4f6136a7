//! Architecture docs: YAML frontmatter over a Markdown body.

pub mod changelog;
mod frontmatter;
pub mod involved_files;
mod review_metadata;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;
use ts_rs::TS;

pub use frontmatter::Doc;
pub use review_metadata::retrieval_scope;

use crate::diagnostic::{Code, Diagnostic};
use crate::markdown::Markdown;
use crate::yaml::{self, Value};
use crate::{js, text};

pub const OVERVIEW_PATH: &str = "architecture/overview/project-shape.md";
pub const SOFT_SIZE_LIMIT_BYTES: usize = 12_000;

pub const DESCRIPTION: &str = "Description";
pub const REVIEW_METADATA: &str = "Review metadata";
pub const DETAILS: &str = "Details";
pub const RETRIEVAL_GUIDANCE: &str = "Retrieval guidance";
pub const NEXT_STEPS: &str = "Next steps";
pub const INVOLVED_FILES: &str = "Involved files";

pub const SECTIONS: [&str; 6] =
    [DESCRIPTION, REVIEW_METADATA, DETAILS, RETRIEVAL_GUIDANCE, NEXT_STEPS, INVOLVED_FILES];
const STATUSES: [&str; 4] = ["Not started", "In progress", "Complete", "Blocked"];
const LEDGER: &str = "chronological-ledger";

#[derive(Clone, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize, TS)]
pub struct ArchitectureFacts {
    pub domain: Option<String>,
    pub feature: Option<String>,
    pub component: Option<String>,
    pub status: Option<String>,
    pub content_mode: Option<String>,
    pub repo_ids: Vec<String>,
}

/// Gives the body too, for a caller with checks of its own.
pub fn analyze<'a>(
    path: &str,
    source: &'a str,
    problems: &mut Vec<Diagnostic>,
) -> Result<(ArchitectureFacts, Markdown<'a>), Diagnostic> {
    let doc = Doc::split(source)?;
    let fields = doc.fields()?;
    let facts = read_fields(&fields);
    let body = doc.markdown();

    check_fields(path, &fields, &facts, problems);
    problems.extend(body.conflict());
    problems.extend(body.missing_sections(&SECTIONS, Code::ArchitectureMissingSection));
    problems.extend(review_metadata::problems(&body));
    if facts.repo_ids.is_empty() && names_paths(&body) {
        problems.push(Diagnostic::warning(
            Code::ArchitectureMissingRepoScope,
            "lists files but has no repo or repos in its frontmatter",
        ));
    }
    if facts.content_mode.is_none() {
        problems.extend(changelog_smell(doc.body));
    }
    Ok((facts, body))
}

fn read_fields(fields: &Value) -> ArchitectureFacts {
    let repo = yaml::text_list(&fields["repo"]);
    ArchitectureFacts {
        domain: yaml::text(&fields["domain"]),
        feature: yaml::text(&fields["feature"]),
        component: yaml::text(&fields["component"]),
        status: yaml::text(&fields["status"]),
        content_mode: fields["content_mode"]
            .as_str()
            .map(js::trim)
            .filter(|mode| *mode == LEDGER)
            .map(str::to_owned),
        repo_ids: if repo.is_empty() { listed_repos(&fields["repos"]) } else { repo },
    }
}

/// `repos: app, web` is the list that its writer meant.
fn listed_repos(repos: &Value) -> Vec<String> {
    match repos.as_str() {
        Some(line) => line.split(',').filter_map(js::non_blank).map(str::to_owned).collect(),
        None => yaml::text_list(repos),
    }
}

fn check_fields(
    path: &str,
    fields: &Value,
    facts: &ArchitectureFacts,
    problems: &mut Vec<Diagnostic>,
) {
    let required: &[&str] = if path == OVERVIEW_PATH {
        &["status"]
    } else {
        &["domain", "feature", "component", "status"]
    };
    for key in required.iter().filter(|key| yaml::filled_text(&fields[key]).is_none()) {
        problems.push(
            Diagnostic::error(
                Code::ArchitectureMissingField,
                format!("the frontmatter has no {key}"),
            )
            .at(1),
        );
    }
    if fields.get("repo").is_some() && fields.get("repos").is_some() {
        problems.push(
            Diagnostic::error(
                Code::ArchitectureRepoAndRepos,
                "the frontmatter has both repo and repos; keep one",
            )
            .at(1),
        );
    }
    if let Some(status) = facts.status.as_deref().filter(|status| !STATUSES.contains(status)) {
        let message = format!("status \"{status}\" is not one of {}", STATUSES.join(", "));
        problems.push(Diagnostic::warning(Code::ArchitectureUnknownStatus, message));
    }
    if fields.get("content_mode").is_some() && facts.content_mode.is_none() {
        problems.push(Diagnostic::warning(
            Code::ArchitectureUnknownContentMode,
            format!("content_mode can only be {LEDGER}"),
        ));
    }
}

fn names_paths(body: &Markdown) -> bool {
    let has_inner_slash =
        |span: &str| span.match_indices('/').any(|(at, _)| at > 0 && at + 1 < span.len());
    let between_backticks = body.source.split_once('`').and_then(|(_, rest)| rest.rsplit_once('`'));
    let is_heading =
        |title: &str| text::strip_prefix_any_case(js::trim_start(title), INVOLVED_FILES).is_some();
    body.source.split("##").skip(1).any(is_heading)
        && between_backticks.is_some_and(|(inner, _)| inner.split('`').any(has_inner_slash))
}

fn changelog_smell(body: &str) -> Option<Diagnostic> {
    let lines = changelog::detect(body);
    let first = js::ellipsize(lines.first()?, 80);
    let message = format!(
        "reads like a changelog in {} place(s), first \"{first}\"; describe the present and leave history to session notes",
        lines.len()
    );
    Some(Diagnostic::warning(Code::ArchitectureChangelogSmell, message))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &str = "---\ndomain: D\nfeature: F\ncomponent: 404\nstatus: Complete\n";
    const BODY: &str = "---\n## Description\n## Review metadata\n- Evidence: x\n- Blindspots: y\n## Details\n\
        ## Retrieval guidance\n## Next steps\n## Involved Files\n";

    fn codes(source: &str) -> String {
        let mut problems = Vec::new();
        let outcome = analyze("architecture/a.md", source, &mut problems);
        let all = problems.into_iter().chain(outcome.err());
        let name = |problem: Diagnostic| {
            let line = problem.line.map(|line| format!("@{line}")).unwrap_or_default();
            format!("{}{line}", problem.code).replace("architecture-", "")
        };
        all.map(name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn frontmatter_errors_name_the_files_line() {
        assert_eq!(codes(&format!("{HEAD}{BODY}")), "");
        assert_eq!(codes("# Notes"), "missing-frontmatter@1");
        assert_eq!(codes(HEAD), "parse-failed@1");
        assert_eq!(codes(&format!("{HEAD}\tx: 1\n{BODY}")), "parse-failed@6");
        assert_eq!(
            codes(&format!("---\nstatus: Done\nrepo: a\nrepos:\n{BODY}")),
            "missing-field@1 missing-field@1 missing-field@1 repo-and-repos@1 unknown-status"
        );
    }

    #[test]
    fn the_body_is_checked() {
        assert_eq!(codes(&format!("{HEAD}{BODY}<<<<<<< HEAD")), "conflict-marker@15");
        assert_eq!(codes(&format!("{HEAD}{BODY}- `src/a.ts`")), "missing-repo-scope");
        assert_eq!(codes(&format!("{HEAD}repos: [app]\n{BODY}- `src/a.ts`")), "");
        assert_eq!(codes(&format!("{HEAD}{BODY}## Fixed 2026-01-02")), "changelog-smell");
        assert_eq!(codes(&format!("{HEAD}content_mode: {LEDGER}\n{BODY}## Fixed 2026-01-02")), "");
        assert_eq!(
            codes(&format!("{HEAD}{}", BODY.replace("- Evidence: x", ""))),
            "missing-evidence-metadata"
        );
    }
}
