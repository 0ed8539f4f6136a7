//! One file of the working tree while it is being reconciled.

use vibecompass_format::markdown::Markdown;
use vibecompass_format::merge::authorship::{Doubt, Rewriter};
use vibecompass_format::merge::conflict::{self, Conflict};
use vibecompass_format::{js, text};

use super::Context;
use crate::Result;
use crate::agent::Format;
use crate::store::File;

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Clean,
    /// Staging it would also stage what the user has not.
    Edited,
    Untracked,
    Unmerged,
}

#[derive(Clone)]
pub struct Sheet {
    /// Where it was read from, and as what.
    pub origin: String,
    pub file: File,
    pub state: State,
    /// With any conflict markers.
    pub text: String,
    pub doubts: Vec<Doubt>,
    /// Until that is resolved, with the doubts that will then stand.
    pub conflict: Option<(Conflict, Vec<Doubt>)>,
    pub is_resolved: bool,
    /// Whether a block of ours, which someone may have typed in, is replaced.
    pub needs_backup: bool,
}

impl Sheet {
    pub async fn read(
        context: &Context<'_>,
        origin: String,
        file: File,
        state: State,
        text: String,
    ) -> Result<Self> {
        let mut conflict = None;
        if state == State::Unmerged && file.editable().is_ok() {
            let stages = [1, 2, 3].map(|stage| format!(":{stage}:{origin}"));
            let stages = context.git.texts(&stages).await?;
            // Markers that a side itself holds cannot be told from git's.
            if !stages.iter().flatten().any(|stage| conflict::has_markers(stage)) {
                conflict = Conflict::read(&text, stages[0].as_deref().unwrap_or_default());
            }
        } else if conflict::has_markers(&text) && Markdown::parse(&text).conflict().is_some() {
            // Markers that were staged or committed. In source code they may be anything.
            let is_ours = context.in_root(&origin).is_some() || is_agent_file(&origin);
            conflict = Conflict::read(&text, "").filter(|_| is_ours && file.editable().is_ok());
        }
        let conflict = conflict.map(|conflict| (conflict, Vec::new()));
        Ok(Self {
            origin,
            file,
            state,
            text,
            doubts: Vec::new(),
            conflict,
            is_resolved: false,
            needs_backup: false,
        })
    }

    /// `path` is the one that it will have.
    pub fn is_changed(&self, path: &str) -> bool {
        let before = self.file.text().ok().flatten();
        path != self.origin
            || (!self.text.is_empty() && before.is_some_and(|before| before != self.text))
    }

    /// Ends its conflict with this text.
    pub fn settle(&mut self, text: String) {
        self.doubts = self.conflict.take().map(|(_, doubts)| doubts).unwrap_or_default();
        (self.text, self.is_resolved) = (text, true);
    }

    pub fn rewrite(&mut self, rewriter: &Rewriter) {
        let marked = rewriter.rewrite(&self.text, None);
        self.text = marked.text;
        self.doubts.extend(marked.doubts);
        if let Some((conflict, doubts)) = &mut self.conflict {
            conflict.base = rewriter.rewrite(&conflict.base, None).text;
            for (side, text) in conflict.sides.iter_mut().enumerate() {
                let half = rewriter.rewrite(text, Some(side));
                *text = half.text;
                doubts.extend(Vec::from_iter(
                    half.doubts.into_iter().filter(|doubt| !doubts.contains(doubt)),
                ));
            }
        }
    }
}

pub fn is_agent_file(path: &str) -> bool {
    Format::ALL.iter().any(|format| path.ends_with(format.file()))
}

pub fn lines_reading<'t>(source: &'t str, wanted: &'t str) -> impl Iterator<Item = usize> + 't {
    text::lines(source)
        .zip(1..)
        .filter(|(line, _)| js::trim(line) == js::trim(wanted))
        .map(|(_, at)| at)
}
