//! `state/docs-review.json`: how far the review has come. Keys that we do not know are kept.

use serde_json::Value;

use super::ReviewOptions;
use crate::clock::Moment;
use crate::input::given;
use crate::store::{ChangeSet, File, json_file};
use crate::{Error, FsPath, Host, Project, Result};

pub const PATH: &str = "state/docs-review.json";
pub const COMPLETED: &str = "completed";

pub struct Marker {
    file: File,
    /// An object.
    pub fields: Value,
}

impl Marker {
    /// For a mode that carries on a review.
    pub async fn load(host: &Host, project: &Project) -> Result<Self> {
        let file = read(host, project).await?;
        let error = match file.json::<Value>() {
            Ok(Some(fields)) if fields.is_object() => return Ok(Self { file, fields }),
            Ok(Some(_)) => Error::bad_file(&file.path, "not a JSON object"),
            Ok(None) => Error::refused(format!(
                "no docs review was requested: {} does not exist",
                file.path
            )),
            Err(error) => error,
        };
        Err(error.hint("Run `vibecompass docs-review --guided` first."))
    }

    /// For a mode that starts one.
    pub async fn new(host: &Host, project: &Project, fields: Value) -> Result<Self> {
        Ok(Self { file: read(host, project).await?, fields })
    }

    pub fn path(&self) -> &FsPath {
        &self.file.path
    }

    pub fn complete(&mut self, options: &ReviewOptions, now: Moment) {
        self.fields["status"] = COMPLETED.into();
        self.fields["completed_at"] = now.utc().into();
        for (key, value) in [("llm", &options.llm), ("model", &options.model)] {
            if let Some(value) = given(value) {
                self.fields[key] = value.into();
            }
        }
    }

    pub fn save(&self, changes: &mut ChangeSet) {
        changes.put_over(&self.file, Some(json_file(&self.fields)));
    }
}

async fn read(host: &Host, project: &Project) -> Result<File> {
    project.boundary.read_derived(host, project.path(PATH)).await
}

/// A state file that the review can do without: null if it is absent or not JSON.
pub async fn read_state(host: &Host, project: &Project, path: &str) -> Result<Value> {
    let file = project.boundary.read_derived(host, project.path(path)).await?;
    file.bytes()?;
    Ok(file.json().ok().flatten().unwrap_or_default())
}
