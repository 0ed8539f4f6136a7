//! A memory root, found and opened.

mod locate;
pub mod marker;
pub(crate) mod places;
pub(crate) mod worktrees;

use serde::Deserialize;
use ts_rs::TS;
use vibecompass_format::document::{Document, Kind};
use vibecompass_format::project::{self, ProjectFile, Repo};
use vibecompass_format::text;

pub(crate) use self::locate::nearest_holding;
use self::marker::Marker;
use self::worktrees::Worktree;
use crate::agent::Format;
use crate::error::bullets;
use crate::git::Checkout;
use crate::input::given;
use crate::store::{Boundary, File};
use crate::{Error, ErrorKind, FsPath, Host, Result};

pub const DEFAULT_ROOT: &str = ".compass";

#[derive(Clone, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Location {
    /// What other paths are relative to. Defaults to the working folder.
    pub cwd: Option<String>,
    /// The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
    pub root_dir: Option<String>,
    /// Where agent instruction files go. Defaults to beside the root.
    pub tooling_root_dir: Option<String>,
}

impl Location {
    pub async fn cwd(&self, host: &Host) -> Result<FsPath> {
        Ok(host.working_folder().await?.resolve(given(&self.cwd).unwrap_or_default()))
    }
}

#[derive(Clone)]
pub struct Project {
    pub cwd: FsPath,
    pub root: FsPath,
    pub real_root: FsPath,
    /// The root that holds what the whole clone shares: open lanes, the lock and the numbering.
    /// In a linked worktree that is the main checkout's; elsewhere it is `root`.
    pub home: FsPath,
    pub real_home: FsPath,
    /// The checkout that the root is in.
    pub git: Option<Checkout>,
    /// The linked worktrees that stand in for their main checkouts here.
    pub worktrees: Vec<Worktree>,
    pub tooling_root: FsPath,
    pub boundary: Boundary,
    /// The nearest lane marker, if it is for this root.
    pub marker: Result<Option<Marker>>,
    /// The nearest one, if it is not.
    pub foreign_marker: Option<FsPath>,
    pub config_file: File,
    config: Result<ProjectFile>,
}

impl Project {
    /// Fails unless there is a `project.yaml` to read.
    pub async fn open(host: &Host, location: &Location) -> Result<Self> {
        let project = Self::find(host, location).await?;
        if let (Err(error), None) = (&project.marker, given(&location.root_dir)) {
            return Err(error.clone());
        }
        project.boundary.inspect_one(host, &project.root).await?;
        project.config_file.bytes()?.ok_or_else(|| project.missing_error())?;
        Ok(project)
    }

    /// Where the root is or would be, whatever state it is in.
    pub async fn find(host: &Host, location: &Location) -> Result<Self> {
        let cwd = location.cwd(host).await?;
        let named = given(&location.root_dir).map(|root| cwd.resolve(root));
        let tooling_root = given(&location.tooling_root_dir).map(|folder| cwd.resolve(folder));
        locate::search(host, cwd, named, tooling_root).await
    }

    /// The root at this path, whatever state it is in.
    pub async fn named(host: &Host, root_dir: &str) -> Result<Self> {
        let cwd = host.working_folder().await?;
        Self::at(host, cwd.clone(), cwd.resolve(root_dir), None, true).await
    }

