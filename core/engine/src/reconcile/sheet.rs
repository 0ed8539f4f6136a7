//! One file of the working tree while it is being reconciled.

use vibecompass_format::markdown::Markdown;
use vibecompass_format::merge::authorship::{Doubt, Rewriter};
use vibecompass_format::merge::conflict::{self, Conflict};
use vibecompass_format::merge::{citation, numbered};
use vibecompass_format::{js, text};

use super::Context;
use crate::Result;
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
        let mut sheet = Self {
            origin,
            file,
            state,
            text,
            doubts: Vec::new(),
            conflict: None,
            is_resolved: false,
            needs_backup: false,
        };
        let is_note = context.in_root(&sheet.origin).and_then(numbered::note_number).is_some();
        let base = match state {
            _ if sheet.file.editable().is_err() => None,
            State::Unmerged => {
                let names = [1, 2, 3].map(|stage| format!(":{stage}:{}", sheet.origin));
                let stages = context.git.texts(&names).await?;
                if is_note {
                    sheet.settle_if_renamed_twice(&stages);
                }
                let is_marked = |stage: &String| conflict::has_markers(stage);
                // Markers that a side itself holds cannot be told from git's. A base has them where
                // git had to merge two, and is then of no use.
                (!stages[1..].iter().flatten().any(is_marked))
                    .then(|| stages[0].clone().filter(|base| !is_marked(base)).unwrap_or_default())
            }
            // Markers that were staged or committed. In source code they may be anything.
            _ => (context.is_ours(&sheet.origin)
                && conflict::has_markers(&sheet.text)
                && Markdown::parse(&sheet.text).conflict().is_some())
            .then(String::new),
        };
        sheet.conflict =
            base.and_then(|base| Some((Conflict::read(&sheet.text, &base)?, Vec::new())));
        Ok(sheet)
    }

    /// Where each side renumbered a note, git drops the old name, and puts both halves under each
    /// new one. Each gets its own half back.
    fn settle_if_renamed_twice(&mut self, stages: &[Option<String>]) {
        let side = match stages {
            [Some(_), None, None] => return self.is_resolved = self.file.is_missing(),
            [None, Some(_), None] => 0,
            [None, None, Some(_)] => 1,
            _ => return,
        };
        if let Some(Conflict { sides, .. }) = Conflict::read(&self.text, "")
            && citation::masked(&sides[0]) == citation::masked(&sides[1])
        {
            self.settle(sides[side].clone());
        }
    }

    /// `path` is the one that it will have.
    pub fn is_changed(&self, path: &str) -> bool {
        let before = self.file.text().ok().flatten();
        path != self.origin
            || (!self.text.is_empty() && before.is_some_and(|before| before != self.text))
    }

    pub fn can_stage(&self) -> bool {
        match self.state {
            State::Clean => self.conflict.is_none(),
            State::Unmerged => self.is_resolved,
            State::Edited | State::Untracked => false,
        }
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

pub fn lines_reading<'t>(source: &'t str, wanted: &'t str) -> impl Iterator<Item = usize> + 't {
    text::lines(source)
        .zip(1..)
        .filter(|(line, _)| js::trim(line) == js::trim(wanted))
        .map(|(_, at)| at)
}
