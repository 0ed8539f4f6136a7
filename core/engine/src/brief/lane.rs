//! What a brief takes from its lane and from the others that are open.

use serde_json::{Value, json};
use vibecompass_format::markdown::{Line, Markdown};
use vibecompass_format::project::brief::Excludes;
use vibecompass_format::{hash, text};

use super::result::{Bindings, LaneSession};
use super::unit::{
    Body, LaneUnit, NewerDecision, OtherLane, StaleBinding, Tier, Unit, WatchItems, WatchOut,
};
use crate::lane::{HANDOFF, Lane, Lanes};
use crate::project::places::Repos;
use crate::search::Library;
use crate::{Error, FsPath, Host, Project, Result};

pub const LONGEST_TEXT: usize = 350;

pub struct LaneContext {
    pub lane: Lane,
    others: Vec<Lane>,
    pub handoff_path: String,
    pub handoff: Option<String>,
    missing_worktrees: Vec<StaleBinding>,
}

impl LaneContext {
    pub async fn load(
        host: &Host,
        project: &Project,
        id: &str,
        excludes: &Excludes,
    ) -> Result<Self> {
        let lanes = Lanes::load_records(host, project).await?;
        let (mut own, others): (Vec<Lane>, _) =
            lanes.iter().cloned().partition(|lane| lane.id == id);
        let lane =
            own.pop().ok_or_else(|| Error::refused(format!("no open lane is named \"{id}\"")))?;
        if let Some(fault) = lane.warnings.first() {
            return Err(Error::refused(fault));
        }
        let handoff_file = lanes.folder(project, id).join(HANDOFF);
        let handoff_path = handoff_file.relative_to(&project.root);
        let handoff = super::sources::read_allowed(host, project, vec![handoff_file], excludes)
            .await?
            .remove(0);

        let worktrees =
            lane.worktrees.iter().filter_map(|(repo, path)| Some((repo, FsPath::parse(path)?)));
        let present = host.existing(worktrees, |(_, path)| path.clone()).await?;
        let missing = lane
            .worktrees
            .iter()
            .filter(|(repo, _)| present.iter().all(|(there, _)| there != repo));
        let missing_worktrees = missing
            .map(|(repo, path)| StaleBinding { repo: repo.clone(), path: path.clone() })
            .collect();
        Ok(Self { lane, others, handoff_path, handoff, missing_worktrees })
    }

    pub fn session(&self) -> Option<LaneSession> {
        self.lane.opened().map(|(date, number)| LaneSession { date: date.to_owned(), number })
    }

    fn snapshot(&self) -> Option<u64> {
        self.lane.decision_snapshot.as_ref()?.highest_decision_id
    }

    pub fn bindings(&self) -> Bindings {
        let lane = &self.lane;
        let session = json!({
            "id": lane.id,
            "working_on": lane.working_on,
            "claimed_paths": lane.claims,
            "feature_slugs": lane.features,
            "architecture_docs": lane.architecture_docs,
            "repos": lane.repos,
            "decision_snapshot": self.snapshot(),
            "missing_worktrees": self.missing_worktrees,
        });
        let other = |lane: &Lane| json!({ "id": lane.id, "workingOn": lane.working_on, "claims": lane.claims, "repos": lane.repos });
        Bindings {
            session: short(&digest(session)),
            handoff: self
                .handoff
                .as_deref()
                .map_or("missing".into(), |text| short(&hash::of_text(text))),
            other_lanes: short(&digest(self.others.iter().map(other).collect())),
        }
    }

    pub fn unit(&self) -> Unit {
        let handoff = Markdown::parse_forgiving(self.handoff.as_deref().unwrap_or_default());
        let blank = crate::lane::new_handoff("", ("", 0), "");
        let review = Some(review(&handoff))
            .filter(|text| !text.is_empty() && *text != review(&Markdown::parse(&blank)));
        let lane = LaneUnit {
            lane_id: self.lane.id.clone(),
            working_on: self
                .lane
                .working_on
                .as_deref()
                .map(|text| text::shorten(text, LONGEST_TEXT)),
            handoff_path: self.handoff_path.clone(),
            handoff_exists: self.handoff.is_some(),
            handoff_next: subsection(&handoff, "Builder", "What's next")
                .map(|text| text::shorten(text, LONGEST_TEXT)),
            open_review: review.map(|text| text::shorten(&text, LONGEST_TEXT)),
        };
        Unit::new(Tier::Mandatory, Body::Lane(lane), vec!["the selected lane".into()])
    }

