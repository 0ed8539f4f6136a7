//! What has happened around a lane since it was opened, and may undercut its work.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::decision::{self, index::Indexed};
use vibecompass_format::document::{Document, Kind};
use vibecompass_format::markdown::{Markdown, escape, inline};
use vibecompass_format::memory::Memory;

use super::{Scene, affected};
use crate::git::{self, Checkout};
use crate::lane::Lane;
use crate::memory::{Scan, Scope};
use crate::project::places::Repos;
use crate::project::worktrees::Worktree;
use crate::{Error, FsPath, Host, Result, clock};

#[derive(Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Staleness {
    /// All but the lane's own, in this checkout or in another.
    new_decisions: Vec<NewDecision>,
    stale_base_revisions: Vec<StaleBase>,
    new_session_notes: Vec<NewNote>,
    lane_overlaps: Vec<LaneOverlap>,
    pub not_evaluated: Vec<String>,
    /// One sentence for each of the above.
    pub entries: Vec<String>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NewDecision {
    id: u64,
    path: String,
    /// The other open lane that took it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    lane_id: Option<String>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct StaleBase {
    repo_id: String,
    base_revision: String,
    head_revision: String,
}

#[derive(Serialize, Deserialize, TS)]
struct NewNote {
    path: String,
    reasons: Vec<String>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct LaneOverlap {
    lane_id: String,
    shared_repos: Vec<String>,
    overlapping_paths: Vec<String>,
}

/// The memory as a checkout other than the lane's has it.
struct Elsewhere<'a> {
    root: FsPath,
    /// The open lane whose worktree it is.
    lane: Option<&'a Lane>,
    memory: Memory,
}

impl From<&Indexed<'_>> for NewDecision {
    fn from(entry: &Indexed) -> Self {
        Self { id: entry.id, path: entry.path.to_owned(), lane_id: None }
    }
}

