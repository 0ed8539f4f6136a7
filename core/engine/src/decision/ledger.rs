//! The highest decision number in the whole clone, so that no two of its branches take the same.
//!
//! It remembers each number that it gave out, and looks at the other branches and worktrees for
//! those that came some other way. Git is started only when another branch has moved.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use vibecompass_format::decision::{Log, MAX_ID};
use vibecompass_format::document::Kind;
use vibecompass_format::{hash, text};

use crate::git::{Checkout, Git};
use crate::host::Stamp;
use crate::memory::is_at_rest;
use crate::store::{ChangeSet, MAX_FILE_BYTES, json_file};
use crate::{Host, Project, Result, init};

const PATH: &str = "state/decision-numbers.json";
const MOST_FILES: u32 = 200_000;
/// File times lag the clock by up to a tick.
const TICK_MS: f64 = 20.0;

#[derive(Clone, Default)]
pub struct Ledger {
    /// Both are `None` outside git, where the log alone counts.
    stored: Option<Record>,
    record: Option<Record>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    issued: u64,
    /// Stands for the state of the refs for which `blobs` holds.
    refs: String,
    /// The highest number in each decision file of each branch, by its blob.
    blobs: BTreeMap<String, u64>,
    /// The same for the other worktrees, by each file's stamp.
    files: BTreeMap<String, u64>,
}

impl Ledger {
    pub async fn load(host: &Host, project: &Project) -> Result<Self> {
        let Some(git) = &project.git else { return Ok(Self::default()) };
        let folder = project.real_root.join(Kind::Decision.location());
        let folder = folder.below(&git.top).unwrap_or_default();
        let file = project.boundary.read_derived(host, project.shared_path(PATH)).await?;
        let stored: Record = file.json().ok().flatten().unwrap_or_default();

        let mut record = stored.clone();
        let failure = record.survey_branches(host, git, folder).await.err();
        record.survey_worktrees(host, git, folder).await?;
        let warnings = failure
            .iter()
            .map(|error| format!("the numbers on other branches were not checked: {error}"));
        Ok(Self { warnings: warnings.collect(), stored: Some(stored), record: Some(record) })
    }

    pub fn highest(&self) -> u64 {
        let numbers = self.record.iter().flat_map(|record| {
            record.blobs.values().chain(record.files.values()).chain([&record.issued])
        });
        numbers.copied().filter(|number| *number < MAX_ID / 2).max().unwrap_or_default()
    }

    /// Keeps what was learned, and that this number is taken even if its entry is stashed.
    pub async fn save(
        mut self,
        host: &Host,
        project: &Project,
        issued: u64,
        changes: &mut ChangeSet,
    ) -> Result<()> {
        if let Some(record) = &mut self.record {
            record.issued = record.issued.max(issued);
        }
        if self.record != self.stored {
            changes.put_optional(project.shared_path(PATH), json_file(&self.record));
            if project.is_away() {
                init::hide_home(host, project, changes).await?;
            }
        }
        Ok(())
    }
}

impl Record {
    async fn survey_branches(
        &mut self,
        host: &Host,
        checkout: &Checkout,
        folder: &str,
    ) -> Result<()> {
        let refs = other_refs(host, checkout).await?;
        if refs == self.refs {
            return Ok(());
        }
        let git = Git::at(host, &checkout.top);
        // Without `--missing`, a partial clone would fetch.
        let tips = [
            "--branches",
            "--remotes",
            "--no-walk",
            "--sparse",
            "--full-history",
            "--missing=allow-any",
        ];
        let args = [&["rev-list", "--objects"], &tips[..]].concat();
        let objects =
            if refs.is_empty() { String::new() } else { git.run_on(&args, &[folder]).await? };
        let logs = objects.lines().filter_map(|line| {
            let (id, path) = line.split_once(' ')?;
            is_log(path.strip_prefix(folder)?.strip_prefix('/')?).then(|| id.to_owned())
        });
        let (known, new): (Vec<String>, _) = logs.partition(|id| self.blobs.contains_key(id));
        let mut blobs: BTreeMap<_, _> =
            known.into_iter().map(|id| (id.clone(), self.blobs[&id])).collect();
        for ids in new.chunks(64) {
            let highest = git
                .texts(ids)
                .await?
                .into_iter()
                .map(|log| Log::parse(&log.unwrap_or_default()).highest);
            blobs.extend(ids.iter().cloned().zip(highest));
        }
        (self.refs, self.blobs) = (refs, blobs);
        Ok(())
    }

    async fn survey_worktrees(
        &mut self,
        host: &Host,
        checkout: &Checkout,
        folder: &str,
    ) -> Result<()> {
        let known = std::mem::take(&mut self.files);
        let folders: Vec<_> =
            checkout.others(host).await?.iter().map(|top| top.join(folder)).collect();
        let settled_ms =
            if folders.is_empty() { 0.0 } else { host.now().await?.epoch_ms as f64 - TICK_MS };
        for (folder, entry) in folders.iter().zip(host.inspect(folders.clone()).await?) {
            if !entry.is_ok_and(|entry| entry.exists() && entry.real == *folder) {
                continue;
            }
            let (tree, stamps) = host.walk(folder, None, MOST_FILES).await?;
            let logs = tree.files.iter().zip(stamps);
            for (name, stamp) in
                logs.filter(|(name, stamp)| is_log(name) && stamp.size <= MAX_FILE_BYTES.into())
            {
                let key = key(&stamp);
                let highest = match known.get(&key) {
                    Some(highest) => *highest,
                    None => {
                        let contents = host.read(vec![folder.join(name)]).await?;
                        contents
                            .iter()
                            .flatten()
                            .map(|bytes| Log::parse(&text::decode(bytes).text).highest)
                            .sum()
                    }
                };
                // A file that may yet change unseen is stored under a key that no stamp will match.
                self.files
                    .insert(if is_at_rest(stamp, settled_ms) { key } else { key + "?" }, highest);
            }
        }
        Ok(())
    }
}

/// Changes whenever a ref other than our own branch does. Empty if there is no such ref.
async fn other_refs(host: &Host, checkout: &Checkout) -> Result<String> {
    let head = host.read(vec![checkout.git_dir.join("HEAD")]).await?;
    let head = String::from_utf8_lossy(head.iter().flatten().next().unwrap_or_default());
    let own = head.trim().strip_prefix("ref: refs/");
    let (tree, stamps) = host.walk(&checkout.common.join("refs"), Some("tags"), MOST_FILES).await?;
    let loose = tree.files.iter().zip(&stamps).filter(|(name, _)| Some(name.as_str()) != own);
    let mut state: String = loose.map(|(name, stamp)| format!("{name} {}\n", key(stamp))).collect();
    let tables = ["packed-refs", "reftable/tables.list"].map(|name| checkout.common.join(name));
    for table in host.inspect(tables.into()).await?.iter().flatten().filter(|table| table.exists())
    {
        state.push_str(&format!("{} {} {own:?}\n", table.size, table.modified_ms));
    }
    Ok(if state.is_empty() { state } else { hash::hex(state.as_bytes()) })
}

fn key(stamp: &Stamp) -> String {
    format!("{} {} {} {}", stamp.inode, stamp.size, stamp.modified_ms, stamp.changed_ms)
}

fn is_log(name: &str) -> bool {
    Kind::of(&format!("{}/{name}", Kind::Decision.location())).is_some()
}
