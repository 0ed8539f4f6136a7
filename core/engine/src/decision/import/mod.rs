//! `import-adr`: adds a folder of decision records to the log.

mod folder;
mod numbers;

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use vibecompass_format::adr::{self, Catalog, Converted, Declaration, Record};
use vibecompass_format::decision::{Log, index, label};
use vibecompass_format::document::Kind;
use vibecompass_format::lineage::RelationKind;
use vibecompass_format::memory::Memory;
use vibecompass_format::text;

use self::folder::Folder;
pub use self::folder::Remark;
use super::index::{Group, add_missing_rows};
use crate::memory::{Scan, Scope, skipped_warning};
use crate::search::Library;
use crate::store::{ChangeSet, MAX_FILE_BYTES, with_root_lock};
use crate::{Error, FsPath, Host, Project, Result};

const NEW_FILE: &str = "# Imported decision records\n";
/// A file is filled this far, so that the limit is not reached by the next edit.
const FULL_BYTES: usize = MAX_FILE_BYTES as usize / 2;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Import {
    pub dry_run: bool,
    pub imported: Vec<Imported>,
    pub already_imported: Vec<Imported>,
    pub links: Vec<Link>,
    /// Templates and indexes.
    pub skipped: Vec<Remark>,
    pub unplaced: Vec<Remark>,
    /// The decision files written, from the root.
    pub files: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    pub id: String,
    pub title: String,
    /// Within the folder.
    pub source: String,
    /// Whether it had no number, or one that was taken.
    pub renumbered: bool,
}

#[derive(Serialize)]
pub struct Link {
    pub newer: String,
    pub relation: RelationKind,
    pub older: String,
    pub partial: bool,
}

pub async fn import_records(
    host: &Host,
    project: &Project,
    typed: &str,
    dry_run: bool,
) -> Result<Import> {
    project.config()?;
    let place = project.cwd.resolve(crate::input::required(typed, "the folder")?);
    let folder = Folder::read(host, project, &place).await?;
    let scan = Scan::new(host, project, Scope::DECISION_TEXTS).without_hashes();
    if dry_run {
        let import =
            plan(host, project, scan.read().await?, &place, &folder, &mut ChangeSet::default())
                .await?;
        return Ok(Import { dry_run, ..import });
    }
    with_root_lock(host, project, "import-adr", async |lock| {
        let mut changes = ChangeSet::default();
        let mut import =
            plan(host, project, scan.read().await?, &place, &folder, &mut changes).await?;
        import.warnings.extend(lock.commit(host, changes).await?);
        Ok(import)
    })
    .await
}

async fn plan(
    host: &Host,
    project: &Project,
    mut memory: Memory,
    place: &FsPath,
    folder: &Folder,
    changes: &mut ChangeSet,
) -> Result<Import> {
    let mut import = Import::default();
    let records = folder.records(&mut import.skipped, &mut import.unplaced);
    if records.is_empty() {
        let reasons = crate::error::bullets(import.unplaced.iter().take(10));
        return Err(Error::input(format!(
            "{place} holds no decision record that can be read{reasons}"
        )));
    }
    let earlier = numbers::imported_before(host, project, &memory, place, &records).await?;
    let ledger = super::Ledger::load(host, project).await?;
    let numbers =
        numbers::assign(&memory, &records, earlier, folder.unread_numbers(), ledger.highest())?;
    import.warnings.extend(ledger.warnings);
    let base = project.path(Kind::Decision.location());
    let entries = import
        .convert(&memory, &records, &numbers, |record| place.join(record.path).relative_to(&base));

    let mut entries = entries.into_iter().peekable();
    for path in (1..).map(|part| {
        if part == 1 { "decisions/adr.md".into() } else { format!("decisions/adr-{part}.md") }
    }) {
        if entries.peek().is_none() {
            break;
        }
        let [file] = project.boundary.read(host, [project.path(&path)]).await?;
        let log = file.editable()?.filter(|log| !log.trim().is_empty()).unwrap_or(NEW_FILE.into());
        let (mut added, mut last) = (String::new(), None);
        // An entry that no file could hold goes into an empty one, and is refused there.
        let fits = |used: usize, entry: &str| {
            used == NEW_FILE.len()
                || (used < FULL_BYTES && used + entry.len() < MAX_FILE_BYTES as usize)
        };
        while let Some((id, entry)) =
            entries.next_if(|(_, entry)| fits(log.len() + added.len(), entry))
        {
            added.push_str(&entry);
            last = Some(id);
        }
        let Some(last) = last else { continue };
        let log = text::append_lines(&log, &added);
        memory.set_file(&path, &log);
        super::append::check_appended(&file, &log, last, &memory)?;
        changes.write(&file, log)?;
        import.files.push(path);
    }
    let [index_file] = project.boundary.read(host, [project.path(index::PATH)]).await?;
    let group = Group { label: Some(format!("Imported from {}", place.name())), newest: None };
    let indexed = add_missing_rows(&index_file, &memory, &group, changes);
    import
        .warnings
        .extend(indexed.err().map(|error| format!("the index was not refreshed: {error}")));
    import.warnings.extend(skipped_warning(&memory));
    Ok(import)
}

