//! A lane's own port and temp folder. The folder is `<base>/<root key>/<lane id>`.

use std::collections::HashSet;

use serde::Serialize;
use ts_rs::TS;
use vibecompass_format::hash;
use vibecompass_format::project::ProjectFile;
use vibecompass_format::yaml::Value;

use super::record::Runtime;
use super::{ACTIVE, Lane, Lanes};
use crate::host::EntryKind;
use crate::store::read_inside;
use crate::{Error, FsPath, Host, Project, Result};

const NAMESPACE: &str = "vibecompass-lanes";
const KEY_LENGTH: usize = 12;
const DEFAULT_PORT: u64 = 3100;
const MAX_PORT: u64 = 65_535;

pub struct Settings {
    /// `None` leaves the choice to us.
    port_base: Option<u64>,
    port_step: u64,
    base: FsPath,
    root_key: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RuntimeCleanup {
    pub tmp_dir: String,
    pub removed: bool,
    #[ts(
        type = r#""not-absolute" | "missing" | "outside-namespace" | "lane-id-mismatch" | "cwd-inside" | "remove-failed" | null"#
    )]
    pub reason: Option<&'static str>,
    pub warnings: Vec<String>,
}

impl Settings {
    pub async fn load(
        host: &Host,
        project: &Project,
        config: &ProjectFile,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let settings = &config.settings["runtime"];
        let within = |low: u64| {
            move |value: &Value| value.as_u64().filter(|number| (low..=MAX_PORT).contains(number))
        };
        let outside_git = |value: &Value| {
            FsPath::parse(value.as_str()?).filter(|base| {
                !base.ancestors().any(|folder| folder.name().eq_ignore_ascii_case(".git"))
            })
        };
        let port_base =
            setting(settings, "port_base", "a port from 1024 to 65535", within(1024), warnings);
        let port_step =
            setting(settings, "port_step", "a positive integer", within(1), warnings).unwrap_or(1);
        let base = match setting(
            settings,
            "tmp_base",
            "an absolute path outside .git",
            outside_git,
            warnings,
        ) {
            Some(base) => base,
            None => {
                // In another lane's shell, the temp folder is that lane's and goes when it closes.
                let temp = host.folders().await?.temp;
                temp.ancestors()
                    .filter(|folder| folder.name() == NAMESPACE)
                    .last()
                    .unwrap_or_else(|| temp.join(NAMESPACE))
            }
        };
        Ok(Self { port_base, port_step, base, root_key: root_key(project) })
    }

    /// Stays with a lane's recorded folder if that is this root's, whatever the base is by now.
    pub fn keeping(self, recorded: Option<&FsPath>, lane_id: &str) -> Self {
        let own = recorded
            .filter(|folder| folder.name() == lane_id && folder.folder().name() == self.root_key);
        Self { base: own.map_or(self.base.clone(), |folder| folder.folder().folder()), ..self }
    }

    pub fn temp_folder(&self, lane_id: &str) -> FsPath {
        self.base.join(&self.root_key).join(lane_id)
    }

    /// The lowest port that no lane records. Ports are never probed: a paused lane runs no server.
    pub async fn free_port(&self, host: &Host, project: &Project, lanes: &Lanes) -> Result<u64> {
        let taken: HashSet<u64> =
            lanes.iter().filter_map(|lane| lane.runtime.as_ref()?.port).collect();
        let first = self.port_base.unwrap_or(DEFAULT_PORT);
        for port in
            (first..=MAX_PORT).step_by(self.port_step as usize).filter(|port| !taken.contains(port))
        {
            if self.port_base.is_some() || !self.is_another_projects(host, project, port).await? {
                return Ok(port);
            }
        }
        Err(Error::refused(format!("no port from {first} up is free for another lane"))
            .hint("Close a lane, or lower runtime.port_base in project.yaml."))
    }

    /// A file in the shared temp folder that names the lane holding this port.
    fn port_claim(&self, port: u64) -> FsPath {
        self.base.join(&format!("port-{port}"))
    }

    /// A claim lapses with its lane's folder, so nothing has to release it.
    async fn is_another_projects(&self, host: &Host, project: &Project, port: u64) -> Result<bool> {
        let Ok(claim) = read_inside(host, &self.base, self.port_claim(port)).await else {
            return Ok(false);
        };
        match claim.text().ok().flatten().and_then(|text| FsPath::parse(&text)) {
            Some(holder) if !holder.is_within(&project.real_home) => {
                Ok(host.exists(holder).await?)
            }
            _ => Ok(false),
        }
    }

