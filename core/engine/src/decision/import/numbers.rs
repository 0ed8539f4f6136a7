//! Gives each record its decision number: the one it has already, its own, or the next.

use std::collections::{HashMap, HashSet};

use vibecompass_format::adr::{self, Name, Record};
use vibecompass_format::decision::{Log, MAX_ID};
use vibecompass_format::document::Kind;
use vibecompass_format::memory::Memory;
use vibecompass_format::text;

use crate::{FsPath, Project, Result};

#[derive(Clone, Copy)]
pub struct Numbered {
    pub id: u64,
    pub is_new: bool,
}

/// One for each record. No other record gets a `reserved` number.
pub fn assign(
    project: &Project,
    memory: &Memory,
    folder: &FsPath,
    records: &[Record],
    reserved: impl Iterator<Item = u64>,
) -> Result<Vec<Numbered>> {
    let earlier = imported_before(project, memory, folder, records);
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
    let mut ids = earlier.clone();
    for (id, record) in ids.iter_mut().zip(records).filter(|(id, _)| id.is_none()) {
        *id = record.number.filter(|number| *number < MAX_ID / 2 && taken.insert(*number));
    }

    let highest = ids.iter().flatten().copied().chain(reserved).max().unwrap_or_default();
    let mut free =
        (super::super::free_id(memory)?.max(highest + 1)..).filter(|id| !taken.contains(id));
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

/// A record is known by its place. If it or its folder was renamed, then by any two of its file's
/// name, its number and its title.
fn imported_before(
    project: &Project,
    memory: &Memory,
    folder: &FsPath,
    records: &[Record],
) -> Vec<Option<u64>> {
    let mut by_place: HashMap<String, (u64, String, &str)> = HashMap::new();
    for file in memory.of_kind(Kind::Decision) {
        for entry in Log::parse(&file.content).entries {
            if let Some((name, link)) = adr::origin(&entry) {
                let place = project.path(&file.path).folder().resolve(&link);
                by_place.insert(key(&place), (entry.id, name, entry.title));
            }
        }
    }
    let mut ids: Vec<Option<u64>> = records
        .iter()
        .map(|record| by_place.remove(&key(&folder.join(record.path))).map(|(id, ..)| id))
        .collect();
    let mut moved: Vec<(u64, String, &str)> = by_place.into_values().collect();
    moved.sort();
    for (id, record) in ids.iter_mut().zip(records).filter(|(id, _)| id.is_none()) {
        let is_same = |(_, path, title): &(u64, String, &str)| {
            let Some(name) = Name::of(path) else { return false };
            let has_number = name.number.is_some() && name.number == record.name.number;
            (name.stem == record.name.stem || has_number)
                && letters(title) == letters(&record.title)
        };
        *id = moved.iter().position(is_same).map(|at| moved.remove(at).0);
    }
    ids
}

fn key(place: &FsPath) -> String {
    text::composed(&place.to_string()).into_owned()
}

/// A title, whether or not the references in it were rewritten.
fn letters(title: &str) -> String {
    title.replace("ADR", "").replace("D-", "").chars().filter(|c| c.is_alphabetic()).collect()
}
