use expect_test::expect;

use crate::{CLOSE, check, project};

const AUTH: &str = "start-session --id auth --working-on Auth";
const BILLING: &str = "start-session --id billing --working-on Billing";

#[test]
fn a_new_lane_takes_the_next_number_and_the_next_port() {
    let note = "//- .compass/sessions/2027-01-04-4-earlier.md\n";
    let scope = "--feature login --repo app --claim src --architecture-doc ./architecture//a.md --decision-domain x.md";
    check(
        project(note, &[AUTH]),
        &format!("{BILLING} {scope}"),
        expect![[r#"
            exit 0
            Started session 2027-01-04-6 (lane billing)
            Keep these current:
            - /work/.compass/sessions/active/billing/wip.md
            - /work/.compass/sessions/active/billing/handoff.md
            Runtime: port 3101, temp dir /tmp/vibecompass-lanes/ba5d20331978/billing
            Warning: other lanes are open (auth), so later commands need --session billing
            + .compass/sessions/active/billing/handoff.md
              +# Handoff — 2027-01-04 (session 6)
              +Session lane: billing
              +## Builder → Reviewer
              +### What changed
              +- Nothing yet.
              +### What needs review
              +- Nothing yet.
              +### What's next
              +- Billing
              +## Reviewer → Builder
              +### Findings summary
              +- No review yet.
              +### Recommended next step
              +- Ask for a review once there is something to read.
            + .compass/sessions/active/billing/session.yaml
              +id: billing
              +status: active
              +session_date: 2027-01-04
              +session_number: 6
              +working_on: "Billing"
              +feature_slugs:
              +  - "login"
              +repos:
              +  - "app"
              +claimed_paths:
              +  - "src"
              +architecture_docs:
              +  - "architecture/a.md"
              +decision_domain_files:
              +  - "decisions/x.md"
              +started_at: 2027-01-04T11:00:00+01:00
              +runtime:
              +  port: 3101
              +  tmp_dir: "/tmp/vibecompass-lanes/ba5d20331978/billing"
              +decision_snapshot:
              +  highest_decision_id: null
              +opened_after_ms: 0
            + .compass/sessions/active/billing/wip.md
              +# WIP — 2027-01-04 (session 6)
              +Session lane: billing
              +## Working on
              +Billing
              +## Log
              +- Opened the lane.
              +## Reviewer input needed
              +- None yet.
              +## Context used
              +## Review log
            ~ .compass/sessions/active/index.yaml
              -current: auth
              +current: billing
              +  - id: billing
              +    status: active
              +    working_on: "Billing"
            ~ .compass/state/current-session.md
              -Date: 2027-01-04 (session 5, lane auth)
              -Working on: Auth [auth]
              +Date: 2027-01-04 (session 6, lane billing)
              +Active lanes:
              +- auth — Auth
              +- billing — Billing [selected]
              +Working on: Billing [billing]
        "#]],
    );
}

#[test]
fn an_open_lane_is_not_started_again() {
    check(
        project("", &[AUTH]),
        AUTH,
        expect![[r#"
        exit 1
        Error: lane "auth" is already open
        Resume it with `vibecompass continue-session auth`.
    "#]],
    );
}

#[test]
fn resuming_keeps_the_date_and_number() {
    check(
        project("", &[&format!("{AUTH} --date 2026-12-30")]),
        "continue-session --working-on Phase_2",
        expect![[r#"
            exit 0
            Resumed session 2026-12-30-1 (lane auth)
            Working on: Phase 2
            Read next:
            - /work/.compass/sessions/active/auth/wip.md
            - /work/.compass/sessions/active/auth/handoff.md
            Runtime: port 3100, temp dir /tmp/vibecompass-lanes/ba5d20331978/auth
            ~ .compass/sessions/active/auth/session.yaml
              -working_on: "Auth"
              +working_on: "Phase 2"
              +resumed_at: 2027-01-04T11:00:00+01:00
              +resume_count: 1
            ~ .compass/sessions/active/auth/wip.md
              -Auth
              +Phase 2
              +- Resumed 2027-01-04 (resume 1); other open lanes: none. Earlier summary: Auth
            ~ .compass/sessions/active/index.yaml
              -    working_on: "Auth"
              +    working_on: "Phase 2"
            ~ .compass/state/current-session.md
              -Date: 2026-12-30 (session 1, lane auth)
              -Working on: Auth [auth]
              +Date: 2026-12-30 (session 1, lane auth; resumed 2027-01-04)
              +Working on: Phase 2 [auth]
        "#]],
    );
}

#[test]
fn with_several_lanes_it_never_guesses() {
    check(
        project("", &[AUTH, BILLING]),
        "continue-session",
        expect![[r#"
        exit 1
        Error: 2 lanes are open and none was named. Open lanes:
        - auth: Auth
            opened 2027-01-04 (session 1), port 3100
            last log: Opened the lane.
        * billing: Billing [current hint]
            opened 2027-01-04 (session 2), port 3101
            last log: Opened the lane.
        Name one with --session LANE_ID.
    "#]],
    );
}

#[test]
fn closing_writes_the_note_and_hands_over_to_the_last_lane() {
    let append = "append-decision --session auth --target a --title Cookies --decision d";
    check(
        project("", &[AUTH, BILLING, append]),
        &format!("{CLOSE} --session auth --blocker Keys"),
        expect![[r#"
            exit 0
            Closed session 2027-01-04-1 (lane auth)
            Wrote /work/.compass/sessions/2027-01-04-1-done.md
            Archived the lane's files in /work/.compass/state/closed-lanes/2027-01-04-1-auth
            Lane temp dir: removed /tmp/vibecompass-lanes/ba5d20331978/auth
            Docs update plan:
            - Session: auth
            - Changed files: none
            Affected architecture docs:
            - None
            Decision log:
            - New since the lane was opened: D-001
            Pre-close staleness set:
            - None
            Recommended next actions:
            - Git cannot show all that changed here. Name the files to `docs-update --changed`.
            - Cite each new decision in the docs whose contracts it changes.
            - Bring the lane's wip.md and handoff.md up to date.
            Document maintenance checkpoint:
            - Architecture docs: updated
            - Decision log: updated
            - Session handoff/scratch: updated
            Workflow guidance:
            - Make the architecture docs describe what now exists.
            - Record each accepted choice that the decision log lacks.
            + .compass/sessions/2027-01-04-1-done.md
              +# Session — 2027-01-04-1 — Done
              +## What we worked on
              +Auth
              +## Completed
              +- a
              +## Decisions made
              +- D-001 — Cookies
              +## Models used
              +- None recorded.
              +## Document maintenance checkpoint
              +- Architecture docs: updated
              +- Decision log: updated
              +- Session handoff/scratch: updated
              +## Blockers / open questions
              +- Keys
              +## Next session should start with
              +1. b
            - .compass/sessions/active/auth/handoff.md
            - .compass/sessions/active/auth/session.yaml
            - .compass/sessions/active/auth/wip.md
            ~ .compass/sessions/active/index.yaml
              -  - id: auth
              -    status: active
              -    working_on: "Auth"
            + .compass/state/closed-lanes/2027-01-04-1-auth/handoff.md
            + .compass/state/closed-lanes/2027-01-04-1-auth/session.yaml
            + .compass/state/closed-lanes/2027-01-04-1-auth/wip.md
            ~ .compass/state/current-session.md
              -Active lanes:
              -- auth — Auth
              -- billing — Billing [selected]
        "#]],
    );
}

#[test]
fn a_lane_too_broken_to_close_can_be_abandoned() {
    let broken = "//- .compass/sessions/active/auth/session.yaml\nid: auth\n\tbad\n";
    check(
        project(broken, &[]),
        CLOSE,
        expect![[r#"
        exit 1
        Error: /work/.compass/sessions/active/auth/session.yaml: line 2: indent YAML with plain spaces, not tabs
        Mend that, or run `vibecompass close-session --abandon --session auth`.
    "#]],
    );
    check(
        project(broken, &[]),
        "close-session --abandon",
        expect![[r#"
            exit 0
            Abandoned lane auth
            Archived the lane's files in /work/.compass/state/closed-lanes/auth
            - .compass/sessions/active/auth/session.yaml
            + .compass/state/closed-lanes/auth/session.yaml
            + .compass/state/current-session.md
              +## Current session
              +```
              +Date: 2027-01-04
              +Working on: Nothing selected; lane auth was abandoned.
              +Last thing completed: None recorded.
              +Blockers: None recorded.
              +Next session should: Read the latest session note.
              +```
        "#]],
    );
}

#[test]
fn a_repeated_decision_number_or_someone_elses_note_stops_a_close() {
    let entry = "### D-001 — T\n**Timestamp:** t\n**Decision:** d\n";
    check(
        project(&format!("//- .compass/decisions/a.md\n{entry}{entry}"), &[AUTH]),
        CLOSE,
        expect![[r#"
            exit 1
            Error: a duplicate decision number must be mended first:
            - decisions/a.md: line 4: D-001 is already used in decisions/a.md at line 1
            After a merge or a rebase, run `vibecompass reconcile`. Else give the later entry the number that `vibecompass next-decision-id` prints.
        "#]],
    );
    let mut world = project("", &[AUTH]);
    world.put(".compass/sessions/2027-01-04-1-done.md", "theirs");
    check(
        world,
        CLOSE,
        expect![[r#"
        exit 1
        Error: /work/.compass/sessions/2027-01-04-1-done.md already exists
        Close with another --title.
    "#]],
    );
}

#[test]
fn scratch_files_from_before_lanes_can_be_closed() {
    let mut world = project(
        "//- .compass/sessions/wip.md\n# WIP — 2026-01-02 (session 3)\n## Working on\nOld\n",
        &[CLOSE],
    );
    assert!(
        world.files()[".compass/sessions/2026-01-02-3-done.md"]
            .contains("## What we worked on\nOld\n")
    );
    assert!(world.has(".compass/state/closed-lanes/2026-01-02-3-session/wip.md"));
    assert!(world.run(CLOSE).stderr.contains("no lane is open"));
}

#[test]
fn only_the_lanes_own_temp_folder_is_removed() {
    let mut world = project("//- /precious/auth/file\n", &[AUTH]);
    let record = ".compass/sessions/active/auth/session.yaml";
    let text = &world.files()[record];
    let line = text.lines().find(|line| line.contains("tmp_dir")).expect("a temp folder");
    world.put(record, text.replace(line, "  tmp_dir: /precious/auth"));
    assert!(world.run(CLOSE).stderr.contains("was kept (outside-namespace)"));
    assert!(world.has("/precious/auth/file"));
}

#[test]
fn runtime_settings_are_used_and_bad_ones_named() {
    let mut world = project("", &[]);
    let settings = "runtime:\n  port_base: 4000\n  port_step: 10\n  tmp_base: relative\n";
    world.put(".compass/project.yaml", world.files()[".compass/project.yaml"].clone() + settings);
    world.run(AUTH);
    let output = world.run(BILLING);
    assert!(output.stdout.contains("port 4010, temp dir /tmp/vibecompass-lanes/"));
    assert!(output.stderr.contains("runtime.tmp_base in project.yaml must be an absolute path"));
}

#[test]
fn overlaps_are_named_in_order() {
    let overlaps = |first: &str, second: &str| {
        let stderr =
            project("", &[&format!("{AUTH} {first}")]).run(&format!("{BILLING} {second}")).stderr;
        let found = stderr.lines().filter_map(|line| {
            line.strip_prefix("Warning: lane \"billing\" overlaps \"auth\" on ")
        });
        found
            .map(|overlap| format!("  {overlap}\n"))
            .fold(format!("{first} | {second}\n"), |all, line| all + &line)
    };
    let everything =
        "--feature f --repo app --claim src --architecture-doc a.md --decision-domain d.md";
    let cases = [
        (everything, everything),
        ("--claim src/auth", "--claim app:./src/auth/login.ts"),
        ("--claim src/auth", "--claim src/authors"),
        ("--claim .", "--claim docs\\a.md"),
        ("--repo app", "--repo app"),
        ("--repo app --feature a", "--repo app --feature b"),
        ("--repo app --claim a", "--repo app --claim b"),
    ];
    expect![[r#"
        --feature f --repo app --claim src --architecture-doc a.md --decision-domain d.md | --feature f --repo app --claim src --architecture-doc a.md --decision-domain d.md
          feature f
          claimed path app:src
          architecture doc a.md
          decision file decisions/d.md
          repo app: they share one checkout, so each sees the other's unfinished edits
        --claim src/auth | --claim app:./src/auth/login.ts
          claimed path app:src/auth/login.ts
        --claim src/auth | --claim src/authors
        --claim . | --claim docs\a.md
          claimed path app:docs/a.md
        --repo app | --repo app
          repo app: they share one checkout, so each sees the other's unfinished edits
          repo app: who owns what is ambiguous; use --feature or --claim
        --repo app --feature a | --repo app --feature b
          repo app: they share one checkout, so each sees the other's unfinished edits
        --repo app --claim a | --repo app --claim b
          repo app: they share one checkout, so each sees the other's unfinished edits
    "#]].assert_eq(&cases.map(|(first, second)| overlaps(first, second)).concat());
}
