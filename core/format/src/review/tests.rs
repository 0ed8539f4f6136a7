use serde_json::json;

use super::*;

const DOC: &str = "---\ndomain: D\nfeature: F\ncomponent: C\nstatus: Complete\nrepo: app\n---\n\
    ## Review metadata\n- Evidence: x\n- Blindspots: y\n## Details\n{details}\n\
    ## Retrieval guidance\n## Involved files\n- a\n";
const OPEN: &str = "```vibecompass-architecture-doc path=architecture/a/b.md\n";
const DECISION: &str = "```vibecompass-decision-recommendation target=decisions/a.md\n\
    **Title:** T\n**Decision:** D\n**Rationale:** R\n```\n";

fn doc(details: &str) -> String {
    DOC.replace("{details}", details)
}

fn plan(json: &str) -> String {
    format!("```vibecompass-coverage-plan version=1\n{json}\n```\n")
}

fn listed(problems: &[Problem]) -> String {
    let names = problems.iter().map(|problem| format!("{}@{}", problem.code, problem.line));
    names.collect::<Vec<_>>().join(" ")
}

fn errors(output: &str) -> String {
    listed(&validate(output, &Context::default()).errors)
}

#[test]
fn a_doc_is_whole_whatever_is_fenced_in_it_or_around_it() {
    let insides = [
        "How.",
        "```ts\nlet a;\n```",
        "```\nplain\n```",
        "So:\n\n```\n\nplain\n```\n\n```sh\nb\n```\n```\nc\n```",
        "- a\n  ```ts\n  b\n  ```",
        "~~~md\n```\na\n```\n~~~",
        "`````md\n```\n````\n`````",
        DECISION,
    ];
    let afters =
        ["", "Done.\n", "\nRun:\n```\nx\n```\n", "Run:\n```sh\nx\n```\n", "Run:\n```\nx\n```"];
    for (inside, after) in insides.iter().flat_map(|inside| afters.map(|after| (inside, after))) {
        for (extra, line_end) in [("", "\n"), ("`", "\n"), ("", "\r\n"), ("", "\r")] {
            let content = doc(inside).replace('\n', line_end);
            let output =
                format!("\u{feff}Here.\n{extra}{OPEN}\n{}{extra}```\n{after}", doc(inside));
            let verdict = validate(&output.replace('\n', line_end), &Context::default());
            assert_eq!(listed(&verdict.errors) + &listed(&verdict.warnings), "", "{output}");
            assert_eq!((&verdict.docs[0].content, verdict.decisions.len()), (&content, 0));
        }
    }
}

#[test]
fn a_reply_may_be_quoted_whole_and_code_may_end_a_doc() {
    let content = doc("a") + "Output:\n```\n\nok\n```\n\nMore.\n```\nlast\n```\n";
    let block = format!("{OPEN}{content}```\n");
    for output in [block.clone(), format!("```md\n{DECISION}{block}Bye.\n```")] {
        let verdict = validate(&output, &Context::default());
        assert_eq!((listed(&verdict.errors), &verdict.docs[0].content), (String::new(), &content));
        assert_eq!(verdict.decisions.len(), usize::from(output.contains(DECISION)));
    }
}

#[test]
fn a_wrapper_may_hold_one_block_or_stay_open() {
    for lead in ["```\n", "```md\n"] {
        let output = format!("{lead}{OPEN}{}```\n```\n{lead}{DECISION}", doc("a"));
        let verdict = validate(&output, &Context::default());
        assert_eq!((verdict.ok, &verdict.docs[0].content), (true, &doc("a")), "{output}");
    }
}

#[test]
fn a_doc_that_is_cut_anywhere_is_refused() {
    let output = format!("{OPEN}{}```", doc("```ts\na\n```\nSo:\n```\nb\n```\n\nMore."));
    // Cut right after a bare fence, it is a whole block by any reading.
    let cuts = (0..output.len()).map(|end| &output[..end]);
    for cut in cuts.filter(|cut| !cut.trim_end().ends_with("\n```")) {
        assert_ne!(errors(cut), "", "{cut}");
    }
}

