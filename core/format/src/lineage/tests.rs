use super::*;
use crate::document::Kind;

fn source(kind: Kind, content: &str) -> Source<'_> {
    Source { path: "a.md", kind, content, hash: None }
}

fn summary(found: &Extraction) -> String {
    let relations = found.relations.iter().map(|row| {
        let extent = row.extent.map(|extent| format!(" {extent:?}").to_lowercase());
        let scope = row.scope.as_ref().map(|scope| format!(" '{scope}'"));
        let cue = row.cue.as_ref().filter(|cue| cue.contains(':')).map(|cue| format!(" {cue}"));
        let details: String = [extent, scope, cue].into_iter().flatten().collect();
        format!("{} {}{details}", row.relation, row.target_decision_id)
    });
    let problems = found.diagnostics.iter().map(|problem| problem.code.to_string());
    relations.chain(problems).collect::<Vec<_>>().join("; ")
}

fn in_entry(text: &str) -> Extraction {
    let entry =
        format!("### D-200 — T\n**Timestamp:** t\n**Decision:** {}\n", text.replace("\\n", "\n"));
    source(Kind::Decision, &entry).relations()
}

/// Each line is the text of D-200, `=>`, and what it must give.
fn check(table: &str) {
    let rows = table.lines().filter_map(|row| row.trim().split_once(" => "));
    let wrong = rows.filter_map(|(text, expected)| {
        let actual = summary(&in_entry(text));
        (actual != expected).then(|| format!("{text} => {actual}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn plain_declarations_are_certified() {
    check(
        r"
        Supersedes D-012. => supersedes 12 unqualified
        This supersedes D-012 entirely. => supersedes 12 full
        Partly supersedes D-012's retry limit. => supersedes 12 partial 'retry limit'
        Supersedes the cache lifetime in D-012. => supersedes 12 scoped 'cache lifetime'
        D-012 is superseded by D-200. => supersedes 12 unqualified
        Supersedes and replaces D-012. => supersedes 12 unqualified
        Supersedes D-020 through D-022. => supersedes 20 unqualified; supersedes 21 unqualified; supersedes 22 unqualified
        D-012 is amended to allow guests. => amends 12 scoped 'to allow guests'
        Use Postgres (supersedes D-012). => supersedes 12 unqualified
        Use Postgres, superseding D-012. => supersedes 12 unqualified
        Use Postgres. It supersedes D-012. => supersedes 12 unqualified
        We no longer cache. This decision hereby supercedes **D-012**. => supersedes 12 unqualified
        Supersede D-012 and use Postgres. => supersedes 12 unqualified
        D-200 supersedes [D-012](a.md#d-012). => supersedes 12 unqualified
        Supersedes D-012, D-013 and D-014 in part. => supersedes 12 partial; supersedes 13 partial; supersedes 14 partial
        Supersedes the quota in D-012 and D-013. => supersedes 12 scoped 'quota'; supersedes 13 scoped 'quota'
        Supersedes D-012’s limit and D-013's quota. => supersedes 12 scoped 'limit'; supersedes 13 scoped 'quota'
        Supersedes D-012's event schema. => supersedes 12 scoped 'event schema'
        Supersedes D-012 (the retry limit only). => supersedes 12 partial
        Supersedes D-012 going forward. => supersedes 12 unqualified
        Supersedes D-010 through D-012 except D-011. => supersedes 10 unqualified; references 11; supersedes 12 unqualified
        Amends D-012 to retry when the queue is full. => amends 12 scoped 'to retry'
        Amends D-012: guests may now log in. => amends 12 unqualified
        This supersedes D-012. Redis was rejected for cost. => supersedes 12 unqualified
        We switch to Postgres and supersede D-012. => supersedes 12 unqualified
        Redis is no longer used, so this supersedes D-012. => supersedes 12 unqualified
        Sessions live in Postgres (supersedes D-012). => supersedes 12 unqualified
        The '90s design is gone. This supersedes D-012. => supersedes 12 unqualified
        This supersedes the following:\n- D-012\n- D-013 => supersedes 12 unqualified; supersedes 13 unqualified
        Y.\n#### Options\nA.\n\n**Impact on prior decisions:**\n- D-012 — superseded => supersedes 12 unqualified
        Supersedes D-012 because it failed when loaded. => supersedes 12 unqualified
        This is an amendment to D-012. => amends 12 unqualified
        D-012 and D-013 are now fully superseded. => supersedes 12 full; supersedes 13 full
        With this change, D-012's quota is superseded. => supersedes 12 scoped 'quota'
        D-012 was superseded by this decision. => supersedes 12 unqualified
        Supersedes D-012; D-012 is kept for historical reference. => supersedes 12 full
        Yes.\n**Impact on prior decisions:** Amends\nD-012. => amends 12 unqualified
        Yes.\n- **Supersedes:** D-012 (in part) => supersedes 12 partial
        Supersedes D-012 (in part — the plan; the rest stands). => supersedes 12 partial 'plan'
        Supersedes D-012 (the quota is gone). => supersedes 12 unqualified
        Does not amend D-013 but supersedes D-012. => supersedes 12 unqualified; preserves 13 unqualified negated:amend
        ",
    );
}

#[test]
fn only_the_verbs_own_object_is_its_target() {
    check(
        "
        Supersedes D-012 (see D-013). => supersedes 12 unqualified; references 13
        Supersedes D-012, not D-013. => supersedes 12 unqualified; references 13
        Supersedes D-012 and extends D-013. => supersedes 12 unqualified; references 13
        Supersedes D-012, and D-013 explains why. => supersedes 12 unqualified; references 13
        Supersedes D-012, and D-013 stays valid. => supersedes 12 unqualified; preserves 13 unqualified
        Supersedes D-012 with the queue of D-013. => supersedes 12 unqualified; references 13
        Supersedes the old design and builds on the idea in D-013. => references 13
        Extends D-150 and preserves D-012. => preserves 12 unqualified; references 150
        Refines D-012's queue while preserving D-012's order. => preserves 12 scoped 'order'; unknown 12
        ",
    );
}

#[test]
fn leaving_a_decision_alone_preserves_it() {
    check(
        "
        D-012 must stay unchanged. => preserves 12 unqualified
        Does not change D-012. => preserves 12 unqualified negated:change
        This doesn't supersede D-012. => preserves 12 unqualified negated:supersede
        D-012 cannot be superseded. => preserves 12 unqualified negated:be superseded
        Leaves D-012's audit trail intact. => preserves 12 scoped 'audit trail'
        Leaves D-012 in place. => preserves 12 unqualified
        No change to D-012. => preserves 12 unqualified negated:change to
        Adds a cache without changing D-012. => preserves 12 unqualified negated:changing
        D-012 still applies. => preserves 12 unqualified
        D-012 remains in force. => preserves 12 unqualified
        D-012 stands. => preserves 12 unqualified
        D-012 is unchanged. => preserves 12 unqualified
        Keeps D-012 unchanged. => preserves 12 unqualified
        Keeps this separate from D-012. => references 12
        Keep D-012 in mind. => references 12
        Uses an order-preserving copy of D-012. => references 12
        ",
    );
}

#[test]
fn what_is_uncertain_is_unknown_and_anothers_doing_a_mention() {
    check(
        r#"
        Replaces D-012. => unknown 12
        We may supersede D-012 next year. => unknown 12 modal:supersede
        This will supersede D-012. => unknown 12 modal:supersede
        Supersedes D-012 unless the trial fails. => unknown 12 modal:supersedes
        This no longer preserves D-012. => unknown 12 negated:preserves
        Supersedes D-230. => unknown 230 forward-reference:supersedes; lineage-forward-reference
        D-150 supersedes D-012. => references 12; references 150
        D-012 was superseded by D-150. => references 12; references 150
        The memo says "this supersedes D-012". => references 12
        "#,
    );
}

#[test]
fn no_negated_rejected_quoted_asked_or_foreign_wording_is_certified() {
    let forms = [
        ("supersedes", "amends"),
        ("superseded", "amended"),
        ("superseding", "amending"),
        ("supersede", "amend"),
    ];
    let as_amendment = |text: &str| {
        forms
            .iter()
            .fold(text.replace("Supersed", "supersed"), |text, (from, to)| text.replace(from, to))
    };
    let texts = include_str!("uncertifiable.txt").lines();
    let certified = texts.filter(|text| {
        let for_each_verb = [text.to_string(), as_amendment(text)];
        for_each_verb
            .iter()
            .any(|text| in_entry(text).relations.iter().any(|row| row.relation.is_succession()))
    });
    assert_eq!(certified.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn structured_fields_outrank_prose() {
    check(
        r"
        Y.\n**Supersedes:** D-012; D-013 — the quota => supersedes 12 full; supersedes 13 scoped 'the quota'
        Y.\n**partially SUPERSEDES:** D-012, D-013 - a => supersedes 12 partial 'a'; supersedes 13 partial 'a'
        Y.\n**Amends:**\n- D-012\n- `D-013`.\n\nKeeps D-014. => amends 12 unqualified; amends 13 unqualified; preserves 14 unqualified
        Y.\n**Supersedes:** [D-012](a.md) => supersedes 12 full
        Y.\n**Supersedes:** None.\n**Preserves:** D-012 => preserves 12 unqualified
        Y.\n**Supersedes:** maybe D-012 => references 12; lineage-field-invalid
        Y.\n**Supersedes:** D-12 => malformed-decision-reference; lineage-field-invalid
        Amends D-012.\n**Supersedes:** D-012 => supersedes 12 full; lineage-structured-prose-conflict
        Replaces D-012.\n**Supersedes:** D-012 => unknown 12; supersedes 12 full
        Y.\n**Status:** Rejected\n**Supersedes:** D-012 => unknown 12 modal:supersedes
        Y.\n**Supersedes:** D-230\n**Imported from:** a.md => supersedes 230 full
        ",
    );
}

#[test]
fn a_number_stands_apart_and_a_range_is_short() {
    let ids = |text| reference::ids(text);
    assert_eq!(ids("D-001–D-003, _D-005_ 见D-007。D-009-D-010"), [1, 2, 3, 5, 7, 9, 10]);
    assert_eq!(ids("D-001 - D-003, D-100 through D-151, D-009–D-007"), [1, 3, 7, 9, 100, 151]);
    assert_eq!(ids("D-012-notes xD-013 D-014b D-015_c"), [0_u64; 0]);
    let found = reference::scan("é😀 D-12 D-0070 D-000").in_utf16("é😀 D-12 D-0070 D-000");
    let malformed: Vec<_> = found.malformed.iter().map(|bad| (&*bad.token, bad.start)).collect();
    assert_eq!(malformed, [("D-12", 4), ("D-0070", 9), ("D-000", 16)]);
}

#[test]
fn a_doc_cites_once_for_each_section() {
    let doc = "---\nx: D-009\n---\nD-001\n## A\nD-002 D-002\n### B\n```\n## C\nD-002\n```\n## D\n";
    let found = source(Kind::Architecture, doc).relations();
    let rows = found
        .relations
        .iter()
        .map(|row| (row.source_section.as_deref(), row.source_line, row.occurrences));
    assert_eq!(rows.collect::<Vec<_>>(), [(None, 4, 1), (Some("A"), 6, 2), (Some("A > B"), 10, 1)]);
    let section = "## A\nD-002 D-002\n### B\n```\n## C\nD-002\n```";
    assert_eq!(found.relations[1].section_hash, crate::hash::of_text(section));
}

#[test]
fn a_note_made_what_opens_its_bullets() {
    let note = "## Decisions made\n- **D-001** and `D-002` — see D-003; D-004–D-005: x\n  - D-006\n- None; D-007 holds\n## Next\n- D-008";
    assert_eq!(
        summary(&source(Kind::Session, note).relations()),
        "made 1; made 2; references 3; made 4; made 5; references 6; references 7; references 8"
    );
}

#[test]
fn successors_are_followed_through_chains_and_cycles() {
    let edge = |(relation, source, target)| Edge {
        relation,
        source_decision_id: Some(source),
        target_decision_id: target,
    };
    let (supersedes, amends) = (RelationKind::Supersedes, RelationKind::Amends);
    let edges = [
        (supersedes, 2, 1),
        (supersedes, 3, 2),
        (amends, 3, 2),
        (amends, 1, 3),
        (RelationKind::Unknown, 4, 1),
    ];
    let found = edges.map(edge).into_iter().collect::<Graph>().successors(1);
    let found: Vec<_> =
        found.into_iter().map(|next| (next.decision_id, next.relations, next.via)).collect();
    assert_eq!(found, [(3, vec![amends, supersedes], vec![1, 2]), (2, vec![supersedes], vec![1])]);
}
