//! The first files of a new root.

use serde_json::json;
use vibecompass_format::architecture::OVERVIEW_PATH;
use vibecompass_format::document::Kind;
use vibecompass_format::markdown::escape;
use vibecompass_format::memory::Memory;
use vibecompass_format::project::ProjectFile;
use vibecompass_format::yaml::{self, Quoting};

use crate::lane::NoteText;

/// Root-relative paths and texts. A root that has docs or notes gets no starter ones.
pub fn starter_files(config: &ProjectFile, memory: &Memory, today: &str) -> Vec<(String, String)> {
    let lacks = |kind| memory.of_kind(kind).next().is_none();
    let example = (
        "decisions/EXAMPLE.md".to_owned(),
        include_str!("../../templates/decisions/EXAMPLE.md").to_owned(),
    );
    let overview = lacks(Kind::Architecture).then(|| (OVERVIEW_PATH.to_owned(), overview(config)));
    [Some(example), overview, lacks(Kind::Session).then(|| first_note(today))]
        .into_iter()
        .flatten()
        .collect()
}

fn overview(config: &ProjectFile) -> String {
    let frontmatter = json!({
        "domain": "Project",
        "feature": "Overview",
        "component": "Project Shape",
        "status": "In progress",
        "repos": config.facts.repo_ids,
        "confidence": "Initial scaffold",
        "coverage": "Initial scaffold",
    });
    format!(
        include_str!("../../templates/architecture/project-shape.md"),
        frontmatter = yaml::write(&frontmatter, Quoting::WhereNeeded),
        name = escape::one_line(config.name()),
        repos =
            config.facts.repo_ids.iter().map(|id| escape::code(id)).collect::<Vec<_>>().join(", "),
    )
}

fn first_note(today: &str) -> (String, String) {
    let note = NoteText {
        date: today,
        number: 1,
        title: "Project Memory Initialized",
        worked_on: "Setting up project memory.",
        completed: &["Created the memory root, with a starter overview.".into()],
        next_steps: &[
            "Run a docs review, so that the architecture docs describe the real code.".into()
        ],
        ..NoteText::default()
    };
    (note.path(""), note.render())
}
