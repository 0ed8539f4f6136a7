//! `lane-env`: a lane's port and temp folder, as environment variables.

use indexmap::IndexMap;
use serde::Serialize;

use super::record::Runtime;
use super::{Lanes, overlap, runtime};
use crate::{Error, FsPath, Host, Project, Result};

#[derive(Serialize)]
pub struct LaneEnv {
    root_dir: FsPath,
    lane_id: String,
    port: u64,
    tmp_dir: String,
    env: IndexMap<&'static str, String>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// `is_conventional` adds `PORT` and `TMPDIR`.
pub async fn lane_env(
    host: &Host,
    project: &Project,
    named: Option<&str>,
    is_conventional: bool,
) -> Result<LaneEnv> {
    let lanes = Lanes::load_records(host, project).await?;
    let mut warnings = Vec::new();
    let open = &lanes.open[lanes.select(project, named, &mut warnings)?.0];
    open.fault.clone().map_or(Ok(()), Err)?;
    let lane = &open.lane;
    let Some(Runtime { port: Some(port), tmp_dir: Some(recorded) }) = &lane.runtime else {
        return Err(Error::bad_file(&open.record.path, "the lane has no runtime port and tmp_dir")
            .hint("Close it and open a new one, which gets both."));
    };
    let tmp_dir = runtime::restore(host, project, &lane.id, recorded, &mut warnings).await?;
    let others = lanes.iter().filter(|other| other.id != lane.id);
    warnings.extend(others.filter_map(|other| overlap::checkout_warning(lane, other)));

    let own = [
        ("VIBECOMPASS_LANE_ID", lane.id.clone()),
        ("VIBECOMPASS_LANE_PORT", port.to_string()),
        ("VIBECOMPASS_LANE_TMPDIR", tmp_dir.clone()),
    ];
    let conventional = [("PORT", port.to_string()), ("TMPDIR", tmp_dir.clone())];
    let env = own.into_iter().chain(conventional.into_iter().filter(|_| is_conventional)).collect();
    Ok(LaneEnv {
        root_dir: project.root.clone(),
        lane_id: lane.id.clone(),
        port: *port,
        tmp_dir,
        env,
        warnings,
    })
}

impl LaneEnv {
    /// For a POSIX shell.
    pub fn exports(&self) -> impl Iterator<Item = String> {
        self.env.iter().map(|(name, value)| format!("export {name}={}", single_quoted(value)))
    }
}

/// For a command that we print for the user to paste.
pub fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-:@+".contains(c);
    if text.chars().all(is_plain) { text.to_owned() } else { single_quoted(text) }
}

fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
