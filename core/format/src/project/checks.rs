//! What can be wrong with a `project.yaml` that parsed.

use std::collections::HashSet;

use super::{MODES, ProjectFile, brief, remote};
use crate::diagnostic::{Code, Diagnostic};
use crate::js;
use crate::yaml::{self, Value};

const KEYS: [&str; 11] = [
    "format_version",
    "name",
    "slug",
    "description",
    "mode",
    "repos",
    "default_branch",
    "sync",
    "runtime",
    "brief",
    "metadata",
];
const REPO_KEYS: [&str; 5] = ["id", "source", "remote", "path", "default_branch"];
const SYNC_KEYS: [&str; 7] = [
    "provider",
    "api_url",
    "project_id",
    "credential_source",
    "credential_env_var",
    "default_target",
    "targets",
];
const RUNTIME_KEYS: [&str; 3] = ["port_base", "port_step", "tmp_base"];
const SECRET_KEYS: [&str; 7] =
    ["token", "secret", "api_key", "apikey", "credential", "credential_value", "access_token"];
const METADATA_LIMIT: usize = 500;

pub fn run(project: &ProjectFile) -> Vec<Diagnostic> {
    let mut report = Report::default();
    let settings = &project.settings;
    let mode = project.facts.mode.as_deref().unwrap_or_default();

    report.unknown_keys(settings, &KEYS, "", Code::ProjectUnknownField);
    if project.facts.format_version.is_none() {
        report.error(
            Code::ProjectMissingFormatVersion,
            "format_version must be an integer, such as 1",
        );
    }
    if js::non_blank(project.name()).is_none() {
        report.error(Code::ProjectMissingName, "name is missing");
    }
    if !MODES.contains(&mode) {
        report
            .error(Code::ProjectInvalidMode, &format!("mode must be one of {}", MODES.join(", ")));
    }
    match settings["repos"].as_array().filter(|repos| !repos.is_empty()) {
        Some(repos) => report.repos(repos, mode),
        None => report.error(Code::ProjectInvalidRepos, "repos must list at least one repo"),
    }
    if let Some(sync) = settings.get("sync") {
        report.sync(sync);
    }
    match settings.get("runtime") {
        Some(runtime) if !runtime.is_object() => {
            report.warn(Code::ProjectRuntimeInvalid, "runtime must be a map")
        }
        Some(runtime) => report.unknown_keys(
            runtime,
            &RUNTIME_KEYS,
            "runtime.",
            Code::ProjectRuntimeUnknownField,
        ),
        None => {}
    }
    for problem in brief::problems(&settings["brief"]) {
        report.warn(Code::ProjectBriefInvalid, &problem);
    }
    if js::length(&project.metadata().to_string()) > METADATA_LIMIT {
        report.warn(
            Code::ProjectMetadataTooLarge,
            &format!("metadata is over {METADATA_LIMIT} characters as JSON"),
        );
    }
    report.0
}

#[derive(Default)]
struct Report(Vec<Diagnostic>);

impl Report {
    fn error(&mut self, code: Code, message: &str) {
        self.0.push(Diagnostic::error(code, message));
    }

    fn warn(&mut self, code: Code, message: &str) {
        self.0.push(Diagnostic::warning(code, message));
    }

    fn unknown_keys(&mut self, map: &Value, known: &[&str], prefix: &str, code: Code) {
        for key in keys(map).filter(|key| !known.contains(key)) {
            self.warn(code, &format!("unknown key {prefix}{key}"));
        }
    }

    fn repos(&mut self, repos: &[Value], mode: &str) {
        let mut seen = HashSet::new();
        for (index, repo) in repos.iter().enumerate() {
            let name = format!("repos[{index}]");
            if !repo.is_object() {
                self.error(Code::ProjectInvalidRepo, &format!("{name} must be a map with an id"));
                continue;
            }
            self.unknown_keys(repo, &REPO_KEYS, &format!("{name}."), Code::ProjectUnknownRepoField);
            match yaml::filled_text(&repo["id"]) {
                None => self.error(Code::ProjectInvalidRepoId, &format!("{name} has no id")),
                Some(id) if !seen.insert(id.clone()) => {
                    self.error(
                        Code::ProjectDuplicateRepoId,
                        &format!("repo id \"{id}\" is used twice"),
                    );
                }
                Some(_) => {}
            }
            self.repo_location(repo, &name, mode);
        }
    }

