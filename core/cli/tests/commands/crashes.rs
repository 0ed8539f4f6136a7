//! Every writing command meets every kind of fault at every request in turn.

use std::collections::BTreeMap;

use crate::world::{Fault, World};
use crate::{CLOSE, project};

const FILES: &str = "
//- CLAUDE.md
# Mine

## Current session
```
Date: none
Working on: nothing
Last thing completed: nothing
Blockers: none
Next session should: start
```
<!-- vibecompass:start - managed by VibeCompass, do not edit -->
old
<!-- vibecompass:end -->
//- .compass/context.md
old
//- .compass/decisions/core.md
### D-001 — One
**Timestamp:** t
**Decision:** d
**Rationale:** r
";
const START: &str = "start-session --id auth --working-on Auth";
const APPEND: &str = "append-decision --target core.md --title Two --decision d --rationale r";

/// What a user would miss. `state/` can be made again, apart from the archives.
fn lasting(world: &World) -> BTreeMap<String, String> {
    let is_derived = |path: &str| {
        path.starts_with("/tmp/")
            || path.contains(".staged-")
            || (path.contains(".compass/state/")
                && !path.contains("closed-lanes")
                && !path.contains("review-archive"))
    };
    world.files().into_iter().filter(|(path, _)| !is_derived(path)).collect()
}

fn survives_every_fault(mut start: World, command: &str) {
    start.elapsed_ms += 1;
    let mut clean = start.clone();
    let usual = clean.run(command);
    assert_eq!(usual.code, 0);
    let (before, after) = (lasting(&start), lasting(&clean));
    assert_ne!(before, after, "{command} writes");

    for fault in [Fault::FailOnce, Fault::DiskFull, Fault::Crash] {
        for at in 1..=clean.requests {
            let case = format!("{command}: {fault:?} at request {at}");
            let mut world = start.clone();
            world.fault = Some((at, fault));
            let output = world.run(command);
            let now = lasting(&world);

            if fault == Fault::Crash {
                for (path, old) in &before {
                    let is_whole =
                        |text: &String| text == old || after.values().any(|new| new == text);
                    assert!(
                        now.get(path).map_or(!after.contains_key(path), is_whole),
                        "{case}: {path} is damaged"
                    );
                }
            } else {
                assert!(!world.has(".compass/state/memory-root.lock"), "{case}: the lock is left");
            }
            if output.code == 0 {
                let is_told = (&output.stdout, &output.stderr) != (&usual.stdout, &usual.stderr);
                assert!(now == after || is_told, "{case}: something was skipped without a word");
                continue;
            }
            if fault != Fault::Crash {
                assert_eq!(now, before, "{case}: {}", output.stderr);
            }
            if now != after {
                let rerun = world.run(command);
                assert_eq!(rerun.code, 0, "{case}: {}", rerun.stderr);
                // Each resume is counted and logged, so two differ from one.
                if !command.starts_with("continue-session") {
                    assert_eq!(lasting(&world), after, "{case}");
                }
            }
        }
    }
}

#[test]
fn init() {
    survives_every_fault(
        World::default(),
        "init --name Demo --mode local-only --repo-local app=. --with-claude",
    );
    survives_every_fault(
        project(FILES, &[]),
        "init --force --name Other --mode local-only --repo-local app=.",
    );
}

#[test]
fn start_session() {
    survives_every_fault(project(FILES, &["start-session --id other --working-on Other"]), START);
}

#[test]
fn continue_session() {
    survives_every_fault(
        project(FILES, &[START]),
        "continue-session --working-on More --blockers Keys",
    );
}

#[test]
fn import_adr() {
    let records = "//- adr/0001-a.md\n# A\nSuperseded by 0002\n//- adr/0002-b.md\n# B\n";
    survives_every_fault(project(&format!("{FILES}{records}"), &[]), "import-adr adr");
}

#[test]
fn switch_session() {
    survives_every_fault(
        project(FILES, &[START, "start-session --id other --working-on Other"]),
        "switch-session auth",
    );
}

#[test]
fn close_session() {
    survives_every_fault(project(FILES, &[START, APPEND]), CLOSE);
    survives_every_fault(project(FILES, &[START]), "close-session --abandon");
}

