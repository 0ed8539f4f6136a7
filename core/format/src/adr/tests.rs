use super::rewrite::Rewriter;
use super::*;
use crate::decision::Log;

fn parse<'a>(path: &'a str, text: &str) -> Result<Record<'a>, NotARecord> {
    Record::parse(path, Name::of(path).unwrap(), text)
}

/// Each record under its own number.
fn catalog<'a>(records: &[Record<'a>]) -> Catalog<'a> {
    let mut catalog = Catalog::new(["git@example.invalid:us/app.git"].into_iter());
    records.iter().for_each(|record| catalog.add(record, record.number.unwrap()));
    catalog
}

/// The lineage fields that record 8 gets, given its text and that of record 3.
fn fields(old: &str, new: &str) -> String {
    let records = [parse("0003-old.md", old).unwrap(), parse("0008-new.md", new).unwrap()];
    let catalog = catalog(&records);
    let converted = records
        .each_ref()
        .map(|record| convert(record, record.number.unwrap(), &catalog, "x.md").unwrap());
    let entry = converted[1]
        .to_entry(&reconcile(records.iter().zip(&converted)).remove(&8).unwrap_or_default());
    let lines = entry.lines().skip_while(|line| !line.starts_with("**Imported from")).skip(1);
    lines.take_while(|line| *line != "**Record:**").collect()
}

#[test]
fn each_layout_gives_its_number_title_and_date() {
    let layouts = [
        ("0007-x.md", "# 7. Use X\n\nDate: 2021-03-04\n\n## Status\n\nAccepted"),
        ("ADR-007-x.md", "# ADR-007: Use X\n\n* Status: accepted\n* Date: 2021-03-04"),
        ("0007-x.md", "---\ntitle: Use X\ndate: 2021-03-04\n---\n## Context and Problem Statement"),
        ("7-x/README.md", "Use X\n=====\n\n| Status | Date |\n|-|-|\n| Accepted | 2021-03-04 |"),
        ("x.md", "<!--\n# Licence\n-->\n# ADR 7 — Use X\n## Status\nAccepted (2021-03-04)"),
        ("PAY-ADR-0007-x.md", "+++\ntitle = \"Use X\"\ndate = 2021-03-04\n+++\ntext"),
        ("0007-use-X.md", "\u{feff}**Status:** Accepted · **Date:** 2021-03-04\r\n"),
    ];
    for (path, text) in layouts {
        let Record { number, title, date, .. } = parse(path, text).unwrap();
        assert_eq!(
            (number, &*title, date.as_deref()),
            (Some(7), "Use X", Some("2021-03-04")),
            "{text}"
        );
    }
    let dated = parse("20210304-use-x.md", "# 3 replicas").unwrap();
    assert_eq!(
        (dated.number, &*dated.title, dated.date.as_deref()),
        (None, "3 replicas", Some("2021-03-04"))
    );
}

#[test]
fn templates_and_indexes_are_told_from_records() {
    let what = |path, title: &str| parse(path, &format!("# {title}\n## Status\nAccepted")).err();
    for (path, title) in [
        ("template.md", "Title"),
        ("0000-adr-template.md", "T"),
        ("NNNN-x.md", "T"),
        ("new.md", "{title}"),
    ] {
        assert_eq!(what(path, title), Some(NotARecord::Template), "{path}");
    }
    for (path, title) in [
        ("0005-use-a-template-engine.md", "T"),
        ("0003-adr-template.md", "Adopt an ADR template"),
        ("kafka/README.md", "T"),
    ] {
        assert_eq!(what(path, title), None, "{path}");
    }
    assert_eq!(what("README.md", "Records"), Some(NotARecord::Index));
    assert_eq!(parse("2023-retro.md", "# Retro").err(), Some(NotARecord::Unrecognized));
}

#[test]
fn references_become_numbers_and_nothing_else_does() {
    let records = ["0002-a.md", "0012-b.md", "0013-c.md"].map(|path| parse(path, "# T").unwrap());
    let catalog = catalog(&records);
    let rewrite = |text: &str| Rewriter::new(&catalog, "0002-a.md").rewrite(text);
    let changed = [
        ("ADR-0012, ADR 12, adr #13, `ADR-13`", "D-012, D-012, D-013, D-013"),
        ("ADRs 12 and 13, 2 of which; ADR 0012/0013", "D-012 and D-013, 2 of which; D-012/D-013"),
        ("ADR [0012](0012-b.md#x) and [[0013-c]]", "D-012 and [[D-013]]"),
        (
            "[12. Use B](./0012-b.md), [3 reasons][r]\n\n[r]: 0013-c.md",
            "D-012 (\"Use B\"), D-013 (\"3 reasons\")\n\n[r]: 0013-c.md",
        ),
        ("[ADR-12](https://example.invalid/us/app/blob/main/adr/0012-b.md)", "D-012"),
        ("Amended in part by 0013", "Amended in part by D-013"),
        ("---\nsupersedes: [12, 13]\n---\n", "---\nsupersedes: [D-012, D-013]\n---\n"),
    ];
    changed.into_iter().for_each(|(text, expected)| assert_eq!(rewrite(text), expected));
    let unchanged = [
        "RFC-0012, ADR-0099, PLAT-ADR-0012, one ADR 2 years ago, it replaces 12 servers",
        "```\nADR-0012\n```\n`cat 0012-b.md` feature/adr-12-x <a href=\"0012-b.md\">",
        "[ADR-12](https://example.invalid/them/app/adr/0012-b.md) [RFC](../rfc/0012-b.md)",
    ];
    unchanged.into_iter().for_each(|text| assert_eq!(rewrite(text), text));
}

