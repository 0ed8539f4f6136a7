//! The comments of a source file, in whatever language it is written.

const BLOCKS: [(&str, &str); 7] = [
    ("/*", "*/"),
    ("<!--", "-->"),
    ("\"\"\"", "\"\"\""),
    ("'''", "'''"),
    ("(* ", "*)"),
    ("{- ", "-}"),
    ("=begin", "=end"),
];
const TO_LINE_END: [&str; 6] = ["//", "#", "-- ", ";;", "; ", "% "];

/// One on each line. Docstrings count, and other strings do not.
pub fn of(source: &str) -> String {
    let (mut comments, mut rest) = (String::new(), source);
    while let Some(at) = rest.find(['/', '<', '"', '\'', '`', '(', '{', '=', '#', '-', ';', '%']) {
        let (before, here) = rest.split_at(at);
        let opens_line = || {
            before.trim_end_matches([' ', '\t']).ends_with(['\n', '\r'])
                || rest.len() == source.len() && before.trim().is_empty()
        };
        let block = BLOCKS.iter().find(|(open, _)| here.starts_with(open));
        // Elsewhere than at the start of a line, `;` and `%` are operators.
        let line = TO_LINE_END.iter().find(|open| {
            here.starts_with(*open) && (!matches!(**open, "; " | "% " | ";;") || opens_line())
        });
        let end = match (block, line) {
            (Some((open, close)), _) => here[open.len()..]
                .find(close)
                .map_or(here.len(), |at| open.len() + at + close.len()),
            (None, Some(_)) => here.find(['\n', '\r']).unwrap_or(here.len()),
            (None, None) => {
                rest = &here[string_length(here).unwrap_or(1)..];
                continue;
            }
        };
        comments.extend([&here[..end], "\n"]);
        rest = &here[end..];
    }
    comments
}

/// Of the string that opens the text, if it closes soon and on its line: a lone `'` may be a lifetime.
fn string_length(text: &str) -> Option<usize> {
    let quote = text.bytes().next().filter(|first| b"\"'`".contains(first))?;
    let mut is_escaped = false;
    for (at, byte) in
        text.bytes().enumerate().take(400).skip(1).take_while(|(_, byte)| *byte != b'\n')
    {
        if byte == quote && !is_escaped {
            return (quote != b'\'' || !text[..at].contains(" // ")).then_some(at + 1);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_are_kept_and_code_and_strings_are_not() {
        let source = "a(\"// no\", '#no'); b // one\n/* two\n * three */ no\n  ; four\ndef f():\n  \"\"\"five\"\"\" # six\nfn f(x: &'a T) {} // it's seven";
        assert_eq!(
            super::of(source),
            "// one\n/* two\n * three */\n; four\n\"\"\"five\"\"\"\n# six\n// it's seven\n"
        );
    }
}
