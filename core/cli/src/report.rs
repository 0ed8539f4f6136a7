//! Gathers what a command prints.

use std::fmt::Display;

use serde::Serialize;
use vibecompass_engine::Error;
use vibecompass_engine::agent::{AgentSync, FileStatus};
use vibecompass_engine::store::{Backup, json_file};

use vibecompass_format::text::harmless;

use crate::Output;

#[derive(Default)]
pub struct Report {
    stdout: Vec<Piece>,
    stderr: Vec<Piece>,
    has_failed: bool,
}

#[derive(Clone, Copy)]
pub enum Colour {
    Red = 31,
    Green = 32,
    Yellow = 33,
}

type Piece = (Option<Colour>, String);

impl Report {
    pub fn line(&mut self, text: impl Display) {
        self.stdout.push((None, format!("{text}\n")));
    }

    pub fn coloured_line(&mut self, colour: Colour, text: impl Display) {
        self.stdout.extend([(Some(colour), text.to_string()), (None, "\n".into())]);
    }

    /// A heading over bullets, unless there are none.
    pub fn list(&mut self, heading: &str, items: impl IntoIterator<Item = impl Display>) {
        let bullets = vibecompass_engine::error::bullets(items);
        if !bullets.is_empty() {
            self.line(format!("{heading}:{bullets}"));
        }
    }

    pub fn json(&mut self, value: &impl Serialize) {
        self.stdout.push((None, json_file(value)));
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = impl Display>) {
        for warning in warnings {
            self.stderr.extend([
                (Some(Colour::Yellow), "Warning:".into()),
                (None, format!(" {warning}\n")),
            ]);
        }
    }

    pub fn warn_of_compatibility(&mut self, message: &str) {
        self.stderr.extend([
            (Some(Colour::Yellow), "Compatibility warnings:".into()),
            (None, format!("\n- {message}\n")),
        ]);
    }

    pub fn fail(&mut self, error: &Error) {
        self.has_failed = true;
        self.stderr.extend([(Some(Colour::Red), "Error:".into()), (None, format!(" {error}\n"))]);
    }

    pub fn backups(&mut self, backups: &[Backup]) {
        self.list("Copies of what was replaced", backups.iter().map(|backup| &backup.copy));
    }

    /// Lists every file, or with `only_changes` those that were written.
    pub fn agent_files(&mut self, sync: &AgentSync, only_changes: bool) {
        let shown = sync.results.iter().filter(|file| {
            file.changed || !(only_changes || file.status == FileStatus::SkippedMissing)
        });
        self.list(
            "Agent instruction files",
            shown.map(|file| format!("{}: {}", file.relative_path, file.status)),
        );
    }

    pub fn warn_of_agent_files(&mut self, sync: &AgentSync) {
        self.warn(&sync.warnings);
        for file in &sync.results {
            self.warn(&file.warning);
            let lines = vibecompass_engine::error::bullets(
                file.conflicts
                    .iter()
                    .map(|conflict| format!("line {}: {}", conflict.line, conflict.text)),
            );
            self.warn((!lines.is_empty()).then(|| {
                format!(
                    "check that these lines of {} agree with the managed block:{lines}",
                    file.relative_path
                )
            }));
        }
    }

    pub fn finish(self, colours_stdout: bool, colours_stderr: bool) -> Output {
        Output {
            stdout: render(self.stdout, colours_stdout),
            stderr: render(self.stderr, colours_stderr),
            code: self.has_failed.into(),
        }
    }
}

fn render(pieces: Vec<Piece>, in_colour: bool) -> String {
    let paint = |(colour, text): Piece| match colour.filter(|_| in_colour) {
        Some(colour) => format!("\x1b[{}m{}\x1b[0m", colour as u8, harmless(text)),
        None => harmless(text),
    };
    pieces.into_iter().map(paint).collect()
}
