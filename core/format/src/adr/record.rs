//! One file of the folder, as a decision record.

use super::layout::Layout;
use super::name::says_template;
use super::{Name, mention};
use crate::{js, text};

pub struct Record<'a> {
    /// Within the folder.
    pub path: &'a str,
    /// With LF, and no byte order mark.
    pub text: String,
    pub name: Name<'a>,
    pub number: Option<u64>,
    pub title: String,
    /// As written.
    pub date: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NotARecord {
    #[error("an index")]
    Index,
    #[error("a template")]
    Template,
    #[error("the file is empty")]
    Empty,
    #[error("it has no number, no status and no decision")]
    Unrecognized,
}

impl<'a> Record<'a> {
    pub fn parse(path: &'a str, name: Name<'a>, source: &str) -> Result<Self, NotARecord> {
        let text = text::with_lf(text::without_bom(source)).into_owned();
        let layout = Layout::parse(&text);
        let stated = layout.values("title").filter_map(|value| value.lines().next());
        let headed = layout.title().map(|heading| heading.title).into_iter();
        let titles: Vec<_> =
            headed.chain(stated).map(|title| split_title(title, name.number)).collect();
        let is_generic = |title: &str| {
            title.is_empty() || title.eq_ignore_ascii_case("Architecture Decision Record")
        };
        let title = titles.iter().map(|(_, title)| *title).find(|title| !is_generic(title));
        let number = name.number.or_else(|| titles.iter().find_map(|(number, _)| *number));
        check_is_record(path, &name, &layout, number, title)?;
        let from_name = || {
            text::capitalized(
                &js::non_blank(name.slug).unwrap_or(name.stem).replace(['-', '_'], " "),
            )
        };
        let title = title.map_or_else(from_name, str::to_owned);
        let date = stated_date(&layout)
            .or_else(|| name.date.clone())
            .or_else(|| layout.values("status").find_map(iso_date));
        Ok(Self { path, name, number, title, date, text })
    }
}

fn check_is_record(
    path: &str,
    name: &Name,
    layout: &Layout,
    number: Option<u64>,
    title: Option<&str>,
) -> Result<(), NotARecord> {
    let decides = layout.status().is_some()
        || layout.section(|key| matches!(key, "decision" | "decision outcome")).is_some();
    let is_numbered = number.unwrap_or(0) > 0;
    let is_blank_form = title.is_none_or(|title| says_template(title) || is_placeholder(title));
    let is_in_templates =
        path.split('/').any(|folder| matches!(folder.trim_matches('_'), "template" | "templates"));
    let is_template = name.is_pattern()
        || (says_template(name.slug) && (!is_numbered || is_blank_form))
        || (name.slug.starts_with("template") && (!name.is_serial() || is_blank_form))
        || (!is_numbered
            && name.date.is_none()
            && (is_in_templates || title.is_some_and(is_placeholder)));
    // `2023-retro.md` starts with a year.
    let is_serial =
        name.date.is_some() || number.is_some_and(|number| !(1990..2100).contains(&number));
    if name.is_index() && !(decides && path.contains('/')) {
        Err(NotARecord::Index)
    } else if is_template {
        Err(NotARecord::Template)
    } else if layout.body.lines.is_empty() && layout.frontmatter.is_none() {
        Err(NotARecord::Empty)
    } else if is_serial || decides {
        Ok(())
    } else {
        Err(NotARecord::Unrecognized)
    }
}

/// The number in `ADR-0007: Title` or `7. Title`, and the title. `3 replicas` is all title.
fn split_title(heading: &str, named: Option<u64>) -> (Option<u64>, &str) {
    let is_gap = |c: char| js::is_space(c) || ":.)]|*".contains(c) || text::DASHES.contains(&c);
    let bare = heading.trim_start_matches(['[', '*']);
    let keyword = bare
        .find("-ADR-")
        .filter(|at| !bare[..*at].contains(' '))
        .map_or(bare, |at| &bare[at + 1..]);
    let labelled = mention::after_keyword(keyword);
    let is_number = |(digits, rest): &(&str, &str)| {
        let is_marked = rest.starts_with(". ")
            || rest.starts_with([':', ']'])
            || rest.starts_with(" -")
            || rest.starts_with(" —");
        let is_own =
            named.is_some() && digits.parse().ok() == named && (is_marked || rest.starts_with(' '));
        digits.len() < 8 && (labelled.is_some() || is_own || (is_marked && named.is_none()))
    };
    match text::split_digits(labelled.unwrap_or(bare)).filter(is_number) {
        Some((digits, rest)) => {
            let title = rest.trim_start_matches(is_gap);
            (
                digits.parse().ok(),
                if heading.starts_with("**") { title.trim_end_matches('*') } else { title },
            )
        }
        None => {
            let kinds = ["ADR:", "Architecture Decision Record:", "Decision Record:"];
            (
                None,
                kinds.iter().find_map(|kind| heading.strip_prefix(kind)).map_or(heading, js::trim),
            )
        }
    }
}

/// `{short title}`, `[Title]` or `ADR-NNNN: …`.
fn is_placeholder(title: &str) -> bool {
    let inner =
        title.strip_prefix(['{', '[', '<']).and_then(|rest| rest.strip_suffix(['}', ']', '>']));
    inner.is_some_and(|inner| !inner.contains(']'))
        || ["NNN", "XXX"].iter().any(|mark| title.contains(mark))
}

fn stated_date(layout: &Layout) -> Option<String> {
    let keys = [
        "date",
        "decision date",
        "date decided",
        "decided",
        "date accepted",
        "accepted",
        "created",
        "date created",
        "last updated",
        "updated",
    ];
    let lines =
        keys.iter().flat_map(|key| layout.values(key)).filter_map(|value| value.lines().next());
    let dates = lines.map(|line| js::trim(line.split("<!--").next().unwrap_or(line)));
    dates
        .filter(|date| date.contains(|c: char| c.is_ascii_digit()))
        .map(|date| text::cut(date, 80))
        .next()
}

fn iso_date(text: &str) -> Option<String> {
    let mut dates = text.lines().next()?.split(|c: char| !c.is_ascii_digit() && c != '-');
    // The date in `Superseded by … on 2026-01-02` is the successor's.
    dates.find(|date| text::is_calendar_date(date) && !text.contains(" by ")).map(str::to_owned)
}
