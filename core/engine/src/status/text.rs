//! The status report for people.

use indexmap::IndexSet;
use vibecompass_format::markdown::escape::one_line;

use super::settings::HostedSync;
use super::{Health, Sample, Status};
use crate::agent::FileStatus;
use crate::error::bullets;
use crate::memory::compatibility::StampStatus;

pub fn render_status_text(status: &Status) -> String {
    let mut text = format!("VibeCompass status: {}\nRoot: {}", headline(status), status.root_dir);
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            text.push_str(&format!("\n\n{title}:{}", bullets(lines)));
        }
    };
    let memory = &status.project_memory;
    if status.project.status != Health::Ok {
        section("Errors", samples(&memory.error_sample, memory.truncated_error_count));
        return text + "\n";
    }
    let lanes = status.sessions.lanes.iter().map(|lane| {
        format!("{}: {}", lane.id, one_line(lane.working_on.as_deref().unwrap_or("?")))
    });
    let agent_files =
        status.agent_files.results.iter().filter(|file| file.status != FileStatus::Disabled).map(
            |file| {
                let state = match file.status {
                    FileStatus::Current => "current",
                    FileStatus::DryRunCreate => "not created",
                    _ => file.warning.as_deref().unwrap_or("out of date"),
                };
                format!("{}: {state}", file.relative_path)
            },
        );
    let unavailable =
        [&memory.error_message, &status.sessions.error_message, &status.docs_review.error_message]
            .into_iter()
            .flatten()
            .cloned();
    let mut warnings = samples(&memory.unread_sample, 0);
    warnings.extend(samples(&memory.warning_sample, memory.truncated_warning_count));

    section("Project", overview(status));
    section("Active lanes", lanes.collect());
    section(
        "Errors",
        unavailable.chain(samples(&memory.error_sample, memory.truncated_error_count)).collect(),
    );
    section("Warnings", warnings);
    section(
        "Compatibility",
        status.compatibility.warnings.iter().map(|warning| warning.message.clone()).collect(),
    );
    section("Agent files", agent_files.collect());
    section(
        "Next",
        status.recommendations.iter().filter_map(|command| next_step(command, status)).collect(),
    );
    text + "\n"
}

fn headline(status: &Status) -> String {
    let memory = &status.project_memory;
    let is_stale =
        status.agent_files.results.iter().any(|file| file.status == FileStatus::DryRunUpdate)
            || status.compatibility.package.status != StampStatus::Current;
    match memory.architecture_warning_count + memory.unread_sample.len() {
        _ if status.project.status != Health::Ok => "no usable project memory".into(),
        _ if memory.status == Health::Unavailable => "the memory cannot be read".into(),
        _ if memory.error_count > 0 => count(memory.error_count, "error"),
        0 if is_stale => "generated files need a refresh".into(),
        0 => "healthy".into(),
        warnings => count(warnings, "warning"),
    }
}

fn overview(status: &Status) -> Vec<String> {
    let (project, memory) = (&status.project, &status.project_memory);
    let repos: Vec<&str> = project.repos.iter().map(|repo| repo.id.as_str()).collect();
    let [name, mode] =
        [&project.name, &project.mode].map(|field| one_line(field.as_deref().unwrap_or("?")));
    let mut lines = vec![
        format!("Name: {name}"),
        format!("Mode: {mode}"),
        format!("Repos: {}", repos.join(", ")),
        format!(
            "Memory: {}, {}, {}",
            count(memory.architecture_doc_count, "architecture doc"),
            count(memory.decision_count, "decision"),
            count(memory.session_note_count, "session note")
        ),
        format!("Docs review: {}", status.docs_review.describe()),
    ];
    match &status.hosted_sync {
        HostedSync::NotConfigured => {}
        HostedSync::NoCredential { credential_env_var } => {
            lines.push(format!("Hosted sync: no token in {credential_env_var}"))
        }
        HostedSync::NotChecked => lines.push("Hosted sync: configured, not contacted".into()),
    }
    lines
}

/// Work on the docs is an agent's, so people are told what to say to it.
fn next_step(command: &str, status: &Status) -> Option<String> {
    match command.split(' ').nth(1)? {
        "docs-review" if !command.ends_with("--apply-output") => {
            Some("say \"docs review\" to your agent".into())
        }
        "docs-update" => Some("say \"docs update\" to your agent".into()),
        "status" => Some(format!(
            "mend the {} above",
            if status.project_memory.error_count == 1 { "error" } else { "errors" }
        )),
        _ => Some(command.to_owned()),
    }
}

fn samples(samples: &[Sample], left_out: usize) -> Vec<String> {
    let lines = samples.iter().map(|sample| format!("{}: {}", sample.path, sample.message));
    // Each entry inside one conflict is an error of its own, with the same words.
    IndexSet::<String>::from_iter(lines)
        .into_iter()
        .chain((left_out > 0).then(|| format!("and {left_out} more")))
        .collect()
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
