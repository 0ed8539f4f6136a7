//! Starts a review: takes the inventory, builds the prompt and, if asked, sends it to a model.

use serde_json::{Value, json};
use vibecompass_format::project::remote::without_login;
use vibecompass_format::review::{self, CUT_OFF_LINE};
use vibecompass_format::yaml;

use super::anchors::Anchors;
use super::marker::Marker;
use super::messages_api::{Answer, MessagesApi};
use super::options::{Mode, ReviewOptions};
use super::prompt::Prompt;
use super::{LOCK_LABEL, OUTPUT, Outcome};
use crate::ask::{Guide, Terminal};
use crate::hosted::Binding;
use crate::input::{given, variable_name};
use crate::inventory::{self, Inventory};
use crate::store::{ChangeSet, json_file, with_root_lock};
use crate::{Error, Host, Project, Result};

const NOT_DONE: &str = "No doc is written yet. Have your agent follow the prompt until the docs \
    are applied, or its plan awaits your approval.";
const TO_APPLY: &str = "No doc is written yet. Read the reply, then run `vibecompass docs-review \
    --apply-output`; add --dry-run to preview.";

pub async fn request(
    host: &Host,
    project: &Project,
    options: &ReviewOptions,
    mode: Mode,
    terminal: Terminal,
) -> Result<Outcome> {
    let key_variable = variable_name(
        given(&options.anthropic_env_var).unwrap_or("ANTHROPIC_API_KEY"),
        "--anthropic-env-var",
    )?;
    let runtime = runtime(host, project, options, mode, key_variable).await?;
    let api = match mode {
        Mode::RunLocal => Some(MessagesApi::new(host, options, key_variable).await?),
        _ => None,
    };
    let (llm, model) = reviewer(host, options, mode, terminal).await?;

    let overrides = &options.source_root_overrides;
    let inventory = Inventory::take(host, project, overrides, terminal.shows_progress).await?;
    let anchors = Anchors::load(host, project).await?;
    let (llm, model, is_unattended) = (llm.as_str(), model.as_str(), mode != Mode::Request);
    let prompt =
        Prompt { project, llm, model, inventory: &inventory, anchors: &anchors, is_unattended }
            .render()?;
    let mut fields = json!({
        "status": "external-review-requested",
        "requested_at": host.now().await?.utc(),
        "llm": llm,
        "model": model,
        "runtime": runtime,
        "source_inventory": inventory::summarize(&inventory.outline()),
        "completed_at": null,
    });

    if !anchors.rebuild.is_null() {
        fields["rebuild"] = anchors.rebuild;
    }

    let mut answer = None;
    if let Some(api) = api {
        // A root that cannot be written should fail before the reply is paid for.
        let [output] = project.boundary.read(host, [project.path(OUTPUT)]).await?;
        with_root_lock(host, project, LOCK_LABEL, async |_| output.bytes().map(drop)).await?;
        answer = Some(api.ask(host, model, &prompt, terminal.shows_progress).await?);
    }
    let mut outcome =
        match (record(host, project, fields, &inventory, answer.as_ref()).await, answer) {
            (Err(error), Some(answer)) => return Err(rescue(host, error, &answer).await?),
            (outcome, _) => outcome?,
        };
    outcome.warnings.splice(..0, inventory.chief_warnings());
    Ok(Outcome { source_inventory: Some(inventory), review_prompt: Some(prompt), ..outcome })
}

async fn record(
    host: &Host,
    project: &Project,
    fields: Value,
    inventory: &Inventory,
    answer: Option<&Answer>,
) -> Result<Outcome> {
    with_root_lock(host, project, LOCK_LABEL, async |lock| {
        let mut marker = Marker::new(host, project, fields).await?;
        let mut changes = ChangeSet::default();
        changes.put(project.path(inventory::PATH), json_file(inventory));
        let (mut message, mut warnings) = (NOT_DONE.to_owned(), Vec::new());
        if let Some(answer) = answer {
            let [output] = project.boundary.read(host, [project.path(OUTPUT)]).await?;
            marker.fields["status"] = "local-review-generated".into();
            marker.fields["local_review"] = json!({
                "provider": "anthropic",
                "output_path": output.path,
                "truncated": answer.cut_off.is_some(),
            });
            let text = checked(answer, &mut warnings);
            changes.write_keeping_copy(&project.home, &output, text)?;
            message = format!("The model's reply is in {}.\n{TO_APPLY}", output.path);
        }
        marker.save(&mut changes);
        let backups = changes.backups.clone();
        warnings.extend(lock.commit(host, changes).await?);
        Ok(Outcome { backups, warnings, ..Outcome::new(project, &marker, &message) })
    })
    .await
}

