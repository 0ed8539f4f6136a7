//! `.vibecompass-lane.yaml`, which ties a folder to a lane.

use serde_json::json;
use vibecompass_format::yaml::{self, Quoting, Value};

use super::worktrees::{BESIDE_SUFFIX, IN_WORKSPACE};
use crate::lane::{self, LaneId};
use crate::store::{File, read_inside};
use crate::{Error, ErrorKind, FsPath, Host, PACKAGE_VERSION, Project, Result};

pub const FILE: &str = ".vibecompass-lane.yaml";
const QUOTING: Quoting = Quoting::AllBut(&["lane_id", "created_at"]);

#[derive(Clone)]
pub struct Marker {
    /// In its real folder.
    pub path: FsPath,
    pub lane_id: LaneId,
    /// The root that holds the lane.
    pub root: FsPath,
    relative_root: Option<String>,
    pub token: String,
}

impl Marker {
    /// The text of a marker in `folder`.
    pub fn text(
        folder: &FsPath,
        lane_id: &str,
        project: &Project,
        token: &str,
        now: &str,
    ) -> String {
        let fields = json!({
            "format_version": 1,
            "lane_id": lane_id,
            "memory_root": project.home,
            "token": token,
            "created_at": now,
            "created_by": PACKAGE_VERSION,
            "relative_memory_root": project.real_home.relative_to(folder),
        });
        yaml::write(&fields, QUOTING)
    }

    /// The file in a folder, and the marker if it holds one.
    pub async fn read(host: &Host, folder: &FsPath) -> Result<(File, Result<Self>)> {
        let folder = host.inspect_one(folder).await?.real;
        let file = read_inside(host, &folder, folder.join(FILE)).await?;
        let marker = Self::parse(&file);
        Ok((file, marker))
    }

    /// With the root that it leads to today. `None` if that is unknown, and the user named one.
    pub(super) async fn load(
        host: &Host,
        path: &FsPath,
        named_root: Option<&FsPath>,
    ) -> Result<Option<Self>> {
        let (_, marker) = Self::read(host, &path.folder()).await?;
        let marker = marker
            .map_err(|error| error.hint("Delete the marker, or pass --root and --session."))?;
        let roots = host.existing(marker.possible_roots(), FsPath::clone).await?;
        let named = match named_root {
            Some(named) => Some(host.inspect_one(named).await?.real),
            None => None,
        };
        let mut unconfirmed = None;
        for (root, entry) in roots.iter().zip(host.inspect(roots.clone()).await?) {
            let Ok(real) = entry.map(|entry| entry.real) else { continue };
            let is_near = marker.is_near(host, &real).await?;
            if marker.is_known_to(host, &real, is_near).await? {
                return Ok(Some(Self { root: root.clone(), ..marker }));
            }
            if unconfirmed.is_none() && (is_near || named.as_ref() == Some(&real)) {
                unconfirmed = Some(root.clone());
            }
        }
        if unconfirmed.is_some() || named.is_some() {
            return Ok(unconfirmed.map(|root| Self { root, ..marker }));
        }
        let message =
            format!("{path} points to {}, where no open lane has this marker", marker.root);
        Err(Error::new(ErrorKind::Untrusted, message).hint("If the project was moved, run `vibecompass continue-session` in it. Else delete the marker, or pass --root."))
    }

    fn parse(file: &File) -> Result<Self> {
        let fields = yaml::parse(&file.text()?.unwrap_or_default())
            .map_err(|error| Error::bad_file(&file.path, error))?;
        let read = || {
            Some(Self {
                path: file.path.clone(),
                lane_id: LaneId::parse(&yaml::text(&fields["lane_id"])?).ok()?,
                root: FsPath::parse(fields["memory_root"].as_str()?)?,
                relative_root: yaml::filled_text(&fields["relative_memory_root"]),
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

    /// Its folder, if that is named and placed as the container of a lane's worktrees.
    pub fn container(&self) -> Option<FsPath> {
        let folder = self.path.folder();
        let is_placed = folder.folder().name() == IN_WORKSPACE || self.repo_beside().is_some();
        (is_placed && folder.name() == &*self.lane_id).then_some(folder)
    }

    /// Whether it is this project's, and not that of the original which this is a copy of.
    pub fn leads_to(&self, project: &Project) -> bool {
        self.possible_roots().iter().any(|root| [&project.home, &project.real_home].contains(&root))
    }

    /// `app`, for a marker in `app.worktrees/<lane>`.
    fn repo_beside(&self) -> Option<FsPath> {
        let all = self.path.folder().folder();
        let name = all.name().strip_suffix(BESIDE_SUFFIX).filter(|name| !name.is_empty())?;
        Some(all.folder().join(name))
    }

    /// After a move or a copy, where the marker stands says more than the path that it holds.
    fn possible_roots(&self) -> Vec<FsPath> {
        let folder = self.path.folder();
        let relative = self.relative_root.as_deref();
        let in_repo = relative.and_then(|path| path.strip_prefix("../../")?.split_once('/'));
        let beside = self.repo_beside().zip(in_repo).map(|(repo, (_, inner))| repo.join(inner));
        let in_workspace =
            self.container().map(|folder| folder.join("../..").join(self.root.name()));
        let mut roots: Vec<FsPath> = beside
            .or(in_workspace)
            .into_iter()
            .chain(relative.map(|path| folder.resolve(path)))
            .chain([self.root.clone()])
            .collect();
        roots.dedup();
        roots
    }

    /// A cloned or copied marker must not steer us into another workspace.
    async fn is_known_to(&self, host: &Host, real_root: &FsPath, is_near: bool) -> Result<bool> {
        let record = real_root.join(lane::ACTIVE).join(&self.lane_id).join(lane::RECORD);
        let record = read_inside(host, real_root, record).await?;
        let fields = record.text().ok().flatten().and_then(|text| yaml::parse(&text).ok());
        let recorded = &fields.unwrap_or(Value::Null)["lane_marker"];
        let is_same_token = recorded["token"] == *self.token;
        if is_near || !is_same_token {
            return Ok(is_same_token);
        }
        let paths = ["relative_path", "path"].into_iter().filter_map(|key| recorded[key].as_str());
        let entries = host.inspect(paths.map(|path| real_root.resolve(path)).collect()).await?;
        Ok(entries.iter().flatten().any(|entry| entry.real == self.path))
    }

    /// In the root's workspace or beside its repo, and in no repository of its own, so it did not
    /// come with a clone.
    async fn is_near(&self, host: &Host, real_root: &FsPath) -> Result<bool> {
        if self.repo_beside().is_some_and(|repo| real_root.is_within(&repo)) {
            return Ok(true);
        }
        let (folder, workspace) = (self.path.folder(), real_root.folder());
        let between = folder
            .ancestors()
            .take_while(|folder| *folder != workspace)
            .map(|folder| folder.join(".git"));
        Ok(folder.is_within(&workspace) && !host.exist(between.collect()).await?.contains(&true))
    }
}