#[test]
fn a_word_is_no_reference_for_being_a_records_name() {
    let records = ["oauth2.md", "kafka/README.md"]
        .map(|path| parse(path, "# ADR 5: T\nStatus: Accepted").unwrap());
    let catalog = catalog(&records);
    let rewrite = |text: &str| Rewriter::new(&catalog, "oauth2.md").rewrite(text);
    let plain = "oauth2, `oauth2` and [the project](../../README.md)";
    assert_eq!(rewrite(plain), plain);
    assert_eq!(rewrite("oauth2.md and [5](kafka/README.md)"), "D-005 and D-005");
}

#[test]
fn either_record_can_declare_the_link() {
    let status = |text: &str| format!("# T\n\n## Status\n\n{text}\n");
    let full = "**Supersedes:** D-003";
    for old in [
        "Superseded by 0008",
        "~~Accepted~~ Superceded by [8. Draft plan](0008-new.md)",
        "Accepted\nReplaced by ADR-8",
    ] {
        assert_eq!(fields(&status(old), "# N"), full, "{old}");
    }
    assert_eq!(fields("---\nsuperseded_by: 8\n---\n# T", &status("Proposed")), full);
    assert_eq!(fields("# T\n> **Superseded by** [ADR-8](0008-new.md)", "# N"), full);
    assert_eq!(fields(&status("Amended in part by 0008"), "# N"), "**Amends:** D-003");
    assert_eq!(
        fields(&status("The quota is superseded by ADR-8."), &status("Supersedes ADR-3")),
        "**Partially supersedes:** D-003"
    );
    for new in [
        "# N\n- Supersedes: ADR-0003",
        "# N\n## Links\n* Supersedes [3](0003-old.md)",
        "# N\n## Decision\nThis supersedes ADR 3.",
    ] {
        assert_eq!(fields("# T", new), full, "{new}");
    }
    assert_eq!(
        fields("# T", "# N\n**Supersedes:** the quota in ADR-3"),
        "**Partially supersedes:** D-003 — quota"
    );
    assert_eq!(
        fields("# T", "# N\n- **Supersedes:** none (narrows ADR-3 in part)"),
        "**Amends:** D-003"
    );
}

#[test]
fn what_was_never_declared_or_adopted_gives_no_link() {
    let status = |text: &str| format!("# T\n\n## Status\n\n{text}\n");
    for old in [
        "Accepted <!-- Superseded by ADR-8 -->",
        "<!--\nSuperseded by ADR-8\n-->",
        "May be superseded by ADR-8",
        "Our RFC was superseded by ADR-8",
    ] {
        assert_eq!(fields(&status(old), "# N"), "", "{old}");
    }
    for new in [
        "Rejected\n\nSupersedes ADR-3",
        "~~Accepted~~ Withdrawn\n\nSupersedes ADR-3",
        "Accepted\n## Alternatives\nSupersedes ADR-3.",
    ] {
        assert_eq!(fields("# T", &status(new)), "", "{new}");
    }
}

#[test]
fn no_text_of_a_record_breaks_the_log() {
    let text = "# T\n**Timestamp:** x\n## D-900 — y\n**Decision:** z\n**Supersedes:** soon\n\n```\n### D-901 — open";
    let records = [parse("0001-a (b).md", text).unwrap()];
    let entry = convert(&records[0], 1, &catalog(&records), "../a (b)#.md").unwrap().to_entry(&[]);
    let twice = format!("{entry}{}", entry.replace("D-001", "D-002"));
    let log = Log::parse(&twice);
    assert_eq!(
        (log.entries.iter().map(|entry| entry.id).collect::<Vec<_>>(), log.problems.len()),
        (vec![1, 2], 0)
    );
    assert_eq!(origin(&log.entries[0]).unwrap(), ("0001-a (b).md".into(), "../a (b)#.md".into()));
    assert!(text.lines().skip(1).all(|line| entry.contains(line)));
}
