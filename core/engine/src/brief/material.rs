//! All that a brief is built from, read once. What cannot be read becomes a reason, not a failure.

use indexmap::IndexMap;
use serde_json::json;
use vibecompass_format::project::brief::Excludes;

use super::lane::{LaneContext, digest};
use super::result::Source;
use crate::memory::{Scan, Scope};
use crate::project::places::Repos;
use crate::search::shelf::{self, Shelf};
use crate::{Error, ErrorKind, Host, Project, Result};

pub struct Material<'p> {
    pub project: &'p Project,
    pub excludes: Excludes,
    /// Sorted.
    patterns: Vec<String>,
    aliases: IndexMap<String, String>,
    pub lane_id: Option<String>,
    pub lane: Option<LaneContext>,
    pub shelf: Result<Shelf>,
}

impl<'p> Material<'p> {
    /// `exclude` adds to the root's own patterns, and `aliases` to the names of its repos.
    pub async fn load(
        host: &Host,
        project: &'p Project,
        lane_id: Option<&str>,
        exclude: &[String],
        aliases: IndexMap<String, String>,
    ) -> Result<Self> {
        let mut patterns = [&shelf::settings(project).exclude, exclude].concat();
        patterns.sort();
        patterns.dedup();
        let excludes =
            Excludes::new(&patterns).map_err(|reason| Error::new(ErrorKind::OutOfRange, reason))?;
        let lane = match lane_id {
            Some(id) => LaneContext::load(host, project, id, &excludes).await.map(Some),
            None => Ok(None),
        };
        let shelf = match &lane {
            Ok(_) => Shelf::read(project, Scan::new(host, project, Scope::TEXTS), &excludes).await,
            Err(error) => Err(error.clone()),
        };
        Ok(Self {
            project,
            excludes,
            patterns,
            aliases,
            lane_id: lane_id.map(str::to_owned),
            lane: lane.ok().flatten(),
            shelf,
        })
    }

    pub fn repos(&self) -> Result<Repos> {
        Ok(Repos::with_aliases(
            self.project,
            &self.project.config()?.facts.repos,
            self.aliases.clone(),
        ))
    }

    pub fn source(&self) -> Source {
        let memory = self.shelf.as_ref().ok().map(|shelf| &shelf.memory);
        let corpus_digest = memory.map(|memory| {
            let mut documents: Vec<[&str; 2]> =
                memory.documents.iter().map(|file| [&*file.path, &*file.content_hash]).collect();
            documents.sort_unstable();
            digest(json!({ "documents": documents, "exclude": self.patterns }))
        });
        Source {
            root_dir: self.project.root.clone(),
            lane_id: self.lane_id.clone(),
            manifest_hash: memory.map(|memory| memory.hash()),
            corpus_digest,
            exclude: self.patterns.clone(),
            lane_session: self.lane.as_ref().and_then(LaneContext::session),
            lane_bindings: self.lane.as_ref().map(LaneContext::bindings),
            repo_aliases: self.aliases.clone(),
            cited_in_comments: Vec::new(),
        }
    }
}
