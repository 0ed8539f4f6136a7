use serde_json::json;

use super::*;

#[test]
fn one_line_values_that_yaml_would_reject_or_retype_are_text() {
    let values = [
        "x: y",
        "x:",
        "- x",
        "@x",
        "%x",
        "*x",
        "\"abc",
        "`x`",
        "True",
        "NULL",
        "1.0",
        "1e3",
        "+1",
        "0x1F",
        ".inf",
        "&x 1",
        "!!str 1",
        ">",
        "Issue #12",
        "#12",
        "x#y",
        "[WIP] Login",
        "2026-01-02",
        "yes",
        "Auth (Split: Core)",
        "a\tb",
    ];
    for value in values {
        assert_eq!(parse(&format!("a: {value}\n")), Ok(json!({ "a": value })));
    }
}

#[test]
fn reads_what_people_type() {
    let cases = [
        ("a: 010\nb: ~\nc: true", json!({ "a": 10, "b": null, "c": true })),
        ("name: 007\ncomponent: [WIP]", json!({ "name": "007", "component": "[WIP]" })),
        (
            "a: Demo # draft\nb: false # no\nc: \"x\" # 1",
            json!({ "a": "Demo", "b": false, "c": "x" }),
        ),
        (
            "a: 'Bob''s'\nb: 'Bob's'\nc: \"C:\\dir\"",
            json!({ "a": "Bob's", "b": "Bob's", "c": "C:\\dir" }),
        ),
        ("a: \"x\" and \"y\"\nb: \"x # y\"", json!({ "a": "x\" and \"y", "b": "x # y" })),
        ("a: [app, web] # both\nb: {k: 1}", json!({ "a": ["app", "web"], "b": { "k": 1 } })),
        ("a: [\n  x,\n  y\n]\nb: 1", json!({ "a": ["x", "y"], "b": 1 })),
        ("\u{feff}---\r\na:\tx\r\n...\r\n", json!({ "a": "x" })),
        ("a: 1\rb: 2\r", json!({ "a": 1, "b": 2 })),
        (
            "a: |\n  # one: 1\n\n  two\nb: >-\n  x\n  y",
            json!({ "a": "# one: 1\n\ntwo\n", "b": "x y" }),
        ),
        ("a: one\n  two\nb: \"x\n  y\"", json!({ "a": "one two", "b": "x y" })),
        (
            "a: # list\n- id: x\n  path: .\n- {id: y}",
            json!({ "a": [{ "id": "x", "path": "." }, { "id": "y" }] }),
        ),
        ("a:\n  - id: x\n      path: .", json!({ "a": [{ "id": "x", "path": "." }] })),
        (
            "a:\n  - Two words: x\n  - - x\n  - app:src",
            json!({ "a": ["Two words: x", "- x", "app:src"] }),
        ),
        (
            "last updated: x\nog.title: y\n\"k\": z\n2: w",
            json!({ "last updated": "x", "og.title": "y", "k": "z", "2": "w" }),
        ),
        ("a: \u{a0}x\u{a0}", json!({ "a": "x" })),
        (
            "a:\n  - id: x\n   path: .\n  - id: y",
            json!({ "a": [{ "id": "x", "path": "." }, { "id": "y" }] }),
        ),
        (
            "a: x\n  Issue #12 # note\nb:\n  See #3\nc: 1",
            json!({ "a": "x Issue #12", "b": "See #3", "c": 1 }),
        ),
        ("---\na: 1\n---\n\n", json!({ "a": 1 })),
        ("# nothing\n", json!({})),
    ];
    for (source, value) in cases {
        assert_eq!(parse(source), Ok(value), "{source:?}");
    }
}

#[test]
fn errors_name_their_line() {
    let line = |source: &str| parse(source).unwrap_err().line;
    assert_eq!(line("a: 1\n\tb: 2"), 2);
    assert_eq!(line("a: 1\n# note\nb: 2\n  c: 3"), 4);
    assert_eq!(line("a: 1\nb: 2\na: 3"), 3);
    assert_eq!(line("a: 1\nno colon\nb: 2"), 2);
}

#[test]
fn refuses_what_would_not_parse_in_linear_time() {
    assert_eq!(parse(&format!("a: {}", "[".repeat(100_000))), Err(YamlError::too_deep(1)));
    let indented: String = (0..70).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect();
    assert!(parse(&indented).unwrap_err().reason.contains("limit of 64"));
    assert!(parse("a: [&x [1], *x]").unwrap_err().reason.contains("aliases"));
}

fn random_text(random: &mut fastrand::Rng) -> String {
    let pieces = [
        "a", "7", "0", ".", " ", ":", "#", "-", "\"", "'", "\\", "\n", "\r", "\t", "[", "]", "{",
        "}", ",", "é", "😀", "\u{2028}", "\u{85}", "\u{a0}", "\u{feff}", "\0", "\u{7f}", "null",
        "true", "~", "|", ">", "*", "&", "e", "+",
    ];
    (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

#[test]
fn whatever_is_written_reads_back_here_and_as_standard_yaml() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..5_000 {
        let mut text = || random_text(&mut random);
        let value = json!({ "a": text(), "name": text(), "list": [text(), { "id": text(), "b": [text()] }], "e": {} });
        let written = write(&value, Quoting::WhereNeeded);
        assert_eq!(parse(&written).as_ref(), Ok(&value), "{written}");
        assert_eq!(serde_yaml::from_str::<Value>(&written).unwrap(), value, "{written}");
    }
}

#[test]
fn no_text_makes_the_reader_or_the_editor_panic_or_lie() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..5_000 {
        let starts = ["a: ", "b: ", "  a: ", "- ", "  - c: ", ""];
        let source: String = (0..3)
            .map(|_| format!("{}{}\n", starts[random.usize(..6)], random_text(&mut random)))
            .collect();
        if let Ok(edited) = set(&source, &["a"], json!("new"), Quoting::WhereNeeded) {
            assert_eq!(parse(&edited).unwrap()["a"], "new");
        }
    }
}

#[test]
fn an_edit_changes_only_its_own_lines() {
    let edit = |source| set(source, &["meta", "v"], json!("2.0.0"), Quoting::WhereNeeded).unwrap();
    assert_eq!(
        edit("# top\r\nmeta:\r\n    v: 1 # pinned\r\n    w: 2\r\n"),
        "# top\r\nmeta:\r\n    v: 2.0.0 # pinned\r\n    w: 2\r\n"
    );
    assert_eq!(
        edit("meta:\n  w:\n  - 2\n# next\nb: 1"),
        "meta:\n  w:\n  - 2\n  v: 2.0.0\n# next\nb: 1"
    );
    assert_eq!(edit("a: 1 # one\n"), "a: 1 # one\nmeta:\n  v: 2.0.0\n");
    assert_eq!(edit("\u{feff}meta: {w: 2} # flow\n"), "\u{feff}meta: # flow\n  w: 2\n  v: 2.0.0\n");
    assert!(set("meta: 3", &["meta", "v"], json!(1), Quoting::WhereNeeded).is_err());
}
