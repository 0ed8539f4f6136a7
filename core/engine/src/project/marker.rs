//! `.vibecompass-lane.yaml`, which ties a folder to a lane.

use vibecompass_format::yaml::{self, Value};

use crate::lane::{self, LaneId};
use crate::store::{File, read_inside};
use crate::{Error, ErrorKind, FsPath, Host, Result};

pub const FILE: &str = ".vibecompass-lane.yaml";

pub struct Marker {
    pub path: FsPath,
    pub lane_id: LaneId,
    pub root: FsPath,
    token: String,
}

impl Marker {
    /// `None` if it is for another root than the one that the user named.
    pub(super) async fn load(
        host: &Host,
        path: &FsPath,
        named_root: Option<&FsPath>,
    ) -> Result<Option<Self>> {
        let folder = host.inspect_one(&path.folder()).await?.real;
        let file = read_inside(host, &folder, path.clone()).await?;
        let marker = Self::parse(&file)
            .map_err(|error| error.hint("Delete the marker, or pass --root and --session."))?;
        let root = host.inspect_one(&marker.root).await?.real;
        if let Some(named) = named_root {
            return Ok((host.inspect_one(named).await?.real == root).then_some(marker));
        }
        if marker.is_known_to(host, &root).await?
            || is_inside_workspace(host, &folder, &root).await?
        {
            return Ok(Some(marker));
        }
        let message =
            format!("{path} points to {}, where no open lane has this marker", marker.root);
        Err(Error::new(ErrorKind::Untrusted, message).hint("Delete the marker, or pass --root."))
    }

    fn parse(file: &File) -> Result<Self> {
        let fields = yaml::parse(&file.text()?.unwrap_or_default())
            .map_err(|error| Error::bad_file(&file.path, error))?;
        let read = || {
            Some(Self {
                path: file.path.clone(),
                lane_id: LaneId::parse(&yaml::text(&fields["lane_id"])?).ok()?,
                root: FsPath::parse(fields["memory_root"].as_str()?)?,
                token: yaml::filled_text(&fields["token"])
                    .filter(|_| fields["format_version"] == 1)?,
            })
        };
        read().ok_or_else(|| {
            Error::bad_file(
                &file.path,
                "a lane marker needs format_version 1, lane_id, an absolute memory_root and token",
            )
        })
    }

    /// A cloned or copied marker must not steer us into another workspace.
    async fn is_known_to(&self, host: &Host, real_root: &FsPath) -> Result<bool> {
        let record = real_root.join(lane::ACTIVE).join(&self.lane_id).join(lane::RECORD);
        let record = read_inside(host, real_root, record).await?;
        let fields = record
            .text()
            .ok()
            .flatten()
            .and_then(|text| yaml::parse(&text).ok())
            .unwrap_or(Value::Null);
        let Some(recorded) = fields["lane_marker"]["path"].as_str().and_then(FsPath::parse) else {
            return Ok(false);
        };
        let is_same_file =
            host.inspect_one(&recorded).await?.real == host.inspect_one(&self.path).await?.real;
        Ok(is_same_file && fields["lane_marker"]["token"] == *self.token)
    }
}

/// Inside the workspace and in no repository of its own, so it did not come with a clone.
async fn is_inside_workspace(host: &Host, folder: &FsPath, real_root: &FsPath) -> Result<bool> {
    let workspace = real_root.folder();
    let between = folder
        .ancestors()
        .take_while(|folder| *folder != workspace)
        .map(|folder| folder.join(".git"));
    Ok(folder.is_within(&workspace) && !host.exist(between.collect()).await?.contains(&true))
}
