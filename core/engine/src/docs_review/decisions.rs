//! Adds a review's decisions to the log, each of them once.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;
use vibecompass_format::decision::staged::StagedEntry;
use vibecompass_format::decision::{Log, domain_of, index, label};
use vibecompass_format::document::Kind;
use vibecompass_format::markdown::escape;
use vibecompass_format::memory::Memory;
use vibecompass_format::review::Recommendation;
use vibecompass_format::{js, text};

use super::ReviewOptions;
use crate::decision::{Ledger, check_appended, free_id};
use crate::input::given;
use crate::lane::Lanes;
use crate::store::{ChangeSet, File};
use crate::{Error, Host, Project, Result};

#[derive(Serialize, TS)]
#[ts(rename = "ReviewDecision")]
pub struct Recorded {
    pub decision_id: u64,
    pub target_path: String,
    title: String,
    pub refreshed_index: bool,
    /// Set if the log held it already.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    already_recorded: Option<bool>,
}

/// The root as a review is changing it.
pub struct Draft<'a> {
    pub host: &'a Host,
    pub project: &'a Project,
    /// With the text of its decision files.
    pub memory: Memory,
    pub lanes: Lanes,
    pub changes: ChangeSet,
    pub warnings: Vec<String>,
}

pub fn staged(recommendation: &Recommendation) -> Result<StagedEntry> {
    let Recommendation { title, decision, rationale, context, .. } = recommendation;
    let mut entry = StagedEntry::from_parts(title, decision, Some(rationale))
        .map_err(|error| Error::input(format!("the decision \"{title}\": {error}")))?;
    context.iter().for_each(|context| entry.add_text("Context", context));
    Ok(entry)
}

