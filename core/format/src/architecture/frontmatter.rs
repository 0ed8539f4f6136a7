//! Splits a doc into its frontmatter and its body.

use crate::diagnostic::{Code, Diagnostic};
use crate::markdown::Markdown;
use crate::yaml::{self, Value};
use crate::{js, text};

pub struct Doc<'a> {
    pub frontmatter: &'a str,
    pub body: &'a str,
    body_line: u32,
}

impl<'a> Doc<'a> {
    pub fn split(source: &'a str) -> Result<Self, Diagnostic> {
        let mut lines =
            text::lines_at(source).zip(1..).skip_while(|((_, line), _)| js::trim(line).is_empty());
        let Some(((start, opener), _)) =
            lines.next().filter(|((_, line), _)| js::trim(line) == "---")
        else {
            return Err(no_frontmatter());
        };
        let Some(((end, closer), number)) = lines.find(|((_, line), _)| js::trim(line) == "---")
        else {
            return Err(Diagnostic::error(
                Code::ArchitectureParseFailed,
                "the frontmatter has no closing ---",
            )
            .at(1));
        };
        Ok(Self {
            frontmatter: &source[text::after_line_end(source, start + opener.len())..end],
            body: &source[text::after_line_end(source, end + closer.len())..],
            body_line: number + 1,
        })
    }

    pub fn fields(&self) -> Result<Value, Diagnostic> {
        let fields = yaml::parse(self.frontmatter).map_err(|error| {
            let opener_line = self.body_line - 2 - text::lines(self.frontmatter).count() as u32;
            let conflict = Markdown::parse_from_line(self.frontmatter, opener_line + 1).conflict();
            conflict.unwrap_or_else(|| {
                Diagnostic::error(Code::ArchitectureParseFailed, error.reason)
                    .at(opener_line + error.line)
            })
        })?;
        if fields.is_object() { Ok(fields) } else { Err(no_frontmatter()) }
    }

    pub fn markdown(&self) -> Markdown<'a> {
        Markdown::parse_from_line(self.body, self.body_line)
    }
}

fn no_frontmatter() -> Diagnostic {
    let message =
        "no frontmatter; start with domain, feature, component and status between --- lines";
    Diagnostic::error(Code::ArchitectureMissingFrontmatter, message).at(1)
}