impl Scene<'_> {
    pub async fn staleness(&self, host: &Host, lane: &Lane) -> Result<Staleness> {
        let (repos, elsewhere) = (self.repos()?, self.elsewhere(host, lane).await?);
        let mut found = Staleness::default();
        self.add_decisions(lane, &elsewhere, &mut found);
        self.add_bases(host, lane, &mut found).await?;
        self.add_notes(host, lane, &repos, &elsewhere, &mut found).await?;
        self.add_overlaps(lane, &repos, &mut found);
        Ok(found)
    }

    fn others(&self, lane: &Lane) -> impl Iterator<Item = &Lane> {
        self.lanes.iter().filter(move |other| other.id != lane.id)
    }

    /// The main checkout comes first.
    async fn elsewhere(&self, host: &Host, lane: &Lane) -> Result<Vec<Elsewhere<'_>>> {
        let (project, mut found) = (self.project, Vec::new());
        if project.is_away() {
            let home = project.at_home(host).await?;
            let scope = Scope { trees: &[Kind::Decision, Kind::Session], ..Scope::FACTS };
            let memory = Scan::new(host, &home, scope).check().await?;
            found.push(Elsewhere { root: home.root, lane: None, memory });
        }
        let Some(git) = &project.git else { return Ok(found) };
        let opened = opened_ms(lane);
        for top in git.others(host).await?.iter().filter(|top| **top != git.main) {
            let Some(checkout) = Checkout::at(host, top).await? else { continue };
            let site = Box::pin(project.seen_from(host, vec![Worktree::sound(checkout)])).await?;
            if site.real_root == project.real_root {
                continue;
            }
            let memory = Scan::new(host, &site, Scope::DECISIONS).check().await?;
            let other = self.others(lane).find(|other| other.works_in(project, top));
            // An old worktree's unmerged decisions are no news.
            if other.is_some() || memory.of_kind(Kind::Decision).any(|log| is_later(log, opened)) {
                found.push(Elsewhere { root: site.root, lane: other, memory });
            }
        }
        Ok(found)
    }

    fn add_decisions(&self, lane: &Lane, elsewhere: &[Elsewhere], found: &mut Staleness) {
        if lane.decision_snapshot.is_none() {
            return found
                .not_evaluated
                .push("new decisions: the lane records no decision snapshot".into());
        }
        let own = self.memory.decisions();
        let held: HashSet<(u64, &str)> = own.iter().map(|entry| (entry.id, entry.title)).collect();
        let theirs = elsewhere.iter().flat_map(|place| {
            let entries = place.memory.decisions().into_iter();
            entries
                .filter(|entry| !held.contains(&(entry.id, entry.title)))
                .map(move |entry| (entry, Some(place)))
        });
        let mut new = BTreeMap::new();
        for (entry, place) in own.into_iter().map(|entry| (entry, None)).chain(theirs) {
            let Indexed { id, title, path } = entry;
            let worktree_lane = place.and_then(|place| place.lane);
            // What another lane's branch held when that lane began is not news from it.
            let is_new = worktree_lane.unwrap_or(lane).began_before(id);
            if is_new && !lane.has_recorded(id, title) {
                let taker =
                    self.others(lane).find(|other| other.has_recorded(id, title)).or(worktree_lane);
                new.entry((id, title)).or_insert((path, taker, place));
            }
        }
        for ((id, title), (path, taker, place)) in new {
            let by = taker.map(|taker| format!(" in lane \"{}\"", taker.id)).unwrap_or_default();
            let file = place.map_or(path.to_owned(), |place| {
                format!("not in this checkout; see {}", place.root.join(path))
            });
            let cited = decision::cite(id, &escape::one_line(title));
            found.entries.push(format!("New decision{by}: {cited} ({file})"));
            let lane_id = taker.map(|taker| taker.id.clone());
            found.new_decisions.push(NewDecision { id, path: path.to_owned(), lane_id });
        }
    }

    async fn add_bases(&self, host: &Host, lane: &Lane, found: &mut Staleness) -> Result<()> {
        let project = self.project;
        for (repo_id, base) in &lane.base_revisions {
            let head = async {
                let repo = project.config()?.facts.repos.iter().find(|repo| repo.id == *repo_id);
                let repo = repo.ok_or_else(|| Error::refused("it is not in project.yaml"))?;
                let has_worktree = lane.worktrees.contains_key(repo_id);
                let folder =
                    if has_worktree { project.main_checkout(repo) } else { project.checkout(repo) };
                let git = project.git_in(host, &folder).await?;
                let (git, _) =
                    git.ok_or_else(|| Error::refused(format!("{folder} is no git checkout")))?;
                git.commit("HEAD").await?.ok_or_else(|| Error::refused("its HEAD is no commit"))
            };
            match head.await {
                Ok(head) if head == *base => {}
                Ok(head) => {
                    let [from, to] = [base, &head].map(|id| git::short(id));
                    found.entries.push(format!(
                        "Repo {repo_id} has moved from the lane's base revision {from} to {to}"
                    ));
                    found.stale_base_revisions.push(StaleBase {
                        repo_id: repo_id.clone(),
                        base_revision: base.clone(),
                        head_revision: head,
                    });
                }
                Err(error) => found
                    .not_evaluated
                    .push(format!("the base revision of repo {repo_id}: {}", error.message)),
            }
        }
        Ok(())
    }

    async fn add_notes(
        &self,
        host: &Host,
        lane: &Lane,
        repos: &Repos,
        elsewhere: &[Elsewhere<'_>],
        found: &mut Staleness,
    ) -> Result<()> {
        let opened = opened_ms(lane);
        if opened.is_none() {
            found
                .not_evaluated
                .push("newer session notes: the lane's started_at is not a time".into());
            return Ok(());
        }
        let memories = elsewhere.iter().map(|place| (&place.root, &place.memory));
        // A checkout writes old notes afresh, so one is new only if it is so wherever it is.
        let mut notes: HashMap<&str, Option<FsPath>> = HashMap::new();
        for (root, memory) in memories.chain([(&self.project.root, self.memory)]) {
            for note in memory.of_kind(Kind::Session) {
                let is_new =
                    is_later(note, opened) && notes.get(&*note.path).is_none_or(Option::is_some);
                notes.insert(&note.path, is_new.then(|| root.join(&note.path)));
            }
        }
        let new: BTreeMap<&str, FsPath> =
            notes.into_iter().filter_map(|(path, file)| Some((path, file?))).collect();
        let files = self.project.boundary.read_all(host, new.values().cloned().collect()).await?;
        for (path, file) in new.keys().zip(files) {
            let reasons =
                note_reasons(&file.text().ok().flatten().unwrap_or_default(), lane, repos);
            if !reasons.is_empty() && lane.closing_note.as_deref() != Some(path) {
                let shown = file
                    .path
                    .below(&self.project.root)
                    .map_or(file.path.to_string(), str::to_owned);
                found
                    .entries
                    .push(format!("New session note {shown}, which {}", reasons.join(", ")));
                found.new_session_notes.push(NewNote { path: (*path).to_owned(), reasons });
            }
        }
        Ok(())
    }

    fn add_overlaps(&self, lane: &Lane, repos: &Repos, found: &mut Staleness) {
        for other in self.others(lane) {
            let theirs = repos.claims(other);
            let (mut paths, mut shared) = (IndexSet::new(), IndexSet::new());
            for claim in &lane.claims {
                for ours in repos.place(&lane.repos, claim) {
                    if theirs.iter().any(|theirs| ours.overlap(theirs).is_some()) {
                        paths.insert(claim.clone());
                        shared.insert(ours.repo);
                    }
                }
            }
            if !paths.is_empty() {
                let (overlapping_paths, shared_repos) =
                    (Vec::from_iter(paths), Vec::from_iter(shared));
                let claims = escape::one_line(&overlapping_paths.join(", "));
                found
                    .entries
                    .push(format!("Open lane \"{}\" overlaps the claim on {claims}", other.id));
                found.lane_overlaps.push(LaneOverlap {
                    lane_id: other.id.clone(),
                    shared_repos,
                    overlapping_paths,
                });
            }
        }
    }
}

