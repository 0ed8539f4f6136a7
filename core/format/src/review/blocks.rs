//! Finds the blocks among a model's prose.
//!
//! Their framing is not CommonMark's: a block ends at exactly its own number of backticks, and
//! may stand inside another fence. So the Markdown library cannot find them.

use super::closer::{self, Ending};
use super::problem::{ProblemCode, Problems};
use crate::{js, text};

const PROJECT_MAP: &str = "vibecompass-project-map";

#[derive(Clone, Copy, PartialEq)]
pub enum BlockKind {
    Doc,
    Plan,
    Decision,
}

pub struct Block<'a> {
    pub kind: BlockKind,
    /// The value of its one attribute.
    pub value: String,
    pub opener_line: u32,
    /// Whole lines, from the first that is not blank.
    pub body: &'a str,
    pub body_line: u32,
}

pub struct Opener<'a> {
    pub kind: BlockKind,
    pub width: usize,
    value: &'a str,
}

impl BlockKind {
    const ALL: [Self; 3] = [Self::Doc, Self::Plan, Self::Decision];

    /// Its name, its attribute and a value for that.
    fn spelling(self) -> [&'static str; 3] {
        match self {
            Self::Doc => ["architecture-doc", "path=", "architecture/domain/feature/component.md"],
            Self::Plan => ["coverage-plan", "version=", "1"],
            Self::Decision => ["decision-recommendation", "target=", "decisions/name.md"],
        }
    }

    fn example(self) -> String {
        let [name, attribute, value] = self.spelling();
        format!("```vibecompass-{name} {attribute}{value}")
    }
}

impl<'a> Opener<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let info = line.trim_start_matches('`');
        let width = line.len() - info.len();
        let (name, attribute) = info.strip_prefix("vibecompass-")?.split_once([' ', '\t'])?;
        let kind = BlockKind::ALL.into_iter().find(|kind| kind.spelling()[0] == name)?;
        let value = js::trim(attribute).strip_prefix(kind.spelling()[1])?;
        let is_bare = !value.is_empty()
            && !value.starts_with(['"', '\''])
            && !value.contains(|c| c == '`' || js::is_space(c));
        (width >= 3 && is_bare && (kind != BlockKind::Plan || value == "1")).then_some(Self {
            kind,
            width,
            value,
        })
    }
}

pub fn find<'a>(source: &'a str, problems: &mut Problems) -> Vec<Block<'a>> {
    let lines: Vec<&str> = text::lines(source).collect();
    let number = |index: usize| index as u32 + 1;
    let mut blocks = Vec::new();
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        let at = next;
        next += 1;
        let Some(opener) = Opener::parse(line) else {
            check_prose(line, number(at), problems);
            continue;
        };
        let value = opener.value.replace('\\', "/");
        let problem = match closer::find(&opener, &lines[next..]) {
            Ending::At(length) => {
                let end = next + length;
                let first = (next..end).find(|at| js::non_blank(lines[*at]).is_some());
                let first = first.unwrap_or(end);
                let [from, to] = [first, end].map(|at| text::offset_in(source, lines[at]));
                blocks.push(Block {
                    kind: opener.kind,
                    value,
                    opener_line: number(at),
                    body: &source[from..to],
                    body_line: number(first),
                });
                next = end + 1;
                continue;
            }
            Ending::Unclear { fence, length } => {
                let message = format!(
                    "this fence may end the block of line {} or open code inside it; give the \
                    block's own fences more backticks than any inside",
                    number(at)
                );
                next += length;
                problems.error(ProblemCode::AmbiguousFence, number(at + 1 + fence), &message)
            }
            Ending::Never { length } => {
                next += length;
                let cause = match lines.get(next) {
                    Some(_) => format!("before the next one opens at line {}", number(next)),
                    None => "before the output ends, so it may be cut off".to_owned(),
                };
                let message = format!(
                    "no line of exactly {} backticks closes this block {cause}",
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
    } else if fence_info(line).is_some_and(|info| info.starts_with(PROJECT_MAP)) {
        let message = "this project map is ignored, since it is outside the overview's block";
        problems.warn(ProblemCode::MisplacedProjectMap, number, message);
    } else if let Some(kind) = meant_to_open(line) {
        let cause =
            if Opener::parse(js::trim_start(line)).is_some() { "indented" } else { "malformed" };
        let message = format!(
            "this opener is {cause}; write it at the left margin, unquoted, as {}",
            kind.example()
        );
        problems.error(ProblemCode::MalformedOpener, number, &message);
    }
}

/// The kind of block that a line tries to open, however badly.
pub fn meant_to_open(line: &str) -> Option<BlockKind> {
    let has_no_fence = || {
        let words = js::trim_start(line).trim_start_matches('`');
        let is_alone = words.split_whitespace().nth(2).is_none() && !words.contains('`');
        (words.starts_with("vibecompass-") && words.contains('=') && is_alone).then_some(words)
    };
    let info = fence_info(line).or_else(has_no_fence).filter(|info| !info.contains(PROJECT_MAP))?;
    let letters: String =
        info.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect();
    let signs = [
        (BlockKind::Doc, ["architecturedoc", "patharchitecture"]),
        (BlockKind::Plan, ["coverageplan", "planversion"]),
        (BlockKind::Decision, ["decisionrecommendation", "targetdecision"]),
    ];
    let by_sign = signs.iter().find(|(_, signs)| signs.iter().any(|sign| letters.contains(sign)));
    by_sign.map(|(kind, _)| *kind).or_else(|| {
        let kind = match () {
            () if letters.contains("decision") => BlockKind::Decision,
            () if letters.contains("version") => BlockKind::Plan,
            () => BlockKind::Doc,
        };
        letters.starts_with("vibe").then_some(kind)
    })
}

/// What follows a fence anywhere in the line, unless that is a code span.
fn fence_info(line: &str) -> Option<&str> {
    let start = line.find("```").or_else(|| line.find("~~~"))?;
    let info = js::trim(line[start..].trim_start_matches(['`', '~']));
    (!info.contains('`') && !line[..start].contains('`')).then_some(info)
}
