//! The brief: what a task should read first, packed into a budget.

mod build;
mod describe;
mod header;
mod lane;
mod material;
mod outcome;
mod pack;
mod render;
mod result;
mod select;
mod sources;
mod stored;
mod unit;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use vibecompass_format::project::brief::Settings;

use self::material::Material;
pub use self::outcome::{Freshness, LaneBrief, State};
pub use self::render::markdown as render;
pub use self::result::{Brief, Status};
pub(crate) use self::stored::follow_lane;
pub use self::stored::{Origin, check, write};
use crate::input::{self, TextList, given};
use crate::lane::{LaneId, Lanes};
use crate::search::shelf;
use crate::{Error, ErrorKind, FsPath, Host, Location, Project, Result};

pub const CONTRACT_VERSION: u32 = 2;
pub const DEFAULT_BUDGET: u64 = 6000;
pub const MIN_BUDGET: u64 = 800;
/// About what the frame takes.
pub const RESERVE_TOKENS: u64 = 600;
pub const FOLLOW_UP_CAP: usize = 12;

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct BriefOptions {
    pub root_dir: String,
    /// Defaults to what the lane is working on.
    pub task: Option<String>,
    pub files: TextList,
    pub feature_slugs: TextList,
    pub claims: TextList,
    /// Never inferred.
    pub lane_id: Option<String>,
    /// In tokens: at least 800, and 6000 by default.
    #[ts(optional, type = "number")]
    pub budget: Option<Value>,
    /// Patterns to add to `brief.exclude`.
    pub exclude: TextList,
    /// Further names for the root's repos, each with the repo's id.
    pub repo_aliases: IndexMap<String, String>,
}

pub async fn build_session_brief(host: &Host, options: BriefOptions) -> Result<Brief> {
    let project = Project::named(host, input::required(&options.root_dir, "rootDir")?).await?;
    if let Some(id) = given(&options.lane_id) {
        LaneId::parse(id)?;
    }
    build(host, &project, &options).await
}

/// Read-only, whether or not the brief is enabled.
pub async fn build(host: &Host, project: &Project, options: &BriefOptions) -> Result<Brief> {
    let limit = budget(&options.budget)?;
    let material = Material::load(
        host,
        project,
        given(&options.lane_id),
        &options.exclude,
        options.repo_aliases.clone(),
    )
    .await?;
    build::build(host, &material, options, limit).await
}

fn budget(given: &Option<Value>) -> Result<u64> {
    let Some(given) = given else { return Ok(DEFAULT_BUDGET) };
    let whole =
        given.as_f64().filter(|budget| budget.fract() == 0.0 && *budget >= MIN_BUDGET as f64);
    whole.map(|budget| budget as u64).ok_or_else(|| {
        Error::new(
            ErrorKind::OutOfRange,
            format!(
                "the budget must be a whole number of at least {MIN_BUDGET} tokens, not {given}"
            ),
        )
    })
}

pub fn estimate_tokens(text: &str) -> u64 {
    (text.chars().count() as u64).div_ceil(4)
}

pub async fn read_settings(host: &Host, root_dir: &str) -> Settings {
    Project::named(host, root_dir).await.map_or_else(
        |error| Settings::unreadable(error.message),
        |project| shelf::settings(&project),
    )
}

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields, rename = "BriefRequestOptions")]
pub struct RequestOptions {
    #[serde(flatten)]
    pub location: Location,
    pub session_id: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "BriefRequest")]
pub struct Request {
    root_dir: FsPath,
    pub lane_id: Option<String>,
    #[ts(type = "SelectionSource | 'none'")]
    pub lane_source: Value,
    pub warnings: Vec<String>,
}

/// The lane named, else the marker's, else the only one. With several open it does not guess.
pub async fn resolve_request(
    host: &Host,
    project: &Project,
    session_id: &Option<String>,
) -> Result<Request> {
    let lanes = Lanes::load_records(host, project).await?;
    let mut warnings = Vec::new();
    let chosen = lanes.select_unless_none(project, given(session_id), &mut warnings)?;
    Ok(Request {
        root_dir: project.root.clone(),
        lane_id: chosen.map(|(lane, _)| lane.id.clone()),
        lane_source: chosen.map_or("none".into(), |(_, source)| serde_json::json!(source)),
        warnings,
    })
}
