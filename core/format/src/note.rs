//! Session notes: `sessions/YYYY-MM-DD-N-slug.md`.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;
use ts_rs::TS;

use crate::diagnostic::{Code, Diagnostic};
use crate::markdown::Markdown;
use crate::{js, text};

pub const WORKED_ON: &str = "What we worked on";
pub const COMPLETED: &str = "Completed";
pub const DECISIONS: &str = "Decisions made";
pub const MODELS: &str = "Models used";
pub const BLOCKERS: &str = "Blockers / open questions";
pub const NEXT_STEPS: &str = "Next session should start with";
pub const SECTIONS: [&str; 6] = [WORKED_ON, COMPLETED, DECISIONS, MODELS, BLOCKERS, NEXT_STEPS];

#[derive(Clone, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize, TS)]
pub struct NoteFacts {
    pub title: Option<String>,
    pub session_date: Option<String>,
    pub session_number: Option<u64>,
}

impl NoteFacts {
    /// Later notes are greater.
    pub fn order(&self) -> (Option<&str>, Option<u64>) {
        (self.session_date.as_deref(), self.session_number)
    }
}

pub struct NoteName<'a> {
    pub date: &'a str,
    pub number: u64,
    pub slug: &'a str,
}

impl<'a> NoteName<'a> {
    /// Reads a root-relative path.
    pub fn parse(path: &'a str) -> Option<Self> {
        let (date, number, rest) = split_date_and_number(stem(path)?)?;
        let slug = rest.strip_prefix('-').filter(|slug| !slug.is_empty())?;
        slug.chars().all(|c| c.is_ascii_alphanumeric() || c == '-').then_some(Self {
            date,
            number,
            slug,
        })
    }
}

pub fn analyze(
    path: &str,
    source: &str,
    problems: &mut Vec<Diagnostic>,
) -> Result<NoteFacts, Diagnostic> {
    let markdown = Markdown::parse(source);
    if let Some(conflict) = markdown.conflict() {
        return Err(conflict);
    }
    let heading = markdown.lines.iter().find_map(|line| match line.heading()? {
        (1, "Session") => Some(None),
        (1, title) => after_dash(title.strip_prefix("Session")?).map(Some),
        _ => None,
    });
    let title = heading.flatten().map(|title| {
        split_date_and_number(title)
            .and_then(|(_, _, rest)| after_dash(rest))
            .unwrap_or(title)
            .to_owned()
    });
    let name = NoteName::parse(path);
    let facts = match &name {
        Some(name) => NoteFacts {
            title: title.or_else(|| Some(title_from_slug(name.slug))),
            session_date: Some(name.date.to_owned()),
            session_number: Some(name.number),
        },
        None if heading.is_some() => NoteFacts { title, session_date: None, session_number: None },
        None => recovery_checkpoint(path, source).map_err(|error| error.at(1))?,
    };
    if name.is_none() {
        problems.push(Diagnostic::warning(
            Code::SessionFilenameMismatch,
            "not named YYYY-MM-DD-N-title.md",
        ));
    }
    problems.extend(markdown.missing_sections(&SECTIONS, Code::SessionMissingSection));
    Ok(facts)
}

