use expect_test::expect;

use crate::{check, project};

const LOG: &str = "
//- .compass/decisions/api.md
### D-001 — Use REST
**Timestamp:** t
**Decision:** d
//- .compass/decisions/data.md
### D-007 — Use SQLite
**Timestamp:** t
**Decision:** d
";
const APPEND: &str =
    "append-decision --target api.md --title Version_the_routes --decision d --rationale r";

#[test]
fn numbering_continues_across_files_and_the_first_append_makes_the_index() {
    check(
        project(LOG, &[]),
        &format!("{APPEND} --supersedes D-001,7"),
        expect![[r#"
        exit 0
        Appended D-008 to /work/.compass/decisions/api.md
        + .compass/decisions/INDEX.md
          +# Decision Index
          +## Earlier decisions
          +| # | Decision | Domain |
          +|---|----------|--------|
          +| D-001 | Use REST | [api](api.md) |
          +| D-007 | Use SQLite | [data](data.md) |
          +## 2027-01-04
          +| # | Decision | Domain |
          +|---|----------|--------|
          +| D-008 | Version the routes | [api](api.md) |
        ~ .compass/decisions/api.md
          +---
          +### D-008 — Version the routes
          +**Timestamp:** 2027-01-04 11:00 +01:00
          +**Decision:** d
          +**Rationale:** r
          +**Supersedes:** D-001; D-007
    "#]],
    );
}

#[test]
fn a_lane_labels_the_row_and_remembers_the_decision() {
    check(
        project("", &["start-session --id auth --working-on A"]),
        APPEND,
        expect![[r#"
            exit 0
            Appended D-001 to /work/.compass/decisions/api.md
            + .compass/decisions/INDEX.md
              +# Decision Index
              +## 2027-01-04 — Session 1 (auth lane)
              +| # | Decision | Domain |
              +|---|----------|--------|
              +| D-001 | Version the routes | [api](api.md) |
            + .compass/decisions/api.md
              +# Api decisions
              +---
              +### D-001 — Version the routes
              +**Timestamp:** 2027-01-04 11:00 +01:00
              +**Decision:** d
              +**Rationale:** r
            ~ .compass/sessions/active/auth/session.yaml
              +recorded_decisions:
              +  - "D-001 — Version the routes"
        "#]],
    );
}

#[test]
fn the_same_entry_is_not_appended_twice() {
    check(
        project(LOG, &[APPEND]),
        APPEND,
        expect![[r#"
        exit 0
        Already recorded as D-008 in /work/.compass/decisions/api.md
    "#]],
    );
}

#[test]
fn a_broken_index_does_not_cost_the_decision() {
    check(
        project("//- .compass/decisions/INDEX.md\n# Mine\n", &[]),
        APPEND,
        expect![[r##"
            exit 0
            Appended D-001 to /work/.compass/decisions/api.md
            Warning: the index was not refreshed: /work/.compass/decisions/INDEX.md: it does not match the log:
            - line 1: expected "# Decision Index"
            Mend that, or delete INDEX.md, then run `vibecompass refresh-decision-index`.
            + .compass/decisions/api.md
              +# Api decisions
              +---
              +### D-001 — Version the routes
              +**Timestamp:** 2027-01-04 11:00 +01:00
              +**Decision:** d
              +**Rationale:** r
        "##]],
    );
}

#[test]
fn only_a_logged_decision_can_be_superseded() {
    check(
        project(LOG, &[]),
        &format!("{APPEND} --supersedes D-002"),
        expect![[r#"
        exit 1
        Error: --supersedes names D-002, which is not in the log
    "#]],
    );
}

#[test]
fn a_target_stays_directly_under_decisions() {
    for target in ["../x.md", "/x.md", "a/b.md", "index.md", ".x.md", "x.txt"] {
        let output = project("", &[]).run(&APPEND.replace("api.md", target));
        assert!(output.stderr.contains("is not a decision file"), "{target}: {}", output.stderr);
    }
}

#[test]
fn an_open_fence_that_would_hide_the_entry_refuses_it() {
    let staged = "//- entry.md\n### D-NEXT — T\n**Decision:** d\n```\ncode\n```\n";
    check(
        project(&format!("{LOG}```js\n{staged}"), &[]),
        "append-decision --target data.md --entry entry.md",
        expect![[r#"
            exit 1
            Error: /work/.compass/decisions/data.md: a code fence that is never closed would hide the new entry
            Close it and run the command again.
        "#]],
    );
}

#[test]
fn check_lists_what_is_missing_and_writes_nothing() {
    let index = "//- .compass/decisions/INDEX.md\n# Decision Index\n";
    check(
        project(&format!("{LOG}{index}"), &[]),
        "refresh-decision-index --check",
        expect![[r#"
        exit 1
        Error: /work/.compass/decisions/INDEX.md: it does not match the log:
        - D-001 has no row
        - D-007 has no row
        `vibecompass refresh-decision-index` adds missing rows; mend the rest by hand.
    "#]],
    );
    check(
        project(&format!("{LOG}{index}"), &[]),
        "refresh-decision-index",
        expect![[r#"
        exit 1
        Error: no group to list D-001, D-007 under
        Pass --group with a label, or --session with an open lane.
    "#]],
    );
}