/// Keeps a reply that was paid for and could not be saved in the root.
async fn rescue(host: &Host, error: Error, answer: &Answer) -> Result<Error> {
    let folder = host
        .folders()
        .await?
        .temp
        .join(&format!("vibecompass-reply-{:x}", host.identity().await?.seed));
    let (path, text) = (folder.join("output.md"), checked(answer, &mut Vec::new()));
    let is_saved = host.make_folder(&folder, true).await.is_ok()
        && host.write(&path, None, text.into()).await.is_ok();
    let hint = format!("The model's reply is kept as {path}. Apply it with --output.");
    Ok(if is_saved { error.hint(hint) } else { error })
}

/// The text of the output file.
fn checked(Answer { text, cut_off }: &Answer, warnings: &mut Vec<String>) -> String {
    if let Some(cause) = cut_off {
        warnings.push(format!("the reply is truncated, so it will not be applied: {cause}"));
        return format!("{text}\n\n{CUT_OFF_LINE}\n");
    }
    let errors = review::validate(text, &review::Context::default()).errors;
    warnings.extend(errors.first().map(|first| {
        format!(
            "the reply has {} error(s) to mend, first at line {}: {first}",
            errors.len(),
            first.line
        )
    }));
    format!("{text}\n")
}

/// Where the review runs, as the marker records it.
async fn runtime(
    host: &Host,
    project: &Project,
    options: &ReviewOptions,
    mode: Mode,
    key_variable: &str,
) -> Result<Value> {
    let config = project.config()?;
    let binding = Binding::resolve(config, given(&options.sync_target))?;
    let local = json!({ "provider": "local", "local_provider": "anthropic", "credential_env_var": key_variable });
    let external = json!({ "provider": "external" });
    let has_key = host.variable(key_variable).await?.is_some();
    Ok(match (config.facts.mode.as_deref().unwrap_or_default(), binding) {
        ("hosted-only", _) if mode == Mode::RunLocal => {
            return Err(Error::refused(
                "a hosted-only project is reviewed by the service, not with --run-local",
            ));
        }
        _ if mode == Mode::RunLocal => local,
        ("local-only", _) => {
            if options.has_provider() {
                local
            } else {
                external
            }
        }
        (_, Some(binding)) => yaml::without_nulls(json!({
            "provider": "hosted",
            "api_url": without_login(&binding.api_url),
            "project_id": binding.project_id,
            "credential_env_var": binding.credential_env_var,
            "sync_target": binding.target,
        })),
        ("hosted-only", None) => {
            return Err(Error::refused(
                "this hosted-only project has no sync settings in project.yaml",
            ));
        }
        _ if options.has_provider() && has_key => local,
        _ if options.guided => external,
        _ => {
            return Err(Error::refused(
                "this project is not connected to the hosted app, so say who reviews it",
            )
            .hint("Pass --guided for your own agent, or --run-local --provider anthropic."));
        }
    })
}

/// The tool and the model to name in the docs.
async fn reviewer(
    host: &Host,
    options: &ReviewOptions,
    mode: Mode,
    terminal: Terminal,
) -> Result<(String, String)> {
    let mut guide = Guide::new(host, options.guided && terminal.can_ask);
    let llm = match given(&options.llm).or(options.has_provider().then_some("anthropic")) {
        Some(llm) => llm.to_owned(),
        None => {
            guide.text("LLM for the review (claude, codex, gemini or another)", "claude").await?
        }
    };
    let usual = match llm.to_lowercase().as_str() {
        _ if mode == Mode::RunLocal => MessagesApi::DEFAULT_MODEL,
        "claude" | "anthropic" => MessagesApi::DEFAULT_MODEL,
        "codex" => "gpt-5-codex",
        "gemini" => "gemini-2.5-pro",
        _ => "record-the-model-version",
    };
    let model = match given(&options.model) {
        Some(model) => model.to_owned(),
        None => guide.text("Model", usual).await?,
    };
    Ok((llm, model))
}