    fn repo_location(&mut self, repo: &Value, name: &str, mode: &str) {
        let [source, remote, path] =
            ["source", "remote", "path"].map(|key| yaml::filled_text(&repo[key]));
        let source = source.as_deref().map(js::trim);
        let is_local =
            source == Some("local") || (source.is_none() && remote.is_none() && path.is_some());
        if !matches!(source, None | Some("git" | "local")) {
            self.error(
                Code::ProjectInvalidRepoSource,
                &format!("{name}.source must be git or local"),
            );
        }
        if is_local && mode == "hosted-only" {
            self.error(
                Code::ProjectInvalidRepoSource,
                &format!("{name} is a local folder, which hosted-only mode cannot use"),
            );
        }
        if is_local && path.is_none() {
            self.error(Code::ProjectInvalidRepoPath, &format!("{name} is local and needs a path"));
        }
        if !is_local && remote.is_none() {
            self.error(
                Code::ProjectInvalidRepoRemote,
                &format!("{name} needs a remote, or source: local and a path"),
            );
        }
        if remote.is_some_and(|url| remote::without_credentials(&url) != url) {
            self.warn(
                Code::ProjectRemoteCredentials,
                &format!("{name}.remote holds credentials; remove and revoke them"),
            );
        }
    }

    fn sync(&mut self, sync: &Value) {
        if !sync.is_object() {
            return self.error(Code::ProjectInvalidSync, "sync must be a map");
        }
        self.unknown_keys(sync, &SYNC_KEYS, "sync.", Code::ProjectUnknownSyncField);
        let targets = sync["targets"].as_object().into_iter().flat_map(|targets| targets.values());
        for key in std::iter::once(sync).chain(targets).flat_map(keys) {
            if SECRET_KEYS.contains(&key.to_lowercase().as_str()) {
                let advice = "name a variable in credential_env_var instead";
                let message = format!("sync holds a secret under \"{key}\"; {advice}");
                self.error(Code::ProjectInlineSecret, &message);
            }
        }
        if sync["credential_source"] == "env" && !sync["credential_env_var"].is_string() {
            self.error(Code::ProjectMissingCredentialEnvVar, "sync.credential_env_var is missing");
        }
    }
}

fn keys(map: &Value) -> impl Iterator<Item = &str> {
    map.as_object().into_iter().flat_map(|map| map.keys()).map(String::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codes(source: &str) -> String {
        let problems = ProjectFile::parse(source).unwrap().problems();
        problems
            .iter()
            .map(|problem| problem.code.to_string().replace("project-", ""))
            .collect::<Vec<_>>()
            .join(" ")
    }

    const VALID: &str =
        "format_version: 1\nname: 2048\nmode: local-only # for now\nrepos:\n- id: app\n  path: .\n";

    #[test]
    fn each_fault_is_reported_once() {
        assert_eq!(codes(VALID), "");
        assert_eq!(
            codes("x: 1"),
            "unknown-field missing-format-version missing-name invalid-mode invalid-repos"
        );
        assert_eq!(codes(&VALID.replace("local-only", "local")), "invalid-mode");
        assert_eq!(codes(&VALID.replace("local-only", "hosted-only")), "invalid-repo-source");
        assert_eq!(
            codes(&format!("{VALID}- id: app\n- x")),
            "duplicate-repo-id invalid-repo-remote invalid-repo"
        );
    }

    #[test]
    fn secrets_are_found_in_targets_and_remotes() {
        assert_eq!(
            codes(&format!("{VALID}sync:\n  targets:\n    dev:\n      Token: x")),
            "inline-secret"
        );
        assert_eq!(
            codes(&format!("{VALID}- id: b\n  remote: https://a:b@host/x")),
            "remote-credentials"
        );
    }

    #[test]
    fn each_bad_brief_setting_warns() {
        assert_eq!(
            codes(&format!("{VALID}brief:\n  enabled: true\n  exclude: [sessions/**, '*.md']")),
            ""
        );
        let bad =
            format!("{VALID}brief:\n  enabled: yes\n  more: 1\n  exclude: [/a, a**b, '!a', ../a]");
        assert_eq!(codes(&bad), ["brief-invalid"; 6].join(" "));
    }
}
