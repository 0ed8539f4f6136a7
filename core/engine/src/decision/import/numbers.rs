//! Gives each record its decision number: the one it has already, its own, or the next.

use std::collections::{BTreeMap, HashSet};

use vibecompass_format::adr::{self, Name, Record};
use vibecompass_format::decision::{Log, MAX_ID};
use vibecompass_format::document::Kind;
use vibecompass_format::memory::Memory;
use vibecompass_format::text;

use crate::{FsPath, Host, Project, Result};

#[derive(Clone, Copy)]
pub struct Numbered {
    pub id: u64,
    pub is_new: bool,
}

/// One for each record. `earlier` is from [`imported_before`]. No other record gets a `reserved` number.
pub fn assign(
    memory: &Memory,
    records: &[Record],
    earlier: Vec<Option<u64>>,
    reserved: impl Iterator<Item = u64>,
    highest_elsewhere: u64,
) -> Result<Vec<Numbered>> {
    let outlines = memory.of_kind(Kind::Decision).map(|file| &file.outline);
    let mut taken: HashSet<u64> = outlines
        .flat_map(|outline| {
            outline
                .headings
                .iter()
                .map(|heading| heading.id)
                .chain(outline.fenced.iter().copied())
                .chain([outline.highest])
        })
        .collect();
    taken.insert(0);
    let on_other_branches =
        memory.highest_decision_id().unwrap_or_default() + 1..=highest_elsewhere;
    let mut ids = earlier.clone();
    for (id, record) in ids.iter_mut().zip(records).filter(|(id, _)| id.is_none()) {
        *id = record.number.filter(|number| {
            *number < MAX_ID / 2 && !on_other_branches.contains(number) && taken.insert(*number)
        });
    }

    let highest = ids.iter().flatten().copied().chain(reserved).max().unwrap_or_default();
    let mut free = (super::super::free_id(memory, highest_elsewhere)?.max(highest + 1)..)
        .filter(|id| !taken.contains(id));
    let mut waiting: Vec<usize> = (0..records.len()).filter(|at| ids[*at].is_none()).collect();
    let date =
        |at: usize| records[at].date.as_deref().and_then(text::split_date).map(|(date, _)| date);
    waiting.sort_by_key(|at| (records[*at].number.is_none(), records[*at].number, date(*at)));
    waiting.into_iter().for_each(|at| ids[at] = free.next());
    Ok(ids
        .into_iter()
        .zip(earlier)
        .map(|(id, earlier)| Numbered { id: id.unwrap_or_default(), is_new: earlier.is_none() })
        .collect())
}

/// An entry that an import made.
struct Origin<'m> {
    id: u64,
    title: &'m str,
    /// Within the folder that was imported.
    path: String,
    place: FsPath,
}

/// The decision that each record is already. A record is known by its place or, if nothing is there
/// any more, by its number or its name and one thing more: its title or its folder.
pub async fn imported_before(
    host: &Host,
    project: &Project,
    memory: &Memory,
    folder: &FsPath,
    records: &[Record<'_>],
) -> Result<Vec<Option<u64>>> {
    let mut by_place = BTreeMap::new();
    for file in memory.of_kind(Kind::Decision) {
        for entry in Log::parse(&file.content).entries {
            if let Some((path, link)) = adr::origin(&entry) {
                let place = project.path(&file.path).folder().resolve(&link);
                by_place
                    .insert(key(&place), Origin { id: entry.id, title: entry.title, path, place });
            }
        }
    }
    let at_its_place = |record: &Record| Some(by_place.remove(&key(&folder.join(record.path)))?.id);
    let mut ids: Vec<Option<u64>> = records.iter().map(at_its_place).collect();
    let mut is_there = host
        .exist(by_place.values().map(|origin| origin.place.clone()).collect())
        .await?
        .into_iter();
    let mut moved: Vec<Origin> =
        by_place.into_values().filter(|_| is_there.next() == Some(false)).collect();
    for (id, record) in ids.iter_mut().zip(records).filter(|(id, _)| id.is_none()) {
        let is_same = |origin: &Origin| {
            let Some(name) = Name::of(&origin.path) else { return false };
            let has_number = name.number.is_some() && name.number == record.name.number;
            let has_title = || letters(origin.title) == letters(&record.title);
            let is_beside = || origin.place.folder() == folder.join(record.path).folder();
            (has_number || name.stem == record.name.stem) && (has_title() || is_beside())
        };
        *id = moved.iter().position(is_same).map(|at| moved.remove(at).id);
    }
    Ok(ids)
}

fn key(place: &FsPath) -> String {
    text::composed(&place.to_string()).into_owned()
}

/// A title, whether or not the references in it were rewritten.
fn letters(title: &str) -> String {
    title.replace("ADR", "").replace("D-", "").chars().filter(|c| c.is_alphabetic()).collect()
}
