//! Finds the blocks among a model's prose.
//!
//! Their framing is not CommonMark's: a block ends at exactly its own number of backticks, and
//! may stand inside another fence. So the Markdown library cannot find them.

use super::closer::{Ending, Fence, Stretch};
use super::opener::{self, BlockKind, Opener};
use super::problem::{ProblemCode, Problems};
use crate::{js, text};

pub struct Block<'a> {
    pub kind: BlockKind,
    /// The value of its one attribute.
    pub value: String,
    pub opener_line: u32,
    /// Whole lines, from the first that is not blank.
    pub body: &'a str,
    pub body_line: u32,
}

pub fn find<'a>(source: &'a str, problems: &mut Problems) -> Vec<Block<'a>> {
    let lines: Vec<&str> = text::lines(source).collect();
    let number = |index: usize| index as u32 + 1;
    let mut blocks = Vec::new();
    let mut open_in_prose = None;
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        let (at, below) = (next, next + 1);
        let Some(opener) = Opener::parse(line) else {
            check_prose(line, number(at), problems);
            open_in_prose = match (open_in_prose, Fence::parse(line)) {
                (Some(open), Some(fence)) if fence.closes(open) => None,
                (open, fence) => open.or(fence),
            };
            next = below;
            continue;
        };
        let value = opener.value.replace('\\', "/");
        let stretch = Stretch::below(&opener, &lines[below..], open_in_prose);
        next = below + stretch.length;
        let problem = match stretch.ending() {
            Ending::At(length) => {
                let end = below + length;
                let first =
                    (below..end).find(|at| js::non_blank(lines[*at]).is_some()).unwrap_or(end);
                let [from, to] = [first, end].map(|at| text::offset_in(source, lines[at]));
                let (opener_line, body_line) = (number(at), number(first));
                blocks.push(Block {
                    kind: opener.kind,
                    value,
                    opener_line,
                    body: &source[from..to],
                    body_line,
                });
                next = end + 1;
                continue;
            }
            Ending::Unclear(fence) => {
                let message = format!(
                    "this fence may end the block of line {}, or belong to code in it; give the \
                    block's own fences more backticks than any other",
                    number(at)
                );
                problems.error(ProblemCode::AmbiguousFence, number(below + fence), &message)
            }
            Ending::Never(open_code) => {
                let cause = match (open_code, lines.get(next)) {
                    (Some(code), _) => {
                        format!("since the code at line {} is not", number(below + code))
                    }
                    (_, Some(_)) => format!("before the next one opens at line {}", number(next)),
                    _ => "before the output ends, so it may be cut off".to_owned(),
                };
                let message = format!(
                    "this block is not closed {cause}; it needs a line of {} backticks",
                    opener.width
                );
                problems.error(ProblemCode::UnclosedBlock, number(at), &message)
            }
        };
        if opener.kind != BlockKind::Plan {
            problem.about(&value);
        }
    }
    if blocks.is_empty() && problems.errors.is_empty() {
        let message = format!("no block was found; a doc opens with {}", BlockKind::Doc.example());
        problems.error(ProblemCode::NoBlocks, 1, &message);
    }
    blocks
}

fn check_prose(line: &str, number: u32, problems: &mut Problems) {
    if line.starts_with("<!-- vibecompass:cut-off") {
        let message = "the model's reply was cut off here; run the review again, or finish the \
            text and delete this line";
        problems.error(ProblemCode::CutOff, number, message);
    } else if opener::is_project_map(line) {
        let message = "this project map is ignored, since it is outside the overview's block";
        problems.warn(ProblemCode::MisplacedProjectMap, number, message);
    } else if let Some(kind) = opener::attempted(line) {
        let cause =
            if Opener::parse(js::trim_start(line)).is_some() { "indented" } else { "malformed" };
        let message = format!(
            "this opener is {cause}; write it at the left margin, unquoted, as {}",
            kind.example()
        );
        problems.error(ProblemCode::MalformedOpener, number, &message);
    }
}
