//! What earlier reviews left, which a new plan must build on.

use serde_json::Value;
use vibecompass_format::architecture::OVERVIEW_PATH;
use vibecompass_format::document::Kind;
use vibecompass_format::markdown::{self, Markdown};
use vibecompass_format::memory::Memory;

use super::marker::{self, read_state};
use super::projection::COVERAGE;
use crate::memory::{Scan, Scope};
use crate::{Host, Project, Result};

pub struct Anchors {
    /// Less the overview.
    pub docs: Vec<String>,
    /// What the marker says of a rebuild that no review has followed yet.
    pub rebuild: Value,
    /// Of the overview's project map.
    pub features: Vec<Value>,
    pub coverage: Value,
}

impl Anchors {
    pub async fn load(host: &Host, project: &Project) -> Result<Self> {
        let scope = Scope { trees: &[Kind::Architecture], ..Scope::FACTS };
        Self::of(host, project, &Scan::new(host, project, scope).check().await?).await
    }

    pub async fn of(host: &Host, project: &Project, memory: &Memory) -> Result<Self> {
        let docs = memory.of_kind(Kind::Architecture).map(|doc| doc.path.clone());
        let [overview] = project.boundary.read(host, [project.path(OVERVIEW_PATH)]).await?;
        let marker = read_state(host, project, marker::PATH).await.unwrap_or_default();
        let is_open = marker["status"] != marker::COMPLETED;
        Ok(Self {
            docs: docs.filter(|path| path != OVERVIEW_PATH).collect(),
            rebuild: if is_open { marker["rebuild"].clone() } else { Value::Null },
            features: overview
                .text()
                .ok()
                .flatten()
                .and_then(|text| features(&text))
                .unwrap_or_default(),
            coverage: read_state(host, project, COVERAGE).await?,
        })
    }

    pub fn has_docs(&self) -> bool {
        !self.docs.is_empty()
    }

    pub fn exist(&self) -> bool {
        self.has_docs() || !self.features.is_empty() || self.coverage.is_object()
    }
}

fn features(overview: &str) -> Option<Vec<Value>> {
    let markdown = Markdown::parse(overview);
    let mut blocks = markdown.fences.iter().map(|fence| &markdown.lines[fence.lines.clone()]);
    let block = blocks.find(|lines| lines[0].text.contains("`vibecompass-project-map"))?;
    let json = &overview[markdown::span_of(block.get(1..block.len() - 1)?)?];
    serde_json::from_str::<Value>(json).ok()?["features"].as_array().cloned()
}
