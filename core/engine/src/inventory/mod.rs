//! What the source is made of, judged by names and sizes alone. A docs review must account for it.

mod ignores;
mod packages;
mod roots;
mod surfaces;
mod walk;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;
use vibecompass_format::{collation, js, yaml};

pub(crate) use self::ignores::Ignores;
pub use self::roots::{SourceRoot, SourceRootOverrides};
use crate::slug::slug;
use crate::{Host, PACKAGE_VERSION, Project, Result};

pub const PATH: &str = "state/docs-review-source-inventory.json";
const SCANNER_VERSION: &str = "source-inventory-v1";

#[derive(Serialize, TS)]
#[ts(rename = "SourceInventory")]
pub struct Inventory {
    version: u32,
    #[ts(type = "Record<string, string>")]
    producer: Value,
    pub source_roots: Vec<SourceRoot>,
    summary: Summary,
    pub items: Vec<Item>,
    pub warnings: Vec<Warning>,
}

#[derive(Serialize, TS)]
#[ts(rename = "SourceInventorySummary")]
struct Summary {
    item_count: usize,
    by_kind: IndexMap<String, usize>,
    warning_count: usize,
}

#[derive(Serialize, TS)]
#[ts(rename = "SourceItem")]
pub struct Item {
    pub id: String,
    repo_id: String,
    pub kind: &'static str,
    logical_name: String,
    pub label: String,
    confidence: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    tags: Option<[&'static str; 1]>,
    pub evidence: Vec<Evidence>,
}

#[derive(Serialize, TS)]
#[ts(rename = "SourceEvidence")]
pub struct Evidence {
    pub path: String,
    reason: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    tags: Option<[&'static str; 1]>,
}

#[serde_with::skip_serializing_none]
#[derive(Default, Serialize, TS)]
#[ts(rename = "SourceWarning", optional_fields)]
pub struct Warning {
    pub code: &'static str,
    pub repo_id: String,
    pub path: Option<String>,
    limit: Option<u64>,
    size_bytes: Option<u64>,
    pub message: String,
}

/// What one file is a sign of.
struct Sign {
    kind: &'static str,
    name: String,
    reason: &'static str,
    is_certain: bool,
    is_about_auth: bool,
}

impl Sign {
    fn new(kind: &'static str, name: impl Into<String>, reason: &'static str) -> Self {
        Self { kind, name: name.into(), reason, is_certain: true, is_about_auth: false }
    }

    fn likely(self) -> Self {
        Self { is_certain: false, ..self }
    }
}

impl Inventory {
    pub async fn take(
        host: &Host,
        project: &Project,
        overrides: &SourceRootOverrides,
        shows_progress: bool,
    ) -> Result<Self> {
        let (mut items, mut warnings) = (IndexMap::new(), Vec::new());
        let source_roots = roots::find(host, project, overrides, &mut warnings).await?;
        for root in &source_roots {
            let files = walk::list(host, project, root, shows_progress, &mut warnings).await?;
            let surfaces = files.iter().filter_map(|path| Some((&**path, surfaces::of(path)?)));
            for (path, sign) in surfaces.chain(packages::find(&root.repo_id, &files)) {
                add(&mut items, &root.repo_id, path, sign);
            }
        }
        let mut items: Vec<Item> = items.into_values().collect();
        items.sort_by(|a, b| collation::compare(&a.id, &b.id));
        for item in &mut items {
            item.evidence.sort_by(|a, b| collation::compare(&a.path, &b.path));
        }
        let summary = Summary {
            item_count: items.len(),
            by_kind: tally(items.iter().map(|item| item.kind)),
            warning_count: warnings.len(),
        };
        let producer = json!({
            "package_version": PACKAGE_VERSION,
            "scanner_version": SCANNER_VERSION,
            "generated_at": host.now().await?.utc(),
        });
        Ok(Self { version: 1, producer, source_roots, summary, items, warnings })
    }

