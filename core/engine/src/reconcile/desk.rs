//! The working tree's files while they are being reconciled. Nothing is written from here.

use std::collections::{BTreeMap, HashMap, HashSet};

use vibecompass_format::decision::index;
use vibecompass_format::diagnostic::Code;
use vibecompass_format::document::Kind;
use vibecompass_format::merge::citation;
use vibecompass_format::merge::numbered::{Catalog, Numbered};
use vibecompass_format::text;

use super::Context;
use super::sheet::{Sheet, State, lines_reading};
use crate::Result;
use crate::git::Status;

pub struct Desk {
    /// By the path that each will have, from the top level.
    pub sheets: BTreeMap<String, Sheet>,
    /// Notes that the other side had renumbered already, so that the tree held them twice.
    doubles: Vec<Sheet>,
    /// What `git status` says of each path that is not clean.
    states: HashMap<String, State>,
}

impl Desk {
    /// With every file that is numbered or in conflict.
    pub async fn load(context: &Context<'_>) -> Result<Self> {
        let states = context.git.status(Status::Untracked).await?.into_iter().map(|entry| {
            let state = match entry.code {
                _ if entry.is_unmerged() => State::Unmerged,
                [b'?', _] => State::Untracked,
                [_, b' '] => State::Clean,
                _ => State::Edited,
            };
            (entry.path, state)
        });
        let agent_files = context.agent_files.iter().map(|(path, _)| path);
        let ours = Vec::from_iter(agent_files.clone().chain([&context.prefix]).map(String::as_str));
        let ignored =
            context.git.ignored(&ours).await?.into_iter().map(|path| (path, State::Untracked));
        let mut desk = Self {
            sheets: BTreeMap::new(),
            doubles: Vec::new(),
            states: states.chain(ignored).collect(),
        };
        let memory = context.memory.documents.iter().filter(|file| {
            let has_markers =
                file.errors.iter().any(|error| error.diagnostic.code == Code::ConflictMarker);
            has_markers || matches!(file.kind, Kind::Decision | Kind::Session)
        });
        let in_root = memory
            .map(|file| file.path.as_str())
            .chain([index::PATH])
            .map(|path| context.path_of(path));
        let unmerged = desk
            .states
            .iter()
            .filter(|(_, state)| **state == State::Unmerged)
            .map(|(path, _)| path.clone());
        desk.fetch(context, in_root.chain(unmerged).chain(agent_files.cloned()).collect()).await?;
        // Citations cannot follow a decision that cannot itself be renumbered.
        for (path, sheet) in &desk.sheets {
            if context.in_root(path).and_then(Kind::of) == Some(Kind::Decision) {
                sheet.file.editable()?;
            }
        }
        Ok(desk)
    }

    /// Adds the files that are not here yet.
    pub async fn fetch(&mut self, context: &Context<'_>, mut paths: Vec<String>) -> Result<()> {
        let known: HashSet<&String> = self.sheets.values().map(|sheet| &sheet.origin).collect();
        paths.sort();
        paths.dedup();
        paths.retain(|path| !known.contains(path));
        let mut boundary = context.project.boundary.clone();
        boundary.allow(context.git.top.clone());
        let files = boundary
            .read_all(context.host, paths.iter().map(|path| context.location(path)).collect())
            .await?;
        for (path, file) in paths.into_iter().zip(files) {
            let state = self.states.get(&path).copied().unwrap_or(State::Clean);
            // What a link leads to is read under its own name.
            let is_link = file.real != file.path && file.real.is_within(&context.git.top);
            let text =
                file.text().ok().flatten().filter(|_| !is_link).map(|text| text.into_owned());
            if text.is_some() || state == State::Unmerged {
                let sheet =
                    Sheet::read(context, path.clone(), file, state, text.unwrap_or_default())
                        .await?;
                self.sheets.insert(path, sheet);
            }
        }
        Ok(())
    }

    pub fn has_unmerged(&self) -> bool {
        self.states.values().any(|state| *state == State::Unmerged)
    }

    /// A note goes under its new name only if that is free or holds the same text.
    pub fn put(&mut self, path: String, sheet: Sheet) {
        match self.sheets.get(&path) {
            Some(there) if there.text.lines().eq(sheet.text.lines()) => self.doubles.push(sheet),
            Some(_) => drop(self.sheets.insert(sheet.origin.clone(), sheet)),
            None => drop(self.sheets.insert(path, sheet)),
        }
    }

    /// What both halves of a conflict have counts once.
    pub fn catalog(&self, context: &Context) -> Catalog {
        let present = self.sheets.iter().filter(|(_, sheet)| !sheet.file.is_missing());
        let items = present.flat_map(|(path, sheet)| {
            let in_file =
                |text: &String| Numbered::in_file(context.in_root(path).unwrap_or_default(), text);
            let Some((conflict, _)) = &sheet.conflict else { return in_file(&sheet.text) };
            let [ours, theirs] = conflict.sides.each_ref().map(in_file);
            let ours = Catalog::from_iter(ours);
            ours.iter().cloned().chain(theirs.into_iter().filter(|item| !ours.has(item))).collect()
        });
        items.collect()
    }

    /// The file on disk and the line where each begins, if git tracks that file.
    pub fn headings(
        &self,
        context: &Context,
        pair: &[Numbered; 2],
    ) -> [Option<(String, usize)>; 2] {
        [0, 1].map(|at| {
            let item = &pair[at];
            let sheet = self
                .sheets
                .get(&context.path_of(&item.path))
                .filter(|sheet| sheet.state != State::Untracked)?;
            let line = match &sheet.conflict {
                None => item.line as usize,
                Some(_) => {
                    let mut lines = lines_reading(&sheet.text, text::lines(&item.text).next()?);
                    if at == 0 { lines.next() } else { lines.last() }?
                }
            };
            (!sheet.text.is_empty()).then_some((sheet.origin.clone(), line))
        })
    }

    /// The paths that notes have left.
    pub fn vacated(&self) -> impl Iterator<Item = &Sheet> {
        self.sheets
            .values()
            .chain(&self.doubles)
            .filter(|sheet| !self.sheets.contains_key(&sheet.origin))
    }
}

/// The path from the root of an item that has this new number.
pub fn renamed(item: &Numbered, to: u64) -> String {
    let citations =
        if item.number.date.is_some() { citation::in_line(&item.path) } else { Vec::new() };
    citation::renumbered(&item.path, &citations, |place| (place == 0).then_some(to))
}