#[test]
fn an_unclear_end_names_its_line() {
    assert_eq!(errors(&format!("{OPEN}{}```\nRun\n```\nx\n```", doc("a"))), "ambiguous_fence@17");
    let nested = doc("```md\n```js\na\n```\n```\n");
    assert_eq!(errors(&format!("{OPEN}{nested}```\nDone.")), "ambiguous_fence@17");
    assert_eq!(
        errors(&format!("{OPEN}{}Layout:\n\n```\nsrc/\n  ma", doc("a"))),
        "ambiguous_fence@19"
    );
    assert_eq!(errors(&format!("```md\n{OPEN}{}{DECISION}```", doc("a"))), "unclosed_block@2");
    let unclosed = format!("{OPEN}{}", doc("a"));
    assert_eq!(errors(&format!("{unclosed}{unclosed}```")), "unclosed_block@1");
    assert_eq!(errors(&format!("{unclosed}{DECISION}")), "unclosed_block@1");
    assert_eq!(errors(&format!("{DECISION}{CUT_OFF_LINE}")), "cut_off@6");
}

#[test]
fn a_bad_opener_is_an_error_beside_good_blocks() {
    for opener in [
        "  ```vibecompass-architecture-doc path=architecture/a/b.md",
        "> ```vibecompass-architecture-doc path=architecture/a/b.md",
        "Here: ```vibecompass-architecture-doc path=architecture/a/b.md",
        "``` vibecompass-architecture-doc path=architecture/a/b.md",
        "~~~vibecompass-architecture-doc path=architecture/a/b.md",
        "``vibecompass-architecture-doc path=architecture/a/b.md",
        "```vibecompass-architecture-doc path=\"architecture/a/b.md\"",
        "```vibecompass-architecture-doc path=architecture/a b.md",
        "```vibecompass-architecture-doc",
        "```vibecompas-architechture-doc file=a.md",
        "```md path=architecture/a/b.md",
        "```VibeCompass_Decision",
        "```vibecompass-architecture-doc path=`architecture/a/b.md`",
        "Now `b.md`: ```vibecompass-architecture-doc path=architecture/a/b.md",
        r"\`\`\`vibecompass-architecture-doc path=architecture/a/b.md",
        "```vibecompass-coverage-plan version=1 {}```",
        "```vibecompass-coverage-plan version=2",
    ] {
        assert_eq!(
            errors(&format!("{DECISION}{opener}\nx\n```")),
            "malformed_opener@6",
            "{opener}"
        );
    }
    let prose =
        "I used `vibecompass-architecture-doc path=x` and ```` ```vibecompass-x ```` blocks.";
    assert_eq!(errors(&format!("{prose}\n{DECISION}")), "");
    for prose in [
        "I used ```vibecompass-architecture-doc fences.",
        "~~~ Coverage plan ~~~",
        "```vibecompass\n```",
    ] {
        assert_eq!(errors(&format!("{prose}\n{DECISION}")), "", "{prose}");
    }
    assert_eq!(errors(prose), "no_blocks@1");
}

#[test]
fn every_error_is_reported_at_its_line() {
    let at = |path: &str, content: &str| {
        format!("{}{content}```\n", OPEN.replace("architecture/a/b.md", path))
    };
    for path in [
        "a/b.md",
        "architecture/b.md",
        "architecture/../../b.md",
        "architecture\\..\\b.md",
        "architecture/.git/b.md",
        "architecture//b.md",
        "architecture/a/README.md",
        "architecture/a/nul.md",
        "architecture/c:/b.md",
        "architecture/a.md/b.md",
    ] {
        assert_eq!(errors(&at(path, &doc("a"))), "invalid_doc_path@1", "{path}");
    }
    let output = [
        at("architecture/a/b.md", "No frontmatter.\n"),
        at("architecture/A/b.md", "\n---\nstatus: Complete\n\tx: 1\n---\n"),
        at("architecture/a/c.md", "---\ndomain: D\nstatus: Complete\n---\n"),
        DECISION.replace("a.md", "INDEX.md").replace("**Rationale:** R", "**Rationale:**"),
    ];
    assert_eq!(
        errors(&output.concat()),
        "invalid_frontmatter@2 duplicate_doc_path@4 invalid_frontmatter@8 \
        missing_frontmatter_field@12 missing_frontmatter_field@12 \
        invalid_decision_target@17 missing_decision_field@17"
    );
}

