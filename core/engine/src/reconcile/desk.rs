//! The working tree's files while they are being reconciled. Nothing is written from here.

use std::collections::{BTreeMap, HashMap};

use vibecompass_format::decision::index;
use vibecompass_format::diagnostic::Code;
use vibecompass_format::document::Kind;
use vibecompass_format::markdown::Markdown;
use vibecompass_format::merge::authorship::Doubt;
use vibecompass_format::merge::citation::{self, Number};
use vibecompass_format::merge::conflict::{self, Conflict};
use vibecompass_format::merge::numbered::{Catalog, Numbered};
use vibecompass_format::{js, text};

use super::{Context, Reason, Reconciled, Unresolved};
use crate::Result;
use crate::agent::Format;
use crate::git::Status;
use crate::store::File;

pub struct Desk {
    /// By the path that each will have, from the top level.
    pub sheets: BTreeMap<String, Sheet>,
    /// What `git status` says of each path that is not clean.
    states: HashMap<String, State>,
}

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
        let mut desk = Self { sheets: BTreeMap::new(), states: states.collect() };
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
        let agent_files = agent_files(context).await?.into_iter().map(|(path, _)| path);
        desk.fetch(context, in_root.chain(unmerged).chain(agent_files).collect()).await?;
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
        let known: std::collections::HashSet<&String> =
            self.sheets.values().map(|sheet| &sheet.origin).collect();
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

    pub fn disputed(&self) -> impl Iterator<Item = &String> {
        self.sheets.iter().filter(|(_, sheet)| sheet.conflict.is_some()).map(|(path, _)| path)
    }

    /// What both halves of a conflict have counts once.
    pub fn catalog(&self, context: &Context) -> Catalog {
        let items = self.sheets.iter().flat_map(|(path, sheet)| {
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
            Some((sheet.origin.clone(), line)).filter(|_| !sheet.text.is_empty())
        })
    }

    /// The paths that notes have left.
    pub fn vacated(&self) -> impl Iterator<Item = &Sheet> {
        self.sheets.values().filter(|sheet| !self.sheets.contains_key(&sheet.origin))
    }

    pub fn describe(
        &self,
        context: &Context,
        causes: &HashMap<Number, &str>,
        report: &mut Reconciled,
    ) {
        for (path, sheet) in &self.sheets {
            let mut leave = |line, reason, message: String| {
                report.unresolved.push(Unresolved { path: path.clone(), line, reason, message });
            };
            let is_changed = sheet.is_changed(path);
            if let (true, Err(error)) = (is_changed, sheet.file.editable()) {
                leave(
                    None,
                    Reason::NotEditable,
                    format!("its citations must follow, but {}", error.to_warning()),
                );
                continue;
            }
            for Doubt { line, number, new_number, is_range } in &sheet.doubts {
                let message = match is_range {
                    true => format!(
                        "this range holds {number}, which is now {new_number}; list its numbers"
                    ),
                    false => format!(
                        "{number} here may mean what is now {new_number}; nothing shows which side wrote it"
                    ),
                };
                lines_reading(&sheet.text, line)
                    .for_each(|at| leave(Some(at), Reason::AmbiguousCitation, message.clone()));
            }
            let marker_line =
                Markdown::parse(&sheet.text).conflict().and_then(|problem| problem.line);
            let is_in_conflict =
                !sheet.is_resolved && (sheet.state == State::Unmerged || sheet.conflict.is_some());
            let is_ours = context.in_root(path).is_some() || is_agent_file(path);
            match marker_line.map(|line| line as usize) {
                line @ Some(_) if is_ours => leave(
                    line,
                    Reason::Conflict,
                    "both sides changed this; edit it, then `git add` the file".into(),
                ),
                None if is_ours && is_in_conflict => leave(
                    None,
                    Reason::Conflict,
                    "git could not merge it; settle it, then `git add` or `git rm` it".into(),
                ),
                _ if is_in_conflict => report.other_conflicts.push(path.clone()),
                _ => {}
            }
            report.resolved.extend(sheet.is_resolved.then(|| path.clone()));
            report.changed.extend(is_changed.then(|| path.clone()));
            let can_stage = match sheet.state {
                State::Clean => is_changed && !is_in_conflict,
                State::Unmerged => sheet.is_resolved,
                State::Edited | State::Untracked => false,
            };
            report.staged.extend(can_stage.then(|| path.clone()));
            if *path != sheet.origin && !self.sheets.contains_key(&sheet.origin) {
                report.changed.push(sheet.origin.clone());
                report.staged.extend(can_stage.then(|| sheet.origin.clone()));
            }
        }
        self.describe_duplicates(context, causes, report);
    }

    /// Two edits of one entry are a conflict, which is listed as such.
    fn describe_duplicates(
        &self,
        context: &Context,
        causes: &HashMap<Number, &str>,
        report: &mut Reconciled,
    ) {
        for run in self.catalog(context).duplicates() {
            let (first, path) = (&run[0], context.path_of(&run[1].path));
            if first.path == run[1].path && self.sheets[&path].conflict.is_some() {
                continue;
            }
            let cause = causes.get(&first.number).unwrap_or(&"history does not show two sides");
            report.unresolved.push(Unresolved {
                message: format!(
                    "{} is also used in {}, and {cause}. Give one of them a free number",
                    first.number,
                    context.path_of(&first.path)
                ),
                line: Some(run[1].line as usize),
                path,
                reason: Reason::DuplicateNumber,
            });
        }
    }
}

impl Sheet {
    async fn read(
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
}

/// The path from the root of an item that has this new number.
pub fn renamed(item: &Numbered, to: u64) -> String {
    let citations =
        if item.number.date.is_some() { citation::in_line(&item.path) } else { Vec::new() };
    citation::renumbered(&item.path, &citations, |place| (place == 0).then_some(to))
}

/// The project's own, by path from the top level.
pub async fn agent_files(context: &Context<'_>) -> Result<Vec<(String, Format)>> {
    let folder = context.host.inspect_one(&context.project.tooling_root).await?.real;
    let path = |format: Format| {
        Some((folder.join(format.file()).below(&context.git.top)?.to_owned(), format))
    };
    Ok(Format::ALL.into_iter().filter_map(path).collect())
}

fn is_agent_file(path: &str) -> bool {
    Format::ALL.iter().any(|format| path.ends_with(format.file()))
}

fn lines_reading<'t>(source: &'t str, wanted: &'t str) -> impl Iterator<Item = usize> + 't {
    text::lines(source)
        .zip(1..)
        .filter(|(line, _)| js::trim(line) == js::trim(wanted))
        .map(|(_, at)| at)
}
