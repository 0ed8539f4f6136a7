//! The labelled bullets that say how far a doc can be trusted.

use super::REVIEW_METADATA;
use crate::diagnostic::{Code, Diagnostic};
use crate::markdown::{self, Line, Markdown};
use crate::{js, text};

const EVIDENCE_PLACEHOLDER: &str =
    "repo:path references inspected before making implementation claims";

pub fn problems(body: &Markdown) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let evidence: Vec<&str> = values(&body.lines, "Evidence:").collect();
    if evidence.is_empty() {
        problems.push(Diagnostic::warning(
            Code::ArchitectureMissingEvidenceMetadata,
            "no \"- Evidence:\" line naming the files that were read",
        ));
    }
    if evidence.iter().any(|value| value.eq_ignore_ascii_case(EVIDENCE_PLACEHOLDER)) {
        problems.push(Diagnostic::warning(
            Code::ArchitectureGenericEvidenceMetadata,
            "the Evidence line is still a placeholder",
        ));
    }
    if values(&body.lines, "Blindspots:").next().is_none() {
        problems.push(Diagnostic::warning(
            Code::ArchitectureMissingBlindspotsMetadata,
            "no \"- Blindspots:\" line saying what was not checked",
        ));
    }
    problems
}

/// What follows each `- Label:`, on its line or the next.
fn values<'a>(lines: &[Line<'a>], label: &str) -> impl Iterator<Item = &'a str> {
    lines.iter().enumerate().filter_map(move |(at, line)| {
        let bullet = js::trim_start(line.text);
        let [b'-' | b'*', ..] = bullet.as_bytes() else { return None };
        let item = js::trim_start(&bullet[1..]);
        let rest = text::strip_prefix_any_case(item, label)?;
        match js::non_blank(rest) {
            Some(value) => rest.starts_with(js::is_space).then_some(value),
            None => lines.get(at + 1).map(|next| js::trim(next.text)),
        }
    })
}

/// The `Retrieval scope:` bullet, with its wrapped lines joined.
pub fn retrieval_scope(body: &Markdown) -> Option<String> {
    let lines = body.section(REVIEW_METADATA)?.lines;
    let (at, first) =
        lines.iter().enumerate().filter(|(_, line)| !line.is_fenced).find_map(|(at, line)| {
            Some((
                at,
                text::strip_prefix_any_case(markdown::list_item(line.text)?, "Retrieval scope:")?,
            ))
        })?;
    let parts: Vec<&str> =
        js::non_blank(first).into_iter().chain(markdown::wrapped_lines(&lines[at..])).collect();
    (!parts.is_empty()).then(|| parts.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scope_takes_its_wrapped_lines() {
        let body = "## Review metadata\n- retrieval scope: login\n  and logout\n  - not this\n- Evidence: x";
        assert_eq!(retrieval_scope(&Markdown::parse(body)).unwrap(), "login and logout");
    }
}