fn opened_ms(lane: &Lane) -> Option<f64> {
    // `started_at` is cut to the second, so without more the whole second counts as before.
    let started_ms = clock::epoch_ms(lane.started_at.as_deref()?)?;
    Some(started_ms.saturating_add(lane.opened_after_ms.unwrap_or(1000)) as f64)
}

fn is_later(file: &Document, opened_ms: Option<f64>) -> bool {
    file.modified_ms.zip(opened_ms).is_some_and(|(written, opened)| written > opened)
}

/// How a note touches the lane's scope.
fn note_reasons(text: &str, lane: &Lane, repos: &Repos) -> Vec<String> {
    let note = Markdown::parse(text);
    let spans = note.prose().flat_map(|line| inline::spans(line.text.trim_start()));
    let paths: Vec<_> = spans.flat_map(|span| repos.place_anywhere(&[], &span.text)).collect();
    let is_named = |claim: &&String| {
        repos
            .place(&lane.repos, claim)
            .iter()
            .any(|ours| paths.iter().any(|path| ours.overlap(path).is_some()))
    };
    let (qualified, lowercase) = (affected::named_in(&note, repos), text.to_lowercase());
    let claims =
        lane.claims.iter().filter(is_named).map(|claim| format!("names claimed path {claim}"));
    let features =
        lane.features.iter().filter(|feature| lowercase.contains(&feature.to_lowercase()));
    let in_repos =
        lane.repos.iter().filter(|repo| qualified.iter().any(|place| place.repo == **repo));
    claims
        .chain(features.map(|feature| format!("names feature {feature}")))
        .chain(in_repos.map(|repo| format!("names files of repo {repo}")))
        .collect()
}
