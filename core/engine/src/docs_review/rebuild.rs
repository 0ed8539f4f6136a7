//! `--rebuild`: marks docs for a fresh review, and can move them aside.

use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;
use vibecompass_format::architecture::OVERVIEW_PATH;
use vibecompass_format::document::Kind;
use vibecompass_format::{memory, text};

use super::marker::Marker;
use super::{LOCK_LABEL, Outcome, ReviewOptions, StalePolicy};
use crate::host::EntryKind;
use crate::lane::Lanes;
use crate::memory::manifest::PreparedManifest;
use crate::memory::{MAX_FILES, Scan, Scope};
use crate::store::{ChangeSet, with_root_lock};
use crate::{Error, Host, Project, Result, init};

const ARCHIVE: &str = "state/docs-review-archive";
/// The rest of `state/` can be made again. These docs cannot, so git must see them.
const ARCHIVE_RULES: &str =
    "!/state/\n/state/*\n!/state/docs-review-archive/\n!/state/docs-review-archive/**/\n";

#[serde_with::skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(rename = "DocsRebuild", optional_fields)]
pub struct Rebuild {
    scope_path: String,
    stale_policy: StalePolicy,
    anchor_reconcile_required: bool,
    pub architecture_docs: Vec<StaleDoc>,
    architecture_doc_count: usize,
    #[ts(optional, type = "string | null")]
    archive_root: Option<Value>,
    local_root_revision: Option<String>,
    manifest_hash: Option<String>,
    applied_at: Option<String>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct StaleDoc {
    pub path: String,
    action: StalePolicy,
    pub archive_path: Option<String>,
}

pub async fn rebuild(host: &Host, project: &Project, options: &ReviewOptions) -> Result<Outcome> {
    if !options.apply {
        let marker = Marker::new(host, project, json!({ "status": "rebuild-preview" })).await?;
        let outcome =
            Outcome::new(project, &marker, "Nothing was written. Add --apply to do this.");
        let rebuild = Some(Rebuild::plan(host, project, options).await?);
        return Ok(Outcome { rebuild, recorded: false, ..outcome });
    }
    with_root_lock(host, project, LOCK_LABEL, async |lock| {
        let mut rebuild = Rebuild::plan(host, project, options).await?;
        let mut changes = ChangeSet::default();
        let mut memory =
            Scan::new(host, project, Scope::FACTS).read_and_cache(lock, &mut changes).await?;
        let docs = rebuild.architecture_docs.iter();
        let moves =
            Vec::from_iter(docs.filter_map(|doc| Some((&*doc.path, doc.archive_path.as_ref()?))));
        if !moves.is_empty() {
            init::ignore_local_files(host, project, ARCHIVE_RULES, &mut changes).await??;
        }
        moves.iter().for_each(|(from, to)| changes.move_to(project.path(from), project.path(to)));
        memory.change_files(moves.iter().map(|(path, _)| (*path, None)));

        let (now, hash) = (host.now().await?.utc(), memory.hash());
        let lanes = Lanes::load(host, project).await?;
        PreparedManifest::stage(host, project, memory, &lanes, &mut changes).await?;
        rebuild.archive_root =
            rebuild.archive_root.and_then(|root| Some(json!(project.path(root.as_str()?))));
        rebuild.local_root_revision = Some(memory::revision(&hash));
        (rebuild.manifest_hash, rebuild.applied_at) = (Some(hash), Some(now.clone()));
        let fields = json!({
            "status": "rebuild-ready",
            "requested_at": now,
            "runtime": { "provider": "local", "operation": "rebuild" },
            "rebuild": rebuild,
            "completed_at": null,
        });
        let marker = Marker::new(host, project, fields).await?;
        marker.save(&mut changes);
        let warnings = lock.commit(host, changes).await?;
        let outcome = Outcome::new(project, &marker, "Now run `vibecompass docs-review --guided`.");
        Ok(Outcome { rebuild: Some(rebuild), warnings, ..outcome })
    })
    .await
}

impl Rebuild {
    async fn plan(host: &Host, project: &Project, options: &ReviewOptions) -> Result<Self> {
        let scope_path = scope(options.scope_path.as_deref().map(str::trim))?;
        let action = options.stale_policy.unwrap_or_default();
        let time = host.now().await?.utc().replace([':', '.'], "-");
        let archive = (action == StalePolicy::Archive).then(|| format!("{ARCHIVE}/{time}"));
        let doc = |path: String| StaleDoc {
            archive_path: archive.as_ref().map(|archive| format!("{archive}/{path}")),
            path,
            action,
        };
        let architecture_docs =
            Vec::from_iter(docs_in(host, project, &scope_path).await?.into_iter().map(doc));
        Ok(Self {
            scope_path,
            stale_policy: action,
            anchor_reconcile_required: true,
            architecture_doc_count: architecture_docs.len(),
            architecture_docs,
            archive_root: Some(json!(archive)),
            local_root_revision: None,
            manifest_hash: None,
            applied_at: None,
        })
    }
}

fn scope(typed: Option<&str>) -> Result<String> {
    let top = Kind::Architecture.location();
    let path = typed.unwrap_or(top).replace('\\', "/");
    let path = path.trim_start_matches("./").trim_end_matches('/');
    let mut names = path.split('/');
    if names.next() == Some(top) && names.all(|name| !matches!(name, "" | "." | "..")) {
        return Ok(path.to_owned());
    }
    Err(Error::input(format!(
        "--path \"{path}\" must be {top}, or a folder in it such as {top}/billing"
    )))
}

async fn docs_in(host: &Host, project: &Project, scope: &str) -> Result<Vec<String>> {
    let folder = project.boundary.inspect_one(host, &project.path(scope)).await?;
    let top =
        project.boundary.inspect_one(host, &project.path(Kind::Architecture.location())).await?;
    match folder.kind {
        EntryKind::Missing if folder.real == top.real => return Ok(Vec::new()),
        EntryKind::Folder if folder.real.is_within(&top.real) => {}
        _ => return Err(Error::input(format!("--path {scope} is not a folder of docs"))),
    }
    let (tree, _) = host.walk(&folder.real, None, MAX_FILES).await?;
    if let Some((name, cause)) = tree.failures.first() {
        return Err(Error::io("read", &folder.real.join(name), cause));
    }
    // A link would break if it moved.
    let paths = tree.files.iter().map(|name| format!("{scope}/{name}"));
    let mut paths = Vec::from_iter(paths.filter(|path| {
        text::strip_suffix_any_case(path, ".md").is_some()
            && ![OVERVIEW_PATH, "architecture/README.md"].contains(&path.as_str())
    }));
    paths.sort();
    Ok(paths)
}