    /// A root that the user named may be a link to anywhere; one that was found may not.
    pub async fn at(
        host: &Host,
        cwd: FsPath,
        root: FsPath,
        tooling_root: Option<FsPath>,
        is_named: bool,
    ) -> Result<Self> {
        let real_root = host.inspect_one(&root).await?.real;
        let workspace = host.inspect_one(&root.folder()).await?.real;
        let holds_agent_files = async |folder: &FsPath| -> Result<bool> {
            Ok(host
                .exist(Format::ALL.map(|format| folder.join(format.file())).into())
                .await?
                .contains(&true))
        };
        // What lies beside a root that is a repository or a working folder of its own is not the project's.
        let stands_alone = root.name() != DEFAULT_ROOT
            && (host.exists(root.join(".git")).await? || cwd.is_within(&root))
            && !holds_agent_files(&root.folder()).await?;
        let own_place = workspace.join(root.name());
        let folders = [
            is_named.then(|| real_root.clone()),
            Some(if stands_alone { own_place.clone() } else { workspace }),
        ];
        let git = Checkout::holding(host, &real_root).await?;
        let linked = git.clone().filter(Checkout::is_linked);
        let in_main = |path: &FsPath| linked.as_ref()?.in_main(path);
        let (home, real_home) = match in_main(&real_root) {
            Some(home) => (home.clone(), host.inspect_one(&home).await?.real),
            None => (root.clone(), real_root.clone()),
        };
        let mut folders: Vec<FsPath> = folders.into_iter().flatten().collect();
        folders.extend(Vec::from_iter(folders.iter().filter_map(in_main)));
        let mut boundary = Boundary::new(folders, Some(in_main(&own_place).unwrap_or(own_place)));
        let [config_file] = boundary.read(host, [root.join(project::PATH)]).await?;
        let config = parse_config(&config_file);

        let is_dedicated = config.as_ref().is_ok_and(ProjectFile::is_dedicated_repo);
        let tooling_root = match tooling_root {
            None if is_named => locate::pointing_at(host, &cwd, &root).await?,
            given => given,
        };
        let tooling_root = match tooling_root {
            Some(folder) => {
                boundary.allow(host.inspect_one(&folder).await?.real);
                folder
            }
            None if stands_alone || is_dedicated || holds_agent_files(&root).await? => root.clone(),
            None => root.folder(),
        };
        Ok(Self {
            cwd,
            root,
            real_root,
            home,
            real_home,
            git,
            worktrees: Vec::from_iter(linked.map(Worktree::sound)),
            tooling_root,
            boundary,
            marker: Ok(None),
            foreign_marker: None,
            config_file,
            config,
        })
    }

    pub fn path(&self, relative: &str) -> FsPath {
        self.root.join(relative)
    }

    /// A path of what the whole clone shares.
    pub fn shared_path(&self, relative: &str) -> FsPath {
        self.home.join(relative)
    }

    /// What a relative path may mean: from the working folder, the workspace or the root.
    pub fn readings_of(&self, path: &str) -> [FsPath; 3] {
        [&self.cwd, &self.root.folder(), &self.root].map(|base| base.resolve(path))
    }

    /// Whether this root is a linked worktree's copy of its home.
    pub fn is_away(&self) -> bool {
        self.real_root != self.real_home
    }

    /// `project.yaml` if it parses, valid or not.
    pub fn parsed_config(&self) -> Result<&ProjectFile> {
        self.config.as_ref().map_err(Error::clone)
    }

    pub fn config(&self) -> Result<&ProjectFile> {
        let config = self.parsed_config()?;
        let errors: Vec<_> = config
            .problems()
            .into_iter()
            .filter(|problem| problem.is_error())
            .map(|problem| problem.message)
            .collect();
        if errors.is_empty() {
            Ok(config)
        } else {
            Err(Error::bad_file(&self.config_file.path, format!("not valid:{}", bullets(errors))))
        }
    }

    /// `project.yaml` as one of the scan's documents.
    pub fn document(&self) -> Document {
        let path = project::PATH.to_owned();
        let unreadable =
            |error: Error| Document::unreadable(path.clone(), Kind::Project, &error.to_warning());
        match self
            .config_file
            .bytes()
            .and_then(|bytes| bytes.ok_or_else(|| self.missing_error()))
            .map(text::decode)
        {
            Ok(decoded) => Document {
                content: decoded.text.to_string(),
                ..Document::analyze(path.clone(), Kind::Project, &decoded)
            },
            Err(error) => unreadable(error),
        }
    }

    pub fn missing_error(&self) -> Error {
        missing(&self.config_file)
    }

    pub fn repo_folders(&self, repos: &[Repo]) -> Vec<(String, FsPath)> {
        repos.iter().map(|repo| (repo.id.clone(), self.checkout(repo))).collect()
    }
}

fn checkout(root: &FsPath, repo: &Repo) -> FsPath {
    root.folder().resolve(given(&repo.path).unwrap_or(&repo.id))
}

pub(crate) fn parse_config(file: &File) -> Result<ProjectFile> {
    let source = file.text()?.ok_or_else(|| missing(file))?;
    ProjectFile::parse(&source).map_err(|problem| Error::bad_file(&file.path, problem.message))
}

fn missing(config_file: &File) -> Error {
    Error::new(
        ErrorKind::NoProject,
        format!("no project memory here: {} does not exist", config_file.path),
    )
    .hint("Run `vibecompass init --guided`, or name the root with --root.")
}
