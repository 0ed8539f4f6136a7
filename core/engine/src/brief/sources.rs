//! The task's files: where they are, which docs cover them, and which decisions their comments cite.

use vibecompass_format::architecture::involved_files::{self, without_position};
use vibecompass_format::architecture::{Doc, INVOLVED_FILES};
use vibecompass_format::comments;
use vibecompass_format::document::Kind;
use vibecompass_format::lineage::reference::Evidence;
use vibecompass_format::project::brief::Excludes;

use super::material::Material;
use super::unit::{Coverage, CoverageBasis, InputKind};
use crate::host::EntryKind;
use crate::project::places::{Place, Repos};
use crate::search::{Content, Item, Library};
use crate::{FsPath, Host, Project, Result};

/// A file past either is generated or one of a sweep, and its comments are not read.
const MOST_FILES_READ: usize = 200;
const LARGEST_FILE_READ: u64 = 2 << 20;

pub struct TaskFile {
    pub written: String,
    pub kind: InputKind,
    pub place: Place,
    /// The decisions that its comments cite.
    pub cited: Vec<u64>,
}

pub async fn load(
    host: &Host,
    material: &Material<'_>,
    library: &Library<'_>,
    files: &[String],
    claims: &[String],
) -> Result<Vec<TaskFile>> {
    let (project, repos, excludes) = (material.project, material.repos()?, &material.excludes);
    let lane_repos = material.lane.as_ref().map_or(&[][..], |context| &context.lane.repos);
    let from_here = |written: &&String| project.cwd.resolve(without_position(written));
    let is_in_subfolder = project.cwd != project.root.folder();
    let here = host.existing(files.iter().filter(|_| is_in_subfolder), from_here).await?;
    let kinds = [(files, InputKind::File), (claims, InputKind::Claim)];
    let mut files = Vec::new();
    for (written, kind) in
        kinds.into_iter().flat_map(|(list, kind)| list.iter().map(move |written| (written, kind)))
    {
        let local = repos.containing(&from_here(&written)).filter(|_| here.contains(&written));
        let places = local.map_or_else(
            || repos.place_anywhere(lane_repos, without_position(written)),
            |place| vec![place],
        );
        files.extend(places.into_iter().map(|place| TaskFile {
            written: written.clone(),
            kind,
            place,
            cited: Vec::new(),
        }));
    }
    let located = files.iter_mut().filter_map(|file| Some((repos.location(&file.place)?, file)));
    let (paths, read): (Vec<_>, Vec<_>) = located.take(MOST_FILES_READ).unzip();
    for (file, source) in read.into_iter().zip(read_allowed(host, project, paths, excludes).await?)
    {
        file.cited = library.named_in(&comments::of(&source.unwrap_or_default()));
        file.cited.retain(|id| library.decision(*id).is_some_and(|(item, _)| !item.is_skipped()));
    }
    Ok(files)
}

/// In rising order.
pub fn all_cited(files: &[TaskFile]) -> Vec<u64> {
    let ids: std::collections::BTreeSet<u64> =
        files.iter().flat_map(|file| file.cited.iter().copied()).collect();
    ids.into_iter().collect()
}

/// The text of each that is a file of the project, and is not excluded by its own name or a link's.
pub async fn read_allowed(
    host: &Host,
    project: &Project,
    paths: Vec<FsPath>,
    excludes: &Excludes,
) -> Result<Vec<Option<String>>> {
    let entries = project.boundary.inspect(host, &paths).await?;
    let allowed = paths.iter().zip(entries).map(|(path, entry)| {
        let entry = entry
            .ok()
            .filter(|entry| entry.kind == EntryKind::File && entry.size <= LARGEST_FILE_READ)?;
        let names = [
            path.below(&project.root),
            entry.real.below(&project.real_root),
            entry.real.below(&project.real_home),
        ];
        let is_excluded = names.into_iter().flatten().any(|name| excludes.has(name));
        (!is_excluded).then_some(entry.real)
    });
    let allowed: Vec<Option<FsPath>> = allowed.collect();
    let contents = host.read(allowed.iter().flatten().cloned().collect()).await?;
    let mut texts = contents
        .iter()
        .map(|bytes| Some(vibecompass_format::text::decode(bytes.ok()?).text.into_owned()));
    Ok(allowed.iter().map(|path| path.as_ref().and_then(|_| texts.next()?)).collect())
}

/// How a doc's `Involved files` meet the task's, the closest first.
pub fn coverage(item: &Item, files: &[TaskFile], repos: &Repos) -> Vec<Coverage> {
    let (Content::Doc(facts), false) = (&item.content, files.is_empty()) else { return Vec::new() };
    let Ok(doc) = Doc::split(item.text) else { return Vec::new() };
    let mut found = Vec::new();
    for involved in involved_files::list(&doc.markdown(), &facts.repo_ids, &repos.names) {
        let places = repos.place_anywhere(&[], &involved);
        found.extend(files.iter().filter_map(|file| {
            let (listed, inner) =
                places.iter().find_map(|listed| Some((listed, listed.overlap(&file.place)?)))?;
            Some(Coverage {
                relation: "covers".into(),
                source_kind: Kind::Architecture,
                source_path: item.file.path.clone(),
                source_section: INVOLVED_FILES.into(),
                source_hash: item.file.content_hash.clone(),
                evidence: if listed == &file.place {
                    Evidence::Explicit
                } else {
                    Evidence::Inferred
                },
                basis: if listed == inner {
                    CoverageBasis::InvolvedFile
                } else {
                    CoverageBasis::InvolvedDirectory
                },
                involved_file: involved.clone(),
                input: file.written.clone(),
                input_kind: file.kind,
            })
        }));
    }
    found.sort_by_key(|coverage| coverage.evidence == Evidence::Inferred);
    found
}
