//! The code spans and links of a text.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

pub struct Span {
    pub range: Range<usize>,
    /// The code, or the link's label without backticks.
    pub text: String,
    /// Where a link points.
    pub target: Option<String>,
}

pub fn spans(source: &str) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    if !source.contains(['`', '[']) {
        return spans;
    }
    // Most items of a file list are one code span, and starting the parser costs more than reading it.
    let code = source.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    if let Some(code) =
        code.filter(|code| !code.is_empty() && !code.contains(['`', ' ', '\n', '\r', '\0']))
    {
        return vec![Span { range: 0..source.len(), text: code.to_owned(), target: None }];
    }
    for (event, range) in Parser::new(source).into_offset_iter() {
        let link = spans.last_mut().filter(|last| range.start < last.range.end);
        match (event, link) {
            (Event::Code(text) | Event::Text(text), Some(link)) => link.text.push_str(&text),
            (Event::SoftBreak, Some(link)) => link.text.push(' '),
            (Event::Code(text), None) => {
                spans.push(Span { range, text: text.into_string(), target: None })
            }
            (Event::Start(Tag::Link { dest_url, .. }), None) => {
                spans.push(Span {
                    range,
                    text: String::new(),
                    target: Some(dest_url.into_string()),
                });
            }
            _ => {}
        }
    }
    spans
}
