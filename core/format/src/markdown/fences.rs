//! Finds code fences, by having the Markdown parser read an outline of the text.
//!
//! The outline keeps what shapes blocks and drops the prose. That spares the parser its inline
//! pass, which is most of its time, and hides HTML, inside which it would miss a fence's opener.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::Line;

pub struct Fence {
    /// Indexes into [`super::Markdown::lines`], the fence's own lines included.
    pub lines: Range<usize>,
    pub is_closed: bool,
}

pub(super) fn find(source: &str, lines: &[Line]) -> Vec<Fence> {
    match telling_lines(source, lines) {
        none if none.is_empty() => Vec::new(),
        telling => parse(lines, &telling),
    }
}

/// The indexes of the lines that can bear on a fence. Most files have none.
fn telling_lines(source: &str, lines: &[Line]) -> Vec<usize> {
    // Text at the left margin after a blank line ends every list and quote.
    let starts_afresh = |at: &usize| {
        lines[*at].text.starts_with(|c: char| c == '#' || c.is_alphabetic())
            && !lines[..*at].last().is_some_and(|above| lines[*at].follows(above))
    };
    let mut telling: Vec<usize> = Vec::new();
    let mut at = 0;
    for run in memchr::memchr2_iter(b'`', b'~', source.as_bytes()) {
        if !is_run(&source[run..]) {
            continue;
        }
        at += lines[at..].partition_point(|line| line.start <= run) - 1;
        let first_new = telling.last().map_or(0, |last| last + 1);
        if at < first_new {
            continue;
        }
        let (from, to) = match lines[at].start == run {
            true => (at, at),
            false => (
                (first_new..=at).rev().find(starts_afresh).unwrap_or(first_new),
                (at + 1..lines.len()).find(starts_afresh).unwrap_or(lines.len() - 1),
            ),
        };
        telling.extend(from..=to);
    }
    telling
}

fn is_run(text: &str) -> bool {
    matches!(text.as_bytes(), [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..])
}

fn parse(lines: &[Line], telling: &[usize]) -> Vec<Fence> {
    let (outline, starts) = outline(telling.iter().map(|at| &lines[*at]));
    let outline_line = |offset| starts.partition_point(|start| *start <= offset) - 1;

    let blocks = Parser::new(&outline).into_offset_iter().filter_map(|(event, span)| {
        matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))).then_some(span)
    });
    let fence = |span: Range<usize>| {
        let block = &outline[span.clone()];
        let ends = [span.start, span.start + block.trim_end().len() - 1].map(outline_line);
        let [first, last] = ends.map(|at| telling[at]);
        let mark = if block.trim_start().starts_with('~') { '~' } else { '`' };
        let width = block.trim_start().chars().take_while(|&c| c == mark).count();
        let closer = lines[last].text.trim_start_matches([' ', '\t', '>']).trim_end();
        let is_closed = last > first && closer.len() >= width && closer.chars().all(|c| c == mark);
        let runs_on = !is_closed && ends[1] + 1 == starts.len();
        // Inside a list item or a quote, a fence ends with its container at the latest.
        let is_inside =
            |line: &&Line| span.start == starts[ends[0]] || line.text.starts_with([' ', '\t', '>']);
        let below = lines[last + 1..].iter().take_while(|line| runs_on && is_inside(line));
        Fence { lines: first..last + 1 + below.count(), is_closed }
    };
    blocks.map(fence).collect()
}

/// With the offset of each line in it.
fn outline<'l>(lines: impl Iterator<Item = &'l Line<'l>>) -> (String, Vec<usize>) {
    let (mut outline, mut starts) = (String::new(), Vec::new());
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
            _ if is_run(prose) => prose.trim_end(),
            "" => "",
            _ => "x",
        });
        outline.push('\n');
    }
    (outline, starts)
}

#[cfg(test)]
mod tests {
    use super::super::Markdown;
    use super::*;

    #[test]
    fn the_lines_left_out_make_no_difference() {
        let leads = ["", "", "", " ", "  ", "    ", "- ", "1. ", "> "];
        let rests = ["```", "````", "```ts", "~~~", "text", "# Title", "a ``` b", "", "", "-"];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..20_000 {
            let mut line = |_| [leads[random.usize(..9)], rests[random.usize(..10)], "\n"].concat();
            let source = (0..12).map(&mut line).collect::<String>() + "\n# End ```";
            let Markdown { lines, fences, .. } = Markdown::parse(&source);
            let of_all = parse(&lines, &Vec::from_iter(0..lines.len()));
            let spans = |fences: Vec<Fence>| {
                Vec::from_iter(fences.into_iter().map(|f| (f.lines, f.is_closed)))
            };
            assert_eq!(spans(fences), spans(of_all), "{source}");
        }
    }
}
