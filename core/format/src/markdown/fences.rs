//! Finds code fences, by having the Markdown parser read an outline of the text.
//!
//! The outline keeps what shapes blocks and drops the prose. That spares the parser its inline
//! pass, which is most of its time, and hides HTML, inside which it would miss a fence's opener.

use std::ops::Range;

use memchr::memmem;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::Line;

pub struct Fence {
    /// Indexes into [`super::Markdown::lines`], the fence's own lines included.
    pub lines: Range<usize>,
    pub is_closed: bool,
}

pub(super) fn find(source: &str, lines: &[Line]) -> Vec<Fence> {
    // Most files have no fence, and none needs parsing past its last run of fence characters.
    let runs = ["```", "~~~"].map(|run| memmem::find_iter(source.as_bytes(), run).last());
    let Some(last_run) = runs.into_iter().max().flatten() else { return Vec::new() };
    let (outline, starts) = outline(&lines[..lines.partition_point(|line| line.start <= last_run)]);
    let line_at = |offset| starts.partition_point(|start| *start <= offset) - 1;

    let blocks = Parser::new(&outline).into_offset_iter().filter_map(|(event, span)| {
        matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))).then_some(span)
    });
    let fence = |span: Range<usize>| {
        let block = &outline[span.clone()];
        let (first, last) = (line_at(span.start), line_at(span.start + block.trim_end().len() - 1));
        let mark = if block.trim_start().starts_with('~') { '~' } else { '`' };
        let width = block.trim_start().chars().take_while(|&c| c == mark).count();
        let closer = lines[last].text.trim_start_matches([' ', '\t', '>']).trim_end();
        let is_closed = last > first && closer.len() >= width && closer.chars().all(|c| c == mark);
        let runs_on = !is_closed && last + 1 == starts.len();
        // Inside a list item or a quote, a fence ends with its container at the latest.
        let is_inside =
            |line: &&Line| span.start == starts[first] || line.text.starts_with([' ', '\t', '>']);
        let below = lines[last + 1..].iter().take_while(|line| runs_on && is_inside(line));
        Fence { lines: first..last + 1 + below.count(), is_closed }
    };
    blocks.map(fence).collect()
}

/// With the offset of each line in it.
fn outline(lines: &[Line]) -> (String, Vec<usize>) {
    let (mut outline, mut starts) = (String::new(), Vec::with_capacity(lines.len()));
    let mut previous = 0;
    for line in lines {
        if line.number > previous + 1 {
            outline.push('\n');
        }
        previous = line.number;
        starts.push(outline.len());
        let prose = line
            .text
            .trim_start_matches(|c: char| c.is_ascii_digit() || " \t>-*+.)#=_".contains(c));
        outline.push_str(&line.text[..line.text.len() - prose.len()]);
        outline.push_str(match prose {
            _ if prose.starts_with("```") || prose.starts_with("~~~") => prose.trim_end(),
            "" => "",
            _ => "x",
        });
        outline.push('\n');
    }
    (outline, starts)
}
