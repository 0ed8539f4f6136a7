//! Makes a user's text safe to place in a Markdown file: it may never become structure.

use crate::{js, text};

/// For a heading, a table cell or a `Label: value` line.
pub fn one_line(input: &str) -> String {
    let words: Vec<&str> = input
        .split(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'))
        .filter_map(js::non_blank)
        .collect();
    defuse_markers(&words.join(" "))
}

/// For the body of a section. Lines that would open a block of their own get a backslash.
pub fn block(input: &str) -> String {
    let input = js::trim(input).replace(['\u{2028}', '\u{2029}'], "\n").replace('\0', "");
    let lines: Vec<String> = text::lines(&defuse_markers(&input)).map(escape_line).collect();
    lines.join("\n")
}

/// A list item; later lines are indented under the marker.
pub fn item(marker: &str, input: &str) -> String {
    let indent = format!("\n{}", " ".repeat(marker.len() + 1));
    format!("{marker} {}", block(input).replace('\n', &indent))
}

/// For a line of an agent's instruction file, where `@word` imports a file.
pub fn without_imports(input: &str) -> String {
    let quote = |word: &str| if word.starts_with('@') { code(word) } else { word.to_owned() };
    one_line(input).split(js::is_space).map(quote).collect::<Vec<_>>().join(" ")
}

/// A code span.
pub fn code(input: &str) -> String {
    let input = one_line(input);
    match longest_backtick_run(&input) {
        0 => format!("`{input}`"),
        longest => format!("{ticks} {input} {ticks}", ticks = "`".repeat(longest + 1)),
    }
}

/// A span or a fence around the text needs more than this.
pub fn longest_backtick_run(input: &str) -> usize {
    input.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

fn escape_line(line: &str) -> String {
    let content = js::trim_start(line);
    let is_only =
        |mark: char| !content.is_empty() && js::trim_end(content).chars().all(|c| c == mark);
    let opens_block = content.starts_with('#')
        && content.trim_start_matches('#').chars().next().is_none_or(js::is_space)
        || ["```", "~~~", "<", ">>>>>>>"].iter().any(|opener| content.starts_with(opener))
        || ['-', '=', '*', '_'].into_iter().any(is_only);
    let indent = &line[..line.len() - content.len()];
    if opens_block { format!("{indent}\\{content}") } else { line.to_owned() }
}

/// Other tools find the managed block's markers anywhere in a line.
fn defuse_markers(input: &str) -> String {
    input.replace("<!-- vibecompass:", "&lt;!-- vibecompass:")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_never_becomes_structure() {
        assert_eq!(
            block("A\r\n## Steps\n```js\n---\n#12 is done\n- b"),
            "A\n\\## Steps\n\\```js\n\\---\n#12 is done\n- b"
        );
        assert_eq!(item("1.", "a\n# b"), "1. a\n   \\# b");
        assert_eq!(one_line(" a\n\tb <!-- vibecompass:end -->"), "a b &lt;!-- vibecompass:end -->");
        assert_eq!(without_imports("see @scope/name, a@b.c"), "see `@scope/name,` a@b.c");
        assert_eq!(code("a`b"), "`` a`b ``");
    }

    #[test]
    fn escaping_twice_changes_nothing() {
        let once = block("# a\n<!-- vibecompass:end -->\n~~~");
        assert_eq!(block(&once), once);
    }
}
