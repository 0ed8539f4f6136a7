//! The `**Label:** value` fields of an entry.

use std::ops::Range;

use crate::js;
use crate::markdown::{self, Line};

pub const TIMESTAMP: &str = "Timestamp";
pub const DECISION: &str = "Decision";
pub const RATIONALE: &str = "Rationale";
pub const STANDARD: [&str; 3] = [TIMESTAMP, DECISION, RATIONALE];

/// What stands for a label over the heading's text, and over any text before the first label.
pub const TITLE: &str = "Title";
const BODY: &str = "Body";
/// Anything longer is a bold sentence that ends in a colon.
const LONGEST_LABEL: usize = 200;

pub struct Field<'a> {
    pub name: &'a str,
    /// The offset of its label.
    pub start: usize,
    /// Less the label.
    pub lines: Vec<Line<'a>>,
}

pub struct Label<'a> {
    pub name: &'a str,
    /// The label with its marks and any bullet before it, within its line.
    pub span: Range<usize>,
    is_bulleted: bool,
}

impl<'a> Label<'a> {
    /// The label that a line starts with.
    pub fn opening(line: &Line<'a>) -> Option<Self> {
        let item = markdown::list_item(line.text);
        let start = line.text.find("**").filter(|_| !line.is_fenced)?;
        let label = Self::at(line.text, start)
            .filter(|_| item.unwrap_or(js::trim_start(line.text)).starts_with("**"))?;
        Some(Self { span: 0..label.span.end, is_bulleted: item.is_some(), ..label })
    }

    fn at(line: &'a str, start: usize) -> Option<Self> {
        let inner = &line[start + 2..];
        let close = inner.find("**")?;
        let name = match inner[..close].strip_suffix(':') {
            Some(name) => name,
            None => inner[close + 2..].starts_with(':').then_some(&inner[..close])?,
        };
        Some(Self { name: js::trim(name), span: start..start + name.len() + 5, is_bulleted: false })
    }

    /// The standard spelling, for the three labels that every entry has.
    pub fn standard_name(&self) -> Option<&'static str> {
        STANDARD.into_iter().find(|name| self.name.eq_ignore_ascii_case(name))
    }
}

/// The line that holds a field's label: at the start of a line if there is one, else inside one.
pub fn find<'a>(lines: &[Line<'a>], name: &str) -> Option<(usize, Label<'a>)> {
    let prose = || lines.iter().enumerate().filter(|(_, line)| !line.is_fenced);
    let opening = |is_bulleted| {
        prose().find_map(|(at, line)| {
            let label = Label::opening(line)?;
            (label.is_bulleted == is_bulleted && label.name.eq_ignore_ascii_case(name))
                .then_some((at, label))
        })
    };
    opening(false).or_else(|| opening(true)).or_else(|| {
        let written = format!("**{name}:**");
        prose().find_map(|(at, line)| Some((at, Label::at(line.text, line.text.find(&written)?)?)))
    })
}

/// Every field. The first is the text before any label, which may be empty.
pub fn split<'a>(lines: &[Line<'a>]) -> Vec<Field<'a>> {
    // Bold lead-ins of a list belong to a value, unless the fields themselves are a list.
    let is_list = find(lines, DECISION).is_some_and(|(_, label)| label.is_bulleted);
    let mut field = Field {
        name: BODY,
        start: lines.first().map_or(usize::MAX, |line| line.start),
        lines: Vec::new(),
    };
    let mut fields = Vec::new();
    for line in lines {
        let opens = |label: &Label| {
            label.name.len() <= LONGEST_LABEL
                && (!label.is_bulleted || (is_list && !line.text.starts_with(js::is_space)))
        };
        match Label::opening(line).filter(opens) {
            Some(Label { name, span, .. }) => {
                let lines = Vec::from_iter(
                    js::non_blank(&line.text[span.end..]).map(|value| line.part(value)),
                );
                fields
                    .push(std::mem::replace(&mut field, Field { name, start: line.start, lines }));
            }
            None => field.lines.push(*line),
        }
    }
    fields.push(field);
    fields
}

/// The value of the field of this name.
pub fn named<'a>(source: &'a str, lines: &[Line<'a>], name: &str) -> Option<&'a str> {
    let (at, label) = find(lines, name)?;
    value(source, &label, &lines[at..])
}

/// The text of each of [`STANDARD`], which runs to the next label, entry or rule.
pub fn values<'a>(source: &'a str, lines: &[Line<'a>]) -> [Option<&'a str>; 3] {
    let labels = STANDARD.map(|name| find(lines, name));
    let starts = labels.each_ref().map(|found| found.as_ref().map(|(at, _)| *at));
    labels.map(|found| {
        let (at, label) = found?;
        let next = starts.into_iter().flatten().filter(|other| *other > at).min();
        value(source, &label, &lines[at..next.unwrap_or(lines.len())])
    })
}

fn value<'a>(source: &'a str, label: &Label, lines: &[Line<'a>]) -> Option<&'a str> {
    let (start, mut end) = (lines[0].start + label.span.end, lines[0].end());
    let mut has_text = js::non_blank(&source[start..end]).is_some();
    let name = label.standard_name();
    let mut is_in_lead_ins = false;
    for line in &lines[1..] {
        // Bold lead-ins of a list belong to the value, unless the fields themselves are a list.
        let is_sibling = Label::opening(line).is_some_and(|next| {
            !next.is_bulleted || (label.is_bulleted && !line.text.starts_with(js::is_space))
        });
        // An empty decision would cost the entry, so the labels under it are taken for its text.
        is_in_lead_ins |= name == Some(DECISION) && is_sibling && !has_text;
        let is_break =
            (is_sibling && !is_in_lead_ins) || (!line.is_fenced && markdown::is_rule(line.text));
        let is_complete =
            has_text && (name == Some(TIMESTAMP) || matches!(line.heading(), Some((..=3, _))));
        if is_break || is_complete {
            break;
        }
        (end, has_text) = (line.end(), true);
    }
    js::non_blank(&source[start..end])
}
