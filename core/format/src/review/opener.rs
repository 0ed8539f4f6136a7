//! The line that opens a block, and lines that try to.

use crate::js;

const PROJECT_MAP: &str = "vibecompass-project-map";

#[derive(Clone, Copy, PartialEq)]
pub enum BlockKind {
    Doc,
    Plan,
    Decision,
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

    pub fn example(self) -> String {
        let [name, attribute, value] = self.spelling();
        format!("```vibecompass-{name} {attribute}{value}")
    }
}

pub struct Opener<'a> {
    pub kind: BlockKind,
    pub width: usize,
    pub value: &'a str,
}

impl<'a> Opener<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let width = line.bytes().take_while(|byte| *byte == b'`').count();
        let info = (width >= 3).then_some(&line[width..])?;
        let (name, attribute) = info.strip_prefix("vibecompass-")?.split_once([' ', '\t'])?;
        let kind = BlockKind::ALL.into_iter().find(|kind| kind.spelling()[0] == name)?;
        let value = js::trim(attribute).strip_prefix(kind.spelling()[1])?;
        let is_bare = !value.is_empty()
            && !value.starts_with(['"', '\''])
            && !value.contains(|c| c == '`' || js::is_space(c));
        (is_bare && (kind != BlockKind::Plan || value == "1")).then_some(Self {
            kind,
            width,
            value,
        })
    }
}

pub fn is_project_map(line: &str) -> bool {
    js::trim_start(line).strip_prefix("```").is_some_and(|info| info.contains(PROJECT_MAP))
}

/// The kind of block that a line tries to open, however badly. A mention in a sentence is no try.
pub fn attempted(line: &str) -> Option<BlockKind> {
    let info = info_string(line).filter(|info| !info.contains(PROJECT_MAP))?;
    let letters = |text: &str| -> String {
        text.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect()
    };
    let (name, all) = (letters(info.split(' ').next()?), letters(info));
    let signs = [
        (BlockKind::Doc, "architecturedoc", "patharchitecture"),
        (BlockKind::Plan, "coverageplan", "planversion"),
        (BlockKind::Decision, "decisionrecommendation", "targetdecision"),
    ];
    let signed = signs.into_iter().find(|(_, in_name, with_attribute)| {
        name.contains(in_name) || (info.contains('=') && all.contains(with_attribute))
    });
    let guessed = match () {
        () if all.contains("decision") => BlockKind::Decision,
        () if all.contains("version") => BlockKind::Plan,
        () => BlockKind::Doc,
    };
    let is_ours = name.starts_with("vibe") && all != "vibecompass";
    signed.map(|(kind, ..)| kind).or(is_ours.then_some(guessed))
}

/// What follows a fence, or stands where a fence was forgotten.
fn info_string(line: &str) -> Option<&str> {
    let is_one_attribute = |info: &&str| {
        info.contains('=') && info.split(' ').nth(2).is_none() && !info.ends_with(['.', ','])
    };
    let Some(start) = ["```", "~~~", r"\`\`\`"].into_iter().find_map(|fence| line.find(fence))
    else {
        let words = js::trim(line).trim_start_matches('`');
        return Some(words)
            .filter(|words| words.starts_with("vibecompass-") && !words.ends_with('`'))
            .filter(is_one_attribute);
    };
    let info = js::trim(line[start..].trim_start_matches(['`', '~', '\\']));
    let is_in_sentence = line[..start].contains(char::is_alphabetic);
    let is_span = info.starts_with('`') || (is_in_sentence && info.ends_with("```"));
    Some(info).filter(|info| !is_span && (!is_in_sentence || is_one_attribute(info)))
}
