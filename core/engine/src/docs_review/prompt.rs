//! The prompt: fixed instructions around what is known of this project.

use indexmap::IndexMap;
use serde_json::Value;
use vibecompass_format::markdown::escape::{code, one_line};
use vibecompass_format::text;

use super::OUTPUT;
use super::anchors::Anchors;
use crate::error::bullets;
use crate::inventory::{self, Inventory, Item};
use crate::lane::shell_word;
use crate::{Project, Result};

const METHOD: &str = include_str!("../../templates/review/method.md");
const WITH_USER: &str = include_str!("../../templates/review/with-user.md");
const UNATTENDED: &str = include_str!("../../templates/review/unattended.md");
const ANCHOR_RULES: &str = include_str!("../../templates/review/anchors.md");
const ITEMS_SHOWN: usize = 80;

pub struct Prompt<'a> {
    pub project: &'a Project,
    pub llm: &'a str,
    pub model: &'a str,
    pub inventory: &'a Inventory,
    pub anchors: &'a Anchors,
    /// Whether the model answers in one go, on another machine, with nobody to approve its plan.
    pub is_unattended: bool,
}

impl Prompt<'_> {
    pub fn render(&self) -> Result<String> {
        let steps = if self.is_unattended { UNATTENDED } else { WITH_USER };
        let parts = [
            "# VibeCompass docs review\n\nWrite this project's architecture docs, for AI coding \
            agents that start each task knowing nothing.",
            &format!("## The project\n{}", self.context()?),
            steps,
            &self.earlier_work(),
            &self.source(),
            METHOD,
        ];
        let parts = parts.map(str::trim_end).into_iter().filter(|part| !part.is_empty());
        Ok(Vec::from_iter(parts).join("\n\n"))
    }

    fn context(&self) -> Result<String> {
        let (root, facts) = (&self.project.root, &self.project.config()?.facts);
        let named = [
            ("Name", facts.name.as_deref()),
            ("Description", facts.description.as_deref()),
            ("Project mode", facts.mode.as_deref()),
            ("Review provider", Some(self.llm)),
            ("Review model/version", Some(self.model)),
        ];
        let named = named
            .iter()
            .filter_map(|(name, value)| Some(format!("{name}: {}", one_line((*value)?))));
        let apply = format!(
            "vibecompass docs-review --root {} --apply-output",
            shell_word(&root.to_string())
        );
        let local = [
            format!("Memory root: {}", code(&root.to_string())),
            format!("Output file: {}", code(&root.join(OUTPUT).to_string())),
            format!("Apply command: {}", code(&apply)),
        ];
        Ok(bullets(named.chain(local.into_iter().filter(|_| !self.is_unattended))))
    }

    fn earlier_work(&self) -> String {
        let Anchors { docs, rebuild, features, coverage } = self.anchors;
        let rebuilt = rebuild["architecture_docs"].as_array().into_iter().flatten();
        let archived = Vec::from_iter(rebuilt.filter_map(|doc| doc["archive_path"].as_str()));
        if !self.anchors.exist() && archived.is_empty() {
            return String::new();
        }
        let joined = |value: &Value, keys: &[&str]| {
            one_line(&Vec::from_iter(keys.iter().filter_map(|key| value[key].as_str())).join(" / "))
        };
        let areas = coverage["areas"].as_array().into_iter().flatten();
        let areas = areas.map(|area| joined(area, &["id", "status", "coverage", "proposed_path"]));
        let features =
            features.iter().map(|feature| joined(feature, &["domain", "feature", "summary"]));
        let score =
            coverage["coverage_score"].as_f64().map(|score| format!(", which scored {score}"));
        let lists = [
            list("Docs", docs.iter().map(|path| code(path)), 40),
            list("Docs archived for this review", archived.iter().map(|path| code(path)), 40),
            list("Features in the project map", features, 40),
            list(&format!("Areas of the last plan{}", score.unwrap_or_default()), areas, 20),
        ];
        format!("{}{}", ANCHOR_RULES.trim_end(), lists.concat())
    }

    fn source(&self) -> String {
        let Inventory { source_roots, items, warnings, .. } = self.inventory;
        let roots = source_roots.iter().map(|root| {
            let place = match &root.scan_path {
                Some(_) if self.is_unattended => "scanned".to_owned(),
                Some(folder) => code(&folder.to_string()),
                None => "not available, so claim nothing about its code".to_owned(),
            };
            format!("{}: {place}", code(&root.repo_id))
        });
        let describe = |item: &Item| {
            let paths = Vec::from_iter(item.evidence.iter().take(3).map(|found| code(&found.path)));
            format!("{} ({} in all): {}", code(&item.id), item.evidence.len(), paths.join(", "))
        };
        let skipped = warnings.iter().filter_map(|warning| {
            Some(format!(
                "{}: {}",
                warning.code,
                code(&format!("{}:{}", warning.repo_id, warning.path.as_ref()?))
            ))
        });
        let whole = format!(" The whole list is in `{}`.", inventory::PATH);
        format!(
            "## Source inventory\n\nThis was guessed from file names. It is a checklist, not evidence.{}{}{}{}",
            if self.is_unattended { "" } else { &whole },
            list("Repos", roots, usize::MAX),
            list("Items, with their files", by_turns(items).into_iter().map(describe), ITEMS_SHOWN),
            list("Skipped", skipped, 20),
        )
    }
}

/// One of each kind in turn, so that a hundred routes do not crowd out the rest.
fn by_turns(items: &[Item]) -> Vec<&Item> {
    let mut seen: IndexMap<&str, usize> = IndexMap::new();
    let mut turns = Vec::new();
    for (at, item) in items.iter().enumerate() {
        let turn = seen.entry(item.kind).or_default();
        turns.push((*turn, at));
        *turn += 1;
    }
    turns.sort_unstable();
    turns[..items.len().min(ITEMS_SHOWN)].sort_unstable_by_key(|(_, at)| *at);
    turns.into_iter().map(|(_, at)| &items[at]).collect()
}

fn list(title: &str, mut lines: impl Iterator<Item = String>, most: usize) -> String {
    let mut shown = Vec::from_iter(lines.by_ref().take(most).map(|line| text::cut(&line, 1_000)));
    shown.extend(
        Some(lines.count()).filter(|more| *more > 0).map(|more| format!("and {more} more")),
    );
    if shown.is_empty() { String::new() } else { format!("\n\n{title}:{}", bullets(shown)) }
}