#[test]
fn append_decision() {
    survives_every_fault(project(FILES, &[START]), APPEND);
    survives_every_fault(project(FILES, &[START]), &APPEND.replace("core", "new"));
}

#[test]
fn refresh_decision_index() {
    survives_every_fault(project(FILES, &[]), "refresh-decision-index --group G");
}

#[test]
fn sync_agents() {
    survives_every_fault(project(FILES, &[]), "sync-agents");
}

#[test]
fn refresh_workflow() {
    let unstamped = format!(
        "{FILES}//- .compass/project.yaml\nformat_version: 1\nname: D\nmode: local-only\nrepos: [{{id: a, path: .}}]\n"
    );
    survives_every_fault(project(&unstamped, &[]), "refresh-workflow --apply");
}

#[test]
fn write_lane_marker() {
    survives_every_fault(
        project("//- desk/notes.txt\n", &[START]),
        "write-lane-marker --session auth --dir desk",
    );
}

#[test]
fn rebuild_active_index() {
    survives_every_fault(
        project(FILES, &[START, "start-session --id other --working-on Other"]),
        "rebuild-active-index --current auth",
    );
}

const REVIEW: &str = "
//- .compass/architecture/a/old.md
mine
//- .compass/state/docs-review-output.md
```vibecompass-architecture-doc path=architecture/a/old.md
---
{domain: D, feature: F, component: C, status: Complete}
---
```
```vibecompass-architecture-doc path=architecture/b/new.md
---
{domain: D, feature: F, component: N, status: Complete}
---
```
```vibecompass-decision-recommendation target=decisions/core.md
**Title:** Two
**Decision:** d
**Rationale:** r
```
```vibecompass-decision-recommendation target=decisions/new.md
**Title:** Three
**Decision:** d
**Rationale:** r
```
";

#[test]
fn docs_review() {
    let reviewed = project(&format!("{FILES}{REVIEW}"), &[START]);
    survives_every_fault(reviewed.clone(), "docs-review --apply-output --refresh-index");
    survives_every_fault(reviewed, "docs-review --rebuild --apply --stale-policy archive");
}

#[test]
fn trust() {
    survives_every_fault(project("", &[]), "trust /elsewhere");
}

#[test]
fn an_interrupted_close_can_be_finished_under_another_title() {
    let open = project("", &[START]);
    let interrupted = (1..).map(|at| {
        let mut world = open.clone();
        world.fault = Some((at, Fault::Crash));
        world.run(CLOSE);
        world
    });
    let mut world = interrupted
        .into_iter()
        .find(|world| world.has(".compass/sessions/2027-01-04-1-done.md"))
        .expect("a note");
    assert_eq!(world.run(&CLOSE.replace("Done", "Other")).code, 0);
    let notes: Vec<String> = world
        .files()
        .into_keys()
        .filter(|path| path.contains("2027-01-04-1-") && !path.ends_with("yaml"))
        .collect();
    expect_test::expect![[r#"
        [
            ".compass/sessions/2027-01-04-1-other.md",
            ".compass/state/closed-lanes/2027-01-04-1-auth/2027-01-04-1-done.md",
            ".compass/state/closed-lanes/2027-01-04-1-auth/handoff.md",
            ".compass/state/closed-lanes/2027-01-04-1-auth/wip.md",
        ]
    "#]]
    .assert_debug_eq(&notes);
}

#[test]
fn a_file_edited_meanwhile_is_not_overwritten() {
    let mut world = project(FILES, &[]);
    world.meddler = Some(|world, request| {
        if matches!(request, vibecompass_engine::host::Request::Write { .. }) {
            world.put(".compass/decisions/core.md", "typed meanwhile\n");
        }
    });
    crate::check(
        world,
        APPEND,
        expect_test::expect![[r#"
        exit 1
        Error: /work/.compass/decisions/core.md changed while this command ran, so nothing was written
        Run the command again.
        ~ .compass/decisions/core.md
          -### D-001 — One
          -**Timestamp:** t
          -**Decision:** d
          -**Rationale:** r
          +typed meanwhile
    "#]],
    );
}
