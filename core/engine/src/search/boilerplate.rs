//! The headings, labels and keys that every file of a kind has, and that say nothing of its subject.

use vibecompass_format::{architecture, decision, note};

/// As they are written in a file.
pub fn marks(repo_ids: &[String]) -> Vec<String> {
    let headings =
        architecture::SECTIONS.iter().chain(&note::SECTIONS).map(|title| format!("## {title}"));
    let labels = decision::STANDARD.iter().map(|name| format!("**{name}:**"));
    let keys = ["domain", "feature", "component", "status", "repos"].map(|key| format!("\n{key}:"));
    let others = [
        "# Session —",
        "- Evidence:",
        "- Blindspots:",
        "- Retrieval scope:",
        "**Imported from:**",
        "**Record:**",
    ];
    let repos = repo_ids.iter().flat_map(|id| [format!("`{id}:"), format!("\nrepo: {id}")]);
    headings.chain(labels).chain(keys).chain(others.map(str::to_owned)).chain(repos).collect()
}