impl Import {
    /// Gives the text of each new entry, by number. Old records are read too, for what they declare.
    fn convert(
        &mut self,
        memory: &Memory,
        records: &[Record],
        numbers: &[numbers::Numbered],
        link_to: impl Fn(&Record) -> String,
    ) -> BTreeMap<u64, String> {
        let mut catalog = Catalog::new(
            memory
                .project()
                .into_iter()
                .flat_map(|project| &project.repos)
                .filter_map(|repo| repo.remote.as_deref()),
        );
        let library = Library::of(memory);
        records.iter().zip(numbers).for_each(|(record, number)| catalog.add(record, number.id));
        let mut converted: BTreeMap<u64, (&Record, bool, Converted)> = BTreeMap::new();
        for (record, number) in records.iter().zip(numbers) {
            match adr::convert(record, number.id, &catalog, &link_to(record)) {
                Ok(entry) => drop(converted.insert(number.id, (record, number.is_new, entry))),
                Err(reason) => self.unplaced.push(Remark::new(record.path, reason)),
            }
        }
        let mut declared =
            adr::reconcile(converted.values().map(|(record, _, entry)| (*record, entry)));
        let succeeded: HashSet<u64> =
            declared.values().flatten().map(|declared| declared.older).collect();
        let mut entries = BTreeMap::new();
        for (&id, (record, is_new, entry)) in &converted {
            let own: Vec<Declaration> = declared.remove(&id).unwrap_or_default();
            let row = Imported {
                id: label(id),
                title: record.title.clone(),
                source: record.path.to_owned(),
                renumbered: record.number != Some(id),
            };
            if !is_new {
                let is_recorded = |declared: &&Declaration| {
                    library
                        .incoming(declared.older)
                        .any(|(source, link)| source == id && link.kind.is_succession())
                };
                let news = own.iter().filter(|declared| !is_recorded(declared)).map(
                    |Declaration { kind, older, .. }| {
                        format!(
                            "it now {kind} {}, which {} does not say; add that to the entry",
                            label(*older),
                            label(id)
                        )
                    },
                );
                self.unplaced.extend(news.map(|reason| Remark::new(record.path, reason)));
                self.already_imported.push(row);
                continue;
            }
            let text = entry.to_entry(&own);
            if let Some(reason) = flaw(&text) {
                self.unplaced.push(Remark::new(record.path, reason));
                continue;
            }
            let unknown = entry.unplaced.iter().map(|number| {
                format!("ADR {number} is no one record of this folder, so it stays as written")
            });
            self.unplaced.extend(unknown.map(|reason| Remark::new(record.path, reason)));
            if entry.is_superseded && !succeeded.contains(&id) {
                self.unplaced.push(Remark::new(
                    record.path,
                    "it is marked superseded, but no record is clearly its successor",
                ));
            }
            self.links.extend(own.iter().map(|declared| Link {
                newer: label(id),
                relation: declared.kind,
                older: label(declared.older),
                partial: declared.is_partial,
            }));
            self.imported.push(row);
            entries.insert(id, text);
        }
        entries
    }
}

/// Why the text would not scan as one clean entry.
fn flaw(entry: &str) -> Option<String> {
    let log = Log::parse(entry);
    let problem = log
        .problems
        .iter()
        .cloned()
        .chain(log.entries.iter().flat_map(|entry| entry.problems()))
        .next();
    problem
        .map(|problem| problem.message)
        .or((log.entries.len() != 1).then(|| "it would not be read as one decision".into()))
}
