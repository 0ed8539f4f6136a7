//! A lane's `wip.md` and `handoff.md`.

use vibecompass_format::markdown::{Markdown, escape};
use vibecompass_format::{js, text};

const WORKING_ON: &str = "Working on";
const LOG: &str = "Log";
const PLACEHOLDER: &str = "- None yet.";

pub fn new_wip(id: &str, (date, number): (&str, u64), working_on: &str) -> String {
    format!(
        include_str!("../../templates/wip.md"),
        id = id,
        date = date,
        number = number,
        working_on = escape::block(working_on)
    )
}

pub fn new_handoff(id: &str, (date, number): (&str, u64), working_on: &str) -> String {
    format!(
        include_str!("../../templates/handoff.md"),
        id = id,
        date = date,
        number = number,
        next = escape::item("-", working_on)
    )
}

/// The date and number in `# WIP — 2026-01-02 (session 3)`.
pub fn opened(wip: &str) -> Option<(String, u64)> {
    text::lines(text::without_bom(wip)).find_map(|line| {
        let (date, rest) = text::split_date(
            line.strip_prefix("# WIP")?.trim_start_matches(|c: char| !c.is_ascii_digit()),
        )?;
        let (number, _) =
            text::split_digits(text::strip_prefix_any_case(js::trim_start(rest), "(session ")?)?;
        Some((date.to_owned(), number.parse().ok()?))
    })
}

pub fn working_on(wip: &str) -> Option<String> {
    Markdown::parse_forgiving(wip).section_text(WORKING_ON)
}

pub fn last_log_entry(wip: &str) -> Option<String> {
    let last = *Markdown::parse_forgiving(wip).section(LOG)?.lines.last()?;
    Some(js::ellipsize(js::trim(last.text), 200))
}

pub fn with_working_on(wip: &str, working_on: &str) -> String {
    let body = escape::block(working_on);
    match Markdown::parse_forgiving(wip).section(WORKING_ON) {
        Some(section) => text::splice(wip, section.span(), &format!("\n{body}")),
        None => text::append_paragraph(wip, &format!("## {WORKING_ON}\n{body}\n")),
    }
}

pub fn with_log_entry(wip: &str, entry: &str) -> String {
    let bullet = format!("\n{}", escape::item("-", entry));
    match Markdown::parse_forgiving(wip).section(LOG) {
        Some(section) if section.text().as_deref() == Some(PLACEHOLDER) => {
            text::splice(wip, section.span(), &bullet)
        }
        Some(section) => text::splice(wip, section.span().end..section.span().end, &bullet),
        None => text::append_paragraph(wip, &format!("## {LOG}{bullet}\n")),
    }
}