    pub fn watch_outs(&self, library: &Library, repos: &Repos) -> Vec<Unit> {
        let ours = repos.claims(&self.lane);
        let other = |other: &Lane| {
            let overlaps = |written: &&String| {
                repos
                    .place(&other.repos, written)
                    .iter()
                    .any(|theirs| ours.iter().any(|ours| ours.overlap(theirs).is_some()))
            };
            OtherLane {
                lane_id: other.id.clone(),
                working_on: other.working_on.clone(),
                claims: other.claims.clone(),
                overlapping_claims: other.claims.iter().filter(overlaps).cloned().collect(),
                unreadable: !other.warnings.is_empty(),
            }
        };
        let mut others: Vec<OtherLane> = self.others.iter().map(other).collect();
        others.sort_by_key(|other| other.overlapping_claims.is_empty());

        let entries = library.items.iter().filter_map(|item| Some((item, item.entry()?)));
        let newer = entries.filter(|(_, entry)| {
            self.lane.decision_snapshot.is_some() && self.lane.began_before(entry.id)
        });
        let mut newer: Vec<NewerDecision> = newer
            .map(|(item, entry)| NewerDecision {
                decision_id: entry.id,
                title: entry.title.to_owned(),
                path: item.file.path.clone(),
            })
            .collect();
        newer.sort_by_key(|decision| std::cmp::Reverse(decision.decision_id));

        let stale = self.missing_worktrees.clone();
        let categories = [
            (others.len(), WatchItems::OtherLanes(others), "other lanes are open"),
            (
                newer.len(),
                WatchItems::NewerDecisions(newer),
                "decisions were added since the lane was opened",
            ),
            (stale.len(), WatchItems::StaleBindings(stale), "a worktree of the lane is missing"),
        ];
        let unit = |(_, items, reason): (usize, WatchItems, &str)| {
            Unit::new(
                Tier::Optional,
                Body::WatchOut(WatchOut { items, snapshot: self.snapshot() }),
                vec![reason.into()],
            )
        };
        categories.into_iter().filter(|(count, ..)| *count > 0).map(unit).collect()
    }
}

fn review(handoff: &Markdown) -> String {
    let parts = ["Findings summary", "Recommended next step"]
        .map(|title| subsection(handoff, "Reviewer", title));
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// A `###` section under `## Builder → Reviewer` or its reverse, however the arrow is typed.
fn subsection<'a>(handoff: &Markdown<'a>, from: &str, title: &str) -> Option<&'a str> {
    let is_outer = |line: &Line| matches!(line.heading(), Some((2, found)) if text::strip_prefix_any_case(found, from).is_some());
    let is_inner = |line: &Line| matches!(line.heading(), Some((3, found)) if found.replace('’', "'").eq_ignore_ascii_case(title));
    let is_within =
        |level: usize| move |line: &&Line| line.heading().is_none_or(|(found, _)| found > level);
    let outer =
        handoff.lines.iter().skip_while(|line| !is_outer(line)).skip(1).take_while(is_within(2));
    let mut lines = outer.skip_while(|line| !is_inner(line)).skip(1).take_while(is_within(3));
    let first = lines.next()?;
    let text = &handoff.source[first.start..lines.last().unwrap_or(first).end()];
    Some(text.strip_prefix("- ").unwrap_or(text))
}

/// The hash of compact JSON with sorted keys.
pub fn digest(mut value: Value) -> String {
    value.sort_all_objects();
    hash::of_text(&value.to_string())
}

pub fn short(hash: &str) -> String {
    hash.trim_start_matches("sha256:").chars().take(16).collect()
}