#[test]
fn a_plans_errors_point_at_the_member() {
    assert_eq!(errors(&plan("{\n\"areas\": [,]}")), "invalid_plan@3");
    assert_eq!(errors(&(plan("[]") + &plan("{}"))), "invalid_plan@2 duplicate_plan@4");
    assert_eq!(errors(&plan(r#"{"completeness_inventory": 1}"#)), "invalid_plan@2 invalid_plan@2");
    assert_eq!(errors(&plan(&"[".repeat(100_000))), "invalid_plan@2");
    assert_eq!(
        errors(&plan(
            r#"{"areas": [{"id": "a", "status": "missing",
        "coverage": "full"}]}"#
        )),
        "invalid_area@3"
    );
    let json = r#"{"areas": [
        {"id": "a", "status": "accepted", "coverage": "partial", "linked_inventory_ids": ["x"]},
        {"id": "a", "status": "done", "coverage": "partial", "proposed_path": "../a.md"},
        7], "completeness_inventory": [
        {"id": "i", "status": "accepted", "coverage_area_ids": ["a", "b"]},
        {"status": "missing"}]}"#;
    assert_eq!(
        errors(&plan(json)),
        "unknown_inventory_id@3 invalid_area@4 invalid_area@4 invalid_area@4 invalid_area@5 \
        unknown_area_id@6 invalid_inventory_item@7"
    );
}

#[test]
fn decision_fields_run_to_the_next_label() {
    let output = DECISION
        .replace("**Decision:** D", "**decision**: a\n\n  b\n**Context:** c\n~~~\n  d\n~~~");
    let [decision] = &validate(&output, &Context::default()).decisions[..] else { panic!() };
    assert_eq!(
        (&*decision.decision, decision.context.as_deref()),
        ("a\nb", Some("c\n~~~\n  d\n~~~"))
    );
}

#[test]
fn warnings_are_grouped_by_code() {
    let json = r#"{"areas": [
        {"id": "a", "status": "accepted", "coverage": "partial", "anchor_action": "split"},
        {"id": "b", "status": "accepted", "coverage": "partial"}], "completeness_inventory": [
        {"id": "i", "status": "missing"},
        {"id": "j", "status": "accepted"}]}"#;
    let inventory = json!({
        "items": [{"id": "i"}, {"id": "k"}],
        "source_roots": [{"repo_id": "web", "status": "source_unavailable"}],
    });
    let bare =
        "---\ndomain: D\nfeature: F\ncomponent: C\nstatus: Complete\n---\n## Fixed 2026-01-02\n";
    let output = format!("{}{OPEN}{bare}```", plan(json));
    assert_eq!(
        listed(&validate(&output, &Context { inventory, has_anchors: true }).warnings),
        "accepted_inventory_without_area@6 incomplete_inventory_blindspot@5 \
        missing_anchor_action@4 missing_anchor_reason@3 missing_anchor_paths@3 \
        scanned_unaccounted@1 source_unavailable@1 missing_review_metadata@8 \
        missing_evidence_metadata@8 missing_blindspots_metadata@8 missing_retrieval_guidance@8 \
        missing_involved_files@8 missing_repo_scope@8 changelog_shaped_architecture_doc@8"
    );
}

#[test]
fn any_mix_of_pieces_gets_a_verdict_with_lines_in_range() {
    let whole = doc("é");
    let pieces = [
        OPEN,
        DECISION,
        &whole,
        &plan("{\"areas\":[\r{}]}"),
        "```\n",
        "```ts\r",
        "~~~\n",
        "\n",
        "`",
        "\u{feff}",
        "---\n",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..3_000 {
        let output: String =
            (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let verdict = validate(&output, &Context::default());
        let lines = 1..=text::lines(&output).count().max(1) as u32;
        assert!(verdict.errors.iter().all(|error| lines.contains(&error.line)), "{output:?}");
    }
}