fn recovery_checkpoint(path: &str, source: &str) -> Result<NoteFacts, Diagnostic> {
    let fail = |code, message| Err(Diagnostic::error(code, message));
    let name_date = stem(path)
        .and_then(text::split_date)
        .and_then(|(date, rest)| rest.is_empty().then_some(date));
    let first_line = text::lines(text::without_bom(source)).next().unwrap_or_default();
    let heading = first_line
        .strip_prefix("# Recovery checkpoint")
        .filter(|rest| rest.chars().next().is_none_or(js::is_space));
    let Some(name_date) = name_date else {
        return match heading {
            Some(_) => fail(
                Code::SessionRecoveryCheckpointPathInvalid,
                "name a recovery checkpoint sessions/YYYY-MM-DD.md",
            ),
            None => fail(
                Code::SessionUnrecognized,
                "not a session note; name it YYYY-MM-DD-N-title.md, or head it \"# Session — title\"",
            ),
        };
    };
    let parts = heading.and_then(after_dash).and_then(text::split_date);
    let Some((date, title)) = parts.and_then(|(date, rest)| Some((date, after_dash(rest)?))) else {
        return fail(
            Code::SessionRecoveryCheckpointHeadingInvalid,
            "expected \"# Recovery checkpoint — YYYY-MM-DD — title\"",
        );
    };
    if !text::is_calendar_date(date) || !text::is_calendar_date(name_date) {
        return fail(
            Code::SessionRecoveryCheckpointDateInvalid,
            "the date in the name or the heading is not in the calendar",
        );
    }
    if date != name_date {
        return fail(
            Code::SessionRecoveryCheckpointDateMismatch,
            "the heading's date differs from the file's name",
        );
    }
    Ok(NoteFacts {
        title: Some(title.to_owned()),
        session_date: Some(date.to_owned()),
        session_number: None,
    })
}

fn stem(path: &str) -> Option<&str> {
    text::strip_suffix_any_case(path.strip_prefix("sessions/")?, ".md")
}

/// A leading `2026-01-02-3`, and what follows it.
pub fn split_date_and_number(input: &str) -> Option<(&str, u64, &str)> {
    let (date, rest) = text::split_date(input)?;
    let (digits, rest) = text::split_digits(rest.strip_prefix('-')?)?;
    Some((date, digits.parse::<u32>().ok()?.into(), rest))
}

/// The text after a spaced dash.
fn after_dash(input: &str) -> Option<&str> {
    let rest = js::trim_start(input.strip_prefix(js::is_space)?).strip_prefix(text::DASHES)?;
    js::non_blank(rest.strip_prefix(js::is_space)?)
}

fn title_from_slug(slug: &str) -> String {
    slug.split('-')
        .filter(|word| !word.is_empty())
        .map(text::capitalized)
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, source: &str) -> Result<String, Code> {
        let facts = analyze(&format!("sessions/{name}"), source, &mut Vec::new())
            .map_err(|error| error.code)?;
        Ok(format!("{:?} {:?} {:?}", facts.title, facts.session_date, facts.session_number))
    }

    #[test]
    fn the_title_comes_from_the_heading_and_the_date_from_the_name() {
        let named = |title| Ok(format!("Some({title:?}) Some(\"2026-01-02\") Some(3)"));
        assert_eq!(read("2026-01-02-3-a-b.md", "# Session — 2020-01-01-1 — T"), named("T"));
        assert_eq!(
            read("2026-01-02-3-a-b.md", "\u{feff}# Session - 2020-01-01-1 - T "),
            named("T")
        );
        assert_eq!(read("2026-01-02-3-a--b.md", "text"), named("A B"));
        assert_eq!(
            read("2026-01-02.md", "# Session — 2026-01-02 — T").unwrap(),
            "Some(\"2026-01-02 — T\") None None"
        );
        assert_eq!(read("notes.md", "text"), Err(Code::SessionUnrecognized));
    }

    #[test]
    fn a_recovery_checkpoint_agrees_with_its_name() {
        let heading = "# Recovery checkpoint — 2026-01-02 — T";
        assert_eq!(
            read("2026-01-02.md", heading).unwrap(),
            "Some(\"T\") Some(\"2026-01-02\") None"
        );
        assert_eq!(read("x.md", heading), Err(Code::SessionRecoveryCheckpointPathInvalid));
        assert_eq!(
            read("2026-01-02.md", "text"),
            Err(Code::SessionRecoveryCheckpointHeadingInvalid)
        );
        assert_eq!(read("2026-02-30.md", heading), Err(Code::SessionRecoveryCheckpointDateInvalid));
        assert_eq!(
            read("2026-01-03.md", heading),
            Err(Code::SessionRecoveryCheckpointDateMismatch)
        );
    }
}