    /// Makes the temp folder and claims the port. Gives a warning if the lane is left without a folder.
    pub async fn provide(
        &self,
        host: &Host,
        project: &Project,
        lane_id: &str,
        port: Option<u64>,
    ) -> Option<String> {
        let folder = self.temp_folder(lane_id);
        // The base is shared between users; what is below it is not.
        let _ = host.make_folder(&self.base, false).await;
        let failure = host.make_folder(&folder, true).await.err();
        if let Some(port) = port.filter(|_| self.port_base.is_none()) {
            let holder = project.real_home.join(ACTIVE).join(lane_id).to_string();
            let _ = host.write(&self.port_claim(port), None, holder.into()).await;
        }
        failure.map(|cause| Error::io("create the lane's temp folder", &folder, &cause).message)
    }
}

fn setting<T>(
    settings: &Value,
    key: &str,
    wanted: &str,
    read: impl Fn(&Value) -> Option<T>,
    warnings: &mut Vec<String>,
) -> Option<T> {
    let value = Some(&settings[key]).filter(|value| !value.is_null())?;
    read(value).or_else(|| {
        warnings.push(format!(
            "runtime.{key} in project.yaml must be {wanted}, not {value}; the default is used"
        ));
        None
    })
}

fn root_key(project: &Project) -> String {
    hash::hex(project.real_home.to_string().as_bytes())[..KEY_LENGTH].to_owned()
}

/// A lane's temp folder, made again if it was wiped. In a copy, the recorded one is the original's.
pub async fn restore(
    host: &Host,
    project: &Project,
    lane_id: &str,
    recorded: &str,
    warnings: &mut Vec<String>,
) -> Result<String> {
    let is_key =
        |name: &str| name.len() == KEY_LENGTH && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let has_our_form = |folder: &FsPath| folder.name() == lane_id && is_key(folder.folder().name());
    let Some(folder) = FsPath::parse(recorded).filter(has_our_form) else {
        return Ok(recorded.to_owned());
    };
    if folder.folder().name() == root_key(project) && host.exists(folder.clone()).await? {
        return Ok(recorded.to_owned());
    }
    let settings = Settings::load(host, project, project.config()?, warnings)
        .await?
        .keeping(Some(&folder), lane_id);
    warnings.extend(settings.provide(host, project, lane_id, None).await);
    Ok(settings.temp_folder(lane_id).to_string())
}

/// Removes a closed lane's temp folder, if what `session.yaml` records is really that.
pub async fn clean_up(host: &Host, project: &Project, lane: &Lane) -> Option<RuntimeCleanup> {
    let Runtime { tmp_dir: Some(tmp_dir), .. } = lane.runtime.clone()? else { return None };
    let reason = remove_temp_folder(host, project, &lane.id, &tmp_dir).await.err();
    let warning = reason
        .filter(|reason| *reason != "missing")
        .map(|reason| format!("the lane's temp folder {tmp_dir} was kept ({reason})"));
    Some(RuntimeCleanup {
        tmp_dir,
        removed: reason.is_none(),
        reason,
        warnings: Vec::from_iter(warning),
    })
}

async fn remove_temp_folder(
    host: &Host,
    project: &Project,
    lane_id: &str,
    recorded: &str,
) -> std::result::Result<(), &'static str> {
    let path = FsPath::parse(recorded).ok_or("not-absolute")?;
    let entries = host.inspect(vec![path, project.cwd.clone()]).await.ok().unwrap_or_default();
    let [Ok(folder), Ok(cwd)] = &entries[..] else { return Err("remove-failed") };
    match &folder.real {
        _ if folder.kind == EntryKind::Missing => Err("missing"),
        real if real.folder().name() != root_key(project) => Err("outside-namespace"),
        real if real.name() != lane_id => Err("lane-id-mismatch"),
        real if cwd.real.is_within(real) => Err("cwd-inside"),
        real => {
            host.remove(real).await.map_err(|_| "remove-failed")?;
            host.unmake_folder(&real.folder(), &real.folder()).await;
            Ok(())
        }
    }
}