    /// The first few of each kind, since a repo may hold thousands of images.
    pub fn chief_warnings(&self) -> Vec<String> {
        const SHOWN: usize = 3;
        let of_code = |(code, count): (String, usize)| {
            let shown = if code == roots::UNAVAILABLE { count } else { SHOWN };
            let rest = (count > shown)
                .then(|| format!("{code}: and {} more, listed in {PATH}", count - shown));
            let same = self.warnings.iter().filter(move |warning| warning.code == code);
            same.take(shown)
                .map(|warning| format!("{}: {}", warning.code, warning.message))
                .chain(rest)
        };
        tally(self.warnings.iter().map(|warning| warning.code))
            .into_iter()
            .flat_map(of_code)
            .collect()
    }

    /// All that [`summarize`] reads.
    pub fn outline(&self) -> Value {
        json!({ "producer": self.producer, "summary": self.summary, "source_roots": self.source_roots })
    }
}

/// What other state files say of a stored inventory.
pub fn summarize(stored: &Value) -> Value {
    let roots = || stored["source_roots"].as_array().into_iter().flatten();
    let brief = |root: &Value| {
        let kept =
            ["repo_id", "kind", "status", "repo_root_path"].map(|key| (key, root[key].clone()));
        yaml::without_nulls(kept.into_iter().collect())
    };
    let unavailable = roots().filter(|root| root["status"] != roots::SCANNED);
    json!({
        "path": PATH,
        "scanner_version": stored["producer"]["scanner_version"],
        "item_count": stored["summary"]["item_count"],
        "by_kind": stored["summary"]["by_kind"],
        "source_roots": Vec::from_iter(roots().map(brief)),
        "unavailable_repo_ids": Vec::from_iter(unavailable.map(|root| &root["repo_id"])),
    })
}

/// How often each name occurs, in the order first seen.
pub fn tally<'a>(names: impl Iterator<Item = &'a str>) -> IndexMap<String, usize> {
    let mut counts = IndexMap::new();
    names.for_each(|name| *counts.entry(name.to_owned()).or_default() += 1);
    counts
}

fn add(items: &mut IndexMap<String, Item>, repo_id: &str, path: &str, sign: Sign) {
    let name = if packages::KINDS.contains(&sign.kind) {
        &slug(&sign.name, usize::MAX)
    } else {
        &sign.name
    };
    let id = format!("{repo_id}:{}:{}", sign.kind, id_slug(name));
    let item = items.entry(id).or_insert_with_key(|id| Item {
        id: id.clone(),
        repo_id: repo_id.to_owned(),
        kind: sign.kind,
        label: label(sign.kind, &sign.name),
        logical_name: sign.name,
        confidence: "medium",
        tags: None,
        evidence: Vec::new(),
    });
    let tags = sign.is_about_auth.then_some([surfaces::AUTH]);
    item.tags = item.tags.or(tags);
    item.confidence = if sign.is_certain { "high" } else { item.confidence };
    item.evidence.push(Evidence { path: format!("{repo_id}:{path}"), reason: sign.reason, tags });
}

/// As the reference makes ids, which stored plans refer to: it transliterates nothing.
fn id_slug(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    Some(Vec::from_iter(words).join("-")).filter(|slug| !slug.is_empty()).unwrap_or("root".into())
}

fn label(kind: &str, name: &str) -> String {
    match (kind, name) {
        ("api_surface", _) => format!("API {name}"),
        ("route_group", "root") => "Root route".into(),
        ("route_group", _) => format!("Route {name}"),
        (surfaces::AUTH, _) => "Auth session".into(),
        _ if packages::KINDS.contains(&kind) => name.to_owned(),
        _ => {
            let words = name.replace(['-', '_'], " ");
            let words = words.split_inclusive(|c| !js::is_word(c));
            words.map(vibecompass_format::text::capitalized).collect::<String>().trim().to_owned()
        }
    }
}
