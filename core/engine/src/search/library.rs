//! The memory that a brief or a search may read, as a list of docs, decisions and notes.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::architecture::{ArchitectureFacts, Doc};
use vibecompass_format::decision::{self, Entry, Log};
use vibecompass_format::document::{Document, Extracted, Kind};
use vibecompass_format::lineage::{self, Link, Successor, reference};
use vibecompass_format::memory::Memory;
use vibecompass_format::note::NoteFacts;
use vibecompass_format::{adr, text};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "SearchKind")]
pub enum ItemKind {
    Doc,
    Decision,
    Note,
}

pub enum Content<'m> {
    Doc(&'m ArchitectureFacts),
    Decision(Entry<'m>),
    Note(&'m NoteFacts),
}

pub struct Item<'m> {
    pub file: &'m Document,
    pub content: Content<'m>,
    pub title: Cow<'m, str>,
    /// Empty if it is skipped.
    pub text: &'m str,
    /// The other decisions that it names, each with how often.
    pub mentions: Vec<(u64, u32)>,
    links: OnceCell<Vec<Link>>,
}

pub struct Library<'m> {
    pub items: Vec<Item<'m>>,
    pub(super) boilerplate: Vec<String>,
    decisions: HashMap<u64, usize>,
    mentioned_by: HashMap<u64, Vec<usize>>,
    /// The decision that each record number was imported as.
    records: OnceCell<HashMap<u64, u64>>,
}

impl<'m> Item<'m> {
    fn new(file: &'m Document, content: Content<'m>) -> Self {
        let (title, whole, own) = match &content {
            Content::Doc(facts) => {
                let names = [&facts.domain, &facts.feature, &facts.component].into_iter().flatten();
                let title = names.map(String::as_str).collect::<Vec<_>>().join(" / ");
                (
                    if title.is_empty() { "Project overview".into() } else { title.into() },
                    &*file.content,
                    None,
                )
            }
            Content::Decision(entry) => (entry.title.into(), entry.text(), Some(entry.id)),
            Content::Note(facts) => {
                (facts.title.as_deref().unwrap_or("Session").into(), &*file.content, None)
            }
        };
        let mut ids: Vec<u64> = reference::scan(whole)
            .refs
            .iter()
            .map(|found| found.id)
            .filter(|id| Some(*id) != own)
            .collect();
        ids.sort_unstable();
        let mentions = ids.chunk_by(u64::eq).map(|same| (same[0], same.len() as u32)).collect();
        let is_skipped = matches!(&content, Content::Decision(entry) if !file.errors.is_empty() && !entry.is_sound());
        Self {
            file,
            content,
            title,
            text: if is_skipped { "" } else { whole },
            mentions,
            links: OnceCell::new(),
        }
    }

    pub fn kind(&self) -> ItemKind {
        match self.content {
            Content::Doc(_) => ItemKind::Doc,
            Content::Decision(_) => ItemKind::Decision,
            Content::Note(_) => ItemKind::Note,
        }
    }

    /// Whether it is a decision with errors, which appears only as a successor.
    pub fn is_skipped(&self) -> bool {
        self.text.is_empty()
    }

    pub fn entry(&self) -> Option<&Entry<'m>> {
        if let Content::Decision(entry) = &self.content { Some(entry) } else { None }
    }

    /// `D-012`, or the path.
    pub fn id(&self) -> String {
        self.entry().map_or_else(|| self.file.path.clone(), |entry| decision::label(entry.id))
    }

    /// Less the frontmatter or the heading, which give the title.
    pub fn body(&self) -> &'m str {
        match self.content {
            Content::Doc(_) => Doc::split(self.text).map_or(self.text, |doc| doc.body),
            _ => self.text.split_once(['\r', '\n']).map_or(self.text, |(_, body)| body),
        }
    }

    /// The file's line at which a slice of the text starts.
    pub fn line_of(&self, slice: &str) -> u32 {
        let before = &self.text[..text::offset_in(self.text, slice)];
        let ends = text::lines(before).count()
            - usize::from(!before.is_empty() && !before.ends_with(['\r', '\n']));
        self.entry().map_or(1, |entry| entry.line) + ends as u32
    }

    pub fn links(&self) -> &[Link] {
        self.links.get_or_init(|| self.entry().map(lineage::links_of).unwrap_or_default())
    }
}

impl<'m> Library<'m> {
    /// Of two entries with one number, the first stands.
    pub fn of(memory: &'m Memory) -> Self {
        let (mut items, mut decisions) = (Vec::new(), HashMap::new());
        for file in &memory.documents {
            match (&file.extracted, file.errors.is_empty()) {
                (Some(Extracted::Architecture(facts)), true) => {
                    items.push(Item::new(file, Content::Doc(facts)))
                }
                (Some(Extracted::Session(facts)), true) => {
                    items.push(Item::new(file, Content::Note(facts)))
                }
                _ if file.kind == Kind::Decision => {
                    for entry in Log::parse(&file.content).entries {
                        if *decisions.entry(entry.id).or_insert(items.len()) == items.len() {
                            items.push(Item::new(file, Content::Decision(entry)));
                        }
                    }
                }
                _ => {}
            }
        }
        let mut mentioned_by: HashMap<u64, Vec<usize>> = HashMap::new();
        for (at, item) in items.iter().enumerate() {
            item.mentions.iter().for_each(|(id, _)| mentioned_by.entry(*id).or_default().push(at));
        }
        let boilerplate =
            super::boilerplate::marks(memory.project().map_or(&[], |project| &project.repo_ids));
        Self { items, boilerplate, decisions, mentioned_by, records: OnceCell::new() }
    }

    pub fn index_of(&self, id: u64) -> Option<usize> {
        self.decisions.get(&id).copied()
    }

    pub fn decision(&self, id: u64) -> Option<(&Item<'m>, &Entry<'m>)> {
        let item = &self.items[self.index_of(id)?];
        Some((item, item.entry()?))
    }

    /// The indexes of the items that name a decision.
    pub fn mentioning(&self, id: u64) -> &[usize] {
        self.mentioned_by.get(&id).map_or(&[], Vec::as_slice)
    }

    /// What other decisions say of this one, each with its number.
    pub fn incoming(&self, id: u64) -> impl Iterator<Item = (u64, &Link)> {
        let sources = self
            .mentioning(id)
            .iter()
            .filter_map(|at| Some((self.items[*at].entry()?.id, &self.items[*at])));
        sources.flat_map(move |(source, item)| {
            item.links()
                .iter()
                .filter(move |link| link.target == id)
                .map(move |link| (source, link))
        })
    }

    /// Reads the wording of only those entries that could be among them.
    pub fn successors(&self, id: u64) -> Vec<Successor> {
        lineage::successors(id, |older| {
            let kinds = self.incoming(older).map(|(newer, link)| (newer, link.kind));
            kinds.filter(|(_, kind)| kind.is_succession())
        })
    }

    /// The decisions that a text names, as `D-012` or as the `ADR-12` that one was imported from.
    pub fn named_in(&self, source: &str) -> Vec<u64> {
        let own = reference::scan(source).refs.into_iter().map(|found| found.id);
        let records = adr::numbers_in(source)
            .into_iter()
            .filter_map(|number| self.records().get(&number).copied());
        own.chain(records).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    fn records(&self) -> &HashMap<u64, u64> {
        self.records.get_or_init(|| {
            let imported =
                |entry: &Entry| Some((adr::Name::of(&adr::origin(entry)?.0)?.number?, entry.id));
            self.items.iter().rev().filter_map(Item::entry).filter_map(imported).collect()
        })
    }
}
