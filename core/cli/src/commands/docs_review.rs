use clap::Args;
use serde_json::Value;
use vibecompass_engine::ask::Terminal;
use vibecompass_engine::docs_review::{Outcome, Provider, ReviewOptions, StalePolicy, review_docs};
use vibecompass_engine::inventory::SourceRootOverrides;
use vibecompass_engine::{Host, Result};
use vibecompass_format::decision;

use crate::flags::{self, Common, one_of};
use crate::report::Report;

#[derive(Args)]
pub struct DocsReview {
    /// Print a prompt for your own agent, asking for its name on a terminal
    #[arg(long)]
    guided: bool,
    /// The tool that reviews, such as codex or gemini [default: claude]
    #[arg(long, value_name = "NAME")]
    llm: Option<String>,
    /// Its model
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Where a repo's source is (repeatable)
    #[arg(long, value_name = "ID=DIR", value_parser = id_and_folder)]
    source_root: Vec<(String, String)>,
    /// The hosted target to use
    #[arg(long, value_name = "NAME")]
    sync_target: Option<String>,

    /// Send the prompt to a model, and save its reply
    #[arg(long)]
    run_local: bool,
    /// Short for --run-local --provider anthropic
    #[arg(long)]
    run_local_anthropic: bool,
    /// Whose API --run-local calls
    #[arg(long, value_parser = one_of::<Provider>(&["anthropic"]))]
    provider: Option<Provider>,
    /// The variable that holds the API key [default: ANTHROPIC_API_KEY]
    #[arg(long, value_name = "NAME")]
    anthropic_env_var: Option<String>,
    /// The longest reply, from 1024 to 32000 [default: 16000]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u32>,
    /// How long to wait for the reply [default: 600, or more for a long one]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u32>,

    /// Check a review's output, and write its docs and decisions
    #[arg(long)]
    apply_output: bool,
    /// That output, from the root [default: state/docs-review-output.md]
    #[arg(long, value_name = "FILE")]
    output: Option<String>,
    /// Rewrite decisions/INDEX.md as one table, unless it has groups
    #[arg(long)]
    refresh_index: bool,
    /// The lane whose note lists the decisions, when several are open
    #[arg(long, value_name = "LANE")]
    session: Option<String>,
    /// Show what --apply-output or --rebuild would do
    #[arg(long)]
    dry_run: bool,

    /// Preview marking docs for a fresh review
    #[arg(long)]
    rebuild: bool,
    /// Carry out the rebuild
    #[arg(long)]
    apply: bool,
    /// The folder to rebuild [default: architecture]
    #[arg(long, value_name = "DIR")]
    path: Option<String>,
    /// What becomes of its docs [default: keep]
    #[arg(long, value_parser = one_of::<StalePolicy>(&["keep", "archive"]))]
    stale_policy: Option<StalePolicy>,

    /// Record the review as done, for docs written by hand
    #[arg(long)]
    complete: bool,
    #[command(flatten)]
    common: Common,
}

fn id_and_folder(typed: &str) -> std::result::Result<(String, String), &'static str> {
    let parts = typed.split_once('=').filter(|(id, folder)| !id.is_empty() && !folder.is_empty());
    parts.map(|(id, folder)| (id.into(), folder.into())).ok_or("write it as app=../app")
}

impl DocsReview {
    pub async fn run(self, host: &Host, terminal: Terminal, report: &mut Report) -> Result<()> {
        let options = ReviewOptions {
            location: self.common.location(),
            guided: self.guided,
            llm: self.llm,
            model: self.model,
            provider: self.provider,
            anthropic_env_var: self.anthropic_env_var,
            sync_target: self.sync_target,
            source_root_overrides: SourceRootOverrides::ById(
                self.source_root.into_iter().collect(),
            ),
            run_local: self.run_local,
            run_local_anthropic: self.run_local_anthropic,
            max_tokens: self.max_tokens,
            timeout_seconds: self.timeout,
            apply_output: self.apply_output,
            output_path: self.output,
            refresh_index: self.refresh_index,
            rebuild: self.rebuild,
            apply: self.apply,
            dry_run: self.dry_run,
            scope_path: self.path,
            stale_policy: self.stale_policy,
            session_id: self.session,
            complete: self.complete,
            ..ReviewOptions::default()
        };
        let project = flags::open(host, &options.location, report).await?;
        let outcome = review_docs(host, &project, &options, terminal).await?;
        report.warn(abridged(&outcome.warnings));
        if self.common.json {
            report.json(&outcome);
        } else {
            describe(&outcome, options.apply_output, report);
        }
        Ok(())
    }
}

/// A plan may leave thousands of items out, each with a warning of the same code.
fn abridged(warnings: &[String]) -> impl Iterator<Item = String> {
    const SHOWN: usize = 20;
    let code = |warning: &String| warning.split(':').next().unwrap_or_default().to_owned();
    warnings.chunk_by(move |a, b| code(a) == code(b)).flat_map(move |same| {
        let rest =
            same.get(SHOWN).map(|next| format!("{}: and {} more", code(next), same.len() - SHOWN));
        same.iter().take(SHOWN).cloned().chain(rest)
    })
}

fn describe(outcome: &Outcome, has_applied: bool, report: &mut Report) {
    report.line(format!("Docs-review: {}", outcome.status));
    let facts = [
        ("LLM", outcome.llm.clone()),
        ("Model", outcome.model.clone()),
        ("Runtime", outcome.runtime["provider"].as_str().map(str::to_owned)),
        (
            "Source inventory",
            outcome.source_inventory.as_ref().map(|all| format!("{} item(s)", all.items.len())),
        ),
    ];
    for (name, value) in facts {
        value.into_iter().for_each(|value| report.line(format!("{name}: {value}")));
    }
    if has_applied {
        describe_applied(&outcome.applied, outcome.recorded, report);
    }
    if let Some(rebuild) = &outcome.rebuild {
        report.line(format!("Docs to review again: {}", rebuild.architecture_docs.len()));
        for doc in &rebuild.architecture_docs {
            let archived = doc.archive_path.as_ref().map(|archive| format!(" -> {archive}"));
            report.line(format!("- {}{}", doc.path, archived.unwrap_or_default()));
        }
    }
    report.backups(&outcome.backups);
    report.line(&outcome.message);
    outcome.review_prompt.iter().for_each(|prompt| report.line(format!("\n{prompt}")));
}

fn describe_applied(applied: &Value, is_done: bool, report: &mut Report) {
    let list = |key: &str| applied[key].as_array().into_iter().flatten();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let would = if is_done { "" } else { "would be " };
    let doc = |doc: &Value| {
        let fate = match doc["unchanged"].as_bool() {
            Some(_) => "unchanged".to_owned(),
            None => format!("{would}{}", text(&doc["status"])),
        };
        let diff: String = text(&doc["diff"]).lines().map(|line| format!("\n    {line}")).collect();
        format!("{}: {fate}{diff}", text(&doc["path"]))
    };
    let decision = |entry: &Value| {
        let cited = decision::cite(
            entry["decision_id"].as_u64().unwrap_or_default(),
            &text(&entry["title"]),
        );
        let fate = match entry["already_recorded"].as_bool() {
            Some(_) => "already in".to_owned(),
            None => format!("{would}added to"),
        };
        format!("{cited}: {fate} {}", text(&entry["target_path"]))
    };
    report.list("Docs", list("architecture_docs").map(doc));
    report.list("Decisions", list("decision_candidates").map(decision));
    if let Some(score) = applied["coverage"]["coverage_score"].as_f64() {
        report.line(format!("Coverage, as the plan declares it: {:.0}%", score * 100.0));
    }
}
