//! Splits an entry's text into paragraphs and list items, and tells which of them can declare.

use std::ops::Range;

use super::super::reference;
use super::words::{ASIDE, HEARSAY, Words};
use crate::js;
use crate::markdown::{self, Line};

pub struct Block<'a> {
    pub field: &'a str,
    /// The nearest heading above it, else the field's name.
    pub section: &'a str,
    pub span: Range<usize>,
    /// Under a label, a heading or a lead-in that is about something other than this decision.
    pub is_aside: bool,
}

/// Leaves out code and quotations.
pub fn split<'a>(
    source: &'a str,
    own_id: u64,
    fields: &[(&'a str, &[Line<'a>])],
) -> Vec<Block<'a>> {
    let is_about_else = |title: &str, lists: &[Words]| {
        let lower = title.to_ascii_lowercase();
        let mut words = lower.split(|c: char| !c.is_ascii_alphabetic() && c != '-');
        words.any(|word| lists.iter().any(|list| list.has(word)))
            || reference::ids(title).iter().any(|id| *id != own_id)
    };
    let mut blocks = Vec::new();
    let mut headings: Vec<(usize, &str, bool)> = Vec::new();
    for &(field, lines) in fields {
        let is_field_aside = is_about_else(field, &[ASIDE]);
        // The paragraph and the list items that a block may stand under, each with its indent.
        let mut lead_ins: Vec<(Option<usize>, &str, Option<bool>)> = Vec::new();
        for lines in lines.chunk_by(continues) {
            let first = lines[0];
            if let Some((level, title)) = first.heading() {
                headings.retain(|(outer, ..)| *outer < level);
                headings.push((level, title, is_about_else(title, &[ASIDE])));
                lead_ins.clear();
                continue;
            }
            let whole = &source[first.start..lines[lines.len() - 1].end()];
            let (item, indent) =
                (markdown::list_item(whole), whole.len() - js::trim_start(whole).len());
            let text = item.unwrap_or(js::trim(whole));
            let depth = Some(indent).filter(|indent| item.is_some() || *indent > 1);
            let is_code = first.is_fenced
                || (item.is_none()
                    && indent >= 4
                    && lead_ins.iter().all(|(depth, ..)| depth.is_none())
                    && !lead_ins.is_empty());
            let introduced = lead_ins.pop_if(|(above, text, _)| {
                above.is_none() && depth.is_none() && text.ends_with(':')
            });
            lead_ins.retain(|(above, ..)| *above < depth);
            if !is_code && !text.starts_with('>') && text.contains("D-") {
                let is_led_aside =
                    lead_ins.iter_mut().chain(&mut introduced.clone()).any(|(_, text, verdict)| {
                        *verdict.get_or_insert_with(|| {
                            is_about_else(last_sentence(text), &[ASIDE, HEARSAY])
                        })
                    });
                let start = crate::text::offset_in(source, text);
                blocks.push(Block {
                    field,
                    section: headings.last().map_or(field, |(_, title, _)| title),
                    span: start..start + text.len(),
                    is_aside: is_field_aside
                        || is_led_aside
                        || text.starts_with('|')
                        || text.starts_with("[ ]")
                        || headings.iter().any(|(.., is_aside)| *is_aside),
                });
            }
            lead_ins.push((depth, text, None));
        }
    }
    blocks
}

fn continues(above: &Line, line: &Line) -> bool {
    let content = js::trim_start(line.text);
    let is_quote = |line: &Line| js::trim_start(line.text).starts_with('>');
    line.number == above.number + 1
        && line.is_fenced == above.is_fenced
        && line.heading().is_none()
        && above.heading().is_none()
        && markdown::list_item(content).is_none()
        && !content.starts_with('|')
        && (is_quote(above) || !is_quote(line))
}

fn last_sentence(text: &str) -> &str {
    text.rsplit(". ").next().unwrap_or(text)
}
