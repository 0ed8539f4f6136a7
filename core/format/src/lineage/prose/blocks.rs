//! Splits an entry's text into paragraphs and list items, and tells which of them can declare.

use std::ops::Range;

use super::super::reference;
use super::words::{ASIDE, CONDITION, HEARSAY, TIMING, Words};
use crate::markdown::{self, Line};
use crate::{js, text};

const DECIDING: Words =
    Words("title body decision decisions impact status consequences lineage outcome");

pub struct Block<'a> {
    pub field: &'a str,
    pub span: Range<usize>,
    /// Under a label, a heading or a lead-in that is about something other than this decision.
    pub is_aside: bool,
    /// Whether its section says what is decided, so that a statement needs no subject.
    pub decides: bool,
    pub lists_impacts: bool,
}

/// What a label or a heading says of the text under it.
#[derive(Clone, Copy)]
struct Caption {
    /// 0 for a label.
    level: usize,
    is_aside: bool,
    decides: bool,
    lists_impacts: bool,
}

/// A paragraph or a list item that later blocks may stand under.
struct LeadIn<'a> {
    /// `None` for a paragraph.
    indent: Option<usize>,
    text: &'a str,
    is_aside: std::cell::OnceCell<bool>,
}

/// Leaves out code, quotations, and whatever names no decision.
pub fn split<'a>(
    source: &'a str,
    own_id: u64,
    fields: &[(&'a str, &[Line<'a>])],
) -> Vec<Block<'a>> {
    let mut blocks = Vec::new();
    let mut headings: Vec<Caption> = Vec::new();
    for &(field, lines) in fields {
        let label = Caption::of(0, field, own_id);
        headings.retain(|_| !label.lists_impacts);
        let mut lead_ins: Vec<LeadIn> = Vec::new();
        for lines in lines.chunk_by(continues) {
            if let Some((level, title)) = lines[0].heading() {
                headings.retain(|outer| outer.level < level);
                headings.push(Caption::of(level, title, own_id));
                lead_ins.clear();
                continue;
            }
            let whole = &source[markdown::span_of(lines).unwrap_or_default()];
            let (item, margin) =
                (markdown::list_item(whole), whole.len() - js::trim_start(whole).len());
            let text = item.unwrap_or(js::trim(whole));
            let indent = Some(margin).filter(|margin| item.is_some() || *margin > 1);
            let is_indented_code = item.is_none()
                && margin >= 4
                && lead_ins.last().is_some_and(|above| above.indent.is_none());
            let introduction = lead_ins.pop_if(|above| {
                above.indent.is_none() && indent.is_none() && above.text.ends_with(':')
            });
            lead_ins.retain(|above| above.indent < indent);
            if !lines[0].is_fenced
                && !is_indented_code
                && !text.starts_with('>')
                && text.contains("D-")
            {
                let (start, nearest) =
                    (text::offset_in(source, text), headings.last().unwrap_or(&label));
                blocks.push(Block {
                    field,
                    span: start..start + text.len(),
                    is_aside: headings.iter().chain([&label]).any(|caption| caption.is_aside)
                        || lead_ins
                            .iter()
                            .chain(&introduction)
                            .any(|above| above.sets_aside(own_id))
                        || text.starts_with('|')
                        || text.starts_with("[ ]"),
                    decides: nearest.decides,
                    lists_impacts: nearest.lists_impacts,
                });
            }
            lead_ins.push(LeadIn { indent, text, is_aside: std::cell::OnceCell::new() });
        }
    }
    blocks
}

impl Caption {
    fn of(level: usize, title: &str, own_id: u64) -> Self {
        let lists_impacts = text::strip_prefix_any_case(title, "impact").is_some();
        let is_chosen = text::strip_prefix_any_case(title, "chosen").is_some();
        let is_aside = has_any(title, &[ASIDE, CONDITION, TIMING]) || names_other(title, own_id);
        Self {
            level,
            is_aside: is_aside && !lists_impacts && !is_chosen,
            decides: has_any(title, &[DECIDING]),
            lists_impacts,
        }
    }
}

impl LeadIn<'_> {
    fn sets_aside(&self, own_id: u64) -> bool {
        let last = self.text.rsplit(". ").next().unwrap_or(self.text);
        // `Ana, 3 May:` gives the floor to someone, and `This decision:` does not.
        let is_own = || {
            has_any(
                last.split(' ').next().unwrap_or_default(),
                &[Words("this we it concretely specifically"), DECIDING],
            )
        };
        *self.is_aside.get_or_init(|| {
            has_any(last, &[ASIDE, HEARSAY, CONDITION, TIMING])
                || names_other(last, own_id)
                || (last.ends_with(':') && !is_own())
        })
    }
}

fn has_any(title: &str, lists: &[Words]) -> bool {
    let lower = title.to_ascii_lowercase();
    let mut words = lower.split(|c: char| !c.is_ascii_alphabetic() && c != '-');
    words.any(|word| lists.iter().any(|list| list.has(word)))
}

fn names_other(title: &str, own_id: u64) -> bool {
    reference::ids(title).iter().any(|id| *id != own_id)
}

fn continues(above: &Line, line: &Line) -> bool {
    let content = js::trim_start(line.text);
    let is_quote = |line: &Line| js::trim_start(line.text).starts_with('>');
    // A list of bare numbers completes the sentence above it.
    let is_number = |line: &Line| {
        let list = line
            .text
            .strip_prefix("- ")
            .or(line.text.strip_prefix("* "))
            .map(reference::leading_list);
        list.is_some_and(|(refs, rest)| !refs.is_empty() && matches!(js::trim(rest), "" | "."))
    };
    let is_new_item = markdown::list_item(content).is_some()
        && !(is_number(line) && (above.text.ends_with(':') || is_number(above)));
    line.follows(above)
        && line.is_fenced == above.is_fenced
        && line.heading().is_none()
        && above.heading().is_none()
        && !is_new_item
        && !content.starts_with('|')
        && (is_quote(above) || !is_quote(line))
}
