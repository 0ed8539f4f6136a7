//! `--apply-output`: writes all that a review's output holds, or none of it.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;
use vibecompass_format::document::Kind;
use vibecompass_format::memory::{self, Memory};
use vibecompass_format::review::{self, Context, ProposedDoc, Verdict};
use vibecompass_format::{hash, merge, text};

use super::anchors::Anchors;
use super::decisions::{self, Draft, Recorded};
use super::marker::{Marker, read_state};
use super::projection::Projection;
use super::{LOCK_LABEL, OUTPUT, Outcome, ReviewOptions};
use crate::error::bullets;
use crate::input::{given, read_named};
use crate::inventory::{self, Ignores};
use crate::lane::Lanes;
use crate::memory::manifest::PreparedManifest;
use crate::memory::{Scan, Scope, skipped_warning};
use crate::store::{ChangeSet, Lock, with_root_lock};
use crate::{Error, ErrorKind, FsPath, Host, Project, Result, clock, init};

/// Some file systems keep times to the nearest two seconds.
const CLOCK_SLACK_MS: i64 = 2_000;

#[serde_with::skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(rename = "AppliedReview", optional_fields)]
pub struct Applied {
    output_path: FsPath,
    output_hash: String,
    local_root_revision: String,
    manifest_hash: String,
    architecture_docs: Vec<AppliedDoc>,
    #[ts(optional, type = "Record<string, unknown>")]
    coverage: Option<Value>,
    #[ts(optional, type = "Record<string, unknown>")]
    documentation_plan: Option<Value>,
    decision_candidates: Option<Vec<Recorded>>,
    warnings: Option<Vec<String>>,
    applied_at: String,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct AppliedDoc {
    path: String,
    #[ts(type = r#""created" | "overwritten""#)]
    status: &'static str,
    /// Set if it held this very text already.
    unchanged: Option<bool>,
    /// In a dry run, what overwriting it would change.
    diff: Option<String>,
}

pub async fn apply_output(
    host: &Host,
    project: &Project,
    options: &ReviewOptions,
) -> Result<Outcome> {
    if options.dry_run {
        let (outcome, _) = plan(host, project, options, None).await?;
        let message = "Nothing was written. Run it without --dry-run to apply this.".to_owned();
        let status = "apply-preview".to_owned();
        return Ok(Outcome { status, recorded: false, message, backups: Vec::new(), ..outcome });
    }
    with_root_lock(host, project, LOCK_LABEL, async |lock| {
        let (mut outcome, changes) = plan(host, project, options, Some(lock)).await?;
        outcome.warnings.extend(lock.commit(host, changes).await?);
        Ok(outcome)
    })
    .await
}

async fn plan(
    host: &Host,
    project: &Project,
    options: &ReviewOptions,
    lock: Option<&Lock<'_>>,
) -> Result<(Outcome, ChangeSet)> {
    let mut marker = Marker::load(host, project).await?;
    let (output_path, output) = read_output(host, project, options).await?;
    let mut changes = ChangeSet::default();
    let scan = Scan::new(host, project, Scope { texts: Scope::DECISIONS.trees, ..Scope::FACTS });
    let memory = match lock {
        Some(lock) => scan.read_and_cache(lock, &mut changes).await?,
        None => scan.read().await?,
    };
    let context = Context {
        inventory: read_state(host, project, inventory::PATH).await?,
        has_anchors: Anchors::of(host, project, &memory).await?.exist(),
    };
    let verdict = review::validate(&output, &context);
    let warnings = verdict.warnings.iter().map(|warning| format!("{}: {warning}", warning.code));
    let lanes = Lanes::load(host, project).await?;
    let mut draft = Draft { host, project, memory, lanes, changes, warnings: warnings.collect() };

    refuse(&output_path, verdict.errors.iter().map(|error| (error.line, error.to_string())))?;
    let architecture_docs = write_docs(&mut draft, &verdict.docs, options.dry_run).await?;
    refuse(&output_path, errors_in_root(&draft.memory, &verdict.docs, &architecture_docs))?;
    if is_any_ignored(host, project, &architecture_docs).await? {
        init::ignore_local_files(host, project, init::SHOW_DOCS, &mut draft.changes).await??;
    }
    let decisions = add_decisions(&mut draft, &verdict, options).await?;

    let Draft { memory, lanes, mut changes, mut warnings, .. } = draft;
    let requested_ms = marker.fields["requested_at"].as_str().and_then(clock::epoch_ms);
    let saved_ms = host.inspect_one(&output_path).await?.modified_ms as i64;
    if requested_ms.is_some_and(|requested_ms| saved_ms + CLOCK_SLACK_MS < requested_ms) {
        warnings.push(format!(
            "{output_path} is older than the request, so it may be an earlier review's"
        ));
    }
    warnings.extend(skipped_warning(&memory));
    warnings.extend(verdict.docs.is_empty().then(|| "the output holds no architecture doc".into()));
    let (now, output_hash, manifest_hash) =
        (host.now().await?, hash::of_text(&output), memory.hash());
    let [coverage, documentation_plan] = verdict.plan.as_ref().map_or([None, None], |plan| {
        let source = json!({ "output_path": output_path, "output_hash": output_hash });
        let projection = Projection { plan, inventory: &context.inventory, source, now: now.utc() };
        projection.save(project, &mut changes).map(Some)
    });
    PreparedManifest::stage(host, project, memory, &lanes, &mut changes).await?;

    marker.complete(options, now);
    marker.fields["applied"] = json!(Applied {
        output_path,
        output_hash,
        local_root_revision: memory::revision(&manifest_hash),
        manifest_hash,
        architecture_docs,
        coverage,
        documentation_plan,
        decision_candidates: (!decisions.is_empty()).then_some(decisions),
        warnings: (!warnings.is_empty()).then(|| warnings.clone()),
        applied_at: now.utc(),
    });
    marker.save(&mut changes);
    let outcome = Outcome::new(project, &marker, "The review is applied.");
    Ok((Outcome { backups: changes.backups.clone(), warnings, ..outcome }, changes))
}

async fn read_output(
    host: &Host,
    project: &Project,
    options: &ReviewOptions,
) -> Result<(FsPath, String)> {
    let path = project.root.resolve(given(&options.output_path).unwrap_or(OUTPUT));
    // What is in the root may have been cloned. A file elsewhere is one that the user named.
    if path.is_within(&project.root) && !project.boundary.inspect_one(host, &path).await?.exists() {
        return Err(Error::input(format!("there is no review output at {path}")).hint(
            "Save the model's answer there, or name it with --output, from the memory root.",
        ));
    }
    Ok((path.clone(), read_named(host, Some(path)).await?))
}

fn refuse(output_path: &FsPath, errors: impl Iterator<Item = (u32, String)>) -> Result<()> {
    match bullets(errors.map(|(line, message)| format!("line {line}: {message}"))) {
        errors if errors.is_empty() => Ok(()),
        errors => {
            Err(Error::new(ErrorKind::BadFile, format!("{output_path} cannot be applied:{errors}"))
                .hint("Nothing was written. Mend the file and run the command again."))
        }
    }
}

async fn write_docs(
    draft: &mut Draft<'_>,
    docs: &[ProposedDoc],
    shows_diff: bool,
) -> Result<Vec<AppliedDoc>> {
    let mut applied = Vec::new();
    let mut real_paths = HashSet::new();
    for doc in docs {
        let file = draft.read_for_writing(&doc.path).await?;
        if !real_paths.insert(file.real.to_string()) {
            return Err(Error::bad_file(&file.path, "a link makes it one file with another doc"));
        }
        let is_change =
            draft.changes.write_keeping_copy(&draft.project.home, &file, doc.content.clone())?;
        let before = file.text()?.filter(|_| is_change && shows_diff);
        applied.push(AppliedDoc {
            path: file.path.relative_to(&draft.project.root),
            status: if file.is_missing() { "created" } else { "overwritten" },
            unchanged: (!is_change).then_some(true),
            diff: before.map(|before| {
                merge::unified_diff(&text::with_lf(&before), &text::with_lf(&doc.content))
            }),
        });
    }
    let written =
        applied.iter().zip(docs).map(|(applied, doc)| (&*applied.path, Some(&*doc.content)));
    draft.memory.change_files(written);
    Ok(applied)
}

async fn is_any_ignored(host: &Host, project: &Project, docs: &[AppliedDoc]) -> Result<bool> {
    let top = project.real_root.join(Kind::Architecture.location());
    let ignores = Ignores::above(host, &top).await?;
    let folders =
        docs.iter().flat_map(|doc| project.real_root.join(&doc.path).folder().ancestors());
    Ok(folders.filter(|folder| folder.is_within(&top)).any(|folder| ignores.has(&folder, true)))
}

/// What only the rest of the root shows to be wrong with the docs, such as an unknown repo.
fn errors_in_root(
    memory: &Memory,
    docs: &[ProposedDoc],
    applied: &[AppliedDoc],
) -> impl Iterator<Item = (u32, String)> {
    memory.errors.iter().filter_map(move |error| {
        let doc = &docs[applied.iter().position(|doc| doc.path == error.path)?];
        let line = doc.line + error.diagnostic.line.unwrap_or(1) - 1;
        Some((line, format!("{}: {}", error.path, error.diagnostic.cause())))
    })
}

async fn add_decisions(
    draft: &mut Draft<'_>,
    verdict: &Verdict,
    options: &ReviewOptions,
) -> Result<Vec<Recorded>> {
    let entries = verdict.decisions.iter().map(|one| Ok((&*one.target, decisions::staged(one)?)));
    draft.add_decisions(&entries.collect::<Result<Vec<_>>>()?, options).await
}