impl Draft<'_> {
    /// Each entry comes with the path of its file.
    pub async fn add_decisions(
        &mut self,
        entries: &[(&str, StagedEntry)],
        options: &ReviewOptions,
    ) -> Result<Vec<Recorded>> {
        if entries.is_empty() {
            return Ok(Vec::new());
        }
        let (host, project) = (self.host, self.project);
        let mut ledger = Ledger::load(host, project).await?;
        self.warnings.append(&mut ledger.warnings);
        let named = given(&options.session_id);
        let lane =
            self.lanes.select_for_decisions(host, project, named, &mut self.warnings).await?;
        let lane = lane.map(|lane| lane.id.clone());
        let now = host.now().await?.local_minutes_from_utc();

        let mut known = self.recorded_already(entries);
        let mut highest = free_id(&self.memory, ledger.highest())? - 1;
        let mut logs: IndexMap<String, (&str, Vec<String>, u64)> = IndexMap::new();
        let mut recorded = Vec::new();
        for (target, entry) in entries {
            let repeat = known.get(entry).cloned();
            let (decision_id, target_path) = match repeat.clone() {
                Some(earlier) => earlier,
                None => {
                    self.warnings.extend(namesake_warning(&self.memory, &entry.title));
                    highest = self.memory.next_decision_id(highest);
                    let (path, added, last_id) =
                        logs.entry(text::folded(target)).or_insert((target, Vec::new(), 0));
                    added.push(entry.numbered(highest, &now, "\n"));
                    *last_id = highest;
                    (highest, self.memory.spelling_of(path).to_owned())
                }
            };
            known.insert(entry, (decision_id, target_path.clone()));
            let (title, already_recorded) = (entry.title.clone(), repeat.map(|_| true));
            recorded.push(Recorded {
                decision_id,
                target_path,
                title,
                refreshed_index: false,
                already_recorded,
            });
        }
        for (target, added, last_id) in logs.into_values() {
            self.append(target, &added.join("\n"), last_id).await?;
        }
        if let Some(id) = lane {
            let decisions = recorded.iter().map(|entry| (entry.decision_id, &*entry.title));
            let noted = self.lanes.record_decisions(&id, decisions, &mut self.changes);
            self.warnings.extend(noted.err().map(|error| error.to_warning()));
        }
        self.lanes.save(&mut self.changes)?;
        ledger.save(host, project, highest, &mut self.changes).await?;
        let refreshed_index = self.refresh_index(options.refresh_index).await?;
        Ok(recorded.into_iter().map(|entry| Recorded { refreshed_index, ..entry }).collect())
    }

    /// The number and the file of each entry that the log holds, in any file.
    fn recorded_already<'e>(
        &self,
        entries: &'e [(&str, StagedEntry)],
    ) -> HashMap<&'e StagedEntry, (u64, String)> {
        let titles: HashSet<&String> = entries.iter().map(|(_, entry)| &entry.title).collect();
        let files = self.memory.of_kind(Kind::Decision);
        let mut known = HashMap::new();
        for file in
            files.filter(|file| file.outline.headings.iter().any(|old| titles.contains(&old.title)))
        {
            for old in Log::parse(&file.content).entries {
                let same = entries
                    .iter()
                    .map(|(_, entry)| entry)
                    .filter(|entry| entry.is_recorded_as(&old));
                known.extend(same.map(|entry| (entry, (old.id, file.path.clone()))));
            }
        }
        known
    }

    async fn append(&mut self, target: &str, entries: &str, last_id: u64) -> Result<()> {
        let file = self.read_for_writing(target).await?;
        let new_log = || format!("# {} decisions\n", escape::one_line(domain_of(target))).into();
        let log =
            file.editable()?.filter(|log| js::non_blank(log).is_some()).unwrap_or_else(new_log);
        let log = text::append_paragraph(&log, entries);
        self.memory.set_file(&file.path.relative_to(&self.project.root), &log);
        check_appended(&file, &log, last_id, &self.memory)?;
        self.changes.write(&file, log).map(drop)
    }

    /// Under the spelling that the root has for it. A link may not steer a model's text elsewhere.
    pub async fn read_for_writing(&self, path: &str) -> Result<File> {
        let Self { host, project, .. } = *self;
        let path = project.path(self.memory.spelling_of(path));
        let [file] = project.boundary.read(host, [path]).await?;
        file.bytes()?;
        let inner = file.path.relative_to(&project.root);
        let (tree, inner) = inner.split_once('/').unwrap_or_default();
        let tree = project.boundary.inspect_one(host, &project.path(tree)).await?.real;
        let folder = host.inspect_one(&file.path.folder()).await?.real;
        let is_in_place = text::folded(folder.with_slashes())
            == text::folded(tree.join(inner).folder().with_slashes());
        if !is_in_place || !file.real.is_within(&tree) {
            let cause = format!("a link leads it to {}, which a review may not write", file.real);
            return Err(Error::bad_file(&file.path, cause));
        }
        Ok(file)
    }

    /// Says whether it did.
    async fn refresh_index(&mut self, is_wanted: bool) -> Result<bool> {
        let [file] =
            self.project.boundary.read(self.host, [self.project.path(index::PATH)]).await?;
        let is_grouped =
            file.text()?.is_some_and(|text| text::lines(&text).any(|line| line.starts_with("## ")));
        if !is_wanted || is_grouped {
            let cause = if is_wanted {
                "its groups would be lost"
            } else {
                "--refresh-index was not given"
            };
            self.warnings.push(format!(
                "{} was not refreshed, since {cause}; run `vibecompass refresh-decision-index --group \"Docs review\"`",
                index::PATH
            ));
            return Ok(false);
        }
        self.changes.write_keeping_copy(
            &self.project.home,
            &file,
            index::flat(&self.memory.decisions()),
        )?;
        Ok(true)
    }
}

fn namesake_warning(memory: &Memory, title: &str) -> Option<String> {
    let namesake = label(memory.decisions().iter().find(|old| old.title == title)?.id);
    Some(format!(
        "{namesake} is also titled \"{title}\", with other text; the new one does not replace it"
    ))
}
